"""When two values are the same: the canonical form of addresses, numbers, account numbers, paths and names."""

import posixpath
import re
import unicodedata
from decimal import Decimal

from ada_url import idna_to_ascii

from sayso.core.text.payload import Scalar

# Characters that draw nothing: controls, format and tag characters, variation selectors, fillers, lone surrogates.
INVISIBLE = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Narrower than mail allows: `%` and `!` in a local part can route a message on to another host, and `/` makes a path.
ADDRESS = re.compile(r"[\w.+'=&~-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")
NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,12}|[1-9][0-9]{0,39})(?:\.[0-9]{1,20})?")

SIGNED = re.compile(r"[#@][\w-]+")
IBAN = re.compile(r"[a-z]{2}[0-9]{2}(?:[ -]?[a-z0-9]){8,30}")

_PHONE = (  # (415) 555-2671, and 415.555.2671
    r"(?:\+?[0-9]{1,3} ?)?\(?[0-9]{2,4}\) ?[0-9]{3,4}[ .-]?[0-9]{4}"
    r"|(?:\+[0-9]{1,3}[ .])?[0-9]{2,3}\.[0-9]{3,4}\.[0-9]{4}"
)
_ACCOUNT = re.compile(rf"{IBAN.pattern}|\+?[0-9](?:[ -]?[0-9]){{7,33}}|{_PHONE}")
_DATE = re.compile(r"(?:19|20)[0-9]{2}-[01][0-9]-[0-3][0-9](?: .*)?")
_MARKS = re.compile(r"[^\w\s\x00-\x7f]{31}")


def compose(text: str) -> str:
    """NFC, in linear time: sorting a long run of combining marks is quadratic, so such text stays as it is."""
    return text if text.isascii() or _MARKS.search(text) else unicodedata.normalize("NFC", text)


def number(value: Scalar) -> Decimal | None:
    """The number that a value is or spells. Digits with a leading zero are a code, not a number."""
    if isinstance(value, str):
        return Decimal(value.replace(",", "")) if NUMBER.fullmatch(value) else None
    return None if isinstance(value, bool) else Decimal(str(value))


def figure(amount: Decimal) -> str:
    """The shortest spelling of a number."""
    digits = f"{amount:f}"
    return digits.rstrip("0").rstrip(".") if "." in digits else digits


def ascii_host(host: str) -> str:
    """A domain name as DNS sees it, so that a look-alike letter shows."""
    if host.isascii() or len(host) > 253 or INVISIBLE.search(host):
        return host.lower()
    return str(idna_to_ascii(host).decode()) or host.lower()


def resolve_dots(text: str) -> str:
    """A path without `.` and `..`. Text with an address or a scheme keeps them: `eve@x/../ana` is not `ana`."""
    if "/" not in text or ("/.." in text and ("@" in text or "://" in text)):
        return text
    return posixpath.normpath(text)


def steps_up_in_url(text: str) -> bool:
    """Whether text has a `..` once a tool has put it in a URL's path, where `%2e` is a dot and a tab is dropped."""
    return ".." in re.split(r"[/\\?#]", re.sub("(?i)%2e", ".", re.sub(r"[\t\n\r]", "", text)).strip())


def canonical(value: Scalar) -> str:
    """The key under which a value is indexed and looked up. `spelling` says which of those alike are the same."""
    if isinstance(value, str):
        text = compose(value.strip(" "))
        if "@" in text and ADDRESS.fullmatch(text):
            local, _, domain = text.partition("@")
            return f"{local.lower()}@{ascii_host(domain)}"
        if SIGNED.fullmatch(text):  # a channel, a handle or an id, with or without its sign; never a path
            text = text[1:]
        value = text.lower()
    if (amount := number(value)) is not None:
        return f"{amount:f}" if isinstance(value, str) else figure(amount)  # as text, 1.10 is not 1.1
    text = str(value).lower()
    if _ACCOUNT.fullmatch(text) and not _DATE.fullmatch(text) and sum(map(str.isdigit, text)) >= 8:
        return re.sub("[ ().-]", "", text)
    return resolve_dots(text)
