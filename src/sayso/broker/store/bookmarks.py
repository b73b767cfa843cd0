"""Keys by which an integration finds a conversation again when its host gives no id, each with a note."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import bindparam, delete, select

from sayso.broker.store.stored_conversation import StoredConversation
from sayso.broker.store.stored_facts import fingerprint
from sayso.broker.store.tables import bookmarks
from sayso.broker.store.transaction import Transaction

_GET = select(bookmarks.c.value).where(bookmarks.c.key == bindparam("key"))
_CHARACTERS_PER_ROW = 8  # a row takes as long to prepare as these do to index
_GET_MANY = select(bookmarks.c.key, bookmarks.c.value)
_DELETE = delete(bookmarks).where(bookmarks.c.key == bindparam("key"), bookmarks.c.conversation == bindparam("owner"))


def find(transaction: Transaction, key: str) -> Any:
    stored = transaction.value(_GET, key=fingerprint(key))
    return None if stored is None else json.loads(stored)


def find_many(transaction: Transaction, keys: Sequence[str]) -> dict[str, Any]:
    """The notes of those keys that have one."""
    wanted = {fingerprint(key): key for key in keys}
    return {wanted[digest]: json.loads(stored) for digest, stored in transaction.rows_with(_GET_MANY, list(wanted))}


def put(stored: StoredConversation, notes: Mapping[str, Any]) -> None:
    """A key that is taken gets the new note, and None removes it. It goes with the conversation that put it last."""
    stored.transaction.make_way(len(notes) * _CHARACTERS_PER_ROW)
    # Many keys may share one note, so it is encoded once.
    encoded = {identity: stored.transaction.dump(note) for identity, note in {id(n): n for n in notes.values()}.items()}
    rows: list[dict[str, Any]] = [
        {"key": fingerprint(key), "conversation": stored.number, "value": encoded[id(note)]}
        for key, note in notes.items()
        if note is not None
    ]
    for key in (key for key, note in notes.items() if note is None):
        stored.transaction.write(_DELETE, key=fingerprint(key), owner=stored.number)
    stored.transaction.insert(bookmarks, sorted(rows, key=lambda row: row["key"]), replacing=("conversation", "value"))
