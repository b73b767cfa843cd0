"""A conversation's index in the store, for the length of one transaction."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import groupby
from operator import itemgetter
from typing import Any, cast

from sqlalchemy import bindparam, delete, select

from sayso.broker.store import database
from sayso.broker.store.tables import facts
from sayso.broker.store.transaction import Transaction
from sayso.core.history.facts import REMEMBERED, Key, V

_OF_THE_USER = 0  # in place of a conversation's number
_ROW = (facts.c.conversation == bindparam("conversation"), facts.c.key == bindparam("key"))
_GET = select(facts.c.value).where(*_ROW)
_CHARACTERS_PER_FACT = 8  # a row takes as long to prepare as these do to index
_HASHER = blake2b(digest_size=16)
_DELETE = delete(facts).where(*_ROW)


def fingerprint(text: str) -> bytes:
    """Keys are stored hashed: they can be any length, and can be words out of private results."""
    hasher = _HASHER.copy()  # quicker than a new one
    hasher.update(text.encode("utf-8", "surrogatepass"))
    return hasher.digest()


def _several(conversation: int, keys: Iterable[str]) -> dict[str, Any]:
    return {"conversation": conversation, "keys": b"".join(map(fingerprint, keys))}


def ask_ahead(transaction: Transaction, conversation: int, keys: list[str]) -> None:
    """Asks what `StoredFacts.expect` is about to ask."""
    if keys:
        transaction.execute_ahead(database.GET_FACTS[transaction.database], _several(conversation, keys))


class StoredFacts:
    """Reads a row when it is asked for or expected, and writes in one batch at `flush`."""

    def __init__(self, transaction: Transaction, conversation: int, user: str) -> None:
        self._transaction, self._conversation, self._user = transaction, conversation, user
        self._read: dict[str, Any] = {}
        self._put: dict[str, Any] = {}
        self._added: dict[str, Any] = {}

    @classmethod
    def of_user(cls, transaction: Transaction, user: str) -> "StoredFacts":
        """For the facts that outlive a user's conversations."""
        return cls(transaction, _OF_THE_USER, user)

    @property
    def _users_mark(self) -> str:
        """In place of `true` in a user's own fact, whose key is a hash: by this, `remove_all` finds it."""
        return json.dumps(fingerprint(self._user).hex())

    def remove_all(self, keys: list[str]) -> bool:
        """Removes the user's own facts: those with these keys, and each that has their mark. True if any went."""
        is_marked = facts.c.conversation == _OF_THE_USER, facts.c.value == self._users_mark
        had_marked = self._transaction.first(select(facts.c.key).where(*is_marked).limit(1))
        self._transaction.write(delete(facts).where(*is_marked))
        rows = [row for row in map(self._row, keys) if self._transaction.first(_GET, **row)]
        for row in rows:
            self._transaction.write(_DELETE, **row)
        return bool(had_marked or rows)

    def _row(self, key: str) -> dict[str, Any]:
        if key.startswith(REMEMBERED.prefix):
            return {"conversation": _OF_THE_USER, "key": fingerprint(f"{self._user}\0{key}")}
        return {"conversation": self._conversation, "key": fingerprint(key)}

    def expect(self, keys: Iterable[str], /) -> None:
        """Reads in one query the conversation's keys that are about to be asked for. It changes only the speed."""
        if unread := [key for key in keys if key not in self._read and not key.startswith(REMEMBERED.prefix)]:
            query = database.GET_FACTS[self._transaction.database]
            for place, stored in self._transaction.execute(query, _several(self._conversation, unread)).fetchall():
                self._read[unread[place]] = None if stored is None else json.loads(stored)

    def get(self, key: Key[V], /) -> V | None:
        if key in self._put:
            return cast("V | None", self._put[key])
        if key not in self._read:
            stored = self._transaction.value(_GET, **self._row(key))
            self._read[key] = None if stored is None else json.loads(stored)
        found = self._read[key]
        return self._added.get(key) if found is None else found

    def get_many(self, keys: Sequence[Key[V]]) -> list[V | None]:
        self.expect(keys)
        return list(map(self.get, keys))

    def put(self, key: Key[V], value: V | None, /) -> None:
        self._put[key] = value

    def add(self, facts: Mapping[Key[V], V], /) -> None:
        for key, value in facts.items():
            if key not in self._put:
                self._added.setdefault(key, value)
            elif self._put[key] is None:
                self._put[key] = value

    def _dump(self, conversation: int, value: Any) -> str:
        return self._users_mark if conversation == _OF_THE_USER and value is True else self._transaction.dump(value)

    def _added_rows(self) -> Iterator[dict[str, Any]]:
        """Most keys of an event share one value, so there is a row for each value, with all its keys."""
        sharing: defaultdict[int, list[str]] = defaultdict(list)
        for key, value in self._added.items():
            sharing[id(value)].append(key)
        of_the_user, prefix = [], REMEMBERED.prefix
        for keys in sharing.values():
            if (value := self._added[keys[0]]) is None:
                continue
            if own := [key for key in keys if not key.startswith(prefix)]:
                yield self._many(self._conversation, sorted(map(fingerprint, own)), value)
            if len(own) < len(keys):
                of_the_user += [(self._row(key)["key"], value) for key in keys if key.startswith(prefix)]
        # In one order, so that two conversations of a user cannot deadlock on the rows that they share.
        for value, run in groupby(sorted(of_the_user, key=itemgetter(0)), itemgetter(1)):
            yield self._many(_OF_THE_USER, [key for key, _ in run], value)

    def _many(self, conversation: int, keys: list[bytes], value: Any) -> dict[str, Any]:
        return {"conversation": conversation, "keys": b"".join(keys), "value": self._dump(conversation, value)}

    def flush(self) -> None:
        if not (self._added or self._put):
            return
        transaction = self._transaction
        transaction.make_way((len(self._added) + len(self._put)) * _CHARACTERS_PER_FACT)
        if added := list(self._added_rows()):
            transaction.execute(database.ADD_FACTS[transaction.database], *added)
        changed = sorted(((self._row(key), value) for key, value in self._put.items()), key=lambda each: each[0]["key"])
        kept = [row | {"value": self._dump(row["conversation"], value)} for row, value in changed if value is not None]
        transaction.insert(facts, kept, replacing=("value",))
        for row, value in changed:
            if value is None:
                transaction.write(_DELETE, **row)
