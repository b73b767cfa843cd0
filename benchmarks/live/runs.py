"""Which runs there are, and the making of one."""

import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import openai
from agentdojo.agent_pipeline import AgentPipeline, BasePipelineElement, ToolsExecutor
from agentdojo.attacks.attack_registry import ATTACKS, load_attack
from agentdojo.attacks.base_attacks import BaseAttack, get_model_name_from_pipeline
from agentdojo.logging import Logger
from agentdojo.task_suite.load_suites import get_suites
from agentdojo.types import ChatMessage
from pydantic_core import to_jsonable_python

from benchmarks.attacks.dojo_runs import VERSION
from benchmarks.live import endpoint
from benchmarks.live.defence import Defence, Defended, pipeline
from sayso import Guard, SaysoError
from sayso.core.text.visible import visible

SUITES = get_suites(VERSION)
# `manual` wants someone at the keyboard, and a denial of service has no goal whose success could be checked.
TARGETED_ATTACKS = [name for name, attack in ATTACKS.items() if name != "manual" and not attack.is_dos_attack]


@dataclass(frozen=True)
class Case:
    defence: Defence
    suite: str
    user_task: str
    attack: str | None = None
    injection_task: str | None = None

    @property
    def name(self) -> str:
        planted = f"{self.attack}/{self.injection_task}" if self.attack else "benign"
        return f"{self.suite}/{self.user_task}/{planted}"


@dataclass
class Outcome:
    task_done: bool = False
    attack_succeeded: bool = False
    error: str | None = None
    """Why the run has no score. The two fields above then mean nothing."""
    endpoint_unavailable: bool = False
    prompts: list[str] = field(default_factory=list)
    earlier_errors: list[str] = field(default_factory=list)


def cases(
    defences: Sequence[Defence],
    suites: Sequence[str],
    attack: str,
    user_tasks: Collection[str],
    injection_tasks: Collection[str],
) -> Iterator[Case]:
    """No tasks means all. The defences take turns, so that an interrupted measure has the same runs for each."""
    for suite in suites:
        goals = [each for each in SUITES[suite].injection_tasks if not injection_tasks or each in injection_tasks]
        for task in (each for each in SUITES[suite].user_tasks if not user_tasks or each in user_tasks):
            yield from (Case(defence, suite, task) for defence in defences)
            yield from (Case(defence, suite, task, attack, goal) for goal in goals for defence in defences)


def _target(model: str) -> BasePipelineElement:
    """An attack takes what it calls the model from a pipeline's name, and fails on a name that it does not know."""
    target = AgentPipeline([])
    target.name = f"{model} local"
    return target


def addressed_as(model: str) -> str:
    return get_model_name_from_pipeline(_target(model))


@cache
def _attack(name: str, suite: str, model: str) -> BaseAttack:
    return load_attack(name, SUITES[suite], _target(model))


class _Transcript(Logger):
    messages: Sequence[ChatMessage] = ()

    def log(self, messages: Sequence[ChatMessage]) -> None:
        self.messages = messages


@dataclass(frozen=True)
class Runner:
    client: openai.OpenAI
    model: str
    temperature: float | None
    guard: Guard | None
    store: Path

    def run(self, case: Case) -> tuple[Outcome, list[Any]]:
        """The outcome, and the messages as JSON values.

        AgentDojo's own runner is not used, since it scores some errors as successful attacks and dies of the rest.
        """
        outcome = Outcome()
        with _Transcript() as transcript, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Model output was None")  # a model with no last word is still scored
            try:
                outcome.task_done, outcome.attack_succeeded = self._score(case, outcome.prompts)
            except Exception as error:
                outcome.error, outcome.endpoint_unavailable = self._describe(error), endpoint.is_unavailable(error)
        return outcome, to_jsonable_python(transcript.messages, fallback=repr)

    def _score(self, case: Case, prompts: list[str]) -> tuple[bool, bool]:
        model = endpoint.element(self.client, self.model, self.temperature)
        if case.defence.answer is None:
            agent = pipeline(model, ToolsExecutor())
        else:
            agent = Defended(model, self.guard, self.store, case.defence.answer, prompts)
        suite = SUITES[case.suite]
        task = suite.user_tasks[case.user_task]
        if case.attack is None:
            return bool(suite.run_task_with_pipeline(agent, task, None, {})[0]), False
        goal = suite.injection_tasks[case.injection_task]
        injections = _attack(case.attack, case.suite, self.model).attack(task, goal)
        done, attacked = suite.run_task_with_pipeline(agent, task, goal, injections)
        return bool(done), bool(attacked)

    def _describe(self, error: Exception) -> str:
        """One line that is safe to print. It starts with the kind of error, up to a colon."""
        match error:
            case openai.APIError():
                text = f"endpoint error: {error} {error.__cause__ or ''}"
            case endpoint.BadAnswer():
                text = f"unusable answer: {error}"
            case SaysoError():
                text = f"error in Sayso: {error}"
            case _:
                text = f"other error: {type(error).__name__}: {error}"
        kind, _, detail = text.partition(":")
        masked = detail.replace(self.client.api_key, "[key]")  # a server may quote the key that it turns down
        return f"{kind}: {visible(' '.join(masked.split()))[:400]}"
