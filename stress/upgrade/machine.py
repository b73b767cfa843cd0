"""A user's machine: a virtual environment, a temporary home, and none of the caller's environment."""

import json
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
PATIENCE = 120


class Machine:
    def __init__(self, folder, runtime):
        self.folder, self.runtime, self.failures = folder, runtime, 0
        self.home, self.project, self.venv = folder / "home", folder / "home/shop", folder / "venv"
        self.project.mkdir(parents=True)
        self.environment = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "USER": "mina"}
        self.environment |= {"XDG_RUNTIME_DIR": str(runtime)}
        subprocess.run([sys.executable, "-m", "venv", self.venv], check=True)

    def install(self, source):
        """From a wheel, which pip takes only if its version is new. Only pip gets the caller's environment."""
        pip, wheels = (
            [self.venv / "bin/pip", "--quiet", "--quiet", "--disable-pip-version-check"],
            self.folder / "wheels",
        )
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", wheels / source.name, source], check=True)
        [wheel] = (wheels / source.name).iterdir()
        subprocess.run([*pip, "install", "-U", "-c", source / "constraints.txt", f"{wheel}[postgres]"], check=True)

    def run(self, command, **options):
        options = {"cwd": self.project, "env": self.environment, "input": "", "timeout": PATIENCE} | options
        return subprocess.run(command, capture_output=True, text=True, **options)

    def sayso(self, *arguments):
        done = self.run([self.venv / "bin/sayso", *arguments])
        assert done.returncode == 0, f"sayso {arguments}: {done.stdout}{done.stderr}"
        return done.stdout

    def rows(self, *arguments):
        return [json.loads(line) for line in self.sayso(*arguments, "--json").splitlines()]

    def check(self, claim, found, expected=True):
        self.failures += found != expected
        print(
            f"  ok      {claim}" if found == expected else f"  FAILED  {claim}: {found!r}, not {expected!r}", flush=True
        )


def records(machine, store):
    """The scenario of any store: the commands list what they listed, and the audit chain is the same chain."""
    where = ["--store", store] if store else []
    listings = ("ledger", "list"), ("approvals", "list"), ("grants", "list"), ("pins", "list", "--all")
    before = {listing: machine.rows(*listing, *where) for listing in listings}
    [chain] = machine.rows("audit", "verify", *where)
    yield
    for listing, rows in before.items():
        now = machine.rows(*listing, *where)
        changed = [(old, new) for old, new in zip(rows, now, strict=False) if not _holds(new, old)]
        machine.check(f"`{' '.join(listing)}` has its {len(rows)} rows", (len(now), changed), (len(rows), []))
    yield
    [longer] = machine.rows("audit", "verify", "--anchor", chain["head"], *where)
    machine.check(
        f"the chain of {chain['entries']} entries verifies, and goes on", longer["entries"] > chain["entries"]
    )


def _holds(new, old):
    """A later release may add keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _holds(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_holds, new, old))
    return old == new
