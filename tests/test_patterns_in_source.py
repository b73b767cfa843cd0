"""Sayso's own regular expressions must mean the same on every Python that it supports.

Up to 3.11.4, which includes Debian 12's, `(?:ab?c)*+` keeps the text that its last, failed round had read. An atomic
group gives that text back, so a group with a possessive quantifier is written `(?>ab?c)*+`.
"""

import ast
import re
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\((?:\?>)?|\)(?:(?:[*+?]|\{[0-9,]+\})\+)?", re.DOTALL)


def has_a_group_that_is_possessive_and_not_atomic(pattern):
    opened = []
    for token in TOKEN.findall(pattern):
        if token.startswith("("):
            opened.append(token)
        elif token.startswith(")") and (opened.pop() if opened else "") != "(?>" and token != ")":
            return True
    return False


def texts(node, constants):
    """Each string. What an f-string fills in is the module's constant of that name, or else a letter."""
    if isinstance(node, ast.JoinedStr):
        values = (each.value for each in node.values)
        yield "".join(each if isinstance(each, str) else constants.get(ast.unparse(each), "x") for each in values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")
    else:
        for child in ast.iter_child_nodes(node):
            yield from texts(child, constants)


def texts_of_module(path):
    constants = {}
    for statement in ast.parse(path.read_bytes()).body:
        yield from (found := [*texts(statement, constants)])
        if isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant | ast.JoinedStr) and found:
            constants[ast.unparse(statement.targets[0])] = found[0]


def test_the_two_spellings_are_told_apart():
    patterns = [r"(?:ab?c)*+", r"(?>a(b){0,2}+)", r"(?>[(]\))++", r"(?:ab)*?[)]++"]
    assert [*map(has_a_group_that_is_possessive_and_not_atomic, patterns)] == [True, True, False, False]


def test_each_possessive_group_is_atomic():
    found = [(path.name, text) for path in SOURCE.rglob("*.py") for text in texts_of_module(path)]
    found += [(path.name, line) for path in SOURCE.rglob("*.toml") for line in path.read_text("utf-8").splitlines()]
    assert [each for each in found if has_a_group_that_is_possessive_and_not_atomic(each[1])] == []
