"""Finds the earlier calls that a call may repeat, because nobody knows what came of them.

A conversation's own are in `stored.unsettled`. A retry can also come in a new one, as after a gateway's restart.
So an integration may put a conversation in a family, whose members find each other's calls in the ledger.
"""

import json
import time

from sqlalchemy import bindparam, select

from sayso.broker import ledger
from sayso.broker.ledger import Flight
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.broker.store.tables import calls, conversations, doubts
from sayso.core.calls import Call
from sayso.core.history.facts import FAMILIES
from sayso.core.proof import grant_keys

_OF_RELATIVES = select(calls.c.id, conversations.c.data).where(
    doubts.c.key == bindparam("doubt"),
    calls.c.id == doubts.c.call,
    calls.c.conversation != bindparam("this"),
    conversations.c.number == calls.c.conversation,
)


def key(call: Call) -> str | None:
    """What a retry has in common with a call, though the model rewords it: the tool and the targets."""
    if not call.tool.effect.changes:
        return None
    targets = [each for each in call.targets if each.argument not in call.tool.amounts and not each.is_content]
    # `keys[-1]` is the same for a URL under either scheme.
    return ledger.digest(call.name, sorted({key for each in targets for key in grant_keys(call, each)[-1:]}))


def join(stored: StoredConversation, family: str) -> None:
    """Files the conversation's next calls under `family`. It goes on looking in the first one that it joined too."""
    first = (stored.facts.get(FAMILIES()) or [family])[-1]
    stored.facts.put(FAMILIES(), list(dict.fromkeys([family, first])))


def doubt_keys(stored: StoredConversation, twin: str | None) -> list[str]:
    """The keys under which relatives' twins are filed. The first is this conversation's own."""
    return [ledger.digest(stored.user, family, twin) for family in stored.facts.get(FAMILIES()) or ()] if twin else []


def unsettled(stored: StoredConversation, twin: str | None, digest: str) -> dict[str, Flight]:
    """By ledger id. A call that is known to be running is not in doubt, so it stands in the way only of a copy."""
    running = ledger.runner(), ledger.ELSEWHERE
    found = {
        id: flight
        for id, flight in stored.unsettled.items()
        if twin and flight["twin"] == twin and (flight["runner"] not in running or flight["digest"] == digest)
    }
    for doubt in doubt_keys(stored, twin):
        for id, data in stored.transaction.rows(_OF_RELATIVES, doubt=doubt, this=stored.number):
            if not (flight := json.loads(data)["unsettled"].get(id)):
                continue
            if flight["runner"] and ledger.is_abandoned(id, flight):  # only its own conversation can record that
                flight["runner"] = None
            if flight["runner"] != ledger.runner() or flight["digest"] == digest:
                found[id] = flight | {"of_relative": True}
    # A process that is alive will tell its caller of a success.
    return {id: flight for id, flight in found.items() if not ("untold" in flight and flight["runner"])}


def _own_untold(stored: StoredConversation) -> dict[str, Flight]:
    return {id: each for id, each in stored.unsettled.items() if "untold" in each and each["runner"] == ledger.runner()}


def await_confirmation(stored: StoredConversation, id: str, flight: Flight) -> None:
    """Keeps a success among the twins until its caller has been told. The latest of several alike stands for all."""
    for earlier, untold in _own_untold(stored).items():
        if untold["twin"] == flight["twin"]:
            ledger.end_doubt(stored, earlier)
    stored.unsettled[id] = flight | {"untold": time.monotonic(), "weighed": {}}
    ledger.file_doubt(stored, id, flight, stands=True)


def confirm(stored: StoredConversation, until: float) -> None:
    for id, flight in _own_untold(stored).items():
        if flight["untold"] <= until:
            ledger.end_doubt(stored, id)


def weigh(stored: StoredConversation, twins: dict[str, Flight]) -> dict[str, Flight]:
    """A person has approved a call in spite of these, so those in doubt need not ask again. Returns them."""
    weighed = {id: flight for id, flight in twins.items() if flight["runner"] in (None, ledger.ELSEWHERE)}
    for id, flight in weighed.items():
        stored.unsettled.pop(id, None)
        ledger.file_doubt(stored, id, flight, stands=False)
    return weighed
