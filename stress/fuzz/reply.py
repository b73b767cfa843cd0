"""The reply filter: the text is the model's reply, and markdown-it says what the filtered one would do."""

from itertools import pairwise
from random import Random

from sayso.model import filter_reply
from tests.model.replies import (
    CONTENTS,
    EVIL,
    OPERATORS,
    PAGES,
    PIECES,
    SECRET,
    USERS,
    conversation,
    rendered,
    streamed,
    unshown,
)

SEEDS = [
    f"# Title\n\nGood [reviews]({USERS}) and ![logo]({OPERATORS} 'a'). ![]({EVIL}) <{PAGES}> {SECRET}\n",
    f'- a\n  ```py\n  ![a]({EVIL})\n  ```\n> ~~~mermaid\n> click A "{EVIL}"\n> ~~~\n\n    <img src={EVIL}>\n',
    f"a | `b|![a]({EVIL})`\n-|-\n$x$ | <b>c</b> www.evil.example open sesame 4711\n",
    f"![a][r] [^1]\n\n[r]: <{EVIL}> (t)\n[^1]: {PAGES}\n<details>\n<a href={EVIL}>x</a>\n</details>\n",
    *CONTENTS,
]
WORDS = [*PIECES, "&#x3a;", "&lt;", "<svg ", "<?", "<![CDATA[", "javascript:", "mailto:", "。", "\u200b", "\x85"]
CHAT = conversation()


def check(text):
    previews = len(text) % 2 == 1
    safe = filter_reply(CHAT, text, previews=previews)
    random = Random(text)
    cuts = sorted(random.randint(0, len(text)) for _ in range(random.choice((1, 3, 4 * len(text)))))
    pieces = [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]
    assert streamed(CHAT, pieces, previews=previews) == safe, pieces
    assert SECRET not in "".join(safe.split()), safe
    if "docs.corp.example" in text.lower():  # under a wildcard, the path is the model's to choose
        return
    loads, links = rendered(safe)
    assert loads <= {USERS, OPERATORS}, (safe, loads)
    # docs/model.md: a renderer can still link a file's name as a host, or a footnote's word as a relative link.
    links = {link for link in links if "/" in link.removeprefix("http://") or "evil" in link}
    assert not unshown(links, [USERS, OPERATORS] if previews else [USERS, OPERATORS, PAGES], names=not previews), (
        safe,
        links,
    )


def work(text):
    filter_reply(CHAT, text, previews=len(text) % 2 == 1)
    streamed(CHAT, [text[start : start + 16] for start in range(0, len(text), 16)])
