"""The result of one roll or draw, beside what was to be expected of it."""

from statistics import fmean

from msgspec import Struct

from ledger.game import events as ev
from ledger.rules.chances import FACES, chance_to_hit, hits


class Kind(Struct, frozen=True):
    label: str
    unit: str


KINDS = {
    "battles": Kind("Battles", "$M destroyed less lost"),
    "interceptions": Kind("Interceptions", "missiles stopped"),
    "neutron_strikes": Kind("Neutron strikes", "points rolled"),
    "duels": Kind("Satellite duels", "rivals shot down"),
    "bombing": Kind("Bombing and SAMs", "hits"),
    "envirowar": Kind("Envirowar", "hits"),
    "missions": Kind("Missions", "rolls won"),
    "research": Kind("Research", "cards turned"),
    "prospecting": Kind("Prospecting", "cards turned"),
    "cards": Kind("Cards drawn", "points on the cards"),
    "fortuna": Kind("Fortuna", "strikes suffered"),
    "repairs": Kind("Repairs", "$M to pay"),
    "order_of_play": Kind("Order of play", "times first"),
    "officers": Kind("Officers' ratings", "points rolled"),
}


class Outcome(Struct, frozen=True):
    seq: int
    kind: str
    power: str
    expected: float
    got: float
    money: float | None = None
    """The power's gain over expectation. None where nothing at stake has a price."""
    rival: str = ""
    """Who loses that gain, if anyone."""
    tries: int = 1
    """0 where this adds to an earlier outcome."""


class Gain(Struct, frozen=True):
    seq: int
    kind: str
    power: str
    amount: int


class Stake(Struct, frozen=True):
    """What a roll can destroy or win."""

    price: float
    most: int = 1
    each: bool = False
    """Whether each multiple of the total needed takes another."""


def one_die(
    event: ev.Event, kind: str, sides: tuple[str, str], roll: tuple[int, int, int], stake: Stake
) -> Outcome:
    """Weigh a die against all six faces.

    `sides` are the roller and the rival. `roll` is the die, its points and the total that it needs.
    """
    die, points, needs = roll
    taken = {face: min(stake.most, hits(face, points, needs, stake.each)) for face in FACES}
    gain = stake.price * (taken[die] - fmean(taken.values()))
    chance = chance_to_hit(points, needs) if stake.most else 0
    return Outcome(event.seq, kind, sides[0], chance, taken[die] > 0, gain, sides[1])
