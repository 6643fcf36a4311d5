"""What each rival is likely to sell, buy and have left, judged from public facts alone.

Each figure is a weighted sum of a few signs, such as his stock and what he sold last turn.
`python -m benchmarks.forecast.fit` finds the weights.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from math import tanh
from pathlib import Path
from typing import NamedTuple

import msgspec

from ledger.engine.forecast.prices import BUY_STAGE, SELL_STAGE, opening_space
from ledger.game import events as ev
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.ruleset import GAS_SUITS, Ruleset
from ledger.game.state import State

_TRADING = (ev.ResourcesProduced, ev.ResourceSold, ev.ResourceBought)
_TURNS_RECALLED = 3
_USUAL_TURNS = 12
WEIGHTS = Path(__file__).with_name("weights.json")

History = Callable[[Sequence[type[ev.Event]], int], Iterable[ev.Event]]
"""Gives a game's events of some types, from a turn on. It is asked only for what is needed."""
Signs = dict[str, float]


def history_of(events: Sequence[ev.Event]) -> History:
    return lambda kinds, turn: (e for e in events if type(e) in kinds and e.turn >= turn)


class Habit(NamedTuple):
    """One rival's trade in one resource, in a stage that is still to come."""

    chance: float
    """Where lots trade one by one, it counts a sale that a price limit then stops."""
    size: float
    """Of the lot, if there is one."""
    most: int

    @property
    def mean(self) -> float:
        return self.chance * self.size


_NO_TRADE = Habit(0, 0, 0)


def market_kind(rules: Ruleset) -> str:
    return "pooled" if rules.options.pooled_market else "unpooled"


@cache
def weights() -> dict[str, dict[str, Signs]]:
    """By kind of market, and then by what is forecast."""
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, dict[str, Signs]])


def logistic(score: float) -> float:
    return (1 + tanh(score / 2)) / 2


class _Recalled(NamedTuple):
    """Units, by turn, power and resource."""

    produced: Counter[tuple[int, str, str]]
    sold: Counter[tuple[int, str, str]]
    bought: Counter[tuple[int, str, str]]


class Rivals:
    """It keeps only the public part of the view, so no secret can reach a forecast."""

    def __init__(self, view: State, power: str, history: History) -> None:
        self.view = State(view.seq, view.terms, view.rules, view.public, {})
        self.rules, self._history = view.rules, history
        self.turn, self.first_stage = view.public.turn, view.public.round.first_stage
        self.powers = view.rivals(power)
        self._turns = range(max(1, self.turn - _TURNS_RECALLED), self.turn)
        self.habits, self.supply = cache(self._habits), cache(self._supply)
        self._stage_rate = cache(self._rate_of_stage)

    def _public(self, kinds: Sequence[type[ev.Event]], turn: int) -> list[ev.Event]:
        seq = self.view.seq
        return [e for e in self._history(kinds, turn) if e.audience is None and e.seq <= seq]

    @cached_property
    def _shown(self) -> list[ev.Event]:
        return self._public((ev.SpecialWeaponUsed, ev.ArmsBought, ev.ArmsSold, ev.BattleFought), 0)

    def gas_shown(self, rival: str) -> Counts:
        """The biowar and chemwar cards that he has been seen to use or buy, and not to sell."""
        held: set[str] = set()
        for event in self._shown if self.view.stock(rival, "cards") else ():
            if isinstance(event, ev.SpecialWeaponUsed) and event.owner == rival:
                held.add(event.card)
            elif isinstance(event, ev.ArmsBought) and event.power == rival:
                held.update(event.items)
            elif isinstance(event, ev.ArmsSold) and event.power == rival:
                held.difference_update(event.items)
        cards = self.rules.cards
        return {name: 1 for name in cards if name in held and cards[name].suit in GAS_SUITS}

    def tech_shown(self, rival: str) -> int:
        """The largest lead in tech that he has had in a battle, so the least that he can have."""
        battles = (event for event in self._shown if isinstance(event, ev.BattleFought))
        sides = (s for e in battles for s in (e.attacker, e.defender) if s.owner == rival)
        points = max((side.bonuses.get("tech", 0) for side in sides), default=0)
        return points // max(1, self.rules.tech.points_per_level)

    @cached_property
    def _recalled(self) -> _Recalled:
        found = _Recalled(Counter(), Counter(), Counter())
        for event in self._public(_TRADING, self._turns.start):
            if isinstance(event, ev.ResourcesProduced):
                for resource, count in event.gained.items():
                    found.produced[event.turn, event.power, resource] += count
            elif isinstance(event, ev.MarketTrade):
                book = found.sold if isinstance(event, ev.ResourceSold) else found.bought
                book[event.turn, event.power, event.resource] += event.count
        return found

    @cached_property
    def companies(self) -> dict[str, str]:
        """The rival that each company should belong to, as it goes with its territory."""
        public, board = self.view.public, self.rules.board
        with_any_land = self.rules.options.neutral_companies
        return {
            name: holder
            for name, (area, _, _) in board.companies.items()
            if (holder := public.control.get(area, "")) in self.powers
            and area not in public.nuked
            and (with_any_land or board.areas[area].home in public.seats)
        }

    @cached_property
    def _output(self) -> Counter[tuple[str, str]]:
        output: Counter[tuple[str, str]] = Counter()
        for name, holder in self.companies.items() if self.first_stage <= 2 else ():
            if self.view.can_produce(name):
                company = self.rules.board.companies[name]
                output[holder, company.resource] += company.output
        return output

    def _supply(self, rival: str, resource: str) -> int:
        """His stock once this turn's production is in."""
        coming = min(self._output[rival, resource], self.view.room(rival, resource))
        return self.view.stock(rival, resource) + coming

    def left(self, rival: str, resource: str) -> float:
        """His stock after this turn's sales."""
        return max(0, self.supply(rival, resource) - self.habits(resource, SELL_STAGE)[rival].mean)

    def _score(self, what: str, signs: Signs) -> float:
        fitted = weights()[market_kind(self.rules)][what]
        return sum([fitted[name] * value for name, value in signs.items()])

    def may_trade(self, rival: str, stage: int) -> bool:
        bids = self.view.public.seats[rival].bids if self.first_stage > SELL_STAGE else ()
        has_bid_left = len(bids) < self.rules.turn.bids
        return self.first_stage <= stage and has_bid_left and not self.view.is_absent(rival)

    def _habits(self, resource: str, stage: int) -> dict[str, Habit]:
        habits = dict.fromkeys(self.powers, _NO_TRADE)
        what = "sale" if stage == SELL_STAGE else "purchase"
        for rival, signs in self.trading_signs(resource, stage).items():
            most = self.view.stock(rival, resource)
            if stage == BUY_STAGE or self.first_stage <= 2:
                most += self.view.room(rival, resource)
            size = min(most, max(1, self._score(f"size of a {what}", signs)))
            habits[rival] = Habit(logistic(self._score(f"chance of a {what}", signs)), size, most)
        return habits

    def _rate_of_stage(self, rival: str, stage: int) -> float:
        """In what part of the last turns he traded anything in this stage."""
        book = self._recalled.sold if stage == SELL_STAGE else self._recalled.bought
        traded = [any((t, rival, r) in book for r in RESOURCES) for t in self._turns]
        return sum(traded) / max(1, len(traded))

    def trading_signs(self, resource: str, stage: int) -> Mapping[str, Signs]:
        """For each rival who may trade. Quantities are in parts of a full store."""
        traders = [rival for rival in self.powers if self.may_trade(rival, stage)]
        if not traders:
            return {}
        market, recalled, selling = self.rules.market, self._recalled, stage == SELL_STAGE
        book, store = recalled.sold if selling else recalled.bought, max(1, market.storage)
        space = opening_space(self.view, resource)
        if not selling:
            space -= round(sum(each.mean for each in self.habits(resource, SELL_STAGE).values()))
        price = min(1, market.track[max(0, space)] / max(1, market.start))
        turns, before = max(1, len(self._turns)), self.turn - 1
        is_first, is_last = not self._turns, self.turn == self.view.terms.turn_limit
        by_all = sum([book.get((before, rival, resource), 0) for rival in traders]) / len(traders)
        found = {}
        for rival in traders:
            stock = (self.supply if selling else self.left)(rival, resource) / store
            lots = [book[t, rival, resource] for t in self._turns if (t, rival, resource) in book]
            produced = recalled.produced.get((before, rival, resource), 0)
            seat, often = self.view.public.seats[rival], len(lots) / turns
            found[rival] = {
                "constant": 1,
                "stock": stock,
                "some stock": min(1, 4 * stock),
                "stock at this price": stock * price,
                "price": price,
                "carried over": self.view.stock(rival, resource) / store,
                "produced last turn": min(produced, self.view.room(rival, resource)) / store,
                "traded last turn": book.get((before, rival, resource), 0) / store,
                "usual lot": sum(lots) / max(1, len(lots)) / store,
                "trades it often": often,
                "always the same lot": len(lots) == turns and len(set(lots)) == 1,
                "plays the stage often": self._stage_rate(rival, stage),
                "all traded last turn": by_all / store,
                "minerals in mid-game": resource == "minerals" and not (is_first or is_last),
                "first turn": is_first,
                "second turn": len(self._turns) == 1,
                "last turn": is_last,
                "price in the last turn": price * is_last,
                "last turn but one": self.turn + 1 == self.view.terms.turn_limit,
                "turns played": min(1, self.turn / _USUAL_TURNS),
                "stock in the last turn": stock * is_last,
                "person": not seat.bot,
                "a person's stock": stock * (not seat.bot),
                "a person trades it often": often * (not seat.bot),
                "easy bot": seat.bot and seat.level in ("", "easy"),
                "the stage is open": self.first_stage == stage,
            }
        return found

    def sets_left(self, rival: str, spent: int) -> float:
        """After his sales, and `spent` rolls in defense."""
        return max(0, min(self.left(rival, resource) for resource in RESOURCES) - spent)

    def defending_signs(self, rival: str, spent: int) -> Signs:
        most = min(self.supply(rival, resource) for resource in RESOURCES) - spent
        return {
            "constant": 1,
            "has a set": most > 0,
            "sets": min(4, max(0, most)),
            "sets after selling": min(3, self.sets_left(rival, spent)),
            "has sold": self.first_stage > SELL_STAGE,
            "first turn": not self._turns,
            "last turn": self.turn == self.view.terms.turn_limit,
        }

    def chance_to_pay(self, rival: str, spent: int) -> float:
        """That he pays a set to defend, after `spent` earlier rolls against him."""
        signs = self.defending_signs(rival, spent)
        if self.first_stage > 2 and not signs["has a set"]:
            return 0
        return logistic(self._score("chance of paying to defend", signs))
