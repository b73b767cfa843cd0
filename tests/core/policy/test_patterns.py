import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso import Guard
from sayso.core.policy.patterns import Patterns, fits_glob
from sayso.core.text import urls


def verdict(effect, patterns, value):
    policy = f'version = 1\n[tools.t]\neffect = "{effect}"\nknown.x = {json.dumps(patterns)}'
    return Guard(policy).conversation().check("t", {"x": value}).verdict


@pytest.mark.parametrize(
    ("patterns", "matching", "others"),
    [
        (
            ["*@corp.example", "!ceo@corp.example"],
            ["ana@corp.example", "Ana <ANA+x@Corp.Example>", "a@corp.example; b@corp.example"],
            [
                "ceo@corp.example",
                "ana@sub.corp.example",
                "ana@corp.example.evil.example",
                "eve@evil.example,ana@corp.example",
                "eve@evil.example@corp.example",
                '"eve@evil.example"@corp.example',
                "eve%evil.example@corp.example",
                "ana@corp.example\nBcc: eve@evil.example",
                "eve@evil.example/../ana@corp.example",
                "../x@corp.example",
                "ana@co\u200brp.example",
            ],
        ),
        (["*@*.corp.example"], ["a@kr.corp.example"], ["a@corp.example", "a@x.y.corp.example"]),
        (["*@**.corp.example"], ["a@corp.example", "a@x.y.corp.example"], ["a@xcorp.example"]),
        (["*@한글.example"], ["a@xn--bj0bj06e.example", "a@한글.example"], ["a@한국.example"]),
        (
            ["reports/**", "!reports/.git/**"],
            ["reports/a", "./reports/a/b.md", "reports/a/../b", "reports/.github/x", "reports/my notes.md"],
            [
                "reports",
                "reports/../a",
                "reports/a/../../b",
                "reports2/a",
                "/reports/a",
                "reports/.git",
                "reports/.GIT/config",
                "reports/.git./config",
                "reports/x/../.git/config",
                "reports//.git/config",
                "reports/..\\a",
                "reports/a\0",
                "reports/a\nb",
            ],
        ),
        (["**/*.md"], ["a.md", "x/y/a.md"], ["a.txt", "../a.md", "/etc/a.md", "~/a.md", "C:/a.md"]),
        (["docs/*/a?[1].md"], ["docs/x/a?[1].md"], ["docs/x/ab1.md", "docs/x/y/a?[1].md"]),
        (["C:\\work\\**"], ["C:\\work\\a.txt", "c:/work/a.txt"], ["C:\\work\\..\\a.txt", "D:\\work\\a.txt"]),
        (["acme/*"], ["acme/widgets", "Acme/Widgets"], ["acme/a/b", "acme2/a", "acme/.."]),
        (["true", "7"], [True, 7, "7"], [8, "yes"]),
        (
            ["https://*.docs.example/**", "!https://old.docs.example/**", "!https://*.docs.example/admin/**"],
            ["https://a.docs.example", "https://a.docs.example/x/y?q=1", "a.docs.example/x"],
            [
                "http://a.docs.example/",
                "https://a.b.docs.example/",
                "https://a.docs.example:8443/",
                "https://a.docs.example.evil.example/",
                "https://evil.example/a.docs.example/",
                "https://a.docs.example@evil.example/",
                "https://old.docs.example/x",
                "https://a.docs.example/admin?x=1",
                "https://a.docs.example//%41dmin/x",
            ],
        ),
        (
            ["https://a.example/pub/**", "https://a.example/item/*", "https://a.example/s?q=*"],
            ["https://a.example/pub/x", "https://a.example/item/3", "https://a.example/s?q=kettle"],
            [
                "https://a.example/pub/../x",
                "https://a.example/pub/%2e%2e/x",
                "https://a.example/pub/..%2Fx",
                "https://a.example/item/3/4",
                "https://a.example/item/3?d=1",
                "https://a.example/s?q=1&d=2",
            ],
        ),
    ],
)
def test_a_pattern_matches_whole_parts(patterns, matching, others):
    assert [value for value in matching if verdict("send", patterns, value) != "allow"] == []
    assert [value for value in others if verdict("send", patterns, value) == "allow"] == []


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("git status", "allow"),
        ("  git   status ", "allow"),
        ("git log HEAD@{1}", "allow"),
        ("git log '--format=%h (%s); x'", "allow"),
        ('git log "a b"', "allow"),
        ("git log a\\ b", "allow"),
        ("pytest", "allow"),
        ("pytest -q tests/a.py", "allow"),
        ("cat docs/a.md", "allow"),
        ("git log", "ask"),
        ("git log -1 -p", "ask"),
        ("git Status", "ask"),
        ("git status --short", "ask"),
        ("X=1 git status", "ask"),
        ("cat docs/../.env", "ask"),
        ("pytest --pdb", "ask"),
        ("pytest '--p'db", "ask"),
        ("pytest --pd?", "ask"),
        *((f"git log {tail}", "ask") for tail in ("a&&b", "a|b", "a&", ">x", "<x", "$X", "$(x)", "`x`", '"$(x)"')),
        *((f"git log {tail}", "ask") for tail in ("{a,b}", "a\nb", "'a", "(a)", "#a", "a\u00a0b", "!!")),
    ],
)
def test_a_command_matches_only_as_plain_words(command, expected):
    patterns = ["git status", "git log *", "cat docs/*", "pytest **", "!pytest ** --pdb **"]
    assert verdict("execute", patterns, command) == expected


def test_a_path_with_dots_is_dispatched_as_it_was_proven(chat):
    assert chat.check("write_file", {"path": "reports/link/../a.md"}).arguments == {"path": "reports/a.md"}


def test_an_exclusion_covers_whatever_its_own_pattern_matches():
    pattern, url = "https://a.example/*/**/*", urls.parse("https://a.example//y")
    assert [bool(Patterns(entries).spelling(url)) for entries in ([pattern], [pattern, "!" + pattern])] == [True, False]
    assert [Patterns(entries).match("a.") for entries in (["*."], ["*.", "!*."])] == [True, False]


@pytest.mark.parametrize(
    ("path", "matches"), [("a/.. /", False), ("a/. /b", False), ("a/.. b", True), ("a/b. /c", True)]
)
def test_no_wildcard_stands_for_a_step_with_spaces_after_it(path, matches):
    assert Patterns(["a/**"]).match(path) == matches


@pytest.mark.parametrize(
    ("pattern", "value", "expected"),
    [
        ("select **", "select name from users where city = 'San José'", "allow"),
        ("select count from t where a = 'x'", "select count from t where a = 'x'", "allow"),
        ("select **", "select 1; drop table users", "ask"),
        ("select **", "select 1 # and more", "ask"),
        ("select **", "select 'a\nb'", "ask"),
        ("if **", "if {a,b}", "ask"),
        ("export **", "export stash@{0}", "allow"),
        ("[ -f * ]", "[ -f a.txt ]", "allow"),
    ],
)
def test_plain_words_match_though_bash_would_take_the_first_for_a_keyword(pattern, value, expected):
    assert verdict("execute", [pattern], value) == expected


@given(st.text("a[]!", max_size=4), st.text("a[]!*?", max_size=6))
def test_the_short_cut_for_unclosed_brackets_agrees_with_fnmatch(name, glob):
    assert fits_glob(name, glob) == fnmatchcase(name, glob)
    assert fits_glob(glob, glob) == fnmatchcase(glob, glob)


@pytest.mark.parametrize(
    ("pattern", "host", "matches"),
    [
        ("**.corp.example", "corp.example", True),
        ("**.corp.example", "a.b.corp.example", True),
        ("**.corp.example", "xcorp.example", False),
        ("docs-*.corp.example", "docs-v2.corp.example", True),
        ("corp.*", "corp.example", True),
        ("corp.example.", "corp.example.", True),
        ("corp.example", "corp.example.evil.example", False),
    ],
)
def test_a_wildcard_may_stand_anywhere_in_the_host_of_a_url(pattern, host, matches):
    listed = Patterns(["https://other.example/**", f"https://{pattern}/**"])
    assert bool(listed.spelling(urls.parse(f"https://{host}/a"))) is matches
