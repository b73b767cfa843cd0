"""A program that runs its tools through the broker. It takes a request on each line, and answers on one."""

import json
import sys
from http.client import HTTPConnection

from sayso import Broker, Guard, Refused, ToolExecutionError


def _answer(chat, port, request):
    def tool(**arguments):
        connection = HTTPConnection("127.0.0.1", port)
        call = {"id": 1, "method": "tools/call", "params": {"name": request["tool"], "arguments": arguments}}
        connection.request("POST", "/mcp", json.dumps(call).encode(), {"Connection": "close"})
        return json.load(connection.getresponse())["result"]["content"][0]["text"]

    if "text" in request:
        chat.user(request["text"])
        return {}
    try:
        chat.run(request["tool"], request["arguments"], tool, call_id=request["id"])
    except Refused as refused:
        return {"rule": refused.decision.rule, "approval": getattr(refused, "approval_id", None)}
    except ToolExecutionError:
        return {"unknown": True}
    return {}


def main(policy, store, port):
    with Broker(Guard.load(policy), store=store, approver="store") as broker:
        print("{}", flush=True)
        for request in map(json.loads, sys.stdin):
            chat = broker.conversation(request["conversation"], user="mina")
            print(json.dumps(_answer(chat, int(port), request)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
