"""The store's tables. Only `migrations/` creates them, along with the triggers on `events`."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
)

VERSION_TABLE = "supremacy_version"
"""Not Alembic's usual name, so that another program's database is never taken for a store."""

metadata = MetaData()

events = Table(
    "events",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("game", Text, nullable=False),
    Column("seq", Integer, nullable=False),
    Column("type", Text, nullable=False),
    Column("turn", Integer, nullable=False),
    Column("stage", Integer, nullable=False),
    Column("audience", Text),  # NULL is everyone; else powers joined by commas, or none of them.
    Column("data", LargeBinary, nullable=False),
    Column("salt", LargeBinary),
    Column("head", LargeBinary, nullable=False),
    Column("inner_hash", LargeBinary),  # What is chained, where an import lacked the whole event.
    UniqueConstraint("game", "seq", name="events_in_order"),
    Index("events_by_type", "game", "type", "turn", "stage", "seq"),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("game", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("type", Text, nullable=False),  # Holds the version of the state's shape.
    Column("data", LargeBinary, nullable=False),
)

# The tables below are never chained, rebuilt or shown to players.

games = Table(
    "games",
    metadata,
    Column("name", Text, primary_key=True),
    Column("folded", Text, nullable=False),  # SQLite's own lower() knows only ASCII.
    Column("secret", LargeBinary),
    Column("private_key", LargeBinary),
    Column("mailed", Integer, nullable=False, server_default="0"),  # The last event mailed about.
    Column("noticed", Integer, nullable=False, server_default="0"),  # The same, for notices.
    Column("checkpoint", Text),  # The last signed note of a game imported without its key.
    Column("imported_view", Text),  # Whose export such a game came from.
    UniqueConstraint("folded", name="games_by_folded_name"),
)

# Merging and forgetting reach every column that refers to `people.id`.
people = Table(
    "people",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("name", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("name_confirmed", Boolean, nullable=False, server_default=false()),
    Column("address_confirmed", Boolean, nullable=False, server_default=false()),
    Column("link_shown", Boolean, nullable=False, server_default=false()),
    Column("token", Text),  # NULL once they are forgotten.
    Index("people_by_token", "token", unique=True),
    Index("people_by_name", "folded"),
)

seats = Table(
    "seats",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("power", Text, primary_key=True),
    Column("address", Text),
    Column("key_version", Integer, nullable=False, server_default="0"),
    Column("person", Integer, ForeignKey("people.id", name="seats_person")),
    Column("claimed", Boolean, nullable=False, server_default=false()),
    Column("barred", Boolean, nullable=False, server_default=false()),
    Column("urgency", BigInteger, nullable=False, server_default="0"),  # Orders a person's games.
    Column("unread", Integer, nullable=False, server_default="0"),  # Messages of press.
    Index("seats_by_person", "person", "urgency", "game", "power"),
)

former_players = Table(
    "former_players",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("power", Text, primary_key=True),
    Column("until", Integer, primary_key=True),  # They played up to this event.
    Column("person", Integer, ForeignKey("people.id")),
)

game_secrets = Table(
    "game_secrets",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

commands = Table(
    "commands",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("result", LargeBinary),
)
