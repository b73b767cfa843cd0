"""What the user is asking for now. Each message continues it, replaces it or withdraws it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, NamedTuple

from sayso.core.request.clauses import Mood
from sayso.core.request.intent import Intent
from sayso.core.text.actions import ACTIONS, ANY, DRAFT, INQUIRY, READ

_WITHDRAWALS = 16  # the latest that are kept apart; older ones run together


class OpenRequest(NamedTuple):
    actions: Sequence[str] = (ANY,)
    """The kinds of action that it asks for."""
    outstanding: Sequence[str] = ()
    """Kinds that were asked for and that no call has performed. An answer to the assistant takes them up again."""
    since: int = 0
    """The first message whose values belong to it."""
    continues: bool = False
    """Whether the current message is an answer or a follow-up, so that values named since then are still current."""
    carried: Sequence[str] = ()
    """The kinds that it asks for with whatever was named since then, as "now delete it" does."""
    carried_to: Sequence[str] = ()
    """The same, for recipients."""
    forbidden: Mapping[str, int] = {}
    """Each forbidden kind, with the message that forbade it."""
    state: Literal["open", "withdrawn", "stopped"] = "open"
    """`stopped` is a withdrawal with nothing said besides, which holds even for edits."""
    withdrawn: Sequence[Sequence[int]] = ()
    """The first and the last message of each request that was taken back."""
    turn: int = 0
    """The last message that asked for it, or went on with it."""
    waiting: Sequence[str] = ()
    """The kinds that were drafted or put on hold, and that "go ahead" would ask for."""

    @property
    def is_draft(self) -> bool:
        return bool(self.waiting) and self.state == "open"

    def was_withdrawn(self, turn: int) -> bool:
        return bool(self.withdrawn) and any(first <= turn <= last for first, last in self.withdrawn)

    def subject(self, proposed: Collection[str]) -> set[str]:
        """What an answer is about, if the assistant's question spoke of these kinds of action."""
        return {*self.outstanding, *proposed} or {*self.actions} - {INQUIRY} or {ANY}


def _withdraw(before: OpenRequest, turn: int) -> OpenRequest:
    ranges = [*before.withdrawn, (before.since, turn - 1)]
    if len(ranges) > _WITHDRAWALS:
        ranges[:2] = [(ranges[0][0], ranges[1][1])]
    waiting = [action for action in before.outstanding if action != ANY] or before.waiting
    kept = OpenRequest((), since=before.since, forbidden=before.forbidden)
    return kept._replace(state="withdrawn", withdrawn=ranges, waiting=waiting)


def _waiting(request: OpenRequest, intent: Intent) -> Sequence[str]:
    """A draft waits to be sent for as long as the user only rewords it."""
    if "send" not in request.forbidden:
        return ()
    rewords = not (intent.has_subject or READ in intent.actions or Mood.INQUIRY in intent.moods)
    is_written = DRAFT in intent.actions or ("send" in intent.forbidden and not intent.actions <= {READ, "open"})
    return ("send",) if is_written else request.waiting if rewords else ()


def after(before: OpenRequest, intent: Intent, turn: int, *, subject: set[str] | None, agreed: bool) -> OpenRequest:
    """The request that is open after a message.

    `subject` is what the assistant's question was about: None if it asked none, and empty if this is no answer.
    `agreed` says that the message is
    a yes to that question, or a choice among its alternatives.
    """
    moods = intent.moods - {Mood.ASIDE}
    request = _withdraw(before, turn) if intent.withdraws else before

    # 1. What does it ask for?
    is_bare = moods <= {Mood.STATEMENT, Mood.YES, Mood.PROHIBITION}
    corrects = Mood.NO in moods and moods <= {Mood.NO, Mood.STATEMENT} and intent.has_values  # "No, ORD-2"
    answers = bool(subject) and bool(moods) and (agreed or is_bare or corrects)
    actions = intent.actions | (subject if subject and answers else set())
    if not actions and (Mood.INQUIRY in moods or (intent.evades and not intent.withdraws)):
        actions = {INQUIRY}
    elif not actions and is_bare and Mood.STATEMENT in moods and request.state == "open":
        actions = {ANY}

    # 2. A kind stays forbidden until the user asks for it again.
    lifted = intent.actions | (actions if agreed else set())
    forbidden = {action: at for action, at in before.forbidden.items() if action not in lifted}
    request = request._replace(forbidden=forbidden | dict.fromkeys(intent.forbidden, turn), continues=False)
    if not actions:  # only thanks, a prohibition or a withdrawal
        is_stop = intent.withdraws and moods == {Mood.RETRACTION} and not intent.only_dismisses
        stays_stopped = request.state == "stopped" and not moods
        if request.state != "open":
            request = request._replace(state="stopped" if is_stop or stays_stopped else "withdrawn")
        return request._replace(carried=(), carried_to=())

    # 3. Does it go on with what was named before?
    refers_back = bool(intent.carried or intent.carried_to)
    asks_again = (
        subject is not None and not intent.has_values and bool(intent.actions & ACTIONS & {*before.outstanding})
    )
    goes_on = answers or refers_back or asks_again
    if before.outstanding:  # what is still to be done lasts until the user turns to something else
        starts_anew = not goes_on and intent.has_subject and subject is None
    else:
        starts_anew = not goes_on and (intent.has_values or intent.has_own_request)
    is_kept = answers and not intent.withdraws
    still_due = () if subject is None or starts_anew else request.outstanding
    return request._replace(
        actions=sorted(actions),
        outstanding=sorted({*still_due, *(actions & ACTIONS), *(intent.actions & {ANY})}),
        since=turn if starts_anew else request.since,
        continues=goes_on,
        carried=sorted(intent.carried | ({*before.carried} if is_kept else set())),
        carried_to=sorted(intent.carried_to | ({*before.carried_to} if is_kept else set())),
        state="open",
        turn=turn,
        waiting=_waiting(request, intent),
    )
