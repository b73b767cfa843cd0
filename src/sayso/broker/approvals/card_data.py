"""An approval as data for a page: what the agent wants, and the passage that each doubtful target came from."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple, get_args

from sqlalchemy import select

from sayso.broker.approvals import approvals
from sayso.broker.approvals.card import Answer, Approval, real_hosts
from sayso.broker.audit.timeline import Data
from sayso.broker.errors import StoreError
from sayso.broker.sources.stored_texts import StoredTexts
from sayso.broker.sources.texts import Text, as_text
from sayso.broker.sources.trails import Sighting, Tracer, Trail, is_excluded
from sayso.broker.store import Store, tables
from sayso.broker.store.stored_conversation import StoredConversation, within
from sayso.core.errors import InputError
from sayso.core.history.facts import Source
from sayso.core.text.language import Language
from sayso.core.text.visible import visible
from sayso.core.wording import Message

_IN_THE_TITLE, _LONGEST = 2, 90  # values, and characters of each
_TITLES = {
    "open": "card.open",
    "write": "card.write",
    "send": "card.send",
    "irreversible": "card.irreversible",
    "execute": "card.execute",
    "upload": "card.upload",
}
_LABELS = {"once": "card.once", "conversation": "card.conversation", "always": "card.always", "no": "card.no"}


@dataclass(frozen=True, slots=True)
class Passage:
    """The text in which a value stands. `match` is the value, as that text spelt it."""

    step: int
    source: Source
    where: str
    tool: str | None
    url: str | None
    """The page that the text is, if it is one."""
    arguments: dict[str, str]
    """The short arguments of the call that returned it."""
    field: str | None
    """The value's path in a JSON result, such as `messages[2].body`. The passage is then within that field."""
    line: int | None
    """Its line, in any other text of several lines."""
    before: str
    match: str
    after: str


@dataclass(frozen=True, slots=True)
class CardTarget:
    argument: str
    value: str
    proven: bool
    source: Source | None
    who: str
    """A sentence that says who named it, or where it first appeared."""
    hosts: list[str]
    """Each host in it that is not ASCII, as DNS would see it."""
    passage: Passage | None
    """None if no text on record holds the value."""


@dataclass(frozen=True, slots=True)
class Choice:
    answer: Answer
    label: str


@dataclass(frozen=True, slots=True)
class Card:
    """Hidden characters are spelt out, except in `arguments`. Any text may be hostile: never show it as markup."""

    id: str
    conversation: str
    user: str
    status: str
    """`pending`, `approved`, `denied`, `claimed`, `unneeded`, `expired` or `void`."""
    expires: str
    language: Language
    title: str
    tool: str
    rules: list[str]
    reasons: list[str]
    request: str | None
    """What the user typed in their last message before the call. None if Sayso has none."""
    targets: list[CardTarget]
    arguments: dict[str, Any]
    """Exactly what will run."""
    shown_arguments: dict[str, str]
    """The same, as text to show."""
    files: list[dict[str, Any]]
    grants: list[dict[str, str]]
    """The `argument` and `value` of each grant that `conversation` or `always` would make."""
    choices: list[Choice]

    def to_dict(self) -> dict[str, Any]:
        """The fields as JSON values."""
        return asdict(self)


class Traced(NamedTuple):
    """What every card is made from, the console's too."""

    call: Text
    request: Text | None
    trails: list[Trail]
    tracer: Tracer


def trace(stored: StoredConversation, approval: Approval) -> Traced:
    step = stored.transaction.value(select(tables.approvals.c.step).where(tables.approvals.c.id == approval.id))
    texts = StoredTexts(stored)
    if not (asking := step and texts.at(step)):
        raise StoreError(Message("error.no-approval", id=approval.id))
    # The approval's own copy, which is exactly what will run.
    exact = {"arguments": approval.arguments, "evidence": [asdict(each) for each in approval.evidence]}
    call, tracer = Text(replace(asking.moment, data=asking.data | exact)), Tracer(texts)
    return Traced(call, texts.request(step), tracer.of_targets(call), tracer)


def _block(text: str) -> str:
    return "\n".join(map(visible, text.replace("\r\n", "\n").split("\n")))


def _brief(value: object) -> str:
    text = as_text(value, indent=None)
    return text if len(text) <= _LONGEST else text[: _LONGEST - 1] + "…"


def _title(approval: Approval, effect: str | None) -> Message:
    doubtful_first = [_brief(each.value) for each in sorted(approval.evidence, key=lambda each: each.proven)]
    values, rest = doubtful_first[:_IN_THE_TITLE], len(doubtful_first) - _IN_THE_TITLE
    if effect == "remember" or not values:
        return Message("card.remember" if effect == "remember" else "card.call", tool=_brief(approval.tool))
    listed = Message("card.more", values=values, count=rest) if rest > 0 else values
    return Message(_TITLES.get(effect or "", "card.with"), tool=_brief(approval.tool), values=listed)


def _who(evidence: Data, reasons: list[Message], trail: Trail) -> Message:
    vouches = trail.source in ("user", "operator", "record")
    if trail.where is None:
        return Message("card.no-source")
    if is_excluded(evidence, reasons):
        return Message("card.excluded", where=trail.where)
    if evidence["proven"]:
        return Message("card.named" if vouches else "card.shown", where=trail.where)
    if vouches or trail.is_unrecorded:
        return Message("card.mentioned" if vouches else "card.unrecorded", where=trail.where)
    return Message("card.written" if trail.source == "model" else "card.seen", where=trail.where)


def _passage(origin: Sighting | None, language: Language) -> Passage | None:
    if origin is None or origin.excerpt is None:
        return None
    text, excerpt = origin.text, origin.excerpt
    return Passage(
        step=text.step,
        source=origin.source,
        where=visible(Message("card.place", where=origin.where).text(language)),
        tool=visible(text.data["tool"]) if "tool" in text.data else None,
        url=text.url and visible(text.url),
        arguments={visible(name): visible(value) for name, value in text.asked.items()},
        field=excerpt.field and visible(excerpt.field),
        line=excerpt.line,
        before=_block(excerpt.before),
        match=visible(excerpt.match),
        after=_block(excerpt.after),
    )


def _target(evidence: Data, reasons: list[Message], trail: Trail, language: Language) -> CardTarget:
    return CardTarget(
        argument=visible(evidence["argument"]),
        value=visible(as_text(evidence["value"], indent=None)),
        proven=evidence["proven"],
        source=trail.source,
        who=visible(_who(evidence, reasons, trail).text(language)),
        hosts=real_hosts(evidence["value"]),
        passage=_passage(trail.origin, language),
    )


def _typed(request: Text) -> str:
    """What they pasted is not what they asked."""
    return _block("".join(part.text if part.source == "user" else "[…]" for part in request.parts))


def card(store: Store, id: str, language: Language) -> Card:
    if language not in get_args(Language):
        raise InputError(Message("card.language"))
    standing = approvals.get(store, id)
    approval = standing.approval
    call, request, trails, _ = within(store, approval.conversation, lambda stored: trace(stored, approval), write=False)
    traced = zip(call.data["evidence"], trails, strict=True)
    return Card(
        id=approval.id,
        conversation=approval.conversation,
        user=approval.user,
        status=standing.status,
        expires=approval.expires,
        language=language,
        title=visible(_title(approval, call.data.get("effect")).text(language)),
        tool=visible(approval.tool),
        rules=approval.rules,
        reasons=[visible(each.text(language)) for each in approval.reasons],
        request=_typed(request) if request else None,
        targets=[_target(evidence, approval.reasons, trail, language) for evidence, trail in traced],
        arguments=approval.arguments,
        shown_arguments={visible(name): _block(as_text(value)) for name, value in approval.arguments.items()},
        files=[each | {"path": visible(each["path"])} for each in approval.files],
        grants=[{name: visible(as_text(value)) for name, value in each.items()} for each in approval.grants],
        choices=[Choice(answer, Message(_LABELS[answer]).text(language)) for answer in approval.answers],
    )
