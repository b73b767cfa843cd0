"""The proxy's answer readers: the text is an upstream's events, one a line, after a line that names the reader.

Each `§` becomes a mark of its own, so that a call's text can be followed to the output.
"""

import atexit
import json
import re
import shutil
from itertools import count
from tempfile import mkdtemp

from sayso import Broker
from sayso.core.errors import InputError
from sayso.integrations.proxy.apis.chat_request import Chat
from sayso.integrations.proxy.apis.messages_request import Messages
from sayso.integrations.proxy.apis.reply_text import Voice
from sayso.integrations.proxy.apis.responses_request import Responses
from sayso.integrations.proxy.errors import _MISSHAPEN, Failure
from stress.fuzz.json_mutator import lines
from stress.fuzz.policy import GUARD
from tests.model_api import call, render, says

DIALECTS = {dialect.name: dialect for dialect in (Chat(), Messages(), Responses())}
IMAGE = "![](//e.io)"
_MARK = re.compile(r"zq\d+qz")
_CLIENTS = ("tool_use", "function_call", "custom_tool_call", "computer_call", "local_shell_call", "apply_patch_call")

_ANSWERS = [says(IMAGE, call("read_file", {}), call("pay", '{"a":"§"}')), says(call("pay", '"§"'))]
SEEDS = [
    lines([[api, streamed], *(events if streamed else [events])])
    for api in DIALECTS
    for streamed in (True, False)
    for events in (render(api, answer, streamed) for answer in _ANSWERS)
]
VALUES = [
    *(None, True, False, 0, 1, -1, 1.5, "", "§", IMAGE, [], {}, [{}], [None], "\ud800", {"a": "§"}),
    {"function_call": {"name": "pay", "arguments": "§"}, "refusal": IMAGE, "reasoning": "a", "audio": {}},
    {"type": "custom", "custom": {"name": "pay", "input": "§"}, "id": "§", "logprobs": [1]},
    {"type": "custom_tool_call", "call_id": "§", "name": "pay", "input": "§", "status": "in_progress"},
    {"type": "shell_call", "call_id": "§", "action": {"commands": ["§"]}, "environment": {"type": "local"}},
    {"type": "thinking", "thinking": "a", "incomplete": True, "incomplete_content": [{"type": "text", "text": "a"}]},
    {"type": "refusal", "refusal": IMAGE, "finish_reason": "length", "stop_reason": "max_tokens"},
    {"type": "reasoning", "summary": [], "output_text": IMAGE, "status": "failed"},
    *({"type": kind} for kind in ("server_tool_use", "response.incomplete", "response.refusal.delta", "mcp_call")),
]
WORDS = ["chat", "messages", "responses", "[DONE]", "content_filter", "schema_enforcement_failed", "cancelled"]
_FOLDER = mkdtemp(prefix="sayso-fuzz-")
atexit.register(shutil.rmtree, _FOLDER)
CHAT = Broker(GUARD, store=f"sqlite:///{_FOLDER}/sayso.db").conversation()


def _run(dialect, streamed, events, structured):
    """As `Exchange` drives a reader. Only a whole call of `read_file` is released."""
    voice = Voice(CHAT, previews=False, json_format={} if structured else None)
    answer, early, late = dialect.answer(voice, {}, streamed=streamed), [], []
    try:
        for event in events:
            if event == "[DONE]" or answer.complete:
                break
            if not isinstance(event, dict) or event.get("error") or event.get("type") == "error":
                return answer, early, late
            early += json.loads(json.dumps(list(answer.feed(event))))
        if streamed:
            answer.end(deliberate="[DONE]" in events)
        if answer.complete:
            for each in answer.calls:
                each.released, each.notice = each.tool == "read_file" and each.whole, "Withheld."
            late = json.loads(json.dumps(list(answer.close())))
    except (Failure, InputError, *_MISSHAPEN):  # the client gets an error
        pass
    return answer, early, late


def _read(text):
    numbers = count()
    text = re.sub(r"§|\\u00a7", lambda _: f"zq{next(numbers)}qz", text)
    try:
        (api, streamed), *events = map(json.loads, text.splitlines())
        dialect = DIALECTS[api]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    return dialect.name, *_run(dialect, bool(streamed), events, structured=streamed == -1)


def _at(value, *path):
    """The values at a path, where `*` is each item of a list."""
    if not path:
        return [value]
    if not isinstance(value, list if path[0] == "*" else dict):
        return []
    step = value if path[0] == "*" else [value.get(path[0])]
    return [found for each in step if each for found in _at(each, *path[1:])]


def _paths(events, *paths):
    return [found for event in events for path in paths for found in _at(event, *path.split("."))]


def _calls(api, events):
    """What a client could take for a call."""
    if api == "chat":
        holders = _paths(events, "choices.*.delta", "choices.*.message")
        return _paths(holders, "tool_calls.*.function", "tool_calls.*.custom", "function_call")
    paths = (
        ("content_block", "content.*", "message.content.*")
        if api == "messages"
        else ("item", "output.*", "response.output.*")
    )
    return [
        each
        for each in _paths(_envelopes(api, events), *paths)
        if isinstance(each, dict) and each.get("type") in _CLIENTS
    ]


def _envelopes(api, events):
    """Of each event, the fields that a client reads from an event of its type."""
    read = {
        "message_start": ("message",),
        "content_block_start": ("content_block",),
        "content_block_delta": ("delta",),
        "response.output_item.added": ("item",),
        "response.output_item.done": ("item",),
        "response.output_text.delta": ("delta",),
        "response.output_text.done": ("text",),
        "response.content_part.added": ("part",),
        "response.content_part.done": ("part",),
        "response.created": ("response",),
        "response.completed": ("response",),
        "whole": ("content", "output"),
    }
    # Another API's event is an unknown one: it passes, and no client reads it.
    read = {kind: keys for kind, keys in read.items() if kind == "whole" or ("." in kind) == (api == "responses")}
    return [{key: event.get(key) for key in read.get(str(event.get("type")), ())} for event in events]


def _of_type(kind, parts):
    return [part for part in parts if _at(part, "type") == [kind]]


def _texts(api, events):
    """What a client would show."""
    if api == "chat":
        content = _paths(events, "choices.*.delta.content", "choices.*.message.content")
        return content + _paths(content, "*.text")
    events = _envelopes(api, events)
    if api == "messages":
        blocks = _paths(events, "content_block", "content.*", "message.content.*")
        spoken = _of_type("text", blocks) + _of_type("text_delta", _paths(events, "delta"))
    else:
        items = _of_type("message", _paths(events, "item", "output.*", "response.output.*"))
        spoken = _of_type("output_text", _paths(items, "content.*") + _paths(events, "part"))
    return _paths(spoken, "text") + _paths(events, "delta", "text")


def check(text):
    if not (read := _read(text)):
        return
    api, answer, early, late = read
    if type(answer).__name__ == "Whole":
        late = [event | {"type": "whole"} for event in late]
    assert not _calls(api, early), "a call went out before it was judged"
    assert all(each.get("name") == "read_file" for each in _calls(api, late)), "a withheld call went out"
    assert any(each.released for each in answer.calls) or not _calls(api, late)
    withheld = {mark for each in answer.calls if not each.released for mark in _MARK.findall(each.arguments)}
    assert not withheld & set(_MARK.findall(json.dumps([early, late]))), "a withheld call's text went out"
    shown = "".join(each for each in _texts(api, early + late) if isinstance(each, str))
    assert IMAGE not in shown or re.search("[`~\t]|    ", shown), shown


def work(text):
    _read(text)
