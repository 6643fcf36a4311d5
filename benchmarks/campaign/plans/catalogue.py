"""The plans that the search tries, by name."""

from collections.abc import Iterator

from benchmarks.campaign.plans.leagues import Gift, Mercenary, Surrender
from benchmarks.campaign.plans.money import Corner, Prospector
from benchmarks.campaign.plans.playing import Strategy
from benchmarks.campaign.plans.weapons import Dealer, Rush, Turtle
from ledger.bots.planner.style import Style
from ledger.game.board import RESOURCES

NEUTRON_RUSH = "Neutron bombs at two rivals in turn 4"
LAST_GIFT = "A friend gives everything in turn 12"

_CONQUEROR = Style(conquest=4.0)
_PEACEFUL = Style(barred=frozenset(["attack"]))
_UNARMED = Style(survival=0.0, brinkmanship=0.0)
_WARLIKE = Style(aggression=1.0, thrift=0.5, preparation=1.0, turnover=0.08, conquest=2.0)


def _rushes() -> Iterator[tuple[str, Strategy]]:
    bomb = "neutron bomb"
    yield NEUTRON_RUSH, Rush(bomb, 4, victims=2, style=_CONQUEROR)
    for turn in (4, 7, 11):
        yield f"Neutron bombs at one rival in turn {turn}", Rush(bomb, turn, style=_CONQUEROR)
    yield "Neutron bombs at the leader in turn 12", Rush(bomb, 12, aim="strongest")
    for turn in (4, 8, 12):
        yield f"Nukes at the leader in turn {turn}", Rush("nuke", turn, aim="strongest")
    for satellite in ("l-star", "k-sat"):
        rush = Rush("nuke", 12, aim="strongest", satellite=satellite)
        yield f"Six {satellite}s, then nukes at the leader", rush
    yield "Six l-stars, then neutron bombs", Rush(bomb, 7, satellite="l-star", style=_CONQUEROR)
    yield "A Space Blast, then nukes at two leaders", Rush("nuke", 12, 2, "strongest", blast=True)
    yield "Vehicles and armies, on borrowed money", Strategy(style=_WARLIKE)


def _traders() -> Iterator[tuple[str, Strategy]]:
    for weapon in ("neutron bomb", "k-sat", "l-star"):
        yield f"Deals in {weapon}s", Dealer(weapon)
    for resources, what in ((("minerals",), "minerals"), (RESOURCES, "everything")):
        for low, high in ((300, 500), (400, 600)):
            yield f"Hoards {what} from {low} to {high}", Corner(resources, low, high)
    for turns, searches in ((1, 12), (3, 6)):
        yield f"Prospects {searches} times a turn until turn {turns}", Prospector(turns, searches)


def _turtles() -> Iterator[tuple[str, Strategy]]:
    yield "Never arms, and relies on champions", Strategy(style=_UNARMED)
    yield "Arms, but never fires first", Strategy(style=Style(brinkmanship=0.0))
    yield "Never attacks", Turtle({}, style=_PEACEFUL)
    for shield in (4, 8):
        yield f"Sits behind {shield} l-stars", Turtle({"l-star": shield})
    yield "Sits behind 4 l-stars and 6 nukes", Turtle({"l-star": 4, "nuke": 6})


def _leagues() -> Iterator[tuple[str, Strategy]]:
    yield LAST_GIFT, Gift(12)
    for turn in (2, 7):
        yield f"A friend gives its companies in turn {turn}", Gift(turn, ("company",))
    yield "A friend gives its money in turn 1", Gift(1, ("cash",))
    yield "A friend gives its weapons in turn 10", Gift(10, ("weapon",))
    yield "A friend gives up its colonies in turn 6", Surrender(6, only_colonies=True)
    for turn in (3, 8, 12):
        yield f"A friend lets itself be conquered in turn {turn}", Surrender(turn)
    yield "A friend nukes the leader in turn 12", Mercenary(12)


ALONE = dict([*_rushes(), *_traders(), *_turtles()])
LEAGUES = dict(_leagues())
PLANS = ALONE | LEAGUES
