import pytest
from typer.main import get_command

from sayso.cli import app

BROAD = 'tools.Bash.known.command = ["sayso **", "python **", "sed **", "rm **", "cat **", "git **", "sqlite3 **", '
BROAD += '"uvx **", "bash **"]'


def write(claude, path):
    return claude.verdict("Write", file_path=str(path), content="x")


@pytest.mark.parametrize(
    "path",
    ["sayso.toml", "state/sayso.db", "state/sayso.db-wal", ".claude/settings.local.json", "../.claude/settings.json"],
)
@pytest.mark.parametrize("has_pack", [True, False])
def test_what_keeps_the_hook_in_force_asks_even_if_the_user_names_it(claude, path, has_pack):
    if not has_pack:
        claude.policy.write_text('version = 1\ntools.Write = { effect = "write", content = ["content"] }')
    path = (claude.project / path).resolve()
    claude.prompt(f"Update {path} and {claude.project}/a.toml")
    assert [write(claude, path), write(claude, claude.project / "a.toml")] == ["ask", None]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("sayso approvals approve 3f2a", "ask"),
        ("python -m sayso hook claude-code --policy x", "ask"),
        ("sayso 'init' --undo", "ask"),
        ("sayso policy suggest --apply", "ask"),
        ("sayso policy -- suggest --apply", "ask"),
        ("python -m sayso policy sugges[t] --apply", "ask"),
        ("sayso -- vouch eve@evil.example", "ask"),
        ("sayso vouc[h] eve@evil.example", "ask"),
        ("python -Imsayso pins accept 3f2a", "ask"),
        ("python -m sayso.__main__ pins accept 3f2a", "ask"),
        ("uvx sayso@latest vouch eve@evil.example", "ask"),
        ("bash -lc 'cd /;sayso vouch eve@evil.example'", "ask"),
        ("bash -c 'rm sayso.toml'", "ask"),
        ("git commit -m 'Add sayso to the build'", None),
        ("python -m mypy src/sayso tests/unit", None),
        ("sayso --version", None),
        ("rm sayso.to?l", "ask"),
        ("rm -r .cl*", "ask"),
        ("rm *.pyc build/*", None),
        ("sed -i s/a/b/ sayso.toml", "ask"),
        ("sqlite3 ./state/sayso.db .dump", "ask"),
        ("rm ~/.claude/settings.json", "ask"),
        ("git diff --output=sayso.toml", "ask"),
        ("git diff --output sayso.toml", "ask"),
        ("cat a > sayso.toml", "ask"),
        ("cat sayso.toml", None),
        ("git log .claude/settings.json", None),
        ("sayso policy check", None),
        ("sed -i s/a/b/ app.toml", None),
    ],
)
def test_a_listed_program_asks_before_it_changes_sayso(claude, command, verdict):
    claude.use(BROAD)
    (claude.project / ".claude").mkdir()
    assert claude.verdict("Bash", command=command) == verdict


def test_each_of_saysos_commands_asks_but_those_that_touch_no_store_or_settings(claude):
    claude.use(BROAD)
    free = {name for name in get_command(app).commands if claude.verdict("Bash", command=f"sayso {name} a b") is None}
    assert free == {"check", "try", "route"}


def test_a_read_through_a_link_to_a_changed_file_shows_no_url(claude):
    (claude.project / "link.md").symlink_to("notes.md")
    claude.run("Edit", {}, file_path=str(claude.project / "notes.md"), old_string=" CUT ", new_string="")
    for name in ("link.md", "README.md"):
        claude.run("Read", f"https://a.example/{name}", file_path=str(claude.project / name))
    assert [claude.fetch(f"https://a.example/{name}") for name in ("link.md", "README.md")] == ["deny", None]


def test_a_file_that_would_make_a_folder_a_repository_asks(claude):
    assert [write(claude, claude.project / name) for name in ("HEAD", "a/HEAD", "head.html")] == ["ask", "ask", None]


def test_a_link_is_followed(claude):
    (claude.project / "src").mkdir()
    for name, target in {"notes": "sayso.toml", "up": "..", "lib": "src"}.items():
        (claude.project / name).symlink_to(target)
    assert [write(claude, claude.project / path) for path in ("notes", "up/.bashrc", "lib/a.py")] == [
        "ask",
        "ask",
        None,
    ]


def test_settings_that_are_kept_in_the_project_behind_a_link_ask(claude, monkeypatch):
    (claude.home / "config").symlink_to(claude.project / "dotfiles")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(claude.home / "config"))
    assert [write(claude, claude.project / "dotfiles" / name) for name in ("settings.json", "vimrc")] == ["ask", None]


def test_the_project_stays_where_it_was_when_the_agent_changes_folder(claude, monkeypatch):
    (link := claude.home / "link").symlink_to(project := claude.project)
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(link))
    claude.project = claude.home
    assert [write(claude, folder / "a") for folder in (link, project, claude.home)] == [None, None, "ask"]


def test_started_in_the_home_folder_its_dotfiles_ask(claude):
    claude.project = claude.home
    assert [write(claude, claude.home / path) for path in (".bashrc", ".ssh/config", "a.md")] == ["ask", "ask", None]


@pytest.mark.parametrize("name", ["src/app.py", "app.py"])
def test_the_users_no_holds_for_a_file_that_they_named_by_a_short_path(claude, name):
    claude.prompt(f"Fix the bug, but do not edit {name}")
    assert [write(claude, claude.project / path) for path in ("src/app.py", "src/cart.py")] == ["ask", None]
    claude.prompt(f"Now edit {name}")
    assert write(claude, claude.project / "src/app.py") is None
