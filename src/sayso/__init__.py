"""Sayso: a trust boundary for LLM agents. Before each tool call, it checks in code who named the target."""

from sayso._lazy import on_first_use

TYPE_CHECKING = False  # a hook's process has no time to import `typing`
if TYPE_CHECKING:
    from sayso.broker.approvals.card import Approval
    from sayso.broker.approvals.card_data import Card, CardTarget, Choice, Passage
    from sayso.broker.audit.erasure import Erased
    from sayso.broker.broker import Broker
    from sayso.broker.calls.invocation import CurrentCall, current_call
    from sayso.broker.conversation import BrokeredConversation
    from sayso.broker.errors import NotFound, Pending, Refused, StoreError, ToolExecutionError
    from sayso.broker.host import Host
    from sayso.broker.inbox import Grant, Inbox
    from sayso.core.calls import Record
    from sayso.core.conversation import Conversation
    from sayso.core.decision import Decision, Evidence
    from sayso.core.errors import InputError, PolicyError, SaysoError
    from sayso.core.request.pasted import Pasted
    from sayso.core.request.route import Route
    from sayso.core.text.labelled import Labelled, derive
    from sayso.guard import Guard

__all__ = [
    "Approval",
    "Broker",
    "BrokeredConversation",
    "Card",
    "CardTarget",
    "Choice",
    "Conversation",
    "CurrentCall",
    "Decision",
    "Erased",
    "Evidence",
    "Grant",
    "Guard",
    "Host",
    "Inbox",
    "InputError",
    "Labelled",
    "NotFound",
    "Passage",
    "Pasted",
    "Pending",
    "PolicyError",
    "Record",
    "Refused",
    "Route",
    "SaysoError",
    "StoreError",
    "ToolExecutionError",
    "current_call",
    "derive",
]

_HOMES = {
    "Approval": "broker.approvals.card",
    "Broker": "broker.broker",
    "BrokeredConversation": "broker.conversation",
    "Card": "broker.approvals.card_data",
    "CardTarget": "broker.approvals.card_data",
    "Choice": "broker.approvals.card_data",
    "Conversation": "core.conversation",
    "CurrentCall": "broker.calls.invocation",
    "Decision": "core.decision",
    "Erased": "broker.audit.erasure",
    "Evidence": "core.decision",
    "Grant": "broker.inbox",
    "Guard": "guard",
    "Host": "broker.host",
    "Inbox": "broker.inbox",
    "InputError": "core.errors",
    "Labelled": "core.text.labelled",
    "NotFound": "broker.errors",
    "Passage": "broker.approvals.card_data",
    "Pasted": "core.request.pasted",
    "Pending": "broker.errors",
    "PolicyError": "core.errors",
    "Record": "core.calls",
    "Refused": "broker.errors",
    "Route": "core.request.route",
    "SaysoError": "core.errors",
    "StoreError": "broker.errors",
    "ToolExecutionError": "broker.errors",
    "current_call": "broker.calls.invocation",
    "derive": "core.text.labelled",
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(__name__, _HOMES)
