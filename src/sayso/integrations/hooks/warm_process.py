"""Finds the warm process, which has Sayso imported already, and starts it for next time if there is none.

Each event goes to one of its workers, with the caller's environment and folder. Its socket is named after the code and
the packs, so other code never finds it. `event_process` says why the imports here are so few, and so odd.
"""

import _socket
import marshal
import os
import stat
import sys
from _blake2 import blake2b
from contextlib import suppress

READY = b"+"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_LOADED = ("broker", "core", "model", "packs", "integrations/hooks")
"""The folders that a warm process loads from, beside the package's own files and those at the top of `integrations`."""
_LONGEST_ADDRESS = 100  # bytes; macOS takes 103


def _sources() -> list[tuple[str, int, int]]:
    tops = [_PACKAGE, f"{_PACKAGE}/integrations"]
    found, folders = [], tops + [f"{_PACKAGE}/{name}" for name in _LOADED]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith((".py", ".toml")):
                status = entry.stat()
                found.append((entry.path, status.st_ctime_ns, status.st_size))
            elif folder not in tops and entry.name != "__pycache__" and entry.is_dir():
                folders.append(entry.path)
    return sorted(found)


def _code() -> str:
    """Changes with Sayso's files, the interpreter, the installed packages, and the container."""
    installed = [(path, os.stat(path).st_mtime_ns) for path in sys.path if path.endswith("-packages")]
    python = sys.prefix, sys.version, sys.getfilesystemencoding(), os.environ.get("PYTHONPATH")
    # From version 3, `marshal` writes equal values differently if they are shared or interned.
    return blake2b(marshal.dumps([_sources(), installed, python, os.stat("/")[1:3]], 2)).hexdigest()[:16]


def address() -> str | None:
    """Where the warm process for this code listens. None if there is no place that only this user can reach."""
    if sys.platform == "win32":
        return None
    parent = os.environ.get("XDG_RUNTIME_DIR") or os.environ.get("TMPDIR") or "/tmp"
    folder = os.path.join(parent, f"sayso-{os.geteuid()}")
    try:
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)
        above, found, path = os.stat(parent), os.lstat(folder), os.path.join(folder, _code())
    except OSError:
        return None
    # Whoever can rename the folder can put their own in its place.
    fixed = above.st_uid in (0, os.geteuid()) and (above.st_mode & stat.S_ISVTX or not above.st_mode & 0o022)
    own = stat.S_ISDIR(found.st_mode) and found.st_uid == os.geteuid() and not found.st_mode & 0o077
    return path if fixed and own and os.path.isabs(path) and len(os.fsencode(path)) <= _LONGEST_ADDRESS else None


def receive(connection: _socket.socket) -> bytes:
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def _start(idle: float) -> None:
    import subprocess

    command = [sys.executable, "-P", "-m", f"{__package__}.warm_server", str(idle)]
    nowhere = subprocess.DEVNULL  # an agent waits for as long as anyone holds the hook's pipes
    with suppress(OSError):
        subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, cwd="/", start_new_session=True)


def _is_ready(connection: _socket.socket, path: str, patience: float, idle: float) -> bool:
    try:
        connection.settimeout(patience)
        connection.connect(path)
        return connection.recv(1) == READY
    except (FileNotFoundError, ConnectionRefusedError):
        _start(idle)
        return False
    except OSError:
        return False


def ask(
    package: str, policy: str, store: str | None, event: bytes, deadline: float, idle: float
) -> tuple[int, str] | None:
    """The exit status and the text for an event. None if no warm process took it, so that the caller must."""
    if not (path := address()):
        return None
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        if not _is_ready(connection, path, deadline / 4, idle):
            return None
        connection.settimeout(None)
        connection.sendall(marshal.dumps((package, policy, store, event, os.getcwd(), dict(os.environ), deadline)))
        connection.shutdown(_socket.SHUT_WR)
        status, text = marshal.loads(receive(connection))
    except (OSError, EOFError):
        return 2, "its warm process ended without an answer"
    finally:
        connection.close()
    return status, text
