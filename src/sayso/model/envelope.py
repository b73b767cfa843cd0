"""How outside text reaches the model: as JSON between tags, with no `<` left inside.

So the text can neither close its envelope, nor draw another, nor spell a chat template's special token. Nothing is
lost, and the same text always gives the same envelope, which keeps a provider's prompt cache warm.
"""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from sayso.core.text import payload
from sayso.core.text.values import INVISIBLE

# `[INST]` and the like are special tokens too. Inside a JSON string, each of these can be written as an escape.
_STRUCTURAL = re.compile(rf"[<＜﹤‹〈⟨\u2028\u2029]|\[(?=/?[A-Z_]{{3,32}}\])|{INVISIBLE.pattern}")
_PROSE = ("description", "title", "$comment")
_VALUES = ("const", "enum", "default", "examples")  # the model must be able to write these back as they are
_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "$defs", "definitions")
_dump = json.JSONEncoder(ensure_ascii=False).encode


def _escape(match: re.Match[str]) -> str:
    return json.dumps(match[0])[1:-1] if match[0] > "\uffff" else f"\\u{ord(match[0]):04x}"


def _sealed(value: object) -> str:
    text = _dump(value)  # which leaves no ASCII control but DEL
    is_plain = text.isascii() and not ("<" in text or "[" in text or "\x7f" in text)
    return text if is_plain else _STRUCTURAL.sub(_escape, text)


def wrap(value: object, source: str, origin: str, **attributes: str | None) -> str:
    """`value` is text, or anything that a tool may return."""
    value = payload.Copier(payload.MAX_RESULT, convert=True).copy(value)
    labels = {"source": source, "origin": origin, **attributes}
    # A tool's name and a call's id may be an outsider's too.
    head = " ".join(f"{name}={_sealed(text)}".replace(">", "\\u003e") for name, text in labels.items() if text)
    return f"<data {head}>\n{_sealed(value)}\n</data>"


def approved(calls: Iterable[object]) -> str:
    """Tells the model of calls that it may now make. An approval covers one exact call, which it may have forgotten."""
    lead = "A person has approved this call of yours, which has not run. If it is still wanted, make it exactly so:"
    return "\n\n".join(f"{lead}\n{wrap(call, 'model', 'an earlier answer')}" for call in calls)


def labelled_definition(definition: Any, tool: str, mask: Callable[[str], str] = str) -> Any:
    """A tool's definition with all its prose, the schema's too, in envelopes."""

    def walk(value: Any, name: str) -> Any:
        if isinstance(value, list):
            return [walk(item, name) for item in value]
        return {key: field(key, item, name) for key, item in value.items()} if isinstance(value, dict) else value

    def field(key: str, item: Any, name: str) -> Any:
        if key in _PROSE and isinstance(item, str):
            # Schema generators give each property its own name as a title.
            says_nothing = item.lower().replace(" ", "_") in ("", name.lower())
            return item if says_nothing else wrap(mask(item), "outside", f"the definition of {tool}")
        if key in _BY_NAME and isinstance(item, dict):  # a property may be called `default` or `description`
            return {each: walk(schema, each) for each, schema in item.items()}
        return item if key in _VALUES else walk(item, name)

    return walk(definition, tool)
