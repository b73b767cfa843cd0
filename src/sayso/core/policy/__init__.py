"""A policy ready for use: patterns compiled, secrets resolved, defaults and the profile applied."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

import jmespath
from jmespath.parser import ParsedResult

from sayso.core.effects import EFFECTS, UNKNOWN, Effect
from sayso.core.policy import lines, policy_file
from sayso.core.policy.compounds import Compounds
from sayso.core.policy.folders import Protected, Surroundings, at_home, expand
from sayso.core.policy.internal_hosts import Hosts
from sayso.core.policy.never import Never
from sayso.core.policy.patterns import Patterns
from sayso.core.policy.policy_file import place
from sayso.core.policy.records import Layout, Records
from sayso.core.policy.secrets import Secrets
from sayso.core.policy.sites import Site, Sites
from sayso.core.policy.tool_table import Bounds, ToolTable
from sayso.core.shell.parts import TARGETS
from sayso.core.shell.programs.table import PROGRAMS, Programs
from sayso.core.text import phones
from sayso.core.text.actions import ACTIONS, ANY, OTHER, of_tool, of_word
from sayso.core.text.payload import Scalar
from sayso.core.text.values import compose, number
from sayso.core.wording import Message, message_of, recognise


class Range:
    def __init__(self, bounds: Bounds) -> None:
        self._min = Decimal("-inf" if bounds.min is None else str(bounds.min))
        self._max = Decimal("inf" if bounds.max is None else str(bounds.max))

    def match(self, value: Scalar) -> bool:
        amount = number(value)
        return amount is not None and self._min <= amount <= self._max

    def spellings(self, value: Scalar, keys: Sequence[str], *, any_case: bool) -> list[str]:
        """As `Patterns.spellings`. Bounds are for quantities, which any spelling of the number gives."""
        return [str(value)] if self.match(value) else []


@dataclass(frozen=True, slots=True)
class Tool:
    """What the policy says of one tool. The defaults describe a tool that it does not list."""

    effect: Effect = UNKNOWN
    actions: frozenset[str] = frozenset()
    """Empty if nothing says what kind of action it performs."""
    fits: frozenset[str] = ACTIONS | {ANY}
    """The kinds of request that ask for it."""
    secondary: frozenset[str] = frozenset()
    refusals: tuple[str, ...] = ()
    content: frozenset[str] = frozenset()
    shell: str | None = None
    sql: str | None = None
    amounts: frozenset[str] = frozenset()
    known: Mapping[str, Patterns | Range] = field(default_factory=dict)
    vouches: tuple[tuple[ParsedResult, list[str]], ...] = ()
    vouches_if_named: tuple[tuple[ParsedResult, list[str]], ...] = ()
    records: tuple[Records, ...] = ()
    layout: Layout | None = None
    only: Mapping[str, Patterns] = field(default_factory=dict)
    attaches: frozenset[str] = frozenset()
    asked_by: tuple[str, ...] = ()
    needs_request: bool = False
    own_words: tuple[str, ...] = ()
    enters: tuple[str, ...] = ()
    follows_links: bool = True
    """False if the user must ask for the links in its results."""
    prints_python: bool = False
    roles: frozenset[str] = frozenset()
    private: bool = True
    public: bool = False
    place: tuple[str, ...] = ()
    is_labelled: bool = False
    """Whether only its `readers`, and those that `readers_in` finds, may see its results."""
    readers: tuple[str, ...] = ()
    readers_in: ParsedResult | None = None
    limit: int | None = None
    quarantine: bool = False
    always_ask: bool = False
    files: tuple[str, ...] = ()
    resources: Mapping[str, str] = field(default_factory=dict)
    site: str | None = None
    site_in: tuple[str, ...] = ()
    account_in: str | None = None
    origin: str = "connector"
    file_in: str | None = None
    retells: bool = False
    page_snapshot: bool = False


UNLISTED = Tool()


class Policy:
    """Compiles a policy's text. `environment` holds the values of its `env:` secrets.

    Raises:
        PolicyError: with every problem that was found.
    """

    def __init__(
        self, text: str, name: str, environment: Mapping[str, str], packs: Mapping[str, str], around: Surroundings
    ) -> None:
        self.name = name
        self.file = file = policy_file.read(text, name, packs)
        self._problems: list[tuple[lines.Place, Message]] = []
        self.home, self.base, self._packs = around.home, around.absolute("."), packs
        self.folders = [around.absolute(folder) for folder in file.folders or around.folders]
        self.project_servers = {(around.absolute(each.folder), each.name) for each in file.project_servers}
        with self._at("protected"):
            self.protected = Protected([*file.protected, *around.protected], self.folders, around)
        self.strict = file.profile == "strict"
        self.budget = 0 if self.strict else file.links.budget
        self.private_budget = 0 if self.strict else file.links.private_budget
        self.secrets = Secrets(self._secrets(environment))
        self.phone_regions = tuple(file.phone_regions)
        with self._at("phone_regions"):
            for region in self.phone_regions if "phone_regions" in file.model_fields_set else ():
                phones.check_region(region)
        with self._at("known", "recipients"):
            self.recipients = Patterns(file.known.recipients)
        with self._at("known", "urls"):
            self.urls = Patterns(file.known.urls, only_urls=True)
        with self._at("never", "recipients"):
            Never(file.never.recipients)
        with self._at("never", "urls"):
            Never(sites=file.never.urls)
        with suppress(ValueError):  # each list's problem has been noted under its name
            self.never = Never(file.never.recipients, file.never.urls)
        with self._at("known", "internal"):
            self.internal = Hosts(file.known.internal)
        with self._at("memory", "paths"):
            self.memory_paths = Patterns(at_home(expand(file.memory.paths, self.folders), self.home))
        with self._at("compounds"):
            self.compounds = Compounds(file.compounds)
        sites = {}
        for key, site in file.sites.items():
            with self._at("sites", key, "hosts"):
                sites[key] = Site(site.names, Hosts(site.hosts), site.accounts)
        with self._at("sites"):
            self.sites = Sites(sites)
        self.tools = {key: self._tool(key, table) for key, table in file.tools.items()}
        for plan, tools in file.plans.items():
            with self._at("plans", plan):
                if unknown := [tool for tool in tools if tool not in self.tools]:
                    raise ValueError(Message("policy.no-entry", place=place("tools", unknown[0])))
        for key, program in file.programs.items():
            with self._at("programs", key):
                self.programs.check(program)
        self.has_shell = any(tool.shell for tool in self.tools.values())
        self.has_records = any(tool.records for tool in self.tools.values())
        self.has_readers = any(tool.is_labelled for tool in self.tools.values())
        self.has_memory = bool(file.memory.paths) or any(tool.effect.remembers for tool in self.tools.values())
        self.has_named_sources = any(tool.vouches_if_named for tool in self.tools.values())
        self.has_forms = any(tool.enters for tool in self.tools.values())
        self.has_descriptions = any(each.described_by for tool in self.tools.values() for each in tool.records)
        self.has_links_on_request = file.links.off_site == "if-asked" or not all(
            tool.follows_links for tool in self.tools.values()
        )
        self.routes = bool(sites) or any(tool.site_in or tool.account_in for tool in self.tools.values())
        self.request_words = {
            word: re.compile(rf"(?<!\w){re.escape(word)}") for tool in self.tools.values() for word in tool.asked_by
        }
        if self._problems:
            raise lines.error_at(text, self._problems)

    @cached_property
    def programs(self) -> Programs:
        return Programs(self._packs.get(PROGRAMS, "[programs]"), self.file.programs)

    @contextmanager
    def _at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            first_line = str(error).splitlines()[0].rstrip(":")
            problem = message_of(error) if first_line == str(error) else recognise(first_line, "library")
            self._problems.append((path, lines.mistake(self.name, place(*path), problem)))

    def _secrets(self, environment: Mapping[str, str]) -> Iterator[str]:
        for index, entry in enumerate(self.file.secrets):
            kind, _, rest = entry.partition(":")
            with self._at("secrets", index):
                # The entry itself stays out of the message: it may be a bare secret.
                if kind not in ("env", "literal") or not rest.strip():
                    raise ValueError(Message("policy.secret-form"))
                value = (environment.get(rest.strip(), "") if kind == "env" else rest).strip()
                if not value:
                    raise ValueError(Message("policy.unset-variable", name=rest.strip()))
                yield value

    def _only(self, name: str, table: ToolTable) -> dict[str, Patterns]:
        only = {}
        for argument, patterns in table.only.items():
            with self._at("tools", name, "only", argument):
                only[argument] = Patterns(patterns, commands=EFFECTS[table.effect].runs_code)
        return only

    def _layout(self, name: str, table: ToolTable) -> Layout | None:
        with self._at("tools", name, "layout"):
            return Layout(table.layout) if table.layout else None
        return None

    def _tool(self, name: str, table: ToolTable) -> Tool:
        effect = EFFECTS[table.effect]
        known: dict[str, Patterns | Range] = {}
        shell = table.shell if effect.runs_code and table.shell not in table.content else None
        for argument, proof in table.known.items():
            is_command = effect.runs_code and (not shell or argument == shell or argument not in TARGETS)
            with self._at("tools", name, "known", argument):
                known[argument] = (
                    Range(proof)
                    if isinstance(proof, Bounds)
                    else Patterns(at_home(expand(proof, self.folders), self.home), commands=is_command)
                )
        with self._at("tools", name, "site"):
            if table.site is not None and table.site not in self.file.sites:
                raise ValueError(Message("policy.no-entry", place=place("sites", table.site)))
        vouches: dict[str, list[tuple[ParsedResult, list[str]]]] = {"vouches": [], "vouches_if_named": []}
        for key, compiled in vouches.items():
            for expression, arguments in getattr(table, key).items():
                with self._at("tools", name, key, expression):
                    compiled.append((jmespath.compile(expression), arguments))
        records = []
        for select, described in table.records.items():
            with self._at("tools", name, "records", select):
                records.append(Records(select, described))
        readers_in = None
        with self._at("tools", name, "readers_in"):
            readers_in = jmespath.compile(table.readers_in) if table.readers_in else None
        with self._at("tools", name, "readers"):
            Patterns(table.readers or ())
        only = self._only(name, table)
        asked_by = tuple(compose(word).lower() for word in table.asked_by)
        actions = frozenset(table.action) or of_tool(name, sends=effect.sends or effect.uploads)
        return Tool(
            effect=effect,
            actions=actions,
            fits=(actions or (ACTIONS if effect.sends else ACTIONS | {OTHER})) | {ANY, *map(of_word, asked_by)},
            secondary=frozenset(table.secondary),
            refusals=tuple(table.refusals),
            content=frozenset(table.content),
            shell=shell,
            sql=table.sql,
            amounts=frozenset(table.amounts),
            known={**known, **only},
            only=only,
            layout=self._layout(name, table),
            vouches=tuple(vouches["vouches"]),
            vouches_if_named=() if self.strict else tuple(vouches["vouches_if_named"]),
            records=tuple(records),
            attaches=frozenset(table.attaches),
            asked_by=asked_by,
            needs_request=table.needs_request and (effect.writes or effect.sends),
            own_words=tuple(table.own_words) if effect.changes else (),
            enters=tuple(table.enters) if effect.sends and not self.strict else (),
            follows_links=table.follow_links is True,
            prints_python=table.written_as == "python",
            roles=frozenset(table.roles),
            private=effect.is_private_by_default if table.private is None else table.private,
            public=table.public,
            place=tuple(table.place),
            is_labelled=table.readers is not None or table.readers_in is not None,
            readers=tuple(each.strip() for each in table.readers or ()),
            readers_in=readers_in,
            limit=table.limit,
            quarantine=table.quarantine,
            always_ask=table.approval == "always" or effect.uploads,
            files=tuple(table.files),
            resources=table.resources,
            site=table.site,
            site_in=tuple(table.site_in),
            account_in=table.account_in,
            origin=table.origin or effect.default_origin,
            file_in=table.file_in,
            retells=table.retells,
            page_snapshot=table.page_snapshot,
        )
