"""A fork of the warm process, which answers one event at a time, in the caller's environment and folder.

It lives on after an event, since a new fork spends several times as long as the check on copying pages and on compiling
patterns and SQL. It keeps only what is the same for equal input. The policy's file, the agent's settings and the store
are read anew for each event.
"""

import marshal
import os
import signal
import socket
from contextlib import ExitStack
from importlib import import_module

from sayso.integrations.hooks import warm_process

FREE = b"."
_PATIENCE = 60  # seconds, for a caller that connects and sends nothing
_LARGE = 1 << 20  # bytes of an event, after which only an exit gives the memory back
_MOST_EVENTS = 10_000


def _become(environment: dict[str, str], folder: str) -> None:
    if os.environ != environment:
        os.environ.clear()
        os.environ.update(environment)
    os.chdir(folder)


def _answer(connection: socket.socket, later: ExitStack) -> bool:
    """Returns whether this process is fit for another event. After a failure, nobody knows what state it is in."""
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE)
    connection.sendall(warm_process.READY)
    if not (request := warm_process.receive(connection)):
        return True
    package, policy, store, event, folder, environment, deadline = marshal.loads(request)
    signal.setitimer(signal.ITIMER_REAL, deadline)  # ends this process, however it is stuck
    _become(environment, folder)
    status, text = import_module(f"{package}.hook").answer(policy, store, event, later)
    connection.sendall(marshal.dumps((status, text)))
    os.chdir("/")  # or the project's disk could not be unmounted
    return status == 0 and len(event) < _LARGE


def work(channel: socket.socket) -> None:
    """Answers each connection that the warm process sends, until that closes the channel."""
    for number in (signal.SIGTERM, signal.SIGALRM):
        signal.signal(number, signal.SIG_DFL)
    for _ in range(_MOST_EVENTS):
        if not (sent := socket.recv_fds(channel, 1, 1)[1]):
            return
        with ExitStack() as later, socket.socket(fileno=sent[0]) as connection:
            connection.setblocking(True)
            if is_fit := _answer(connection, later):
                channel.sendall(FREE)  # before the caller is let go, so that its next event finds this worker free
            connection.shutdown(socket.SHUT_WR)  # to close it would not do while the warm process has a copy
        if not is_fit:
            return
        signal.setitimer(signal.ITIMER_REAL, 0)
