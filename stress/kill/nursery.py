"""A process that has imported Sayso and run it once, and forks each victim. Starting Python would cost ten times more.

A victim is a process of its own, which runs a module as `python -m` would.
"""

import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import traceback
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module

import typer

from stress.kill.killer import Process

_UNREHEARSED = (
    "sayso.integrations.gateway.clients.http_server",
    "sayso.integrations.hooks.claude_code.hook",
    "uvicorn.lifespan.off",
    "uvicorn.protocols.http.auto",
)


class Victim(Process):
    def __init__(self, nursery, command, *, rehearsal=False):
        pipes = [os.pipe() for _ in range(3)]
        theirs = [pipes[0][0], pipes[1][1], pipes[2][1]]
        self._nursery, self.is_rehearsal = nursery, rehearsal
        self.input, self.output, self.errors = open(pipes[0][1], "wb", 0), open(pipes[1][0]), open(pipes[2][0])  # noqa: SIM115
        socket.send_fds(nursery, [json.dumps([rehearsal, *map(str, command)]).encode()], theirs)
        for descriptor in theirs:
            os.close(descriptor)
        super().__init__(int(nursery.recv(32)))

    def tell(self, message):
        self.input.write(json.dumps(message).encode() + b"\n")

    def hear(self):
        if not (line := self.output.readline()).endswith("\n"):
            raise ConnectionError
        return json.loads(line)

    def end(self):
        """Waits for it, and returns its exit status and what it wrote to standard error."""
        self.input.close()
        with self.output, self.errors:
            errors = self.errors.read()
        self._nursery.send(str(self.pid).encode())
        self.close()
        return int(self._nursery.recv(32)), errors


@contextmanager
def nursery(environment):
    """The channel to one, for `Victim`."""
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    command = [sys.executable, "-m", __name__, str(theirs.fileno())]
    with subprocess.Popen(command, pass_fds=[theirs.fileno()], env=environment), ours:
        theirs.close()
        yield ours


def _run(command, descriptors):
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin, sys.stdout = open(0, closefd=False), open(1, "w", closefd=False)  # noqa: SIM115
    sys.argv = list(command)
    try:
        runpy.run_module(command[0], run_name="__main__")
    except (SystemExit, KeyboardInterrupt):
        pass
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def _rehearse(command, descriptors):
    own = [os.dup(number) for number in range(3)]
    status = _run(command, descriptors)
    for number, descriptor in enumerate(own):
        os.dup2(descriptor, number)
        os.close(descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.collect()
    gc.freeze()
    return status


def _serve(channel):
    for module in _UNREHEARSED:
        import_module(module)
    typer.main.get_command = cache(typer.main.get_command)  # or each fork would build the parser of every command
    status = 0
    while (received := socket.recv_fds(channel, 1 << 16, 3))[0]:
        request, descriptors = json.loads(received[0]), received[1]
        if not descriptors:
            ended = status if request == os.getpid() else os.waitstatus_to_exitcode(os.waitpid(request, 0)[1])
            channel.send(str(ended).encode())
        elif request[0]:
            channel.send(str(os.getpid()).encode())
            status = _rehearse(request[1:], descriptors)
        elif pid := os.fork():
            for descriptor in descriptors:
                os.close(descriptor)
            channel.send(str(pid).encode())
        else:
            channel.close()
            os._exit(_run(request[1:], descriptors))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve(socket.socket(fileno=int(sys.argv[1])))
