"""Which kinds of thing a message asks to have something done to.

A seller chooses a product's title, so only a verb's own object counts: "buy a mouse for my laptop" asks for no laptop.
"""

import re
from collections.abc import Iterator

from sayso.core.request.clauses import Clause, Mood
from sayso.core.request.english.openings import MANNER
from sayso.core.request.english.vocabulary import KINDS
from sayso.core.request.words import Role, Word, plain_at, word_set
from sayso.core.text.actions import READ

_LONGEST = 8  # words of a phrase
_OPENS_A_PHRASE = word_set(
    "a an the my our his her their this that these those some another one two three four five six me us"
)
_ENDS_A_PHRASE = word_set(
    "for to from with without in into on at by as like of about near via under over below above before after and or "
    "but if so when which what i we you using please again too instead now today tomorrow is are was were has have"
)
_STANDS_FOR_ANOTHER = word_set("it them ones more same order purchase refund item items thing things")
_MEASURES = word_set("pair pairs set sets pack packs box boxes bottle bottles bag bags copy copies piece pieces")
_HOW_MANY = re.compile(
    "(?:좀|하나|[한두세네]|[0-9]+|다섯|다시|새로)(?:$|[개대권벌장병켤만])|(?:개|대|권|벌|장|병|켤레)[을를만]?$"
)
_TAKES_ITS_OWN_OBJECT = re.compile("위[한해]|[써쓰쓸]|(?:사용|이용|적용)[하해한]|가지고|통해|대신")
_AND = ("랑", "와", "과", "하고")


def _phrase(words: list[Word], start: int) -> tuple[Word | None, int]:
    """The last plain word of the phrase that starts there, as "watch" in "a smart watch for me", and its end."""
    head, has_begun = None, False
    for i, word in enumerate(words[start : start + _LONGEST], start):
        opens = word.plain in _OPENS_A_PHRASE
        if word.plain in _ENDS_A_PHRASE or (opens and has_begun):
            return head, i
        if word.kind == "plain" and not opens:
            head, has_begun = None if word.plain in _STANDS_FOR_ANOTHER else word, True
        if word.stop or word is words[-1]:
            return head, i + 1
    return None, len(words)


def _in_english(words: list[Word], start: int, *, only_looks: bool) -> Iterator[Word]:
    """Each phrase of a list. To check "the rating of the shoes" is to speak of the shoes."""
    while start < len(words):
        head, end = _phrase(words, start)
        after, stop = plain_at(words, end), words[end - 1].stop if end > start else ""
        is_a_measure = not head or head.plain in _MEASURES or only_looks
        is_an_order_for = after == "for" and plain_at(words, end - 1) in ("order", "refund")
        if (after == "of" and is_a_measure) or is_an_order_for:
            start = end + 1
            continue
        if head:
            yield head
        if after != "and" and "," not in stop and ":" not in stop:
            return
        start = end + (after == "and")


def _in_korean(words: list[Word], verb: Word) -> Iterator[Word]:
    """Backwards, since "and" is a particle of the word before."""
    is_listed = False
    for word, after in zip(words[-2::-1], words[:0:-1], strict=True):
        is_object = word.tail.endswith(("을", "를")) and not _TAKES_ITS_OWN_OBJECT.match(after.text)
        is_joined = is_listed and word.tail.endswith(_AND)
        is_listed = bool(is_object or is_joined or after is verb or _HOW_MANY.match(after.text))
        if is_listed and not _HOW_MANY.match(word.text):
            yield word


def _verb(clause: Clause) -> Word | None:
    """An order that follows a condition may have none marked: "if it is cheap, buy another"."""
    known = (word for word in clause.words if word.plain in KINDS and clause.mood is Mood.REQUEST)
    return clause.verb or next(known, None)


def _objects(clause: Clause, *, only_looks: bool) -> list[Word]:
    words, verb = clause.words, _verb(clause)
    if any(word.tail for word in words):
        found = _in_korean(words, verb) if verb else iter(words[-1:])
    else:
        start = next((i + 1 for i, word in enumerate(words) if word is verb), 0)
        if verb and verb.plain in ("is", "are", "was", "were"):  # "my mouse is broken"
            start = 0
        elif verb and verb.plain in MANNER:  # "use my card to buy a mouse"
            start = next((i + 2 for i in range(start, len(words)) if words[i].plain == "to"), len(words))
        found = _in_english(words, start, only_looks=only_looks)
    return [each for word in found if word.role is not Role.EXCLUDED for each in word.as_typed]


def asked_for(clauses: list[Clause]) -> list[tuple[Word, frozenset[str]]]:
    """Each word that says what a thing is, with the kinds of action asked for it. `intent.read` must have run.

    A request with no object of its own, such as "buy two more", is for the thing last spoken of, if that was only one.
    """
    found: dict[int, tuple[Word, frozenset[str]]] = {}
    latest: list[Word] = []
    for clause in clauses:
        if clause.mood not in (Mood.REQUEST, Mood.STATEMENT) or clause.negated:
            continue
        acts = clause.mood is Mood.REQUEST and not (READ in clause.actions and clause.actions <= {READ, "open"})
        objects = _objects(clause, only_looks=not acts)
        if acts or len(clauses) == 1:  # a bare answer has the actions of the request that it goes on with
            found |= {id(word): (word, word.actions) for word in objects}
        if acts and (verb := _verb(clause)) and not objects and len(latest) == 1:
            _, before = found.get(id(latest[0]), (None, frozenset[str]()))
            found[id(latest[0])] = latest[0], before | verb.as_typed[0].actions
        if objects and (acts or plain_at(clause.words, 0) != "if"):
            latest = objects
    return [*found.values()]
