"""The warm process: it imports Sayso once, and gives each event to a free worker, or forks one. See `warm_process`."""

import fcntl
import gc
import os
import selectors
import signal
import socket
import sys
import time
from contextlib import suppress
from importlib import import_module

from sayso.integrations.hooks import AGENTS, warm_process, warm_worker

_LOOK_EVERY = 2.0  # seconds
_SPARE_FOR = 120  # seconds that a worker is kept with nothing to do, unless it is the last


class _Workers:
    """Each is known by a channel to it, and exits when that is closed."""

    def __init__(self, listener: socket.socket, lock: int) -> None:
        self._listener, self._lock = listener, lock
        self._free: dict[socket.socket, float] = {}
        """Since when, with the latest last."""
        self._busy: dict[socket.socket, socket.socket] = {}
        """With its caller's connection. macOS can lose one that its sender closes while it is on its way."""
        self._selector = selectors.PollSelector()  # a fork would share the other kinds' state
        self._selector.register(listener, selectors.EVENT_READ, listener)

    def _fork(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        self._selector.register(ours, selectors.EVENT_READ, ours)
        if os.fork() == 0:
            try:
                for key in self._selector.get_map().values():
                    key.data.close()
                for connection in self._busy.values():  # or its caller would not learn that its own worker has died
                    connection.close()
                os.close(self._lock)
                warm_worker.work(theirs)
            finally:
                os._exit(0)
        theirs.close()
        return ours

    def _drop(self, channel: socket.socket) -> None:
        self._free.pop(channel, None)
        self._selector.unregister(channel)
        channel.close()

    def _hear(self, channel: socket.socket) -> None:
        if connection := self._busy.pop(channel, None):
            connection.close()
        with suppress(OSError):
            if channel.recv(1) == warm_worker.FREE:
                self._free[channel] = time.monotonic()
                return
        self._drop(channel)

    def _hand_over(self) -> None:
        channel = self._free.popitem()[0] if self._free else self._fork()
        self._busy[channel] = connection = self._listener.accept()[0]
        # If the worker has just died, `_hear` closes the connection, and the caller does the work by itself.
        with suppress(BrokenPipeError, ConnectionResetError):
            socket.send_fds(channel, [warm_process.READY], [connection.fileno()])

    def serve(self, seconds: float) -> bool:
        """Hands over the next event. False if none comes in this time."""
        for channel, since in list(self._free.items())[:-1]:
            if time.monotonic() - since > _SPARE_FOR:
                self._drop(channel)
        while ready := [key.data for key, _ in self._selector.select(seconds)]:
            for channel in ready:
                if channel is not self._listener:
                    self._hear(channel)
            if self._listener in ready:
                self._hand_over()
                return True
        return False


def _serve(listener: socket.socket, lock: int, path: str, idle: float) -> None:
    for module in (*(f"{package}.hook" for package in AGENTS.values()), "sqlalchemy.dialects.sqlite"):
        import_module(module)
    gc.freeze()  # or each fork would copy the pages that the collector looks at
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    listener.settimeout(_LOOK_EVERY)
    workers, used, wanted = _Workers(listener, lock), time.monotonic(), warm_process.address() == path
    while wanted:
        if workers.serve(min(idle, _LOOK_EVERY)):
            used = time.monotonic()
        else:
            wanted = time.monotonic() - used < idle and os.path.exists(path) and warm_process.address() == path


def main(idle: float) -> None:
    if not (path := warm_process.address()):
        return
    lock = os.open(f"{path}.pid", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:  # events came side by side, and each started one
        return
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        os.ftruncate(lock, 0)
        os.write(lock, b"%d\n" % os.getpid())
        with socket.socket(socket.AF_UNIX) as listener:
            with suppress(FileNotFoundError):
                os.unlink(path)
            listener.bind(path)
            listener.listen(128)
            _serve(listener, lock, path, idle)
    finally:
        for name in (path, f"{path}.pid"):
            with suppress(FileNotFoundError):
                os.unlink(name)


if __name__ == "__main__":
    main(float(sys.argv[1]))
