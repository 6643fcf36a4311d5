"""The rows of the statistics, and the table that stores each kind.

`supremacy db tables` prints each class's docstring, and the sentence on each of its fields.
"""

from typing import Annotated, Any, ClassVar, get_args

from msgspec import Struct
from msgspec.structs import fields
from sqlalchemy import BigInteger, Boolean, Column, Double, Table, Text

from projections.read_models.tables import projection_table


class Fact(Struct, frozen=True):
    """A row that follows from the event `seq`. None stands for what the viewer may not see."""

    seq: int
    turn: int

    table: ClassVar[str]
    keys: ClassVar[tuple[str, ...]] = ()
    """The fields that distinguish the rows of one event."""


class Standing(Fact, frozen=True):
    """Each power at the start, and at the end of each turn."""

    table, keys = "stat_standings", ("power",)
    power: Annotated[str, "The power."]
    playing: Annotated[bool, "Whether it is still in the game."]
    worth: Annotated[int | None, "Its valuation if Détente came then."]
    cash: Annotated[int | None, "Its cash."]
    debt: Annotated[int | None, "Its debt."]
    territories: Annotated[int, "How many it controls."]
    units: Annotated[int, "Its armies, navies and vehicles."]
    forces_value: Annotated[int, "What those cost to build."]


class Price(Fact, frozen=True):
    """The market at the start, and at the end of each turn, after any recovery."""

    table, keys = "stat_prices", ("resource",)
    resource: Annotated[str, "grain, oil or minerals."]
    price: Annotated[int, "Its price."]


class Trade(Fact, frozen=True):
    """Each market trade, forced sales included."""

    table = "stat_trades"
    power: Annotated[str, "Who traded."]
    resource: Annotated[str, "grain, oil or minerals."]
    side: Annotated[str, "sold or bought."]
    count: Annotated[int, "How many."]
    price: Annotated[int, "The price of each."]
    profit: Annotated[int, "The gain over the starting price. Trading profit is another figure."]


class BattleSide(Fact, frozen=True):
    """Each battle, in two rows: one for each side."""

    table, keys = "stat_battles", ("role",)
    role: Annotated[str, "attacker or defender."]
    owner: Annotated[str, "This side."]
    enemy: Annotated[str, "The other side."]
    area: Annotated[str, "The area attacked."]
    mode: Annotated[str, "land, sea, landing, bombardment, air strike, airborne or dogfight."]
    won: Annotated[bool, "Whether this side wiped the enemy out, and survived."]
    destroyed: Annotated[int, "The value of the enemy's losses."]
    lost: Annotated[int, "The value of its own losses."]
    expected_destroyed: Annotated[float, "The exact expectation of destroyed."]
    expected_lost: Annotated[float, "The exact expectation of lost."]
    variance: Annotated[float, "The variance of destroyed less lost."]

    @property
    def luck(self) -> float:
        return (self.destroyed - self.expected_destroyed) - (self.lost - self.expected_lost)


class Loss(Fact, frozen=True):
    """The pieces that were destroyed or captured."""

    table, keys = "stat_losses", ("owner", "kind")
    owner: Annotated[str, "Whose pieces they were."]
    kind: Annotated[str, "Their kind."]
    cause: Annotated[
        str,
        "battle, nuke, neutron bomb, space blast, duel, bombing, sams, sabotage, envirowar, "
        "capture, coup, surrender, lost cargo, mutants, earthquake, disease or revolt.",
    ]
    enemy: Annotated[str, "Who is credited with the kill."]
    count: Annotated[int, "How many were lost."]
    value: Annotated[int, "Their value together."]


class DieFace(Fact, frozen=True):
    """Each roll of the dice, face by face."""

    table, keys = "stat_dice", ("face",)
    face: Annotated[int, "A face, from 1 to 6."]
    roller: Annotated[str, "A power, or referee."]
    source: Annotated[str, "The round's public or hidden seed, a real table, or given by a case."]
    count: Annotated[int, "How many dice of the roll showed that face."]


class CareerEntry(Fact, frozen=True):
    """Each step of an officer's career, with the status and ratings after it."""

    table, keys = "stat_careers", ("officer",)
    officer: Annotated[str, "The surname."]
    power: Annotated[str, "Whom the officer serves."]
    name: Annotated[str, "The full name."]
    rank: Annotated[str, "general or admiral."]
    status: Annotated[str, "active, dead or captured."]
    deed: Annotated[str, "commissioned, rated, commanded, judged, killed, captured or returned."]
    detail: Annotated[str, "The battle's outcome, the manner of death, or the captor."]
    offense: Annotated[int | None, "The rating in attack; NULL until it is rolled."]
    defense: Annotated[int | None, "The rating in defense; NULL until it is rolled."]


class MissionAttempt(Fact, frozen=True):
    """Each mission, and one more row for the roll for a secret."""

    table = "stat_missions"
    mission: Annotated[int, "The event that declared it."]
    kind: Annotated[str, "assassin, spy, saboteur, coup or secret."]
    power: Annotated[str, "The sender; for a turned spy's secret, the power that turned him."]
    target: Annotated[str, "The victim or a coup's area; for a turned spy's secret, his sender."]
    outcome: Annotated[
        str,
        "Assassin: killed, both died, foiled or not there. Spy: got in or turned. "
        "Secret: found or missed. Saboteur and coup: hit or missed.",
    ]


class FortunaStrike(Fact, frozen=True):
    """Each earthquake, disease and revolt."""

    table = "stat_fortuna"
    card: Annotated[str, "What struck."]
    power: Annotated[str, "Whom it struck."]
    area: Annotated[str, "Where it struck."]
    paid: Annotated[int, "The money paid for an earthquake."]
    units_lost: Annotated[int, "The pieces lost."]
    value_lost: Annotated[int, "Their value."]
    units_disabled: Annotated[int, "The vehicles disabled."]


class Milestone(Fact, frozen=True):
    """Each missile that went off, home that was taken and power that fell."""

    table = "stat_milestones"
    kind: Annotated[str, "nuke, neutron bomb, home taken or elimination."]
    power: Annotated[str, "The firer, the taker, or the power that fell."]
    other: Annotated[str, "The home's owner, or the conqueror."]
    detail: Annotated[str, "The area, or how the power fell."]


class Result(Fact, frozen=True):
    """How each power finished. An amended result adds rows, and those of the last `seq` stand."""

    table, keys = "stat_results", ("power",)
    power: Annotated[str, "The power."]
    bot: Annotated[bool, "Whether a bot held it at the end."]
    won: Annotated[bool, "Whether it won."]
    place: Annotated[
        int, "Winners, then survivors by worth, then the fallen. Equals share a place."
    ]
    worth: Annotated[int, "Its final worth."]
    ending: Annotated[str, "detente, conquest, nuclear winter or ruling."]
    expansions: Annotated[str, "Their names, with commas between."]
    parent: Annotated[str, "For a fork, where it branched, as winter@e812."]


_SQL_TYPES: dict[object, Any] = {
    int: BigInteger,
    int | None: BigInteger,
    float: Double,
    bool: Boolean,
    str: Text,
}


def _table_of(kind: type[Fact]) -> Table:
    own = {field.name: get_args(field.type) for field in fields(kind)[len(fields(Fact)) :]}
    columns: list[Column[Any]] = [
        Column(
            name,
            _SQL_TYPES[shape],
            primary_key=name in kind.keys,
            nullable=shape == int | None,
            doc=doc,
        )
        for name, (shape, doc) in own.items()
    ]
    return projection_table(kind.table, kind.__doc__ or "", *columns)


TABLES: dict[type[Fact], Table] = {kind: _table_of(kind) for kind in Fact.__subclasses__()}
