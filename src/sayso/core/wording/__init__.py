"""What Sayso tells people: a code with parameters, worded from one catalogue in English or in Korean.

    message = Message("error.no-approval", id="a1")
    message                  # "there is no approval 'a1'": a message is a `str`, and that string is its English
    message.text("ko")       # "'a1' 승인 요청을 찾을 수 없습니다."
    message.to_dict()        # {"code": "error.no-approval", "parameters": {"id": "a1"}}, which `restore` reads

To add a message, put `"topic.name": (english, korean)` in the `WORDS` of `catalogue/topic.py`. A new topic is a new
file there, which is found by its name when it is first used. Write a code out in full wherever it is used, so that
`tests/core/test_catalogue.py` can check it. Codes and their parameters are API: add them, and never change one.

- A parameter is text, a number, another message, or a list of those. `templates.py` has the ways to write one.
- A decision and an approval have `reasons`, and `why` joins them. A stored decision has them as data, if it is
  recent enough: `restore(data.get("reasons"), data["reason"])`.
- An error carries a message as its text: `raise InputError(Message(...))`. `message_of(error)` gives it back.
- The console's page sends its language as `Accept-Language`. An endpoint words with `message.text(visit.language)`,
  and an error that it raises is worded for it. `Worded.of(message)` has both languages, for data that the page keeps
  while the language changes; `worded(...)` in `language.js` picks one.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from sayso.core.text import particles
from sayso.core.text.language import Language
from sayso.core.wording import catalogue, templates

Show = Callable[[str], str]
LONGEST = 200  # characters of a value in a sentence
_DEEPEST, _LONGEST_RECOGNISED = 8, 2000  # a tool's name is the model's to choose, and may read as places within places


class Message(str):
    """Its English, which also knows the `code` and the `parameters` that it was made from."""

    code: str
    parameters: dict[str, Any]

    def __new__(cls, code: str, /, **parameters: Any) -> Self:
        layout, writers = _english(code)
        texts = []
        for name, form, write in writers:
            value = parameters[name]
            if type(value) is str:
                texts.append(write(value))
            else:
                texts.append(value if type(value) is Message else _parameter(value, form, "en", None))
        message = str.__new__(cls, layout % tuple(texts))
        message.code, message.parameters = code, parameters
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, Any]]:
        return (self.code,), self.parameters

    def __deepcopy__(self, _: object) -> Self:
        return self

    def text(self, language: Language, show: Show | None = None) -> str:
        """Parameters may be an outsider's text. Escape the result, or give `show`, which is applied to each of them."""
        return _word(self.code, self.parameters, language, show)

    def to_dict(self) -> dict[str, Any]:
        """As JSON values. A parameter that is a message has the same form."""
        return {"code": self.code, "parameters": {name: _as_data(value) for name, value in self.parameters.items()}}

    def masked(self, mask: Callable[[str], str]) -> "Message":
        """With `mask` applied to every parameter."""
        return Message(self.code, **{name: _masked(value, mask) for name, value in self.parameters.items()})


@dataclass(frozen=True)
class Worded:
    """A message's code and parameters, and its text in each language. Any of them may hold an outsider's text."""

    code: str
    parameters: dict[str, Any]
    en: str
    ko: str

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(**message.to_dict(), en=str(message), ko=message.text("ko"))


def as_message(text: str) -> Message:
    """Text that has no code, such as another program's, reads the same in either language."""
    return text if isinstance(text, Message) else Message("text.plain", text=text)


def brief(value: object) -> object:
    """A value for a sentence. The evidence has it whole."""
    length = len(str(value))
    return value if length <= LONGEST else Message("text.long-value", length=length)


def sentences(said: Iterable[str]) -> Message:
    return Message("text.sentences", sentences=[*said])


def message_of(error: BaseException) -> Message:
    """One that Sayso did not raise has a library's words."""
    said = error.args[0] if error.args else None
    return said if isinstance(said, Message) else recognise(str(error), "library")


def invalid(error: Mapping[str, Any]) -> Message:
    """The cause of one of a pydantic `ValidationError`'s errors."""
    raised = error.get("ctx", {}).get("error")
    return message_of(raised) if isinstance(raised, ValueError) else recognise(error["msg"], "library")


def restore(stored: Iterable[Mapping[str, Any]] | None, english: str) -> list[Message]:
    """Messages from their `to_dict`. A row that has none, or has codes of a later release, gives its `english`."""
    try:
        return [_from_data(each) for each in stored or ()] or [as_message(english)]
    except (LookupError, TypeError, ValueError):
        return [as_message(english)]


def recognise(english: str, topic: str, depth: int = _DEEPEST) -> Message:
    """The message of a topic that has this English. It is for text that is kept, or made by a library, in English."""
    if isinstance(english, Message):
        return english
    for code, pattern in _patterns(topic) if depth and len(english) <= _LONGEST_RECOGNISED else ():
        if found := pattern.fullmatch(english):
            parts = (part for part in templates.parse(catalogue.entry(code)[0]) if part.name)
            message = Message(code, **{part.name: _read(found[part.name], part.form, depth - 1) for part in parts})
            if message == english:
                return message
    return as_message(english)


def _read(text: str, form: str, depth: int) -> object:
    return recognise(text, form, depth) if form in templates.KEPT_IN_ENGLISH else templates.read(text, form)


@cache
def _patterns(topic: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(code, templates.pattern(english)) for code, (english, _) in catalogue.topic(topic).items()]


@cache
def _english(code: str) -> tuple[str, list[tuple[str, str, Callable[[str], str]]]]:
    """A check makes English for each finding, so its template is compiled. Korean is worded only on request."""
    parts = templates.parse(catalogue.entry(code)[0])
    layout = "".join(part.before.replace("%", "%%") + ("%s" if part.name else "") for part in parts)
    return layout, [(part.name, part.form, templates.QUOTED.get(part.form, str)) for part in parts if part.name]


def _word(code: str, parameters: Mapping[str, Any], language: Language, show: Show | None) -> str:
    text = ""
    for before, name, form, particle in templates.parse(catalogue.entry(code)[language == "ko"]):
        text += before
        if name:
            text += _parameter(parameters[name], form, language, show)
            text += particles.after(text, particle) if particle else ""
    return text


def _parameter(value: Any, form: str, language: Language, show: Show | None) -> str:
    if isinstance(value, (list, tuple)):
        between = templates.BETWEEN.get(form, templates.BETWEEN[""])[language == "ko"]
        form = "" if form in templates.BETWEEN else form
        return between.join(_parameter(each, form, language, show) for each in value)
    if form in templates.KEPT_IN_ENGLISH and (show or language != "en"):
        value = recognise(value, form)
    if isinstance(value, Message):
        return value.text(language, show) if show or language != "en" else value
    return templates.written(value, form, show)


def _as_data(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_data(each) for each in value]
    return value.to_dict() if isinstance(value, Message) else value


def _from_data(value: Any) -> Any:
    if isinstance(value, list):
        return [_from_data(each) for each in value]
    if isinstance(value, Mapping):
        return Message(value["code"], **{name: _from_data(each) for name, each in value["parameters"].items()})
    return value


def _masked(value: Any, mask: Callable[[str], str]) -> Any:
    if isinstance(value, list | tuple):
        return [_masked(each, mask) for each in value]
    if isinstance(value, Message):
        return value.masked(mask)
    masked = mask(str(value))
    return value if masked == str(value) else masked
