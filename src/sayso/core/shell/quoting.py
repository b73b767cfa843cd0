"""Takes the quotes off one word, whose place in the line the parser has found."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from sayso.core.wording import Message


class Unparsed(ValueError):
    """The line cannot be read with certainty. The message says why, and quotes none of it."""


class Piece(NamedTuple):
    kind: Literal["text", "variable", "output", "process", "number", "unknown"]
    """`output` is `$(…)`, and `process` is `<(…)`."""
    text: str = ""
    is_quoted: bool = False
    script: Any = None


RawWord = tuple[Piece, ...]

_EXPANSION = rb"""
    \$(?P<variable>[A-Za-z_]\w*+) | \$\{(?P<braced>[A-Za-z_]\w*+)\}
  | (?P<number>\$[?$\#] | \$\{\#\w++\} | \$\{PIPESTATUS\[\d\]\} | \$\(\([\d\ +*/%-]++\)\))
  | (?P<unknown>\$[\d@*!-] | \$\{[A-Za-z_]\w*+(?:(?::?[-+]|[%\#/^,])[\w\ .,:/*?%\#@=+-]*+|(?::\d++){1,2})\})
  | (?P<output>\$\((?!\()) | `(?P<backticks>[^`\\]*+)`
"""
_BARE = re.compile(
    rb"""(?P<text>[^\s'"\\$`;&|<>()]++|\$(?=[/|.]|\Z)) | \\(?P<quoted>[^\n]) | '(?P<single>[^']*+)' | (?P<quote>")
  | \$'(?P<ansi>(?>[^'\\]|\\[nt])*+)' | (?P<process>[<>]\() |"""
    + _EXPANSION,
    re.VERBOSE,
)
_IN_QUOTES = re.compile(
    rb"""(?P<quoted>[^"\\$`]++|\\(?![$`"\\\n])|\$(?![\w{(\[@*\#?$!\\-])) | \\(?P<single>[$`"\\]) | (?P<joined>\\\n)
  | (?P<quote>") |"""
    + _EXPANSION,
    re.VERBOSE,
)
Nested = Callable[[int], tuple[Any, int]]
"""From where a substitution starts to its script, and where it ends."""


def pieces(
    source: bytes, at: int, end: int, nested: Nested, parse: Callable[[str], Any], *, is_heredoc: bool = False
) -> Iterator[Piece]:
    """Whatever is not known to be harmless is refused: `${x@P}` and `$((x))` run the code in a variable."""
    in_quotes = is_heredoc
    while at < end:
        if not (found := (_IN_QUOTES if in_quotes else _BARE).match(source, at, end)):
            raise Unparsed(Message("shell.unread-expansion"))
        kind, start, at = str(found.lastgroup), at, found.end()
        if kind == "quote":
            in_quotes = is_heredoc or not in_quotes
            yield Piece("text", '"' if is_heredoc else "", True)
        elif kind in ("output", "process"):
            script, at = nested(start)
            yield Piece("output" if kind == "output" else "process", "", in_quotes, script)
        elif kind == "backticks":
            yield Piece("output", "", in_quotes, parse(found[kind].decode()))
        elif kind != "joined":
            yield _simple(kind, found[kind].decode(errors="surrogateescape"), in_quotes)
    if in_quotes != is_heredoc or at != end:
        raise Unparsed(Message("shell.unpaired-quotes"))


def _simple(kind: str, text: str, in_quotes: bool) -> Piece:
    if kind in ("variable", "braced"):
        return Piece("variable", text, in_quotes)
    if kind in ("number", "unknown"):
        return Piece("number" if kind == "number" else "unknown", "", in_quotes and text != "$@")
    if not text.isascii() and kind == "quoted" and not in_quotes:
        raise Unparsed(Message("shell.needless-backslash"))
    return Piece("text", text.replace("\\n", "\n").replace("\\t", "\t") if kind == "ansi" else text, kind != "text")
