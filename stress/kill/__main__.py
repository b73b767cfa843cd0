"""Kills the broker's process, the gateway, the proxy and the hook. Exits with 1 if the books differ afterwards."""

import argparse
import math
import os
import random
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from socket import socket
from tempfile import TemporaryDirectory

from sayso.broker.approvals import approvals
from sayso.broker.store import Store
from stress.kill import books
from stress.kill.agent import Agent
from stress.kill.killer import Killer
from stress.kill.nursery import nursery
from stress.kill.ways.broker import BrokerWay
from stress.kill.ways.gateway import GatewayWay
from stress.kill.ways.hook import HookWay
from stress.kill.ways.proxy import ProxyWay
from stress.soak.world import World, inbox, world
from tests import postgres
from tests.hook_processes import runtime_folder

WAYS = {"broker": BrokerWay, "gateway": GatewayWay, "proxy": ProxyWay, "hook": HookWay}
ON_POSTGRESQL = 0.2


@dataclass
class Setting:
    world: World
    nursery: socket
    environment: dict
    folder: Path
    runtime: Path

    def rule_of(self, store, approval):
        with closing(Store(store)) as opened:
            return approvals.get(opened, approval).approval.rules[0]


def _person(store):
    def approve(approval):
        # It does not stay open, so that SQLite's log is recovered by the process that follows a kill.
        with closing(Store(store)) as opened:
            approvals.answer(opened, approval, "once", by="mina")

    return approve


def _rehearse(kind, setting, store):
    """One conversation in the nursery itself, so that its forks find patterns and statements compiled."""
    way = (BrokerWay if kind is HookWay else kind)(setting, store, Killer())
    way.is_rehearsing = True
    try:
        Agent(way, setting.world, _person(store)).converse()
    finally:
        way.stop()


def _run(kind, setting, store, kills, minutes):
    outside, effects, killer = setting.world, [], Killer()

    def read():
        effects.append(time.time())
        return inbox() + (token_hex(40_000) if random.random() < 0.03 else "")  # SQLite stores long text in steps

    outside.received, outside.inbox, outside.on_receipt = [], read, lambda: effects.append(time.time())
    agent, killer.wanted = Agent(way := kind(setting, store, killer), outside, _person(store)), kills
    deadline = time.monotonic() + 60 * minutes
    try:
        while killer.kills < kills and time.monotonic() < deadline:
            agent.converse()
    finally:
        way.stop()
    with closing(Store(store)) as opened:
        faults, landings = (
            books.faults(agent, outside.received, opened),
            books.landings(killer.requests, effects, opened),
        )
    print(f"{killer.kills:,} kills in {agent.conversations:,} conversations, with {len(outside.received):,} effects.")
    print("Killed:", _listed(Counter(request.killed for request in killer.requests if request.killed)))
    print(*(f"{landings[landing]:7,}  {landing}" for landing in books.LANDINGS), sep="\n")
    print(f"Repeats held for a person: {agent.repeats_held:,}. Approvals given: {agent.approved.total():,}.")
    print("Faults:", _listed(faults) or "none", "\n", flush=True)
    return not faults


def _listed(counts):
    return "; ".join(f"{what} ({number:,})" for what, number in counts.most_common())


def main():
    parser = argparse.ArgumentParser(prog="python -m stress.kill", description=__doc__)
    parser.add_argument("--only", choices=WAYS)
    parser.add_argument("--kills", type=int, default=2500, help="for each (default: %(default)s)")
    parser.add_argument("--minutes", type=float, default=math.inf, help="for each, after which fewer kills will do")
    options = parser.parse_args()
    if options.kills < 5:
        parser.error("--kills must be at least 5")
    if sys.platform != "linux" or not postgres.programs():
        parser.error("it needs Linux, and PostgreSQL's initdb and pg_ctl")
    share, passed = round(options.kills * ON_POSTGRESQL), True
    with postgres.running() as server:
        for name in [options.only] if options.only else WAYS:
            with ExitStack() as stack:
                folder, runtime = Path(stack.enter_context(TemporaryDirectory())), stack.enter_context(runtime_folder())
                environment = {
                    "HOME": str(folder),
                    "XDG_RUNTIME_DIR": str(runtime),
                    "PATH": os.defpath,
                    "LANG": "C.UTF-8",
                    "SSL_CERT_DIR": str(folder),  # nothing here uses TLS, and loading the roots is slow
                }
                outside, channel = stack.enter_context(world()), stack.enter_context(nursery(environment))
                setting = Setting(outside, channel, environment, folder, runtime)
                for title, trial, store, kills in (
                    ("SQLite", f"{folder}/trial.db", f"{folder}/sayso.db", options.kills - share),
                    ("PostgreSQL", server.new_schema(), server.new_schema(), share),
                ):
                    print(f"## The {name}, on {title}\n", flush=True)
                    _rehearse(WAYS[name], setting, trial)
                    passed &= _run(WAYS[name], setting, store, kills, options.minutes * kills / options.kills)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
