"""The value of a word, as far as it can be known before the line runs."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sayso.core.shell.quoting import Piece, RawWord, Unparsed
from sayso.core.wording import Message

HOLE = "\ufffc"
"""In a word's text, it stands for what is not known."""
_A_NAME = "0\x01" + HOLE  # no line has a control character, so none can spell this
MAX_WORDS = 256  # that one word's braces make

_WILDCARD = re.compile(r"[*?\[]")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}|\{(\d{1,4})\.\.(\d{1,4})\}")


class Search(NamedTuple):
    """It finds nothing but its starts and what is under them."""

    folders: frozenset[str]
    """Where it may run."""
    starts: tuple[str, ...]
    name: str = "*"
    """A pattern that the last part of each path matches."""
    is_cut: bool = False
    """Whether its names are cut at spaces and quotes, as xargs does."""


class Word(NamedTuple):
    text: str
    splits: bool = False
    """Whether it may become any number of words, of any value."""
    pattern: str = ""
    """If the shell will match it against file names, the pattern."""
    sweeps: bool = False
    """Whether it came from a pattern for all that is in a folder."""
    search: "Search | None" = None
    """If it is the name of a file that a search finds, that search."""

    @property
    def is_known(self) -> bool:
        return HOLE not in self.text

    @property
    def is_plain(self) -> bool:
        """Whether all that is not known of it is a number or a name."""
        return HOLE not in self.text.replace(_A_NAME, "")

    @property
    def may_be_flag(self) -> bool:
        return self.splits or self.text.startswith(("-", HOLE))


UNKNOWN = Word(HOLE)
ANY_WORDS = Word(HOLE, splits=True)
NAME = Word(_A_NAME)
"""One word that is no flag, such as a number or a commit's id."""


def literal(path: str) -> str:
    """A path as a pattern that matches only itself."""
    return _WILDCARD.sub(r"[\g<0>]", path)


def _braces(word: RawWord) -> Iterator[RawWord]:
    """Expands one pair of braces in plain text. Any more intricate use is refused."""
    bare = "".join(piece.text if piece.kind == "text" and not piece.is_quoted else "_" for piece in word)
    opened = bare.find("{")
    if opened < 0 or not re.search(r",|\.\.", bare[opened : max(bare.rfind("}"), 0)]):
        yield word
        return
    if re.fullmatch(r"(?>[^{}]|\{[^{},.]*+\})*+", bare):  # as in `@{u}..@{1}`
        yield word
        return
    for index, piece in enumerate(word if bare.count("{") == bare.count("}") == 1 else ()):
        if piece.kind == "text" and not piece.is_quoted and (found := _BRACES.search(piece.text)):
            choices = found[1].split(",") if found[1] else [*map(str, range(int(found[2]), int(found[3]) + 1))]
            follows_name = index and word[index - 1].kind == "variable" and not found.start()
            if follows_name or not 0 < len(choices) <= MAX_WORDS or re.match(r"\{0\d|.*\.\.0\d", found[0]):
                break
            for choice in choices:
                text = piece.text[: found.start()] + choice + piece.text[found.end() :]
                yield (*word[:index], piece._replace(text=text), *word[index + 1 :])
            return
    raise Unparsed(Message("shell.braces"))


def _at_home(word: RawWord, home: str) -> RawWord:
    if not word or word[0].kind != "text" or word[0].is_quoted:
        return word
    first = word[0].text
    if re.match(r"\w+=(?:.*:)?~", first):  # bash expands that one, and other shells do not
        return (Piece("text", first[: first.index("~")] + HOLE, True), *word[1:])
    if not first.startswith("~"):
        return word
    is_own = home and (first.startswith("~/") or (first == "~" and len(word) == 1))
    return (Piece("text", home if is_own else HOLE, True), Piece("text", first[1:]), *word[1:])


def joined(word: RawWord, value: Callable[[Piece], Word], home: str) -> Word:
    """As in an assignment, where nothing is split or matched."""
    if any(piece.kind == "text" and not piece.is_quoted and ":~" in piece.text for piece in word):
        word = (Piece("unknown"), *word)
    return Word("".join(each.text if each.kind == "text" else value(each).text for each in _at_home(word, home)))


def expanded(word: RawWord, value: Callable[[Piece], Word], home: str) -> Iterator[Word]:
    """The words that one becomes. `value` gives that of a variable or a substitution."""
    for each in _braces(word):
        fields: list[list[tuple[str, bool]]] = [[]]
        splits = False
        for piece in _at_home(each, home):
            text = piece.text if piece.kind == "text" else value(piece).text
            if piece.kind == "text" or piece.is_quoted or piece.kind == "process":
                fields[-1].append((text, piece.is_quoted))
            elif HOLE in text or "\\" in text:
                splits = splits or text != NAME.text
                fields[-1].append((text if HOLE in text else HOLE, True))
            else:
                first, *others = re.split(r"[ \t\n]+", text)
                fields[-1].append((first, False))
                fields += [[(other, False)] for other in others]
        yield from (_word(field, splits) for field in fields if any(text or quoted for text, quoted in field))


def _word(field: list[tuple[str, bool]], splits: bool) -> Word:
    text, bare = "".join(text for text, _ in field), "".join(text for text, quoted in field if not quoted)
    if not ("*" in bare or "?" in bare or ("[" in bare and "]" in bare)):
        return Word(text, splits)
    return Word(text, splits or HOLE in text, "".join(literal(text) if quoted else text for text, quoted in field))


def as_written(words: list[RawWord]) -> list[Word] | None:
    """Words with no expansion in them, less their quotes. None if braces would make more of one."""
    try:
        if any(list(_braces(word)) != [word] for word in words):
            return None
    except Unparsed:
        return None
    return [_word([(piece.text, piece.is_quoted) for piece in word], False) for word in words]
