"""Two seats in league. The friend has the next seat, and plays only to make the other win."""

from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.campaign.plans.playing import Strategy, file_plan, opening
from benchmarks.campaign.plans.weapons import Rush, save_up
from ledger.bots.planner.plan import Plan, up_to
from ledger.bots.planner.style import Style
from ledger.bots.planner.tactics import arsenal
from ledger.bots.tournament.game import Game
from ledger.game.accounts import minus
from ledger.game.board import RESOURCES
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Airlift, Borrow, BuildUnits, Disband, Order, Pass, Thing, Trade


@dataclass(frozen=True)
class League(Strategy):
    turn: int

    def play_turn(self, game: Game, power: str) -> None:
        players = game.state.terms.players
        friend = players[(players.index(power) + 1) % len(players)]
        if game.state.is_playing(friend):
            self.help(game, power, friend)

    def help(self, game: Game, power: str, friend: str) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Gift(League):
    """From one turn on, the friend borrows to the limit and gives things of some sorts away."""

    sorts: tuple[str, ...] = ("cash", "resource", "weapon", "company")

    def help(self, game: Game, power: str, friend: str) -> None:
        if game.state.public.turn >= self.turn:
            plan = opening(game, friend, Style())
            goods = (things for things in self._goods(plan) if things)
            gifts = [Trade(power, things, ()) for things in goods if things[0].sort in self.sorts]
            _file(game, friend, [*_loan(plan), *gifts])

    def _goods(self, plan: Plan) -> Iterator[tuple[Thing, ...]]:
        """In separate trades, so that one which fails does not spoil the rest."""
        if (cash := plan.budget()) > 0:
            yield (Thing("cash", "cash", cash),)
        for item in (*RESOURCES, *plan.rules.weapons):
            if plan.has(item):
                yield (Thing("resource" if item in RESOURCES else "weapon", item, plan.has(item)),)
        yield tuple(Thing("company", name) for name in plan.view.private[plan.power].companies)


@dataclass(frozen=True)
class Surrender(League):
    """The friend borrows to the limit and empties its homes, and the other flies in."""

    only_colonies: bool = False
    """It empties its other territories instead, so that there are no spoils."""

    def help(self, game: Game, power: str, friend: str) -> None:
        to_go = self.turn - game.state.public.turn
        if to_go > 1:
            return
        plan = opening(game, power, self.style)
        homes, oil = plan.situation.homes[friend], plan.situation.oil_to_occupy or 0
        if self.only_colonies:
            homes = [area for area in plan.salvos.targets(friend) if area not in homes]
        if to_go == 1:
            sets = min(2, plan.sets())
            if (base := arsenal.safest_base(plan)) and sets and plan.spend(300 * sets, sets=sets):
                plan.add(BuildUnits(up_to({"army": 3 * sets}), base), "")
            save_up(plan, "oil", oil * len(homes))
        else:
            theirs = opening(game, friend, Style())
            gone = [Disband(up_to(theirs.forces[h]), h) for h in homes if theirs.forces.get(h)]
            _file(game, friend, [*_loan(theirs), *gone])
            for home in homes:
                _fly_in(plan, home, oil)
        file_plan(game, plan)


@dataclass(frozen=True)
class Mercenary(League):
    """The friend spends itself on a strike at the strongest of the other rivals."""

    def help(self, game: Game, power: str, friend: str) -> None:
        plan = opening(game, friend, Style(brinkmanship=0.0))
        Rush("nuke", self.turn, aim="strongest", ally=power).open_turn(plan)
        file_plan(game, plan)


def _fly_in(plan: Plan, area: str, oil: int) -> None:
    origin = max(plan.forces, key=lambda a: plan.forces[a].get("army", 0), default="")
    if origin and plan.forces[origin].get("army") and plan.spend(items={"oil": oil}):
        plan.add(Airlift(up_to({"army": 1}), origin, area), "")
        plan.forces[origin] = minus(plan.forces[origin], {"army": 1})
        plan.struck.add(area)


def _loan(plan: Plan) -> list[Order]:
    terms = plan.rules.money
    left = terms.debt_limit - plan.view.debt(plan.power)
    return [Borrow(left, up_to=True)] if left >= terms.loan_step else []


def _file(game: Game, power: str, orders: list[Order]) -> None:
    words = vocabulary(game.state)
    game.file(power, "\n".join(spell(order, words) for order in orders or [Pass()]))
