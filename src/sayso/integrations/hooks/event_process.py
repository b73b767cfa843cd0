"""The process that a coding agent starts for each event.

An agent lets a call run if its hook ends with any status but 0 or 2, or takes too long. So every way out of here is
`end`, and a clock runs from the first line.

The user waits for this twice in each tool call. To import `typing`, `re`, `enum`, `argparse`, `threading`, `socket` and
`hashlib` takes longer than to start Python, so this process uses the built-in modules that those wrap.
"""

import _thread
import os
import sys
import time
from contextlib import suppress
from importlib import import_module

from sayso.integrations.hooks import AGENTS, warm_process

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from typing import NoReturn
else:
    import _signal as signal

DEADLINE = 20.0
"""Seconds after which the hook gives up, and blocks."""
MAX_EVENT = 128 << 20


def _seconds(variable: str, default: float, most: float) -> float:
    with suppress(ValueError):
        if 0 <= (seconds := float(os.environ.get(variable) or default)) <= most:
            return seconds
    raise ValueError(f"{variable} must be a number of seconds from 0 to {most:g}")


def _write(descriptor: int, text: str) -> None:
    data = memoryview(text.encode(errors="backslashreplace"))
    while data:
        data = data[os.write(descriptor, data) :]


def _would_loop(event: bytes) -> bool:
    """To block a stop is to make the model go on. Once tells it what is wrong; every time would never end."""
    if b'"stop_hook_active"' not in event:
        return False
    import json

    fields = json.loads(event)
    return fields["hook_event_name"] in ("Stop", "SubagentStop", "AfterAgent") and fields["stop_hook_active"] is True


class _Run:
    def __init__(self, package: str) -> None:
        self.package, self.event = package, b""

    def end(self, status: int, text: str) -> "NoReturn":
        """Exits at once, from any thread, whatever else is stuck."""
        try:
            if status == 0:
                status = 2  # until the answer is out
                _write(1, text)
                status = 0
            else:
                _write(2, f"Sayso's hook failed, so it blocks. Tell the user: {text}\n")
                status = 0 if _would_loop(self.event) else 2
        finally:
            os._exit(status)

    def watch(self, deadline: float) -> None:
        def late(*_: object) -> None:
            self.end(2, f"no answer within {deadline:g} seconds")

        def wait() -> None:
            time.sleep(deadline)
            late()

        # A thread gets past a wait inside a database driver, and a signal past a regular expression.
        _thread.start_new_thread(wait, ())
        if sys.platform != "win32":
            signal.signal(signal.SIGALRM, late)
            signal.setitimer(signal.ITIMER_REAL, deadline)
            signal.signal(signal.SIGHUP, lambda *_: self.end(2, "it was stopped"))
        signal.signal(signal.SIGTERM, lambda *_: self.end(2, "it was stopped"))

    def answer(self, policy: str, store: str | None) -> tuple[int, str]:
        deadline, idle = _seconds("SAYSO_HOOK_DEADLINE", DEADLINE, 50), _seconds("SAYSO_HOOK_IDLE", 900, 86_400)
        self.watch(deadline)
        with open(0, "rb", closefd=False) as stdin:
            self.event = stdin.read(MAX_EVENT + 1)
        if len(self.event) > MAX_EVENT:
            return 2, f"the event is larger than the limit of {MAX_EVENT >> 20} MiB"
        # The working folder follows the agent's `cd`, perhaps to a policy of its own making.
        with suppress(KeyError, OSError):
            os.chdir(os.environ[import_module(self.package).PROJECT_VARIABLE])
        answer = warm_process.ask(self.package, policy, store, self.event, deadline, idle) if idle else None
        # Where a failure cannot block, a dead worker could leave Sayso's question on record as shown when it was not.
        if answer and not (answer[0] and _would_loop(self.event)):
            return answer
        status, text = import_module(f"{self.package}.hook").answer(policy, store, self.event)
        return status, text


def _options(agent: str, arguments: list[str]) -> tuple[str, str | None]:
    """The policy and the store. A mistake in them is exit status 2."""
    names, values = arguments[::2], arguments[1::2]
    is_as_installed = names in (["--policy"], ["--policy", "--store"]) and len(names) == len(values)
    if is_as_installed and not any(value.startswith("-") for value in values):
        return values[0], values[1] if values[1:] else None
    import argparse

    parser = argparse.ArgumentParser(prog=f"sayso hook {agent}", add_help=False, allow_abbrev=False)
    parser.add_argument("--policy", metavar="FILE", required=True)
    parser.add_argument("--store", metavar="URL")
    options = parser.parse_args(arguments)
    return options.policy, options.store


def main(agent: str, arguments: list[str]) -> "NoReturn":
    (policy, store), run = _options(agent, arguments), _Run(AGENTS[agent])
    try:
        run.end(*run.answer(policy, store))
    except BaseException as error:
        run.end(2, str(error) or type(error).__name__)
