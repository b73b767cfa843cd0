"""Parses a request's body, less the messages that an earlier request had in the very same characters.

It gives what `json.loads` gives. A body with anything unusual in its outline is left to that, and so is every error.
"""

import json
import re
from bisect import bisect_left
from contextlib import suppress
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from sayso.integrations.formats.follow import digest
from sayso.integrations.proxy.apis.content import Json, parse_object
from sayso.integrations.proxy.recent import KEPT, LEAST, OPENING

_SHORT = 8192  # bytes that are quicker to parse than to look up
_MARK = re.compile(r"[ \t\n\r]*([][{}:,])[ \t\n\r]*")
_value = json.JSONDecoder().raw_decode


class _History(NamedTuple):
    """Nothing in it is ever changed."""

    text: str
    """From the start of the first message to the end of the last."""
    ends: list[int]
    messages: list[Json]

    def count_in(self, text: str, start: int) -> int:
        """How many of its messages `text` has from `start` on."""
        if text.startswith(self.text, start):
            return len(self.ends)
        return bisect_left(self.ends, True, key=lambda end: not text.startswith(self.text[:end], start))


def _mark(text: str, at: int, expected: str) -> tuple[str, int]:
    """Which of some punctuation marks comes next, and where the value after it starts."""
    if not (found := _MARK.match(text, at)) or found[1] not in expected:
        raise ValueError("not the outline of a request")
    return found[1], found.end()


class Parser:
    """The messages that it returns are shared with other requests, so copy one to change it."""

    def __init__(self) -> None:
        self._kept: LRUCache[str, _History] = LRUCache(KEPT, getsizeof=lambda history: max(len(history.text), LEAST))
        self._lock = Lock()

    def parse(self, raw: bytes, history_key: str, whose: str) -> Json:
        """Only requests with the same `whose` share anything, so the time taken tells nothing of another's."""
        if _SHORT < len(raw) < KEPT // 2:
            with suppress(ValueError, RecursionError):
                return self._body(raw.decode(), history_key, whose)
        return parse_object(raw)

    def _body(self, text: str, history_key: str, whose: str) -> Json:
        body: Json = {}
        mark, at = _mark(text, 0, "{")
        while mark != "}":
            name, at = _value(text, at)
            if not isinstance(name, str):
                raise ValueError("a key is not text")
            _, at = _mark(text, at, ":")
            has_messages = name == history_key and text.startswith("[", at)
            body[name], at = self._messages(text, at, whose) if has_messages else _value(text, at)
            mark, at = _mark(text, at, ",}")
        if at < len(text):
            raise ValueError("more comes after the body")
        return body

    def _messages(self, text: str, at: int, whose: str) -> tuple[list[Json], int]:
        """The list that starts at `at`, and where it ends."""
        mark, start = _mark(text, at, "[")
        messages: list[Json] = []
        ends: list[int] = []
        at, key = start, None
        while mark != "]":
            message, at = _value(text, at)
            if not isinstance(message, dict):  # only an object is sure to end where it did before
                raise ValueError("a message is not an object")
            messages.append(message)
            ends.append(at - start)
            if len(messages) == OPENING:
                with self._lock:
                    earlier = self._kept.get(key := digest(whose + text[start:at]))
                if earlier and (same := earlier.count_in(text, start)) >= OPENING:
                    messages, ends = earlier.messages[:same], earlier.ends[:same]
            mark, at = _mark(text, start + ends[-1], ",]")
        if key:
            with self._lock:
                self._kept[key] = _History(text[start : start + ends[-1]], ends, messages)
        return list(messages), at
