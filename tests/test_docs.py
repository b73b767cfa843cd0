"""The examples in the manual run as they are written, its policies load, and its links lead somewhere."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from sayso import Guard
from sayso.core.effects import EFFECTS, EffectName
from sayso.core.policy.policy_file import PolicyFile
from sayso.core.rules import RULES
from sayso.core.wording import catalogue

ROOT = Path(__file__).parents[1]
MANUAL = sorted(str(page.relative_to(ROOT)) for page in (ROOT / "docs").rglob("*.md"))
FENCED = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def block(page, language):
    return read(page).split(f"```{language}\n")[1].split("```")[0]


@pytest.mark.parametrize("page", ["docs/model.md"])
def test_a_pages_first_example_runs_under_its_first_policy(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    Path("sayso.toml").write_text(block(page, "toml"), encoding="utf-8")
    assert "assert " in block(page, "python")
    exec(block(page, "python"), {})


@pytest.mark.parametrize(
    "name", ["audiences", "broker", "consent", "library", "own-ui", "packs", "records", "routing", "rules", "shell"]
)
def test_all_of_a_pages_examples_run_in_order(tmp_path, monkeypatch, name):
    """Each runs under the last whole policy above it, which is one that gives its `version`."""
    monkeypatch.chdir(tmp_path)
    page, names = f"docs/{name}.md", {}
    assert "assert " in block(page, "python")
    for language, text in FENCED.findall(read(page)):
        if language == "toml" and "version" in tomllib.loads(text):
            Path("sayso.toml").write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page, "exec"), names)


def test_each_rule_has_an_example_that_it_stops():
    sections = dict(re.findall(r"^### ([a-z-]+)\n(.*?)(?=^##)", read("docs/rules.md"), re.MULTILINE | re.DOTALL))
    assert [rule.name for rule in RULES if not re.search(f'assert .*"{rule.name}"', sections[rule.name])] == []


def test_each_reason_that_the_manual_explains_is_one_that_sayso_gives():
    said = [english for name in ("reason", "shell", "target") for english, _ in catalogue.topic(name).values()]
    quoted = re.findall(r"^> (.+)", read("docs/why-did-it-ask.md"), re.MULTILINE)
    assert quoted
    assert [each for each in quoted if not any(each in english for english in said)] == []


@pytest.mark.parametrize("page", [page for page in MANUAL if "```toml" in read(page)])
def test_every_policy_on_a_page_loads(monkeypatch, page):
    """A fragment may leave out `version`. A block with none of a policy's keys is another program's settings."""
    for text in (text for language, text in FENCED.findall(read(page)) if language == "toml"):
        keys = tomllib.loads(text).keys()
        for variable in re.findall(r'"env:(\w+)"', text):
            monkeypatch.setenv(variable, "0123456789abcdef")
        if not keys.isdisjoint(PolicyFile.model_fields):
            Guard(text if "version" in keys else f"version = 1\n{text}", name=page)


@cache
def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_between_pages_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *(ROOT / page for page in MANUAL)]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_table_of_effects_is_the_one_in_the_code():
    rows = [f"| `{each.name}` | {each.does} | {each.runs_unasked_when} |\n" for each in EFFECTS.values()]
    table = "| `effect` | The tool | Runs unasked when |\n|---|---|---|\n" + "".join(rows)
    assert table + "\n" in read("docs/policy.md"), f"paste in:\n{table}"
    assert list(EFFECTS) == list(get_args(EffectName))
