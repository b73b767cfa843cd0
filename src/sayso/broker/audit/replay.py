"""Judges a stored conversation again, in memory, under another policy.

What happened stays as it was: a call that ran has its result read whatever the new verdict is, and one that did not
has none. What only the broker knew, such as a cancelled task, is taken from the record.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from sayso.broker.audit.decisions import BROKERS_OWN
from sayso.broker.audit.timeline import Data, Moment
from sayso.core import consent, judge, part_calls
from sayso.core.audience import places, seen
from sayso.core.calls import Call, Record, read_call
from sayso.core.case import Case
from sayso.core.conversation import Conversation
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import History, State, recording, scope, without_messages
from sayso.core.history.facts import Key, MemoryFacts
from sayso.core.history.handles import expanded
from sayso.core.policy import Policy
from sayso.core.policy.patterns import WILDCARD
from sayso.core.proof import Given, grant_keys
from sayso.core.request.pasted import Pasted
from sayso.core.shell.parts import Part
from sayso.core.shell.permissions import EXCLUDED, KNOWN
from sayso.core.text import payload
from sayso.core.text.labelled import Labelled, Restriction


class Granted(NamedTuple):
    """A grant that the conversation's user holds now."""

    id: str
    tool: str
    argument: str
    key: str
    value: str
    created: float


Witness = Callable[[Case, Decision], None]
"""Sees a call as the rules saw it, before the history has moved on."""


def _grants_used(data: Data) -> dict[tuple[str, payload.Scalar], str]:
    """From an argument and its value to the id of the grant that the evidence cites."""
    cited = (each for each in data["evidence"] if each["source"] == "user" and each["where"].startswith("grant "))
    used = {(each["argument"], each["value"]): each["where"].removeprefix("grant ") for each in cited}
    return used | {(argument, value): id for argument, value, id in data.get("context", {}).get("grants", ())}


def _listed(parts: Sequence[Part]) -> set[tuple[str, bool]]:
    """Each command that `known.command` speaks of, and whether it allows it."""
    return {
        (part.text, part.vouched_by == KNOWN) for part in parts if part.vouched_by == KNOWN or part.note == EXCLUDED
    }


def _parts_under(policy: Policy, call: Call, recorded: list[Part]) -> list[Part]:
    """The parts as the host's files and rules were then, but for the commands that this policy lists otherwise.

    What a glob stood for is not on record, so a command with one stays as it was.
    """
    fresh = part_calls.parts(policy, call)
    relisted = {text for text, _ in _listed(fresh) ^ _listed(recorded) if not WILDCARD.search(text)}
    relisted &= {part.text for part in fresh} & {part.text for part in recorded}
    return [part for part in recorded if part.text not in relisted] + [part for part in fresh if part.text in relisted]


class Replay:
    def __init__(
        self,
        policy: Policy,
        *,
        profile: str,
        is_unheard: bool,
        grants: Sequence[Granted] = (),
        witness: Witness = lambda case, decision: None,
    ) -> None:
        self._policy, self._profile, self._grants, self._witness = policy, profile, grants, witness
        self._history = History(MemoryFacts(), State(unheard=is_unheard))
        self._chat = Conversation(policy, (), self._history)
        self._proposed: dict[str, tuple[Moment, int]] = {}
        self._done: dict[str, Key[str]] = {}

    @property
    def state(self) -> State:
        return self._history.state

    def feed(self, moment: Moment) -> Decision | None:
        """Returns the new decision on a call, unless the record cannot give one or it only resumes another."""
        data, history = moment.data, self._history
        match moment.kind:
            case "call":
                return self._call(moment)
            case "claimed" if data["call"] in self._proposed:
                asked, event = self._proposed[data["call"]]
                case, decision = self._judge(asked)
                self._made(asked.data, case, decision, event, approved=True)
                name = recording.label(self._policy, asked.data["tool"], asked.data["call_id"])
                recording.keep_approved_commands(case, name)
            case "result":
                with suppress(InputError):  # as it was the first time
                    self._result(data)
            case "restricted":
                seen.take_in(history, (Restriction(*each) for each in data["restrictions"]))
            case "vouch":
                without_messages.vouch(history, data["text"])
            case _:
                self._text(moment)
        if moment.kind == "private" or (moment.kind == "handle" and data["private"]):
            places.note_private(history, data.get("where", "a quarantined value"), data.get("place"))
        return None

    def _text(self, moment: Moment) -> None:
        data, history = moment.data, self._history
        if moment.kind == "user" and "answer" in data:  # it followed Sayso's own question
            consent.take_reply(history, None)
        match moment.kind:
            case "user" if data.get("answer") == "yes":
                history.state.plan = data["plan"]
            case "user":
                parts = (Pasted(**part) if "origin" in part else part["text"] for part in data["parts"])
                self._chat.user(*parts, plan=data["plan"], draft=data["draft"])
                if "origins" in data:
                    scope.keep(history, replace(scope.current(history), origins=data["origins"]))
            case "system":
                self._chat.system(data["text"])
            case "reply" | "handle" if moment.kind == "reply" or "of" in data:
                self._chat.reply(data["text"], visible=data.keys().isdisjoint(("hidden", "memory", "of")))
            case "tools":
                for definition in data["definitions"].values():
                    with suppress(InputError, ValueError):  # masking a secret can leave no definition
                        self._chat.tools([payload.parse_json(definition)])
            case "heard":
                history.read(data["text"], history.origin("outside", data["where"]), may_recall=data["may_recall"])

    def _read(self, data: Data) -> Call:
        context = data.get("context", {})
        written = read_call(self._policy, data["tool"], context.get("written", data["arguments"]))
        if "parts" in context and written.tool.shell:
            written.parts = _parts_under(self._policy, written, [Part(*each) for each in context["parts"]])
        if "sources" not in context:
            return written
        label = Labelled(None, context["sources"], private=context["private"], restrictions=context.get("carried", ()))
        return expanded(written, read_call(self._policy, data["tool"], data["arguments"]), label)

    def _granted(self, moment: Moment, case: Case) -> dict[tuple[str, str], tuple[str, str]]:
        """Those of that time. A call that passed without one gets the later ones too, since it would still pass."""
        data, held = moment.data, {each.id for each in self._grants}
        used = {target: id for target, id in _grants_used(data).items() if id not in held}  # revoked since
        revoked = {
            (target.argument, key): (id, str(target.value))
            for call in (each.call for each in (case, *case.parts))
            for target in call.targets
            if (id := used.get((target.argument, target.value)))
            for key in grant_keys(call, target)
        }
        return revoked | {
            (each.argument, each.key): (each.id, each.value)
            for each in self._grants
            if each.tool == data["tool"] and (data["verdict"] == "allow" or each.created <= (moment.time or 0))
        }

    def _judge(self, moment: Moment) -> tuple[Case, Decision]:
        """As the gate does, it looks at grants only for a call that would be stopped."""
        decision = judge.decide(case := self._case(moment.data, {}))
        if not decision.allowed and (grants := self._granted(moment, case)):
            decision = judge.decide(case := self._case(moment.data, grants))
        return case, decision

    def _case(self, data: Data, grants: dict[tuple[str, str], tuple[str, str]]) -> Case:
        call, context = self._read(data), data.get("context", {})
        call.resolved = {(argument, id): Record(*rest) for argument, id, *rest in context.get("resolved", ())}
        call.has_resolver = "resolved" in context
        unseen = [Restriction(*each) for each in context.get("restrictions", ())]
        given = Given(grants, () if "out_of_scope" in context else call.tool.resources, self._profile, unseen)
        case = judge.prepare(self._policy, self._history, frozenset(context.get("roles", ())), call, given)
        return replace(case, **{name: context[name] for name in BROKERS_OWN if name in context})

    def _call(self, moment: Moment) -> Decision | None:
        data = moment.data
        name = recording.label(self._policy, data["tool"], data["call_id"])
        if again := data["call"] in self._proposed:
            self._undo(data["call"])
        case, decision = self._judge(moment)
        self._witness(case, decision)
        event = recording.proposed(case, decision, name)
        self._proposed[data["call"] or name] = moment, event
        if data["state"] in ("dispatched", "recorded"):
            self._made(data, case, decision, event, approved=bool(data.get("approval")))
        if data.get("lasts"):
            recording.keep_approved_commands(case, name)
        # The record has a secret only as a mask, and nothing of a call that could not be read or checked.
        unknowable = data["arguments"] is None or not {"secret", "error"}.isdisjoint(data["rules"])
        return None if again or unknowable or data.get("resumes") else decision

    def _made(self, data: Data, case: Case, decision: Decision, event: int, *, approved: bool) -> None:
        if case.call.tool.effect.is_final and not self._history.facts.get(case.repeat_key):
            self._done[data["call"]] = case.repeat_key
        name = recording.label(self._policy, data["tool"], data["call_id"])
        recording.made(case, decision, name, event, approved=approved)
        if approved and self._history.state.unheard and case.call.tool.effect.opens:
            without_messages.opened(self._history, case.proofs)

    def _undo(self, id: str) -> None:
        """A call that was not delivered is no duplicate when it is made again."""
        if repeat_key := self._done.pop(id, None):
            self._history.facts.put(repeat_key, None)

    def _result(self, data: Data) -> None:
        name = recording.label(self._policy, data["tool"], data["call_id"])
        unseen = "handle" in data or data.get("kind") == "not_delivered"
        if (found := self._proposed.get(data.get("call") or name)) is None:
            given = data["tool"], data["arguments"], data["text"]
            self._chat.result(*given, call_id=data["call_id"], error=data["error"], unseen=unseen)
            return
        if data.get("kind") == "not_delivered":
            self._undo(data["call"])
        call, outcome = self._read(found[0].data), (data["text"], data["error"], data.get("url"))
        recording.returned(self._policy, self._history, call, name, found[1], *outcome, unseen=unseen)
