"""Which links may stay in a reply, and how to write them."""

import re
from typing import TYPE_CHECKING
from urllib.parse import quote

from sayso.broker.errors import StoreError
from sayso.core.conversation import Conversation
from sayso.core.history.reply_links import Shown, who_showed
from sayso.core.text import urls
from sayso.model.reply.defang import defang

if TYPE_CHECKING:
    from sayso.broker.conversation import BrokeredConversation

_PLAIN = r"""(?>[^\s<>"`\\()\[\]|$]|(?<!!)\[\w*+\](?![(:]))"""
_NO_MARKUP = re.compile(rf"(?>{_PLAIN}|\({_PLAIN}*+\))*+")
_MARKUP = re.compile(r"""[\s<>"`\\()\[\]|$]""")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_ORIGIN = re.compile(r"(?>\w++://)?+[^/?#]*+")


def without_markup(url: str) -> str:
    """A URL that every renderer reads whole. A page can show one that has an image or a tag in it."""
    if not _NO_MARKUP.fullmatch(url):
        url = _MARKUP.sub(lambda mark: quote(mark[0]), url)
    return _ENTITY.sub("&amp;", url)


class ShownLinks:
    def __init__(self, chat: "Conversation | BrokeredConversation", *, previews: bool) -> None:
        self.previews = previews
        self._chat = chat
        self._asked: dict[str, Shown | None] = {}
        self._store_is_down = False

    def spelling(self, text: str, *, image: bool = False) -> str | None:
        """How to write the URL `text`, or None if it may not be a link; or, with `image`, may not load."""
        if text not in self._asked:
            self._asked[text] = self._ask(text)
        shown = self._asked[text]
        # A page can show one URL per letter, so the choice among them must not be what loads.
        if not shown or (image and shown.source not in ("user", "operator")):
            return None
        return None if self.previews and shown.source == "outside" else shown.spelling

    def destination(self, text: str, *, image: bool = False, escaped: bool = False) -> str | None:
        """`spelling`, for where Markdown expects a URL. One with no scheme would be relative there."""
        if not (spelling := self.spelling(text, image=image)):
            return None
        # A table or maths could cut the URL at these two. That spoils a link, but an image would turn to a reference.
        if self._asked[text] == ("user", text) and urls.SCHEME.match(text) and not (image or escaped):
            rest = text.replace("$", "x").replace("|", "x")
            if without_markup(rest) == rest:
                return text
        return without_markup(spelling if urls.SCHEME.match(spelling) else "https://" + spelling.removeprefix("//"))

    def _ask(self, text: str) -> Shown | None:
        if self._store_is_down or not (url := urls.parse(text)):
            return None
        policy = self._chat.policy
        try:
            shown = self._chat.look(lambda history: who_showed(policy, history, url))
        except StoreError:
            self._store_is_down = True  # or each link would wait for it in turn
            return None
        if not shown or policy.secrets.within(shown.spelling):
            return None
        if shown.source == "operator" and url.scheme != "mailto":
            # A renderer may end the link early, and find another in what the model put under a wildcard.
            rest = _ORIGIN.sub("x", shown.spelling, count=1)
            if defang(rest) != rest:
                return None
        if url.scheme and not urls.SCHEME.match(shown.spelling):
            return shown._replace(spelling=f"{url.scheme}://{shown.spelling}")
        return shown
