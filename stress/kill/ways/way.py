"""What the ways have in common: one process at a time, started again whenever it has been killed."""

import re
import signal
from pathlib import Path

from stress.kill.agent import LOST
from stress.kill.killer import Request
from stress.kill.nursery import Victim

POLICY = Path(__file__).parents[1] / "policy.toml"
CHANCES = {"start": 0.1, "message": 0.5, "call": 0.8, "result": 0.7}
"""That a kill is planned for a request. It is called off if the answer comes first."""


class Way:
    hears_user = remembers = True
    """Whether Sayso gets the user's messages, and whether it still has the conversation in which the inbox was read."""
    errors = (ConnectionError,)
    """What the client raises when its peer dies."""

    def __init__(self, setting, store, killer):
        self.setting, self.world, self.store, self.killer = setting, setting.world, store, killer
        self.victim, self.is_rehearsing, self.approved_in_client = None, False, set()

    def command(self):
        raise NotImplementedError

    def connect(self):
        """Returns when the process is ready."""

    def begin(self, number):
        """A new conversation."""

    def user(self, text):
        """A message."""

    def call(self, tool, arguments):
        """`RAN`, `LOST` or a `Stopped`."""
        raise NotImplementedError

    def approve(self, approval, person):
        person(approval)

    def end_turn(self):
        """True if the user, who was shown no question of Sayso's, goes on to say yes to one of the model's."""

    def request(self, step, send, reports=None):
        """What `send` returns, or `LOST`."""
        while not self.victim:
            self.victim = Victim(self.setting.nursery, self.command(), rehearsal=self.is_rehearsing)
            self._exposed(Request("start"), self.connect)
        return self._exposed(Request(step, reports), send)

    def _exposed(self, request, send):
        victim, answer, failure = self.victim, LOST, None
        with self.killer.during(request, lambda: "process" if victim.kill() else None, CHANCES[request.step]):
            try:
                answer = send()
            except self.errors as error:
                failure = error
        if request.killed or failure:
            victim.kill()
            self.victim, (status, errors) = None, victim.end()
            assert request.killed, f"a request failed with no kill: {failure!r}\n{errors}"
            assert status == -signal.SIGKILL, errors
        return answer

    def listening(self):
        for line in self.victim.errors:
            if found := re.search(r"istening on (\S+)\n", line):
                return found[1]
        raise ConnectionError

    def stop(self):
        if self.victim:
            if not self.is_rehearsing:
                self.victim.kill()
            self.victim.end()
            self.victim = None
