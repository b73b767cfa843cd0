"""The words that explain an unproven target to a person, and what would prove it."""

import json

from sayso.core.calls import Call, Target
from sayso.core.policy import Tool
from sayso.core.policy.policy_file import place
from sayso.core.proof import Proof
from sayso.core.text.actions import ACTIONS, DRAFT, INQUIRY, READ
from sayso.core.text.values import number
from sayso.core.wording import LONGEST, Message, as_message, brief, recognise

_as_json = json.JSONEncoder(ensure_ascii=False).encode
_BY_GAP = {
    "excluded": "target.excluded",
    "reference": "target.reference",
    "withdrawn": "target.withdrawn",
    "not-agreed": "target.not-agreed",
    "not-named": "target.not-named",
    "earlier": "target.earlier",
    "doubt": "target.doubt",
    "handle": "target.handle",
    "unshown": "target.written-first",
}
_ASKED = {INQUIRY: "target.asked-about", READ: "target.asked-to-look", DRAFT: "target.asked-for-draft"}


def quote(value: object) -> str:
    """A value as an English reason has it."""
    return Message("text.value", value=brief(value))


def in_part(call: Call, reason: Message) -> Message:
    """Names the part of a command line that a reason is about."""
    text = call.part.text if call.part else ""
    return Message("reason.in-part", part=text if len(text) <= LONGEST else text[:LONGEST] + "…", reason=reason)


def with_each_part_once(reasons: list[Message]) -> list[Message]:
    """Of several reasons in a row about one part, only the first quotes it."""
    parts = [each.parameters["part"] if each.code == "reason.in-part" else None for each in reasons]
    return [
        as_message(each.parameters["reason"]) if part is not None and part == before else each
        for each, part, before in zip(reasons, parts, [None, *parts], strict=False)
    ]


def policy_line(table: tuple[str, ...], key: str, value: str) -> Message:
    return Message("fix.policy-line", table=place(*table), key=key, value=value)


def list_entry(table: tuple[str, ...], key: str, value: object) -> list[Message]:
    """The line that adds one exact value to a list; none if a pattern would read it as more than itself."""
    text = str(value).lower() if value is True else str(value)
    if "*" in text or text.startswith("!") or len(text) > LONGEST or not text.isprintable():
        return []
    return [policy_line(table, key, f"[{_as_json(text)}]")]


def doing(tool: Tool) -> Message:
    """What a tool does, as in "did not ask to pay it"."""
    kinds = sorted(tool.actions - {"send"}) or sorted(tool.actions) or ["send" if tool.effect.sends else "other"]
    return Message("text.or", items=[Message(f"target.to-{kind}") for kind in kinds])


def _asked_instead(call: Call, proof: Proof, target: Message) -> Message:
    if proof.asked_for in ACTIONS:
        asked = Message("target.asked-to", action=Message(f"target.to-{proof.asked_for}"))
    else:
        asked = Message(_ASKED.get(proof.asked_for, "target.asked-otherwise"))
    if call.tool.effect.sends and "@" in str(proof.target.value):
        return Message("target.not-for-sending", target=target, asked=asked, where=proof.where)
    return Message("target.other-action", target=target, asked=asked, where=proof.where, action=doing(call.tool))


def _subject(proof: Proof) -> Message:
    target = proof.target
    value = brief(target.value)
    value = Message("target.called", value=value, name=brief(proof.names[0])) if proof.names else value
    return Message("target.reaches" if target.reached_by else "target.is", argument=target.argument, value=value)


def why_unproven(call: Call, proof: Proof) -> Message:
    part, gap = call.part, proof.gap or ""
    if part and part.argument == "command" and gap != "excluded":
        return Message("target.command", note=recognise(part.note, "shell"))
    if part and part.argument == "package" and gap == "not-known":
        return Message("target.package", package=brief(proof.target.value))
    target = _subject(proof)
    if gap == "other-action":
        return _asked_instead(call, proof, target)
    if gap in ("record", "not-known"):
        return Message("target.only-a-record" if gap == "record" else "target.not-known", target=target)
    if not proof.where:
        return Message("target.unshown" if gap == "unshown" else "target.unnamed", target=target)
    return Message(_BY_GAP.get(gap, "target.first-seen"), target=target, where=proof.where)


def _policy_fix(call: Call, target: Target) -> list[Message]:
    effect, tool = call.tool.effect, ("tools", call.name)
    if target.is_content:
        return []
    if effect.opens and target.is_url:
        return list_entry(("known",), "urls", target.value)
    if effect.sends and (target.is_url or "@" in str(target.value)):
        return list_entry(("known",), "recipients", target.value)
    key = place("known", target.argument)
    if target.argument in call.tool.amounts and (amount := number(target.value)) is not None:
        return [policy_line(tool, key, f"{{ min = {min(amount, 0)}, max = {amount} }}")]
    return list_entry(tool, key, target.value)


def fixes_for(call: Call, proof: Proof) -> list[Message]:
    target, value = proof.target, brief(proof.target.value)
    if proof.gap == "handle":
        return [Message("fix.name-for-model", value=value)]
    if proof.gap in ("other-action", "withdrawn", "not-agreed"):
        return [Message("fix.ask-with", value=value)]
    if proof.gap == "excluded":
        return [Message("fix.name-again", value=value)]
    if call.tool.effect.runs_code or target.value is True:
        return _policy_fix(call, target)
    if target.is_url and (call.tool.effect.sends or call.tool.effect.uploads):
        say = Message("fix.name-destination", value=value)
    elif len(str(target.value)) < 5 and str(target.value).isdigit() and target.argument not in call.tool.amounts:
        say = Message("fix.write-as-id", id=target.value)
    else:
        say = Message("fix.name-it", value=value)
    return [say, *_policy_fix(call, target)]
