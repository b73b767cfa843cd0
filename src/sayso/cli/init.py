"""`sayso init`."""

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from sayso.cli.options import StoreUrl
from sayso.cli.output import bad_input

if TYPE_CHECKING:
    from sayso.integrations.setup.installer import Answers, App, Plan
    from sayso.integrations.setup.proposals.review import Reviewer
    from sayso.integrations.setup.servers import Listed

T = TypeVar("T")
Only = Annotated[
    list[str] | None,
    typer.Option(
        "--only",
        metavar="APP",
        help="claude-code, codex, gemini, copilot, opencode, cursor, cursor-agent, vscode or claude-desktop. "
        "May be repeated.",
    ),
]


def _agrees(question: str) -> bool:
    try:
        return typer.confirm(question)
    except typer.Abort:  # no more input is a no
        print()
        return False


def _each(found: list["App"], work: Callable[["App"], T]) -> dict["App", T]:
    """An app whose files cannot be read is reported and left out."""
    from sayso.core.text.visible import visible

    done = {}
    for app in found:
        try:
            done[app] = work(app)
        except Exception as error:
            bad_input.report(error)
            print(visible(f"{app.title} is left as it is."), file=sys.stderr)
    return done


def _probe(strangers: dict["App", list["Listed"]], allowed: bool | None, yes: bool) -> dict["App", "Answers"]:
    """A project's servers may be a stranger's commands, so `--yes` alone does not start them."""
    from sayso.cli.output.listing import quoted, say
    from sayso.integrations.setup import changes, probe

    wanted = [(app, each) for app, servers in strangers.items() for each in servers]
    wanted = [(app, each) for app, each in wanted if allowed or (allowed is None and not (yes and each.project))]
    if wanted:
        say("Sayso has no pack for these servers. It can start them to list their tools, and calls none:")
    for app, each in wanted:
        whose = app.title + (", from this project" if each.project else "")
        say(f"  {each.name} ({whose}): {changes.masked(quoted(each.words))}")
    if not wanted or not (allowed or yes or _agrees("Start them?")):
        return {}
    answers = probe.list_tools([(each.name, server) for _, each in wanted if (server := each.server())])
    return {
        app: {each.prefix: tools for (owner, each), tools in zip(wanted, answers, strict=True) if owner == app}
        for app in strangers
    }


def _offer(plan: "Plan", chosen: dict[str, bool | None], *, may_ask: bool) -> "Plan":
    """It asks only the first time, and only at a terminal: a piped answer is meant for the last question."""
    from sayso.integrations.setup import offers

    for offer in offers.open_offers(plan):
        wanted = chosen[offer.option]
        if not (wanted or (wanted is None and plan.is_first)):
            continue
        if offer.obstacle:
            plan.notes.append(f"Sayso cannot {offer.what}: {offer.obstacle}.")
        elif not (wanted or (may_ask and sys.stdin.isatty())):
            plan.notes.append(f"To {offer.what}, run `sayso init --{offer.option}`.")
        elif wanted or _agrees(f"Do you want to {offer.what}?"):
            offers.accept(plan, offer)
    return plan


def _at_a_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _reviewer(wanted: bool | None, *, may_ask: bool) -> "Reviewer | None":
    """Answers that were piped in were written without a look at the groups, so only `--review` takes those."""
    from sayso.cli.output.proposal_prompts import Prompts
    from sayso.integrations.setup.proposals.review import Reviewer

    asks = may_ask and _at_a_terminal() if wanted is None else wanted
    return Reviewer(Prompts(), earlier_too=bool(wanted)) if asks else None


def _show(plan: "Plan") -> None:
    from sayso.cli.output.screen import Screen, shown

    screen = Screen()
    screen.line(shown(plan.app.title + ("" if plan.changes else ": nothing to change"), "bold"))
    for change in plan.changes:
        screen.line(shown(f"{change.path} {change.summary or ('(new)' if change.before is None else '')}", "cyan"))
        for line in () if change.summary else change.diff():
            screen.line(shown(line, {"+": "green", "-": "red"}.get(line[:1], "dim")), indent=2)
    for note in plan.notes:
        screen.line(shown(note, "yellow"), indent=2)
    screen.line()


def _absolute(store: str | None) -> str | None:
    """An app has another working folder than this command, and often another environment."""
    from sayso.broker.store import database

    if not (store := store or os.environ.get("SAYSO_STORE")):
        return None
    url = database.locate(store)
    return str(url.database) if url.get_backend_name() == "sqlite" else store


def init(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Make the changes without asking.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show the changes.")] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Take Sayso out again. Policies and the store stay.")] = False,
    only: Only = None,
    probe: Annotated[
        bool | None,
        typer.Option("--probe/--no-probe", help="Start unknown servers to list their tools.", show_default="ask"),
    ] = None,
    review: Annotated[
        bool | None,
        typer.Option(
            "--review/--no-review",
            help="Confirm the effects that are proposed for unknown tools. --yes confirms none.",
            show_default="new ones, at a terminal",
        ),
    ] = None,
    store: StoreUrl = None,
    check: Annotated[
        bool | None,
        typer.Option("--check/--no-check", help="First try the policy on your recent logs.", show_default="ask"),
    ] = None,
    sandbox: Annotated[
        bool | None,
        typer.Option("--sandbox/--no-sandbox", help="Turn on Claude Code's sandbox.", show_default="ask"),
    ] = None,
    docs: Annotated[
        bool | None,
        typer.Option("--docs/--no-docs", help="Let agents open the main documentation sites.", show_default="ask"),
    ] = None,
) -> None:
    """Draft a policy for each agent app that you have, and put Sayso in front of it."""
    from sayso.cli.output.listing import say
    from sayso.cli.replay import recent_logs
    from sayso.core.errors import InputError
    from sayso.integrations.setup import apps, plan

    project, location = bad_input.working_folder(), _absolute(store)
    found = apps.find(project, only or [])
    if undo:
        plans = _each(found := apps.with_recorded(found, only or []), plan.uninstall)
    elif not found:
        raise InputError(f"{apps.NONE_FOUND}. For a coding agent before its first run, name it: --only claude-code")
    else:
        strangers = _each(found, lambda app: plan.strangers(app, project))
        tools = _probe(strangers, bool(probe) if dry_run else probe, yes)
        reviewer = _reviewer(review, may_ask=not (yes or dry_run))
        drafts = _each(list(strangers), lambda app: plan.install(app, project, tools.get(app, {}), location, reviewer))
        chosen = {"sandbox": sandbox, "docs": docs}
        plans = _each(list(drafts), lambda app: _offer(drafts[app], chosen, may_ask=not (yes or dry_run)))
    for each in plans.values():
        _show(each)
    recent_logs.offer([] if undo else list(plans.values()), check, None if yes else _agrees)
    status = 0 if len(plans) == len(found) else 2
    if dry_run or not any(each.changes for each in plans.values()):
        say("Nothing was changed.")
    elif not (yes or _agrees("Make these changes?")):
        say("Nothing was changed. To make the changes without this question, add --yes.")
        status = status or 1
    else:
        if backups := plan.carry_out(list(plans.values()), undo=undo):
            say(f"The files as they were are in {backups}")
        after = "." if undo else ", then run `sayso doctor`. `sayso init --undo` takes Sayso out again."
        changed = dict.fromkeys(app.product.title for app in plans if plans[app].changes)
        say(f"Done. Restart {', '.join(changed)}{after}")
    raise typer.Exit(status)
