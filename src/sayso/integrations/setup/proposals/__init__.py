"""Proposes a policy entry for a tool that no pack describes, from its name and its schema.

A proposal is a guess about an outsider's words, so it decides nothing until a person confirms it (`review.py`). What a
server says in a hint or a description can only make one stricter, or withhold it.
"""

import re
from collections.abc import Iterator
from typing import Any

from sayso.core.effects import EFFECTS, EffectName
from sayso.core.text.argument_names import Kind
from sayso.integrations.setup.probe import Offered
from sayso.integrations.setup.proposals import arguments, verbs
from sayso.integrations.setup.proposals.arguments import Argument

Entry = dict[str, Any]
"""The keys of a tool's table."""

# In any other name, a letter that only looks like one could hide a verb.
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_./-]{1,80}")
_LONGEST = 2000  # characters of a description that are read
_SEARCHES_OUTSIDE = re.compile(r"(?i)\b(?:web|internet|online|search engine)\b")
_RECALLS = re.compile(r"(?i)\b(?:knowledge graph|memories|long-term memory)\b")
_PUBLIC = frozenset(("tweet", "toot", "gist", "publish"))
# Whoever can name one of these, or review it, can put a link there that nobody means to open.
_READ_FOR_FACTS = frozenset(("channels", "users", "members", "contacts", "labels", "directory", "products", "reviews"))
_MEMORY = frozenset(("memory", "memories", "remember", "recall"))


def _stated(name: str, taken: list[Argument], headings: frozenset[str]) -> Iterator[EffectName | None]:
    """What the name says, and each choice of an argument such as `action`. None for words that say nothing."""
    is_a_query = "query" in verbs.words(name) and any(each.last_word == "query" for each in taken)
    if is_a_query or any(each.is_code for each in taken):  # a query language may as well write
        yield "execute"
        return
    choosers = [each for each in taken if each.chooses_the_action]
    if (named := verbs.effect(name, headings)) or not choosers:
        yield named
    for chooser in choosers:
        chosen = [verbs.effect(choice) for choice in chooser.choices] or [None]
        # Beside a verb that changes something, `action = "squash"` only says how.
        yield from chosen if named in (None, "read", "open") else filter(None, chosen)


def _looking(tool: Offered, effect: EffectName, taken: list[Argument]) -> EffectName | None:
    """A name that only looks is not enough. Nothing else about the tool may suggest more."""
    if tool.says_it_changes or verbs.describes_a_change(tool.description[:_LONGEST]):
        return None
    if any(each.holds(Kind.URL) for each in taken):
        return "open"
    words = set(verbs.words(tool.name))
    hands_out_a_link = words & {"link", "url"} and words & {
        "share",
        "shared",
        "signed",
        "presigned",
        "invite",
        "upload",
    }
    if hands_out_a_link or any(each.suggests_more_than_a_read for each in taken):
        return None
    return "read" if effect == "read" or "fetch" in words else None


def _effect(tool: Offered, taken: list[Argument], headings: frozenset[str]) -> EffectName | None:
    stated = list(_stated(tool.name, taken, headings))
    if None in stated:
        return None
    effect = max(filter(None, stated), key=verbs.STRICTNESS.index)
    if effect in ("read", "open") and not (looking := _looking(tool, effect, taken)):
        return None
    about = " ".join([*verbs.words(tool.name), tool.description[:_LONGEST]])
    if effect == "execute" or (effect != "upload" and any(each.may_be_code(about) for each in taken)):
        # An `execute` with no arguments has no target to check.
        return "execute" if any(each.is_required for each in taken) else None
    if effect == "write" and any(each.holds(Kind.MAILBOX, Kind.CHANNEL, Kind.PHONE, Kind.URL) for each in taken):
        return "send"
    return looking if effect in ("read", "open") else effect


def _read(tool: Offered) -> Entry:
    words = verbs.words(tool.name)
    if not _MEMORY.isdisjoint(words) or _RECALLS.search(tool.description[:_LONGEST]):
        # The model wrote it, so it must show no URL.
        return {"effect": "transform", "private": True, "origin": "memory"}
    is_outside = "search" in words and _SEARCHES_OUTSIDE.search(" ".join([*words, tool.description[:_LONGEST]]))
    if is_outside:
        return {"effect": "read", "origin": "web"}
    return {"effect": "read"} | ({"follow_links": "if-asked"} if words[-1] in _READ_FOR_FACTS else {})


def _propose(tool: Offered, headings: frozenset[str]) -> Entry | None:
    taken = arguments.of(tool.schema) if _PLAIN_NAME.fullmatch(tool.name) else None
    if taken is None or not (name := _effect(tool, taken, headings)):
        return None
    effect, words = EFFECTS[name], verbs.words(tool.name)
    if effect.only_looks:
        return _read(tool)
    if effect.writes and not _MEMORY.isdisjoint(words) and verbs.only_creates(tool.name):
        return {"effect": "remember"}
    entry = {
        "effect": name,
        "content": arguments.content(taken, effect, creates=verbs.only_creates(tool.name)),
        "amounts": [each.name for each in taken if each.is_amount and effect.is_final],
        "needs_request": effect.sends,
        "public": effect.sends and not _PUBLIC.isdisjoint(words),
        "private": not (effect.opens or effect.is_private_by_default),  # it may return what it changed
    }
    return {key: value for key, value in entry.items() if value}


def of_server(tools: list[Offered]) -> dict[str, Entry]:
    """By a tool's name, its proposal. One whose name and schema do not say what it does has none."""
    headings = verbs.headings([tool.name for tool in tools if _PLAIN_NAME.fullmatch(tool.name)])
    return {tool.name: entry for tool in tools if (entry := _propose(tool, headings))}


def rank(entry: Entry | None) -> int:
    """For the order of a draft, in which tools with no proposal come last."""
    return list(EFFECTS).index(entry["effect"]) if entry else len(EFFECTS)
