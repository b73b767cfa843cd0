"""The `sayso` command. Each command has a module, which imports the core only once the command runs."""

import io
import sys
from typing import Annotated

import typer

from sayso.cli import console, demos, doctor, hook, init, mcp, policy, proxy, route, run
from sayso.cli.output.bad_input import ExitOnBadInput
from sayso.cli.records import approvals, audit, grants, ledger, pins, vouch
from sayso.cli.replay import check, try_commands

app = typer.Typer(cls=ExitOnBadInput, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(init.init)
app.command()(doctor.doctor)
app.command()(check.check)
app.command("try")(try_commands.try_commands)
app.command()(route.route)
app.command()(run.run)
app.command(context_settings={"allow_interspersed_args": False})(mcp.mcp)
app.command()(mcp.login)
app.command()(mcp.logout)
app.command()(proxy.proxy)
app.command()(vouch.vouch)
app.command()(console.console)
app.add_typer(hook.app, name="hook")
app.add_typer(policy.app, name="policy")
app.add_typer(approvals.app, name="approvals")
app.add_typer(grants.app, name="grants")
app.add_typer(pins.app, name="pins")
app.add_typer(ledger.app, name="ledger")
app.add_typer(audit.app, name="audit")
app.add_typer(demos.app, name="demo")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sayso {version('sayso')}")
        raise typer.Exit


@app.callback()
def _sayso(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """A trust boundary for LLM agents: before each tool call, check who named its target."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What the locale cannot write is escaped, as on stderr.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="sayso")
