"""The way in: a policy, loaded once, and the conversations that it guards."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from sayso.core.calls import Resolver
from sayso.core.conversation import Conversation
from sayso.core.errors import PolicyError
from sayso.core.policy import Policy
from sayso.core.policy.folders import Surroundings
from sayso.core.wording import Message
from sayso.packs import PACKS


def read_policy(path: str | os.PathLike[str]) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except OSError as error:
        raise PolicyError(Message("policy.unreadable", file=str(path), problem=str(error.strerror))) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise PolicyError(Message("policy.not-utf8", file=str(path), line=line)) from None


def surroundings_of(path: str | os.PathLike[str], folders: Iterable[str], protected: Iterable[str]) -> Surroundings:
    """Of a policy in this file."""
    file = os.path.abspath(path)
    own = file, os.path.realpath(file), *protected
    return Surroundings(os.path.dirname(file), os.path.expanduser("~"), tuple(folders), own)


class Guard:
    """A policy, given as TOML text. It does not change, and threads may share it.

    Raises:
        PolicyError: the policy is malformed, or one of its `env:` secrets is unset.
    """

    def __init__(self, policy: str, *, name: str = "policy", around: Surroundings | None = None) -> None:
        self.text, self.around = policy, around or Surroundings(os.getcwd(), os.path.expanduser("~"))
        self.file: str | None = None
        """The absolute path of the file that it was loaded from."""
        self._policy = Policy(policy, name, os.environ, PACKS, self.around)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, folders: Iterable[str] = (), protected: Iterable[str] = ()) -> Self:
        """Reads the policy from a file, which the agent may then not change unasked.

        A host may know the agent's `folders`, or patterns of more files that must be `protected`.
        """
        guard = cls(read_policy(path), name=str(path), around=surroundings_of(path, folders, protected))
        guard.file = os.path.abspath(path)
        return guard

    @property
    def policy(self) -> Policy:
        return self._policy

    def conversation(self, *, roles: Iterable[str] = (), resolve: Resolver | None = None) -> Conversation:
        """Starts a conversation, held in memory, with a user who has these roles.

        `resolve` takes an argument's name and the id in it, and returns a `Record`, or None if it knows of none.
        """
        return Conversation(self._policy, roles, resolve=resolve)
