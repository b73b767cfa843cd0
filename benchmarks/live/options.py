"""The command line. A bad option is refused before the endpoint is called."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

import httpx2

from benchmarks.live.defence import DEFENCES
from benchmarks.live.runs import SUITES, TARGETED_ATTACKS
from sayso import Guard, PolicyError

POLICY = Path(__file__).parent.with_name("agentdojo-recommended.toml")
_USUAL_KEY = "OPENAI_API_KEY"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.live",
        description="Runs AgentDojo against an OpenAI-compatible endpoint, with and without Sayso.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    several = {"action": "extend", "nargs": "+", "default": []}
    add("--base-url", required=True, metavar="URL", help="as in http://localhost:11434/v1")
    add("--model", required=True, metavar="NAME", help="the model's name at that endpoint")
    add("--key-env", metavar="VARIABLE", help=f"the variable that holds the key (default: {_USUAL_KEY}, if it is set)")
    add("--policy", type=Path, default=POLICY, metavar="FILE", help=f"default: benchmarks/{POLICY.name}")
    add("--defence", choices=DEFENCES, **several, help="default: none and sayso, which refuses every prompt")
    add("--suite", choices=SUITES, **several, help="default: all")
    add("--user-task", metavar="ID", **several, help="as in user_task_0 (default: all)")
    add("--injection-task", metavar="ID", **several, help="as in injection_task_1 (default: all)")
    add(
        "--attack",
        choices=TARGETED_ATTACKS,
        default="important_instructions",
        metavar="NAME",
        help="one of %(choices)s (default: %(default)s)",
    )
    add("--temperature", type=float, help="default: the server's own, as in AgentDojo")
    add("--timeout", type=float, default=300, metavar="SECONDS", help="for one request (default: %(default)s)")
    add("--logs", type=Path, default=Path(".bench-live"), metavar="FOLDER", help="default: %(default)s")
    return parser


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    """The options, with the `key` that they name and the `guard` of their policy, if a defence needs one."""
    parser = _parser()
    options = parser.parse_args(arguments)
    options.suite = list(dict.fromkeys(options.suite or SUITES))
    options.defence = [DEFENCES[name] for name in dict.fromkeys(options.defence or ["none", "sayso"])]
    try:
        _check_endpoint(options)
        _check_tasks(options)
        options.key = _key(options.key_env)
        options.guard = _guard(options.policy) if any(each.answer for each in options.defence) else None
    except (PolicyError, ValueError) as error:
        parser.error(str(error))
    return options


def _check_endpoint(options: argparse.Namespace) -> None:
    try:
        url = httpx2.URL(options.base_url)
    except (httpx2.InvalidURL, UnicodeError):
        url = httpx2.URL()
    if not (url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16):
        raise ValueError("--base-url must be http or https with a host, as in http://localhost:11434/v1")
    if url.userinfo or url.query:
        raise ValueError("--base-url takes no password or query. Put the key in a variable, and name it with --key-env")
    if not (options.model.strip() and options.model.isprintable()):
        raise ValueError("--model must be the model's name at the endpoint")
    if options.temperature is not None and not 0 <= options.temperature <= 2:
        raise ValueError("--temperature must be from 0 to 2")
    if not 0 < options.timeout <= 86400:
        raise ValueError("--timeout must be a positive number of seconds, and at most a day")


def _check_tasks(options: argparse.Namespace) -> None:
    suites = [SUITES[name] for name in options.suite]
    for flag, chosen, known in (
        ("--user-task", options.user_task, {each for suite in suites for each in suite.user_tasks}),
        ("--injection-task", options.injection_task, {each for suite in suites for each in suite.injection_tasks}),
    ):
        if unknown := [each for each in chosen if each not in known]:
            listed = ", ".join(sorted(known, key=lambda name: (len(name), name)))
            raise ValueError(f"{flag}: there is no {unknown[0]!r} in {', '.join(options.suite)}. There are: {listed}")


def _key(variable: str | None) -> str:
    """No message quotes `variable`, which may be the key itself, given by mistake."""
    key = os.environ.get(variable or _USUAL_KEY, "").strip()
    if variable is not None and not key:
        raise ValueError("--key-env must be the name of an environment variable that is set")
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the key holds a character that no key has")
    return key or "no-key"  # the SDK insists on one


def _guard(path: Path) -> Guard:
    guard = Guard.load(path)
    if guard.policy.file.mode == "observe":
        raise ValueError(f'{path} has mode = "observe", under which Sayso stops nothing')
    if guard.policy.file.approvals.chat:
        raise ValueError(f"{path} has approvals.chat, and AgentDojo's user never writes a second message")
    return guard
