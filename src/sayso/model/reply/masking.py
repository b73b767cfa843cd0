"""Masks secrets in a stream. Words are held only while they could be the start of one that goes on in the next word."""

import re

from sayso.core.policy.secrets import Secrets, readings_of

_WORD = re.compile(r"(\S*+)(\s++|\Z)")
_SPACE = re.compile(r"\s")


class Masking:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._needles = secrets.needles()
        self._longest = max(map(len, self._needles), default=0)
        starts = {re.escape(needle[:2]) + f"|{re.escape(needle[0])}\\Z" for needle in self._needles}
        self._start = re.compile(f"(?={'|'.join(starts)})")
        self._word: list[str] = []
        """The pieces of a word that has not ended."""
        self._held: list[str] = []
        self._begun: set[str] = set()
        """The starts of secrets with which the held words end."""

    def feed(self, text: str) -> str:
        if not self._needles:
            return text
        self._word.append(text)
        if not _SPACE.search(text):
            return ""
        out = []
        text, self._word = "".join(self._word), []
        for match in _WORD.finditer(text):
            word, space = match.groups()
            if not space:
                self._word.append(word)
                break
            out.append(self._take(word))
            (self._held if self._held else out).append(space)
        return "".join(out)

    def close(self) -> str:
        return self._take("".join(self._word)) + self._release()

    def _take(self, word: str) -> str:
        if not word:
            return ""
        if not self._begun and word.isascii() and word.isalpha() and not self._start.search(word.lower()):
            return word  # it has one reading, in which no secret starts
        readings = readings_of(word)
        longer = {begun + reading[: self._longest] for begun in self._begun for reading in readings}
        self._begun = set(filter(self._begins, longer))
        joins = self._begun or any(text.startswith(needle) for text in longer for needle in self._needles)
        out = "" if joins else self._release()
        self._held.append(word)
        for reading in readings:
            starts = self._start.finditer(reading, max(0, len(reading) - self._longest))
            self._begun.update(filter(self._begins, (reading[start.start() :] for start in starts)))
        return out if self._begun else out + self._release()

    def _begins(self, text: str) -> bool:
        return any(len(text) < len(needle) and needle.startswith(text) for needle in self._needles)

    def _release(self) -> str:
        text, self._held = "".join(self._held), []
        words = text.rstrip()
        return self._secrets.mask(words) + text[len(words) :] if words else text
