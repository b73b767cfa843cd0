"""What each command line is taken to do. `cases/parts.txt` says how to read its lines. No command is run."""

import glob
import os
from dataclasses import replace
from pathlib import Path

import pytest

from sayso import Guard
from sayso.core.policy.patterns import Patterns
from sayso.core.shell import line as shell
from sayso.core.shell.workspace import Workspace

PROGRAMS = Guard("version = 1").policy.programs
FILES = """shop/.git/HEAD shop/a.py shop/b.py shop/requirements.txt shop/src/app.py shop/src/app.pyc shop/docs/a|b.md
shop/build/app.js shop/bare/HEAD shop/vendor/.git/HEAD .sayso-logins/a .settings/a notes.txt"""
RULES = [
    "ok **",
    "python **",
    "bash **",
    "npm test **",
    "sort **",
    "tar **",
    "go **",
    "uv **",
    "exact a",
    "CC=a make **",
]
KNOWN = Patterns(["deploy **", "rm -r **", "git push backup main", "cp **", "!cat notes.txt"], commands=True)


def _walk(folder):
    return [os.path.join(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files)]


def _cases():
    setting = ""
    for line in (Path(__file__).parents[1] / "cases" / "parts.txt").read_text("utf-8").splitlines():
        if line.startswith("## "):
            setting = line[3:]
        elif line and not line.startswith("# "):
            yield setting, *line.split("  =>  ")


CASES = list(_cases())


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    root = tmp_path_factory.mktemp("parts").resolve()
    home, project, scratch = root / "home", root / "home" / "shop", root / "scratch"
    for path in (scratch / "x", *(home / name.replace("|", " ") for name in FILES.split())):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (project / "out").symlink_to(home / ".sayso-logins")
    (home / "in").symlink_to(project / "a.py")
    whole = Workspace(
        project=[str(project)],
        scratch=[str(scratch)],
        rules=RULES,
        remotes={"origin": "git@github.com:acme/shop.git", "fork": "https://git.example/shop"},
        dependencies={"python": ["Flask_Login"], "node": ["zod", "tsx"], "go": ["go.example/kit"]},
        resolve=os.path.realpath,
        expand=glob.glob,
        walk=_walk,
    )
    workspaces = {
        "in a sandbox": replace(whole, rules=(), sandboxed=True, unsandboxed=["docker run **"]),
        "with no rules": replace(whole, rules=()),
        "with no files": Workspace(project=[str(project)], rules=RULES),
        "with no project": Workspace(rules=RULES),
    }

    def shortened(text):
        names = {f"{project}/**": "./**", f"{project}/": "", project: ".", home: "~", scratch: "/TMP"}
        for long, short in (names | {"\n": "⏎", "\t": "⇥", "\x01": "", "\ufffc": "…"}).items():
            text = text.replace(str(long), short)
        return text

    def read(setting, line):
        line = line.replace("⏎", "\n").replace("⇥", "\t").replace("/TMP", str(scratch))
        known = KNOWN if setting == "with known commands" else None
        parts = shell.read(line, PROGRAMS, known, workspaces.get(setting, whole), str(home))
        return " ".join(sorted({shortened(_described(part)) for part in parts}))

    return read


def _described(part):
    if part.doubt:
        return f"ask({part.doubt.code.removeprefix('shell.')})"
    effect = "delete" if part.deletes and part.effect == "write" else part.effect
    names = ",".join(part.other_names) if effect == "read" else part.value + "/**" * part.is_tree
    return effect + f"({names})" * bool(names) + "!" * part.is_public + "+" * bool(part.vouched_by)


@pytest.mark.parametrize(("setting", "line", "expected"), CASES, ids=range(len(CASES)))
def test_a_line_is_taken_for_these_parts(read, setting, line, expected):
    assert read(setting, line) == expected, line


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("ls " + "a" * 65_536, "long-line"),
        ("ls " + "é" * 33_000, "long-line"),
        ("a|" * 2_001 + "a", "many-operators"),
        ("( " * 25 + "ls" + " )" * 25, "deep"),
        ("env " * 13 + "ls", "many-wrappers"),
        ("ls" + " {1..250}" * 5, "many-words"),
        ("touch {1..201} a{1..200} b{1..200}", "many-parts"),
        ("for a in {1..40}; do :" + " >&2" * 50 + "; done", "many-steps"),
        ("a=aaaaaaaaaa; " + "a=$a$a$a$a$a$a$a$a$a$a; " * 6, "long-variables"),
        ("ls " + "a" * 5_000 + "{1..250}", "long-words"),
        ("ls" + "".join(f" {number}*" for number in range(65)), "many-patterns"),
        ("touch " + "a/" * 600, "long-path"),
    ],
    ids=lambda value: value[:16],
)
def test_a_line_past_a_limit_asks_and_says_which(read, line, reason):
    assert read("", line) == f"ask({reason})"


def test_a_path_through_proc_is_not_the_projects_wherever_it_leads_for_the_hook():
    workspace = Workspace(project=["/shop"], resolve=lambda path: path.replace("/proc/self/cwd", "/shop"))
    parts = shell.read("touch /proc/self/cwd/a b", PROGRAMS, None, workspace, "/home")
    assert [*map(_described, parts)] == ["write(/shop/a)", "write(/shop/b)+"]
