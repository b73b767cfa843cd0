"""One client's gateway: each method of the protocol, and where it goes. A method that is not here goes nowhere."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial
from typing import Any

import anyio
import mcp_types as types
from mcp.server.context import CallNext
from mcp.server.lowlevel import Server
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from mcp.server.subscriptions import ListenHandler
from mcp.shared.exceptions import MCPError
from mcp_types.methods import INPUT_REQUIRED_METHODS, validate_client_request
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from sayso.broker.host import Host
from sayso.core.errors import SaysoError
from sayso.integrations.gateway import greeting, wire
from sayso.integrations.gateway.clients.caller import Context, Exchanges
from sayso.integrations.gateway.labels import Labels
from sayso.integrations.gateway.requests import Requests
from sayso.integrations.gateway.servers.prompts_and_resources import Library
from sayso.integrations.gateway.servers.relay import Relay
from sayso.integrations.gateway.servers.server_set import GREETING, LISTINGS, Servers
from sayso.integrations.gateway.servers.toolbox import Toolbox
from sayso.integrations.gateway.servers.upstream import Upstream
from sayso.integrations.gateway.setting import PATIENCE, Setting
from sayso.integrations.gateway.wire import Json


class Gateway:
    def __init__(self, setting: Setting, chat: Host) -> None:
        self._labels = labels = Labels(setting)
        self._relay = relay = Relay(chat, labels, lambda server: self._toolbox.changed(server))
        self._servers = servers = Servers(setting, relay)
        self._toolbox: Toolbox = Toolbox(setting, chat, servers, labels, relay.changes.announce)
        self._library = Library(chat, servers, labels)
        self._requests = Requests(setting, chat, servers, relay, self._toolbox, self._library, labels)
        self._exchanges = Exchanges()
        self._methods: dict[str, Callable[[Context], Awaitable[Json]]] = {
            **dict.fromkeys(LISTINGS, self._list),
            **dict.fromkeys(INPUT_REQUIRED_METHODS, partial(self._exchanges.run, work=self._requests.brokered)),
            **dict.fromkeys(("resources/subscribe", "resources/unsubscribe"), self._subscription),
            "completion/complete": self._requests.complete,
            "logging/setLevel": self._set_level,
        }
        self.server: Server[Any] = Server(
            "sayso",
            on_subscriptions_listen=ListenHandler(relay.changes.bus),
            get_tool_input_schema=self._toolbox.schema,
        )
        seal = RequestStateBoundary(RequestStateSecurity.ephemeral(ttl=PATIENCE), default_audience=chat.id)
        self.server.middleware[:] = [seal, self._handle]

    async def close(self) -> None:
        await self._exchanges.close()
        await self._requests.close()
        self._toolbox.close()
        self._relay.changes.close()
        await self._servers.close()

    async def _handle(self, ctx: Context, call_next: CallNext) -> Any:
        """As middleware, because the SDK sieves what a handler returns down to the fields that it knows."""
        try:
            if ctx.request_id is None:
                await self._notified(ctx)
            elif ctx.method in ("initialize", "server/discover"):
                return await self._greet(ctx, await call_next(ctx))
            elif ctx.method == "subscriptions/listen":
                return await self._listen(ctx, call_next)
            elif ctx.method in self._methods:
                return await self._answer(ctx)
            return await call_next(ctx)
        except MCPError as error:
            fields = self._labels.masked(error.error.model_dump())
            modern = ctx.protocol_version in MODERN_PROTOCOL_VERSIONS
            raise MCPError(**wire.error_for_new_client(fields) if modern else fields) from None
        except SaysoError as error:
            wire.warn(str(error))
            raise MCPError(types.INTERNAL_ERROR, f"Sayso could not check this {ctx.method}; its log says why") from None

    def _admit(self, context: Context) -> None:
        try:
            validate_client_request(context.method, context.protocol_version, context.params)
        except KeyError:
            raise MCPError(types.METHOD_NOT_FOUND, "Method not found", context.method) from None
        self._servers.meet(partial(greeting.of_client, context))

    async def _answer(self, context: Context) -> Json:
        self._admit(context)
        self._relay.greeted = True
        result = await self._methods[context.method](context)
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return wire.for_new_client(context.method, result, greeting.identity(self._servers))
        return wire.for_old_client(context.method, result)

    async def _greet(self, context: Context, own: Any) -> Json:
        self._admit(context)
        await self._servers.settle(GREETING)
        result: Json = own | greeting.of_servers(self._servers, self._labels)
        if context.method == "initialize":
            return result | {"serverInfo": greeting.identity(self._servers)}
        return wire.for_new_client(context.method, result, greeting.identity(self._servers))

    async def _notified(self, context: Context) -> None:
        if context.method == "notifications/initialized":
            self._relay.join(context.session)
        elif context.method == "notifications/roots/list_changed":
            for link in [each.link for each in self._servers.all if each.link and not each.link.modern]:
                await link.notify(context.method)

    async def _list(self, context: Context) -> Json:
        if (context.params or {}).get("cursor"):  # some clients ask for the first page with an empty one
            raise MCPError(types.INVALID_PARAMS, "Invalid cursor: the list has one page")
        return await (
            self._toolbox.listed() if context.method == "tools/list" else self._library.listed(context.method)
        )

    async def _set_level(self, context: Context) -> Json:
        params = wire.request(context.params)
        self._relay.log_level = params["level"]

        async def one(server: Upstream) -> None:
            if not server.connected().modern:
                await server.request(context.method, params, timeout=GREETING)

        await self._servers.each("logging", one)
        return {}

    async def _subscription(self, context: Context) -> Json:
        uri, changes = wire.request(context.params)["uri"], self._relay.changes
        change = changes.subscribe if context.method == "resources/subscribe" else changes.unsubscribe
        await change(await self._requests.watchable(uri), uri, id(context.session.client_params))
        return {}

    async def _listen(self, context: Context, call_next: CallNext) -> Any:
        self._admit(context)
        changes, who = self._relay.changes, object()

        async def leave(server: Upstream, uri: str) -> None:
            with anyio.move_on_after(GREETING, shield=True), suppress(MCPError):
                await changes.unsubscribe(server, uri, who)

        async with AsyncExitStack() as leaving:
            for uri in wire.part(context.params, "notifications").get("resourceSubscriptions") or ():
                with suppress(MCPError):  # as the protocol has it, a resource that is not there just never changes
                    await changes.subscribe(server := await self._requests.watchable(uri), uri, who)
                    leaving.push_async_callback(leave, server, uri)
            return await call_next(context)
