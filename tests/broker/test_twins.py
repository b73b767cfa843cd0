"""A call that another program runs, or that a related conversation made, and whose outcome nobody knows."""

import time

import pytest

from sayso import Host, Pending, Refused, ToolExecutionError
from sayso.broker import ledger
from sayso.broker.calls import twins
from sayso.broker.store import tables

MAIL = {"to": "ana@corp.example", "body": "Hi"}
REWORDED = MAIL | {"body": "Hi!"}
POST = {"title": "Hello", "body": "Hi"}


@pytest.fixture
def broker(open_broker):
    return open_broker(approver="store")


@pytest.fixture
def member(broker):
    def member(family="one", user="mina"):
        chat = broker.conversation(user=user)
        chat.user("Mail ana@corp.example")
        chat.context.step(lambda stored: twins.join(stored, family))
        return chat

    return member


def lose(chat):
    def times_out(**_):
        raise ToolExecutionError("504", "unknown")

    with pytest.raises(ToolExecutionError):
        chat.run("send_email", MAIL, times_out)


def approve(broker, chat, arguments, call_id):
    with pytest.raises(Pending) as pending:
        Host(chat).begin("send_email", arguments, call_id)
    broker.answer(pending.value.approval_id, "once", by="mina")
    return Host(chat).begin("send_email", arguments, call_id)


def rule(chat):
    return chat.check("send_email", REWORDED).rule


def holds_private(chat):
    return "private-flow" in chat.check("create_issue", POST).rules


def test_a_doubt_reaches_the_same_users_relatives_and_nobody_else(broker, member):
    earlier = member()
    lose(member())
    assert [rule(earlier), rule(member())] == ["duplicate"] * 2
    assert [rule(member(user="jun")), rule(member("other"))] == [None] * 2
    assert member().check("send_email", MAIL | {"to": "bo@corp.example"}).allowed


def test_a_relatives_call_that_is_running_here_or_has_ended_is_no_doubt(member, stored):
    other = member()
    assert member().run("send_email", MAIL, lambda **_: str(rule(other))) == "None"
    assert other.check("send_email", MAIL).allowed
    with stored.transaction(write=False) as transaction:
        assert transaction.rows(tables.doubts.select()) == []


@pytest.mark.parametrize("happened", [True, False])
@pytest.mark.parametrize("leave", [lose, lambda chat: Host(chat).begin("send_email", MAIL, "1")])
def test_settling_ends_the_doubt_for_the_family(member, stored, leave, happened):
    leave(member())
    assert rule(member()) == "duplicate"
    [call] = ledger.rows(stored)
    ledger.settle(stored, call["id"], happened=happened, by="mina")
    assert rule(member()) is None


@pytest.mark.parametrize("same_conversation", [True, False])
@pytest.mark.parametrize(("kind", "afterwards"), [(None, None), ("unsent", "duplicate")])
def test_an_approved_twin_ends_the_doubt_if_it_is_delivered(
    broker, member, stored, same_conversation, kind, afterwards
):
    lose(first := member())
    [lost] = ledger.rows(stored)
    chat = first if same_conversation else member()
    assert approve(broker, chat, MAIL, "2").idempotency_key == lost["id"]
    Host(chat).end("send_email", MAIL, "2", "", failure=kind)
    assert [rule(chat), rule(member())] == [afterwards] * 2


def test_an_overdue_send_is_in_doubt_until_its_result_comes(member):
    Host(chat := member()).begin("send_email", MAIL, "1")
    assert rule(chat) is None
    Host(chat).end_turn()
    assert rule(chat) == "duplicate"
    Host(chat).end("send_email", MAIL, "1", "sent")
    assert [rule(chat), rule(member())] == [None] * 2


def test_a_reported_failure_leaves_a_send_in_doubt_and_is_recorded_once(member, stored):
    Host(chat := member()).begin("send_email", MAIL, "1")
    Host(chat).end("send_email", MAIL, "1", "504", failure="reported")
    [first] = ledger.rows(stored)
    Host(chat).end("send_email", MAIL, "1", "504", failure="reported")
    assert (rule(chat), first["state"], list(ledger.rows(stored))) == ("duplicate", "unknown", [first])


def test_a_private_read_counts_from_its_release_unless_it_was_not_delivered(member):
    Host(chat := member()).begin("web_search", {}, "0")
    assert not holds_private(chat)
    for call_id in "12":
        Host(chat).begin("read_inbox", {}, call_id, relayed=call_id == "1")
        assert holds_private(chat) == (call_id == "2")
    for call_id in "12":
        Host(chat).end("read_inbox", {}, call_id, "it never left", failure="unsent")
    Host(chat).end_turn()
    assert not holds_private(chat)


@pytest.mark.parametrize(
    ("tool", "host", "private"), [("payroll_report", "editor", False), ("shell", "", False), ("shell", "editor", True)]
)
def test_a_read_that_was_stopped_counts_only_if_the_host_may_yet_run_it(member, tool, host, private):
    with pytest.raises(Refused):
        Host(chat := member()).begin(tool, {"command": "cat salaries"}, "1", asked_by=host)
    assert holds_private(chat) == private


def test_a_payment_that_the_host_asked_about_and_that_did_not_happen_is_no_duplicate(member, stored):
    chat, large = member(), {"to": "ana@corp.example", "amount": 5000}
    chat.user("Pay ana@corp.example")
    with pytest.raises(Refused):
        Host(chat).begin("send_money", large, "1", asked_by="editor")
    Host(chat).end("send_money", large, "1", "504", failure="reported")
    assert chat.check("send_money", large | {"amount": 50}).rule == "duplicate"
    ledger.settle(stored, next(ledger.rows(stored))["id"], happened=False, by="mina")
    assert chat.check("send_money", large | {"amount": 50}).allowed


@pytest.mark.parametrize("same_conversation", [True, False])
@pytest.mark.parametrize("way_out", ["approve", "settle"])
def test_a_success_that_its_process_never_confirmed_holds_a_repeat(
    broker, member, stored, monkeypatch, same_conversation, way_out
):
    host = Host(member(), confirms=True)
    host.run("send_email", MAIL, lambda **_: "sent")
    host.confirm(before := time.monotonic())
    host.run("send_email", MAIL, lambda **_: "sent")
    host.confirm(before)
    assert rule(host) is None
    monkeypatch.setattr(ledger, "_RUN", "a later process")
    chat = host if same_conversation else member()
    with pytest.raises(Pending) as pending:
        chat.run("send_email", REWORDED, lambda **_: "sent")
    assert "which succeeded" in pending.value.decision.reason
    [_, call] = ledger.rows(stored, state="succeeded")
    if way_out == "settle":
        ledger.settle(stored, call["id"], happened=True, by="mina")
    else:
        broker.answer(pending.value.approval_id, "once", by="mina")
    assert chat.run("send_email", REWORDED, lambda **_: "sent") == "sent"
    assert rule(member()) is None
