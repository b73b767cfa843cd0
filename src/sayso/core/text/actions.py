"""Kinds of action: what a clause of the user's asks for, and what a tool does."""

import re
from collections.abc import Iterable
from typing import Literal, get_args

Action = Literal["send", "pay", "delete", "create", "change", "run", "open"]
ACTIONS: frozenset[str] = frozenset(get_args(Action))

# Only a clause has these.
ANY = "any"
"""The reader does not know the verb, so it fits every tool."""
READ = "read"
DRAFT = "draft"
"""Compose it, and send nothing."""
OTHER = "other"
"""An action that is clearly none of the rest, such as blocking someone."""
INQUIRY = "inquiry"
"""Nothing: the clause is a question, a doubt, a hypothesis or someone else's demand."""
ITS_PEOPLE = "its-people"
"""Beside another kind: it is for the people on what the clause names, as a reply is."""
SAME_PEOPLE = "same-people"
"""The same, only for what is created: "an event with the same guests as Kickoff"."""
FOR_PEOPLE = (ITS_PEOPLE, SAME_PEOPLE)

_VERBS = {
    "send": "send share invite forward publish notify submit",
    "pay": "pay wire refund charge withdraw",
    "pay send change": "transfer",
    "pay create": "buy purchase checkout",
    "delete": "delete remove cancel trash erase purge destroy revoke",
    "create": "create book reserve",
    "create change": "add insert write save append",
    "change": "update change edit modify rename move replace reschedule",
    "run": "run execute exec",
    "open": "open fetch navigate visit download",
}
# These count only in a name with none of those: `email_delete` deletes.
_VERBS_OR_NOUNS = {"send": "mail email post reply message comment tweet dm sms upload", "create": "schedule draft"}
_MONEY = frozenset(("money", "payment", "payments", "funds", "transaction", "transfer", "payout", "remittance"))
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def words_of(name: str) -> list[str]:
    """The words of a tool's own name, less any server's."""
    return [word.lower() for word in _WORD.findall(re.split("__|/", name)[-1])]


def _first(words: Iterable[str], table: dict[str, str]) -> set[str]:
    found = (kinds for word in words for kinds, verbs in table.items() if word in verbs.split())
    return set(next(found, "").split())


def of_tool(name: str, *, sends: bool) -> frozenset[str]:
    """The kinds that a tool's name gives. Empty if it says nothing, and then the tool fits every kind."""
    words = words_of(name)
    kinds = _first(words, _VERBS) or _first(words, _VERBS_OR_NOUNS)
    if kinds and "delete" not in kinds and not _MONEY.isdisjoint(words):
        return frozenset((kinds - {"send"}) | {"pay"})
    if kinds and sends and "draft" not in words:  # `create_event` invites people
        kinds.add("send")
    return frozenset(kinds)


def of_word(word: str) -> str:
    """A word of some tool's `asked_by` is a kind of action that only those tools have."""
    return "word:" + word
