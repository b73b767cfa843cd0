"""One conversation: a door for each source of text, and the check.

The door decides the source. Nothing in the text can: not a `system:` header, an error code or a forged message.
"""

from collections.abc import Callable, Iterable
from threading import RLock
from typing import TypeVar

from sayso.core import consent, judge, request
from sayso.core.audience import users_word
from sayso.core.calls import Resolver, read_call, resolve_ids
from sayso.core.case import Case
from sayso.core.decision import Decision
from sayso.core.errors import InputError
from sayso.core.history import History, State, commands, recording, scope
from sayso.core.history.facts import DEFINITION, LAST_REPLY, NOT_RUN, PENDING, SCHEMA, MemoryFacts
from sayso.core.policy import Policy
from sayso.core.request import pasted, route
from sayso.core.request.pasted import Pasted
from sayso.core.request.route import Route
from sayso.core.text import payload, schemas

T = TypeVar("T")


def _text(text: object, what: str, limit: int = payload.MAX_RESULT) -> str:
    if not isinstance(text, str):
        raise InputError(f"{what} must be text, not {type(text).__name__}")
    try:
        payload.measure(text, limit)
    except InputError as error:
        raise InputError(f"{what} is {error}") from None
    return text


def names(given: Iterable[str], what: str) -> list[str]:
    """A list of tool or role names. One string is refused: it would be read letter by letter."""
    found = list(given) if isinstance(given, Iterable) and not isinstance(given, str | dict) else None
    if found is None or not all(isinstance(name, str) for name in found):
        raise InputError(f'{what} must be a list of names, as in ["a", "b"]')
    return found


def planned(policy: Policy, plan: str | Iterable[str]) -> list[str]:
    """The tools of a plan, given as a list or by its name in the policy."""
    if isinstance(plan, str):
        if plan not in (plans := policy.file.plans):
            raise InputError(f"`plan` must be a list of names, or one of the policy's plans: {list(plans)}")
        plan = plans[plan]
    return names(plan, "`plan`")


class Conversation:
    """Tell it what happens, in order, and ask it before each tool call. Get one from `Guard.conversation`.

    Every method but `check` and `call` raises `InputError` for input that is malformed or past a limit. Do not hand
    such input to the model.
    """

    def __init__(
        self, policy: Policy, roles: Iterable[str] = (), history: History | None = None, resolve: Resolver | None = None
    ) -> None:
        self._policy = policy
        self._roles = frozenset(names(roles, "`roles`"))
        self._history = history or History(MemoryFacts(), State())
        self._resolve = resolve
        self._lock = RLock()

    def user(
        self, *parts: str | Pasted, plan: str | Iterable[str] | None = None, draft: Iterable[str] | None = None
    ) -> None:
        """A message from the person. Wrap any part that they pasted or attached in `Pasted`.

        `plan` lists the only tools that may be called until their next message, or names such a list in the policy.
        `draft` is a model's guess at that list: a change outside it asks, and it permits nothing.
        """
        drafted = None if draft is None else names(draft, "`draft`")
        tools = None if plan is None else planned(self._policy, plan)
        # A full stop keeps a marker on one side of a pasted part from reaching a value on the other.
        own = "\n".join(" . " if isinstance(part, Pasted) else _text(part, "a user message") for part in parts)
        typed, unmarked = pasted.split(_text(own, "a user message", payload.MAX_MESSAGE))
        marked = [_text(part.text, "pasted text") for part in parts if isinstance(part, Pasted)]
        clauses = request.read(typed, self._policy.sites if self._policy.routes else None)
        routed = route.read(clauses, self._policy.sites) if self._policy.routes else Route()
        with self._lock:
            history, state = self._history, self._history.state
            state.turn += 1
            state.plan, state.draft, state.opens, state.private_opens = tools, drafted, 0, 0
            reply = history.facts.get(LAST_REPLY()) if self._policy.has_shell else None
            consent.take_message(self._policy, history, clauses)
            routed = scope.completed(self._policy, history, clauses) or routed
            if self._policy.has_shell:
                commands.take_message(self._policy, history, typed, clauses, reply)
            scope.keep(history, routed)
            if self._policy.has_readers:
                users_word.take_message(history, typed, clauses)
            origin = history.origin("outside", f"text pasted in user message {state.turn}")
            history.read(outside := "\n".join([unmarked, *marked]), origin)
            scope.keep_manuscript(history, routed, outside)

    def route(self) -> Route:
        """The sites and the account that the user's current message names or completes. No other text changes them."""
        return self.look(scope.current)

    def system(self, text: str) -> None:
        """The system prompt. It shows URLs but vouches for nothing, because hosts put retrieved text there."""
        with self._lock:
            origin = self._history.origin("system", "the system prompt")
            self._history.read(_text(text, "a system prompt"), origin, may_recall=True)

    def reply(self, text: str, *, visible: bool = True) -> None:
        """What the model wrote. The user's next message may say yes to the last reply.

        Pass `visible=False` for text that they do not see: reasoning, a summary of the history, a recalled memory.
        """
        with self._lock:
            self._history.wrote(_text(text, "a reply"), self._history.origin("model", "the model's reply"))
            if visible and text.strip():
                consent.take_reply(self._history, text)

    def tools(self, definitions: Iterable[object]) -> None:
        """Tool definitions, as OpenAI, Anthropic or MCP write them.

        Calls are then held to their schemas. Their descriptions are outside text.
        """
        found = [schemas.read_definition(definition) for definition in definitions]
        with self._lock:
            for name, whole, schema in found:
                self._history.facts.put(SCHEMA(name), schema)
                self._history.facts.put(DEFINITION(name), whole)
                self._history.read(
                    whole, self._history.origin("outside", f"the definition of {recording.label(self._policy, name)}")
                )

    def check(self, tool: str, arguments: object) -> Decision:
        """Decides on a call, given its arguments as an object or as JSON text. Changes nothing, and never raises."""
        with self._lock:
            try:
                return judge.decide(self._case(tool, arguments))
            except Exception as error:
                return judge.failure(error)

    def call(self, tool: str, arguments: object, *, call_id: str, approved: bool = False) -> Decision:
        """Decides on a call like `check`, and counts it as made.

        Use it when calls run side by side, so that each is judged knowing of the others. `approved` says that a person
        said yes to it, which refills the link budget. Pass the same `call_id` to `result`.
        """
        with self._lock:
            try:
                name = recording.label(self._policy, tool, call_id)
                decision, event = self._make(self._case(tool, arguments), name, approved)
                facts, pending = self._history.facts, PENDING.within(call_id)(tool)
                facts.put(pending, [*(facts.get(pending) or ()), event])  # some models give every call one id
            except Exception as error:
                return judge.failure(error)
            return decision

    def result(
        self,
        tool: str,
        arguments: object,
        output: object,
        *,
        call_id: str | None = None,
        error: bool = False,
        unseen: bool = False,
    ) -> None:
        """A call that ran, and what it returned: text, JSON, or an exception.

        An `error` is outside text like any result, but holds no record. Pass `unseen` if the acting model gets nothing
        of it, as when it is quarantined: its readers then restrict no later call.
        """
        name = recording.label(self._policy, _text(tool, "a tool's name"), call_id)
        with self._lock:
            facts, pending = self._history.facts, PENDING.within(call_id)(tool)
            if call_id is not None and (waiting := facts.get(pending)):
                facts.put(pending, waiting[1:] or None)
                call, event = read_call(self._policy, tool, arguments), waiting[0]
            else:
                case = self._case(tool, arguments)
                call, (_, event) = case.call, self._make(case, name, approved=False)
            if remedy := facts.get(NOT_RUN(event)):
                if recording.is_remedy(output, remedy):
                    output, error, unseen = "", True, True  # so that what it quotes of the call shows nothing
                else:
                    recording.let_out(self._case(tool, arguments), name, event)  # the host ran it all the same
            recording.returned(self._policy, self._history, call, name, event, output, error, unseen=unseen)

    @property
    def policy(self) -> Policy:
        return self._policy

    def look(self, question: Callable[[History], T]) -> T:
        """Answers a question from the history, which it must not change."""
        with self._lock:
            return question(self._history)

    def _case(self, tool: str, arguments: object) -> Case:
        call = resolve_ids(read_call(self._policy, tool, arguments), self._resolve)
        return judge.prepare(self._policy, self._history, self._roles, call)

    def _make(self, case: Case, name: str, approved: bool) -> tuple[Decision, int]:
        try:
            decision = judge.decide(case)
        except Exception as error:
            decision = judge.failure(error)
        event = recording.proposed(case, decision, name)
        # A change that asked may yet be approved, and be read back before its own result comes.
        may_run = decision.allowed or approved or (decision.verdict == "ask" and case.call.tool.effect.changes)
        if not may_run:
            self._history.facts.put(NOT_RUN(event), decision.remedy)
        else:
            recording.let_out(case, name, event)
        if approved:
            recording.keep_approved_commands(case, name)
        recording.counted(case, decision, name, event, approved=approved)
        return decision, event
