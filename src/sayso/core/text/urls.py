"""When two URLs are the same. Parsing is ada's, which follows the standard that browsers follow."""

import re
from typing import NamedTuple

from ada_url import normalize_url

from sayso.core.text.values import INVISIBLE, compose
from sayso.core.wording import Message

# `localhost:3000` is a host and a port, not a scheme.
SCHEME = re.compile(r"([A-Za-z][A-Za-z0-9+.-]{0,31}):(?![0-9]{1,5}(?:[/?#]|$))")

_HOST = re.compile(r"[^/?#\s.:]*+[.:][^/?#\s]|localhost\b|[0-9]{8,12}\b|0x[0-9a-f]{1,16}\b", re.IGNORECASE)
_AUTHORITY = re.compile(r"[^:]*:/*([^/?#]*)")
_PARTS = re.compile(r"([^:]*):(?://(?:[^/?#]*@)?([^/?#]*))?([^?#]*)(?:\?([^#]*))?")
# Decoding these would change where a URL splits, so they stay encoded.
_PATH_SYNTAX = re.compile(r"%(2[Ff35]|3[Ff])")
_QUERY_SYNTAX = re.compile(r"%(2[356Bb]|3[Dd])")
_ENCODED = re.compile(r"%[0-9A-Fa-f]{2}(?>%[0-9A-Fa-f]{2})*+")
# Most links on a page are already as ada would write them, and it takes five times as long to say so.
_NAME = r"(?>[a-z0-9]++(?>-[a-z0-9]++)*+\.)++[a-z]++"
_OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])"
_PORT = r":(?!80/|443/)(?:[1-5][0-9]{4}|[1-9][0-9]{0,3})"
PLAIN_PATH = r"((?>/(?!\.)[A-Za-z0-9_.~-]*+)++)(?:\?([A-Za-z0-9_.~=&+-]++))?"
PLAIN = rf"(https?)://((?=[^/]{{1,300}}/)(?:{_NAME}|{_OCTET}(?:\.{_OCTET}){{3}})(?:{_PORT})?){PLAIN_PATH}"
"""Its groups are the scheme, the authority, the path and the query."""
PLAIN_URL = re.compile(PLAIN)
_MAX_AUTHORITY = 1024  # a DNS name has 253 characters at most, and IDNA is not linear


class Url(NamedTuple):
    text: str
    """As it was written."""
    href: str
    """As a browser would request it."""
    scheme: str
    """Empty if it was written without one."""
    authority: str
    path: str
    query: str

    @property
    def host(self) -> str:
        host, colon, port = self.authority.rpartition(":")
        return host if colon and port.isdigit() else self.authority

    @property
    def port(self) -> int:
        explicit = self.authority[len(self.host) + 1 :]
        return int(explicit) if explicit else 443 if self.scheme == "https" else 80

    @property
    def spelling(self) -> str:
        """How to dispatch it: as written, unless only a browser would read that as a URL (`https:a.example`)."""
        after = self.text[len(self.scheme) + 1 :]
        return self.text if not self.scheme or (after[:2] == "//" and after[2:3] != "/") else self.href

    @property
    def place(self) -> str:
        """What the URL points at, whatever its scheme."""
        return f"{self.authority}{self.path}?{self.query}" if self.query else self.authority + self.path

    @property
    def key(self) -> str:
        """Where a source that shows this URL files it: its scheme and its `place`, spelt out here for speed."""
        _, _, scheme, authority, path, query = self
        return f"{scheme or 'http'}://{authority}{path}{query and '?'}{query}"

    @property
    def keys(self) -> tuple[str, ...]:
        """Where a request for this URL may find it: http can be upgraded, and https never downgraded."""
        if self.scheme in ("", "https"):
            place = self.place
            return f"https://{place}", f"http://{place}"
        return (self.key,)


def unquote(text: str) -> str:
    """Undoes percent-encoding a run at a time. `urllib` goes byte by byte, which long Korean URLs make slow."""
    if "%" not in text:
        return text
    return _ENCODED.sub(lambda run: bytes.fromhex(run[0].replace("%", "")).decode(errors="surrogateescape"), text)


def _decoded(part: str, syntax: re.Pattern[str]) -> str:
    if "%" not in part:
        return part
    return compose(unquote(syntax.sub(lambda match: "%25" + match[1].upper(), part)))


def _absolute(text: str) -> str:
    return text if SCHEME.match(text) else "http://" + text.removeprefix("//")


def parse(text: str) -> Url | None:
    """The URL that `text` is, with or without its scheme, or None."""
    if plain := PLAIN_URL.fullmatch(text):
        scheme, host, path, query = plain.groups("")
        return Url(text, text, scheme, host, path.removesuffix("/"), query)
    return _parse(text.strip(" "))


def _parse(text: str) -> Url | None:
    absolute = _absolute(text)
    if absolute is not text and not _HOST.match(text.removeprefix("//")):
        return None
    if len(text) > _MAX_AUTHORITY and len(_authority(absolute)) > _MAX_AUTHORITY:
        return None
    try:
        href = normalize_url(absolute)
    except ValueError:
        return None
    parts = _PARTS.match(href)
    assert parts  # every serialised URL has a scheme
    scheme, authority, path, query = parts.groups("")
    return Url(
        text,
        href,
        scheme if absolute is text else "",
        authority,
        _decoded(path, _PATH_SYNTAX).removesuffix("/"),
        _decoded(query.replace("&amp;", "&"), _QUERY_SYNTAX),
    )


def _authority(absolute: str) -> str:
    match = _AUTHORITY.match(absolute)
    return match[1] if match else ""


def flaw(text: str) -> Message | None:
    """What in a URL could make the tool's parser find another host than ours did."""
    if "\\" in text:
        return Message("reason.backslash")
    if not text.isprintable() or (not text.isascii() and INVISIBLE.search(text)):
        return Message("reason.control-character")
    if "@" in text and "@" in _authority(_absolute(text.strip(" "))):
        return Message("reason.credentials")
    return None
