"""Keeps quarantined values with their conversation, under handles that cannot be guessed."""

from collections.abc import Iterable
from secrets import token_hex
from typing import Any

from pydantic_core import to_jsonable_python

from sayso.broker.context import Context
from sayso.broker.errors import Refused
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.core import judge
from sayso.core.audience import labels, places
from sayso.core.calls import Call, read_call, resolve_ids
from sayso.core.errors import InputError
from sayso.core.history import History, handles
from sayso.core.history.facts import HELD, HOLDS
from sayso.core.history.handles import Expanded, Handle
from sayso.core.text import payload
from sayso.core.text.labelled import Labelled, replaced, union
from sayso.core.text.values import canonical


def new_handle() -> Handle:
    """96 random bits, so that outside text cannot name one that it was not given."""
    return Handle(handles.PREFIX + token_hex(handles.DIGITS // 2))


def with_handles(value: Any, given: dict[str, Labelled[Any]]) -> Any:
    """`value` with a handle, good for one call and filed in `given`, in place of each labelled value."""

    def name(labelled: Labelled[Any]) -> str:
        given[handle := str(new_handle())] = union(to_jsonable_python(labelled.reveal(), fallback=str), [labelled])
        return handle

    return replaced(value, name)


def hold(stored: StoredConversation, labelled: Labelled[Any], name: str = "", /, **noted: Any) -> Handle:
    """`labelled` must hold a JSON value. It gets a new handle, unless it has a `name` from another conversation."""
    handle, label = Handle(name) or new_handle(), {"sources": sorted(labelled.sources), "private": labelled.private}
    kept = {"restrictions": labelled.restrictions} if labelled.restrictions else {}
    step = stored.history.step if "call" in noted else stored.step + 1
    stored.facts.put(HELD(handle), label | kept | {"value": labelled.reveal(), "step": step})
    stored.audit("handle", {"handle": handle, **label, **noted})
    if "call" not in noted:  # a result is in the timeline already
        stored.note("handle", {"handle": handle, **label, **noted})
    if labelled.private:  # a closed answer about it could reach the model
        places.note_private(stored.history, "a quarantined value")
    return handle


def find(history: History, handle: str) -> Labelled[Any] | None:
    found = history.facts.get(HELD(handle)) if handles.HANDLE.fullmatch(handle) else None
    if not found:
        return None
    restrictions = found.get("restrictions", ())
    return Labelled(found["value"], found["sources"], private=found["private"], restrictions=restrictions)


def note_write(stored: StoredConversation, call: Call) -> None:
    """Quarantined text that is written to a file must not come back in the clear when the file is read."""
    if isinstance(call, Expanded) and call.tool.effect.writes:
        stored.history.state.holds_places = True
        for key in {key for target in call.targets for key in target.keys}:
            label = union(None, [*_written_to(stored, key), call.label])
            stored.facts.put(HOLDS(key), (sorted(label.sources), label.private, label.restrictions))


def _written_to(stored: StoredConversation, key: str) -> list[Labelled[None]]:
    """The first release kept no restrictions."""
    held = stored.facts.get(HOLDS(key))
    return [Labelled(None, held[0], private=held[1], restrictions=held[2] if held[2:] else ())] if held else []


def of_result(stored: StoredConversation, call: Call, name: str, text: str | None) -> Labelled[None]:
    """Who may read a result that is quarantined. An error has no `text` to list readers."""
    return Labelled(None, (), restrictions=labels.of_result(stored.history, call, f"the result of {name}", text))


def withheld(stored: StoredConversation, call: Call, name: str, label: Labelled[None] | None) -> None:
    """A result that was to be quarantined cannot be taken in. A host has no handle to show, and may show the result."""
    if label is not None:
        stored.restrict(union(None, [label, of_result(stored, call, name, None)]).restrictions)


def label_for(
    stored: StoredConversation, call: Call, name: str, given: Iterable[Labelled[Any]] = ()
) -> Labelled[None] | None:
    """The label of a call's result, if that is to be quarantined. A tool may repeat what it was given."""
    inputs = [*given, call.label] if isinstance(call, Expanded) else [*given]
    for value in payload.leaves(call.arguments) if stored.history.state.holds_places else ():
        inputs += _written_to(stored, canonical(value))
    if not (inputs or call.tool.quarantine):
        return None
    return union(None, [*inputs, Labelled(None, f"the result of {name}", private=call.tool.private)])


def read(context: Context, tool: str, arguments: object, given: dict[str, Labelled[Any]] | None = None) -> Call:
    """A call with its handles expanded. `given` has the labelled values that were passed in place of text."""
    if not isinstance(tool, str):
        raise InputError("a tool's name must be text")
    policy, passed = context.policy, given or {}
    call = read_call(policy, tool, arguments)
    if call.invalid:  # as a labelled value makes it
        call = read_call(policy, tool, with_handles(arguments, passed))

    def expanded(history: History) -> Call:
        return handles.expand(policy, call, lambda name: passed[name] if name in passed else find(history, name))

    try:
        return resolve_ids(context.look(expanded) if handles.PREFIX in call.text else call, context.resolve)
    except Exception as error:
        raise Refused(judge.failure(error)) from error
