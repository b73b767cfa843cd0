"""What one call of Claude Code's hook costs, as a whole process, against starting Python. The store is SQLite."""

import argparse
import json
import os
import subprocess
import sys
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks import markdown
from benchmarks.targets import Target, conclude
from benchmarks.timing import pages
from sayso.integrations.hooks.claude_code import hook
from sayso.integrations.setup.installer import SAYSO
from tests.hook_processes import runtime_folder, until, warm_processes

ROUNDS, RESULTS = 21, 1000
COMPOUND = "git log --oneline | head -5 && grep -rn foo src"
_numbers = count()


def _events(folder: Path) -> dict[str, bytes]:
    """A new read and its result, an edit, a command that asks, one that passes, and a prompt."""
    number = next(_numbers)
    read = {"tool_name": "Read", "tool_input": {"file_path": f"{folder}/{number}.md"}, "tool_use_id": f"read{number}"}
    edit = {"file_path": f"{folder}/{number}.md", "old_string": "a", "new_string": "b"}
    before = {"hook_event_name": "PreToolUse", "tool_use_id": f"call{number}"}
    response = {"type": "text", "file": {"content": pages.prose(number) + pages.html(number)}}
    events = {
        "Before a read": read | {"hook_event_name": "PreToolUse"},
        "After it": read | {"hook_event_name": "PostToolUse", "tool_response": response},
        "Before an edit": before | {"tool_name": "Edit", "tool_input": edit},
        "A command that asks": before
        | {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": f"c{number}"},
        "A compound command that passes": before
        | {"tool_name": "Bash", "tool_input": {"command": COMPOUND}, "tool_use_id": f"d{number}"},
        "A prompt": {"hook_event_name": "UserPromptSubmit", "prompt": f"Now fix the typo in {number}.md"},
    }
    return {name: json.dumps(each | {"session_id": "s", "cwd": str(folder)}).encode() for name, each in events.items()}


def _time(command: list[str], event: bytes = b"", **environment: str) -> float:
    start = perf_counter()
    run = subprocess.run(command, input=event, capture_output=True, env=os.environ | environment, check=True)
    seconds = perf_counter() - start
    if bool(run.stdout) != (b'"make"' in event):
        raise SystemExit(f"The hook gave another verdict: {run.stdout!r}")
    return seconds


def _measure(command: list[str], folder: Path) -> dict[str, float]:
    samples: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        for name, event in _events(folder).items():
            samples.setdefault("python -c pass", []).append(_time([sys.executable, "-c", "pass"]))
            samples.setdefault(name, []).append(_time(command, event))
    alone = [_time(command, _events(folder)["Before a read"], SAYSO_HOOK_IDLE="0") for _ in range(5)]
    return {name: median(times) for name, times in (samples | {"With no warm process": alone}).items()}


def main() -> int:
    argparse.ArgumentParser(prog="python -m benchmarks.timing.hook", description=__doc__).parse_args()
    print("## Hook\n")
    with TemporaryDirectory(dir=".", prefix=".bench-") as name, runtime_folder() as runtime:
        folder = Path(name).resolve()
        os.environ |= {"XDG_RUNTIME_DIR": str(runtime), "CLAUDE_PROJECT_DIR": str(folder)}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
        policy, store = str(folder / "sayso.toml"), str(folder / "sayso.db")
        Path(policy).write_text('version = 1\ninclude = ["claude-code"]\n')
        command = [*SAYSO, "hook", "claude-code", "--policy", policy, "--store", store]  # as `sayso init` installs it
        _time(command, _events(folder)["A prompt"])
        until(lambda: warm_processes(runtime))
        first = _measure(command, folder)
        for _ in range(RESULTS):
            for event in list(_events(folder).values())[:2]:
                if (answer := hook.answer(policy, store, event)) != (0, ""):
                    raise SystemExit(f"A result was not taken in: {answer}")
        later = _measure(command, folder)
    runs = {"at the start": first, f"after {RESULTS:,} results": later}
    rows = [
        (name, *(f"{run[name] * 1e3:.0f} ms ({run[name] / run['python -c pass']:.1f}×)" for run in runs.values()))
        for name in first
    ]
    print(markdown.table(("Process", *map(str.capitalize, runs)), rows))
    slowest = {when: max(list(run.values())[1:-1]) / run["python -c pass"] for when, run in runs.items()}
    return conclude([Target(f"Slowest event ÷ Python, {when}", each, "at most", 2.5) for when, each in slowest.items()])


if __name__ == "__main__":
    sys.exit(main())
