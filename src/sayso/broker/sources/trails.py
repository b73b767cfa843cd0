"""Follows a value of a call back: to the text that is on record as its origin, and on to what that was made from."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sayso.broker.audit.timeline import Data
from sayso.broker.sources import copies
from sayso.broker.sources.texts import ARGUMENTS, Text, Texts, as_text, label
from sayso.core import sightings
from sayso.core.explanations import quote
from sayso.core.history import handles
from sayso.core.history.facts import Source
from sayso.core.sightings.fields import Excerpt
from sayso.core.text import links
from sayso.core.text.values import canonical
from sayso.core.wording import Message, brief

_TRACED, _COMPARED, _ANCESTORS = 200, 8, 12  # of one call's targets, of its other arguments, and behind one text
_PARTS = 12  # of a value of several words


def _messages(value: object) -> Iterator[Message]:
    """Each message in a value, and each in their parameters."""
    if isinstance(value, Message):
        yield value
        yield from _messages(list(value.parameters.values()))
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _messages(each)


def _excludes(reason: Message, evidence: Data) -> bool:
    if reason.code == "text.plain":  # a row from before reasons had codes
        return f"{quote(evidence['value'])}: the user excluded it" in reason
    if reason.code != "target.excluded":
        return False
    target = reason.parameters["target"].parameters
    is_named = getattr(target["value"], "code", None) == "target.called"
    value = target["value"].parameters["value"] if is_named else target["value"]
    return bool(target["argument"] == evidence["argument"] and value == brief(evidence["value"]))


def is_excluded(evidence: Data, reasons: list[Message]) -> bool:
    """Whether a decision's reasons say that the user ruled this target out."""
    return not evidence["proven"] and any(_excludes(each, evidence) for each in _messages(reasons))


@dataclass(eq=False)
class Sighting:
    """A text on a value's way. `excerpt` is None unless the value stands in it. `later` is the text that it went to."""

    text: Text
    source: Source
    where: str
    excerpt: Excerpt | None = None
    later: "Sighting | None" = None


@dataclass
class Trail:
    """Who named a target, as evidence says it, and the texts behind that, the latest first."""

    source: Source | None
    where: str | None
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def origin(self) -> Sighting | None:
        """The earliest text that holds the value or, if none does, the one on record. Every view points at this."""
        holding = [each for each in self.sightings if each.excerpt]
        return min(holding, key=lambda each: each.text.step) if holding else next(iter(self.sightings), None)

    @property
    def is_unrecorded(self) -> bool:
        """Whether it came from a text, and the store does not say which."""
        return not self.sightings and self.source in ("outside", "model", "system")


def _sighting(text: Text, value: str | None, later: Sighting | None = None) -> Sighting:
    for part in text.parts if value else ():
        if excerpt := part.find(value or ""):
            return Sighting(text, part.source, part.where, excerpt, later)
    return Sighting(text, text.source, text.where, None, later)


def _as_recorded(text: Text, value: str, source: Source, where: str, path: str) -> Sighting:
    """A message has typed and pasted parts, and one step has many definitions. The evidence says which is meant."""
    parts = [part for part in text.parts if part.where == where] or text.parts
    parts = [part for part in parts if (part.source == "user") == (source == "user")]
    if where.startswith(ARGUMENTS):  # a result that the host handed in has the step of its arguments too
        parts = []
    found = (part.find(value, record=path if source == "record" else None) for part in parts)
    return Sighting(text, source, where, next(filter(None, found), None))


class Tracer:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self._inputs: dict[Text, list[Text]] = {}

    def _quarantined(self, names: list[str], sources: list[str]) -> list[Text]:
        """A labelled value has no handle on record, only its sources."""
        held = [text for name in dict.fromkeys(names) if (text := self._texts.held(name))]
        return held or [text for where in sources[:_ANCESTORS] if (text := self._texts.named(where))]

    def _held_in(self, call: Data, argument: str) -> list[Text]:
        context = call.get("context", {})
        written = context["written"].get(argument, "") if "sources" in context else ""
        names = handles.HANDLE.findall(as_text(written))[:_ANCESTORS]
        return self._quarantined(names, context["sources"]) if names else []

    def _copied_into(self, call: Text) -> dict[str, list[Text]]:
        """For each argument that is no target, the texts that it was taken from."""
        given = call.data["arguments"] if isinstance(call.data["arguments"], dict) else {}
        aimed = {each["argument"] for each in call.data["evidence"]}
        return {
            name: self._held_in(call.data, name) or copies.copied_from(self._texts, call.step, as_text(given[name]))
            for name in [name for name in given if name not in aimed][:_COMPARED]
        }

    def _made_from(self, text: Text) -> list[Text]:
        if text not in self._inputs:
            found = []
            call = self._texts.named(ARGUMENTS + label(text.data)) if text.kind == "result" else None
            if text.kind == "handle":
                found = self._quarantined(text.data.get("of", []), text.data["sources"])
            elif call and (call.data.get("effect") == "transform" or "sources" in call.data.get("context", {})):
                found = [each for inputs in self._copied_into(call).values() for each in inputs]
            self._inputs[text] = [each for each in found if each.step < text.step]
        return self._inputs[text]

    def _with_ancestors(self, first: Sighting, value: str | None) -> list[Sighting]:
        found = [first]
        for made in found:
            for text in self._made_from(made.text):
                if len(found) <= _ANCESTORS and all(each.text is not text for each in found):
                    found.append(_sighting(text, value, made))
        return found

    def _by_its_parts(self, value: str, before: int) -> Sighting | None:
        """A phrase has no key of its own. It is no older than its newest word, so it began there if it is there."""
        decoded = links.decode(value)
        steps = [self._texts.first_with(key) for key in sightings.names(sightings.unusual(decoded))[:_PARTS]]
        newest = max((step for step in steps if step < before), default=0)
        found = _sighting(text, value) if (text := self._texts.at(newest)) else None
        return found if found and found.excerpt and found.source != "user" else None

    def _retold(self, value: str, origin: Sighting, before: int) -> Sighting | None:
        """A summary of the origin that repeats the value."""
        step = self._texts.first_retold(value.lower()) or self._texts.first_retold(canonical(value))
        text = self._texts.at(step) if origin.text.step < step < before else None
        found = _sighting(text, value) if text and origin.text in self._made_from(text) else None
        return found if found and found.excerpt else None

    def _of_target(self, call: Text, evidence: Data, step: int, path: str) -> Trail:
        value, source, where = as_text(evidence["value"]), evidence["source"], evidence["where"]
        held = self._held_in(call.data, evidence["argument"])
        if held and where == ", ".join(call.data["context"]["sources"]):
            behind = (self._with_ancestors(_sighting(text, value), value) for text in held)
            return Trail(source, where, [each for found in behind for each in found])
        if source is None:
            origin = self._by_its_parts(value, call.step)
        else:
            text = self._texts.at(step) if step else self._texts.on_record(source, where, value)
            origin = _as_recorded(text, value, source, where, path) if text else None
        if origin is None:
            return Trail(source, where)
        if source in ("user", "record"):
            return Trail(source, where, [origin])
        origin.later = self._retold(value, origin, call.step)
        found = self._with_ancestors(origin, value)
        return Trail(origin.source, origin.where, [origin.later, *found] if origin.later else found)

    def of_targets(self, call: Text) -> list[Trail]:
        """One for each item of the call's evidence."""
        evidence = call.data["evidence"]
        origins = call.data.get("origins") or [(0, "")] * len(evidence)  # the first release recorded none
        traced = set(sorted(range(len(evidence)), key=lambda index: evidence[index]["proven"])[:_TRACED])
        return [
            self._of_target(call, each, *origin) if index in traced else Trail(each["source"], each["where"])
            for index, (each, origin) in enumerate(zip(evidence, origins, strict=True))
        ]

    def of_content(self, call: Text) -> dict[str, list[Sighting]]:
        """For each argument that is no target, the texts behind it. Only a short value is marked in them."""
        found: dict[str, list[Sighting]] = {}
        for name, inputs in self._copied_into(call).items():
            content = as_text(call.data["arguments"][name])
            value = content if len(content) <= copies.PROBE else None
            found[name] = [each for text in inputs for each in self._with_ancestors(_sighting(text, value), value)]
        return found
