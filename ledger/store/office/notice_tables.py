"""Where notices go, and those that wait. A URL is a credential, so no export holds these."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, Text, text

from ledger.store.tables import metadata

# Each belongs to a role in a game, or else to a person.
targets = Table(
    "notice_targets",
    metadata,
    Column("id", Text, primary_key=True),
    Column("game", Text, ForeignKey("games.name")),
    Column("role", Text, nullable=False),
    Column("person", Integer, ForeignKey("people.id")),
    Column("url", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("trusted", Boolean, nullable=False),
    Column("sent_at", BigInteger, nullable=False, server_default="0"),  # Unix time.
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("error", Text, nullable=False, server_default=text("''")),
    Column("retry_at", BigInteger, nullable=False, server_default="0"),
    Index("notice_targets_by_game", "game"),
    Index("notice_targets_by_person", "person"),
)

# It has no foreign keys, so that a target which is removed meanwhile fails no game's transaction.
outbox = Table(
    "notice_outbox",
    metadata,
    Column("id", Text, primary_key=True),
    Column("target", Text, nullable=False),
    Column("game", Text, nullable=False),
    Column("power", Text, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("news", Text, nullable=False),
    Column("prompt", Text, nullable=False),
    Column("due_at", BigInteger, nullable=False),
    Index("notice_outbox_by_target", "target"),
)
