"""Where a value stands in a text, however the text spelt it. A part of a longer value is not that value."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice

from sayso.core import calls, sightings
from sayso.core.errors import InputError
from sayso.core.text import links, page_snapshots, urls
from sayso.core.text.values import canonical, compose, figure, number

Span = tuple[int, int]

_LONGEST, _NEAR = 20_000, 200  # characters of a value, and of the word around a link
_TRIES, _LAST_DIGITS = 100, 7
_ESCAPE = re.compile(r"""\\{1,8}(?:u[0-9A-Fa-f]{4}|[/"'nrt])|&#?\w{1,8};?""")
_WORD = re.compile(r"\S+")
_WORD_BEFORE = re.compile(r"(?<!\S)\S*+\Z")
# What makes a value part of a longer one. A Korean particle may follow it, so only ASCII does.
_BEFORE, _AFTER = re.compile(r"[A-Za-z0-9_@][._+~-]?\Z"), re.compile(r"[._+~-]?[A-Za-z0-9_@]")
_FOLDER_BEFORE, _FILE_AFTER = re.compile(r"[A-Za-z0-9]/\Z"), re.compile(r"/[A-Za-z0-9]")
_THOUSANDS = re.compile(r"(?<=[0-9])(?<![0-9]{4}),[0-9]{3}(?![0-9-])")
_PHONE = re.compile(r"\+?[0-9]{9,15}")


class Unescaped:
    """A text with its escapes undone, which knows where each of its characters was."""

    def __init__(self, raw: str, escape: re.Pattern[str] | None, undo: Callable[[str], str]) -> None:
        pieces, at, size = [], 0, 0
        self._ends, self._raw_ends = [0], [0]
        for match in escape.finditer(raw) if escape else ():
            pieces += [raw[at : match.start()], undone := undo(match[0])]
            size, at = size + match.start() - at + len(undone), match.end()
            self._ends.append(size)
            self._raw_ends.append(at)
        self.text = "".join([*pieces, raw[at:]])

    def to_raw(self, at: int) -> int:
        last = bisect_right(self._ends, at) - 1
        return self._raw_ends[last] + at - self._ends[last]

    def from_raw(self, at: int) -> int:
        last = bisect_right(self._raw_ends, at) - 1
        return self._ends[last] + at - self._raw_ends[last]


def fold(text: str) -> str:
    """Lower case, with every character in its place."""
    return text.replace("İ", "I").lower().replace("ς", "σ")  # the one letter whose lower case is longer


def _each(text: str, needle: str) -> Iterator[Span]:
    end = 0
    while needle and (start := text.find(needle, end)) >= 0:
        yield start, (end := start + len(needle))


def _whole(text: str, needle: str) -> Iterator[Span]:
    is_path = "@" not in needle and ("/" in needle or "." in needle)
    befores, afters = ((_BEFORE, _FOLDER_BEFORE), (_AFTER, _FILE_AFTER)) if is_path else ((_BEFORE,), (_AFTER,))
    for start, end in _each(text, needle):
        follows = (
            needle[0].isascii()
            and needle[0].isalnum()
            and any(each.search(text, max(0, start - 2), start) for each in befores)
        )
        goes_on = needle[-1].isascii() and any(each.match(text, end) for each in afters)
        is_in_amount = needle[0].isdigit() and any(_THOUSANDS.match(text, at) for at in (start - 1, end) if at > 0)
        if not (follows or goes_on or is_in_amount):
            yield start, end


def _same_number(one: str, other: str) -> bool:
    """A phone number has a country code in one spelling, and may have a leading zero in the other."""
    if one == other or not (_PHONE.fullmatch(one) and _PHONE.fullmatch(other)):
        return one == other
    short, long = sorted((one.lstrip("+0"), other.lstrip("+0")), key=len)
    return long.endswith(short) and len(long) - len(short) <= (3 if "+" in one + other else int(long[0] == "1"))


def _links_in(word: str) -> Iterator[urls.Url]:
    return links.readings([*links.among([word]), *links.labelled(word)])


class Values:
    """The values in one text. `page` is the URL against which its links resolve.

    A value's own spelling is quick to find. The tables of other spellings are made once, when one is first needed.
    """

    def __init__(self, text: str, page: str | None = None) -> None:
        self._raw, self._page = text, page
        self._decoded = Unescaped(text, _ESCAPE, links.decode)
        self._text = self._decoded.text

    @cached_property
    def _folded(self) -> str:
        return fold(self._text)

    @cached_property
    def _numbers(self) -> dict[str, list[tuple[str, str]]]:
        """By their last digits, which the forms of a phone number share, each number's spelling and key."""
        found = defaultdict(list)
        for spelt, key in chain(sightings.numbers(self._text), ((each, each) for each in _PHONE.findall(self._text))):
            found[key[-_LAST_DIGITS:]].append((spelt, key))
        return found

    @cached_property
    def _addresses(self) -> dict[str, Span]:
        found: dict[str, Span] = {}
        for word in (word for word in _WORD.finditer(self._text) if "@" in word[0]):
            for spelt, key in sightings.addresses(compose(word[0])):
                start, end = next(_each(word[0], spelt), (0, len(word[0])))
                found.setdefault(key, (word.start() + start, word.start() + end))
        return found

    @cached_property
    def _links(self) -> dict[str, Span]:
        found: dict[str, Span] = {}
        for word in _WORD.finditer(self._text):
            for url in _links_in(word[0]):
                start = word.start() + word[0].find(url.text)
                found.setdefault(url.place, (start, start + len(url.text)))
        return found

    @cached_property
    def _relative_links(self) -> dict[str, str]:
        snapshot = page_snapshots.address(self._text)
        found: dict[str, str] = {}
        for base in filter(None, [self._page, snapshot.href if snapshot else None]):
            for reference in dict.fromkeys([*links.references(self._text), *page_snapshots.references(self._text)]):
                with suppress(InputError):
                    for url in links.resolve([reference], base):
                        found.setdefault(url.place, reference)
        return found

    def _of_link(self, url: urls.Url) -> Iterator[Span]:
        for start, end in islice(_each(self._text, url.text), _TRIES):
            before = _WORD_BEFORE.search(self._text, max(0, start - _NEAR), start)
            word = _WORD.match(self._text, before.start() if before else start, end + _NEAR)
            if word and any(each.text == url.text for each in _links_in(word[0])):
                yield start, end
        if span := self._links.get(url.place):
            yield span
        for spelt in filter(None, [self._relative_links.get(url.place), url.text]):
            delimited = re.compile(rf"""(?<![^\s"'(<=]){re.escape(spelt)}(?![^\s"')>])""")
            yield from (match.span() for match in delimited.finditer(self._text))

    def _of_other(self, value: str) -> Iterator[Span]:
        key = canonical(value)
        for spelling in dict.fromkeys([fold(value.strip()), key]):
            yield from _whole(self._folded, spelling)
        if "@" in key:
            yield from filter(None, [self._addresses.get(key)])
        elif any(map(str.isdigit, key)):
            key = key if (amount := number(key)) is None else figure(amount)
            for spelt, found in self._numbers.get(key[-_LAST_DIGITS:], [])[
                :_TRIES
            ]:  # a page can be made of near misses
                yield from _whole(self._text, spelt) if _same_number(found, key) else ()

    def find(self, value: str) -> Iterator[Span]:
        """The places of a value, its own spelling first."""
        if len(value) > _LONGEST:
            return
        url = urls.parse(value) if calls.is_link(value) else None
        for start, end in self._of_link(url) if url else self._of_other(value):
            yield self._decoded.to_raw(start), self._decoded.to_raw(end)
        if not url and ("\\" in value or "&" in value):  # as in C:\notes, which decoding takes for a line break
            yield from islice(_whole(fold(self._raw), fold(value)), 1)
