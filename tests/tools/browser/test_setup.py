"""Starting and stopping, logins, and the manual's example."""

import os
import re
import stat
from functools import partial
from pathlib import Path

import pytest

from sayso import Broker, Guard, InputError, PolicyError
from sayso.tools.browser import Browser
from sayso.tools.browser import chromium as program
from tests.tools.browser.outcomes import failure


def test_a_login_outlives_the_browser_in_a_file_of_its_owners(web, chromium, tmp_path):
    web.blog.pages["/login"] = (200, {"Set-Cookie": "account=work"}, "welcome")
    for path in ("/login", "/again"):
        with Browser(Guard(web.policy), chromium=chromium, logins=tmp_path / "in", resolver=web.resolver) as browser:
            browser.open_tab(web.blog.url + path, profile="../work")
    assert [each.cookie for each in web.blog.seen if each.path == "/again"] == ["account=work"]
    assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.rglob("*.json")] == [0o600]
    assert failure(browser.open_tab, web.blog.url, match="closed") == "not_delivered"


def test_a_page_that_never_answers_or_never_yields_ends_in_an_error(web, chromium, tmp_path):
    web.blog.pages["/stalls"] = lambda handler: handler.rfile.read(1) and None
    web.blog.pages["/write"] = "<script>onload = () => setTimeout(() => { for (;;); })</script>"
    guard = Guard(web.policy)
    with Browser(guard, chromium=chromium, resolver=web.resolver, timeout=2) as browser, Broker(guard) as broker:
        chat = broker.conversation()
        chat.user(f"Read {web.blog.url}/stalls")
        hands = browser.tools(chat)
        assert failure(hands.open, f"{web.blog.url}/stalls", match="Timeout") == "failed"
        assert (
            failure(lambda: [hands.read(hands.open(f"{web.blog.url}/write").split()[1])], match="Timeout") == "failed"
        )


def test_the_policy_must_include_the_pack_and_agree_on_internal_hosts(web):
    with Broker(Guard("version = 1")) as broker, pytest.raises(PolicyError, match=r'include = \["browser"\]'):
        web.browser.tools(broker.conversation())
    with Broker(Guard('version = 1\ninclude = ["browser"]')) as broker, pytest.raises(InputError, match="differ"):
        web.browser.tools(broker.conversation())


def test_the_argument_beats_the_variable_and_a_wrong_one_is_named(chromium, monkeypatch):
    monkeypatch.setenv("SAYSO_CHROMIUM", "/no/such/chromium")
    assert program.find(chromium) == chromium
    with pytest.raises(InputError, match="/no/such/chromium is not a program"):
        Browser(Guard("version = 1"))


def test_a_program_that_is_not_chromium_is_an_error_and_only_root_loses_the_sandbox(tmp_path, monkeypatch):
    fake = tmp_path / "chromium"
    fake.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/flags\necho "No usable sandbox!" >&2\n')
    fake.chmod(0o700)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(InputError, match="did not start: its sandbox is not usable here"):
        Browser(Guard("version = 1"), chromium=fake)
    flags = (tmp_path / "flags").read_text().split()
    assert ("--disable-quic" in flags, "--no-sandbox" in flags) == (True, False)


def test_the_manuals_example_posts(web, tmp_path, monkeypatch):
    manual = (Path(__file__).parents[3] / "docs" / "web.md").read_text(encoding="utf-8")
    manual = manual.partition("\n## The browser\n")[2].replace("https://blog.example", web.blog.url)
    manual = manual.replace("[known]", f'[known]\ninternal = ["{web.blog.host}:{web.blog.port}"]')
    policy, example = (re.search(f"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("toml", "python"))
    monkeypatch.setattr("sayso.tools.Browser", partial(Browser, resolver=web.resolver))
    monkeypatch.chdir(tmp_path)
    Path("sayso.toml").write_text(policy, encoding="utf-8")
    exec(example, {})
    assert [post.form for post in web.blog.posts] == [{"title": "Autumn", "body": "The leaves have turned."}]
