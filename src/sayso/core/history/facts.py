"""A conversation's index: a map from keys to small JSON values, and every kind of key that is in it.

The core only ever asks for single keys, so a store can hold a long conversation without loading it. Stores keep these
keys, so a prefix never changes its meaning. A tuple may come back from a store as a list.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

V = TypeVar("V")
Source = Literal["user", "operator", "record", "system", "outside", "model"]


class Origin(NamedTuple):
    """Where a value came from."""

    event: int
    """Each text that arrives has its own number. 0 for the policy, and for the user, whose messages `where` counts."""
    source: Source
    where: str
    """For people, such as `the result of search`."""
    path: str = ""
    """For a record, its field, such as `contacts[3].email`."""
    span: Sequence[int] = ()
    """Where the value starts and ends in that field."""
    step: int = 0
    """The text's place in a broker's timeline. 0 if it has none, and in what the first release stored."""


class Key(str, Generic[V]):
    """A key whose value is a `V`. It is a plain string at run time, and only a `Fact` makes one."""


class Fact(Generic[V]):
    """One kind of key. Call it with what the fact is about."""

    __slots__ = ("prefix",)

    def __init__(self, prefix: str) -> None:
        self.prefix = prefix

    def __call__(self, about: object = "") -> Key[V]:
        return f"{self.prefix}{about}"  # type: ignore[return-value]

    def within(self, part: object) -> "Fact[V]":
        """The same kind of fact, kept apart for one source, argument or message."""
        return Fact(f"{self.prefix}{part}:")

    def each(self, abouts: Iterable[str], value: V) -> dict[Key[V], V]:
        prefix = self.prefix
        return {prefix + about: value for about in abouts}  # type: ignore[misc]


class Facts(Protocol):
    def get(self, key: Key[V], /) -> V | None: ...

    def put(self, key: Key[V], value: V | None, /) -> None:
        """Sets a value, replacing any earlier one. None removes it."""

    def add(self, facts: Mapping[Key[V], V], /) -> None:
        """Sets the values whose keys are new: the first sighting of a thing is the one that counts."""

    def expect(self, keys: Iterable[str], /) -> None:
        """Says which keys are about to be read, so that a store can fetch them together. It changes no answer."""


class MemoryFacts(dict[str, Any]):
    def expect(self, keys: Iterable[str], /) -> None:
        pass

    def put(self, key: str, value: Any, /) -> None:
        if value is None:
            self.pop(key, None)
        else:
            self[key] = value

    def add(self, facts: Mapping[Any, Any], /) -> None:
        keep_first = self.setdefault
        for key, value in facts.items():
            keep_first(key, value)


Row = Sequence[Any]
"""A named tuple's fields, to make it anew from."""
Vouched = Sequence[Any]
"""An `Origin`, the value as it is there, and what its record calls it. The first release kept no names."""

# What the user typed.
SAID = Fact[Row]("said:")  # a value's key: a `Said`
WORDS = Fact[Sequence[tuple[list[str], str]]]("words:")  # a message's number: each word's forms, and its role
TYPED = Fact[Sequence[tuple[str, bool, list[str]]]]("as-typed:")  # the same: its spelling, any comma, its actions
PAIR = Fact[Sequence[tuple[int, int]]]("pair:")  # two words: each message and place where they stand together
LOCAL_PORT = Fact[bool]("local-port:")  # a port of localhost: whether the user's last word on it was no exclusion
EXCLUDED_FOLDERS = Fact[dict[str, int]]("excluded-folders")  # each one's last message
ASKED = Fact[bool]("asked:")  # a word of some tool's `asked_by`
ROUTE = Fact[dict[str, Any]]("route:")  # a message's number: a `Route`
COMPLETES = Fact[bool]("completes:")  # a message's number: it completed the route of the one before it
MANUSCRIPT = Fact[bool]("manuscript:")  # within a message's number, a link in the text to post
VOUCHED = Fact[str]("vouched:")  # a key that a person vouched for behind a gateway: its spelling
VOUCHED_IN = Fact[int]("vouched-in:")  # the same: the step in which they did. Only for evidence
APPROVED = Fact[str]("approved:")  # the key of a URL that they let the agent open: its spelling
TYPED_COMMAND = Fact[int]("typed-command:")  # a command's digest: the last message that said to run it
NAMED_PACKAGE = Fact[int]("named-package:")  # a name in lower case: the last message that asked for that package
APPROVED_COMMAND = Fact[str]("approved-command:")  # a command's digest: the call in which a person approved it
PROGRAM_ASKED = Fact[int]("program-asked:")  # the digest of a program's `asked_by`: the message, negated if it forbade
LAST_REPLY = Fact[str]("last-reply")  # what the user saw last, until they answer
AS_NAME = Fact[bool]("as-name:")  # the key of a word with which they started a name
AS_DESTINATION = Fact[bool]("as-destination:")  # one of those that said where something goes
THING = Fact[tuple[int, int, list[str]]]("thing:")  # a noun's key: the last message to ask for one, how often, for what
ASKED_TO_BROWSE = Fact[int]("asked-to-browse:")  # `links` or `search`: the last message that asked for that
FORM = Fact[tuple[int, str]]("form:")  # a URL's place: the last message that `uses`, `books` or `posts` there
COMMENTS = Fact[int]("comments:")  # a message that asks for a comment and not where: the one that may have said where
AGREEMENTS = Fact[Row]("agreements")  # what they last said yes to, each an `Agreement`

# What others showed, or vouched for.
SHOWN = Fact[tuple[Row, str | None]]("shown:")  # within a source, a URL's key: its `Origin`, and another spelling
SPELT = Fact[int]("spelt:")  # within a source, a URL with its fragment: the event
PAGE = Fact[list[str]]("page:")  # an event: the hosts that its result was fetched from
LINKS_ON_REQUEST = Fact[bool]("links-on-request:")  # the event of a result whose links the user must ask for
RECORD = Fact[Vouched]("record:")  # within an argument, a key or `=` and a spelling
NAMED_SOURCE = Fact[Vouched]("source:")  # the same, within a message's number
CALLED = Fact[str]("called:")  # within an argument, a name that a record gives: its value's key, or "" for several
SEEN = Fact[Row]("seen:")  # any name or id: its first `Origin`. Only for evidence
RETOLD = Fact[Row]("retold:")  # the same, among results that are a model's own words
SCHEMA = Fact[str]("schema:")  # a tool's name
DEFINITION = Fact[str]("definition:")  # a tool's name

# What the model wrote, which counts for nothing when it comes back.
ECHO = Fact[Row]("echo:")  # a URL's place: an `Origin`
PROPOSED = Fact[Row]("proposed:")  # the same, in a call that did not run. With no place, the first of them
PLANTED = Fact[Row]("planted:")  # a key that it may have put into a record: an `Origin`
WRITTEN = Fact[int]("written:")  # a key that it wrote to: the call's event, or -1 for several
CHANGED = Fact[bool]("changed:")  # the name of a file that it changed. With no name, whether there is any
REMEMBERED = Fact[bool]("remembered:")  # a URL's place. These belong to the user, and outlive the conversation
ENTRY = Fact[Row]("entry:")  # within an argument, an id or the key of its parts: an `Entry`
BEARER = Fact[str]("bearer:")  # within an argument, the key of a record's name: what bears it, or "" if several do
ON_ENTRIES = Fact[list[Key[Row]]]("on-entries:")  # a person: the latest entries that reach them
LATEST_ENTRY = Fact[tuple[int, str]]("latest-entry:")  # a word for a kind of record: a message, and its only id or ""
PUBLIC = Fact[bool]("public:")  # a record's id, in lower case
RECORD_LINK = Fact[Row]("record-link:")  # a link that may be sent on, as spelt: its origin

# What calls did.
OPENED = Fact[bool]("opened:")  # a URL's place
UNSHOWN = Fact[bool]("unshown:")  # the event of an `open` whose URL nobody had shown
DONE = Fact[str]("done:")  # within a message's number, what an irreversible call's repeats share: its name
DONE_FOR = Fact[int]("done-for:")  # the same, within a request's first message: the last message in which it ran
MAY_BE_REFUSED = Fact[Key[str]]("refusable:")  # the event of a call whose tool has `refusals`: its key of `DONE`
PENDING = Fact[list[int]]("pending:")  # within a call id, a tool: the events of the calls that await a result
NOT_RUN = Fact[str]("not-run:")  # the event of a call that was not allowed: its remedy

# Who may see what.
GROUPS = Fact[dict[str, Row]]("reader-groups")  # a digest of `readers`: them, a count, who may read all, the first
RESTRICTION = Fact[Row]("restriction:")  # within a group, a result's number: its `Restriction`
RESTRICTION_OF = Fact[bool]("restricted:")  # the digest of a labelled result that has been filed
MAY_READ = Fact[Sequence[Sequence[int]]]("may-read:")  # within a group, a reader: the first and last of each run
CLEARED = Fact[bool]("cleared:")  # within a restriction's mark, a recipient that a person approved
READ_WHEN_ASKED = Fact[Row]("read-when-asked:")  # the digest of a call that asked: an `Extent`
OWN_TEXT = Fact[str]("own-text")  # the user's latest messages
HANDOVERS = Fact[Sequence[Row]]("handovers")  # what the open request says to send to whom, each a `Handover`
SUBJECT = Fact[Row]("subject")  # what the user spoke of last, as a `Handover`
CALLS = Fact[int]("calls:")  # within a message's number, a tool that has a `limit`: its calls so far

# The broker's.
HELD = Fact[dict[str, Any]]("")  # a handle: the quarantined value, and its label
HOLDS = Fact[Row]("holds:")  # a key that quarantined text was written to: that text's label
RELEASED = Fact[dict[str, Any]]("released:")  # the id of a call that another program runs
AWAITED = Fact[dict[str, Row]]("awaited")  # the private results of such calls: where, whether relayed, and any place
UNREPORTED = Fact[dict[str, Row]]("unreported")  # the labelled ones: a `Restriction`, and whether it is relayed
IN_MEMORY = Fact[Sequence[Row]]("remembered: readers")  # each `Restriction` of memory. It is the user's, as above
OWN_MEMORY = Fact[bool]("own-memory:")  # the mark of one that this conversation put there
RECALLED = Fact[bool]("recalled")  # whether a tool under `recalled_by` has run
FAMILIES = Fact[list[str]]("families")  # the groups of conversations that know of each other's unknown outcomes
QUESTIONED = Fact[dict[str, Any]]("questioned:")  # an approval that the chat can answer: its call as it was written
APPROVALS = Fact[list[str]]("approvals:")  # the digest of a call: the approvals that it has asked for
REPORTABLE = Fact[bool]("origin:")  # an origin of data that no call brought

# The integrations' own notes.
NOTE = Fact[Any]("host:")  # a key that a host chose. The rest are older than this prefix
HOOK_CALL = Fact[str]("again:")  # a client's call id: the id of its latest use
HOOK_PROMPT = Fact[bool]("prompt:")  # a prompt that the model scheduled for itself
PROXY_PROGRESS = Fact[dict[str, Any]]("proxy")
PROXY_HANDLE = Fact[str]("held:")  # within a message's mark, a call id: what the model gets in its result's place
PROXY_WRITTEN = Fact[Any]("written:")  # within a caller, the digest of expanded text: that text with its handles
FRAMEWORK_CALL = Fact[dict[str, Any]]("framework:")  # within an agent, a call id
FRAMEWORK_READ = Fact[Any]("read:")  # within a kind of event, a digest: that it was read, and how to show a result
FRAMEWORK_TYPED = Fact[Any]("typed:")  # the digest of a user's words
