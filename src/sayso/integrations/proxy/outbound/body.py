"""A request for the upstream. Its history is kept as JSON text, since most of it is sent many times."""

import json
from collections.abc import Iterable

from sayso.integrations.proxy.apis.content import Json, dump
from sayso.integrations.proxy.apis.dialect import Dialect


class Body:
    """`texts` has the JSON of each of the client's messages as the model is to get it, or nothing if it is dropped."""

    def __init__(self, dialect: Dialect, fields: Json, texts: Iterable[str]) -> None:
        self.dialect, self.fields = dialect, dict(fields)
        self.note = ""
        """For the end of the system prompt."""
        self._texts = list(texts)
        self._put: dict[int, list[str]] = {}
        self._before: list[str] = []
        self._after: list[str] = []

    def _texts_at(self, index: int) -> list[str]:
        return self._put.get(index, [text] if (text := self._texts[index]) else [])

    def at(self, index: int) -> list[Json]:
        """The messages that stand in the place of one of the client's."""
        return list(map(json.loads, self._texts_at(index)))

    def put(self, index: int, messages: Iterable[Json]) -> None:
        self._put[index] = list(map(dump, messages))

    def add_note(self, index: int, note: str) -> None:
        if messages := self.at(index):
            self.put(index, [*messages[:-1], *self.dialect.with_note(messages[-1], note)])

    def prepend(self, messages: Iterable[Json]) -> None:
        self._before += map(dump, messages)

    def extend(self, messages: Iterable[Json]) -> None:
        self._after += map(dump, messages)

    def encode(self) -> bytes:
        own = self._texts.copy()
        for index in sorted(self._put, reverse=True):
            own[index : index + 1] = self._put[index]
        texts = [*self._before, *filter(None, own), *self._after]
        body, key, later = dict(self.fields), self.dialect.history_key, []
        if self._before or self._after or self._put or isinstance(body.get(key), list):
            body[key], later = list(map(json.loads, texts[:1])), texts[1:]
        if self.note:
            self.dialect.instruct(body, self.note)
        if not later:
            return dump(body).encode()
        listed = [*map(dump, body.pop(key)), *later]
        listed[0] = dump(body | {key: []}).removesuffix("]}") + listed[0]
        listed[-1] += "]}"
        return ",".join(listed).encode()
