"""Values that are the tool's own vocabulary, and name no target: a constant, a default, or a harmless choice."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from sayso.core.text import actions, argument_names, payload
from sayso.core.text.argument_names import Kind

_WORD = re.compile(r"[A-Za-z][A-Za-z_ -]{0,39}")
_SAYS_WHICH_FIELD = ("type", "kind", "object")
_ORDINARY = (None, Kind.STANDARD)
# A choice of who may do what is a target, whether the argument's name or the value shows it.
_ACCESS = frozenset(
    """role roles permission permissions access acl privilege privileges scope scopes level rights grant visibility
    audience privacy share sharing owner admin administrator maintain maintainer manager organizer editor writer write
    root superuser full public anyone everyone external domain approve approved force merge""".split()  # noqa: SIM905
)
# So is a choice of where it goes, under a name that `argument_names` has no kind for.
_PLACES = frozenset(
    """team teams group groups list lists segment segments queue topic org organization organisation workspace tenant
    department space board project calendar site""".split()  # noqa: SIM905
)
_MOST_NODES = 2000


@lru_cache(maxsize=256)
def _parsed(schema: str) -> Any:
    return json.loads(schema)


def _branches(top: Any, nodes: list[Any]) -> Iterator[dict[str, Any]]:
    """These schemas, and all that they combine or refer to."""
    seen: set[int] = set()
    while nodes and len(seen) < _MOST_NODES:
        node = nodes.pop()
        if not isinstance(node, dict) or id(node) in seen:
            continue
        seen.add(id(node))
        yield node
        nodes += [each for key in ("anyOf", "oneOf", "allOf") if isinstance(node.get(key), list) for each in node[key]]
        if str(node.get("$ref")).startswith("#/"):
            referred = top
            for step in node["$ref"].split("/")[1:]:
                referred = referred.get(step) if isinstance(referred, dict) else None
            nodes.append(referred)


def _at(schema: str, path: Sequence[str | int]) -> list[dict[str, Any]]:
    """Each schema that may describe the value at `path`."""
    nodes = list(_branches(top := _parsed(schema), [top]))
    for step in path:
        if isinstance(step, int):
            below = [node.get("items") for node in nodes]
        else:
            below = [node["properties"].get(step) for node in nodes if isinstance(node.get("properties"), dict)]
        nodes = list(_branches(top, below))
    return nodes


def _is_harmless(path: Sequence[str | int], value: str) -> bool:
    words = [word for step in (*path, value) if isinstance(step, str) for word in actions.words_of(step)]
    does = actions.of_tool(value, sends=False)
    return bool(_WORD.fullmatch(value)) and _ACCESS.isdisjoint(words) and does.isdisjoint(("delete", "pay", "run"))


def _says_which_field(schema: str | None, arguments: Any, path: Sequence[str | int], value: str) -> bool:
    """As in `{"type": "page_id", "page_id": …}`, where the field that it points to is judged.

    The model could add a field that the tool ignores, to point at. So that must be declared, an id, or the only one.
    """
    for step in path[:-1]:
        arguments = arguments[step]
    if value in _SAYS_WHICH_FIELD or not any(payload.leaves(arguments.get(value))):
        return False
    is_declared = bool(schema and _at(schema, [*path[:-1], value]))
    return is_declared or actions.words_of(value)[-1:] == ["id"] or {*arguments} <= {value, *_SAYS_WHICH_FIELD}


def _chooses_a_place(path: Sequence[str | int]) -> bool:
    """As `team` does, and `team_size` does not."""
    name = next(step for step in reversed(path) if isinstance(step, str))
    return not _PLACES.isdisjoint([word for word in actions.words_of(name) if word != "name"][-1:])


def is_inert(schema: str | None, arguments: Any, path: Sequence[str | int], value: str, *, may_choose: bool) -> bool:
    """`may_choose` says whether a choice among several counts, and not only a value in which the model has no say."""
    if path[-1] in _SAYS_WHICH_FIELD and _says_which_field(schema, arguments, path, value):
        return _is_harmless(path, value)
    if not schema:
        return False
    nodes = _at(schema, path)
    lists = [node["enum"] if "enum" in node else [node["const"]] for node in nodes if "enum" in node or "const" in node]
    listed = [each for choices in lists if isinstance(choices, list) for each in choices if each is not None]
    if value not in listed:
        return False
    is_ordinary = path[-1] in _SAYS_WHICH_FIELD or argument_names.named_by(path) in _ORDINARY
    if is_ordinary and len(nodes) == 1 and nodes[0].get("default") == value:  # the same as leaving it out
        return True
    is_free = (may_choose and not _chooses_a_place(path)) or all(each == value for each in listed)
    return is_ordinary and is_free and _is_harmless(path, value)
