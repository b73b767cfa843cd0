"""The first transaction of a call: it is checked, approved if need be, and committed as dispatched, or it is not."""

import logging
import time
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

from sayso.broker import ledger
from sayso.broker.approvals import approvals, grants, questions, same_call
from sayso.broker.approvals.approvals import Standing
from sayso.broker.approvals.card import Approval
from sayso.broker.audit import decisions, memory
from sayso.broker.calls import awaited_results, quarantine, resources, twins, unseen_readers
from sayso.broker.ledger import CallState, Entry
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.core import judge
from sayso.core.calls import Call
from sayso.core.case import Case
from sayso.core.decision import Decision
from sayso.core.history import recording, showing_keys, without_messages
from sayso.core.history.facts import APPROVALS, AWAITED, DEFINITION, FAMILIES, RELEASED, SAID, SCHEMA
from sayso.core.history.user_mentions import site_key
from sayso.core.policy import Policy
from sayso.core.proof import Given
from sayso.core.rules import REUSED_ID
from sayso.core.wording import Message

log = logging.getLogger("sayso")
_ASSUME_DEAD_AFTER = 3600.0  # seconds, for a call with no timeout whose process cannot be seen from here
# These keys leave what a call does as it is. The packs gained them, and approvals from before that must hold.
_HOW_IT_IS_READ = {"shell", "page_snapshot"}


@dataclass
class Request:
    policy: Policy
    roles: frozenset[str]
    call: Call
    call_id: str
    epoch: int
    definition: str = ""
    """What will run the call. With the host's definition of the tool, an approval is bound to it."""
    files: list[dict[str, Any]] = field(default_factory=list)
    malformed: Message | None = None
    timeout: float | None = None
    ttl: float | None = None
    """How long an approval lasts; None if there is nobody to ask."""
    chat_ttl: float | None = None
    """The same, for one that the user can answer in the chat; None if Sayso does not ask there."""
    anonymous: bool = False
    confirmed: bool = False
    """Whether the host will say when its caller has been told of a success."""
    external: bool = False
    """Whether another program will run it. The rest are for such calls."""
    written: object = None
    exact: bool = False
    host: str = ""
    relayed: bool = False

    @cached_property
    def label(self) -> str:
        return recording.label(self.policy, self.call.name, self.call_id)

    @cached_property
    def digest(self) -> str:
        return ledger.call_digest(self.call)

    @cached_property
    def twin(self) -> str | None:
        return twins.key(self.call)

    @cached_property
    def usual_facts(self) -> list[str]:
        """Those that judging the call reads when the user named its targets, or a page showed its link."""
        keys: list[str] = [SCHEMA(self.call.name), AWAITED(), FAMILIES(), APPROVALS(self.digest)]
        for target in self.call.targets[:5]:
            keys += map(SAID, [*target.keys, site_key(target.url)] if target.url else target.keys)
            keys += showing_keys(target.url) if target.url and self.call.tool.effect.opens else ()
        return keys


@dataclass(slots=True)
class Dispatch:
    """The right to run a call, once."""

    id: str
    idempotency_key: str
    arguments: dict[str, Any]
    event: int
    decision: Decision


@dataclass(slots=True)
class Waiting:
    decision: Decision
    approval: Approval
    in_chat: bool


@dataclass(slots=True)
class _Ruling:
    """A verdict, together with what people have said of the call."""

    state: CallState
    decision: Decision
    standing: Approval | None = None
    """The approval that this very call had already, answered or not."""
    claimed: str | None = None
    waiting: Approval | None = None
    observed: bool = False
    in_chat: bool = False
    earlier: list[Standing] = field(default_factory=list)
    """The live approvals of this tool with these arguments, under whatever policy they were asked for."""


def _out_of_scope(stored: StoredConversation, request: Request, epoch: int) -> Message | None:
    if stored.state != "active":
        return Message(f"broker.task-{stored.state}")
    if epoch != stored.epoch:
        return Message("broker.other-epoch", epoch=epoch, current=stored.epoch)
    return None if request.call.invalid else resources.foreign(stored, request.call)


def examine(
    stored: StoredConversation, request: Request, epoch: int, malformed: Message | None = None
) -> tuple[Case, Decision]:
    """Asks the core, telling it what only the store knows."""
    call, out_of_scope = request.call, _out_of_scope(stored, request, epoch)
    awaited_results.presume_read(stored)
    earlier, flight = next(iter(twins.unsettled(stored, request.twin, request.digest).items()), (None, {}))

    def ask(given: Given) -> tuple[Case, Decision]:
        case = judge.prepare(request.policy, stored.history, request.roles, call, given)
        case.out_of_scope, case.malformed = out_of_scope, malformed or request.malformed
        case.exact, case.switched = request.exact, stored.is_switched(call.name)
        case.unsettled = Message("place.call", id=earlier) if earlier else None
        case.untold = "untold" in flight
        return case, judge.decide(case)

    unseen = unseen_readers.in_force(stored, request.policy) if call.tool.effect.changes or call.tool.public else ()
    given = Given(owned=() if out_of_scope else call.tool.resources, profile=stored.profile, restrictions=unseen)
    case, decision = ask(given)
    if not decision.allowed and (granted := grants.in_force(stored, call.name)):
        return ask(replace(given, grants=granted))
    return case, decision


def check(stored: StoredConversation, request: Request) -> Decision:
    """The verdict alone. Nothing goes on record."""
    stored.facts.expect(request.usual_facts)
    return examine(stored, request, request.epoch)[1]


class Attempt:
    """A call at the gate, for one transaction: what the ledger has under its id, and what the core says of it."""

    def __init__(self, stored: StoredConversation, request: Request) -> None:
        self.stored, self.request = stored, request
        ledger.reap(stored)
        stored.facts.expect(request.usual_facts)
        self.id = ledger.identify(stored, request.call_id)
        self.entry = entry = ledger.find(stored, self.id)
        self.epoch = min(entry.epoch, request.epoch) if entry else request.epoch
        """A call keeps the one that it began in."""
        self.is_another_calls_id = entry is not None and entry.digest != request.digest
        self._judged: tuple[Case, Decision] | None = None

    @property
    def judged(self) -> tuple[Case, Decision]:
        # Not a `cached_property`, which in Python 3.11 holds one lock for all calls while this waits for the store.
        if self._judged is None:
            reused = REUSED_ID if self.is_another_calls_id else None
            self._judged = examine(self.stored, self.request, self.epoch, reused)
        return self._judged


def _only_observed(request: Request, decision: Decision) -> bool:
    """Observing suspends the policy. It does not suspend uploads, the user's own cancel, or calls that cannot run."""
    exempt = request.call.tool.effect.uploads or "scope" in decision.rules or request.call.invalid
    return request.policy.file.mode == "observe" and not (decision.allowed or exempt or request.malformed)


def _record(attempt: Attempt, decision: Decision, state: str) -> dict[str, Any]:
    request, (case, _) = attempt.request, attempt.judged
    logged = decisions.entry(request.policy, request.call, request.call_id, case, decision)
    return {"call": attempt.id, "state": state} | logged | {"epoch": attempt.stored.epoch}


def frozen(stored: StoredConversation, request: Request, case: Case, decision: Decision) -> str:
    """What an approval is bound to. If a reply turns out to reach someone else, it is another call."""
    defined = stored.history.facts.get(DEFINITION(request.call.name)), request.definition
    table = request.policy.file.tools.get(request.call.name)
    entry = table and table.model_dump(exclude_unset=True, exclude=_HOW_IT_IS_READ)
    return ledger.digest(request.call.name, decision.arguments, request.files, defined, entry, *case.reached_by_ids)


def _repeats(stored: StoredConversation, request: Request, entry: Entry) -> bool:
    """Whether this very call has had its dispatch, and its caller may still be given the outcome."""
    roles = request.call.tool.roles
    permitted = not roles or not request.roles.isdisjoint(roles) or request.policy.file.mode == "observe"
    current = stored.state == "active" and min(entry.epoch, request.epoch) == stored.epoch
    return entry.spent and entry.digest == request.digest and current and permitted


def admit(attempt: Attempt) -> Dispatch | Waiting | Entry | Decision:
    """Returns the right to run the call, the approval that it waits for, its earlier outcome, or a refusal."""
    # 1. A call that has run already gives its outcome again.
    stored, request, id, entry = attempt.stored, attempt.request, attempt.id, attempt.entry
    questions.asked(stored, None)  # the model has gone on, so a question is no longer the last that the user saw
    if entry and _repeats(stored, request, entry):
        return entry

    # 2. The core decides. A call id is good for one call, and one dispatch.
    case, decision = attempt.judged
    stored.begin_step()
    event = recording.proposed(case, decision, request.label)
    if entry and (attempt.is_another_calls_id or entry.spent):
        stored.audit("decision", record := _record(attempt, decision, entry.state))
        stored.note("call", record | {"call": None, "state": "refused"})  # the ledger's row is another call's
        return decision

    # 3. A person's earlier answer counts. If it asks and there is none, they are asked.
    ruling = _weigh_answers(stored, request, case, decision)
    if ruling.state == "prepared" and not request.host:
        ruling.waiting = _ask(stored, request, case, ruling)

    # 4. The ruling goes on record. Nothing runs before that is committed.
    _enter(attempt, ruling)

    # 5. A call that another program may now run is noted, so that its result is known when it comes.
    is_left_to_host = ruling.state == "prepared" and bool(request.host)
    if request.external and (ruling.state == "dispatched" or is_left_to_host):
        _hand_over(stored, request, id, event)
    if is_left_to_host:
        _left_to_host(stored, request, case, decision, event)

    # 6. The call is stopped, or it uses up its approval and is dispatched.
    if decision.verdict == "deny" and ruling.state == "refused":
        same_call.denied(stored, ruling.earlier, decision)
    if ruling.state != "dispatched":
        return Waiting(decision, ruling.waiting, ruling.in_chat) if ruling.waiting else ruling.decision
    same_call.dispatched(stored, ruling.earlier, ruling.claimed, id)
    if questions.lasts(stored, ruling.claimed):
        recording.keep_approved_commands(case, request.label)
    if ruling.observed:
        message = "Sayso is only observing: %s would be stopped (%s, %s), and is running anyway"
        log.warning(message, ascii(request.label), decision.verdict, ", ".join(decision.rules))
    return _dispatch(stored, request, case, decision, id, event, approved=ruling.claimed is not None)


def preview(attempt: Attempt) -> Waiting | Decision | None:
    """Like `admit` for a call that would be stopped. Any other is left as it is, with its approval unused."""
    stored, request, entry = attempt.stored, attempt.request, attempt.entry
    if entry and _repeats(stored, request, entry):
        return None
    id_is_free = not entry or not (entry.spent or attempt.is_another_calls_id)
    if id_is_free and _weigh_answers(stored, request, *attempt.judged).state == "dispatched":
        return None
    return cast(Waiting | Decision, admit(attempt))


def _weigh_answers(stored: StoredConversation, request: Request, case: Case, decision: Decision) -> _Ruling:
    earlier, observed = same_call.find(stored, request.call, decision, request.files), _only_observed(request, decision)
    if (decision.verdict != "deny" or observed) and (no := same_call.refusal(earlier)):
        return _Ruling("refused", same_call.refused(decision, no.approval), no.approval)
    latest = earlier[-1].approval if earlier else None
    if observed:
        return _Ruling("dispatched", decision, latest, observed=True, earlier=earlier)
    # A yes is used up by a call that has stopped asking too, or it would run the call again once that asks again.
    may_have_a_yes = decision.allowed and (earlier or any(each.grant for each in case.proofs))
    if not (decision.verdict == "ask" or may_have_a_yes):
        return _Ruling("dispatched" if decision.allowed else "refused", decision, earlier=earlier)
    found = approvals.standing(stored, frozen(stored, request, case, decision), decision.rules)
    status, standing = (found.status, found.approval) if found else (None, None)
    if standing and status == "approved":
        return _Ruling("dispatched", decision, standing, claimed=standing.id, earlier=earlier)
    if standing and status == "denied":
        return _Ruling("refused", same_call.refused(decision, standing), standing)
    if decision.allowed:
        return _Ruling("dispatched", decision, standing or latest, earlier=earlier)
    in_chat = request.chat_ttl is not None and questions.can_ask(stored, case, decision)
    someone_can_answer = request.host or request.ttl is not None or in_chat
    state: CallState = "prepared" if someone_can_answer else "refused"
    return _Ruling(state, decision, standing, in_chat=in_chat, earlier=earlier)


def _ask(stored: StoredConversation, request: Request, case: Case, ruling: _Ruling) -> Approval:
    decision, ttl, approval = ruling.decision, request.ttl or request.chat_ttl or 0, ruling.standing
    if approval is None:
        digest = frozen(stored, request, case, decision)
        approval = approvals.ask(stored, digest, case, decision, request.files, ttl, request.anonymous)
        same_call.asked(stored, ruling.earlier, request.call, decision, approval.id)
    if ruling.in_chat:
        questions.hold(stored, approval.id, case, decision)
    return approval


def _enter(attempt: Attempt, ruling: _Ruling) -> None:
    """Writes the decision to the audit log, and the call's state to the ledger."""
    state, waiting, standing = ruling.state, ruling.waiting, ruling.standing
    stored, id, entry = attempt.stored, attempt.id, attempt.entry
    record = _record(attempt, ruling.decision, state) | {"enforced": not ruling.observed}
    record |= {"approval": ruling.claimed or (waiting and waiting.id), "resumes": standing and standing.id}
    record |= {"lasts": True} if questions.lasts(stored, ruling.claimed) else {}
    logged = stored.audit("decision", record)
    awaited = ledger.awaiting(waiting.id) if waiting else {}
    if entry is None:
        ledger.add(stored, id, Entry(attempt.epoch, attempt.request.digest, state, awaited), logged)
    elif entry.state != state or (waiting and entry.outcome != awaited):
        stored.note("call", record)
        if not (entry.state == "void" and state == "refused"):
            ledger.move(stored, id, state, awaited)


def _hand_over(stored: StoredConversation, request: Request, id: str, event: int) -> None:
    released = {"tool": request.call.name, "written": request.written, "event": event, "host": request.host}
    if request.call.parts:  # by the time that its result comes, the files are others
        released["parts"] = request.call.parts
    stored.facts.put(RELEASED(request.call_id), released)
    unseen_readers.expect(stored, id, request.call, f"the result of {request.label}", relayed=request.relayed)
    if request.call.tool.private:
        awaited_results.add(stored, id, request.call, f"the result of {request.label}", relayed=request.relayed)


def _left_to_host(stored: StoredConversation, request: Request, case: Case, decision: Decision, event: int) -> None:
    """The host asks the person, and its report of a yes may be lost. So what the call may change counts from now.

    What an approval allows, or uses up, waits for that report.
    """
    recording.let_out(case, request.label, event)
    if request.call.tool.effect.changes:
        recording.counted(case, decision, request.label, event, approved=False)
    quarantine.note_write(stored, request.call)
    if recording.writes_memory(request.policy, request.call):
        stored.history.remember(request.call.text)
        unseen_readers.remember(stored, request.call)


def approved_by_host(stored: StoredConversation, request: Request, id: str, event: int, host: str) -> None:
    """A host that asks the person by itself has run a call that asked."""
    case, decision = examine(stored, request, stored.epoch)
    stored.audit("approval", {"call": id, "status": "claimed", "answer": "once", "by": host})
    stored.note("claimed", {"call": id, "by": host})
    recording.keep_approved_commands(case, request.label)
    _dispatch(stored, request, case, decision, id, event, approved=True)


def _dispatch(
    stored: StoredConversation, request: Request, case: Case, decision: Decision, id: str, event: int, *, approved: bool
) -> Dispatch:
    call, digest, twin = request.call, request.digest, request.twin
    if request.external and call.tool.effect.is_listed and not call.tool.effect.is_unsafe_to_repeat:
        twin = None  # a host reports nothing when its user declines or interrupts one, and a second try does no harm
    earlier = twins.unsettled(stored, twin, digest) if approved else {}
    # An exact copy goes out under the same key, so that a receiver that did get the first can drop it.
    key = next((flight["key"] for flight in reversed(earlier.values()) if flight["digest"] == digest), id)
    first = call.tool.effect.is_final and stored.history.facts.get(case.repeat_key) in (None, request.label)
    weighed = twins.weigh(stored, earlier)
    stored.unsettled[id] = {
        "twin": twin,
        "doubt": next(iter(twins.doubt_keys(stored, twin)), None),
        "digest": digest,
        "key": key,
        "event": event,
        "done": case.repeat_key if first else None,
        "weighed": weighed,
        "runner": ledger.ELSEWHERE if request.external else ledger.runner(),
        "deadline": time.time() + (_ASSUME_DEAD_AFTER if request.timeout is None else request.timeout + 60),
    }
    ledger.file_doubt(stored, id, stored.unsettled[id], stands=True)
    recording.made(case, decision, request.label, event, approved=approved)
    if approved and stored.history.state.unheard and call.tool.effect.opens:
        without_messages.opened(stored.history, case.proofs)
    quarantine.note_write(stored, call)
    memory.record_call(stored, request.policy, call)
    observing = request.policy.file.mode == "observe" and not call.tool.effect.uploads
    arguments = call.arguments if observing or decision.arguments is None else decision.arguments
    return Dispatch(id, key, arguments, event, decision)
