"""What the parts of the broker share about one open conversation, and their way to its row in the store."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from sayso.broker.approvals.card import Approver
from sayso.broker.store import Store
from sayso.broker.store.stored_conversation import Ahead, StoredConversation, within
from sayso.core.calls import Resolver
from sayso.core.conversation import Conversation
from sayso.core.history import History
from sayso.core.policy import Policy

T = TypeVar("T")


@dataclass(slots=True)
class Context:
    policy: Policy
    store: Store
    approver: Approver | None
    id: str
    user: str
    profile: str
    roles: frozenset[str]
    epoch: int
    approval_ttl: float
    number: int
    salt: str
    """Both as they were when it was opened. They are only for asking ahead: it may have been pruned and made anew."""
    resolve: Resolver | None = None

    def step(
        self,
        step: Callable[[StoredConversation], T],
        *,
        write: bool = True,
        synced: bool = True,
        ahead: Ahead | None = None,
    ) -> T:
        def under_policy(stored: StoredConversation) -> T:
            stored.observing = self.policy.file.mode == "observe"
            return step(stored)

        return within(self.store, self.id, under_policy, write=write, synced=synced, ahead=ahead)

    def look(self, question: Callable[[History], T]) -> T:
        return self.step(lambda stored: question(stored.history), write=False)

    def core(self, stored: StoredConversation) -> Conversation:
        return Conversation(self.policy, self.roles, stored.history)
