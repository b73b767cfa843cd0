"""A person's say on one frozen call.

    pending ──> approved ──> claimed
       └───────────┴──> denied

A new epoch makes any of the first three `void`. One that is pending or approved becomes `unneeded` if its call runs
without it, because it has stopped asking. Each change happens under the conversation's lock, so one approval
is claimed once however many processes want it. Whoever finds that a pending or approved one has run out of time stores
it as `expired`, so that a clock which is then set back cannot revive it.
"""

import json
import time
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from sqlalchemy import ColumnElement, bindparam, select, update

from sayso.broker import ledger
from sayso.broker.approvals import grants
from sayso.broker.approvals.card import Answer, Approval
from sayso.broker.errors import StoreError
from sayso.broker.store import Store, chain, clock
from sayso.broker.store.masking import dump
from sayso.broker.store.stored_conversation import StoredConversation, within
from sayso.broker.store.tables import approvals, conversations
from sayso.broker.store.transaction import Transaction, one_of
from sayso.core.case import Case
from sayso.core.decision import Decision, Evidence
from sayso.core.errors import InputError
from sayso.core.wording import Message, restore

OWNED = select(approvals).join(conversations, approvals.c.conversation == conversations.c.number)
_LIVE = select(approvals).where(
    approvals.c.conversation == bindparam("conversation"),
    approvals.c.digest == bindparam("digest"),
    one_of(approvals.c.status, "pending", "approved", "denied"),
)
_STANDING = select(approvals.c.id, approvals.c.status).where(
    approvals.c.conversation == bindparam("conversation"), one_of(approvals.c.status, "pending", "denied", "approved")
)
_ONE = select(approvals).where(approvals.c.id == bindparam("id"))
_SET = update(approvals).where(approvals.c.id == bindparam("this"))
_EXPIRE = _SET.where(one_of(approvals.c.status, "pending", "approved"))


@dataclass(slots=True)
class Standing:
    status: str
    approval: Approval
    asked: float


def _approval(row: Any) -> Approval:
    card = json.loads(row.card)
    card.pop("began", None)
    card["reasons"] = restore(card.get("reasons"), card["reason"])
    card["evidence"] = [Evidence(**each) for each in card["evidence"]]
    card["grants"] = [{"argument": each["argument"], "value": each["value"]} for each in card["grants"]]
    return Approval(id=row.id, expires=chain.timestamp(row.expires), **card)


def _is_over(row: Any) -> bool:
    began = json.loads(row.card).get("began")  # an earlier release did not note it
    return clock.is_over(row.created, row.expires, clock.Steady(*began) if began else None)


def status_of(row: Any) -> str:
    return "expired" if row.status in ("pending", "approved") and _is_over(row) else str(row.status)


def _expire(transaction: Transaction, row: Any) -> None:
    transaction.write(_EXPIRE, this=row.id, status="expired")
    ledger.stop_waiting(transaction, row.conversation, row.id, "void")


def _status_kept(transaction: Transaction, row: Any) -> str:
    """`status_of`, for a writer."""
    if (status := status_of(row)) != row.status:
        _expire(transaction, row)
    return status


def statuses(store: Store, rows: list[Any]) -> list[str]:
    """`status_of` each row, for a reader whose transaction has ended."""
    found = [status_of(row) for row in rows]
    if expired := [row for row, now in zip(rows, found, strict=True) if now != row.status]:
        with suppress(StoreError), store.transaction() as transaction:  # a store that is full can still be read
            for row in sorted(expired, key=lambda row: row.id):
                _expire(transaction, row)
    return found


def _if_live(stored: StoredConversation, row: Any) -> Standing | None:
    status = _status_kept(stored.transaction, row)
    is_live = status in ("pending", "approved") or (status == "denied" and row.expires > time.time())
    return Standing(status, _approval(row), row.created) if is_live else None


def live(stored: StoredConversation, id: str) -> Standing | None:
    """An approval, if it waits, is unused or still refuses its call."""
    row = stored.transaction.first(_ONE, id=id)
    return _if_live(stored, row) if row else None


def standing(stored: StoredConversation, digest: str, rules: list[str]) -> Standing | None:
    """The live approval of this exact call. One given before another rule fired does not cover that rule."""
    for row in stored.transaction.rows(_LIVE, conversation=stored.number, digest=digest):
        if found := _if_live(stored, row):
            if found.status == "denied" or set(rules) <= set(found.approval.rules):
                return found
            change(stored, row.id, "void")
    return None


def change(stored: StoredConversation, id: str, status: str, **noted: Any) -> None:
    answered = {"answer": stored.transaction.dump(noted)} if "answer" in noted else {}
    stored.transaction.write(_SET, this=id, status=status, **answered)
    stored.audit("approval", {"approval": id, "status": status, **noted})
    if status == "denied":  # a no can overrule a yes, and then that yes has granted nothing
        grants.take_back(stored, id, by=noted["by"])
    if status != "approved":
        ledger.stop_waiting(stored.transaction, stored.number, id, "refused" if status == "denied" else "void")


def withdraw(stored: StoredConversation, id: str, *, by: str) -> bool:
    """A no that also beats a yes which has not been used. False if it is too late for that."""
    if in_time := status(stored, id) in ("pending", "approved"):
        change(stored, id, "denied", answer="no", by=by)
    return in_time


def ask(
    stored: StoredConversation,
    digest: str,
    case: Case,
    decision: Decision,
    files: list[dict[str, Any]],
    ttl: float,
    anonymous: bool,
) -> Approval:
    offered, id, now = grants.offered(case, decision), token_hex(6), time.time()
    fields = decision.to_dict()
    card = {key: fields[key] for key in ("evidence", "rules", "reason", "reasons", "arguments")} | {
        "conversation": stored.id,
        "user": stored.user,
        "tool": case.call.name,
        "files": files,
        "answers": ["once", "conversation", *([] if anonymous else ["always"]), "no"] if offered else ["once", "no"],
        "grants": offered,
        "language": stored.question.language,
        "began": clock.steady(),
    }
    card |= {"reaches": reaches} if (reaches := case.reached_by_ids) else {}
    row = {"id": id, "conversation": stored.number, "digest": digest, "status": "pending", "card": dump(card)}
    # The decision that asks is the next moment of the timeline.
    stored.transaction.insert(approvals, [row | {"step": stored.step + 1, "created": now, "expires": now + ttl}])
    stored.audit("approval", {"approval": id, "status": "pending", "files": files})
    return read(stored, id)


def void_all(stored: StoredConversation, *, spare_approved: bool, spared: Container[str] = ()) -> None:
    for id, status in stored.transaction.rows(_STANDING, conversation=stored.number):
        if id not in spared and not (spare_approved and status == "approved"):
            change(stored, id, "void")


def lift_refusals(stored: StoredConversation) -> None:
    refused = select(approvals.c.id).where(approvals.c.conversation == stored.number, approvals.c.status == "denied")
    for (id,) in stored.transaction.rows(refused):
        change(stored, id, "void")


def pending(store: Store, *conditions: ColumnElement[bool]) -> list[Approval]:
    """What waits for an answer, oldest first. The conditions may be on its conversation."""
    query = OWNED.where(approvals.c.status == "pending", *conditions)
    with store.transaction(write=False) as transaction:
        rows = transaction.rows(query.order_by(approvals.c.created))
    return [_approval(row) for row, status in zip(rows, statuses(store, rows), strict=True) if status == "pending"]


def get(store: Store, id: str) -> Standing:
    with store.transaction(write=False) as transaction:
        row = transaction.first(select(approvals).where(approvals.c.id == id)) if id.isprintable() else None
    if row is None:
        raise StoreError(Message("error.no-approval", id=id))
    return Standing(statuses(store, [row])[0], _approval(row), row.created)


def read(stored: StoredConversation, id: str) -> Approval:
    return _approval(stored.transaction.first(_ONE, id=id))


def status(stored: StoredConversation, id: str) -> str:
    row = stored.transaction.first(_ONE, id=id)
    return _status_kept(stored.transaction, row) if row else "void"


class TooLate(StoreError):
    """The approval has been answered, has expired, or is void."""


def waiting_row(stored: StoredConversation, id: str) -> Any:
    """Raises `TooLate` unless the approval still waits."""
    row = stored.transaction.first(_ONE, id=id)
    if row is None or status_of(row) != "pending":
        raise TooLate(Message(f"error.approval-{status_of(row) if row else 'void'}", id=id))
    return row


def answer(store: Store, id: str, given: Answer, *, by: str) -> None:
    """Records a person's answer. The call itself runs when its agent makes it again.

    Raises:
        InputError: this approval does not take that answer.
        StoreError: there is no such approval, or it no longer waits.
    """
    approval = get(store, id).approval
    if not isinstance(given, str) or given not in approval.answers:
        raise InputError(Message("error.other-answer", id=id, answers=approval.answers))

    def step(stored: StoredConversation) -> None:
        row = waiting_row(stored, id)
        change(stored, id, "denied" if given == "no" else "approved", answer=given, by=by)
        if given in ("conversation", "always"):
            targets = [each | {"approval": id} for each in json.loads(row.card)["grants"]]
            grants.add(stored, approval.tool, targets, always=given == "always", by=by)

    within(store, approval.conversation, step)
