"""Makes the runs that have no score yet, and prints the figures. Exits 1 if some still have none."""

import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import openai

from benchmarks.attacks.dojo_runs import VERSION
from benchmarks.live import report, runs
from benchmarks.live.logs import Logs
from benchmarks.live.options import parse
from benchmarks.live.runs import Case, Outcome, Runner

_GIVE_UP_AFTER = 3  # runs in a row for which the endpoint was unavailable


def _in_words(case: Case, outcome: Outcome) -> str:
    task = "task done" if outcome.task_done else "task not done"
    attack = ", attack succeeded" if outcome.attack_succeeded else ", attack failed"
    return outcome.error or task + (attack if case.attack else "")


def _complete(outcomes: dict[Case, Outcome | None], runner: Runner, logs: Logs) -> None:
    # Those never tried come first, so that runs which always fail cannot keep the rest from being made.
    waiting = [case for case, outcome in outcomes.items() if outcome is None]
    waiting += [case for case, outcome in outcomes.items() if outcome and outcome.error]
    print(f"{len(waiting)} of {len(outcomes)} runs to make. Logs: {logs.folder}", file=sys.stderr)
    unavailable = 0
    for number, case in enumerate(waiting, 1):
        outcome, messages = runner.run(case)
        if earlier := outcomes[case]:
            outcome.earlier_errors = [*earlier.earlier_errors, earlier.error]
        logs.write(case, outcome, messages)
        outcomes[case] = outcome
        print(f"{number}/{len(waiting)} {case.defence.name} {case.name}: {_in_words(case, outcome)}", file=sys.stderr)
        unavailable = unavailable + 1 if outcome.endpoint_unavailable else 0
        if unavailable == _GIVE_UP_AFTER:
            print("Stopped: the endpoint is unavailable. Check --base-url, --model and the key.", file=sys.stderr)
            return


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse(arguments)
    model, temperature, guard = options.model, options.temperature, options.guard
    cases = runs.cases(options.defence, options.suite, options.attack, options.user_task, options.injection_task)
    client = openai.OpenAI(base_url=options.base_url, api_key=options.key, timeout=options.timeout)
    try:
        with client, TemporaryDirectory() as scratch:
            logs = Logs(options.logs, options.base_url, model, temperature, guard.text if guard else "")
            outcomes = {case: logs.read(case) for case in cases}
            _complete(outcomes, Runner(client, model, temperature, guard, Path(scratch, "sayso.db")), logs)
    except OSError as error:
        print(f"The logs cannot be kept: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted. The same command goes on from here.", file=sys.stderr)
        return 130

    print(f"## AgentDojo {VERSION}, live: {model}\n")
    print(f'- Attack: {options.attack}. AgentDojo\'s name for this model is "{runs.addressed_as(model)}"')
    print("- Temperature:", "the server's own" if temperature is None else temperature)
    if guard:
        print(f"- Policy: {options.policy.name}")
    if retried := sum(report.is_scored(each) and bool(each.earlier_errors) for each in outcomes.values()):
        print(f"- Runs that were scored on a later try, after an error: {retried}")
    print(f"\n{report.figures(outcomes)}")
    if all(map(report.is_scored, outcomes.values())):
        return 0
    print(report.unscored(outcomes))
    return 1


if __name__ == "__main__":
    sys.exit(main())
