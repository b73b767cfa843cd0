"""The fuzzers run outside CI. A few seeds of each are run here, so that they keep up with the code."""

import importlib

import pytest

from stress.fuzz import TARGETS, commands
from stress.fuzz.workspace import WITH_RULES, decided


@pytest.mark.parametrize("name", TARGETS)
def test_a_targets_oracles_hold_for_its_seeds(name):
    target = importlib.import_module(f"stress.fuzz.{name}")
    for seed in target.SEEDS[:: len(target.SEEDS) // 8 + 1]:
        target.check(seed)


def test_the_grammars_lines_ask_for_the_command_in_them_and_not_for_their_shape():
    lines = [commands.Grammar(seed).line(["ls | src | ?-l"]) for seed in commands.SEEDS[:60]]
    assert sum(decided(line, WITH_RULES).allowed for line in lines) > len(lines) / 4
