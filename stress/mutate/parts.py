"""The parts of the core that can be mutated, and the tests that each is held to."""

from typing import NamedTuple


class Part(NamedTuple):
    modules: tuple[str, ...]
    """Modules and packages under `sayso.core`."""
    tests: tuple[str, ...]
    entries: tuple[str, ...] = ()
    """Functions that change nothing, and whose result depends only on their arguments. A test need not be run again
    for a mutant that is reached only through these and changes none of their results."""


_READERS_TESTS = "clauses consent korean plain_answers request route route_answers spelling typed_values"
PARTS = {
    "shell": Part(("shell",), ("tests/shell",), ("shell.line.read",)),
    "reader": Part(
        ("request",),
        (
            "tests/core/request",
            "tests/core/conditions/test_reader_conditions.py",
            "tests/core/history",
            "tests/audience",
            *(f"tests/core/test_{name}.py" for name in _READERS_TESTS.split()),
            "tests/shell/test_conversation.py",
        ),
        ("request.read", "request.proposal.read"),
    ),
    "rules": Part(
        ("rules", "proof"),
        (
            "tests/core",
            "tests/audience",
            "tests/shell/test_conversation.py",
            "tests/test_cases.py",
            "tests/model/test_lane.py",
            *(f"tests/broker/test_{name}.py" for name in ("approvals", "conditions", "host", "scope")),
        ),
    ),
}
