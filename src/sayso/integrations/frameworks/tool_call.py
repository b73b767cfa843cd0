"""One tool call of a framework's, from the model's answer to its result."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

from sayso.broker.approvals.card import Approval
from sayso.broker.errors import WAITS_IN_CHAT, Pending, PendingInChat, Refused, ToolExecutionError
from sayso.core.errors import InputError
from sayso.core.history.facts import FRAMEWORK_CALL
from sayso.core.history.handles import Handle
from sayso.core.text import payload
from sayso.integrations.formats.authorship import doubts
from sayso.integrations.formats.events import Result
from sayso.integrations.formats.follow import Follower
from sayso.integrations.frameworks import sub_agents
from sayso.integrations.frameworks.run import Run, inside

Arguments = dict[str, Any]
_AWAY = "The result is to come later."
_DEFINITION = "_tool(arguments)"  # the same for each of a framework's tools; stored approvals are bound to it


@dataclass(slots=True)
class Record:
    """What is kept of the latest call that had a call id."""

    tool: str
    digest: str
    name: str
    """Its id in the ledger. Some models give every call the same id."""
    asked: list[str] = field(default_factory=list)
    """The approvals for which the framework has paused."""
    rules: list[str] = field(default_factory=list)
    suspended: bool = False
    may_retry: bool = False
    """Whether its tool failed and changes nothing. The framework's retry is then a call of its own."""
    notice: str | None = None
    """Sayso's own words, which the model got in place of a result."""
    away: str | None = None
    """Its arguments, if the result is to come from the host, in a later message."""

    @classmethod
    def find(cls, run: Run, call_id: str | None) -> "Record | None":
        found = run.chat.note(FRAMEWORK_CALL.within(run.inside)(call_id))
        return cls(**found) if found else None

    def keep(self, run: Run, call_id: str | None) -> None:
        run.chat.keep({FRAMEWORK_CALL.within(run.inside)(call_id): asdict(self)})

    def withdraw(self, run: Run) -> None:
        """The framework's no to each approval that it has paused for."""
        for approval_id in self.asked:
            run.chat.withdraw(approval_id, by=run.framework)


class Suspended(Exception):
    """Raised in place of the error by which a tool paused the run. The framework will call the tool again."""


class Away(Exception):
    """Raised in place of the error by which a tool left its result for the host to give."""


@dataclass(frozen=True, slots=True)
class Instead:
    """What the model gets in place of the tool's own result."""

    text: str
    failed: bool = True


class ToolCall:
    """For the length of one of the framework's hooks. `arguments` are as the model wrote them."""

    def __init__(self, run: Run, call_id: str | None, tool: str, arguments: object) -> None:
        self._run, self._chat, self.id, self.tool, self._arguments = run, run.chat, call_id, tool, arguments
        self._digest = run.chat.digest(tool, arguments)
        self.output: Any = None
        """The tool's own result, in the framework's type."""
        self.function: object = None
        """The host's own code for the tool, if the adapter can find it."""
        self._text: object = None
        self._kept: Record | None = None
        self._hides_an_agent = False
        self._ran, self._error = False, BaseException()

    def propose(self, name: str) -> Record:
        record = Record(self.tool, self._digest, name)
        record.keep(self._run, self.id)
        return record

    def _new_name(self, earlier: Record | None) -> str:
        """If the last call with this id needed another name, one beside it may have the id and not have run yet."""
        if earlier and earlier.name != self.id:
            return self._chat.new_call_id(self.id or "call")
        return Follower(self._chat, [], None).unused(self.id)

    def _record(self, change: Callable[[Record], None] | None = None) -> Record:
        """This call's record, with `change` made to it in the same commit. Only to read it takes no lock."""

        def steps() -> Record:
            record = Record.find(self._run, self.id)
            if not record or record.digest != self._digest:  # an edited call is another call
                if record:
                    record.withdraw(self._run)
                record = self.propose(self._new_name(record))
            if change:
                change(record)
                record.keep(self._run, self.id)
            return record

        record = None if change else self._kept or Record.find(self._run, self.id)
        self._kept = record if record and record.digest == self._digest else self._chat.together(steps)
        return self._kept

    def refuse(self, text: str) -> Instead:
        self._record(lambda record: setattr(record, "notice", text))
        return Instead(text)

    # The pause.

    def asked(self) -> list[Approval]:
        return [self._chat.approval(approval_id) for approval_id in self._record().asked]

    def pause(self, approval_id: str) -> Approval:
        """Notes what the person is about to be shown. The framework's yes will be for that, and nothing else."""
        approval = self._chat.approval(approval_id)

        def change(record: Record) -> None:
            record.asked, record.rules = list(dict.fromkeys([*record.asked, approval_id])), approval.rules

        self._record(change)
        return approval

    def approve(self, approval_id: str | None = None) -> None:
        for id in [approval_id] if approval_id else self._record().asked[-1:]:
            self._chat.answer(id, "once", by=self._run.framework)  # if too late, the gate knows what became of it

    def reject(self, reason: str | None) -> Instead:
        self._record(lambda record: record.withdraw(self._run))
        return self.refuse(f"A person refused this call. {reason or 'Do not try it again; go on without it.'}")

    def look_ahead(self) -> Approval | Instead | None:
        """For a framework that asks before it runs any call: the approval to pause for, or the refusal."""
        if self._chat.check(self.tool, self._arguments).allowed:
            return None
        record = self._record()
        if record.suspended or record.notice:
            return Instead(record.notice) if record.notice else None
        try:
            approval = self._chat.preview(self.tool, self._arguments, record.name, definition=_DEFINITION)
        except Refused as refusal:
            return self.refuse(str(refusal))
        if approval and self._chat.asks_in_chat and self._chat.waits_in_chat(approval.id):
            return self.refuse(WAITS_IN_CHAT)
        return self.pause(approval.id) if approval else None

    # The execution. `invoke` gives the tool's result, and what the broker is to read of it.

    def run(self, invoke: Callable[[Arguments], tuple[Any, object]]) -> Pending | Instead | None:
        """Returns None if the model is to get `output`. An error of the tool's own is passed on."""
        record = self._record_to_run()
        if record.notice:
            return Instead(record.notice)

        def function(**arguments: Any) -> object:
            with self._running(record):
                self.output, self._text = invoke(arguments)
                return self._text
            return _AWAY

        try:
            result = self._chat.run(self.tool, self._arguments, function, call_id=record.name, definition=_DEFINITION)
        except Exception as error:
            return self._stopped(error, record) or self.run(invoke)
        return self._ended(result)

    async def arun(self, invoke: Callable[[Arguments], Awaitable[tuple[Any, object]]]) -> Pending | Instead | None:
        record = await asyncio.to_thread(self._record_to_run)
        if record.notice:
            return Instead(record.notice)

        async def function(**arguments: Any) -> object:
            with self._running(record):
                self.output, self._text = await invoke(arguments)
                return self._text
            return _AWAY

        try:
            result = await self._chat.arun(
                self.tool, self._arguments, function, call_id=record.name, definition=_DEFINITION
            )
        except Exception as error:
            return await asyncio.to_thread(self._stopped, error, record) or await self.arun(invoke)
        return await asyncio.to_thread(self._ended, result)

    def release(self) -> Instead | None:
        """For a tool that the host runs outside the framework, with the arguments as they are."""
        record = self._record()
        try:
            if not record.away:
                self._chat.begin(self.tool, self._arguments, record.name, exact=True, relayed=True)
        except Refused as refusal:
            return self.refuse(str(refusal))
        self._leave()
        return None

    def _record_to_run(self) -> Record:
        return self._record(self._rename_retry) if (record := self._record()).may_retry else record

    def _rename_retry(self, record: Record) -> None:
        if record.may_retry:
            record.name, record.may_retry = self._new_name(record), False

    def _leave(self) -> None:
        written = self._arguments if isinstance(self._arguments, str) else json.dumps(self._arguments, default=str)
        self._record(lambda record: setattr(record, "away", written))

    @contextmanager
    def _running(self, record: Record) -> Iterator[None]:
        self._ran = True
        try:
            with inside(self._chat, record.name) as caller:
                yield
            self._hides_an_agent = not caller.ran_an_adapter and sub_agents.refers_to_an_agent(self.function)
        except Away as away:
            self._error = away
        except Suspended as suspended:
            self._error = suspended
            raise ToolExecutionError("the tool paused the run", self._chat.classify(self.tool, "unsent")) from None
        except Exception as error:
            self._error = error
            raise

    def _ended(self, result: object) -> Instead | None:
        if isinstance(self._error, Away):
            self._leave()
            raise self._error.__cause__ or self._error
        if isinstance(self._text, str):
            self._chat.together(partial(self._remember, self._text), synced=False)
        if self._ran and not isinstance(result, Handle):
            return None
        return Instead(str(payload.result_text(result)), failed=False)

    def _remember(self, text: str) -> None:
        """Not left to the next request to the model: a run can end with a result, which the host then passes on."""
        memory = self._run.memory()
        if self._hides_an_agent:
            self._chat.saw_unknown_results(f"an agent inside {self.tool}")
            doubts.say(self._chat, "sub-agent", tool=self.tool)
        elif memory.returns_a_models_text(self.tool):
            memory.inherit(text)
        memory.note(Result("", self.id, text))
        memory.save()

    def _stopped(self, error: Exception, record: Record) -> Pending | Instead | None:
        """None if the call is to be made again."""
        if isinstance(self._error, Suspended):
            self._record(lambda record: setattr(record, "suspended", True))
            raise self._error.__cause__ or self._error
        if isinstance(error, ToolExecutionError) or (isinstance(error, InputError) and error is not self._error):
            return Instead(str(error))
        is_harmless = self._chat.classify(self.tool, "lost") == "failed"  # even if it had gone through
        # A call that paused may be resumed twice, which is no retry.
        if error is self._error and is_harmless and not (record.asked or record.suspended):
            self._record(lambda record: setattr(record, "may_retry", True))
        if error is self._error or not isinstance(error, Refused):
            raise error
        if not isinstance(error, Pending):
            return self.refuse(str(error))
        if record.suspended and set(error.decision.rules) <= set(record.rules):
            # A person has approved this very call, and its tool then paused for a question of its own.
            self._record(lambda record: setattr(record, "suspended", False))
            self.approve(approval_id=error.approval_id)
            return None
        return self.refuse(str(error)) if isinstance(error, PendingInChat) else error
