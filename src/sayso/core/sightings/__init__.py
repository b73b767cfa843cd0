"""The values that a text holds, for evidence. No verdict depends on where an unproven value was seen.

When a text arrives, `keys` names each value in it that could become a target, and the history files the text's origin
under those keys. `spans` finds the value again in that one text, and `fields` says in which field it stands.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse, product
from string import ascii_letters, digits

from sayso.core.text import particles
from sayso.core.text.values import ADDRESS, canonical, compose, figure, number

_WEB_LINK = re.compile(r"""https?://[^\s"'<>),]*+""")
_IN_A_NAME = (ascii_letters + digits + "_.@+/~-").encode()
_ONLY_NAMES = bytes(byte if byte in _IN_A_NAME else ord(" ") for byte in range(256))
_PLAIN_ADDRESS = re.compile(r'["<(]?[A-Za-z0-9_.+-]++@[A-Za-z0-9.-]++[">),}\]]*+')
# A document's id, or an address, in a link's path or query. A pattern that starts with one fixed character is found
# several times as fast as one that starts with a choice.
_ID = r"(?=[A-Za-z0-9_-]{12})(?=[A-Za-z_-]*+[0-9])[A-Za-z0-9_-]++"
_IDS_IN_A_LINK = [re.compile(f"{before}({_ID})") for before in ("/(?<!//)", "=")]
_IDS_AND_ADDRESSES = [re.compile(rf"[/=](?<!//)([A-Za-z0-9_.+-]++@[A-Za-z0-9.-]++|{_ID})")]
# Groups of digits: 110-123-456789, +82 10 1234 5678, (415) 555-2671, 1,250.00. An IBAN has letters in them too.
# For the same reason, they are looked for in a copy of the text in which every digit is 0.
_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")
_GROUPED_ZEROS = re.compile(
    r"0(?<!00)(?:(?<=[A-Za-z]{2}0)(0(?>[-\s][A-Za-z0]{1,4}+(?![A-Za-z0])){3,10}+)"
    r"|0*+(?:(?>,000){1,6}+(?>\.0++)?+(?![0-])|(?>[.()\xa0\u2009\u202f -]{1,2}+0++)++))"
)
_AS_ITS_KEY = re.compile(r"[0-9]++\.[0-9]*[1-9]|(?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9](?: [0-9]{2})?")  # 1.25, a date
_WHOLE_AMOUNT = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3}){1,12}")
_GROUP = re.compile(r"\S+")
_SHORTEST_ACCOUNT, _LONGEST_RUN = 8, 70  # characters, with separators
_MOST_GROUPS = 7  # a longer run of plain digits is a row of a table
# Plain words are too many to file. These are the ones that a text sets apart, as it would a name.
_FIELD_VALUE = re.compile(r'": ?"([^"\\/@0-9]{2,60}+)"')
_HONORIFICS = [re.compile(each) for each in ("님", "씨", "에게", "한테", "께")]  # one pattern for all is slower
_KOREAN_NAME = re.compile("(?<![가-힣])([가-힣]{2,4}) ?$")
_NOT_ASCII_PATH = re.compile(r"(?<![\w.@+/~-])[\w@+~-]*+(?>[./]++[\w@+~-]++)++")


def unusual(text: str) -> list[str]:
    """The words that could be a link or a value: all but plain ones, such as `kettle` and `kettle,`."""
    words = dict.fromkeys(text.split())
    marked = [word for word in filterfalse(str.isalpha, words) if not word[:-1].isalpha() or word[-1].isdigit()]
    return marked + list(filter(str.istitle, words))


def names(words: list[str]) -> list[str]:
    """The addresses, ids, paths and capitalised names among unusual words."""
    text = _WEB_LINK.sub(" ", " ".join(words)).lower()
    runs = text.encode("ascii", "replace").translate(_ONLY_NAMES).decode().split()  # a third of a pattern's time
    return [name.strip(".-") for name in dict.fromkeys(runs) if len(name) >= 3]


def addresses(word: str) -> Iterator[tuple[str, str]]:
    """Each address in a word, with its key. A Korean particle may follow it."""
    for address in ADDRESS.findall(word):
        for stem in particles.stems(address.lstrip("'.")):
            yield stem, canonical(stem)


def _readings(run: str) -> Iterator[tuple[str, str]]:
    """Other numbers may stand beside an account's, so one group before it and two after it may be left out."""
    words = run.split()
    for word in words if "," in run or "." in run else ():
        if (amount := number(word)) is not None and figure(amount) != word:
            yield word, figure(amount)
    if len(run) < _SHORTEST_ACCOUNT or (len(words) > _MOST_GROUPS and run[0].isdigit()):
        return
    groups = [each.span() for each in _GROUP.finditer(run)]
    for (start, _), (_, end) in product(groups[:2], reversed(groups[-3:])):
        key = canonical(" ".join(run[start:end].split())) if end - start >= _SHORTEST_ACCOUNT else ""
        if key.lstrip("+").isalnum():
            yield run[start:end], key


def numbers(text: str) -> Iterator[tuple[str, str]]:
    """Each account number, phone number or amount that is written with separators, with its key."""
    runs: dict[str, None] = {}
    zeros = text.encode(errors="surrogatepass").translate(_TO_ZEROS).decode(errors="surrogatepass")
    for match in _GROUPED_ZEROS.finditer(zeros):
        start, end = match.span()
        if end - start <= _LONGEST_RUN and not _AS_ITS_KEY.fullmatch(text, start, end):
            start -= 2 if match[1] else int(text[start - 1 : start] == "+" or ")" in match[0][:5])
            runs[text[max(0, start) : end]] = None
    for run in runs:
        if _WHOLE_AMOUNT.fullmatch(run):  # most runs are prices, which have one reading
            yield run, run.replace(",", "")
        else:
            yield from _readings(run)


def _not_in_ascii(text: str, words: list[str]) -> Iterator[str]:
    """The people who are named with an honorific, and the files."""
    for honorific in [found for each in _HONORIFICS for found in each.finditer(text)]:
        if name := _KOREAN_NAME.search(text, max(0, honorific.start() - 5), honorific.start()):
            yield name[1]
    dotted = " ".join(word for word in filterfalse(str.isascii, words) if "." in word[:-1] or "/" in word)
    for path in _NOT_ASCII_PATH.findall(compose(_WEB_LINK.sub(" ", dotted)).lower()):
        yield particles.stems(path)[-1]


def keys(text: str, words: list[str]) -> list[str]:
    """Where a look-up may find the values of a decoded text, whose `unusual` words are given. URLs have their own."""
    found = names(words) + [key for _, key in numbers(text)]
    found += map(str.lower, _FIELD_VALUE.findall(text))
    links = " ".join([word for word in words if "://" in word])
    for pattern in _IDS_AND_ADDRESSES if "@" in links else _IDS_IN_A_LINK:
        found += [each.strip(".-").lower() for each in pattern.findall(links)]
    for word in words if "@" in text else ():
        if "@" in word and not _PLAIN_ADDRESS.fullmatch(word):  # `names` has those
            found += (key for _, key in addresses(compose(word)))
    return found if text.isascii() else [*found, *_not_in_ascii(text, words)]
