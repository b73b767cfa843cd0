"""The index of the user's own words: for any value, in which message they last named or excluded it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple

from sayso.core import request, spelling
from sayso.core.calls import Target
from sayso.core.history.facts import EXCLUDED_FOLDERS, LOCAL_PORT, PAIR, SAID, TYPED, WORDS, Facts, Key, Row
from sayso.core.policy.compounds import Compounds
from sayso.core.policy.internal_hosts import is_localhost
from sayso.core.request import forms
from sayso.core.request.words import ROLES, Role, Word
from sayso.core.text import urls
from sayso.core.text.actions import ANY
from sayso.core.text.argument_names import Kind
from sayso.core.text.payload import MAX_DEPTH
from sayso.core.text.values import canonical, compose, figure, number

Asked = Mapping[str, int]
"""From each kind of action to the last message that asked for it with a value."""


def _latest(one: Asked, other: Asked) -> Asked:
    if not one or not other:
        return one or other
    return {**one, **{action: max(turn, one.get(action, 0)) for action, turn in other.items()}}


class Typed(NamedTuple):
    """One spelling of a value that is no URL, and the last message in which it had each role."""

    text: str
    reference: int
    destination: int
    asked: Asked

    def merge(self, other: "Typed") -> "Typed":
        turns = max(self.reference, other.reference), max(self.destination, other.destination)
        return Typed(self.text, *turns, _latest(self.asked, other.asked))


class Said(NamedTuple):
    """The last message, counted from 1, in which a value had each role; 0 for never."""

    excluded: int = 0
    reference: int = 0
    destination: int = 0
    spellings: Sequence[str] = ()
    """How the user wrote it."""
    typed: Sequence[Typed] = ()
    """The latest spellings that share its key. A store from before they were kept has none."""
    asked: Asked = {}  # noqa: RUF012 (never changed)

    @property
    def mentioned(self) -> int:
        return max(self.reference, self.destination)

    @property
    def is_excluded(self) -> bool:
        """Whether their last word on it was no."""
        return bool(self.excluded) and self.excluded >= self.mentioned

    def merge(self, other: "Said") -> "Said":
        typed: dict[str, Typed] = {}
        for each in (*self.typed, *other.typed):
            typed[each.text] = typed.pop(each.text).merge(each) if each.text in typed else each
        return Said(
            max(self.excluded, other.excluded),
            max(self.reference, other.reference),
            max(self.destination, other.destination),
            (*self.spellings, *(text for text in other.spellings if text not in self.spellings[:8]))[:8],
            tuple(typed.values())[-8:],
            _latest(self.asked, other.asked),
        )


NEVER = Said()
_PLACES = 64  # the latest places kept for a pair of words; a phrase typed before them is no longer found


def _in(turn: int, role: Role, actions: Iterable[str], text: str, *, is_url: bool = False) -> Said:
    excluded, reference, destination = (turn if role is each else 0 for each in ROLES)
    asked = {} if excluded else dict.fromkeys(actions, turn)
    if is_url:
        return Said(excluded, reference, destination, spellings=[text], asked=asked)
    return Said(excluded, reference, destination, typed=[Typed(text, reference, destination, asked)], asked=asked)


def _stored(row: Row) -> Said:
    if isinstance(row, Said):
        return row
    if len(row) < len(Said._fields):  # the first release took a destination to be one for every action
        return Said(*row[:4])._replace(asked={ANY: row[2]} if row[2] else {})
    return Said(*row)._replace(typed=[Typed(*each) for each in row[4]])


def _as_spelt(said: Said, target: Target) -> Said:
    """Of all that was said under a target's key, what holds for its spelling. An exclusion holds for every one."""
    if len(said.typed) == 1 and (only := said.typed[0]).text == target.value:  # as it nearly always is
        return Said(said.excluded, only.reference, only.destination, asked=only.asked)
    typed = {each.text: each for each in said.typed}
    if not (near := [typed[text] for text in spelling.candidates(target, typed)]):
        return Said(said.excluded)
    same = [each for each in near if spelling.means_the_same(target, each.text)]
    found = reduce(Typed.merge, same) if same else max(near, key=lambda each: (each.destination, each.reference))
    return Said(said.excluded, found.reference, found.destination, () if same else [found.text], asked=found.asked)


def site_key(url: urls.Url) -> str:
    return "site:" + url.authority.removeprefix("www.")


def _parts(text: str) -> list[str]:
    return [part.strip(",.") for part in text.lower().split(" ")]


def _compound_names(words: list[Word], compounds: Compounds) -> Iterator[tuple[str, Word]]:
    for word in words if compounds else ():
        yield from ((key, word) for text in forms.spellings(word) for key in compounds.keys_in(text))


class UserWords:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def add(self, turn: int, words: list[Word], compounds: Compounds) -> None:
        found: defaultdict[str, Said] = defaultdict(Said)
        folders = {}
        mentions = list(dict.fromkeys(request.mentions(words)))
        self._add_local_ports(mentions)
        for mention in mentions:
            keys, url = [mention.key], mention.url
            if mention.role is Role.EXCLUDED and url:
                # Under either scheme; and "not evil.example" means each of its pages.
                keys += [
                    f"http://{url.place}",
                    f"https://{url.place}",
                    *([] if url.path or url.query else [site_key(url)]),
                ]
            elif mention.role is Role.EXCLUDED and mention.is_folder:
                folders[mention.key + "/"] = turn
            text = url.spelling if url else mention.spelling
            said = _in(turn, mention.role, mention.actions, text, is_url=url is not None)
            for key in keys:
                found[key] = found[key].merge(said)
        for key, word in _compound_names(words, compounds):
            found[key] = found[key].merge(_in(turn, word.role or Role.DESTINATION, word.actions, word.text))
        self._facts.expect(map(SAID, found))
        for key, said in found.items():
            self._facts.put(SAID(key), self._one(key).merge(said))
        if folders:
            self._facts.put(EXCLUDED_FOLDERS(), {**(self._facts.get(EXCLUDED_FOLDERS()) or {}), **folders})
        self._add_phrases(turn, words)

    def _add_local_ports(self, mentions: list[request.Mention]) -> None:
        local = [(each.url, each.role) for each in mentions if each.url and is_localhost(each.url.host)]
        typed = {url.port: True for url, role in local if role is not Role.EXCLUDED}
        excluded = {url.port: False for url, role in local if role is Role.EXCLUDED and not (url.path or url.query)}
        for port, is_usable in (typed | excluded).items():
            self._facts.put(LOCAL_PORT(port), is_usable)

    def _add_phrases(self, turn: int, words: list[Word]) -> None:
        """A value of several words is found through its first two, then compared with the message."""
        rows = [([text.lower() for text in forms.spellings(word)], word.role or Role.DESTINATION) for word in words]
        starts: defaultdict[Key[Sequence[tuple[int, int]]], list[tuple[int, int]]] = defaultdict(list)
        for i in range(len(rows) - 1):
            for second in dict.fromkeys(rows[i + 1][0]):
                starts[PAIR(f"{rows[i][0][0]} {second}")].append((turn, i))
        self._facts.put(WORDS(turn), rows)
        self._facts.put(TYPED(turn), [(word.text, "," in word.stop, sorted(word.actions)) for word in words])
        self._facts.expect(starts)
        for key, places in starts.items():
            self._facts.put(key, [*(self._facts.get(key) or ()), *places][-_PLACES:])

    def _one(self, key: str) -> Said:
        found = self._facts.get(SAID(key))
        return _stored(found) if found else NEVER

    def _phrase(self, text: str) -> Said:
        parts, said = _parts(compose(text.strip(" "))), NEVER
        for turn, start in self._facts.get(PAIR(" ".join(parts[:2]))) or ():
            rows = self._facts.get(WORDS(turn)) or ()
            if start + len(parts) > len(rows) or parts[-1] not in rows[start + len(parts) - 1][0]:
                continue
            if all(rows[start + i][0][0] == part for i, part in enumerate(parts[:-1])):
                roles = (Role(role) for _, role in rows[start : start + len(parts)])
                typed, actions = self._phrase_as_typed(turn, start, parts) or (text, {ANY})
                said = said.merge(_in(turn, min(roles, key=ROLES.index), actions, typed))
        return said

    def _phrase_as_typed(self, turn: int, start: int, parts: list[str]) -> tuple[str, set[str]] | None:
        """Its spelling, and what is asked with every word of it. None in a store from before those were kept."""
        if not (words := (self._facts.get(TYPED(turn)) or ())[start : start + len(parts)]):
            return None
        *first, (last, _, _) = words
        at = max(last.lower().find(parts[-1]), 0)  # the last word may have been found less its particle
        typed = " ".join([*(text + "," * has_comma for text, has_comma, _ in first), last[at : at + len(parts[-1])]])
        return typed, set.intersection(*(set(actions) for _, _, actions in words))

    def _has_own_figure(self, phrase: str) -> bool:
        """Whether a phrase has an amount of the user's: "250 USD" has, and the "3 만" of "3 만 5 천 원" has not."""
        figures = (number(part.lstrip("$€£¥₩")) for part in phrase.split()[:4])
        return any(self._one(forms.AMOUNT + figure(each)) is not NEVER for each in figures if each is not None)

    def _excluded_folder(self, path: str) -> int:
        if not (folders := self._facts.get(EXCLUDED_FOLDERS())):
            return 0
        above = accumulate(segment + "/" for segment in path.split("/", MAX_DEPTH)[:-1])
        return max((folders.get(folder, 0) for folder in above), default=0)

    def about(self, keys: Sequence[str], value: object, url: urls.Url | None, *, amount: bool = False) -> Said:
        """What the user said of a value, in any spelling."""
        said = NEVER
        for key in [forms.AMOUNT + key for key in keys] if amount else keys:
            if (found := self._one(key)) is not NEVER:
                said = found if said is NEVER else said.merge(found)
        if url:
            wider = self._one(site_key(url)).excluded
        elif isinstance(value, str) and keys:
            if amount and said is NEVER and not canonical(value).replace(".", "").isdigit():
                said = self._one(keys[0])  # "$250", with its currency
            if " " in value and (not amount or self._has_own_figure(value)):
                said = said.merge(self._phrase(value))
            wider = self._excluded_folder(keys[0]) if "/" in value else 0
        else:
            wider = 0
        # Naming one page or file is more exact than excluding its site or folder in the same breath.
        return said.merge(Said(excluded=wider)) if wider and wider > said.mentioned else said

    def about_target(self, target: Target) -> Said:
        """What the user said of a target. If it has `spellings`, one of those must be dispatched."""
        said = self.about(target.keys, target.value, target.url, amount=target.kind is Kind.AMOUNT)
        return _as_spelt(said, target) if said.typed and not target.url else said
