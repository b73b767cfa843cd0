"""A request's history as a row of short marks, to tell what has been read without reading it again.

A mark covers only what clients keep as it is. They drop thinking, move cache points and respell arguments.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sayso.integrations.formats.authorship import written_calls
from sayso.integrations.formats.follow import digest, is_unique
from sayso.integrations.proxy.apis.content import Json
from sayso.integrations.proxy.apis.dialect import Glance, Side

_SUMMARY = "summary:"


class Step(NamedTuple):
    mark: str
    unique: bool = False
    """Whether it has a call whose id no other conversation can have."""


@dataclass(slots=True)
class Entry:
    """A message, or the run of items that is one answer of the model's."""

    side: Side
    at: list[int]
    step: Step


def squeezed(text: str) -> str:
    return "".join(text.split())


def summary_ids(summaries: Iterable[str | None]) -> list[str]:
    """What stands for calls in an answer that compacts the history. The client may keep nothing that came before."""
    return [_SUMMARY + digest(text) for text in summaries if text]


def answer_step(text: str, call_ids: Sequence[str]) -> Step:
    """An answer is known by its calls, also where the client has written them into its text."""
    if call_ids := call_ids or [call.call_id for call in written_calls.find(text)]:
        return Step(digest("calls " + " ".join(sorted(call_ids))), any(map(is_unique, call_ids)))
    return Step(digest("text " + squeezed(text)))


def entries(messages: list[Json], glance: Callable[[Json], Glance], start: int) -> list[Entry]:
    """Those from `start` on, which must not be inside an answer."""
    found: list[Entry] = []
    answers: list[tuple[Entry, list[str], list[str]]] = []
    answering = False
    for index, message in enumerate(messages[start:], start):
        side, text, call_ids = glance(message)
        if side != "model":
            found.append(Entry(side, [index], Step(digest(f"{side} {text}"))))
            answering = answering and side == "aside"
            continue
        if not answering:
            found.append(Entry(side, [], Step("")))
            answers.append((found[-1], [], []))
            answering = True
        entry, texts, ids = answers[-1]
        entry.at.append(index)
        texts.append(text)
        ids += call_ids
        answering = not any(id.startswith(_SUMMARY) for id in call_ids)  # the model's next answer follows at once
    for entry, texts, ids in answers:
        entry.step = answer_step("".join(texts), ids)
    return found


def key(steps: Sequence[Step]) -> str:
    """Names a history. What comes before its last unique call is left out, so a client may trim that."""
    start = next((index for index in reversed(range(len(steps))) if steps[index].unique), 0)
    return digest("".join(step.mark for step in steps[start:]))


def row(steps: Sequence[Step], after: str = "") -> str:
    return " ".join([*filter(None, [after]), *[step.mark for step in steps]])


def has_last(seen: str, steps: Sequence[Step]) -> bool:
    """Whether a history holds the last step of a `row`."""
    last = seen.rpartition(" ")[2]
    return any(step.mark == last for step in reversed(steps))


def unread(read: str, given: str, history: list[Entry]) -> list[tuple[Entry, bool]]:
    """The entries that are not in the row `read`, each with whether it can be a new message from the user.

    One that has appeared in the middle of what was read cannot: it is a summary, or some other rewriting. `given` is
    the row of `history`.
    """
    if given.startswith(read):  # all marks have one length
        return [(entry, True) for entry in history[read.count(" ") + bool(read) :]]
    seen, marks = read.split(), given.split()
    start = then = next((n for n, (old, new) in enumerate(zip(seen, marks, strict=False)) if old != new), len(marks))
    known, inserted = {mark: index for index, mark in enumerate(seen)}, []
    for index in reversed(range(start, len(marks))):
        if history[index].side == "model" and marks[index] in known:
            inserted = [(entry, False) for entry in history[start:index] if entry.step.mark not in known]
            start, then = index + 1, known[marks[index]] + 1
            break
    while start < len(marks) and then < len(seen) and marks[start] == seen[then]:
        start, then = start + 1, then + 1
    # If it does not go on from the end of what was read, the user has written at most the last message.
    rest = [(entry, then == len(seen) or entry is history[-1]) for entry in history[start:]]
    return inserted + rest
