"""A framework's messages on their way to the broker, and its tool results on their way to the model.

Frameworks put summaries, reminders and other agents' words under the user's role. So only `begin`, which gets what the
host passed in, ever takes a message for the user's, less what `Authors` finds in it. Anything else in that role is the
model's text.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from sayso.core.calls import read_call
from sayso.core.errors import InputError
from sayso.core.history.facts import FRAMEWORK_READ, FRAMEWORK_TYPED, LAST_REPLY
from sayso.integrations.formats.authorship.authors import Authors
from sayso.integrations.formats.events import Call, Event, Reply, Result, System, User
from sayso.integrations.formats.follow import WITHHELD, Follower, Open, digest
from sayso.integrations.frameworks.run import Run
from sayso.integrations.frameworks.tool_call import Record, ToolCall
from sayso.model.answer import Answer, question_after
from sayso.model.lane import Lane

_OWN, _DATA, _UNREAD = "own", "data", "unread"  # or else the handle, in the mark of a result that has been read


class Label(NamedTuple):
    text: str
    alone: bool
    """Whether the result is quarantined, so that its images and files must go too."""

    def do_without(self) -> None:
        """For a result whose text an adapter cannot change. The model must not get one that the rules have not read."""
        if self.text == WITHHELD:
            raise InputError("a result in the history is past a limit, and is of a kind that cannot be withheld")


def _mark(event: Event) -> str:
    match event:
        case Call():
            parts = [event.call_id or "", event.tool, event.arguments]
        case Result():
            parts = [event.call_id or "", event.text]
        case User():
            parts = [event.place, *map(str, _texts(event))]
        case _:
            parts = [repr(getattr(event, "text", None) or getattr(event, "definition", ""))]
    return FRAMEWORK_READ.within(type(event).__name__)(digest(chr(0).join(parts)))


def _typed(message: User) -> str:
    """A mark for its words alone, since two of the frameworks give it another `place` when it comes again."""
    return FRAMEWORK_TYPED(digest(chr(0).join(_texts(message))))


def _texts(message: User) -> Iterator[str]:
    return (part if isinstance(part, str) else part.text for part in message.parts)


class _Reading:
    """One pass over `events`, in one transaction."""

    def __init__(self, run: Run, events: Sequence[Event]) -> None:
        self._run, self._chat = run, run.chat
        self._follower = Follower(run.chat, [], run.plan)
        self.memory = run.memory()
        self._tools: dict[str | None, str] = {}
        self._mark_of = {id(event): _mark(event) for event in events}
        self._on_record = run.chat.notes(list(self._mark_of.values()))
        self.marks: dict[str, Any] = {}
        """Put on record only at the end: a history that is new to the broker may hold the same call twice."""

    def has(self, event: Event) -> bool:
        return bool(self._on_record.get(self._mark_of[id(event)]))

    def user(self, message: User) -> None:
        for event in Authors(self.memory).read(message):
            self._follower.feed(event)
        self.marks |= {self._mark_of[id(message)]: True, _typed(message): True}

    def other(self, event: Event) -> None:
        if isinstance(event, Result):
            self.result(event)
            return
        if isinstance(event, Call):
            self._tools[event.call_id] = event.tool
        if self.has(event):
            return
        self.marks[self._mark_of[id(event)]] = True
        if isinstance(event, User):
            if not self._chat.note(_typed(event)):
                self.memory.inherit(text := "\n".join(_texts(event)))
                self._follower.feed(Reply(event.place, text))
        elif not (isinstance(event, Call) and Record.find(self._run, event.call_id)):
            self.memory.note(event)
            self._follower.feed(event)

    def result(self, result: Result) -> tuple[str, str]:
        """Its tool, and how it is to be shown."""
        found = self._on_record.get(mark := self._mark_of[id(result)])
        if not found:
            found = self.marks[mark] = self._take_in(result)
        return found[0], found[1]

    def _take_in(self, result: Result) -> tuple[str, str]:
        run, handle = self._run, None
        record = Record.find(run, result.call_id)
        tool = record.tool if record else result.tool or self._tools.get(result.call_id, "a tool")
        if record is None or record.away:
            waiting = [Open(result.call_id, record.name, tool, record.away)] if record and record.away else []
            try:
                handle = (Follower(self._chat, waiting, None) if waiting else self._follower).feed(result)
            except InputError:  # it stays in the history, where it would fail every later run too
                return tool, _UNREAD
            self.memory.note(result)
        elif result.text == record.notice:
            return tool, _OWN
        elif not ((known := self._chat.find_call(record.name)) and known.spent):
            # The framework answered for a tool that did not run, and may have quoted the model's arguments.
            self._chat.reply(result.text, visible=False)
            record.withdraw(run)
            if record.asked:
                return tool, _OWN
        described = self._chat.policy.tools.get(tool)
        if not handle and described and described.quarantine and not self._chat.is_handle(result.text):
            handle = self._chat.hold_result(tool, result.text)
        return tool, handle or _DATA

    def end(self) -> None:
        self._chat.keep(self.marks)
        self.memory.save()


def _last_words(events: Sequence[Event]) -> str:
    """What the user read of the answer with which these end."""
    answer = takewhile(lambda event: isinstance(event, Reply), reversed(events))
    return next((event.text for event in answer if isinstance(event, Reply) and event.visible), "")


def begin(run: Run, given: Sequence[Event], *, identified: bool = True) -> None:
    """Takes in what the host started a run with.

    `identified` says that each user message has a `place` of its own, by which it is known if it comes again.
    """

    def steps() -> None:
        reading, fresh = _Reading(run, given), not run.chat.look(lambda history: history.state.turn)
        said = [at for at, event in enumerate(given) if not isinstance(event, System)]
        answered = max((at for at in said if not isinstance(given[at], User)), default=-1)
        # If the history does not go on from an answer that the broker knows, it may start with a summary.
        goes_on = answered >= 0 and reading.has(given[answered])
        if answered >= 0 and not run.delegated:  # a run may start again from any point of its history
            run.chat.goes_on_from(_last_words(given[: answered + 1]))
        if fresh and run.plan is not None:
            run.chat.user(plan=run.plan)  # it must hold in a run that has no user message too
        for at, event in enumerate(given):
            is_request = at > answered and (goes_on or at in said[-1:])
            if run.delegated or not isinstance(event, User) or not (fresh or is_request):
                reading.other(event)
            elif not (identified and reading.has(event)):
                reading.user(event)
        reading.end()

    run.chat.together(steps)


def show(run: Run, events: Sequence[Event], tools: Iterable[dict[str, Any]] = ()) -> dict[str, Label]:
    """Takes in what is new in a request to the model. Returns, by `place`, what is to stand for each result."""

    def steps() -> dict[str, Label]:
        run.define(tools)
        reading, lane, labels = _Reading(run, events), Lane(run.chat), {}
        for event in events:
            if not isinstance(event, Result):
                reading.other(event)
                continue
            tool, how = reading.result(event)
            if how == _UNREAD:
                labels[event.place] = Label(WITHHELD, alone=True)
            elif how != _OWN:
                shown = lane.show(tool, event.text if how == _DATA else how, call_id=event.call_id)
                labels[event.place] = Label(shown, how != _DATA)
        reading.end()
        run.chat.end_turn()
        return labels

    # The answer's commit waits for the disk, and so covers this one. Until then, the framework can give it all again.
    return run.chat.together(steps, synced=False)


def final_reply(run: Run, text: str) -> str:
    """What to show of the text that ends a run. The broker has it already, unless a tool or other code wrote it."""
    if run.chat.look(lambda history: history.facts.get(LAST_REPLY())) != text:
        run.chat.reply(text)
    return _filtered(run, text)


def _filtered(run: Run, text: str) -> str:
    answer = Answer(run.chat)
    return answer.feed(text) + answer.close()


def question(run: Run, written: str, shown: str) -> str:
    """Sayso's question, for an adapter that adds it to the history. It is never read back as the model's text."""
    if text := question_after(run.chat, written, shown):
        run.chat.keep({_mark(Reply("", text)): True})
    return text


def answered(run: Run, events: Iterable[Event]) -> None:
    """Takes in the model's answer before any of its calls is judged, so that a URL which it made up is its own."""
    events = list(events)
    provider_ran = {event.call_id for event in events if isinstance(event, Result)}

    def steps() -> None:
        reading, names = _Reading(run, events), Follower(run.chat, [], None)
        for event in events:
            if isinstance(event, Result):
                if reading.result(event)[1] == _UNREAD:  # too late to withhold: the model has read it
                    raise InputError(f"{event.place}: the result of a tool that the provider ran is past a limit")
            elif (
                not isinstance(event, Call)
                or event.call_id in provider_ran
                or event.tool in run.chat.policy.file.provider_tools
            ):
                reading.other(event)
            else:
                ToolCall(run, event.call_id, event.tool, event.arguments).propose(names.unused(event.call_id))
                reading.memory.note(event)
                if not run.defines(event.tool):  # a handoff, or a structured answer
                    run.chat.reply(read_call(run.chat.policy, event.tool, event.arguments).text, visible=False)
        for reply in (event for event in events if isinstance(event, Reply) and event.visible):
            # What the host passes on is the reply as it was filtered. One past the filter's limit goes nowhere.
            with suppress(InputError):
                if (shown := _filtered(run, reply.text)) != reply.text:
                    reading.memory.note(replace(reply, text=shown))
        reading.end()

    run.chat.together(steps)
    run.refuse_undeclared(event.tool for event in events if isinstance(event, Call) and event.call_id in provider_ran)
