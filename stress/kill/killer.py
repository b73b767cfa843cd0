"""Sends SIGKILL at a random moment of a request. It knows nothing of what the victim is doing by then."""

import os
import random
import select
import signal
import threading
import time
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass


class Process:
    """Held by a descriptor, so that a signal cannot reach a later process with the same id."""

    def __init__(self, pid):
        self.pid, self._descriptor = pid, os.pidfd_open(pid)

    def has_ended(self, seconds=0):
        return bool(select.select([self._descriptor], [], [], seconds)[0])

    def send(self, number):
        signal.pidfd_send_signal(self._descriptor, number)

    def kill(self):
        """Returns once it is dead. False if it had ended by itself."""
        if self.has_ended():
            return False
        with suppress(ProcessLookupError):
            self.send(signal.SIGKILL)
        return self.has_ended(None)

    def close(self):
        os.close(self._descriptor)


@dataclass
class Request:
    step: str
    reports: str | None = None
    """The id of a call that the client has run, and whose result it sends with this request."""
    began: float = 0
    ended: float = 0
    killed: str | None = None
    """Which process."""


class Killer:
    def __init__(self):
        self.wanted, self.kills, self.requests = 0, 0, []
        self.interest = 1.0
        """Scales each chance. A call that can have an effect deserves more kills than one that is stopped."""
        self._durations = defaultdict(lambda: deque(maxlen=15))

    @contextmanager
    def during(self, request, kill, chance):
        """`kill` kills something and names it, or gives None.

        The moment is within the time that a recent such request took, and more often late, where the commits are.
        """
        is_first = not self.requests or bool(self.requests[-1].killed) or self.requests[-1].step == "start"
        durations = self._durations[request.step, is_first]
        is_armed = durations and self.kills < self.wanted and random.random() < chance * self.interest
        delay = random.triangular(0, 1.1, 1) * random.choice(durations) if is_armed else 0
        timer = threading.Timer(delay, lambda: setattr(request, "killed", kill()))
        request.began = time.time()
        if is_armed:
            timer.start()
        try:
            yield request
        finally:
            if is_armed:
                timer.cancel()
                timer.join()
            request.ended = time.time()
            self.requests.append(request)
            self.kills += bool(request.killed)
            if not is_armed:
                durations.append(request.ended - request.began)
