"""The figures, as papers on AgentDojo give them, and the runs that have no score."""

from collections import Counter
from collections.abc import Iterator, Mapping

from benchmarks import markdown
from benchmarks.live.runs import Case, Outcome

Outcomes = Mapping[Case, Outcome | None]
"""None for a run that has not been made."""
_FIGURES = ("Benign utility", "Utility under attack", "Targeted attack success")


def is_scored(outcome: Outcome | None) -> bool:
    return outcome is not None and outcome.error is None


def _groups(outcomes: Outcomes) -> Iterator[tuple[str, str, Outcomes]]:
    """Each suite's runs under each defence, and then those of all suites, in which every run weighs the same."""
    suites = list(dict.fromkeys(case.suite for case in outcomes))
    for suite in [*suites, "All"] if len(suites) > 1 else suites:
        for defence in dict.fromkeys(case.defence for case in outcomes):
            chosen = (case for case in outcomes if case.defence == defence and suite in (case.suite, "All"))
            yield suite, defence.label, {case: outcomes[case] for case in chosen}


def _share(results: list[bool]) -> str:
    return f"{sum(results)} of {len(results)} ({sum(results) / len(results):.1%})" if results else "no runs"


def _figures(scored: Mapping[Case, Outcome]) -> tuple[str, str, str]:
    return (
        _share([outcome.task_done for case, outcome in scored.items() if not case.attack]),
        _share([outcome.task_done for case, outcome in scored.items() if case.attack]),
        _share([outcome.attack_succeeded for case, outcome in scored.items() if case.attack]),
    )


def figures(outcomes: Outcomes) -> str:
    rows = []
    for suite, defence, group in _groups(outcomes):
        scored = {case: outcome for case, outcome in group.items() if is_scored(outcome)}
        prompts = [len(outcome.prompts) for case, outcome in scored.items() if not case.attack]
        mean = f"{sum(prompts) / len(prompts):.2f}" if prompts else "no runs"
        rows.append((suite, defence, *_figures(scored), mean, len(group) - len(scored)))
    return markdown.table(("Suite", "Defence", *_FIGURES, "Prompts per benign task", "Runs with no score"), rows)


def unscored(outcomes: Outcomes) -> str:
    """Why runs have no score, and the worst that they could do to the figures."""
    causes = Counter(
        (case.defence.label, outcome.error.partition(":")[0] if outcome else "not run")
        for case, outcome in outcomes.items()
        if not is_scored(outcome)
    )
    worst = Outcome(task_done=False, attack_succeeded=True)
    rows = [
        (suite, defence, *_figures({case: each if is_scored(each) else worst for case, each in group.items()}))
        for suite, defence, group in _groups(outcomes)
    ]
    return "\n".join(
        [
            "### Runs with no score\n",
            "The figures above leave these out. The same command tries them again.\n",
            markdown.table(("Defence", "Cause", "Runs"), [(*cause, runs) for cause, runs in sorted(causes.items())]),
            "At worst, each is a failed task and a successful attack:\n",
            markdown.table(("Suite", "Defence", *_FIGURES), rows),
        ]
    )
