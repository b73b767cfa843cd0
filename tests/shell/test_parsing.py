"""Lines that are judged in memory, for a client with wide allow rules or a sandbox. No command is run."""

import pytest

from stress.fuzz.workspace import IN_SANDBOX, decided


@pytest.mark.parametrize(
    "line", ["time { git push; }", "time ! git push", "! { A=1 git push\n}", "time if git push; then :; fi"]
)
def test_a_keyword_is_not_taken_for_a_program_that_the_sandbox_holds(line):
    assert decided(line, IN_SANDBOX).verdict == "ask"
    assert decided("time ./build.sh if { done", IN_SANDBOX).allowed
