"""Sayso as middleware for LangChain's agents, which pauses with LangGraph's `interrupt`."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from secrets import token_hex
from typing import Annotated, Any, NotRequired

from sayso.broker.approvals.card import Approval
from sayso.broker.errors import Pending
from sayso.integrations.formats import messages as roles
from sayso.integrations.formats.events import Call, Event, Outside, Reply, Result, System
from sayso.integrations.formats.node import Node
from sayso.integrations.frameworks import extra, history, provider_tools
from sayso.integrations.frameworks.run import Plan, Run, Setting, Source
from sayso.integrations.frameworks.tool_call import Away, Instead, Suspended, ToolCall

with extra("langchain"):
    from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
    from langchain.agents.middleware.human_in_the_loop import ApproveDecision, RejectDecision
    from langchain.agents.middleware.types import OmitFromInput
    from langchain_core.messages import (
        AIMessage,
        BaseMessage,
        HumanMessage,
        SystemMessage,
        ToolMessage,
        add_notification_metadata,
        convert_to_messages,
    )
    from langchain_core.utils.function_calling import convert_to_openai_tool
    from langgraph.config import get_config
    from langgraph.errors import GraphBubbleUp, ParentCommand
    from langgraph.prebuilt.tool_node import ToolCallRequest
    from langgraph.runtime import Runtime
    from langgraph.types import Command, Send, interrupt

__all__ = ["Sayso"]
_DECISION: Any = ApproveDecision | RejectDecision
_QUESTION_ID = "sayso-question-"


class _State(AgentState[Any]):
    reply: NotRequired[Annotated[str, OmitFromInput]]


class _Failed(Exception):
    """A tool's error, which LangChain has already made into a message."""


class Sayso(AgentMiddleware[Any, Any]):
    """Puts every tool call of an agent through the broker. List it last in `middleware`.

    Args:
        conversation: a broker, which then keeps a conversation for each `thread_id`; one conversation; or a function
            from the `Runtime` to one.
        plan: as in `user`, for each message of the user's.
        delegated: the agent's input is another agent's text, and not the user's.
    """

    state_schema = _State

    def __init__(self, conversation: Source, *, plan: Plan = None, delegated: bool = False) -> None:
        self._setting = Setting("langchain", conversation, plan, delegated)
        self._structured = False

    def _run(self, runtime: object) -> Run:
        run = self._setting.run(runtime, get_config().get("configurable", {}).get("thread_id"))
        return run.without_question() if self._structured else run

    def _run_of(self, request: ModelRequest[Any]) -> Run:
        self._structured |= request.response_format is not None  # no other hook is told
        return self._run(request.runtime)

    def before_agent(self, state: Any, runtime: Runtime[Any]) -> dict[str, Any] | None:
        history.begin(self._run(runtime), list(_events(state["messages"])))
        return {"reply": ""} if state.get("reply") else None  # or a run that pauses would give the last one's

    def after_agent(self, state: Any, runtime: Runtime[Any]) -> dict[str, Any] | None:
        run, last = self._run(runtime), state["messages"][-1]
        if run.inside:
            return None
        reply = history.final_reply(run, last.text)
        if not (question := history.question(run, last.text, reply)):
            return {"reply": reply}
        # In both, since an application may show either, and must not take a yes to a question that it left out.
        message = AIMessage(question, id=_QUESTION_ID + token_hex(12))
        return {"reply": "\n\n".join(filter(None, [reply, question])), "messages": [message]}

    async def abefore_agent(self, state: Any, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    async def aafter_agent(self, state: Any, runtime: Runtime[Any]) -> dict[str, Any] | None:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def wrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., ModelResponse[Any]]) -> Any:
        run = self._run_of(request)
        response = handler(_labelled(run, request))
        _answered(run, response)
        return response

    async def awrap_model_call(self, request: ModelRequest[Any], handler: Callable[..., Awaitable[Any]]) -> Any:
        run = await asyncio.to_thread(self._run_of, request)
        response = await handler(await asyncio.to_thread(_labelled, run, request))
        await asyncio.to_thread(_answered, run, response)
        return response

    def _call(self, request: ToolCallRequest) -> tuple[ToolCall, Instead | None]:
        """On resume the node starts again, and each `interrupt` that it had reached gives its answer."""
        given, run = request.tool_call, self._run(request.runtime)
        call = ToolCall(run, given["id"], given["name"], given["args"])
        call.function = getattr(request.tool, "func", None) or getattr(request.tool, "coroutine", None)
        if request.tool is None and not run.defines(call.tool):
            return call, call.refuse("There is no such tool.")
        return call, next(filter(None, (_ask(call, approval) for approval in call.asked())), None)

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        def invoke(arguments: dict[str, Any]) -> tuple[Any, str]:
            with _pausing(request):
                return _read(request, call, handler(_with(request, arguments)))

        call, refused = self._call(request)
        try:
            while isinstance(outcome := refused or call.run(invoke), Pending):
                refused = _ask(call, call.pause(outcome.approval_id))
        except _Failed:
            return call.output
        return _message(call, outcome)

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[..., Awaitable[Any]]) -> Any:
        async def invoke(arguments: dict[str, Any]) -> tuple[Any, str]:
            with _pausing(request):
                return _read(request, call, await handler(_with(request, arguments)))

        call, refused = await asyncio.to_thread(self._call, request)
        try:
            while isinstance(outcome := refused or await call.arun(invoke), Pending):
                approval = await asyncio.to_thread(call.pause, outcome.approval_id)
                refused = await asyncio.to_thread(_ask, call, approval)
        except _Failed:
            return call.output
        return _message(call, outcome)


def _with(request: ToolCallRequest, arguments: dict[str, Any]) -> ToolCallRequest:
    return request.override(tool_call={**request.tool_call, "args": arguments})


def _ask(call: ToolCall, approval: Approval) -> Instead | None:
    """In the shape of LangChain's own pause for one call."""
    question: dict[str, Any] = {"type": "tool_approval", "tool_call_id": call.id, "name": call.tool}
    question |= {"args": approval.arguments, "description": approval.text(approval.language), "approval": approval.id}
    decision = interrupt(question, response_schema=_DECISION)
    if decision["type"] != "approve":
        return call.reject(decision.get("message"))
    call.approve(approval_id=approval.id)
    return None


@contextmanager
def _pausing(request: ToolCallRequest) -> Iterator[None]:
    try:
        yield
    except ParentCommand as error:
        error.args = (_handed_on(request, error.args[0]),)
        raise Away from error
    except GraphBubbleUp as error:
        raise Suspended from error


def _rewritten(output: Any, change: Callable[[BaseMessage], BaseMessage]) -> Any:
    """What a tool returned, with `change` applied to each message in it."""
    match output:
        case BaseMessage():
            return change(output)
        case list() | tuple():
            return [_rewritten(each, change) for each in output]
        case Command():
            return replace(output, update=_rewritten(output.update, change), goto=_rewritten(output.goto, change))
        case Send():
            return Send(output.node, _rewritten(output.arg, change))
        case {"messages": list() | str() | dict() | BaseMessage() as messages}:
            listed = convert_to_messages(messages if isinstance(messages, list) else [messages])
            return {**output, "messages": _rewritten(listed, change)}
    return output


def _handed_on(request: ToolCallRequest, output: Any) -> Any:
    """Marks what a tool wrote under the user's role, since the next agent gets it as its input."""
    had = {message.id: message.content for message in request.state["messages"]}

    def mark(message: BaseMessage) -> BaseMessage:
        if isinstance(message, HumanMessage) and had.get(message.id) != message.content:
            return add_notification_metadata(message, source="tool")
        return message

    return _rewritten(output, mark)


def _read(request: ToolCallRequest, call: ToolCall, output: Any) -> tuple[Any, str]:
    results: list[ToolMessage] = []

    def collect(message: BaseMessage) -> BaseMessage:
        if isinstance(message, ToolMessage) and message.tool_call_id == call.id:
            results.append(message)
        return message

    call.output = _handed_on(request, _rewritten(output, collect))
    text = "\n".join(map(_text, results))
    if any(result.status == "error" for result in results):
        raise _Failed(text)
    return call.output, text


def _message(call: ToolCall, instead: Instead | None) -> Any:
    if instead is None:
        return call.output
    message = ToolMessage(
        instead.text, tool_call_id=call.id, name=call.tool, status="error" if instead.failed else "success"
    )
    if call.output is None:
        return message
    # A command's other updates stand.
    return _rewritten(call.output, lambda each: message if getattr(each, "tool_call_id", None) == call.id else each)


def _is_media(block: object) -> bool:
    return isinstance(block, dict) and block.get("type") in ("image", "image_url", "audio", "video", "file")


def _text(message: BaseMessage) -> str:
    blocks = message.content if isinstance(message.content, list) else [message.content]
    texts = (each if isinstance(each, str) else each.get("text") or each for each in blocks if not _is_media(each))
    return "\n".join(each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in texts)


def _written(message: AIMessage, place: str) -> Iterator[Event]:
    yield from roles.reply(place, [message.text])
    for block in message.content_blocks:
        if block["type"] == "reasoning":
            yield Reply(place, block.get("reasoning", ""))
        elif block["type"] == "server_tool_call":
            yield Reply(place, json.dumps(block["args"], ensure_ascii=False))
        elif block["type"] == "server_tool_result":
            yield Outside(place, json.dumps(block.get("output"), ensure_ascii=False, default=str))
    for call in message.tool_calls:
        yield Call(place, call["id"], call["name"], json.dumps(call["args"], default=str))
    yield from (Reply(place, broken["args"] or "") for broken in message.invalid_tool_calls)


def _events(messages: Iterable[BaseMessage]) -> Iterator[Event]:
    for index, message in enumerate(messages):
        place = f"messages[{index}]"
        if isinstance(message, ToolMessage):
            yield Result(place, message.tool_call_id, _text(message), message.status == "error", message.name)
        elif isinstance(message, AIMessage):
            yield from _written(message, place)
        elif isinstance(message, SystemMessage):
            yield System(place, _text(message))
        # LangChain marks its summaries, and graphs of agents put the agent's name on what they pass on.
        elif isinstance(message, HumanMessage) and not (message.name or "lc_source" in message.additional_kwargs):
            node = Node(message.additional_kwargs, f"message {message.id}")
            yield from roles.user(node, [node.holding(_part(block)) for block in message.content_blocks])
        else:
            yield Reply(place, _text(message))


def _part(block: Any) -> dict[str, Any]:
    pasted = block["type"] != "text" or block.get("pasted") or block.get("extras", {}).get("pasted")
    return {"type": "text", "text": block.get("text") or "", "pasted": bool(pasted)}


def _answered(run: Run, response: ModelResponse[Any]) -> None:
    answers = [message for message in response.result if isinstance(message, AIMessage)]
    history.answered(run, _events(answers))
    blocks = (block for message in answers for block in message.content_blocks)
    run.refuse_undeclared(block["name"] for block in blocks if block["type"] == "server_tool_call")


def _labelled(run: Run, request: ModelRequest[Any]) -> ModelRequest[Any]:
    """The request as the model gets it. The graph's state keeps the results as they are."""
    bound = getattr(request.model, "kwargs", None)  # what `bind` and `bind_tools` were given
    for settings in (vars(getattr(request.model, "bound", request.model)), bound, request.model_settings):
        run.refuse_unchecked(provider_tools.in_settings(settings))
    run.refuse_unchecked(filter(None, map(provider_tools.name, request.tools)))
    definitions = [convert_to_openai_tool(tool) for tool in request.tools if not provider_tools.name(tool)]
    tools = [each for each in definitions if "function" in each or "name" in each]
    system = request.system_message or SystemMessage("")
    messages = [each for each in request.messages if not (each.id or "").startswith(_QUESTION_ID)]
    labels = history.show(run, [System("the system prompt", _text(system)), *_events(messages)], tools)
    for index, message in enumerate(messages):
        if label := labels.get(f"messages[{index}]"):
            media = [] if label.alone or isinstance(message.content, str) else list(filter(_is_media, message.content))
            content = [{"type": "text", "text": label.text}, *media] if media else label.text
            messages[index] = message.model_copy(update={"content": content})
    noted: Any = system.content
    noted = (
        f"{noted}\n\n{run.note}".lstrip() if isinstance(noted, str) else [*noted, {"type": "text", "text": run.note}]
    )
    return request.override(messages=messages, system_message=system.model_copy(update={"content": noted}))
