"""The agent's own folders, and the files in or outside them that it may never change unasked."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from sayso.core.policy import code_files
from sayso.core.policy.patterns import WILDCARD, fits_glob, path_test
from sayso.core.text.values import canonical

FOLDER = "{folder}"
LOGIN_FOLDER = ".sayso-logins"
"""In the home folder, it holds the user's logins to MCP servers. No tool may read or change it."""
# By its name alone, so that it is found in a relative path too, and after a folder above it was moved or copied.
NAMES_LOGINS = re.compile(rf"{re.escape(LOGIN_FOLDER)}(?![\w-])", re.IGNORECASE)
_SAYSO = re.compile(r"(?:-[a-z]*m)?sayso(?:\.exe|\.__main__|\.cli|[@=\[].*)?", re.IGNORECASE)
# Any other word after it counts, so that a command which is added later does too. One with a `/` or `.` is a path.
_GRANTS_NOTHING = re.compile(r"check|try|route|policy (?:check|schema|--help)|-[a-zA-Z].*|--[a-z].*|.*[/.].*")
_NAME_IN_CODE = re.compile(r"""[^\s'";&|<>(),`]+""")
_TAKES_CODE = re.compile(r"-[a-z]{0,3}c|/c|-command|-e|eval", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What only the host knows of where a policy is used. Paths are absolute."""

    base: str = ""
    """The folder that the policy's relative `folders` start from."""
    home: str = ""
    folders: Sequence[str] = ()
    """The agent's folders, if the policy lists none."""
    protected: Sequence[str] = ()

    def absolute(self, path: str) -> str:
        path = path.replace("\\", "/")
        if self.home and (path == "~" or path.startswith("~/")):
            path = self.home.replace("\\", "/") + path[1:]
        is_drive = path[1:3] == ":/"
        return posixpath.normpath(path if is_drive else posixpath.join(self.base.replace("\\", "/"), path))


def expand(patterns: Iterable[str], folders: Sequence[str]) -> list[str]:
    """A pattern with `{folder}` once for each folder. With no folders, it matches nothing."""
    return [
        each
        for pattern in patterns
        for each in ([pattern.replace(FOLDER, folder) for folder in folders] if FOLDER in pattern else [pattern])
    ]


def at_home(patterns: Iterable[str], home: str) -> list[str]:
    """A pattern in the home folder in both spellings: with `~/`, and as an absolute path."""
    home = home.replace("\\", "/").rstrip("/")
    start = re.compile(f"(!?)(?:~|{re.escape(home)})(/.*)")
    found = ((each, start.fullmatch(each) if home else None) for each in patterns)
    both = ([at[1] + root + at[2] for root in ("~", home)] if at else [each] for each, at in found)
    return [each for spellings in both for each in spellings]


class _Globs:
    """Patterns, filed under a name that a path must have in it, so that a path is tried against only a few."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._tests: defaultdict[str | None, list[Callable[[str], object]]] = defaultdict(list)
        for pattern in patterns:
            name = next((part for part in reversed(_names(pattern)) if "*" not in part), None)
            self._tests[name].append(path_test(pattern, True))

    def match(self, path: str) -> bool:
        return any(test(path) for name in {None, *_names(path)} for test in self._tests.get(name, ()))


def _names(path: str) -> list[str]:
    """A path's parts, as loosely as any file system reads them."""
    parts = posixpath.normpath(path.casefold().replace("\\", "/")).split("/")
    return [part.rstrip(". ") for part in parts]


class Protected:
    """Matches as liberally as an exclusion does, and under each folder that a relative path could start from."""

    def __init__(self, patterns: Sequence[str], folders: Sequence[str], around: Surroundings) -> None:
        listed = (
            each for entry in patterns for each in (code_files.PATTERNS if entry == code_files.CODE_FILES else [entry])
        )
        unique = expand(dict.fromkeys(listed), folders)
        self._guards_programs = code_files.CODE_FILES in patterns
        self._spelt = [canonical(each if each.startswith("**/") else around.absolute(each)) for each in unique]
        self._files = _Globs(self._spelt)
        # No agent works in a folder that is kept for policies. From there, every word would name a protected file.
        kept_apart = self._files.match(canonical(around.absolute(".")))
        bases = dict.fromkeys(["" if kept_apart else around.base, *folders])
        self._starts = [Surroundings(base, around.home) for base in bases]

    def __bool__(self) -> bool:
        return bool(self._spelt)

    @cached_property
    def _folders_above(self) -> _Globs:
        above = {each[:at] for each in self._spelt for at, letter in enumerate(each) if letter == "/"}
        return _Globs(each for each in above if each and not each.endswith("**"))

    def _paths(self, value: str) -> set[str]:
        return {canonical(start.absolute(value.removeprefix("file://"))) for start in self._starts}

    def _expands_to_one(self, word: str) -> bool:
        """Whether a shell could make a protected file, or its folder, of a word such as `sayso.*`."""
        return any(
            len(parts := path.split("/")) <= len(own := each.split("/")) and all(map(fits_glob, own, parts))
            for path in (self._paths(word) if WILDCARD.search(word) else ())
            for each in self._spelt
            if each.startswith(path[:1])
        )

    def match(self, value: str, *, or_above: bool = False) -> bool:
        """With `or_above`, also a folder that a protected file is in, or could be."""
        paths = self._paths(value)
        return any(map(self._files.match, paths)) or (or_above and any(map(self._folders_above.match, paths)))

    def from_writes(self, value: str, *, or_above: bool) -> bool:
        """Whether a file tool must ask. A program on `PATH` may be named and run, but not replaced."""
        is_a_program = self._guards_programs and any(map(code_files.ON_PATH.search, self._paths(value)))
        return is_a_program or self.match(value, or_above=or_above)

    def among(self, given: Sequence[str], folder: str) -> str | None:
        """Which of the words of a program that runs in `folder` names Sayso's own record, or a protected file."""
        words = list(given)
        for flag, word in pairwise(given):
            words += _NAME_IN_CODE.findall(word) if _TAKES_CODE.fullmatch(flag) else ()
        for program, verb, then in zip(words, words[1:], [*words[2:], ""], strict=False):
            verb = f"{verb} {then}".strip() if verb == "policy" and then.lstrip("-").isalpha() else verb
            if _SAYSO.fullmatch(re.split(r"[/\\]", program)[-1]) and not _GRANTS_NOTHING.fullmatch(verb):
                return f"sayso {verb}"
        for word in dict.fromkeys(words[1:] if self._spelt else ()):
            path = word.rpartition("=")[2]
            is_there = folder.startswith("/") and self.match(posixpath.join(folder, path))
            if is_there or self.match(path) or self._expands_to_one(path):
                return word
        return None
