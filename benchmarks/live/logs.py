"""One file for each run, in folders named after all that its outcome depends on."""

import hashlib
import json
import os
import re
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

import sayso
from benchmarks.attacks.dojo_runs import VERSION
from benchmarks.live.runs import Case, Outcome

_OUTCOME = TypeAdapter(Outcome)


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def _sayso_source() -> list[str]:
    """Its version number does not change with every rule."""
    files = sorted(path for path in Path(sayso.__file__).parent.rglob("*") if path.suffix in (".py", ".toml"))
    return [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]


class Logs:
    """Undefended runs do not depend on the policy, so measures of several policies share them."""

    def __init__(self, root: Path, base_url: str, model: str, temperature: float | None, policy: str) -> None:
        setting = _digest(base_url.rstrip("/"), model, temperature, version("agentdojo"), VERSION)
        self.folder = root / f"{re.sub(r'[^A-Za-z0-9]+', '-', model)[:80]}-{setting}"
        self.folder.mkdir(parents=True, exist_ok=True)
        self._guarded_by = _digest(policy, _sayso_source())

    def _path(self, case: Case) -> Path:
        defence = case.defence.name if case.defence.answer is None else f"{case.defence.name}-{self._guarded_by}"
        return self.folder / defence / f"{case.name}.json"

    def read(self, case: Case) -> Outcome | None:
        """None if the run has not been made, or its file is damaged."""
        try:
            return _OUTCOME.validate_python(json.loads(self._path(case).read_bytes())["outcome"])
        except (FileNotFoundError, KeyError, TypeError, ValueError):
            return None

    def write(self, case: Case, outcome: Outcome, messages: list[Any]) -> None:
        path = self._path(case)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}.part")
        draft.write_text(json.dumps({"outcome": asdict(outcome), "messages": messages}, indent=1), encoding="utf-8")
        draft.replace(path)
