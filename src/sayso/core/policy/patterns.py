"""The operator's patterns, for addresses, URLs, paths, names and commands.

A value is cut into its parts (labels, segments, words) before it is matched. So `*` cannot cross a boundary, and
matching never backtracks.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase, translate
from operator import call
from typing import TypeVar

from sayso.core.shell import syntax
from sayso.core.text import urls
from sayso.core.text.payload import Scalar
from sayso.core.text.values import ADDRESS, INVISIBLE, SIGNED, ascii_host, canonical, compose, resolve_dots
from sayso.core.wording import Message

_Test = Callable[[str], object]
_Value = TypeVar("_Value")

WILDCARD = re.compile(r"[*?\[]")
_DRIVE = re.compile(r"[a-z]:")
# Padded dots are a step to a tool that trims spaces. One that puts a path in a URL drops tabs and line breaks.
_READ_AS_ANOTHER = re.compile(r"[/\\]\.\.? ++(?:[/\\]|$)|[\t\n\r]")
_HIDDEN_DOTS = re.compile(r"\.\.(?:%2F|\\|;)|(?:%2F|\\)\.\.|%252[EeFf]")


def _stars(part: str) -> _Test:
    if "**" in part:
        raise ValueError(Message("policy.double-star", part=part))
    if "*" not in part:
        return part.__eq__
    return re.compile(translate(re.sub(r"[?\[]", r"[\g<0>]", part))).match


def _fits(run: list[_Test], parts: Sequence[str], at: int) -> bool:
    return all(map(call, run, parts[at : at + len(run)]))


def _passes_any(tests: Iterable[Callable[[_Value], object]], value: _Value) -> bool:
    for test in tests:  # noqa: SIM110 (a generator costs more than most of these tests)
        if test(value):
            return True
    return False


class Glob:
    """Matches a list of parts: `*` stays within a part, and a part that is `**` stands for any number of them."""

    def __init__(self, parts: Iterable[str], test: Callable[[str], _Test] = _stars) -> None:
        self._runs: list[list[_Test]] = [[]]
        for part in parts:
            if part == "**":
                self._runs.append([])
            else:
                self._runs[-1].append(test(part))

    def match(self, parts: Sequence[str]) -> bool:
        first, last = self._runs[0], self._runs[-1]
        if first is last:
            return len(parts) == len(first) and all(map(call, first, parts))
        at, end = len(first), len(parts) - len(last)
        if at > end or not _fits(first, parts, 0) or not _fits(last, parts, end):
            return False
        for run in self._runs[1:-1]:
            start = next((i for i in range(at, end - len(run) + 1) if _fits(run, parts, i)), None)
            if start is None:
                return False
            at = start + len(run)
        return True


def _segments(path: str) -> list[str]:
    return posixpath.normpath(path.replace("\\", "/")).split("/")


def _root(segments: list[str]) -> tuple[str, int]:
    """Where a path starts from. No wildcard stands for that, or `**/*.md` would reach the whole disk."""
    first = segments[0]
    anchored = not first or first[0] in "~$%" or _DRIVE.match(first.lower())
    return first or "/" if anchored else "", segments.count("..")


def _is_windows(pattern: str) -> bool:
    return "\\" in pattern or bool(_DRIVE.match(pattern.lower()))


def path_test(pattern: str, excluding: bool) -> _Test:
    parts = _segments(pattern)
    glob, root = Glob(parts), _root(parts)
    windows = _is_windows(pattern)

    def excluded(text: str) -> bool:
        # Windows ignores a final dot or space, and `!.git/**` must hold for `.git` itself.
        segments = _segments(text)
        return glob.match(segments) or glob.match([part.rstrip(". ") or part for part in segments])

    def included(text: str) -> bool:
        segments = _segments(text)
        if ("\\" in text and not windows) or _root(segments) != root or _READ_AS_ANOTHER.search(text):
            return False
        return glob.match(segments) and not (parts[-1] == "**" and len(segments) < len(parts))

    return excluded if excluding else included


def _address(pattern: str) -> _Test:
    local, _, domain = pattern.rpartition("@")
    fits, labels = _stars(local), Glob(map(ascii_host, domain.split(".")))

    def match(text: str) -> bool:
        name, _, host = text.partition("@")
        return labels.match(host.split(".")) and bool(ADDRESS.fullmatch(text) and fits(name))

    return match


def _url(pattern: str, excluding: bool) -> Callable[[urls.Url], bool]:
    wanted = urls.parse(pattern)
    if not wanted or not wanted.authority or urls.flaw(pattern):
        raise ValueError(Message("policy.url-pattern", pattern=pattern))
    fold = str.lower if excluding else str
    labels, path = Glob(wanted.host.split(".")), Glob(fold(wanted.path).split("/"))
    query = Glob(wanted.query.split("&"))
    any_query = not wanted.query and (excluding or wanted.path.endswith("/**"))
    port = wanted.authority[len(wanted.host) :]

    def match(url: urls.Url) -> bool:
        host, spelt = url.host, fold(url.path)
        readings = {spelt, re.sub("/+", "/", spelt)} if excluding else [spelt]  # many servers merge slashes
        return (
            url.authority[len(host) :] == port
            and labels.match((host.rstrip(".") if excluding else host).split("."))
            and (excluding or any(key.startswith(f"{wanted.scheme or 'http'}:") for key in url.keys))
            and any(path.match(each.split("/")) for each in readings)
            and (any_query or query.match(url.query.split("&")))
            # Some servers decode these into a step out of the folder.
            and (excluding or not _HIDDEN_DOTS.search(url.path))
        )

    return match


class _Command:
    def __init__(self, pattern: str, excluding: bool) -> None:
        if not (words := syntax.plain_words(pattern)):
            raise ValueError(Message("policy.command-pattern", pattern=pattern))

        def test(word: str) -> _Test:
            return path_test(word, excluding) if "/" in word and "*" in word else _stars(word)

        self.match, self.is_about = Glob(words, test).match, Glob([words[0], "**"], test).match
        self.takes_more = words[-1] == "**"


class Patterns:
    """A list from the policy. A value matches if it fits an entry, and no entry that starts with `!`.

    A `wide` list forbids, so its URLs match as loosely as exclusions otherwise do, and its exclusions as strictly.

    Raises:
        ValueError: an entry is malformed.
    """

    def __init__(
        self, entries: Iterable[str], *, commands: bool = False, only_urls: bool = False, wide: bool = False
    ) -> None:
        self._commands = commands
        self._texts: dict[bool, list[_Test]] = {False: [], True: []}
        self._urls: dict[bool, list[Callable[[urls.Url], bool]]] = {False: [], True: []}
        hosts = set()
        self._spellings: dict[str, str] = {}
        self._addresses: list[_Test] = []
        self._as_written: list[_Test] = []
        """The entries for paths and names, with their letter case."""
        self._whole: dict[str, list[str]] = {}
        """Those with no wildcard, by key."""
        self._starts: list[str] = []
        """Of the others, what comes before the first wildcard."""
        self._lines: dict[bool, list[_Command]] = {False: [], True: []}
        for entry in entries:
            excluding, pattern = entry.startswith("!"), entry.removeprefix("!").strip()
            if not pattern:
                raise ValueError(Message("policy.empty-pattern"))
            if commands:
                self._lines[excluding].append(_Command(pattern, excluding))
            elif only_urls or "://" in pattern or pattern.startswith("www."):
                self._urls[excluding].append(_url(pattern, excluding != wide))
                url = urls.parse(pattern)
                assert url  # `_url` has refused any other
                hosts.add(url.host)
                if "*" not in pattern:
                    self._spellings[url.place] = pattern
            elif "@" in pattern[1:] and "/" not in pattern:
                self._texts[excluding].append(test := _address(compose(pattern).lower()))
                self._addresses += [] if excluding else [test]
            else:
                self._add_text(pattern, excluding)
        self._host_endings = tuple({host.rpartition("*")[2].strip(".") for host in hosts})
        """What follows the last wildcard of each host. Most URLs end in none of these, and need no other test."""

    def _add_text(self, pattern: str, excluding: bool) -> None:
        self._texts[excluding].append(folded := path_test(canonical(pattern), excluding))
        if excluding:
            return
        if _is_windows(pattern):  # where case makes no difference
            self._as_written.append(lambda text: folded(text.lower()))
        else:
            self._as_written.append(path_test(pattern, excluding))
        if "*" in pattern:
            self._starts.append(pattern.partition("*")[0])
        else:
            self._whole.setdefault(canonical(pattern), []).append(pattern)

    def excludes_command(self, words: Sequence[str]) -> bool:
        return any(each.match(words) for each in self._lines[True])

    def match_command(self, words: Sequence[str], *, has_more: bool = False) -> bool:
        """`has_more` says that words follow which are not known. They could be those that an exclusion names."""
        if self.excludes_command(words) or (has_more and any(each.is_about(words) for each in self._lines[True])):
            return False
        return any(each.match(words) and (each.takes_more or not has_more) for each in self._lines[False])

    def _match_line(self, line: str) -> bool:
        found = syntax.plain(line) if self._lines[False] and line.replace("\t", " ").isprintable() else None
        if not found or INVISIBLE.search(line):
            return False
        words = [word.text for word in found]
        # A shell could expand `secre?` into the very word that an exclusion names.
        dodges = any(found[0].pattern or each.is_about(words) for each in self._lines[True])
        return not (dodges and any(word.pattern for word in found)) and self.match_command(words)

    def match(self, value: Scalar) -> bool:
        """Whether a value matches in any spelling. To prove one, use `spellings`."""
        if self._commands:
            return self._match_line(value if isinstance(value, str) else canonical(value))
        if not self._texts[False]:
            return False
        text = canonical(value)
        if INVISIBLE.search(text) or "\n" in text or "\r" in text:
            return False
        if "/.." in text and text != posixpath.normpath(text):
            return False  # beside an address or a scheme, the step up stays in what is dispatched
        # A key has no sign, and `#eng-*` has one.
        readings = [text, value.lower()] if isinstance(value, str) and SIGNED.fullmatch(value) else [text]
        is_listed = False
        for each in readings:
            if _passes_any(self._texts[True], each):
                return False
            is_listed = is_listed or _passes_any(self._texts[False], each)
        return is_listed

    def spellings(self, value: Scalar, keys: Sequence[str], *, any_case: bool) -> list[str]:
        """How the list spells a value that has these keys. Empty if it matches only once it is folded."""
        if not self.match(value):  # a phone number may be listed in another of its forms
            return [entry for key in keys if len(keys) > 1 and self.match(key) for entry in self._whole.get(key, ())]
        text = str(value)
        if self._commands:
            return [text]
        if whole := self._whole.get(canonical(value)):
            covered = [text] if any(test(text) for test in self._as_written) and "/.." not in text else []
            return covered + whole
        tidied = resolve_dots(compose(text.strip(" ")))
        if any_case:
            return [tidied]
        recased = (start + tidied[len(start) :] for start in self._starts if tidied.lower().startswith(start.lower()))
        for each in (resolve_dots(text), tidied, *recased):
            if any(test(each) for test in self._as_written):
                return [each]
        address = canonical(value)
        if ADDRESS.fullmatch(address) and any(test(address) for test in self._addresses):
            return [text if ADDRESS.fullmatch(text) and text.isascii() else address]
        return []

    def lists(self, url: urls.Url) -> bool:
        """Whether an entry with no wildcard is this URL."""
        return url.place in self._spellings

    def spelling(self, url: urls.Url) -> str | None:
        """How to dispatch a URL that matches, or None if it does not."""
        if not url.host.rstrip(".").endswith(self._host_endings):
            return None
        if not _passes_any(self._urls[False], url) or _passes_any(self._urls[True], url):
            return None
        return self._spellings.get(url.place) or (url.href if url.scheme else "https" + url.href.removeprefix("http"))


def fits_glob(name: str, glob: str) -> bool:
    """`fnmatchcase`, for a glob that the model wrote. That takes quadratic time over brackets that are never closed."""
    unclosed = glob.rpartition("]")[2].count("[")  # each stands for itself
    return unclosed <= name.count("[") and fnmatchcase(name, glob)
