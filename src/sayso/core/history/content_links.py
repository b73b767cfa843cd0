"""The links in what a call says, and whether someone other than the model gave each one."""

from collections.abc import Iterator
from contextlib import suppress

from sayso.core.calls import Call
from sayso.core.errors import InputError
from sayso.core.history import History
from sayso.core.history.facts import OPENED, RECORD_LINK, Origin
from sayso.core.history.scope import in_manuscript
from sayso.core.policy import Policy
from sayso.core.text import links, payload, urls


def _in_content(call: Call) -> dict[str, None]:
    """Each link once, in order."""
    found: dict[str, None] = {}
    for value in filter(links.may_be_in, payload.strings(call.content())):
        texts = [value]
        if value.lstrip()[:1] in ("{", "[", '"'):  # a JSON body reaches its reader decoded
            with suppress(ValueError, InputError):
                texts = list(payload.strings(payload.parse_json(value)))
        for text in texts:
            found |= dict.fromkeys(links.find(links.decode_entities(text)))
    return found


def _was_given(policy: Policy, history: History, call: Call, url: urls.Url) -> bool:
    said = history.words.about(url.keys, url.text, url)
    if urls.flaw(url.text) or said.is_excluded:
        return False
    if in_manuscript(history, call, url.text):
        return True
    recorded = history.facts.get(RECORD_LINK(url.text))
    if recorded and history.came_before_planting(Origin(*recorded), url.key):
        return True
    # A fragment, and the `*` of a pattern, are the model's to fill: another link may hide there.
    if said.mentioned or history.facts.get(OPENED(url.place)):
        return url.text in said.spellings or not links.hides_another(url.text.partition("#")[2])
    is_known = policy.urls.spelling(url) or policy.recipients.spelling(url)
    return bool(is_known) and not links.hides_another(url.text)


def not_given(policy: Policy, history: History, call: Call) -> Iterator[str]:
    """Each link that neither the user, the policy nor a record gave, and that the conversation did not open."""
    for link in _in_content(call):
        readings = [url for ending in links.endings(link, loose=False) if (url := urls.parse(ending))]
        if readings and not any(_was_given(policy, history, call, url) for url in readings):
            yield readings[0].text
        elif not readings and links.hides_another(link):
            yield link
