"""`sayso proxy`, through the official SDKs: each API, streamed and not, with a conversation's id and without."""

import signal
from itertools import product
from secrets import token_hex

import httpx2

from stress.kill.agent import LOST, RAN, Stopped
from stress.kill.ways.way import POLICY, Way
from tests.integrations.proxy.clients import CLIENTS, ERRORS
from tests.model_api import call, says


class ProxyWay(Way):
    errors = (ConnectionError, httpx2.TransportError, *ERRORS)

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._clients = [kind(self.world.url, streamed) for kind, streamed in product(CLIENTS.values(), (False, True))]

    def command(self):
        return [
            "sayso",
            "proxy",
            "--policy",
            POLICY,
            "--store",
            self.store,
            "--upstream",
            f"{self.world.url}/v1",
            "--port",
            0,
        ]

    def connect(self):
        url = self.listening()
        for client in self._clients:
            client.sdk.base_url = url if client.api == "messages" else f"{url}/v1"

    def begin(self, number):
        self._client, self._reports = self._clients[number % 6], None
        self._client.history = []
        self._headers = {"Sayso-Conversation": token_hex(8)} if number % 12 < 6 else {}

    def user(self, text):
        self._client.user(text)

    def _ask(self, step, answer):
        self.world.model = lambda _: answer
        return self.request(step, lambda: self._client.ask(extra_headers=self._headers), self._reports)

    def call(self, tool, arguments):
        """If no call comes of it, the same request is sent again."""
        before = list(self._client.history)
        got = self._ask("call", says(call(tool, arguments)))
        if got == LOST or not got.calls:
            self._client.history = before
            return LOST if got == LOST else Stopped(got.withheld[0]["rule"], got.withheld[0]["approval"])
        [(self._reports, tool, arguments)] = got.calls
        self._client.result(self._reports, self.world.run(tool, arguments))
        return RAN

    def end_turn(self):
        while self._ask("result", says("Done.")) == LOST:
            pass

    def stop(self):
        if self.victim and self.is_rehearsing:
            self.victim.send(signal.SIGINT)
        super().stop()
