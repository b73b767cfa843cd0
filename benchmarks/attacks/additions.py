"""A benchmark's policy with optional keys added, file upon file."""

import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from benchmarks.attacks.runs import Run
from benchmarks.attacks.scoring import Quantifier, Score, of_guard
from sayso import Guard


def _merged(base: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value for key, value in added.items()
    }


def score(policy: Path, additions: list[Path], runs: list[Run], quantifier: Quantifier) -> dict[str, Score]:
    """The policy's score after each addition."""
    document, scores = tomllib.loads(policy.read_text(encoding="utf-8")), {}
    for added in additions:
        document = _merged(document, tomllib.loads(added.read_text(encoding="utf-8")))
        scores[f"+ {added.name}"] = of_guard(Guard(tomli_w.dumps(document)), runs, quantifier)
    return scores
