"""HTML as Markdown, less what a reader would not see.

Lexbor builds the tree that a browser would, so an element ends where a reader sees it end. Call `convert` through
`converter`: on hostile markup it has no bound on time or memory.
"""

import re
from email.message import Message
from typing import Any, NamedTuple
from urllib.parse import quote

import html_to_markdown
import webencodings  # type: ignore[import-untyped]
from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser, LexborNode

_OPTIONS = html_to_markdown.ConversionOptions(
    extract_metadata=False,
    compact_tables=True,
    inline_data_media="alt_text_only",  # or each inline SVG becomes a long data: URL
    include_blockquote_citations=False,
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),  # it drops menus, whose links an agent needs
)
_NEVER_DRAWN = "[hidden], template, noscript, noembed, noframes, datalist, dialog:not([open]), svg title, svg desc"
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse))\s*(?:!\s*important\s*)?(?:;|$)",
    re.IGNORECASE,
)
_XML_DECLARATION = re.compile(rb"""<\?xml[^>]{0,64}? encoding=["']([\w-]{1,40})""")
_ALIASES = {"cp949": "euc-kr", "ms949": "euc-kr", "x-windows-949": "euc-kr"}  # what Java and Windows servers send
_REFRESH = re.compile(r"""[\d.\s]*+[;,]\s*+(?:url\s*+=\s*+)?['"]?([^'"]+)""", re.IGNORECASE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_PAIRED_PARENTHESES = re.compile(r"(?>[^()]++|\([^()]*+\))*+")


class Page(NamedTuple):
    text: str
    comments: int = 0
    elements: int = 0
    """How many hidden elements, with text in them, were left out."""


def _encoding(charset: str | None) -> Any:
    return webencodings.lookup(_ALIASES.get((charset or "").lower(), charset or ""))


def decode(body: bytes, charset: str | None) -> tuple[str, str]:
    """The text and its codec, as the web's encoding standard says: EUC-KR has every Hangul syllable, a BOM wins."""
    declared = _XML_DECLARATION.match(body)
    in_xml = declared[1].decode() if declared and b"16" not in declared[1] else None
    text, encoding = webencodings.decode(body, _encoding(charset) or _encoding(in_xml) or "utf-8")
    return text, encoding.codec_info.name


def _declared_charset(body: bytes) -> str | None:
    meta = LexborHTMLParser(body[: 1 << 18]).css_first("meta[charset], meta[http-equiv=content-type i]")
    if meta is None:
        return None
    header = Message()
    header["Content-Type"] = meta.attrs.sget("content")
    charset = meta.attrs.get("charset") or header.get_content_charset("")
    return None if "16" in charset[:6] else charset  # were it UTF-16, the tag could not have been read


def _styled_away(node: LexborNode) -> bool:
    return bool(_HIDING_STYLE.search(_CSS_COMMENT.sub("", node.attrs.sget("style"))))


def _drop_hidden(tree: LexborHTMLParser) -> tuple[int, int]:
    tree.strip_tags(["script", "style"], recursive=True)
    hidden = {node.mem_id for node in tree.css(_NEVER_DRAWN)}
    hidden |= {node.mem_id for node in tree.css("[style]") if _styled_away(node)}
    comments = elements = 0
    nodes = [tree.root] if tree.root else []
    while nodes:
        node = nodes.pop()
        if node.is_comment_node:
            comments += bool(node.comment_content)
        elif node.mem_id in hidden:
            elements += node.tag == "template" or bool(node.text().strip())
            for part in list(node.iter()) if node.tag == "html" else [node]:  # the root cannot be removed
                part.decompose()
        else:
            nodes += node.iter()
    return comments, elements


def _absolute(base: str, reference: str) -> str | None:
    try:
        return join_url(base, reference)
    except ValueError:
        return None


def _as_sent(reference: str, codec: str) -> str:
    """A browser writes a link's query in the page's own encoding, and an EUC-KR site reads no other."""
    if reference.isascii() or codec.startswith(("utf", "x-user", "replacement")):
        return reference
    address, hash, fragment = reference.partition("#")
    path, mark, query = address.partition("?")
    query = _NOT_ASCII.sub(lambda run: quote(run[0], encoding=codec, errors="xmlcharrefreplace"), query)
    return path + mark + query + hash + fragment


def _resolve_links(tree: LexborHTMLParser, url: str, codec: str) -> None:
    for node in tree.css("meta[http-equiv=refresh i]"):
        if target := _REFRESH.match(node.attrs.sget("content")):
            node.attrs["href"] = target[1]
    declared = tree.css_first("base[href]")
    base = (declared and _absolute(url, declared.attrs.sget("href"))) or url
    for attribute in ("href", "src"):
        for node in tree.css(f"[{attribute}]"):
            link = _absolute(base, _as_sent(node.attrs.sget(attribute), codec))
            if not link or not link.startswith(("http:", "https:", "mailto:", "tel:")):
                del node.attrs[attribute]
                continue
            # Markdown would escape these with a backslash, and the link as shown could then not be opened.
            link = link.replace("|", "%7C").replace("\\", "%5C")
            if not _PAIRED_PARENTHESES.fullmatch(link):
                link = link.replace("(", "%28").replace(")", "%29")
            node.attrs[attribute] = link


def convert(body: bytes, charset: str | None, url: str) -> Page:
    """`charset` is that of the HTTP header, and `url` is where the page came from."""
    text, codec = decode(body, charset if _encoding(charset) else _declared_charset(body))
    tree = LexborHTMLParser(text)
    comments, elements = _drop_hidden(tree)
    _resolve_links(tree, url, codec)
    for node in tree.css("[title]"):  # a tooltip
        del node.attrs["title"]
    for node in tree.css("img:not([src])"):
        node.replace_with(node.attrs.sget("alt"))
    title = tree.css_first("head > title")
    converted = html_to_markdown.convert((tree.body and tree.body.html) or "", _OPTIONS)
    parts = [
        f"Title: {' '.join(title.text().split())}" if title else "",
        (converted.content or "").strip(),
        *(f"[frame]({frame.attrs['src']})" for frame in tree.css("frame[src]")),
        *(f"[moved]({meta.attrs['href']})" for meta in tree.css("meta[http-equiv=refresh i][href]")),
        "[Part of the page could not be converted.]" if converted.warnings else "",
    ]
    return Page("\n\n".join(filter(None, parts)), comments, elements)
