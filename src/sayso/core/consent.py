"""Naming a value is not asking for everything to be done to it. Consent has an action, a target and a time.

`request/` gives each clause of the user's a mood and its kinds of action. This file keeps track, from message to
message, of what is being asked for, and tells `proof` and `rules` whether a call is that.

Whatever the reader gets wrong, it only ever chooses among values that the user or a record named.
"""

import re
from collections import defaultdict
from typing import Literal

from sayso.core import request
from sayso.core.calls import Call, Target
from sayso.core.history import History, agreement, open_request
from sayso.core.history.agreement import Agreement
from sayso.core.history.facts import (
    AS_DESTINATION,
    AS_NAME,
    ASKED,
    ASKED_TO_BROWSE,
    COMMENTS,
    FORM,
    LAST_REPLY,
    THING,
    TYPED,
)
from sayso.core.history.user_mentions import Said
from sayso.core.policy import Policy, Tool
from sayso.core.request import answering, intent, names, proposal, things
from sayso.core.request.clauses import Clause, Mood
from sayso.core.request.words import Role
from sayso.core.text import actions, argument_names, links
from sayso.core.text.argument_names import Kind
from sayso.core.text.values import ADDRESS

Seen = Literal["seen", "other", "unseen"]

_RECIPIENTS = (Kind.MAILBOX, Kind.PERSON, Kind.CHANNEL, Kind.PHONE, Kind.ACCOUNT, Kind.URL)
_ID_SUFFIX = re.compile("_?(?:id|Id|ID)s?$")
_MAKING = frozenset(("create", "change", actions.DRAFT))
_PAYS_WITH = frozenset(("payment", "card", "wallet", "funding"))


# Messages arrive.


def take_reply(history: History, text: str | None) -> None:
    """What the user will answer next. None once they have."""
    history.facts.put(LAST_REPLY(), text if text and len(text) <= proposal.LONGEST else None)


def _words_in(policy: Policy, clause: Clause) -> set[str]:
    """The words of `asked_by` in a clause. A negated word asks for nothing, nor does the `mail` in an address."""
    if clause.mood in (Mood.PROHIBITION, Mood.RETRACTION) or not policy.request_words:
        return set()
    words = (word for word in request.typed_words([clause]) if word.role is not Role.EXCLUDED)
    prose = " ".join(word.tail if word.kind in ("address", "link") else word.text for word in words).lower()
    return {word for word, pattern in policy.request_words.items() if pattern.search(prose)}


def _note_names(history: History, clauses: list[Clause], wanted: intent.Intent) -> None:
    history.facts.add(AS_NAME.each((key for clause in clauses for key in names.keys(clause)), True))
    history.facts.add(AS_DESTINATION.each((key for clause in clauses for key in names.destination_keys(clause)), True))
    for clause in clauses:
        is_live = clause.mood is Mood.REQUEST and not wanted.actions.isdisjoint(clause.actions or [actions.ANY])
        for word in (part for each in names.for_its_people(clause) for part in each.as_typed) if is_live else ():
            word.actions |= {actions.ITS_PEOPLE}
        alike = names.with_the_same_people(clause) if "create" in wanted.actions and not clause.negated else []
        for word in (part for each in alike for part in each.as_typed):
            word.actions |= {actions.SAME_PEOPLE}
            history.facts.add(AS_NAME.each(names.keys_of(word), True))
        if is_live and names.comments_on_what_was_read(clause):
            is_alone = sum(each.mood is Mood.REQUEST for each in clauses) == 1
            history.facts.put(COMMENTS(history.state.turn), history.state.turn - is_alone)


def _note_things(history: History, clauses: list[Clause]) -> None:
    asked: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for word, kinds in things.asked_for(clauses):
        for key in {*names.keys_of(word)} if kinds - {actions.ANY} else ():
            asked[key].append(kinds)
    for key, each in asked.items():
        history.facts.put(THING(key), (history.state.turn, len(each), sorted(frozenset().union(*each))))


def _note_browsing(history: History, clauses: list[Clause]) -> None:
    said = intent.browsing(clauses)
    for way in ("links", "search"):
        if (way, False) in said or ("links", False) in said:  # "search for it, and open no links" rules out both
            history.facts.put(ASKED_TO_BROWSE(way), None)
        elif (way, True) in said:
            history.facts.put(ASKED_TO_BROWSE(way), history.state.turn)


def take_message(policy: Policy, history: History, clauses: list[Clause]) -> None:
    before, words = history.request, request.typed_words(clauses)
    history.facts.add(ASKED.each((word for clause in clauses for word in _words_in(policy, clause)), True))

    # 1. Did the assistant ask something? Then a bare value, or a yes, is about that.
    reply = history.facts.get(LAST_REPLY())
    seen = proposal.read(reply) if reply else proposal.Proposal()
    take_reply(history, None)
    answering.read(clauses, seen, outstanding=before.outstanding, waiting=before.waiting, is_draft=before.is_draft)
    named = {text for text, _, _ in history.facts.get(TYPED(history.state.turn - 1)) or ()} if reply else set()
    answering.hesitates(clauses, seen, before.outstanding, named)
    subject = before.subject(seen.actions) if seen.questions else None
    bare_values = subject or ({actions.ANY} if before.state == "open" else set())
    wanted = intent.read(clauses, lambda each: {*map(actions.of_word, _words_in(policy, each))}, answering=bare_values)
    wanted.only_dismisses = answering.only_dismisses(clauses, ends_a_turn=bool(reply) and not seen.questions)
    _note_names(history, clauses, wanted)
    if policy.has_descriptions:
        _note_things(history, clauses)
    for word, how in names.forms_meant(clauses) if policy.has_forms else ():
        for url in links.readings([word.text]):
            history.facts.put(FORM(url.place), (history.state.turn, how))
    if policy.has_links_on_request:
        _note_browsing(history, clauses)
    history.words.add(history.state.turn, words, policy.compounds)

    # 2. Does the message agree? "Send it" does so as "yes" does.
    may_agree = not wanted.withdraws and not (Mood.INQUIRY in wanted.moods and not (wanted.agrees or wanted.actions))
    verbs = [clause.verb for clause in clauses if clause.mood is Mood.REQUEST]
    choice = proposal.choice_in(words, verbs, seen) if reply and may_agree else None
    if choice and not (seen.questions and (choice.is_all or seen.items)):
        choice = choice if wanted.carried and (choice.is_all or seen.items) else None
    takes_it_up = bool(wanted.carried) and not actions.ACTIONS.isdisjoint(wanted.carried)
    is_yes = wanted.agrees and bool(seen.questions)
    agreed = bool(reply) and may_agree and (is_yes or takes_it_up or choice is not None)
    if not (is_yes or choice) and agreed:  # the user said what to do, so what the assistant spoke of adds nothing
        subject = set(wanted.actions)
    # "That is a lot of money" is no answer to "shall I go ahead?".
    gives_details = seen.wants_details and (wanted.agrees or not answering.demurs(clauses, seen))
    is_remark = seen.questions and not (gives_details or agreed or wanted.has_subject)
    if is_remark and Mood.REQUEST not in wanted.moods and not answering.is_aside(seen, before.outstanding):
        subject, wanted.evades = set(), Mood.STATEMENT in wanted.moods and seen.offers_to_act

    after = open_request.after(before, wanted, history.state.turn, subject=subject, agreed=agreed)
    if agreed and policy.strict and not takes_it_up:
        after = after._replace(continues=False, forbidden={**before.forbidden, **after.forbidden})
    history.state.request = after
    if agreed and not policy.strict:
        only = words if proposal.narrows(words) else []
        agreement.keep(history, seen, choice, _agreed_to(seen, wanted, after), only, not wanted.has_own_request)


def _agreed_to(seen: proposal.Proposal, wanted: intent.Intent, after: open_request.OpenRequest) -> set[str]:
    """A yes is for the action proposed, whatever else is still to be done. Only "shall I go ahead?" leaves it open."""
    own = wanted.actions - {actions.ANY}
    if own and not wanted.agrees:  # "Which shall I delete?" "Mail the second one to Ana."
        return own
    if seen.asks_to:
        return own | seen.asks_to
    # To pick the order that one is complaining about asks for nothing to be done to it.
    return {*after.actions} if wanted.agrees else {*after.outstanding, *wanted.actions}


def note_call(history: History, tool: Tool) -> None:
    """A change is made, so an answer to the assistant's next question no longer asks for one like it."""
    if tool.effect.changes and (open_now := history.request).outstanding:
        history.state.request = open_now._replace(outstanding=[a for a in open_now.outstanding if a not in tool.fits])


def note_refusal(history: History, tool: Tool) -> None:
    """The change was not made after all."""
    open_now = history.request
    due = {*open_now.outstanding, *tool.fits.intersection(open_now.actions)}
    history.state.request = open_now._replace(outstanding=sorted(due))


# Of one target.


def _is_recipient(target: Target) -> bool:
    kind = argument_names.named_by([_ID_SUFFIX.sub("", target.argument)]) if target.kind is Kind.ID else target.kind
    return target.is_url or kind in _RECIPIENTS or bool(ADDRESS.fullmatch(str(target.value)))


def last_asked(history: History, tool: Tool, target: Target, said: Said) -> int:
    """The last message that asked for this tool's kind of action with a target, and still holds. 0 if none did."""
    open_now, is_recipient = history.request, _is_recipient(target)
    if target.argument in tool.place:
        # After "summarise X", "close it" acts on X. In "post it", X is what is posted, and not where.
        is_recipient = "send" in open_now.actions
        if said.asked.get("send", 0) == said.reference > said.destination:
            return 0
    # What the user had written or saved, they may also have sent.
    fits = tool.fits | _MAKING if tool.effect.sends and not is_recipient else tool.fits
    may_go = tool.effect.sends and "send" not in open_now.forbidden  # then a draft is for whom they named
    asked = 0
    for action, turn in said.asked.items():
        if turn > asked and (action in fits or (may_go and action == actions.DRAFT)):
            asked = turn
    carried = open_now.carried_to if is_recipient else open_now.carried
    named = said.destination if is_recipient else said.mentioned
    if open_now.since <= named < history.state.turn and not tool.fits.isdisjoint(carried):
        return named
    return 0 if open_now.was_withdrawn(asked) else asked


def commented_on(history: History, call: Call, said: Said) -> int:
    """After "read X", in this message or the one before, "leave a comment" means there. 0 unless that holds."""
    if not (call.tool.place and call.tool.effect.sends and said.mentioned):
        return 0
    if {"comment", "review"}.isdisjoint(actions.words_of(call.name)):
        return 0
    turn = history.state.turn
    since = history.facts.get(COMMENTS(turn))
    return turn if since is not None and said.mentioned >= since else 0


def is_open(history: History, turn: int) -> bool:
    """Whether a message belongs to the open request."""
    return turn >= max(history.request.since, 1) and not history.request.was_withdrawn(turn)


def is_current(history: History, tool: Tool, turn: int) -> bool:
    """Whether what a message asked for is what the current one asks for: it is that message, or goes on with it."""
    open_now = history.request
    goes_on = open_now.continues and turn >= open_now.since and not tool.fits.isdisjoint(open_now.actions)
    return turn == history.state.turn or goes_on


def _weigh(history: History, agreed: Agreement, target: Target, names: list[str], *, is_typed: bool) -> Seen:
    is_one_of_several = agreed.is_one_of_several and not is_typed
    if not agreed.only.shows(target, names) and agreement.shows_another(history, agreed.only, target):
        return "other"
    if agreed.focus.shows(target, names):
        return "other" if is_one_of_several and agreement.shows_another(history, agreed.focus, target) else "seen"
    if agreed.declined.shows(target, names) or agreement.shows_another(history, agreed.focus, target):
        return "other"
    is_shown = agreed.rest.shows(target, names)
    if (is_one_of_several or not is_shown) and agreement.shows_another(history, agreed.rest, target):
        return "other"
    return "seen" if is_shown or (agreed.meant.shows(target, ()) and not _is_recipient(target)) else "unseen"


def weigh_agreements(history: History, tool: Tool, target: Target, names: list[str], *, is_typed: bool) -> Seen:
    """Did the user see this target when they agreed, or another in its place, or none?

    "Shall I go ahead?" need not show again what they picked a moment ago. `is_typed` says that they asked for this
    action with the target themselves, so that it is clear which of several they mean.
    """
    for agreed in agreement.of_the_request(history):
        seen = _weigh(history, agreed, target, names, is_typed=is_typed)
        is_latest = agreed.turn == history.state.turn
        if seen == "other":
            return "other" if is_latest else "unseen"
        if seen == "seen" and not (tool.fits if is_latest else tool.fits - {actions.ANY}).isdisjoint(agreed.asked):
            return "seen"
    return "unseen"


def _pays(call: Call, target: Target) -> bool:
    words = set(actions.words_of(target.argument))
    return bool(words & _PAYS_WITH) and words.isdisjoint(["to", "recipient", *actions.words_of(call.name)])


def secondary_arguments(call: Call) -> set[str]:
    """Those that only say how, as the card that pays does. A card is not one if the call acts on nothing else."""
    targets = {each.argument: each for each in call.targets if each.kind is not Kind.AMOUNT}
    paying = {argument for argument, target in targets.items() if _pays(call, target)}
    return {*call.tool.secondary, *(paying if len(paying) < len(targets) else ())}


# Of a call as a whole.


def is_asked_for_now(history: History, tool: Tool) -> bool:
    """Whether the current message asks for, or goes on with, the very kind of action that a tool is known for."""
    open_now = history.request
    return open_now.turn == history.state.turn and not tool.actions.isdisjoint(open_now.actions)


def asks_to_browse(history: History, *ways: str) -> bool:
    """Whether the current message, or a request that it goes on with, asks for `links` or a `search`."""
    turn = max(history.facts.get(ASKED_TO_BROWSE(way)) or 0 for way in ways)
    return is_open(history, turn) and (turn == history.state.turn or history.request.continues)


def forbidden_in(history: History, tool: Tool) -> int:
    """The message that forbade this tool's kind of action, if that still holds. 0 otherwise."""
    forbidden = history.request.forbidden
    if not forbidden:
        return 0
    effect, kinds = tool.effect, tool.actions
    if "send" in forbidden and (effect.sends or effect.uploads) and (not kinds or "send" in kinds):
        return forbidden["send"]
    if kinds:
        return max(forbidden[kind] for kind in kinds) if kinds <= forbidden.keys() else 0
    usual = ("pay", "delete") if effect.is_final else ("run",) if effect.runs_code else ("change",) * effect.writes
    return max((forbidden.get(kind, 0) for kind in usual), default=0)


def must_be_asked_for(tool: Tool) -> bool:
    """An edit may serve any request. A call that sends, or that destroys, needs one of its own kind."""
    destroys = tool.effect.writes and bool(tool.actions) and tool.actions <= {"delete", "pay", "send"}
    return tool.effect.is_unsafe_to_repeat or destroys or tool.needs_request
