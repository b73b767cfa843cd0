"""The ledger: one row per call, and the states that it moves through.

    prepared ──> dispatched ──> succeeded | failed | unknown
        └──> refused | void

A call that is `prepared` has the approval that it waits for in place of an outcome, and ends with it.
`unknown` ends with a late result, or when a person settles it.
`failed` goes back to `dispatched` only if the host said `not_delivered`.
"""

import json
import os
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from secrets import token_hex
from typing import Any, Literal

from sqlalchemy import bindparam, delete, insert, select, tuple_, update

from sayso.broker.calls import awaited_results, unseen_readers
from sayso.broker.errors import StoreError
from sayso.broker.store import Store, chain
from sayso.broker.store.stored_conversation import MissingConversation, StoredConversation, within
from sayso.broker.store.tables import calls, conversations, doubts
from sayso.broker.store.transaction import Transaction
from sayso.core.calls import Call
from sayso.core.wording import Message

CallState = Literal["prepared", "refused", "void", "dispatched", "succeeded", "failed", "unknown"]
Flight = dict[str, Any]
"""A call that is running or in doubt, as `stored.unsettled` has it. If it has `untold`, it succeeded at that time,
and its caller may not know yet."""

_FIND = select(calls.c.epoch, calls.c.digest, calls.c.state, calls.c.outcome).where(calls.c.id == bindparam("id"))
_ADD = insert(calls)
_CHANGE = update(calls).where(calls.c.id == bindparam("this"))
_CHANGE_WAITING = update(calls).where(calls.c.conversation == bindparam("owner"), calls.c.state == "prepared")
_STOP_WAITING = update(calls).where(
    calls.c.conversation == bindparam("number"), calls.c.state == "prepared", calls.c.outcome == bindparam("awaited")
)
_LIFT = delete(doubts).where(doubts.c.key == bindparam("key"), doubts.c.call == bindparam("call"))
# Not a join, which would let the database start from the conversations and sort all their calls for each page.
_OWNER = select(conversations.c.id).where(conversations.c.number == calls.c.conversation).label("conversation")
_PAGE = 2000
_in_one_order = json.JSONEncoder(sort_keys=True).encode
_HOST, _RUN = socket.gethostname(), token_hex(8)
ELSEWHERE = ["", 0, ""]
"""In place of a process, for a call that another program runs."""
_UNRECORDED: set[tuple[str, int]] = set()


@dataclass(slots=True)
class Entry:
    epoch: int
    digest: str
    state: CallState
    outcome: dict[str, Any]

    @property
    def spent(self) -> bool:
        """Whether the call has had its one dispatch, or a person's edit of it has."""
        undelivered = self.state == "failed" and self.outcome.get("kind") == "not_delivered"
        was_dispatched = self.state in ("dispatched", "succeeded", "failed", "unknown") and not undelivered
        return was_dispatched or "edit" in self.outcome


def digest(*parts: object) -> str:
    return sha256(_in_one_order(parts).encode()).hexdigest()


def call_digest(call: Call) -> str:
    return digest(call.name, call.text if call.invalid else call.arguments)


def identify(stored: StoredConversation, call_id: str) -> str:
    """A call's id in the ledger, and its idempotency key. Call ids repeat across conversations; this does not."""
    return _id(stored.salt, call_id)


def _id(salt: str, call_id: str) -> str:
    return digest(salt, call_id)[:32]


def ask_ahead(transaction: Transaction, salt: str, call_id: str) -> None:
    """Asks what `find` is about to ask."""
    transaction.ask_ahead(_FIND, id=_id(salt, call_id))


def find(stored: StoredConversation, id: str) -> Entry | None:
    row = stored.transaction.first(_FIND, id=id)
    return Entry(row.epoch, row.digest, row.state, json.loads(row.outcome or "{}")) if row else None


def call(stored: StoredConversation, id: str) -> dict[str, Any] | None:
    """A call's `tool`, `call_id` and `arguments`."""
    decision = stored.transaction.value(select(calls.c.call).where(calls.c.id == id))
    return _summary(decision) if decision else None


def _summary(decision: str) -> dict[str, Any]:
    fields = json.loads(decision)
    return {key: fields[key] for key in ("tool", "call_id", "arguments")}


def add(stored: StoredConversation, id: str, entry: Entry, decision: str) -> None:
    """`decision` is its entry in the audit log. The row is also the call's moment in the timeline."""
    row, now = {"epoch": entry.epoch, "digest": entry.digest, "state": entry.state, "call": decision}, time.time()
    row |= {"outcome": stored.transaction.dump(entry.outcome) if entry.outcome else None}
    stored.transaction.write(
        _ADD, id=id, conversation=stored.number, step=stored.next_step(), created=now, updated=now, **row
    )


def move(stored: StoredConversation, id: str, state: CallState, outcome: dict[str, Any] | None = None) -> None:
    dumped = stored.transaction.dump(outcome) if outcome else None
    stored.transaction.write(_CHANGE, this=id, state=state, outcome=dumped, updated=time.time())


def awaiting(approval: str) -> dict[str, Any]:
    return {"approval": approval}


def stop_waiting(transaction: Transaction, conversation: int, approval: str, state: CallState) -> None:
    """Ends each attempt that still waits for an approval. Made again, it is judged anew."""
    awaited = transaction.dump(awaiting(approval))
    transaction.write(_STOP_WAITING, number=conversation, awaited=awaited, state=state, updated=time.time())


def void_waiting(stored: StoredConversation) -> None:
    stored.transaction.write(_CHANGE_WAITING, owner=stored.number, state="void", updated=time.time())


def file_doubt(stored: StoredConversation, id: str, flight: Flight, *, stands: bool) -> None:
    """Shows a call to the related conversations, if there are any, or stops showing it."""
    if not (key := flight.get("doubt")):
        return
    if stands:
        stored.transaction.insert(doubts, [{"key": key, "call": id}])
    else:
        stored.transaction.write(_LIFT, key=key, call=id)


def _take_back(stored: StoredConversation, id: str, flight: Flight) -> None:
    """A call that was not delivered has read nothing, is no duplicate when it is made again, and ends no doubt."""
    awaited_results.remove(stored, id)
    unseen_readers.settle(stored, id)
    if done := flight.get("done"):
        stored.history.facts.put(done, None)
    for earlier, weighed in flight.get("weighed", {}).items():
        if (entry := find(stored, earlier)) and entry.state in ("dispatched", "unknown"):
            file_doubt(stored, earlier, weighed, stands=True)
            if not weighed.get("of_relative"):
                stored.unsettled[earlier] = weighed


def end(stored: StoredConversation, id: str, state: CallState, outcome: dict[str, Any], **noted: Any) -> Flight:
    """Records what came of a dispatched call, and returns what was known of it while it ran."""
    flight = stored.unsettled.pop(id, {})
    if state == "unknown" and flight.get("twin"):
        stored.unsettled[id] = flight | {"runner": None}
    else:
        file_doubt(stored, id, flight, stands=False)
    if outcome.get("kind") == "not_delivered":
        _take_back(stored, id, flight)
    move(stored, id, state, outcome)
    stored.audit("outcome", {"call": id, "state": state, "kind": outcome.get("kind"), **noted})
    return flight


def end_doubt(stored: StoredConversation, id: str) -> None:
    file_doubt(stored, id, stored.unsettled.pop(id), stands=False)


def runner() -> list[Any]:
    """This process, as a later one can check on it."""
    return [_HOST, os.getpid(), _RUN]


def abandon(id: str, event: int) -> None:
    """This process is done with a call but could not record its outcome, so it must stop counting as running."""
    _UNRECORDED.add((id, event))


def take_up(id: str, event: int) -> None:
    """This process is dispatching a call. An abandoned attempt that was rolled back had the same id and event."""
    _UNRECORDED.discard((id, event))


def is_abandoned(id: str, flight: Flight) -> bool:
    """Whether the process that dispatched a call is gone. On another machine, only the deadline can tell."""
    host, pid, run = flight["runner"]
    if host == _HOST and pid == os.getpid():
        # A restarted container has the old name and process id.
        return run != _RUN or (id, flight["event"]) in _UNRECORDED
    if time.time() > flight["deadline"]:
        return True
    if host == _HOST and os.name == "posix":
        try:
            os.kill(pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return False


def abandoned(stored: StoredConversation) -> list[str]:
    return [id for id, flight in stored.unsettled.items() if flight["runner"] and is_abandoned(id, flight)]


def reap(stored: StoredConversation) -> None:
    """Marks as `unknown` the calls whose process died. If it was only slow, its outcome still replaces this."""
    for id in abandoned(stored):
        if "untold" in stored.unsettled[id]:  # the success stays on record
            stored.unsettled[id]["runner"] = None
        else:
            end(stored, id, "unknown", {"kind": "unknown", "error": "the process that ran it stopped"})


def overdue(stored: StoredConversation) -> None:
    """The model's turn is over, and what was released in it should have been reported. A late result still counts."""
    awaited_results.presume_read(stored, relayed_too=True)
    unseen_readers.overdue(stored)
    for id, flight in list(stored.unsettled.items()):
        if flight["runner"] == ELSEWHERE and flight["twin"]:
            end(stored, id, "unknown", {"kind": "unknown", "error": "its result was never reported"})


def reap_all(store: Store, conversation: str | None = None) -> None:
    """`reap`, for a reader: of one conversation, or of each that has a call running."""
    running = select(_OWNER).select_from(calls).where(calls.c.state == "dispatched").distinct()
    with store.transaction(write=False) as transaction:
        ids = [conversation] if conversation else [id for (id,) in transaction.rows(running)]
    for id in ids:
        with suppress(MissingConversation):
            if within(store, id, abandoned, write=False):
                within(store, id, reap)


def rows(store: Store, *, conversation: str | None = None, state: str | None = None) -> Iterator[dict[str, Any]]:
    """The calls, oldest change first."""
    wanted = []
    if conversation:
        with store.transaction(write=False) as transaction:
            number = transaction.value(select(conversations.c.number).where(conversations.c.id == conversation))
        if number is None:
            return
        wanted.append(calls.c.conversation == number)
    reap_all(store, conversation)
    columns = calls.c.id, _OWNER, calls.c.epoch, calls.c.state, calls.c.updated
    query = select(*columns, calls.c.call).order_by(calls.c.updated, calls.c.id)
    query = page = query.where(*wanted, *([calls.c.state == state] if state else [])).limit(_PAGE)
    while True:
        with store.transaction(write=False) as transaction:
            found = transaction.rows(page)
        for row in found:
            fields = row._asdict() | {"updated": chain.timestamp(row.updated)}
            call = _summary(fields.pop("call"))
            yield fields | call
        if len(found) < _PAGE:
            return
        page = query.where(tuple_(calls.c.updated, calls.c.id) > tuple_(found[-1].updated, found[-1].id))


def settle(store: Store, id: str, *, happened: bool, by: str) -> None:
    """Records what a person found out about a call whose outcome was unknown, or was never reported."""
    owner = select(conversations.c.id).where(conversations.c.number == calls.c.conversation, calls.c.id == id)
    with store.transaction(write=False) as transaction:
        conversation = transaction.value(owner) if id.isprintable() else None
    if conversation is None:
        raise StoreError(Message("error.no-call", id=id))

    def step(stored: StoredConversation) -> None:
        reap(stored)
        if happened and "untold" in stored.unsettled.get(id, {}):
            stored.audit("outcome", {"call": id, "state": "succeeded", "kind": None, "settled_by": by})
            end_doubt(stored, id)
            return
        entry = find(stored, id)
        unreported = stored.unsettled.get(id, {}).get("runner") == ELSEWHERE
        if not entry or not (entry.state == "unknown" or unreported):
            raise StoreError(
                Message("error.not-unknown", id=id, state=Message(f"state.{entry.state if entry else 'gone'}"))
            )
        kept = {"settled_by": by, "first": entry.outcome}
        if happened:
            end(stored, id, "succeeded", kept | {"output": "The call succeeded; its result was lost."}, settled_by=by)
        else:
            end(
                stored, id, "failed", kept | {"kind": "not_delivered", "error": "it did not take effect"}, settled_by=by
            )

    within(store, conversation, step)
