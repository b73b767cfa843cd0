"""Makes whatever a renderer would linkify inert, and keeps it readable: `https[://]evil[.]example/x`.

Backticks or backslashes would not do. Some surfaces look for links after undoing escapes, and some ignore Markdown.
"""

import html
import re
from typing import Literal

from linkify_it.tlds import TLDS

from sayso.core.text import links

Place = Literal["prose", "previewed prose", "previewed code"]

# What linkify-it takes for a host by default, besides countries.
_LINKIFY_IT = "aero asia biz com coop edu gov info museum name net org pro shop web xn xxx рф"
_ALL_ENDINGS = frozenset([*map(str.lower, TLDS), *_LINKIFY_IT.split(), "example"])
_LINKED_ENDINGS = frozenset(
    [*_LINKIFY_IT.split(), *(ending for ending in _ALL_ENDINGS if len(ending) == 2 and ending.isascii())]
) | {ending for ending in _ALL_ENDINGS if any(links.spans("a." + ending))}
_FILE_ENDINGS = frozenset(("ac", "am", "cc", "md", "mk", "ml", "mm", "pl", "pm", "ps", "py", "rs", "sh", "so", "tf"))
_NAME = re.compile(r"[A-Za-z0-9_-]++\.[A-Za-z]++(?=[^\w\s]{0,5}+[가-힣]*+[^\w\s]{0,5}+\Z)")
_ADDRESS = re.compile(r"[^A-Z]*\.(?:com|net|org|example)")
_EARLIER_LABEL = re.compile(r"""\.[^/,:"'()\[\]<>]*+\Z""")  # linkify-it takes symbols into a host
_LONGEST_LABEL = 128
_PORT_OR_ENTITY = re.compile(r":[0-9]|&#?\w+;")
_NO_ATTRIBUTES = frozenset(("com", "net", "org", "io", "example"))

_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[Xx][0-9A-Fa-f]{1,8}|[A-Za-z]{2,8});")
_IN_A_HOST = re.compile(r"[A-Za-z0-9.:/@рфРФ-]+")
_MORE = r"""(?![.,;:!?"')*_]{0,4}\Z)"""
_SCHEME = re.compile(
    rf"(?:(?<=[A-Za-z0-9])\\?:\\?/\\?/{_MORE}|(?i:(?<=http)|(?<=https)|(?<=ftp)|(?<=mailto)|(?<=xmpp))\\?:(?=[\w/\\]))"
    r"|//(?=(?i:localhost)|[^\s/@\[\]()]{1,50}@)"
)
# After two slashes, linkify-it takes symbols into a host, and any ending.
_ODD_HOST = re.compile(rf"//(?=[^\s!-#%-*,./:;?@\[-\]_{{}}]{{1,126}}+\\?\.{_MORE})")
_LABEL = r"[^\W_]++(?>(?:-|_++)[^\W_]++)*+"
_HOST = re.compile(rf"{_LABEL}(?>\\?\.{_LABEL})*+|(?<=[^\x01-\x7f]|[$+=^`|~;])(?>\\?\.{_LABEL})++")
_DOT = re.compile(r"\\?\.")
_WWW = re.compile(rf"(?<=(?<![A-Za-z0-9])[Ww]{{3}})\\?\.{_MORE}")
_ENDING = re.compile(r"[a-z0-9]++(?![_-])|[^\x00-\x7f]++")
_PATH = re.compile(rf"(?::[0-9]{{1,5}})?\\?(?:/|[?#]{_MORE})")
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}(?:/(?![0-9]{1,2}\b)|:[0-9])")
_AFTER_SLASHES = re.compile(r"(?://|\[:?//\]|\[:\]/?)\Z")
_IN_A_FOLDER = re.compile(r"[\w.~]/\Z")
_MAIL_HOST = re.compile(r"@[\w-]++\.\w")
_MAILBOX = re.compile(r"[A-Za-z0-9]@\Z")


def _bracketed(match: re.Match[str]) -> str:
    """A mark in brackets, apart from what would make those an image, a link or a definition."""
    before, after = match.string[match.start() - 1 : match.start()], match.string[match.end() : match.end() + 1]
    mark = match[0].replace("\\", "")
    return f"{' ' * (before in ('!', ']'))}[{mark}]{' ' * (after in ('(', ':', '['))}"


def _is_a_name(match: re.Match[str]) -> bool:
    """Whether two labels are all of a host, and are not written as a site's address is."""
    is_whole = not _EARLIER_LABEL.search(match.string, max(0, match.start() - _LONGEST_LABEL), match.start())
    is_plain = match[0].partition(".")[0].isascii() and "\\" not in match[0]
    return is_whole and is_plain and not (_ADDRESS.match(match[0]) or _PORT_OR_ENTITY.match(match.string, match.end()))


def _is_link(match: re.Match[str], place: Place) -> bool:
    word, (start, end) = match.string, match.span()
    labels = _DOT.split(match[0].lower())
    before = word[max(0, start - 5) : start]
    if _AFTER_SLASHES.search(before) or _IPV4.match(word, start) or labels[0] == "www":
        return True
    # A host can end early, at a particle or an escape.
    escaped = "\\" in match[0]
    last = [label for label in labels[1:-1] if escaped or not label.isascii()] + labels[-1:]
    endings = {found[0] for label in last if (found := _ENDING.match(label))}
    if place == "prose" and _IN_A_FOLDER.search(before) and not escaped:
        return False
    if _PATH.match(word, end):
        return not endings.isdisjoint(_ALL_ENDINGS)
    if _MAILBOX.search(before) and not escaped:
        return False
    endings &= _LINKED_ENDINGS if place == "prose" else _ALL_ENDINGS
    # With two labels and no path there is nowhere to put data, so `Socket.io` and `logger.info` can be spared.
    if len(labels) == 2 and labels[0] and not before.endswith((".", "-")):
        if _MAIL_HOST.match(word, end):
            return False
        if place == "prose":
            endings = set() if _is_a_name(match) else endings - _FILE_ENDINGS
        elif place == "previewed code":
            endings &= _NO_ATTRIBUTES
    return bool(endings)


def defang(word: str, place: Place = "prose") -> str:
    """A run of text with no spaces, with no link left in it. A mail address stays: it loads nothing."""

    def host(match: re.Match[str]) -> str:
        return _DOT.sub("[.]", match[0]) if "." in match[0] and _is_link(match, place) else match[0]

    def entity(match: re.Match[str]) -> str:
        return "&amp;" + match[0][1:] if _IN_A_HOST.fullmatch(html.unescape(match[0])) else match[0]

    word = _SCHEME.sub(_bracketed, _ENTITY.sub(entity, word))
    return _ODD_HOST.sub(_bracketed, _WWW.sub(_bracketed, _HOST.sub(host, word))) if "." in word else word


def is_spared_name(link: str, place: Place) -> bool:
    """Whether it is a name such as `Socket.io`, which stays as it is even if a source showed it in other letters."""
    return place == "prose" and bool(_NAME.match(link)) and defang(link) == link
