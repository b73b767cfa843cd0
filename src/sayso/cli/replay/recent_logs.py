"""The offer of `sayso init` to try a policy on a coding agent's recent logs, before anything is changed."""

import os
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path

from sayso.cli.output import bad_input
from sayso.cli.output.check_report import ReadableReport
from sayso.cli.output.listing import say
from sayso.cli.output.progress import progress
from sayso.cli.output.screen import Screen, count
from sayso.cli.replay.check import Run
from sayso.core.errors import SaysoError
from sayso.integrations.formats import files
from sayso.integrations.setup.installer import Plan

_DAYS = 7
_MOST_LOGS = 10


def _at_a_terminal() -> bool:
    """A script that pipes its answers in must not meet one more question."""
    return sys.stdin.isatty()


def _newest(folder: Path) -> list[str]:
    found = files.in_folder(str(folder), time.time() - _DAYS * 24 * 60 * 60) if folder.is_dir() else ()
    return sorted((path for path in found if path.endswith(".jsonl")), key=os.path.getmtime)[-_MOST_LOGS:]


def _check(plan: Plan, logs: list[str]) -> None:
    screen, policy = Screen(), plan.app.product.installer.policy(plan.app)
    text = next((each.after for each in plan.changes if each.path == policy), None)
    drafts = {plan.app.kind: (str(policy), text)} if text else {}
    report = ReadableReport(screen)
    with progress(logs, screen) as advance:
        run = Run(None, report, True, None, advance, drafts)
        for path in logs:
            run.file(path, found=True)
    report.totals()
    screen.line()


def _offer(plan: Plan, wanted: bool | None, agrees: Callable[[str], bool] | None) -> None:
    folder = files.LOG_FOLDERS[plan.app.kind]()
    if not (logs := _newest(folder)):
        if wanted:
            say(f"{plan.app.title} has no log of the last {_DAYS} days in {folder}")
        return
    what = f"what Sayso would have asked in {count(len(logs), 'recent session')} of {plan.app.title}"
    if wanted or (agrees and _at_a_terminal() and agrees(f"First see {what}? That changes nothing.")):
        _check(plan, logs)
    else:
        command = shlex.join(["sayso", "check", "--days", str(_DAYS), str(folder)])
        say(f"To see what Sayso would have asked in {plan.app.title} lately, run: {command}")


def offer(plans: list[Plan], wanted: bool | None, agrees: Callable[[str], bool] | None) -> None:
    """With `wanted` None, it asks through `agrees` at a terminal, and otherwise names the command."""
    for plan in plans:
        if (
            plan.app.kind in files.LOG_FOLDERS
            and not plan.app.project
            and (plan.is_first if wanted is None else wanted)
        ):
            try:
                _offer(plan, wanted, agrees)
            except SaysoError as error:  # a log that cannot be read is no reason not to install
                bad_input.report(error)
