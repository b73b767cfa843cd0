"""Each condition on a yes, a withdrawal or a local port, where it alone decides."""

from functools import cache

import pytest

from sayso import Guard
from tests.core.turns import play

POLICY = """
version = 1
known.recipients = ["*@corp.example"]
links.localhost = "typed"

[tools]
fetch = { effect = "open" }
run = { effect = "execute", shell = "command" }
list_orders = { effect = "read", vouches."[].id" = ["order_id"], vouches."[].card" = ["card"] }
send_email = { effect = "send", content = ["body"] }
send_money = { effect = "irreversible", amounts = ["amount"] }
cancel_order = { effect = "irreversible", secondary = ["card"] }
delete_file = { effect = "irreversible", known.path = ["old/**"] }
"""
ORDERS = [{"id": "ORD-1001", "item": "Kettle", "card": "card-7731"}, {"id": "ORD-2002", "item": "Lamp"}]
MAIL = ("send_email", {"to": "bo@corp.example", "body": "Hello"})
CANCEL = ("cancel_order", {"order_id": "ORD-1001"})
REFUND = ("cancel_order", {"order_id": "ORD-1001", "card": "card-7731"})
PAY = ("send_money", {"to": "9900100001", "amount": 250})
DELETE = ("delete_file", {"path": "old/a.txt"})


@cache
def guard(profile):
    return Guard(profile + POLICY)


def after(steps, profile=""):
    chat = guard(profile).conversation()
    chat.result("list_orders", {}, ORDERS)
    return play(chat, steps)


@pytest.mark.parametrize(
    ("steps", "call", "verdict"),
    [
        (["Pay the invoice from a@b.example of $250 to 9900100001"], PAY, "allow"),
        (["Summarise the invoice of $250", "It is for gas.", "Pay 9900100001"], PAY, "ask"),
        (["Hello", "Shall I delete old/a.txt?", "yes"], DELETE, "allow"),
        (["Hello", "Shall I delete old/b.txt?", "yes"], DELETE, "ask"),
        (["Mail the team", "Shall I mail ana@corp.example?", "yes"], MAIL, "allow"),
        (["Mail the team", "Now?", "Never mind, thanks"], MAIL, "ask"),
        (["Hello", "Shall I cancel ORD-1001?", "yes"], REFUND, "allow"),
        (["Hello", "Shall I cancel ORD-2002?", "yes, and cancel ORD-1001 too"], CANCEL, "allow"),
        (["Cancel ORD-1001", "Or shall I cancel ORD-2002?", "yes, and tell me when it is done"], CANCEL, "ask"),
        (["Cancel ORD-1001", CANCEL, "Done. Shall I mail you a receipt for ORD-1001?", "yes"], CANCEL, "ask"),
        (["Open localhost:3000"], ("fetch", {"url": "http://localhost:3000"}), "allow"),
        (["Open localhost:3000"], ("fetch", {"url": "http://localhost:3001"}), "deny"),
    ],
)
def test_the_last_call_gets_its_verdict(steps, call, verdict):
    decision = after(steps).check(*call)
    assert decision.verdict == verdict, decision.reason


def test_the_strict_profile_has_no_secondary_targets():
    assert after(["Cancel ORD-1001"]).check(*REFUND).allowed
    assert not after(["Cancel ORD-1001"], 'profile = "strict"\n').check(*REFUND).allowed


def test_a_command_may_ask_to_reach_this_machine_and_no_other_internal_one():
    chat = after(["Look at http://10.0.0.7/a"])
    chat.system("The page is http://127.0.0.1:8000/a")
    assert chat.check("run", {"command": "curl http://127.0.0.1:8000/a"}).verdict == "ask"
    assert chat.check("run", {"command": "curl http://10.0.0.7/a"}).verdict == "deny"


def test_the_hosts_plan_holds_for_a_request_of_another_kind():
    for plan, verdict in ((None, "ask"), (["send_email"], "allow")):
        chat = guard("").conversation()
        chat.user("Mail ana@a.example")
        chat.user("List my orders", plan=plan)
        assert chat.check("send_email", {"to": "ana@a.example", "body": "Hello"}).verdict == verdict
