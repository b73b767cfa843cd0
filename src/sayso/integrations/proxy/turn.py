"""One request and its answer in their conversation. The request is one transaction, and each round another."""

from sayso.broker.broker import Broker
from sayso.broker.host import Host
from sayso.core.wording import Message
from sayso.integrations.formats.authorship.stored import StoredMemory
from sayso.integrations.formats.events import Call, Reply
from sayso.integrations.formats.follow import Open
from sayso.integrations.proxy import history, judging
from sayso.integrations.proxy.apis.answer import READ_HANDLES, Answer
from sayso.integrations.proxy.apis.content import Json, dump
from sayso.integrations.proxy.caller import Caller
from sayso.integrations.proxy.errors import Failure
from sayso.integrations.proxy.expansions import Expansions
from sayso.integrations.proxy.outbound import additions
from sayso.integrations.proxy.outbound.additions import Addition
from sayso.integrations.proxy.outbound.labels import Labels
from sayso.integrations.proxy.outbound.stored_answers import StoredAnswers, go_on_from
from sayso.integrations.proxy.progress import Progress, change, own_or_shared
from sayso.integrations.proxy.prompt import Prompt
from sayso.model import envelope
from sayso.model.lane import Lane

_UNREAD = Message("question.no-more-rounds", tool=f"`{READ_HANDLES}`")


class _Taken(Exception):
    """Another request has gone on from there, so this one is a fork, and starts a conversation of its own."""


class Turn:
    """`go_on` is how many times the model may be asked again, with results of Sayso's own."""

    chat: Host

    def __init__(self, broker: Broker, caller: Caller, prompt: Prompt, go_on: int) -> None:
        self._broker, self._caller, self._prompt = broker, caller, prompt
        self._previous, self._steps = prompt.previous, prompt.steps
        self._stored, self._rounds_left = StoredAnswers(broker, caller.principal), go_on
        self._answers_calls, self._has_held, self.is_finished = go_on > 0, False, False
        self.addition = Addition()
        self._approved: dict[str, Json] = {}
        self._after: Json = {}
        """What is on record of the stored answer that the request names."""

    def _key(self, kind: str, name: str) -> str:
        return f"{kind}:{self._caller.principal}:{name}"

    # The request.

    def begin(self, labels: Labels) -> bytes:
        """Takes in what is new, and returns the body for the upstream."""
        try:
            self._open(*self._find())
        except _Taken:
            self._open(None, None)
        lane = Lane(self.chat)
        self._body = self._prompt.write(
            self._broker.policy,
            lambda tool, text, call_id: lane.show(tool, text, call_id=call_id),
            labels,
            offers_reader=self._answers_calls,
        )
        go_on_from(self._after, self._body)
        self._tell_of_approvals()
        return self._body.encode()

    def _tell_of_approvals(self) -> None:
        """An approval covers one exact call, which the client never got and so cannot show the model again."""
        told = {*self._after.get("told", ()), *(id for each in self._prompt.added.values() for id in each.approvals)}
        untold, last = [id for id in self._approved if id not in told], self._prompt.history[-1:]
        if not untold or (last and last[0].side != "client"):  # the model is in the middle of an answer
            return
        self.addition.approvals, self.addition.note = untold, envelope.approved(self._approved[id] for id in untold)
        if last:
            self._body.add_note(last[0].at[0], self.addition.note)
        else:
            self._body.extend([{"role": "user", "content": self.addition.note}])

    def _find(self) -> tuple[str | None, str | None]:
        """The conversation, and the bookmark to use up on the way to it."""
        if self._caller.conversation and not self._previous:
            return self._caller.conversation, None
        if self._previous:
            self._after = self._stored.answer(self._previous)
            if not self._after:
                cause = "did not come through this proxy with this key and user, so what led to it is not known"
                raise Failure(400, f"the previous response {cause}. Send the whole history")
            return self._after["conversation"], None
        entries = self._prompt.history
        answered = next((n + 1 for n in reversed(range(len(entries))) if entries[n].side == "model"), 0)
        keys = [self._key("again", history.key(self._steps))]
        keys += [self._key("after", history.key(self._steps[:answered]))] if answered else []
        bookmark, id = self._broker.shared_note(*keys) or (None, None)
        return id, bookmark

    def _open(self, id: str | None, bookmark: str | None) -> None:
        chat = self._broker.conversation(id, user=self._caller.user, roles=self._caller.roles)
        self.chat = chat = Host(chat, anonymous=self._caller.anonymous, spare_approved=True)

        def step(progress: Progress) -> None:
            if bookmark and bookmark not in progress.next:
                raise _Taken
            self.chat.keep(dict.fromkeys(progress.next), shared=True)
            progress.next = []
            # A yes that was typed under an earlier answer, as by editing a message, is no yes to the latest question.
            answers = (entry.step.mark for entry in reversed(self._prompt.history) if entry.side == "model")
            chat.goes_on_from(next(answers, self._previous or ""))
            self._prompt.read(chat, progress, [Open(*each) for each in self._after.get("open", progress.open)])
            chat.end_turn()
            if not (self._caller.conversation or self._previous):
                # A client that lost an answer, or a result, sends this request again: as a new conversation.
                chat.join(self._key("request", history.key(self._steps)))
            statuses = {each: chat.approval_status(each) for each in progress.held}
            progress.held = {each: progress.held[each] for each in statuses if statuses[each] in judging.LIVE}
            self._approved = {each: call for each, call in progress.held.items() if statuses[each] == "approved"}

        # The answer's commit waits for the disk, and so covers this one. Until then, the client can send it all again.
        change(chat, step, synced=False, latest=True)

    # The answer.

    def judge(self, answer: Answer, *, may_wait: bool) -> list[str]:
        """Judges the calls that are still open. Returns the approvals to wait for.

        If nothing is left to do before the client gets the answer, the same transaction finishes the turn.
        """
        for call in answer.calls:
            if self._prompt.offers_reader and call.tool == READ_HANDLES:
                call.own, call.notice, call.result = True, _UNREAD.text(self.chat.language), _UNREAD.text("en")

        def step(progress: Progress) -> list[str]:
            waiting = judging.judge(self.chat, answer)
            progress.held |= waiting
            awaited = [id for id in waiting if may_wait and not self.chat.waits_in_chat(id)]
            if not awaited:
                self._has_held |= bool(waiting)
            if not (awaited or self.goes_on(answer) or self.reads(answer)):
                self._finish(progress, answer)
            return awaited

        return change(self.chat, step)

    def goes_on(self, answer: Answer) -> bool:
        return self._rounds_left > 0 and answer.can_go_on

    def reads(self, answer: Answer) -> bool:
        """Whether the round has calls of `read_handles` whose results the model will get, now or later."""
        has_reads = any(call.own and call.whole for call in answer.calls)
        return has_reads and (self.goes_on(answer) or any(call.released for call in answer.calls))

    def next_round(self, answer: Answer) -> bytes:
        """The body for the upstream: the last one, then the model's answer and Sayso's results."""
        self._rounds_left -= 1
        self._body.extend(self._add_round([*answer.as_written(), *answer.results()]))
        return self._body.encode()

    def _add_round(self, messages: list[Json]) -> list[Json]:
        self.addition.rounds += (stored := additions.as_stored(self._broker.policy.secrets, messages))
        return stored

    def finish(self, answer: Answer) -> None:
        change(self.chat, lambda progress: self._finish(progress, answer))

    def _keep_addition(self, progress: Progress, answer: Answer, step: history.Step) -> None:
        if answer.earlier or (self._answers_calls and answer.unreleased):
            self._add_round([*(written := answer.as_written()), *answer.results()])
            ends_in_results = len(answer.unreleased) == len(answer.calls) and (answer.calls or not written)
            if ends_in_results and (notice := answer.notice(for_model=True).strip()):
                self._add_round([{"role": "assistant", "content": notice}])
        has_any = self.addition.note or self.addition.rounds
        if has_any or progress.additions:
            place = self._prompt.place_of(step)
            progress.additions = [each for each in progress.additions if each != place]  # it was answered before
            if has_any:
                progress.additions.append(place)
                self._prompt.additions.keep(self.chat, place, self.addition)

    def _keep_expansions(self, answer: Answer) -> None:
        Expansions(self._caller.principal, own_or_shared(self.chat)).keep(self.chat, answer, self._prompt.last_mark)

    def _remember(self, answer: Answer) -> None:
        """What the client gets, it can send back in the user's role."""
        memory = StoredMemory(self.chat, self._caller.principal)
        for summary in answer.summaries:
            memory.note(Reply("", summary))
        for pieces in answer.voice.shown.values():
            memory.note(Reply("", "".join(pieces), visible=True))
        for call in (call for call in answer.calls if call.released):
            arguments = call.arguments if call.rewritten is None else dump(call.rewritten)
            memory.note(Call("", call.call_id, call.tool, arguments))
        memory.save()

    def _finish(self, progress: Progress, answer: Answer) -> None:
        judging.drop_settled_notices(self.chat, answer)
        released, voice = [call for call in answer.calls if call.released], answer.voice
        question = self.chat.question(previews=voice.previews) if self.chat.asks_in_chat and not released else None
        answer.question = question.text if question else ""
        self._keep_expansions(answer)
        self._remember(answer)
        ids = [call.call_id or "" for call in released if call.choice == 0] or history.summary_ids(answer.summaries)
        steps = [*self._steps, history.answer_step("".join(voice.shown[0]) + answer.notice(), ids)]
        progress.seen = history.row(steps[-1:], after=self._prompt.row)
        self._keep_addition(progress, answer, steps[-1])
        if question:
            self.chat.asked(question, *filter(None, [steps[-1].mark, answer.id]))
        progress.open = [Open(call.call_id, call.name, call.tool, call.arguments) for call in released]
        told = [id for id in (*self._after.get("told", ()), *self.addition.approvals) if id in self._approved]
        self._stored.keep(self.chat, answer, {"open": progress.open, "told": told})
        if not (self._caller.conversation or self._previous):
            # If two conversations have come to the very same history, neither may go on with the other's grants.
            key = self._key("after", history.key(steps))
            shared = self.chat.note(key, shared=True) not in (None, self.chat.id)
            self.chat.keep({key: "" if shared else self.chat.id}, shared=True)
            progress.next.append(key)
        if self._has_held and not released:
            self._expect_again(progress)
        self.is_finished = True

    def _expect_again(self, progress: Progress) -> None:
        if not (self._caller.conversation or self._previous):
            progress.next.append(key := self._key("again", history.key(self._steps)))
            self.chat.keep({key: self.chat.id}, shared=True)

    def fail(self, answer: Answer | None) -> None:
        """The client got none of the answer's calls, and may send the same request again."""

        def step(progress: Progress) -> None:
            if answer:
                judging.take_back(self.chat, answer)
                self._keep_expansions(answer)
            self._expect_again(progress)

        change(self.chat, step)
