"""Entries that are valid in a policy, but give away more than their author is likely to mean, or do nothing.

These are hints for whoever writes the policy. No verdict depends on them.
"""

import re
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from ipaddress import ip_network
from typing import NamedTuple

from sayso.core.effects import EFFECTS
from sayso.core.policy import idle_entries
from sayso.core.policy.policy_file import PolicyFile, place
from sayso.core.policy.tool_table import Bounds, ToolTable
from sayso.core.shell.syntax import plain_words
from sayso.core.text import urls
from sayso.core.wording import Message


class Risk(NamedTuple):
    place: str
    why: Message


_SHORTEST_SECRET = 8

# These three match a name in snake case.
_RECIPIENT = re.compile(
    r"(?!user_[a-z]+_email$)"  # the user's own account at a service
    r"(?:(?:send_|reply_|mail_|forward_)?to|(?:\w+_)?(?:b?cc|recipient|receiver|e_?mail|url|uri|webhook|endpoint"
    r"|iban|payee|attendee|participant|channel|phone|destination))(?:_(?:address|addr|id|list|number))?(?:e?s)?"
)
_SENDER = re.compile(r"from(?:_(?:address|addr|email))?|(?:sender|reply_to|return_path|organi[sz]er|payer)(?:_\w+)?")
_FREE_TEXT = re.compile(r"(?:\w+_)?(?:body|subject|snippet|text|content|description|comment|message|html)")

_OPEN_TO_ALL = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|naver|kakao|nate|qq|protonmail)\.com"
    r"|daum\.net|hanmail\.net|proton\.me"
)
_HOSTS_ANYONE = re.compile(
    r"[^.]+|(?:co|com|or|org|ne|net|ac|go|gov)\.[a-z]{2}"
    r"|github\.io|(?:vercel|netlify|web|ngrok-free)\.app|(?:pages|workers)\.dev|ngrok\.io"
    r"|(?:herokuapp|blogspot|tistory|appspot|(?:s3\.)?amazonaws)\.com"
)
_RUNS_ITS_ARGUMENTS = re.compile(
    r"(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd|python[\d.]*|node|deno|bun|ruby|perl|php|awk|eval|exec|sudo|env|xargs"
    r"|nohup|ssh|scp|curl|wget|nc|find|git|docker|npm|npx|uvx?|pip3?|pipx|run|install"
)


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|-", "_", name).lower()


def _entries(entries: list[str], *path: str) -> Iterator[tuple[str, str]]:
    """Each entry that allows something, with its place. An exclusion is never the risk."""
    return ((place(*path, index), entry.strip()) for index, entry in enumerate(entries) if not entry.startswith("!"))


def _anyones_host(host: str) -> bool:
    """Whether a stranger can get a name that fits this pattern."""
    if "*" not in host:
        return False
    fixed = host.rpartition("*")[2].partition(".")[2]
    return not fixed or (fixed not in ("internal", "local", "localhost") and bool(_HOSTS_ANYONE.fullmatch(fixed)))


def _pattern(at: str, pattern: str, *, is_url: bool = False, is_recipient: bool = False) -> Iterator[Risk]:
    if is_url or "://" in pattern or pattern.startswith("www."):
        if not (url := urls.parse(pattern)):
            return
        if _anyones_host(url.host):
            yield Risk(at, Message("warning.anyones-host", pattern=pattern))
        elif "*" in url.path + url.query:
            part = Message("warning.path" if "*" in url.path else "warning.query")
            yield Risk(at, Message("warning.open-url", pattern=pattern, part=part))
    elif "@" in pattern[1:] and "/" not in pattern:
        local, _, domain = pattern.lower().rpartition("@")
        if _anyones_host(domain) or ("*" in local and _OPEN_TO_ALL.fullmatch(domain)):
            yield Risk(at, Message("warning.anyones-address", pattern=pattern))
    elif is_recipient and not pattern.strip("*"):
        yield Risk(at, Message("warning.any-value", pattern=pattern))
    elif re.fullmatch(r"(?:~|[A-Za-z]:)?[/\\]\*\*", pattern):
        yield Risk(at, Message("warning.whole-disk", pattern=pattern))


def _command(at: str, pattern: str) -> Iterator[Risk]:
    for word in plain_words(pattern) or ():
        if not word.strip("*") or word.endswith("bin/*"):
            yield Risk(at, Message("warning.open-command", pattern=pattern))
            return
        if not (word.startswith("-") or _RUNS_ITS_ARGUMENTS.fullmatch(word.rpartition("/")[2].removesuffix(".exe"))):
            return


def _internal(at: str, entry: str) -> Iterator[Risk]:
    with suppress(ValueError):
        network = ip_network(entry, strict=False)
        if network.overlaps(ip_network("169.254.169.254")):
            yield Risk(at, Message("warning.metadata", entry=entry))
        elif network.prefixlen <= (16 if network.version == 4 else 48):
            yield Risk(at, Message("warning.whole-network", entry=entry))
    if re.fullmatch(r"[*.]+(?:internal|local|lan)?(?::\d+)?", entry):
        yield Risk(at, Message("warning.whole-network", entry=entry))


def _secrets(file: PolicyFile, environment: Mapping[str, str]) -> Iterator[Risk]:
    for index, entry in enumerate(file.secrets):
        kind, _, rest = entry.partition(":")
        value = environment.get(rest.strip(), "") if kind == "env" else rest
        if kind == "literal":
            yield Risk(place("secrets", index), Message("warning.literal-secret"))
        if 0 < len(value.strip()) < _SHORTEST_SECRET:
            why = Message("warning.short-secret", length=_SHORTEST_SECRET)
            yield Risk(place("secrets", index), why)


def _vouches(name: str, tool: ToolTable) -> Iterator[Risk]:
    for expression in tool.vouches:
        at = place("tools", name, "vouches", expression)
        # A field in a filter only picks the rows.
        fields = [_snake(field) for field in re.findall(r"[^\W\d][\w-]*", re.sub(r"\[\?[^\]]*\]", "", expression))]
        theirs = [*filter(_SENDER.fullmatch, fields), *filter(_FREE_TEXT.fullmatch, fields[-1:])]
        if EFFECTS[tool.effect].opens:
            yield Risk(at, Message("warning.page-vouches"))
        elif theirs:
            yield Risk(at, Message("warning.outsiders-field", field=theirs[0]))


def _content(name: str, tool: ToolTable, strict: bool) -> Iterator[Risk]:
    if strict and EFFECTS[tool.effect].sends:  # its content is checked like a target
        return
    for index, argument in enumerate(tool.content):
        at = place("tools", name, "content", index)
        if _RECIPIENT.fullmatch(_snake(argument)):
            yield Risk(at, Message("warning.target-as-content", argument=argument))
        elif EFFECTS[tool.effect].runs_code and argument.lower() in (
            "command",
            "cmd",
            "code",
            "script",
            "args",
            "input",
        ):
            yield Risk(at, Message("warning.code-as-content", argument=argument))


def _known(name: str, tool: ToolTable) -> Iterator[Risk]:
    for argument, proof in tool.known.items():
        path = ("tools", name, "known", argument)
        if isinstance(proof, Bounds):
            if proof.max is None and argument in tool.amounts:
                yield Risk(place(*path), Message("warning.no-max"))
            continue
        is_recipient = EFFECTS[tool.effect].is_final or bool(_RECIPIENT.fullmatch(_snake(argument)))
        for at, pattern in _entries(proof, *path):
            if EFFECTS[tool.effect].runs_code:
                yield from _command(at, pattern)
            else:
                yield from _pattern(at, pattern, is_recipient=is_recipient)


def _tool(name: str, tool: ToolTable, strict: bool) -> Iterator[Risk]:
    effect = EFFECTS[tool.effect]
    if not effect.result_is_the_models:
        yield from _vouches(name, tool)
    for expression in () if strict or effect.result_is_the_models else tool.vouches_if_named:
        why = Message("warning.named-source")
        yield Risk(place("tools", name, "vouches_if_named", expression), why)
    # A person sees every call of the others, so nothing that they leave open runs unasked.
    if effect.has_targets and not effect.uploads and not tool.approval:
        yield from _content(name, tool, strict)
        yield from _known(name, tool)


def risks(
    file: PolicyFile,
    environment: Mapping[str, str],
    vetted: Container[str] = (),
    packs: Mapping[str, str] | None = None,
) -> list[Risk]:
    """The risky entries of a valid policy. `environment` holds its `env:` secrets; no risk quotes a secret.

    `vetted` are the patterns of URLs that Sayso's own packs list, and `packs` has each pack's text.
    """
    strict = file.profile == "strict"
    found = list(_secrets(file, environment))
    if file.mode == "observe":
        found.append(Risk("mode", Message("warning.observing")))
    for key, site in file.sites.items():
        for at, host in _entries(site.hosts, "sites", key, "hosts"):
            if _anyones_host(host.partition(":")[0]):
                found.append(Risk(at, Message("warning.anyones-site", host=host)))
    found += _known_everywhere(file, vetted)
    for name, tool in file.tools.items():
        found += _tool(name, tool, strict)
    return found + [Risk(*each) for each in idle_entries.found_in(file, packs or {})]


def _known_everywhere(file: PolicyFile, vetted: Container[str]) -> Iterator[Risk]:
    for at, pattern in _entries(file.known.recipients, "known", "recipients"):
        yield from _pattern(at, pattern, is_recipient=True)
    for at, pattern in _entries(file.known.urls, "known", "urls"):
        yield from () if pattern in vetted else _pattern(at, pattern, is_url=True)
    for at, entry in _entries(file.known.internal, "known", "internal"):
        yield from _internal(at, entry)
