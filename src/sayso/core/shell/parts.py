"""One thing that a command line does, and the simple command that it comes from."""

import shlex
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sayso.core.effects import EffectName
from sayso.core.shell.words import HOLE, NAME, Word
from sayso.core.wording import Message

Folders = frozenset[str]
"""The folders that the shell may be in. `HOLE` stands for one that is not known."""
TARGETS = ("path", "url", "remote", "repository", "package")
"""What a part's target can be, besides a `command`."""


class Part(NamedTuple):
    """Its fields are JSON values, since a call's parts are stored until its result comes."""

    effect: EffectName
    text: str
    """The simple command or the redirection, as the line has it."""
    argument: str = "command"
    value: str = ""
    """Its target. Empty if it has none, or if that is not known."""
    other_names: Sequence[str] = ()
    """What else the user may have called the target. For a `read`, the files that it prints; `*` stands for any."""
    vouched_by: str = ""
    """What of the operator's names the target, such as the project's folder."""
    doubt: str = ""
    """Why it cannot be judged. It then asks. This and `note` are messages, of which a store keeps only the English."""
    note: str = ""
    """Why the whole command is its target."""
    content: str = ""
    commands: Sequence[str] = ()
    """Its command, and each one that wraps that, if their words say all that they do. The user may have typed one."""
    words: Sequence[str] = ()
    """For code to run, its words, any of which could name a protected file."""
    folder: str = ""
    asked_by: Sequence[str] = ()
    manifests: Sequence[str] = ()
    """The files that say what a package manager will fetch and run."""
    deletes: bool = False
    is_tree: bool = False
    """Whether it changes whatever is under the path too."""
    is_public: bool = False

    def as_allowed(self, command: str) -> "Part":
        """Someone entitled named its very command. It keeps its target, which may be protected or ruled out."""
        if self.argument == "path":
            return self._replace(effect="write", doubt="")
        if self.argument == "command" or not self.value:
            return self._replace(effect="execute", argument="command", value=command, doubt="", manifests=())
        return self._replace(effect="execute", doubt="", manifests=())


class Run(NamedTuple):
    """A simple command, about to run."""

    text: str
    words: list[Word]
    folders: Folders
    input: Word | None = None
    """What is piped or redirected to it."""
    settings: Sequence[Word] = ()
    """Each `NAME=value` before it."""

    @property
    def all_words(self) -> list[Word]:
        return [*self.settings, *self.words]

    @property
    def spelt(self) -> str:
        """One spelling for all the ways to quote its words."""
        return shlex.join(word.text.replace(NAME.text, HOLE).replace(HOLE, "…") for word in self.all_words)

    def as_a_whole(self, effect: EffectName, note: Message) -> Part:
        return Part(effect, self.text, value=self.spelt, note=note)

    def in_doubt(self, effect: EffectName, doubt: Message) -> Part:
        return Part(effect, self.text, doubt=doubt)


ANY_MODULE = "a python module"
"""In place of a manifest's name: any file that Python can import."""


def with_any_module(names: Collection[str]) -> list[str]:
    """The names of changed files, as `manifests` has them."""
    return [*names, *(ANY_MODULE for name in names if name.endswith((".py", ".pyc", ".pyd", ".so")))]
