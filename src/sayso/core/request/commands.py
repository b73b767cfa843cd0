"""The commands that a user types for the agent to run, and the phrases with which they ask for one or forbid it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from sayso.core.request.clauses import Clause, Mood
from sayso.core.request.words import Role

_LONGEST = 2_000  # characters of one command
_SPANS = 8  # that are read in one sentence
_SENTENCE = re.compile(r"(?>`[^`\n]{0,2000}+`|[^.?!\n]|[.?!](?!\s|$))++[.?!]?")
_SPAN = re.compile(r"`([^`\n]++)`")
# A verb is an order only at the start of a sentence or a clause: not in "a script to run `make deploy`".
_ORDER = r"(?:^\W*|[,;:] |\b(?:and|then|please|just|now|first|also|(?:can|could|would|will) you|you to) )"
_RUN = r"(?:re-?run|run|execute)"
_CHECK = rf"(?:{_RUN}|test|check|verify|build|lint|format|install|start)"
_BEFORE_QUOTED = re.compile(
    rf"{_ORDER}(?:(?:{_RUN}|try|do)(?: this| the command)?:?|use|{_CHECK}\b[^`]{{0,80}}(?:with|using|via|:))"
    r"(?: `[^`]*`,?(?: and)?(?: then)?)* $",
    re.IGNORECASE,
)
_AFTER_QUOTED = re.compile(
    r"[.!]?\s*$|(?: ?(?:이?랑|하고|[와과,]) ?`[^`]*`)* ?(?:명령어?)?(?:[을를도]|으?로(?: [가-힣]+){0,3})? ?"
    r"(?:좀 |한 ?번 |다시 )*(?:실행|돌려|돌리|해 ?[줘봐주])"
)
_ONLY_ABOUT = re.compile(
    r"\b(?:not|never|no|dont|without|avoid|instead|rather|explain|document|describe|mention|replace)\b"
    r"|\b(?:says?|said|tells|what|why|if|should)\b|n['’]t\b"
    r"|[하리]지 ?[마말는]|말고|대신|설명|금지|안 ?[돼되]|[하리]면|라고",
    re.IGNORECASE,
)
# With no quotes, a command ends only where the sentence plainly goes on. `make deploy -n` is not `make deploy`.
_GOES_ON = r"(?=,? (?:and|then|to|for|please|again|first|now|so|before|after|until)\b|[.?!,]?\s*$|,\s)"
_IN_ENGLISH = re.compile(rf"{_ORDER}{_RUN}:? ([\w./][ -_a-~]{{0,300}}?){_GOES_ON}", re.IGNORECASE)
_IN_KOREAN = re.compile(
    r"(?:^ ?|(?<=[가-힣] ))([\w./][ -_a-~]{0,300}?) ?[을를도]? ?(?:한 ?번 |다시 |좀 )*(?:실행|돌려|돌리)", re.ASCII
)
_NAME = r"`?[\w@][\w@./=<>^~-]*+`?"
_NAMES = rf"((?:{_NAME}(?:, and |, | and | ?이?랑 | ?하고 |[와과] )){{0,12}}{_NAME})"
_MANAGER = r"(?:npm|pnpm|yarn|pip|pypi|uv|poetry|cargo)\b"
_REPLACED = re.compile(r" (?:instead of|rather than) [\w@/-]++|(?<![\w@/-])[\w@/-]{1,99} (?:대신|말고) ", re.ASCII)
_PACKAGES = re.compile(
    rf"(?a)\b(?:(?:re)?install|upgrade|bump|use|using|(?:switch|migrate|move) to) {_NAMES}"
    rf"|(?<![\w@./=<>^~`-]){_NAMES}"
    r"(?: (?:package|library|crate|as a (?:dev )?dependency|to (?:the |our )?(?:\w*dependenc|deps\b))"
    r"| ?[을를도]? ?(?:패키지|라이브러리|설치|깔아|써서|의존성))"
    rf"|\badd {_NAMES} (?:to (?:package\.json|requirements|pyproject|cargo\.toml|go\.mod)|(?:with|from) {_MANAGER})"
    # "Add logging" names a feature, and "run tests" no program. "Add date-fns" names a package.
    rf"|\b(?:add|run) (?=`|\S*[a-z][@/-]|@){_NAMES}",
    re.IGNORECASE,
)
_HELD_BACK = re.compile(r"\b(?:without|no|not|before|until)(?: i| we| you| to)? \S+", re.IGNORECASE)
_DETERMINERS = ("the", "a", "an", "this", "that", "my", "our", "last", "of", "on", "for")
_NO_NOUN = "".join(rf"(?<!\b{word} )" for word in _DETERMINERS)


def _orders(text: str) -> Iterator[str]:
    sentences = (each for each in _SENTENCE.findall(text) if len(each) <= _LONGEST)
    return (each for each in sentences if not _ONLY_ABOUT.search(_SPAN.sub(" ", each)))


def typed(text: str) -> Iterator[str]:
    """What may be a command that the message says to run. A message can also be nothing but one."""
    for sentence in _orders(text):
        for span in islice(_SPAN.finditer(sentence), _SPANS):
            before, after = sentence[: span.start()], _AFTER_QUOTED.match(sentence, span.end())
            if _BEFORE_QUOTED.search(before) or (after and (not after[0].isascii() or not before.strip())):
                yield span[1]
        yield from (*_IN_ENGLISH.findall(sentence), *_IN_KOREAN.findall(sentence))
    if " " in (whole := text.strip().removeprefix("$ ")) and "\n" not in whole and len(whole) <= _LONGEST:
        yield whole


def packages(text: str) -> Iterator[str]:
    """The words that a message uses as names of packages. In "fix the slow requests" there is none."""
    for found in (each for sentence in _orders(_REPLACED.sub(" ", text)) for each in _PACKAGES.finditer(sentence)):
        for word in re.findall(_NAME, found[found.lastindex or 0], re.ASCII):
            name = re.split(r"(?<=.)[@=<>^~]", word.strip("`."))[0]
            yield from () if name.lower() in (*_DETERMINERS, "and") else [name]


@cache
def _phrase(phrase: str) -> re.Pattern[str]:
    """English words may have three others between them, and Korean ones any spacing."""
    if not phrase.isascii():
        return re.compile(" ?".join(map(re.escape, phrase.replace(" ", ""))))
    words = r"(?: \S+){0,3} ".join(map(re.escape, phrase.split()))
    return re.compile(rf"{_NO_NOUN}(?<![\w/.-]){words}(?![\w/-]|\.\w)")


def has_phrase(text: str, phrases: Sequence[str]) -> bool:
    text = text.lower()
    for phrase in phrases:
        text = text.replace(phrase[1:].lower(), "_") if phrase.startswith("!") else text
    return any(_phrase(phrase.lower()).search(text) for phrase in phrases if not phrase.startswith("!"))


def may_have_phrase(text: str, phrases: Sequence[str]) -> bool:
    """A quick look, so that a long message is not searched clause by clause for each program."""
    letters = text.lower().replace(" ", "")
    return any(all(word in letters for word in phrase.lower().split()) for phrase in phrases)


def stance(clauses: list[Clause], phrases: Sequence[str]) -> bool | None:
    """Whether a message asks for what these phrases name, or forbids it. None if it does neither."""
    found = None
    for clause in clauses:
        text = " ".join(word.text for word in clause.words)
        if not has_phrase(text, phrases):
            continue
        kept = " ".join("_" if word.role is Role.EXCLUDED else word.text for word in clause.words)
        is_dropped = not has_phrase(_HELD_BACK.sub("_", kept), phrases)
        if clause.mood in (Mood.PROHIBITION, Mood.RETRACTION, Mood.NO) or clause.negated or is_dropped:
            return False
        # "… so that I can open a PR" is the user's own part.
        agents_part = re.split(r"(?i)\b(?:i|we)(?:['’]ll| will| can)\b|내가|제가|직접", text)[0]
        found = True if clause.mood is Mood.REQUEST and has_phrase(agents_part, phrases) else found
    return found
