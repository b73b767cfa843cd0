"""A transaction on PostgreSQL, which waits for the server only where it needs an answer.

Statements are queued. When one's rows are wanted, or at the commit, all of them go out together through libpq's
pipeline. psycopg converts the values. Its own cursors and pipeline take longer for a statement than the server does.
"""

import re
import selectors
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from psycopg import Error, OperationalError, errors
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ConnStatus, ExecStatus
from sqlalchemy import Dialect, PoolProxiedConnection

from sayso.broker.store import database
from sayso.broker.store.transaction import Transaction
from sayso.core.policy.secrets import Secrets

_PLACEHOLDER = re.compile(r"%\((\w+)\)s|%%")
_MOST_PREPARED = 200
_MOST_QUEUED = 1000  # a result takes kilobytes until it is read, even one with no rows
# `select` fails for a high descriptor, and Windows has nothing else.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


@lru_cache(maxsize=256)
def _numbered(sql: str) -> tuple[bytes, tuple[str, ...]]:
    """SQL with `$1` for `%(name)s`, and the names in that order."""
    numbers: dict[str, int] = {}
    text = _PLACEHOLDER.sub(
        lambda found: f"${numbers.setdefault(found[1], len(numbers) + 1)}" if found[1] else "%", sql
    )
    return text.encode(), tuple(numbers)


class _Statement(NamedTuple):
    sql: bytes
    values: Sequence[Any] | None = None
    types: tuple[int, ...] = ()
    formats: Sequence[int] | None = None


class _Wire:
    """One connection, with the statements that the server has prepared for it. It lasts as long as they do."""

    def __init__(self, connection: Any) -> None:
        self._libpq, self._encoding = connection.pgconn, connection.info.encoding
        self._converter = Transformer(connection)
        self._selector = _Selector()
        self._selector.register(self._libpq.socket, selectors.EVENT_READ)
        self._prepared: dict[tuple[bytes, tuple[int, ...]], bytes] = {}
        self._names = (b"sayso%d" % number for number in count())
        self._on_server = 0

    def bind(self, sql: str, parameters: dict[str, Any] | None) -> _Statement:
        if parameters is None:
            return _Statement(sql.encode())
        numbered, names = _numbered(sql)
        converter = self._converter
        values = converter.dump_sequence([parameters[name] for name in names], [PyFormat.AUTO] * len(names))
        return _Statement(numbered, values, converter.types or (), converter.formats)

    def _rows(self, result: Any) -> list[Any]:
        if not result.ntuples:
            return []
        self._converter.set_pgresult(result)
        return self._converter.load_rows(0, result.ntuples, tuple)

    def exchange(self, statements: list[_Statement]) -> list[list[Any]]:
        """Each statement's rows, in one round trip. After one that fails, the server skips the rest."""
        self._libpq.enter_pipeline_mode()
        places = self._send(statements)
        results = list(self._receive())
        self._libpq.exit_pipeline_mode()
        for result in results:
            if result.status == ExecStatus.FATAL_ERROR:
                self._prepared.clear()  # some may have been skipped
                raise errors.error_from_result(result, self._encoding)
        return [self._rows(results[place]) for place in places]

    @property
    def is_idle(self) -> bool:
        """False if an exchange was cut short, so that its results may still come."""
        return bool(self._libpq.status == ConnStatus.OK and not self._libpq.pipeline_status)

    def _send(self, statements: list[_Statement]) -> list[int]:
        """Returns where each statement's result will be among all that come back."""
        libpq, places, sent = self._libpq, [], count()
        if self._on_server > _MOST_PREPARED:
            libpq.send_query_params(b"DEALLOCATE ALL", None)
            next(sent)
            self._prepared.clear()
            self._on_server = 0
        for sql, values, types, formats in statements:
            if (name := self._prepared.get((sql, types))) is None:
                name = self._prepared[sql, types] = next(self._names)
                libpq.send_prepare(name, sql, types)
                next(sent)
                self._on_server += 1
            libpq.send_query_prepared(name, values, formats)
            places.append(next(sent))
        libpq.pipeline_sync()
        if libpq.flush():
            self._selector.modify(libpq.socket, selectors.EVENT_READ | selectors.EVENT_WRITE)
            while libpq.flush():
                self._wait()  # which reads too, or both ends could wait for the other to make room
            self._selector.modify(libpq.socket, selectors.EVENT_READ)
        return places

    def _receive(self) -> Iterator[Any]:
        libpq = self._libpq
        while True:
            while libpq.is_busy():
                self._wait()
            if (result := libpq.get_result()) is None:  # it stands between two statements' results
                if libpq.status != ConnStatus.OK:
                    raise OperationalError("the connection is lost")
            elif result.status == ExecStatus.PIPELINE_SYNC:
                return
            else:
                yield result

    def _wait(self) -> None:
        self._selector.select()
        self._libpq.consume_input()


class _Answer:
    """In place of a cursor, for a statement that may not have been sent yet."""

    __slots__ = ("_send", "rows")

    def __init__(self, send: Callable[[], None]) -> None:
        self._send = send
        self.rows: list[Any] | None = None

    def fetchall(self) -> list[Any]:
        if self.rows is None:
            self._send()
        return self.rows or []


class PipelinedTransaction(Transaction):
    def __init__(self, connection: PoolProxiedConnection, dialect: Dialect, secrets: Secrets) -> None:
        super().__init__(connection, dialect, secrets)
        self._pooled = connection
        self._wire: _Wire = connection.info.get("wire") or connection.info.setdefault("wire", _Wire(self._connection))
        self._queued: list[_Statement] = []
        self._answers: list[_Answer] = []
        self._ahead: dict[str, tuple[dict[str, Any], _Answer]] = {}
        self._failure: Error | None = None

    def execute(self, sql: str, *parameters: dict[str, Any]) -> Any:
        if self._ahead:
            if (asked := self._ahead.pop(sql, None)) and parameters == asked[:1]:
                return asked[1]
            if not sql.startswith("SELECT") or "FOR UPDATE" in sql or sql == database.LOCK_EVERYTHING:
                self._ahead.clear()  # after a write or a lock, their answers may be out of date
        for each in parameters or (None,):
            if len(self._queued) >= _MOST_QUEUED:
                self._exchange()
            self._queued.append(self._wire.bind(sql, each))
            self._answers.append(_Answer(self._exchange))
        return self._answers[-1]

    def execute_ahead(self, sql: str, parameters: dict[str, Any]) -> None:
        self._ahead[sql] = parameters, self.execute(sql, parameters)

    def _exchange(self) -> None:
        # The server answers COMMIT with no error after a failure, so a caller who went on would think it had committed.
        if self._failure:
            raise self._failure
        try:
            for answer, rows in zip(self._answers, self._wire.exchange(self._queued), strict=True):
                answer.rows = rows
            self._queued, self._answers = [], []
        except BaseException as error:
            self._failure = error if isinstance(error, Error) else OperationalError("a statement was interrupted")
            if not self._wire.is_idle:
                self._pooled.invalidate()
            raise

    def commit(self) -> None:
        self.execute("COMMIT").fetchall()

    def close(self) -> None:
        self._failure = OperationalError("the transaction is over")  # its connection may be another's by now
