"""Recipients as mail writes them: `Ana <a@x.example>; b@y.example`."""

import re
from typing import NamedTuple

from sayso.core.text.values import ADDRESS

_MAILBOX = re.compile(
    rf"""(?:(?P<name>"[^"@\\\r\n]{{0,200}}+"|[^"@<>,;:\\\r\n]{{0,200}}+) *+<(?P<named>{ADDRESS.pattern})>"""
    rf"""|(?:mailto:)?(?P<bare>{ADDRESS.pattern})(?: \((?P<comment>[^"@<>(),;:\\\r\n]{{0,200}}+)\))?)"""
    r"(?P<separator>[ ,;]++|$)"
)
_LETTERS = r"(?>[\w .'’&|-]|(?<=[ 가-힣])/(?=[ 가-힣]))"
_PLAIN_NAME = re.compile(rf'(?>{_LETTERS}|\({_LETTERS}*+\))*+|"(?>{_LETTERS}|[,()/])*+"')
_HOST_OR_NUMBER = re.compile(r"\w\w\.\w|[0-9]{4}")  # to a tool that is not for mail, that could be the recipient


class Mailboxes(NamedTuple):
    addresses: list[str]
    has_names: bool
    is_plain: bool
    """Whether every mail library finds these addresses in the text, and nothing else."""


def is_plain_name(name: str) -> bool:
    """Whether a display name has no syntax in it. An encoded word, for one, can decode to another recipient."""
    return bool(_PLAIN_NAME.fullmatch(name)) and not _HOST_OR_NUMBER.search(name)


def read(text: str) -> Mailboxes | None:
    """The addresses in a string that is nothing but a list of them."""
    text = text.strip(" ")
    matches, at = [], 0
    while at < len(text):
        if not (match := _MAILBOX.match(text, at)):
            return None
        matches.append(match)
        at = match.end()
    if not matches:
        return None
    names = [match["name"] or match["comment"] or "" for match in matches]
    # Some libraries join two addresses that only a space divides into a third.
    is_divided = all(match["separator"].strip(" ") for match in matches[:-1])
    return Mailboxes(
        [match["named"] or match["bare"] for match in matches],
        has_names=any(names) or any(match["named"] for match in matches),
        is_plain=is_divided and all(map(is_plain_name, names)),
    )
