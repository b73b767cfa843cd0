"""Statements inside one transaction.

SQLAlchemy Core writes the SQL, and the driver runs it directly. Through SQLAlchemy's own execution a call took twice
as long. So statements here use no feature that needs it at run time: `one_of` for `in_`, and no custom types.
"""

from collections import namedtuple
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import cycle
from typing import Any

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Dialect,
    PoolProxiedConnection,
    Select,
    Table,
    bindparam,
    false,
    literal,
)

from sayso.broker.store import database
from sayso.broker.store.masking import dump_masked
from sayso.core.policy.secrets import Secrets

_BATCHES = (2, 8, 32, 128)  # keys in one query. Each size is another statement to compile
_insert = lru_cache(maxsize=64)(database.insert)
_DIALECTS: dict[str, Dialect] = {}
"""One for each kind of database. Each engine has its own, for which every statement would be compiled again."""


class Busy(Exception):
    """Another step has the conversation. This one has done nothing, and may try again."""


def one_of(column: ColumnElement[Any], *values: object) -> ColumnElement[bool]:
    """With a parameter for each value. Not a chain of ORs, which SQLite refuses past 1,000."""
    listed = [value if isinstance(value, ColumnElement) else literal(value, column.type) for value in values]
    return column.in_(listed) if listed else false()


@lru_cache(maxsize=256)
def _compile(statement: ClauseElement, dialect: Dialect, *given: str) -> tuple[str, dict[str, Any], Callable[..., Any]]:
    """The SQL, the parameters that are part of the statement, and what makes one of its rows."""
    compiled = statement.compile(dialect=dialect, column_keys=list(given))
    return str(compiled), dict(compiled.params or {}), _row(*_columns(statement))


@lru_cache(maxsize=32)
def _with_keys(query: Select[Any], count: int) -> tuple[Select[Any], list[str]]:
    names = [f"key{n}" for n in range(count)]
    return query.where(one_of(query.selected_columns[0], *map(bindparam, names))), names


def _columns(statement: ClauseElement) -> list[str]:
    return statement.selected_columns.keys() if isinstance(statement, Select) else []


@lru_cache(maxsize=64)
def _row(*names: str) -> Callable[..., Any]:
    return namedtuple("Row", names, rename=True)._make  # type: ignore[misc, attr-defined, no-any-return, unused-ignore]


class Transaction:
    def __init__(self, connection: PoolProxiedConnection, dialect: Dialect, secrets: Secrets) -> None:
        self._connection: Any = connection.driver_connection
        self._dialect, self._secrets = _DIALECTS.setdefault(dialect.name, dialect), secrets
        self.database = dialect.name
        self.entries: list[tuple[str, str, str]] = []
        """For the audit log: kind, conversation and data."""
        self.chained = 0
        """How many of them are in it already."""

    def execute(self, sql: str, *parameters: dict[str, Any]) -> Any:
        """Runs SQL once, or once for each set of parameters. An error may surface only at the next read or commit."""
        cursor = self._connection.cursor()
        if len(parameters) > 1:
            cursor.executemany(sql, parameters)
        else:
            cursor.execute(sql, *parameters)
        return cursor

    def begin(self, *, write: bool) -> None:
        self.execute(database.BEGIN[self.database, write])

    def commit(self) -> None:
        self.execute("COMMIT")

    def make_way(self, size: int) -> None:
        """Says that `size` characters are about to be indexed, which other conversations must not wait for.

        With locks on rows, they do not anyway. For SQLite, see `long_steps`.
        """

    def close(self) -> None:
        """Frees what the transaction holds outside the database."""

    def lock_everything(self) -> None:
        """Makes this the only writer that has asked, until it commits: for the audit chain, and for migrations."""
        if self.database == "postgresql":
            self.execute(database.LOCK_EVERYTHING).fetchall()

    def execute_ahead(self, sql: str, parameters: dict[str, Any]) -> None:
        """Where there is a server to wait for, sends a query along with the others on their way.

        If that very query is then run before anything is written, it has its answer. A wrong guess costs only time.
        """

    def ask_ahead(self, query: ClauseElement, **parameters: Any) -> None:
        sql, own, _ = _compile(query, self._dialect)
        self.execute_ahead(sql, own | parameters)

    def rows(self, query: ClauseElement, **parameters: Any) -> list[Any]:
        sql, own, row = _compile(query, self._dialect)
        return [row(values) for values in self.execute(sql, own | parameters).fetchall()]

    def rows_with(self, query: Select[Any], keys: Sequence[object], **parameters: Any) -> Iterator[Any]:
        """The rows that have one of `keys` in their first column."""
        for start in range(0, len(keys), _BATCHES[-1]):
            batch = keys[start : start + _BATCHES[-1]]
            narrowed, names = _with_keys(query, next(size for size in _BATCHES if size >= len(batch)))
            yield from self.rows(narrowed, **parameters, **dict(zip(names, cycle(batch))))

    def first(self, query: ClauseElement, **parameters: Any) -> Any:
        return next(iter(self.rows(query, **parameters)), None)

    def value(self, query: ClauseElement, **parameters: Any) -> Any:
        return (self.first(query, **parameters) or [None])[0]

    def write(self, statement: ClauseElement, *rows: dict[str, Any], **parameters: Any) -> None:
        """Runs a statement with these parameters, or once for each of `rows`."""
        rows = rows or (parameters,)
        sql, own, _ = _compile(statement, self._dialect, *rows[0])
        self.execute(sql, *(rows if own.keys() == rows[0].keys() else (own | row for row in rows)))

    def insert(
        self, table: Table, rows: list[dict[str, Any]], *, replacing: tuple[str, ...] = (), adding: str | None = None
    ) -> None:
        """Adds rows. One that exists is kept, but for the columns that `replacing` or `adding` name."""
        if rows:
            self.write(_insert(self.database, table, replacing=replacing, adding=adding), *rows)

    def dump(self, value: Any) -> str:
        """JSON to store, with the policy's secrets masked."""
        return dump_masked(self._secrets, value)

    def audit(self, kind: str, conversation: str, data: dict[str, Any]) -> str:
        """Adds an entry to the audit log, and returns its JSON. It is written only if the whole transaction is."""
        self.entries.append((kind, conversation, stored := self.dump(data)))
        return stored
