"""Finds URLs in prose, HTML, Markdown and JSON. Every scan is linear: the text is an outsider's."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse, islice, product

from ada_url import join_url

from sayso.core.errors import InputError
from sayso.core.text import particles, urls
from sayso.core.text.payload import MAX_RESULT, MIB

# Without a scheme, `www.` or a path, only the ending tells a host from a file name. Endings that are mostly
# file extensions (md, py, sh, zip) or everyday words are left out. So a full list, such as linkify-it's, will not do:
# it makes hosts of `main.rs`, `user.name` and `config.properties`.
_DOMAINS = (
    "com org net edu gov mil int info biz io co ai app dev me tv xyz top site online shop store tech cloud link click "
    "live club blog page news wiki work win vip pro icu fun space website email example "
    "kr jp cn tw hk sg vn th ph my au nz us ca mx br ar cl uk eu de fr it es pt nl be ch at se no dk fi ie cz hu gr ro "
    "ua ru su by kz tr il ir za ng ke in ly gg to tk ga cf gq ws pw fm im is la li nu"
)
_TOP_LEVEL = frozenset(
    "".join(letters) for name in _DOMAINS.split() for letters in product(*zip(name, name.upper(), strict=True))
) - {"It", "In", "Is", "To", "No", "My", "At", "Be", "By"}  # in any case, but for a sentence glued on: "Done.It works"
_EXTENSIONS = frozenset(("js", "ts", "py", "md", "txt", "json", "csv", "pdf", "git", "html", "yaml", "toml"))

_START = re.compile(
    r"(?P<scheme>[Hh][Tt][Tt][Pp][Ss]?:[/\\]*+(?=[^\s/\\])|(?<![A-Za-z0-9])[A-Za-z][A-Za-z0-9]{1,15}+://)"
    r"|(?<![\w.@-])(?=[\w.-]*?\w\.\w|localhost[:/])(?![\w.-]*?[Hh][Tt][Tt][Pp][Ss]?:)(?P<host>[\w.-]++)"
)
_HOST = re.compile(r"(?>[.-]++|[가-힣]++(?=[A-Za-z0-9]))?+((?:[\w-]++\.)+([A-Za-z0-9-]++)|localhost)")
_IPV4 = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}")
_PORT_OR_PATH = re.compile(r":[0-9]{2,5}(?:\b|(?=[가-힣]))|/|\?\w+=")
_ENDS = r"""\s<>"`\x00-\x1f、。，「」『』“”‘’（）【】…"""
_NEXT = r"(?![,;|]https?://)"
# What comes just before a link says what closes it.
_BODY = {
    "": re.compile(rf"(?>[^{_ENDS},;|]++|{_NEXT}[,;|])*+"),
    "(": re.compile(rf"(?>[^{_ENDS}()]++|\([^{_ENDS}()]*+\))*+"),
    "[": re.compile(rf"(?>[^{_ENDS}\[\]]++|\[[^{_ENDS}\[\]]*+\])*+"),
    "'": re.compile(rf"[^{_ENDS}']*+"),
    "|": re.compile(rf"[^{_ENDS}|]*+"),
}
_OPENERS = {")": "(", "]": "[", "}": "{"}
_PUNCTUATION = ".,;:!?'*_~|\\"
_GLUED_KOREAN = re.compile(r"(?<=[A-Za-z0-9)—])[가-힣]++$|[ㄱ-ㅣ]++$|(?<![^\w/])[^\w\x00-\x7f]++$")
_GLUED_SENTENCE = re.compile(  # "x.Then", "x's", "x—it", "x(공지)"
    r"[.,'—(](?:(?<=[a-z0-9/][.,])[A-Z][a-z]++|(?<=')s|(?<=—)[\w']++|(?<=[^_]\()[가-힣]++\))$"
)
_ANY_HOST = re.compile(r"(?:(?i:https?)://|(?<![\w-]))[\w-]++(?>\.[\w-]++)++")
_CLOSER = re.compile(r"['()\[\]|]")
_NOT_URL_SYNTAX = re.compile(r"[^\w./:?=&%#@+~\\-]")
# A word that is one plain link, bare or in Markdown's or HTML's brackets, with no room for another around it.
_ONE_PLAIN_LINK = re.compile(rf'(?:[^.:("]*+(?:(\()|(")))?({urls.PLAIN})(?(1)\)[^.:]*+[.:]?|(?(2)"[^.:]*+[.:]?))')
_PLAIN_PATH = re.compile(rf"(?!//){urls.PLAIN_PATH}")
_LABELLED = re.compile(r"<([a-z]{2,16}://[^\s<>|]++)\|")
_LINK_OR_ESCAPE = re.compile(r"[.:&\\]\S")
_MAX_NESTED = 8  # links inside one link of the model's that count as its own too, since a tool could echo one alone
_MAX_ENDINGS = 10

_ENTITY = re.compile(r"(&(?:#[0-9]{1,7};?|#[Xx][0-9A-Fa-f]{1,6};?|[A-Za-z]{2,8};))")
_unescape = lru_cache(maxsize=1024)(html.unescape)
_ESCAPE = re.compile(r"""\\{1,8}(?:u([0-9A-Fa-f]{4})|([/"'])|[nrt])""")
_REFERENCES = (
    re.compile(  # HTML
        r"""=(?i:(?<=href=)|(?<=src=)|(?<=action=)|(?<=href\s=))\s{0,4}(?:"([^"<>]*+)"|'([^'<>]*+)'|([^\s"'<>]++))"""
    ),
    re.compile(r"\](?:\(\s{0,4}<?((?>[^\s()<>\]]++|\([^\s()\]]*+\))++)|: {1,4}<?([./][^\s>]*+))"),  # Markdown
    re.compile(r'": ?"(/[^\s"]*+)"'),  # JSON
)


def decode_entities(text: str) -> str:
    # Only the forms that end in `;`: in a query, `&copy=1` is a parameter.
    if "&" not in text:
        return text
    pieces = _ENTITY.split(text)
    pieces[1::2] = map(_unescape, pieces[1::2])
    return "".join(pieces)


def decode(text: str) -> str:
    """Text with its JSON and HTML escapes undone."""
    if "\\" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[2] or "\n", text)
    return decode_entities(text)


def _bare_host(word: str, start: int, end: int) -> int | None:
    """Where a link with no scheme starts in `word[start:end]`, if that is a host."""
    match = _HOST.match(word, start, end)
    if not match or word[end : end + 1] == "@":
        return None
    host, ending = match[1], match[2] or ""
    if host[:4].lower() == "www." or ending in _TOP_LEVEL or word[max(0, start - 2) : start] == "//":
        return match.start(1)
    plausible = host == "localhost" or _IPV4.fullmatch(host) or (ending[1:].isalpha() and ending not in _EXTENSIONS)
    return match.start(1) if plausible and _PORT_OR_PATH.match(word, match.end()) else None


def spans(word: str) -> Iterator[tuple[int, int]]:
    """Where each link starts in a run of text with no spaces, and the latest that it can end."""
    at = 0
    while match := _START.search(word, at):
        start, at = match.span()
        if match["host"]:
            # One slash before it makes it a file in a folder.
            in_path = start > 1 and word[start - 1] == "/" and word[start - 2] != "/"
            if in_path or (found := _bare_host(word, start, at)) is None:
                continue
            start = found
        body = _BODY.get(word[start - 1] if start else "", _BODY[""]).match(word, at)
        at = body.end() if body else at
        yield start, at


def among(words: Iterable[str]) -> Iterator[str]:
    """Each link in these words, at its longest."""
    for word in words:
        if "." in (inner := word[:-1]) or ":" in inner:
            for start, end in spans(word):
                yield word[start:end]


def may_be_in(text: str) -> bool:
    """False for text that holds no link, even after `decode`. That is far quicker to tell than `find`."""
    return _LINK_OR_ESCAPE.search(text) is not None


def find(text: str) -> Iterator[str]:
    return among(dict.fromkeys(filterfalse(str.isalpha, text.split())))


def labelled(text: str) -> list[str]:
    """The links that Slack writes as `<url|label>`.

    Only for text that shows a link. In what the model sends, a reader other than Slack takes the label for more URL.
    """
    return _LABELLED.findall(text) if "|" in text else []


def conceivable(text: str) -> Iterator[str]:
    """Each link that a tool could make of this text by quoting it, giving it a scheme, or repeating a part of it."""
    for word in {word for word in text.split() if "." in word[:-1]}:
        for body in _BODY.values() if _CLOSER.search(word) else [_BODY[""]]:
            at = 0
            while host := _ANY_HOST.search(word, at):
                rest = body.match(word, host.end())
                start, at = host.start(), rest.end() if rest else host.end()
                if word[start - 1 : start] == "@" and not _PORT_OR_PATH.match(word, host.end()):
                    continue  # the domain of an address
                yield word[start:at]
                yield word[start:at].rstrip(_PUNCTUATION)
                for inner in islice(_ANY_HOST.finditer(word, host.end(), at), _MAX_NESTED):
                    # At the end of a path, `socket.io` is a file.
                    if word[inner.start() - 1] != "/" or "/" in inner[0] or _PORT_OR_PATH.match(word, inner.end()):
                        yield word[inner.start() : at]
                        yield word[inner.start() : at].partition("&")[0]


def hides_another(link: str) -> bool:
    """Whether a mail or Markdown reader could end this link early, and find another in the rest."""
    rest = " ".join(_NOT_URL_SYNTAX.split(link)[1:])
    return bool(re.search("(?i)https?:|//", rest) or any(find(rest)))


def endings(link: str, *, loose: bool = True) -> list[str]:
    """Each plausible ending of a link, shortest first.

    A `loose` reading also sheds a word or symbol that is glued on. That is right for text that shows a link, and
    wrong for text that the model sends, where the word could be the leak.
    """
    found = [link]
    while len(found) < _MAX_ENDINGS and len(link) > 1:
        last = link[-1]
        if last in _PUNCTUATION or (last in _OPENERS and link.count(last) > link.count(_OPENERS[last])):
            link = link[:-1]
        elif last.isascii():
            if not (loose and (sentence := _GLUED_SENTENCE.search(link, max(0, len(link) - 32)))):
                break
            link = link[: sentence.start()]
        elif stem := particles.shed(link):
            link = stem
        elif loose and (glued := _GLUED_KOREAN.search(link, max(0, len(link) - 32))):
            link = link[: glued.start()]
        else:
            break
        found.append(link)
    return found[::-1]


def readings(found: Iterable[str]) -> Iterator[urls.Url]:
    """Each URL that these links could be."""
    for link in found:
        for ending in endings(link):
            if url := urls.parse(ending):
                yield url


def shown_in(words: Iterable[str]) -> list[urls.Url]:
    """Each reading, with no flaw, of the links in these words. The commonest shape takes one match, for speed."""
    found: list[urls.Url] = []
    for word in words:
        if "." not in word and ":" not in word:
            continue
        if "localhost" not in word and (plain := _ONE_PLAIN_LINK.fullmatch(word)):
            _, _, link, scheme, host, path, query = plain.groups("")
            if link[-1] not in _PUNCTUATION and (link.islower() or len(endings(link)) == 1):
                found.append(urls.Url(link, link, scheme, host, path.removesuffix("/"), query))
                continue
        if may_be_in(word):
            found += [url for url in readings([*among([word]), *labelled(word)]) if not urls.flaw(url.text)]
    return found


def references(text: str) -> list[str]:
    """The links of a page that `find` may miss: relative ones, and those with a space."""
    return ["".join(groups).strip() for pattern in _REFERENCES for groups in pattern.findall(text)]


def resolve(found: Iterable[str], base: str) -> list[urls.Url]:
    """The URLs that `references` stand for on the page at `base`.

    Raises:
        InputError: written out, they are larger than a result may be.
    """
    relative = [each for each in dict.fromkeys(found) if " " in each or not each.startswith(("https://", "http://"))]
    if not relative:
        return []
    if len(base) * len(relative) + sum(map(len, relative)) > MAX_RESULT:
        raise InputError(f"full of relative links that resolve to more than the limit of {MAX_RESULT // MIB} MiB")
    page = urls.PLAIN_URL.fullmatch(base)
    root, scheme, host = (base[: page.end(2)], page[1], page[2]) if page else ("", "", "")
    resolved = []
    for reference in relative:
        if page and (plain := _PLAIN_PATH.fullmatch(reference)):
            link, (path, query) = root + reference, plain.groups("")
            resolved.append(urls.Url(link, link, scheme, host, path.removesuffix("/"), query))
        elif url := _joined(base, reference):
            resolved.append(url)
    return resolved


def _joined(base: str, reference: str) -> urls.Url | None:
    if len(reference) > 8192 and not reference.isascii():  # it could be all host, and IDNA is not linear
        return None
    try:
        return urls.parse(join_url(base, reference))
    except ValueError:
        return None
