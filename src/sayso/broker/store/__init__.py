"""The store: an open database at this release's schema."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from sqlalchemy import Connection, PoolProxiedConnection, inspect, text
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from sayso.broker.errors import MissingStore, StoreError
from sayso.broker.store import chain, database, tables
from sayso.broker.store.long_steps import YieldingTransaction
from sayso.broker.store.transaction import Transaction
from sayso.core.policy.secrets import Secrets
from sayso.core.wording import Message

log = logging.getLogger("sayso.audit")
T = TypeVar("T")
THREADS = 1024
"""How many threads a server may have in the store. A step that waits for its conversation keeps one, so a pool of the
usual size would soon have none for other conversations. They are started only as they are needed."""


class Disconnected(StoreError):
    """A pooled connection had died, as after a restart of the server. A new one may work."""


class Store:
    """Opens a store, and migrates it if it is behind.

    Raises:
        StoreError: it cannot be reached, is from a newer release, or is missing and `create` is false.
    """

    def __init__(
        self, location: str | os.PathLike[str] | None = None, *, create: bool = True, secrets: Secrets | None = None
    ) -> None:
        self._secrets = secrets or Secrets(())
        url = database.locate(location)
        self.name = database.describe(url)
        if not create and url.get_backend_name() == "sqlite" and not Path(self.name).exists():
            raise MissingStore(Message("error.no-store", store=self.name))
        try:
            self.engine = database.connect(url)
        except OSError as error:
            raise StoreError(Message("error.store-not-created", store=self.name, problem=str(error.strerror))) from None
        self._file = os.path.realpath(self.name) if url.get_backend_name() == "sqlite" else None
        self._threads = ThreadPoolExecutor(THREADS, "sayso-store")
        self._queues: WeakValueDictionary[str, Lock] = WeakValueDictionary()
        self._queues_lock = Lock()
        self._errors = (SQLAlchemyError, self.engine.dialect.loaded_dbapi.Error)
        try:
            with self._explained(), self.engine.connect() as connection:
                self._migrate(connection, create)
        except StoreError:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    def in_thread(self, function: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
        """`asyncio.to_thread` for what may wait on the store, which must not use up the host's threads."""
        return asyncio.wrap_future(self._threads.submit(copy_context().run, function, *arguments))

    def queue(self, conversation: str) -> Lock:
        """Where this process's steps of one conversation wait, with no connection."""
        with self._queues_lock:
            return self._queues.setdefault(conversation, Lock())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._errors as error:
            # The driver's first line only: the rest can quote a row.
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            raise StoreError(Message("error.store-failed", store=self.name, problem=cause)) from error

    @contextmanager
    def transaction(
        self, *, write: bool = True, synced: bool = True, conversation: str | None = None
    ) -> Iterator[Transaction]:
        """A writer that names its `conversation` may raise `Busy`."""
        with self._explained():
            pooled = self.engine.raw_connection()
            connection = pooled.driver_connection
            transaction = self._new_transaction(pooled, conversation if write else None)
            try:
                database.set_syncing(pooled, synced)
                transaction.begin(write=write)
                yield transaction
                chain.append(transaction)
                transaction.commit()
            except self._errors as error:
                if not database.is_broken(connection):
                    raise
                if pooled.is_valid:
                    pooled.invalidate()
                self.engine.dispose()  # the rest of the pool went with it
                raise Disconnected(Message("error.store-disconnected", store=self.name)) from error
            finally:
                pooled.close()  # which rolls back whatever was not committed
                transaction.close()
        for kind, conversation, data in transaction.entries:
            log.info("%s %s %s", kind, conversation, data)

    def _new_transaction(self, pooled: PoolProxiedConnection, writes_to: str | None) -> Transaction:
        if not self._file:
            from sayso.broker.store.pipeline import PipelinedTransaction  # psycopg is in an extra

            return PipelinedTransaction(pooled, self.engine.dialect, self._secrets)
        if writes_to:
            return YieldingTransaction(pooled, self.engine.dialect, self._secrets, self._file, writes_to)
        return Transaction(pooled, self.engine.dialect, self._secrets)

    def _migrate(self, connection: Connection, create: bool) -> None:
        found = _revision(connection)
        if found == tables.REVISION:
            return
        if found is None and not create:
            raise MissingStore(Message("error.no-store", store=self.name))
        transaction = Transaction(connection.connection, self.engine.dialect, self._secrets)
        transaction.begin(write=True)
        transaction.lock_everything()
        found = _revision(connection)  # another process may have got here first
        if found is None:
            tables.create(connection)
        elif found != tables.REVISION:
            from sayso.broker.store import migrations

            if found not in migrations.revisions():
                raise StoreError(Message("error.newer-store", store=self.name, found=found, known=tables.REVISION))
            migrations.upgrade(connection)
        transaction.commit()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("sayso_version"):
        return None
    return connection.execute(text("SELECT version_num FROM sayso_version")).scalar()
