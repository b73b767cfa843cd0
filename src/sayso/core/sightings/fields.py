"""A value's place in a result: the field of a JSON value, or the line of any other text.

A mail's body can imitate its `from` line, but not the field in which it stands.
"""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sayso.core.errors import InputError
from sayso.core.sightings import spans
from sayso.core.text import payload

_TOKEN = re.compile(r'"(?>[^"\\]++|\\.)*+"|[\[\]{},:]|[^\s\[\]{},:"\ufeff]++')
_JSON_ESCAPE = re.compile(r"\\u[Dd][89ABab]\w\w\\u[Dd][C-Fc-f]\w\w|\\u\w{4}|\\.")
_PLAIN_KEY = re.compile(r"[\w-]{1,60}")
_AROUND, _LONGEST_KEY, _COMPARED = 160, 60, 100


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A value as a text spelt it, with what surrounds it. `start` and `end` are its place in the text."""

    start: int
    end: int
    field: str | None
    line: int | None
    before: str
    match: str
    after: str


class _Leaf(NamedTuple):
    start: int
    end: int
    path: tuple[str | int, ...]


def _leaves(text: str) -> Iterator[_Leaf]:
    """Each key and each scalar of valid JSON. A string's span is without its quotes."""
    path: list[str | int] = []
    previous = ""
    for token in _TOKEN.finditer(text):
        first = text[token.start()]
        if first in "[{":
            path.append(0 if first == "[" else "")
        elif first in "]}":
            path.pop()
        elif first == "," and isinstance(index := path[-1], int):
            path[-1] = index + 1
        elif first not in ",:":
            if previous != ":" and path and isinstance(path[-1], str):
                path[-1] = json.loads(token[0])
            yield _Leaf(token.start() + (first == '"'), token.end() - (first == '"'), tuple(path))
        previous = first


def _shown(path: tuple[str | int, ...]) -> str:
    """A key is an outsider's, so one that could pass for a longer path is quoted."""

    def step(key: str | int) -> str:
        if isinstance(key, str) and _PLAIN_KEY.fullmatch(key):
            return f".{key}"
        return f"[{json.dumps(key if isinstance(key, int) else key[:_LONGEST_KEY], ensure_ascii=False)}]"

    return "".join(map(step, path)).removeprefix(".")


def _as_recorded(path: tuple[str | int, ...]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).removeprefix(".")


class Document:
    """One text. `page` is the URL that it was fetched from."""

    def __init__(self, text: str, page: str | None = None) -> None:
        self._raw, self._page = text, page

    @cached_property
    def _is_json(self) -> bool:
        try:
            return isinstance(payload.structure(self._raw), dict | list)
        except InputError:
            return False

    @cached_property
    def _read(self) -> spans.Unescaped:
        return spans.Unescaped(self._raw, _JSON_ESCAPE if self._is_json else None, lambda one: json.loads(f'"{one}"'))

    @cached_property
    def _fields(self) -> list[_Leaf]:
        """With their places in the text as it is read."""
        at = self._read.from_raw
        return [_Leaf(at(start), at(end), path) for start, end, path in _leaves(self._raw)] if self._is_json else []

    @cached_property
    def _paths(self) -> list[str]:
        return [_as_recorded(leaf.path) for leaf in self._fields]

    def _under(self, path: str) -> list[_Leaf]:
        inner = (path + ".", path + "[")
        paths = zip(self._fields, self._paths, strict=True) if path else ()
        return [leaf for leaf, each in paths if each == path or each.startswith(inner)]

    @cached_property
    def _values(self) -> spans.Values:
        return spans.Values(self._read.text, self._page)

    def _places(self, value: str, under: list[_Leaf]) -> Iterator[tuple[spans.Span, _Leaf]]:
        """Within these fields, or else anywhere. Each place comes with its field."""
        text, start = self._read.text, under[0].start if under else 0
        values = spans.Values(text[start : under[-1].end], self._page) if under else self._values
        for first, last in values.find(value):
            leaf = _Leaf(0, len(text), ())
            if self._fields:
                leaf = self._fields[bisect_right(self._fields, start + first, key=lambda each: each.start) - 1]
            if leaf.start <= start + first and start + last <= leaf.end:
                yield (start + first, start + last), leaf

    def _excerpt(self, span: spans.Span, leaf: _Leaf) -> Excerpt:
        (start, end), text = span, self._read.text
        first, last = max(leaf.start, start - _AROUND), min(leaf.end, end + _AROUND)
        before, after = "…" * (first > leaf.start) + text[first:start], text[end:last] + "…" * (last < leaf.end)
        line = None if self._is_json or "\n" not in text.strip() else text.count("\n", 0, start) + 1
        raw = self._read.to_raw
        return Excerpt(raw(start), raw(end), _shown(leaf.path) or None, line, before, text[start:end], after)

    def find(self, value: str) -> Excerpt | None:
        place = next(self._places(value, []), None)
        return self._excerpt(*place) if place else None

    def find_in_record(self, value: str, path: str) -> Excerpt | None:
        """The field that vouched for a value, and not a look-alike in another. None if they cannot be told apart."""
        places = dict(islice(self._places(value, self._under(path)), _COMPARED))
        if not places or (len(places) > 1 and not self._is_json):
            return None
        return self._excerpt(*min(places.items(), key=lambda place: place[1].end - place[1].start))
