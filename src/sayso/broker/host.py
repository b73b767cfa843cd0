"""The one interface for whatever hosts an agent: a framework, a coding agent's hook, a gateway, a proxy.

A host takes in each text by its door, begins a call, runs it, and ends it. `begin` is the call's first transaction and
`end` the second. They may be in different processes, so all that must last is in the store.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from sayso.broker import hosted_calls, ledger
from sayso.broker.approvals import approvals, questions
from sayso.broker.approvals.card import Answer, Approval
from sayso.broker.approvals.questions import Question
from sayso.broker.audit import reports, timeline
from sayso.broker.broker import Broker
from sayso.broker.calls import edits, failures, quarantine, twins, unseen_readers
from sayso.broker.calls.execution import Execution
from sayso.broker.calls.failures import Failure
from sayso.broker.calls.gate import Dispatch
from sayso.broker.calls.invocation import current_call, current_report, off_the_loop
from sayso.broker.conversation import BrokeredConversation
from sayso.broker.errors import Kind
from sayso.broker.hosted_calls import KnownCall
from sayso.broker.store import bookmarks, stored_conversation
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.core.audience import labels, seen
from sayso.core.calls import read_call
from sayso.core.errors import InputError
from sayso.core.history import recording
from sayso.core.history.facts import NOTE, REPORTABLE, Key
from sayso.core.history.handles import HANDLE, Handle
from sayso.core.policy import UNLISTED
from sayso.core.shell.workspace import Workspace
from sayso.core.text.labelled import Labelled, Restriction, union
from sayso.core.text.language import Language

__all__ = ["Failure", "Host", "Workspace", "current_call", "current_report", "off_the_loop"]

T = TypeVar("T")
_EXTERNAL = "_nothing(_)"  # what defines a tool that the host runs; stored approvals are bound to this spelling
_FIRST_NOTES = re.compile(r"proxy|(again|prompt|framework|read|typed|held):.*|written:.*:[0-9a-f]{24}", re.DOTALL)


def _note_key(key: str) -> Key[Any]:
    """Keeps notes apart from the facts that the rules read. The first release stored its own with no prefix."""
    return Key(key) if _FIRST_NOTES.fullmatch(key) else NOTE(key)


class Host(BrokeredConversation):
    """`chat`, for a program that has an agent loop of its own. The two share one epoch.

    Args:
        anonymous: Several people may be behind the conversation's `user`, so no grant may outlast it.
        fleeting: The conversation ends with its process. Reads then skip the wait for the disk.
        spare_approved: A new message leaves unused approvals standing, since only a message can resume a call.
        messages: False if no message of the user's will ever come, as behind a gateway. This stays on record.
        confirms: The caller of `run` is another process, whose retry has no call id to be known by. If this one dies
            between a send's success and `confirm`, a repeat asks.
    """

    def __init__(
        self,
        chat: BrokeredConversation,
        *,
        anonymous: bool = False,
        fleeting: bool = False,
        spare_approved: bool = False,
        messages: bool = True,
        confirms: bool = False,
    ) -> None:
        super().__init__(chat.context)
        self._anonymous, self._fleeting, self._spare_approved = anonymous, fleeting, spare_approved
        self._confirms = confirms
        if not messages:
            self.context.step(lambda stored: setattr(stored.history.state, "unheard", True))

    @classmethod
    def of(cls, chat: BrokeredConversation) -> "Host":
        """`chat` itself if it is a host already, so that it keeps its options."""
        return chat if isinstance(chat, Host) else cls(chat)

    @property
    def owner(self) -> str:
        """The `user` that the conversation was started for."""
        return self.context.user

    def is_stored_by(self, broker: Broker) -> bool:
        return broker.store is self.context.store

    # More doors.

    def hear(self, text: str, where: str, *, connector: bool = False) -> None:
        """Outside text that is not the result of a call. A `connector` is a server, which may recall memories."""

        def step(stored: StoredConversation) -> None:
            if connector:
                stored.read_from("connector", where)
            stored.hear(text, where, may_recall=connector)

        self.context.step(step)

    def saw_private(self, where: str) -> None:
        """The model has private data that came by no door, such as an attachment."""
        self.context.step(lambda stored: stored.hold_private(where))

    def saw_unknown_results(self, where: str) -> None:
        """The model has a past that Sayso did not see, in which any tool may have answered."""
        self.saw_private(where)
        self.saw_labelled(labels.of_tools(self.policy, self.policy.tools, where))

    def saw_labelled(self, restrictions: Iterable[Restriction]) -> None:
        """The model has learnt something of labelled data by no door, such as the answer to a question about it."""
        if given := list(restrictions):
            self.context.step(lambda stored: stored.restrict(given))

    def restrictions(self) -> list[Restriction]:
        """Who may read what the model has seen. Give them to `saw_labelled` of a conversation that gets its text."""

        def step(stored: StoredConversation) -> list[Restriction]:
            return [*seen.summary(stored.history), *unseen_readers.in_force(stored, self.policy)]

        return self.context.step(step, write=False)

    def wrote(self, text: str, where: str) -> None:
        """Text of a second model's, which is no reply. A URL that it made up is a model's, like any other."""

        def step(stored: StoredConversation) -> None:
            stored.history.step = 0  # the timeline does not keep it
            stored.history.wrote(text, stored.history.origin("model", where))

        self.context.step(step)

    # Quarantine.

    def is_handle(self, value: object) -> bool:
        """Whether it is one of this conversation's. A page can have the shape of one."""
        if not (isinstance(value, str) and HANDLE.fullmatch(value)):
            return False
        return self.look(lambda history: quarantine.find(history, value)) is not None

    def hold_result(self, tool: str, text: str, *, private: bool = False) -> Handle:
        """`hold`, for a tool's result that `end` gave no handle for. It is labelled as the policy says."""
        where, is_private = (
            f"the result of {recording.label(self.policy, tool)}",
            self.policy.tools.get(tool, UNLISTED).private,
        )
        restrictions = labels.of_tools(self.policy, [tool], where)
        return self.hold(Labelled(text, where, private=private or is_private, restrictions=restrictions))

    def hold_as(self, handle: str, labelled: Labelled[Any]) -> None:
        """`hold` for a JSON value, under the handle that it had in the conversation of which this one is a fork."""
        if not HANDLE.fullmatch(handle):
            raise InputError("that is not a handle")

        def step(stored: StoredConversation) -> None:
            earlier = quarantine.find(stored.history, handle)
            kept = labelled if earlier is None else union(labelled.reveal(), [labelled, earlier])
            quarantine.hold(stored, kept, handle)

        self.context.step(step)

    def hold_answer(self, answer: Labelled[Any], *, of: list[str], task: str) -> Handle:
        """`hold`, for the JSON value that a model made `of` some handles when it was given a `task`."""
        return self.context.step(lambda stored: quarantine.hold(stored, answer, of=of, task=task))

    # The audit log.

    def audit(self, kind: str, entry: dict[str, Any]) -> None:
        self.context.step(lambda stored: stored.audit(kind, entry))

    def report(self, id: str, note: str = "") -> None:
        """The model says that the data with this call id or origin gave it an instruction."""
        self.context.step(lambda stored: reports.report(stored, id, note))

    def reportable(self, origins: Iterable[str]) -> None:
        """Data with no call behind it is reported by its origin."""
        self.context.step(lambda stored: stored.facts.add(REPORTABLE.each(origins, True)))

    # Calls that the host runs.

    def begin(
        self,
        tool: str,
        arguments: object,
        call_id: str,
        *,
        exact: bool = False,
        asked_by: str = "",
        relayed: bool = False,
        wait: bool = True,
        workspace: Workspace | None = None,
    ) -> Dispatch:
        """Checks a call, gets it approved if need be, and commits it as sent. Run it with the `arguments` returned.

        Args:
            exact: The host cannot rewrite arguments, so a URL must be spelt as it was shown.
            asked_by: The name of a host that asks the person by itself. An `ask` then raises `Refused`, and `end`
                takes a result as the person's yes.
            relayed: The model gets no result before the host has called `end_turn`.
            wait: False leaves an `ask` in the store, and raises `Pending` at once.
            workspace: For a tool that runs a command line or writes files, what the host knows of where it runs.
                `end` remembers it.

        Raises:
            Refused, Pending: as `run` does.
            ToolExecutionError: this call id has been let through already, and must not run again.
        """
        call = replace(quarantine.read(self.context, tool, arguments), workspace=workspace)
        request = self._request(call, call_id, _EXTERNAL)
        request = replace(request, external=True, written=arguments, exact=exact, host=asked_by, relayed=relayed)
        return Execution(self.context, request, self.context.approver if wait else None, self._fleeting).begin()

    def end(
        self,
        tool: str,
        arguments: object,
        call_id: str,
        output: object,
        *,
        failure: Failure | BaseException | None = None,
    ) -> Any:
        """Takes in what came of a call, and returns what the model may see: `output`, or a handle.

        `failure` says how a call did not succeed; `output` is then its error. A result that comes twice is recorded
        once. One for a call that was never begun is read all the same, and is no approval.

        Raises:
            InputError: the result is past a limit, and must not reach the model.
        """
        kind = None if failure is None else self.classify(tool, failure)
        return hosted_calls.end(self.context, tool, arguments, call_id, output, kind)

    def end_turn(self) -> None:
        """The model's turn is over, and each call begun in it should have ended. A late result still counts."""
        self.context.step(ledger.overdue)

    def confirm(self, until: float) -> None:
        """The caller has the answer to each call that ended by this `time.monotonic()`. See `confirms`."""
        self.context.step(lambda stored: twins.confirm(stored, until), synced=False)

    def classify(self, tool: str, failure: Failure | BaseException) -> Kind:
        """What became of a call of this tool that failed in this way, as the `kind` of a `ToolExecutionError`."""
        return failures.classify(self.policy.tools.get(tool, UNLISTED), failure)

    def preview(self, tool: str, arguments: object, call_id: str, *, definition: str) -> Approval | None:
        """For a host that asks before it runs any call: the approval to wait for, or None if `run` can go ahead.

        Nothing runs, and no approval is used up. Give `run` the same `call_id` and `definition`.

        Raises:
            Refused: the call will not run.
        """
        verdict, approver = self.check(tool, arguments).verdict, self.context.approver
        if verdict == "allow" or (verdict == "ask" and approver and approver.callback):
            return None
        request = self._request(quarantine.read(self.context, tool, arguments), call_id, definition)
        return Execution(self.context, request, approver).preview()

    def past_call(self, tool: str, arguments: object, call_id: str) -> None:
        """A call from a history that the broker did not see being made. It counts as made, and approved by nobody."""

        def step(stored: StoredConversation) -> None:
            stored.begin_step()
            decision = self.context.core(stored).call(tool, arguments, call_id=call_id)
            stored.note("call", timeline.replayed(self.policy, self.context.roles, tool, arguments, call_id, decision))

        self.context.step(step)

    def find_call(self, call_id: str) -> KnownCall | None:
        """What the ledger has under a call id, whatever the verdict was."""
        return self.context.step(lambda stored: hosted_calls.find(stored, call_id), write=False)

    def new_call_id(self, call_id: str) -> str:
        """An id to use in place of one that is taken. Some models give every call the same one."""
        return f"{call_id}.{self.context.step(lambda stored: stored.history.origin('model', '').event)}"

    def digest(self, tool: str, arguments: object) -> str:
        """The same for two calls only if they are the same call."""
        return ledger.call_digest(read_call(self.policy, tool, arguments))

    def join(self, family: str) -> None:
        """This user's conversations of one `family` know each other's calls in doubt, so a retry in a new one asks."""
        self.context.step(lambda stored: twins.join(stored, family))

    # Approvals, for a host that shows them itself.

    def approval(self, approval_id: str) -> Approval:
        return approvals.get(self.context.store, approval_id).approval

    def approval_status(self, approval_id: str) -> str:
        """`pending`, `approved`, `denied`, `claimed`, `unneeded`, `expired` or `void`."""
        if stored := stored_conversation.held(self.context.store, self.id):
            return approvals.status(stored, approval_id)
        return approvals.get(self.context.store, approval_id).status

    def answer(self, approval_id: str, answer: Answer, *, by: str) -> bool:
        """Like `Broker.answer`, but returns False if the approval no longer waits."""
        try:
            approvals.answer(self.context.store, approval_id, answer, by=by)
        except approvals.TooLate:
            return False
        return True

    def withdraw(self, approval_id: str, *, by: str) -> None:
        """A no that also beats a yes, or an edit, which came through the store and has not been used."""

        def step(stored: StoredConversation) -> None:
            if not approvals.withdraw(stored, approval_id, by=by):
                edits.withdraw(stored, approval_id, by=by)

        self.context.step(step)

    # Sayso's own question, which the user's next message answers.

    @property
    def language(self) -> Language:
        """That of the user's latest message that has words. Sayso speaks to them in it."""
        return self.context.step(lambda stored: stored.question.language, write=False)

    @property
    def asks_in_chat(self) -> bool:
        return self._asks_in_chat

    def ask_in_chat(self, on: bool = True) -> None:
        """Turns the question on or off for this object's calls. `approvals.chat = false` in the policy keeps it off."""
        self._asks_in_chat = on and self.policy.file.approvals.chat is not False

    def waits_in_chat(self, approval_id: str) -> bool:
        """Whether the question will cover this approval. Any other needs an explicit answer."""
        return self.context.step(lambda stored: approval_id in stored.question.held, write=False)

    def question(self, *, previews: bool = False) -> Question | None:
        """The question about the calls that wait, if any do. Show its `text` after all of the model's."""
        return self.context.step(lambda stored: questions.compose(stored, previews=previews))

    def asked(self, question: Question | None, *replies: str) -> None:
        """The question is the last thing that the user was shown. None says that it did not reach them after all.

        Any later call or visible reply takes it back, but for `replies`: the text that it closed, in each spelling.
        """
        self.context.step(lambda stored: questions.asked(stored, question, replies))

    def goes_on_from(self, reply: str) -> None:
        """The next message follows this reply. Unless it is one of those `replies`, the question is taken back."""
        self.context.step(lambda stored: questions.goes_on_from(stored, reply))

    def approved_calls(self) -> list[dict[str, Any]]:
        """The `tool` and `arguments`, as the model wrote them, of each call that has the user's yes and has not run."""
        return self.context.step(questions.approved_calls)

    # The host's own state.

    def keep(self, notes: Mapping[str, Any], *, shared: bool = False) -> None:
        """Stores JSON values with the conversation; None removes one. Any conversation can read those `shared`."""

        def step(stored: StoredConversation) -> None:
            if shared:
                bookmarks.put(stored, notes)
            else:
                for key, value in notes.items():
                    stored.facts.put(_note_key(key), value)

        self.context.step(step)

    def note(self, key: str, *, shared: bool = False) -> Any:
        """What `keep` stored under a key, or None."""

        def step(stored: StoredConversation) -> Any:
            return bookmarks.find(stored.transaction, key) if shared else stored.facts.get(_note_key(key))

        return self.context.step(step, write=False)

    def notes(self, keys: Sequence[str]) -> dict[str, Any]:
        """The notes of those keys that have one, read many at a time."""
        found = self.context.step(lambda stored: stored.facts.get_many(list(map(_note_key, keys))), write=False)
        return {key: note for key, note in zip(keys, found, strict=True) if note is not None}

    def shared_notes(self, keys: Sequence[str]) -> dict[str, Any]:
        """The shared notes of those keys that have one, read many at a time."""
        return self.context.step(lambda stored: bookmarks.find_many(stored.transaction, keys), write=False)

    def together(self, steps: Callable[[], T], *, synced: bool = True, latest: bool = False) -> T:
        """Puts all that `steps` tells this conversation in one commit, or none of it if `steps` raises.

        It holds the conversation's lock, so nothing in it may run a tool or wait for a person. Without `synced`, the
        commit does not wait for the disk. With `latest`, calls belong to the newest task, whoever began it.
        """

        def step(stored: StoredConversation) -> T:
            if latest:
                self.epoch = stored.epoch
            return steps()

        return stored_conversation.together(self.context.store, self.id, step, synced=synced)
