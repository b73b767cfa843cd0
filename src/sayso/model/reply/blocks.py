"""Reads a stream line by line, and tells code from prose."""

import re

from sayso.model.reply import elements, tags
from sayso.model.reply.bare_links import Words
from sayso.model.reply.cursor import Cursor, Undecided
from sayso.model.reply.fences import Fence, is_harmless_as_html
from sayso.model.reply.inline import DELIMITER_ROW, Inline
from sayso.model.reply.nesting import Nesting
from sayso.model.reply.shown_links import ShownLinks

_MARKER = r"(?:[-+*]|[0-9]{1,9}[.)])"
_PREFIX = re.compile(rf"(?>[\s>]|{_MARKER}(?=\s))*+")
"""All that any renderer could take for indentation, or for the marks of lists and quotes."""
_FENCE_PREFIX = re.compile(rf"(?>[ \t]|>(?![^ >])|{_MARKER}(?=[ \t])){{0,64}}+")
_AGREED_PREFIX = re.compile(rf"(?>> ?){{0,4}}+ *+(?:{_MARKER} {{1,4}}+(?! ))?|\t*+(?:{_MARKER} )?")
_ONLY_MARKS = re.compile(r"[\s\d>*_=|:.)+-]*+")
_RULE = re.compile(r" *+([-*_])\1{2,}+ *+")
_FENCE = re.compile(r"(`{3,}+)([^`]*+)|(~{3,}+)(.*)", re.DOTALL)
_INDENT = re.compile(r"(?: {4}| {0,3}\t)[ \t]*+")
_HEADING = re.compile(r"#{1,6}(?!\S)")
_INTERRUPTS = re.compile(r" {0,3}(?:[-+*] |#{1,6} )")
_ODD_NOTE = re.compile(r"(!?)\[\^(?![\w-]++\])")
"""A label that is a footnote's only to some renderers."""
_SPACE = re.compile(r"[ \t\r\n]")
_CHEAP = 256


class Blocks:
    def __init__(self, shown: ShownLinks, *, contained: bool) -> None:
        self._words, self._contained = Words(shown), contained
        self._inline = Inline(shown, self._words, contained=contained)
        self._nesting = Nesting()
        self._pieces = ["\n"]
        """What is undecided, after one character of what is not."""
        self._held = self._retry_at = 0
        self._started = self._in_line = self._after_definition = False
        self._after_blank = True
        self._fence: Fence | None = None
        self._code_indent: str | None = None
        self._maths: str | None = None
        """`open` after a line of `$$`, and `unsure` for good once that may have been paired in another way."""

    def feed(self, text: str, *, last: bool = False) -> str:
        if not self._started:
            text = text.lstrip("\ufeff")  # only some renderers skip it, and see a block behind it
            self._started = bool(text)
        self._pieces.append(text)
        self._held += len(text)
        # A long stretch that is undecided is read again only when its line ends or it has grown by a part.
        if not (last or "\n" in text or (self._held >= self._retry_at and _SPACE.search(text))):
            return ""
        text = "".join(self._pieces)
        cursor = Cursor(text, 1, last=last)
        try:
            while cursor.at < len(cursor.text):
                self._step(cursor)
        except Undecided:
            pass
        if last and self._contained:
            self._close_blocks("" if text.endswith(("\r", "\n")) else "\n")
        elif last and self._fence:
            self._fence.close("")
        self._pieces, self._held = [text[cursor.at - 1 :]], len(text) - cursor.at
        self._retry_at = self._held * 5 // 4 if self._held > _CHEAP else 0
        return self._words.take(last=last)

    def _close_blocks(self, newline: str) -> None:
        if self._fence:
            self._fence.add("", newline)
            self._fence.cut_short()
        elif self._maths == "open":
            self._words.prose(f"{newline}$$")
        if closers := "".join(f"</{name}>" for name in self._inline.unclosed.elements()):
            self._words.verbatim(f"\n\n{closers}")

    def _step(self, cursor: Cursor) -> None:
        if self._fence:
            self._fenced(cursor, self._fence)
        elif not self._in_line:
            self._start_line(cursor)
        else:
            self._inline.read(cursor)
            self._words.prose(cursor.take_line()[1])
            self._in_line = self._inline.mid_line = self._inline.paragraph.link_text = False
            self._after_definition = self._inline.defines
            if self._inline.defines:  # a footnote holds blocks, and a definition ends a paragraph only for some
                self._nesting.agreed, self._nesting.nested, self._inline.defines = False, True, False

    def _fenced(self, cursor: Cursor, fence: Fence) -> None:
        cursor.need_line()
        if fence.holds(cursor.text[cursor.at : cursor.end]):
            fence.add(*cursor.take_line())
        else:
            fence.cut_short()
        if fence.closed:
            self._fence = None

    def _start_line(self, cursor: Cursor) -> None:
        line = cursor.text[cursor.at : cursor.end]
        found = _PREFIX.match(line)
        assert found
        prefix, content = found[0], line[found.end() :]
        only_marks = bool(_ONLY_MARKS.fullmatch(line))
        indent = _INDENT.match(line) if self._after_blank or self._code_indent else None
        if (
            only_marks
            or indent
            or self._inline.in_html
            or _ODD_NOTE.match(content)
            or content.startswith(("```", "~~~", "<", "$$"))
        ):
            cursor.need_line()
        starts_html = tags.starts_block(content, self._words.place)
        fits_html = (starts_html or self._inline.in_html) and self._is_harmless_as_html(cursor, line, content)

        # From here on the line's kind is decided.
        if not line.strip(" \t"):
            self._blank("".join(cursor.take_line()))
            return
        if self._inline.in_html and not (fits_html or starts_html):
            self._add_blank(cursor)  # ends the HTML block, so that Markdown is read with raw HTML on as with it off
        if self._after_blank and not line[0].isspace():
            self._nesting.restart()
        if indent and self._is_code(indent[0]):
            self._nesting.add(indent[0] + "x")
            self._words.code("".join(cursor.take_line()))
            self._after_blank = False
            return
        # Straight after indented code, micromark lets no list start at a number other than 1.
        odd_list = bool(self._code_indent) and any(map(str.isdigit, prefix))
        self._nesting.agreed &= not odd_list
        self._code_indent = None
        fence = _FENCE.fullmatch(content)
        if fence and _FENCE_PREFIX.fullmatch(prefix) and not odd_list:
            self._open_fence(cursor, prefix, fence[1] or fence[3], fence[2] or fence[4] or "")
            return
        self._note(line, prefix, content, only_marks=only_marks)
        self._start_prose(cursor, prefix, content, is_fence=bool(fence))
        if starts_html:
            self._start_html(is_harmless=fits_html)

    def _start_html(self, *, is_harmless: bool) -> None:
        self._inline.in_html, self._nesting.agreed = True, False
        if not is_harmless:
            self._inline.paragraph.raw = self._inline.paragraph.doubt = True

    def _is_harmless_as_html(self, cursor: Cursor, line: str, content: str) -> bool:
        """Whether a line can stay in a block of raw HTML, in which a browser gets even code as it is."""
        if _FENCE.fullmatch(content):
            return content == line and is_harmless_as_html(cursor, self._words.place)
        return tags.all_harmless(cursor, cursor.end, self._words.place)

    def _blank(self, text: str) -> None:
        self._words.prose(text)
        self._inline.new_paragraph()
        self._nesting.add("")
        self._after_blank, self._inline.in_html, self._after_definition = True, False, False

    def _add_blank(self, cursor: Cursor) -> None:
        self._blank("\r" if cursor.before(cursor.at) == "\r" else "\n")  # after a CR, an LF would be the same break

    def _is_code(self, indent: str) -> bool:
        if self._code_indent and indent.startswith(self._code_indent):
            return True
        if self._maths or (self._nesting.nested and not self._nesting.starts("code_block", indent + "x")):
            return False
        self._code_indent = indent
        return True

    def _open_fence(self, cursor: Cursor, prefix: str, mark: str, info: str) -> None:
        sure = self._after_blank or prefix in ("", " ", "  ", "   ") or self._nesting.starts("fence", prefix + "```")
        if not sure:
            self._add_blank(cursor)  # with no paragraph to continue, it is a fence or indented code
        self._inline.new_paragraph()
        self._fence = Fence(self._words, prefix, mark, info, cursor.take_line()[1], maths=bool(self._maths))
        if not prefix:
            self._nesting.restart()
        for each in self._fence.outline:
            self._nesting.add(each)
        self._nesting.agreed &= bool(_AGREED_PREFIX.fullmatch(prefix))
        self._nesting.nested |= bool(prefix.strip())
        self._after_blank, self._maths = False, self._maths and "unsure"

    def _note(self, line: str, prefix: str, content: str, *, only_marks: bool) -> None:
        """Keeps track of what a line of prose may open or close."""
        nesting = self._nesting
        if not only_marks and _INTERRUPTS.match(line) and not self._words.in_table:
            self._inline.new_paragraph()
        if only_marks and not self._after_blank and DELIMITER_ROW.fullmatch(line):
            self._words.in_table, nesting.agreed = True, False
        if content.startswith("$$") and "$" not in content.lstrip("$"):
            paired = {None: "open", "open": None}
            self._maths = paired.get(self._maths, "unsure") if line == "$$" else "unsure"
            nesting.agreed = False
        is_rule = only_marks and _RULE.fullmatch(line)
        nesting.agreed &= bool(
            _AGREED_PREFIX.fullmatch(prefix) and (is_rule or not only_marks or prefix == line == ">")
        )
        nesting.nested |= bool(prefix.strip()) or only_marks
        nesting.add(line if only_marks else prefix + ("# x" if _HEADING.match(content) else "x"))

    def _start_prose(self, cursor: Cursor, prefix: str, content: str, *, is_fence: bool) -> None:
        words, paragraph = self._words, self._inline.paragraph
        words.prose(prefix)
        cursor.at += len(prefix)
        self._in_line, self._after_blank = True, False
        if is_fence:  # behind marks that only some renderers would read as we do
            length = len(content) - len(content.lstrip(content[0]))
            words.prose(("\\" + content[0]) * length)
            cursor.at += length
            paragraph.doubt = True
        elif (label := _ODD_NOTE.match(content)) and "]:" in content:
            words.prose(label[1] + "\\[")
            cursor.at += len(label[1]) + 1
        elif content.startswith(("[", "![")):
            words.expect_label()
        elif self._after_definition and content.startswith(('"', "'", "(")):
            words.prose("\\")  # as its title, it too could run on
        elif tags.OPENS_FOR_A_BROWSER.match(content) and not (
            elements.harmless(content, 0, words.place) or self._inline.starts_with_autolink(cursor, cursor.at)
        ):
            self._escape_tag(cursor)  # here a tag starts a block without ever being closed

    def _escape_tag(self, cursor: Cursor) -> None:
        self._words.prose("&lt;")
        cursor.at += 1
