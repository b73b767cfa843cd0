"""Splits a call's arguments into targets (where it goes, what it changes) and content (what it says)."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sayso.core import sql
from sayso.core.effects import EFFECTS, Effect
from sayso.core.errors import InputError
from sayso.core.policy import UNLISTED, Policy, Tool
from sayso.core.shell.parts import Part
from sayso.core.shell.workspace import Workspace
from sayso.core.text import argument_names, links, mailboxes, phones, urls
from sayso.core.text.argument_names import Kind
from sayso.core.text.payload import MAX_ARGUMENTS, Scalar, leaves, read_arguments
from sayso.core.text.values import ADDRESS, canonical, figure, number
from sayso.core.wording import Message, message_of

Path = tuple[str | int, ...]


_URL_ARGUMENT = re.compile(r"(?:^|[_-]|(?<=[a-z])(?=[A-Z]))(?i:url|uri|href|link|endpoint|webhook)s?$")
_PLAIN_URL = re.compile(
    r"[\x00-\x20]*+(?:[a-z][a-z0-9+.\t\r\n-]{1,31}:[/\\]|www\.|(?:https?|file|data|javascript|blob|about):\S)",
    re.IGNORECASE,
)
_URL_FIELDS = ("url", "uri", "href", "link")
_DISPLAY_NAMES = ("name", "displayName", "display_name")
_ADDRESS_FIELDS = ("address", "email", "emailAddress", "email_address", "mail")


@dataclass(slots=True)
class Target:
    argument: str
    path: Path | None
    """Its place in the arguments; None if it is only part of a string, or a key, and so cannot be rewritten."""
    value: Scalar
    keys: tuple[str, ...]
    """The canonical forms under which a source may have named it."""
    is_url: bool = False
    url: urls.Url | None = None
    """None for a URL that does not parse."""
    is_content: bool = False
    """Content that the strict profile treats as a target."""
    kind: Kind = Kind.UNKNOWN
    is_key: bool = False
    """Whether it is an object's key. The tool's schema may yet show that to be the name of a field."""
    is_phone: bool = False
    stand_in: str | None = None
    """For a `name` beside an address, that address. It takes the name's place unless the name is proven."""
    reached_by: str | None = None
    """For a recipient who is not in the arguments, the id there that stands for them."""


@dataclass(frozen=True, slots=True)
class Record:
    """What a host knows of an id."""

    names: Sequence[str] = ()
    """What people call it, such as `#eng`."""
    reaches: Sequence[str] = ()
    """Whom a send to it reaches."""
    public: bool | None = None
    """Whether anyone can read it. None if that is not known."""


Resolver = Callable[[str, str], Record | None]
"""Takes the name of an argument, and the id in it."""


@dataclass(slots=True)
class Call:
    name: str
    tool: Tool
    arguments: dict[str, Any] = field(default_factory=dict)
    text: str = ""
    """Every value and key in the arguments."""
    targets: list[Target] = field(default_factory=list)
    invalid: Message | None = None
    """Why the arguments could not be read."""
    without_names: dict[Path, str] = field(default_factory=dict)
    """What to dispatch at each place where the model wrote a display name that the tool could read as more."""
    workspace: Workspace | None = None
    """What the host knows of where it will run."""
    parts: Sequence[Part] | None = None
    """What its command line does, once `part_calls.parts` has read that."""
    part: Part | None = None
    """For a call that was made of one part of a command line, that part."""
    resolved: dict[tuple[str, str], Record] = field(default_factory=dict)
    """What the host knows of the ids in it, by argument and id."""
    has_resolver: bool = False

    def content(self) -> list[Any]:
        """The arguments that are not targets."""
        everything, names = not self.tool.effect.has_targets, self.tool.content
        return [value for name, value in self.arguments.items() if everything or name in names]


def is_link(text: str) -> bool:
    """Whether a value starts with a link, with or without a scheme."""
    return any(start == 0 or text[:start] == "//" for start, _ in links.spans(text[:300].partition(" ")[0]))


def reads_as_url(text: str, name: str, effect: Effect) -> bool:
    if _PLAIN_URL.match(text):
        return True
    if not effect.requests_urls:
        return False
    if _URL_ARGUMENT.search(name[-16:]):
        return effect.opens or urls.parse(text) is not None
    # Under any other name, `jane.li` is a person or a file. With a port or a path it is a place.
    return ("/" in text or ":" in text) and is_link(text)


def url_target(argument: str, path: Path | None, text: str) -> Target:
    url = urls.parse(text)
    return Target(argument, path, text, url.keys if url and not urls.flaw(text) else (), is_url=True, url=url)


def _nearest_name(path: Path) -> str:
    """Every path starts with an argument's name."""
    return path[-1] if isinstance(path[-1], str) else _nearest_name(path[:-1])


class _TargetFinder:
    """Every part of a target argument becomes a target, unless it is known to be inert or is dropped."""

    def __init__(self, policy: Policy, call: Call) -> None:
        self._call, self._tool = call, call.tool
        self._policy = policy

    def walk(self, path: Path, value: Any) -> list[Target]:
        found: list[Target] = []
        if isinstance(value, dict):
            for key, item in value.items():
                found += self._key(path, key)
                if key in _DISPLAY_NAMES and (address := self._address_beside((*path, key), item, value)):
                    found += self._display_name((*path, key), item, address)
                else:
                    found += self.walk((*path, key), item)
        elif isinstance(value, list):
            for index, item in enumerate(value):
                found += self.walk((*path, index), item)
        elif value is not None and value is not False and value != "":
            return self._scalar(path, value)
        return found

    def _kind(self, path: Path) -> Kind:
        tool, kind = self._tool, argument_names.named_by(path)
        if path[0] in tool.amounts:
            return Kind.AMOUNT
        if tool.origin == "file":
            return Kind.PATH
        if tool.amounts and kind in (Kind.MAILBOX, Kind.PERSON):  # a payment's `to`
            return Kind.ACCOUNT
        return kind or (Kind.WORDS if tool.effect.writes or tool.effect.sends else Kind.UNKNOWN)

    def _key(self, path: Path, key: str) -> Iterator[Target]:
        """`{"mallory": "editor"}` names its target in a key. What an `open` is given may all end up in its URL."""
        if self._tool.effect.opens:
            is_field = key in _URL_FIELDS
        else:
            is_field = argument_names.is_field_name(key, path, self._kind(path), strict=self._policy.strict)
        if not is_field:
            for target in self._scalar(path, key, is_key=True):
                target.path, target.is_key = None, True
                yield target

    def _takes_names(self, path: Path) -> bool:
        """Whether `Ana <a@x.example>` means an address here. In a path, a URL or a query, the name is the value."""
        kind = argument_names.named_by(path)
        if kind in (Kind.MAILBOX, Kind.PERSON):
            return True
        return self._tool.effect.sends and kind not in (Kind.URL, Kind.PATH)

    def _address_beside(self, path: Path, name: object, holder: dict[str, Any]) -> str | None:
        """For `{"name": …, "address": …}`: the address, if the name is a display name for it."""
        if not (isinstance(name, str) and self._takes_names(path)):
            return None
        if "@" in name or not name.isprintable() or reads_as_url(name, "", self._tool.effect):
            return None
        beside = (holder.get(key) for key in _ADDRESS_FIELDS)
        return next((each for each in beside if isinstance(each, str) and ADDRESS.fullmatch(each)), None)

    def _display_name(self, path: Path, name: str, address: str) -> Iterator[Target]:
        is_inert = argument_names.named_by(path) is Kind.MAILBOX and mailboxes.is_plain_name(name)
        if name and not is_inert:
            yield Target(str(path[0]), path, name, (canonical(name),), kind=Kind.PERSON, stand_in=address)

    def _addresses(self, path: Path, text: str, *, is_key: bool) -> list[str]:
        """The addresses that a string stands for, if it stands for nothing else."""
        if "@" not in text:
            return []
        kind, effect = argument_names.named_by(path), self._tool.effect
        if kind is Kind.PATH or (kind is Kind.URL and not text.startswith("mailto:")):
            return []
        if ADDRESS.fullmatch(text):
            return [text]
        if not (found := mailboxes.read(text)):
            return []
        # Outside a send, `to` may be where a file is moved to.
        is_mail_header = kind is Kind.MAILBOX and (effect.sends or path[-1] not in ("to", "from"))
        if found.is_plain and (is_mail_header or not found.has_names):
            return found.addresses
        can_be_dropped = self._takes_names(path) and (found.is_plain or is_mail_header)
        if is_key or not can_be_dropped or reads_as_url(text, "", effect):
            return []
        self._call.without_names[path] = ", ".join(found.addresses)
        return found.addresses

    def _scalar(self, path: Path, value: Scalar, *, is_key: bool = False) -> list[Target]:
        argument, effect, kind = str(path[0]), self._tool.effect, self._kind(path)
        if value is True:  # no word of the user's can vouch for a switch
            return [Target(argument, path, value, ())]
        if effect.runs_code:  # a command is one whole, and is never rewritten
            return [Target(argument, None, value, (canonical(value),))]
        if isinstance(value, str):
            is_url = reads_as_url(value, _nearest_name(path), effect)
            if not (is_url and effect.opens) and (found := self._addresses(path, value, is_key=is_key)):
                place = path if found == [value] else None
                return [Target(argument, place, address, (canonical(address),), kind=kind) for address in found]
            if is_url:
                return [url_target(argument, path, value)]
        key = canonical(value)
        if kind is Kind.AMOUNT and (amount := number(key)) is not None:
            cents = f"{amount:.2f}"  # as a record may have it
            keys = (figure(amount), cents) if number(cents) == amount else (figure(amount),)
            return [Target(argument, path, value, keys, kind=kind)]
        may_be_phone = kind in (Kind.PHONE, Kind.MAILBOX) or (effect.sends and kind in (Kind.PERSON, Kind.WORDS))
        numbers = phones.forms(key, self._policy.phone_regions) if may_be_phone else ()
        return [Target(argument, path, value, numbers or (key,), kind=kind, is_phone=bool(numbers))]


def said_in(value: Any) -> Iterator[Scalar]:
    """All that content says: its values, and its keys that are no field's name."""
    if isinstance(value, dict):
        yield from (key for key in value if not argument_names.is_field_name(key, [""], Kind.WORDS, strict=True))
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from said_in(item)
    elif value is not None and value is not False and value != "":
        yield value


def _targets(policy: Policy, call: Call) -> list[Target]:
    tool, finder = call.tool, _TargetFinder(policy, call)
    found: list[Target] = []
    for name, value in call.arguments.items():
        if name not in tool.content:
            found += finder.walk((name,), value)
        elif policy.strict and tool.effect.sends:
            for part in said_in(value):
                found.append(Target(name, None, part, () if part is True else (canonical(part),), is_content=True))
    if tool.effect.opens and not any(target.is_url for target in found):
        # Its URL is under a name that we do not know, and has no scheme.
        for index, target in enumerate(found):
            if target.path and isinstance(target.value, str) and urls.parse(target.value):
                found[index] = url_target(target.argument, target.path, target.value)
    return found


def _for_its_sql(tool: Tool, arguments: dict[str, Any]) -> Tool:
    """A query is a read. The model can select any value that it likes, so the result holds no record."""
    given = arguments.get(tool.sql or "")
    texts = given if isinstance(given, list) else [given]
    others = (name for name in arguments if name != tool.sql and name not in tool.content)
    values = ((tool.known.get(name), value) for name in others for value in leaves(arguments[name]))
    is_all_known = all(known and known.match(value) for known, value in values)
    if not (is_all_known and all(isinstance(text, str) for text in texts) and sql.only_reads(*map(str, texts))):
        return tool
    return replace(tool, effect=EFFECTS["read"], vouches=(), vouches_if_named=(), records=())


def read_call(policy: Policy, name: str, arguments: object) -> Call:
    tool = policy.tools.get(name, UNLISTED)
    try:
        copy, texts = read_arguments(arguments)
    except InputError as error:
        # The model wrote this text all the same, and a tool's error may quote it.
        text = arguments if isinstance(arguments, str) and len(arguments) <= MAX_ARGUMENTS else ""
        return Call(name, tool, text=text, invalid=Message("call.unreadable", problem=message_of(error)))
    tool = _for_its_sql(tool, copy) if tool.sql else tool
    call = Call(name, tool, copy, "\n".join(texts))
    if tool.effect.has_targets:
        call.targets = _targets(policy, call)
    return call


def resolve_ids(call: Call, resolver: Resolver | None) -> Call:
    if resolver is None:
        return call
    call.has_resolver = True
    ids = (each for each in call.targets if not (each.is_content or each.is_url or each.value is True))
    for argument, id in dict.fromkeys((each.argument, str(each.value)) for each in ids):
        if (record := resolver(argument, id)) is None:
            continue
        if not isinstance(record, Record) or isinstance(record.names, str) or isinstance(record.reaches, str):
            raise InputError("`resolve` must return None, or a `Record` whose `names` and `reaches` are lists")
        call.resolved[argument, id] = record
    return call
