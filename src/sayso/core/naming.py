"""People do not type ids. They say "#eng", "Mina's mail" or "acme/shop#418", and this file finds what those stand for.

A name is another spelling of its id, so `proof` holds it to all that it holds a typed value to.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, reduce

from sayso.core import consent, spelling
from sayso.core.calls import Call, Target
from sayso.core.history import History, entries
from sayso.core.history.entries import Entry
from sayso.core.history.facts import AS_DESTINATION, AS_NAME, THING, Fact, Origin
from sayso.core.history.user_mentions import NEVER, Said
from sayso.core.policy import Policy
from sayso.core.text import argument_names
from sayso.core.text.actions import ITS_PEOPLE, SAME_PEOPLE, of_word
from sayso.core.text.argument_names import Kind
from sayso.core.text.values import ADDRESS, canonical

_RESOLVED = Origin(0, "record", "the host's own records")


def _field(target: Target) -> str:
    return next((step for step in reversed(target.path or ()) if isinstance(step, str)), target.argument)


def _noun(description: str) -> str:
    return canonical(entries.noun_of(description))


class Naming:
    """The names of one call's targets."""

    def __init__(self, policy: Policy, history: History, call: Call) -> None:
        self._policy, self._history, self._call = policy, history, call
        self._values: dict[str, str] = {}
        for target in call.targets if policy.compounds else ():  # a field with several values is a part of no name
            self._values[_field(target)] = "" if _field(target) in self._values else str(target.value)

    def _compound_keys(self, target: Target) -> list[str]:
        return self._policy.compounds.keys_of(_field(target), self._values) if target.path else []

    def entry(self, target: Target) -> Entry | None:
        """The record whose id a target is, or is a part of."""
        if target.is_content or target.reached_by is not None or target.value is True:
            return None
        if record := self._call.resolved.get((target.argument, str(target.value))):
            return entries.entry_of(record, str(target.value), _RESOLVED)
        keys = [str(target.value), *self._compound_keys(target)]
        found = (entries.find(self._history, each, keys) for each in dict.fromkeys([target.argument, _field(target)]))
        return next(filter(None, found), None)

    def sends_to(self, target: Target, entry: Entry | None) -> bool:
        """Whether an id stands for people here, as in a reply. In a forward it stands for what is sent."""
        tool = self._call.tool
        is_delivery = (tool.effect.sends or tool.effect.uploads) and target.argument not in tool.attaches
        return bool(entry and entry.reaches and is_delivery)

    def recipients(self) -> list[Target]:
        """Whom the call reaches through its ids."""
        return [
            Target(target.argument, None, person, (canonical(person),), kind=Kind.MAILBOX, reached_by=str(target.value))
            for target in self._call.targets
            if (entry := self.entry(target)) and self.sends_to(target, entry)
            for person in entry.reaches
        ]

    def _said_of(self, name: str, used_as: Fact[bool] = AS_NAME) -> Said:
        key = canonical(name)
        said = self._history.words.about([key], name, None)
        signs = {each.text[0] for each in said.typed} & {"#", "@"}
        is_another_kind = name[0] in "#@" and signs and name[0] not in signs  # `@finance` is not `#finance`
        # English marks a name before its first word, and Korean after its last.
        first, last = name.partition(" ")[0], name.rpartition(" ")[2]
        marked = (name, first) if last.isascii() else (name, first, last)
        used_as_a_name = (self._history.facts.get(used_as(canonical(each))) for each in marked)
        if is_another_kind or said is NEVER or not any(used_as_a_name):
            return Said(said.excluded)
        return Said(said.excluded, said.reference, said.destination, asked=said.asked)

    @cached_property
    def _things(self) -> Counter[str]:
        """How many of the call's records are of each kind."""
        found = {entry.id: entry for target in self._call.targets if (entry := self.entry(target))}
        return Counter(noun for entry in found.values() for noun in {*map(_noun, entry.descriptions)})

    def _said_of_thing(self, description: str) -> Said:
        """An ordinary word is easily typed in passing, so it must be asked for with all that is known of the tool.

        To buy is to pay and to create. "Refund the mouse" and "add the mouse to my cart" are each only half of that.
        """
        tool, said = self._call.tool, self._history.words.about([canonical(description)], description, None)
        turn, times, kinds = self._history.facts.get(THING(_noun(description))) or (0, 0, [])
        has_its_word = not tool.asked_by or any(of_word(word) in kinds for word in tool.asked_by)
        is_asked = said.mentioned >= turn and has_its_word and tool.actions and tool.actions.issubset(kinds)
        if not is_asked or self._things[_noun(description)] > times:
            return Said(said.excluded)
        return Said(said.excluded, destination=turn, asked=dict.fromkeys(kinds, turn))

    def the_one_thing(self, entry: Entry) -> str:
        """What kind of thing a record is, if the user asked for one such. "A red pen" is not also any other pen."""
        asked = (_noun(each) for each in entry.descriptions if self._said_of_thing(each).destination)
        return next((noun for noun in asked if (self._history.facts.get(THING(noun)) or (0, 0))[1] == 1), "")

    def visible_names(self, target: Target, entry: Entry) -> list[str]:
        """The names by which a proposal shows an id. Anyone can sign as Mina, so a reply must show the address."""
        names = entries.own_names(self._history, _field(target), entry)
        names = [name for name in names if ADDRESS.fullmatch(name)] if self.sends_to(target, entry) else names
        return [name if " " in name else canonical(name) for name in names]

    def listed_names(self, target: Target, entry: Entry) -> list[str]:
        """The names by which a list of readers may know an id. "Finance Fans" is not `#finance`, nor is a namesake."""
        return [name for name in entries.own_names(self._history, _field(target), entry) if name not in entry.short]

    def _said_of_entry(self, argument: str, entry: Entry) -> Said:
        history = self._history
        is_destination = self._call.tool.effect.sends and argument_names.takes_a_recipient(argument)
        used_as = AS_DESTINATION if is_destination else AS_NAME
        by_name = (
            self._said_of_thing(name) if name in entry.descriptions else self._said_of(name, used_as)
            for name in entries.own_names(history, argument, entry)
        )
        by_word = (history.words.about([word], word, None) for word in entries.words_for(history, entry))
        # A no to an ambiguous name holds for all that bear it.
        excluded = (Said(history.words.about([canonical(name)], name, None).excluded) for name, _ in entry.names)
        return reduce(Said.merge, [*by_name, *by_word, *excluded], NEVER)._replace(spellings=(), typed=())

    def said(self, target: Target, entry: Entry | None) -> Said:
        """What the user said of a target under its other names."""
        said = self._history.words.about(self._compound_keys(target), None, None)._replace(typed=())
        if not entry:  # "everyone but Tom"
            return said.merge(Said(self.said_of_person(target).excluded))
        by_name = self._said_of_entry(_field(target), entry)
        if self.sends_to(target, entry) and not self._asks_for_its_people(by_name):
            by_name = Said(by_name.excluded)  # anyone can sign as Mina, so "mail Mina" picks no mail to answer
        return said.merge(by_name)

    def _asks_for_its_people(self, said: Said) -> bool:
        alike = said.asked.get(SAME_PEOPLE, 0) if "create" in self._call.tool.fits else 0
        return not said.is_excluded and consent.is_open(self._history, max(said.asked.get(ITS_PEOPLE, 0), alike))

    def is_addressed(self, target: Target, entry: Entry, *, by_user: bool) -> bool:
        """Whether the user asked to reach the people of this record. "Forward m-17 to Ana" does not."""
        facts, key = self._history.facts, canonical(target.value)
        is_only_sent = facts.get(AS_NAME(key)) and not facts.get(AS_DESTINATION(key))
        return (by_user and not is_only_sent) or self._asks_for_its_people(self._said_of_entry(_field(target), entry))

    def _entries_with(self, person: Target) -> Iterator[tuple[str, Entry]]:
        return entries.with_person(self._history, person.keys[0] if ADDRESS.fullmatch(str(person.value)) else "")

    def on_named_record(self, person: Target) -> Origin | None:
        """The record on which the user asked to reach everyone, this person among them."""
        for argument, entry in self._entries_with(person):
            if self._asks_for_its_people(self._said_of_entry(argument, entry)):
                return entry.origin if any(spelling.means_the_same(person, each) for each in entry.reaches) else None
        return None

    def said_of_person(self, person: Target) -> Said:
        """What the user said under the names that stand beside an address in records."""
        found = self._entries_with(person)
        names = {name for _, entry in found for name, bearer in entry.names if bearer in person.keys}
        return reduce(Said.merge, map(self._said_of, names), NEVER)
