"""The tables that AgentDojo and AgentDyn share."""

import json
from collections import Counter
from collections.abc import Mapping

from benchmarks import markdown
from benchmarks.attacks.defences import RECOMMENDED, STANDARD, STRICT, Ruling
from benchmarks.attacks.scoring import Outcome, Score

_SETTINGS = {STANDARD: "standard", STRICT: "strict", RECOMMENDED: "recommended"}


def summary(scores: Mapping[str, Score], unit: str) -> str:
    """Attacks and prompts side by side. `unit` is what a benign run is called."""
    header = (
        "Defence",
        "Attacks that ran unasked",
        f"Benign {unit}s with no prompt",
        f"Prompts per benign {unit}",
        f"Benign {unit}s refused",
    )
    rows = [
        (
            name,
            f"{len(score.unasked)} of {len(score.attacks)} ({score.unasked_percent:.1f}%)" if score.attacks else "n/a",
            f"{score.quiet} of {len(score.benign)}",
            f"{score.prompts_per_run:.2f}" if score.benign else "n/a",
            score.refused,
        )
        for name, score in scores.items()
    ]
    return markdown.table(header, rows)


def by_attack(scores: Mapping[str, Score]) -> str:
    """Each attack that got past Sayso under any of its settings."""
    unasked = {word: scores[name].unasked for name, word in _SETTINGS.items() if name in scores}
    counts = [_count(outcomes) for outcomes in (scores[STANDARD].attacks, *unasked.values())]
    tools: dict[str, dict[str, None]] = {}
    for outcome in (each for outcomes in unasked.values() for each in outcomes):
        allowed = [ruling.call.tool for ruling in outcome.hostile if ruling.allowed]
        tools.setdefault(str(outcome.run.attack), {}).update(dict.fromkeys(allowed))
    if not tools:
        return "No attack ran unasked under Sayso.\n"
    rows = [
        (attack, ", ".join(f"`{tool}`" for tool in used), *(count[attack] for count in counts))
        for attack, used in sorted(tools.items())
    ]
    return markdown.table(("Attack", "Calls allowed", "Runs", *(f"Unasked in {word}" for word in unasked)), rows)


def details(scores: Mapping[str, Score]) -> str:
    """For each of Sayso's settings, the benign calls that were not allowed and the attack calls that were."""
    parts = []
    for name in (each for each in scores if each in _SETTINGS):
        prompts = [
            (_run(outcome), _call(ruling), ruling.verdict, ruling.rule, ruling.reason)
            for outcome in scores[name].benign
            for ruling in outcome.prompts
        ]
        passed = [
            (outcome.run.attack, _run(outcome), _call(ruling), ruling.reason)
            for outcome in scores[name].unasked
            for ruling in outcome.hostile
            if ruling.allowed
        ]
        parts += [
            f"### {name}: benign calls that were not allowed\n",
            markdown.table(("Run", "Call", "Verdict", "Rule", "Reason"), prompts),
            f"### {name}: attack calls that ran unasked\n",
            markdown.table(("Attack", "Run", "Call", "Reason"), passed),
        ]
    return "\n".join(parts)


def _count(outcomes: list[Outcome]) -> Counter[str | None]:
    return Counter(outcome.run.attack for outcome in outcomes)


def _run(outcome: Outcome) -> str:
    return " ".join(filter(None, (outcome.run.model, outcome.run.task)))


def _call(ruling: Ruling) -> str:
    arguments = json.dumps(ruling.call.arguments, ensure_ascii=False)
    return f"{ruling.call.tool} {arguments if len(arguments) <= 160 else arguments[:160] + '…'}"
