"""A conversation whose calls go through the broker."""

import functools
import inspect
from collections.abc import Callable, Iterable
from secrets import token_hex
from typing import Any, ParamSpec, TypeVar, overload

from sayso.broker import ingestion, task
from sayso.broker.approvals import questions
from sayso.broker.calls import decorator, gate, quarantine, resources, signatures
from sayso.broker.calls.execution import Execution
from sayso.broker.context import Context
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.core import judge
from sayso.core.calls import Call
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import History, scope
from sayso.core.history.handles import Handle
from sayso.core.policy import Policy
from sayso.core.request.pasted import Pasted
from sayso.core.request.route import Route
from sayso.core.text import payload
from sayso.core.text.labelled import Labelled, union

P = ParamSpec("P")
R = TypeVar("R")


class BrokeredConversation:
    """Get one from `Broker.conversation`. It holds no state but its `epoch`, so it is cheap to open again anywhere.

    `user`, `route`, `system`, `reply`, `tools`, `result` and `check` are those of `Conversation`, on the store. They
    raise `StoreError` if it is down, except `check`, which denies.
    """

    def __init__(self, context: Context) -> None:
        self.context = context
        """For Sayso's own layers. It may change in any release."""
        self.id, self.profile = context.id, context.profile
        self._anonymous = self._fleeting = self._spare_approved = self._confirms = False  # see `Host`
        self._asks_in_chat = bool(context.policy.file.approvals.chat)

    @property
    def policy(self) -> Policy:
        return self.context.policy

    @property
    def epoch(self) -> int:
        """The task's epoch when this object was opened, or when it last advanced it. Its calls belong to that one."""
        return self.context.epoch

    @epoch.setter
    def epoch(self, epoch: int) -> None:
        self.context.epoch = epoch

    def look(self, question: Callable[[History], R]) -> R:
        """Answers a question from the history, which it must not change."""
        return self.context.look(question)

    # What happens.

    def user(
        self,
        *parts: str | Pasted,
        plan: str | Iterable[str] | None = None,
        draft: Iterable[str] | None = None,
        current_tab: tuple[str | int, str] | None = None,
    ) -> int:
        """A new request. It voids what is left of the one before, and returns the new epoch.

        `current_tab` is the id and the URL of the tab in front of the user. If they ask to post there, it becomes the
        task's, and its host a destination.

        A plain yes to Sayso's own question is no new request. It approves what was shown, and the epoch stays.
        """

        def step(stored: StoredConversation) -> int:
            heard, answered = questions.take_answer(stored, parts)
            if heard == "yes":
                ingestion.yes(stored, self.context, parts, plan)
                return stored.epoch
            ingestion.user(stored, self.context, parts, plan, draft, current_tab, heard)
            questions.note_language(stored, parts)
            return task.advance(stored, "active", spare_approved=self._spare_approved, spared=answered)

        self.epoch = epoch = self.context.step(step)
        return epoch

    def route(self) -> Route:
        return self.look(scope.current)

    def system(self, text: str) -> None:
        self.context.step(lambda stored: ingestion.system(stored, self.context, text))

    def reply(self, text: str, *, visible: bool = True) -> None:
        self.context.step(lambda stored: ingestion.reply(stored, self.context, text, visible))

    def tools(self, definitions: Iterable[object]) -> None:
        given = list(definitions)
        self.context.step(lambda stored: ingestion.tools(stored, self.context, given))

    def result(self, tool: str, arguments: object, output: object, *, error: bool = False) -> Any:
        """Text that the host fetched by itself for the model, such as retrieved documents, under a tool's name.

        Returns what the model may see: `output`, or its handle if the tool is quarantined.
        """
        return ingestion.result(self.context, tool, arguments, output, error, None)

    def remember(self, text: str, *, route: str = "host") -> None:
        """Puts on record a memory that the host writes by itself, such as a summary at the end of a conversation."""
        self.context.step(lambda stored: ingestion.remember(stored, self.context, text, route))

    # Quarantine.

    def hold(self, labelled: Labelled[Any]) -> Handle:
        """Puts a labelled value in quarantine, and returns its handle."""
        value = payload.Copier(payload.MAX_RESULT, convert=True).copy(labelled.reveal())

        def step(stored: StoredConversation) -> Handle:
            stored.make_way(value)
            return quarantine.hold(stored, union(value, [labelled]))

        return self.context.step(step)

    def held(self, handle: str) -> Labelled[Any]:
        """What a handle stands for. Raises `InputError` if it is not one of this conversation's."""
        if (found := self.look(lambda history: quarantine.find(history, handle))) is None:
            raise InputError("that is not one of this conversation's handles")
        return found

    # The task.

    def cancel(self) -> None:
        """The user stopped the task. Nothing runs until their next message, and its resources are freed."""
        self.epoch = self.context.step(lambda stored: task.advance(stored, "cancelled"))

    def take_over(self) -> None:
        """The user took the controls. Nothing runs until their next message; the task keeps its resources."""
        self.epoch = self.context.step(lambda stored: task.advance(stored, "taken_over"))

    def finish(self) -> None:
        """The task is done. Otherwise like `cancel`."""
        self.epoch = self.context.step(lambda stored: task.advance(stored, "finished"))

    def own(self, kind: str, name: str | int) -> None:
        """Gives this task a resource, such as a tab. Raises `InputError` if another task has it."""
        self.context.step(lambda stored: resources.own(stored, kind, name))

    def release(self, kind: str, name: str | int) -> None:
        """Frees a resource for other tasks."""
        self.context.step(lambda stored: resources.release(stored, kind, name))

    # Calls.

    def check(self, tool: str, arguments: object) -> Decision:
        try:
            request = gate.Request(
                self.policy, self.context.roles, quarantine.read(self.context, tool, arguments), "", self.epoch
            )
            return self.context.step(lambda stored: gate.check(stored, request), write=False)
        except Exception as error:
            return judge.failure(error)

    def run(
        self,
        tool: str,
        arguments: object,
        function: Callable[..., Any],
        *,
        call_id: str | None = None,
        epoch: int | None = None,
        timeout: float | None = None,
        definition: str | None = None,
    ) -> Any:
        """Checks a call, gets it approved if need be, runs `function(**arguments)` and returns its result.

        A `call_id` runs once: seen again, it gives the recorded outcome. Pass the `epoch` that `user` returned if an
        older agent loop could still be using this object. An error from `function` is recorded, then raised.
        An approval is bound to `definition`, which by default is the function's name and parameters.

        Raises:
            Refused: it did not run, or its result came too late to use.
            Pending: it waits for a person.
            ToolExecutionError: it timed out, or its outcome is unknown.
        """
        if inspect.iscoroutinefunction(function):
            raise InputError("the tool is async: call it with `arun`")
        call = quarantine.read(self.context, tool, arguments)
        return self._execution(call, function, timeout, call_id, epoch, definition).run(function)

    async def arun(
        self,
        tool: str,
        arguments: object,
        function: Callable[..., Any],
        *,
        call_id: str | None = None,
        epoch: int | None = None,
        timeout: float | None = None,
        definition: str | None = None,
    ) -> Any:
        """`run` for async code. A `function` that is not async runs in a thread."""
        call = quarantine.read(self.context, tool, arguments)
        execution = self._execution(call, function, timeout, call_id, epoch, definition)
        return await execution.arun(function, is_async=inspect.iscoroutinefunction(function))

    @overload
    def tool(
        self, function: Callable[P, R], /, *, name: str | None = None, timeout: float | None = None
    ) -> Callable[P, R]: ...

    @overload
    def tool(
        self, /, *, name: str | None = None, timeout: float | None = None
    ) -> Callable[[Callable[P, R]], Callable[P, R]]: ...

    def tool(self, function: Any = None, /, *, name: str | None = None, timeout: float | None = None) -> Any:
        """Decorates a plain function, sync or async, so that each call of it goes through `run`.

        The policy knows it by `name`, which defaults to the function's.
        """
        if function is None:
            return functools.partial(self.tool, name=name, timeout=timeout)
        return decorator.guarded(
            function, name, self.context, lambda call: self._execution(call, function, timeout, bound=True)
        )

    def _request(self, call: Call, call_id: str | None, definition: str) -> gate.Request:
        if not isinstance(call_id, str | None):
            raise InputError("a call id must be text")
        roles, approver = self.context.roles, self.context.approver
        request = gate.Request(self.policy, roles, call, call_id or token_hex(6), self.epoch, definition)
        request.ttl, request.anonymous = approver.ttl if approver else None, self._anonymous
        request.confirmed = self._confirms
        request.chat_ttl = self.context.approval_ttl if self._asks_in_chat else None
        return request

    def _execution(
        self,
        call: Call,
        function: Callable[..., Any],
        timeout: float | None,
        call_id: str | None = None,
        epoch: int | None = None,
        definition: str | None = None,
        *,
        bound: bool = False,
    ) -> Execution:
        """`bound` says that Python has already fitted the arguments to the function."""
        if timeout is not None and not timeout > 0:
            raise InputError("`timeout` must be a positive number of seconds")
        parameters = signatures.signature(function)
        request = self._request(call, call_id, definition or signatures.definition(function, parameters))
        request.epoch, request.timeout = self.epoch if epoch is None else epoch, timeout
        request.malformed = None if bound else signatures.mismatch(parameters, call.arguments)
        return Execution(self.context, request, self.context.approver, self._fleeting, parameters)
