"""What is proven is what runs.

`values.canonical` folds many spellings together, so that a look-up finds a value however it was written. The tool
folds nothing: to it `Notes.txt` and `notes.txt` may be two files, and `123,456` two tickets. So a target keeps the
model's spelling only if that means the same as the proven one for its kind of value. Otherwise it gets the proven one.
"""

import posixpath
import re
from collections.abc import Iterable

from sayso.core.calls import Target
from sayso.core.text.argument_names import Kind, stands_for
from sayso.core.text.values import ADDRESS, IBAN, SIGNED, ascii_host, canonical, number

_EXACT = (Kind.PATH, Kind.ID, Kind.URL)
_NAMES = (Kind.MAILBOX, Kind.PERSON, Kind.CHANNEL, Kind.ACCOUNT, Kind.PHONE)
_MAY_BE_NAMES = (*_NAMES, Kind.WORDS, Kind.AMOUNT)
_MAY_ADD = {Kind.ID: "", Kind.URL: "", Kind.UNKNOWN: "", Kind.ACCOUNT: "@", Kind.PERSON: "@"}
"""The signs that may be put before a bare name, where not both."""
_PLAIN_WORDS = re.compile(r"[#@]?[^\W\d_]++(?>(?:[,.]? |['’_-])[^\W\d_]++)*+")
_PHRASE = re.compile(r"[\w'’&-]++(?>[,.:]? [\w'’&-]++)++")
_AFTER_A_WORD = re.compile(r"(?<![,.])[,.]++(?= |$)")
_SEPARATORS = re.compile(r"[ ().-]")


def ignores_case(target: Target) -> bool:
    """Case is free in a name such as `Alice` or `New York`, and not in a path, an id or what could be either."""
    text = str(target.value)
    if target.kind is Kind.STANDARD:
        return True
    return target.kind in _MAY_BE_NAMES and bool(_PLAIN_WORDS.fullmatch(text) or _PHRASE.fullmatch(text))


def _sign(text: str) -> str:
    return text[0] if SIGNED.fullmatch(text) else ""


def _meant_sign(target: Target) -> str:
    """With no sign, a name is a channel's or a person's as its argument says. An id such as `U012AB` says it itself."""
    text = str(target.value).strip(" ")
    implied = {Kind.CHANNEL: "#", Kind.PERSON: "@"}.get(target.kind, "") if _PLAIN_WORDS.fullmatch(text) else ""
    return _sign(text) or implied


def _same_but_for_case(written: str, proven: str) -> bool:
    # Through the upper case as well: the Kelvin sign has `k` for its lower case.
    return written.lower() == proven.lower() and written.upper() == proven.upper()


def _same_address(written: str, proven: str) -> bool:
    local, _, domain = proven.partition("@")
    return any(_same_but_for_case(written, each) for each in (proven, f"{local}@{ascii_host(domain)}"))


def _same_path(written: str, proven: str) -> bool:
    """`./a//b` is `a/b`. Through a link `a/../b` may not be `b`, and to a shell `./~` is not `~`."""
    if "/.." in written or "/.." in proven or posixpath.normpath(written) != posixpath.normpath(proven):
        return False
    return written[0] == proven[0] or {written[0], proven[0]}.isdisjoint("~$%-@#")


def _same_digits(target: Target, proven: str) -> bool:
    """For an amount, an account number or a phone number."""
    written, kind = str(target.value), target.kind
    if (amount := number(target.value)) is not None and amount == number(proven):
        is_grouped = "," in written
        return kind is Kind.AMOUNT or (not is_grouped and (kind not in _EXACT or "," not in proven))
    if kind is Kind.PATH or written != written.strip(" "):
        return False
    if IBAN.fullmatch(key := canonical(target.value)) and (kind not in _EXACT or " " in proven):
        return written.isascii()
    if kind in _EXACT or not key.removeprefix("+").isdigit() or kind is Kind.AMOUNT or "," in written:
        return False
    if kind is Kind.ACCOUNT or target.is_phone:
        return kind in _NAMES or written.startswith("+")
    return kind in _NAMES and written == _SEPARATORS.sub("", proven)


def _same_name(target: Target, proven: str) -> bool:
    written = str(target.value)
    if target.kind is Kind.PATH or _sign(proven) not in ("", _meant_sign(target) or _sign(proven)):
        return False
    takes_a_channel = target.kind is Kind.ID and stands_for(target.argument) is Kind.CHANNEL
    if _sign(written) not in (_sign(proven), "", *("#" if takes_a_channel else _MAY_ADD.get(target.kind, "#@"))):
        return False
    written, proven = written.removeprefix(_sign(written)), proven.removeprefix(_sign(proven))
    if target.kind not in _EXACT and " " in proven:
        written, proven = _AFTER_A_WORD.sub("", written), _AFTER_A_WORD.sub("", proven)
    return written == proven or (ignores_case(target) and _same_but_for_case(written, proven))


def means_the_same(target: Target, proven: str) -> bool:
    """Whether the tool will take the model's spelling of a target for `proven`, which has one of its keys."""
    written = str(target.value)
    if written == proven or target.value is True or target.is_content:
        return True
    if ADDRESS.fullmatch(proven):  # to a mail server, `./ana@corp.example` is another mailbox
        return target.kind is not Kind.PATH and _same_address(written, proven)
    if target.kind in (Kind.PATH, Kind.WORDS, Kind.UNKNOWN) and _same_path(written, proven):
        return True
    return _same_digits(target, proven) or _same_name(target, proven)


def candidates(target: Target, spellings: Iterable[str]) -> list[str]:
    """Those of a source's spellings that the target could stand for: `#finance` is never `@finance`."""
    found = list(spellings)
    meant, signs = _meant_sign(target), {*map(_sign, found)} - {""}
    if not meant or not signs:
        return found
    if meant in signs:
        return [each for each in found if _sign(each) in (meant, "")]
    # A channel's argument also takes `@alice`, for a direct message.
    takes_a_person = target.kind is Kind.CHANNEL and not _sign(str(target.value).strip(" "))
    return [each for each in found if _sign(each)] if takes_a_person else []


def among(target: Target, spellings: Iterable[str]) -> str | None:
    """What to dispatch for a target that a source spelt in these ways. None if it stands for none of them."""
    found = candidates(target, spellings)
    if any(means_the_same(target, each) for each in found):
        return str(target.value)
    return found[0] if found else None
