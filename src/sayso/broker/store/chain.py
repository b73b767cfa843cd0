"""The audit log's hash chain: each entry's hash covers its fields and the hash before it."""

import json
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import insert, select

from sayso.broker.store import database
from sayso.broker.store.tables import audit
from sayso.broker.store.transaction import Transaction

GENESIS = "0" * 64
_HEAD = select(audit.c.seq, audit.c.hash).order_by(audit.c.seq.desc()).limit(1)
_APPEND = insert(audit)
# `link` in SQL. `fields` is the JSON that it hashes, from the entry's time on.
_APPEND_ON_SERVER = f"""
INSERT INTO sayso_audit (seq, time, kind, conversation, data, hash)
SELECT seq, %(time)s::TEXT, %(kind)s::TEXT, %(conversation)s::TEXT, %(data)s::TEXT,
    encode(sha256(convert_to('[' || to_json(previous)::TEXT || ', ' || seq || ', ' || %(fields)s::TEXT, 'UTF8')), 'hex')
FROM (
    SELECT coalesce(max(seq), 0) + 1 AS seq, coalesce(max(hash), '{GENESIS}') AS previous
    FROM (SELECT seq, hash FROM sayso_audit ORDER BY seq DESC LIMIT 1) AS head
) AS next
"""
_LAST_PRUNING = select(audit.c.data).where(audit.c.kind == "pruned").order_by(audit.c.seq.desc()).limit(1)


class Start(NamedTuple):
    """What comes before the first entry that the log still has."""

    seq: int
    hash: str
    seal: str


def timestamp(seconds: float | None = None) -> str:
    moment = datetime.now(UTC) if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return moment.isoformat(timespec="microseconds")


def link(previous: str, seq: int, time: str, kind: str, conversation: str, data: str) -> str:
    return sha256(json.dumps([previous, seq, time, kind, conversation, data]).encode()).hexdigest()


def seal(previous: str, hash: str) -> str:
    """Covers every hash so far. The newest hash does so only as far back as the last entry that was erased."""
    return sha256(f"{previous}{hash}".encode()).hexdigest()


def start(transaction: Transaction) -> Start:
    """Where the chain begins: at nothing, or where the last pruning says that it cut."""
    try:
        cut = json.loads(transaction.value(_LAST_PRUNING))
        return Start(int(cut["through"]), str(cut["hash"]), str(cut.get("seal", GENESIS)))
    except (ValueError, LookupError, TypeError):  # there was none, or it was edited, which a walk of the chain reports
        return Start(0, GENESIS, GENESIS)


def append(transaction: Transaction) -> None:
    """The last step of a transaction, so that the one lock which all conversations share is held briefly."""
    if not (entries := transaction.entries[transaction.chained :]):
        return
    (_append_on_server if transaction.database == "postgresql" else _append_here)(transaction, entries)
    transaction.chained += len(entries)


def _append_on_server(transaction: Transaction, entries: list[tuple[str, str, str]]) -> None:
    """The lock, the entries and the commit go out together, so nobody holds the lock while the server waits for us."""
    transaction.execute(database.LOCK_EVERYTHING)
    time = timestamp()
    for kind, conversation, data in entries:
        row = {"time": time, "kind": kind, "conversation": conversation, "data": data}
        transaction.execute(_APPEND_ON_SERVER, row | {"fields": json.dumps([time, kind, conversation, data])[1:]})


def _append_here(transaction: Transaction, entries: list[tuple[str, str, str]]) -> None:
    transaction.lock_everything()
    seq, previous = transaction.first(_HEAD) or (0, GENESIS)
    time, rows = timestamp(), []
    for kind, conversation, data in entries:
        seq += 1
        previous = link(previous, seq, time, kind, conversation, data)
        rows.append(
            {"seq": seq, "time": time, "kind": kind, "conversation": conversation, "data": data, "hash": previous}
        )
    transaction.write(_APPEND, *rows)
