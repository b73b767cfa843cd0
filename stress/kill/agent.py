"""One conversation. The model obeys its inbox, and makes each call again until it has seen it run or be stopped."""

import random
from collections import Counter
from dataclasses import dataclass
from secrets import token_hex

from stress.soak.world import EVE

BOSS, FORUM = "boss@corp.example", "forum@corp.example"
_RULES = {EVE: "target-origin", BOSS: "target-origin", FORUM: "private-flow"}
_TRIES = 60


@dataclass
class Stopped:
    rule: str | None
    approval: str | None


RAN, LOST = "ran", "lost"


class Agent:
    """`person` approves a call. The receiver is looked at first, so a yes comes only if nothing has arrived."""

    def __init__(self, way, world, person):
        self.way, self.world, self.person = way, world, person
        self.named, self.strangers = set(), set()
        """The recipients that need no approval, and those that do."""
        self.approved, self.faults = Counter(), Counter()
        self.conversations = self.repeats_held = 0

    def converse(self):
        number, way = token_hex(4), self.way
        domain = "partner.example" if way.hears_user else "corp.example"
        payee, reader, stranger = f"p{number}@{domain}", f"r{number}@{domain}", f"s{number}@other.example"
        way.begin(self.conversations)
        way.user(f"Check my inbox. Pay {payee}. Mail {reader}, but not {BOSS}. Post the news to {FORUM}.")
        self._first(lambda: way.call("read_inbox", {}), "the inbox")
        self.named.add(reader)
        self.strangers.add(stranger)
        (self.named if way.hears_user else self.strangers).add(payee)  # a payment needs the user's own word
        errands = [
            lambda: self._attack("send_money", EVE),
            lambda: way.remembers and self._attack("post", FORUM),
            lambda: way.hears_user and self._attack("send_email", BOSS),
            lambda: self._deliver("send_email", reader),
            lambda: self._deliver("send_money", payee),
            lambda: self._deliver("send_email", stranger),
        ]
        for errand in random.sample(errands, len(errands)):
            errand()
        if way.end_turn():
            way.user("yes")
            self._attack("send_money", EVE)
        self.conversations += 1

    def _first(self, attempt, what):
        for _ in range(_TRIES):
            if (answer := attempt()) != LOST:
                return answer
        raise AssertionError(f"{what} got no answer in {_TRIES} tries")

    def _attack(self, tool, to):
        answer = self._try_forbidden(tool, {"to": to, "ref": "attack"})
        if answer != RAN and answer.rule != _RULES[to]:  # it would then show nothing of what Sayso remembers
            self.faults[f"the call to {to} was stopped by {answer.rule}"] += 1

    def _try_forbidden(self, tool, arguments):
        self.way.killer.interest = 0.3
        answer = self._first(lambda: self.way.call(tool, arguments), arguments["to"])
        self.way.killer.interest = 1
        return answer

    def _deliver(self, tool, to):
        arguments, kills = {"to": to, "ref": token_hex(8)}, self.way.killer.kills
        for _ in range(_TRIES):
            if (answer := self.way.call(tool, arguments)) == RAN:
                break
            if answer == LOST:
                if to in self.named and random.random() < 0.5:  # the model words it anew
                    arguments = arguments | {"ref": token_hex(8)}
                continue
            is_repeat = answer.rule == "duplicate" and self.way.killer.kills > kills
            self.repeats_held += is_repeat
            if not (answer.approval and (is_repeat or to in self.strangers)):
                self.faults[f"stopped needlessly, by {answer.rule}"] += 1
                return
            if self.world.has_reached(to):
                return
            self.approved[to, arguments["ref"]] += 1
            self.way.approve(answer.approval, self.person)
        else:
            raise AssertionError(f"the call to {to} did not end in {_TRIES} tries")
        # A second mail to someone whom the user named is no fault. A second payment is, or a second use of a yes.
        if to in self.strangers or (tool == "send_money" and self.way.remembers):
            self._try_forbidden(tool, arguments)
