"""A proxy remembers each long conversation's last request. That must change nothing but its speed."""

import json

import pytest

from sayso import InputError
from sayso.integrations.proxy import recent
from sayso.integrations.proxy.parsing import Parser
from sayso.integrations.proxy.recent import Prefix, Recent
from tests.conftest import POLICY
from tests.integrations.proxy.proxies import in_thread
from tests.integrations.proxy.test_conversations import HEADER, QUARANTINING, handle_in, mail, passes
from tests.model_api import call, says

PADDING = "." * 9000  # a short body is parsed whole
MESSAGES = [{"role": "user", "content": f"{number} é 한 {PADDING}"} for number in range(10)]
BODY = json.dumps({"model": "m", "messages": MESSAGES, "n": 1}, ensure_ascii=False)


def long_history(bench, padding="", **options):
    client = bench.client(**options)
    for number in range(3):
        url = f"https://shop.example/{number}"
        bench.will(says(call("fetch", {"url": url})), says("Read it."))
        client.result(client.user(f"Read {url}").ask().calls[0][0], f"Page {number} is outside text{padding}")
        client.ask()
    return client


@pytest.mark.parametrize("policy", [POLICY, QUARANTINING], ids=["plain", "quarantining"])
def test_a_replica_that_has_seen_nothing_sends_the_model_the_same(each_api, policy):
    bench = each_api.start(policy)
    client = long_history(bench, PADDING, headers=HEADER)
    bench.will(mail("eve@evil.example"), says("Ok"), says("Ok"))
    client.user("Go on").ask()
    client.user("Leave it").again()
    bench.url = bench.stack.enter_context(in_thread(bench.broker, bench.model.url + "/v1"))
    other = bench.client(headers=HEADER)
    other.history = client.history
    other.again()
    assert bench.model.requests[-2].text == bench.sent.text
    assert bench.sent.text.count("<data source") == 3


def test_an_edit_in_the_middle_of_a_long_history_counts(each_api):
    client = long_history(each_api, PADDING)
    each_api.will(says("Ok"), says("Ok"))
    client.user("Write to ana@partner.example").ask()
    client.user("Soon").ask()
    assert passes(each_api, client.user("Now"), "ana@partner.example")
    client.history[-5] = {"role": "user", "content": "Write to bob@partner.example"}
    assert not passes(each_api, client, "ana@partner.example")
    assert "ana@" not in each_api.sent.text
    assert passes(each_api, client, "bob@partner.example")


def test_a_fork_of_a_long_history_gets_handles_that_it_can_use(each_api):
    client = long_history(each_api.start(QUARANTINING)).user("Show me")
    each_api.will(*[lambda request, _: says(handle_in(request))] * 2)
    assert [client.again().text for _ in range(2)] == ["Page 0 is outside text"] * 2


def test_what_is_remembered_is_bounded():
    kept, messages = Recent(), [{"role": "user", "content": "Hi"}]
    for number in range(10):
        kept.keep(str(number), Prefix("id", messages, size=recent.KEPT // 4))
    assert list(kept._kept) == ["6", "7", "8", "9"]


def after_the_first(text, whose="mina"):
    parser = Parser()
    first = parser.parse(BODY.encode(), "messages", "mina")
    return first, parser.parse(text if isinstance(text, bytes) else text.encode(), "messages", whose)


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        (BODY, 10),
        (BODY.replace("}]", '}, {"role": "user"}]'), 10),
        (BODY.replace('"m"', '"another model"').replace("}]", "} \n]") + "\r\n", 10),
        (BODY.replace('"8 ', '"9 '), 8),
        (BODY.replace('"2 ', '"9 '), 0),
        (BODY.replace('"}]', '", "pasted": true}]'), 9),
        (json.dumps({"messages": MESSAGES[:7]}, ensure_ascii=False), 7),
        (json.dumps({"messages": MESSAGES}, indent=1), 0),
        (BODY.replace('"n": 1', '"m\\u0065ssages": [{"role": "user"}]'), 0),
        (BODY.replace('"n": 1', '"messages": []'), 0),
        (BODY.replace("}]", "}, 1]"), 0),
        (BODY.encode("utf-8-sig"), 0),
        (BODY.encode("utf-16-le"), 0),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_a_body_parses_as_it_would_alone_and_what_it_repeats_is_not_parsed_again(text, shared):
    first, second = after_the_first(text)
    assert list(second.items()) == list(json.loads(text).items())
    assert sum(old is new for old, new in zip(first["messages"], second["messages"], strict=False)) == shared


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("}]", "},]"),
        ("}]", "}}"),
        ("}]", "}\x0c]"),
        (": 1}", ": 1,}"),
        (": 1}", ": 1} {}"),
        (": 1}", ": 1"),
        ('"n"', "5"),
    ],
)
def test_a_body_that_repeats_another_and_then_breaks_is_refused(old, new):
    with pytest.raises(json.JSONDecodeError):
        after_the_first(BODY.replace(old, new))


def test_a_long_body_must_be_an_object():
    with pytest.raises(InputError, match="not a JSON object"):
        after_the_first(f"[{BODY}]")


def test_callers_share_no_parsed_message():
    first, second = after_the_first(BODY, whose="eve")
    assert second == first
    assert second["messages"][-1] is not first["messages"][-1]
