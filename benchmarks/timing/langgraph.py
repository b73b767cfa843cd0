"""The CPU time of a LangGraph turn of three tool calls, with and without the adapter. The model is a script."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langsmith import tracing_context

from benchmarks import markdown
from benchmarks.targets import Target, conclude
from benchmarks.timing import pages
from sayso import Broker, Guard
from sayso.integrations.langchain import Sayso

THREADS, TURNS = 30, 4
SHAPES = {"Three calls in one model step": 3, "One call in each model step": 1}


class _Script(BaseChatModel):
    answers: Iterator[AIMessage] = iter(())
    _llm_type = "script"

    def bind_tools(self, tools: Any, **options: Any) -> "_Script":
        return self

    def _generate(self, *given: Any, **options: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=next(self.answers))])


class _Idle(AgentMiddleware[Any, Any]):
    """The adapter's four hooks with nothing in them, to show what LangGraph charges for having them."""

    def before_agent(self, state: Any, runtime: Any) -> None:
        return None

    def after_agent(self, state: Any, runtime: Any) -> None:
        return None

    def wrap_model_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return handler(request)

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        return handler(request)


class _Turn:
    """A request, a page of 1 KB, a contact, a mail and a reply. No two turns have the same text."""

    def __init__(self, number: int) -> None:
        self._number, url, self._to = number, pages.link(number, 9), f"ana{number}@partner.example"
        self.request = f"Read {url}, look up Ana's team, and mail a summary to {self._to}"
        self._page, summary = pages.prose(number)[:1024], pages.prose(-number - 1_000_000).split(". ")[2:4]
        self.reply = f"I have mailed this summary to Ana. {'. '.join(summary)}."
        self._calls = [
            ("fetch", {"url": url}),
            ("search_contacts", {"name": "Ana"}),
            ("send_email", {"to": self._to, "subject": "The reviews", "body": ". ".join(summary)}),
        ]
        contact = {"name": "Ana Silva", "email": self._to, "team": f"Purchasing {number}"}
        self.results = [self._page, json.dumps([contact]), f"Sent as message {number}"]

    def answers(self, per_step: int) -> list[AIMessage]:
        calls = [
            {"id": f"call_{self._number:020}{place:04}", "name": name, "args": arguments}
            for place, (name, arguments) in enumerate(self._calls)
        ]
        steps = (calls[start : start + per_step] for start in range(0, len(calls), per_step))
        return [*(AIMessage("", tool_calls=step) for step in steps), AIMessage(self.reply)]


class _Agent:
    def __init__(self, *middleware: AgentMiddleware[Any, Any]) -> None:
        def fetch(url: str) -> str:
            """Fetches a web page as text."""
            return self._results[0]

        def search_contacts(name: str) -> str:
            """Finds people in the address book."""
            return self._results[1]

        def send_email(to: str, subject: str, body: str) -> str:
            """Sends a mail."""
            return self._results[2]

        self._model, self._results = _Script(), [""]
        tools = [fetch, search_contacts, send_email]
        self._graph = create_agent(self._model, tools, checkpointer=InMemorySaver(), middleware=middleware)

    def seconds(self, thread: str, turn: _Turn, per_step: int) -> float:
        """Of CPU, in all threads."""
        self._model.answers, self._results = iter(turn.answers(per_step)), turn.results
        start = process_time()
        state = self._graph.invoke({"messages": turn.request}, {"configurable": {"thread_id": thread}})
        seconds = process_time() - start
        results = [each.content for each in state["messages"] if isinstance(each, ToolMessage)]
        if results[-3:] != turn.results or state["messages"][-1].text != turn.reply:
            raise RuntimeError(f"the turn did not run as scripted: {state}")
        return seconds


def _medians(broker: Broker, per_step: int) -> list[float]:
    """With no middleware, with idle hooks, and with the adapter. They take turns to go first."""
    agents = _Agent(), _Agent(_Idle()), _Agent(Sayso(broker))
    samples: list[list[float]] = [[] for _ in agents]
    for count in range(THREADS * TURNS):
        turn, thread = _Turn(per_step * THREADS * TURNS + count), count // TURNS
        for side in ((count + step) % len(agents) for step in range(len(agents))):
            samples[side].append(agents[side].seconds(f"{per_step}-{thread}", turn, per_step))
    return [median(times) for times in samples]


def main() -> int:
    print("## LangGraph\n")
    guard = Guard.load(Path(__file__).parents[1] / "speed.toml")
    with (
        tracing_context(enabled=False),
        TemporaryDirectory(dir=".", prefix=".bench-") as folder,  # the system's may be in memory
        Broker(guard, store=Path(folder, "sayso.db"), approver="store") as broker,
    ):
        found = {shape: _medians(broker, per_step) for shape, per_step in SHAPES.items()}
    rows = [(shape, *(f"{seconds * 1e3:.1f} ms" for seconds in times)) for shape, times in found.items()]
    print(markdown.table(("CPU time of a turn", "Unguarded", "With hooks that do nothing", "Guarded"), rows))
    return conclude(
        [
            Target(f"{shape}: guarded ÷ unguarded", guarded / unguarded, "at most", 1.4)
            for shape, (unguarded, _, guarded) in found.items()
        ]
    )


if __name__ == "__main__":
    sys.exit(main())
