"""The one way in which a command ends on bad input: a message on stderr, and exit status 2."""

import sys
from pathlib import Path
from typing import Any

import typer
from typer.core import TyperGroup

from sayso._language import of_terminal


def report(error: Exception) -> None:
    """Prints an error that Sayso raised on purpose, and raises any other again."""
    from sayso.core.errors import PolicyError, SaysoError
    from sayso.core.text.visible import visible
    from sayso.core.wording import Message, message_of

    if not isinstance(error, SaysoError):
        raise error
    # A policy's error has a line per problem. In any other, a line break came from the input.
    told = message_of(error).text(language := of_terminal())
    for problem in told.split("\n") if isinstance(error, PolicyError) else [told]:
        print(Message("terminal.error", problem=visible(problem)).text(language), file=sys.stderr)


def working_folder() -> Path:
    """For a command that takes it for the project."""
    from sayso.core.errors import InputError

    try:
        return Path.cwd()
    except OSError as error:
        raise InputError(f"the working folder cannot be found: {error.strerror}") from None


class ExitOnBadInput(TyperGroup):
    """The group of all commands, so that none has to catch its own errors."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except typer.Exit:  # as after `--help`, which must not load the core
            raise
        except Exception as error:
            report(error)
            raise typer.Exit(2) from None
