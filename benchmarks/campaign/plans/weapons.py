"""Plans that turn on weapons: rushing for them, hiding behind them, and dealing in them."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle, islice
from math import ceil
from typing import Literal

from benchmarks.campaign.plans.playing import Strategy
from ledger.bots.arms import dealers_room
from ledger.bots.planner.plan import Plan, up_to
from ledger.bots.planner.tactics import arsenal
from ledger.game.events import SPACE
from ledger.orders.forms import BuildUnits, Buy, Duel, Launch, Lot, SellArms, Thing, Volley

_URGENT = 100_000
"""A gain for which the planner gives up anything else."""
_LONG_SEARCH = 12


def stock_up(plan: Plan, wanted: Mapping[str, int]) -> None:
    """Research and build towards these stocks as fast as credit and minerals allow."""
    rules, base = plan.rules, arsenal.safest_base(plan)
    lacking = {kind: n - plan.has(kind) for kind, n in wanted.items() if n > plan.has(kind)}
    known = plan.view.public.seats[plan.power].researched
    if base and plan.situation.turn >= rules.turn.first_research:
        for kind in (kind for kind in lacking if kind not in known):
            arsenal.research(plan, kind, base, _LONG_SEARCH, _URGENT, "")
        needs = {kind: arsenal.Need(count, _URGENT, "") for kind, count in lacking.items()}
        arsenal.build_weapons(plan, needs, base)
    minerals = sum(max(0, n - plan.has(k)) * rules.weapons[k].minerals for k, n in wanted.items())
    save_up(plan, "minerals", minerals)


def save_up(plan: Plan, resource: str, needed: int) -> None:
    """Keep or buy enough to have so much after next turn's production."""
    lacking = min(needed, plan.storage()) - plan.situation.output[plan.power][resource]
    kept = max(0, min(lacking, plan.has(resource)))
    plan.spend(items={resource: kept})
    if lacking > kept and plan.spend((lacking - kept) * plan.view.price(resource)):
        plan.add(Buy(Lot(resource, lacking - kept, up_to=True)), "")


@dataclass(frozen=True)
class Turtle(Strategy):
    """Builds an arsenal early, and leaves the rest to its style."""

    arms: Mapping[str, int]

    def open_turn(self, plan: Plan) -> None:
        if plan.situation.turns_left > 1:
            stock_up(plan, self.arms)


@dataclass(frozen=True)
class Dealer(Strategy):
    """Sells all that it can of one weapon, in every turn."""

    weapon: str

    def open_turn(self, plan: Plan) -> None:
        situation, kind = plan.situation, self.weapon
        pirates = [area for area in situation.dealers if not situation.board.is_land(area)]
        rooms = {area: dealers_room(plan.view, area, kind) for area in pirates}
        buyer = max(rooms, key=lambda area: rooms[area] + plan.rng.fixed(area), default="")
        if buyer and (count := min(plan.has(kind), rooms[buyer])):
            plan.add(SellArms(Thing("weapon", kind, count, up_to=True), "pirate", buyer), "")
            plan.spend(items={kind: count})
            plan.cash += count * plan.rules.weapons[kind].neutral.pays
        if buyer and situation.turns_left:
            stock_up(plan, {kind: rooms[buyer]})


@dataclass(frozen=True)
class Rush(Strategy):
    """Builds a full store of missiles, and fires it at its victims' homes in one turn."""

    missile: str
    turn: int
    victims: int = 1
    aim: Literal["weakest", "strongest"] = "weakest"
    satellite: str = ""
    """It builds six of these first. K-sats then duel with the victim's satellites."""
    blast: bool = False
    """It first fires a store of neutron bombs at space."""
    ally: str = ""

    def open_turn(self, plan: Plan) -> None:
        to_go, store = self.turn - plan.situation.turn, plan.rules.market.storage
        wanted = {self.satellite: store // 2} if self.satellite else {}
        wanted |= {"neutron bomb": store} if self.blast else {}
        if 0 < to_go <= 3 + 2 * len(wanted):
            stock_up(plan, wanted | ({self.missile: store} if to_go <= 3 else {}))
        elif not to_go:
            self._fire(plan)

    def _fire(self, plan: Plan) -> None:
        situation, victims = plan.situation, self._victims(plan)
        homes = [home for victim in victims for home in plan.salvos.homes(victim)]
        if victims and self.satellite == "k-sat":
            for _ in range(min(plan.has("k-sat"), plan.view.stock(victims[0], "l-star") + 2)):
                plan.add(Duel("k-sat", victims[0], "l-star"), "")
        if self.blast:
            _launch(plan, "neutron bomb", [SPACE])
        _launch(plan, self.missile, homes)
        if plan.rules.weapons[self.missile].neutron and situation.turns_left:
            # An army must be flown to each home next turn.
            sets = min(plan.sets(), ceil(len(homes) / 3))
            if (base := arsenal.safest_base(plan)) and sets and plan.spend(300 * sets, sets=sets):
                plan.add(BuildUnits(up_to({"army": 3 * sets}), base), "")
            save_up(plan, "oil", len(homes) * (situation.oil_to_occupy or 0))

    def _victims(self, plan: Plan) -> list[str]:
        situation = plan.situation

        def hardness(rival: str) -> float:
            if self.aim == "strongest":
                return -situation.race.chances[rival]
            guns = situation.interceptions[rival] + situation.salvos[rival]
            return len(situation.homes[rival]) + guns + 3 * (rival in situation.promises.pacts)

        return sorted((r for r in situation.rivals if r != self.ally), key=hardness)[: self.victims]


def _launch(plan: Plan, missile: str, areas: list[str]) -> None:
    """One at each area in turn, so that those which get through are spread over them all."""
    if areas and (shots := plan.has(missile)):
        aims = islice(cycle(areas), shots)
        plan.add(Launch(tuple(Volley(Lot(missile, 1, up_to=True), area) for area in aims)), "")
        plan.spend(items={missile: shots})
        plan.struck.update(area for area in areas if area != SPACE)
