"""Answers one event of any coding agent: opens the policy and the store, finds the event's door, and fails closed."""

import os
from collections.abc import Callable, Container, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache

from sayso.broker.broker import Broker
from sayso.broker.errors import Pending, PendingInChat, Refused
from sayso.broker.host import Host, Workspace
from sayso.core.decision import Decision
from sayso.core.errors import SaysoError
from sayso.core.policy.folders import Surroundings
from sayso.core.text.language import Language
from sayso.core.text.visible import visible
from sayso.guard import Guard, read_policy, surroundings_of
from sayso.integrations.hooks.event import Event, read_event
from sayso.model import envelope

Verdict = tuple[str, str]
"""`ask` or `deny`, and the reason."""
Door = Callable[[Host, Event], Verdict | None]


def verdict_of(decision: Decision, language: Language = "en") -> Verdict:
    if decision.rule == "error":
        raise SaysoError(decision.reason)
    if decision.verdict == "deny":  # the model reads this one, and the user the other
        return "deny", str(decision.remedy)
    return "ask", visible(f"Sayso ({', '.join(decision.rules)}): {decision.why.text(language)}")


def begin_without_asking(
    host: Host,
    tool: str,
    arguments: object,
    call_id: str,
    workspace: Workspace | None = None,
    advice: Callable[[Decision], str] = lambda _: "",
) -> Verdict | None:
    """Begins a call where the client cannot ask, or cannot now. None lets it run; anything else is a `deny`.

    An `ask` is left in the store. If the agent has a `Chat`, the user gets Sayso's question when the turn ends.
    `advice` gives what to say besides, where it waits.
    """
    try:
        host.begin(tool, arguments, call_id, exact=True, workspace=workspace)
    except PendingInChat as pending:
        return "deny", f"{pending} If no question shows, the user {_way_out(pending)}{advice(pending.decision)}"
    except Pending as pending:
        return "deny", f"{pending} The user {_way_out(pending)}{advice(pending.decision)}"
    except Refused as refused:
        return "deny", verdict_of(refused.decision)[1] if refused.decision.verdict == "deny" else str(refused)
    return None


def _way_out(pending: Pending) -> str:
    return f"can run `sayso approvals approve {pending.approval_id}`, and try again."


@lru_cache(maxsize=8)
def _guard(text: str, name: str, around: Surroundings, environment: frozenset[tuple[str, str]]) -> Guard:
    """The arguments are all that a policy is made from, but for the packs. Its secrets come from the environment."""
    return Guard(text, name=name, around=around)


@dataclass(frozen=True, slots=True)
class Chat:
    """A client's own channels, by which Sayso's question reaches the user and their yes reaches the model."""

    turn_ends: Container[str]
    """The events after the model's last word. Shown any earlier, the question would not be what a yes answers."""
    to_user: Callable[[str, str], str]
    """From such an event's name and the question to what the agent reads. The user must be shown it."""
    prompts: Container[str]
    """The events that bring the user's message."""
    to_model: Callable[[str, str], str]
    """The same, for a note that the model gets with that message."""

    def after(self, name: str, host: Host) -> str:
        if name in self.turn_ends and (question := host.question()):
            printed = self.to_user(name, question.text)
            host.asked(question)
            return printed
        if name in self.prompts and (calls := host.approved_calls()):
            return self.to_model(name, envelope.approved(calls))
        return ""


@dataclass(frozen=True, slots=True)
class Agent:
    """All that is particular to one coding agent."""

    name: str
    doors: Mapping[str, Door]
    """By the event's name."""
    unread: Container[str]
    """The events that are known to bring no text and to guard nothing."""
    folders: Callable[[str], list[str]]
    """From the working folder to the project's."""
    protected: Callable[[str | None, list[str]], list[str]]
    """From the store and those folders to the files that keep the hook in force."""
    printed: Callable[[str, Verdict], str]
    """From an event's name and its verdict to what the agent reads."""
    ignores: Callable[[Event], bool] = lambda event: False
    """Whether an event is some other hook's to answer."""
    chat: Chat | None = None
    """None if a hook can show the user no text. What the client cannot ask about then needs `sayso approvals`."""

    translated: Callable[[Event], Event] = lambda event: event
    """Gives an event the fields that the runner and the doors read. `project_folders` take the place of its `cwd`."""
    passed: Callable[[str], str] = lambda name: ""
    """What the agent reads after an event of which Sayso has nothing to say."""

    def answer(self, policy: str, store: str | None, event: bytes, later: ExitStack | None = None) -> tuple[int, str]:
        """Exit status 0 and what to print, or 2 and what went wrong.

        Closing the store is left to `later`, if that is given. No commit depends on it, so no answer need wait for it.
        """
        try:
            read = self.translated(read_event(event))
            with ExitStack() as now:
                text = self._answer(policy, store, read, later or now)
            return 0, text or self.passed(read.optional("hook_event_name"))
        except SaysoError as error:
            return 2, "\n".join(map(visible, str(error).split("\n")))
        except Exception as error:  # its text could hold anything, and the model will read this
            return 2, f"it could not handle this event ({type(error).__name__})"

    def _answer(self, policy: str, store: str | None, event: Event, closing: ExitStack) -> str:
        if self.ignores(event) or (name := event.text("hook_event_name")) in self.unread:
            return ""
        if name not in self.doors:  # it may be one that guards something
            raise SaysoError(f"the event {name[:80]!r} is not one that this release knows")
        if not (session := event.text("session_id")):
            raise SaysoError("the event's `session_id` is empty")
        roots = event.fields.get("project_folders", [event.optional("cwd") or os.getcwd()])
        folders = [folder for root in roots for folder in self.folders(root)]
        around = surroundings_of(policy, folders, self.protected(store, folders))
        guard = _guard(read_policy(policy), str(policy), around, frozenset(os.environ.items()))
        broker = closing.enter_context(Broker(guard, store=store, approver="store"))
        # What waits for an approval in the store, such as a skill, is run again by a new message.
        host = Host(broker.conversation(f"{self.name}:{session}"), spare_approved=True)
        host.ask_in_chat(self.chat is not None)
        if verdict := self.doors[name](host, event):
            return self.printed(name, verdict)
        # An "allow" would skip the agent's own permission rules, so none is said.
        return self.chat.after(name, host) if self.chat else ""
