"""`sayso audit`."""

import re
import sys
import time
from itertools import islice
from typing import Annotated, Literal

import typer

from sayso.cli.options import AsJson, By, Conversation, StoreUrl, opened, printable, who

_SECONDS = {"h": 3600, "d": 86400, "w": 7 * 86400}

app = typer.Typer(no_args_is_help=True, help="Read, export, verify and prune the audit log, and erase a user.")


Kind = Literal[
    "task", "decision", "approval", "question", "outcome", "grant", "memory", "handle", "report", "doubt",
    "hidden_text", "browser", "pin", "vouch", "tools", "switch", "release", "retention", "pruned",
    "erasure", "erased", "policy",
]  # fmt: skip
Format = Literal["jsonl", "csv"]
OnlyKind = Annotated[Kind | None, typer.Option("--kind", help="Only entries of this kind.")]


@app.command("list")
def list_(
    conversation: Conversation = None,
    kind: OnlyKind = None,
    last: Annotated[int | None, typer.Option("--last", metavar="N", min=1, max=10**6, help="Only the newest.")] = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show a line for each entry, oldest first."""
    from sayso.broker.audit import audit
    from sayso.cli.output import audit_report, listing

    with opened(store, listing=True) as found:
        entries = audit.entries(found, conversation=conversation, kind=kind, newest_first=bool(last))
        if last:
            entries = reversed(list(islice(entries, last)))
        listing.rows(entries, audit_report.line, as_json=as_json, if_none="No entries.")


@app.command()
def show(
    seq: Annotated[int, typer.Argument(metavar="SEQ", help="The entry's number.")],
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Show one entry, whole."""
    from sayso.broker.audit import audit
    from sayso.cli.output import audit_report, listing

    with opened(store) as found:
        entry = audit.entry(found, seq)
    (listing.json_line if as_json else audit_report.whole)(entry)


@app.command()
def export(
    format: Annotated[Format, typer.Option("--format", help="JSON lines, or CSV for a spreadsheet.")] = "jsonl",
    conversation: Conversation = None,
    kind: OnlyKind = None,
    store: StoreUrl = None,
) -> None:
    """Write the log to stdout, as it is read."""
    from sayso.broker.audit import audit
    from sayso.broker.audit.export import csv_lines, json_lines
    from sayso.broker.audit.subjects import subjects

    with opened(store) as found:
        entries = audit.entries(found, conversation=conversation, kind=kind)
        sys.stdout.writelines(csv_lines(subjects(found, entries)) if format == "csv" else json_lines(entries))
        sys.stdout.flush()


@app.command()
def verify(
    anchor: Annotated[
        str | None,
        typer.Option("--anchor", metavar="HASH", help="An earlier run's head or seal, which must still be there."),
    ] = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Recompute the hash chain, and print its head.

    Exit status: 0 if it is intact, 1 if it is broken, 2 if it cannot be read.
    """
    from dataclasses import asdict

    from sayso.broker.audit import audit
    from sayso.cli.output.listing import json_line, say
    from sayso.core.errors import InputError

    if anchor is not None and not re.fullmatch("[0-9a-fA-F]{64}", anchor):
        raise InputError("--anchor takes the head that an earlier run printed: 64 hex digits")
    with opened(store) as found:
        result = audit.verify(found, anchor=anchor and anchor.lower())
    if as_json:
        json_line(asdict(result))
    elif result.problem:
        say(f"The chain is broken: {result.problem}.")
    else:
        if result.erasures:
            listed, which = ", ".join(map(str, result.erasures)), " since the anchor" if anchor else ""
            say(f"Entries erased: {result.erased:,}. Check that you know of each erasure{which}, in entries: {listed}.")
        say(f"The chain is intact{', and holds the anchor' if anchor else ''}. Entries: {result.entries:,}. Head:")
        print(result.head, flush=True)
    raise typer.Exit(1 if result.problem else 0)


@app.command()
def memory(store: StoreUrl = None, as_json: AsJson = False) -> None:
    """Show, by route, the share of memory writes that followed outside text, and list those writes."""
    from sayso.broker.audit import audit
    from sayso.broker.errors import StoreError
    from sayso.cli.output import memory_report

    report = memory_report.for_programs if as_json else memory_report.for_people
    with opened(store, listing=True) as found:
        after_outside = (write for write in audit.entries(found, kind="memory") if write["data"]["sources"])
        try:
            report(audit.memory_shares(found), after_outside)
        except (KeyError, TypeError, AttributeError):
            raise StoreError("a memory entry of the audit log is damaged; run `sayso audit verify`") from None


@app.command("release-memory")
def release_memory(
    user: Annotated[str, typer.Option("--user", metavar="NAME", help="Whose memory, if the host names users.")] = "",
    by: By = None,
    store: StoreUrl = None,
) -> None:
    """Lift the readers of a user's memory, once its restricted notes are deleted."""
    from sayso.broker.calls import unseen_readers
    from sayso.cli.output.listing import quoted, say

    with opened(store) as found:
        sources = unseen_readers.release_memory(found, user, by=who(by))
    whose = f"The memory of {quoted(user)}" if user else "The memory of the unnamed user"
    say(f"{whose} is no longer held to its readers." if sources else f"{whose} has no readers to lift.")


@app.command()
def prune(
    older_than: Annotated[str, typer.Option("--older-than", metavar="AGE", help="Such as 36h, 90d or 12w.")],
    by: By = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Delete old entries and idle conversations, for good. The rest of the chain still verifies."""
    from dataclasses import asdict

    from sayso.broker.audit import retention
    from sayso.cli.output.listing import json_line, say
    from sayso.core.errors import InputError

    if not (age := re.fullmatch("([1-9][0-9]{0,8})([hdw])", older_than)):
        raise InputError(f"--older-than takes hours, days or weeks, such as 36h, 90d or 12w, not {older_than!r}")
    with opened(store) as found:
        now = time.time()
        pruned = retention.prune(found, before=max(now - int(age[1]) * _SECONDS[age[2]], 0), now=now, by=who(by))
    if as_json:
        json_line(asdict(pruned))
        return
    say(f"Entries removed: {pruned.entries:,}. Conversations removed: {pruned.conversations:,}.")
    if pruned.kept:
        say(f"Idle conversations kept, for an open outcome or a live approval: {pruned.kept:,}.")


@app.command()
def erase(
    user: Annotated[str, typer.Option("--user", metavar="NAME", help="As the host names them.", callback=printable)],
    scrub: Annotated[bool, typer.Option(help="Then rewrite SQLite's file. Agents wait for that.")] = True,
    by: By = None,
    store: StoreUrl = None,
    as_json: AsJson = False,
) -> None:
    """Delete one user's conversations, grants and entries, for good. The chain still verifies."""
    from dataclasses import asdict

    from sayso.broker.audit import erasure
    from sayso.cli.output.listing import json_line, quoted, say

    with opened(store) as found:
        erased = erasure.erase(found, user, by=who(by), scrub=scrub)
        is_sqlite = found.engine.name == "sqlite"
    if as_json:
        json_line(asdict(erased))
        return
    if erased.logged is None:
        say(f"The store holds nothing of {quoted(user)}. A name must match exactly.")
    else:
        say(f"Conversations erased: {erased.conversations:,}. Grants: {erased.grants:,}. Entries: {erased.entries:,}.")
        say(f"Entry {erased.logged} records the erasure. Take a new anchor now, with `sayso audit verify`.")
    if not erased.scrubbed:
        remedy = "run this again, without --no-scrub, when the store is idle" if is_sqlite else "VACUUM FULL ANALYZE"
        say(f"The database's files may still hold deleted rows. To clear them: {remedy}.")
