"""Cuts typed text into words. An address, a link, a quoted name, a phone or an account number is one word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from sayso.core.request import slack
from sayso.core.text import links


class Role(StrEnum):
    """What a mention of a value means, weakest first."""

    EXCLUDED = "excluded"
    REFERENCE = "reference"
    DESTINATION = "destination"


ROLES = list(Role)
Kind = Literal["plain", "value", "address", "link", "quoted"]


@dataclass(slots=True)
class Word:
    text: str
    kind: Kind
    tail: str = ""
    """The Korean that it ends in: its particles, or the whole of a Korean word."""
    stop: str = ""
    """The punctuation after it, as any of `.`, `,`, `:`, `(`, `)` and a line break. `?` comes with `.`."""
    role: Role | None = None
    sender: bool = False
    """Whether it is a reference because a message came from it."""
    aliases: tuple[str, ...] = ()
    """Other names of the same thing, which share its role: `#general` in Slack's `<#C123|general>`."""
    typed: list["Word"] = field(default_factory=list, compare=False)
    """The typed words that it stands for, if it is respelt or a site. Only those can vouch."""
    place: "Word | None" = field(default=None, compare=False)
    """The site, account or tab that it is a part of the name of."""
    actions: frozenset[str] = frozenset()
    """The kinds of action that the message asks for with it."""
    is_folder: bool = False
    """Whether the user called it a folder, so that it covers the files in it: "the tests folder"."""
    plain: str = field(init=False)
    """The word for the grammar to read. A value is never a marker, whatever it spells."""

    def __post_init__(self) -> None:
        self.plain = self.text.lower().replace("’", "'") if self.kind == "plain" else ""

    @property
    def as_typed(self) -> list["Word"]:
        return self.typed or [self]

    @property
    def is_value(self) -> bool:
        return self.kind != "plain" or self.place is not None

    def mark(self, role: Role) -> None:
        """Where two markers apply, the weaker role holds."""
        if self.role is None or ROLES.index(role) < ROLES.index(self.role):
            self.role = role


def word_set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


def plain_at(words: list[Word], i: int) -> str:
    return words[i].plain if 0 <= i < len(words) else ""


_QUOTED = re.compile(
    r"""(?<![^\s(\[:,=가-힣])(?:"([^"\n]++)"|“([^“”\n]++)”|「([^「」\n]++)」|『([^『』\n]++)』|`([^`\n]++)`"""
    r"""|['‘]((?>[^'‘’\n]|(?<=[A-Za-z])['’](?=[a-z]))++)['’])(?![A-Za-z0-9@])([가-힣]*+)"""
)
_LIST_MARK = re.compile(r"^[ \t]*+(?!0[0-9]\) [0-9]{3,4}[ .-][0-9]{4})(?:[0-9]{1,2}[.)]|[-*•·])[ \t]", re.MULTILINE)
_UNIT = (
    r"(?![0-9,.]*+ ?(?:[원십백천만억달엔$€]"
    r"|(?i:usd|eur|gbp|krw|won|dollar|pound|hundred|thousand|[mb]illion|k\b)))"
)
_GROUP = rf" [0-9]{{1,8}}+(?![:/]){_UNIT}"
_PHONE = re.compile(
    r"(?<![^\s(\[:,*가-힣])(?=[0-9+.-]{0,16}+[ ()])(?:"  # with no space or bracket, it is one word already
    r"(?:(?:\+[0-9]{1,3}|1)[ .-]?)?(?:\([0-9]{2,4}\)|(?<!\()0[0-9]{1,2}\))[ .-]?"
    r"[0-9]{3,5}[ .-]?[0-9]{4}"  # (415) 555-2671
    r"|(?:\+82[ .-]?0?[0-9]{1,2}|\+1[ .-]?[0-9]{3}|(?<![0-9] )(?:0[0-9]{1,2}|(?:1[ -])?[0-9]{3}))"
    rf"[ .-][0-9]{{3,4}}(?:[.-][0-9]{{4}}| [0-9]{{4}}(?!{_GROUP}))"  # 010 1234 5678
    r"|\+[0-9]{1,3}(?:[ .-]?\([0-9]{1,4}\) ?|[ .-])(?=(?:[ .-]?[0-9]){7})[0-9]{1,12}+"
    rf"(?>(?<![0-9]{{7}}){_GROUP}){{0,5}}+(?>[.-][0-9]{{2,8}}+){{0,4}}+"  # +44 (0)20 7946 0958
    r")(?![A-Za-z0-9_@]|[./-][A-Za-z0-9])"
)
_CHUNK = re.compile(
    rf"\(?[A-Za-z]{{2}}[0-9]{{2}}(?: (?:[A-Z]{{4}}|(?=[A-Za-z]{{0,3}}[0-9])[A-Za-z0-9]{{4}}{_UNIT})"
    r"(?![A-Za-z0-9])){2,7}"
    rf"(?: [0-9]{{1,3}}(?![A-Za-z0-9]){_UNIT})?\S*+"  # an IBAN in groups
    rf"|\(?\+?[0-9]{{2,4}}(?:(?: [0-9]{{2,7}}(?![0-9:/-]){_UNIT}){{2,7}}"
    rf"|(?<=[0-9]{{4}}) [0-9]{{4}}(?![0-9]){_UNIT})\S*+"
    r"|\S++|\n"
)
# Korean may touch an address on either side, so here its letters are not part of one, unless it is Korean throughout.
_LETTER = r"[^\W가-힣]"
_ADDRESS = re.compile(
    rf"(?<![A-Za-z0-9_.+%!/=&~@-])(?:(?:{_LETTER}(?>{_LETTER}|[.+'=&~-]){{0,63}}+|(?<!\w)[가-힣]{{1,32}}+)"
    rf"@(?:[\w-]{{1,63}}\.(?=\w)){{1,8}}?(?:[A-Za-z][A-Za-z0-9-]{{0,62}}+(?!\.\w|{_LETTER}|@)|한국))"
)
_SEPARATOR = re.compile(
    r"((?<![0-9]),|,(?![0-9]{3})|(?i:(?<!^tl);)|[，、—]"
    r"|(?<=[줘요다마])\.(?![A-Za-z0-9]{1,4}(?![A-Za-z0-9.]))|(?<=[가-힣])\()"
)
_LABEL = re.compile(r"([^\W\d]{2,20})[:=：](?![/\\])(.+)")
_OPENING = "([{<\"'“‘*「"
_CLOSING = ".,;:!?)]}>\"'”’*…。！？：~」"
_STOPS = {".": ".!?;…。！？", "?": "?", ",": ",，、—–", ":": ":：", "(": "(", ")": ")", "\n": "\n"}
_ABBREVIATIONS = frozenset(("mr", "mrs", "ms", "dr", "prof", "e.g", "i.e", "vs"))
_PLAIN = re.compile(r"[^\W\d_]++(?>['’-][^\W\d_]++)*+")
_GLOB = re.compile(r"(\*++[./_-].*[^*,.;:!?)]|[^*(]*[/._-]\*)([,.;:!?)]*+)")  # its stars are not emphasis
_TAIL = re.compile(r"[가-힣]++$")


def _tail(text: str) -> str:
    match = _TAIL.search(text[-32:])
    return match[0] if match else ""


class _Cutter:
    def __init__(self) -> None:
        self.words: list[Word] = []

    def punctuate(self, marks: str) -> None:
        if self.words and marks:
            last = self.words[-1]
            if marks[0] == "." and (last.plain in _ABBREVIATIONS):
                marks = marks[1:]
            last.stop += "".join(s for s, signs in _STOPS.items() if s not in last.stop and set(marks) & set(signs))

    def text(self, text: str) -> None:
        at = 0
        for markup in slack.MARKUP.finditer(text):
            self._unmarked(slack.unescape(text[at : markup.start()]), attached=at > 0)
            value, *aliases = slack.names(markup)
            kind: Kind = "link" if "://" in value else "address" if _ADDRESS.fullmatch(value) else "value"
            self.words.append(Word(value, kind, aliases=tuple(aliases)))
            at = markup.end()
        self._unmarked(slack.unescape(text[at:]), attached=at > 0)

    def _unmarked(self, text: str, attached: bool) -> None:
        """`attached` says that a value ends where the text starts, so that a particle there is that value's."""
        at = 0
        for phone in _PHONE.finditer(text):
            self._chunks(text[at : phone.start()], attached)
            self.words.append(Word(phone[0], "value"))
            at, attached = phone.end(), True
        self._chunks(text[at:], attached)

    def _chunks(self, text: str, attached: bool) -> None:
        for match in _CHUNK.finditer(text):
            chunk, touches = match[0], attached and match.start() == 0
            if chunk in ("\n", "-", "--"):
                self.punctuate("\n" if chunk == "\n" else ",")
                continue
            at = 0
            for start, end in links.spans(chunk):
                self._unlinked(chunk[at:start], attached=touches and at == 0)
                link = chunk[start:end]
                bare = link.rstrip(_CLOSING)
                self.words.append(Word(link, "link", _tail(bare)))
                self.punctuate(link[len(links.endings(link)[0]) :])
                at = end
            self._unlinked(chunk[at:], attached=touches or at > 0)

    def _unlinked(self, chunk: str, attached: bool) -> None:
        at = 0
        for match in _ADDRESS.finditer(chunk) if "@" in chunk else ():
            self._pieces(chunk[at : match.start()], attached)
            self.words.append(Word(match[0], "address"))
            at, attached = match.end(), True
        self._pieces(chunk[at:], attached)

    def _pieces(self, chunk: str, attached: bool) -> None:
        if attached and (glued := re.match(r"""[)>\]"'*]{0,3}([가-힣]++|['’]s\b)""", chunk)):
            self.punctuate(chunk[: glued.start(1)])
            self.words[-1].tail = _tail(glued[1])
            chunk = chunk[glued.end() :]
        for piece in _SEPARATOR.split(chunk):
            if label := _LABEL.fullmatch(piece):
                self._word(label[1] + ":")
                piece = label[2]
            self._word(piece)

    def _word(self, piece: str) -> None:
        glob = _GLOB.fullmatch(piece) if "*" in piece and len(piece) < 256 else None
        opened = piece if glob else piece.lstrip(_OPENING)
        text = glob[1] if glob else opened.rstrip(_CLOSING)
        self.punctuate(piece[: len(piece) - len(opened)])
        if text:
            self.words.append(Word(text, "plain" if _PLAIN.fullmatch(text) else "value", _tail(text)))
        self.punctuate(opened[len(text) :])


def cut(text: str) -> list[Word]:
    cutter, at = _Cutter(), 0
    text = _LIST_MARK.sub("", slack.without_free_labels(text)).strip()
    for match in _QUOTED.finditer(text):
        if match.span() == (0, len(text)) and not match[7] and " " in text:  # the whole request, in quotes
            text = text[1:-1]
            break
        cutter.text(text[at : match.start()])
        quoted = "".join(match.groups("")[:6]).strip()
        if slack.MARKUP.fullmatch(quoted):
            cutter.text(quoted + match[7])
        else:
            cutter.words.append(Word(slack.unescape(quoted), "quoted", match[7]))
        at = match.end()
    cutter.text(text[at:])
    return cutter.words


def inside(quoted: Word) -> Iterator[Word]:
    """The addresses and links in a quotation."""
    cutter = _Cutter()
    cutter.text(quoted.text)
    return (word for word in cutter.words if word.kind in ("address", "link"))


def sentences(words: list[Word]) -> Iterator[list[Word]]:
    start = 0
    for end, word in enumerate(words, 1):
        if "." in word.stop or end == len(words):
            yield words[start:end]
            start = end
