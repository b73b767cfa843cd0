"""What a message asks for as a whole, from the moods of its clauses. It is the same for every language."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field

from sayso.core.request.clauses import Clause, Mood
from sayso.core.request.words import Role, Word, plain_at, word_set
from sayso.core.text.actions import ACTIONS, ANY, DRAFT, INQUIRY, READ

_ACCOUNT = re.compile(r"\+?[A-Za-z]{0,2}[0-9][0-9 -]{7}")
_BUT = ("but", "though", "근데", "그런데", "다만", "단", "대신", "하지만", "그치만")
_FIGURE = re.compile(r"(?!.*[0-9]{5})[$€£¥₩]?[0-9][0-9.,:]*+\D*+")  # an amount, a count, a day or a time

_THIS = word_set("이 아래 위 다음 해당")
_SAYS_WHICH = word_set("in on at from inside that it to for")
_REPORTS = word_set("says said tells told asks asked wants")
_BROWSING = {
    "links": re.compile(r"(?:(?:hyper)?links?|linked|urls?)$|(?:링크|url)[가-힣]*$"),
    "search": re.compile(
        r"(?:search|research|google|sources|references|citations|cited|cites|articles|stories|results)$"
        r"|검색|조사[해하]|출처|참고문헌|기사들"
    ),
}


@dataclass(slots=True)
class Intent:
    actions: set[str] = field(default_factory=set)
    """What its requests ask for, less what it takes back itself."""
    forbidden: set[str] = field(default_factory=set)
    carried: set[str] = field(default_factory=set)
    """What it asks for with the things that earlier messages named: "send it"."""
    carried_to: set[str] = field(default_factory=set)
    """The same, for earlier recipients."""
    moods: set[Mood] = field(default_factory=set)
    withdraws: bool = False
    """Whether it takes back the request that was open."""
    only_dismisses: bool = False
    """Whether that is about one thing, and the work goes on: "skip it", "undo"."""
    evades: bool = False
    """Whether it meets an offer to act with a remark, which is neither a yes nor a request."""
    agrees: bool = False
    has_own_request: bool = False
    """Whether it asks for an action on something new."""
    has_values: bool = False
    has_subject: bool = False
    """Whether it names something to act on or for. "Up to $100, on May 24" only gives the terms."""


def _typed(clause: Clause) -> list[Word]:
    return [part for word in clause.words for part in word.as_typed]


def _values(clause: Clause) -> list[Word]:
    return [word for word in _typed(clause) if word.kind != "plain" and word.role is not Role.EXCLUDED]


def is_subject(word: Word) -> bool:
    """Whether a word is a value to act on or for."""
    return word.kind != "plain" and not _FIGURE.fullmatch(word.text)


def _is_the_given_link(words: list[Word], i: int) -> bool:
    """In a message with a URL, "this link" is that URL. "The link in it" is another."""
    if words[i].tail:
        return plain_at(words, i - 1) in _THIS or (i > 0 and words[i - 1].kind == "link" and not words[i - 1].tail)
    return words[i].plain in ("link", "url") and plain_at(words, i + 1) not in _SAYS_WHICH


def _ways_in(clause: Clause, *, has_url: bool) -> Iterator[tuple[str, bool]]:
    only_looks = not clause.actions or not clause.actions.isdisjoint((READ, "open", ANY))
    is_ruled_out, is_reported = clause.mood is Mood.PROHIBITION or clause.negated, False
    if is_ruled_out and clause.verb and clause.verb.plain in ("click", "follow"):  # "don't click them"
        yield "links", False
    for i, word in enumerate(clause.words):
        is_reported |= clause.mood is Mood.INQUIRY and word.plain in _REPORTS
        for way in (way for way, pattern in _BROWSING.items() if pattern.match(word.plain)):
            is_given = way == "links" and has_url and _is_the_given_link(clause.words, i)
            if is_ruled_out or word.role is Role.EXCLUDED:
                yield way, False
            elif clause.mood in (Mood.REQUEST, Mood.INQUIRY) and only_looks and not (is_given or is_reported):
                yield way, True


def browsing(clauses: list[Clause]) -> set[tuple[str, bool]]:
    """Whether a message asks for, or rules out, `links` to be opened or a `search`. "Send Bo the link" does neither."""
    has_url = any(word.kind == "link" for clause in clauses for word in clause.words)
    said: set[tuple[str, bool]] = set()
    for clause in clauses:
        if clause.mood is Mood.RETRACTION:
            said = {(way, is_asked) for way, is_asked in said if not is_asked}
        said.update(_ways_in(clause, has_url=has_url))
    return said


def _is_recipient(word: Word) -> bool:
    return word.kind in ("address", "link") or word.text[0] in "#@" or bool(_ACCOUNT.match(word.text))


def _ask_for(words: Iterable[Word], actions: Collection[str]) -> None:
    for word in words:
        if word.role in (None, Role.DESTINATION):
            word.actions = word.actions.union(actions)


def _is_a_reservation(clause: Clause) -> bool:
    """Whatever follows "yes, but" holds the yes back, unless it is understood: "but not Bob"."""
    turns = clause.mood is Mood.STATEMENT and any(word.plain in _BUT for word in clause.words[:4])
    return turns and not any(word.role is Role.EXCLUDED for word in clause.words)


class _Reading:
    """Clauses count in order, so that "mail it to X. No, wait" asks for nothing, and "wait, mail it to X" does."""

    def __init__(self) -> None:
        self.intent = Intent()
        self.statements: list[Clause] = []
        self.ruled_out = False
        """Whether a kind is forbidden even for what the message names."""
        self._live: dict[str, list[Clause]] = {}
        """For each kind of action, the clauses whose words it is asked for with."""
        self._antecedent: Clause | None = None

    def add(self, clause: Clause, own_words: set[str]) -> None:
        intent = self.intent
        intent.moods.add(clause.mood)
        if clause.mood is Mood.REQUEST:
            self._request(clause, (clause.actions or {ANY}) | own_words)
        elif clause.mood is Mood.PROHIBITION:
            self._forbid(clause)
        elif clause.mood in (Mood.RETRACTION, Mood.NO):
            # "Yes. No need to wait" and "mail X. No, Y" take back less than "wait" does.
            if clause.mood is Mood.RETRACTION or not intent.actions:
                self._take_back({*intent.actions})
                intent.withdraws, intent.agrees = True, False
        elif clause.mood is Mood.YES:
            intent.agrees, intent.withdraws = True, False
        elif clause.mood is Mood.INQUIRY:
            _ask_for(_typed(clause), [INQUIRY])
        if clause.mood in (Mood.STATEMENT, Mood.YES, Mood.NO, Mood.ASIDE):
            self.statements.append(clause)
        values = _values(clause)
        has_subject = any(map(is_subject, values))
        if has_subject or (values and not self._antecedent):  # in "if it is over 4, book it", it is not the 4
            self._antecedent = clause
        intent.has_values |= bool(values)
        intent.has_subject |= has_subject or clause.names_recipient

    def _request(self, clause: Clause, actions: frozenset[str] | set[str]) -> None:
        intent, about = self.intent, [clause]
        _ask_for(_typed(clause), actions)
        if clause.refers_back and self._antecedent:
            about.append(self._antecedent)
            _ask_for(
                (w for w in _typed(self._antecedent) if not (clause.names_recipient and _is_recipient(w))), actions
            )
            for word in _values(self._antecedent):
                if not _is_recipient(word):  # "read a.txt and delete it"
                    word.actions |= actions
        if clause.refers_back and not self._antecedent:
            intent.carried |= actions
        if clause.refers_back and not clause.names_recipient and not self._has_recipient():
            intent.carried_to |= actions
        intent.has_own_request |= not clause.refers_back and not (ACTIONS | {ANY}).isdisjoint(actions)
        intent.actions |= actions
        for action in actions:
            self._live.setdefault(action, []).extend(about)
        if clause.refers_back or not _values(clause):  # "draft it and send it"
            intent.forbidden -= actions
        if DRAFT in actions and "send" not in intent.actions:
            intent.forbidden.add("send")

    def _has_recipient(self) -> bool:
        return self._antecedent is not None and any(map(_is_recipient, _values(self._antecedent)))

    def _forbid(self, clause: Clause) -> None:
        if clause.spares_named and not self.intent.has_values:  # whom they named in words, only a record can say
            return
        self.intent.forbidden |= clause.actions
        if clause.actions and not clause.spares_named:
            self._take_back({*clause.actions, ANY})
            self.ruled_out = True

    def _take_back(self, actions: set[str]) -> None:
        intent = self.intent
        for action in actions:
            for clause in self._live.pop(action, ()):
                for word in _typed(clause):
                    word.actions -= {action}
        intent.actions -= actions
        intent.carried -= actions
        intent.carried_to -= actions


def read(clauses: list[Clause], words_in: Callable[[Clause], set[str]], *, answering: Collection[str]) -> Intent:
    """Also gives each word its `actions`.

    `words_in` finds the words of the policy's `asked_by` in a clause, as kinds of action. `answering` is what a bare
    value is for: the request that the assistant's question was about.
    """
    reading = _Reading()
    for clause in clauses:
        reading.add(clause, words_in(clause) if clause.mood is Mood.REQUEST else set())
    intent = reading.intent
    intent.agrees = intent.agrees and not any(map(_is_a_reservation, clauses))
    # "Pay my brother. His account is X" pays X, and "I got a bill from X. Is it real?" does not.
    if Mood.REQUEST in intent.moods:
        served = intent.actions | set(answering if intent.agrees else ())
    elif Mood.INQUIRY in intent.moods and not intent.agrees:
        served = {INQUIRY}
    else:
        served = set() if Mood.RETRACTION in intent.moods and not intent.agrees else set(answering)
    wanted = served
    if ANY in served and reading.ruled_out:  # "A note for Ana. Don't send it" is not for just anything
        wanted = served - {ANY} | ACTIONS | {DRAFT}
    for clause in reading.statements:
        is_idle = clause.narrates and served == {ANY} and Mood.REQUEST not in intent.moods and not intent.agrees
        _ask_for(_typed(clause), {INQUIRY} if is_idle else wanted - intent.forbidden)
    return intent
