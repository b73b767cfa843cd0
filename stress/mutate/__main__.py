"""Lists the mutants of one part of the core that no test notices. Exits with 1 if there is one."""

import argparse
import ast
import os
import pkgutil
import resource
import sys
import tomllib
from collections import Counter
from functools import partial
from hashlib import sha256
from importlib import import_module
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from time import process_time

import pytest

from stress.mutate.parts import PARTS
from stress.mutate.switches import Rewriter, Switches
from stress.mutate.trial import Trial

CORE = "sayso.core."
HARMLESS = tomllib.loads(Path(__file__).with_name("harmless.toml").read_text(encoding="utf-8"))
SWITCHES = Switches()
_MEMORY = 4 << 30  # bytes; a mutant can take away the limit on a loop


class Finder:
    def __init__(self, part, trial):
        self._part, self._trial = part, trial

    def find_spec(self, name, path, target=None):
        if not any(f"{name}.".startswith(f"{CORE}{each}.") for each in self._part.modules):
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = SourceFileLoader(name, spec.origin)
        spec.loader.exec_module = self._run
        return spec

    def _run(self, module):
        name = module.__name__.removeprefix(CORE)
        tree = Rewriter(SWITCHES, name).visit(ast.parse(Path(module.__file__).read_bytes()))
        module._switches = SWITCHES
        exec(compile(ast.fix_missing_locations(tree), module.__file__, "exec"), vars(module))
        for owner, _, function in (entry.rpartition(".") for entry in self._part.entries):
            if owner == name:
                setattr(module, function, self._trial.watched(getattr(module, function)))


def _chosen(part, options):
    """A sample goes by each name's hash, so that an edit to the code leaves the rest of it as it was."""
    for package in (import_module(CORE + name) for name in part.modules):  # also a module that no test imports
        for each in pkgutil.walk_packages(getattr(package, "__path__", []), f"{package.__name__}."):
            import_module(each.name)
    names = dict(enumerate(mutant.name for mutant in SWITCHES.mutants))
    numbers = sorted(names, key=lambda number: sha256(f"{options.seed} {names[number]}".encode()).digest())
    return [number for number in numbers[: options.sample] if names[number] not in options.known]


def _options():
    parser = argparse.ArgumentParser(prog="python -m stress.mutate", description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--sample", type=int, metavar="N", help="try only so many mutants, chosen at random")
    parser.add_argument("--seed", type=int, default=1, help="of the sample (default: %(default)s)")
    parser.add_argument("--patience", type=float, default=10, help="seconds for one mutant (default: %(default)s)")
    parser.add_argument("--again", action="store_true", help="leave out the mutants that the last run caught")
    parser.add_argument("--tests", nargs="+", metavar="PATH", help="run these in place of the part's own")
    parser.add_argument("--folder", type=Path, default=Path(".mutate"), help="for the list of each part's outcomes")
    options = parser.parse_args()
    options.log = options.folder / f"{options.part}.tsv"
    rows = options.log.read_text("utf-8").splitlines() if options.again and options.log.exists() else []
    options.known = {row.split("\t")[2]: row for row in rows if row.startswith("caught\t")}
    return options


def main():
    options = _options()
    part, counts = PARTS[options.part], Counter()
    harmless = {name for group in HARMLESS[options.part].values() for name in group}
    options.folder.mkdir(exist_ok=True)
    options.log.write_text("".join(f"{row}\n" for row in options.known.values()), encoding="utf-8")

    def report(mutant, outcome):
        if mutant.name in harmless:
            outcome = "listed as harmless, but caught" if outcome == "caught" else "harmless"
        counts[outcome] += 1
        with options.log.open("a", encoding="utf-8") as log:
            print(outcome, mutant.line, mutant.name, sep="\t", file=log)

    trial = Trial(SWITCHES, partial(_chosen, part, options), report, options.patience)
    sys.meta_path.insert(0, Finder(part, trial))
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    flags = ["-qq", "--assert=plain", "--tb=no", "-p", "anyio", "-p", "no:cacheprovider", "-p", "no:logging"]
    pytest.main([*flags, "-k", "not postgresql and not against_bash", *(options.tests or part.tests)], plugins=[trial])
    if not trial.is_done:
        return 2
    for name in (gone := sorted(harmless - {mutant.name for mutant in SWITCHES.mutants})):
        print(f"harmless.toml lists a mutant that is gone: {name}")
    counts["caught"] += sum(mutant.name in options.known for mutant in SWITCHES.mutants)
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    print(f"{counts.total()} of {len(SWITCHES.mutants)} mutants in {process_time():.0f} s: {outcomes}")
    print(f"Each is listed in {options.log}.")
    return 1 if gone or counts.keys() - {"caught", "harmless"} else 0


if __name__ == "__main__":
    sys.exit(main())
