"""Approval with edited arguments: a no to the call as it was, and a yes to another call in its place.

1. `make` denies the approval, and keeps the new arguments with that answer. Whatever knows nothing of edits, such as a
   host that cannot change a call, therefore refuses the original.
2. The agent makes its call again, and the gate refuses it. `admit` finds the edit.
3. The edited call goes through the gate like any other. Its call id comes from the approval, so it runs once.
   If it asks only what the person has seen or typed, the edit is their answer. Anything else gets a card of its own.
"""

import json
import time
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import bindparam, select

from sayso.broker import ledger
from sayso.broker.approvals import approvals, same_call
from sayso.broker.approvals.card import Approval
from sayso.broker.calls import gate
from sayso.broker.calls.gate import Attempt, Dispatch, Request, Waiting
from sayso.broker.errors import Refused
from sayso.broker.ledger import Entry
from sayso.broker.store import Store, tables
from sayso.broker.store.stored_conversation import StoredConversation, within
from sayso.core import judge
from sayso.core.calls import Call, read_call
from sayso.core.case import Case
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import handles
from sayso.core.history.facts import Origin
from sayso.core.history.handles import Expanded
from sayso.core.policy import Policy
from sayso.core.proof import Proof
from sayso.core.wording import Message

Admitted = Dispatch | Waiting | Entry | Decision
_APPROVAL = select(tables.approvals).where(tables.approvals.c.id == bindparam("id"))
_USED_AT_ONCE = 600.0  # seconds for an approval that is given and claimed in one transaction
_CANNOT_CHANGE = "A person wants this call changed, and it cannot be changed here. It did not run. Ask the user."
_MADE = "A person changed this call, and it has been made as they changed it. Do not try it again."


@dataclass(frozen=True, slots=True)
class Edit:
    seen: Approval
    """The card that the person edited."""
    arguments: dict[str, Any]
    by: str
    original: str
    """The ledger id of the call that it is to replace."""
    asked: float
    lapses: float
    is_answer: bool = True
    """False if the tool's entry or definition has changed since the card. The edit is then only a proposal."""

    @property
    def call_id(self) -> str:
        return f"edit-{self.seen.id}"

    def of(self, policy: Policy, original: Call) -> Call:
        """No handle is expanded: the text is what the person saw. It keeps the label of what it was made from."""
        edited = read_call(policy, original.name, self.arguments)
        edited.workspace = original.workspace
        if not isinstance(original, Expanded):
            return edited
        by_handle = {(each.argument, each.value) for each in original.targets if original.came_by_handle(each)}
        typed = [each for each in edited.targets if (each.argument, each.value) not in by_handle]
        return handles.expanded(replace(edited, arguments=original.original, targets=typed), edited, original.label)


def make(store: Store, policy: Policy, seen: Approval, arguments: dict[str, Any], *, by: str) -> None:
    """The gate has the last word, but a person should hear at once that their edit is refused, and can try another."""
    call = read_call(policy, seen.tool, arguments)
    if set(handles.HANDLE.findall(call.text)) - set(handles.HANDLE.findall(json.dumps(seen.arguments))):
        raise InputError(Message("inbox.edit-has-handle"))

    def step(stored: StoredConversation) -> None:
        approvals.waiting_row(stored, seen.id)
        stored.make_way(call.text)
        request = Request(policy, call.tool.roles, call, "", stored.epoch)  # only the agent knows the user's roles
        if (decision := gate.check(stored, request)).verdict == "deny":
            raise Refused(decision)
        if no := same_call.refusal(same_call.find(stored, call, decision, seen.files)):
            raise Refused(same_call.refused(decision, no.approval))
        if decision.arguments == seen.arguments:  # only spelt another way, as with a display name that is dropped
            approvals.change(stored, seen.id, "approved", answer="once", by=by)
        else:
            approvals.change(stored, seen.id, "denied", answer="no", by=by, instead=call.arguments)

    within(store, seen.conversation, step)


def _read(stored: StoredConversation, approval_id: str, original: str) -> Edit | None:
    row = stored.transaction.first(_APPROVAL, id=approval_id)
    if row is None or "instead" not in (answer := json.loads(row.answer or "{}")):
        return None
    seen = approvals.read(stored, approval_id)
    return Edit(seen, answer["instead"], answer["by"], original, row.created, row.expires)


def made_for(stored: StoredConversation, call_id: str) -> Edit | None:
    """The edit that was dispatched in a call's place."""
    entry = ledger.find(stored, id := ledger.identify(stored, call_id))
    return _read(stored, entry.outcome["edit"], id) if entry and "edit" in entry.outcome else None


def withdraw(stored: StoredConversation, approval_id: str, *, by: str) -> None:
    if (edit := _read(stored, approval_id, "")) and not _entry_of(stored, edit):
        approvals.change(stored, approval_id, "denied", answer="no", by=by)


def _entry_of(stored: StoredConversation, edit: Edit) -> Entry | None:
    return ledger.find(stored, ledger.identify(stored, edit.call_id))


def _in_place_of(attempt: Attempt, refusal: Decision, of: Edit | None) -> Edit | Decision:
    """An edited call that got a card of its own may have been edited in turn."""
    if refusal.verdict != "ask":  # it is refused by a rule, and not by a person
        return refusal
    stored, request, (case, decision) = attempt.stored, attempt.request, attempt.judged
    bound = approvals.standing(stored, gate.frozen(stored, request, case, decision), [])
    found = same_call.refusal(same_call.find(stored, request.call, decision, request.files)) or bound
    original = of.original if of else attempt.id
    if not (edit := found and _read(stored, found.approval.id, original)):
        return refusal
    if of and edit.asked <= of.asked:  # each card is newer than the last, so a circle of edits ends
        return refusal
    if request.exact or request.host:
        return replace(refusal, remedy=_CANNOT_CHANGE)
    return replace(edit, is_answer=bound is not None and bound.approval.id == edit.seen.id)


def _as_answered(case: Case, seen: Approval) -> Case:
    """As if the person had granted each target that their card asked about, and each that they typed into it."""
    was_proven = {(each.argument, each.value): each.proven for each in seen.evidence}

    def is_answered(proof: Proof) -> bool:
        target = proof.target
        if (target.argument, target.value) in was_proven:
            return not was_proven[target.argument, target.value]
        # What an id or a command line stands for was not typed. Nor need they know that the user had ruled it out.
        is_typed = target.argument in seen.arguments and not target.reached_by and not case.call.part
        return is_typed and proof.gap != "excluded"

    origin = Origin(0, "user", f"grant {seen.id}")
    proofs = [
        Proof(each.target, origin, grant=seen.id) if each.gap and is_answered(each) else each for each in case.proofs
    ]
    return replace(case, proofs=proofs, parts=[_as_answered(each, seen) for each in case.parts])


def _asks_nothing_new(request: Request, case: Case, seen: Approval) -> bool:
    rest = judge.decide(_as_answered(case, seen))
    has_seen_why = set(rest.rules) <= set(seen.rules) and all(each in seen.reason for each in rest.reasons)
    has_seen_files = all(each in seen.files for each in request.files)
    return (rest.allowed or has_seen_why) and has_seen_files and set(case.reached_by_ids) <= set(seen.reaches)


def _answered_by(attempt: Attempt, edit: Edit) -> tuple[str, Case, Decision] | None:
    """If the edited call asks, and the edit is the answer: what to bind that answer to. It counts for the first try."""
    if not edit.is_answer or attempt.entry:
        return None
    stored, request, (case, decision) = attempt.stored, attempt.request, attempt.judged
    if decision.verdict != "ask" or not _asks_nothing_new(request, case, edit.seen):
        return None
    if same_call.refusal(same_call.find(stored, request.call, decision, request.files)):
        return None
    frozen = gate.frozen(stored, request, case, decision)
    return None if approvals.standing(stored, frozen, decision.rules) else (frozen, case, decision)


def _no_longer_stands(attempt: Attempt, edit: Edit) -> Decision | None:
    """Between the two transactions, the edit may have been withdrawn, or used by another copy of the call."""
    own, original = attempt.entry, ledger.find(attempt.stored, edit.original)
    is_used = own and own.spent and not (original and "edit" in original.outcome)
    if not is_used and _read(attempt.stored, edit.seen.id, edit.original):
        return None
    refusal = same_call.refused(attempt.judged[1], edit.seen)
    return replace(refusal.because(Message("inbox.edit-made")), remedy=_MADE) if is_used else refusal


def _lapsing_with(request: Request, edit: Edit | None) -> Request:
    """Nothing leads to the edited call once the edit has lapsed, so a card of its own must not last longer."""
    left = edit.lapses - time.time() if edit else 0
    return replace(request, ttl=min(request.ttl, left)) if request.ttl and left > 0 else request


def admit(stored: StoredConversation, request: Request, edit: Edit | None) -> Admitted | Edit:
    """`gate.admit`, which may return an edit. Then come again with it, and with the request for the edited call."""
    attempt = Attempt(stored, _lapsing_with(request, edit))
    if edit and (refusal := _no_longer_stands(attempt, edit)) is not None:
        return refusal
    if edit and (answered := _answered_by(attempt, edit)):
        approval = approvals.ask(stored, *answered, request.files, _USED_AT_ONCE, request.anonymous)
        approvals.change(stored, approval.id, "approved", answer="once", by=edit.by, edits=edit.seen.id)
    admitted = gate.admit(attempt)
    if isinstance(admitted, Entry):
        return made_for(stored, request.call_id) or admitted
    if edit and isinstance(admitted, Dispatch):
        ledger.move(stored, edit.original, "refused", {"edit": edit.seen.id})
    return _in_place_of(attempt, admitted, edit) if isinstance(admitted, Decision) else admitted


def preview(stored: StoredConversation, request: Request, edit: Edit | None) -> Waiting | Decision | Edit | None:
    """`gate.preview`, in the same way."""
    attempt = Attempt(stored, _lapsing_with(request, edit))
    if edit and (refusal := _no_longer_stands(attempt, edit)) is not None:
        return refusal
    if edit and _answered_by(attempt, edit):
        return None
    stopped = gate.preview(attempt)
    return _in_place_of(attempt, stopped, edit) if isinstance(stopped, Decision) else stopped
