"""Where a path leads from the folders that the shell may be in, and whose place that is."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice, product

from sayso.core.policy.code_files import ON_PATH
from sayso.core.policy.folders import LOGIN_FOLDER, NAMES_LOGINS
from sayso.core.policy.patterns import fits_glob
from sayso.core.shell.parts import Folders, Part, with_any_module
from sayso.core.shell.quoting import Unparsed
from sayso.core.shell.words import ANY_WORDS, HOLE, Word, literal
from sayso.core.shell.workspace import Workspace
from sayso.core.wording import Message

MAX_MATCHES = 500
MAX_PATTERNS = 64
MAX_SEARCHED = 50_000  # files that are looked at for one line
_MAX_PATH = 1_024
# What a build or a test makes again. Deleting any other folder of the project's loses work.
_GENERATED = re.compile(
    r"(?:^|/)(?:build|dist|out|target|node_modules|coverage|htmlcov|tmp|__pycache__|\.?venv|[^/]*\.egg-info|\.[\w.-]*cache"
    r"|\.(?:next|nuxt|turbo|tox|nox|coverage|nyc_output|hypothesis|svelte-kit))(?:/|$)"
    r"|\.(?:py[co]|orig|rej|bak|tmp|swp|DS_Store)$"
)
_NO_FILE = re.compile(r"/dev/(?:null|stdout|stderr|tty|fd/[12])")
_NOT_OURS = re.compile(r"/(?:proc|dev)/")  # a link there leads elsewhere for each process
_UNLIKE_PYTHONS = re.compile(r"\[[\^\[]|\[.*\[[:.=]|\*\*")


def is_under(path: str, folder: str) -> bool:
    return path.startswith(folder.rstrip("/") + "/") and path != folder


class Paths:
    def __init__(self, workspace: Workspace, home: str) -> None:
        self.workspace, self.home = workspace, home
        self._matched: dict[str, list[str]] = {}
        self._placed: list[tuple[str, str, str]] = []
        self._repositories: set[str] = set()
        self._searched = 0
        self.may_have_changed = not workspace.expand
        """Whether the files may be other than they are now, by the time that the next command runs."""

    def real(self, path: str) -> str:
        if len(path) > _MAX_PATH:
            raise Unparsed(Message("shell.long-path", limit=_MAX_PATH))
        resolve = self.workspace.resolve
        return resolve(path) if resolve else re.sub("^//", "/", posixpath.normpath(path))

    def exists(self, path: str) -> bool:
        return bool(HOLE not in path and self.workspace.expand and self.workspace.expand(literal(path)))

    def is_folder(self, path: str) -> bool:
        return self.exists(path + "/.")

    def entered(self, path: str) -> str:
        """Where a program is once it has changed to a folder."""
        return HOLE if HOLE in path else self.real(path)

    def are_at_home(self, folders: Folders) -> bool:
        """Whether each is the project's. With no project, the shell must be where it started."""
        if not self.workspace.project:
            return folders == {self.workspace.cwd or HOLE}
        return all(each != HOLE and self.root_of(self.real(each)) for each in folders)

    def root_of(self, path: str) -> str:
        """The project's folder that a path is, or is in."""
        return next((each for each in self.workspace.project if path == each or is_under(path, each)), "")

    def owner(self, path: str) -> str:
        # A file named HEAD can make any folder a repository, and a repository's `config` can run a command.
        if posixpath.basename(path).upper() == "HEAD" or ".git" in path.lower().split("/"):
            return ""
        if self.root_of(path):
            return "the project's folder"
        return "scratch space" if any(is_under(path, each) for each in self.workspace.scratch) else ""

    def is_own_repository(self, folder: str) -> bool:
        """Whether git, run there, finds the project's repository and not one that was put inside it."""
        path = self.real(folder) if folder != HOLE else ""
        if not (root := self.root_of(path)) or root != self.workspace.project[0]:
            return False
        while path != root:
            was_placed = any(path == placed for placed, _, _ in self._placed)
            if not self.workspace.expand or was_placed or self.exists(path + "/.git") or self.exists(path + "/HEAD"):
                return False
            path = posixpath.dirname(path)
        return True

    def may_be_planted(self, folder: str) -> bool:
        """Whether git, run there, may find a bare repository that came as ordinary files."""
        path = self.real(folder) if folder != HOLE else ""
        self._repositories.add(path)
        while path.strip("/") and not self.exists(path + "/.git"):
            if self.exists(path + "/HEAD") and not path.endswith("/.git"):
                return True
            path = posixpath.dirname(path)
        return folder == HOLE and bool(self.workspace.cwd or self.workspace.project)

    def matches(self, word: Word, folders: Folders) -> list[Word]:
        """What the shell makes of a pattern."""
        if not word.pattern or not word.is_known or "://" in word.text:
            return [word._replace(pattern="")]
        starts = {""} if word.text.startswith("/") else {each.rstrip("/") + "/" for each in folders}
        steps_up = any(step[:1] == "." and step != ".." and fits_glob("..", step) for step in word.pattern.split("/"))
        expand = self.workspace.expand
        if not expand or HOLE + "/" in starts or steps_up or _UNLIKE_PYTHONS.search(word.pattern):
            return [self._any_match(word)]
        found: list[list[str]] = []
        for start in starts:
            if (pattern := literal(start) + word.pattern) not in self._matched:
                if len(self._matched) >= MAX_PATTERNS:
                    raise Unparsed(Message("shell.many-patterns", limit=MAX_PATTERNS))
                self._matched[pattern] = sorted(expand(pattern))
            found.append([path.removeprefix(start) for path in self._matched[pattern]] or [word.text])
        if len(found[0]) > MAX_MATCHES or any(each != found[0] for each in found):
            return [self._any_match(word)]
        sweeps = not posixpath.basename(word.pattern).strip("*.?")
        return [Word(each, sweeps=sweeps) for each in found[0]]

    def _any_match(self, word: Word) -> Word:
        start = re.split(r"[*?\[]", word.text)[0]
        return Word(start + HOLE) if start else ANY_WORDS

    def found(self, word: Word, folders: Folders) -> list[Word]:
        """Each file that the word may be, if a search gives it. Where that cannot be told, the word itself."""
        search, walk = word.search, self.workspace.walk
        is_where_it_ran = search and search.folders == folders and len(folders) == 1 and HOLE not in folders
        if not search or not walk or self.may_have_changed or not is_where_it_ran:
            return [word]
        names: list[str] = []
        for start in search.starts:
            whole = posixpath.join(min(folders), start)
            under = list(islice(walk(whole), max(MAX_SEARCHED - self._searched, 0)))
            self._searched += len(under)
            names += [start] * self.exists(whole) + [start + each.removeprefix(whole) for each in under]
        names = [each for each in names if fits_glob(posixpath.basename(each.rstrip("/")), search.name)]
        is_cut = search.is_cut and any(re.search(r"""[\s'"\\]""", each) for each in names)
        if self._searched >= MAX_SEARCHED or len(names) > MAX_MATCHES or is_cut:
            return [word]
        # A search of the wrong place asks even if it finds nothing now.
        names += [posixpath.join(start, re.sub("[*?]", "…", search.name)) for start in search.starts]
        return [Word(each, sweeps=True) for each in names]

    def _matched_logins(self, word: Word, folders: Folders) -> list[Word]:
        """`matches` gives up on some patterns, such as `~/.*/*`. With the folder's name put in, it does not."""
        steps = re.sub(r"\[[^/]*\]|\*+", "*", word.pattern).split("/")
        if len(steps) < 2 or not (steps[-2].startswith(".") and fits_glob(LOGIN_FOLDER, steps[-2])):
            return []
        pattern = "/".join([*steps[:-2], LOGIN_FOLDER, steps[-1]])
        found = self.matches(Word(pattern, pattern=pattern), folders)
        return [each for each in found if any(self.exists(posixpath.join(folder, each.text)) for folder in folders)]

    def logins_among(self, text: str, words: Iterable[Word], folders: Folders) -> Iterator[Part]:
        """Whatever its program does with a word that leads in among the user's logins, that counts as a read."""
        for word in words:
            found = self.matches(word, folders)
            if len(found) > 1:  # `du ~/.s*` is about that folder no more than `du ~` is
                found = [each for each in found if not each.text.rstrip("/").endswith(LOGIN_FOLDER)]
            for each, folder in product([*found, *self._matched_logins(word, folders)], sorted(folders)):
                path = posixpath.join(folder, each.text)
                real = self.real(path) if HOLE not in path and len(path) <= _MAX_PATH else path
                if NAMES_LOGINS.search(real):
                    yield Part("read", text, other_names=[real])

    def temporary(self) -> Word:
        """What mktemp prints. No line has a control character, so none can have put a link at this name."""
        self.may_have_changed = True  # it may be a folder
        return Word(self.workspace.scratch[0] + "/tmp.\x01" if self.workspace.scratch else HOLE)

    def writes(self, text: str, word: Word, folders: Folders, *, tree: bool = False) -> Iterator[Part]:
        """A write to a path, from each folder that it may start in."""
        for part in self._changes(text, word, folders, tree=tree):
            yield part._replace(vouched_by="") if ON_PATH.search(part.value) else part

    def _changes(self, text: str, word: Word, folders: Folders, *, tree: bool) -> Iterator[Part]:
        if _NO_FILE.fullmatch(word.text) and not tree:
            return
        for path in sorted({posixpath.join(folder, word.text) for folder in folders}):
            if HOLE in path:
                yield Part("write", text, "path", doubt=Message("shell.path-unknown-yet"))
                continue
            real, spelt = self.real(path), re.sub("^//", "/", posixpath.normpath(path))
            entry = posixpath.normpath(posixpath.join(self.real(posixpath.dirname(path)), posixpath.basename(path)))
            is_link_to_here = not self.owner(entry)
            is_elsewhere = (_NOT_OURS.match(spelt) and not self.root_of(spelt)) or is_link_to_here
            owner = "" if is_elsewhere else self.owner(real)
            holds_project = any(each == real or is_under(each, real) for each in self.workspace.project)
            if tree and holds_project:
                yield Part("irreversible", text, value=text, note=Message("shell.whole-project"))
            names = (spelt, *self._short_names(real))
            yield Part("write", text, "path", real, tuple(each for each in names if each != real), owner, is_tree=tree)

    def deletes(self, text: str, word: Word, folders: Folders, *, tree: bool) -> Iterator[Part]:
        for part in self._changes(text, word, folders, tree=tree):
            root = self.root_of(part.value)
            is_one_file = self.exists(part.value) and not self.is_folder(part.value)
            is_much = word.sweeps or (tree and not is_one_file)
            is_kept_work = root and not _GENERATED.search(part.value[len(root) :])
            if part.effect == "write" and is_much and (is_kept_work or not part.vouched_by):
                yield part._replace(effect="irreversible", vouched_by="", deletes=True)
            else:
                yield part._replace(deletes=True)

    def _short_names(self, path: str) -> Iterator[str]:
        if (root := self.root_of(path)) and path != root:
            yield posixpath.relpath(path, root)
            yield posixpath.basename(path)
        if self.home and is_under(path, self.home):
            yield "~/" + posixpath.relpath(path, self.home)

    def place(self, part: Part, how: str) -> None:
        """The line puts something there that may be a link, or have links in it: by a copy, move, link or clone."""
        self._placed.append((part.value, part.text, how))

    def settled(self, parts: list[Part]) -> Iterator[Part]:
        """Links and patterns were followed as they are now. That does not hold where the line itself changes them."""
        patterns = [(posixpath.normpath(pattern), set(found)) for pattern, found in self._matched.items()]
        placed: dict[str, list[tuple[str, bool]]] = {}
        for path, text, how in self._placed:
            placed.setdefault(path, []).append((text, how in ("copy", "link")))
            if any(is_under(each, path) or (each == path and how != "clone") for each in self._repositories):
                yield Part("execute", text, doubt=Message("shell.plants-repository"))
        files = [posixpath.basename(part.value).casefold() for part in parts if part.argument == "path"]
        written = set(with_any_module(files))
        for part in parts:
            if any(name.casefold() in written for name in part.manifests):
                yield part._replace(doubt=Message("shell.changes-manifest"))
                continue
            if part.argument != "path" or part.doubt:
                yield part
                continue
            names = [name for name in (part.value, *part.other_names) if name.startswith("/")]
            above = {name[:at] for name in names for at, letter in enumerate(name) if letter == "/"}
            through = [text for folder in above for text, _ in placed.get(folder, ())[:2]]
            through += [
                text for text, is_link in placed.get(part.value, ())[:2] if is_link or (part.deletes and part.is_tree)
            ]
            if any(text != part.text for text in through) or (placed and "/../" in part.text):
                yield part._replace(doubt=Message("shell.link-on-path"))
            elif not part.deletes and any(self._is_new_match(names, pattern, found) for pattern, found in patterns):
                yield part._replace(doubt=Message("shell.changes-matches"))
            else:
                yield part

    def _is_new_match(self, names: list[str], pattern: str, found: set[str]) -> bool:
        steps = pattern.split("/")
        starts = ("/".join(name.split("/")[: len(steps)]) for name in names)
        new = (each for each in starts if each != pattern and each not in found)
        return any(fits_glob(each, pattern) and not self.exists(each) for each in new)
