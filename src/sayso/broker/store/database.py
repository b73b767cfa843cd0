"""Opens SQLite or PostgreSQL. What differs between the two is here, but for how a transaction is run."""

import os
import sqlite3
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlalchemy import URL, Engine, Insert, PoolProxiedConnection, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError

from sayso._extras import missing_extra
from sayso.broker.errors import StoreError
from sayso.core.wording import Message

PATIENCE = 30  # seconds to wait for a lock
# A machine that loses power closes no connection. By default the server would keep its locks, the audit chain's among
# them, for over two hours, and a client would wait as long for a dead server. With these, both know in PATIENCE.
_KEEPALIVES = {"keepalives_idle": "10", "keepalives_interval": "5", "keepalives_count": "3"}
_UNACKNOWLEDGED = "25000"  # milliseconds
# To undo an insert of many rows, SQLite copies each page that it changes, by default to a temporary file.
_TEMPORARY_IN_MEMORY = "PRAGMA temp_store = MEMORY"

# By database, and whether the transaction writes. On SQLite a writer takes the whole file at once. PostgreSQL locks
# rows as they are read `FOR UPDATE`, and each later statement must see what the lock's last holder committed.
BEGIN = {
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("sqlite", False): "BEGIN",
    ("postgresql", True): "BEGIN ISOLATION LEVEL READ COMMITTED",
    ("postgresql", False): "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}
LOCK_EVERYTHING = "SELECT pg_advisory_xact_lock(5927760)"  # a number that nothing else is likely to use


# Each 16 bytes of `keys` is the key of a fact. With a statement or even a parameter for each, a page's links take
# longer to hand over than to store. And given `key IN (...)`, PostgreSQL may read all of the conversation's facts.
_STARTS = "WITH RECURSIVE starts(at) AS (SELECT 1 UNION ALL SELECT at + 16 FROM starts WHERE at + 16 < length(:keys))"
_SERIES = "generate_series(1, (SELECT length(%(keys)s)), 16) AS at"  # without the subquery, each run is planned anew
ADD_FACTS = {
    "sqlite": f"INSERT INTO sayso_facts (conversation, key, value) {_STARTS}"
    " SELECT :conversation, substr(:keys, at, 16), :value FROM starts WHERE true ON CONFLICT DO NOTHING",
    "postgresql": "INSERT INTO sayso_facts (conversation, key, value)"
    f" SELECT %(conversation)s::BIGINT, substr(%(keys)s, at, 16), %(value)s::TEXT FROM {_SERIES}"
    " ON CONFLICT DO NOTHING",
}
GET_FACTS = {
    "sqlite": f"{_STARTS} SELECT at / 16, (SELECT value FROM sayso_facts"
    " WHERE conversation = :conversation AND key = substr(:keys, at, 16)) FROM starts",
    "postgresql": "SELECT at / 16, (SELECT value FROM sayso_facts"
    f" WHERE conversation = %(conversation)s::BIGINT AND key = substr(%(keys)s, at, 16)) FROM {_SERIES}",
}


def locate(store: str | os.PathLike[str] | None) -> URL:
    """The store that a URL or a path names; with neither, `SAYSO_STORE` or the user's data folder."""
    text = os.fspath(store or os.environ.get("SAYSO_STORE") or user_data_path("sayso", False) / "sayso.db")
    try:
        url = make_url(text) if "://" in text else URL.create("sqlite", database=text)
    except (ArgumentError, ValueError):
        raise StoreError(Message("error.store-url")) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise StoreError(Message("error.store-kind", kind=url.get_backend_name()))
    if not url.database or url.database == ":memory:":
        raise StoreError(Message("error.store-in-memory"))
    return URL.create("sqlite", database=str(Path(url.database).expanduser().absolute()))


def describe(url: URL) -> str:
    """The store's name for messages, without its password."""
    if url.get_backend_name() == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _set_up_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # When processes open a new file together, this one statement fails at once instead of waiting.
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync leaves data in the drive's cache
    connection.execute(_TEMPORARY_IN_MEMORY)


def _set_up_postgres(connection: Any, _: Any) -> None:
    connection.prepare_threshold = None  # with statements of its own, psycopg would drop the pipeline's at a rollback
    connection.execute(f"SET lock_timeout = '{PATIENCE}s'")
    for name, value in (_KEEPALIVES | {"user_timeout": _UNACKNOWLEDGED}).items():
        connection.execute(f"SET tcp_{name} = {value}")
    # `dispatched` must be on disk before the tool runs, whatever the server's default.
    connection.execute(
        "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"
    )


def connect(url: URL) -> Engine:
    """Both drivers are set to autocommit, so that a transaction is just what lies between our BEGIN and COMMIT."""
    if url.get_backend_name() == "sqlite":
        path = Path(str(url.database))
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):  # SQLite gives its side files the same mode
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        engine = create_engine(
            url, isolation_level="AUTOCOMMIT", paramstyle="named", connect_args={"timeout": PATIENCE}, max_overflow=-1
        )
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    defaults = {"connect_timeout": "10", "tcp_user_timeout": _UNACKNOWLEDGED, **_KEEPALIVES}
    defaults["client_encoding"] = "UTF8"  # from a database in SQL_ASCII, text would come as bytes
    url = url.update_query_dict({**defaults, **url.query})  # type: ignore[dict-item, unused-ignore]
    try:
        engine = create_engine(url, isolation_level="AUTOCOMMIT")
    except ImportError:
        raise StoreError(missing_extra("PostgreSQL", "postgres")) from None
    event.listen(engine, "connect", _set_up_postgres)
    return engine


def set_syncing(pooled: PoolProxiedConnection, synced: bool) -> None:
    """Whether SQLite's next commit waits for the disk. One that does not is made safe by the next that does."""
    if (
        isinstance(connection := pooled.driver_connection, sqlite3.Connection)
        and pooled.info.get("synced", True) != synced
    ):
        connection.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
        pooled.info["synced"] = synced


def scrub(engine: Engine) -> bool:
    """Rewrites SQLite's file and empties its write-ahead log, so that no deleted row is left in either.

    False if the disk is too full or a reader is in the way, and for PostgreSQL, where it is the operator's to do.
    """
    if engine.name != "sqlite":
        return False
    try:
        with engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA temp_store = FILE")  # for its copy of the whole store
            try:
                connection.exec_driver_sql("VACUUM")
            finally:
                connection.exec_driver_sql(_TEMPORARY_IN_MEMORY)
            is_blocked, *_ = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()
    except OperationalError:
        return False
    return not is_blocked


def is_broken(connection: Any) -> bool:
    return not isinstance(connection, sqlite3.Connection) and bool(connection.broken or connection.closed)


def insert(dialect: str, table: Table, *, replacing: tuple[str, ...] = (), adding: str | None = None) -> Insert:
    """An insert that, where the row exists, keeps it, replaces some columns, or adds to one."""
    statement: Any
    if dialect == "sqlite":
        from sqlalchemy.dialects import sqlite

        statement = sqlite.insert(table)
    else:
        from sqlalchemy.dialects import postgresql

        statement = postgresql.insert(table)
    changed = {column: statement.excluded[column] for column in replacing}
    changed |= {adding: statement.excluded[adding] + table.c[adding]} if adding else {}
    if changed:
        statement = statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changed)
    else:
        statement = statement.on_conflict_do_nothing()
    return statement  # type: ignore[no-any-return]
