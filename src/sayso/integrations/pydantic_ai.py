"""Sayso as a capability of a Pydantic AI agent, which pauses with deferred tool approval."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from sayso.broker.approvals.card import Approval
from sayso.broker.errors import Pending
from sayso.core.errors import InputError
from sayso.integrations.formats import messages as roles
from sayso.integrations.formats.events import Call, Event, Outside, Reply, Result, System
from sayso.integrations.formats.node import Node
from sayso.integrations.frameworks import extra, history, provider_tools
from sayso.integrations.frameworks.run import Plan, Run, Setting, Source, inside
from sayso.integrations.frameworks.tool_call import Away, Instead, Suspended, ToolCall
from sayso.model.lane import Lane

with extra("pydantic-ai"):
    from pydantic_ai import FunctionToolset, RunContext, ToolDefinition
    from pydantic_ai.capabilities import AbstractCapability, CapabilityOrdering
    from pydantic_ai.exceptions import ApprovalRequired, CallDeferred, SkipToolExecution, ToolFailed
    from pydantic_ai.messages import (
        ModelMessage,
        ModelRequest,
        ModelResponse,
        NativeToolCallPart,
        NativeToolReturnPart,
        SystemPromptPart,
        TextContent,
        TextPart,
        ToolCallPart,
        ToolReturn,
        ToolReturnPart,
        UserPromptPart,
    )
    from pydantic_ai.models import ModelRequestContext

__all__ = ["Sayso"]


class Sayso(AbstractCapability[Any]):
    """Puts every tool call of an agent through the broker.

    Args:
        conversation: a broker, which then keeps a conversation for each `conversation_id`; one conversation; or a
            function from the `RunContext` to one.
        plan: as in `user`, for each message of the user's.
        delegated: the agent's prompt is another agent's text, and not the user's.
        filter_reply: whether an output that is text goes through the reply filter, with its handles expanded.
    """

    id: str | None = "sayso"
    """One that is given to a run then replaces the agent's."""
    current_run: Run
    _given: list[Event] | None = None

    def __init__(
        self, conversation: Source, *, plan: Plan = None, delegated: bool = False, filter_reply: bool = True
    ) -> None:
        super().__init__()
        self._setting, self._filters = Setting("pydantic-ai", conversation, plan, delegated), filter_reply

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    @classmethod
    def combine(cls, capabilities: Sequence[AbstractCapability[Any]]) -> AbstractCapability[Any]:
        raise InputError("an agent takes one `Sayso`")

    def get_ordering(self) -> CapabilityOrdering:
        return CapabilityOrdering(position="innermost")

    def get_instructions(self) -> Any:
        return self.current_run.note if hasattr(self, "current_run") else None

    async def for_run(self, ctx: RunContext[Any]) -> "Sayso":
        own = copy(self)
        own.current_run = await asyncio.to_thread(self._setting.run, ctx, ctx.conversation_id)
        return own

    async def before_run(self, ctx: RunContext[Any]) -> None:
        # Read now, before a history processor can add to it, and told only after any resumed call has run.
        self._given = list(_events(ctx.messages))
        if ctx.prompt is not None:
            self._given += _prompt(ctx.prompt, f"the prompt of run {ctx.run_id}")

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        if (given := self._given) is not None:
            await asyncio.to_thread(history.begin, self.current_run, given)
            self._given = None
        return request_context

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        # The question is added to the output. Whoever reads a stream's events, or a structure, would never see it.
        is_text = request_context.model_request_parameters.output_mode == "text"
        if request_context.streaming or not (is_text and self._filters):
            self.current_run = self.current_run.without_question()
        return replace(request_context, messages=await asyncio.to_thread(_labelled, self.current_run, request_context))

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        await asyncio.to_thread(history.answered, self.current_run, _events([response]))
        self.current_run.refuse_undeclared(
            call.tool_name for call in response.parts if isinstance(call, NativeToolCallPart)
        )
        return response

    def _call(self, call: ToolCallPart) -> ToolCall:
        return ToolCall(self.current_run, call.tool_call_id, call.tool_name, call.args or {})

    async def after_tool_validate(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any]
    ) -> dict[str, Any]:
        """Here, so that a tool which needs approval of its own pauses once, and not at all if it is refused."""
        ours = self._call(call)
        if ctx.tool_call_approved:
            await asyncio.to_thread(ours.approve)
        ahead = await asyncio.to_thread(ours.release if tool_def.kind == "external" else ours.look_ahead)
        if isinstance(ahead, Approval):
            raise _pause(ahead)
        if ahead:
            raise ToolFailed(ahead.text)
        return args

    async def wrap_tool_execute(
        self, ctx: RunContext[Any], *, call: ToolCallPart, tool_def: ToolDefinition, args: dict[str, Any], handler: Any
    ) -> Any:
        async def invoke(arguments: dict[str, Any]) -> tuple[Any, str]:
            given = args
            if arguments != call.args_as_dict():  # a handle was expanded, or a URL spelt as it was shown
                assert ctx.tool_manager
                validator = (ctx.tool_manager.tools or {})[call.tool_name].args_validator
                given = validator.validate_json(to_json(arguments), context=ctx.validation_context)
            try:
                output = await handler(given)
            except (ApprovalRequired, SkipToolExecution) as error:
                raise Suspended from error
            except CallDeferred as error:
                raise Away from error
            return output, _text(output)

        ours = self._call(call)
        ours.function = _function(ctx, call.tool_name)
        outcome = await ours.arun(invoke)
        if isinstance(outcome, Pending):
            raise _pause(await asyncio.to_thread(ours.pause, outcome.approval_id))
        if isinstance(outcome, Instead) and outcome.failed:
            raise ToolFailed(outcome.text)
        if outcome:
            return outcome.text
        if isinstance(output := ours.output, ToolReturn) and output.content:
            # This part reaches the model under the user's role.
            show, items = Lane(self.current_run.chat).show, _items(output.content)
            labelled = [show(call.tool_name, text) if (text := _typed(each)) else each for each in items]
            return replace(output, content=labelled)
        return output

    async def wrap_output_process(self, ctx: RunContext[Any], *, output_context: Any, output: Any, handler: Any) -> Any:
        """An output function is how this framework hands off, so an agent that it runs gets the model's text."""
        with inside(self.current_run.chat, f"the output of {ctx.run_id}"):
            return await handler(output)

    async def after_output_process(self, ctx: RunContext[Any], *, output_context: Any, output: Any) -> Any:
        if not (self._filters and isinstance(output, str)) or self.current_run.inside:
            return output
        answer = Lane(self.current_run.chat).stream()
        return await asyncio.to_thread(lambda: answer.feed(output) + ("" if ctx.partial_output else answer.close()))


def _function(ctx: RunContext[Any], name: str) -> object:
    """The host's own code for a tool, if it is a function."""
    tool = (ctx.tool_manager.tools or {}).get(name) if ctx.tool_manager else None
    toolsets: list[Any] = []
    if tool:
        tool.toolset.apply(toolsets.append)
    found = (each.tools[name] for each in toolsets if isinstance(each, FunctionToolset) and name in each.tools)
    return next((each.function for each in found), None)


def _pause(approval: Approval) -> ApprovalRequired:
    return ApprovalRequired({"approval": approval.id, "description": approval.text(approval.language)})


def _items(content: Any) -> list[Any]:
    return [content] if isinstance(content, str) else list(content)


def _typed(item: object) -> str | None:
    return item if isinstance(item, str) else item.content if isinstance(item, TextContent) else None


def _text(output: Any) -> str:
    """What the model would read of a tool's result."""
    value, more = (output.return_value, output.content or ()) if isinstance(output, ToolReturn) else (output, ())
    return "\n".join([ToolReturnPart("", value).model_response_str(), *filter(None, map(_typed, _items(more)))])


def _prompt(content: Any, place: str) -> Iterator[Event]:
    node, parts = Node({}, place), []
    for item in _items(content):
        metadata = getattr(item, "metadata", None)
        if (text := _typed(item)) is not None:
            parts.append(
                {"type": "text", "text": text, "pasted": isinstance(metadata, dict) and metadata.get("pasted")}
            )
        elif url := getattr(item, "url", None):
            parts.append({"type": "text", "text": url, "pasted": True})
    return roles.user(node, list(map(node.holding, parts)))


def _events(messages: Iterable[ModelMessage]) -> Iterator[Event]:
    last_run = None
    for index, message in enumerate(messages):
        # Tools and capabilities speak under the user's role too, but never at the start of a run.
        opens_run, last_run = message.run_id is None or message.run_id != last_run, message.run_id
        has_results = any(isinstance(part, ToolReturnPart) for part in message.parts)
        yield from roles.reply(f"messages[{index}]", [p.content for p in message.parts if isinstance(p, TextPart)])
        for at, part in enumerate(message.parts):
            place = f"messages[{index}].parts[{at}]"
            if isinstance(part, UserPromptPart) and opens_run and not has_results:
                yield from _prompt(part.content, f"the prompt of {part.timestamp.isoformat()}")
            else:
                yield from _other_part(part, place)


def _other_part(part: object, place: str) -> Iterator[Event]:
    match part:
        case UserPromptPart():
            yield Reply(place, "\n".join(filter(None, map(_typed, _items(part.content)))))
        case SystemPromptPart():
            yield System(place, part.content)
        case ToolCallPart():
            yield Call(place, part.tool_call_id, part.tool_name, part.args_as_json_str())
        case ToolReturnPart():
            text = part.model_response_str(wrap_if_error=False)
            yield Result(place, part.tool_call_id, text, part.outcome != "success", part.tool_name)
        case NativeToolCallPart():
            yield Reply(place, part.args_as_json_str())
        case NativeToolReturnPart():
            yield Outside(place, part.model_response_str())
        case _ if not isinstance(part, TextPart) and isinstance(content := getattr(part, "content", 0), str):
            yield Reply(place, content)  # thinking, or a summary of the history


def _labelled(run: Run, request: ModelRequestContext) -> list[ModelMessage]:
    """The messages as the model gets them. The run's history keeps the results as they are."""
    parameters = request.model_request_parameters
    settings = {**(request.model.settings or {}), **(request.model_settings or {})}
    run.refuse_unchecked([*provider_tools.in_settings(settings), *(tool.kind for tool in parameters.native_tools)])
    tools = [
        {"name": tool.name, "description": tool.description or "", "parameters": tool.parameters_json_schema}
        for tool in parameters.function_tools
    ]
    instructions = [System("the instructions", part.content) for part in parameters.instruction_parts or ()]
    labels = history.show(run, [*instructions, *_events(request.messages)], tools)

    def shown(part: Any, place: str) -> Any:
        if not (label := labels.get(place)):
            return part
        # The framework reads back the results of its own tools, such as its tool search.
        if type(part) is not ToolReturnPart:
            label.do_without()
            return part
        return replace(part, content=[label.text, *part.files] if part.files and not label.alone else label.text)

    return [
        replace(message, parts=[shown(part, f"messages[{index}].parts[{at}]") for at, part in enumerate(message.parts)])
        if isinstance(message, ModelRequest)
        else message
        for index, message in enumerate(request.messages)
    ]
