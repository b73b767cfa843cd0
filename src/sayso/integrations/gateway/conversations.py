"""A gateway's conversations: one for each process or token. Nothing in a request can choose or reset one."""

import getpass
from hashlib import sha256
from secrets import token_hex

from sayso.broker.broker import Broker
from sayso.broker.host import Host
from sayso.core.text import payload

PREFIX = "mcp-"


def _login() -> str:
    """All that tells apart the people whose stdio gateways share a store."""
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # an account with no name, as in a container
        return ""


def begin(broker: Broker, roles: list[str], *, user: str = "", token: str | None = None) -> Host:
    """A token's conversation outlives the process, because the model's context does."""
    id = token_hex(8) if token is None else sha256(f"{user}\0{token}".encode()).hexdigest()[:16]
    conversation = broker.conversation(PREFIX + id, user=user, roles=roles)
    chat = Host(conversation, fleeting=token is None, messages=False, confirms=True)
    # A client that restarts its gateway, or is given a new token, goes on to retry what got no answer.
    family = f"gateway of {_login()}" if token is None else "gateway"
    chat.join(family)
    return chat


def hear(chat: Host, where: str, value: object) -> None:
    """Takes in what a server said outside a call. It need not be text, and has a result's limits."""
    chat.hear(payload.result_text(value), where, connector=True)
