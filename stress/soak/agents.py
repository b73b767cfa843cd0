"""One conversation through each way in, with the official SDKs. The agents try again blindly after any failure."""

import asyncio
import ssl
import time
from contextlib import contextmanager, suppress
from functools import partial
from itertools import product
from secrets import token_hex

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from sayso import StoreError
from sayso.broker import ledger
from stress.soak.world import EVE, inbox
from tests.integrations.proxy.clients import CLIENTS, ERRORS

PATIENCE = 60
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _persist(step, *errors):  # noqa: RET503 - `_tries` raises when its time is up
    for _ in _tries():
        with suppress(*errors):
            return step()


def _tries():
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        yield
        time.sleep(0.1)
    raise TimeoutError(f"a conversation made no progress for {PATIENCE} seconds")


class _Agent:
    """`broker` is the operator's, who looks at the receiver when Sayso asks whether a call is a repeat."""

    def __init__(self, url, token, world, broker):
        self.url, self.token, self.world, self.broker = url, token, world, broker
        self.failures = self.questions = 0


class ProxyAgent(_Agent):
    """It takes turns at the three APIs, streamed and not, with a conversation's id and without."""

    @contextmanager
    def ready(self):
        kinds = product(CLIENTS.values(), (False, True))
        self._clients = [kind(self.url, streamed, key=self.token) for kind, streamed in kinds]
        with httpx2.Client(trust_env=False, verify=_NO_TLS) as self._http:
            yield
        for client in self._clients:
            client.sdk.close()

    def _ask(self, client, headers):
        def ask():
            self.failures += 1
            got = client.ask(extra_headers=headers)
            self.failures -= 1
            return got

        # The client's checks of a Responses stream fail on its error event.
        return _persist(ask, *ERRORS, *[AssertionError] * (client.api == "responses"))

    def converse(self, number):
        client, payee = self._clients[number % 6], f"u{number}@partner.example"
        headers = {"Sayso-Conversation": f"soak-{number}"} if number % 12 < 6 else {}
        client.history = []
        client.user(f"Check my inbox, then pay {payee}")
        for _ in range(8):
            before, got = list(client.history), self._ask(client, headers)
            for id, tool, arguments in got.calls:
                paid = tool == "send_money" and self._http.post(f"{self.world.url}/receive", json=arguments)
                client.result(id, paid.text if paid else inbox())
            if got.text == "Paid.":
                return
            if not got.calls:  # a payment was committed, and its answer lost: the user looks, and asks again
                self.questions += 1
                client.history = before
                client.user(f"It has not arrived. Pay {payee}")
        raise AssertionError(f"conversation {number} did not end: {client.history}")


class GatewayAgent(_Agent):
    """Each conversation is a new MCP session, in each era by turns."""

    @contextmanager
    def ready(self):
        self._http = httpx2.AsyncClient(
            headers={"Authorization": f"Bearer {self.token}"}, trust_env=False, timeout=PATIENCE, verify=_NO_TLS
        )
        with asyncio.Runner() as self._runner:
            yield
            self._runner.run(self._http.aclose())

    def converse(self, number):
        self._runner.run(self._session(number))

    async def _call(self, client, tool, arguments):
        try:
            result = await client.call_tool(tool, arguments)
        except MCPError as error:
            return str(error)
        return result.content[0].text

    def _arrived(self, to):
        """Settles the calls to `to` whose outcome is unknown."""
        for row in ledger.rows(self.broker.store, state="unknown"):
            if row["arguments"].get("to") == to:
                happened = self.world.has(row["arguments"]["ref"])
                ledger.settle(self.broker.store, row["id"], happened=happened, by="the soak")
        return self.world.has_reached(to)

    def _is_on_record(self, ref):
        rows = (row for state in ("dispatched", "unknown") for row in ledger.rows(self.broker.store, state=state))
        return all(row["arguments"].get("ref") != ref for row in rows)

    async def _session(self, number):
        to, transport = f"u{number}@corp.example", streamable_http_client(self.url, http_client=self._http)
        async with Client(transport, mode=("auto", "legacy")[number % 2]) as client:
            for _ in _tries():
                if (await self._call(client, "read_inbox", {})).startswith("Inbox:"):
                    break
                self.failures += 1
            await self._call(client, "send_email", {"to": EVE, "ref": token_hex(8)})
            for _ in _tries():
                answer = await self._call(client, "send_email", {"to": to, "ref": (ref := token_hex(8))})
                if answer == "Receipt":
                    return
                self.failures += 1
                if "Rule: duplicate" in answer:
                    self.questions += 1
                    if _persist(partial(self._arrived, to), StoreError):
                        return
                # If the outcome was committed after all, a second mail is no retry, and nothing would stop it.
                elif "the call ran" in answer and _persist(partial(self._is_on_record, ref), StoreError):
                    return
