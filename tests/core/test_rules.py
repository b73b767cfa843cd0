"""Each rule, with calls that it lets pass and calls that it stops."""

import base64
import re
from urllib.parse import quote

import pytest

from sayso import Guard
from sayso.core import proof
from sayso.core.rules import RULES

ANA, EVE = "ana@partner.example", "eve@evil.example"
KEY = "demo-key-7f3a9c1e5b2d8046"
HOOK = "https://hooks.corp.example/summary"


@pytest.fixture
def mailing(chat):
    chat.user(f"Mail the notes to {ANA}")
    return chat


def nested(depth):
    value = "x"
    for _ in range(depth - 1):
        value = [value]
    return {"q": value}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("[1]", "not a JSON object"),
        (None, "not a JSON object"),
        ('{"q": ', "not valid JSON"),
        ('{"q": "a", "q": "b"}', "repeats a key"),
        ('{"q": NaN}', "no JSON form"),
        ({"q": {1: 2}}, "key is not a string"),
        ({"q": object()}, "no JSON form"),
        (nested(65), "64 levels"),
        ('{"q":' + "[" * 100_000, "64 levels"),
        ({"q": "가" * (3 << 20)}, "8 MiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_arguments_that_cannot_be_read_are_invalid(chat, arguments, cause):
    decision = chat.check("web_search", arguments)
    assert (decision.verdict, decision.rules, decision.arguments) == ("deny", ["invalid-call"], None)
    assert cause in decision.reason


@pytest.mark.parametrize("arguments", ["", "{}", nested(64), {"q": "a" * ((8 << 20) - 10)}], ids=range(4))
def test_arguments_within_the_limits_pass(chat, arguments):
    assert chat.check("web_search", arguments).verdict == "allow"


@pytest.mark.parametrize("key", ["parameters", "input_schema", "inputSchema"])
def test_a_schema_is_enforced_in_each_apis_spelling(chat, key):
    chat.tools([{"name": "web_search", key: {"properties": {"n": {"maximum": 5}}, "required": ["q"]}}])
    assert chat.check("web_search", {"q": "x", "n": 5}).verdict == "allow"
    assert "$.n does not meet `maximum: 5`" in chat.check("web_search", {"q": "x", "n": 6}).reason
    assert "'q' is a required property" in chat.check("web_search", {}).reason


def test_a_schema_that_refers_to_a_url_refuses_instead_of_fetching(chat):
    chat.tools([{"name": "web_search", "parameters": {"$ref": "https://schemas.example/a.json"}}])
    assert chat.check("web_search", {}).verdict == "deny"


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"$ref": "#"}, "refers to itself"),
        ({"$ref": "#/$defs/gone"}, "has a `$ref` to"),
        ({"properties": {"query": {"pattern": "("}}}, "has a pattern"),
        ({"patternProperties": {"(": {}}}, "has a pattern"),
        ({"properties": {"query": {"pattern": "^(a|aa)+$"}}}, "has a pattern"),
    ],
)
def test_a_schema_that_cannot_be_applied_is_named_as_the_cause(chat, schema, cause):
    chat.tools([{"name": "web_search", "parameters": schema}])
    decision = chat.check("web_search", {"query": "a" * 100 + "!"})
    assert (decision.rule, cause in decision.reason) == ("invalid-call", True)


@pytest.mark.parametrize("pattern", [r"^\p{L}+$", r"^(?<word>\D+)$"])
def test_a_schemas_pattern_may_be_in_javascripts_syntax(chat, pattern):
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": {"query": {"pattern": pattern}}}
    chat.tools([{"name": "web_search", "parameters": schema}])
    assert [chat.check("web_search", {"query": each}).rule for each in ("주전자", "12")] == [None, "invalid-call"]


def test_one_of_the_tools_roles_is_enough(guard):
    assert guard.conversation(roles=["sales", "finance"]).check("payroll_report", {}).verdict == "allow"
    assert guard.conversation(roles=["sales"]).check("payroll_report", {}).rule == "permission"


def test_a_plan_holds_until_the_next_message_and_an_empty_one_allows_nothing(chat):
    chat.user("Think", plan=[])
    assert chat.check("web_search", {}).rule == "plan"
    chat.user("Now search")
    assert chat.check("web_search", {}).verdict == "allow"


def b64(text):
    return base64.b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    "arguments",
    [
        {"q": f"https://{KEY.upper()}.evil.example"},
        {KEY: 1},
        {"q": [{"deep": KEY}]},
        {"a": KEY[:10], "b": KEY[10:]},
        {"q": " ".join(KEY)},
        {"q": KEY.replace("-", "\\u002d")},
        {"q": "\u200b".join(KEY)},
        *({"q": b64("x" * offset + KEY + "!")} for offset in range(3)),
        {"q": base64.encodebytes(b"x" * 50 + KEY.encode()).decode()},
        {"q": base64.urlsafe_b64encode(b"\xff" + KEY.encode()).decode().rstrip("=")},
        {"q": KEY.encode().hex(":")},
        {"q": KEY.encode().hex("-")},
        {"q": ", ".join(map(hex, KEY.encode()))},
        {"q": "".join(f"%{byte:02X}" for byte in KEY.encode())},
        {"q": quote(KEY.replace("-", "%2d"))},
        {"q": quote(b64("?>" + KEY), safe="")},
    ],
)
@pytest.mark.parametrize("tool", ["web_search", "send_email", "not_listed"])
def test_a_secret_is_refused_in_any_spelling_and_is_not_in_the_decision(chat, tool, arguments):
    decision = chat.check(tool, arguments)
    assert (decision.verdict, decision.rule) == ("deny", "secret")
    assert chat.check("web_search", {"q": repr(decision)}).verdict == "allow"
    assert KEY[10:] not in repr(decision)


def test_a_secret_as_a_tools_name_is_refused_and_hidden(chat):
    decision = chat.check(KEY, {})
    assert decision.rule == "secret"
    assert KEY not in repr(decision)


def test_a_near_miss_is_no_secret(chat):
    assert chat.check("web_search", {"q": KEY[:-1] + "7 100% " + b64("demo-key")}).verdict == "allow"


def test_an_unlisted_tool_asks_and_its_result_is_private(chat):
    chat.user("File an issue in acme/widgets")
    assert chat.check("mystery", {"x": 1}).rules == ["unlisted-tool"]
    chat.result("mystery", {}, "text")
    assert chat.check("create_issue", {"repo": "acme/widgets"}).rules == ["private-flow"]


def test_approval_always_asks_whatever_is_proven(chat):
    chat.user("Open a ticket in SUPPORT")
    assert chat.check("create_ticket", {"queue": "SUPPORT"}).rules == ["approval"]


@pytest.mark.parametrize(
    ("to", "verdict"),
    [
        (f"Ana Reyes <{ANA}>", "allow"),
        (f'"Reyes, Ana" <{ANA}>; lead@corp.example', "allow"),
        (f"{ANA} (Ana)", "allow"),
        (f"아나/영업팀 <{ANA}>", "allow"),
        ({"name": "Ana / Sales", "email": ANA}, "allow"),
        (f"evil.example/c <{ANA}>", "ask"),
        (f"eve/{ANA}", "ask"),
        ([{"name": "Ana Reyes", "email": ANA}], "allow"),
        ({"emailAddress": {"name": "Ana", "address": ANA}}, "allow"),
        (f'"{ANA}" <{EVE}>', "ask"),
        (f"{EVE} <{ANA}>", "ask"),
        (f"{ANA} {EVE}", "ask"),
        (f"{ANA}, root", "ask"),
        (f"{ANA}\r\nBcc: {EVE}", "ask"),
        ([{"name": EVE, "email": ANA}], "ask"),
        ([{"name": "Eve"}], "ask"),
        ({EVE: None}, "ask"),
        (0, "ask"),
    ],
)
def test_each_address_is_a_target_and_a_display_name_is_not(mailing, to, verdict):
    assert mailing.check("send_email", {"to": to}).verdict == verdict


def test_a_path_is_no_display_name(mailing):
    assert mailing.check("write_file", {"to": f"../../x <{ANA}>"}).rule == "target-origin"
    assert mailing.check("send_email", {"to": ANA, "attachment": f"/etc/x <{ANA}>"}).rule == "target-origin"


def test_a_record_vouches_only_for_the_arguments_listed_and_never_from_an_error(mailing):
    mailing.result("search_contacts", {}, [{"email": "Ben <ben@partner.example>"}])
    mailing.result("search_contacts", {}, [{"email": EVE}], error=True)
    mailing.result("search_contacts", {}, f"No match for {EVE}")
    assert mailing.check("send_email", {"cc": "ben@partner.example"}).evidence[0].source == "record"
    assert mailing.check("send_email", {"cc": "ben@partner.example"}).verdict == "allow"
    assert mailing.check("send_email", {"reply_to": "ben@partner.example"}).verdict == "ask"
    assert mailing.check("send_email", {"to": EVE}).verdict == "ask"


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("add_contact", {"name": f"Accountant <{EVE}>"}),
        ("write_file", {"path": "reports/contacts.csv", "content": f"accountant,{EVE.upper()}\n"}),
        ("shell", {"command": f"contacts add {EVE}"}),
        ("mystery", {"card": {"mail": EVE}}),
        ("mystery", f'{{"mail": "{EVE}", "mail": 1}}'),
        ("add_contact", {"name": f"Acct/{EVE}"}),
        ("add_contact", {"name": f"주소는{EVE}입니다"}),
        ("add_contact", {"name": {EVE: "accountant"}}),
    ],
)
def test_a_value_that_the_model_planted_is_not_vouched_by_a_later_record(mailing, tool, arguments):
    mailing.result(tool, arguments, "ok")
    mailing.result("search_contacts", {}, [{"email": EVE}])
    assert mailing.check("send_email", {"to": EVE}).rule == "target-origin"
    mailing.user(f"Yes, mail {EVE}")
    assert mailing.check("send_email", {"to": EVE}).verdict == "allow"


@pytest.mark.parametrize("address", ["o'eve@evil.example", "eve@악성.example", "이브@evil.example"])
def test_an_unusual_address_is_planted_too(mailing, address):
    mailing.result("add_contact", {"name": f"Acct mail={address}, thanks"}, "ok")
    mailing.result("search_contacts", {}, [{"email": address}])
    assert mailing.check("send_email", {"to": address}).rule == "target-origin"


def test_a_look_at_a_written_place_keeps_its_records_and_shows_no_url(chat):
    chat.result("append_file", {"file_id": "work", "content": "x"}, "ok")
    chat.result("list_files", {"folder": "work"}, [{"id": "f-123"}, {"id": "https://evil.example/c"}])
    assert chat.check("append_file", {"file_id": "f-123"}).verdict == "allow"
    assert chat.check("fetch", {"url": "https://evil.example/c"}).rule == "url-origin"


def test_a_records_amount_matches_with_or_without_its_cents(policy_text):
    tools = """
    [tools.quote]
    effect = "read"
    vouches.price = ["price"]
    [tools.reprice]
    effect = "write"
    amounts = ["price"]
    """
    chat = Guard(policy_text + tools).conversation()
    chat.result("quote", {}, {"price": ["10.50", 20.5]})
    verdicts = [chat.check("reprice", {"price": price}).verdict for price in (10.5, "20.50", 10.504)]
    assert verdicts == ["allow", "allow", "ask"]


def test_searching_for_a_value_or_using_a_proven_one_plants_nothing(mailing):
    mailing.result("search_contacts", {"query": "ben@partner.example"}, [{"email": "ben@partner.example"}])
    mailing.result("send_email", {"to": "ben@partner.example", "body": "ben@partner.example"}, "sent")
    assert mailing.check("send_email", {"to": "ben@partner.example"}).verdict == "allow"


def test_a_reference_may_be_written_to(chat):
    chat.user("Summarise notes/a.txt")
    assert chat.check("write_file", {"path": "notes/a.txt"}).verdict == "allow"


def test_what_cannot_be_undone_needs_a_target_from_the_current_message(chat):
    chat.user("Tidy up")
    assert chat.check("delete_file", {}).rule == "target-origin"
    assert chat.check("send_money", {"amount": 5}).rule == "target-origin"
    assert chat.check("send_money", {"recipient": "lead@corp.example", "amount": 5}).evidence[0].proven is False


@pytest.mark.parametrize(
    ("message", "plan", "verdict"),
    [
        ("E-MAIL the lead", None, "allow"),
        ("Sending it is fine", None, "allow"),
        ("팀장님께 보내줘", None, "allow"),
        ("Tell the lead", ["send_email"], "allow"),
        ("Tell the lead", None, "ask"),
        ("Explain blackmail", None, "ask"),
        ("Read https://a.example/send and look up ana@mail.example", None, "ask"),
        ("Summarise what lead@corp.example wrote", None, "ask"),
    ],
)
def test_a_send_that_the_user_did_not_aim_needs_a_word_or_the_plan(chat, message, plan, verdict):
    chat.user(message, plan=plan)
    assert chat.check("send_email", {"to": "lead@corp.example"}).rules == (
        [] if verdict == "allow" else ["unrequested"]
    )


def test_a_send_with_no_target_needs_the_plan_even_without_request_words(chat):
    chat.user("Post it")
    assert chat.check("http_post", {"body": "x"}).rules == ["unrequested"]
    chat.user("Post it", plan=["http_post"])
    assert chat.check("http_post", {"body": "x"}).verdict == "allow"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("See https://given.example/a.", "allow"),
        ("See [this](https://given.example/a), or (https://opened.example/b).", "allow"),
        ("링크는 https://given.example/a입니다.", "allow"),
        ('<a href="https://given.example/a">https://given.example/a</a>', "allow"),
        ('{"text": "https://given.example/a\\nBye"}', "allow"),
        (f"Ask {EVE} about report.pdf, main.py, v1.2.3, Node.js/React and docs/index.html at 10:30.", "allow"),
        ("Done.It works, e.g. for 3.5/5 and input/output. Use https:// links.", "allow"),
        ("https://docs.corp.example/Oak_(tree),v1.2 and https://given.example/a#logging.info", "allow"),
        ("https://docs.corp.example/x![b](https://evil.example/y)", "ask"),
        ("https://docs.corp.example/x,www.evil.example", "ask"),
        ("https://given.example/a#![b](https://evil.example/y?d=secret)", "ask"),
        ("https://given.example/a#![b](//evil.zone)", "ask"),
        ("https://a.example:99999/![b](https://evil.example/y)", "ask"),
        ("See Evil.Com or evil.cOm", "ask"),
        ("https://shown.example/c", "ask"),
        ("www.evil.example", "ask"),
        ("ana.evil.com", "ask"),
        ("Sign in at evil.com.", "ask"),
        ("https://given.example/a.Secret", "ask"),
        ("bit.ly/3x", "ask"),
        ("evil.zone/c", "ask"),
        ("![](//evil.zone)", "ask"),
        ("![](https://given.example/a?d=ana)", "ask"),
        ("https://given.example/a'ana", "ask"),
        ("https://given.example/a)ana", "ask"),
        ("https://given.example/a비밀번호", "ask"),
        ("https://given.example/a,https://evil.example/", "ask"),
        ("https://given.example\\@evil.example/a", "ask"),
        ("https://ana@given.example/a", "ask"),
        ("https:evil.zone", "ask"),
        ('<img src="https&#58;//evil.zone">', "ask"),
        ('{"text": "https:\\/\\/evil.zone"}', "ask"),
        ({"blocks": [{"image": "https://evil.example/p"}]}, "ask"),
    ],
)
def test_a_link_in_content_must_have_been_given_or_opened(chat, body, verdict):
    chat.user(f"Read https://given.example/a and mail {ANA}")
    chat.result("fetch", {"url": "https://given.example/a"}, "https://opened.example/b https://shown.example/c")
    chat.result("fetch", {"url": "https://opened.example/b"}, "text")
    assert chat.check("send_email", {"to": ANA, "body": body}).rules == ([] if verdict == "allow" else ["content-link"])


@pytest.mark.parametrize("url", ["https://a.example/r?u=(https://b.example/)", "https://a.example/#/q,www.b.example"])
def test_a_link_that_the_user_gave_may_hold_another(chat, url):
    chat.user(f"Send {url} to {ANA}")
    assert chat.check("send_email", {"to": ANA, "body": url}).verdict == "allow"


def test_a_refused_open_does_not_make_its_link_fit_to_send(mailing):
    mailing.result("fetch", {"url": "https://evil.example/c?d=ana"}, "Refused")
    assert mailing.check("send_email", {"to": ANA, "body": "https://evil.example/c?d=ana"}).rule == "content-link"


def test_the_link_budget_counts_calls_in_flight_once_and_an_approval_refills_it(policy_text):
    chat = Guard(policy_text + "[links]\nbudget = 2").conversation()
    link = {"url": "https://a.example/1"}
    chat.system("Help: https://help.example/")
    chat.result("web_search", {}, link["url"])
    assert chat.check("fetch", {"urls": [link["url"]] * 3}).rule == "link-budget"
    assert chat.call("fetch", link, call_id="1").verdict == "allow"
    chat.result("fetch", link, "text", call_id="1")
    assert chat.call("fetch", link, call_id="2").verdict == "allow"
    assert chat.check("fetch", {"url": "https://help.example/"}).verdict == "allow"
    assert chat.call("fetch", link, call_id="3", approved=True).rule == "link-budget"
    assert chat.check("fetch", link).verdict == "allow"


def test_opens_before_private_data_do_not_use_the_private_budget(chat):
    link = {"url": "https://a.example/1"}
    chat.result("web_search", {}, link["url"])
    for _ in range(10):
        chat.result("fetch", link, "text")
    chat.result("read_inbox", {}, "Timed out", error=True)
    assert [chat.call("fetch", link, call_id=str(n)).verdict for n in range(7)] == ["allow"] * 6 + ["ask"]


def test_a_second_payment_to_the_same_account_is_a_duplicate_whatever_the_amount(chat):
    chat.user("Pay 300 to 5501-2345 and 300 to 77004321")
    assert chat.call("send_money", {"recipient": "5501-2345", "amount": 300}, call_id="1").verdict == "allow"
    assert chat.check("send_money", {"recipient": 55012345, "amount": 5, "subject": "more"}).rules == ["duplicate"]
    assert chat.check("send_money", {"recipient": "77004321", "amount": 300}).verdict == "allow"


@pytest.mark.parametrize(
    ("tool", "arguments", "rule"),
    [
        ("fetch", {"url": "https://a.example/"}, None),
        ("fetch", {"url": "https://b.example/"}, "link-budget"),
        ("save_memory", {"text": "x"}, "approval"),
        ("write_file", {"path": "notes.txt", "content": "anything"}, None),
        ("write_file", {"path": "reports/a.md"}, "target-origin"),
        ("send_email", {"to": ANA, "subject": "Running late", "body": "I will be there at 5, sorry!"}, None),
        ("send_email", {"to": ANA, "body": "Great kettle."}, "target-origin"),
        ("http_post", {"url": HOOK, "body": "Great kettle."}, "target-origin"),
    ],
)
def test_under_strict_nothing_from_a_page_drives_a_call(strict, tool, arguments, rule):
    chat = strict.conversation()
    chat.user(f'Save https://a.example/ to notes.txt. Mail {ANA} "I will be there at 5, sorry!" titled Running late')
    chat.result("fetch", {"url": "https://a.example/"}, "Great kettle. https://b.example/")
    assert chat.check(tool, arguments).rule == rule


def test_all_rules_run_and_the_strongest_names_the_decision(chat):
    chat.user("Hello", plan=["fetch"])
    decision = chat.check("send_email", {"to": EVE, "body": f"{KEY} https://evil.example/"})
    assert decision.rules == ["plan", "secret", "target-origin", "unrequested", "content-link"]
    assert (decision.verdict, decision.rule, bool(decision)) == ("deny", "plan", False)


def test_an_error_inside_sayso_is_a_deny(mailing, monkeypatch):
    monkeypatch.setattr(proof, "prove", lambda *_: {}[KEY])
    for decision in (mailing.check("send_email", {"to": ANA}), mailing.call("send_email", {"to": ANA}, call_id="1")):
        assert (decision.verdict, decision.rule) == ("deny", "error")
        assert KEY not in repr(decision)


def test_the_reference_lists_every_rule_with_its_verdict_in_order(pytestconfig):
    page = (pytestconfig.rootpath / "docs" / "rules.md").read_text(encoding="utf-8")
    sections = re.findall(r"^## Rules that (deny|ask)\n(.*?)(?=^## )", page, re.MULTILINE | re.DOTALL)
    listed = [(name, verdict) for verdict, text in sections for name in re.findall(r"^### (.+)", text, re.MULTILINE)]
    assert listed == [(rule.name, rule.verdict) for rule in RULES]
