"""What a server's tool or prompt is called in the policy, and what the client sees."""

import re
from hashlib import sha256

# Model APIs take 64 letters, digits, `_` and `-`, and a client puts its own `mcp__sayso__` in front.
LONGEST = 52
_PLAIN_SERVER = re.compile(r"[A-Za-z][A-Za-z0-9-]*+(?>_[A-Za-z0-9-]++)*+")  # no `__`, so a name splits one way
_UNFIT = re.compile(r"[^A-Za-z0-9_-]+")


def for_policy(server: str, name: str) -> str:
    return f"{server}/{name}" if server else name


def for_client(server: str, name: str) -> str:
    """`server__tool`. It depends on no other tool, so the client's own permissions stay attached to the right one."""
    if not server:
        return name
    joined = f"{server}__{name}"
    if _PLAIN_SERVER.fullmatch(server) and not _UNFIT.search(name) and len(joined) <= LONGEST:
        return joined
    digest = sha256(ascii((server, name)).encode()).hexdigest()[:8]
    head = _UNFIT.sub("-", server).lstrip("0123456789_-")[:16] or "server"
    return f"{head}__{_UNFIT.sub('_', name)}"[: LONGEST - 9] + f"_{digest}"
