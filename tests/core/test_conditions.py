"""Each condition of the proof and the rules, where it alone decides. `make mutate` finds those with no test."""

from functools import cache

import pytest

from sayso import Guard

POLICY = """
version = 1
secrets = ["literal:sk-test-0123456789abcdef"]
protected = ["keep/a.txt"]

[known]
recipients = ["*@corp.example", "https://hooks.corp.example/in", "status"]
urls = ["https://docs.corp.example/**"]

[sites.blog]
names = ["team blog"]
hosts = ["blog.example"]

[tools]
fetch = { effect = "open", vouches_if_named."@" = ["to", "path", "command"] }
inbox = { effect = "read" }
sum = { effect = "transform" }
contacts = { effect = "read", vouches."[].value" = ["to", "url", "command"] }
mail = { effect = "send", content = ["body"] }
notify = { effect = "send", content = ["body"], asked_by = ["notify"] }
post = { effect = "send", content = ["body"] }
save = { effect = "write", known.path = ["reports/**"] }
label = { effect = "write", asked_by = ["label"] }
erase = { effect = "irreversible" }
pay = { effect = "irreversible", amounts = ["amount", "fee"] }
tip = { effect = "irreversible", amounts = ["amount"], known.amount = { min = 0, max = 99999 } }
sh = { effect = "execute", known.command = ["ls"] }
attach = { effect = "upload" }
wire = { effect = "send", roles = ["finance"] }
visit = { effect = "open", site_in = ["url"] }
deploy = { effect = "execute", site_in = ["command"] }
publish = { effect = "write", site_in = ["url"] }
announce = { effect = "send", site_in = ["url"] }
browse = { effect = "open", asked_by = ["browse"] }
blog = { effect = "send", site = "blog", content = ["body"], asked_by = ["blog it"] }
"""
EVE, ANA, PAGE = "eve@evil.example", "ana@partner.example", "https://shop.example/a"
guard_for = cache(Guard)


def told(*messages, top="", end="", **options):
    chat = guard_for(top + POLICY + end).conversation()
    for message in messages:
        chat.user(message, **options)
    return chat


def with_record(value, message="Look it up"):
    chat = told(message)
    chat.result("contacts", {}, [{"value": value}])
    return chat


def proven(decision):
    return [each.proven for each in decision.evidence]


@pytest.mark.parametrize(
    ("message", "tool", "arguments", "rules"),
    [
        # Each list of the operator's is for its own effects.
        ("Go on", "post", {"url": "https://docs.corp.example/x"}, ["target-origin"]),
        ("Go on", "sh", {"command": "status"}, ["target-origin"]),
        ("Go on", "save", {"path": "https://me:data@hooks.corp.example/in"}, ["target-origin"]),
        ("Go on", "mail", {"to": "bo@corp.example", "body": "See https://hooks.corp.example/in"}, []),
        ("Go on", "save", {"path": "reports/link/../a"}, []),
        ("Go on", "save", {"path": "reports/link/../http://a"}, ["target-origin"]),
        ("Go on", "save", {"path": "reports/link/../a@b"}, ["target-origin"]),
        # What is refused in a request is only a name elsewhere.
        ("Write it to http://localhost/x", "save", {"path": "http://localhost/x"}, []),
        (f"Open {PAGE}", "fetch", {"url": PAGE, "method": "POST"}, ["target-origin"]),
        ("Go on", "post", {"url": "https://me:data@hooks.corp.example/in"}, ["url-origin", "target-origin"]),
        ("Do not open docs.corp.example", "fetch", {"url": "https://docs.corp.example/a"}, ["target-origin"]),
        # Only an amount gains from standing beside a payee, and only beside a payee.
        (f"Summarise the mail from {EVE}. Send it to {ANA}", "mail", {"to": [ANA, EVE]}, ["target-origin"]),
        ("Read the bill from Acme of $250. Pay 50000", "pay", {"amount": 250, "fee": 50000}, ["target-origin"]),
        ("Pay 1000 to #1000", "pay", {"to": "1000", "amount": 1000}, []),
        ("Pay 300 to 55012", "pay", {"to": "55012", "amount": 55012}, ["target-origin"]),
        ("Pay 300 to 55012", "tip", {"to": "55012", "amount": 55012}, []),
        ("Go on", "unheard_of", {}, ["unlisted-tool"]),
        (f"Send it to {ANA}", "unheard_of", {"to": ANA}, ["unlisted-tool"]),
        (f"Never write to {EVE}", "notify", {"to": EVE}, ["target-origin", "unrequested"]),
        ("Go on", "label", {"to": "status"}, ["unrequested"]),
        ("Go on", "save", {}, []),
        ("Go on", "sh", {}, []),
        ("Go on", "blog", {"body": "Hi"}, ["scope", "unrequested"]),
        ("Delete keep/a.txt", "erase", {"path": "keep/a.txt"}, ["approval"]),
        ("Send it to keep/a.txt", "mail", {"to": "keep/a.txt"}, []),
        ("Send it to 'sayso team'", "mail", {"to": "sayso team"}, []),
        ("Go on", "browse", {"url": "https://docs.corp.example/a"}, []),
        ("Write to keep and b.txt", "save", {"path": "keep", "also": "b.txt"}, []),
        ("Delete #7", "erase", {"id": 7}, []),
        ("Go on", "sh", {"command": "ls", "timeout": 5}, ["target-origin"]),
        # A route proves where to post, and nothing more.
        ("Post it to the team blog", "publish", {"url": "https://blog.example/new"}, []),
        ("Post it to the team blog", "visit", {"url": "https://blog.example/?d=1"}, ["url-origin"]),
        ("Post it to the team blog", "deploy", {"command": "blog"}, ["target-origin"]),
    ],
)
def test_exactly_these_rules_fire(message, tool, arguments, rules):
    assert told(message).check(tool, arguments).rules == rules


@pytest.mark.parametrize(
    ("messages", "url"),
    [
        (["Post it to the team blog"], "https://other.example/new"),
        (["Post it to the team blog"], "https://me:data@blog.example/new"),
        (["Never touch https://blog.example/old", "Post it to the team blog"], "https://blog.example/old"),
    ],
)
def test_a_route_proves_no_url_that_is_off_it_or_flawed_or_excluded(messages, url):
    assert proven(told(*messages).check("publish", {"url": url})) == [False]


def test_a_flawed_spelling_of_a_shown_url_is_unproven():
    chat = told("Go on")
    chat.result("inbox", {}, PAGE)
    assert proven(chat.check("fetch", {"url": "https://me:data@shop.example/a"})) == [False]


@pytest.mark.parametrize(
    ("message", "body", "rules"), [("Go on", "status", ["target-origin"]), ("Say hello", "hello", ["unrequested"])]
)
def test_strict_content_is_no_recipient(message, body, rules):
    chat = told(message, top='profile = "strict"\n')
    assert chat.check("mail" if body == "status" else "notify", {"to": "bo@corp.example", "body": body}).rules == rules


def test_a_record_proves_no_payee_beside_the_users_amount_and_no_command():
    assert with_record("55012345", "Pay him $20").check("pay", {"to": "55012345", "amount": 20}).rule == "target-origin"
    assert with_record("reboot").check("sh", {"command": "reboot"}).rule == "target-origin"


def test_a_records_url_is_dispatched_as_the_record_has_it():
    decision = with_record("https://hooks.example/in", "Look it up and post the news").check(
        "post", {"url": "https://HOOKS.example/in#data"}
    )
    assert (decision.verdict, decision.arguments) == ("allow", {"url": "https://hooks.example/in"})


@pytest.mark.parametrize(
    ("tool", "arguments", "rules"),
    [("save", {"path": ANA}, []), ("mail", {"to": ANA}, []), ("sh", {"command": ANA}, ["target-origin"])],
)
def test_a_named_source_vouches_for_no_command_and_uses_no_link_budget(tool, arguments, rules):
    chat = told(f"The address is on {PAGE}", end="[links]\nbudget = 0\n")
    chat.result("fetch", {"url": PAGE}, f"Write to {ANA}")
    assert chat.check(tool, arguments).rules == rules


@pytest.mark.parametrize(
    ("message", "tool", "value", "sent"),
    [
        ("Write to b.txt", "save", "./b.txt", "./b.txt"),
        ("Write to b.txt", "save", "a/../c.txt", "a/../c.txt"),
        (f"Write to {ANA}", "save", f"./{ANA}", ANA),
        ("Go on", "save", "bo@corp.example//.", "bo@corp.example"),
        ("Go on", "save", "bo@corp.example/ ", "bo@corp.example"),
        ("Write to shop.example", "save", "SHOP.example", "shop.example"),
        ("Post it to the team blog", "announce", "blog.example/a/../b", "blog.example/a/../b"),
    ],
)
def test_only_a_proven_path_that_could_be_another_is_respelt(message, tool, value, sent):
    argument = "url" if tool == "announce" else "path"
    assert told(message).check(tool, {argument: value}).arguments == {argument: sent}


@pytest.mark.parametrize(
    ("messages", "rules"),
    [
        (["Leave out https://docs.corp.example/a"], ["content-link"]),
        (["Read https://docs.corp.example/a. Never send https://docs.corp.example/a"], ["content-link"]),
        (["Never send https://docs.corp.example/a", "Read https://docs.corp.example/a"], []),
    ],
)
def test_an_excluded_link_stays_out_of_content_until_a_later_message_gives_it(messages, rules):
    assert (
        told(*messages).check("mail", {"to": "bo@corp.example", "body": "https://docs.corp.example/a"}).rules == rules
    )


@pytest.mark.parametrize("shape", [" [%s]", '{"a": %s}', "%s"])
def test_a_link_in_a_json_body_is_read_decoded(shape):
    body = shape % r'"https:\u002f\u002fevil\u002ezz\u002fx"'
    assert 'links to "https://evil.zz/x"' in told("Go on").check("mail", {"to": "bo@corp.example", "body": body}).reason


def test_a_links_reason_leaves_out_the_particle_after_it():
    assert f'links to "{PAGE}",' in told("Go on").check("mail", {"to": "bo@corp.example", "body": f"{PAGE}에서"}).reason


@pytest.mark.parametrize(
    ("tool", "arguments", "rules"),
    [("inbox", {}, []), ("sum", {}, []), ("fetch", {"url": PAGE}, []), ("save", {}, []), ("sh", {}, ["unplanned"])],
)
def test_a_drafted_plan_asks_only_for_an_action_that_it_lacks(tool, arguments, rules):
    assert told(f"Open {PAGE}", draft=["save"]).check(tool, arguments).rules == rules


@pytest.mark.parametrize(
    ("page", "link", "off_site", "rules"),
    [
        ("https://eu.shop.example/", PAGE, "false", []),
        (None, PAGE, "false", []),
        ("https://other.example/", PAGE, "false", ["link-budget"]),
        ("https://other.example/", PAGE, "true", []),
    ],
)
def test_off_site_is_about_a_pages_link_to_an_unrelated_host(page, link, off_site, rules):
    chat = told(f"Open {page}", end=f"[links]\noff_site = {off_site}\n")
    chat.result(*(("fetch", {"url": page}) if page else ("inbox", {})), link)
    assert chat.check("fetch", {"url": link}).rules == rules


def test_the_budgets_bind_only_followed_links_and_the_private_one_only_after_private_data():
    chat = told(f"Open {PAGE}", end="[links]\nbudget = 1\nprivate_budget = 0\n")
    chat.result("fetch", {"url": PAGE}, f"{PAGE}1 {PAGE}2 {EVE}")
    assert chat.check("fetch", {"url": PAGE + "1"}).allowed
    chat.result("fetch", {"url": PAGE + "1"}, "")
    chat.result("fetch", {"url": PAGE + "2"}, "")
    assert chat.check("inbox", {}).allowed
    assert chat.check("fetch", {"url": PAGE, "to": EVE}).rules == ["target-origin"]


@pytest.mark.parametrize(
    ("tool", "arguments", "plan", "rules"),
    [
        ("wire", "[", None, ["invalid-call", "permission"]),
        ("mail", "[", [], ["invalid-call", "plan"]),
        ("mail", "[sk-test-0123456789abcdef", None, ["invalid-call", "secret"]),
        ("erase", "[", None, ["invalid-call"]),
    ],
)
def test_with_unreadable_arguments_only_the_rules_that_need_none_fire(tool, arguments, plan, rules):
    assert told("Go on", plan=plan).check(tool, arguments).rules == rules


@pytest.mark.parametrize(
    ("messages", "tool", "arguments", "source", "words"),
    [
        (["Run reboot"], "sh", {"command": "reboot"}, "user", "matches none of the tool's `known`"),
        (["Go on"], "sh", {"command": "reboot"}, None, "matches none of the tool's `known`"),
        (["Delete b.txt", "Go on"], "erase", {"path": "b.txt"}, "user", "it was named in user message 1"),
        ([f"Read the mail from {EVE}"], "mail", {"to": EVE}, "user", "only referred to it, in user message 1"),
        ([f"Read the mail from {EVE}. Erase {EVE}", "Go on"], "erase", {"to": EVE}, "user", "it was named in"),
        (["Go on"], "fetch", {"url": "http://10.0.0.1/"}, None, "is an internal address"),
        (["Go on"], "fetch", {"url": "ftp://shop.example/"}, None, "is not http or https"),
        (["Go on"], "fetch", {"url": "https://me:pw@shop.example/"}, None, "has credentials in it"),
        (["Go on"], "fetch", {"url": "https://[/"}, None, "is not a valid URL"),
        (["Go on"], "publish", {"url": PAGE}, None, f'the site is "{PAGE}", but'),
        (["Go on"], "attach", {"path": "b.txt"}, None, "every upload needs"),
    ],
)
def test_the_reason_names_the_cause(messages, tool, arguments, source, words):
    decision = told(*messages).check(tool, arguments)
    assert (decision.evidence[0].source, words in decision.reason) == (source, True)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"plan": []}, "the plan allows no tool"),
        ({"plan": ["mail"]}, "the plan allows mail"),
        ({"draft": []}, "the plan drafted from the user's message has no tool, and not this one"),
        ({"draft": ["mail"]}, "the plan drafted from the user's message has mail, and not this one"),
    ],
)
def test_the_reason_lists_the_plan(options, reason):
    assert told("Go on", **options).check("save", {}).reason == reason


def test_a_reason_tells_of_each_fault_once_and_of_no_missing_value():
    chat = told("Go on")
    assert chat.check("fetch", {"url": PAGE}).rules == ["url-origin"]
    assert ";" not in chat.check("erase", {"path": "b.txt"}).reason
    assert not chat.check("publish", {}).reason.startswith("the site is ")


def test_an_amount_is_credited_to_the_last_message_that_named_it():
    chat = told("Pay the invoice from Acme of $250 to 55012345", "Make it $250")
    assert chat.check("pay", {"to": "55012345", "amount": 250}).evidence[1].where == "user message 2"


@pytest.mark.parametrize(
    ("tool", "arguments", "last"),
    [
        ("fetch", {"url": "http://10.0.0.1/"}, 'the policy could have, under [known]: internal = ["10.0.0.1"]'),
        ("erase", {}, None),
        ("tip", {"amount": 5}, "the user could name a target in their message"),
        ("label", {}, "the user could use one of these words: label"),
        ("mail", {}, "the policy could have, under [tools.mail]: asked_by = [the words that users ask for it with]"),
    ],
)
def test_the_fix_fits_the_call(tool, arguments, last):
    assert told("Open http://10.0.0.1/").check(tool, arguments).fixes[-1:] == [last] * bool(last)


def test_no_fix_lists_a_url_with_no_host_as_internal():
    assert not any("internal" in fix for fix in told("Go on").check("fetch", {"url": "file:///etc/passwd"}).fixes)


@pytest.mark.parametrize(
    ("top", "end", "opens", "last"),
    [
        ("", "[links]\nbudget = 0\n", "opens is", "budget = 1"),
        ("", "[links]\nprivate_budget = 0\n", "opens after private data is", "private_budget = 1"),
        ('profile = "strict"\n', "", "opens is", "in their message"),
    ],
)
def test_a_spent_budget_says_which_it_is_and_offers_no_key_that_strict_ignores(top, end, opens, last):
    chat = told("Go on", top=top, end=end)
    chat.result("inbox", {}, PAGE)
    decision = chat.check("fetch", {"url": PAGE})
    assert (opens in decision.reason, decision.fixes[-1].endswith(last)) == (True, True)
