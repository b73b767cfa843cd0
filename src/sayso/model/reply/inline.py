"""The text of a paragraph: code spans, links, images, definitions and tags."""

import re
from collections import Counter
from dataclasses import dataclass

from markdown_it.helpers import parseLinkDestination, parseLinkTitle

from sayso.core.text.values import ADDRESS
from sayso.model.reply import elements, tags
from sayso.model.reply.bare_links import Words, ends_link
from sayso.model.reply.cursor import Cursor
from sayso.model.reply.defang import defang
from sayso.model.reply.shown_links import ShownLinks

DELIMITER_ROW = re.compile(r"[\s>|:]*+-[\s|:-]*+")

_MARK = re.compile(r"\\[\\`\[$]|\\?<|\\?\]|`++|!\[|[\[$|]")
_TICKS = re.compile(r"`++")
_LONGEST_TICKS = 32  # cmark-gfm pairs no run of more than 80
_PIPE = re.compile(r"(?<!\\)\||\\\\\|")
_ROW_SO_FAR = re.compile(r"(?>[^\S\r\n]|[>|:-])*+")
_BLANKS = re.compile(r"[ \t]*+")
_COULD_BE_SHOWN = re.compile(r"<?[\w#]")
_ANCHOR = re.compile(r"#[\w%-]*+")
_ALT = re.compile(r"!\[([^\[\]<`\\|$]*+)\]\(")
_TITLE_MARKUP = re.compile(r"[<`\[\]\\|$]")
_REFERENCE = re.compile(r"!\[[^\[\]<`\\|$/#]*+\](?![(\[:])")
_TEXT = re.compile(r"[^\W\d_xX]")
"""What cannot be among the marks of a list or a task."""
_AUTOLINK = re.compile(r"<([^\s<>]++)>")
_SENTENCE = re.compile(r"""[ \t]++[\w*"'-]++[.,]?[ \t]++[^\s"'(]""")
# What follows a definition's destination. For marked, a title left open can run on into a code block and end there.
_ENDS_WELL = re.compile(r"""(?![^ \t])(?![ \t]++(?:"(?>\\"|[^"])*+|'[^']*+|\([^()]*+)\Z)""")
_FOOTNOTE = re.compile(
    rf"""[ \t]++(?:\[(?!\^)[^ \t]*+|[*_"“]{{0,2}}+(?![0-9]++[.)])[^\W_][\w*"'-]*+[.,]?){_ENDS_WELL.pattern}"""
)


@dataclass(slots=True)
class Paragraph:
    doubt: bool = False
    """Renderers may differ on which backticks pair, so no span is taken for code."""
    raw: bool = False
    """It may be an HTML block."""
    dollar: bool = False
    """Maths may be open, and could end inside a span."""
    label: str | None = None
    """A definition's label may be open: a `plain` one, a `footnote`, or an `odd` one."""
    link_text: bool = False
    """The last `[` is sure to open a link, if a destination follows."""


class Inline:
    def __init__(self, shown: ShownLinks, words: Words, *, contained: bool) -> None:
        self._shown, self._words, self._contained = shown, words, contained
        self._raw_tag = self._has_defined = self._has_reference = False
        self.unclosed: Counter[str] = Counter()
        """In a contained reply, the elements that are open."""
        self.in_html = False
        """Whether a block of raw HTML may be open. A blank line ends it."""
        self.mid_line = False
        """Whether the line has had text, after which no definition starts. `Blocks` resets it."""
        self.paragraph = Paragraph()
        self.defines = False
        """Whether a definition or a footnote was left in. `Blocks` resets it."""

    def new_paragraph(self) -> None:
        self.paragraph = Paragraph()
        self._words.in_table = False

    def read(self, cursor: Cursor) -> None:
        """Reads to the end of the line, or of what has arrived."""
        text = cursor.text
        while mark := _MARK.search(text, cursor.at, cursor.end):
            if mark.start() > cursor.at:
                self._text(cursor, mark.start())
            cursor.at = self._step(cursor, mark)
        self._text(cursor, cursor.end)

    def _text(self, cursor: Cursor, end: int) -> None:
        self._words.prose(text := cursor.text[cursor.at : end])
        self.mid_line = self.mid_line or bool(_TEXT.search(text))
        cursor.at = end

    def _step(self, cursor: Cursor, mark: re.Match[str]) -> int:
        """Writes out what starts at a mark, and returns where that ends."""
        found, paragraph = mark[0], self.paragraph
        if found[0] == "`":
            return self._span(cursor, mark)
        if found[-1] == "<":
            return self._angle(cursor, mark)
        if found[-1] == "]":
            return self._close(cursor, mark)
        if found == "![":
            return self._image(cursor, mark.start())
        if found == "[":
            self._open(cursor, mark.start())
        elif found in ("$", "|"):
            paragraph.dollar |= found == "$"
            paragraph.link_text = False
        elif found == "\\`":
            paragraph.doubt |= cursor.text.startswith("`", mark.end())
            paragraph.label = paragraph.label and "odd"
        self._words.prose(found)
        return mark.end()

    # Code.

    def _span(self, cursor: Cursor, ticks: re.Match[str]) -> int:
        paragraph = self.paragraph
        end = None if paragraph.doubt or len(ticks[0]) > _LONGEST_TICKS else self._span_end(cursor, ticks)
        paragraph.label = paragraph.label and "odd"
        if end is None:
            paragraph.doubt, paragraph.link_text = True, False
            self._words.prose(ticks[0])
            return ticks.end()
        self._words.code(cursor.text[ticks.start() : end])
        return end

    def _span_end(self, cursor: Cursor, ticks: re.Match[str]) -> int | None:
        """Where a span ends, if it does on this line and nothing that binds tighter could end inside it."""
        runs = _TICKS.finditer(cursor.text, ticks.end(), cursor.end)
        if not (closer := next((run for run in runs if run[0] == ticks[0]), None)):
            cursor.need_line()
            return None
        code = cursor.text[ticks.end() : closer.start()]
        if (self.paragraph.dollar and "$" in code) or (self.paragraph.label and "]:" in code):
            return None
        return None if _PIPE.search(code) and self._may_be_row(cursor) else closer.end()

    def _may_be_row(self, cursor: Cursor) -> bool:
        """A table is cut into cells before its spans are found, and only the next line shows a header for one."""
        if self._words.in_table:
            return True
        cursor.need_line()
        row = _ROW_SO_FAR.match(cursor.text, cursor.next_line, cursor.next_line + 256)
        assert row
        if len(row[0]) == 256:
            return True
        if row.end() == len(cursor.text):
            cursor.need_more()
        return cursor.text[row.end() : row.end() + 1] in "\r\n" and "-" in row[0]

    # HTML and autolinks.

    def _angle(self, cursor: Cursor, mark: re.Match[str]) -> int:
        at, text = mark.end() - 1, cursor.text
        if mark[0] == "<":
            if elements.is_unfinished(text, at):
                cursor.need_more()
            if tag := elements.harmless(text, at, self._words.place):
                return self._tag(cursor, at, tag)
            if (link := _AUTOLINK.match(text, at)) and not self.paragraph.raw and (kept := self._autolink(link[1])):
                self.paragraph.link_text = False
                self.paragraph.dollar |= "$" in kept
                self._words.verbatim(kept, ends_link=True)
                return self._after_link(cursor, link.end(), sure=not self.paragraph.doubt)
        raw = self.paragraph.raw or self._raw_tag
        is_stray = self.in_html and not (raw or self._contained) and tags.is_stray(cursor, at)
        opens = not is_stray and tags.could_open(cursor, at, raw=raw or self.in_html)
        self._words.prose("&lt;" if opens else mark[0])
        return mark.end()

    def _tag(self, cursor: Cursor, at: int, tag: elements.Tag) -> int:
        name = tag.name.lower()
        if self._contained and name not in ("br", "hr"):  # these two hold nothing
            if tag.is_html or self._is_only_mentioned(cursor, at, tag):
                self._words.prose("&lt;")
                return at + 1
            self.unclosed[tag.name] = max(0, self.unclosed[tag.name] + tag.depth)
        self._raw_tag |= name in ("code", "kbd")  # after these two, marked stops escaping text
        self.paragraph.link_text &= "[" not in tag.text
        self._words.verbatim(tag.text, ends_link=True)
        return at + len(tag.text)

    def _is_only_mentioned(self, cursor: Cursor, at: int, tag: elements.Tag) -> bool:
        """Whether it is like `List<String>` or `<your name>` in a sentence, which nothing will close."""
        if tag.depth <= 0 or not self.mid_line:
            return False
        cursor.need_line()
        rest = cursor.text[at + len(tag.text) : min(cursor.end, at + elements.REACH)]
        return f"</{tag.name}>" not in rest and (bool(rest.strip()) or cursor.before(at).isalnum())

    def _autolink(self, text: str) -> str | None:
        if ADDRESS.fullmatch(text):
            return f"<{text}>" if text.isascii() and defang(text) == text else None
        destination = self._shown.destination(text) if ":" in text else None
        return destination and f"<{destination}>"

    def starts_with_autolink(self, cursor: Cursor, at: int) -> bool:
        link = _AUTOLINK.match(cursor.text, at)
        return bool(link and self._autolink(link[1]))

    # Links and images.

    def _open(self, cursor: Cursor, at: int) -> None:
        paragraph, before = self.paragraph, cursor.before(at)
        is_note = cursor.text.startswith("^", at + 1)
        paragraph.link_text = not (paragraph.doubt or is_note or before == "]" or self._words.has_slash)
        if self.mid_line and not (self.defines or self._words.has_slash):  # in a link's fragment it may be dropped
            paragraph.label = None
        elif paragraph.label:
            paragraph.label = "odd"
        elif before.isspace() or before in ">:]":
            paragraph.label = "footnote" if is_note else "plain"

    def _image(self, cursor: Cursor, at: int) -> int:
        text = cursor.text
        if not (alt := _ALT.match(text, at, cursor.end)):
            cursor.need_line()
        elif target := self._target(cursor, alt.end(), image=True):
            self.paragraph.link_text = False
            self._words.prose(f"![{alt[1]}")
            self._words.verbatim("](" + target[0])
            return self._after_link(cursor, target[1], sure=cursor.before(at) in " \n[" and not self.paragraph.doubt)
        if cursor.before(at) in " \t\r\n[|*" and not text.startswith("^", at + 2):
            return at + 1  # without its `!` it is a link, and is judged as one
        self.paragraph.link_text = False
        # `vec![1, 2]` is no image as long as nothing is defined, so from then on nothing is.
        stays = cursor.before(at).isalnum() and not self._has_defined and bool(_REFERENCE.match(text, at, cursor.end))
        self._has_reference |= stays
        self._words.prose("![" if stays else "!\\[")
        return at + 2

    def _close(self, cursor: Cursor, mark: re.Match[str]) -> int:
        paragraph, end = self.paragraph, mark.end()
        follows, escaped = cursor.text[end : end + 1], mark[0] != "]"
        if follows == "(" and not escaped and (target := self._target(cursor, end + 1)):
            self._words.verbatim("](" + target[0], ends_link=paragraph.link_text)
            end = self._after_link(cursor, target[1], sure=paragraph.link_text)
        elif follows == ":" and paragraph.label and not escaped:
            return self._definition(cursor, end + 1)
        else:
            self._words.prose(mark[0] + " " * (follows == "("))
        paragraph.link_text = False
        paragraph.label = paragraph.label if escaped else None
        return end

    def _after_link(self, cursor: Cursor, at: int, *, sure: bool) -> int:
        """A renderer that sees no link here sees a bare URL, and takes what is glued on into it."""
        if (not sure or self._shown.previews) and not ends_link(cursor.text, at):
            self._words.prose(" ")
        return at

    def _destination(self, cursor: Cursor, at: int, *, image: bool = False) -> tuple[str, int] | None:
        """A destination that may stay, with the blanks before it, and where it ends."""
        text, start = cursor.text, _skip_blanks(cursor, at)
        if not _COULD_BE_SHOWN.match(text, start):
            return None
        parsed = parseLinkDestination(text, start, cursor.end)
        if not parsed.ok:
            cursor.need_line()
            return None
        is_anchor = _ANCHOR.fullmatch(parsed.str) and not image
        escaped = "\\" in text[start : parsed.pos]
        if not (url := parsed.str if is_anchor else self._shown.destination(parsed.str, image=image, escaped=escaped)):
            return None
        self.paragraph.dollar |= "$" in url
        return text[at:start] + (f"<{url}>" if text[start] == "<" and not is_anchor else url), parsed.pos

    def _target(self, cursor: Cursor, at: int, *, image: bool = False) -> tuple[str, int] | None:
        """What follows `](`, through the `)`, if it may stay; and where it ends."""
        if not (destination := self._destination(cursor, at, image=image)):
            return None
        text, (url, end) = cursor.text, destination
        close = _skip_blanks(cursor, end)
        if close > end and (title := parseLinkTitle(text, close, cursor.end)).ok:
            close = _skip_blanks(cursor, title.pos)
        if not text.startswith(")", close):
            cursor.need_line()
            return None
        rest = text[end:close]
        # A title is prose to a renderer that sees no link here.
        if _TITLE_MARKUP.search(rest) or any(defang(word, "previewed prose") != word for word in rest.split()):
            rest = ""
        return f"{url}{rest})", close + 1

    def _definition(self, cursor: Cursor, at: int) -> int:
        """After `]:`. A definition is judged where it stands, so the links that use it need no look ahead."""
        cursor.need_line()
        paragraph, text = self.paragraph, cursor.text
        # The brackets that `defang` writes must not be given a meaning.
        label = "odd" if cursor.before(at - 2) in ".:/" or cursor.before(at - 2).isspace() else paragraph.label
        label = "odd" if self._has_reference else label
        paragraph.label, paragraph.link_text = None, False
        self.defines = self._has_defined = True
        destination = self._destination(cursor, at) if label != "odd" else None
        if destination and _ENDS_WELL.match(text, destination[1], cursor.end):
            self._words.verbatim("]:" + destination[0])
            return destination[1]
        prose = _FOOTNOTE if label == "footnote" else _SENTENCE if label == "plain" else None
        self._words.prose("]:" if prose and prose.match(text, at, cursor.end) else "]\\:")
        return at


def _skip_blanks(cursor: Cursor, at: int) -> int:
    blanks = _BLANKS.match(cursor.text, at)
    assert blanks
    if blanks.end() == cursor.end:
        cursor.need_line()
    return blanks.end()
