"""Reads a user's message: its clauses, which values they mention, and in what role. A mention is not consent.

The message is cut into words once (`words`). Chat spellings are made regular (`spelling`), and sites and accounts are
found (`places`, `accounts`). `english` and `korean` give roles and clauses. `mentions` and `route` start from those.

Some readings that are easy to miss:

- "Read the posts of A and B and send them feedback" vouches for both, if the sentence names nobody else, because that
  "them" can only be people. In "forward them" it may be the posts, so that vouches for neither.
- A dash between spaces reads as a comma, and a chat spelling such as "X 말구" as the regular one.
- A value may carry punctuation, a currency, an honorific or a particle: `$250`, `3만 5천원`, `미나님께`.
- `#` or `@` is optional before a channel, a handle or an id. Before a path or an address it makes another value.
- Invisible characters are dropped first, so they vouch for nothing.

This is a narrow heuristic. Its mistakes are bounded on both sides: it can only vouch for something that the user
typed, and an exclusion that it imagines costs a prompt.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass

from sayso.core.policy.sites import Sites
from sayso.core.request import accounts, amounts, english, forms, korean, places
from sayso.core.request.clauses import Clause, Mood, words_of
from sayso.core.request.english import across
from sayso.core.request.english import moods as english_moods
from sayso.core.request.pasted import Typed
from sayso.core.request.spelling import regular
from sayso.core.request.words import Role, Word, cut, inside, plain_at, sentences
from sayso.core.text import links, urls

_IDENTIFYING = frozenset(("id", "ids", "number", "numbers", "번호", "아이디", "id가", "id는", "번호가", "번호는"))
_NUMBERED = frozenset(("issue", "pr", "mr", "pull request", "merge request", "이슈"))
_BEFORE_A_VERB = frozenset(("", "and", "then", "please", "to", "you", "also", "just", "now"))
_LONGEST_WITHDRAWAL = 8  # words


@dataclass(frozen=True, slots=True)
class Mention:
    key: str
    role: Role
    url: urls.Url | None = None
    is_folder: bool = False
    spelling: str = ""
    """The text that the key was made from, as typed. For "$1,250" or "#13" it is the figure alone."""
    actions: frozenset[str] = frozenset()


def _clauses(sentence: list[Word]) -> list[Clause]:
    """The markers of both languages apply to a sentence that mixes them. A Korean verb, if any, is the main one."""
    in_english = english.read(sentence)
    in_korean = korean.read(sentence) if korean.is_in(sentence) else []
    has_english_verb = any(clause.verb and clause.verb.text.isascii() for clause in in_english)
    if in_korean and (any(clause.verb for clause in in_korean) or not has_english_verb):
        return in_korean
    return english_moods.read(in_english)


def _takes_back(line: list[Word]) -> bool:
    is_short = len(line) <= _LONGEST_WITHDRAWAL and not any(word.is_value for word in line)
    moods = {clause.mood for clause in _clauses([*map(copy, line)])} if is_short else set()
    return Mood.RETRACTION in moods and moods <= {Mood.RETRACTION, Mood.NO, Mood.ASIDE}


def _sentences(words: list[Word]) -> Iterator[list[Word]]:
    """Korean often has no full stop. A last line of "잠깐만" or "never mind" is a sentence all the same."""
    for sentence in sentences(words):
        start = max((at for at, word in enumerate(sentence[:-1], 1) if "\n" in word.stop), default=0)
        if start and ":" not in sentence[start - 1].stop and korean.is_in(sentence) and _takes_back(sentence[start:]):
            yield from (sentence[:start], sentence[start:])
        else:
            yield sentence


def read(typed: Typed, sites: Sites | None = None) -> list[Clause]:
    """The clauses of typed text. Places are looked for only if there are `sites` to route among."""
    words = regular(cut(typed))
    if sites is not None:
        words = places.find(words, sites)
        accounts.mark(words, sites)
    clauses = [clause for sentence in _sentences(words) for clause in _clauses(sentence)]
    korean.read_together(clauses)
    across.relate(clauses)
    senders = [word for word in words if word.sender and word.kind == "address" and word.role is Role.REFERENCE]
    if len(senders) == 1 and (english.asks_for_reply(words) or korean.asks_for_reply(words)):
        senders[0].role = Role.DESTINATION
    for word in words:
        if word.role:
            for part in word.typed:
                part.mark(word.role)
                part.is_folder |= word.is_folder
    return clauses


def typed_words(clauses: list[Clause]) -> list[Word]:
    """The words of these clauses as the user typed them, each with the role that a marker gave it, if any did."""
    return list({id(part): part for word in words_of(clauses) for part in word.as_typed}.values())


def _mentions(word: Word, role: Role | None, identifier: bool) -> Iterator[Mention]:
    for alias in word.aliases:
        yield from _mentions(Word(alias, "value", actions=word.actions), role, identifier)
    if word.kind == "link":
        for ending in links.endings(word.text):
            if (url := urls.parse(ending)) and not urls.flaw(ending):
                yield Mention(
                    url.key, role or Role.REFERENCE, url, spelling=ending, actions=word.actions if role else frozenset()
                )
        if urls.SCHEME.match(word.text) or word.text.lower().startswith("www."):
            return
    is_folder = word.is_folder or "/" in word.text
    for key, spelling in forms.keys(word, identifier=identifier):
        yield Mention(key, role or Role.DESTINATION, is_folder=is_folder, spelling=spelling, actions=word.actions)
    if role is Role.EXCLUDED:  # "not 13" excludes the id as well as the amount
        for key, spelling in (*forms.keys(word, identifier=False), *forms.keys(word, identifier=True)):
            yield Mention(key.removeprefix(forms.AMOUNT), role, spelling=spelling)


def _numbers_an_issue(words: list[Word], i: int) -> bool:
    """As in "review PR 431" and "add it to issue 12 in acme/shop", and unlike "please issue 12 refunds"."""
    if not (i and words[i].text.isdigit()) or words[i - 1].stop:
        return False
    noun, before = plain_at(words, i - 1), plain_at(words, i - 2)
    if noun == "issue" and (before in _BEFORE_A_VERB or words[i - 2].stop):
        return plain_at(words, i + 1) in ("in", "on", "of") and "/" in "".join(w.text for w in words[i + 2 : i + 3])
    return noun in _NUMBERED or f"{before} {noun}" in _NUMBERED


def _identifiers(words: list[Word]) -> Iterator[bool]:
    """For each word, whether it is written as an identifier: "id 13", "ids 13, 14 and 15"."""
    announced = listing = False
    for i, word in enumerate(words):
        yield announced or _numbers_an_issue(words, i)
        is_item = announced and word.text.isdigit()
        if word.text.lower() in _IDENTIFYING or word.text.lower().endswith("_id"):
            announced, listing = "." not in word.stop, word.plain.endswith("s")
        elif word.plain in ("and", "or"):
            announced = listing
        else:
            announced = (announced and word.plain == "is") or (is_item and listing and "," in word.stop)
            listing = listing and is_item


def mentions(words: list[Word]) -> Iterator[Mention]:
    words = list(amounts.joined(words))
    marked = zip(words, _identifiers(words), strict=True)
    distinct = {(w.text, w.aliases, w.kind, w.role, w.actions, w.is_folder, is_id): (w, is_id) for w, is_id in marked}
    for word, identifier in distinct.values():
        yield from _mentions(word, word.role, identifier)
        if word.kind == "quoted":
            for part in inside(word):
                part.actions = word.actions
                # In a quoted sentence, a link is what the sentence is about.
                about = part.kind == "link" and " " in word.text and word.role is Role.DESTINATION
                yield from _mentions(part, None if about else word.role, False)
