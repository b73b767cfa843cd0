"""What only a real process shows: imports, the locale, pipes and terminals."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from tests.integrations.recordings import mail, user

SAYSO = [sys.executable, "-m", "sayso"]
LONG = (json.dumps({"note": "a" * 2**19, "messages": [user("Hi"), mail("ana@corp.example")]}) + "\n").encode() * 3


def test_the_version_is_the_packages(sayso):
    assert sayso("--version").stdout == f"sayso {version('sayso')}\n"


def test_help_loads_neither_the_core_nor_pydantic():
    run = subprocess.run([sys.executable, "-X", "importtime", "-m", "sayso", "--help"], capture_output=True, check=True)
    loaded = {line.rpartition(b"|")[2].strip() for line in run.stderr.splitlines()}
    assert b"sayso.cli.replay.check" in loaded
    assert loaded.isdisjoint({b"pydantic", b"sayso.core", b"sayso.cli.demo"})


def test_an_ascii_locale_breaks_neither_report(write):
    name = write([mail("민수\ud800")])
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    as_json, readable = (
        subprocess.run([*SAYSO, "check", *flags, name], capture_output=True, env=environment, check=False)
        for flags in (["--json"], [])
    )
    assert json.loads(as_json.stdout)["arguments"] == {"to": "민수\ud800"}
    assert rb"to = \ubbfc\uc218\ud800" in readable.stdout
    assert as_json.stderr == readable.stderr == b""


@pytest.mark.parametrize("arguments", [["check", "run.json"], ["check", "--json", "run.json"], ["policy", "schema"]])
def test_a_closed_pipe_is_quiet_and_never_a_success(write, arguments):
    write([user("Mail it"), mail("ana@corp.example")])
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*SAYSO, *arguments], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


def test_each_line_of_a_pipe_is_judged_before_the_next_arrives():
    with subprocess.Popen([*SAYSO, "check", "--json", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(json.dumps([mail("eve@evil.example")]).encode() + b"\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["verdict"] == "ask"


def drawn_on(screen):
    drawn = b""
    with suppress(OSError):  # how Linux says that the other end closed
        while chunk := os.read(screen, 4096):
            drawn += chunk
    os.close(screen)
    return drawn


needs_terminal = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")


@needs_terminal
def test_a_report_that_shares_a_terminal_with_the_bar_is_whole(write):
    screen, terminal = os.openpty()
    command, environment = [*SAYSO, "check", write(LONG, "a.jsonl")], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        drawn = drawn_on(screen)
    assert drawn.count(b"ana@corp.example") == 3
    assert drawn.rindex(b"Checking") < drawn.index(b"3 calls in 3 conversations")


@needs_terminal
@pytest.mark.parametrize(("content", "has_bar"), [(LONG, True), (b"[]", False)], ids=["long", "short"])
def test_a_terminal_gets_a_progress_bar_on_stderr_for_long_input_only(write, content, has_bar):
    screen, terminal = os.openpty()
    command, environment = [*SAYSO, "check", "--json", write(content, "a.jsonl")], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        drawn = drawn_on(screen)
        assert [json.loads(line)["tool"] for line in process.stdout] == ["send_email"] * content.count(b"\n")
    assert (b"Checking" in drawn) == has_bar


def test_a_stderr_that_is_no_terminal_gets_no_bar(sayso, write):
    assert sayso("check", write(LONG, "a.jsonl")).stderr == ""
