"""One call's way through the broker: the gate, a person if need be, the tool, the outcome.

The steps are written once, as a coroutine. For sync code each of its waits blocks, so it runs through with no loop.
"""

import asyncio
import inspect
import logging
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar, cast

from sayso.broker import ledger
from sayso.broker.approvals import approvals
from sayso.broker.approvals.card import Approval, Approver
from sayso.broker.calls import edits, files, invocation, outcome, signatures, tracing
from sayso.broker.calls.edits import Admitted, Edit
from sayso.broker.calls.gate import Dispatch, Request, Waiting
from sayso.broker.context import Context
from sayso.broker.errors import Pending, PendingInChat, Refused, StoreError, ToolExecutionError
from sayso.broker.ledger import Entry
from sayso.broker.store import stored_facts
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.broker.store.transaction import Transaction
from sayso.core import judge
from sayso.core.calls import resolve_ids
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import recording
from sayso.core.history.handles import Handle
from sayso.core.wording import Message, message_of

log = logging.getLogger("sayso")
T = TypeVar("T")
_ROUNDS = 3  # a call can need asking again, if its file or the conversation changed while the person decided
_POLL = 0.1
_SMALL = 1 << 16  # characters that can be indexed without holding up an event loop


def _pending(waiting: Waiting) -> Pending:
    return (PendingInChat if waiting.in_chat else Pending)(waiting.decision, waiting.approval.id)


@dataclass(slots=True)
class Execution:
    context: Context
    request: Request
    approver: Approver | None
    fleeting: bool = False
    parameters: inspect.Signature | None = None
    """Those of the function that will run, if Sayso is to call it."""
    report: invocation.Report = field(default_factory=invocation.Report)
    _edit: Edit | None = None
    """The person's edit, once `request` is for that and no longer for the model's call."""
    _blocks: bool = False
    _tool_error: BaseException | None = None

    def run(self, function: Callable[..., Any]) -> Any:
        return self._blocking(self.arun(function, is_async=False))

    async def arun(self, function: Callable[..., Any], *, is_async: bool) -> Any:
        with self._span() as note, invocation.making():
            admitted = await self._pass_gate(note)
            if not isinstance(admitted, Dispatch):
                return self._without_running(admitted)
            try:
                work = self._work(function, admitted)
                output = (
                    invocation.invoke(*work) if self._blocks else await invocation.ainvoke(*work, is_async=is_async)
                )
            except BaseException as error:
                self._tool_error = error
                await self._in_store(self._finish, admitted, None, error)
                raise
            if self._is_light and isinstance(output, str) and len(output) < _SMALL:
                return self._finish(admitted, output, None)
            return await self._in_store(self._finish, admitted, output, None)

    def begin(self) -> Dispatch:
        """For a call that another program will run."""
        with self._span() as note:
            admitted = self._blocking(self._pass_gate(note))
            if isinstance(admitted, Entry):
                raise ToolExecutionError("this call has been let through once already", "unknown")
            return admitted if isinstance(admitted, Dispatch) else cast(Dispatch, self._without_running(admitted))

    def preview(self) -> Approval | None:
        self._describe_files()
        stopped = self.context.step(lambda stored: edits.preview(stored, self.request, self._edit))
        if isinstance(stopped, Edit):
            self._take_up(stopped)
            return self.preview()
        if isinstance(stopped, Decision):
            raise Refused(stopped)
        return stopped.approval if stopped else None

    def _blocking(self, steps: Coroutine[Any, Any, T]) -> T:
        self._blocks = True
        try:
            steps.send(None)
        except StopIteration as finished:
            return cast(T, finished.value)
        except RuntimeError as error:
            if isinstance(self._tool_error, StopIteration) and error.__cause__ is self._tool_error:
                raise self._tool_error from None  # a coroutine cannot pass that one on as it is
            raise
        raise AssertionError("a blocking step waited for an event loop")

    async def _in_store(self, step: Callable[..., T], *arguments: Any) -> T:
        """A commit goes on though its caller is cancelled."""
        if self._blocks:
            return step(*arguments)
        return await asyncio.shield(self.context.store.in_thread(step, *arguments))

    @property
    def _is_light(self) -> bool:
        """Whether its commits skip the wait for the disk. They are then quicker than a trip to a thread."""
        call = self.request.call
        return (
            self.fleeting
            and self.context.store.engine.name == "sqlite"
            and call.tool.effect.only_looks
            and len(call.text) < _SMALL
            and not call.tool.files
        )

    async def _pass_gate(self, note: tracing.Note) -> Admitted:
        admitted = await self._try_gate(note)
        for _ in range(_ROUNDS):
            if not isinstance(admitted, Waiting) or admitted.in_chat or not self.approver:
                break
            if not await self._in_store(self._answered, admitted, await self._consult(admitted)):
                deadline = time.monotonic() + self.approver.wait
                while await self._in_store(self._still_waits, admitted, deadline):
                    await self._pause()
            admitted = await self._try_gate(note)
        return admitted

    async def _pause(self) -> None:
        if self._blocks:
            time.sleep(_POLL)
        else:
            await asyncio.sleep(_POLL)

    def _describe_files(self) -> None:
        """Anew each time, and outside the lock: a file can be large, and can change while a person decides."""
        try:
            self.request.files = files.describe(self.request.call)
        except ValueError as problem:
            self.request.malformed = message_of(problem)

    def _take_up(self, edit: Edit) -> None:
        """Its own card, if it needs one, stays out of the chat: a yes there would have the model repeat a call."""
        request = self.request
        try:
            call = resolve_ids(edit.of(request.policy, request.call), self.context.resolve)
        except Exception as error:
            raise self._failed(error) from error
        has_other_names = call.arguments.keys() != request.call.arguments.keys()
        malformed = signatures.mismatch(self.parameters, call.arguments) if has_other_names else None
        asking: dict[str, Any] = {"ttl": request.ttl or request.chat_ttl, "chat_ttl": None}
        self.request = replace(request, call=call, call_id=edit.call_id, malformed=malformed, **asking)
        self._edit = edit

    def _span(self) -> Any:
        return tracing.span(recording.label(self.request.policy, self.request.call.name), self.context.id)

    def _admit(self, note: tracing.Note) -> Admitted:
        request, admitted = self.request, None

        def step(stored: StoredConversation) -> Admitted | Edit:
            nonlocal admitted
            stored.make_way(request.call.text)
            admitted = edits.admit(stored, request, self._edit)
            if isinstance(admitted, Dispatch):
                ledger.take_up(admitted.id, admitted.event)
            return admitted

        def ahead(transaction: Transaction) -> None:
            stored_facts.ask_ahead(transaction, self.context.number, request.usual_facts)
            ledger.ask_ahead(transaction, self.context.salt, request.call_id)

        try:
            self._describe_files()
            admitted = self.context.step(step, synced=not self._is_light, ahead=ahead)
        except BaseException as error:
            if isinstance(admitted, Dispatch):  # the commit may have gone through, and nothing here will run it
                ledger.abandon(admitted.id, admitted.event)
            if not isinstance(error, Exception):
                raise
            raise self._failed(error) from error
        if isinstance(admitted, Edit):
            self._take_up(admitted)
            return self._admit(note)
        if not isinstance(admitted, Entry):
            decision = admitted if isinstance(admitted, Decision) else admitted.decision
            note("sayso.verdict", decision.verdict)
            note("sayso.rules", ",".join(decision.rules))
        return admitted

    async def _try_gate(self, note: tracing.Note) -> Admitted:
        if self._blocks or self._is_light:
            return self._admit(note)
        admitting = self.context.store.in_thread(self._admit, note)
        try:
            return await asyncio.shield(admitting)
        except asyncio.CancelledError:
            # The commit goes on in its thread. If it dispatched the call, say on record that the tool never started.
            (admitted,) = await asyncio.gather(admitting, return_exceptions=True)
            if isinstance(admitted, Dispatch):
                cancelled = ToolExecutionError("cancelled before it started", "not_delivered")
                await self._in_store(self._record, admitted, None, cancelled)
            raise

    def _failed(self, error: Exception, reason: Message | None = None) -> Refused:
        """Whatever goes wrong before dispatch, the call does not run."""
        request, decision = self.request, judge.failure(error)
        if reason := message_of(error) if isinstance(error, StoreError) else reason:
            decision = decision.because(reason)
        log.error("Sayso refused %s: %s", ascii(request.label), decision.reason)

        def record(stored: StoredConversation) -> None:
            where = {"call": ledger.identify(stored, request.call_id), "epoch": stored.epoch, "state": "refused"}
            call = {"tool": request.call.name, "call_id": request.call_id, "arguments": None}
            fields = decision.to_dict()
            grounds = {key: fields[key] for key in ("verdict", "rule", "rules", "reason", "reasons", "evidence")}
            stored.audit("decision", refusal := where | call | grounds | {"approval": None, "enforced": True})
            stored.note("call", refusal | {"call": None})

        if not isinstance(error, StoreError):
            with suppress(Exception):  # the refusal stands, and is in the host's log
                self.context.step(record)
        return Refused(decision)

    def _approver_failed(self, error: Exception) -> Refused:
        return self._failed(error, Message("broker.approver-raised", error=type(error).__name__))

    def _call_back(self, waiting: Waiting) -> Any:
        try:
            callback = self.approver and self.approver.callback
            return callback(deepcopy(waiting.approval)) if callback else None
        except Exception as error:
            raise self._approver_failed(error) from error

    async def _consult(self, waiting: Waiting) -> Any:
        if self._blocks:
            return self._call_back(waiting)
        answer = await invocation.off_the_loop(partial(self._call_back, waiting))
        try:
            return await answer if inspect.isawaitable(answer) else answer
        except Exception as error:
            raise await self._in_store(self._approver_failed, error) from error

    def _answered(self, waiting: Waiting, answer: Any) -> bool:
        """Records the callback's answer. False if it left that to someone else."""
        if answer is None or not self.approver:
            return False
        if inspect.iscoroutine(answer):
            answer.close()
            raise self._failed(TypeError(), Message("broker.approver-async"))
        try:
            approvals.answer(self.context.store, waiting.approval.id, answer, by=self.approver.name)
        except approvals.TooLate:
            return True  # the gate knows what became of it
        except InputError as error:
            raise self._failed(error, Message("broker.approver-invalid", problem=message_of(error))) from error
        except Exception as error:
            raise self._failed(error) from error
        return True

    def _still_waits(self, waiting: Waiting, deadline: float) -> bool:
        """Raises `Pending` once the time to wait is up."""
        try:
            status = approvals.get(self.context.store, waiting.approval.id).status
        except StoreError as error:
            raise self._failed(error) from error
        if status == "expired":
            raise Refused(waiting.decision.because(Message("broker.unanswered"), *waiting.decision.reasons))
        if status == "pending" and time.monotonic() >= deadline:
            raise _pending(waiting)
        return status == "pending"

    def _without_running(self, admitted: Waiting | Entry | Decision) -> Any:
        if isinstance(admitted, Entry):
            return outcome.replay(admitted)
        raise _pending(admitted) if isinstance(admitted, Waiting) else Refused(admitted)

    def _work(
        self, function: Callable[..., Any], dispatch: Dispatch
    ) -> tuple[Callable[[], Any], invocation.CurrentCall, invocation.Report, float | None]:
        request = self.request
        hashes = {file["path"]: file["sha256"] for file in request.files}
        which = self.context.id, request.call_id, dispatch.idempotency_key
        call = invocation.CurrentCall(*which, self.context.user, request.roles, hashes, edited=self._edit is not None)
        # A copy, so that a tool that changes its arguments cannot change how its result is read.
        return partial(function, **deepcopy(dispatch.arguments)), call, self.report, request.timeout

    def _record(self, dispatch: Dispatch, output: object, error: BaseException | None) -> Exception | Handle | None:
        def step(stored: StoredConversation) -> Exception | Handle | None:
            stored.make_way(output)
            for entry in self.report.entries:
                stored.audit(*entry)
            return outcome.record(stored, self.request, dispatch, output, error, self.report.url)

        def ahead(transaction: Transaction) -> None:
            keys = outcome.usual_facts(self.request.call, dispatch.event)
            stored_facts.ask_ahead(transaction, self.context.number, keys)

        try:
            return self.context.step(step, synced=not self._is_light, ahead=ahead)
        except BaseException as problem:
            # Unindexed, the result must not reach the model: the rules would not know that it had been read.
            ledger.abandon(dispatch.id, dispatch.event)
            if not isinstance(problem, Exception):
                raise
            cause = problem if isinstance(problem, StoreError) else type(problem).__name__
            log.error("Sayso could not record the outcome of %s: %s", ascii(self.request.label), cause)
            return ToolExecutionError("the call ran, but its outcome could not be recorded", "unknown")

    def _finish(self, dispatch: Dispatch, output: object, error: BaseException | None) -> Any:
        """What the caller gets in return for a call that succeeded."""
        instead = self._record(dispatch, output, error)
        if isinstance(instead, Exception) and (
            error is None or isinstance(error, Exception)
        ):  # an interrupt goes on up
            raise instead from None
        return output if instead is None else instead
