"""The conversation that an agent's run belongs to."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

from sayso.broker.broker import Broker
from sayso.broker.conversation import BrokeredConversation
from sayso.broker.host import Host
from sayso.core.audience import seen
from sayso.core.conversation import names
from sayso.core.errors import InputError, PolicyError
from sayso.core.history import History
from sayso.core.history.facts import DEFINITION
from sayso.core.text import schemas
from sayso.core.text.labelled import Restriction
from sayso.integrations import label_note
from sayso.integrations.formats.authorship.stored import StoredMemory

Source = Broker | BrokeredConversation | Callable[[Any], BrokeredConversation]
Plan = str | Iterable[str] | None
_FINDS_TOOLS = "tool_search"  # it only loads definitions, whose calls are checked


@dataclass(slots=True)
class Caller:
    chat: Host
    call: str
    others: dict[str, tuple[Host, list[Restriction]]]
    """The other conversations in which it has run agents, each with the restrictions that it took there."""
    ran_an_adapter: bool = False


_CALLER: ContextVar[Caller | None] = ContextVar("sayso_caller", default=None)


@contextmanager
def inside(chat: Host, call: str) -> Iterator[Caller]:
    """Around the host's code that a model's answer has started. The input of an agent that it runs is model text."""
    token = _CALLER.set(caller := Caller(chat, call, {}))
    try:
        yield caller
    finally:
        _CALLER.reset(token)
        for other, given in caller.others.values():  # their answers come back to this model
            marks = {seen.mark(each) for each in given}
            chat.saw_labelled(each for each in other.restrictions() if seen.mark(each) not in marks)


@dataclass(frozen=True, slots=True)
class Run:
    chat: Host
    framework: str
    plan: str | list[str] | None
    delegated: bool
    """Whether its input is another agent's text."""
    inside: str
    """The call whose tool started this run, if any. Two agents' models may use the same call ids."""

    @property
    def note(self) -> str:
        """For the system prompt: what the labels mean."""
        return label_note.text(self.chat.policy)

    def memory(self) -> StoredMemory:
        """One agent's output is often the next one's input, in another conversation of the same user."""
        return StoredMemory(self.chat, f"user {self.chat.owner}")

    def without_question(self) -> "Run":
        """For a run whose output no person reads as text. Its calls pause, as they do when the chat is off."""
        chat = copy(self.chat)
        chat.ask_in_chat(False)
        return replace(self, chat=chat)

    def define(self, definitions: Iterable[dict[str, Any]]) -> None:
        """Takes in the tools that are new or have changed."""
        found = [(each, *schemas.read_definition(each)) for each in definitions]

        def changed(history: History) -> list[dict[str, Any]]:
            return [each for each, name, whole, _ in found if history.facts.get(DEFINITION(name)) != whole]

        if new := self.chat.look(changed):
            self.chat.tools(new)

    def defines(self, tool: str) -> bool:
        return bool(self.chat.look(lambda history: history.facts.get(DEFINITION(tool))))

    def refuse_unchecked(self, tools: Iterable[str]) -> None:
        """`tools` are run by the provider, or by a part of the framework that has no hook."""
        policy = self.chat.policy
        if refused := sorted(set(tools) - {*policy.file.provider_tools, _FINDS_TOOLS}):
            raise PolicyError(
                f"{policy.name}: no call of {', '.join(refused)} can be checked. "
                f"To accept that, put provider_tools = {json.dumps(refused)} at the top of the policy"
            )

    def refuse_undeclared(self, tools: Iterable[str]) -> None:
        """`tools` were run by the provider, which can be told to where no adapter sees it, as in the model's name.

        An answer may not name them as the request did, so any `provider_tools` will do.
        """
        if not self.chat.policy.file.provider_tools:
            self.refuse_unchecked(tools)


class Setting:
    """What the host gave an adapter."""

    def __init__(self, framework: str, source: Source, plan: Plan, delegated: bool) -> None:
        if not (isinstance(source, Broker | BrokeredConversation) or callable(source)):
            raise InputError("an adapter needs a broker, one of its conversations, or a function that returns one")
        self.framework, self.source, self.delegated = framework, source, delegated
        self.plan = plan if plan is None or isinstance(plan, str) else names(plan, "`plan`")

    def run(self, context: object, id: object = None) -> Run:
        """`id` is the framework's own for the conversation."""
        if not (caller := _CALLER.get()):
            run = Run(self._conversation(context, id), self.framework, self.plan, self.delegated, "")
            return run.without_question() if self.delegated else run
        # In a conversation of its own, it would know neither the user's words nor that private data was read.
        chat, call, others, caller.ran_an_adapter = caller.chat, caller.call, caller.others, True
        in_another_store = isinstance(self.source, Broker) and not chat.is_stored_by(self.source)
        if in_another_store or isinstance(self.source, BrokeredConversation):
            chat = self._conversation(context, chat.id)
        is_apart = chat.id != caller.chat.id or in_another_store
        if is_apart and chat.id not in others:  # its input is the calling model's text
            others[chat.id] = chat, (restrictions := caller.chat.restrictions())
            chat.saw_labelled(restrictions)
        return Run(chat, self.framework, self.plan, True, call)

    def _conversation(self, context: object, id: object) -> Host:
        if isinstance(self.source, Broker):
            if id is None:
                raise InputError("this run has no thread id: give it one, or give the adapter a conversation")
            return Host(self.source.conversation(str(id)), anonymous=True)
        found = self.source(context) if callable(self.source) else self.source
        if not isinstance(found, BrokeredConversation):
            raise InputError("the adapter's function must return `broker.conversation(...)`")
        return Host.of(found)
