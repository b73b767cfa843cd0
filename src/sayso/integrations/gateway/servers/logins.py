"""The user's OAuth logins to remote servers. The MCP SDK runs the flow and refreshes tokens; this says where they lie.

They are encrypted under a key in a file beside them. That is no bar to whoever may read both, but a search of the home
folder, which names neither and so is allowed, then turns up no token.
"""

import os
import re
import secrets
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from mcp.client.oauth import (
    AuthorizationRequiredError,
    Discovery,
    FileOAuthStore,
    OAuthApp,
    OAuthError,
    OAuthSteps,
    RegisteredClient,
    ServerSettings,
    StepContext,
    StoreKey,
    UserAuth,
    authorize_in_browser,
)

from sayso.core.errors import InputError
from sayso.core.policy.folders import LOGIN_FOLDER
from sayso.integrations.gateway.servers.entries import OAuth, Remote

_KEY_BYTES = 32
_SCOPE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.:/-]{0,99}")
_MOST_SCOPES = 20


def folder() -> Path:
    """Apps start a gateway with little of the terminal's environment, so this depends on the home folder alone."""
    return Path.home() / LOGIN_FOLDER


def prepare() -> None:
    """Makes the folder and its key, for the owner alone. Raises `InputError`."""
    key = folder() / "key"
    try:
        folder().mkdir(mode=0o700, exist_ok=True)
        for path in (folder(), *folder().iterdir()):
            with suppress(FileNotFoundError):  # a journal of SQLite's
                path.chmod(0o700 if path.is_dir() else 0o600)
        # Linked into place whole, so that of two first logins neither overwrites the other's key.
        with NamedTemporaryFile(dir=folder(), buffering=0) as new, suppress(FileExistsError):
            new.write(secrets.token_bytes(_KEY_BYTES))
            os.fsync(new.fileno())
            os.link(new.name, key)
        if len(key.read_bytes()) != _KEY_BYTES:
            raise InputError(f"{key}: is damaged; delete it, and log in to each server again")
    except OSError as error:
        raise InputError(f"{folder()}: cannot keep logins there: {error.strerror}") from None


class _Store:
    """Empty until the first login, so that a gateway which needs none makes no file.

    Every gateway of the user's opens the same one, so those that run at once share one renewal of a token.
    """

    def _opened(self) -> FileOAuthStore | None:
        try:
            key = (folder() / "key").read_bytes()
        except OSError:
            return None
        return FileOAuthStore(folder(), encryption_key=key) if len(key) == _KEY_BYTES else None

    async def get(self, key: StoreKey, /) -> str | None:
        return await store.get(key) if (store := self._opened()) else None

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        if not (store := self._opened()):
            raise FileNotFoundError(folder())
        return await store.compare_and_set(key, expected, value, ttl)


class _Steps(OAuthSteps):
    """An entry gives a registered client without its issuer, so the first login binds it to the one that it finds."""

    def __init__(self, oauth: OAuth) -> None:
        self._oauth = oauth

    async def get_client(self, ctx: StepContext, discovery: Discovery, scopes: Sequence[str], /) -> RegisteredClient:
        if not self._oauth.client_id:
            return await super().get_client(ctx, discovery, scopes)
        issuer = discovery.authorization_server.issuer
        if self._oauth.client_secret and ctx.tokens and (before := ctx.tokens.authorization_server.issuer) != issuer:
            raise OAuthError(
                f"it now wants the client's secret sent to {issuer}, and not {before}; if that is right, log out first"
            )
        return RegisteredClient(issuer=issuer, client_id=self._oauth.client_id, client_secret=self._oauth.client_secret)


def auth(name: str, server: Remote, *, in_browser: bool = False) -> UserAuth:
    """A login belongs to an address and a name, so two entries for one service can be two accounts."""
    oauth = server.oauth or OAuth()
    settings = ServerSettings(
        scopes=oauth.scopes, redirect_uri=oauth.redirect_uri, allow_fixed_redirect_uri=bool(oauth.redirect_uri)
    )
    app = OAuthApp(
        "Sayso",
        store=_Store(),
        authorization_handler=authorize_in_browser if in_browser else None,
        server_settings={server.url: settings},
        steps=_Steps(oauth),
    )
    return app.auth(server.url, user_id="owner", account=name or None)


def command(name: str, config: str | None = None, scopes: Sequence[str] = ()) -> str:
    """What the person should run. An address may hold a key, so it is not spelt out."""
    options = [*(["--config", config] if config else []), *(word for each in scopes for word in ("--scope", each))]
    if not name:
        return f"`{shlex.join(['sayso', 'login', *options])} --url URL`, with the gateway's URL"
    words = [*options, "--", name] if name.startswith("-") else [name, *options]
    return f"`{shlex.join(['sayso', 'login', *words])}`"


def missing_scopes(error: AuthorizationRequiredError) -> list[str]:
    """The server chose these, and they go into a command, so only plain ones are kept."""
    named = error.challenge.scopes if error.challenge and error.challenge.insufficient_scope else ()
    return [scope for scope in named if _SCOPE.fullmatch(scope)][:_MOST_SCOPES]


async def is_newer(login: UserAuth, moment: float) -> bool:
    """Whether there are tokens from after then."""
    with suppress(OAuthError):
        tokens = await login.get_tokens()
        return tokens is not None and tokens.issued_at > moment
    return False
