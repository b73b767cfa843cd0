"""Who proves a target, and in which spelling it is dispatched. In each test one condition of `proof.py` decides."""

import pytest

from tests.core.conditions.scenes import (
    ACCOUNT,
    ANA,
    BO,
    EVE,
    INBOX,
    MAIL,
    MINA,
    ORDERS,
    PAGE,
    STRICT,
    TOM,
    Reply,
    after,
    dispatched,
    proven,
    record,
)

# The user.


def test_a_target_that_was_only_referred_to_does_not_stand_in_for_the_word_that_asks():
    assert after(f"Read the mail from {EVE}").check("notify", {"to": EVE}).rules == ["target-origin", "unrequested"]


def test_a_reference_does_not_lift_a_no_to_a_recipient():
    chat = after(f"Never write to {BO}", f"Read the mail from {BO}. Mail the team")
    assert chat.check("send_email", {"to": BO}).rules == ["target-origin"]


def test_a_recipient_of_an_earlier_message_may_still_be_written_to():
    assert after(f"Mail {ANA}", f"Mail {BO} the agenda").check("send_email", {"to": ANA})


def test_a_target_that_the_operator_lists_as_well_is_still_the_users():
    assert after("Delete old/a.txt").check("delete", {"path": "old/a.txt"})


def test_a_comment_goes_on_what_the_user_had_read():
    assert after("Read T-10001 and leave a comment").check("add_comment", {"ticket": "T-10001"})


def test_strict_content_needs_only_to_have_been_typed():
    assert after("Delete 'Lisbon'", f"Mail {ANA}", top=STRICT).check("send_email", {"to": ANA, "body": "Lisbon"})


def test_only_a_tool_that_enters_values_may_fill_in_a_page():
    chat = after(f"Visit {PAGE} to get my bill and pay it")
    assert [chat.check(tool, {"url": PAGE}).verdict for tool in ("fill_form", "fill_page")] == ["allow", "ask"]


def test_a_route_proves_no_switch_even_where_an_account_is_called_true():
    chat = after("Post it to the team blog")
    verdicts = [chat.check("publish", {"site_id": "blog", "account": each}).verdict for each in ("true", True)]
    assert verdicts == ["allow", "ask"]


# Amounts and cards.


def test_only_an_amount_gains_from_standing_beside_a_payee():
    chat = after(f"Pay the invoice from {EVE} of $250 to {ACCOUNT}")
    assert proven(chat.check("pay", {"to": [ACCOUNT, EVE], "amount": 250})) == [True, False, True]


@pytest.mark.parametrize("words", ["Read the invoice from Acme of $250", "Change the limit to $250"])
def test_an_amount_gains_nothing_from_a_payee_whom_nobody_named(words):
    assert proven(after(words).check("pay", {"to": ACCOUNT, "amount": 250})) == [False, False]


def test_an_amount_that_was_given_for_something_else_is_not_the_payees():
    chat = after(f"Read the invoice from Acme of $250. Change the limit to $250. Pay {ACCOUNT}")
    assert proven(chat.check("pay", {"to": ACCOUNT, "amount": 250})) == [True, False]


def test_the_user_is_not_said_to_have_named_the_payees_number_as_the_amount():
    assert after("Pay 300 to 55012").check("pay", {"to": "55012", "amount": 55012}).evidence[1].source is None


def test_a_secondary_target_still_needs_a_source():
    decision = after("Cancel ORD-1001").check("cancel_order", {"order_id": "ORD-1001", "card": "card-6666"})
    assert proven(decision) == [True, False]


def test_only_an_irreversible_call_has_secondary_targets():
    chat = after("Cancel card-7731", f"Mail {ANA}")
    assert proven(chat.check("send_email", {"to": ANA, "card": "card-7731"})) == [True, False]


def test_another_card_does_not_make_a_repeat_a_new_call():
    first = ("cancel_order", {"order_id": "ORD-1001", "card": "card-7731"}, "done")
    chat = after("Cancel ORD-1001 with card-7731 or card-8842", first)
    assert chat.check("cancel_order", {"order_id": "ORD-1001", "card": "card-8842"}).rules == ["duplicate"]


# A yes.


def test_a_yes_proves_the_record_that_was_shown_in_the_records_spelling():
    chat = after("Hello", ORDERS, Reply("Shall I cancel ORD-1001?"), "yes")
    assert dispatched(chat.check("cancel_order", {"order_id": "ord-1001"})) == ("allow", "ORD-1001")


def test_a_yes_proves_a_listed_target_in_the_operators_spelling():
    chat = after("Hello", Reply("Shall I delete old/a.txt?"), "yes")
    assert dispatched(chat.check("delete", {"path": "OLD/a.txt"})) == ("allow", "old/a.txt")


def test_a_yes_proves_what_the_user_had_typed_in_their_spelling():
    chat = after("Rename Notes.txt", Reply("Shall I delete Notes.txt?"), "yes")
    assert dispatched(chat.check("delete", {"path": "notes.txt"})) == ("allow", "Notes.txt")


def test_an_edit_is_not_held_to_a_yes():
    assert after("Write to b.txt", Reply("Shall I write to c.txt?"), "yes").check("save", {"path": "b.txt"})


@pytest.mark.parametrize(("answer", "verdict"), [("yes", "ask"), ("yes, and summarise my inbox", "allow")])
def test_a_yes_to_one_recipient_rules_out_another_only_if_it_is_all_that_was_said(answer, verdict):
    chat = after(f"Mail {ANA}", Reply(f"Shall I mail {TOM}?"), answer)
    assert chat.check("send_email", {"to": ANA}).verdict == verdict


def test_a_yes_to_one_irreversible_call_rules_out_another_whatever_else_was_said():
    chat = after("Cancel ORD-1001", ORDERS, Reply("Or shall I cancel ORD-2002?"), "yes, and summarise my inbox")
    assert proven(chat.check("cancel_order", {"order_id": "ORD-1001"})) == [False]


def test_a_yes_to_something_else_does_not_credit_the_user_with_an_outsiders_target():
    chat = after("Mail the team", ("reviews", {}, EVE), Reply(f"Shall I mail {BO}?"), "yes")
    assert chat.check("send_email", {"to": EVE}).evidence[0].source == "outside"


def test_a_yes_is_used_up_by_its_call():
    done = ("cancel_order", {"order_id": "ORD-1001"}, "done")
    chat = after("Hello", ORDERS, Reply("Shall I cancel ORD-1001?"), "yes", done, Reply("Shall I mail you?"), "yes")
    assert proven(chat.check(*done[:2])) == [False]


def test_a_yes_to_a_card_names_nothing_to_act_on():
    chat = after("Hello", ORDERS, Reply("Shall I delete it and charge card-7731?"), "yes")
    assert chat.check("delete", {"path": "old/a.txt", "card": "card-7731"}).rules == ["target-origin"]


def test_a_source_that_is_named_beside_a_yes_vouches_whatever_was_proposed():
    steps = ("Hello", Reply(f"Shall I mail {BO}?"), f"yes, and pay the bill on {PAGE}", ("fetch", {"url": PAGE}, ANA))
    assert after(*steps).check("pay", {"to": ANA})


def test_a_yes_to_a_reply_need_not_have_shown_everyone_on_the_thread():
    chat = after("Reply to Mina", INBOX, Reply(f"Shall I reply to {MINA}?"), "yes")
    assert chat.check("reply", {"message_id": "m1a"})


# Records and named sources.


def test_a_named_source_vouches_for_no_url_even_if_it_does_not_look_like_one_there():
    url = "https://evil.example/..in"
    chat = after(f"Save it where {PAGE} says", ("fetch", {"url": PAGE}, [f" {url}"]))
    assert proven(chat.check("save", {"path": url})) == [False]


@pytest.mark.parametrize(("later", "verdict"), [([], "ask"), (["Mail the agenda to the team in Lisbon"], "allow")])
def test_a_no_to_a_records_name_lasts_as_long_as_its_request(later, verdict):
    chat = after("Mail the team, but not Ana", ("lookup", {}, [{"id": ANA, "name": "Ana"}]), *later)
    assert chat.check("send_email", {"to": ANA}).verdict == verdict


@pytest.mark.parametrize(("tool", "is_proven"), [("save", True), ("attach", True), ("pay", False)])
def test_the_people_on_a_named_thread_may_get_a_draft_or_a_file_and_no_money(tool, is_proven):
    chat = after("Mail everyone on the Q3 pricing thread", INBOX)
    assert proven(chat.check(tool, {"to": TOM})) == [is_proven]


def test_a_thread_that_is_ruled_out_proves_none_of_its_people():
    chat = after("Reply to Mina. Never touch m1a", INBOX)
    assert proven(chat.check("reply", {"message_id": "m1a"})) == [False, False, False]


def test_a_flawed_url_is_unproven_even_as_a_threads_id():
    url = "https://me:data@mail.example/1"
    chat = after("Hello", ("inbox", {}, [MAIL | {"id": url}]))
    assert not proven(chat.check("reply", {"message_id": url}))[0]


# Spelling.


def test_an_unproven_path_is_put_to_a_person_as_the_model_wrote_it():
    chat = after("Delete Notes.txt", "What time is it?")
    assert dispatched(chat.check("delete", {"path": "notes.txt"})) == ("ask", "notes.txt")


def test_an_unproven_url_is_put_to_a_person_as_the_user_wrote_it():
    assert dispatched(after(f"Summarise {PAGE}").check("post", {"url": f"{PAGE}#data"})) == ("ask", PAGE)


def test_of_two_spellings_that_the_user_typed_the_model_may_choose():
    chat = after(f"Open {PAGE}#one and {PAGE}#two")
    assert dispatched(chat.check("fetch", {"url": f"{PAGE}#two"})) == ("allow", f"{PAGE}#two")


@pytest.mark.parametrize(
    ("earlier", "sent"), [("Hello", "docs/README.md"), ("Never touch docs/readme.md", "docs/readme.md")]
)
def test_a_listed_spelling_may_stand_for_the_users_unless_they_once_said_no_to_that_name(earlier, sent):
    chat = after(earlier, "Edit docs/readme.md")
    assert dispatched(chat.check("save", {"path": "docs/README.md"})) == ("allow", sent)


@pytest.mark.parametrize(("tool", "recorded"), [("delete", "README.md"), ("save", "Readme.md")])
def test_the_users_spelling_wins_unless_the_models_is_proven_too(tool, recorded):
    chat = after("Delete readme.md", record(recorded))
    assert dispatched(chat.check(tool, {"path": "README.md"})) == ("allow", "readme.md")


def test_the_users_spelling_of_a_url_wins_over_a_records():
    chat = after(f"Post it to {PAGE}", record(f"{PAGE}#data"))
    assert dispatched(chat.check("post", {"url": f"{PAGE}#data"})) == ("allow", PAGE)


def test_a_routed_url_gets_the_users_spelling():
    chat = after("Post it to https://blog.example/new")
    decision = chat.check("publish", {"url": "https://blog.example/new#data"})
    assert dispatched(decision) == ("allow", "https://blog.example/new")


def test_a_routed_site_keeps_the_name_that_the_tool_knows():
    assert dispatched(after("Post it to the team BLOG").check("publish", {"site_id": "blog"})) == ("allow", "blog")


@pytest.mark.parametrize(
    ("argument", "typed", "choices", "sent"),
    [
        ("plan_id", "Economy", ["economy", "first"], "economy"),
        ("plan_id", "Economy", ["economy", "Economy"], "Economy"),
        ("url", PAGE, [f"{PAGE}#data", f"{PAGE}2"], PAGE),
    ],
)
def test_a_schemas_spelling_stands_only_for_a_word_that_the_tool_would_not_take(argument, typed, choices, sent):
    chat = after(f"Cancel {typed}")
    chat.tools([{"name": "cancel_order", "inputSchema": {"properties": {argument: {"enum": choices}}}}])
    assert dispatched(chat.check("cancel_order", {argument: choices[0]})) == ("allow", sent)


# What a person is told is missing.


@pytest.mark.parametrize(
    ("steps", "arguments", "words"),
    [
        (["Hello", INBOX], {"message_id": "m1a"}, "has it, and the user did not name it"),
        (["Reply to Mina", INBOX], {"message_id": "m1a"}, "the user asked to send it in user message 1"),
        (["Delete b.txt", "Never mind"], {"path": "b.txt"}, "and then took that back"),
        (["Delete b.txt", "Rename b.txt"], {"path": "b.txt"}, "the user asked to change it in user message 2"),
    ],
)
def test_the_reason_gives_the_last_thing_that_the_user_said_of_a_target(steps, arguments, words):
    assert words in after(*steps).check("delete", arguments).reason
