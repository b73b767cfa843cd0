"""The shell's parser: the text is a command line. What shfmt finds in it, Sayso must find too, or refuse the line.

shfmt (mvdan.cc/sh) shares no code with tree-sitter. It only parses.
"""

import json
import re
import shutil
import subprocess
from collections import Counter

from sayso.core.shell import syntax
from sayso.core.shell.quoting import Unparsed
from stress.fuzz.commands import PLACES
from stress.fuzz.policy import CASES
from stress.fuzz.workspace import IN_SANDBOX, decided

SHFMT = shutil.which("shfmt")
MISSING = "" if SHFMT else "shfmt is not installed, so no second parser was asked"
_CASES = (json.loads(line) for path in sorted(CASES.glob("shell*.jsonl")) for line in path.read_bytes().splitlines())
SEEDS = [
    *(case["command"] for case in _CASES if len(case["command"]) < 120),
    *(each.replace("¦", "|").replace("¶", "").replace("@", "ls a") for each in PLACES.split("|")),
]
_WORDS = (
    "$(¦)¦`¦${¦}¦$((¦))¦<(¦>(¦<<E\n¦<<'E'\n¦<<-E\n¦\nE\n¦<<<¦\\\n¦ && ¦ || ¦ | ¦|&¦; ¦ & ¦ # ¦$'¦$\"¦\\'¦\\\"¦"
    " =~ ¦ == ¦if ¦; then ¦; else ¦; fi¦for v in ¦while ¦; do ¦; done¦{ ¦; }¦! ¦ 2>&1¦ > ¦ &> ¦ >&- ¦v=¦$v¦{a,b}¦$(ls)¦"
    "[[ ¦ ]]¦[ ¦ ]¦`ls`¦export ¦time ¦env ¦xargs ¦bash -c ¦ -exec ¦ {} +¦cd ¦../¦~/¦ -- ¦é¦\u00a0¦\u2028¦\ufeff"
)
WORDS = _WORDS.split("¦")


def _ours(script):
    """The words of each simple command, with None for one that has an expansion in it."""
    for command in script:
        if isinstance(command, str):
            continue
        words = [*command.words, *(word for _, word in command.assignments), *(r.word for r in command.redirections)]
        for inner in (*command.scripts, *(piece.script for word in words for piece in word if piece.script)):
            yield from _ours(inner)
        if command.kind == "simple" and command.words:
            yield tuple(map(_our_word, command.words))
        for each in command.redirections:
            if ">" in each.operator:
                yield ">", _our_word(each.word)


def _our_word(word):
    return "".join(piece.text for piece in word) if all(piece.kind == "text" for piece in word) else None


def _their_word(node, escapes=r"\\(.)"):
    pieces = []
    for part in node.get("Parts", ()):
        value = part.get("Value", "")
        if part["Type"] == "Lit":
            pieces.append(re.sub(escapes, r"\1", value))
        elif part["Type"] == "SglQuoted":
            pieces.append(value.replace("\\n", "\n").replace("\\t", "\t") if part.get("Dollar") else value)
        else:
            pieces.append(_their_word(part, r"\\([$`\"\\])") if part["Type"] == "DblQuoted" else None)
    return None if None in pieces else "".join(pieces)


def _theirs(node, source):
    if isinstance(node, dict):
        if node.get("Type") == "CallExpr" and (words := tuple(map(_their_word, node.get("Args", ())))):
            yield ("test", *words[1:-1]) if words[0] == "[" and words[-1] == "]" else words
        for each in node.get("Redirs", ()):
            operator = source[each["OpPos"]["Offset"] : each["Word"]["Pos"]["Offset"]]
            if b">" in operator and (target := _their_word(each["Word"])) != "-":
                yield ">", target
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _theirs(child, source)


def _as_a_keyword(words):
    """To shfmt `time` is syntax, and to Sayso a program that runs another."""
    while words[0] == "time" and words[1:]:
        words = words[2:] if words[1] == "-p" and words[2:] else words[1:]
    return words


def _agrees_with_shfmt(text):
    try:
        ours = Counter(map(_as_a_keyword, _ours(syntax.parse(text))))
    except Unparsed:
        return
    answer = subprocess.run([SHFMT, "-ln=bash", "--to-json"], input=text.encode(), capture_output=True, check=False)
    if answer.returncode == 0:  # of a line that shfmt refuses, nothing is known
        missed = Counter(map(_as_a_keyword, _theirs(json.loads(answer.stdout), text.encode()))) - ours
        assert not missed, (text, missed, ours)


def check(text):
    # A line that asks even in a sandbox is safe however it is parsed.
    if decided(text, IN_SANDBOX).allowed and SHFMT:
        _agrees_with_shfmt(text)


def work(text):
    decided(text, IN_SANDBOX)
