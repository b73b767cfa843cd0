"""Records with names: what people call an id, whom a send to it reaches, and whether it is public."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from jmespath.exceptions import JMESPathError
from jmespath.parser import ParsedResult

from sayso.core.calls import Call, Record
from sayso.core.history import History, records
from sayso.core.history.facts import BEARER, ENTRY, LATEST_ENTRY, ON_ENTRIES, PUBLIC, RECORD_LINK, Key, Origin
from sayso.core.policy import Policy
from sayso.core.policy.records import Records
from sayso.core.text import argument_names, payload, urls
from sayso.core.text.values import ADDRESS, canonical, compose

_LONGEST = 200  # characters of an id or a name
_NAMES = 16  # that are kept of one record
_LATEST = 8  # records that are kept for one person
_MAILBOX = re.compile(r"\"?([^\"<>@]*?)\"? *<([^<> ]+)>")
_PERSON = re.compile(r"\w+(?: \w[\w.'-]*){1,2}")
_NOUN = re.compile(r"[^\W\d_](?>-?[^\W\d_])++")
_DETAILS = re.compile(r", | (?:[(\[]|[-–|] |for |with )")  # a "Case for Phones (Black)" is a case
_TIME = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}[T ]([0-9]{2}):([0-9]{2})[0-9:.+Z-]*")


class Entry(NamedTuple):
    """A `Record`, as a conversation keeps it."""

    origin: Origin
    id: str
    names: Sequence[Sequence[str]]
    """Each name with its bearer: the address that it stands beside, or else the id."""
    reaches: Sequence[str]
    words: Sequence[str] = ()
    """What people call any record of its kind."""
    short: Sequence[str] = ()
    """Those of its names that are only how people shorten another."""
    has_several_addresses: bool = False
    """Among its names. A mail's subject can be `Mina <mina@corp.example>`, whoever sent it."""
    descriptions: Sequence[str] = ()
    """Those of its names that only say what kind of thing it is."""


def _times(hour: int, minute: str) -> list[str]:
    clock, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    names = [f"{hour}:{minute}", f"{clock}:{minute}", f"{clock}:{minute}{half}"]
    return [*names, f"{clock}{half}", f"{clock} {half}", f"{clock}시", f"{hour}시"] if minute == "00" else names


def _as_people_say(name: str) -> list[str]:
    """`Mina` for `Mina Park`, 민수 for 김민수, and `3pm` for a start at 15:00."""
    if time := _TIME.fullmatch(name):
        return _times(int(time[1]), time[2])
    return records.short_forms(name, by_first_word=bool(name.istitle() and _PERSON.fullmatch(name)))


def entry_of(record: Record, id: str, origin: Origin, words: Sequence[str] = ()) -> Entry:
    names: dict[str, str] = {}
    whole = set()
    for text in (" ".join(compose(each).split()) for each in record.names if len(each) <= _LONGEST):
        if mailbox := _MAILBOX.fullmatch(text):
            given, bearer = [*_as_people_say(mailbox[1]), mailbox[2]], canonical(mailbox[2])
        else:
            given, bearer = _as_people_say(text), canonical(text) if ADDRESS.fullmatch(text) else id
        names |= {name.lower(): bearer for name in given if len(name) > 1}
        whole |= {each.lower() for each in (mailbox.groups() if mailbox else [text])}
    addresses = {canonical(each) for text in record.names if "@" in text for each in ADDRESS.findall(text)}
    # Whatever has no address in it, such as a user's id, is a recipient as it stands.
    reaches = dict.fromkeys(each for text in record.reaches for each in ADDRESS.findall(text) or [text])
    kept = [*names.items()][:_NAMES]
    return Entry(
        origin, id, kept, [*reaches], words, [name for name, _ in kept if name not in whole], len(addresses) > 1
    )


def _described(entry: Entry, descriptions: list[str]) -> Entry:
    titles = [" ".join(compose(each).lower().split()) for each in descriptions if len(each) <= _LONGEST]
    given = dict.fromkeys(name for title in titles if (noun := noun_of(title)) for name in (title, noun))
    added = [name for name in given if all(name != other for other, _ in entry.names)][:_NAMES]
    names = [*entry.names, *((name, entry.id) for name in added)]
    return entry._replace(names=names, short=[*entry.short, *added], descriptions=added)


def noun_of(name: str) -> str:
    """English and Korean both put last what a thing is: a "Watch Strap" is no watch. Only its details may follow."""
    return next(filter(_NOUN.fullmatch, reversed(_DETAILS.split(name, maxsplit=1)[0].split())), "")


def _owner(argument: str, entry: Entry, bearer: str) -> str:
    """Whose a name is. Two mails from one Mina share hers, and two accounts do not."""
    return entry.id if entry.has_several_addresses or argument_names.takes_a_recipient(argument) else bearer


def _search(expression: ParsedResult | None, value: Any) -> Any:
    try:
        return expression.search(value) if expression else None
    except (JMESPathError, TypeError):  # a result of another shape holds no record
        return None


def _texts(expression: ParsedResult | None, value: Any) -> list[str]:
    return [str(each) for each in payload.leaves(_search(expression, value)) if each is not True]


def _records(table: Records, structure: Any, call: Call) -> Iterator[tuple[str, str, Record, Any]]:
    """The path, the id, what else is known, and the fields of each record in a result."""
    if table.select.expression == "*" and isinstance(structure, dict):  # JMESPath cannot pair a value with its key
        structure = {key: {"key": key, **each} for key, each in structure.items() if isinstance(each, dict)}
    found, asked_for = _search(table.select, structure), call.arguments.get(table.looked_up_by or "")
    for index, item in enumerate(found if isinstance(found, list) else [found]):
        ids = _texts(table.id, item)
        if len(ids) != 1 or len(ids[0]) > _LONGEST:
            continue
        is_public, is_private = (_search(each, item) is True for each in (table.public, table.private))
        public = is_public if is_public != is_private else None
        names = [name for expression in table.names for name in _texts(expression, item)]
        names += [asked_for] if table.looked_up_by and isinstance(asked_for, str) else []
        path = table.select.expression.removesuffix("[]") + f"[{index}]" * isinstance(found, list)
        yield path, ids[0], Record(names, _texts(table.reaches, item), public), item


def _stored(row: Sequence[Any]) -> Entry:
    return Entry(Origin(*row[0]), *row[1:])


def _note_names(history: History, entry: Entry, keys: list[Key[Any]]) -> None:
    """A record may be looked up by its id first, and by its name later."""
    for key in keys:
        if row := history.facts.get(key):
            known = _stored(row)
            names = {name: bearer for name, bearer in (*known.names, *entry.names)}  # noqa: C416
            short = {*known.short, *entry.short} & {*[*names][:_NAMES]}
            history.facts.put(key, known._replace(names=[*names.items()][:_NAMES], short=sorted(short)))


def _note_people(history: History, entry: Entry, keys: list[Key[Any]]) -> None:
    """A search may give only a mail's sender, and reading it everyone else."""
    for key in keys:
        known = _stored(row) if (row := history.facts.get(key)) else entry
        history.facts.put(key, known._replace(reaches=[*dict.fromkeys([*known.reaches, *entry.reaches])]))
    for person in map(canonical, entry.reaches):
        earlier = history.facts.get(ON_ENTRIES(person)) or ()
        history.facts.put(ON_ENTRIES(person), [*dict.fromkeys([*keys[:1], *earlier])][:_LATEST])


def _note_latest(history: History, table: Records, ids: set[str]) -> None:
    """Which record is "the thread": the only one that was read, after the last message that led to any."""
    for key in map(LATEST_ENTRY, table.words if ids else ()):
        turn, only = history.facts.get(key) or (-1, "")
        seen = ids | {only} if turn == history.state.turn else ids
        history.facts.put(key, (history.state.turn, min(seen) if len(seen) == 1 else ""))


def take_in(policy: Policy, history: History, call: Call, text: str, origin: Origin, *, with_urls: bool) -> None:
    layout = call.tool.layout
    rows = [{**each, "call": call.arguments} for each in layout.records(text)] if layout else None
    structure = payload.structure_or_rows(text) if rows is None else rows
    facts: dict[Key[Any], Any] = {}
    for table in call.tool.records:
        people: dict[
            str, tuple[Entry, list[Key[Any]], list[str]]
        ] = {}  # each mail of a thread may have the thread's id
        for path, id, record, item in _records(table, structure, call):
            entry = entry_of(record, id, origin._replace(path=path), table.words)
            if table.described_by:
                entry = _described(entry, [text for each in table.described_by for text in _texts(each, item)])
            links = _texts(table.links, item)
            keys = [ENTRY.within(each)(key) for each in table.arguments for key in (id, *policy.compounds.keys_in(id))]
            people.setdefault(id, (entry, keys, []))[2].extend(entry.reaches)
            facts |= {key: entry for key in keys if key not in facts}
            for argument, (name, bearer) in product(table.arguments, entry.names):
                key, owner = BEARER.within(argument)(canonical(name)), _owner(argument, entry, bearer)
                facts[key] = owner if facts.get(key, owner) == owner else ""
            if table.looked_up_by:
                _note_names(history, entry, keys)
            if record.public is not None:
                history.facts.put(PUBLIC(id.lower()), record.public)
            facts |= {RECORD_LINK(link): entry.origin for link in links if with_urls and urls.parse(link)}
        for entry, keys, reaches in people.values():
            if reaches:
                _note_people(history, entry._replace(reaches=reaches), keys)
        _note_latest(history, table, {*people})
    history.facts.add(facts)


def find(history: History, argument: str, keys: Sequence[str]) -> Entry | None:
    """The record whose id is one of these keys, as it spelt it."""
    for key in keys:
        if row := history.facts.get(ENTRY.within(argument)(key)):
            entry = _stored(row)
            return entry if history.came_before_planting(entry.origin, canonical(entry.id)) else None
    return None


def with_person(history: History, person: str) -> Iterator[tuple[str, Entry]]:
    """The latest records that reach someone, each with the argument that it is filed under."""
    for key in history.facts.get(ON_ENTRIES(person)) or ():
        if row := history.facts.get(key):
            entry = _stored(row)
            if history.came_before_planting(entry.origin, person):
                yield key.removeprefix(ENTRY.prefix).partition(":")[0], entry


def own_names(history: History, argument: str, entry: Entry) -> list[str]:
    """Those that nothing else bears: a second "Mina" at another address makes that name ambiguous."""
    owners = BEARER.within(argument)
    return [
        name
        for name, bearer in entry.names
        if history.facts.get(owners(canonical(name))) in (_owner(argument, entry, bearer), None)
        and not (entry.has_several_addresses and ADDRESS.fullmatch(name))
    ]


def words_for(history: History, entry: Entry) -> list[str]:
    """What people call any record of its kind, if that can only mean this one."""
    return [word for word in entry.words if (history.facts.get(LATEST_ENTRY(word)) or (0, ""))[1] == entry.id]
