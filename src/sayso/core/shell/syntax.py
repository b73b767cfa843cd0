"""From a command line to its lists, pipelines and commands, by tree-sitter's grammar of bash.

That grammar is made for editors, and forgives what bash reads in another way. So each byte is accounted for here: what
lies between two nodes must be blank, each word is read again, and any construct that is not named below is refused.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from sayso.core.shell.quoting import Piece, RawWord, Unparsed, pieces
from sayso.core.shell.words import Word, as_written
from sayso.core.wording import Message

if TYPE_CHECKING:
    from tree_sitter import Language, Node

MAX_LINE = 65_536  # bytes
MAX_OPERATORS = 2_000
MAX_DEPTH = 24
_PIECE, _READINGS = 256, 32  # bytes, and how often the lexer may read the whole line

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffc]")
# A word with no operator, expansion, escape or comment in it.
_PLAIN_WORD = re.compile(r"""(?!#)(?>[^\s'"\\;&|<>()$`!]|'[^'\n]*+'|"[^"$`\\!\n]*+")++""")
_QUOTING = re.compile(r"""(['"])(.*?)\1|([^'"]+)""")
# The grammar stumbles on these. It is given a plain letter in their place, and each word is read from the real line.
_MISREAD = re.compile(rb"(?<= )-(?= +(?:<<|\d>))")
_BLANK = re.compile(rb"(?:(?>\\\n)*+[ \t](?>[ \t]|\\\n)*+)?")
_BLANK_LINES = re.compile(rb"(?:(?>\\\n)*+[ \t\n](?>[ \t\n]|\\\n)*+)?")
_DELIMITER = re.compile(rb"""(['"]?)([\w.-]+)\1|(\\)(\w+)""")
_ASSIGNMENT = re.compile(rb"([A-Za-z_]\w*)=")
_REDIRECTIONS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_OPERATORS = (";", "&", "&&", "||", "|", "|&", "!")
_KEYWORDS = ("(", ")", "{", "}", "$(", "<(", ">(", "do", "done", "if", "elif", "then", "else", "fi", "while", "until")
_BLOCKS = {"subshell": "subshell", "compound_statement": "group", "while_statement": "while", "if_statement": "if"}
_ARITHMETIC = (b"-eq", b"-ne", b"-lt", b"-le", b"-gt", b"-ge")


class Redirection(NamedTuple):
    operator: str
    word: RawWord
    text: str


@dataclass(slots=True)
class Command:
    """A simple command, or a block of the `kind` subshell, group, if, while or for."""

    kind: str = "simple"
    text: str = ""
    assignments: list[tuple[str, RawWord]] = field(default_factory=list)
    words: list[RawWord] = field(default_factory=list)
    redirections: list[Redirection] = field(default_factory=list)
    scripts: list["Script"] = field(default_factory=list)
    """Of an `if`, each condition and its branch in turn. Of a `while`, the condition and the body."""
    variable: str = ""


Script = list[Command | str]
"""Commands and the operators between them, in the line's order. A new line is `;`."""


@cache
def grammar() -> "Language":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Language(tree_sitter_bash.language())


def _tree(source: bytes) -> "Node":
    """On some text the lexer goes back again and again. It is handed small pieces, and only so many."""
    from tree_sitter import Parser

    left = _READINGS * (len(source) // _PIECE + 16)

    def read(at: int, _point: object) -> bytes:
        nonlocal left
        left -= 1
        return source[at : at + _PIECE] if left > 0 else b""

    root = Parser(grammar()).parse(read).root_node
    if left <= 0:
        raise Unparsed(Message("shell.slow"))
    return root


def parse(line: str, depth: int = 0) -> Script:
    """Raises `Unparsed`."""
    if len(line) > MAX_LINE or _CONTROL.search(line) or len(source := line.encode()) > MAX_LINE:
        raise Unparsed(Message("shell.long-line", limit=MAX_LINE))
    if source.count(b"|") + source.count(b"&&") > MAX_OPERATORS:  # the parser's time grows with their square
        raise Unparsed(Message("shell.many-operators", limit=MAX_OPERATORS))
    root = _tree(_MISREAD.sub(b"_", source))
    if root.has_error or source[: root.start_byte].strip(b" \t\n") or source[root.end_byte :].strip(b" \t\n"):
        raise Unparsed(Message("shell.no-parse"))
    return _Reader(source, depth).scripts(root)[0]


def plain_words(line: str) -> list[str] | None:
    """A line's words less their quotes, or None if a shell would do more than run one program with them."""
    found = plain(line)
    return [word.text for word in found] if found else None


def _row_of_words(line: str) -> list[RawWord]:
    """Empty unless the line is nothing but plain words. It then needs no grammar, and may be SQL: `select * from t`."""
    if len(line) > MAX_LINE or _CONTROL.search(line) or _PLAIN_WORD.sub("", line).strip(" \t"):
        return []
    return [
        tuple(Piece("text", bare or text, not bare) for _, text, bare in _QUOTING.findall(word))
        for word in _PLAIN_WORD.findall(line)
    ]


def plain(line: str) -> list[Word] | None:
    """The same, with whether each is a pattern."""
    if row := _row_of_words(line):
        return as_written(row)
    try:
        script = parse(line)
    except Unparsed:
        return None
    if len(script) != 1 or isinstance(only := script[0], str) or only.kind != "simple" or only.redirections:
        return None
    words = [*((Piece("text", f"{name}="), *value) for name, value in only.assignments), *only.words]
    is_whole = only.text == line.strip(" \t") and "!" not in re.sub("'[^']*'", "", line)  # `!!` may recall a command
    return as_written(words) if is_whole and all(piece.kind == "text" for word in words for piece in word) else None


class _Reader:
    def __init__(self, source: bytes, depth: int) -> None:
        self._source, self._depth = source, depth

    def _bytes(self, node: "Node") -> bytes:
        return self._source[node.start_byte : node.end_byte]

    def _spaced(self, node: "Node", blank: re.Pattern[bytes]) -> Iterator[tuple["Node", bytes]]:
        """A node's children but for comments, each with the blank before it."""
        at, gap = node.start_byte, b""
        for child in node.children:
            if not blank.fullmatch(more := self._source[at : child.start_byte]):
                raise Unparsed(Message("shell.no-parse"))
            at, gap = child.end_byte, gap + more.replace(b"\\\n", b"")
            if child.type != "comment":
                yield child, gap
                gap = b""
            elif self._source[child.start_byte - 1 : child.start_byte] not in b" \t\n;" or blank is _BLANK:
                raise Unparsed(Message("shell.maybe-no-comment"))
        if not blank.fullmatch(self._source[at : node.end_byte]):
            raise Unparsed(Message("shell.no-parse"))

    def scripts(self, node: "Node") -> list[Script]:
        """The statements in a node, cut at each keyword that starts a new list."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Unparsed(Message("shell.deep", limit=MAX_DEPTH))
        found: list[Script] = [[]]
        for child, gap in self._spaced(node, _BLANK_LINES):
            if child.type in ("do_group", "elif_clause", "else_clause"):
                found += self.scripts(child)
            elif child.type in _KEYWORDS:
                self._check_keyword(child)
                found += [[]] if child.type == "then" else []
            elif child.type in (";", "&"):
                found[-1].append(child.type)
            else:
                if found[-1] and isinstance(found[-1][-1], Command):
                    if b"\n" not in gap:
                        raise Unparsed(Message("shell.no-parse"))
                    found[-1].append(";")
                self._statement(child, found[-1])
        self._depth -= 1
        return found

    def _check_keyword(self, node: "Node") -> None:
        """To bash, `{ls` and `done#` are words."""
        is_word = node.type[-1] not in "()"
        if is_word and self._source[node.end_byte : node.end_byte + 1] not in b" \t\n;&|<>()":
            raise Unparsed(Message("shell.no-parse"))

    def _statement(self, node: "Node", script: Script) -> None:
        """The grammar hangs a redirection on a whole list, and the rest of a list on a heredoc. Here they lie flat."""
        stack = [node]
        while stack:
            node = stack.pop()
            if node.type in ("list", "pipeline", "negated_command", "redirected_statement"):
                script += [Command()] if node.children[0].type in _REDIRECTIONS else []
                blank = _BLANK_LINES if node.type in ("list", "pipeline") else _BLANK
                stack += reversed(self._in_order(node, blank))
            elif node.type in _OPERATORS:
                script.append(node.type)
            elif node.type in _REDIRECTIONS:
                self._redirection(node, script)
            else:
                script.append(self._command(node, script))

    def _in_order(self, node: "Node", blank: re.Pattern[bytes]) -> list["Node"]:
        children = list(self._spaced(node, blank))
        for child, gap in children:
            if child.type in _OPERATORS and b"\n" in gap:
                raise Unparsed(Message("shell.no-parse"))
            if child.type == "!":
                self._check_keyword(child)
        return [child for child, _ in children]

    def _command(self, node: "Node", script: Script) -> Command:
        if node.type in _BLOCKS and not self._bytes(node).startswith(b"(("):
            return Command(_BLOCKS[node.type], scripts=self.scripts(node))
        if node.type == "for_statement":
            return self._for(node)
        command = Command(text=self._bytes(node).decode())
        if node.type == "test_command":
            command.words = [(Piece("text", "test"),), *self._test(node)]
        elif node.type == "variable_assignment":
            self._add(command, node)
        elif node.type in ("command", "variable_assignments", "declaration_command", "unset_command"):
            for index, (child, gap) in enumerate(self._spaced(node, _BLANK)):
                if child.type in _REDIRECTIONS:
                    self._redirection(child, [command])
                elif index and not gap:
                    raise Unparsed(Message("shell.unread-word"))
                else:
                    self._add(command, child)
        else:
            raise Unparsed(Message("shell.construct", construct=node.type.replace("_", " ")))
        return command

    def _add(self, command: Command, node: "Node") -> None:
        assigned = _ASSIGNMENT.match(self._source, node.start_byte, node.end_byte)
        if command.kind != "simple" or (node.type == "variable_assignment" and not assigned):
            raise Unparsed(Message("shell.unread-word"))
        if not command.words and re.match(rb"\w+(?:\[|\+=)", self._bytes(node)):
            raise Unparsed(Message("shell.array"))
        if assigned and not command.words:
            command.assignments.append((assigned[1].decode(), self._word(node, assigned.end())))
        else:
            command.words.append(self._word(node))

    def _for(self, node: "Node") -> Command:
        head = [child for child, _ in self._spaced(node, _BLANK_LINES)]
        words = [child for child in head[3:-1] if child.type != ";"]
        is_on_one_line = not words or b"\n" not in self._source[node.start_byte : words[-1].end_byte].replace(
            b"\\\n", b""
        )
        if [head[0].type, head[2].type, head[-1].type] != ["for", "in", "do_group"] or not is_on_one_line:
            raise Unparsed(Message("shell.loop"))
        self._check_apart(words)
        name = self._bytes(head[1]).decode()
        return Command("for", name, [], [*map(self._word, words)], [], self.scripts(head[-1]), name)

    def _check_apart(self, words: list["Node"]) -> None:
        if any(self._source[word.end_byte : word.end_byte + 1] not in b" \t\n;" for word in words):
            raise Unparsed(Message("shell.unread-word"))

    def _test(self, node: "Node") -> list[RawWord]:
        """In `[ … ]`, a `>` redirects. In `[[ … ]]`, `-eq` runs the code in a variable."""
        leaves, stack = [], [node]
        while stack:
            if (each := stack.pop()) is node or each.type in ("binary_expression", "unary_expression"):
                stack += reversed([child for child, _ in self._spaced(each, _BLANK)])
            else:
                leaves.append(each)
        self._check_apart(leaves[:-1])
        self._check_keyword(leaves[-1])
        if leaves[0].type == "[":
            return [self._word(leaf) for leaf in leaves[1:-1]]
        if any(self._bytes(leaf) in _ARITHMETIC for leaf in leaves):
            raise Unparsed(Message("shell.arithmetic"))
        words = (self._word(leaf) for leaf in leaves[1:-1] if leaf.type not in ("&&", "||"))
        return [tuple(piece._replace(is_quoted=True) for piece in word) for word in words]

    def _redirection(self, node: "Node", script: Script) -> None:
        if not script or not isinstance(command := script[-1], Command):
            raise Unparsed(Message("shell.no-parse"))
        children = node.children
        if children[0].type == "file_descriptor":
            is_number = self._bytes(children[0]).isdigit() and children[0].end_byte == children[1].start_byte
            if not is_number or self._source[node.start_byte - 1 : node.start_byte] not in b" \t\n;":
                raise Unparsed(Message("shell.redirection"))
            children = children[1:]
        elif re.search(rb"(?:^|\s)(?:\d+|\{\w+\})\Z", self._source[max(node.start_byte - 64, 0) : node.start_byte]):
            raise Unparsed(Message("shell.redirection"))
        if node.type == "heredoc_redirect":
            self._heredoc(node, children, command, script)
            return
        operator, *words = children
        spaced = [gap for _, gap in self._spaced(node, _BLANK)]
        if not all(spaced[len(spaced) - len(words) + 1 :]) or bool(words) == operator.type.endswith("-"):
            raise Unparsed(Message("shell.redirection"))
        if words:
            text = self._source[node.start_byte : words[0].end_byte].decode()
            command.redirections.append(Redirection(operator.type, self._word(words[0]), text))
        for word in words[1:]:  # in `echo > a b`, the `b` is echo's
            self._add(command, word)
            command.text += " " + self._bytes(word).decode()

    def _heredoc(self, node: "Node", children: list["Node"], command: Command, script: Script) -> None:
        operator, start, *rest, body, end = children
        start_of_body = self._source.index(b"\n", start.start_byte) + 1 if b"\n" in self._bytes(node) else 0
        if not (delimiter := _DELIMITER.fullmatch(self._bytes(start))) or end.type != "heredoc_end":
            raise Unparsed(Message("shell.heredoc"))
        name, is_quoted = delimiter[2] or delimiter[4], bool(delimiter[1] or delimiter[3])
        *lines, last = self._source[start_of_body : end.end_byte].split(b"\n")
        edges = [operator.end_byte, *(at for each in (start, *rest) for at in each.byte_range), start_of_body - 1]
        gaps = list(zip(edges[::2], edges[1::2], strict=True))
        if (
            any(left > right or self._source[left:right].strip(b" \t") for left, right in gaps)
            or any(left == right for left, right in gaps[1:-1])
            or (last.lstrip(b"\t") if operator.type == "<<-" else last) != name
            or self._source[end.end_byte : end.end_byte + 1] not in b"\n"
            or any(re.match(rb"\s*%b(?:\s*$|.*\))" % re.escape(name), line) for line in lines)
            or (not is_quoted and any(line.endswith(b"\\") for line in lines))
        ):
            raise Unparsed(Message("shell.heredoc"))
        end_of_body = end.end_byte - len(last)
        word: RawWord = (Piece("text", self._source[start_of_body:end_of_body].decode(), True),)
        if not is_quoted:
            word = self._word(body, start_of_body, end_of_body, is_heredoc=True)
        if operator.type == "<<-":
            word = tuple(piece._replace(text=re.sub(r"(?m)^\t+", "", piece.text)) for piece in word)
        command.redirections.append(Redirection("<<", word, "<<" + name.decode()))
        self._after_heredoc(rest, command, script)

    def _after_heredoc(self, nodes: list["Node"], command: Command, script: Script) -> None:
        for node in nodes:
            if script[-1] is command and node.type not in (*_REDIRECTIONS, *_OPERATORS, "pipeline"):
                self._add(command, node)
            else:
                self._statement(node, script)

    def _word(self, node: "Node", start: int = -1, end: int = -1, *, is_heredoc: bool = False) -> RawWord:
        inside, stack = {}, [node]
        while stack:
            if (each := stack.pop()).type in ("command_substitution", "process_substitution"):
                inside[each.children[0].end_byte - 2] = each
            else:
                stack += each.children

        def nested(at: int) -> tuple[Script, int]:
            if at not in inside:
                raise Unparsed(Message("shell.substitution"))
            return self.scripts(inside[at])[0], inside[at].end_byte

        def backticks(text: str) -> Script:
            return parse(text, self._depth)

        start, end = node.start_byte if start < 0 else start, node.end_byte if end < 0 else end
        if start == node.start_byte and not is_heredoc and self._bytes(node)[:1] in b"#":
            raise Unparsed(Message("shell.maybe-comment"))
        return tuple(pieces(self._source, start, end, nested, backticks, is_heredoc=is_heredoc))
