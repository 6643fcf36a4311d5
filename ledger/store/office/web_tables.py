"""The web front end's tables. They are never chained, rebuilt or exported."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    false,
)

from ledger.store.tables import metadata

settings = Table(
    "web_settings",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

# A token is kept as it is, and not hashed, because each mail repeats its link.
links = Table(
    "web_links",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("role", Text, primary_key=True),
    Column("token", Text, nullable=False),
    Column("key_version", Integer, nullable=False),  # The seat's, when the token was made.
)

drafts = Table(
    "web_drafts",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("power", Text, primary_key=True),
    Column("period", Text, nullable=False),  # The turn and first stage that it was written for.
    Column("text", Text),  # NULL if it is the packet on file.
    Column("revision", Integer, nullable=False),
    Column("base", Integer, nullable=False),  # The event of the packet that it started from.
)

lobbies = Table(
    "web_lobbies",
    metadata,
    Column("folded", Text, primary_key=True),  # The name of its game, case-folded.
    Column("data", LargeBinary, nullable=False),
    Column("is_open", Boolean, nullable=False, server_default=false()),
    Index("web_lobbies_open", "is_open", "folded"),
)

# Who is in each lobby that is open.
lobby_members = Table(
    "lobby_members",
    metadata,
    Column("person", Integer, ForeignKey("people.id"), primary_key=True),
    Column("lobby", Text, ForeignKey("web_lobbies.folded"), primary_key=True),
    Column("claimed", Boolean, nullable=False, server_default=false()),
)

listings = Table(
    "game_listings",
    metadata,
    Column("game", Text, ForeignKey("games.name"), primary_key=True),
    Column("urgency", BigInteger, nullable=False),
    Column("data", Text, nullable=False),  # Empty until it is first made.
    Index("game_listings_by_urgency", "urgency", "game"),
)
