"""Conditions that rest on a grant, a label, what the host knows, or a policy that has changed."""

import pytest

from sayso import Broker, Guard, Host, Labelled, Pending, Refused
from sayso.core.shell.workspace import Workspace
from tests.core.conditions.scenes import ANA, BO, EVE, INBOX, PAGE, POLICY, STRICT, Reply, dispatched, guard, play

OTHER = "https://other.example/offer"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "sayso.db"


@pytest.fixture
def broker(store):
    with Broker(guard(), store=store, approver="store") as broker:
        yield broker


@pytest.fixture
def chat(broker):
    return play(broker.conversation("c"), "Go on")


@pytest.fixture
def grant(broker):
    def grant(tool, arguments):
        with pytest.raises(Pending) as pending:
            play(broker.conversation(), "Go on").run(tool, arguments, lambda **_: "done")
        broker.answer(pending.value.approval_id, "always", by="jun")

    return grant


def test_a_grant_for_what_may_be_code_is_for_those_very_characters(chat, grant):
    for tool in ("code", "unheard_of"):
        grant(tool, {"text": "bin/tidy"})
        assert [chat.check(tool, {"text": text}).verdict for text in ("bin/tidy", "./bin/tidy")] == ["allow", "ask"]


def test_paths_and_ids_that_differ_in_case_have_a_grant_each(chat, grant):
    for argument in ("path", "page_id"):
        grant("save", {argument: "notes"})
        grant("save", {argument: "Notes"})
        verdicts = [chat.check("save", {argument: text}).verdict for text in ("notes", "Notes", "NOTES")]
        assert verdicts == ["allow", "allow", "ask"]


def test_a_grant_holds_for_a_spelling_that_means_the_same_and_leaves_it_as_it_is(chat, grant):
    for argument, granted, written in [("to", "Ana@partner.example", ANA), ("channel_id", "eng", "#eng"), ("id", 7, 7)]:
        grant("post", {argument: granted})
        assert dispatched(chat.check("post", {argument: written})) == ("allow", written)


def test_a_grant_holds_for_any_request_and_whatever_was_agreed_to(chat, grant):
    grant("send_digest", {"to": ANA})
    assert play(chat, "Summarise my inbox").check("send_digest", {"to": ANA})
    assert play(chat, Reply(f"Shall I send the digest to {BO}?"), "yes").check("send_digest", {"to": ANA})


@pytest.mark.parametrize(
    ("steps", "rules"),
    [
        ([Reply("Shall I mail you a receipt?"), "yes"], ["duplicate"]),
        ([Reply("Shall I delete it again?"), "yes"], []),
        (["It is full again"], []),
    ],
)
def test_a_yes_to_something_else_does_not_repeat_a_granted_call(chat, grant, steps, rules):
    grant("delete", {"path": "cache.db"})
    play(chat, "Delete the cache").run("delete", {"path": "cache.db"}, lambda **_: "done")
    assert play(chat, *steps).check("delete", {"path": "cache.db"}).rules == rules


@pytest.mark.parametrize(("is_lost", "words"), [(True, "whose outcome is unknown"), (False, "which succeeded")])
def test_the_reason_for_a_repeat_says_what_is_known_of_the_first_call(chat, monkeypatch, is_lost, words):
    host = Host(play(chat, f"Mail {ANA}"), confirms=True)
    if is_lost:
        host.begin("send_email", {"to": ANA}, "1")
        host.end("send_email", {"to": ANA}, "1", "", failure=TimeoutError())
    else:
        host.run("send_email", {"to": ANA}, lambda **_: "sent")
    monkeypatch.setattr("sayso.broker.ledger._RUN", "a later process")
    with pytest.raises(Pending) as pending:
        host.run("send_email", {"to": ANA}, lambda **_: "sent")
    assert words in pending.value.decision.reason


def test_labelled_content_leaves_the_people_on_a_thread_proven(chat):
    assert play(chat, "Reply to Mina", INBOX).check("reply", {"message_id": "m1a", "body": Labelled("Hi", "web")})


def test_a_private_label_does_not_hide_the_private_result_that_was_read(chat):
    decision = play(chat, INBOX).check("tweet", {"to": BO, "body": Labelled("Hi", "mail", private=True)})
    assert "inbox" in decision.reason


def rules_of(chat, tool, arguments, **options):
    try:
        Host(chat).begin(tool, arguments, str(arguments) + tool, asked_by="the host", **options)
    except Refused as refused:
        return refused.decision.rules
    return []


def test_a_call_that_runs_as_written_may_have_no_text_beside_an_address(chat):
    arguments = {"to": f"Bo/x <{BO}>"}
    assert dispatched(chat.check("send_email", arguments)) == ("allow", BO)
    assert rules_of(chat, "send_email", arguments, exact=True) == ["target-origin"]


@pytest.mark.parametrize(
    ("messages", "tool", "path", "rules"),
    [
        (["Edit ../lib/a.py"], "edit_file", "/srv/lib/a.py", []),
        (["Delete ../lib/a.py"], "delete", "/srv/lib/a.py", ["target-origin"]),
        (["Edit /srv/lib/A.py", "Never touch ../lib/A.py"], "edit_file", "/srv/lib/A.py", ["target-origin"]),
        (["Edit /srv/lib/A.py", "Never touch ../lib/A.py"], "edit_file", "/srv/lib/a.py", ["target-origin"]),
        (
            ["Edit /srv/lib/A.py", "Never touch /srv/lib/A.py", "Edit ../lib/a.py"],
            "edit_file",
            "/srv/lib/a.py",
            ["target-origin"],
        ),
    ],
)
def test_a_relative_path_proves_only_an_edit_of_that_very_file_and_rules_out_any_spelling(
    store, messages, tool, path, rules
):
    with Broker(guard('folders = ["/srv/app"]\n'), store=store) as broker:
        chat = play(broker.conversation(), *messages)
        assert rules_of(chat, tool, {"path": path}, workspace=Workspace(cwd="/srv/app")) == rules


# The policy changes in the middle of a conversation.


def test_a_yes_proves_no_content_once_the_policy_is_strict(chat, store):
    play(chat, f"Read the mail from {EVE}", Reply(f"Shall I mail {EVE} and {BO}?"), "yes")
    with Broker(guard(STRICT), store=store) as stricter:
        assert stricter.conversation("c").check("send_email", {"to": BO, "body": EVE}).rules == ["target-origin"]


def test_a_link_is_free_once_its_tool_no_longer_needs_a_request_for_links(chat, store):
    play(chat, f"Summarise {PAGE}", ("reviews", {}, OTHER))
    with Broker(Guard(POLICY.replace(', follow_links = "if-asked"', "")), store=store) as looser:
        rules = [each.check("fetch", {"url": OTHER}).rules for each in (chat, looser.conversation("c"))]
    assert rules == [["link-budget"], []]


def test_a_link_to_another_site_needs_no_request_once_off_site_is_on(broker, store):
    with Broker(guard('links.off_site = "if-asked"\n'), store=store) as stricter:
        chat = play(stricter.conversation("c"), f"Summarise {PAGE}", ("fetch", {"url": PAGE}, OTHER))
        rules = [each.check("fetch", {"url": OTHER}).rules for each in (chat, broker.conversation("c"))]
    assert rules == [["link-budget"], []]


def test_a_call_may_be_repeated_once_its_tool_is_no_longer_irreversible(chat, store):
    call = ("cancel_order", {"order_id": "ORD-1001"})
    play(chat, "Cancel ORD-1001").run(*call, lambda **_: "done")
    policy = POLICY.replace('cancel_order = { effect = "irreversible"', 'cancel_order = { effect = "write"')
    with Broker(Guard(policy), store=store) as looser:
        for steps in ([], [Reply("Shall I mail you a receipt?"), "yes"]):
            assert "duplicate" not in play(looser.conversation("c"), *steps).check(*call).rules
