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


def texts(node):
    """Each string, with a letter in place of whatever an f-string fills in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(each.value if isinstance(each, ast.Constant) else "x" for each in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
        yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")
    else:
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def test_the_two_spellings_are_told_apart():
    patterns = [r"(?:ab?c)*+", r"(?>a(b){0,2}+)", r"(?>[(]\))++", r"(?:ab)*?[)]++"]
    assert [*map(has_a_group_that_is_possessive_and_not_atomic, patterns)] == [True, True, False, False]


def test_each_possessive_group_is_atomic():
    trees = {path: ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py")}
    found = ((path.name, text) for path, tree in trees.items() for text in texts(tree))
    assert [each for each in found if has_a_group_that_is_possessive_and_not_atomic(each[1])] == []
