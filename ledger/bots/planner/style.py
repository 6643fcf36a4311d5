"""A bot's judgment, as settings. `benchmarks.bots.tuning` tests changes to the numbers."""

from typing import Literal, NamedTuple

from ledger.bots.arms import WILLING_CHAMPIONS

Activity = Literal[
    "attack", "borrowing", "market", "research", "airborne assault", "conquest",
    "trades", "loans", "pacts",
]  # fmt: skip


class Style(NamedTuple):
    """The defaults are the normal bot. The hard bot tries out others."""

    barred: frozenset[Activity] = frozenset()
    """What the bot plans without. Without conquest, it leaves each rival half of his homes."""
    compares_stages: bool = True
    """If not, it draws lots for the stages to bid for."""
    breadth: int | None = None
    """How many bases, kinds of vehicle, dealers and targets it weighs at a time. None is all."""
    most_rolls: int = 4
    """How many rolls of a battle it looks ahead."""
    stages: tuple[int, ...] | None = None
    """The stages to bid for. By default, those that gain most."""
    enemy: str = ""
    """A rival to treat as the leader."""

    turnover: float = 0.19
    """The chance that a holding is lost in any one turn, which discounts its income."""
    aggression: float = 0.28
    """Multiplies the value of taking a rival's territory."""
    coalition: float = 0.85
    """How fast that rises to its full value, against a rival who is running away with the game."""
    glory: float = 0.0
    """What any territory is worth beyond its income, as a multiple of the opening price."""
    conquest: float = 0.8
    """Multiplies the spoils of putting a rival out."""
    caution: float = 1.0
    """Multiplies the value of defending."""
    survival: float = 1.5
    """Multiplies the fear of being put out."""
    risk_when_empty: float = 0.55
    risk_to_one_army: float = 0.25
    """The chance of losing a territory to paratroops or an airlift."""
    risk_by_land: float = 0.55
    """The chance that a neighbour makes an attack which would pay him."""
    preparation: float = 0.7
    """How far to count on an attack that new units could make next turn."""
    airborne: float = 0.62
    """Multiplies the value of a territory taken by air, far from help."""
    contention: float = 0.62
    """The chance that a rival also goes for an empty territory, when there are few."""
    bombed_land: float = 0.35
    """The part of a territory's value that a neutron strike on it should bring."""
    strike_still_open: float = 0.55
    """The chance that a strike which pays now still pays a turn later."""
    risk_of_strike: float = 0.5
    """The chance that a rival fires a salvo which would help him to win."""
    recklessness: float = 0.1
    """The chance that a rival fires at somebody, whatever it costs him."""
    risk_of_surprise: float = 0.2
    """The chance that a rival with the minerals builds a full store of missiles in one turn."""
    champions: float = WILLING_CHAMPIONS
    deterrence: float = 0.75
    """Multiplies the safety that missiles in silos bring."""
    brinkmanship: float = 0.4
    """Multiplies the gain from a missile strike."""
    retaliation: float = 1.2
    """Multiplies the fear of a rival's missiles."""
    prospecting: float = 0.5
    """The part of a prospected company's income to count on."""
    extra_die: float = 0.5
    """What one more die saves in a battle, as a part of a set and an army."""
    thrift: float = 1.0
    """Multiplies the cost of the supplies that battles and building use."""
    hoarding: float = 0.8
    """What a spare unit is worth next turn, against the usual price."""
    card_thrift: float = 1.0
    """Multiplies the cost of losing a card."""
    honor: float = 1.0
    """Multiplies what breaking a pact must gain, on top of its forfeit."""
    vengeance: float = 1.0
    """What it is worth to do 1 of harm to a rival who has broken his word."""
    moving: float = 1.0
    selling: float = 1.0
    buying: float = 0.9
    """Each multiplies its stage's gain, when there are not bids enough for every stage."""


EASY = Style(
    barred=frozenset(["airborne assault", "borrowing", "conquest", "loans", "pacts"]),
    compares_stages=False,
    breadth=1,
    most_rolls=2,
    aggression=1.0,
    glory=8.0,
    caution=0.3,
    hoarding=1.3,
    survival=0.1,
    thrift=0.5,
    prospecting=0.1,
    extra_die=0.1,
)
