"""Who sent a request, by its headers. The client is the host, so its word on that is taken."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from urllib.parse import unquote

from sayso.core.policy import Policy
from sayso.integrations.proxy.apis.content import Json
from sayso.integrations.proxy.errors import Failure

_CREDENTIALS = ("authorization", "x-api-key", "api-key")
_LONGEST = 150


@dataclass(frozen=True, slots=True)
class Caller:
    principal: str
    """A digest of the key and the user. A request can reach only conversations that the same two began."""
    user: str
    anonymous: bool
    conversation: str | None
    roles: list[str]
    plan: str | list[str] | None


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _header(headers: Mapping[str, str], name: str) -> str | None:
    if (raw := headers.get(name.lower())) is None:
        return None
    value = unquote(raw).strip()
    if not (raw.isascii() and value.isprintable()):
        raise Failure(400, f"the header {name} must be printable text, percent-encoded if it is not ASCII")
    return value


def _name(headers: Mapping[str, str], name: str) -> str | None:
    # An empty one, as from an unset variable, would make everyone who sends it one.
    if (value := _header(headers, name)) is not None and not 0 < len(value) <= _LONGEST:
        raise Failure(400, f"the header {name} must have 1 to {_LONGEST} characters")
    return value


def _listed(value: str) -> list[str]:
    return list(filter(None, map(str.strip, value.split(","))))


def _in_body(body: Json) -> str:
    metadata = body.get("metadata")
    given = body.get("safety_identifier"), body.get("user"), isinstance(metadata, dict) and metadata.get("user_id")
    return next((each for each in given if isinstance(each, str) and each), "")


def account(headers: Mapping[str, str]) -> str:
    """A digest of the key."""
    return _digest(*(headers.get(name, "") for name in _CREDENTIALS))


def identify(policy: Policy, headers: Mapping[str, str], body: Json, default_user: str | None) -> Caller:
    key = account(headers)
    named, own = _name(headers, "Sayso-User") or default_user, _in_body(body)
    principal = _digest(key, named or "", own)[:32]
    # Two applications may each have a user "1", so a name from the body holds only under its key.
    readable = own if len(own) <= _LONGEST and own.isprintable() else _digest(own)[:16]
    user = named or f"{readable}@key-{key[:12]}".removeprefix("@")
    conversation, plan = _name(headers, "Sayso-Conversation"), _header(headers, "Sayso-Plan")
    return Caller(
        principal,
        user,
        anonymous=not (named or own),
        conversation=conversation and f"{conversation}.{principal[:16]}",
        roles=_listed(_header(headers, "Sayso-Roles") or ""),
        plan=plan if plan is None or plan in policy.file.plans else _listed(plan),
    )
