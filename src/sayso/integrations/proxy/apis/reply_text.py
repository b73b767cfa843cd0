"""The model's text on its way to the client, through the reply filter."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sayso.broker.host import Host
from sayso.integrations.formats.events import Call, Event, Result
from sayso.integrations.formats.follow import Follower
from sayso.integrations.proxy.apis.content import Json, dump, dump_arguments
from sayso.integrations.proxy.errors import unreadable
from sayso.model.answer import Answer

_STRING = re.compile(r'"(?>[^"\\]++|\\.)*+"')


class Part:
    """One stretch of text, which a client may show alone or after the ones before it."""

    def __init__(self, voice: "Voice", choice: int) -> None:
        self._voice, self._choice = voice, choice
        self._filter = voice.filter()
        self._gap = voice.gap(choice)
        self._held: list[str] = []
        self._shown: list[str] = []
        self.fed = self._closed = False

    @property
    def shown(self) -> str:
        return "".join(self._shown)

    def feed(self, text: object) -> str:
        if not isinstance(text, str):
            raise unreadable("a piece of text is not text")
        self.fed = True
        self._voice.written[self._choice].append(text)
        if self._voice.structured:
            self._held.append(text)
            return ""
        return self._show(self._filter.feed(text))

    def close(self) -> str:
        if self._closed:
            return ""
        held, self._closed = "".join(self._held), True
        return self._show(self._voice.filter_json(held) if held else self._filter.close())

    def _show(self, text: str) -> str:
        if text:
            text, self._gap = self._gap + text, ""
            self._shown.append(text)
            self._voice.shown[self._choice].append(text)
        return text


class Voice:
    """`json_format` is for an answer that was asked to be JSON, which filtering it as Markdown would break."""

    def __init__(self, chat: Host, *, previews: bool, json_format: Json | None) -> None:
        self._chat, self.previews, self.structured = chat, previews, json_format is not None
        self._hosts_own = set(map(json.loads, _STRING.findall(dump(json_format))))
        self.written: defaultdict[int, list[str]] = defaultdict(list)
        self.shown: defaultdict[int, list[str]] = defaultdict(list)
        self.thoughts: list[str] = []
        self.heard: defaultdict[int, int] = defaultdict(int)
        """How many pieces of `written` the broker has taken in."""
        self._provider = Follower(chat, [], None)

    def filter(self) -> Answer:
        return Answer(self._chat, previews=self.previews)

    def part(self, choice: int = 0) -> Part:
        return Part(self, choice)

    def gap(self, choice: int) -> str:
        """A blank line after what has been shown, or two harmless parts could join into an image."""
        shown = self.shown[choice]
        return "\n\n" if shown and not "".join(shown[-2:]).endswith("\n\n") else ""

    def whole(self, texts: list[Any], choice: int = 0) -> list[str]:
        """Adjacent parts, which clients join. They keep their bounds unless the filter changes something."""
        part = self.part(choice)
        shown = [part.feed(text) for text in texts]
        shown[-1] += part.close()
        return texts if "".join(shown) == "".join(texts) else shown

    def think(self, text: object) -> None:
        if isinstance(text, str):
            self.thoughts.append(text)

    def _filtered(self, text: str) -> str:
        answer = self.filter()
        return answer.feed(text) + answer.close()

    def filter_json(self, text: str) -> str:
        """Filters each string in its place. The schema's keys and options are the host's own, and stay."""

        def string(match: re.Match[str]) -> str:
            value = json.loads(match[0])
            shown = value if value in self._hosts_own else self._filtered(value)
            return match[0] if shown == value else dump_arguments(shown)

        try:
            json.loads(text)
        except (ValueError, RecursionError):
            return self._filtered(text)
        return _STRING.sub(string, text)

    def provider_ran(self, events: Iterable[Event]) -> None:
        """What a tool of the provider's own did. The model has read its result, so the rules must know of it now."""
        for event in events:
            if isinstance(event, Call | Result) and not self._chat.policy.file.provider_tools:
                raise unreadable("the provider ran a tool itself, and the policy has no `provider_tools`", lasting=True)
            self._provider.feed(event)
