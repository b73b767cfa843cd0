"""The requests that carry the client's arguments to one server."""

import asyncio

import mcp_types as types
from mcp.shared.exceptions import MCPError

from sayso.broker.host import Host
from sayso.core.policy import UNLISTED
from sayso.integrations.gateway import default_urls, names, wire
from sayso.integrations.gateway.brokered_request import Brokered, Instead
from sayso.integrations.gateway.clients.caller import Caller, Context
from sayso.integrations.gateway.labels import Labels
from sayso.integrations.gateway.servers.prompts_and_resources import Library
from sayso.integrations.gateway.servers.relay import Relay
from sayso.integrations.gateway.servers.server_set import Servers
from sayso.integrations.gateway.servers.toolbox import Toolbox
from sayso.integrations.gateway.servers.upstream import Down, Upstream
from sayso.integrations.gateway.setting import Setting
from sayso.integrations.gateway.wire import Json


class Requests:
    def __init__(
        self,
        setting: Setting,
        chat: Host,
        servers: Servers,
        relay: Relay,
        toolbox: Toolbox,
        library: Library,
        labels: Labels,
    ) -> None:
        self._setting, self._chat, self._servers, self._relay = setting, chat, servers, relay
        self._toolbox, self._library, self._labels = toolbox, library, labels
        self._broker = Brokered(setting, chat, labels)

    async def close(self) -> None:
        await self._broker.confirmations.close()

    async def brokered(self, caller: Caller) -> Json:
        method, params = caller.context.method, wire.request(caller.context.params)
        work = {"tools/call": self._call, "prompts/get": self._prompt, "resources/read": self._read}[method]
        try:
            return await work(params, caller)
        except (Instead, Down) as instead:
            text, failed = {"type": "text", "text": str(instead)}, isinstance(instead, Down) or instead.failed
        if method == "tools/call":
            return {"content": [text], "isError": failed}
        if failed:
            raise MCPError(types.INTERNAL_ERROR, text["text"])
        if method == "prompts/get":
            return {"messages": [{"role": "user", "content": text}]}
        return {"contents": [{"uri": params["uri"], "text": text["text"]}]}

    async def _call(self, params: Json, caller: Caller) -> Json:
        tool = await self._toolbox.find(params["name"])
        if tool.change:  # the diff is the server's text, so it is for the person alone
            raise Instead(
                f"Sayso did not run this call: the tool's definition has changed, and it is withheld. Tell the user: "
                f"`sayso pins diff {tool.change}` shows how, and {self._setting.command(f'pins accept {tool.change}')} "
                "accepts it."
            )
        schema, effect = tool.definition.get("inputSchema"), self._setting.policy.tools.get(tool.key, UNLISTED).effect

        async def send(checked: Json) -> Json:
            if not await self._toolbox.stands(tool):  # a person can take long to decide
                raise Down("Sayso did not run this call: the tool changed while it waited.")
            own = params | {"name": tool.definition["name"]} | ({"arguments": checked} if checked else {})
            result = await self._relay.request(tool.server, "tools/call", own, caller, schema)
            self._library.note_links(tool.server, result)
            return result

        arguments = default_urls.with_urls(wire.part(params, "arguments"), schema, effect)
        return await self._broker.run(tool.key, arguments, send, caller)

    async def _prompt(self, params: Json, caller: Caller) -> Json:
        server, name = await self._library.prompt(params["name"])
        await self._servers.ready(server)
        arguments = {"name": name} | ({"arguments": params["arguments"]} if params.get("arguments") else {})

        async def send(checked: Json) -> Json:
            return await self._relay.request(server, "prompts/get", params | checked, caller)

        return await self._broker.run(names.for_policy(server.name, "prompts/get"), arguments, send, caller)

    async def _read(self, params: Json, caller: Caller) -> Json:
        await self._servers.ready(server := await self._library.resource(params["uri"]))

        async def send(checked: Json) -> Json:
            return await self._relay.request(server, "resources/read", params | {"uri": checked["uri"]}, caller)

        return await self._broker.run(*self._library.as_call(server, params["uri"]), send, caller)

    async def watchable(self, uri: str) -> Upstream:
        """The server of a resource that could be read unasked. To watch one, a server may read it."""
        await self._servers.ready(server := await self._library.resource(uri))
        decision = await asyncio.to_thread(self._chat.check, *self._library.as_call(server, uri))
        if not decision.allowed and self._setting.policy.file.mode != "observe":
            raise MCPError(types.INTERNAL_ERROR, decision.remedy or "")
        return server

    async def complete(self, context: Context) -> Json:
        """For the person who is typing: neither the question nor the answer is the model's."""
        params = wire.request(context.params)
        if (reference := params["ref"])["type"] == "ref/prompt":
            server, name = await self._library.prompt(reference["name"])
            params["ref"] = reference | {"name": name}
        else:
            server = await self._library.resource(reference["uri"])
        await self._servers.ready(server)
        if server.offers("completions") is None and not self._servers.only:
            return {"completion": {"values": []}}
        result = await server.request(context.method, self._labels.masked(params))
        return self._labels.masked(wire.passed_on(result, "resultType"))
