"""Proposals wait in the policy's text, each in a comment beside an entry that asks, until a person confirms them."""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from sayso.core.policy.policy_file import place
from sayso.core.policy.tool_table import ToolTable
from sayso.integrations.setup.proposals import Entry

_CAUTIOUS: Entry = {"effect": "irreversible", "private": True}
# A hook hears the user, and there a value that they mention would be enough.
_CAUTIOUS_IN_A_HOOK = _CAUTIOUS | {"approval": "always"}


class Proposal(NamedTuple):
    tool: str
    entry: Entry


class Group(NamedTuple):
    """One server's tools that have the same effect proposed."""

    prefix: str
    effect: str
    origin: str | None
    proposals: list[Proposal]


Confirm = Callable[[Group], Collection[str]]
"""Asks a person, and gives the tools whose proposals they found right."""


class Reviewer(NamedTuple):
    confirm: Confirm
    earlier_too: bool
    """Whether they are also asked about the proposals that an earlier run left."""


def _inline(entry: Entry) -> str:
    return "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in entry.items()) + " }"


_WAITING = re.compile(
    rf"(tools\.\S+) = (?:{re.escape(_inline(_CAUTIOUS))}|{re.escape(_inline(_CAUTIOUS_IN_A_HOOK))})"
    r" +# proposed: (\{.*\})(\r?)"
)


def waiting_line(tool: str, proposed: Entry | None, *, is_hook: bool) -> str:
    line = f"{place('tools', tool)} = {_inline(_CAUTIOUS_IN_A_HOOK if is_hook else _CAUTIOUS)}"
    return line + (f"  # proposed: {_inline(proposed)}" if proposed else "")


def _waiting(lines: list[str]) -> Iterator[tuple[str, Proposal, int, str]]:
    """Each proposal with its server's prefix, the number of its line, and that line once it is confirmed.

    An entry that its owner has edited waits for nothing, and nor does a proposal that is no valid entry.
    """
    prefix = ""
    for at, line in enumerate(lines):
        with suppress(ValueError):
            if line.startswith("prefix = "):
                prefix = str(tomllib.loads(line.strip())["prefix"])
            elif found := _WAITING.fullmatch(line):
                [(tool, entry)] = tomllib.loads(f"{found[1]} = {found[2]}")["tools"].items()
                ToolTable.model_validate(entry)
                yield prefix, Proposal(tool, entry), at, f"{found[1]} = {found[2]}{found[3]}"


def count(text: str) -> int:
    """How many proposals wait in a policy."""
    return len(list(_waiting(text.split("\n"))))


def reviewed(text: str, confirm: Confirm, only: Collection[str] | None = None) -> str:
    """A policy with each proposal that is confirmed in place of its entry. `only` has the prefixes to ask about."""
    lines = text.split("\n")
    groups: defaultdict[tuple[str, str, str | None], list[tuple[Proposal, int, str]]] = defaultdict(list)
    for prefix, proposal, at, line in _waiting(lines):
        if only is None or prefix in only:
            groups[prefix, proposal.entry["effect"], proposal.entry.get("origin")].append((proposal, at, line))
    for key, members in groups.items():
        confirmed = confirm(Group(*key, [proposal for proposal, _, _ in members]))
        for proposal, at, line in members:
            if proposal.tool in confirmed:
                lines[at] = line
    return "\n".join(lines)
