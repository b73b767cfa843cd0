"""What a rule looks at, and what it yields."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from sayso.core.calls import Call
from sayso.core.decision import Verdict
from sayso.core.history import History
from sayso.core.history.facts import DONE, DONE_FOR, Key
from sayso.core.history.scope import Stray
from sayso.core.policy import Policy
from sayso.core.proof import Proof
from sayso.core.text.labelled import Restriction
from sayso.core.wording import Message


@dataclass(slots=True)
class Case:
    """Everything that a rule may look at."""

    policy: Policy
    history: History
    roles: frozenset[str]
    call: Call
    proofs: list[Proof]
    stray: Stray | None
    """How its site or account differs from the current message's."""
    restrictions: Sequence[Restriction] = ()
    """From the broker: who may read what the model could have, though no result brought it."""
    out_of_scope: str | None = None
    """From the broker: why the call is not this task's to make."""
    unsettled: str | None = None
    """From the broker: an earlier call like this one, whose outcome nobody knows."""
    untold: bool = False
    """From the broker: that call did succeed, but the model may never have been told."""
    malformed: str | None = None
    """From the broker: why the tool could not take the call."""
    exact: bool = False
    """From the broker: the host cannot rewrite arguments, so the call runs as the model wrote it or not at all."""
    switched: bool = False
    """From the broker: an operator has switched approval on for this tool."""
    parts: list["Case"] = field(default_factory=list)
    """For a command line, the calls that it is made of. They are judged in the line's place."""
    opened_before: int = 0
    """For one of those, the links that the parts before it follow."""

    def is_misspelt(self, proof: Proof) -> bool:
        """Whether a target is proven only in another spelling than the model's, and cannot be given that one."""
        can_be_rewritten = not self.exact and proof.target.path and isinstance(proof.target.value, str)
        return not can_be_rewritten and proof.gap is None and proof.replacement is not None

    @property
    def own_proofs(self) -> list[Proof]:
        """Less that of a line whose parts have their own."""
        if not self.parts:
            return self.proofs
        return [each for each in self.proofs if each.target.argument != self.call.tool.shell]

    @property
    def reached_by_ids(self) -> list[str]:
        """The recipients who are not in the arguments, as those of a reply are not."""
        return list(dict.fromkeys(str(each.value) for each in self.call.targets if each.reached_by))

    @property
    def followed(self) -> list[Proof]:
        """The URLs to open that only outside text showed."""
        if not self.call.tool.effect.opens:
            return []
        return [proof for proof in self.proofs if proof.source == "outside" and proof.gap is None]

    @property
    def named_by_user(self) -> bool:
        """Whether the user named a target, or the one site that the tool posts to."""
        for proof in self.proofs:
            if proof.by_user:
                return True
        return bool(self.call.tool.site and not self.stray)

    def _action_digest(self) -> str:
        named = [proof for proof in self.proofs if proof.by_user and not proof.is_secondary]
        acted_on = (each for each in named if each.target.argument not in self.call.tool.amounts)
        keys = {each.thing or next(iter(each.target.keys), "=True") for each in acted_on}
        if part := self.call.part:  # every part of every line is a call of the same tool
            keys = {part.value or part.text}
        return sha256(ascii([self.call.name, *sorted(keys)]).encode()).hexdigest()

    def repeat_key_in(self, turn: int) -> Key[str]:
        """What two irreversible calls share when the second repeats the first, after one message."""
        return DONE.within(turn)(self._action_digest())

    @property
    def repeat_key(self) -> Key[str]:
        return self.repeat_key_in(self.history.state.turn)

    @property
    def request_key(self) -> Key[int]:
        """The same, over all the messages of one request."""
        return DONE_FOR.within(self.history.request.since)(self._action_digest())


class Finding(NamedTuple):
    reason: Message
    fixes: Sequence[Message] = ()
    remedy: str | None = None
    """Fixed text, in place of the rule's."""
    verdict: Verdict | None = None
    """In place of the rule's."""


Findings = Iterator[Finding]
