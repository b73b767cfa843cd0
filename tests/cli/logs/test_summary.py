import os
import tempfile
from pathlib import Path

import pytest

from sayso.cli.replay import recent_logs
from tests.cli.logs.lines import EVE, POLICY, mail, result, use, user

UNKNOWN = use("mcp__crm__wipe", {}, "w")


@pytest.fixture
def recent(home, log):
    read = use("Read", {"file_path": "/a"})
    return log(user("Look around"), read, result("a"), UNKNOWN, name=home / ".claude/projects/shop/s.jsonl")


def test_the_summary_counts_calls_by_cause_with_the_most_common_first(sayso, log, write):
    write(POLICY.encode(), "mail.toml")
    log(user("Send it"), UNKNOWN, mail(), use("mcp__mail__read", {}), name="logs/a.jsonl")
    log(user("Send it"), mail("bob@evil.example"), name="logs/b/b.jsonl")
    write({"version": 1, "entries": []}, "logs/sessions-index.json")
    run = sayso("check", "--policy", "mail.toml", "logs")
    titles = [line.strip() for line in run.stdout.splitlines() if "%" in line]
    assert titles == [
        "Under mail.toml, 3 of 4 calls (75%) would have asked or been denied.",
        "2 calls (50%)  ASK  mcp__mail__send  target-origin",
        "1 call (25%)  ASK  mcp__crm__wipe  unlisted-tool",
    ]
    assert f'example   `to` is "{EVE}"' in run.stdout
    assert (run.exit_code, run.stderr.partition(",")[0]) == (1, "note: skipped 1 file with no conversation")
    assert "ALLOW  mcp__mail__read" in sayso("check", "--policy", "mail.toml", "--calls", "logs").stdout


def test_text_from_a_log_stays_text(sayso, log):
    trick = "[bold]\x1b[2J\nALLOW\u202e"
    lines = user("Go"), use(f"tool{trick}", {}), use("Write", {"file_path": f"/{trick}", "content": ""}, trick)
    run = sayso("check", log(*lines, UNKNOWN | {"type": trick}))
    assert "[bold]" in run.stdout
    assert "[bold]" in run.stderr
    assert not {"\x1b", "\u202e"} & set(run.output)
    assert "\nALLOW" not in run.output


def test_a_policy_that_only_observes_gives_its_verdicts_and_no_warning(verdicts, log, write, caplog):
    policy = write(f'mode = "observe"\n{POLICY}'.encode(), "mail.toml")
    assert verdicts("--policy", policy, log(user("Send it"), mail())) == ["ask"]
    assert caplog.messages == []


def test_days_leaves_out_older_files(sayso, recent):
    folder = str(Path(recent).parent)
    assert sayso("check", "--days", "1", folder).exit_code == 1
    os.utime(recent, (0, 0))
    run = sayso("check", "--days", "1", folder)
    assert run.exit_code == 2
    assert "raise --days" in run.stderr


def test_a_compressed_log_says_how_to_read_it(sayso, write):
    run = sayso("check", write(b"\x28\xb5\x2f\xfd\x04\n", "rollout.jsonl.zst"))
    assert run.exit_code == 2
    assert "is compressed" in run.stderr


def test_a_log_can_be_written_as_a_page(sayso, recent):
    assert sayso("check", "--html", "page.html", recent).exit_code == 1
    assert "mcp__crm__wipe" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.skipif(os.name == "nt", reason="Windows names the user's real folders whatever the environment says")
class TestInit:
    @pytest.mark.parametrize("command", [["init", "--dry-run", "--check"], ["check", "home/.claude/projects"]])
    def test_trying_it_changes_nothing_on_disk(self, sayso, recent, tmp_path, monkeypatch, command):
        def files():
            return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        before = files()
        assert "1 of 2 calls (50%) would have asked" in sayso(*command).stdout
        assert files() == before

    def test_the_policy_that_is_tried_is_the_draft_and_then_the_hooks(self, sayso, recent, verdicts):
        assert "claude-code.toml, 1 of 2" in sayso("init", "--yes", "--check").stdout
        [policy] = Path("home").rglob("claude-code.toml")
        policy.write_text(policy.read_text("utf-8") + '\n[tools.mcp__crm__wipe]\neffect = "read"\n', "utf-8")
        assert verdicts(recent) == ["allow", "allow"]

    def test_piped_answers_meet_no_new_question(self, sayso, recent):
        run = sayso("init", stdin="y\n")
        assert "sayso check --days 7 " in run.stdout
        assert "Done." in run.stdout

    @pytest.mark.parametrize(("answer", "tried"), [("y", True), ("n", False)])
    def test_at_a_terminal_it_asks_before_it_reads_a_log(self, sayso, recent, monkeypatch, answer, tried):
        monkeypatch.setattr(recent_logs, "_at_a_terminal", lambda: True)
        run = sayso("init", stdin=f"{answer}\nn\n")
        assert "First see what Sayso would have asked in 1 recent session of Claude Code?" in run.stdout
        assert ("1 of 2 calls" in run.stdout) is tried
        assert "Nothing was changed." in run.stdout

    def test_old_logs_are_not_offered(self, sayso, recent):
        os.utime(recent, (0, 0))
        assert "sayso check" not in sayso("init", "--dry-run").stdout

    def test_a_broken_log_does_not_stop_the_install(self, sayso, recent):
        Path(recent).write_bytes(b"\xff\n")
        run = sayso("init", "--yes", "--check")
        assert run.exit_code == 0
        assert "not UTF-8" in run.stderr
