"""Arguments and results as plain JSON, within the stated limits."""

import csv
import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from sayso.core.errors import InputError
from sayso.core.wording import Message, message_of

MIB = 1 << 20
MAX_RESULT = 32 * MIB
MAX_ARGUMENTS = 8 * MIB
MAX_MESSAGE = 8 * MIB
MAX_DEPTH = 64
_MAX_PYTHON = MIB // 4  # characters

Scalar = str | int | float | bool
_CSV_HEADER = re.compile(r"\w+(?:,\w+)+\r?\n")
_PYTHON_TOKEN = re.compile(r"""'(?>[^'\\]|\\.)*+'|"(?>[^"\\]|\\.)*+"|True|False|None|[()]|(['"])""")
_PYTHON_ESCAPE = re.compile(r'\\x..|\\U.{8}|\\.|"')
_AS_JSON = {"True": "true", "False": "false", "None": "null", "(": "[", ")": "]", "\\'": "'", '"': '\\"'}
_TOO_DEEP = Message("call.too-deep", limit=MAX_DEPTH)


def _too_large(limit: int) -> InputError:
    return InputError(Message("call.too-large", limit=limit // MIB))


def measure(text: str, limit: int) -> int:
    """The size of `text` in UTF-8, which must be within `limit`."""
    size = len(text)
    if size <= limit and not text.isascii():
        size = len(text.encode(errors="surrogatepass"))
    if size > limit:
        raise _too_large(limit)
    return size


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        # Parsers disagree on which one wins, so the tool might get a value that was never checked.
        raise ValueError(Message("call.repeated-key"))
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_object)


def parse_json(text: str) -> Any:
    """Raises `ValueError` for text that is not JSON, and `InputError` for JSON that is too deep to read."""
    try:
        return _DECODER.decode(text)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


@dataclass(slots=True)
class Copier:
    """Copies a JSON value, so that what was checked cannot change afterwards, and keeps its text."""

    limit: int
    convert: bool = False
    """Whether to turn other objects (models, dates, bytes) into JSON instead of refusing them."""
    size: int = 0
    keys: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def copy(self, value: object, depth: int = 1) -> Any:
        self.size += 1
        if isinstance(value, str):
            return self._text(value, self.texts)
        if self.size > self.limit:
            raise _too_large(self.limit)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, (dict, list, tuple, Mapping)):  # a `dict` is far quicker to ask about than a `Mapping`
            if depth > MAX_DEPTH:
                raise InputError(_TOO_DEEP)
            if isinstance(value, (list, tuple)):
                return [self.copy(item, depth + 1) for item in value]
            return self._fields(value, depth + 1)
        if isinstance(value, int) or (isinstance(value, float) and (self.convert or math.isfinite(value))):
            if isinstance(value, int) and value.bit_length() > 4096:
                raise InputError(Message("call.long-number"))
            self._text(str(value), self.texts)
            return value
        return self._converted(value, depth)

    def _fields(self, value: Mapping[Any, Any], depth: int) -> dict[str, Any]:
        found = {}
        for key, item in value.items():
            if not isinstance(key, str) and not self.convert:
                raise InputError(Message("call.key-not-text"))
            name = self._text(key if isinstance(key, str) else str(key), self.keys)
            found[name] = self.copy(item, depth)
        return found

    def _converted(self, value: object, depth: int) -> Any:
        if not self.convert:
            raise InputError(
                Message("call.no-json-form", what=str(value) if isinstance(value, float) else type(value).__name__)
            )
        if isinstance(value, bytes | bytearray):
            return self._text(value.decode(errors="replace"), self.texts)
        if isinstance(value, Iterator):
            raise InputError("an iterator, which reading would use up: pass a list")
        return self.copy(to_jsonable_python(value, fallback=str, bytes_mode="base64"), depth)

    def _text(self, text: str, kept: list[str]) -> str:
        self.size += len(text) if text.isascii() else measure(text, self.limit)
        if self.size > self.limit:
            raise _too_large(self.limit)
        kept.append(text)
        return text


def read_arguments(arguments: object) -> tuple[dict[str, Any], list[str]]:
    """A private copy of a call's arguments (an object, or its JSON text), and every value and key in them."""
    if isinstance(arguments, str):
        measure(arguments, MAX_ARGUMENTS)
        try:
            arguments = parse_json(arguments or "null")
        except ValueError as error:
            raise InputError(Message("call.not-json", problem=message_of(error))) from None
        if arguments is None:  # for a tool with no parameters, some model APIs send "null" or an empty string
            arguments = {}
    if not isinstance(arguments, (dict, Mapping)):
        raise InputError(Message("call.not-object"))
    copier = Copier(MAX_ARGUMENTS)
    return copier.copy(arguments), copier.texts + copier.keys


def result_text(output: object) -> str:
    """What a tool returned, as text. A structured result reads the same as its JSON."""
    if isinstance(output, BaseException):
        output = f"{type(output).__name__}: {output}"
    if isinstance(output, str):
        measure(output, MAX_RESULT)
        return output
    value = Copier(MAX_RESULT, convert=True).copy(output)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def structure(text: str) -> Any:
    """The value in text that is JSON, or None."""
    try:
        value = parse_json(text.removeprefix("\ufeff"))
    except ValueError:
        return None
    return Copier(MAX_RESULT, convert=True).copy(value)


def _escape_as_json(escape: re.Match[str]) -> str:
    text = escape[0]
    return json.dumps(chr(int(text[2:], 16)))[1:-1] if len(text) > 2 else _AS_JSON.get(text, text)


def _token_as_json(token: re.Match[str]) -> str:
    if token[1]:
        raise ValueError("a string has no end")
    return _AS_JSON.get(token[0]) or f'"{_PYTHON_ESCAPE.sub(_escape_as_json, token[0][1:-1])}"'


def _printed(text: Any, starts: tuple[str, ...]) -> Any:
    """Python's own parser is not used, since it takes quadratic time on some text, and prints warnings."""
    if not (isinstance(text, str) and len(text) <= _MAX_PYTHON and text.startswith(starts)):
        return text
    try:
        return json.loads(_PYTHON_TOKEN.sub(_token_as_json, text))
    except (ValueError, OverflowError, RecursionError):
        return text


def python_as_json(text: str) -> str:
    """A dict or a list as Python prints it, turned into JSON. Nothing is run, and any other text is left as it is.

    A tool that returns a dict of strings prints its lists of strings once more inside them.
    """
    value = _printed(text, ("{", "["))
    if isinstance(value, dict):
        value = {key: _printed(each, ("['", '["', "[]")) for key, each in value.items()}
    try:
        return text if value is text else json.dumps(value)
    except RecursionError:
        return text


def _rows(text: str) -> list[dict[str, str]] | None:
    if not _CSV_HEADER.match(text):
        return None
    try:
        header, *rows = csv.reader((line + "\n" for line in text.removesuffix("\n").split("\n")), strict=True)
        # One row of another length shows that some cell was not quoted, and then whoever wrote it could add rows.
        return [dict(zip(header, row, strict=True)) for row in rows] if len(set(header)) == len(header) else None
    except (csv.Error, ValueError):
        return None


def structure_or_rows(text: str) -> Any:
    """Like `structure`, and text that is CSV with a header is a list of objects."""
    return _rows(text.removeprefix("\ufeff")) or structure(text)


def leaves(value: Any) -> Iterator[Scalar]:
    """Each scalar in a JSON value, less the ones that say nothing: null, empty and false."""
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, dict):
            stack += reversed(value.values())
        elif isinstance(value, list):
            stack += reversed(value)
        elif value is not None and value is not False and value != "":
            yield value


def strings(value: Any) -> Iterator[str]:
    """Each string in a JSON value, keys included."""
    stack = [value]
    while stack:
        value = stack.pop()
        if isinstance(value, str):
            yield value
        elif isinstance(value, dict):
            stack += reversed([*value, *value.values()])
        elif isinstance(value, list):
            stack += reversed(value)
