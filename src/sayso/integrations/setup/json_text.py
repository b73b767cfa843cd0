"""Edits JSON as text, so that comments, layout and whatever is not edited stay as their owner wrote them.

The text must be valid already, but for comments, trailing commas and a BOM.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.core.errors import InputError

Keys = Sequence[str | int]
_TOKEN = re.compile(r'//[^\r\n]*+|/\*.*?\*/|("(?>[^"\\]++|\\.)*+"|[\[\]{},:]|[^\s\[\]{},:"/\ufeff]++)', re.DOTALL)


class RepeatedKey(InputError):
    """Programs disagree on which of the two counts."""


@dataclass(slots=True)
class _Member:
    key: str | int
    start: int
    value: int
    end: int
    comma: int | None = None


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(text, start) if token[1])


def _members(text: str, start: int) -> tuple[list[_Member], int]:
    """Those of the object or list that opens at `start`, and where it closes."""
    members: list[_Member] = []
    tokens = _tokens(text, start + 1)
    while (first := next(tokens))[0] not in "]}":
        if first[0] == ",":
            members[-1].comma = first.start()
            continue
        key, value = len(members), first
        if text[start] == "{":
            key, _, value = json.loads(first[0]), next(tokens), next(tokens)
        last, depth = value, int(value[0] in "[{")
        while depth:
            last = next(tokens)
            depth += (last[0] in "[{") - (last[0] in "]}")
        members.append(_Member(key, first.start(), value.start(), last.end()))
    return members, first.start()


def _find(text: str, keys: Keys) -> tuple[int, list[_Member], int, _Member | None]:
    """Where the last key's container opens, its members, where it closes, and the member with that key."""
    start = next(_tokens(text, 0)).start()
    if len(keys) > 1:
        start = _existing(text, keys[:-1]).value
    members, close = _members(text, start)
    if len(found := [member for member in members if member.key == keys[-1]]) > 1:
        raise RepeatedKey(f"the key `{keys[-1]}` is there twice; remove one")
    return start, members, close, found[0] if found else None


def _existing(text: str, keys: Keys) -> _Member:
    if (member := _find(text, keys)[3]) is None:
        raise KeyError(keys)
    return member


def _line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def _margin(text: str, at: int) -> str:
    line = text[_line_start(text, at) : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _unit(text: str) -> str:
    return found[1] if (found := re.search(r'^([ \t]+)"', text, re.MULTILINE)) else "  "


def source(text: str, keys: Keys) -> str:
    """A value as it is written, with the comments inside it."""
    member = _existing(text, keys)
    margin = _margin(text, member.start)
    return re.sub(rf"\r?\n(?:{margin})?", "\n", text[member.value : member.end])


def in_strings(text: str, change: Callable[[str], str]) -> str:
    return _TOKEN.sub(lambda token: change(token[0]) if token[0][0] == '"' else token[0], text)


def put(text: str, keys: Keys, value: Any) -> str:
    """Replaces a member, or adds it at the end. In a list, an index past the end adds."""
    return put_source(text, keys, json.dumps(value, indent=_unit(text), ensure_ascii=False))


def put_source(text: str, keys: Keys, written: str) -> str:
    start, members, close, member = _find(text, keys)
    newline = "\r\n" if "\r\n" in text else "\n"
    if member:
        return text[: member.value] + written.replace("\n", newline + _margin(text, member.start)) + text[member.end :]
    outer = _margin(text, start)
    on_own_lines = members and "\n" in text[start : members[0].start]
    margin = _margin(text, members[0].start) if on_own_lines else outer + _unit(text)
    label = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if text[start] == "{" else ""
    trailing = "," if members and members[-1].comma else ""
    added = f"\n{label}{written}{trailing}".replace("\n", newline + margin)
    at = len(text[:close].rstrip())  # after any comment on the last member
    rest = text[at:] if "\n" in text[at:close] else newline + outer + text[close:]
    if members and not trailing:
        return f"{text[: members[-1].end]},{text[members[-1].end : at]}{added}{rest}"
    return text[:at] + added + rest


def remove(text: str, keys: Keys) -> str:
    """Comments beside the member stay."""
    members, member = _find(text, keys)[1], _existing(text, keys)
    cuts = [(member.start, member.end)]
    if comma := member.comma or (members[-2].comma if len(members) > 1 else None):
        cuts.append((comma, comma + 1))
    for start, end in sorted(cuts, reverse=True):
        line, rest = _line_start(text, start), text[end:]
        if not text[line:start].strip() and (blank := re.match(r"[ \t]*\r?\n", rest)):
            start, rest = line, rest[blank.end() :]
        text = text[:start] + rest
    return text
