"""The latest request of each long conversation, since the next one mostly repeats it.

It changes only the speed: what is stored decides what is new, so a replica that lacks one sends the model the same.
"""

from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from sayso.integrations.formats.follow import digest
from sayso.integrations.proxy.apis.content import Json, dump
from sayso.integrations.proxy.history import Entry

KEPT = 12_000_000  # bytes of requests, which take about four times that
LEAST = KEPT // 400  # what one counts for: a short one's objects outweigh its text
OPENING = 6  # messages, by which a history is found again


class Sent(NamedTuple):
    """One message as the model got it."""

    text: str
    """Its JSON, or nothing if it was dropped."""
    calls: list[tuple[str | None, str]]
    """The id and the tool of each."""
    has_results: bool


@dataclass(slots=True)
class Prefix:
    """The start of a history. Nothing in it is ever changed."""

    conversation: str = ""
    messages: list[Json] = field(default_factory=list)
    """As the client sent them."""
    entries: list[Entry] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)
    size: int = 0

    def before(self, end: int) -> "Prefix":
        """Up to the client's last message before `end`. An answer after that could still grow."""
        count = len(self.entries)
        while count and (self.entries[count - 1].side != "client" or self.entries[count - 1].at[0] >= end):
            count -= 1
        end = self.entries[count - 1].at[0] + 1 if count else 0
        if end == len(self.messages):
            return self
        return Prefix(self.conversation, self.messages[:end], self.entries[:count], self.sent[:end])


class Recent:
    def __init__(self) -> None:
        self._kept: LRUCache[str, Prefix] = LRUCache(KEPT, getsizeof=lambda prefix: max(prefix.size, LEAST))
        self._lock = Lock()

    def key(self, whose: object, messages: list[Json]) -> str | None:
        """None for a history too short to be worth keeping."""
        return digest(dump([whose, messages[:OPENING]])) if len(messages) > OPENING else None

    def shared_with(self, key: str | None, messages: list[Json]) -> Prefix:
        with self._lock:
            earlier = (key and self._kept.get(key)) or Prefix()
        same = len(earlier.messages)
        if messages[:same] != earlier.messages:
            pairs = enumerate(zip(messages, earlier.messages, strict=False))
            same = next((index for index, (new, old) in pairs if new != old), len(messages))
        return earlier.before(same)

    def keep(self, key: str | None, whole: Prefix) -> None:
        if key and whole.size < KEPT // 2:
            with self._lock:
                self._kept[key] = whole
