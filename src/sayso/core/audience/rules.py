"""The rules `audience` and `volume`, and what a call leaves on record for them."""

import re
from collections.abc import Iterator
from itertools import islice

from sayso.core.audience import labels, places, recipients, seen, users_word
from sayso.core.audience.recipients import Recipient
from sayso.core.case import Case, Finding, Findings
from sayso.core.decision import Decision
from sayso.core.explanations import policy_line
from sayso.core.history.facts import CALLS, READ_WHEN_ASKED, Key, Row
from sayso.core.history.handles import Expanded
from sayso.core.proof import Proof
from sayso.core.text import payload
from sayso.core.text.labelled import Restriction
from sayso.core.text.values import ADDRESS
from sayso.core.wording import Message, brief

_MAILBOX_SYNTAX = re.compile(r'[<>",;]')
_HANDED_OVER = 64  # results that one request can release to one recipient


def _others(case: Case) -> list[Restriction]:
    """The restrictions that hold for this call, besides those of what the model has seen."""
    return [*case.restrictions, *(case.call.label.restrictions if isinstance(case.call, Expanded) else ())]


def _has_restrictions(case: Case) -> bool:
    return case.policy.has_readers or bool(_others(case))


def reached(case: Case) -> list[Recipient]:
    """Whom the call reaches, if there is anything that someone may not read."""
    call, effect = case.call, case.call.tool.effect
    if case.parts or not _has_restrictions(case):
        return []
    if effect.sends or effect.uploads or places.is_public(case.history, call):
        return recipients.of(case.history, call, case.proofs)
    is_memory_file = effect.writes and any(case.policy.memory_paths.match(each.value) for each in call.targets)
    return [recipients.MEMORY] if effect.remembers or is_memory_file else []


def _could_carry_data(case: Case, proof: Proof) -> bool:
    """An attachment that a record gave is not the user's words, and nor is what the model wrote under a wildcard."""
    target = proof.target
    if proof.by_user or target.is_content:
        return False
    if target.url:
        return not (proof.source == "record" or case.policy.recipients.lists(target.url))
    return not (recipients.is_recipient(case.call, target) or ADDRESS.fullmatch(str(target.value)))


def _display_names(case: Case) -> Iterator[str]:
    """They need no proof, and a mail delivers them like its body."""
    values = {str(proof.target.value) for proof in case.proofs}
    arguments = {proof.target.argument for proof in case.proofs if "@" in str(proof.target.value)}
    for text in payload.leaves([case.call.arguments.get(each) for each in arguments - case.call.tool.content]):
        names = _MAILBOX_SYNTAX.split(ADDRESS.sub("", str(text))) if str(text) not in values else ()
        yield from (name for name in names if name.strip())


def _says_only_the_users_words(case: Case) -> bool:
    call = case.call
    is_all_known = not call.part or bool(call.part.content and not call.part.doubt)  # `git push` sends commits
    if call.tool.effect.uploads or not is_all_known or any(_could_carry_data(case, each) for each in case.proofs):
        return False
    return users_word.wrote_the_content(case.history, call, _display_names(case))


def _kept_from(case: Case, recipient: Recipient) -> Iterator[Restriction]:
    for number, each in enumerate(seen.closed_to(case.history, recipient, _others(case))):
        if number >= _HANDED_OVER or not users_word.hands_over(case.history, each, recipient):
            yield each


def _named(restriction: Restriction) -> Message:
    where, names = restriction.where, [brief(names[0]) for names in restriction.source]
    return Message("reason.source-for", where=where, names=names) if names else Message("reason.source", where=where)


def kept_from_recipients(case: Case) -> Iterator[tuple[Recipient, list[Restriction]]]:
    """Each recipient who may not read something, with the first few of those things."""
    for recipient in reached(case):
        if kept := list(islice(_kept_from(case, recipient), 4)):
            yield recipient, kept


def audience(case: Case) -> Findings:
    found = list(kept_from_recipients(case)) if _has_restrictions(case) else []
    for recipient, kept in found if found and not _says_only_the_users_words(case) else ():
        sources = [*dict.fromkeys(map(_named, kept[:3])), *([Message("reason.more-sources")] if kept[3:] else [])]
        fixes = [Message("fix.dictate")]
        if recipient.names and all(each.source for each in kept):
            fixes.append(Message("fix.hand-over", recipient=recipient.shown))
        yield Finding(Message("reason.audience", recipient=recipient.shown, sources=sources), fixes)


def _calls_key(case: Case) -> Key[int]:
    return CALLS.within(case.history.state.turn)(case.call.name)


def volume(case: Case) -> Findings:
    if (limit := case.call.tool.limit) is None or (made := case.history.facts.get(_calls_key(case)) or 0) < limit:
        return
    code = "reason.volume-since-approval" if case.history.state.unheard else "reason.volume"
    fix = policy_line(("tools", case.call.name), "limit", str(max(2 * limit, made + 1)))
    yield Finding(Message(code, limit=limit, made=made), [fix])


# What a call leaves on record.


def _asked_key(case: Case) -> Key[Row]:
    return READ_WHEN_ASKED(labels.digest(case.call.name, case.call.text))


def note_question(case: Case) -> None:
    """The model may read on while a person decides. Their yes is for what the card could tell them of."""
    case.history.facts.add(
        {_asked_key(each): seen.extent(case.history, _others(case)) for each in case.parts or [case]}
    )


def note_call(case: Case, decision: Decision, *, approved: bool) -> None:
    """A call is made. One that was neither allowed nor approved uses up nothing, and releases nothing."""
    if not (decision.allowed or approved):
        return
    history, facts = case.history, case.history.facts
    if case.call.tool.limit is not None:
        # Behind a gateway no message comes to start the count again, so a person's approval does.
        starts_again = approved and history.state.unheard and "volume" in decision.rules
        facts.put(_calls_key(case), 1 if starts_again else (facts.get(_calls_key(case)) or 0) + 1)
    found = reached(case)
    if approved and (read := facts.get(_asked_key(case))):
        facts.put(_asked_key(case), None)
        for recipient in found:
            seen.clear(history, recipient, seen.Extent(*read))
    for recipient in found:
        # What the user had sent to someone, that person may hear of again.
        if next(seen.closed_to(history, recipient, ()), None) and not next(_kept_from(case, recipient), None):
            seen.clear(history, recipient, seen.extent(history, ()))
