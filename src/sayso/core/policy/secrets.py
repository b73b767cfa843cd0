"""Finds the operator's secrets in text: plain, or in base64, hex or percent-encoding."""

import base64
import re
from collections.abc import Iterable

from sayso.core.text.links import decode
from sayso.core.text.urls import unquote
from sayso.core.text.values import INVISIBLE

MASK = "[secret]"
_SHORTEST_NEEDLE = 6  # below this, base64 of anything would match by chance
_ASCII_FILLERS = bytes([*range(0x21), 0x7F]) + b":"


def _in_base64(secret: bytes) -> set[str]:
    """The characters that the secret alone decides, at each of the three offsets it can have in a longer text."""
    needles = set()
    for offset in range(3):
        encoded = base64.b64encode(bytes(offset) + secret).decode()
        needle = encoded[(offset * 8 + 5) // 6 : (offset + len(secret)) * 8 // 6]
        needles |= {needle, needle.replace("+", "-").replace("/", "_")}
    return {needle for needle in needles if len(needle) >= _SHORTEST_NEEDLE}


def _squeezed(text: str) -> str:
    """Without what wraps base64, groups hex, or hides between the letters."""
    if text.isascii() and "\\" not in text:
        return text.encode().translate(None, _ASCII_FILLERS).decode()
    text = "".join(text.split()).replace(":", "").replace("\\x", "").replace("\\n", "").replace("\\", "")
    return text if text.isascii() and text.isprintable() else INVISIBLE.sub("", text)


def _ungrouped(text: str) -> str:
    return text.replace("0x", "").replace("-", "").replace(",", "")


def readings_of(word: str) -> set[str]:
    """The forms in which `Secrets.within` would search a word, in lower case."""
    found = {word}
    while len(found) < 4 and (word := decode(unquote(word))) not in found:
        found.add(word)
    squeezed = {_squeezed(each).lower() for each in found}
    return squeezed | set(map(_ungrouped, squeezed))


class Secrets:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = sorted(values, key=len, reverse=True)
        self._exact: set[str] = set()
        self._any_case: set[str] = set()
        self._hex: set[str] = set()
        for value in self._values:
            raw = value.encode(errors="surrogateescape")
            self._exact |= _in_base64(raw)
            self._any_case |= {(_squeezed(text) or text).lower() for text in (value, value.replace(" ", "+"))}
            self._hex.add(raw.hex())

    def __repr__(self) -> str:
        return f"<{len(self._values)} secrets>"

    def needles(self) -> set[str]:
        """All that `within` looks for, in lower case."""
        return {needle.lower() for needle in self._exact | self._any_case | self._hex}

    def within(self, text: str) -> bool:
        if not self._values:
            return False
        for _ in range(4):  # a URL inside a URL is encoded once more each time
            squeezed = _squeezed(text)
            lowered = squeezed.lower()
            searches = ((squeezed, self._exact), (lowered, self._any_case), (_ungrouped(lowered), self._hex))
            for haystack, needles in searches:
                for needle in needles:
                    if needle in haystack:
                        return True
            if text == (text := decode(unquote(text))):
                break
        return False

    def split_across(self, texts: Iterable[object]) -> bool:
        """Whether a secret is still there once each text is masked by itself."""
        return self.within("\n".join(self.mask(str(text)) for text in texts))

    def mask(self, text: str) -> str:
        """`text` with its secrets hidden: the secret itself if that does it, else its word, else all of it."""
        if not self.within(text):
            return text
        for value in self._values:
            text = text.replace(value, MASK)
        if self.within(text):
            text = re.sub(r"\S+", lambda word: MASK if self.within(word[0]) else word[0], text)
        return MASK if self.within(text) else text
