"""What each program does, from the packs and the policy, and how its words divide into flags and operands."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property

from sayso.core.shell.programs.entry import ProgramTable
from sayso.core.shell.words import Word
from sayso.core.wording import Message

PROGRAMS = "programs/"
"""Among the packs, the name of the one that describes programs. No policy needs to include it."""
BETWEEN_FILES = "\f"

_SYSTEM_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
_HOST = re.compile(r"://|\w@\w|^[\w-]++(?>\.[\w-]++)++[:/]")
_LONG_FLAG = re.compile(r"--[a-z][\w-]*+(?:=|$)")
_END_THE_FLAGS = frozenset(("command", "program", "package-to-run", "format"))
_GRAVE = ("send", "irreversible", "unchecked")  # no rule with a wildcard proves these
_GIVEN_ONCE = ("pattern", "sed", "awk")  # with `-e`, the first operand is a file


@cache
def _in_pack(text: str) -> dict[str, ProgramTable]:
    tables = (each for file in text.split(BETWEEN_FILES) for each in tomllib.loads(file)["programs"].items())
    return {names: ProgramTable.model_validate(table) for names, table in tables}


def _groups_of(names: Iterable[str]) -> set[str]:
    return {name[:at] for name in names for at, letter in enumerate(name) if letter == " "}


class Programs:
    """By name, which for a subcommand has several words."""

    def __init__(self, pack: str, own: Mapping[str, ProgramTable]) -> None:
        tables = [each for source in (_in_pack(pack), own) for each in source.items()]
        self._tables = {" ".join(name.split()): table for names, table in tables for name in names.split(",")}
        self._groups = _groups_of(self._tables)
        self._grave = {name for name, table in self._tables.items() if table.effect in _GRAVE}
        self._grave_groups = _groups_of(self._grave)

    @cached_property
    def requests(self) -> set[tuple[str, ...]]:
        """Each program's `asked_by`."""
        return {tuple(table.asked_by) for table in self._tables.values() if table.asked_by}

    def check(self, table: ProgramTable) -> None:
        if missing := [name for name in (table.like, table.same_as) if name and name not in self._tables]:
            raise ValueError(Message("policy.no-program", name=missing[0]))

    def may_be_given_a_send(self, words: list[str]) -> bool:
        """Whether a program that reaches a host, and then a host, are among the words: `make CC='curl https://…'`."""
        names = re.findall(r"[^\s;&|()`'\"=]+", " ".join(words[1:]))
        tables = ((at, self._tables.get(name.rpartition("/")[2])) for at, name in enumerate(names))
        first = next((at for at, table in tables if table and table.effect in ("open", "send")), len(names))
        return any(_HOST.search(name) for name in names[first + 1 :])

    def _flags(self, table: ProgramTable) -> dict[str, str | None]:
        like = self._tables.get(table.like)
        return (like.roles if like else {}) | table.roles

    def read(self, words: list[Word]) -> "Use | None":
        """None if the program is not listed."""
        folder, _, name = words[0].text.rpartition("/")
        if words[0].pattern or " " in name or ("/" in words[0].text and folder not in _SYSTEM_FOLDERS):
            return None
        name = name if name in self._tables else re.sub(r"(?<=^python)3[.\d]*$|(?<=^pip)3[.\d]*$", "", name)
        if name not in self._tables and name not in self._groups:
            return None
        use, rest = Use(name, self._tables.get(name, _UNLISTED)), words[1:]
        while use.name in self._groups:
            # Flags may come before a subcommand, as in `git -C src status`.
            ahead = Use(use.name, use.table, defaultdict(list, {role: [*w] for role, w in use.values.items()}))
            ahead.unlisted, ahead.traits = use.unlisted, set(use.traits)
            after = rest if rest and self._is_under(use.name, rest[0]) else None
            after = after or ahead.take_flags(self._flags(use.table), rest, stop=True)
            if not after or not self._is_under(use.name, after[0]):
                break
            use, rest = ahead, after[1:]
            use.name += " " + after[0].text
            use.table = self._tables.get(use.name, use.table)
            if use.table.same_as in self._tables:
                use.name, use.table = use.table.same_as, self._tables[use.table.same_as]
        use.take(self._flags(use.table), rest)
        if use.name in self._grave_groups and self._may_hide_a_subcommand(use.name, rest):
            use.traits.add("unchecked")
        return use

    def _may_hide_a_subcommand(self, group: str, words: list[Word]) -> bool:
        """A flag that is not listed does, as in `npm --tag x publish`, and so does `cargo $(echo publish)`."""
        is_open = bool(words) and (words[0].may_be_flag or not words[0].is_known)
        groups = {group}
        for at, word in enumerate(words, 1):
            names = {f"{each} {word.text}" for each in groups}
            may_be_any = not word.is_known and (word.splits or not word.text.startswith("-"))
            if names & self._grave or (is_open and may_be_any):
                return True
            if is_open and any(name in self._tables and self._tables[name].operands == "command" for name in names):
                return any(map(self._may_be_grave, words[at:]))  # `uv --directory x run git push`
            groups |= names & self._grave_groups if is_open else set()
        return False

    def _may_be_grave(self, program: Word) -> bool:
        """Whether, with some words after it, it does more than look or run the project's code."""
        if not (table := self._tables.get(name := program.text.rpartition("/")[2])):
            return name in self._grave_groups or not program.is_known
        is_mild = table.effect in ("read", "transform", "execute") and name not in self._grave_groups
        return not is_mild or "script" in table.when or table.operands == "expression"

    def _is_under(self, group: str, word: Word) -> bool:
        name = f"{group} {word.text}"
        return " " not in word.text and (name in self._tables or name in self._groups)


_UNLISTED = ProgramTable(effect="execute")


@dataclass(slots=True)
class Use:
    """One program, with its words sorted by role."""

    name: str
    table: ProgramTable
    values: defaultdict[str, list[Word]] = field(default_factory=lambda: defaultdict(list))
    traits: set[str] = field(default_factory=set)
    """The keys of `when` whose flags were given."""
    unlisted: str = ""
    """A word that the table does not account for."""
    words: list[Word] = field(default_factory=list)
    """All that follow its name."""

    after_dashes: list[Word] = field(default_factory=list)

    @property
    def is_interpreter(self) -> bool:
        return self.table.operands.startswith("program")

    @property
    def is_wrapper(self) -> bool:
        return "command" in self.table.operands.split()

    @property
    def runs_a_file(self) -> bool:
        """Whether an interpreter's code is neither in its words nor its input."""
        programs = [word.text for word in self.values["program"] if word.is_known]
        return bool(programs) and "inline" not in self.traits and not re.match(r"-$|.*/(?:dev|proc)/|dev/", programs[0])

    def take(self, flags: Mapping[str, str | None], words: list[Word]) -> None:
        self.words, roles = words, self.table.operands.split()
        if roles in (["words"], ["condition"], ["expression"]):  # it has a grammar of its own
            return
        operands = self.take_flags(flags, words, stop=not _END_THE_FLAGS.isdisjoint(roles))
        if roles and roles[0] in _GIVEN_ONCE and self.values[roles[0]]:
            roles = roles[1:]
        elif "in-place" in self.traits and operands[:1] == [Word("")]:  # BSD's `sed -i ''`
            operands = operands[1:]
        for index, word in enumerate(operands):
            role = roles[min(index, len(roles) - 1)] if roles else "none"
            if role == "none" or (word.splits and index < len(roles) - 1 and not self.table.harmless):
                self._cannot_tell(word)
            else:
                self.values[role].append(word)

    def _cannot_tell(self, word: Word) -> None:
        self.unlisted = self.unlisted or word.text or "''"
        if not word.is_known and not self.table.when.keys().isdisjoint(_GRAVE):
            self.traits.add("unchecked")

    def take_flags(self, flags: Mapping[str, str | None], words: list[Word], *, stop: bool) -> list[Word]:
        """Returns the operands. With `stop`, the first of them ends the flags."""
        operands: list[Word] = []
        rest = iter(words)
        for word in rest:
            if word.text == "--":
                self.after_dashes = list(rest)
                return operands + self.after_dashes
            if word.text.startswith("-") and word.text != "-" and not word.splits:
                self._flag(flags, word, rest)
                continue
            if word.may_be_flag and word.text != "-" and not self.table.harmless:
                self._cannot_tell(word)
            if stop:
                return [word, *rest]
            operands.append(word)
        return operands

    def _flag(self, flags: Mapping[str, str | None], word: Word, rest: Iterator[Word]) -> None:
        name, equals, value = word.text.partition("=")
        if name in flags and (len(name) > 2 or not equals):
            self._note(name, flags[name], value if equals else None, rest)
        elif word.text[1:].isdigit() and "-NUMBER" in flags:
            return
        elif name.startswith("--") or self.table.effect == "execute":
            self._unlisted_flag(word, name)
        else:
            for at, letter in enumerate(word.text[1:], 2):
                if "-" + letter not in flags:
                    self._unlisted_flag(word, "-" + letter)
                    continue
                role = flags["-" + letter]
                self._note("-" + letter, role, (word.text[at:] or None) if role else None, rest)
                if role:
                    return

    def _unlisted_flag(self, word: Word, name: str) -> None:
        self._cannot_tell(word)
        # A long flag may be cut short, and Go takes one dash or two. It may be any flag that does more.
        for flag, role in self.table.roles.items():
            does_more = {*self.table.traits.get(flag, ())} - {"transform"} or role not in (None, "text", "text?")
            if does_more and ((len(name) > 2 and flag.startswith(name)) or "-" + flag == name):
                self.traits.add("unchecked")

    def _note(self, name: str, role: str | None, value: str | None, rest: Iterator[Word]) -> None:
        self.traits.update(self.table.traits.get(name, ()))
        if role is None or (value is None and role.endswith("?")):
            if value is not None:
                self._cannot_tell(Word(f"{name}={value}"))
            return
        word = Word(value) if value is not None else next(rest, None)
        # Where one release or subcommand gives the flag no value, the next word is a flag of its own.
        if word and value is None and not self.table.harmless and _LONG_FLAG.match(word.text):
            self._unlisted_flag(word, word.text.partition("=")[0])
        if word is None or (word.splits and not self.table.harmless):
            self._cannot_tell(word or Word(name))
        else:
            self.values[role.rstrip("?")].append(word)
