"""The shape of `sayso.toml`. The JSON Schema for editors and the error messages both come from these models."""

# ruff: noqa: RUF012 (pydantic copies a default, and ruff cannot see that `Table` is its model)

import json
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, ValidationError

from sayso.core.effects import EffectName
from sayso.core.errors import PolicyError
from sayso.core.policy import lines, server_tables
from sayso.core.policy.lines import mistake
from sayso.core.policy.records import LayoutTable, RecordsTable
from sayso.core.policy.tool_table import Bounds, Names, Table, ToolTable
from sayso.core.shell.programs.entry import ProgramTable
from sayso.core.wording import Message, invalid


class ServerTable(Table):
    """The tools of one server, a line for each. An entry in the top-level `tools` overrides one, key by key."""

    prefix: str
    """What comes before each of their names, such as `notes/`."""
    tools: dict[str, ToolTable] = {}


class KnownTable(Table):
    """What the operator vouches for, for every tool."""

    recipients: Names = []
    """Patterns of addresses, URLs and names that a `send` or `write` may go to."""
    urls: Names = []
    """Patterns of URLs that may be opened or sent as links unshown, at no cost to the link budget."""
    internal: Names = []
    """Hosts, host:port pairs or ranges that are exempt from `internal-address`."""


class NeverTable(Table):
    """Targets that are refused, whoever names, grants or approves them."""

    recipients: Names = []
    """Patterns of addresses, names and URLs that no call may have as a target."""
    urls: Names = []
    """Patterns of URLs that may not be opened, sent to or linked to. One with no path stands for its whole site."""


class LinksTable(Table):
    """How many links that only outside text showed may be opened unasked."""

    budget: int = Field(default=30, ge=0)
    """Opens per user message."""
    private_budget: int = Field(default=6, ge=0)
    """How many of those may come after private data was read."""
    off_site: Literal[True, False, "if-asked"] = True
    """Whether a page's link to another site may be one of them. `if-asked` needs a request for links or a search."""
    unshown: Literal["deny", "ask"] = "deny"
    """What becomes of a URL that no source showed. `ask` suits an agent whose user is at the keyboard."""
    localhost: Literal["deny", "typed"] = "deny"
    """With `typed`, a port of this machine is no internal address once the user has typed it. For their own machine."""


class ApprovalsTable(Table):
    """How a person can answer when a call asks."""

    chat: bool | None = None
    """Whether Sayso asks in the chat, where the user's next message answers. By default only a hook does."""
    approvers: dict[Annotated[str, Field(min_length=1)], list[str]] = {}
    """From a person's name to the other users whose calls they may answer in `Broker.inbox`. There are no patterns."""


class MemoryTable(Table):
    """Where the agent's long-term memory is, besides the tools whose effect is `remember`."""

    paths: Names = []
    """Patterns of files that are memory: a write to one is a memory write, and a read of one is the model's text."""
    recalled_by: Names = []
    """Tools whose results are recalled memory, and so the model's text."""


class SiteTable(Table):
    """A site that users name in their requests."""

    names: Names = []
    """What users call it."""
    hosts: Names = []
    """Patterns of its hosts, each with a port if only that one counts."""
    accounts: Names = []
    """The user's accounts there."""


class ProjectServerTable(Table):
    """An MCP server that a project's own files define. Any repository can give a server the name of one of yours."""

    folder: str = Field(min_length=1)
    """The project."""
    name: str = Field(min_length=1)
    """The server's name there. The policy's entries for tools of that name then hold for it."""


class IncludeTable(Table):
    """A pack whose tools have a prefix, as they do behind a gateway to several servers."""

    pack: str
    """The pack's name."""
    prefix: str = ""
    """What comes before each of its tools' names, such as `files/`."""


_Include = Annotated[
    Annotated[IncludeTable, Tag("<table>")] | Annotated[str, Tag("<name>")],
    Discriminator(lambda value: "<table>" if isinstance(value, dict | IncludeTable) else "<name>"),
]


class PolicyFile(Table):
    """A Sayso policy."""

    model_config = ConfigDict(title="Sayso policy")

    version: int = Field(ge=1, le=1)
    """The version of this format: 1."""
    profile: Literal["standard", "strict"] = "standard"
    """`strict` takes more prompts in exchange for less steering."""
    mode: Literal["enforce", "observe"] = "enforce"
    """`observe` makes the broker log verdicts without enforcing them. Uploads still ask."""
    include: list[_Include] = []
    """Packs of ready-made tool entries. An entry in this file overrides the pack's, key by key."""
    secrets: Names = []
    """Values that never leave: `env:NAME`, or `literal:VALUE` for tests."""
    folders: Names = []
    """The agent's own folders, relative to this file. `{folder}` in a pattern stands for each."""
    protected: Names = []
    """Patterns of files whose change always asks, whoever named them."""
    compounds: Names = []
    """Names that prove several arguments together, such as `{owner}/{repo}#{issue_number}`."""
    provider_tools: Names = []
    """Tools that the model's provider runs itself, such as `web_search`, which the proxy then lets pass unchecked."""
    project_servers: list[ProjectServerTable] = []
    """For a hook, the MCP servers of projects that the entries in `tools` are about."""
    phone_regions: Names = ["KR", "US"]
    """The countries whose phone numbers users type without a country code. The first that has a number counts."""
    known: KnownTable = KnownTable()
    never: NeverTable = NeverTable()
    links: LinksTable = LinksTable()
    approvals: ApprovalsTable = ApprovalsTable()
    memory: MemoryTable = MemoryTable()
    plans: dict[str, Names] = {}
    """Named plans: each is the list of tools that a kind of task may call."""
    tools: dict[str, ToolTable] = {}
    servers: list[ServerTable] = []
    sites: dict[str, SiteTable] = {}
    programs: dict[str, ProgramTable] = {}
    """Programs and subcommands for a tool's `shell`, besides those that Sayso knows, or in their place."""


_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def place(*path: str | int) -> str:
    """A place in the file, as TOML would write it: `tools."server/fetch".content[0]`."""
    text = ""
    for step in path:
        if isinstance(step, int):
            text += f"[{step}]"
        else:
            text += "." + (step if _BARE_KEY.fullmatch(step) else json.dumps(step, ensure_ascii=False))
    return text.removeprefix(".")


def _valid_keys(path: tuple[str | int, ...]) -> list[str]:
    tables: dict[tuple[object, int], type[BaseModel]] = {
        ("approvals", 1): ApprovalsTable,
        ("include", 2): IncludeTable,
        ("known", 1): KnownTable,
        ("links", 1): LinksTable,
        ("memory", 1): MemoryTable,
        ("programs", 2): ProgramTable,
        ("project_servers", 2): ProjectServerTable,
        ("never", 1): NeverTable,
        ("servers", 2): ServerTable,
        ("sites", 2): SiteTable,
        ("tools", 2): ToolTable,
        ("tools", 3): LayoutTable,
        ("tools", 4): Bounds,
    }
    path = path[2:] if path[:1] == ("servers",) and len(path) > 2 else path
    if path[2:3] == ("records",):
        return list(RecordsTable.model_fields)
    return list(tables[path[0], len(path)].model_fields if path else PolicyFile.model_fields)


def _nearest(word: object, choices: list[str]) -> str:
    return get_close_matches(str(word).lower(), choices, n=1, cutoff=0)[0]


def _path(error: Any) -> lines.Place:
    return tuple(step for step in error["loc"] if step not in ("<bounds>", "<patterns>", "<table>", "<name>"))


def _problem(error: Any) -> Message:
    path = _path(error)
    kind, cause = error["type"], invalid(error)
    if cause.code == "library.should-be":
        cause = Message("policy.must-be", **cause.parameters)
    effects = get_args(ProgramTable.model_fields["effect"].annotation if path[:1] == ("programs",) else EffectName)
    if kind == "extra_forbidden":
        keys = _valid_keys(path[:-1])
        cause = Message("policy.unknown-key", nearest=_nearest(path[-1], keys), keys=keys)
        if len(path) > 1 and path[-1] in PolicyFile.model_fields:
            cause = Message("policy.misplaced-key", problem=cause, key=path[-1])
    elif path == ("version",):
        cause = Message("policy.version")
    elif kind == "missing" and path[-1] == "effect":
        cause = Message("policy.no-effect", effects=effects)
    elif kind == "literal_error" and path[-1] == "effect":
        cause = Message("policy.nearest", problem=cause, nearest=_nearest(error["input"], list(effects)))
    elif kind == "literal_error" and path[-1] == "approval":
        cause = Message("policy.approval")
    elif kind == "list_type":
        cause = Message("policy.not-a-list")
    elif kind in ("dict_type", "model_type"):
        cause = Message("policy.not-a-table")
    return cause


def _with_links(document: dict[str, Any], packed: dict[str, Any]) -> dict[str, Any]:
    """A pack's `links` are defaults, and its `known.urls` come after the file's own."""
    if "links" in packed and isinstance(links := document.get("links", {}), dict):
        document = document | {"links": packed["links"] | links}
    known = document.get("known", {})
    if "known" in packed and isinstance(known, dict) and isinstance(urls := known.get("urls", []), list):
        document = document | {"known": known | {"urls": urls + packed["known"]["urls"]}}
    return document


def _with_packs(document: dict[str, Any], name: str, packs: Mapping[str, str]) -> dict[str, Any]:
    own = document.get("tools", {})
    tools: dict[str, Any] = {}
    if "include" not in document or not isinstance(own, dict):
        return document
    for index, entry in enumerate(PolicyFile.model_validate({"version": 1, "include": document["include"]}).include):
        pack, prefix = (entry, "") if isinstance(entry, str) else (entry.pack, entry.prefix)
        if pack not in list(packs):
            raise PolicyError(
                mistake(name, place("include", index), Message("policy.no-pack", pack=pack, packs=sorted(packs)))
            )
        packed = tomllib.loads(packs[pack])
        document = _with_links(document, packed)
        lists = {key: document.get(key, []) for key in ("protected", "compounds")}
        document = document | {key: own + packed.get(key, []) for key, own in lists.items() if isinstance(own, list)}
        if "memory" in packed:
            memory = PolicyFile.model_validate({"version": 1, "memory": document.get("memory", {})}).memory
            document = document | {"memory": memory.model_dump() | {"paths": memory.paths + packed["memory"]["paths"]}}
        for tool, table in packed.get("tools", {}).items():
            if tools.setdefault(prefix + tool, table) != table:
                overlap = Message("policy.packs-overlap", tool=prefix + tool)
                raise PolicyError(mistake(name, place("include", index), overlap))
    for tool, table in own.items():
        packed = tools.get(tool, {})
        if packed.get("effect") == "upload" and isinstance(table, dict) and table.get("effect", "upload") != "upload":
            raise PolicyError(mistake(name, place("tools", tool, "effect"), Message("policy.packed-upload")))
        tools[tool] = packed | table if isinstance(table, dict) else table
    return document | {"tools": tools}


def not_toml(text: str, error: ValueError) -> Message:
    """The parser's complaint, with what a word processor may have done to the text."""
    hints = [Message("policy.curly-quotes")] if re.search("[“”‘’]", text) else []
    hints += [Message("policy.odd-space")] if re.search("[\xa0\u3000]", text) else []
    return Message("policy.not-toml", problem=str(error), hints=hints)


def read(text: str, name: str, packs: Mapping[str, str]) -> PolicyFile:
    """Parses and validates a policy's text. `name` stands for the file in messages; `packs` has each pack's text."""
    try:
        document = server_tables.folded(tomllib.loads(text.removeprefix("\ufeff")), name)
        return PolicyFile.model_validate(_with_packs(document, name, packs))
    except ValidationError as error:
        found = [(_path(each), mistake(name, place(*_path(each)), _problem(each))) for each in error.errors()]
        raise lines.error_at(text, found) from None
    except RecursionError:
        problem = Message("policy.not-toml", problem=Message("policy.too-deep"), hints=[])
        raise PolicyError(Message("policy.in-file", file=name, problem=problem)) from None
    except ValueError as error:
        problem = Message("policy.in-file", file=name, problem=not_toml(text, error))
        raise PolicyError(problem, lines=[lines.in_complaint(error)]) from None
