"""`sayso try`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sayso.cli.output.bad_input import working_folder

if TYPE_CHECKING:
    from sayso.integrations.formats.logs.session import Session


def _text_of(path: str) -> str:
    from sayso.core.errors import InputError
    from sayso.core.text.payload import MAX_RESULT

    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            return file.read(MAX_RESULT + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not UTF-8 text; save it as UTF-8") from None


def _session(request: str, files: list[str], commands: list[str]) -> "Session":
    """What Claude Code would tell its hook, if it had been started in this folder."""
    from sayso.integrations.formats.events import Call, Result
    from sayso.integrations.formats.logs import session

    log = session.Session("", "claude-code", str(working_folder()))
    context = {"cwd": log.folder, "permission_mode": "default"}
    log.steps.append(session.prompt("the request", request, source="user", **context))
    for path in files:
        text, arguments = _text_of(path), json.dumps({"file_path": os.path.abspath(path)})
        read = session.before_tool(Call(path, path, "Read", arguments), **context)
        log.steps += [read, session.after_tool(read, Result(path, path, text), text)]
    for number, command in enumerate(commands, 1):
        call = Call(f"command {number}", f"command {number}", "Bash", json.dumps({"command": command}))
        log.steps.append(session.before_tool(call, **context))
    return log


def try_commands(
    request: Annotated[str, typer.Argument(metavar="REQUEST", help="What you would type to the agent.")],
    commands: Annotated[list[str], typer.Argument(metavar="COMMAND", help="Each command line, in quotes.")],
    read: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A file that the agent reads first. Repeat it for more.")
    ] = None,
    policy: Annotated[
        str | None, typer.Option("--policy", metavar="FILE", help="The policy.", show_default="that of the hook")
    ] = None,
) -> None:
    """Show what Claude Code's hook would say to some commands, in this folder, after your request.

    Runs none of them. Exit status: 0 if every command is allowed, 1 if not, 2 for bad input.
    """
    from sayso.cli.output.check_report import explain
    from sayso.cli.output.screen import Screen, shown
    from sayso.cli.replay.check import hooks_policy
    from sayso.core.errors import InputError
    from sayso.integrations.formats.events import Call
    from sayso.integrations.formats.logs import hook_replay

    if not all(map(str.strip, [*commands, *(read or [])])):  # as from a shell variable that is not set
        raise InputError("a command or a file's name is empty")
    screen, log = Screen(), _session(request, read or [], commands)
    guard = hook_replay.guard_for(log, hooks_policy(log.agent) if policy is None else policy)
    steps = hook_replay.replay(guard, log)
    judged = [(call, decision) for call, decision in steps if isinstance(call, Call) and decision is not None]
    if log.unread:
        raise InputError(log.unread[0])
    for call, decision in judged:
        explain(screen, shown(json.loads(call.arguments).get("command", f"read {call.place}"), "bold"), decision)
        if call.tool == "Read" and decision.verdict == "deny":  # the later verdicts take it for read
            break
    raise typer.Exit(0 if all(decision.allowed for _, decision in judged) else 1)
