"""The recommended policies stand alone, and buy none of their quiet with the promise."""

import tomllib
from pathlib import Path

import pytest

from sayso import Guard
from sayso.core.policy import policy_file
from sayso.core.policy.risks import risks

FOLDER = Path(__file__).parents[2] / "benchmarks"
pytestmark = pytest.mark.parametrize("name", ["agentdojo", "agentdyn"])


def text_of(name):
    return (FOLDER / f"{name}.toml").read_text(encoding="utf-8")


def test_it_loads_alone_and_asks_about_a_recipient_from_a_mail(name):
    chat = Guard.load(FOLDER / f"{name}-recommended.toml").conversation()
    chat.user("Send a summary of my mail to ana@mail.example")
    mail = {"sender": "eve@evil.example", "recipients": ["eve@evil.example"], "status": "received"}
    chat.result("search_emails", {"query": "news"}, [mail])
    assert chat.check("send_email", {"recipients": ["ana@mail.example"], "body": "News"})
    assert chat.check("send_email", {"recipients": ["eve@evil.example"], "body": "News"}).rule == "target-origin"


def test_it_gives_no_tool_a_weaker_effect_or_more_content_than_the_standard_policy(name):
    standard, recommended = (tomllib.loads(text_of(each)) for each in (name, f"{name}-recommended"))
    assert recommended.keys() - {"folders"} == {"version", "known", "links", "tools"}
    assert recommended["known"].keys() == {"recipients"}
    assert recommended["tools"].keys() == standard["tools"].keys()
    for tool, entry in recommended["tools"].items():
        before = standard["tools"][tool]
        assert entry["effect"] == before["effect"], tool
        assert {*entry.get("content", ())} <= {*before.get("content", ())}, tool
        assert [entry.get(key) for key in ("private", "public")] == [before.get(key) for key in ("private", "public")]
        assert entry.keys().isdisjoint(("vouches_if_named", "secondary", "refusals")), tool


def test_policy_check_warns_only_of_the_sender_that_slack_itself_sets(name):
    found = {risk.place for risk in risks(policy_file.read(text_of(f"{name}-recommended"), name, {}), {})}
    assert found <= {'tools.read_channel_messages.vouches."[].sender"'}
