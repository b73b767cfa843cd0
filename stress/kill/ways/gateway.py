"""`sayso mcp`, over stdio and over HTTP by turns. The client is our own, since the SDK's costs more than a gateway."""

import json
import re
from http.client import HTTPConnection, HTTPException
from secrets import token_hex
from urllib.parse import urlsplit

from stress.kill.agent import LOST, RAN, Stopped
from stress.kill.ways.way import POLICY, Way

_HELLO = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "agent", "version": "1"}}


class GatewayWay(Way):
    hears_user = False
    errors = (ConnectionError, HTTPException)

    @property
    def remembers(self):
        """Over stdio a conversation ends with its process, which the next call could be too late for."""
        return self._is_http

    def begin(self, number):
        self.stop()
        self._is_http, self._token = number % 2 == 1, token_hex(16)
        (self.setting.folder / "tokens").write_text(f"agent={self._token}\n")

    def command(self):
        door = ["--http", "0", "--tokens", self.setting.folder / "tokens"] if self._is_http else []
        return ["sayso", "mcp", "--policy", POLICY, "--store", self.store, "--url", f"{self.world.url}/mcp", *door]

    def connect(self):
        if self._is_http:
            self._address, self._session = urlsplit(self.listening()).netloc, {}
        self._send("initialize", _HELLO)
        self._send("notifications/initialized")
        self._send("tools/list", {})

    def _send(self, method, params=None):
        message = {"jsonrpc": "2.0", "method": method} | (
            {} if params is None else {"id": token_hex(4), "params": params}
        )
        if self._is_http:
            answers = self._post(message)
        else:
            self.victim.tell(message)
            answers = iter(self.victim.hear, None)
        if params is None:
            return None
        for answer in answers:
            if answer.get("id") == message["id"]:
                return answer["result"]
        raise ConnectionError

    def _post(self, message):
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"} | self._session
        headers["Accept"] = "application/json, text/event-stream"
        connection = HTTPConnection(self._address)
        try:
            connection.request("POST", "/mcp", json.dumps(message).encode(), headers)
            response = connection.getresponse()
            self._session = self._session or {"Mcp-Session-Id": response.headers["Mcp-Session-Id"]}
            return map(json.loads, re.findall(r"^data: (\{.*\})\r?\n", response.read().decode(), re.MULTILINE))
        finally:
            connection.close()

    def call(self, tool, arguments):
        result = self.request("call", lambda: self._send("tools/call", {"name": tool, "arguments": arguments}))
        if result == LOST:
            return LOST
        if not result.get("isError"):
            return RAN
        text = result["content"][0]["text"]
        found = re.search(r"Rule: ([\w-]+)\..*approve ([0-9a-f]{12})", text)
        return Stopped(*found.groups()) if found else Stopped(text, None)
