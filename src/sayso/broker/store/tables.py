"""The store's tables as they are today. A change here needs a migration in `migrations/versions`.

Whatever the model or an outsider wrote is stored as ASCII JSON, which every database takes, NUL bytes and all.
"""

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    PrimaryKeyConstraint,
    String,
    Table,
    Text,
)

REVISION = "0002"
metadata = MetaData()
_Serial = BigInteger().with_variant(Integer, "sqlite")

conversations = Table(
    "sayso_conversations",
    metadata,
    Column("number", _Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("user_id", Text, nullable=False),
    Column("profile", Text, nullable=False),
    Column("project", Text, nullable=False),
    Column("salt", Text, nullable=False),
    Column("setting", Text, nullable=False),
    Column("epoch", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("data", Text, nullable=False),
    Column("updated", Double, nullable=False),
    sqlite_autoincrement=True,
)

facts = Table(
    "sayso_facts",
    metadata,
    Column("conversation", BigInteger, primary_key=True, autoincrement=False),
    Column("key", LargeBinary, primary_key=True),
    Column("value", Text, nullable=False),
    sqlite_with_rowid=False,
)

calls = Table(
    "sayso_calls",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation", BigInteger, nullable=False),
    Column("step", Integer, nullable=False),
    Column("epoch", Integer, nullable=False),
    Column("digest", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("call", Text, nullable=False),
    Column("outcome", Text),
    Column("created", Double, nullable=False),
    Column("updated", Double, nullable=False),
    Index("ix_sayso_calls_step", "conversation", "step"),
    Index("ix_sayso_calls_updated", "updated", "id"),
    Index("ix_sayso_calls_state", "state", "updated", "id"),
    Index("ix_sayso_calls_conversation", "conversation", "updated", "id"),
)

# The calls that related conversations must not repeat. A row lasts only while its call's outcome is open.
doubts = Table(
    "sayso_doubts",
    metadata,
    Column("key", Text, primary_key=True),
    Column("call", Text, primary_key=True),
    sqlite_with_rowid=False,
)

approvals = Table(
    "sayso_approvals",
    metadata,
    Column("id", Text, primary_key=True),
    Column("conversation", BigInteger, nullable=False),
    Column("digest", Text, nullable=False),
    Column("step", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("card", Text, nullable=False),
    Column("answer", Text),
    Column("announced", Double),
    Column("created", Double, nullable=False),
    Column("expires", Double, nullable=False),
    Index("ix_sayso_approvals_call", "conversation", "digest"),
    Index("ix_sayso_approvals_live", "status", "expires"),
)

grants = Table(
    "sayso_grants",
    metadata,
    Column("id", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("tool", Text, nullable=False),
    Column("conversation", BigInteger),
    Column("data", Text, nullable=False),
    Column("created", Double, nullable=False),
    Index("ix_sayso_grants_tool", "user_id", "tool"),
)

resources = Table(
    "sayso_resources",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("conversation", BigInteger, nullable=False, index=True),
)

bookmarks = Table(
    "sayso_bookmarks",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("conversation", BigInteger, nullable=False, index=True),
    Column("value", Text, nullable=False),
)

pins = Table(
    "sayso_pins",
    metadata,
    Column("id", Text, primary_key=True),
    Column("policy", Text, nullable=False, index=True),
    Column("tool", Text, nullable=False),
    Column("digest", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("definition", Text, nullable=False),
    Column("updated", Double, nullable=False),
)

moments = Table(
    "sayso_moments",
    metadata,
    Column("conversation", BigInteger, primary_key=True, autoincrement=False),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("time", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("data", Text, nullable=False),
)

settings = Table(
    "sayso_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

counts = Table(
    "sayso_counts",
    metadata,
    Column("measure", Text, primary_key=True),
    Column("hour", Integer, primary_key=True, autoincrement=False),
    Column("key", LargeBinary, primary_key=True),
    Column("name", Text, nullable=False),
    Column("total", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

tools = Table(
    "sayso_tools",
    metadata,
    Column("key", LargeBinary, primary_key=True),
    Column("data", Text, nullable=False),
)

audit = Table(
    "sayso_audit",
    metadata,
    Column("seq", _Serial, primary_key=True, autoincrement=False),
    Column("time", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("conversation", Text, nullable=False),
    Column("data", Text, nullable=False),
    Column("hash", Text, nullable=False),
    Index("ix_sayso_audit_conversation", "conversation", "seq"),
)

_version = Table(  # as Alembic makes it
    "sayso_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="sayso_version_pkc"),
)


def create(connection: Connection) -> None:
    """Makes in an empty store what the migrations would. To load Alembic takes many times as long."""
    metadata.create_all(connection, checkfirst=False)
    _version.create(connection, checkfirst=True)
    connection.execute(_version.insert().values(version_num=REVISION))
