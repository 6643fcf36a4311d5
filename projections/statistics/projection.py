"""The fold from events to the rows of the statistics. It works on any viewer's state."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec.structs import asdict, astuple

from ledger.game import events as ev
from ledger.game.accounts import BANK, locate
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.rules.valuation import worth
from ledger.rules.war.combat import loss_odds, value_of
from projections.panels.powers import units_of
from projections.panels.roster import known_rating
from projections.read_models.runner import Projection, Row
from projections.statistics import tables as t

Reader = TypeVar("Reader", bound=Callable[[State, Any], Iterable[t.Fact]])
_READERS: dict[type, list[Callable[[State, Any], Iterable[t.Fact]]]] = {}
_LAST_STAGE = 7


def facts(state: State, event: ev.Event) -> Iterator[t.Fact]:
    """The rows that follow from an event and the state just after it."""
    for reader in _READERS.get(event.__class__, ()):
        yield from reader(state, event)


def _rows(state: State, event: ev.Event) -> Iterable[Row]:
    for fact in facts(state, event):
        row = asdict(fact)
        del row["seq"]
        yield t.TABLES[type(fact)], row


STATISTICS = Projection("statistics", tuple(t.TABLES.values()), _rows)


def reads(reader: Reader) -> Reader:
    """Call a function for each event of the types that its `event` is annotated with."""
    hint = get_type_hints(reader)["event"]
    for kind in get_args(hint) or (hint,):
        _READERS.setdefault(kind, []).append(reader)
    return reader


@reads
def _turn_ended(state: State, event: ev.TurnEnded | ev.StageClosed) -> Iterator[t.Fact]:
    # The set-up is the one stage of turn 0.
    if isinstance(event, ev.TurnEnded) or not event.turn:
        yield from (standing(state, event.seq, event.turn, p) for p in state.terms.players)
        yield from (t.Price(event.seq, event.turn, r, state.price(r)) for r in RESOURCES)


@reads
def _given_position(state: State, event: ev.PositionSet | ev.SecretsSet) -> Iterator[t.Fact]:
    """A power is counted at the last event that tells this viewer anything of it."""
    seq, public = event.seq, state.public
    turn = public.turn if public.stage == _LAST_STAGE else max(0, public.turn - 1)
    if isinstance(event, ev.PositionSet):
        yield from (t.Price(seq, turn, resource, state.price(resource)) for resource in RESOURCES)
        powers = [power for power in state.terms.players if power not in state.private]
    else:
        powers = [power for power in state.terms.players if power == event.power]
    yield from (standing(state, seq, turn, power) for power in powers)
    for surname, officer in public.officers.items():
        if officer.power in powers:
            yield _career_entry(state, event, surname, "commissioned")


def standing(state: State, seq: int, turn: int, power: str) -> t.Standing:
    units = units_of(state, power)
    seen = power in state.private
    return t.Standing(
        seq,
        turn,
        power,
        state.public.seats[power].playing,
        worth=worth(state, power) if seen else None,
        cash=state.cash(power) if seen else None,
        debt=state.debt(power) if seen else None,
        territories=len(state.territories(power)),
        units=sum(units.values()),
        forces_value=value_of(state.rules, units),
    )


@reads
def market_trades(state: State, event: ev.MarketTrade) -> Iterator[t.Trade]:
    side, sign = ("sold", 1) if isinstance(event, ev.ResourceSold) else ("bought", -1)
    profit = sign * event.count * (event.price - state.rules.market.start)
    yield t.Trade(
        event.seq, event.turn, event.power, event.resource, side, event.count, event.price, profit
    )


@reads
def battle_sides(state: State, event: ev.BattleFought) -> Iterator[t.BattleSide]:
    rules = state.rules
    sides = event.attacker, event.defender
    losses = event.attacker_losses, event.defender_losses
    means, variances = zip(
        _damage_moments(rules, *sides), _damage_moments(rules, *sides[::-1]), strict=True
    )
    wiped_out = [lost == side.units for side, lost in zip(sides, losses, strict=True)]
    for role, us, them in (("attacker", 0, 1), ("defender", 1, 0)):
        yield t.BattleSide(
            event.seq,
            event.turn,
            role,
            sides[us].owner,
            sides[them].owner,
            event.target,
            event.mode,
            won=wiped_out[them] and not wiped_out[us],
            destroyed=value_of(rules, losses[them]),
            lost=value_of(rules, losses[us]),
            expected_destroyed=float(means[us]),
            expected_lost=float(means[them]),
            variance=float(sum(variances)),
        )


def _damage_moments(
    rules: Ruleset, shooter: ev.Combatant, victim: ev.Combatant
) -> tuple[Fraction, Fraction]:
    """The exact mean and variance of the value that one side's roll destroys."""
    odds = [(value_of(rules, lost), chance) for lost, chance in loss_odds(rules, shooter, victim)]
    mean = sum((value * chance for value, chance in odds), Fraction())
    return mean, sum(((value - mean) ** 2 * chance for value, chance in odds), Fraction())


def _losses(state: State, event: ev.Event) -> Iterator[t.Fact]:
    """Read from the transfers: every piece that left its owner, to the box or to a captor."""
    rules = state.rules
    lost: Counter[tuple[str, str]] = Counter()
    for item, count, source, sink in map(astuple, event.transfers):
        if source != BANK and rules.is_piece(item):
            owner = owner_of(rules, source)
            if sink == BANK or owner_of(rules, sink) != owner:
                lost[owner, item] += count
    for (owner, kind), count in lost.items():
        enemy = next((side for side in credited_sides(state, event) if side != owner), "")
        value = count * rules.piece(kind).price
        yield t.Loss(event.seq, event.turn, owner, kind, event.loss_cause, enemy, count, value)


for _kind in ev.EVENT_TYPES.values():
    if _kind.loss_cause:
        _READERS.setdefault(_kind, []).append(_losses)


def owner_of(rules: Ruleset, account: str) -> str:
    place = locate(account)
    return place.owner or ("warlord" if rules.board.is_land(place.area) else "pirate")


def credited_sides(state: State, event: ev.Event) -> tuple[str, ...]:
    """The sides that a loss can be credited to. Nobody is credited with Fortuna's damage."""
    match event:
        case ev.BattleFought():
            return event.attacker.owner, event.defender.owner
        case ev.DuelFought():
            return event.power, event.target
        case ev.ParatroopsSurrendered():
            return tuple(state.occupants(event.target))
        case _:
            return (getattr(event, "power", ""),)


@reads
def _dice(state: State, event: ev.DiceRolled) -> Iterator[t.Fact]:
    for face, count in sorted(Counter(event.dice).items()):
        yield t.DieFace(event.seq, event.turn, face, event.roller, event.source, count)


@reads
def _career(
    state: State,
    event: ev.OfficerCommissioned
    | ev.OfficerRated
    | ev.OfficerCommanded
    | ev.RatingChanged
    | ev.OfficerKilled
    | ev.OfficerCaptured
    | ev.OfficerReturned,
) -> Iterator[t.Fact]:
    match event:
        case ev.RatingChanged():
            deed, detail = "judged", event.outcome
        case ev.OfficerKilled():
            deed, detail = "killed", event.how
        case ev.OfficerCaptured():
            deed, detail = "captured", event.captor
        case _:
            deed, detail = event.type.removeprefix("Officer").lower(), ""
    yield _career_entry(state, event, event.officer, deed, detail)


def _career_entry(
    state: State, event: ev.Event, surname: str, deed: str, detail: str = ""
) -> t.CareerEntry:
    officer = state.public.officers[surname]
    rating = known_rating(state, surname)
    return t.CareerEntry(
        event.seq,
        event.turn,
        surname,
        officer.power,
        officer.name,
        officer.rank,
        officer.status,
        deed,
        detail,
        offense=rating.known("offense") if rating else None,
        defense=rating.known("defense") if rating else None,
    )


@reads
def _mission(
    state: State,
    event: ev.AssassinationAttempted
    | ev.SpySent
    | ev.SecretSought
    | ev.SabotageAttempted
    | ev.CoupAttempted,
) -> Iterator[t.Fact]:
    outcome: str
    match event:
        case ev.AssassinationAttempted():
            kind, target, outcome = "assassin", event.victim, event.outcome
        case ev.SpySent():
            kind, target, outcome = "spy", event.victim, "turned" if event.turned else "got in"
        case ev.SecretSought():
            kind, target, outcome = "secret", event.victim, "found" if event.found else "missed"
        case ev.SabotageAttempted():
            kind, target, outcome = "saboteur", event.victim, "hit" if event.destroyed else "missed"
        case ev.CoupAttempted():
            kind, target, outcome = "coup", event.area, "hit" if event.gained else "missed"
    yield t.MissionAttempt(event.seq, event.turn, event.cause, kind, event.power, target, outcome)


@reads
def _fortuna(state: State, event: ev.Disaster) -> Iterator[t.Fact]:
    card, paid, disabled = "revolt", 0, 0
    if isinstance(event, ev.EarthquakeStruck):
        card, paid = "earthquake", event.damage if event.paid else 0
    elif isinstance(event, ev.DiseaseStruck):
        card, disabled = event.disease, sum(event.disabled.values())
    yield t.FortunaStrike(
        event.seq,
        event.turn,
        card,
        event.power,
        event.area,
        paid,
        sum(event.lost.values()),
        value_of(state.rules, event.lost),
        disabled,
    )


@reads
def _milestone(
    state: State,
    event: ev.Detonation | ev.ControlChanged | ev.PowerEliminated,
) -> Iterator[t.Fact]:
    when = event.seq, event.turn
    if isinstance(event, ev.PowerEliminated):
        yield t.Milestone(*when, "elimination", event.power, event.conqueror, event.how)
    elif not isinstance(event, ev.ControlChanged):
        yield t.Milestone(*when, event.loss_cause, event.power, "", event.area)
    elif (
        event.power
        and event.previous
        and state.rules.board.areas[event.area].home == event.previous
    ):
        yield t.Milestone(*when, "home taken", event.power, event.previous, event.area)


@reads
def _results(state: State, event: ev.GameEnded | ev.ResultAmended) -> Iterator[t.Fact]:
    ending, seats = event.ending, state.public.seats
    scores = {p: (p in ending.winners, seats[p].playing, ending.worth.get(p, 0)) for p in seats}
    for power, (won, _, final_worth) in scores.items():
        place = 1 + sum(score > scores[power] for score in scores.values())
        yield t.Result(
            event.seq,
            event.turn,
            power,
            seats[power].bot,
            won,
            place,
            final_worth,
            ending.how,
            ",".join(state.rules.expansions),
            state.terms.parent,
        )
