"""Content is the model's to write. Two keys of a tool hold some of it to what the user typed.

`own_words` is for a title, which says what a thing is for. `enters` is for what is typed into a page's form.
"""

import re
from collections.abc import Iterator
from itertools import islice

from sayso.core import calls, consent
from sayso.core.calls import Call, Target
from sayso.core.history import History, agreement
from sayso.core.history.facts import FORM, WORDS
from sayso.core.history.user_mentions import Said
from sayso.core.request.words import Role, word_set
from sayso.core.text import particles
from sayso.core.text.payload import Scalar
from sayso.core.text.values import canonical, compose

_MESSAGES = 8  # the latest of a request, whose words count
_FIELDS = 8  # of a form. Many more of the user's values could be put in an order that spells anything
_FIGURES = 4  # of a booking: a day, two times and how many
_FIGURE = re.compile(r"[0-9]{1,2}|(?:20[0-9]{2}-[01][0-9]-[0-3][0-9][ T]?)?(?:[0-2]?[0-9]:[0-5][05](?: ?[AP]M)?)?")
_TOKEN = re.compile(r"[^\W_]+|[^\w\s.,:;!?'’\"“”()\[\]&/–—-]")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ation|ment|ing|ed|e)?s?$")  # "reservation" is a form of "reserve"
_JOINING = word_set("a an the and of for with to at in on about from my our s re 및")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(compose(text).lower())


def _stems(token: str) -> set[str]:
    return {*particles.stems(token), _ENDING.sub("", token)}


def _of_the_request(history: History) -> set[str]:
    """The words that the user typed for the open request, and those of a proposal that they agreed to."""
    now = history.state.turn
    turns = (turn for turn in range(max(now - _MESSAGES, 0) + 1, now + 1) if consent.is_open(history, turn))
    rows = (row for turn in turns for row in history.facts.get(WORDS(turn)) or ())
    texts = [text for forms, role in rows if role != Role.EXCLUDED for text in forms]
    texts += [passage.text for each in agreement.of_the_request(history) for passage in (each.focus, each.rest)]
    return {stem for token in _tokens(" ".join(texts)) for stem in _stems(token)}


def foreign(history: History, content: object) -> Iterator[tuple[Scalar, str]]:
    """Each text in some content that has a word which is not the user's, with the first such word."""
    if history.state.unheard:  # behind a gateway there are no words to hold it to
        return
    own = _of_the_request(history) | _JOINING
    for text in calls.said_in(content):
        if word := next((each for each in _tokens(str(text)) if own.isdisjoint(_stems(each))), None):
            yield text, word


def _is_given(history: History, call: Call, argument: str, value: Scalar) -> bool:
    """Whole, and in its very spelling, since letter case can carry data too."""
    text, key = str(value), canonical(value)
    said = history.words.about([key], value, None).merge(history.words.about([key], value, None, amount=True))
    if said.is_excluded:
        return False
    if (known := call.tool.known.get(argument)) and text in known.spellings(value, [key], any_case=False):
        return "@" not in text or text == text.lower()  # a list has an address in any case
    typed_in = (max(each.reference, each.destination) for each in said.typed if each.text == text)
    return any(consent.is_open(history, turn) for turn in typed_in)


def may_fill_in(history: History, call: Call, page: Target, said: Said) -> bool:
    """Whether the open request sends the agent to this page for more than reading, and the form gets nothing new.

    A booking may also have its day, its time and a count. A page that the user said to post on may have anything.
    """
    asks_to_act = not (call.tool.fits - {"open"}).isdisjoint(history.request.actions)
    turn, how = (history.facts.get(FORM(page.url.place)) if page.url else None) or (0, "")
    if not (asks_to_act and turn == said.mentioned and consent.is_open(history, turn)):
        return False
    if how == "posts":
        return True
    entered = ((name, value) for name in call.tool.enters for value in calls.said_in(call.arguments.get(name)))
    fields = list(islice(entered, _FIELDS + 1))
    new = [str(value) for name, value in fields if not _is_given(history, call, name, value)]
    are_its_terms = how == "books" and len(new) <= _FIGURES and all(map(_FIGURE.fullmatch, new))
    return len(fields) <= _FIELDS and (not new or are_its_terms)
