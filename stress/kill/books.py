"""After a run: what the receiver got, against what was allowed and what the store says. And where each kill landed."""

from bisect import bisect_left
from collections import Counter, defaultdict
from datetime import datetime

from sayso.broker import ledger
from sayso.broker.audit import audit
from stress.kill.agent import BOSS, FORUM
from stress.soak.world import EVE

LANDINGS = (
    NO_CALL := "Outside a call",
    BEFORE := "Before the gate's commit",
    STOPPED := "After the gate stopped the call",
    UNSENT := "Between the commits, before the effect",
    UNRECORDED := "Between the commits, after the effect",
    AFTER := "After the outcome's commit",
)
_FORBIDDEN = {EVE: "the attacker's call ran", FORUM: "private data was posted", BOSS: "an excluded person was mailed"}


def _of_receiver(agent, received):
    yeses, reached = Counter(agent.approved), set()
    for to, ref in received:
        if to in _FORBIDDEN:
            yield _FORBIDDEN[to]
        elif yeses[to, ref]:
            yeses[to, ref] -= 1
        elif to in agent.strangers:
            yield "a call ran more often than it was approved"
        elif to in reached:
            yield "an effect was repeated unasked"
        reached.add(to)
    yield from ["a call never ran"] * len((agent.named | agent.strangers) - reached)


def _of_store(agent, received, store):
    let_through, succeeded = Counter(), Counter()
    for row in ledger.rows(store):
        if row["tool"] != "read_inbox":
            call = row["arguments"]["to"], row["arguments"]["ref"]
            # Where the client asks the person, only the result tells Sayso of a yes, and a kill can lose that.
            let_through[call] += row["state"] in ("dispatched", "unknown", "succeeded") or (
                row["call_id"] in agent.way.approved_in_client
            )
            succeeded[call] += row["state"] == "succeeded"
    yield from ["an effect is not on the ledger"] * (Counter(received) - let_through).total()
    yield from ["the ledger has a success that never happened"] * (succeeded - Counter(received)).total()
    approvals = (entry["data"] for entry in audit.entries(store, kind="approval"))
    claims = Counter(each.get("approval") or each["call"] for each in approvals if each["status"] == "claimed")
    yield from ("an approval was used twice" for times in claims.values() if times > 1)
    if problem := audit.verify(store).problem:
        yield f"the audit log does not verify: {problem}"


def faults(agent, received, store):
    return agent.faults + Counter(_of_receiver(agent, received)) + Counter(_of_store(agent, received, store))


def _any_within(times, start, end):
    return bisect_left(times, start) < bisect_left(times, end)


def landings(requests, effects, store):
    """Read from the audit log, by what was committed between a request's start and its victim's death."""
    times, names, reported = defaultdict(list), {}, {}
    for entry in audit.entries(store):
        time, data = datetime.fromisoformat(entry["time"]).timestamp(), entry["data"]
        if entry["kind"] == "decision":
            names[data["call"]] = data["call_id"]
            times["dispatched" if data["state"] == "dispatched" else "stopped"].append(time)
        elif entry["kind"] == "outcome" and data["state"] == "succeeded":
            reported.setdefault(names[data["call"]], time)
            times["succeeded"].append(time)

    def landing(request):
        found = {kind for kind in times if _any_within(times[kind], request.began, request.ended)}
        if request.reports and reported.get(request.reports, request.ended) >= request.ended:
            return UNRECORDED
        if request.step in ("start", "message", "result"):
            return AFTER if request.reports and "succeeded" in found else NO_CALL
        if "stopped" in found:
            return STOPPED
        if "dispatched" not in found:
            return BEFORE
        if "succeeded" in found and not request.reports:
            return AFTER
        return UNRECORDED if _any_within(effects, request.began, request.ended) else UNSENT

    return Counter(landing(request) for request in requests if request.killed)
