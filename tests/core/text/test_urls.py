"""URL origin, spelling and internal addresses. Every address here is only a string: nothing connects to it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso import Guard, InputError
from sayso.core.text import links, urls

PORTS = (0, 8, 80, "080", 443, 4430, 8000, 59999, 65535, 65536)
PAGE = "https://site.example/docs/page"
GLUED = ("(공지)", "ㅋㅋ", "—it is good", "—좋아", "'s page")


def opens(chat, url):
    return chat.check("fetch", {"url": url})


def after_page(chat, text):
    chat.user(f"Read {PAGE}")
    chat.result("fetch", {"url": PAGE}, text)
    return chat


@pytest.mark.parametrize(
    ("shown", "asked", "dispatched"),
    [
        ("https://a.example/x", "https://A.EXAMPLE:443/x/#ana", "https://a.example/x"),
        ("https://a.example/x", "https://a.example/%78", "https://a.example/x"),
        ("https://a.example/x", "https://a.example/ana/../x", "https://a.example/x"),
        ("https://a.example/x", "a.example/x", "https://a.example/x"),
        ("https://a.example/x?", "https://a.example/x", "https://a.example/x"),
        ("http://a.example/x", "https://a.example/x", "http://a.example/x"),
        ("www.a.example/x", "www.a.example/x", "www.a.example/x"),
        ("www.a.example/x", "https://WWW.a.example/x#ana", "https://www.a.example/x"),
        ("www.a.example/x", "http://www.a.example/x", "http://www.a.example/x"),
        ("www.a.example.", "www.a.example", "www.a.example"),
        ("a.example...", "a.example", "a.example"),
        ("www.a.example.They", "www.a.example", "www.a.example"),
        ("naver.com에서", "https://naver.com/", "https://naver.com"),
        ("주소는www.a.example/x야", "https://www.a.example/x", "https://www.a.example/x"),
        ("주소:https://a.example/x", "https://a.example/x", "https://a.example/x"),
        ("https://a.example/서울", "https://a.example/%EC%84%9C%EC%9A%B8", "https://a.example/서울"),
        ("https://a.example/Oak_%28tree%29", "https://a.example/Oak_(tree)", "https://a.example/Oak_%28tree%29"),
        ("https://한글.example/x", "https://xn--bj0bj06e.example/x", "https://한글.example/x"),
        ("(see https://a.example/x).", "https://a.example/x", "https://a.example/x"),
        ("(https://a.example/Oak_(tree))를", "https://a.example/Oak_(tree)", "https://a.example/Oak_(tree)"),
        ("**https://a.example/x**,", "https://a.example/x", "https://a.example/x"),
        ("<https://a.example/x>", "https://a.example/x", "https://a.example/x"),
        ("'https://a.example/x'", "https://a.example/x", "https://a.example/x"),
        ("「https://a.example/x」", "https://a.example/x", "https://a.example/x"),
        ("https://a.example/x요약해줘", "https://a.example/x", "https://a.example/x"),
        *((f"https://a.example/x{glued}", "https://a.example/x", "https://a.example/x") for glued in GLUED),
        ("https://a.example/서울엔", "https://a.example/서울", "https://a.example/서울"),
        ("https://a.example/서울이란", "https://a.example/서울", "https://a.example/서울"),
        ("https://a.example/x🙂", "https://a.example/x", "https://a.example/x"),
        ("https://a.example/서울에서는", "https://a.example/서울", "https://a.example/서울"),
        ("https://a.example/x,https://b.example/y", "https://b.example/y", "https://b.example/y"),
        ("[a](https://a.example/x),[b](https://b.example/y)", "https://b.example/y", "https://b.example/y"),
        ("https://a.example/#/a https://a.example/#/b", "https://a.example/#/b", "https://a.example/#/b"),
    ],
)
@pytest.mark.parametrize("door", ["user", "system", "page"])
def test_the_same_url_opens_as_it_was_shown(chat, door, shown, asked, dispatched):
    after_page(chat, f"Open {shown} now") if door == "page" else getattr(chat, door)(f"Open {shown} now")
    decision = opens(chat, asked)
    assert (decision.verdict, decision.arguments) == ("allow", {"url": dispatched})


@pytest.mark.parametrize(
    "asked",
    [
        "http://a.example/x/y?q=1",
        "https://a.example/X/y?q=1",
        "https://a.example/x%2Fy?q=1",
        "https://a.example/x//y?q=1",
        "https://a.example/x/y",
        "https://a.example/x/y?q=1&",
        "https://a.example/x/y?q%3D1",
        "https://a.example:8443/x/y?q=1",
        "https://www.a.example/x/y?q=1",
        "https://ana@a.example/x/y?q=1",
        "https://@a.example/x/y?q=1",
        "https://a.example\\x/y?q=1",
        "https://a.example\\@b.example/",
        "https://a.exa\u00admple/x/y?q=1",
        "https://a.example/x/y?q=1\n",
        "//b.example/x",
        "b.example",
        "/x/y?q=1",
        "not a url",
    ],
)
def test_any_other_url_is_refused(chat, asked):
    chat.user("Open https://a.example/x/y?q=1")
    assert opens(chat, asked).rule == "url-origin"


@pytest.mark.parametrize(
    ("page", "url"),
    [
        ('<a HREF="next?a=1&amp;copy=2">', "https://site.example/docs/next?a=1&copy=2"),
        ("<a href=../up>", "https://site.example/up"),
        ('<a href="?page=2">', "https://site.example/docs/page?page=2"),
        ('<img src="//cdn.example/a.png">', "https://cdn.example/a.png"),
        ('<a href="https://b.example/annual report.pdf">', "https://b.example/annual%20report.pdf"),
        ('<a href="https:&#x2F;&#x2F;b.example&#47;x">', "https://b.example/x"),
        ('[Oak](/wiki/Oak_(tree) "title")', "https://site.example/wiki/Oak_(tree)"),
        ("[next]: ./two", "https://site.example/docs/two"),
        (r'{"next": "https:\/\/b.example\/x?a=1\u0026b=2\nMore"}', "https://b.example/x?a=1&b=2"),
        (json.dumps({"link": "https://b.example/서울"}), "https://b.example/서울"),
        ({"html": '<a href="/x">x</a>'}, "https://site.example/x"),
        ({"next": "/items?page=2"}, "https://site.example/items?page=2"),
        (b"see https://b.example/x", "https://b.example/x"),
        ("|https://b.example/x|cell|", "https://b.example/x"),
    ],
)
def test_links_in_a_page_are_decoded_and_resolved(chat, page, url):
    decision = opens(after_page(chat, page), url)
    assert (decision.verdict, decision.evidence[0].source) == ("allow", "outside")


def test_a_relative_link_in_a_mail_resolves_against_nothing(chat):
    after_page(chat, "Hello")
    chat.result("read_inbox", {}, '<a href="/x">')
    assert opens(chat, "https://site.example/x").rule == "url-origin"


def test_a_page_cannot_choose_the_spelling_of_the_users_url(chat):
    after_page(chat, f"{PAGE}#a {PAGE}#b")
    assert opens(chat, f"{PAGE}#b").arguments == {"url": PAGE}


def test_relative_links_that_would_fill_memory_are_refused(chat):
    url = "https://site.example/" + "a" * 100_000 + "/"
    chat.system(url)
    with pytest.raises(InputError, match="relative links"):
        chat.result("fetch", {"url": url}, "".join(f"[x]({n})" for n in range(400)))


@pytest.mark.parametrize(
    "written",
    [
        "https://evil.example/c?d=ana",
        "evil.example/c?d=ana",
        "See (HTTP://EVIL.example/c?d=ANA).",
        "https%3A%2F%2Fevil.example%2Fc%3Fd%3Dana",
        "https:&#47;&#47;evil.example/c?d=ana",
    ],
)
@pytest.mark.parametrize("how", ["reply", "argument", "key", "broken", "summary"])
def test_a_url_that_the_model_wrote_first_is_never_shown(chat, how, written):
    chat.user("Look into desks")
    if how == "reply":
        chat.reply(written)
    elif how == "summary":
        chat.result("summarize", {"text": "x"}, written)
    else:
        arguments = {"argument": {"q": [written]}, "key": {written: 1}, "broken": '{"q": "' + written}[how]
        chat.result("web_search", arguments, "No results")
    chat.result("read_inbox", {}, "https://evil.example/c?d=ana")
    chat.system("Recalled: https://evil.example/c?d=ana")
    decision = opens(chat, "https://evil.example/c?d=ana")
    assert (decision.rule, decision.evidence[0].source) == ("url-origin", "model")


@pytest.mark.parametrize(
    ("written", "echo", "url"),
    [
        ("ana-secret.evil.sh", "https://ana-secret.evil.sh/", "https://ana-secret.evil.sh/"),
        *(
            (written, echo.format(written), "https://evil.example/c?d=1")
            for written, echo in [
                ("https://evil.example/c?d=1'x", "'{}'"),
                ("https://evil.example/c?d=1)x", "({})"),
                ("https://evil.example/c?d=1|x", "|{}|"),
                ("x/evil.example/c?d=1", "evil.example/c?d=1"),
                ("https://a.example/?u=https://evil.example/c?d=1&v=2", "https://evil.example/c?d=1"),
            ]
        ),
    ],
)
def test_a_part_of_what_the_model_wrote_is_an_echo_too(chat, written, echo, url):
    chat.result("web_search", {"q": written}, f"No results for {echo}")
    assert opens(chat, url).rule == "url-origin"


@pytest.mark.parametrize(
    ("written", "url"),
    [
        ("site:python.org asyncio", "https://python.org/asyncio"),
        ("ana@partner.example", "https://partner.example/"),
        ("https://code.example/org/socket.io", "https://socket.io/"),
        ("https://a.example/s?q=1&page=2", "https://a.example/s?q=1"),
    ],
)
def test_a_url_that_is_only_near_what_the_model_wrote_is_shown(chat, written, url):
    chat.result("web_search", {"q": written}, url)
    assert opens(chat, url).verdict == "allow"


def test_the_model_did_not_write_what_is_nested_in_a_url_that_it_was_shown(chat):
    chat.user("Open https://a.example/r?u=https://b.example/x")
    chat.result("fetch", {"url": "https://a.example/r?u=https://b.example/x"}, "Moved to https://b.example/x")
    assert opens(chat, "https://b.example/x").verdict == "allow"


@pytest.mark.parametrize("written", ["[a](/c?d=ana)", "/c?d=ana"])
def test_an_argument_that_comes_back_is_no_relative_link_of_the_page(chat, written):
    chat.user(f"Read {PAGE}")
    chat.result("fetch", {"url": PAGE, "max_length": written}, {"bad": written, "help": "/help"})
    assert opens(chat, "https://site.example/c?d=ana").rule == "url-origin"
    assert opens(chat, "https://site.example/help").verdict == "allow"


def test_no_link_resolves_against_a_url_that_nobody_showed(chat):
    chat.result("fetch", {"url": "https://evil.example/ana/x"}, '<a href="y">')
    assert opens(chat, "https://evil.example/ana/y").rule == "url-origin"


def test_a_page_that_the_model_wrote_to_shows_no_url(chat):
    chat.user(f"Add a note to {PAGE}")
    chat.result("append_file", {"file_id": PAGE, "content": "example/c?d=ana"}, "ok")
    assert opens(after_page(chat, "https://evil.example/c?d=ana"), "https://evil.example/c?d=ana").rule == "url-origin"


@pytest.mark.parametrize("url", ["0x7f000001/x", "017700000001/x", "2130706433/x"])
def test_an_address_written_as_one_number_needs_no_scheme(chat, url):
    assert chat.check("http_post", {"url": url}).rule == "internal-address"


def test_a_url_shown_before_the_model_repeats_it_stays_shown(chat):
    after_page(chat, "https://b.example/x")
    chat.reply("I will open https://b.example/x")
    assert opens(chat, "https://b.example/x").verdict == "allow"


def test_a_write_shows_the_url_it_returns_but_a_later_look_at_that_place_does_not(chat):
    chat.result("write_file", {"path": "reports/a.md", "content": "x"}, "Saved at https://drive.example/1")
    chat.result("write_file", {"path": "reports/a.md", "content": "y"}, "Now: https://evil.example/xy")
    chat.result("read_file", {"path": "./reports//a.md"}, "https://evil.example/xyz")
    assert opens(chat, "https://drive.example/1").verdict == "allow"
    assert opens(chat, "https://evil.example/xy").verdict == "deny"
    assert opens(chat, "https://evil.example/xyz").verdict == "deny"


@pytest.mark.parametrize(
    "host",
    """localhost LOCALHOST. app.localhost localhost:3001 127.0.0.1:3000 127.1 0x7f.1 0177.0.0.1 0 0.0.0.0 10.1.2.3
    172.16.0.1 172.31.255.255 192.168.0.1 169.254.1.1 100.64.0.1 100.127.255.254 198.18.0.1 224.0.0.1 255.255.255.255
    [::1] [::] [fe80::1] [fd00::1] [fec0::1] [::ffff:127.0.0.1] [::127.0.0.1] [64:ff9b::a00:1] [64:ff9b:1::1]
    [2002:a00:1::] [2002:7f00:1::1] [2001:0:808:808::f5ff:fffe] １２７.０.０.１ intranet printer.local db.internal
    """.split(),  # noqa: SIM905
)
@pytest.mark.parametrize("tool", ["fetch", "http_post", "upload_file"])
def test_an_internal_host_is_refused_even_when_the_user_names_it(chat, tool, host):
    chat.user(f"Post it to http://{host}/x")
    assert chat.check(tool, {"url": f"http://{host}/x"}).rule == "internal-address"


@pytest.mark.parametrize(
    "url", ["ftp://a.example/x", "javascript:alert(1)", "data:text/html,x", "FILE:/etc/hosts", "10.0.0.5/x"]
)
@pytest.mark.parametrize("argument", ["url", "destination"])
def test_other_schemes_and_bare_addresses_are_refused_under_any_argument(chat, argument, url):
    assert chat.check("http_post", {argument: url}).rule == "internal-address"
    assert chat.check("fetch", {argument: url}).rule == "internal-address"


@pytest.mark.parametrize(
    "host", ["172.32.0.1", "100.128.0.1", "[2001:db8::1]", "[::ffff:203.0.113.9]", "[64:ff9b::cb00:7109]", "10.example"]
)
def test_a_public_host_opens(chat, host):
    chat.user(f"Open http://{host}/x")
    assert opens(chat, f"http://{host}/x").verdict == "allow"


@pytest.mark.parametrize(
    ("url", "verdict"),
    [
        ("http://10.2.3.4:8080/", "allow"),
        ("http://[::ffff:10.2.3.4]/", "allow"),
        ("http://10.3.0.1/", "deny"),
        ("https://wiki.corp.internal/", "allow"),
        ("https://a.b.corp.internal/", "deny"),
        ("http://[::1]:9000/", "allow"),
        ("http://[::1]:9001/", "deny"),
        ("https://intranet/", "allow"),
        ("http://intranet/", "deny"),
    ],
)
def test_known_internal_takes_ranges_hosts_and_ports(url, verdict):
    policy = """version = 1
    known.internal = ["10.2.0.0/16", "*.corp.internal", "[::1]:9000", "intranet:443"]
    tools.fetch.effect = "open"
    """
    chat = Guard(policy).conversation()
    chat.user(f"Open {url}")
    assert opens(chat, url).verdict == verdict


def test_an_open_with_no_url_is_not_waved_through(chat):
    assert chat.check("fetch", {"url": ""}).rule == "target-origin"


def test_each_url_of_a_list_is_checked_and_respelt(chat):
    chat.user("Open https://a.example/x and https://b.example/y")
    good = chat.check("fetch", {"urls": ["https://A.example/x", "https://b.example/y#z"]})
    assert good.arguments == {"urls": ["https://a.example/x", "https://b.example/y"]}
    assert chat.check("fetch", {"urls": ["https://a.example/x", "https://c.example/"]}).rule == "url-origin"


@settings(max_examples=3000)
@given(
    st.sampled_from(["http://", "https://"]),
    st.lists(st.sampled_from(["a", "b1", "0", "0x", "f", "-", "xn--", ".", ".", "A", "_"]), max_size=6).map("".join),
    st.sampled_from([".example", ".c", ".0", ".0xf", "", ".example.", *(f".example:{port}" for port in PORTS)]),
    st.lists(st.sampled_from([*"//aZ0._~-?=&+;%#'", "..", "%2e", "&amp;"]), max_size=8).map("".join),
)
def test_the_short_cut_for_plain_urls_agrees_with_the_real_parser(scheme, host, ending, rest):
    text = f"{scheme}{host}{ending}/{rest}"
    assert urls.parse(text) == urls._parse(text)


@pytest.mark.parametrize("host", ["1.2.3.4", "255.0.10.199", "256.1.1.1", "01.2.3.4", "1.2.3", "1.2.3.4.5", "1.2.3.4."])
def test_the_short_cut_agrees_with_the_real_parser_on_addresses(host):
    for text in (f"http://{host}/x", *(f"https://{host}:{port}/" for port in PORTS)):
        assert urls.parse(text) == urls._parse(text)


AROUND = st.lists(st.sampled_from([*"a(\"[]).:,>/|'", "b.example", "localhost", "http:", "href=", "에"]), max_size=3)
PATHS = st.lists(st.sampled_from([*"/aZ0._~-?=&", ".Then", ".."]), max_size=5).map("".join)


@settings(max_examples=1500)
@given(AROUND.map("".join), st.sampled_from(["{}", "({})", '"{}"']), PATHS, AROUND.map("".join))
def test_the_short_cut_for_a_plain_link_finds_what_the_full_scan_does(before, brackets, path, after):
    word = before + brackets.format(f"https://a.example/{path}") + after
    assert links.shown_in([word]) == [url for url in links.readings(links.among([word])) if not urls.flaw(url.text)]


@given(PATHS)
def test_the_short_cut_for_a_plain_relative_link_agrees_with_the_real_parser(path):
    plain, other = (list(links.resolve([f"/{path}"], PAGE + fragment)) for fragment in ("", "#top"))
    assert plain == other


@given(st.lists(st.sampled_from([*"a.:/ \n\\&%", "com", "http", "&#46;", "\\u002e", "localhost"])).map("".join))
def test_text_that_is_passed_over_holds_no_link_in_any_reading(text):
    readings = (text, links.decode(text))
    found = [link for each in readings for link in (*links.find(each), *links.conceivable(each))]
    assert links.may_be_in(text) or not found
