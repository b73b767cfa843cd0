"""Installs an earlier release, uses it, and upgrades it to this checkout. Exits with 1 if anything is not whole."""

import argparse
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from stress.soak.world import world
from stress.upgrade import apps, servers
from stress.upgrade.machine import CHECKOUT, Machine, records
from tests import postgres
from tests.hook_processes import runtime_folder


def _unpacked(release, folder):
    folder.mkdir()
    archive = subprocess.run(["git", "archive", release], cwd=CHECKOUT, stdout=subprocess.PIPE, check=True).stdout
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return folder


def _upgrade(machine, stores, outside, stack):
    uses = {"Claude Code": apps.claude_code(machine), "Claude Desktop": apps.claude_desktop(machine)}
    for kind, store in stores.items():
        uses[f"The library on {kind}"] = servers.library(machine, store)
        uses[f"The gateway on {kind}"] = servers.gateway(machine, store, outside)
        uses[f"The proxy on {kind}"] = servers.proxy(machine, store)
    settings = {"The installation": apps.set_up(machine)}
    books = {f"The store of {kind}": records(machine, store) for kind, store in ({"the apps": None} | stores).items()}
    for scenario in (settings | uses | books).values():
        next(stack.enter_context(closing(scenario)))
    machine.install(CHECKOUT)
    for title, scenario in (*books.items(), *uses.items(), *settings.items(), *books.items()):
        print(title, flush=True)
        next(scenario, None)


def main():
    parser = argparse.ArgumentParser(prog="python -m stress.upgrade", description=__doc__)
    parser.add_argument("release", nargs="?", default="ba53a71", help="a commit (default: %(default)s)")
    release = parser.parse_args().release
    if sys.platform != "linux" or not postgres.programs():
        parser.error("it needs Linux, and PostgreSQL's initdb and pg_ctl")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="sayso-upgrade-")))
        machine = Machine(folder, stack.enter_context(runtime_folder()))
        machine.install(_unpacked(release, folder / "earlier-release"))
        stores = {
            "SQLite": str(folder / "team.db"),
            "PostgreSQL": stack.enter_context(postgres.running()).new_database(),
        }
        _upgrade(machine, stores, stack.enter_context(world()), stack)
    print(f"Failed: {machine.failures}." if machine.failures else f"Release {release} upgrades whole.")
    return int(machine.failures > 0)


if __name__ == "__main__":
    sys.exit(main())
