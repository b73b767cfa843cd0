"""Fuzzes the parsers, one at a time. Exits with 1 if anything was found."""

import argparse
import importlib
import random
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic, sleep

from stress.fuzz import TARGETS, growth, processor_seconds
from stress.fuzz.findings import Findings


def _time_corpus(target, folder, worker):
    """Here, and not in the worker, whose instrumented Python would drown the time that a regular expression takes."""
    if not (work := getattr(target, "work", None)):
        return 0
    check = partial(growth.check, work)
    findings, timed = Findings(folder / "findings"), 0
    while worker.poll() is None:
        start, paths = monotonic(), list((folder / "corpus").iterdir())
        for path in random.sample(paths, min(len(paths), 2)):
            with suppress(FileNotFoundError):  # the worker has found a shorter one
                if text := path.read_bytes().decode(errors="ignore"):
                    findings.attempt(check, text)
                    timed += 1
        sleep(min(4 * (monotonic() - start), 20) + 0.01)
    return timed


def fuzz(name, folder, seconds):
    target = importlib.import_module(f"stress.fuzz.{name}")
    findings, log = folder / "findings", folder / "log"
    shutil.rmtree(findings, ignore_errors=True)
    findings.mkdir(parents=True)
    (folder / "corpus").mkdir(exist_ok=True)
    start, used = monotonic(), processor_seconds()
    with log.open("wb") as output:
        command = [sys.executable, "-m", "stress.fuzz.worker", name, folder, str(seconds)]
        with subprocess.Popen(command, stdout=output, stderr=output) as worker:
            timed = _time_corpus(target, folder, worker)
    runs = re.search(rb"number_of_executed_units: (\d+)", log.read_bytes())
    if worker.returncode or not runs:
        print(f"| {name} | stopped early: see {log} |", flush=True)
        return False
    kinds = {path.stem.rpartition("-")[0] for path in findings.glob("*.input")}
    times = f"{monotonic() - start:.0f} s | {processor_seconds() - used:.0f} s"
    found = f"{len(kinds)}, in {findings}" if kinds else "0"
    found += f" ({missing})" if (missing := getattr(target, "MISSING", "")) else ""
    print(f"| {name} | {times} | {int(runs[1]):,} | {timed:,} | {found} |", flush=True)
    return not kinds


def main():
    parser = argparse.ArgumentParser(prog="python -m stress.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"of {', '.join(TARGETS)} (default: all)")
    parser.add_argument(
        "--seconds", type=int, default=600, help="of processor time, for each target (default: %(default)s)"
    )
    parser.add_argument("--folder", type=Path, default=Path(".fuzz"), help="for the corpus and the findings")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    print("| Target | Wall time | Processor time | Executions | Timed | Findings |\n" + "|---" * 6 + "|", flush=True)
    clean = [fuzz(name, options.folder / name, options.seconds) for name in options.targets or TARGETS]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
