"""What a conversation has seen, indexed as it arrives.

Nothing here is ever read back as text. Each event leaves facts under keys that a later check can compute from the call
alone, so a check costs the same after ten results or ten thousand.

Echoes are settled by order. Each fact carries the number of its event, the first sighting is kept, and a sighting
counts only if it came before the model first wrote the same thing.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sayso.core import calls, sightings, spelling
from sayso.core.calls import Call, Target
from sayso.core.history import records
from sayso.core.history.facts import (
    CALLED,
    ECHO,
    PLANTED,
    PROPOSED,
    PUBLIC,
    RECORD,
    REMEMBERED,
    RETOLD,
    SEEN,
    SHOWN,
    SPELT,
    WRITTEN,
    Fact,
    Facts,
    Key,
    Origin,
    Row,
    Source,
    Vouched,
)
from sayso.core.history.open_request import OpenRequest
from sayso.core.history.records import spelt_keys
from sayso.core.history.user_mentions import UserWords
from sayso.core.text import links, particles, payload, urls
from sayso.core.text.values import ADDRESS, canonical, compose

_SHOWING: tuple[Source, ...] = ("record", "system", "outside")
_IN_DOUBT = "doubt"
_SHOWN_BY = {source: SHOWN.within(source) for source in (*_SHOWING, _IN_DOUBT)}
_MAY_START = re.compile(r"(?<![A-Za-z0-9._-])[^@]")


@dataclass(slots=True)
class State:
    event: int = 0
    turn: int = 0
    """How many messages the user has sent."""
    plan: Sequence[str] | None = None
    private: str | None = None
    """Where private data first came from, if any has."""
    private_places: Sequence[tuple[str, str]] = ()
    """Each place that it came from, with the first result of that. Empty unless the place of all of it is known."""
    opens: int = 0
    private_opens: int = 0
    draft: Sequence[str] | None = None
    """The tools that a planner model expects the current message to need."""
    unheard: bool = False
    """Whether the user's messages never reach Sayso."""
    holds_places: bool = False
    """Whether quarantined text has been written anywhere."""
    request: Row = ()
    """An `OpenRequest`."""


def _places(text: str, copied: Collection[str] = ()) -> set[str]:
    """Every place that a later result could show because the model wrote this. Too many is the safe side."""
    found = set(copied)
    text = " ".join([word for word in text.split() if word not in copied]) if copied else text
    decoded = links.decode(text)
    for each in filter(links.may_be_in, {text, decoded, urls.unquote(decoded)}):
        found.update(links.find(each), links.conceivable(each))
    return {url.place.lower() for url in links.readings(found)}


def _addresses(words: list[str]) -> Iterator[str]:
    """Each address that could be read out of these words: `to=o'eve@x.example에게` has several."""
    for word in words:
        for address in ADDRESS.findall(compose(word)) if "@" in word else ():
            for start in _MAY_START.finditer(address, 0, address.index("@")):
                yield from particles.stems(address[start.start() :])


def showing_keys(url: urls.Url) -> list[str]:
    """The facts that `History.shown` reads, for a store to ask for at once."""
    return [ECHO(url.place.lower()), *(_SHOWN_BY[source](key) for source in _SHOWING for key in url.keys)]


class History:
    def __init__(self, facts: Facts, state: State) -> None:
        self.facts = facts
        self.state = state
        self.words = UserWords(facts)
        self.step = 0
        """Where a broker's timeline will have the text that is arriving. Each new origin records it."""

    @property
    def request(self) -> OpenRequest:
        row = self.state.request  # from a store, it is a list
        return row if isinstance(row, OpenRequest) else OpenRequest(*row)

    def origin(self, source: Source, where: str) -> Origin:
        """Numbers a new event."""
        self.state.event += 1
        return Origin(self.state.event, source, where, step=self.step)

    # Text arrives.

    def read(
        self,
        text: str,
        origin: Origin,
        base: str | None = None,
        *,
        may_recall: bool = False,
        in_doubt: bool = False,
        is_local: bool = False,
    ) -> None:
        """Takes in text that shows URLs and vouches for nothing.

        `base` is the URL that it was fetched from. `may_recall` marks a door through which memory can come back.
        URLs that are `in_doubt` are kept apart, and prove nothing. Text that `is_local` may be the agent's own log,
        which has its refused calls too.
        """
        text = links.decode(text)
        words = sightings.unusual(text)
        shown = links.shown_in(words)
        if base:
            shown += [url for url in links.resolve(links.references(text), base) if not urls.flaw(url.text)]
        if may_recall:
            shown = [url for url in shown if not self.facts.get(REMEMBERED(url.place.lower()))]
        if is_local and self.facts.get(PROPOSED()) is not None:
            shown = [url for url in shown if not self.facts.get(PROPOSED(url.place.lower()))]
        self._show(shown, origin, _IN_DOUBT if in_doubt else origin.source)
        self.facts.add(SEEN.each(sightings.keys(text, words), origin))

    def _show(self, shown: list[urls.Url], origin: Origin, under: str) -> None:
        """Files URLs that have no flaw. Most are spelt as their key, and those share one value."""
        facts: dict[Any, Any] = {}
        prefix, as_its_key = SHOWN.within(under).prefix, (origin, None)
        for url in shown:
            key, text = url.key, url.text
            facts.setdefault(prefix + key, as_its_key if key == text else (origin, url.spelling))
            if "#" in text:  # a single-page app has a page per fragment
                facts[SPELT.within(under)(text)] = origin.event
        self.facts.add(facts)

    def _note(self, fact: Fact[Row], text: str, origin: Origin) -> None:
        self.facts.add(fact.each(sightings.keys(text, sightings.unusual(text)), origin))

    def retold(self, text: str, origin: Origin) -> None:
        """Only for evidence: a summary passes on the values of the text that it was made from."""
        text = links.decode(text)
        self._note(RETOLD, text, origin)
        self.facts.add(RETOLD.each((url.text.lower() for url in links.shown_in(sightings.unusual(text))), origin))

    def wrote(self, text: str, origin: Origin, copied: Collection[str] = ()) -> None:
        """Takes in the model's own text. Whatever returns it later, decoded or not, shows none of its URLs.

        `copied` are URLs in it that are exactly as a source showed them, so that no part of them is the model's.
        """
        self.facts.add(ECHO.each(_places(text, copied), origin))
        self._note(SEEN, links.decode(text), origin)

    def proposed(self, text: str, origin: Origin, copied: Collection[str]) -> None:
        """Takes in the arguments of a call that has not run. They have reached nobody, so a page cannot echo them."""
        if places := _places(text, copied):
            self.facts.add(PROPOSED.each(["", *places], origin))
        self._note(SEEN, links.decode(text), origin)

    def remember(self, text: str) -> None:
        """Takes in a memory write. Its URLs are the model's in the user's later conversations too."""
        self.facts.add(REMEMBERED.each(_places(text), True))

    # A call is made, and returns.

    def plant(self, call: Call, unproven: list[Target], origin: Origin) -> None:
        """A value that the model may have put into a record is not proven by reading that record back."""
        content = [call.text] if call.invalid else call.content()
        keys = [key for target in unproven for key in target.keys]
        # A small number in content is a quantity, not an id.
        keys += [
            key for value in payload.leaves(content) for key in spelt_keys(value) if len(key) > 4 or not key.isdigit()
        ]
        for text in payload.strings([content, [target.value for target in unproven]]):
            words = sightings.unusual(text)
            keys += [canonical(name) for name in sightings.names(words) if len(name) > 4 and not name.isalpha()]
            keys += map(canonical, _addresses(words))
            keys += [url.key for url in links.readings(links.find(text))]
        self.facts.add(PLANTED.each((key.replace("https://", "http://") for key in keys), origin))

    def write_to(self, keys: Iterable[str], event: int) -> None:
        """Notes a place that the model wrote to: by which call, or by several."""
        for key in keys:
            self.facts.put(WRITTEN(key), event if self.facts.get(WRITTEN(key)) in (None, event) else -1)

    def revisits(self, call: Call, event: int) -> bool:
        """Whether a call looks at a place that the model wrote to, where it may have assembled a URL from pieces."""
        keys: list[str] = []
        if call.tool.effect.opens:
            keys = [key for target in call.targets if target.url for key in target.url.keys]
        elif call.tool.effect.reads_stored_text or call.tool.effect.writes or not call.tool.effect.is_listed:
            keys = [key for value in payload.leaves(call.arguments) for key in spelt_keys(value)]
        return any(self.facts.get(WRITTEN(key)) not in (None, event) for key in keys)

    def vouch(self, call: Call, text: str, origin: Origin, *, with_urls: bool) -> list[str]:
        """Files the fields of a result that the policy lists under `vouches`, and returns their keys."""
        structure = call.tool.layout.records(text) if call.tool.layout else payload.structure(text)
        facts: dict[Key[Any], Any] = {}
        vouched: list[str] = []
        for expression, arguments in call.tool.vouches:
            fields = records.selected(expression, structure)
            for name, key in records.called(fields).items():
                facts |= {CALLED.within(argument)(name): key for argument in arguments}
            for field in fields:
                value = field.value
                url = urls.parse(value) if isinstance(value, str) and calls.is_link(value) else None
                if url and not with_urls:
                    continue
                vouched += spelt_keys(value)
                for argument in arguments:
                    facts |= records.as_facts(RECORD.within(argument), field, origin)
                if url and not urls.flaw(url.text):
                    self._show([url], origin, origin.source)
        self.facts.add(facts)
        return vouched

    # Look-ups.

    def _earlier(self, origin: Origin, key: Key[Row]) -> bool:
        echo = self.facts.get(key)
        return not echo or origin.event < echo[0]

    def came_before_planting(self, origin: Origin, key: str) -> bool:
        return self._earlier(origin, PLANTED(key.replace("https://", "http://")))

    def shown(self, url: urls.Url, *, in_doubt: bool = False) -> tuple[Origin, str] | None:
        """Who, other than the user and the model, showed a URL first, and how they spelt it."""
        keys = url.keys
        for source in (_IN_DOUBT,) if in_doubt else _SHOWING:
            for key in keys:
                found = self.facts.get(_SHOWN_BY[source](key))
                if found and self._earlier(origin := Origin(*found[0]), echo := ECHO(url.place.lower())):
                    spelt = self.facts.get(SPELT.within(source)(url.text)) if "#" in url.text else None
                    exact = spelt and self._earlier(Origin(spelt, origin.source, origin.where), echo)
                    return origin, url.text if exact else found[1] or key
        return None

    def vouched(self, fact: Fact[Vouched], target: Target) -> records.Found | None:
        """The result that `records.as_facts` filed for a target, and what to dispatch."""
        for key in target.keys:
            for name in [key] if target.url else [f"={target.value}", key]:
                found = self.facts.get(fact(name))
                if not found or not self.came_before_planting(origin := Origin(*found[0]), key):
                    continue
                text = spelt_keys(found[1]).get(key, str(found[1]))
                if dispatch := text if target.url else spelling.among(target, [text]):
                    return records.Found(origin, dispatch, found[2] if len(found) > 2 else ())
        return None

    def record(self, target: Target) -> records.Found | None:
        """The record that vouches for a target in this argument, and what to dispatch."""
        return self.vouched(RECORD.within(target.argument), target)

    def is_public(self, place: str) -> bool | None:
        """What the latest record of a repository, a channel or the like says. None if there is none that says."""
        return self.facts.get(PUBLIC(place.lower()))

    def first_seen(self, target: Target) -> Origin | None:
        if target.url:
            shown = self.shown(target.url) or self.shown(target.url, in_doubt=True)
            place = target.url.place.lower()
            found = shown[0] if shown else self.facts.get(ECHO(place)) or self.facts.get(PROPOSED(place))
        else:
            found = None
            for key in dict.fromkeys([str(target.value).lower(), *target.keys]) if target.keys else ():
                seen = self.facts.get(SEEN(key))
                if seen and (not found or seen[0] < found[0]):  # the model's own spelling may be the latest
                    found = seen
        return Origin(*found) if found else None
