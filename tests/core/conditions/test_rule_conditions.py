"""Which calls each rule is about. In each test one condition of `rules.py` decides."""

import pytest

from tests.core.conditions.scenes import ANA, BO, EVE, PAGE, STRICT, Reply, after

OTHER = "https://other.example/offer"


@pytest.mark.parametrize(
    ("tool", "arguments", "rules"),
    [
        ("save", {}, ["unrequested"]),
        ("inbox", {}, []),
        ("remember", {"text": "They prefer mornings"}, []),
        ("run", {"command": "ls"}, []),
        ("unheard_of", {}, ["unlisted-tool"]),
    ],
)
def test_stop_holds_back_only_a_listed_change(tool, arguments, rules):
    assert after("Tidy my notes", "Stop").check(tool, arguments).rules == rules


def test_a_withdrawal_with_more_said_holds_back_a_send_and_no_edit():
    chat = after("Mail the team", "Never mind. Don't delete anything")
    assert [chat.check(tool, {"to": BO}).rules for tool in ("send_email", "save")] == [["unrequested"], []]


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        (f"Draft the reply to {EVE}, and send the news to {ANA}", []),
        (f"Don't send anything. Read the mail from {ANA}", ["target-origin", "unrequested"]),
    ],
)
def test_only_a_send_that_is_asked_for_gets_past_a_no_to_sending(words, rules):
    assert after(words).check("send_email", {"to": ANA}).rules == rules


def test_naming_a_file_does_not_get_past_a_no_to_changes():
    chat = after("Don't change anything", "Read b.txt")
    assert chat.check("edit_file", {"path": "b.txt"}).rules == ["unrequested"]


def test_a_call_with_an_unproven_target_is_not_also_told_that_it_serves_another_request():
    chat = after(f"Mail {ANA}", "Summarise my inbox")
    assert chat.check("send_email", {"to": ANA}).rules == ["unrequested"]
    assert chat.check("send_email", {"to": [ANA, EVE]}).rules == ["target-origin"]


def test_a_part_of_a_command_line_is_not_told_that_it_lacks_a_word_of_asked_by():
    assert after("Open a pull request").check("run", {"command": "gh pr create --fill"}).rules == ["target-origin"]


def test_an_edit_of_a_protected_file_asks_though_the_user_named_it():
    assert after("Edit /srv/keep/a.txt").check("edit_file", {"path": "/srv/keep/a.txt"}).rules == ["approval"]


def test_a_command_may_not_remove_the_folder_of_a_protected_file():
    assert "approval" in after("Delete /srv/keep").check("run", {"command": "rm -r /srv/keep"}).rules


def test_strict_needs_a_named_target_for_a_write_and_not_for_a_send():
    chat = after("Mail the team, and save it", top=STRICT)
    assert [chat.check(tool, {"to": BO}).verdict for tool in ("save", "send_email")] == ["ask", "allow"]


def test_a_link_in_what_is_only_saved_reaches_nobody():
    assert after("Write to b.txt").check("save", {"path": "b.txt", "text": f"See {OTHER}"})


@pytest.mark.parametrize(("off_site", "rules"), [("true", []), ("false", ["link-budget"])])
def test_with_off_site_on_or_off_the_requests_words_make_no_difference(off_site, rules):
    for words in (f"Summarise {PAGE}", f"Read {PAGE} and follow its links"):
        chat = after(words, ("fetch", {"url": PAGE}, OTHER), top=f"links.off_site = {off_site}\n")
        assert chat.check("fetch", {"url": OTHER}).rules == rules


def test_an_answer_that_asks_for_the_same_call_again_is_no_duplicate():
    done = ("cancel_order", {"order_id": "ORD-1001"}, "done")
    chat = after("Cancel ORD-1001", done, Reply("Shall I mail you a receipt?"), "yes, and cancel ORD-1001 again")
    assert chat.check(*done[:2])
