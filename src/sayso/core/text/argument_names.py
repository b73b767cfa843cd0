"""What an argument's name says of the value in it, and whether an object's key is a field's name or data."""

import json
import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple


class Kind(Enum):
    """It decides which spellings of a value mean the same; see `spelling`."""

    AMOUNT = auto()
    ACCOUNT = auto()
    URL = auto()
    PATH = auto()
    ID = auto()
    MAILBOX = auto()
    """A field that a mail or calendar library reads."""
    PERSON = auto()
    CHANNEL = auto()
    PHONE = auto()
    STANDARD = auto()
    """A quantity, or a name from a standard: a currency, a time zone, a language."""
    WORDS = auto()
    """Anything else in a call that can be undone: a title, a city, a status."""
    UNKNOWN = auto()
    """Anything else."""


_KIND_WORDS = {
    Kind.ACCOUNT: "account iban card 계좌",
    Kind.URL: "url uri href link endpoint webhook",
    Kind.PATH: "path filepath pathname file filename folder dir directory directories cwd attachment 경로 파일 폴더",
    Kind.ID: "id uuid key ref branch branches tag repo repository bucket table database db slug sha token code "
    "ticket issue order invoice resource object target source src destination dest dst",
    Kind.MAILBOX: "to cc bcc recipient attendee participant invitee guest email mail mailbox sender from organizer "
    "author committer 받는사람 수신자 참석자",
    Kind.PERSON: "user username member people person assignee reviewer owner admin contact payee handle collaborator",
    Kind.PHONE: "phone tel mobile",
    Kind.STANDARD: "amount total price budget quantity count currency timezone zone symbol ticker language locale",
    Kind.CHANNEL: "channel room 채널",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}

# Without a schema, these are all that tells `{"address": …}` from `{"mallory": …}`. A missing word costs a prompt.
_FIELD_WORDS = """
    access action add address addresses age amount args asc at attribute author begin birth body by category city class
    color column comment config content context count country created currency data date datetime day default desc
    description detail direction display dob domain due duration enabled end eq event field filter first format full
    given group gt gte header host hour in index info input item kind label language last lat latitude length level
    limit line list lng locale location lon longitude lt lte max message meta metadata method middle min minute mode
    month name ne nin no note number offset on op operator option optional page param parameter parent payload payment
    period permission personalization port position postal price primary priority properties property qty quantity query
    range reason region remove reply required response role row scope select set setting size sku sort start state
    status street subject summary text time timestamp timezone title total type unit until updated value version
    company firstname lastname override project reminder resolution visibility width height x y year zip zone
    이름 주소 이메일 전화 번호 날짜 시간 금액 역할 제목 내용
"""
_FIELDS = frozenset([*_FIELD_WORDS.split(), *_KINDS])
# Where a map from people or files is likely, `max` and `guest` could be among them. Few words are fields there.
_NAME_FIELD_WORDS = """
    account address amount bcc cc code comment content country currency display domain email family file filename first
    full given id key last mail middle mime name number optional path phone recipient required response role size status
    to type url user username value 이름 주소 이메일 전화 번호 금액 역할
"""
_FIELDS_OF_A_NAME = frozenset(_NAME_FIELD_WORDS.split())
_FIELD_SHAPE = re.compile(r"[@$]?[^\W\d_]{1,32}(?:[_-][^\W\d_]{1,16}){0,2}\d?")
_MAPS_PEOPLE = frozenset(("permission", "role", "acl", "access", "grant", "share", "with", "split"))
_WORD = re.compile(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
_HOLDS_NAMES = (Kind.MAILBOX, Kind.PERSON, Kind.CHANNEL, Kind.PATH, Kind.ID, Kind.ACCOUNT, Kind.AMOUNT)


def _words(name: str) -> list[str]:
    """`toRecipients` is `to` and `recipient`."""
    found = (word.lower() for word in _WORD.findall(name))
    return [word if word in _FIELDS else word.removesuffix("s") for word in found]


@lru_cache(maxsize=1024)
def _named_by(name: str) -> Kind | None:
    return next((_KINDS[word] for word in reversed(_words(name)) if word in _KINDS), None)


def named_by(path: Sequence[str | int]) -> Kind | None:
    """The kind that the nearest name gives, by its last word that gives one: `file_id` is an id, `file_name` a path."""
    for step in reversed(path):
        if isinstance(step, str) and (kind := _named_by(step[-64:])):
            return kind
    return None


def stands_for(name: str) -> Kind | None:
    """What an argument picks, whether by an id or not: `channel_id` picks a channel."""
    return next((_KINDS[word] for word in reversed(_words(name[-64:])) if word in _KINDS and word != "id"), None)


def takes_a_recipient(name: str) -> bool:
    """As `channel_id` and `user_ids` do, and `file_id` does not."""
    return stands_for(name) in (Kind.PERSON, Kind.CHANNEL)


def is_field_name(key: str, path: Sequence[str | int], holder: Kind, *, strict: bool) -> bool:
    """Whether a key reads as the name of a field, in an object at `path` whose kind is `holder`."""
    if not _FIELD_SHAPE.fullmatch(key) or len(words := _words(key)) > 3 or not words:
        return False
    if holder in _HOLDS_NAMES or not _MAPS_PEOPLE.isdisjoint(_words(str(path[-1])[-64:])):
        return key.replace("_", "").isalpha() and _FIELDS_OF_A_NAME.issuperset(words)
    if strict:
        return _FIELDS.issuperset(words)
    is_camel_case = key.isalpha() and key[0].islower() and len(words) > 1
    return is_camel_case or words[-1] in _FIELDS


class Declared(NamedTuple):
    """The names that a tool's schema gives, anywhere in it."""

    fields: frozenset[str] = frozenset()
    choices: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def declared(schema: str | None) -> Declared:
    fields: set[str] = set()
    choices: list[object] = []
    top = json.loads(schema or "{}")
    stack = [top]
    while stack:
        node = stack.pop()
        if isinstance(node, list):
            stack += node
        elif isinstance(node, dict):
            stack += node.values()
            if node is not top and isinstance(properties := node.get("properties"), dict):
                fields.update(properties)
            choices += node["enum"] if isinstance(node.get("enum"), list) else [node.get("const")]
    return Declared(frozenset(fields), frozenset(each for each in choices if isinstance(each, str)))
