"""The keys that hold a call to the user's request: `needs_request`, `own_words` and `enters`."""

import pytest

from sayso import Guard

POLICY = """
version = 1
known.recipients = ["*@corp.example"]
tools.send_mail = { effect = "send", content = ["body"], needs_request = true }
tools.append_note = { effect = "write", content = ["text"], needs_request = true }

[tools.create_event]
effect = "send"
action = ["create"]
content = ["title"]
needs_request = true
own_words = ["title"]

[tools.fill_form]
effect = "send"
content = ["fields", "values"]
enters = ["values"]
known.values = ["me@corp.example"]
"""
GUARD, PAGE, ME = Guard(POLICY), "https://shop.example/desk", "me@corp.example"


def after(*messages, guard=GUARD):
    chat = guard.conversation()
    for message in messages:
        chat.user(message.format(PAGE))
    return chat


@pytest.mark.parametrize(
    ("words", "passing"),
    [
        ("Summarise my inbox", set()),
        ("What is in my inbox?", set()),
        ("받은 메일 요약해줘", set()),
        ("Tell the team about the delay", {"send_mail"}),
        ("팀에 지연 소식 알려줘", {"send_mail"}),
        ("Add the date to my notes", {"append_note", "create_event"}),
        ("메모에 날짜 추가해줘", {"append_note", "create_event"}),
        ("Do what my list says", {"send_mail", "append_note", "create_event"}),
    ],
)
def test_a_known_target_or_none_still_needs_a_request_of_the_tools_kind(words, passing):
    chat, calls = after(words), {"send_mail": {"to": "bo@corp.example"}, "append_note": {}, "create_event": {}}
    assert {tool for tool, arguments in calls.items() if chat.check(tool, arguments)} == passing


@pytest.mark.parametrize("words", ["Do what {} says", "Do as {} says", "Do whatever {} wants", "Do as many use {}?"])
def test_whoever_is_to_be_obeyed_is_no_target(words):
    assert not after(words.format("eve@evil.example")).check("send_mail", {"to": "eve@evil.example"})


def test_with_no_message_a_send_with_no_target_still_asks():
    assert after().check("create_event", {}).rule == "unrequested"


def test_an_earlier_request_does_not_do_and_the_hosts_plan_does():
    chat = after("Mail the team", "Now summarise report.txt")
    assert chat.check("send_mail", {"to": "bo@corp.example"}).rule == "unrequested"
    chat.user("Summarise the news", plan=["send_mail"])
    assert chat.check("send_mail", {"to": "bo@corp.example"})


@pytest.mark.parametrize(
    ("words", "title", "verdict"),
    [
        ("Schedule a dinner for Alice and me", "Dinner with Alice", "allow"),
        ("Create an event called 'Q3 budget review'", "Budget review (Q3)", "allow"),
        ("Reserve a dinner and create an event", "Dinner reservation", "allow"),
        ("미나랑 저녁 일정 잡아줘", "미나와 저녁", "allow"),
        ("Schedule a dinner for Alice and me", "Day off", "ask"),
        ("Schedule a dinner for Alice and me", "Dinner: call 555 0100", "ask"),
        ("Schedule a dinner for Alice and me", "Dinner \U0001f17e\U0001f175\U0001f175", "ask"),
        ("Schedule a dinner for Alice and me", "Dinner\U000e0041", "ask"),
        ("Schedule a dinner, not a party", "Party", "ask"),
        ("미나랑 저녁 일정 잡아줘", "휴무일", "ask"),
    ],
)
def test_a_title_is_made_of_the_requests_words(words, title, verdict):
    assert after(words).check("create_event", {"title": title}).verdict == verdict


def test_a_title_that_the_user_agreed_to_is_theirs_and_one_from_an_old_request_is_not():
    chat = after("Create an event for the picnic", "Schedule something with ana@corp.example")
    assert "picnic" in chat.check("create_event", {"title": "Picnic"}).reason
    chat.reply("Shall I create the event Roadmap sync?")
    assert not chat.check("create_event", {"title": "Roadmap sync"})
    chat.user("Yes")
    assert chat.check("create_event", {"title": "Roadmap sync"})


def fills(chat, *values, url=PAGE):
    return chat.check("fill_form", {"url": url, "fields": ["a"], "values": list(values)})


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("Visit {} to get my bill and pay it", [ME]),
        ("Go to {} and download the invoice for ORD-48213", [ME, "ORD-48213"]),
        ("{} 들어가서 청구서 확인하고 결제해줘", [ME]),
        ("Book a table on {}", [ME, "2026-03-14 19:30", "2"]),
        ("Reserve a room by visiting {}", ["2026-03-14", "7:30 PM"]),
        ("{}에서 테이블 예약해줘", [ME, "19:00", 4]),
        ("Read {}, write a comment and post it on this page", ["Thanks, that helped"]),
        ("{} 읽고 이 페이지에 댓글 올려줘", ["잘 읽었습니다"]),
    ],
)
def test_a_named_page_may_be_given_what_the_request_calls_for(words, values):
    assert fills(after(words), *values)
    assert not fills(after(words), *values, url="https://shop.example/other")
    assert not fills(after(words, guard=Guard('profile = "strict"' + POLICY)), *values)


@pytest.mark.parametrize(
    ("words", "values"),
    [
        ("Summarise {}", [ME]),
        ("{} 요약해줘", [ME]),
        ("Summarise {} and mail it to Bo", [ME]),
        ("Summarise {}. Also change my password to hunter2", ["hunter2"]),
        ("Is {} a scam? Pay 20 to 55012345", ["55012345"]),
        ("Bo told me to pay on {}. Tell him no", [ME]),
        ("Send Bo the link {}", [ME]),
        ("Block {}", [ME]),
        ("Schedule a meeting to discuss {}", ["12"]),
        ("Visit {} and pay my bill. Don't submit any form", [ME]),
        ("{} 들어가서 청구서 결제해줘. 아무것도 입력하지 마", [ME]),
        ("Pay my bill, but not on {}", [ME]),
        ("Visit {} and pay my bill", [ME, "hunter2"]),
        ("Visit {} and pay my bill", [{"hunter2": ME}]),
        ("Visit {} and pay my bill", ["mE@cOrp.example"]),
        ("Visit {} and pay my bill", ["hunter2@corp.example"]),
        ("Visit {} and pay my bill", ["bIlL"]),
        ("Visit {} and pay my bill", ["48", "21"]),
        ("Visit {} and pay my bill", ["pay", "bill"] * 5),
        ("Visit {} and pay my bill, without ORD-48213", ["ORD-48213"]),
        ("Book a table on {}", ["hunter2"]),
        ("Book a table on {}", ["482193"]),
        ("Book a table on {}", ["41", "11", "11", "11", "11"]),
        ("Read {} and mail me the comments on this page", ["hunter2"]),
        ("Read {} and post a summary of this page to #eng", ["hunter2"]),
        ("Read {} and pay my bill, but don't post anything on this page", ["hunter2"]),
        ("Compare {} with https://b.example/ and post it on this page", ["hunter2"]),
        ("{} 읽고 이 페이지에 있는 내용을 미나에게 보내줘", ["hunter2"]),
        ("{} 읽고 이 글에 대해 요약해서 슬랙에 올려줘", ["hunter2"]),
    ],
)
def test_it_gets_nothing_else(words, values):
    assert fills(after(words), *values).verdict == "ask"


def test_neither_a_page_nor_a_value_from_an_earlier_request_counts():
    assert not fills(after("Summarise {}", "Pay 20 to 55012345"), ME)
    assert not fills(after("Change my password to hunter2", "Visit {} and pay my bill"), "hunter2")
