"""What a server sends, made fit for the SDK's parser, which takes less than JSON allows.

The SDK drops a line that it cannot parse, and the request that the line answers would wait for ever.
"""

import codecs
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import httpx2
import mcp_types as types

from sayso.core.text.payload import MAX_RESULT

ENCODING = "sayso_mcp_lines"
"""UTF-8, with each line mended as it is decoded. The SDK's stdio client has no other step before its parser."""
WITHHELD = (
    "Sayso withheld the server's answer: it is nested too deeply, or is not a well-formed result. "
    "The call may have taken effect."
)

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?P<half>\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_TOKEN = re.compile(r'(?P<string>"(?>[^"\\]++|\\.)*+"?)(?P<is_key>\s*+:\s*+)?|(?P<opens>[{\[]++)|(?P<closes>[}\]]++)')
_ID = re.compile(r'-?[0-9]{1,18}(?![0-9.])|"[^"\\\x00-\x1f]*+"')
_EVENT = re.compile(r"^(data: ?)(\{[^\r\n]*\})(?=[\r\n])", re.MULTILINE)
_MESSAGE_START = re.compile(r'\{\s*+"(?:jsonrpc|id|result|error)"')


def _whole_characters(text: str) -> str:
    """JSON with U+FFFD for each half of a surrogate pair, as is left when a server cuts text inside an emoji."""
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: "\\ufffd" if escape["half"] else escape[0], text)


def _parses(text: str) -> bool:
    with suppress(ValueError):
        types.jsonrpc_message_adapter.validate_json(text, by_name=False)
        return True
    return False


def _outline(text: str) -> tuple[dict[str, int], bool]:
    """Where the value of each outermost key starts, and whether the object ends with the text. It takes any depth."""
    starts, depth = {}, 0
    for token in _TOKEN.finditer(text):
        if token["is_key"] and depth == 1:
            starts[token["string"][1:-1]] = token.end()
        depth += len(token["opens"] or "") - len(token["closes"] or "")
        if depth <= 0:
            return starts, not text[token.end() :].strip()
    return starts, False


def _mended(line: str) -> str:
    """A line that the SDK can parse, if it is a message that someone waits on. Any other is left for it to log."""
    line = _whole_characters(line)
    if _parses(line):
        return line
    # A server may print to its standard output with no newline, just before it answers.
    start = _MESSAGE_START.search(line)
    message = line[start.start() :] if start and not line.lstrip().startswith('{"') else line.lstrip()
    follows_junk = len(message) < len(line.lstrip())
    starts, is_whole = _outline(message)
    is_message = "jsonrpc" in starts or starts.keys() == {"id", "result"}
    found = _ID.match(message, starts["id"]) if "id" in starts and is_message else None
    if not found or (follows_junk and ("method" in starts or not is_whole)):  # such as a log of what it was sent
        return line
    if _parses(message):
        return message
    if "method" in starts:  # the server gets "Method not found", and can go on to answer
        return f'{{"jsonrpc": "2.0", "id": {found[0]}, "method": "unreadable"}}'
    error = json.dumps({"code": types.PARSE_ERROR, "message": WITHHELD})
    return f'{{"jsonrpc": "2.0", "id": {found[0]}, "error": {error}}}'


class _Lines:
    """Holds bytes back until their line ends, so that no character or escape is cut in two."""

    def __init__(self, ends: bytes) -> None:
        self._ends, self.held = ends, bytearray()

    def ended(self, piece: bytes, *, final: bool = False) -> str:
        end = len(piece) if final else max(map(piece.rfind, self._ends)) + 1
        if not (end or final):
            self.held += piece
            return ""
        ended, self.held = self.held + piece[:end], bytearray(piece[end:])
        return ended.decode(errors="replace")


class _Decoder(codecs.IncrementalDecoder):
    def __init__(self, errors: str = "replace") -> None:
        super().__init__(errors)
        self._lines = _Lines(b"\n")

    def decode(self, input: Any, final: bool = False) -> str:
        return "\n".join(line and _mended(line) for line in self._lines.ended(input, final=final).split("\n"))


def _codec(name: str) -> codecs.CodecInfo | None:
    if name != ENCODING:
        return None
    utf_8 = codecs.lookup("utf-8")
    return codecs.CodecInfo(utf_8.encode, utf_8.decode, incrementaldecoder=_Decoder, name=ENCODING)


codecs.register(_codec)


def _mended_events(lines: str) -> str:
    """HTTP+SSE has no other way to fail the request that a message answers."""
    return _EVENT.sub(lambda data: data[1] + _mended(data[2]), _whole_characters(lines))


class _Body(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, mend: Callable[[str], str]) -> None:
        self._stream, self._mend = stream, mend

    async def __aiter__(self) -> AsyncIterator[bytes]:
        lines = _Lines(b"\r\n")
        async for piece in self._stream:
            is_endless = len(lines.held) > 2 * MAX_RESULT  # the SDK has a limit of its own, and must get to see it
            yield self._mend(lines.ended(piece, final=is_endless)).encode()
        yield self._mend(lines.ended(b"", final=True)).encode()

    async def aclose(self) -> None:
        await self._stream.aclose()


async def mend_response(response: httpx2.Response, mend: Callable[[str], str] = _whole_characters) -> None:
    """A hook for an HTTP client. Over Streamable HTTP, the SDK itself fails a request whose answer it cannot parse."""
    is_plain = response.headers.get("content-encoding", "identity") == "identity"
    if is_plain and isinstance(response.stream, httpx2.AsyncByteStream):
        response.stream = _Body(response.stream, mend)


async def mend_events(response: httpx2.Response) -> None:
    await mend_response(response, _mended_events)
