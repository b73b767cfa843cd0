"""A stored conversation and its task, locked for one transaction."""

import json
import time
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from secrets import token_hex
from typing import Any, Literal, TypeVar

from sqlalchemy import bindparam, select, update

from sayso.broker.errors import StoreError
from sayso.broker.store import Disconnected, Store, database
from sayso.broker.store.long_steps import LONG
from sayso.broker.store.masking import dump
from sayso.broker.store.stored_facts import StoredFacts
from sayso.broker.store.tables import conversations, moments, settings
from sayso.broker.store.transaction import Busy, Transaction
from sayso.core.audience import places, seen
from sayso.core.calls import Call
from sayso.core.history import History, State
from sayso.core.text.labelled import Restriction
from sayso.core.text.language import Language
from sayso.core.wording import Message

T = TypeVar("T")
TaskState = Literal["active", "cancelled", "taken_over", "finished"]
Ahead = Callable[[Transaction], None]

SWITCHES = "switches"
# The switches come with the lock, so that they cost a call no statement of their own.
_SWITCHES = select(settings.c.value).where(settings.c.name == SWITCHES).scalar_subquery().label("switches")
_COLUMNS = [column for column in conversations.c if column.name != "setting"]
_READ = select(*_COLUMNS, _SWITCHES).where(conversations.c.id == bindparam("id"))
_LOCK = _READ.with_for_update(of=conversations, skip_locked=True)
_SAVE = update(conversations).where(conversations.c.number == bindparam("this"))
_FIRST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02  # seconds between tries for a conversation that another process has


class _StoredHistory(History):
    """Makes way before it indexes text, by whichever door that came."""

    def __init__(self, transaction: Transaction, facts: StoredFacts, state: State) -> None:
        super().__init__(facts, state)
        self._make_way = transaction.make_way

    def read(self, text: str, *arguments: Any, **options: Any) -> None:
        self._make_way(len(text))
        super().read(text, *arguments, **options)

    def wrote(self, text: str, *arguments: Any, **options: Any) -> None:
        self._make_way(len(text))
        super().wrote(text, *arguments, **options)

    def remember(self, text: str) -> None:
        self._make_way(len(text))
        super().remember(text)

    def vouch(self, call: Call, text: str, *arguments: Any, **options: Any) -> Any:
        self._make_way(len(text))
        return super().vouch(call, text, *arguments, **options)


def _size(*values: object) -> int:
    """About how long values are as text, counted no further than `LONG`. An object of the host's counts as nothing."""
    size, unread = 0, list(values)
    while unread and size < LONG:
        value = unread.pop()
        if isinstance(value, dict | list | tuple):
            size += len(value)
            unread += islice(value.values() if isinstance(value, dict) else value, LONG)
        elif isinstance(value, str | bytes):
            size += len(value)
    return size


@dataclass
class QuestionState:
    """Where Sayso's own question stands. The first three lists hold the ids of approvals."""

    held: list[str] = field(default_factory=list)
    asked: list[str] = field(default_factory=list)
    approved: list[str] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    """Digests of the reply that the question closed."""
    language: Language = "en"


class StoredConversation:
    def __init__(self, transaction: Transaction, row: Any) -> None:
        self.transaction = transaction
        self.number: int = row.number
        self.id: str = row.id
        self.user: str = row.user_id
        self.profile: str = row.profile
        self.project: str = row.project
        self.salt: str = row.salt
        self.epoch: int = row.epoch
        self.state: TaskState = row.state
        data = json.loads(row.data)
        self.unsettled: dict[str, dict[str, Any]] = data.get("unsettled", {})
        """By ledger id, the calls that are running or whose outcome is unknown."""
        self.sources: dict[str, list[str]] = data.get("sources", {})
        """The outside text read so far: from its kind to the tools that returned it."""
        self.step: int = data.get("step", 0)
        """The place of the timeline's newest moment."""
        self.observing: bool = data.get("observing", False)
        """Whether the policy under which it last took a step was only observing."""
        self.question = QuestionState(**data.get("question", {}))
        self._moments: list[tuple[int, str, dict[str, Any]]] = []
        self._offered: dict[str, dict[str, Any]] = {}
        self._switches: str | None = row.switches
        self.facts = StoredFacts(transaction, self.number, self.user)
        self.history = _StoredHistory(transaction, self.facts, State(**data.get("history", {})))

    def audit(self, kind: str, data: dict[str, Any]) -> str:
        return self.transaction.audit(kind, self.id, {"user": self.user, **data})

    def make_way(self, *values: object) -> None:
        """Call it before work on values that may be large. The history does so itself for the text that it indexes."""
        self.transaction.make_way(_size(*values))

    def begin_step(self) -> None:
        """What the history takes in from now on has its origin in the step that is noted next."""
        self.history.step = self.step + 1

    def next_step(self) -> int:
        self.step += 1
        return self.step

    def note(self, kind: str, data: dict[str, Any]) -> None:
        """Adds a moment to the timeline."""
        self._moments.append((self.next_step(), kind, data))

    def offered(self, name: str, definition: str, described: dict[str, Any]) -> None:
        """A tool that the model was told of. Those that come together make one moment, and one entry of the log."""
        if not self._moments or self._moments[-1][:2] != (self.step, "tools"):
            self.note("tools", {"definitions": {}})
        self._moments[-1][2]["definitions"][name] = definition
        self._offered[name] = described

    def hear(self, text: str, where: str, *, may_recall: bool = False) -> None:
        """Takes in outside text that is not the result of a call."""
        self.begin_step()
        self.history.read(text, self.history.origin("outside", where), may_recall=may_recall)
        self.note("heard", {"text": text, "where": where, "may_recall": may_recall})

    def hold_private(self, where: str, place: str | None = None) -> None:
        """The model has private data that no result brought."""
        if places.note_private(self.history, where, place):
            self.note("private", {"where": where} | ({"place": place} if place else {}))

    def restrict(self, restrictions: Sequence[Restriction]) -> None:
        """The model has labelled data that no result brought."""
        if restrictions:
            seen.take_in(self.history, restrictions)
            self.note("restricted", {"restrictions": restrictions})

    def is_switched(self, tool: str) -> bool:
        """Whether an operator has switched approval on for a tool."""
        return bool(self._switches and tool in json.loads(self._switches))

    def read_from(self, kind: str, name: str) -> None:
        if name not in (names := self.sources.setdefault(kind, [])):
            names.append(name)

    def save(self) -> None:
        self.facts.flush()
        if self._offered:
            self.audit("tools", {"tools": self._offered})
        for step, kind, noted in self._moments:
            place = {"conversation": self.number, "step": step, "time": time.time(), "kind": kind}
            self.transaction.insert(moments, [place | {"data": self.transaction.dump(noted)}])
        state = self.history.state
        history = {name: getattr(state, name) for name in state.__slots__}  # type: ignore[attr-defined, unused-ignore]
        kept = {"history": history, "unsettled": self.unsettled, "sources": self.sources, "step": self.step}
        kept |= {"observing": True} if self.observing else {}
        data = dump(kept if self.question == QuestionState() else kept | {"question": vars(self.question)})
        self.transaction.write(
            _SAVE, this=self.number, epoch=self.epoch, state=self.state, data=data, updated=time.time()
        )


_HELD: ContextVar[tuple[Store, StoredConversation] | None] = ContextVar("held", default=None)


def create(store: Store, id: str, user: str, profile: str, project: str, setting: dict[str, Any]) -> None:
    """Adds a conversation, unless there is one with this id. `setting` is what a replay needs to know of its host."""
    row = {"id": id, "user_id": user, "profile": profile, "project": project, "salt": token_hex(16)}
    with store.transaction() as transaction:
        row["setting"] = transaction.dump(setting)
        transaction.insert(conversations, [row | {"epoch": 0, "state": "active", "data": "{}", "updated": time.time()}])


class MissingConversation(StoreError):
    """It was never stored, or has been pruned."""


def held(store: Store, id: str) -> StoredConversation | None:
    """The conversation, inside `together`."""
    found = _HELD.get()
    return found[1] if found and found[0] is store and found[1].id == id else None


def within(
    store: Store,
    id: str,
    step: Callable[[StoredConversation], T],
    *,
    write: bool = True,
    synced: bool = True,
    ahead: Ahead | None = None,
) -> T:
    """Runs `step` in one transaction. The lock puts every step of a conversation, in any process, in one order.

    What `ahead` asks for goes to the server right behind the lock, and so sees all that its last holder wrote.
    """
    if joined := held(store, id):
        return step(joined)
    locked = False

    def attempt() -> T:
        nonlocal locked
        with store.transaction(write=write, synced=synced, conversation=id) as transaction:
            query = _LOCK if write else _READ
            if ahead and transaction.database == "postgresql":
                transaction.ask_ahead(query, id=id)
                ahead(transaction)
            row = transaction.first(query, id=id)
            if row is None and write and transaction.first(_READ, id=id):
                raise Busy
            locked = True
            if row is None:
                raise MissingConversation(Message("error.not-in-store", store=store.name, id=id))
            stored = StoredConversation(transaction, row)
            result = step(stored)
            if write:
                stored.save()
            return result

    def reconnecting() -> T:
        try:
            return attempt()
        except Disconnected:
            if locked:  # past the lock, a commit may have gone through
                raise
        return attempt()

    return _queued(store, id, reconnecting, lambda: locked) if write else reconnecting()


def _queued(store: Store, id: str, attempt: Callable[[], T], has_run: Callable[[], bool]) -> T:
    """No connection is held while it waits, or one busy conversation could leave none for the others."""
    deadline, queue, pause = time.monotonic() + database.PATIENCE, store.queue(id), _FIRST_PAUSE
    if queue.acquire(timeout=database.PATIENCE):
        try:
            while time.monotonic() < deadline:
                try:
                    return attempt()
                except Busy:
                    if has_run():  # a step never runs twice
                        break
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)
        finally:
            queue.release()
    raise StoreError(Message("error.conversation-locked", store=store.name, id=id)) from TimeoutError()


def together(store: Store, id: str, steps: Callable[[StoredConversation], T], *, synced: bool = True) -> T:
    """Like `within`, and each step that `steps` takes in this conversation joins its one commit.

    It holds the conversation's lock, so nothing in it may run a tool or wait for a person.
    """

    def joined(stored: StoredConversation) -> T:
        token = _HELD.set((store, stored))
        try:
            return steps(stored)
        finally:
            _HELD.reset(token)

    return within(store, id, joined, synced=synced)
