"""The memory of a live conversation, which it shares with the others of its caller.

One run of an application is often several conversations: a sub-agent's, the next agent's, or what goes on from a
summary. Nothing but their text connects them.
"""

import time
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from sayso.broker.host import Host
from sayso.core.audience import labels
from sayso.core.history import History
from sayso.core.policy import UNLISTED
from sayso.core.text import links
from sayso.core.text.labelled import Restriction
from sayso.integrations.formats.authorship import doubts, passages
from sayso.integrations.formats.authorship.memory import Memory, State, strings
from sayso.integrations.formats.authorship.passages import Source
from sayso.integrations.formats.events import Call, Event, Reply

RUN = 60 * 60
"""Seconds for which another conversation's text is taken to belong to the same run."""
_STATE = "authorship"
_BY_A_MODEL = "model\0"
_TELLING = 8  # words that two texts do not share by chance
_EARLIER = "an earlier conversation"


class _Writers(NamedTuple):
    """The other conversations whose model wrote some of a text."""

    sure: set[str]
    """Each wrote a telling sentence. Headings that every summary has do not add up to one."""
    likely: set[str]
    wrote_most: bool


def _proven(history: History, text: str) -> Iterator[str]:
    """The links in a model's text that someone else had given it."""
    for url in links.readings(dict.fromkeys(links.find(text))):
        said = history.words.about(url.keys, url.text, url)
        if not said.is_excluded and (said.mentioned or history.shown(url)):
            yield url.text


class StoredMemory(Memory):
    """For the length of one transaction, which ends with `save`.

    `caller` names those whose conversations may be of one run.
    """

    def __init__(self, chat: Host, caller: str) -> None:
        super().__init__()
        self._chat, self._prefix, self._own = chat, f"authorship:{caller}:", f"in {chat.id}\0"
        self._kept = chat.note(_STATE) or vars(State())
        self.state = State(**self._kept)
        self._links: list[str] = []
        self._has_unknown_past = False

    def note(self, event: Event) -> None:
        super().note(event)
        # A client keeps the last answers after its summary, and they tell which conversation that sums up.
        if self._has_unknown_past and isinstance(event, Reply) and event.visible:
            writers = self._writers(event.text).sure
            self._has_unknown_past = not writers
            self.inherit_from(writers, event.text)
        if isinstance(event, Call) or (isinstance(event, Reply) and not event.is_summary):
            text = event.text if isinstance(event, Reply) else "\n".join(strings(event.arguments))
            self._links += self._chat.look(lambda history: list(_proven(history, text)))

    def _notes(self, keys: list[str]) -> dict[str, Any]:
        found = self._chat.shared_notes([self._prefix + key for key in keys])
        return {key.removeprefix(self._prefix): note for key, note in found.items()}

    def _sources(self, keys: list[str], since: float) -> dict[str, Source]:
        """This conversation's own sighting of each, or else the latest by a model, or else the latest of any kind."""
        latest, own = self._notes(keys), self._own
        more = self._notes([prefix + key for key in latest for prefix in (own, _BY_A_MODEL)])
        found = {}
        for key, note in latest.items():
            for kind, conversation, when in filter(None, (more.get(own + key), more.get(_BY_A_MODEL + key), note)):
                if conversation == self._chat.id or when > since or kind == "typed":
                    found[key] = Source(kind, None if conversation == self._chat.id else conversation)
                    break
        return found

    def _rows(self) -> Iterator[tuple[str, object]]:
        """Another conversation may file the same text, so what is special about a sighting has a key of its own."""
        notes = {source: [source.kind, self._chat.id, int(time.time())] for source in set(self._filed.values())}
        for key, source in self._filed.items():
            yield key, notes[source]
            if source.kind != "result" or passages.may_count_alone(key):
                yield self._own + key, notes[source]
            if source.kind in ("reply", "unshown"):
                yield _BY_A_MODEL + key, notes[source]

    def look(self, keys: list[str]) -> Mapping[str, Source]:
        return {**self._sources(keys, time.time() - RUN), **super().look(keys)}

    def _writers(self, text: str) -> _Writers:
        pieces = {piece: piece.count(" ") + 1 for piece in passages.pieces(text)}
        words: Counter[str] = Counter()
        sure = set()
        for piece, source in self._sources(list(pieces), since=0).items():
            if source.conversation and source.kind != "result":
                words[source.conversation] += pieces[piece]
                if pieces[piece] >= _TELLING:
                    sure.add(source.conversation)
        half = sum(pieces.values()) / 2
        likely = {each for each, count in words.items() if count >= min(_TELLING, half)}
        return _Writers(sure, likely, wrote_most=max(words.values(), default=0) > half)

    def inherit(self, text: str, *, or_assume: bool = False) -> None:
        writers = self._writers(text)
        self.inherit_from(writers.likely, text)
        self._has_unknown_past |= or_assume and not (writers.sure or writers.wrote_most)

    def _assume_any_result(self) -> None:
        policy = self._chat.policy
        if policy.file.provider_tools or any(tool.private for tool in policy.tools.values()):
            self._chat.saw_private(_EARLIER)
        self._chat.saw_labelled(labels.of_tools(policy, policy.tools, _EARLIER))

    def inherit_from(self, conversations: set[str], text: str) -> None:
        chat, written = self._chat, [url.text for url in links.readings(links.find(text))] if conversations else []
        for conversation in sorted(conversations):
            if (label := self._notes([key := f"label:{conversation}"]).get(key)) is None:
                self._assume_any_result()
                continue
            if label["private"]:
                chat.saw_private(_EARLIER)
            chat.saw_labelled(Restriction(*each) for each in label["restrictions"])
            # A link that the model could open there is no more its own here.
            prefix = f"link:{conversation}:"
            if proven := self._notes([prefix + url for url in written]):
                chat.hear("\n".join(key.removeprefix(prefix) for key in proven), _EARLIER)

    def came_unlabelled(self, tool: str) -> None:
        if self.is_quarantined(tool):
            self._chat.saw_labelled(labels.of_tools(self._chat.policy, [tool], f"the result of {tool}"))
            self.doubt("not-quarantined")

    def is_quarantined(self, tool: str) -> bool:
        return self._chat.policy.tools.get(tool, UNLISTED).quarantine

    def returns_a_models_text(self, tool: str) -> bool:
        return self._chat.policy.tools.get(tool, UNLISTED).effect.result_is_the_models

    def save(self) -> None:
        """In one write, since reading after each would take SQLite's lock again."""
        chat = self._chat
        if self._has_unknown_past:
            self._assume_any_result()
        self._file()
        if self._filed:
            notes = dict(self._rows()) | {f"link:{chat.id}:{url}": True for url in self._links}
            is_private = bool(chat.look(lambda history: history.state.private))
            notes[f"label:{chat.id}"] = {"private": is_private, "restrictions": chat.restrictions()}
            chat.keep({self._prefix + key: note for key, note in notes.items()}, shared=True)
        if vars(self.state) != self._kept:
            chat.keep({_STATE: dict(vars(self.state))})
        for doubt in self.doubts:
            doubts.say(chat, doubt)
