"""Runs the tests once, to learn which mutants each would feel, and then each mutant against only those tests."""

import gc
import pickle
import signal
from collections import Counter, defaultdict
from contextlib import contextmanager
from functools import wraps
from time import process_time
from typing import NamedTuple

from _pytest.runner import runtestprotocol

_HANG = 10  # seconds of processor time beyond what a test took with no mutant


class Hung(BaseException):
    """No `except Exception` in the product can turn it into a verdict."""


def _hang(*_):
    raise Hung


@contextmanager
def _within(seconds):
    signal.signal(signal.SIGPROF, _hang)
    signal.setitimer(signal.ITIMER_PROF, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _passes(test):
    """A module's fixtures are kept until a test of another module is run."""
    test.session._setupstate.teardown_exact(test.parent)
    return not any(report.failed for report in runtestprotocol(test, log=False, nextitem=test.parent))


def _digest(result):
    return hash(pickle.dumps(result))


class Entered(NamedTuple):
    """One call of one of a part's `entries`, with no mutant."""

    function: object
    arguments: tuple
    digest: int

    def is_changed(self):
        try:
            with _within(_HANG):
                return _digest(self.function(*self.arguments)) != self.digest
        except (Exception, Hung):
            return True


class Trial:
    """A pytest plug-in. `chosen` gives the numbers of the mutants to try, and `report` takes each one's outcome."""

    def __init__(self, switches, chosen, report, patience):
        self._switches, self._chosen, self._report, self._patience = switches, chosen, report, patience
        self._entered, self._seconds, self._kills = [], {}, defaultdict(Counter)
        self._meets = defaultdict(dict)
        """For each mutant, the tests that feel it, each with the calls in which it does. None if it is elsewhere."""
        self.is_recording = self.is_done = False

    def watched(self, function):
        @wraps(function)
        def watch(*arguments, **options):
            if not self.is_recording or options:
                return function(*arguments, **options)
            outside, self._switches.felt = self._switches.felt, set()
            try:
                result = function(*arguments)
                self._entered.append((Entered(function, arguments, _digest(result)), self._switches.felt))
                return result
            except BaseException:
                outside |= self._switches.felt
                raise
            finally:
                self._switches.felt = outside

        return watch

    def _record(self, test):
        self._switches.felt, self._entered, start = set(), [], process_time()
        if not _passes(test):
            print(f"{test.nodeid} fails with no mutant, and is left out", flush=True)
            return
        self._seconds[test] = process_time() - start
        for call, felt in self._entered:
            for number in felt:
                self._meets[number].setdefault(test, []).append(call)
        for number in self._switches.felt:
            self._meets[number][test] = None

    def _in_order(self, number, kills):
        """Tests that were written for single conditions come first. Within each group, those that caught a mutant of
        the same function, and then the cheapest of each test function in turn."""
        turns, rank = Counter(), {}
        for test in sorted(self._meets[number], key=self._seconds.get):
            turns[test.function] += self._seconds[test]
            rank[test] = ("conditions" not in test.path.name, -kills[test], turns[test.function])
        return sorted(rank, key=rank.get)

    def _try(self, number, on_import):
        kills, start = self._kills[self._switches.mutants[number].place], process_time()
        self._switches.active, self._switches.felt = number, set()
        for test in self._in_order(number, kills):
            if process_time() - start > self._patience:
                return "undecided"
            if (calls := self._meets[number][test]) and not any(call.is_changed() for call in calls):
                continue
            try:
                with _within(self._seconds[test] + _HANG):
                    is_caught = not _passes(test)
            except Hung:
                is_caught = True
            if is_caught:
                kills[test] += 1
                return "caught"
        # What is worked out once and kept, such as a table, is not worked out again when the switch is thrown.
        is_kept = number in on_import or (self._meets[number] and number not in self._switches.felt)
        return "undecided" if is_kept else "survived"

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            return True
        on_import, self.is_recording = set(self._switches.felt), True
        for test in session.items:
            if not hasattr(test.obj, "hypothesis"):  # a rule should not depend on a lucky example
                self._record(test)
        self.is_recording = False
        gc.freeze()  # the records live to the end
        for number in self._chosen():
            self._report(self._switches.mutants[number], self._try(number, on_import))
        self._switches.active, self.is_done = None, True
        return True
