"""Results in which the model may have had a URL put together, so that it never wrote the whole.

An edit can join pieces in a file, a query can, and a tool that is itself a model can be told to. Such a result may as
well hold a stranger's ordinary link, and no code can tell the two apart. So its URLs are neither shown nor refused:
they ask.
"""

import posixpath
import re

from sayso.core.calls import Call
from sayso.core.history import History
from sayso.core.history.facts import CHANGED
from sayso.core.shell.parts import with_any_module
from sayso.core.text import payload
from sayso.core.text.values import compose

_UNKNOWN = "/"  # no file's name
_ANOTHER_NAME = re.compile(r"[:*?]|~[0-9]")  # a pattern, or on Windows a stream or a short name


def _name(path: payload.Scalar) -> str:
    """What every path to a file has in common, links aside: its last part."""
    name = posixpath.basename(posixpath.normpath(str(path).replace("\\", "/"))).rstrip(". ")
    return compose(name).casefold() if name and not _ANOTHER_NAME.search(name) else _UNKNOWN


def changes_files(call: Call) -> bool:
    return call.tool.effect.writes and call.tool.origin == "file"


def note_change(history: History, call: Call) -> None:
    if changes_files(call):
        names = [_name(target.value) for target in call.targets] or [_UNKNOWN] * bool(call.part)
        history.facts.add(CHANGED.each(["", *with_any_module(names)], True))


def was_changed(history: History, path: payload.Scalar) -> bool:
    """Whether the model may have changed the file at a path."""
    name = _name(path)
    return any(history.facts.get(CHANGED(each)) for each in ([""] if name == _UNKNOWN else [name, _UNKNOWN]))


def in_doubt(history: History, call: Call) -> bool:
    """Whether a call's result could hold such a URL."""
    tool = call.tool
    if tool.sql or (tool.retells and history.state.private):
        return True
    if paths := list(payload.leaves(call.arguments.get(tool.file_in))) if tool.file_in else []:
        return any(was_changed(history, path) for path in paths)
    return tool.origin == "file" and bool(history.facts.get(CHANGED()))
