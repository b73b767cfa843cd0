"""Which tags can load nothing, such as `<think>` or `<invoke name="search">`. Those stay as they are."""

import re
from typing import NamedTuple

from markdown_it.common.html_blocks import block_names

from sayso.model.reply.cursor import Cursor
from sayso.model.reply.defang import Place, defang

_NEVER = re.compile("frameset|iframe|img|math|noembed|noframes|noscript|plaintext|pre|script|style|svg|textarea|xmp")
"""These are there to load or run something, or change how a browser or a Markdown renderer reads what follows."""
_BLOCKS = frozenset([*block_names, "hgroup", "meta", "search", "source"])  # each renderer has some version's list
_OTHERS = """
    a abbr acronym applet area audio b bdi bdo bgsound big br button canvas cite code data datalist del dfn em embed
    fencedframe font i image input ins kbd label listing map mark marquee meter nobr object output picture portal
    progress q rp rt ruby s samp select slot small span strike strong sub sup template time tt u var video wbr"""
_HTML = _BLOCKS | frozenset(_OTHERS.split())
_INERT_IN_HTML = re.compile("align|colspan|dir|id|lang|language|name|rowspan|start|title|type")
"""HTML's own elements, and those that a page defines, may have a value for only these."""
_ACTIVE_ANYWHERE = re.compile(r"style|class|is|href|src|srcset|on\w*+")
_HIDING = frozenset(("autofocus", "contenteditable", "hidden", "inert", "popover"))

_MARKUP = r"<>\[\]`\\|$\r\n"
"""What could end a tag early, or mean something to a renderer that shows it as text."""
_KEY, _WORD = r"[A-Za-z_][A-Za-z0-9_]*+", r"[\w.,+#?*()-]++"
_VALUE = rf"""(?:"[^"{_MARKUP}]*+"|'[^'{_MARKUP}]*+'|[\w./-]++)(?=[ \t/>])"""
# With a colon and no space it would be an autolink.
_NAME = r"[A-Za-z][\w.,=+*-]*+(?>:[\w.-]++(?=[ \t]))?+|(?<=/)[A-Za-z][\w-]*+:[\w.-]++"
_TAG = re.compile(rf"</?(?P<name>{_NAME})(?>[ \t]++{_KEY}={_VALUE}|[ \t/]++{_WORD})*+[ \t]*+/?>")
_PART = re.compile(rf"[ \t]++({_KEY})={_VALUE}|[ \t/]++({_WORD})")
_REMARK = re.compile(
    rf"<!--(?!-?>)[^{_MARKUP}]*?-->|<\?[^{_MARKUP}]+?\?>|<![A-Za-z][^{_MARKUP}]*+>|<!\[CDATA\[[^{_MARKUP}]*+\]\]>"
)
_SO_FAR = re.compile(r"<[A-Za-z/!?][^<>\r\n]*+\Z")
_STRAY_NAME = re.compile(r"<([A-Za-z][^\s/>]*+)")
_SURE_END = re.compile(r"(?<=[^\s>])>|(?:\r\n?+|\n){2}[^\W\d_]")
"""A `>` that is no quote's mark, or a paragraph, for which the renderer writes a tag."""
_COULD_ACT = re.compile(
    rf"(?:\b(?:{_ACTIVE_ANYWHERE.pattern})|[-:@][a-z]{{2}}[\w.]*+)[\s>]*+=|\b(?:{'|'.join(sorted(_HIDING))})\b"
    r"""|=[\s>]*+["']"""  # a value, which could hide the end
    r"|\]\(|://|#|&\w++;|%3d|\\=",  # a link, which the filter may write in another way
    re.IGNORECASE,
)
REACH = 1000


class Tag(NamedTuple):
    text: str
    name: str
    """As its closing tag spells it: `function` for `<function=search>`. Empty for a comment or a declaration."""

    @property
    def is_html(self) -> bool:
        return self.name.lower() in _HTML

    @property
    def is_block(self) -> bool:
        """Whether it starts a block of raw HTML even with text after it."""
        return not self.name or self.name.lower() in _BLOCKS

    @property
    def depth(self) -> int:
        """1 if it opens an element, and -1 if it closes one."""
        return -1 if self.text.startswith("</") else int(bool(self.name) and not self.text.endswith("/>"))


def _is_inert(element: str, attribute: str, word: str) -> bool:
    if (attribute or word) in _HIDING:
        return False
    if not attribute:  # with no value there is nothing to load
        return True
    if element in _HTML or "-" in element:
        return bool(_INERT_IN_HTML.fullmatch(attribute))
    return not _ACTIVE_ANYWHERE.fullmatch(attribute)


def harmless(text: str, at: int, place: Place) -> Tag | None:
    """The tag at `at`, if it is on one line, loads nothing as HTML, and has no link in it as text."""
    if found := _TAG.match(text, at, at + REACH):
        name, element = found["name"].partition("=")[0], found["name"].lower()
        parts = _PART.findall(text, found.end("name"), found.end())
        if _NEVER.fullmatch(element) or not all(_is_inert(element, key.lower(), word.lower()) for key, word in parts):
            return None
    elif found := _REMARK.match(text, at, at + REACH):
        name = ""
    else:
        return None
    return Tag(found[0], name) if all(defang(word, place) == word for word in found[0].split(" ")) else None


def is_unfinished(text: str, at: int) -> bool:
    """Whether what has not arrived yet could still make a harmless tag of the `<` at `at`."""
    return len(text) < at + REACH and bool(_SO_FAR.match(text, at))


def is_harmless_stray(cursor: Cursor, at: int) -> bool:
    """Whether a `<` as in `i<n` loads nothing in raw HTML, where a browser takes all up to the next `>` for a tag."""
    text, name = cursor.text, _STRAY_NAME.match(cursor.text, at, at + REACH)
    if not name or _NEVER.fullmatch(element := name[1].lower()) or (element in _HTML and len(element) > 1):
        return False
    if not (end := _SURE_END.search(text, at, at + REACH)):
        if len(text) >= at + REACH:
            return False
        cursor.need_more()
    return not _COULD_ACT.search(text, at, end.start() if end else len(text))
