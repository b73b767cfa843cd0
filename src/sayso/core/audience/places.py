"""Places, such as repositories and channels: where private data came from, and whether it may go where a call posts."""

from itertools import islice, product

from sayso.core.calls import Call
from sayso.core.history import History
from sayso.core.text import payload
from sayso.core.text.values import steps_up_in_url
from sayso.core.wording import Message

_MOST = 32  # places that are told apart. Past that, private data counts as from anywhere
_MOST_IN_A_CALL = 10_000


def of(call: Call) -> str | None:
    """The place that a call's arguments name. None unless each is one plain part, which cannot lead anywhere else."""
    given = [call.arguments.get(argument) for argument in call.tool.place]
    if not given or not all(isinstance(each, str | int) and not isinstance(each, bool) for each in given):
        return None
    others = [value for name, value in call.arguments.items() if name not in call.tool.content]
    if any(map(steps_up_in_url, payload.strings(others))):  # a file's path can climb into another repository
        return None
    place = "/".join(map(str, given))
    parts = place.split("/")
    is_plain = place.isprintable() and {*place}.isdisjoint("\\%?") and {*parts}.isdisjoint(("", ".", ".."))
    return place.lower() if is_plain and len(place) <= 200 and len(given) in (1, len(parts)) else None


def each_of(call: Call) -> list[str]:
    """Every place that a call could post to, also where its arguments are lists."""
    parts = [dict.fromkeys(map(str, payload.leaves(call.arguments.get(each)))) for each in call.tool.place]
    named = product(*parts) if parts else ()
    return ["/".join(each).lower() for each in islice(named, _MOST_IN_A_CALL)]


def _said_to_be_public(history: History, call: Call, place: str) -> bool | None:
    resolved = (record.public for (_, id), record in call.resolved.items() if id.lower() == place)
    return next((public for public in resolved if public is not None), history.is_public(place))


def is_public(history: History, call: Call) -> bool:
    """Whether anyone can read what a call posts. A record of its place knows better than the tool's entry."""
    if not (call.tool.public or call.tool.effect.changes):
        return False
    if not call.tool.place:
        return call.tool.public
    said = [_said_to_be_public(history, call, place) for place in each_of(call)]
    is_known_private = said == [False] and of(call)
    return any(said) or len(said) == _MOST_IN_A_CALL or (call.tool.public and not is_known_private)


def is_from_anywhere(history: History) -> bool:
    """Whether there is private data whose place is not known. In a store from before places were kept, all of it is."""
    return bool(history.state.private) and not history.state.private_places


def note_private(history: History, where: str, place: str | None = None) -> bool:
    """The model may have private data. Returns whether that changes anything."""
    state, known = history.state, dict(history.state.private_places)
    if is_from_anywhere(history) or (place and (place in known or history.is_public(place))):
        return False
    if place and len(known) < _MOST:
        state.private, state.private_places = state.private or where, [*known.items(), (place, where)]
    else:
        state.private, state.private_places = where, ()
    return True


def private_elsewhere(history: History, call: Call) -> str | None:
    """A result that has private data of another place than the one that a call posts to."""
    if is_from_anywhere(history):
        return history.state.private
    here = of(call)
    others = (pair for pair in history.state.private_places if pair[0] != here and not history.is_public(pair[0]))
    return next((Message("reason.private-place", where=where, place=place) for place, where in others), None)
