"""Whether PostgreSQL would only read if it ran a text. Whatever is not understood here is no read.

sqlglot and PostgreSQL disagree on where some strings, comments and names end, and a change could hide in the gap. So
the text is first split by PostgreSQL's rules, and sqlglot parses a copy with no comment and nothing in its strings.
"""

import re
import string
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from sayso.core.sql.words import BEFORE_A_BRACKET, BUILT_IN_VALUES, CHANGES, PURE_FUNCTIONS, ROW_FUNCTIONS

if TYPE_CHECKING:
    from sqlglot import exp

LONGEST = 50_000
_MOST_STATEMENTS = 50
_MOST_TOKENS = 5_000
_LONGEST_NAME = 63  # bytes. PostgreSQL cuts a longer one, which could then be another's
_TOKEN = re.compile(
    r"""(?P<space>[ \t\n\r\f]++ | --[^\n\r]*+ | /\*(?>(?!/\*|\*/).)*+\*/)
    # Whether a backslash escapes a quote depends on a setting, so no quote may follow one.
    | (?P<string>[EeNnBbXx]?'(?>[^'\\]++|\\[^']|'')*+' | (?P<tag>\$(?:[A-Za-z_][A-Za-z0-9_]*+)?\$).*?(?P=tag))
    | (?P<number>(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?>[Ee][+-]?[0-9]++)?+(?![\w$.]))
    | (?P<word>(?![Uu]&)[^\W\d]\w*+(?!\$))
    | (?P<quoted>"[^"\\]++"(?!"))
    | (?P<sign>(?!/\*)[-+*/<>=~!@#%^&|?,;:.()\[\]])
    """,
    re.VERBOSE | re.DOTALL,
)
# A driver cuts the text at a null, and some servers put a value from the data in place of `$1`, even in a string.
_ALTERED_ON_THE_WAY = re.compile(r"\0|\$[0-9]")
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_EXPLAIN = re.compile(r"explain ?(?:\([a-z0-9_, ]+\) ?|(?:analy[sz]e )?(?:verbose )?)(?=select|with|values|\()")
_SHOW = re.compile(r"show [a-z_. ]+")
_ROWS = "rows_of"  # what the parser sees in place of each function that makes rows


class _NoRead(Exception):
    pass


class _Token(NamedTuple):
    kind: str
    """The group of `_TOKEN` that it matched."""
    text: str
    """For a name, what PostgreSQL folds it to."""
    is_apart: bool = False
    """Whether a space or a comment comes before it."""

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    def is_one_of(self, *texts: str) -> bool:
        return self.kind != "quoted" and self.text in texts


_EDGE = _Token("sign", "")


def _token(kind: str, text: str, is_apart: bool) -> _Token:
    if kind == "string":
        return _Token(kind, "'1'", True)
    name = text[1:-1] if kind == "quoted" else text.translate(_LOWER_CASE)
    if len(name.encode(errors="surrogatepass")) > _LONGEST_NAME:
        raise _NoRead
    return _Token(kind if name.isascii() else "quoted", name, is_apart)  # to sqlglot, `ſelect` is a keyword


def _statements(text: str) -> list[list[_Token]]:
    statements: list[list[_Token]] = [[]]
    at, is_apart = 0, False
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            raise _NoRead
        if match[0] == ";":
            statements.append([])
        elif match.lastgroup != "space":
            statements[-1].append(_token(str(match.lastgroup), match[0], is_apart))
        at, is_apart = match.end(), match.lastgroup in ("space", "string")
    return [each for each in statements if each]


def _with_neighbours(tokens: Sequence[_Token]) -> Iterator[tuple[_Token, _Token, _Token]]:
    return zip([_EDGE, *tokens], tokens, [*tokens[1:], _EDGE], strict=False)


def _without_catalog(tokens: list[_Token]) -> list[_Token]:
    """`pg_catalog.count` is `count`. In any other schema it could be anything."""
    kept: list[_Token] = []
    for token, after in zip(tokens, [*tokens[1:], _EDGE], strict=True):
        is_built_in = len(kept) > 1 and kept[-1].is_one_of(".") and kept[-2].is_one_of("pg_catalog")
        if is_built_in and after.is_one_of("("):
            kept[-2:] = [token._replace(is_apart=True)]
        else:
            kept.append(token)
    return kept


def _copy(tokens: Sequence[_Token]) -> tuple[str, set[int]]:
    """The text for the parser, and where in it each name starts that may be a call of an unknown function."""
    pieces, length, unknown = [], 0, set()
    for before, token, after in _with_neighbours(tokens):
        text, space = f'"{token.text}"' if token.kind == "quoted" else token.text, " " * (token.is_apart and length > 0)
        if token.is_name and after.is_one_of("("):
            is_plain = token.kind == "word" and not before.is_one_of(".")
            if is_plain and text in ROW_FUNCTIONS:
                text = _ROWS
            elif not (is_plain and (text in PURE_FUNCTIONS or text in BEFORE_A_BRACKET)):
                unknown.add(length + len(space))
        pieces.append(space + text)
        length += len(pieces[-1])
    return "".join(pieces), unknown


def _changes_or_locks(tokens: Sequence[_Token]) -> bool:
    """Every change that can stand inside a query needs one of these words, however a parser takes them."""
    return any(
        token.is_one_of(*CHANGES) or (token.is_one_of("for") and after.is_one_of("share", "key", "no"))
        for _, token, after in _with_neighbours(tokens)
    )


def _parse(text: str) -> "exp.Expr":
    from sqlglot import exp  # slow to load, and most policies have no SQL

    from sayso.core.sql.bounded_parser import parse

    tree = parse(text)
    if not isinstance(tree, exp.Query | exp.Values) or tree.find(exp.DML, exp.DDL, exp.Command):
        raise _NoRead
    return tree


def _rows_of_functions(tree: "exp.Expr") -> Iterator[tuple[str, set[str]]]:
    """Each name that may stand for the rows of a function, with the columns that those are known to have."""
    from sqlglot import exp

    for source in tree.find_all(exp.Table, exp.Lateral):
        inner = source.this
        is_table = isinstance(inner, exp.Identifier) and (inner.quoted or inner.name not in BUILT_IN_VALUES)
        if (is_table and isinstance(source, exp.Table)) or isinstance(inner, exp.Subquery | exp.Values | exp.Table):
            continue
        if not (isinstance(inner, exp.Anonymous) and inner.name == _ROWS):
            raise _NoRead
        for name in [source.alias] if source.alias else ROW_FUNCTIONS:
            yield name, {*source.alias_column_names, "key", "value", "ordinality"}


def _calls_by_a_dot(tokens: Sequence[_Token], tree: "exp.Expr") -> bool:
    """To PostgreSQL `(7).pg_sleep` is `pg_sleep(7)`, and so is `n.pg_sleep` if `n` is a function's single column."""
    columns: dict[str, set[str]] = {}
    for name, known in _rows_of_functions(tree):
        columns[name] = columns.get(name, known) & known
    return any(
        not before.is_name or after.text not in columns.get(before.text, [after.text])
        for before, token, after in _with_neighbours(tokens)
        if token.is_one_of(".") and not after.is_one_of("*")
    )


def _reads(tokens: list[_Token]) -> bool:
    from sqlglot import exp

    text, unknown = _copy(tokens)
    if _SHOW.fullmatch(text):
        return True
    start = explain.end() if (explain := _EXPLAIN.match(text)) else 0
    if _changes_or_locks(tokens) or not re.match(r"(?:select|with|values)\b|\(", text[start:]):
        return False
    tree = _parse(text[start:])
    # In `AS t(a, b)` and `WITH t(a, b) AS`, a name before a bracket calls nothing.
    aliases = (each.this for each in tree.find_all(exp.TableAlias) if each.this and each.columns)
    calls = {at - start for at in unknown if at >= start} - {each.meta.get("start") for each in aliases}
    return not calls and not _calls_by_a_dot(tokens, tree)


def only_reads(*texts: str) -> bool:
    """Whether texts hold only queries, `EXPLAIN`s of queries and `SHOW`s, and call only pure functions."""
    if sum(map(len, texts)) > LONGEST or any(map(_ALTERED_ON_THE_WAY.search, texts)):
        return False
    try:
        statements = [each for text in texts for each in _statements(text)]
        is_within_limits = 0 < len(statements) <= _MOST_STATEMENTS and sum(map(len, statements)) <= _MOST_TOKENS
        return is_within_limits and all(_reads(_without_catalog(each)) for each in statements)
    except _NoRead:
        return False
