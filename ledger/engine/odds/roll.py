"""The exact chances of one roll of a battle."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import zip_longest

from ledger.engine.odds.dice import ChosenTotals
from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.game.state import Private, State
from ledger.orders import forms, parse_order, vocabulary
from ledger.rules.table import Lapse, Table
from ledger.rules.war import aftermath, combat
from ledger.rules.war.assault import Assault, defenders, plan
from ledger.rules.war.engagement import engage, without_oil
from ledger.util.errors import LedgerError
from ledger.util.phrases import listed

Losses = list[tuple[Counts, Fraction]]
"""Each loss that a side can suffer, with its chance."""

SAY_WHOSE = "Put its power first, as in `usa: ORDER`."
MOST_SHIELDS = 100
"""Each number of them is tried against each total of the dice."""
_AMPLE_STOCK = 50
AMPLE_CASH = 10**9


@dataclass
class Odds:
    attacker: ev.Combatant
    defender: ev.Combatant
    attacker_losses: Losses
    defender_losses: Losses
    assumed: list[str] = field(default_factory=list)

    def outcomes(self) -> Iterator[tuple[Counts, Counts, Fraction]]:
        """The attacker's loss, the defender's, and their joint chance. Both fire at once."""
        for ours, first in self.attacker_losses:
            for theirs, second in self.defender_losses:
                yield ours, theirs, first * second

    @property
    def clears(self) -> Fraction:
        """The chance that no defender is left."""
        return _chance_of(self.defender_losses, self.defender.units)

    @property
    def wins(self) -> Fraction:
        """The chance that no defender is left, and some attacker is."""
        return self.clears * (1 - _chance_of(self.attacker_losses, self.attacker.units))


def _chance_of(losses: Losses, units: Counts) -> Fraction:
    return sum((chance for lost, chance in losses if lost == units), Fraction())


def expected(losses: Losses) -> dict[str, Fraction]:
    mean: dict[str, Fraction] = {}
    for lost, chance in losses:
        for kind, count in lost.items():
            mean[kind] = mean.get(kind, Fraction()) + count * chance
    return mean


def shields_among(rules: Ruleset, units: Counts) -> int:
    return sum(count for kind, count in units.items() if rules.units[kind].shields)


def check_shields(rules: Ruleset, *sides: Counts) -> None:
    if any(shields_among(rules, units) > MOST_SHIELDS for units in sides):
        kinds = listed(unit.plural for unit in rules.units.values() if unit.shields)
        raise LedgerError(f"Odds are worked out for up to {MOST_SHIELDS} {kinds} on a side.")


def with_default_secrets(view: State) -> State:
    """A copy that the rules can run on: unseen powers hold nothing and make default choices."""
    state = view.copy()
    for power in view.terms.players:
        # No battle reads the packets, and each copy of the state would pay for them.
        state.private.setdefault(power, Private()).packets = {}
    return state


def prepare(view: State, power: str, order: forms.Battle) -> tuple[State, Assault, list[str]]:
    """An order's attack, the state to fight it in, and what had to be assumed."""
    state = with_default_secrets(view)
    assault, assumed = _plan(state, power or _holder_of_origin(view, order.origin), order)
    _require_battle(state, assault)
    return state, assault, assumed


def of_order(view: State, power: str, text: str, moment: str = "") -> Odds:
    """Fight the order's battle once for each dice total. `power` defaults to the origin's."""
    order = parse_order(text, vocabulary(view))
    if not isinstance(order, forms.Battle):
        raise LedgerError("These odds are for an `attack` or a `dogfight` order.")
    state, assault, assumed = prepare(view, power, order)

    def fight(ours: int, theirs: int) -> ev.BattleFought:
        table = Table(state.copy(), ChosenTotals(ours, theirs), can_ask=False)
        return engage(table, replace(assault), defenders(state, assault)).battle

    sample = fight(0, 0)
    sides = sample.attacker, sample.defender
    our_totals, their_totals = (combat.totals_of(sum(side.dice.values())) for side in sides)
    battles = [fight(*pair) for pair in zip_longest(our_totals, their_totals, fillvalue=0)]
    return Odds(
        *sides,
        _loss_distribution([battle.attacker_losses for battle in battles], their_totals),
        _loss_distribution([battle.defender_losses for battle in battles], our_totals),
        [*assumed, *_assumptions(view, sample, moment)],
    )


def _loss_distribution(losses: list[Counts], totals: dict[int, int]) -> Losses:
    ways: Counter[tuple[tuple[str, int], ...]] = Counter()
    for lost, (_, count) in sorted(zip(losses, totals.items(), strict=False), key=lambda p: p[1]):
        ways[tuple(sorted(lost.items()))] += count
    return [(dict(lost), Fraction(count, ways.total())) for lost, count in ways.items()]


def _holder_of_origin(view: State, origin: str) -> str:
    powers = [owner for owner in view.occupants(origin) if owner not in NEUTRALS]
    if len(powers) != 1:
        who = "Several powers have" if powers else "No power has"
        advice = f" Say whose attack it is. {SAY_WHOSE}" * bool(powers)
        raise LedgerError(f"{who} units in {origin}.{advice}")
    return powers[0]


def _plan(state: State, power: str, order: forms.Battle) -> tuple[Assault, list[str]]:
    """Plan the attack, even if only later production or a loan would pay for it."""
    try:
        return plan(state, power, order), []
    except Lapse as lapse:
        lack = lapse.reason
    supply_amply(state, power)
    try:
        assault = plan(state, power, order)
    except Lapse as lapse:
        raise LedgerError(f"This attack cannot be made: {lapse.reason}.") from None
    return assault, [f"The attack is paid for, though as things stand {lack}."]


def supply_amply(state: State, power: str) -> None:
    state.public.stocks[power] |= dict.fromkeys(RESOURCES, _AMPLE_STOCK)
    state.private[power].vault["cash"] = AMPLE_CASH


def _require_battle(state: State, assault: Assault) -> None:
    if not assault.defender or not (enemy := defenders(state, assault)):
        raise LedgerError(f"Nothing defends {assault.target}, so no dice would be rolled.")
    check_shields(state.rules, assault.units, enemy)
    table = Table(state, ChosenTotals(), can_ask=False)
    if aftermath.capture_dry_vehicles(table, assault, without_oil(state, assault.defender, enemy)):
        raise LedgerError(f"The vehicles in {assault.target} have no oil, and would fall unfought.")


def _assumptions(view: State, battle: ev.BattleFought, moment: str) -> Iterator[str]:
    rules, moment = view.rules, moment or f"as at e{view.seq}"
    yield f"The board and the stocks are {moment}. The first roll meets no first strike."
    for side in (battle.attacker, battle.defender):
        if side.owner not in (*NEUTRALS, *view.private):
            secrets = ["no officer and no card"] * rules.uses("unconventional")
            secrets += ["tech level 0"] * rules.uses("high-tech")
            lacks = f"has {', '.join(secrets)}, and " if secrets else ""
            yield f"{rules.name(side.owner)} {lacks}makes the default choices: these are secret."
    if battle.defender.dry:
        yield f"{rules.counts(battle.defender.dry)} cannot fight, for want of oil."
