"""The hook as Claude Code runs it: a process for each event."""

import json
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import grimp
import pytest

import sayso
from sayso.integrations.hooks import AGENTS, event_process, warm_process
from sayso.integrations.hooks.claude_code import hook
from tests.hook_processes import answers, kill, runtime_folder, until, warm_processes

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs Unix sockets and signals")
MAKE = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "1"}


class Hook:
    def __init__(self, claude, runtime, **environment):
        self.claude, self.runtime = claude, runtime
        self.environment = {"XDG_RUNTIME_DIR": str(runtime), "SAYSO_HOOK_IDLE": "900"} | environment

    def start(self, *flags, **environment):
        command = [sys.executable, *flags, "-m", "sayso", "hook", "claude-code", "--policy", self.claude.policy]
        environment = os.environ | {"SAYSO_STORE": str(self.claude.store)} | self.environment | environment
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, env=environment, cwd=self.claude.project, **pipes)

    def run(self, event=None, *flags, **environment):
        process = self.start(*flags, **environment)
        out, err = process.communicate(self.claude.event("PreToolUse", **MAKE) if event is None else event, 60)
        return process.returncode, out and json.loads(out)["hookSpecificOutput"]["permissionDecision"], err.decode()

    def warm_up(self):
        before = warm_processes(self.runtime)
        assert self.run() == (0, "ask", "")
        return self.started_since(before)

    def started_since(self, before):
        address, pid = until(lambda: warm_processes(self.runtime).items() - before.items()).pop()
        until(lambda: answers(address))
        return address, pid


@pytest.fixture(scope="module")
def shared_runtime():
    with runtime_folder() as folder:
        yield folder


@pytest.fixture
def served(claude, shared_runtime):
    process = Hook(claude, shared_runtime)
    if not warm_processes(shared_runtime):
        process.warm_up()
    return process


@pytest.fixture
def alone(claude):
    with runtime_folder() as folder:
        yield Hook(claude, folder)


def test_with_a_warm_process_the_hook_loads_only_the_standard_library(served):
    status, verdict, imports = served.run(None, "-X", "importtime")
    assert (status, verdict) == (0, "ask")
    assert "hooks.event_process" in imports
    loaded = {line.rpartition("|")[2].strip() for line in imports.partition("| runpy\n")[2].splitlines()}
    assert "_socket" in loaded
    slow = ("typer", "pydantic", "sqlalchemy", "sayso.core", "typing", "re", "enum", "argparse", "socket", "hashlib")
    assert loaded.isdisjoint(slow)
    assert {path.parent.stat().st_mode & 0o777 for path in warm_processes(served.runtime)} == {0o700}


def test_a_cold_hook_loads_nothing_that_only_a_person_needs(alone):
    status, verdict, imports = alone.run(None, "-X", "importtime", SAYSO_HOOK_IDLE="0")
    assert (status, verdict, "sayso.broker.calls.gate" in imports) == (0, "ask", True)
    assert [
        name for name in ("broker.sources", "audit.erasure", "sayso.advice", "sayso.cli", "alembic") if name in imports
    ] == []


def test_each_event_has_the_callers_policy_environment_and_store(served, claude, tmp_path):
    claude.use('tools.Bash.known.command = ["make"]')
    assert served.run() == (0, b"", "")
    claude.policy.write_text(claude.policy.read_text().replace("literal:sk-0123456789abcdef", "env:KEY"))
    assert [served.run(KEY=value)[:2] for value in ("make", "other")] == [(0, "deny"), (0, b"")]
    assert "KEY is not set" in served.run()[2]
    shutil.rmtree(claude.store.parent)
    for store in (claude.store, tmp_path / "other.db"):
        assert served.run(KEY="other", SAYSO_STORE=str(store))[0] == 0
        assert store.exists()


def workers(pid):
    if not (listed := Path(f"/proc/{pid}/task/{pid}/children")).exists():
        pytest.skip("this system does not list a process's children")
    return {int(each) for each in listed.read_text().split()}


def test_one_worker_answers_for_several_projects_each_by_its_own_folder_and_settings(served, claude):
    (pid,), other = warm_processes(served.runtime).values(), claude.home / "other"
    (other / ".claude").mkdir(parents=True)
    edit = claude.event("PreToolUse", tool_name="Write", tool_input={"file_path": str(other / "a"), "content": ""})
    make = claude.event("PreToolUse", **MAKE, cwd=str(other))
    assert served.run()[1] == "ask"
    before, there = workers(pid), {"CLAUDE_PROJECT_DIR": str(other)}
    assert [served.run(edit, **there)[1], served.run(edit)[1], served.run(make, **there)[1]] == [b"", "ask", "ask"]
    (other / ".claude" / "settings.local.json").write_text('{"permissions": {"allow": ["Bash(make)"]}}')
    assert [served.run(make, **there)[1], served.run()[1]] == [b"", "ask"]
    assert workers(pid) <= before


def with_its_worker_killed(served, event):
    """The hook's exit status, output and errors."""
    ((address, pid),), claude = warm_processes(served.runtime).items(), served.claude
    with closing(sqlite3.connect(claude.store, isolation_level=None)) as other, served.start() as process:
        other.execute("BEGIN IMMEDIATE")
        with process.stdin:
            process.stdin.write(event)
        in_project = claude.project.resolve()
        (busy,) = until(
            lambda: [each for each in workers(pid) if os.path.realpath(f"/proc/{each}/cwd") == str(in_project)]
        )
        with ExitStack() as callers:
            before = workers(pid)
            while not workers(pid) - before:  # one that is forked meanwhile must not keep the hook's connection open
                caller = callers.enter_context(socket.socket(socket.AF_UNIX))
                caller.connect(str(address))
                assert caller.recv(1) == warm_process.READY
            os.kill(busy, signal.SIGKILL)
            other.execute("ROLLBACK")
            return process.wait(30), process.stdout.read(), process.stderr.read()


def test_a_worker_that_is_killed_in_an_event_blocks_it_and_is_replaced(served, claude):
    claude.prompt("Hello")
    status, _, errors = with_its_worker_killed(served, claude.event("PreToolUse", **MAKE))
    assert (status, b"ended without an answer" in errors) == (2, True)
    assert served.run() == (0, "ask", "")


def test_a_turn_whose_end_cannot_be_blocked_again_shows_its_question_though_the_worker_is_killed(served, claude):
    claude.prompt("Hello")
    claude.send("PreSkillShellCommand", tool_name="Bash", tool_input={"command": "./deploy.sh"})
    assert claude.printed("Stop", last_assistant_message="It is held.")  # on record as asked, and lost on the way
    again = claude.event("Stop", last_assistant_message="Was that all?", stop_hook_active=True)
    status, printed, _ = with_its_worker_killed(served, again)
    assert (status, b"./deploy.sh" in printed) == (0, True)


def test_between_events_the_store_is_one_closed_file(served, claude):
    assert served.run() == (0, "ask", "")
    until(lambda: list(claude.store.parent.iterdir()) == [claude.store])


@pytest.mark.parametrize(
    "arguments", [[], ["--policy"], ["--policy", "--store"], ["--policy", "a", "--store"], ["--store", "a"]]
)
def test_a_mistake_in_the_options_blocks(arguments):
    with pytest.raises(SystemExit, match="2"):
        event_process._options("claude-code", arguments)


def test_the_options_may_come_in_any_order_and_spelling():
    for line in ("--policy a --store b", "--store b --policy a", "--policy=a --store=b"):
        assert event_process._options("claude-code", line.split()) == ("a", "b")


def test_every_module_that_a_hook_can_import_is_watched_for_changes():
    graph, hooks = grimp.build_graph("sayso", cache_dir=None), "sayso.integrations.hooks"
    modules = graph.find_upstream_modules(hooks, as_package=True) | graph.find_descendants(hooks)
    files = (Path(path).relative_to(Path(sayso.__file__).parents[1]) for path, _, _ in warm_process._sources())
    watched = {".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files}
    assert "sayso.core.rules" in modules
    assert modules - watched == set()


def test_a_changed_pack_gets_a_process_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setattr(warm_process, "_PACKAGE", str(tmp_path))
    for name in warm_process._LOADED:
        (tmp_path / name).mkdir(parents=True)
    (pack := tmp_path / "packs" / "web.toml").write_text("")
    before = warm_process._code()
    assert warm_process._code() == before
    pack.write_text("version = 1")
    assert warm_process._code() != before


def test_events_side_by_side_are_each_answered(served, claude):
    processes = [served.start() for _ in range(6)]
    for number, process in enumerate(processes):
        with process.stdin:
            process.stdin.write(claude.event("PreToolUse", **MAKE | {"tool_use_id": str(number)}))
    for process in processes:
        with process:
            assert b'"ask"' in process.stdout.read()


@pytest.mark.parametrize("idle", ["60", "0"])
def test_input_is_utf_8_whatever_the_locale(served, claude, idle):
    locale = {"LC_ALL": "C", "PYTHONIOENCODING": "ascii", "SAYSO_HOOK_IDLE": idle}
    locale |= {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"} if idle == "0" else {}
    prompt = claude.event("UserPromptSubmit", prompt="ana@corp.example 말고 bo@corp.example에게 보내줘")
    assert served.run(b"\xef\xbb\xbf" + prompt, **locale) == (0, b"", "")
    assert [claude.mail("bo@corp.example"), claude.mail("ana@corp.example")] == [None, "ask"]


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (b"", "not valid JSON"),
        (b"[" * 100_000, "nested"),
        (b"[]", "must be a JSON object"),
        (b'{"a": "\xff"}', "not UTF-8"),
        (b'{"hook_event_name": "pre_tool_use"}', "not one that this release knows"),
        (b"{}", "`hook_event_name`"),
        (b'{"hook_event_name": "PreToolUse"}', "`session_id`"),
        (b'{"hook_event_name": "PreToolUse", "session_id": "s"}', "`tool_name`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_event_that_cannot_be_read_blocks(served, event, cause):
    status, verdict, message = served.run(event)
    assert (status, verdict, cause in message, "Traceback" in message) == (2, b"", True, False)


def test_a_broken_policy_store_or_setting_blocks_but_cannot_keep_the_model_from_stopping(served, claude):
    assert served.run(SAYSO_STORE=str(claude.policy))[0] == 2
    assert served.run(SAYSO_HOOK_DEADLINE="600")[0] == 2
    claude.use("nonsense = 1")
    status, _, message = served.run()
    assert (status, "nonsense: unknown key" in message) == (2, True)
    assert [served.run(claude.event("Stop", stop_hook_active=again))[0] for again in (False, True)] == [2, 0]


def test_an_error_of_ours_blocks_and_is_not_quoted(claude, monkeypatch):
    monkeypatch.setattr("sayso.core.judge.decide", lambda case: {}["private"])
    status, text = hook.answer(str(claude.policy), str(claude.store), claude.event("PreToolUse", **MAKE))
    assert (status, "KeyError" in text, "private" in text) == (2, True, False)


@pytest.mark.parametrize("idle", ["60", "0"])
def test_a_locked_store_blocks_at_the_deadline(served, claude, idle):
    claude.prompt("Hello")
    with closing(sqlite3.connect(claude.store, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        status, _, message = served.run(SAYSO_HOOK_DEADLINE="2", SAYSO_HOOK_IDLE=idle)
    assert (status, "no answer within 2 seconds" in message) == (2, True)


def test_input_that_never_ends_blocks_at_the_deadline(served):
    with served.start(SAYSO_HOOK_DEADLINE="0.2") as process:
        assert process.wait(30) == 2


def test_a_warm_process_that_is_stuck_or_killed_is_done_without(alone):
    address, pid = alone.warm_up()
    os.kill(pid, signal.SIGSTOP)
    assert alone.run(SAYSO_HOOK_DEADLINE="50") == (0, "ask", "")  # it waits a quarter of that for the stuck one
    kill(address, pid)
    assert alone.warm_up()[1] != pid


def test_changed_code_gets_a_process_of_its_own_and_an_idle_one_exits(alone, tmp_path):
    copy = shutil.copytree(Path(sayso.__file__).parent, tmp_path / "lib" / "sayso")
    alone.environment["PYTHONPATH"] = str(copy.parent)
    old, old_pid = alone.warm_up()
    with (copy / "core" / "rules.py").open("a") as rules:
        for table in ("RULES", "FOR_PARTS"):
            rules.write(f"\n{table} = tuple(rule._replace(verdict='deny') for rule in {table})\n")
    assert alone.run() == (0, "deny", "")
    new, pid = alone.started_since({old: old_pid})
    assert new != old
    assert alone.run() == (0, "deny", "")
    until(lambda: not old.exists())

    # A killed process leaves its socket behind, and only one that starts in its place and then exits removes it.
    kill(new, pid)
    assert new.exists()
    assert alone.run(SAYSO_HOOK_IDLE="0.1") == (0, "deny", "")
    until(lambda: not list(new.parent.iterdir()))


@pytest.mark.parametrize("flaw", ["open", "link", "parent", "long"])
def test_a_folder_that_others_can_reach_or_a_socket_cannot_be_in_is_not_used(monkeypatch, flaw):
    with runtime_folder() as runtime:
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime))
        folder = Path(warm_process.address()).parent
        if flaw == "link":
            folder.symlink_to(folder.rename(runtime / "elsewhere"))
        elif flaw == "long":
            (runtime / ("a" * 90)).mkdir()
            monkeypatch.setenv("XDG_RUNTIME_DIR", str(runtime / ("a" * 90)))
        else:
            (folder if flaw == "open" else runtime).chmod(0o777)
        assert (
            warm_process.ask(AGENTS["claude-code"], "sayso.toml", None, b"{}", 1, 1) is warm_process.address() is None
        )
