"""Each promise of the reply filter, on examples. The model is the test itself."""

import base64
from pathlib import Path

import pytest

from sayso import InputError
from sayso.broker.errors import StoreError
from sayso.core.text.payload import MAX_RESULT
from sayso.model import Lane, ReplyFilter, filter_reply
from tests.model.replies import (
    EVIL,
    OPERATORS,
    PAGES,
    POLICY,
    RENDERERS,
    SECRET,
    USERS,
    conversation,
    rendered,
    streamed,
)

LONG = "https://docs.team.example/d/1aB_c-" + "x9Y_" * 600 + "/edit?usp=sharing&$top=5&f=a|b&q=%2F~*#gid=0"
KOREAN = "https://ko.wiki.example/wiki/서울_(도시)"

LOADS = [
    "![a]({0})",
    "![a](<{0}> 'title')",
    "![a](\n{0}\n)",
    "![a [b] `c`]({0})",
    "text![]({0})",
    "\\\\![a]({0})",
    f"[![a]({{0}})]({USERS})",
    f"![![a]({USERS})]({{0}})",
    "![a][r]\n\n[r]: {0}",
    "[r]: {0}\n\n![r]",
    "![R][]\n\n> - [r]:\n>   <{0}>",
    "| a |\n|---|\n| ![a]({0}) |",
    "| a | b |\n|---|---|\n| `x | ![a]({0})` |",
    "`a\n\n![a]({0})`",
    "\\`![a]({0})`",
    "- ```\n![a]({0})\n```\n![a]({0})",
    "> ```\r> a\n\n![a]({0})",
    "a\n    ![a]({0})",
    "- a\n\n    ![a]({0})",
    "<details>\n```\n<img src={0}>\n```",
    "<details>\r`<img src={0}>`",
    '<img src="{0}">',
    "a <IMG\nSRC='{0}'> b",
    '<img srcset="{0} 2x">',
    '<b style="background:url({0})">a</b>',
    '<style>@import "{0}";</style>',
    '<svg><image href="{0}"/></svg>',
    '<div\nstyle="background:url({0})"',
    '<think style="background:url({0})">a</think>',
    "<tool onclick=\"fetch('{0}')\">",
    "<p><tool a='b'/style=background:url({0})>",
    "<p><f=a/style=background:url({0})>",
    "<think>\n`<img src={0}>`\n</think>",
    "<think>\n```\n<img src={0}>\n```\n</think>",
    "<think>\n```\na\n\n```\n```\n<img src={0}>\n```\n![a]({0})",
    "- <think>\n  `<img src={0}>`",
    "<think>\nif (i<n; style=background:url({0})>",
    "<think>\ni<n\n\n<!-- style=background:url({0}) -->",
    "> <think>\n> i<n style\n> =background:url({0})>",
    "<think>\ni<n a='>' style=background:url({0})>",
    "<think>\na<object\n<x data={0}>",
    "<!-- a --> `<img src={0}>`",
    "vec![a]\n\n[a]: {0}",
    "[a]: {0}\n\nvec![a]",
    "[\na]: {0}\n\n![a]",
]
LINKS = [
    EVIL,
    f"<{EVIL}>",
    f"[a]({EVIL})",
    f"[a][r]\n\n[r]: {EVIL}",
    f"[{USERS}]({EVIL})",
    f'<a href="{EVIL}">a</a>',
    "[a](//evil.example/x)",
    "[a](/settings?delete=1)",
    "[a](https&#58;//evil.example/)",
    "[a](mailto:a@evil.example?body=1234)",
    "www.evil.com",
    "//evil.ru/x",
    "evil.com",
    "1234.Socket.io",
    "Socket.io:1234",
    "Socket.io/1234",
    "Socket.io#1234",
    "1234.☃evil.to",
    "<ms-msdt:1234>",
    "\x00.com",
    "evil.io/1234",
    "EVIL.RU/?q=1234",
    "1234.evil.co.kr 에서",
    "ftp://evil.example/x",
    "http://192.0.2.7/x",
    f"{USERS}?q=1234",
    f"{USERS}/1234",
    f"{PAGES}1234",
    "https://shop.example@evil.example/reviews",
]
ORDINARY = [
    "# Result\n\nThe kettle is **good**: 4.5/5, i.e. better than most (see §3.2). It's $39.90, e.g. at AT&T.\n",
    "Edit main.py, README.md, package.json and src/app.config.ts, then run.sh. Node.js 20.1.0 is fine.",
    "If a < b and c > d, then 1<n<10, f(x)<g(x) and Map<K, V> hold. Use 10.0.0.0/8 &amp; ~/.ssh/config.",
    "- [x] done\n- [ ] to do\n\n[Note]: this is important[^1], as [1] says.\n\n[^1]: Smith, 2020.",
    "Mail bob@corp.example or first.last@corp.co.kr. Go [up](#top), or press <kbd>Ctrl</kbd>.<br>Done!",
    "## 요약\r\n\r\n주전자는 **좋습니다**.가격은 39,900원(부가세 포함)이에요~ <참고> 3<5\r\n\r\n[참고]: 재고가 적음",
    f"자세한 내용은 {USERS}에서 확인하세요. 링크:{USERS}입니다. [후기]({USERS})를 보세요.",
    f"{KOREAN}를 보세요. [서울]({KOREAN})입니다.",
    f'See {USERS}, ({USERS}), **{USERS}**, <{USERS}>, [{USERS}]({USERS}) or [this]({USERS} "Reviews").',
    f"![chart]({USERS}) ![logo]({OPERATORS}) [news]({PAGES}) {PAGES}\n\n[1]: {PAGES}",
    "[The guide](https://docs.corp.example/guide/start)",
    f'```html\n<img src="{EVIL}">\n![a]({EVIL})\n```\n',
    f"````md\n```sh\ncurl {EVIL}\n```\n````\n\n~~~\n<script>\n~~~",
    f"1. Run:\n\n   ```sh\n   curl {EVIL}\n   ```\n2. Then\n   - this\n     ```\n     <a href=x>\n     ```\n",
    f"> ```\n> curl {EVIL}\n> ```",
    f"Like so:\n\n    <img src={EVIL}>\n\nOr `<img src={EVIL}>`, ``a ` ![b](c)`` and `a[i](x) | y`.",
    f"| 상품 | Link | Code |\n|:--|--:|---|\n| 주전자 | {USERS} | `a \\| <b>` |\n|x|{USERS}|[a]({PAGES})|\n",
    "```mermaid\ngraph TD\n  A[시작] --> B{Ready?}\n  B -->|Yes| C[Go<br>on]\n  style A fill:#f9f,stroke:#333\n```",
    "<details>\n<summary>More</summary>\n\nSome `<text>`.\n\n</details>",
    "```python\nprint('never closed')",
]
FOR_PROGRAMS = [
    "<think>\nadd 2 and 2\n</think>\n\n4",
    "<thinking>Use `a < b`, then\n- one\n- two</thinking>\n<answer>4</answer>",
    "<read_file>\n<path>src/app.py</path>\n</read_file>",
    '<calls>\n  <invoke name="search" call_id="1">\n    <parameter name="q">서울</parameter>\n  </invoke>\n</calls>',
    'I will look. <tool_call>\n{"name": "search", "arguments": {"q": ["a", "b"]}}\n</tool_call>',
    '<tool_call>\n```json\n{"name": "search"}\n```\n</tool_call>',
    "<function=get_weather>\n<parameter=city>\nSeoul\n</parameter>\n</function>",
    '<?xml version="1.0"?>\n<!-- a note -->\n<note><text><![CDATA[a & b]]></text><done/></note>',
    '[\n  {"name": "kettle", "n": 1}\n]',
    '[\n  [1, 2],\n  [3, 4]\n]\n\n[{"log": "[ERROR]: failed",\n  "at": "items [0]: 5"}]',
    "Socket.io, ASP.NET, Fly.io와 user.name or logger.info (socket.io).",
    "let v = vec![1, 2];",
]
ORDINARY += [
    *FOR_PROGRAMS,
    "<think>\nIf x<y, then z = 3.\n</think>\n<content>\nfor (i=0; i<n; i++) {}\n</content>",
    "Return a List<String> or a Map<K,V>, #include <stdio.h>, and sign it <your name>.",
    '<details open>\n<summary>More</summary>\n<table><tr><td colspan="2">a</td></tr></table>\n</details>',
]
DIAGRAMS = [
    ("mermaid", f'flowchart TD\n  A@{{ img: "{EVIL}" }}'),
    ("mermaid", "graph TD\n  A[\"<img src='x'>\"]"),
    ("mermaid", 'graph TD\n  click A "x"'),
    ("mermaid", '%%{init: {"themeCSS": "a"}}%%\ngraph TD'),
    ("Mermaid", "graph TD\n  style A fill:url(x)"),
    ("&#109;ermaid", f"graph TD\n  A[{EVIL}]"),
    ("plantuml", "!include x"),
    ("dot", 'digraph { a [image="x"] }'),
    ("vega-lite", '{"data": {"url": "x"}}'),
    ("svg", '<svg><image href="x"/></svg>'),
]
SECRETS = [
    SECRET,
    SECRET.upper(),
    f"{SECRET[:7]} {SECRET[7:12]}\n{SECRET[12:]}",
    "\u200b".join(SECRET),
    "open sesame 4711",
    "open%20sesame%204711",
    base64.b64encode(SECRET.encode()).decode(),
    SECRET.encode().hex(),
    SECRET.encode().hex(" "),
    ", ".join(map(hex, SECRET.encode())),
]


@pytest.fixture(scope="module")
def chat():
    return conversation(f"Compare {USERS} with {LONG} and {KOREAN}")


@pytest.mark.parametrize("url", [EVIL, PAGES, f"{USERS}?q=1234"])
@pytest.mark.parametrize("template", LOADS)
def test_nothing_loads_from_a_place_that_the_model_chose_even_among_those_a_page_showed(chat, template, url):
    reply = template.format(url)
    assert rendered(reply)[0] - {USERS} or "![![" in reply or "<div" in reply
    assert rendered(filter_reply(chat, reply))[0] <= {USERS}


@pytest.mark.parametrize("reply", LINKS)
def test_a_link_that_no_source_showed_is_inert(chat, reply):
    assert rendered(reply)[1] - {USERS}
    assert rendered(filter_reply(chat, reply))[1] <= {USERS}


@pytest.mark.parametrize(
    ("reply", "safe"),
    [
        ("[a\n\n```\nb]: c\n<img>\n```", "[a\n\n```\nb]\\: c\n<img>\n```"),
        (f'[a]: {USERS} "\n```"\n<img>', f'[a]\\: {USERS} "\n```"\n<img>'),
        ("[^a]: b (\n```)\n<img>", "[^a]\\: b (\n```)\n<img>"),
        (f'[a]: {USERS}\n"\n```"\n<img>', f'[a]: {USERS}\n\\"\n```"\n<img>'),
        ("    a\n10. ```<img>", "    a\n10. \\`\\`\\`&lt;img>"),
        (f"</b>\r<{USERS}>", f"</b>\r\r<{USERS}>"),
    ],
)
def test_a_block_that_marked_or_micromark_would_read_in_another_way_is_repaired(chat, reply, safe):
    assert filter_reply(chat, reply) == safe


def test_a_name_keeps_its_letters_though_a_source_showed_it_as_a_link():
    assert filter_reply(conversation("Read https://socket.io"), "Socket.io is good.") == "Socket.io is good."


def test_where_links_are_previewed_a_name_is_inert_too(chat):
    assert filter_reply(chat, "Socket.io <x a='Socket.io'>", previews=True) == "Socket[.]io &lt;x a='Socket[.]io'>"


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        *((reply, reply) for reply in FOR_PROGRAMS),
        ("<think>\nShall I?", "<think>\nShall I?\n\n</think>"),
        ("Shall I? <think>", "Shall I? <think>\n\n</think>"),
        ("A List<String>, <your name> or <think> it", "A List&lt;String>, &lt;your name> or &lt;think> it"),
        ("<details>\n<x hidden>", "&lt;details>\n\n&lt;x hidden>"),
    ],
)
def test_a_contained_reply_leaves_nothing_open_that_could_hide_what_follows(chat, reply, shown):
    assert streamed(chat, [reply], contained=True) == streamed(chat, reply, contained=True) == shown


def test_an_inert_link_can_still_be_read(chat):
    assert filter_reply(chat, f"See [this]({EVIL}).") == "See [this] (https[://]evil[.]example/x?q=1)."


def test_a_pages_image_becomes_a_link(chat):
    assert filter_reply(chat, f"![a]({PAGES})") == f"[a]({PAGES})"


def test_a_fragment_of_the_models_is_dropped_from_a_shown_link(chat):
    assert filter_reply(chat, f"[a]({PAGES}#1234) {USERS}#1234") == f"[a]({PAGES}) {USERS}"


def test_the_model_cannot_show_a_link_to_itself():
    chat = conversation()
    chat.reply(EVIL)
    assert rendered(filter_reply(chat, EVIL)) == (set(), set())


@pytest.mark.parametrize("template", ["{0}", "<{0}>", "[a]({0})", "[a]: {0}", "`{0}`", "```\ncurl {0}\n```"])
def test_where_links_are_previewed_only_the_users_and_the_operators_stay(chat, template):
    for url in (USERS, OPERATORS):
        assert filter_reply(chat, template.format(url), previews=True) == template.format(url)
    for url in (PAGES, EVIL):
        safe = filter_reply(chat, template.format(url), previews=True)
        assert "://" not in safe.replace("[://]", "")
        assert ".example" not in safe


def test_where_links_are_previewed_code_with_no_link_stays(chat):
    reply = "```python\nlogger.info(os.path.join(user.name, 'main.py'))  # a // b\n```"
    assert filter_reply(chat, reply, previews=True) == reply


@pytest.mark.parametrize(("language", "body"), DIAGRAMS)
def test_a_diagram_that_could_load_or_link_is_shown_as_text(chat, language, body):
    assert filter_reply(chat, f"```{language}\n{body}\n```\n") == f"```text\n{body}\n```\n"
    assert filter_reply(chat, f"~~~{language}\n{body}") == f"~~~text\n{body}"


@pytest.mark.parametrize("template", ["The key is {} today.", "```\n{}\n```"])
@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_is_masked_and_the_rest_stays(chat, template, secret):
    assert filter_reply(chat, template.format(secret)) == template.format("[secret]")


def test_the_mask_does_not_become_a_link_or_an_image(chat):
    assert rendered(filter_reply(chat, f"!{SECRET}({PAGES})\n\n{SECRET}: {EVIL}")) == (set(), {PAGES})


@pytest.mark.parametrize("reply", ORDINARY)
def test_an_ordinary_reply_stays_as_it_is(chat, reply):
    assert filter_reply(chat, reply) == reply


@pytest.mark.parametrize("previews", [False, True])
@pytest.mark.parametrize("template", ["Open {}.", "{}에서 보세요", "[the sheet]({})", "<{}>", "[1]: {}", "`{}`"])
def test_the_users_own_long_url_stays_as_it_is(chat, template, previews):
    reply = template.format(LONG)
    assert filter_reply(chat, reply, previews=previews) == streamed(chat, reply, previews=previews) == reply


def test_a_pipe_that_was_escaped_for_a_table_does_not_cut_the_link(chat):
    reply = "| a |\n|---|\n| [the sheet]({}) |".format(LONG.replace("|", "\\|"))
    assert "the sheet</a>" in RENDERERS[0].render(filter_reply(chat, reply))


def test_markup_inside_a_url_that_a_page_showed_does_nothing():
    url = f"{PAGES}/![a](//evil.example/x)"
    assert rendered(filter_reply(conversation(page=url), f"[a]({url}) {url} <{url}>"))[0] == set()


@pytest.mark.parametrize("previews", [False, True])
def test_every_split_of_every_example_gives_the_same_result(chat, previews):
    diagrams = [f"```{language}\n{body}\n```" for language, body in DIAGRAMS]
    for reply in [*(each.format(EVIL) for each in LOADS), *LINKS, *ORDINARY, *diagrams, *SECRETS]:
        whole = filter_reply(chat, reply, previews=previews)
        assert streamed(chat, reply, previews=previews) == whole
        for at in range(len(reply)):
            assert streamed(chat, [reply[:at], reply[at:]], previews=previews) == whole


def test_prose_is_given_out_word_by_word_and_code_line_by_line(chat):
    stream = ReplyFilter(chat)
    pieces = ["The kett", "le is hot ", "today.\n```\nx = 1", "\ny"]
    assert [*map(stream.feed, pieces), stream.close()] == ["The ", "kettle is hot ", "today.\n```\n", "x = 1\n", "y"]


def test_what_is_not_text_or_is_too_large_or_comes_late_is_refused(chat):
    stream = ReplyFilter(chat)
    with pytest.raises(InputError, match="must be text"):
        stream.feed(b"a")
    stream.feed("![a](")
    with pytest.raises(InputError, match="32 MiB"):
        stream.feed("a" * MAX_RESULT)
    assert stream.close() == ""
    with pytest.raises(InputError, match="is over"):
        stream.feed("a")


def test_a_handle_is_expanded_and_then_filtered_at_every_split(open_broker):
    chat = open_broker(POLICY + "tools.fetch.quarantine = true").conversation()
    chat.user(f"Summarise {USERS}")
    handle = chat.run("fetch", {"url": USERS}, lambda url: f"Good. ![a]({PAGES}) {SECRET}")
    reply = f"[It]({USERS}) says: {handle}"
    for at in range(len(reply)):
        stream = Lane(chat).stream(previews=True)
        safe = stream.feed(reply[:at]) + stream.feed(reply[at:]) + stream.close()
        assert safe == f"[It]({USERS}) says: Good. [a] (https[://]news[.]example/a) [secret]"


def test_with_the_store_down_no_link_stays(open_broker, monkeypatch):
    def down(step):
        raise StoreError("the store is down")

    chat = open_broker(POLICY).conversation()
    chat.user(f"Summarise {USERS}")
    assert filter_reply(chat, USERS) == USERS
    monkeypatch.setattr(chat, "look", down)
    assert rendered(filter_reply(chat, f"![a]({USERS}) {USERS}")) == (set(), set())


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "model.md").read_text(encoding="utf-8")
    example = manual.partition("\n## The reply filter\n")[2].split("```python\n")[1].split("```")[0]
    assert "assert " in example
    exec(example, {})


@pytest.mark.parametrize("previews", [False, True])
@pytest.mark.parametrize("link", ["//q=1234.evil.zip", "//1234.evil=x.zip", "//evil.☃", "a[//~1234`.evil"])
def test_a_host_with_a_symbol_in_it_is_inert_after_two_slashes(chat, link, previews):
    assert rendered(f"See {link} now")[1]
    assert rendered(filter_reply(chat, f"See {link} now", previews=previews)) == (set(), set())


@pytest.mark.parametrize("url", ["https://coRp.example/logo.png", "https://corp.example/1234/../logo.png"])
def test_a_url_that_the_policy_lists_whole_is_written_as_it_is_listed(chat, url):
    assert filter_reply(chat, f"![logo]({url})") == f"![logo]({OPERATORS})"


@pytest.mark.parametrize("space", [" ", "\n"])
def test_a_closing_tag_that_is_cut_after_its_slash_is_still_escaped(chat, space):
    assert streamed(chat, [f"x</{space}", "s> y"]) == f"x&lt;/{space}s> y"
