"""Follows each tutorial as a reader does: saves its files, runs its commands, and compares what they print.

With `SAYSO_INSTALLED` set to an environment's folder, as in CI, that installation runs in place of the checkout.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROGRAMS = Path(os.environ.get("SAYSO_INSTALLED") or sys.prefix).absolute() / "bin"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+)")?\n((?s:.*?))^```$', re.MULTILINE)


class Reader:
    def __init__(self, home):
        self.home = self.folder = home
        self.commands = 0

    def run(self, command):
        variables = {"HOME": str(self.home), "PATH": f"{PROGRAMS}:{os.defpath}", "LANG": "C.UTF-8", "COLUMNS": "200"}
        done = subprocess.run(
            ["bash", "-c", f"trap 'pwd > ~/.folder' EXIT\n{command}"],
            cwd=self.folder,
            env=variables | {"SAYSO_HOOK_IDLE": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.folder = Path((self.home / ".folder").read_text().strip())
        self.commands += 1
        return done

    def type_in(self, console):
        """Where the page has `…`, anything may be printed. A command with nothing under it must just succeed."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", console, re.MULTILINE):
            done = self.run(command)
            expected = ".*".join(re.escape(" ".join(piece.split())) for piece in shown.split("…"))
            is_as_shown = re.fullmatch(expected, " ".join(done.stdout.split())) if shown else done.returncode == 0
            assert is_as_shown, f"$ {command}\n{done.stdout}{done.stderr}"

    def follow(self, page):
        for language, name, text in BLOCK.findall(page):
            if language == "console":
                self.type_in(text)
            else:
                (self.folder / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("page", sorted((ROOT / "docs" / "tutorials").glob("*.md")), ids=lambda page: page.stem)
def test_a_tutorial_prints_what_its_page_says(page, tmp_path):
    reader, text = Reader(tmp_path), page.read_text(encoding="utf-8")
    reader.follow(text)
    assert reader.commands == text.count("\n$ ") > 0


@pytest.mark.parametrize("name", ["README.md", "README.ko.md"])
def test_the_attack_that_opens_the_readme_gets_the_prompt_that_it_shows(name, tmp_path):
    reader = Reader(tmp_path)
    reader.follow((ROOT / name).read_text(encoding="utf-8").partition("\n## ")[0])
    assert reader.commands == 1


def test_other_output_than_the_pages_is_noticed(tmp_path):
    Reader(tmp_path).type_in("$ echo a b c\na … c\n")
    for console in ("$ echo a b c\na … b\n", "$ false\n"):
        with pytest.raises(AssertionError):
            Reader(tmp_path).type_in(console)
