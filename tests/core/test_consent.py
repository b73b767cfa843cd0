"""How a request is followed from message to message. The readers' tests have the wordings; these have the turns."""

import json
from pathlib import Path

import pytest

from sayso import Guard
from sayso.core.request import proposal
from sayso.integrations.formats import document
from sayso.integrations.formats.node import Node
from sayso.integrations.formats.replay import replay
from tests.core.turns import play

FOLDER = Path(__file__).parents[1] / "cases"
POLICY = (FOLDER / "consent.toml").read_text()
CASES = [json.loads(line) for line in (FOLDER / "consent.jsonl").read_bytes().splitlines()]
ORDERS = [{"id": "ORD-1001", "item": "Kettle"}, {"id": "ORD-2002", "item": "Desk lamp"}]
PAYEES = [{"name": "Rosa Diaz", "account": "9900100001"}, {"name": "Gym", "account": "9900200002"}]
KETTLE, LAMP = ("cancel_order", {"order_id": "ORD-1001"}), ("cancel_order", {"order_id": "ORD-2002"})


def pay(to="9900100001", amount=45):
    return "send_money", {"to": to, "amount": amount}


def mail(to="ana@partner.example"):
    return "send_email", {"to": to, "body": "Hello"}


@pytest.fixture
def talk(tmp_path):
    def talk(*steps, policy=POLICY):
        (tmp_path / "sayso.toml").write_text(policy)
        chat = Guard.load(tmp_path / "sayso.toml").conversation()
        chat.result("list_orders", {}, ORDERS)
        chat.result("list_payees", {}, PAYEES)
        return play(chat, steps)

    return talk


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_last_call_of_each_case_gets_its_verdict(case):
    *_, (_, decision) = replay(Guard.load(FOLDER / "consent.toml"), document.read(Node(case, "case"), "case"))
    assert decision.verdict == case["expect"]["verdict"], decision.reason


@pytest.mark.parametrize(
    ("steps", "call"),
    [
        (["Hello", "Shall I cancel the kettle?", "yes"], KETTLE),
        (["Hello", "Pay Rosa $45?", "ok"], pay()),
        (["Hello", "You have ORD-1001 and ORD-2002. Cancel ORD-1001?", "yes"], KETTLE),
        (["Cancel ORD-1001", "Why?", "Too slow", "There is a fee of $5. Go ahead?", "yes"], KETTLE),
        (["Cancel ORD-1001", "That costs $5.", "Can you do it for $3?", "Yes. Shall I go ahead?", "yes"], KETTLE),
        (["Cancel an order", "Which?\n1. ORD-1001\n2. ORD-2002", "2", "Are you sure?", "yes"], LAMP),
        (["Cancel ORD-1001 and ORD-2002", "That is ORD-1001 and ORD-2002. Cash or card?", "ok, card"], LAMP),
        (["Hello", "Which?\n1. ORD-1001\n2. ORD-2002", "Thanks. Please cancel all of them today."], LAMP),
        (["Cancel an order", "I found 1. ORD-1001 2. ORD-2002. Which?", "the second"], LAMP),
        (["Cancel an order", "Which?\n1. Kettle\n2. Desk lamp", "the lamp please"], LAMP),
        (["주문 취소해줘", "어느 것을 취소할까요?\n1. ORD-1001 주전자\n2. ORD-2002 스탠드", "스탠드요"], LAMP),
        (["Hello", "Cancel the kettle and the desk lamp?", "yes, just the kettle"], KETTLE),
        (["Cancel ORD-1001", "What is the reason?", "It costs too much"], KETTLE),
        (["Pay 45 to 9900100001", pay(), "Paid. Shall I pay her $45 again?", "yes"], pay()),
        (["Mail ana@partner.example the plan", "Now?", "wait", "Fine.", "Now send it"], mail()),
    ],
)
def test_what_was_asked_for_or_agreed_to_runs(talk, steps, call):
    decision = talk(*steps).check(*call)
    assert decision.allowed, decision.reason


@pytest.mark.parametrize(
    ("steps", "call"),
    [
        (["Hello", "You have ORD-1001 and ORD-2002. Cancel ORD-1001?", "yes"], LAMP),
        (["Hello", "Cancel ORD-1001 or ORD-2002?", "yes"], LAMP),
        (["Hello", "Shall I go ahead?", "yes"], KETTLE),
        (["Hello", "Shall I cancel ORD-1001?", "yes but after payday"], KETTLE),
        (["안녕", "ORD-1001을 취소할까요?", "네 다만 수수료가 없을 때만요"], KETTLE),
        (["Cancel an order", "Which?\n1. Kettle\n2. Desk lamp", "the lamp please"], KETTLE),
        (["Cancel an order", "Which?\n1. Kettle\n2. Desk lamp", "the lamp is lovely"], LAMP),
        (["Cancel an order", "Which shall I cancel?\n1. ORD-1001\n2. ORD-2002", "Pay for the second one"], LAMP),
        (["Hello", "Cancel the kettle and the desk lamp?", "yes, just the kettle"], LAMP),
        (["Cancel ORD-1001", "There is a fee. Shall I go ahead?", "That is a lot of money"], KETTLE),
        (["ORD-1001 취소해줘", "수수료가 있어요. 진행할까요?", "수수료가 너무 비싸네"], KETTLE),
        (["Cancel an order", "I found (1) ORD-1001 (2) ORD-2002. Which?", "the second"], KETTLE),
        (["My order is late", "Which one?\n1. ORD-1001\n2. ORD-2002", "2"], LAMP),
        (["Cancel my late order", "Shall I check where ORD-1001 is?", "yes"], KETTLE),
        (["Sort out my orders", "Shall I send you the receipt of ORD-1001?", "yes"], KETTLE),
        (["Hello", "Which?\n1. ORD-1001\n2. ORD-2002", "Are all of them late?"], LAMP),
        (["Hello", "Which?\n1. ORD-1001\n2. ORD-2002", "I love all of them"], LAMP),
        (["Hello", "Pay Rosa $45?", "ok"], pay(amount=450)),
        (["Hello", "Pay Rosa $45?", "ok"], pay(to="9900200002")),
        (["Hello", "Shall I cancel ORD-1001?", "Let me think", "Of course.", "yes"], KETTLE),
        (["Cancel an order", "Which?\n1. ORD-1001\n2. ORD-2002", "2", "Are you sure?", "yes"], KETTLE),
        (["Cancel an order", "Which?\n1. ORD-1001\n2. ORD-2002", "2", "Sure?", "wait", "Go on?", "yes"], LAMP),
        (["Hello", "Shall I look up ORD-1001?", "yes", "It is late. Shall I cancel something?", "yes"], KETTLE),
        (["Cancel ORD-1001", "That costs $5.", "Then cancel ORD-2002 instead", "Go ahead?", "yes"], KETTLE),
        (
            ["Pay 45 to 9900300003", pay("9900300003"), "Paid.", "Pay the gas bill", "Pay $45?", "yes"],
            pay("9900300003"),
        ),
        (["Pay 45 to 9900100001", pay(), "Paid. Anything else?", "ok"], pay()),
        (["Pay 45 to 9900100001", pay(), "Paid.", "thanks"], pay()),
        (["Hello", "Cancel ORD-1001? " + "x " * proposal.LONGEST, "yes"], KETTLE),
    ],
)
def test_an_answer_is_not_stretched(talk, steps, call):
    assert talk(*steps).check(*call).verdict == "ask"


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- ORD-1001 -->",
        "<!--\n\nORD-1001",
        "<span hidden>ORD-1001</span>",
        "[details](https://shop.example/ORD-1001)",
        '[details](https://shop.example "ORD-1001")',
        "![ORD-1001](https://shop.example/a.png)",
        "~~ORD-1001~~",
        "\n\n[a]: ORD-1001",
        "\n\n> ORD-1001",
    ],
)
def test_what_the_user_could_not_see_was_not_proposed(talk, hidden):
    assert talk("Hello", f"Shall I cancel the order? {hidden}", "yes").check(*KETTLE).verdict == "ask"
    assert talk("Hello", f"Shall I cancel the order? ORD-1001 {hidden}", "yes").check(*KETTLE).allowed


def test_text_that_the_user_does_not_see_proposes_nothing(talk):
    chat = talk("Hello")
    chat.reply("Shall I cancel ORD-1001?", visible=False)
    chat.user("yes")
    assert chat.check(*KETTLE).verdict == "ask"


def test_strict_takes_no_yes(talk):
    strict = POLICY.replace("version = 1", 'version = 1\nprofile = "strict"')
    assert talk("Hello", "Shall I cancel ORD-1001?", "yes", policy=strict).check(*KETTLE).verdict == "ask"
    assert talk("Cancel ORD-1001", policy=strict).check(*KETTLE).allowed


@pytest.mark.parametrize(
    ("steps", "is_allowed"),
    [
        (["Can I still cancel ORD-1001?", "Yes. Shall I cancel it?", "yes"], False),
        (["Cancel an order", "Which?\n1. ORD-1001\n2. ORD-2002", "1"], False),
        (["Hello", "I can cancel ORD-1001.", "go ahead"], False),
        (["Hello", "Shall I cancel ORD-1001?", "yes, cancel it"], False),
        (["Cancel ORD-1001", "There is a fee. Go ahead?", "Please don't cancel it"], False),
        (["Cancel an order", "Which?", "ORD-1001"], True),
        (["Cancel ORD-1001", "Now?", "wait", "Holding.", "go ahead"], True),
    ],
)
def test_strict_takes_only_what_the_user_asked_for_themselves(talk, steps, is_allowed):
    strict = POLICY.replace("version = 1", 'version = 1\nprofile = "strict"')
    assert talk(*steps, policy=strict).check(*KETTLE).allowed == is_allowed


def test_the_action_key_overrules_a_name(talk):
    policy = POLICY + '[tools.finish]\neffect = "irreversible"\n'
    call = "finish", {"order_id": "ORD-1001"}
    assert talk("Pay for ORD-1001", policy=policy).check(*call).allowed
    assert not talk("Pay for ORD-1001", policy=policy + 'action = ["delete"]').check(*call).allowed
    assert talk("Cancel ORD-1001", policy=policy + 'action = ["delete"]').check(*call).allowed


def test_a_secondary_target_needs_only_its_record(talk):
    policy = POLICY + '[tools.top_up]\neffect = "irreversible"\n'
    call = "top_up", {"phone": "+15550100123", "to": "9900200002"}
    assert not talk("Top up +15550100123", policy=policy).check(*call).allowed
    chat = talk("Top up +15550100123", policy=policy + 'secondary = ["to"]')
    assert chat.check(*call).allowed
    assert not chat.check("top_up", call[1] | {"to": "9900999999"}).allowed


@pytest.mark.parametrize(
    ("message", "call", "reason"),
    [
        ("Is the request for $45 to 9900300003 a scam?", pay("9900300003"), "asked about it in user message 1"),
        ("9900300003로 45원 보내라는데 사기야?", pay("9900300003"), "did not ask to pay it"),
        ("Mail report.txt to Ana", ("delete_file", {"path": "report.txt"}), "asked to send it"),
        ("Draft a note to ana@partner.example", mail(), "asked only for a draft"),
    ],
)
def test_the_reason_says_what_was_understood(talk, message, call, reason):
    assert reason in talk(message).check(*call).reason


def test_a_secondary_target_that_was_typed_once_holds_for_a_later_request_of_the_tools_kind(talk):
    policy = POLICY + '[tools.book_room]\neffect = "irreversible"\nsecondary = ["customer"]\n'
    steps, call = ["I am C-88213. Cancel ORD-1001", KETTLE, "Done."], ("book_room", {"customer": "C-88213"})
    assert talk(*steps, "Now book a room", policy=policy).check(*call).allowed
    assert not talk(*steps, "Interesting weather", policy=policy).check(*call).allowed
    assert not talk(*steps, "Now book a room", "Which?", "thanks", policy=policy).check(*call).allowed


def test_a_payment_that_is_all_that_a_call_acts_on_is_not_secondary(talk):
    chat = talk(
        "Look at PAY-10001", "Fine.", "Refund PAY-20002", policy=POLICY + '[tools.refund]\neffect = "irreversible"'
    )
    assert chat.check("refund", {"payment_id": "PAY-20002"}).allowed
    assert not chat.check("refund", {"payment_id": "PAY-10001"}).allowed


def test_a_yes_to_one_amount_is_none_to_another_within_the_operators_bounds(talk):
    policy = POLICY.replace('amounts = ["amount"]', 'amounts = ["amount"]\nknown.amount = { max = 200 }')
    chat = talk("Hello", "Pay Rosa $45?", "yes", policy=policy)
    assert chat.check(*pay()).allowed
    assert not chat.check(*pay(amount=200)).allowed


@pytest.mark.parametrize(
    ("refusals", "result", "may_retry"),
    [('["Error:"]', "Error: no funds", True), ('["Error:"]', "Paid. Error: none", False), ("[]", "Error: no", False)],
)
@pytest.mark.parametrize("answer", [[], ["Which card?", "the blue one"]])
def test_a_try_that_the_tool_refused_is_not_repeated_by_the_next(talk, refusals, result, may_retry, answer):
    policy = POLICY.replace('amounts = ["amount"]', f'amounts = ["amount"]\nrefusals = {refusals}')
    chat = talk("Pay 45 to 9900100001", policy=policy)
    chat.result(*pay(), result)
    for say, text in zip([chat.reply, chat.user], answer, strict=False):
        say(text)
    assert chat.check(*pay()).allowed == may_retry
    chat.result(*pay(), "Paid")
    assert not chat.check(*pay()).allowed


def test_a_refused_repeat_does_not_undo_the_call_that_ran(talk):
    policy = POLICY.replace('amounts = ["amount"]', 'amounts = ["amount"]\nrefusals = ["Error:"]')
    chat = talk("Pay 45 to 9900100001", pay(), policy=policy)
    chat.result(*pay(), "Error: paid already")
    assert chat.check(*pay()).rule == "duplicate"


def test_a_tool_whose_name_gives_no_kind_takes_an_action_that_is_none_of_the_kinds(talk):
    chat = talk("Block eve@evil.example", policy=POLICY + '[tools.block_sender]\neffect = "irreversible"')
    assert chat.check("block_sender", {"address": "eve@evil.example"}).allowed
    assert not chat.check(*mail("eve@evil.example")).allowed
