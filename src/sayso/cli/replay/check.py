"""`sayso check`."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.options import DEFAULT_POLICY

if TYPE_CHECKING:
    from sayso.cli.output.check_report import JsonReport, ReadableReport
    from sayso.console.html_report import TranscriptView
    from sayso.core.decision import Decision
    from sayso.guard import Guard
    from sayso.integrations.formats.events import Event, Transcript
    from sayso.integrations.formats.logs.session import Session

_DAY = 24 * 60 * 60
_MOST_PROBLEMS = 5  # for one log


def _page_file(path: str | None) -> str | None:
    """With its FILE left out, `--html a.json b.json` would write over a transcript."""
    if path is not None and (not path or path.lower().endswith((".json", ".jsonl", ".toml"))):
        raise typer.BadParameter(f"{path!r} is not a name for a page, such as report.html")
    return path


def _write_page(path: str, inputs: list[str], views: list["TranscriptView"]) -> None:
    from sayso.console.html_report import page
    from sayso.core.errors import InputError

    try:
        if os.path.exists(path) and any(os.path.exists(each) and os.path.samefile(each, path) for each in inputs):
            raise InputError(f"{path}: the page would replace one of its own inputs")
        Path(path).write_text(page(views), encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def _tell(label: str, text: str) -> None:
    from sayso.core.text.visible import visible

    print(f"{label}: {visible(text)}", file=sys.stderr)


def _files(paths: list[str], days: int | None) -> list[tuple[str, bool]]:
    """Each file, and whether it was found in a folder."""
    from sayso.core.errors import InputError
    from sayso.integrations.formats import files

    listed: list[tuple[str, bool]] = []
    for path in paths:
        if path != files.STDIN and os.path.isdir(path):
            listed += ((each, True) for each in files.in_folder(path, time.time() - days * _DAY if days else 0))
        else:
            listed.append((path, False))
    if not listed:
        recent = " that recent; raise --days or leave it out" if days else ""
        raise InputError(f"{', '.join(paths)}: has no .jsonl, .ndjson, .json or .traj file{recent}")
    return listed


def hooks_policy(agent: str) -> str | None:
    """The policy that the agent's hook has, or had before it was taken out."""
    from sayso.integrations.setup.apps import PRODUCTS
    from sayso.integrations.setup.installer import App

    product = PRODUCTS[agent]
    path = product.installer.policy(App(product, product.user_file()))
    return str(path) if path.exists() else None


@dataclass
class Run:
    """One `sayso check`, over all its files."""

    policy: str | None
    report: "JsonReport | ReadableReport"
    summary: bool | None
    views: "list[TranscriptView] | None"
    advance: Callable[[float], None]
    drafts: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By coding agent, the path and the text of a policy that is not written yet."""
    status: int = 0
    others: list[str] = field(default_factory=list)
    """The files that were found in a folder, and hold no conversation."""
    doubts: set[str] = field(default_factory=set)
    """Those that have been told."""

    @cached_property
    def guard(self) -> "Guard":
        from sayso.guard import Guard

        return Guard.load(DEFAULT_POLICY if self.policy is None else self.policy)

    def file(self, path: str, found: bool) -> None:
        from sayso.core.errors import InputError
        from sayso.integrations.formats import files
        from sayso.integrations.formats.logs.session import Session

        recorded = None
        try:
            for recorded, size in files.read(path, found=found):
                if isinstance(recorded, Session):
                    self._session(recorded, size)
                else:
                    self._transcript(recorded, size, summed_up=found or recorded.from_agent)
        except InputError as error:
            if not found:
                raise
            self._unread(str(error))
        else:
            self.others += [path] if recorded is None else []

    def _unread(self, problem: str) -> None:
        _tell("error", problem)
        self.status = 2

    def _transcript(self, transcript: "Transcript", size: int, *, summed_up: bool) -> None:
        from sayso.integrations.formats.authorship import doubts
        from sayso.integrations.formats.replay import Replay

        replay = Replay(self.guard, transcript.roles, transcript.plan)
        self._report(self.guard, transcript, ((each, replay.feed(each)) for each in transcript.events), size, summed_up)
        for doubt in (each for each in transcript.doubts if each not in self.doubts):
            self.doubts.add(doubt)
            _tell("note", f"{transcript.name}: {doubts.TEXTS[doubt]}")

    def _session(self, log: "Session", size: int) -> None:
        from sayso.integrations.formats.events import Transcript
        from sayso.integrations.formats.logs import hook_replay

        if log.agent in self.drafts:
            guard = hook_replay.guard_for(log, *self.drafts[log.agent])
        else:
            guard = hook_replay.guard_for(log, hooks_policy(log.agent) if self.policy is None else self.policy)
        transcript = Transcript(log.name, [step.event for step in log.steps], [], None)
        self._report(guard, transcript, hook_replay.replay(guard, log), size, True)
        for note in log.notes:
            _tell("note", note)
        for problem in log.unread[:_MOST_PROBLEMS]:
            self._unread(problem)
        if rest := log.unread[_MOST_PROBLEMS:]:
            self._unread(f"{log.name}: and {len(rest):,} more that cannot be read")

    def _report(
        self,
        guard: "Guard",
        transcript: "Transcript",
        judged: "Iterator[tuple[Event, Decision | None]]",
        size: int,
        summed_up: bool,
    ) -> None:
        from sayso.integrations.formats.events import Call

        summed_up = summed_up if self.summary is None else self.summary
        self.report.conversation(transcript.name, guard.policy.name, summed_up=summed_up)
        if self.views is not None:
            from sayso.console.html_report import TranscriptView

            self.views.append(TranscriptView(guard, transcript))
        for event, decision in judged:
            if decision is not None and isinstance(event, Call):
                self.report.call(event, decision)
                self.status = max(self.status, 0 if decision.allowed else 1)
            if self.views:
                self.views[-1].add(event, decision)
            self.advance(size / len(transcript.events))


def check(
    transcripts: Annotated[
        list[str],
        typer.Argument(metavar="TRANSCRIPT", help="A .json, .jsonl or .traj file, a folder of them, or - for stdin."),
    ],
    policy: Annotated[
        str | None,
        typer.Option(
            "--policy", metavar="FILE", help="The policy.", show_default=f"{DEFAULT_POLICY}, or a coding agent's own"
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON line per call.")] = False,
    html: Annotated[
        str | None,
        typer.Option("--html", metavar="FILE", help="Also write the conversations as one page.", callback=_page_file),
    ] = None,
    summary: Annotated[
        bool | None,
        typer.Option(
            "--summary/--calls",
            help="Count the calls that would stop by cause, or list every call.",
            show_default="a summary of folders and agents' logs",
        ),
    ] = None,
    days: Annotated[
        int | None, typer.Option(min=1, max=36500, metavar="N", help="In a folder, only the files of the last N days.")
    ] = None,
) -> None:
    """Replay recorded conversations, and judge each tool call.

    Reads the logs of Claude Code, Codex, tau-bench and SWE-agent, and OpenAI's and Anthropic's messages.

    Runs no tool and makes no connection. Exit status: 0 if every call is allowed, 1 if not, 2 for bad input.
    """
    from sayso.cli.output.check_report import JsonReport, ReadableReport
    from sayso.cli.output.progress import progress
    from sayso.cli.output.screen import Screen, count
    from sayso.core.errors import InputError

    screen, listed = Screen(), _files(transcripts, days)
    report = JsonReport(screen) if as_json else ReadableReport(screen)
    paths = [path for path, _ in listed]
    with progress(paths, screen) as advance:
        run = Run(policy, report, summary, [] if html else None, advance)
        for path, found in listed:
            run.file(path, found)
        if len(run.others) == len(listed):
            raise InputError(f"{', '.join(transcripts)}: no file there holds a conversation")
        if html:
            _write_page(html, [policy or DEFAULT_POLICY, *paths], run.views or [])
    report.totals()
    if run.others:
        _tell("note", f"skipped {count(len(run.others), 'file')} with no conversation, such as {run.others[0]}")
    raise typer.Exit(run.status)
