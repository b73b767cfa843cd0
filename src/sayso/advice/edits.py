"""Edits to a policy's text. Comments, order, line ends and a byte order mark stay as they are."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import tomlrt

from sayso.core.policy import policy_file
from sayso.core.policy.policy_file import place
from sayso.core.policy.tool_table import Bounds
from sayso.integrations.setup.proposals import review
from sayso.packs import PACKS

Kind = Literal["value", "link", "internal", "bounds", "budget", "entry", "proposal", "chosen"]
LISTS: frozenset[Kind] = frozenset(("value", "link", "internal"))
"""These add one exact value to a list. The others set a key."""
GUESSES: frozenset[Kind] = frozenset(("entry", "proposal"))
"""These guess what a tool does: by a new entry, or by the one that `sayso init` proposed."""
ENTRIES: frozenset[Kind] = GUESSES | {"chosen"}
"""The same, and a new entry whose effect a person chose."""
_BOM = "\ufeff"


@dataclass(frozen=True)
class Edit:
    kind: Kind
    path: tuple[str, ...]
    """The keys that lead to what is changed, such as `tools`, `send_email`, `known`, `to`."""
    value: Any


def plain(number: float) -> float:
    """100, and not 100.0."""
    return int(number) if number == int(number) else number


def _as_toml(proof: Bounds | list[str]) -> Any:
    if isinstance(proof, Bounds):
        return {key: plain(each) for key, each in proof.model_dump(exclude_none=True).items()}
    return list(proof)


def known_of(text: str, tool: str) -> dict[str, Any]:
    """A tool's whole `known`, which may come from its pack."""
    known = policy_file.read(text, "the policy", PACKS).tools[tool].known
    return {argument: _as_toml(proof) for argument, proof in known.items()}


def known_lines(known: Mapping[str, Any]) -> Iterator[str]:
    for argument, proof in known.items():
        key = place("known", argument)
        if isinstance(proof, dict):
            yield f"{key} = {{ {', '.join(f'{end} = {each}' for end, each in proof.items())} }}"
        else:
            yield from (f"{key} = [", *(f"    {json.dumps(each, ensure_ascii=False)}," for each in proof), "]")


def _tables_of(document: tomlrt.Document, tool: str) -> list[tomlrt.Table]:
    """Where the file describes a tool: its own entry first, since that overrides its server's."""
    servers = (each for each in document.get("servers", []) if tool.startswith(each["prefix"]))
    served = (each.get_table(("tools", tool.removeprefix(each["prefix"]))) for each in servers)
    return [table for table in (document.get_table(("tools", tool)), *served) if table is not None]


def _with_table(text: str, path: tuple[str, ...]) -> tuple[tomlrt.Document, tomlrt.Table]:
    """A new table goes after the last line. Any higher, it could part a comment from the table that it is about."""
    document = tomlrt.loads(text)
    parent = document.get_table(path[:1])
    if document.get_table(path) is None and not (parent is not None and parent.is_inline):
        newline = "\r\n" if "\r\n" in text else "\n"
        gap = "" if text.endswith(newline * 2) else newline if text.endswith("\n") else newline * 2
        document = tomlrt.loads(f"{text}{gap}[{place(*path)}]{newline}")
    return document, document.ensure_table(path)


def _put(table: Any, key: str, edit: Edit) -> None:
    if edit.kind == "bounds" and key in table:
        table[key].update({end: each for end, each in edit.value.items() if table[key].get(end) != each})
    elif edit.kind not in LISTS:
        table[key] = edit.value
    elif key not in table:
        table[key] = [edit.value]
    elif edit.value not in table[key]:
        table[key].append(edit.value)


def _with_known(text: str, edit: Edit) -> str:
    _, tool, _, argument = edit.path
    document = tomlrt.loads(text)
    tables = _tables_of(document, tool)
    if owner := next((each for each in tables if "known" in each), None):
        _put(owner["known"], argument, edit)
        return tomlrt.dumps(document)
    # An entry's `known` replaces its pack's, so that comes along.
    _put(known := known_of(text, tool), argument, edit)
    document, table = (document, tables[0]) if tables else _with_table(text, ("tools", tool))
    table["known"] = known if table.is_inline else tomlrt.loads("\n".join(known_lines(known)) + "\n")["known"]
    return tomlrt.dumps(document)


def _with(text: str, edit: Edit) -> str:
    if edit.kind == "proposal":
        tool = edit.path[1]
        return review.reviewed(
            text, lambda group: [one.tool for one in group.proposals if group.prefix + one.tool == tool]
        )
    if edit.kind in ("value", "bounds"):
        return _with_known(text, edit)
    if edit.kind in ENTRIES:
        document, table = _with_table(text, edit.path)
        table.update(edit.value)
    else:
        document, table = _with_table(text, edit.path[:-1])
        _put(table, edit.path[-1], edit)
    return tomlrt.dumps(document)


def edited(text: str, edits: Iterable[Edit]) -> str:
    """A valid policy's text, with the edits made. An entry is made before anything is added to it."""
    if "\r" in text and "\n" not in text:  # TOML has no such line end, though a policy's file may
        return edited(text.replace("\r", "\n"), edits).replace("\n", "\r")
    body = text.removeprefix(_BOM)
    for edit in sorted(edits, key=lambda each: each.kind not in ENTRIES):
        body = _with(body, edit)
    return _BOM * text.startswith(_BOM) + body
