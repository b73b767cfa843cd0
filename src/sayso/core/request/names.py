"""Which words of a message call something by a name, and which of those say where it is to go.

An outsider may choose a record's name. If any word of the user's could be one, a mail from "The" would always be named.
And if any name could be a destination, "post the news to #eng" would prove #news.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from sayso.core.request import forms
from sayso.core.request.clauses import Clause, Mood
from sayso.core.request.english import vocabulary
from sayso.core.request.words import Role, Word, plain_at, word_set
from sayso.core.text.actions import READ
from sayso.core.text.values import canonical

_BEFORE_A_NAME = word_set(
    "to with in on into onto under from for of cc and or not but except the my our your called named"
)
_NO_NAME = (
    vocabulary.DETERMINERS
    | vocabulary.OBJECTS
    | vocabulary.BEFORE_ORDER
    | _BEFORE_A_NAME
    | word_set("all everyone everybody anyone these those there one back up out about say ask tell let be is i we")
    | word_set(
        "mail email message reply thread file page link 이거 그거 저거 이것 그것 여기 거기 메일 답장 파일 내 나 우리"
    )
)
_STARTS_CONTENT = word_set("saying say says telling asking")
_NAME_PARTICLE = re.compile("(?:한테|에게|께|님|씨|랑|와|과|에|에서|에다|의|을|를|빼고|말고)[은는도만]?$")
_AFTER_A_NAME = re.compile(
    "채널|방|메일|스레드|문서|파일|폴더|페이지|일정|회의|미팅|이슈|티켓|레포|저장소|프로젝트|팀|건|슬랙"
)
_REPLIES = re.compile("(?:reply(?:-all)?|respond|answer)$|(?:전체)?(?:답장|회신|답신|답변)")
_ITS_PEOPLE = re.compile(
    "(?:everyone|everybody|attendees|participants|invitees|people|guests)$|사람들|참석자|참가자|참여자|분들|전원|모두"
)
_MUST_HAVE = re.compile(r"\b(?:should|must|(?:needs?|has|have|ought) to) (?:have|include|use|keep|be) the same$")
_ENDS_A_NAME = word_set("to in on at for from about regarding with and but")
_LEADS_TO_A_PLACE = word_set("to in into on onto cc")
_LEADS_TO_CONTENT = word_set("about regarding re with")
_TAKES_A_PERSON_FIRST = word_set("tell ask remind")
_ANY_RECORD = _NO_NAME | word_set("conversation chain meeting event latest last recent")
_TO_A_PERSON = re.compile("(?:한테|에게|께)[는도만]?$")
_TO_A_PLACE = re.compile("(?:한테|에게|께|에|에다|로)[는도만]?$")
_IS_AN_OBJECT = re.compile("[을를]$")
_COMMENTS = re.compile(
    r"(?:^| )(?:(?:leave|add|post|write|drop|submit) (?:\S+ ){0,2}(?:comments?|review|reply)|comment|reply)"
    r"(?: (?:on|to) (?:it|that|this|them|each(?: one)?|the (?:issue|pr|pull request))| there)?"
    r"(?: (?:that|saying|with|asking|about|explaining|please)\b|$)"
    r"|(?:댓글|답글|코멘트|리뷰)[을를도로]? ?(?:좀 |하나 )?(?:달아|남겨|써|올려)"
)
_SAYS_WHERE = re.compile(r"(?<!거기)(?:에|에다|에게|한테|께)$")


def _is_a_name(word: Word, before: Word | None, after: Word | None, clause: Clause) -> bool:
    if word.kind != "plain":
        return True
    if word.tail:
        return bool(_NAME_PARTICLE.search(word.tail) or (after and _AFTER_A_NAME.match(after.text)))
    is_announced = before and (before.plain in _BEFORE_A_NAME or before.plain.endswith("'s") or before is clause.verb)
    return bool(is_announced or word.plain.endswith("'s") or (after and after.tail))


def _undictated(clause: Clause) -> list[Word]:
    """In "post that to #eng", "that" starts no dictation. In "post that the build is green" it does."""
    for i, word in enumerate(words := clause.words):
        is_the_object = i and words[i - 1] is clause.verb and plain_at(words, i + 1) not in vocabulary.DETERMINERS
        points = i and words[i - 1].plain in _LEADS_TO_A_PLACE  # "to that mail"
        if word.plain in _STARTS_CONTENT or (word.plain == "that" and not (is_the_object or points)):
            return words[:i]
    return words


def keys_of(word: Word) -> Iterator[str]:
    """None for a word that is no name, such as "the"."""
    return (canonical(text) for text in forms.spellings(word) if text.lower() not in _NO_NAME)


def _keys(clause: Clause, among: list[Word]) -> Iterator[str]:
    words, wanted = clause.words, {*map(id, among)}
    for before, word, after in zip([None, *words], words, [*words[1:], None], strict=False):
        if id(word) in wanted and _is_a_name(word, before, after, clause):
            yield from keys_of(word)


def keys(clause: Clause) -> Iterator[str]:
    """The keys of the words with which a name may start."""
    return _keys(clause, _undictated(clause))


# Where it is to go.


def _is_someone(word: Word) -> bool:
    return word.kind == "address" or word.text[0] in "#@"


def _channels(words: list[Word]) -> list[Word]:
    return [word for i, word in enumerate(words) if word.text[0] == "#" or plain_at(words, i + 1) == "channel"]


def _less_the_content(clause: Clause, words: list[Word]) -> list[Word]:
    """ "Reply to Mina about the budget" says to whom before "about". "Reply to the mail about it" does not."""
    takes_a_person_first = clause.verb and clause.verb.plain in _TAKES_A_PERSON_FIRST
    has_named = has_place = False
    for i, word in enumerate(words):
        is_addressed = has_named and (has_place or takes_a_person_first or _is_someone(words[i - 1]))
        if is_addressed and word.plain in _LEADS_TO_CONTENT:  # "to the question about refunds in #eng"
            return words[:i] + _channels(words[i:])
        if is_addressed and (":" in words[i - 1].stop or (takes_a_person_first and word.plain == "to")):
            return words[:i]
        if word.plain in _LEADS_TO_A_PLACE and not has_place:
            has_named, has_place = False, True
        has_named |= not (word is clause.verb or word.plain in _ANY_RECORD or word.plain in _LEADS_TO_CONTENT)
    return words


def _first_object(words: list[Word]) -> list[Word]:
    """`#eng` in "#eng the news"."""
    for i, (before, word) in enumerate(pairwise(words), 1):
        if word.plain in vocabulary.DETERMINERS and before.plain not in _NO_NAME | _LEADS_TO_CONTENT:
            return words[:i]
    return words


def _in_english(clause: Clause, words: list[Word]) -> list[Word]:
    """What stands between the verb and "to" is what is sent, unless it is people or a channel."""
    verb = clause.verb.plain if clause.verb else ""
    start = next((i + 1 for i, word in enumerate(words) if word is clause.verb), 0)
    leads = _LEADS_TO_A_PLACE | {"with"} if verb == "share" else _LEADS_TO_A_PLACE
    place = next((i for i in range(start, len(words)) if words[i].plain in leads), len(words))
    first = _first_object(words[start:place])
    is_a_person = first and (_is_someone(first[0]) or first[0].text.istitle()) and plain_at(words, place) != "to"
    is_people = verb in _TAKES_A_PERSON_FIRST or any(_ITS_PEOPLE.match(word.plain) for word in first)
    receives = place == len(words) or is_a_person or is_people
    return _less_the_content(clause, words[:start] + (first if receives else []) + words[place:])


def _korean_phrases(words: list[Word], *, only_persons: bool = False) -> list[Word]:
    """Those that end in "to". A phrase ends at such a particle, at an object's, or at a word such as 사람들."""
    found: list[Word] = []
    start = 0
    for i, word in enumerate(words):
        is_people = word.tail and _ITS_PEOPLE.match(word.plain)
        is_place = is_people or _TO_A_PLACE.search(word.tail)
        if is_place or _IS_AN_OBJECT.search(word.tail):
            found += words[start : i + 1] if (_TO_A_PERSON.search(word.tail) if only_persons else is_place) else []
            start = i + 1
    return found


def _destination(clause: Clause) -> list[Word]:
    """The words that may say where something goes. If nothing marks those, any may."""
    words = _undictated(clause)
    if clause.verb and clause.verb.tail:
        return _korean_phrases(words) or words
    return _in_english(clause, words) if words else []


def destination_keys(clause: Clause) -> Iterator[str]:
    """Those of `keys` that say where something goes, and not what it is or says."""
    return _keys(clause, _destination(clause))


def _people_among(clause: Clause, words: list[Word]) -> list[Word]:
    found: list[Word] = []
    for before, word in pairwise(words):
        is_announced = before is clause.verb or before.plain in ("to", "from", "and") or before in found[-1:]
        is_a_name = word.text[0].isupper() and not word.plain.endswith("day's")
        if word.kind == "address" or (is_a_name and (is_announced or word.plain.endswith("'s"))):
            found.append(word)
    return _korean_phrases(words, only_persons=True) or found


def _one_name(words: list[Word]) -> list[Word]:
    """ "The Kickoff event" in "the Kickoff event on Friday about the budget"."""
    for i, word in enumerate(words):
        if word.plain in _ENDS_A_NAME:
            return words[:i]
        if word.stop or word.kind == "quoted":
            return words[: i + 1]
    return words


def with_the_same_people(clause: Clause) -> list[Word]:
    """The words that name a record whose people a new one is to have: "it should have the same guests as Kickoff"."""
    words = _undictated(clause)
    for i, word in enumerate(words):
        if not _ITS_PEOPLE.match(word.plain):
            continue
        before = " ".join(each.plain for each in words[max(i - 5, 0) : i])
        is_asked = clause.mood is Mood.REQUEST and not clause.actions.isdisjoint(("create", "send"))
        is_wanted = before.endswith("the same") and (is_asked or _MUST_HAVE.search(before))
        if is_wanted and plain_at(words, i + 1) == "as":
            return _one_name(words[i + 2 :])
        near = range(i + 2, min(i + 8, len(words)))
        alike = [k for k in near if words[k].plain.startswith(("같게", "똑같", "동일하게"))]
        if word.tail and alike and clause.mood is Mood.REQUEST:
            return words[i + 1 : alike[0]]
    return []


def for_its_people(clause: Clause) -> list[Word]:
    """The words that name a record whose people are to be reached: "reply to Eve's mail", "invite everyone on it".

    "Forward Eve's mail" has none. Where a reply is to a person, no subject may pick another's mail.
    """
    words = [] if "create" in clause.actions and with_the_same_people(clause) else _destination(clause)
    if any(_ITS_PEOPLE.match(word.plain) for word in words):
        return words
    pairs = zip([None, *clause.words], clause.words, strict=False)  # "the answer to Eve's question" is no reply
    if not any(_REPLIES.match(b.plain) and not (b.plain == "answer" and a and a.plain == "the") for a, b in pairs):
        return []
    says_which_kind = [word for word in clause.words if word.tail and _REPLIES.match(word.plain)]  # 전체답장
    return _people_among(clause, words) or words + says_which_kind


def comments_on_what_was_read(clause: Clause) -> bool:
    """ "And leave a comment" does, and "post your comments in #eng" does not."""
    if any(word.kind == "link" or "/" in word.text or word.text[0] in "#@" for word in clause.words):
        return False
    if any(word.kind == "address" or _SAYS_WHERE.search(word.tail) for word in clause.words):
        return False
    return bool(_COMMENTS.search(" ".join(word.text.lower() for word in clause.words[:40])))


# Which page's form is meant.

_NO_PLACE = (Role.EXCLUDED, Role.REFERENCE)
_BOOKS = re.compile("(?:book|reserve|order|register|schedule|rsvp)$|예약|예매|주문|신청|등록")
_GOES_THERE = re.compile(
    r"(?:^| )(?:visit(?:ing)?|open(?:ing)?|us(?:e|ing)|(?:go|going|head|navigate|log in|sign in) to)$"
)
_ACTS_THERE = word_set("on at via through from")
_GOES_IN = re.compile("들어가|가서|접속|방문|열[어고]")
_FILLS_IN = re.compile("(?:enter|type|fill|submit|give|share|provide|log|sign)$|입력|제출|기입|적[지어]|로그인")
_ON_THIS_PAGE = re.compile(
    r"(?:^| )(?:(?:this|the same) (?:page|thread|post)|(?:이|그|해당) (?:페이지|글|게시글)에(?:다가?)?)(?: |$)"
)


def _pages_to_use(clause: Clause) -> Iterator[Word]:
    """The links that a request says to go to, or to act at. "Summarise X" and "send Bo X" have none."""
    words, acts = clause.words, READ not in clause.actions and "send" not in clause.actions
    for i, word in enumerate(words):
        if word.kind != "link":
            continue
        before = " ".join(each.plain for each in words[max(i - 3, 0) : i])
        is_the_place = plain_at(words, i - 1) in _ACTS_THERE or word.tail.startswith("에서")
        if _GOES_THERE.search(before) or _GOES_IN.match(plain_at(words, i + 1)) or (acts and is_the_place):
            yield word


def forms_meant(clauses: list[Clause]) -> Iterator[tuple[Word, str]]:
    """Each link that a message `uses`, or `books` something at, and its only link if it `posts` "on this page"."""
    bans = (word for clause in clauses if clause.mood is Mood.PROHIBITION for word in clause.words)
    if any(_FILLS_IN.match(word.plain) for word in bans):
        return
    links = [word for clause in clauses for word in clause.words if word.kind == "link"]
    for clause in clauses:
        if clause.mood is not Mood.REQUEST or clause.negated or not clause.verb:
            continue
        how = "books" if _BOOKS.match(clause.verb.plain) else "uses"
        yield from ((word, how) for word in _pages_to_use(clause))
        if len(links) == 1 and "send" in clause.actions and not any(map(_is_someone, clause.words)):
            # "Mail me the comments on this page" has the same words, and posts nothing there.
            placed = (word for word in _undictated(clause) if word.role is Role.DESTINATION or word.tail)
            said = " ".join(word.plain for word in placed if word.role not in _NO_PLACE)
            yield from [(links[0], "posts")] if _ON_THIS_PAGE.search(said) else ()
