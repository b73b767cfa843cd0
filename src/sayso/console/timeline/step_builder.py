"""Turns a conversation's texts into the steps that the page shows, each argument linked to where it came from."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from sayso.broker.approvals.card import real_hosts
from sayso.broker.audit.timeline import Data
from sayso.broker.sources.texts import Text, as_text
from sayso.broker.sources.trails import Sighting, Tracer, Trail, is_excluded
from sayso.console.timeline import marks
from sayso.console.timeline.steps import Answered, Argument, Call, Link, Step, Target
from sayso.core.history.facts import Source
from sayso.core.sightings.spans import Span
from sayso.core.wording import Message, Worded, restore

_SHOWN_IF_EMPTY = ("heard", "tools", "task", "handle", "result")


def reasons_of(decision: Data) -> list[Worded]:
    return [Worded.of(each) for each in restore(decision.get("reasons"), decision["reason"])]


class StepBuilder:
    """Trace the calls first: a text's step has the marks of those that were traced before it is made."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        self._marks: defaultdict[int, dict[Span, Source]] = defaultdict(dict)

    def _end(self, sighting: Sighting) -> str:
        span = (sighting.excerpt.start, sighting.excerpt.end) if sighting.excerpt else None
        if span:
            self._marks[sighting.text.step].setdefault(span, sighting.source)
        return marks.anchor(sighting.text.step, span)

    def _link(self, start: str, sighting: Sighting) -> Link:
        start = self._end(sighting.later) if sighting.later else start
        link = Link(start, self._end(sighting), sighting.text.step, sighting.source, sighting.where)
        excerpt = sighting.excerpt
        return replace(link, holds=True, field=excerpt.field, line=excerpt.line) if excerpt else link

    def _target(self, anchor: str, evidence: Data, reasons: list[Message], trail: Trail) -> Target:
        return Target(
            anchor,
            evidence["argument"],
            as_text(evidence["value"]),
            trail.source,
            trail.where,
            evidence["proven"],
            is_excluded(evidence, reasons),
            real_hosts(evidence["value"]),
            [self._link(anchor, each) for each in trail.sightings],
            self._link(anchor, trail.origin) if trail.origin else None,
            trail.is_unrecorded,
        )

    def call(self, text: Text, trails: list[Trail] | None = None) -> Call:
        """A decision, with its links. Give its targets' `trails` if they are known already."""
        data, at = text.data, marks.anchor(text.step)
        traced = zip(data["evidence"], trails or self._tracer.of_targets(text), strict=True)
        reasons = restore(data.get("reasons"), data["reason"])
        targets = [self._target(f"{at}t{n}", each, reasons, trail) for n, (each, trail) in enumerate(traced)]
        arguments = None
        if isinstance(data["arguments"], dict):
            arguments, content = [], self._tracer.of_content(text)
            for n, (name, value) in enumerate(data["arguments"].items()):
                links = [self._link(f"{at}a{n}", each) for each in content.get(name, ())]
                is_text = isinstance(value, str)
                arguments.append(Argument(f"{at}a{n}", name, as_text(value), is_text, real_hosts(value), links))
        grounds = data["verdict"], data["rules"], data["reason"], data.get("enforced", True)
        call = Call(data["call"], data["tool"], data.get("effect"), *grounds, arguments, targets, data["state"])
        call.reasons = reasons_of(data)
        return call

    def step(self, text: Text, call: Call | None = None, *, whole: bool = False) -> Step:
        data = text.data
        return Step(
            text.step,
            text.kind,
            text.moment.time,
            text.source,
            text.where,
            data.get("tool"),
            data.get("handle"),
            data.get("error", False),
            [*marks.pieces(text, self._marks[text.step], whole=whole)],
            call,
            text.url,
            text.asked,
        )

    def _calls(self, texts: Iterable[Text]) -> dict[int, Call]:
        """By step. A call that waited and came again has only its first."""
        found: dict[int, Call] = {}
        by_id: dict[str | None, Call] = {}  # the ledger's, or its approval's
        for text in texts:
            data = text.data
            if text.kind == "claimed" and (claimed := by_id.get(data["call"])):
                claimed.approval = Answered("", "claimed", "once", data["by"])
            if text.kind != "call":
                continue
            if call := by_id.get(data.get("resumes")) or by_id.get(data["call"]):
                call.id, call.state = data["call"], data["state"]
                call.again.append(text.step)
            else:
                call = found[text.step] = self.call(text)
            if approval := data.get("approval"):
                call.approval = Answered(approval, "void", None, None)
            by_id |= {key: call for key in (data["call"], approval) if key}
        return found

    def steps(self, texts: list[Text], *, whole: bool = False) -> list[Step]:
        calls = self._calls(texts)
        shown = (text for text in texts if text.step in calls or text.kind in _SHOWN_IF_EMPTY or text.parts)
        return [self.step(text, calls.get(text.step), whole=whole) for text in shown]
