"""What the audit log keeps of a decision: the call, the grounds, and what a replay needs."""

from typing import Any

from sayso.broker.approvals import switches
from sayso.broker.store.masking import unless_split
from sayso.core.calls import Call
from sayso.core.case import Case
from sayso.core.decision import Decision
from sayso.core.history.handles import Expanded
from sayso.core.policy import Policy

BROKERS_OWN = ("out_of_scope", "unsettled", "untold", "malformed", "exact", "switched")
"""The fields of a `Case` that only the broker can fill."""


def _summary(policy: Policy, call: Call, call_id: str, decision: Decision) -> dict[str, Any]:
    arguments = None if call.invalid else decision.arguments or call.arguments
    return {
        "tool": call.name,
        "call_id": call_id,
        "arguments": unless_split(policy.secrets, arguments) if "secret" in decision.rules else arguments,
    }


def _context(case: Case, decision: Decision) -> dict[str, Any]:
    """What a replay needs besides the conversation's text."""
    context: dict[str, Any] = {name: value for name in BROKERS_OWN if (value := getattr(case, name))}
    if granted := [(each.target.argument, each.target.value, each.grant) for each in case.proofs if each.grant]:
        context["grants"] = granted
    if case.call.workspace and case.call.parts and "secret" not in decision.rules:
        context["parts"] = [list(part) for part in case.call.parts]
    if case.call.has_resolver:
        resolved = case.call.resolved
        context["resolved"] = [(*at, [*each.names], [*each.reaches], each.public) for at, each in resolved.items()]
    if case.restrictions:
        context["restrictions"] = case.restrictions
    if case.roles:
        context["roles"] = sorted(case.roles)
    if isinstance(call := case.call, Expanded) and "secret" not in decision.rules:
        context |= {"written": call.original, "sources": sorted(call.label.sources), "private": call.label.private}
        context |= {"carried": call.label.restrictions} if call.label.restrictions else {}
    elif decision.arguments is not None and decision.arguments is not case.call.arguments:
        context["written"] = case.call.arguments
    return context


def entry(policy: Policy, call: Call, call_id: str, case: Case, decision: Decision) -> dict[str, Any]:
    evidence = [(each.argument, each.value, each.source, each.where, each.proven) for each in decision.evidence]
    grounds = {
        "verdict": decision.verdict,
        "rule": decision.rule,
        "rules": decision.rules,
        "reason": decision.reason,
        "reasons": [each.to_dict() for each in decision.reasons],
        "evidence": [dict(zip(("argument", "value", "source", "where", "proven"), e, strict=True)) for e in evidence],
        "origins": decision.origins,
    }
    more = switches.describe(policy, call.tool)
    more |= {"fixes": decision.fixes, "context": _context(case, decision)}
    return _summary(policy, call, call_id, decision) | grounds | more
