"""What a request gives the model: the new part of it goes to the broker, and all of it is written anew."""

import logging
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import takewhile
from typing import Any

from sayso.broker.host import Host
from sayso.core.errors import InputError
from sayso.core.history.facts import PROXY_HANDLE, Key
from sayso.core.history.handles import Handle
from sayso.core.policy import Policy
from sayso.core.text.visible import visible
from sayso.integrations import label_note
from sayso.integrations.formats import parts
from sayso.integrations.formats.authorship.authors import Authors
from sayso.integrations.formats.authorship.stored import StoredMemory
from sayso.integrations.formats.events import Call, Result
from sayso.integrations.formats.follow import WITHHELD, Follower, Open, digest
from sayso.integrations.formats.node import Node
from sayso.integrations.proxy import history
from sayso.integrations.proxy.apis.answer import READ_HANDLES
from sayso.integrations.proxy.apis.content import Json, copied, dump
from sayso.integrations.proxy.apis.dialect import Dialect, Slot, text_slots
from sayso.integrations.proxy.caller import Caller
from sayso.integrations.proxy.expansions import Expansions
from sayso.integrations.proxy.history import Entry
from sayso.integrations.proxy.outbound import additions, labels
from sayso.integrations.proxy.outbound.additions import Addition, Additions
from sayso.integrations.proxy.outbound.body import Body
from sayso.integrations.proxy.progress import Progress, own_or_shared
from sayso.integrations.proxy.recent import Prefix, Recent, Sent
from sayso.model import lane

log = logging.getLogger("sayso.proxy")


class Prompt:
    """`size` is that of the body, in bytes."""

    def __init__(self, dialect: Dialect, caller: Caller, body: Json, size: int, recent: Recent) -> None:
        self._dialect, self._caller, self._body, self._recent = dialect, caller, body, recent
        self._given, self.previous, self._size = dialect.messages(body), dialect.previous(body), size
        self._key = recent.key([dialect.name, caller.principal, caller.conversation, self.previous], self._given)
        self._known = known = recent.shared_with(self._key, self._given)
        self._entries = known.entries + history.entries(self._given, dialect.glance, len(known.messages))
        self.history = [entry for entry in self._entries if entry.side != "aside"]
        self.steps = [entry.step for entry in self.history]
        self.row = history.row(self.steps)
        self._messages: list[Json] = []
        """After those that are known, copies to rewrite."""
        self._tools: dict[str | None, str] = {}
        self._handles: dict[str, str | None] = {}
        self._unshown: set[str] = set()
        self._standing = {key: body.get(key) for key in dialect.standing_keys}
        self._standing_mark = digest(dump(self._standing))
        opening = takewhile(lambda entry: entry.side == "aside", self._entries)
        self.additions = Additions(
            caller.principal, digest(self._standing_mark + history.row([e.step for e in opening]))
        )
        self.added: dict[int, Addition] = {}
        """By the index of its first message, each answer that has one."""
        self.offers_reader = False
        self._conversation = ""

    @property
    def _rest(self) -> list[Entry]:
        return self._entries[len(self._known.entries) :]

    def read(self, chat: Host, progress: Progress, waiting: list[Open]) -> None:
        """Tells the broker what is new. `waiting` are the calls whose results it may have."""
        dialect, read = self._dialect, set(progress.asides.split())
        asides = [entry for entry in self._entries if entry.side == "aside"]
        new = history.unread(progress.seen if progress.previous == self.previous else "", self.row, self.history)
        new += [(entry, False) for entry in asides if entry.step.mark not in read]
        in_order = sorted((at, entry, fresh) for entry, fresh in new for at in entry.at)

        # Handles are one conversation's, and what is unread may get new ones.
        first_new = in_order[0][0] if in_order else len(self._given)
        self._known = known = self._known.before(first_new if self._known.conversation == chat.id else 0)
        self._messages = known.messages + copied(self._given[len(known.messages) :])
        self._tools = {call.call_id: call.tool for call in waiting}
        if (quarantines := label_note.quarantines(chat.policy)) or chat.asks_in_chat:
            self._restore_handles(Expansions(self._caller.principal, own_or_shared(chat)))

        self._unshown, self._conversation = set(progress.unshown), chat.id
        follower = Follower(chat, waiting, self._caller.plan)
        memory = StoredMemory(chat, self._caller.principal)
        # A client that has left the last answer out sends no result of its calls, whatever its text looks like.
        has_answer = self.previous or history.has_last(progress.seen, self.steps)
        authors = Authors(memory, [Call("", each.call_id, each.tool, each.arguments) for each in waiting if has_answer])
        if self._standing_mark not in read:
            for event in dialect.standing(Node(self._standing, "the request")):
                memory.note(event)
                follower.feed(event)
        if self._caller.plan is not None and not chat.look(lambda past: past.state.turn):
            chat.user(plan=self._caller.plan)  # it must hold in a run that has no user message too
        forked = self._find_additions(chat, progress, {entry.at[0] for entry, _ in new if entry.side == "model"})
        for index, entry, fresh in in_order:
            if index in forked:
                forked[index].carry_into(chat)
            self._read_message(chat, follower, authors, index, entry, fresh=fresh)
        memory.save()

        for entry in self._rest if quarantines else ():
            for slot in dialect.slots(self._messages[entry.at[0]]) if entry.side == "client" else ():
                self._handles[_held(entry, slot.call_id)] = chat.note(_held(entry, slot.call_id))
        progress.seen, progress.previous, progress.open = self.row, self.previous, []
        progress.asides = " ".join([self._standing_mark, *(entry.step.mark for entry in asides)])
        progress.unshown = sorted(self._unshown)

    def recall(self, policy: Policy, find: Callable[[str], Any]) -> None:
        """In place of `read`, for a request that no model will get: takes only what the caller's shared notes have."""
        self._messages = copied(self._given)
        if label_note.quarantines(policy) or policy.file.approvals.chat:
            self._restore_handles(Expansions(self._caller.principal, find))
        for entry in self.history if label_note.quarantines(policy) else ():
            for slot in self._dialect.slots(self._messages[entry.at[0]]) if entry.side == "client" else ():
                self._handles[_held(entry, slot.call_id)] = find(self._name_of(_held(entry, slot.call_id)))
        answers = dict(self._answers())
        found = self.additions.shared(find, iter(answers))
        self.added = {answers[place]: addition for place, addition in found.items()}

    def _answers(self) -> Iterator[tuple[str, int]]:
        """The place of each, and the index of its first message."""
        found = additions.places(self.history, self.previous or "")
        return ((place, entry.at[0]) for place, entry in found if entry.side == "model")

    def place_of(self, answer: history.Step) -> str:
        """That of the answer to this request."""
        start = self.previous or ""
        return reduce(additions.place_after, [*self.steps, answer], start)

    def _find_additions(self, chat: Host, progress: Progress, unread: set[int]) -> dict[int, Addition]:
        """Sets `added`, and returns those of them that another conversation made."""
        own = set(progress.additions)
        wanted = (place for place, at in self._answers() if at in unread and place not in own)
        shared = self.additions.shared(lambda key: chat.note(key, shared=True), wanted) if unread else {}
        for place, addition in shared.items():
            self.additions.keep(chat, place, addition)
        progress.additions += shared
        forked = {}
        for place, at in self._answers() if progress.additions else ():
            if place in shared:
                self.added[at] = forked[at] = shared[place]
            elif place in own:
                self.added[at] = self.additions.own(chat, place)
        return forked

    def _read_message(
        self, chat: Host, follower: Follower, authors: Authors, index: int, entry: Entry, *, fresh: bool
    ) -> None:
        dialect = self._dialect
        message = Node(self._messages[index], "the request", f"{dialect.history_key}[{index}]")
        results = (
            [slot for slot in dialect.slots(message.value) if slot.kind == "result"] if entry.side == "client" else []
        )
        for slot in filter(_is_malformed, results):
            labels.replace(slot, WITHHELD)  # its call is still read as answered
            self._unshown.add(_held(entry, slot.call_id))
        for event in (each for given in dialect.read(message) for each in authors.read(given, may_be_typed=fresh)):
            if isinstance(event, Result):
                self._read_result(chat, follower, entry, event, results)
            else:
                follower.feed(event)

    def _read_result(self, chat: Host, follower: Follower, entry: Entry, result: Result, slots: list[Slot]) -> None:
        """The client sends a result again with every request, so one that cannot be read must not fail this one."""
        key = _held(entry, result.call_id)
        try:
            handle = follower.feed(result)
        except InputError as error:
            if not any(_held(entry, slot.call_id) == key for slot in slots):
                raise  # it has no place for other text, and the model must not get what the rules have not read
            log.warning("withheld a result: %s", visible(str(error)))
            self._unshown.add(key)
            return
        if handle:
            self._handles[key] = name = self._as_first_named(chat, key, handle)
            chat.keep({key: name})

    def _name_of(self, result: Key[str]) -> str:
        return f"handle:{self._caller.principal}:{result}"

    def _as_first_named(self, chat: Host, result: Key[str], handle: Handle) -> str:
        """A result keeps its handle in a fork of the conversation, since the model's earlier answers have that one."""
        first: str = chat.note(result) or chat.note(self._name_of(result), shared=True) or handle
        if first != handle:
            chat.hold_as(first, chat.held(handle))
        chat.keep({self._name_of(result): first}, shared=True)
        return first

    def _restore_handles(self, expansions: Expansions) -> None:
        after = self._known.entries[-1].step.mark if self._known.entries else ""
        for entry in self._rest:
            if entry.side == "client":
                after = entry.step.mark
            elif entry.side == "model":
                answer = [self._messages[index] for index in entry.at]
                expansions.undo([s for each in answer for s in (*text_slots(each), *self._dialect.slots(each))], after)

    @property
    def last_mark(self) -> str:
        """That of the client's last message."""
        return next((entry.step.mark for entry in reversed(self.history) if entry.side == "client"), "")

    def _labelled(self, show: labels.Show, envelopes: labels.Labels) -> list[Sent]:
        tools = self._tools | {id: tool for each in self._known.sent for id, tool in each.calls}
        start, found = len(self._known.messages), {}
        for entry in self._rest:
            for index in entry.at:
                labels.unmark(message := self._messages[index])
                calls, has_results = [], False
                for slot in self._dialect.slots(message):
                    if slot.kind == "call":
                        tools[slot.call_id] = slot.tool or "a tool"
                        calls.append((slot.call_id, tools[slot.call_id]))
                    elif _held(entry, slot.call_id) in self._unshown:
                        has_results = True
                        labels.replace(slot, WITHHELD)
                    else:
                        tool, has_results = slot.tool or tools.get(slot.call_id, "a tool"), True
                        envelopes.apply(show, slot, tool, self._handles.get(_held(entry, slot.call_id)))
                found[index] = calls, has_results
        tidied = enumerate(self._dialect.tidy(self._messages[start:]), start)
        return self._known.sent + [Sent("" if each is None else dump(each), *found[index]) for index, each in tidied]

    def write(self, policy: Policy, show: labels.Show, envelopes: labels.Labels, *, offers_reader: bool) -> Body:
        """The request for the upstream, once it has been read."""
        dialect, sent = self._dialect, self._labelled(show, envelopes)
        self._recent.keep(self._key, Prefix(self._conversation, self._given, self._entries, sent, self._size))
        body, note = Body(dialect, self._body, [each.text for each in sent]), label_note.text(policy)
        if tools := self._body.get("tools"):
            is_taken = any(
                (tool.get("function") or tool.get("custom") or tool).get("name") == READ_HANDLES for tool in tools
            )
            self.offers_reader = offers_reader and label_note.quarantines(policy) and not is_taken
            body.fields["tools"] = [*tools, dialect.tool(lane.READ_HANDLES)] if self.offers_reader else tools
        if tools or self._body.get("functions"):
            body.note = note
        elif (offer := next((n for n, each in enumerate(self._given) if dialect.offers_tools(each)), None)) is not None:
            body.add_note(offer, note)  # the model may have answered under the system prompt as it was
        elif any(each.has_results for each in sent):
            body.note = note
        additions.put_back(body, self._entries, self.added)
        return body


def _held(entry: Entry, call_id: str | None) -> Key[str]:
    return PROXY_HANDLE.within(entry.step.mark)(call_id or "")


def _is_malformed(result: Slot) -> bool:
    try:
        parts.result_text(Node(result.holder.get(result.key), "the result"))
    except InputError:
        return True
    return False
