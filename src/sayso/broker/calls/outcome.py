"""The second transaction of a call: what came of it.

The state comes from how the host's function ended, never from what its result says.
"""

import json
from dataclasses import replace
from typing import Any

from sayso.broker import ledger
from sayso.broker.calls import failures, gate, quarantine, twins, unseen_readers
from sayso.broker.calls.gate import Dispatch, Request
from sayso.broker.errors import Kind, Refused, ToolExecutionError
from sayso.broker.ledger import CallState, Entry
from sayso.broker.store.stored_conversation import StoredConversation
from sayso.core.calls import Call
from sayso.core.decision import Decision
from sayso.core.errors import InputError, SaysoError
from sayso.core.history import recording
from sayso.core.history.facts import RELEASED, UNSHOWN, WRITTEN, Source
from sayso.core.history.handles import Handle
from sayso.core.policy import Policy
from sayso.core.text.labelled import Labelled, union
from sayso.core.wording import Message

_RAN = Decision("allow", None, [], "", [], None, None, []).because(Message("broker.ran-elsewhere"))


def note_source(stored: StoredConversation, policy: Policy, call: Call) -> None:
    """Notes what kind of outside text a result is, for the memory audit."""
    name = policy.secrets.mask(call.name) if call.tool.effect.is_listed else "an unlisted tool"
    if call.tool.effect.reads_stored_text and recording.touches_memory(policy, call):
        stored.read_from("memory", name)
    elif not call.tool.effect.only_repeats_arguments and not recording.touches_memory(policy, call):
        stored.read_from(call.tool.origin, name)


def source(policy: Policy, call: Call) -> Source:
    """Whose text a result is, for the timeline."""
    return "model" if recording.is_own(policy, call) else "outside"


def usual_facts(call: Call, event: int) -> list[str]:
    """Those that taking in a call's result reads."""
    if not call.tool.effect.opens:
        return []
    return [UNSHOWN(event), *(WRITTEN(key) for target in call.targets[:5] if target.url for key in target.url.keys)]


def record(
    stored: StoredConversation,
    request: Request,
    dispatch: Dispatch,
    output: object,
    error: BaseException | None,
    url: str | None = None,
) -> SaysoError | Handle | None:
    """Commits the outcome. Returns what to raise or give in place of the result, if the model must not see it."""
    policy, call = request.policy, request.call
    kind = None if error is None else failures.classify(call.tool, error)
    state: CallState = "succeeded" if kind is None else "unknown" if kind == "unknown" else "failed"
    outcome: dict[str, Any] = {"kind": kind} if kind else {}
    withheld: SaysoError | Handle | None = None
    if stored.epoch != request.epoch:
        withheld = _void(dispatch, state)
    else:
        stored.facts.expect(usual_facts(call, dispatch.event))
        note_source(stored, policy, call)
        stored.begin_step()
        outcome |= {"step": stored.next_step(), "source": source(policy, call)} | ({"url": url} if url else {})
        labels: list[Labelled[Any]] = []
        if isinstance(output, Labelled):  # from a tool under `derive`
            labels, output = [output], output.reveal()
        result = output if error is None else error
        label = quarantine.label_for(stored, call, request.label, labels)
        unseen = label is not None or kind == "not_delivered"
        if request.external and call.tool.is_labelled:
            unseen_readers.settle(stored, dispatch.id)
        try:
            ended = (result, error is not None, url)
            text = recording.returned(
                policy, stored.history, call, request.label, dispatch.event, *ended, unseen=unseen
            )
        except Exception as problem:  # it ran, so its state is recorded whatever its result is like
            cause = (
                str(problem)
                if isinstance(problem, InputError)
                else f"its result cannot be read ({type(problem).__name__})"
            )
            withheld = InputError(f"the call {state}, but {cause}")
            outcome["withheld"] = str(withheld)
            quarantine.withheld(stored, call, request.label, label)
        else:
            value = text if error is not None else as_json(output, text)
            if label is None:
                outcome["error" if kind else "output"] = value
            else:
                readers = quarantine.of_result(stored, call, request.label, None if kind else text)
                withheld = outcome["handle"] = quarantine.hold(stored, union(value, [label, readers]), call=dispatch.id)
                if kind:  # an error can quote the page too
                    outcome["error"] = f"the call did not succeed; its error is quarantined as {withheld}"
                    withheld = ToolExecutionError(outcome["error"], kind)
    flight = ledger.end(stored, dispatch.id, state, outcome, void=isinstance(withheld, Refused))
    if flight and request.confirmed and state == "succeeded" and call.tool.effect.is_unsafe_to_repeat:
        twins.await_confirmation(stored, dispatch.id, flight)
    return withheld


def record_external(
    stored: StoredConversation, request: Request, output: object, kind: Kind | None
) -> SaysoError | Handle | None:
    """`record`, for a call that another program ran. That program may have asked the person, and may report twice."""
    id, begun = ledger.identify(stored, request.call_id), stored.facts.get(RELEASED(request.call_id)) or {}
    entry, event = ledger.find(stored, id), begun["event"]
    if entry and entry.state in ("prepared", "void"):
        gate.approved_by_host(stored, request, id, event, begun["host"])
    elif entry and (entry.state in ("succeeded", "failed") or (kind == "unknown" and "step" in entry.outcome)):
        # It may differ from the first, so it is read too.
        stored.history.step = 0  # the timeline keeps only the first
        is_held, ending = "handle" in entry.outcome, (output, kind is not None)
        recording.returned(request.policy, stored.history, request.call, request.label, event, *ending, unseen=is_held)
        return Handle(entry.outcome["handle"]) if is_held else None
    error = None if kind is None else ToolExecutionError(str(output), kind)
    instead = record(stored, request, Dispatch(id, id, request.call.arguments, event, _RAN), output, error)
    ended = ledger.find(stored, id) if isinstance(instead, ToolExecutionError) else None
    return Handle(ended.outcome["handle"]) if ended else instead


def as_json(output: object, text: str) -> Any:
    try:
        return text if isinstance(output, str) else json.loads(text)
    except (ValueError, RecursionError):  # a date, a path or bytes
        return text


def _void(dispatch: Dispatch, state: CallState) -> Refused:
    reason = Message("broker.void", state=Message(f"state.{state}"))
    remedy = "This call ran, but the task has moved on, so its result is void. Follow the latest request."
    changes: dict[str, Any] = {"verdict": "deny", "rule": "scope", "rules": ["scope"], "arguments": None, "fixes": []}
    return Refused(replace(dispatch.decision.because(reason), remedy=remedy, **changes))


def replay(entry: Entry) -> Any:
    """What a call id that has already run gives the second time."""
    outcome = entry.outcome
    if entry.state == "dispatched":
        raise ToolExecutionError("this call is already running", "unknown")
    if "withheld" in outcome:
        raise InputError(outcome["withheld"])
    if entry.state != "succeeded":
        raise ToolExecutionError(outcome.get("error", "the call did not succeed"), outcome["kind"])
    return Handle(outcome["handle"]) if "handle" in outcome else outcome["output"]
