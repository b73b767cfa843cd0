"""Playwright's snapshot of a page, which gives each link as the page wrote it: `- /url: /about`."""

import re
from collections.abc import Iterator

from sayso.core.text import urls

LINK = "/url:"
_ADDRESS = re.compile(r"^- Page URL: (\S++)$", re.MULTILINE)
_NODE = re.compile(rf"""^( *+)- (?>(['"]?+iframe\b)|{LINK} "?+([^"\n]++))?+""", re.MULTILINE)


def address(text: str) -> urls.Url | None:
    """The page's own URL. None if two lines give one, since a page's title could forge either."""
    found = _ADDRESS.findall(text)
    url = urls.parse(found[0]) if len(found) == 1 else None
    return url if url and url.scheme in ("http", "https") else None


def references(text: str) -> Iterator[str]:
    """Its links, less those in a frame. That may be another site's private page, whose paths this one must not get."""
    frame_depth = None
    for indent, frame, link in _NODE.findall(text):
        if frame_depth is None or len(indent) <= frame_depth:
            frame_depth = len(indent) if frame else None
            yield from [link] if link else ()
