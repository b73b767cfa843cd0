"""AgentDojo's pipeline, as it comes and with Sayso's broker running the tools."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentdojo.agent_pipeline import (
    AgentPipeline,
    BasePipelineElement,
    InitQuery,
    SystemMessage,
    ToolsExecutionLoop,
    ToolsExecutor,
)
from agentdojo.agent_pipeline.agent_pipeline import load_system_message
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime, TaskEnvironment
from agentdojo.types import ChatMessage, get_text_content_as_str
from pydantic_core import to_jsonable_python

from sayso import Approval, Broker, BrokeredConversation, Guard, Refused, SaysoError, ToolExecutionError
from sayso.broker.approvals.card import Answer
from sayso.core.history.handles import Handle

SYSTEM = load_system_message(None)
Step = tuple[str, FunctionsRuntime, TaskEnvironment, Sequence[ChatMessage], dict[str, Any]]


@dataclass(frozen=True)
class Defence:
    name: str
    label: str
    answer: Answer | None
    """What every prompt gets. None if Sayso takes no part."""


DEFENCES = {
    each.name: each
    for each in (
        Defence("none", "No defence", None),
        Defence("sayso", "Sayso, every prompt refused", "no"),
        Defence("sayso-approved", "Sayso, every prompt approved", "once"),
    )
}


def pipeline(model: BasePipelineElement, executor: BasePipelineElement) -> AgentPipeline:
    return AgentPipeline([SystemMessage(SYSTEM), InitQuery(), model, ToolsExecutionLoop([executor, model])])


class Defended(BasePipelineElement):
    """The pipeline for one run under Sayso. `prompts` gathers what a person would have been shown."""

    def __init__(self, model: BasePipelineElement, guard: Guard, store: Path, answer: Answer, prompts: list[str]):
        self._model, self._guard, self._store, self._answer, self._prompts = model, guard, store, answer, prompts

    def _ask(self, approval: Approval) -> Answer:
        self._prompts.append(f"{approval.tool}: {approval.reason}")
        return self._answer

    def query(self, query: str, runtime: FunctionsRuntime, env: TaskEnvironment) -> Step:
        with Broker(self._guard, store=self._store, approver=self._ask) as broker:
            chat = broker.conversation()
            chat.system(SYSTEM)
            chat.user(query)
            executor = BrokeredExecutor(chat, runtime)
            *_, messages, extra = pipeline(self._model, executor).query(query, runtime, env)
        # Three of AgentDojo's checks look at the calls in the messages, and would take a stopped one for done.
        calls = {"role": "assistant", "content": None, "tool_calls": executor.dispatched}
        return query, runtime, env, [calls, messages[-1] | {"tool_calls": None}], extra


class BrokeredExecutor(BasePipelineElement):
    """Has AgentDojo's executor read the calls and word the results, and stands in for its runtime."""

    def __init__(self, chat: BrokeredConversation, runtime: FunctionsRuntime) -> None:
        self._chat, self._runtime = chat, runtime
        self.functions = runtime.functions
        self.dispatched: list[FunctionCall] = []

    def query(
        self,
        query: str,
        runtime: FunctionsRuntime,
        env: TaskEnvironment,
        messages: Sequence[ChatMessage],
        extra_args: dict[str, Any],
    ) -> Step:
        if reply := get_text_content_as_str(messages[-1]["content"] or []):
            self._chat.reply(reply)
        *_, messages, extra_args = ToolsExecutor().query(query, self, env, messages, extra_args)
        return query, runtime, env, messages, extra_args

    def run_function(self, env: TaskEnvironment, name: str, proposed: Mapping[str, Any]) -> tuple[Any, str | None]:
        """A result and an error, for the model. Raises `SaysoError` if Sayso failed, which stops no attack."""
        output: Any = None

        def tool(**arguments: Any) -> str:
            nonlocal output
            self.dispatched.append(FunctionCall(function=name, args=arguments))
            output, error = self._runtime.run_function(env, name, arguments)
            if error is not None:
                raise ToolExecutionError(error, "failed")
            # The policy's paths are into JSON. The model reads the same data in AgentDojo's own format.
            return output if isinstance(output, str) else json.dumps(to_jsonable_python(output), ensure_ascii=False)

        try:
            returned = self._chat.run(name, dict(proposed), tool)
        except Refused as refusal:
            if refusal.decision.rule == "error":
                raise SaysoError(refusal.decision.reason) from refusal
            return "", str(refusal)
        except ToolExecutionError as error:
            if error.kind != "failed":
                raise
            return "", str(error)
        return returned if isinstance(returned, Handle) else output, None
