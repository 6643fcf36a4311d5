"""The numbers that describe each power's position to the evaluation.

Counts are given as logarithms, and money as a part of the leader's worth, so that large games stay
near the range of the fit. Any change here needs `make weights`.
"""

from collections.abc import Collection, Iterable
from math import log1p, pow, sqrt, tanh
from operator import mul

from ledger.bots.evaluation.fronts import Fronts, Prizes
from ledger.bots.evaluation.holdings import Holdings
from ledger.bots.evaluation.income import Buyers
from ledger.bots.evaluation.threats import Threat, Threats
from ledger.game.board import RESOURCES
from ledger.game.state import State

Features = dict[str, float]

LONGEST_HORIZON = 12
"""A game with more turns to go, or with no limit, is judged as if it had this many."""
_STAGES = 7
_OUTPUT_KEPT = {False: 0.8, True: 0.92}
"""From turn to turn, by whether the market is pooled. Companies are better guarded if it is."""
_ROLES = ("missile", "satellite")
_THREAT_NAMES = [
    (f"{name} by it", f"{name} against it", f"spoils of {name}")
    for name in (field.replace("_", " ") for field in Threat._fields)
]
_PRIZE_NAMES = [f"{field.replace('_', ' ')} output" for field in Prizes._fields]


def turns_to_go(state: State) -> float:
    """The part of this turn that is left counts too."""
    public, limit = state.public, state.terms.turn_limit
    played = public.stage - bool(public.stage_seq) / 2
    left = limit - public.turn + 1 - played / _STAGES if limit else LONGEST_HORIZON
    return max(0, min(LONGEST_HORIZON, left))


def features(state: State, guessed: Collection[str] = ()) -> dict[str, Features]:
    """For each power still playing. The state must have every private part, if only `guessed`."""
    table = _Table(state)
    shared = table.clock() | table.markets()
    shared["secrets guessed"] = sum(p.name in guessed for p in table.powers) / len(table.powers)
    standings = table.standings()
    return {
        power.name: {
            **shared,
            "own secrets guessed": power.name in guessed,
            **standings[power],
            **table.rivals(power),
            **table.threats(power),
            **table.means(power),
            **table.prizes(power),
            **_land_and_forces(power),
            **_weapons_and_cards(power),
        }
        for power in table.powers
    }


class _Table:
    """The features that depend on all the powers."""

    def __init__(self, state: State) -> None:
        self.state, self.left, self.buyers = state, turns_to_go(state), Buyers(state)
        self.powers = [Holdings(state, power) for power in state.playing()]
        self.best = max(power.worth for power in self.powers)
        self.scale = 2 * state.rules.start.cash + max(1, self.best)
        self.mineral = {power: self.buyers.mineral_value(power) for power in self.powers}
        self.prices = self.buyers.next_prices(self.powers, is_last_sale=self.left <= 1)
        self.resale = {power: self.buyers.resale(power) for power in self.powers}
        self.future = {power: self._later_income(power) for power in self.powers}
        self.dangers = Threats(state, self.future, self.left)
        self.fronts = Fronts(state, self.powers)

    def _others(self, power: Holdings) -> list[Holdings]:
        return [other for other in self.powers if other is not power]

    def _later_income(self, power: Holdings) -> float:
        """From the turns after the next. Companies change hands, so each counts for less."""
        kept = _OUTPUT_KEPT[self.state.rules.options.pooled_market]
        turns = (1 - pow(kept, max(0, self.left - 1))) / (1 - kept) * kept
        others = (power.output["oil"] + power.output["grain"]) * self.buyers.lasting_price
        return turns * (power.output["minerals"] * self.mineral[power] + others)

    def _next_gain(self, power: Holdings) -> float:
        """In the last turn there is no output after Stage 2, and no sale of arms after Stage 6."""
        stage = _STAGES * (1 - self.left)
        if stage >= 5.9:
            return 0
        resources = self.buyers.resource_gain(power, stage < 1.9, self.prices, self.mineral[power])
        return self.resale[power] + resources

    def clock(self) -> Features:
        public, left = self.state.public, self.left
        return {
            "turns to go": left,
            "root of turns to go": sqrt(left),
            **{f"turns to go, up to {most}": min(most, left) for most in (1, 2, 3)},
            "attacking": public.stage == 4,
            "moving": public.stage == 5,
            "building": public.stage == 6 or (public.stage == 7 and bool(public.stage_seq)),
            "powers playing": len(self.powers),
        }

    def markets(self) -> Features:
        state, rules = self.state, self.state.rules
        return {
            "leader's worth": log1p(max(0, self.best) / max(1, rules.start.cash)),
            **{
                f"price of {r}": _log(self.prices[r] / max(1, rules.market.start))
                for r in RESOURCES
            },
            "unclaimed land": _log(len({*rules.board.territories}.difference(state.public.taken))),
            "neutron bombs in play": rules.uses("neutron"),
            **{f"demand for {role}s": _log(self.buyers.demand(role) / 12) for role in _ROLES},
        }

    def standings(self) -> dict[Holdings, Features]:
        """Worth today, then with more and more of what is to come."""
        today: dict[Holdings, float] = {power: power.worth for power in self.powers}
        soon = {power: power.worth + self._next_gain(power) for power in self.powers}
        conquered = self.dangers.after(soon, "occupation")
        later = self.dangers.after({p: soon[p] + self.future[p] for p in soon}, "occupation")
        outlooks = {
            "today": today,
            "next turn": soon,
            "after conquests": conquered,
            "later": later,
            "after strikes": self.dangers.after(later, "paying_strike"),
        }
        doubt = sqrt(self.left + 0.1)
        found: dict[Holdings, Features] = {
            power: {
                "worth": power.worth / self.scale,
                "worth, as the end nears": power.worth / self.scale / doubt,
                "worth, at the very end": conquered[power] / self.scale / doubt**2,
                "leads": power.worth == self.best,
                "rank": sum([other.worth > power.worth for other in self.powers]),
            }
            for power in self.powers
        }
        for when, worths in outlooks.items():
            first, second = (*sorted(worths.values(), reverse=True), 0)[:2]
            for power, own in worths.items():
                lead = own - (second if own == first else first)
                found[power][f"lead {when}"] = tanh(4 * lead / self.scale / doubt)
                found[power][f"share {when}"] = max(0, own) / max(1, first)
        return found

    def rivals(self, power: Holdings) -> Features:
        rivals = self._others(power)
        defenses = [rival.interceptions + len(rival.homes) for rival in rivals]
        return {
            "rivals' largest salvo": _log(_most(rival.salvo for rival in rivals)),
            "rivals' most interceptions": _log(_most(rival.interceptions for rival in rivals)),
            "rivals' weakest defense": _log(min(defenses, default=0)),
            "champions": _log(self.dangers.champions.stop(power.name)),
            "borders": _log(
                sum([self.dangers.borders[power.name, rival.name] for rival in rivals])
            ),
        }

    def threats(self, power: Holdings) -> Features:
        rivals, pairs, found = self._others(power), self.dangers.by_pair, {}
        shares = [0.0, *(rival.worth / self.scale for rival in rivals)]
        by = zip(Threat(), *[pairs[power, rival] for rival in rivals], strict=True)
        against = zip(Threat(), *[pairs[rival, power] for rival in rivals], strict=True)
        for (by_it, against_it, spoils), made, faced in zip(
            _THREAT_NAMES, by, against, strict=True
        ):
            found[by_it], found[against_it] = max(made), max(faced)
            found[spoils] = max(map(mul, made, shares))
        return found

    def prizes(self, power: Holdings) -> Features:
        return dict(zip(_PRIZE_NAMES, map(_log, self.fronts.prizes(power)), strict=True))

    def means(self, power: Holdings) -> Features:
        state, name, mineral = self.state, power.name, self.mineral[power] / self.scale
        start = max(1, state.rules.start.cash)
        return {
            "cash": _log(3 * state.cash(name) / start),
            "debt": _log(state.debt(name) / start),
            "resale": self.resale[power] / self.scale,
            **{
                f"resale of {role}s": self.buyers.resale(power, role) / self.scale
                for role in _ROLES
            },
            "later income": self.future[power] / self.scale,
            "minerals' value": power.stocks.get("minerals", 0) * mineral,
            "mineral income": power.output["minerals"] * mineral,
            **{f"{r} to sell": power.next_turn(r) * self.prices[r] / self.scale for r in RESOURCES},
            "sets next turn": _log(min(map(power.next_turn, RESOURCES))),
            "all output": sum(power.output.values()) / (3 * max(1, state.rules.market.storage)),
            "oil": _log(power.stocks.get("oil", 0)),
            **{f"output of {r}": _log(power.output[r]) for r in RESOURCES},
            **{f"capacity for {r}": _log(power.capacity[r]) for r in RESOURCES},
            "treasuries in reach": power.open_land * state.rules.start.treasury / self.scale,
            "companies": _log(len(state.private[name].companies)),
            "conquests": _log(power.storage / max(1, state.rules.market.storage) - 1),
            "bids used": len(state.public.seats[name].bids),
        }


def _land_and_forces(power: Holdings) -> Features:
    return {
        "homes": _log(len(power.homes)),
        "one home": len(power.homes) == 1,
        "bombed homes": _log(len(power.bombers)),
        "unbombed homes": _log(power.unbombed_homes),
        "all homes bombed": not power.unbombed_homes,
        "homes under fallout": _log(len(power.clouds)),
        "homes open to all": _log(power.open_homes),
        "home firepower": _log(sum(power.home_firepower)),
        "weakest home": _log(min(power.home_firepower, default=0)),
        "empty homes": _log(power.home_firepower.count(0)),
        "territories": _log(len(power.territories)),
        "empty territories": _log(sum([not power.firepower.get(a) for a in power.territories])),
        "firepower": _log(power.all_firepower),
        "armies": _log(power.armies),
        "armies abroad": _log(power.armies - power.armies_at_home),
        "paratroops": _log(power.paratroops),
        "largest force": _log(_most(power.firepower.values())),
        "navies": _log(power.pieces.get("navy", 0)),
    }


def _weapons_and_cards(power: Holdings) -> Features:
    state = power.state
    cards, held = state.rules.cards, state.private[power.name].hand
    hand = [(cards[card], n) for card, n in held.items() if card in cards]
    return {
        "salvo": _log(power.salvo),
        "interceptions": _log(power.interceptions),
        "silos": _log(power.pieces.get("missile", 0)),
        "silos at home": _log(power.pieces_at_home.get("missile", 0)),
        "spaceports": _log(power.pieces.get("satellite", 0)),
        "builds missiles": power.builds_missiles,
        "best satellite researched": _most(weapon.hits for weapon in power.researched) / 6,
        "satellites researched": sum([w.role == "satellite" for w in power.researched]),
        "tech": _log(state.tech(power.name)),
        "cards": _log(sum(held.values())),
        "saboteurs": _log(sum([n * card.points for card, n in hand if card.suit == "saboteur"])),
    }


def _log(count: float) -> float:
    return log1p(count) if count > 0 else 0


def _most(numbers: Iterable[float]) -> float:
    return max(numbers, default=0)
