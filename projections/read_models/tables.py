"""The tables of the board, officer and Détente projections. They hold the referee's view."""

from typing import Any

from sqlalchemy import BigInteger, Column, Integer, Table, Text

from ledger.store.tables import metadata

checkpoints = Table(
    "projection_checkpoints",
    metadata,
    Column("game", Text, primary_key=True, doc="The game's name."),
    Column("projection", Text, primary_key=True, doc="The name of a group of tables."),
    Column("seq", Integer, nullable=False, doc="The last event that those tables have taken in."),
    info={"about": "How far each projection has read in each game."},
)


def projection_table(name: str, about: str, *columns: Column[Any]) -> Table:
    """Rows of a game, each from one event. `supremacy db tables` prints `about` and each `doc`."""
    return Table(
        name,
        metadata,
        key("game", "The game's name."),
        Column("seq", Integer, primary_key=True, doc="The event that the row comes from."),
        value("turn", Integer, "That event's turn."),
        *columns,
        info={"about": about},
    )


def key(name: str, doc: str) -> Column[str]:
    """A column that tells the rows of one event apart."""
    return Column(name, Text, primary_key=True, doc=doc)


def value(name: str, kind: Any, doc: str) -> Column[Any]:
    return Column(name, kind, nullable=False, doc=doc)


board_forces = projection_table(
    "board_forces",
    "The pieces on the board at the end of each turn.",
    key("area", "Where they are."),
    key("owner", "A power, warlord or pirate."),
    key("condition", "active, disabled or stranded."),
    key("kind", "What they are."),
    value("count", Integer, "How many there are."),
)
board_areas = projection_table(
    "board_areas",
    "Each territory that has a controller or a cloud, at the end of each turn.",
    key("area", "The territory."),
    value("controller", Text, "The power that controls it."),
    value("cloud", Text, "nuke or neutron."),
)
board_holdings = projection_table(
    "board_holdings",
    "What each side owns off the board, at the end of each turn.",
    key("owner", "A power, or for an arsenal the warlord's or pirate's area."),
    key(
        "book",
        "stocks (resources, weapons and the number of cards), vault (cash, debt and tech), "
        "companies, hand or arsenal.",
    ),
    key("item", "What is held."),
    value("count", BigInteger, "How much of it."),
)
board_prices = projection_table(
    "board_prices",
    "The market at the end of each turn.",
    key("resource", "grain, oil or minerals."),
    value("price", Integer, "Its price."),
)

officer_history = projection_table(
    "officer_history",
    "Each change of an officer's ratings, post or fate, with how they stood afterwards.",
    key("officer", "The surname."),
    value("power", Text, "Whom the officer serves."),
    value("name", Text, "The full name."),
    value("rank", Text, "general or admiral."),
    value("status", Text, "active, dead or captured."),
    value("offense", Integer, "The rating in attack."),
    value("defense", Integer, "The rating in defense."),
    value("post", Text, "The area where the officer is posted."),
    value("change", Text, "What happened, in words."),
    value("cause", Integer, "The event behind it."),
)

detente_assets = projection_table(
    "detente_assets",
    "Each power's valuation, item by item, at the end of each turn.",
    key("power", "Whose asset it is."),
    key("item", "What it is."),
    value("count", BigInteger, "How many the power has."),
    value("each", Integer, "The worth of one."),
    value("value", BigInteger, "Their worth together. Debt and excess windfall are negative."),
)
