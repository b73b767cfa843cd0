"""The rule `forbidden`: what `[never]` lists is refused, whoever vouches for it. So are the user's logins."""

from collections.abc import Iterator

from sayso.core import part_calls
from sayso.core.audience import places, recipients
from sayso.core.calls import Call
from sayso.core.case import Case, Finding, Findings
from sayso.core.explanations import in_part
from sayso.core.policy.folders import NAMES_LOGINS
from sayso.core.policy.never import Never
from sayso.core.text import payload
from sayso.core.wording import Message, brief


def _target_texts(call: Call) -> list[str]:
    """All that the arguments hold, so that a display name, a key or a list that did not parse hides nothing."""
    if not call.tool.effect.has_targets:
        return []
    if part := call.part:  # of code, or of what could not be read, any word may be the target
        is_opaque = call.tool.effect.runs_code or not (part.value or call.tool.effect.writes)
        return [part.value, *([part.text, *part.words] if is_opaque else part.other_names)]
    line = call.tool.shell if call.parts else None
    given = [value for name, value in call.arguments.items() if name not in call.tool.content and name != line]
    return list(dict.fromkeys(payload.strings(given)))


def _by_another_name(case: Case) -> Iterator[str]:
    """A phone number has several forms, a record may say what an id stands for, and a place has parts."""
    never = case.policy.never
    for proof in case.own_proofs:
        names = [] if proof.target.is_content else recipients.known_as(proof, proof.names)
        if any(map(never.lists_name, names)) or (proof.target.reached_by and any(never.within_target(names[0]))):
            yield str(proof.target.value)
    if case.call.tool.effect.has_targets:
        yield from filter(never.lists_name, places.each_of(case.call))


def _listed(value: str) -> Finding:
    return Finding(Message("reason.forbidden", value=brief(value)))


def _in_call(never: Never, call: Call) -> Findings:
    yield from (_listed(value) for text in _target_texts(call) for value in never.within_target(text))
    effect = call.tool.effect
    if effect.sends or effect.uploads or effect.remembers or call.tool.public:
        remedy = "The content has a link that the policy forbids. Leave it out."
        for link in (link for text in payload.strings(call.content()) for link in never.links_in(text)):
            yield Finding(Message("reason.forbidden-link", link=brief(link)), remedy=remedy)


def _names_logins(call: Call) -> bool:
    """A read has no targets, so any of its arguments may be the path."""
    if not (call.parts or NAMES_LOGINS.search(call.text)):
        return False
    if call.tool.effect.only_repeats_arguments and call.tool.origin != "file":
        return False
    given = [value for name, value in call.arguments.items() if name not in call.tool.content]
    paths = (path for part in call.parts or () for path in (part.value, *part.other_names))
    return any(map(NAMES_LOGINS.search, (*payload.strings(given), *paths)))


def forbidden(case: Case) -> Findings:
    if _names_logins(case.call):
        remedy = "That folder holds the user's logins, which no tool may read or change. Go on without it."
        yield Finding(Message("reason.logins"), remedy=remedy)
    if not (never := case.policy.never):
        return
    found = [*_in_call(never, case.call), *map(_listed, _by_another_name(case))]
    # The parts as the line has them. In `case.parts`, one that the user typed has become a command like any other.
    for part in part_calls.calls(case.policy, case.call) if case.call.parts else ():
        found += (each._replace(reason=in_part(part, each.reason)) for each in _in_call(never, part))
    yield from {each.reason: each for each in found}.values()
