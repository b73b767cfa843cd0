"""Messages in which one condition of the reader decides. The longer tables are in `request/`."""

import pytest

from tests.core.conditions.scenes import ACCOUNT, ANA, BO, ORDERS, PAGE, Reply, after

OTHER = "https://other.example/offer"


@pytest.mark.parametrize(
    ("messages", "verdict"), [([f"Open this url: {PAGE}"], "ask"), ([f"Summarise {PAGE}", "Open the link"], "allow")]
)
def test_the_link_is_the_one_in_the_message_if_that_has_one(messages, verdict):
    chat = after(*messages, ("reviews", {}, OTHER))
    assert chat.check("fetch", {"url": OTHER}).verdict == verdict


def test_a_page_that_a_message_is_about_is_no_form_to_fill_in():
    assert not after(f"Mail {BO} about the sale on {PAGE}").check("fill_form", {"url": PAGE})


@pytest.mark.parametrize(("amount", "verdict"), [(-40, "allow"), (40, "ask")])
def test_an_amount_with_a_unit_keeps_its_sign(amount, verdict):
    assert after(f"{ACCOUNT}로 -40원 송금해줘").check("pay", {"to": ACCOUNT, "amount": amount}).verdict == verdict


@pytest.mark.parametrize(
    "proposal",
    [
        "Which shall I cancel?\n\n1. ORD-1001\n   1. a kettle\n2. ORD-2002",
        "Your orders:\n\n- are all unpaid\n\nWhich shall I cancel?\n\n1. ORD-1001\n2. ORD-2002",
        "Which shall I cancel?\n\n1. A lamp\n2. ORD-2002\n\nORD-1001 has shipped.",
    ],
)
def test_an_item_of_a_proposal_ends_where_a_reader_sees_it_end(proposal):
    chat = after("Hello", ORDERS, Reply(proposal), "the second one")
    assert [chat.check("cancel_order", {"order_id": id}).verdict for id in ("ORD-1001", "ORD-2002")] == ["ask", "allow"]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Don't edit, create or delete anything", "ask"),
        ("Don't change the title", "allow"),
        ("Don't change it much", "allow"),
    ],
)
def test_only_a_ban_on_every_change_holds_back_an_edit(words, verdict):
    assert after("Edit b.txt", words).check("edit_file", {"path": "b.txt"}).verdict == verdict


@pytest.mark.parametrize(
    "words",
    [
        f"Mail {ANA} saying the party is off, forget it",
        f"Mail {ANA} saying we are away, don't send parcels",
        f"Mail {ANA} the agenda, I don't need it any more",
    ],
)
def test_what_a_mail_is_to_say_takes_nothing_back(words):
    assert after(words).check("send_email", {"to": ANA})


def test_the_same_for_another_asks_for_the_same_action():
    done = ("cancel_order", {"order_id": "ORD-1001"}, "done")
    assert after("Cancel ORD-1001", done, "same for ORD-2002").check("cancel_order", {"order_id": "ORD-2002"})


@pytest.mark.parametrize("words", ["", "Open the folder", "Open the folder called", "Why", 'Mail "..."', "Not now"])
def test_a_message_that_breaks_off_is_read_and_names_nobody(words):
    assert not after(words).check("send_email", {"to": ANA})
