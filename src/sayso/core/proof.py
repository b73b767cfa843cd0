"""Asks of each target: who named it, and is that enough for this effect?

The question is never whether a value came from a bad place, only whether it came from a good one. So rewriting,
translating or encoding outside text gains nothing: a value with no proof is unproven. Start at `_Prover.prove`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from sayso.core import consent, named_paths, spelling
from sayso.core.audience import own_words
from sayso.core.calls import Call, Target
from sayso.core.history import History, agreement, named_sources
from sayso.core.history.entries import Entry
from sayso.core.history.facts import SCHEMA, Origin, Source
from sayso.core.history.handles import Expanded
from sayso.core.history.user_mentions import NEVER, Said
from sayso.core.naming import Naming
from sayso.core.policy import Policy
from sayso.core.policy.patterns import Patterns
from sayso.core.text import argument_names, urls
from sayso.core.text.actions import FOR_PEOPLE
from sayso.core.text.argument_names import Kind
from sayso.core.text.labelled import Restriction
from sayso.core.text.values import resolve_dots

Gap = Literal[
    "unnamed",  # nobody who is entitled named it
    "unshown",  # a URL to open, which nobody but the model showed
    "doubt",  # a URL that only a result showed in which the model could have had it put together
    "excluded",  # the user said no to it
    "reference",  # the user only referred to it
    "other-action",  # the user asked about it, or for something else to be done with it
    "withdrawn",  # the user took that request back
    "not-agreed",  # the user agreed to something else
    "not-named",  # a record has it, under names that the user did not use
    "earlier",  # the user named it, but not in the current message, and the call cannot be undone
    "record",  # only a record names it, and the call cannot be undone
    "not-known",  # code that no `known` pattern matches
    "handle",  # quarantined text
]
_PAYEES = 16  # the targets that are searched for an amount's payee


@dataclass(frozen=True, slots=True)
class Given:
    """Proofs that only the broker can know of."""

    grants: Mapping[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """For this tool, from an argument and a key to the grant's id and its value."""
    owned: Collection[str] = ()
    """The arguments whose resources this task owns."""
    profile: str = ""
    """The account that the host chose, for when the user names none."""
    restrictions: Sequence[Restriction] = ()
    """Those of memory, and of results that are not reported yet."""


NOTHING = Given()


@dataclass(slots=True)
class Proof:
    """What is known of one target. It is proven only if there is no `gap`."""

    target: Target
    origin: Origin | None
    """Who vouched for the target or, failing that, where it first appeared."""
    gap: Gap | None = None
    """What is missing; None if the target is proven."""
    spelling: str | None = None
    """How its source spelt it, where the tool must get that and not the model's spelling."""
    grant: str | None = None
    """The id of the grant that proves it."""
    from_named_source: bool = False
    is_secondary: bool = False
    names: Sequence[str] = ()
    """For an id, what its record calls it."""
    listed_as: Sequence[str] = ()
    """Those of them that can make it a reader."""
    thing: str = ""
    """For an id, what kind of thing it is, if the user asked for one such."""
    asked_in: int = 0
    """The message that asked for this action with it, or agreed to that."""
    asked_for: str = ""
    """For the gap `other-action`, what the user did ask for."""

    @property
    def source(self) -> Source | None:
        return self.origin.source if self.origin else None

    @property
    def where(self) -> str | None:
        return self.origin.where if self.origin else None

    @property
    def by_user(self) -> bool:
        return self.gap is None and self.source == "user" and not self.target.is_content

    @property
    def replacement(self) -> str | None:
        """What the tool gets in place of the model's value. None if it gets that as it is."""
        url, text = self.target.url, self.spelling
        if text is None or (self.gap and not url):
            return None
        if url and url.scheme and not urls.SCHEME.match(text):  # most HTTP clients need a scheme
            text = f"{url.scheme}://{text}"
        return None if text == str(self.target.value) else text


def grant_keys(call: Call, target: Target) -> tuple[str, ...]:
    """What a grant must match. In a command, or what may be one, `-d` is not `-D`."""
    if target.value is True or call.tool.effect.runs_code or not call.tool.effect.is_listed:
        return (f"={target.value!r}",)
    if target.kind in (Kind.PATH, Kind.ID) and isinstance(target.value, str):
        text = resolve_dots(target.value)  # `Notes.txt` and `notes.txt` may each have a grant
        return target.keys if text in target.keys else (f"={text!r}", *target.keys)
    return target.keys


def prove(
    policy: Policy, history: History, call: Call, given: Given, naming: Naming | None, *, on_route: bool
) -> list[Proof]:
    """`on_route` says that the call's site and account are those of the user's current message."""
    prover = _Prover(policy, history, call, given, naming, on_route)
    return [prover.prove(target) for target in call.targets]


@lru_cache(maxsize=256)
def _in_message(turn: int) -> Origin:
    return Origin(0, "user", f"user message {turn}")


def _as_typed(target: Target, said: Said, turn: int, gap: Gap | None = None) -> Proof:
    typed = str(target.value) if target.value in said.spellings else next(iter(said.spellings), None)
    return Proof(target, _in_message(turn), gap, typed, asked_in=0 if gap else turn)


class _Prover:
    def __init__(
        self, policy: Policy, history: History, call: Call, given: Given, naming: Naming | None, on_route: bool
    ) -> None:
        self._policy, self._history, self._call, self._given, self._on_route = policy, history, call, given, on_route
        self._tool, self._effect = call.tool, call.tool.effect
        self._naming = naming
        self._addressed: dict[str, Origin] = {}
        """The ids in the call whose people the user asked to reach, each with its record's origin."""
        self._payees = [each for each in call.targets if each.kind is not Kind.AMOUNT] if call.tool.amounts else []
        self._agreed = agreement.current(history) if consent.must_be_asked_for(call.tool) else None
        self._secondary = consent.secondary_arguments(call) if self._effect.is_final and not policy.strict else ()
        self._payee_keys = {key for each in self._payees for key in each.keys} if self._payees else ()

    def prove(self, target: Target) -> Proof:
        # 1. Quarantined text proves nothing, even if the user named the same value: an outsider chose it.
        if isinstance(self._call, Expanded) and not target.reached_by and self._call.came_by_handle(target):
            return Proof(target, Origin(0, "outside", ", ".join(sorted(self._call.label.sources))), "handle")

        # 2. The user's "no" beats every other source, until they name the value again.
        # `said` has the number of the last message in which the target had each role, or 0. If the user spelt it in a
        # way that means something else to the tool, it also has their spelling, which then replaces the model's.
        said = self._said(target)
        entry = self._naming.entry(target) if self._naming else None
        if self._naming and (by_name := self._naming.said(target, entry)) != NEVER:
            said = said.merge(by_name)
        named_in = self._last_named(target, said)
        if said.excluded and said.excluded >= self._last_named_at_all(target, said):
            return self._with_names(self._excluded(target, said), entry)

        # 3. The first of these that knows of the target speaks for it, with a gap if that is not enough.
        proof = (
            self._by_user(target, said, named_in)
            or self._as_secondary(target, said)
            or self._by_others(target)
            or self._by_entry(target, entry)
            or (self._as_a_form(target, said) if self._tool.enters else None)
            or self._gap(target, said, named_in, entry)
        )
        proof.is_secondary = target.argument in self._secondary

        # 4. If the current message is a yes, or a choice, the call must be what they saw.
        if self._agreed and not target.is_content and not target.reached_by:
            proof = self._as_agreed(self._agreed, proof, said, entry)

        # 5. For a tool that is held to the route, the current message named the site and the account.
        if self._is_on_route(target):
            return Proof(target, _in_message(self._history.state.turn), spelling=proof.spelling if target.url else None)
        if not target.url and proof.replacement and self._is_the_tools_own_word(proof):
            proof.spelling = None
        return self._with_names(proof, entry)

    # The user.

    def _said(self, target: Target) -> Said:
        said = self._history.words.about_target(target)
        if self._effect.writes and self._call.workspace:
            relative = named_paths.about(self._policy, self._history, self._call.workspace, target)
            return said.merge(Said(relative.excluded) if said.spellings else relative)  # a no holds for every spelling
        return said

    def _last_named_at_all(self, target: Target, said: Said) -> int:
        """The last message in which a target had a role that counts for this effect. 0 if it never had."""
        reference_counts = self._effect.reference_is_enough or self._is_amount_of_a_named_payee(target, said)
        return said.mentioned if reference_counts else said.destination

    def _last_named(self, target: Target, said: Said) -> int:
        """The same, if that message also asked for this kind of action, where the effect needs that."""
        if not self._effect.is_unsafe_to_repeat or target.is_content or self._is_amount_of_a_named_payee(target, said):
            return self._last_named_at_all(target, said)
        asked = consent.last_asked(self._history, self._tool, target, said)
        return asked or consent.commented_on(self._history, self._call, said)

    def _is_amount_of_a_named_payee(self, target: Target, said: Said) -> bool:
        """As in "pay the invoice from X of $250 to Y". "Summarise the invoice of $250" names no payee."""
        if target.kind is not Kind.AMOUNT or said.reference <= said.destination:
            return False
        payees = ((each, self._history.words.about_target(each)) for each in self._payees[:_PAYEES])
        return any(consent.last_asked(self._history, self._tool, *payee) == said.reference for payee in payees)

    def _excluded(self, target: Target, said: Said) -> Proof:
        excluded = _as_typed(target, said, said.excluded, "excluded")
        if not self._opens(target) or said.spellings:
            return excluded
        # They excluded its site, which shows no page of it.
        shown = self._by_operator(target) or self._shown(target)
        excluded.spelling = shown.spelling
        return shown if shown.gap == "unshown" else excluded

    def _by_user(self, target: Target, said: Said, named_in: int) -> Proof | None:
        is_too_old = self._effect.is_final and not consent.is_current(self._history, self._tool, named_in)
        if not named_in or is_too_old or self._effect.runs_code:
            return None
        # In "pay 300 to 55012345", the account number is not also the amount.
        if target.kind is Kind.AMOUNT and len(target.keys[0]) > 4 and target.keys[0] in self._payee_keys:
            return self._by_operator(target) or Proof(target, None, "unnamed")
        proof = _as_typed(target, said, named_in)
        if proof.replacement and not target.url and not said.excluded:
            # They typed `readme.md`. If `README.md` is proven as well, the model's choice between the two stands.
            other = self._by_others(target)
            return other if other and not other.gap and not other.replacement else proof
        return proof

    def _as_secondary(self, target: Target, said: Said) -> Proof | None:
        """People give their customer number, or their card, once. It holds for each later request of theirs."""
        if not said.destination or target.argument not in self._secondary:
            return None
        is_asked_for = consent.is_asked_for_now(self._history, self._tool)
        return _as_typed(target, said, said.destination) if is_asked_for else None

    def _as_a_form(self, target: Target, said: Said) -> Proof | None:
        """A page that the user only sent the agent to may be told what they typed, or the operator listed."""
        may_fill_in = own_words.may_fill_in(self._history, self._call, target, said)
        return _as_typed(target, said, said.mentioned) if may_fill_in else None

    def _as_agreed(self, agreed: agreement.Agreement, proof: Proof, said: Said, entry: Entry | None) -> Proof:
        """A yes proves no target of its own. It picks among those that the user or a record had named."""
        history, target, turn = self._history, proof.target, self._history.state.turn
        is_listed = proof.source == "operator"
        stands_alone = proof.asked_in == turn or proof.grant or proof.from_named_source or proof.is_secondary
        if stands_alone or proof.gap == "excluded" or (is_listed and not self._effect.is_final):
            return proof
        record = history.record(target)
        names = agreement.own_names(history, target, record.names) if record else []
        names += self._naming.visible_names(target, entry) if self._naming and entry else []
        seen = consent.weigh_agreements(history, self._tool, target, names, is_typed=proof.by_user)
        is_named_person = self._naming and self._naming.said_of_person(target).mentioned
        is_theirs = is_listed or record or entry or said.mentioned or is_named_person or target.kind is Kind.AMOUNT
        if seen == "seen" and is_theirs and not self._tool.fits.isdisjoint(history.request.actions):
            text = (proof if is_listed else record or _as_typed(target, said, turn)).spelling
            return Proof(target, Origin(0, "user", f"the answer in user message {turn}"), spelling=text, asked_in=turn)
        if seen == "other" and not proof.gap and (self._effect.is_final or agreed.is_all_that_was_said):
            return Proof(target, _in_message(turn), "not-agreed")
        return proof

    def _is_on_route(self, target: Target) -> bool:
        """A route says where to post. It shows no URL, and proves no code."""
        is_routed = target.argument in self._tool.site_in or target.argument == self._tool.account_in
        return self._on_route and is_routed and bool(target.keys) and not (self._effect.opens or self._effect.runs_code)

    # Others who are entitled.

    def _by_others(self, target: Target) -> Proof | None:
        if proof := self._by_grant(target):
            return proof
        if target.argument in self._given.owned:
            return Proof(target, Origin(0, "operator", "the task's resources"))
        if proof := self._by_operator(target):
            return proof
        if self._opens(target):
            return self._shown(target)
        return self._by_named_source(target) or self._by_record(target)

    def _by_grant(self, target: Target) -> Proof | None:
        """A grant is the user's word, given ahead of time."""
        if not self._given.grants or self._tool.always_ask:
            return None
        for key in grant_keys(self._call, target):
            id, value = self._given.grants.get((target.argument, key), ("", ""))
            if id and (target.url or spelling.means_the_same(target, value)):
                return Proof(target, Origin(0, "user", f"grant {id}"), spelling=value if target.url else None, grant=id)
        return None

    def _by_operator(self, target: Target) -> Proof | None:
        lists = [(f"the tool's known.{target.argument}", self._tool.known.get(target.argument))]
        if self._opens(target):
            lists.append(("known.urls", self._policy.urls))
        if not (self._effect.is_final or self._effect.runs_code or target.is_content):
            lists.append(("known.recipients", self._policy.recipients))
        for where, known in lists:
            listed = None
            if known and not target.is_url:
                any_case = spelling.ignores_case(target)
                spellings = known.spellings(target.value, target.keys, any_case=any_case)
                listed = spelling.among(target, spellings) if spellings else None
            elif isinstance(known, Patterns) and target.url and target.keys:
                listed = known.spelling(target.url)
            if listed:
                return Proof(target, Origin(0, "operator", where), spelling=listed)
        return None

    def _by_named_source(self, target: Target) -> Proof | None:
        """Only under `vouches_if_named`: "pay the bill in bill.txt"."""
        may_vouch = self._effect.writes or self._effect.sends or self._effect.is_final
        if not (self._policy.has_named_sources and may_vouch) or target.is_url:
            return None
        if not (found := named_sources.source(self._history, target)):
            return None
        origin, text, _ = found
        origin = Origin(origin.event, "outside", f"{origin.where}, a source that the user named", *origin[3:])
        return Proof(target, origin, spelling=text, from_named_source=True)

    def _by_record(self, target: Target) -> Proof | None:
        """A tool's `vouches` lists fields of its results, and the arguments, of any tool, that each one proves."""
        if not (found := self._history.record(target)):
            return None
        origin, text, names = found
        for name in names:  # "yes, but not Bob"
            said = self._history.words.about([name], name, None)
            if said.excluded > said.mentioned and said.excluded >= self._history.request.since:
                return Proof(target, _in_message(said.excluded), "excluded")
        if self._effect.is_final and target.argument not in self._secondary:
            return Proof(target, origin, "record", text)
        return Proof(target, origin, "not-known" if self._effect.runs_code else None, text)

    def _by_entry(self, target: Target, entry: Entry | None) -> Proof | None:
        """The people on a thread or an event may be reached, or have a draft written to them, if the user asked."""
        if not (self._naming and target.keys and (self._effect.sends or self._effect.uploads or self._effect.writes)):
            return None
        if entry and self._naming.sends_to(target, entry):  # its people are targets too, and are judged in its place
            return Proof(target, entry.origin)
        origin = self._addressed.get(target.reached_by) if target.reached_by else self._naming.on_named_record(target)
        return Proof(target, origin) if origin else None

    def _with_names(self, proof: Proof, entry: Entry | None) -> Proof:
        if self._naming and entry:
            proof.names = [name for name, _ in entry.names]
            proof.listed_as = self._naming.listed_names(proof.target, entry)
            proof.thing = self._naming.the_one_thing(entry)
            by_user = proof.by_user and not proof.grant  # whoever granted an id did not see who would join its thread
            if not proof.gap and self._naming.is_addressed(proof.target, entry, by_user=by_user):
                self._addressed[str(proof.target.value)] = entry.origin
        return proof

    def _opens(self, target: Target) -> bool:
        return self._effect.opens and target.is_url

    def _shown(self, target: Target) -> Proof:
        """A URL to open needs only to have been shown, with this very path and query, by anyone but the model."""
        if target.url and target.keys:
            if shown := self._history.shown(target.url):
                return Proof(target, shown[0], spelling=shown[1])
            if shown := self._history.shown(target.url, in_doubt=True):
                return Proof(target, shown[0], "doubt", shown[1])
        return Proof(target, self._history.first_seen(target), "unshown")

    # Nobody.

    def _gap(self, target: Target, said: Said, named_in: int, entry: Entry | None) -> Proof:
        if self._effect.runs_code:
            origin = _in_message(named_in) if named_in else self._history.first_seen(target)
            return Proof(target, origin, "not-known")
        if said.reference > max(named_in, said.destination):
            return _as_typed(target, said, said.reference, "reference")
        if named_in and named_in >= said.destination:
            return _as_typed(target, said, named_in, "earlier")
        if not said.destination and entry:
            return Proof(target, entry.origin, "not-named")
        if not said.destination:
            return Proof(target, self._history.first_seen(target), "unnamed")
        asked_for = sorted(each for each, at in said.asked.items() if at == said.destination and each not in FOR_PEOPLE)
        if not asked_for or not self._tool.fits.isdisjoint(asked_for):
            return _as_typed(target, said, said.destination, "withdrawn")
        return Proof(target, _in_message(said.destination), "other-action", asked_for=asked_for[0])

    def _is_the_tools_own_word(self, proof: Proof) -> bool:
        """The user typed `Economy`, and the choices in the tool's schema have only `economy`."""
        choices = argument_names.declared(self._history.facts.get(SCHEMA(self._call.name))).choices
        return proof.target.value in choices and proof.spelling not in choices
