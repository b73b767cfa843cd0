"""From one simple command to its parts, by what the packs say of its program."""

import posixpath
import re
from collections.abc import Callable, Iterator

from sayso.core.shell import variables
from sayso.core.shell.parts import Folders, Part, Run
from sayso.core.shell.paths import Paths
from sayso.core.shell.permissions import EXCLUDED, KNOWN, Code, Permissions
from sayso.core.shell.programs import files, git, github, packages, searches, text_scripts, web, wrappers
from sayso.core.shell.programs.table import Programs, Use
from sayso.core.shell.quoting import Unparsed
from sayso.core.shell.words import Search, Word
from sayso.core.wording import Message

Line = Callable[[str, Folders, Word | None], list[Part]]
"""Reads a line for a new shell, which starts in these folders and has this input."""

_UNKNOWN_PROGRAM = Message("shell.unknown-program")
_UNSEEN = Message("shell.unseen")
_HOLDS_A_SEND = Message("shell.holds-a-send")
# After `time` or `!`, the grammar takes one of these for a program's name, and the command behind it for its words.
_RESERVED = re.compile(r"[!{}]|\[\[|if|then|elif|else|fi|for|select|while|until|do|done|case|esac|function")
_MAX_WRAPPERS = 12
_MAX_WORDS = 1_000


class Commands:
    def __init__(self, programs: Programs, paths: Paths, permissions: Permissions) -> None:
        self._programs, self._paths, self._permissions = programs, paths, permissions
        self._assigned: list[str] = []
        self._depth = 0

    def prints(self, words: list[Word]) -> str | None:
        """What kind of text a command gives to `$(…)`, if the packs say."""
        if not (use := self._programs.read(words)) or use.unlisted:
            return None
        given = " ".join(word.text for word in use.words)
        return next((kind for pattern, kind in use.table.prints.items() if re.fullmatch(pattern, given)), None)

    def finds(self, words: list[Word], folders: Folders) -> Search | None:
        """The search whose files a command lists, if it prints nothing else."""
        use = self._programs.read(words)
        return searches.printed(use, folders) if use and not use.unlisted else None

    def parts(self, run: Run, line: Line) -> tuple[list[Part], list[str]]:
        """With the names of the variables that it assigns, as `read` does."""
        start, words = len(self._assigned), list[Word]()
        for word in run.words:
            words += self._paths.matches(word, run.folders)
            if len(words) > _MAX_WORDS:
                raise Unparsed(Message("shell.many-words", limit=_MAX_WORDS))
        parts = self._one(run._replace(words=words), line, as_written=True)
        return [*parts, *self._paths.logins_among(run.text, run.words, run.folders)], self._assigned[start:]

    def _one(self, run: Run, line: Line, *, as_written: bool = False) -> list[Part]:
        self._depth += 1
        if self._depth > _MAX_WRAPPERS:
            raise Unparsed(Message("shell.many-wrappers", limit=_MAX_WRAPPERS))
        if _RESERVED.fullmatch(run.words[0].text):
            raise Unparsed(Message("shell.no-parse"))
        self._permissions.note(run)
        parts = list(self._by_program(run, line))
        self._depth -= 1
        if self._permissions.is_known(run, as_written=as_written):
            parts = [_as_known(part, run) for part in parts]
        elif self._permissions.is_excluded(run):
            parts.append(run.as_a_whole("execute", EXCLUDED))
        if run.input is None and all(word.is_known for word in run.all_words) and self._paths.are_at_home(run.folders):
            parts = [part._replace(commands=(*part.commands, run.spelt)) for part in parts]
        return parts

    def _code(self, run: Run, code: Code, note: Message) -> Part:
        words = [word.text for word in run.words]
        if code != "unchecked" and self._programs.may_be_given_a_send(words):
            code, note = "unchecked", _HOLDS_A_SEND
        vouched_by = self._permissions.for_code(run, code)
        return run.as_a_whole("execute", note)._replace(vouched_by=vouched_by, words=words, folder=min(run.folders))

    def _by_program(self, run: Run, line: Line) -> Iterator[Part]:
        # 1. A variable can make any program run another, or send what it has elsewhere.
        if names := [each.text.partition("=")[0] for each in run.settings if not variables.is_inert(each)]:
            code: Code = "unchecked" if any(map(variables.steers, names)) else "program"
            yield self._code(run, code, Message("shell.variable-steers", name=names[0]))
        elif not self._permissions.for_code(run, "program"):  # unless a rule has them, it is matched without them
            run = run._replace(settings=())

        # 2. What the packs do not account for is code to run.
        if not run.words[0].is_known:
            yield run.in_doubt("execute", Message("shell.program-unknown-yet"))
            return
        if not (use := self._programs.read(run.words)):
            is_url = "://" in run.words[0].text  # `uv run` fetches it
            yield self._code(run, "unchecked", _UNSEEN) if is_url else self._code(run, "program", _UNKNOWN_PROGRAM)
            return
        run = run._replace(folders=self._folders(use, run.folders))
        if own := self._own_code(use, run):
            yield from [own] if self._runs_more(use, own) else packages.in_place_of(own, use, run, self._paths)

        # 3. The rest follows from the role of each word.
        yield from (part._replace(asked_by=part.asked_by or use.table.asked_by) for part in self._effects(use, run))
        for part in self._wrapped(use, run, line):
            # Whoever allows `uv run pytest` allows the pytest in it.
            is_covered = use.table.effect == "execute" and own and part.note == _UNKNOWN_PROGRAM
            yield from () if is_covered else [part]

    def _runs_more(self, use: Use, own: Part) -> bool:
        """To depend on tsx or cross-env is not to allow whatever `npx` gives them to run."""
        tool = self._programs.read(use.values["package-to-run"]) if use.values["package-to-run"] else None
        return own.note == _HOLDS_A_SEND or bool(tool and (tool.is_interpreter or tool.table.effect == "unchecked"))

    def _folders(self, use: Use, folders: Folders) -> Folders:
        for word in use.values["folder"]:
            folders = frozenset(self._paths.entered(posixpath.join(each, word.text)) for each in folders)
        return folders

    def _own_code(self, use: Use, run: Run) -> Part | None:
        table = use.table
        self._assigned += (names := [word.text for word in use.values["variable"]])
        if table.effect == "builtin" or any(map(variables.steers, names)):
            return run.in_doubt("execute", Message("shell.steers-later"))
        does_more = "unchecked" in use.traits or not text_scripts.only_print(use) or packages.names_a_host(use)
        cause = Message("shell.unknown-option", option=use.unlisted[:40]) if use.unlisted else _UNSEEN
        if (use.unlisted or does_more) and table.effect in ("send", "open"):  # it may go elsewhere than its words say
            return run.in_doubt("send", cause)
        if table.effect == "unchecked" or does_more:
            return self._code(run, "unchecked", _UNSEEN)
        if use.is_interpreter and (use.unlisted or "script" not in use.traits):
            is_inline = bool(use.unlisted) or not use.runs_a_file
            if "script" in table.when:  # a rule for a shell is a rule for every program
                return self._code(run, "unchecked" if is_inline else "inline", Message("shell.runs-script"))
            return self._code(run, "inline" if is_inline else "program", Message("shell.runs-given-code"))
        if table.effect == "execute" and "script" not in use.traits and not (use.unlisted and use.is_wrapper):
            is_blanket = bool(use.values["package-to-run"]) and " " not in use.name
            return self._code(run, "inline" if is_blanket else "program", Message("shell.runs-code"))
        only_looks = table.effect in ("read", "transform") and not (use.is_wrapper or table.service == "github")
        return self._code(run, "program" if only_looks else "unchecked", cause) if use.unlisted else None

    def _effects(self, use: Use, run: Run) -> Iterator[Part]:
        table = use.table
        yield from files.parts(use, run, self._paths)
        if table.effect == "irreversible" or "irreversible" in use.traits:
            yield run.as_a_whole("irreversible", Message("shell.irreversible"))
        if table.service == "git":
            yield from git.parts(use, run, self._paths)
        elif table.service == "github":
            yield from github.parts(use, run, self._paths)
        else:
            yield from web.parts(use, run)

    def _wrapped(self, use: Use, run: Run, line: Line) -> Iterator[Part]:
        if "script" in use.traits and (scripts := use.values["program"]):
            if scripts[0].is_known:
                yield from line(scripts[0].text, run.folders, run.input)
            else:
                yield run.in_doubt("execute", Message("shell.script-unknown-yet"))
        for each in wrappers.inside(use, run, self._paths):
            if isinstance(each, Part):
                yield each
            elif isinstance(each, str):
                yield self._code(run, "unchecked", Message("shell.unknown-option", option=each[:40]))
            else:
                yield from self._one(each, line)


def _as_known(part: Part, run: Run) -> Part:
    """The operator has listed the command. What it writes is still held to the protected files."""
    if part.effect in ("read", "transform") or (part.doubt and not all(word.is_known for word in run.words)):
        return part
    is_unsure = part.argument == "path" and part.value  # the line itself may change where the path leads
    return part.as_allowed(run.spelt)._replace(vouched_by=KNOWN, doubt=part.doubt if is_unsure else "")
