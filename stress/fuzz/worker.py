"""Fuzzes one target in this process: `python -m stress.fuzz.worker TARGET FOLDER SECONDS`."""

import importlib
import random
import signal
import sys
from pathlib import Path

import atheris

from stress.fuzz import processor_seconds
from stress.fuzz.findings import Findings
from stress.fuzz.json_mutator import JsonMutator
from stress.fuzz.word_mutator import WordMutator

MAX_SEEDS = 400
"""Each run takes others. To run them all would leave little time to change them."""
_SOURCE = Path(__file__).parents[2] / "src"
_PACKAGES = {"conversations": "request", "commands": "shell", "lines": "shell"}


def _mutate_bytes(data, limit):
    return atheris.Mutate(data, limit)  # atheris binds this name only once it has started


def _guides(name):
    """The modules whose coverage guides the search. Each slows it down."""
    if name not in _PACKAGES:
        return ["sayso"]
    paths = (_SOURCE / "sayso" / "core" / _PACKAGES[name]).rglob("*.py")
    return [".".join(path.relative_to(_SOURCE).with_suffix("").parts).removesuffix(".__init__") for path in paths]


def main():
    name, folder, seconds = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    with atheris.instrument_imports(include=_guides(name)):
        target = importlib.import_module(f"stress.fuzz.{name}")
    corpus, words = folder / "corpus", folder / "words"
    for number, seed in random.sample([*enumerate(target.SEEDS)], min(len(target.SEEDS), MAX_SEEDS)):
        (corpus / f"seed-{number}").write_bytes(seed.encode())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()[:64]) for word in target.WORDS if word)
    words.write_text("".join(f'"{word}"\n' for word in escaped))
    longest = max(256, *(2 * len(seed.encode()) for seed in target.SEEDS))
    options = [f"-max_len={longest}", "-timeout=120", *([f"-dict={words}"] if target.WORDS else [])]
    options += ["-print_final_stats=1", f"-artifact_prefix={folder / 'findings'}/"]
    kind = JsonMutator if hasattr(target, "VALUES") else WordMutator if hasattr(target, "IS_PROSE") else None
    mutator = {"custom_mutator": kind(target, _mutate_bytes)} if kind else {}
    findings = Findings(folder / "findings")
    deadline = processor_seconds() + seconds

    def attempt(data):
        findings.attempt(target.check, data.decode(errors="ignore"))
        if processor_seconds() > deadline:  # libFuzzer's own limit is on the clock, which runs on a busy machine too
            signal.raise_signal(signal.SIGUSR1)

    atheris.Setup([name, *options, str(corpus)], attempt, **mutator)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
