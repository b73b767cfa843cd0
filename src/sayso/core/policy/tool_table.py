"""The shape of one tool's entry in `sayso.toml`."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from sayso.core.effects import EffectName
from sayso.core.policy.records import LayoutTable, RecordsTable
from sayso.core.text.actions import Action
from sayso.core.wording import Message

Names = list[Annotated[str, Field(min_length=1)]]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, use_attribute_docstrings=True)


class Bounds(Table):
    """An inclusive range of numbers."""

    min: float | None = Field(default=None, allow_inf_nan=False)
    """The least that is proven."""
    max: float | None = Field(default=None, allow_inf_nan=False)
    """The most that is proven."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError(Message("policy.no-bound"))
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(Message("policy.crossed-bounds"))
        return self


_Proof = Annotated[
    Annotated[Bounds, Tag("<bounds>")] | Annotated[Names, Tag("<patterns>")],
    Discriminator(lambda value: "<bounds>" if isinstance(value, dict | Bounds) else "<patterns>"),
]


class ToolTable(Table):
    """One tool. Every argument is a target unless `content` lists it."""

    effect: EffectName
    """What the tool does, which decides what proof its targets need."""
    action: list[Action] = []
    """The kinds of action that it performs. By default, those that the words of its name give."""
    content: Names = []
    """Arguments that are not targets, such as a mail's subject and body."""
    shell: str | None = None
    """The argument of an `execute` tool that holds a POSIX command line. Each of its parts is judged as a call."""
    sql: str | None = None
    """The argument that holds PostgreSQL's SQL. If that is a query, the call is a `read`."""
    amounts: Names = []
    """Arguments for which a bare number in the user's words vouches."""
    secondary: Names = []
    """Arguments of an `irreversible` tool that only say how or for whom, such as which of the user's own cards pays."""
    refusals: Names = []
    """How the results start with which an `irreversible` tool says that it did nothing, such as `Error:`."""
    known: dict[str, _Proof] = {}
    """Per argument, values that the operator vouches for: a list of patterns, or `{ min, max }`."""
    only: dict[str, Names] = {}
    """Per argument, patterns of the only values that pass unasked. Any other asks, whoever named it."""
    vouches: dict[str, Names] = {}
    """JMESPath into the result, to the arguments that those values prove. Only for fields that no outsider can set."""
    vouches_if_named: dict[str, Names] = {}
    """Like `vouches`, for outside text, when the user's current message named what was read. It weakens the promise."""
    records: dict[str, RecordsTable] = {}
    """JMESPath into the result, to what the fields of each record there mean."""
    layout: LayoutTable | None = None
    """How to find those records in a result that is plain text."""
    written_as: Literal["json", "python"] = "json"
    """With `python`, its records are read from a result that is a printed dict or list."""
    attaches: Names = []
    """Arguments whose record is what is sent, as in a forward, and not where it goes."""
    asked_by: Names = []
    """Words that show that the user asked for this kind of action."""
    needs_request: bool = False
    """Whether a `write` or `send` needs a request for its kind of action, even with no target or only `known` ones."""
    own_words: Names = []
    """Content arguments, such as a title, that must be made of the words of the user's request."""
    enters: Names = []
    """Content that a `send` types into a page's form. The user's own values may go to a page that they only named."""
    follow_links: Literal[True, "if-asked"] = True
    """With `if-asked`, a link in its results is opened unasked only if the user's request speaks of links."""
    roles: Names = []
    """The user needs one of these roles."""
    private: bool | None = None
    """Whether its results are private data. By default true for `read` and `execute`."""
    public: bool = False
    """Whether anyone can read what it posts."""
    place: Names = []
    """The arguments that together name where it reads or posts, such as a repository's owner and name."""
    readers: Names | None = None
    """Patterns of who may see its results. Once the model has seen one, a send to anyone else asks."""
    readers_in: str | None = Field(default=None, min_length=1)
    """JMESPath to further readers, in each result. Only for fields that no outsider can set."""
    limit: int | None = Field(default=None, ge=0)
    """How many calls may run unasked after each message of the user's."""
    quarantine: bool = False
    """Whether the broker gives the acting model a handle in place of its results."""
    approval: Literal["always"] | None = None
    """Set to `"always"` to ask before every call."""
    files: Names = []
    """Arguments that hold paths of local files. An approval covers only the content that they had."""
    resources: dict[str, str] = {}
    """Per argument, the kind of resource that it names, such as `tab`. The task must own it."""
    site: str | None = None
    """The key of the site that the tool always posts to. The user's current message must name it as a destination."""
    site_in: Names = []
    """Arguments that hold the site, as a key, a name or a URL. Each must be a destination of the current message."""
    account_in: str | None = None
    """The argument that holds the account, which must be the one that the current message names."""
    origin: str | None = Field(default=None, min_length=1)
    """What the audit log calls the source of its results. By default `web`, `shell` or `connector`."""
    file_in: str | None = None
    """The argument that names the only files whose text it returns. Not for one that can name a folder."""
    retells: bool = False
    """Whether its result is a model's answer to its arguments, and not the page itself."""
    page_snapshot: bool = False
    """Whether its result may hold Playwright's snapshot of a page, whose relative links are then shown."""
