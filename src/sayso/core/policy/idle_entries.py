"""Entries that are valid in a policy, and can do nothing. No verdict depends on what is found here.

A policy does not list its tools' arguments, so an entry that some tool might use is left alone.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from sayso.core.effects import EFFECTS, Effect
from sayso.core.policy.policy_file import PolicyFile, place
from sayso.core.policy.tool_table import ToolTable
from sayso.core.text.actions import words_of
from sayso.core.wording import Message

Idle = Iterator[tuple[str, Message]]
"""Each entry's place, and why it does nothing."""

_OWN_TEXT = Message("warning.own-text")
_USED_BY: dict[str, tuple[Callable[[Effect], bool], Message]] = {
    "content": (lambda effect: effect.has_targets, Message("warning.no-targets")),
    "known": (lambda effect: effect.has_targets, Message("warning.no-targets")),
    "amounts": (
        lambda effect: effect.has_targets and not effect.runs_code,
        Message("warning.no-amounts"),
    ),
    "vouches": (lambda effect: not effect.result_is_the_models, _OWN_TEXT),
    "vouches_if_named": (lambda effect: not effect.result_is_the_models, _OWN_TEXT),
    "records": (lambda effect: not effect.result_is_the_models, _OWN_TEXT),
    "page_snapshot": (lambda effect: not effect.result_is_the_models, Message("warning.no-urls")),
    "asked_by": (
        lambda effect: effect.opens or effect.writes or effect.sends,
        Message("warning.never-unrequested"),
    ),
    "needs_request": (lambda effect: effect.writes or effect.sends, Message("warning.only-write-or-send")),
    "own_words": (lambda effect: effect.changes, Message("warning.changes-nothing")),
    "enters": (lambda effect: effect.sends, Message("warning.fills-no-form")),
    "action": (lambda effect: not effect.only_looks, Message("warning.needs-no-request")),
    "secondary": (lambda effect: effect.is_final, Message("warning.no-secondary")),
    "refusals": (lambda effect: effect.is_final, Message("warning.no-refusals")),
    "shell": (lambda effect: effect.runs_code, Message("warning.no-shell")),
    "sql": (lambda effect: not effect.only_looks, Message("warning.any-sql")),
    "attaches": (lambda effect: effect.sends or effect.uploads, Message("warning.sends-nothing")),
}
_FROM_THE_RESULT = ("vouches", "vouches_if_named", "records")
_ABOUT_TARGETS = ("known", "amounts", "secondary", "attaches", "shell")
_IDLE_IF_STRICT = {
    "vouches_if_named": Message("warning.strict-sources"),
    "secondary": Message("warning.strict-arguments"),
    "enters": Message("warning.strict-arguments"),
}
_ONLY_EVER_TEXT = frozenset(("body", "subject", "text", "content", "description", "html", "markdown", "caption"))


def _listed(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())


def _from_packs(file: PolicyFile, packs: Mapping[str, str]) -> tuple[dict[str, ToolTable], list[str]]:
    """The tools and the compound names that the policy's packs give it."""
    tools: dict[str, ToolTable] = {}
    compounds: list[str] = []
    for entry in file.include:
        pack, prefix = (entry, "") if isinstance(entry, str) else (entry.pack, entry.prefix)
        packed = tomllib.loads(packs.get(pack, ""))
        tools |= {prefix + name: ToolTable.model_validate(table) for name, table in packed.get("tools", {}).items()}
        compounds += packed.get("compounds", [])
    return tools, compounds


def _is_content(file: PolicyFile, tool: ToolTable, argument: str) -> bool:
    """The strict profile checks a send's content as it does a target."""
    return argument in tool.content and not (file.profile == "strict" and EFFECTS[tool.effect].sends)


def _only_content(file: PolicyFile) -> set[str]:
    """Arguments that every tool with targets lists as content, or that are plainly text and some tool does."""
    acting = [tool for tool in file.tools.values() if EFFECTS[tool.effect].has_targets]
    content = [{each for each in tool.content if _is_content(file, tool, each)} for tool in acting]
    checked = {each for tool, own in zip(acting, content, strict=True) for each in {*tool.known, *tool.content} - own}
    is_text = {each for own in content for each in own if not _ONLY_EVER_TEXT.isdisjoint(words_of(each)[-1:])}
    return (is_text - checked) | (set.intersection(*content) if content else set())


def _wildcards(names: list[str], *path: str) -> Idle:
    for name in names:
        if "*" in name:
            yield place(*path), Message("warning.wildcard-name", name=name)


def _proved_arguments(path: tuple[str, ...], arguments: list[str], only_content: set[str]) -> Idle:
    yield from _wildcards(arguments, *path)
    for argument in arguments:
        if argument in only_content:
            yield place(*path), Message("warning.only-content", argument=argument)


def _proofs(file: PolicyFile, name: str, key: str, only_content: set[str]) -> Idle:
    for select, given in getattr(file.tools[name], key).items():
        path = ("tools", name, key, select)
        if key != "records":
            yield from _proved_arguments(path, given, only_content)
        elif given.arguments and not any(EFFECTS[each.effect].has_targets for each in file.tools.values()):
            yield place(*path, "arguments"), Message("warning.proves-no-target")
        elif given.arguments:
            yield from _proved_arguments((*path, "arguments"), given.arguments, only_content)
        elif not (given.links or given.public or given.private or given.reaches):
            yield place(*path), Message("warning.no-arguments")


def _why_unused(file: PolicyFile, name: str, key: str) -> Message | None:
    effect = file.tools[name].effect
    is_described = any(each.described_by for tool in file.tools.values() for each in tool.records.values())
    if key == "asked_by" and is_described and EFFECTS[effect].is_final:  # such a record needs one of those words
        return None
    if not _USED_BY[key][0](EFFECTS[effect]):
        return Message("warning.idle-for-effect", effect=effect, why=_USED_BY[key][1])
    if key in _FROM_THE_RESULT and name in file.memory.recalled_by:
        return Message("warning.idle-for-memory", why=_OWN_TEXT)
    if file.profile == "strict" and key in _IDLE_IF_STRICT:
        return Message("warning.idle-if-strict", why=_IDLE_IF_STRICT[key])
    return None


def _tool(file: PolicyFile, name: str, packed: ToolTable | None, only_content: set[str]) -> Idle:
    tool = file.tools[name]
    if "*" in name:
        why = Message("warning.wildcard-tool")
        yield place("tools", name), why
    for key in _USED_BY:
        if not (value := getattr(tool, key)) or value == getattr(packed, key, None):
            continue
        if why_unused := _why_unused(file, name, key):
            yield place("tools", name, key), why_unused
        elif key in _FROM_THE_RESULT:
            yield from _proofs(file, name, key, only_content)
        elif key in ("content", *_ABOUT_TARGETS):
            yield from _wildcards(_listed(value), "tools", name, key)
            for argument in _listed(value) if key != "content" else ():
                if _is_content(file, tool, argument) and not (key == "known" and argument in tool.enters):
                    at = place("tools", name, "content", tool.content.index(argument))
                    yield at, Message("warning.idle-for-content", argument=argument, key=key)


def found_in(file: PolicyFile, packs: Mapping[str, str]) -> Idle:
    """Less what the policy has from its packs, which may be for tools of other packs."""
    (packed, packed_compounds), only_content = _from_packs(file, packs), _only_content(file)
    for name in file.tools:
        yield from _tool(file, name, packed.get(name), only_content)
    yield from _wildcards(file.memory.recalled_by, "memory", "recalled_by")
    yield from _wildcards(file.provider_tools, "provider_tools")
    for index, template in enumerate(file.compounds):
        for argument in re.findall(r"\{(\w+)", template) if template not in packed_compounds else ():
            if argument in only_content:
                yield place("compounds", index), Message("warning.compound-content", argument=argument)
    for key in ("budget", "private_budget", "off_site") if file.profile == "strict" else ():
        if key in file.links.model_fields_set and getattr(file.links, key):
            yield place("links", key), Message("warning.strict-budgets")
