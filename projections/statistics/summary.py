"""From a game's rows to its figures."""

import math
from collections.abc import Iterator, Sequence

from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.game.state import REFEREE, State
from ledger.service.reading.queries import LedgerReader
from projections.panels.result import amendment_of
from projections.statistics import figures as f
from projections.statistics import tables as t
from projections.statistics.fairness import fairness
from projections.statistics.sources import Facts, final_results, load_facts
from projections.statistics.trading import trading_profits
from projections.statistics.turning_points import turning_points
from projections.text.deals.history import game_deals
from projections.text.deals.model import Word
from projections.text.position_grids import how_eliminated

_NEUTRALS = {"warlord": f.Side("Warlords", "#7a5a3a"), "pirate": f.Side("Pirates", "#22262b")}
_VICTORIES = ("decisive victory", "bloody triumph")
_AGENTS = ("assassin", "spy", "saboteur", "coup")
_SUCCESSES = ("killed", "both died", "hit")


def game_statistics(ledger: LedgerReader, game: str, viewer: str = REFEREE) -> f.GameStatistics:
    """A game so far, as a power, the `public` or the `referee` may see it."""
    game = ledger.store.find_game(game)
    sight = ledger.sight(game, viewer).of_play
    facts, state = load_facts(ledger, game, sight), ledger.store.state(game)
    return summarise(game, sight, state, facts, game_deals(ledger, game, viewer=viewer).record)


def summarise(
    game: str, viewer: str, now: State, facts: Facts, word: Sequence[Word]
) -> f.GameStatistics:
    rules, powers = now.rules, now.terms.players
    profits = trading_profits(now, facts[t.Trade])
    sides = {p: f.Side(rules.name(p), rules.powers[p].colour) for p in powers} | _NEUTRALS
    owners = list(sides)
    return f.GameStatistics(
        game,
        viewer,
        sides,
        results=sorted(final_results(facts), key=lambda r: (r.place, owners.index(r.power))),
        standings=sorted(facts[t.Standing], key=lambda r: (r.turn, owners.index(r.power))),
        prices=sorted(facts[t.Price], key=lambda r: (r.turn, RESOURCES.index(r.resource))),
        trading=[row for p in powers for row in _trading(p, facts[t.Trade], profits[p])],
        battles=[row for owner in owners for row in _war_record(owner, facts[t.BattleSide])],
        casualties=[row for owner in owners for row in _casualties(owner, facts[t.Loss], rules)],
        dice=fairness(facts[t.DieFace]),
        careers=[row for power in powers for row in _careers(power, facts[t.CareerEntry], sides)],
        missions=[row for power in powers for row in _missions(power, facts[t.MissionAttempt])],
        fortuna=[row for power in powers for row in _fortuna_losses(power, facts[t.FortunaStrike])],
        turning_points=turning_points(facts, {owner: side.name for owner, side in sides.items()}),
        eliminations=[
            f.Elimination(
                row.seq, row.turn, row.power, how_eliminated(rules, row.detail, row.other)
            )
            for row in facts[t.Milestone]
            if row.kind == "elimination"
        ],
        amendment=amendment_of(now.public.ending, rules),
        word=[*word],
    )


def _trading(power: str, trades: list[t.Trade], profit: int) -> Iterator[f.Trading]:
    sales = [row for row in trades if (row.power, row.side) == (power, "sold")]
    purchases = [row for row in trades if (row.power, row.side) == (power, "bought")]
    if sales or purchases or profit:
        yield f.Trading(
            power,
            sold=sum(row.count for row in sales),
            takings=sum(row.count * row.price for row in sales),
            bought=sum(row.count for row in purchases),
            outlay=sum(row.count * row.price for row in purchases),
            profit=profit,
        )


def _war_record(owner: str, battles: list[t.BattleSide]) -> Iterator[f.WarRecord]:
    if fought := [row for row in battles if row.owner == owner]:
        luck = math.fsum(row.luck for row in fought)
        spread = math.sqrt(math.fsum(row.variance for row in fought))
        yield f.WarRecord(
            owner,
            attacks=sum(row.role == "attacker" for row in fought),
            defenses=sum(row.role == "defender" for row in fought),
            won=sum(row.won for row in fought),
            destroyed=sum(row.destroyed for row in fought),
            expected_destroyed=math.fsum(row.expected_destroyed for row in fought),
            lost=sum(row.lost for row in fought),
            expected_lost=math.fsum(row.expected_lost for row in fought),
            luck=luck,
            deviations=luck / spread if spread else None,
        )


def _casualties(owner: str, losses: list[t.Loss], rules: Ruleset) -> Iterator[f.Casualties]:
    for kind in dict.fromkeys([*rules.units, *rules.weapons, *(row.kind for row in losses)]):
        theirs = [row for row in losses if row.enemy == owner and row.kind == kind]
        ours = [row for row in losses if row.owner == owner and row.kind == kind]
        if theirs or ours:
            yield f.Casualties(
                owner,
                kind,
                sum(row.count for row in theirs),
                sum(row.value for row in theirs),
                sum(row.count for row in ours),
                sum(row.value for row in ours),
            )


def _careers(
    power: str, entries: list[t.CareerEntry], sides: dict[str, f.Side]
) -> Iterator[f.Career]:
    by_officer: dict[str, list[t.CareerEntry]] = {}
    for deed in entries:
        if deed.power == power:
            by_officer.setdefault(deed.officer, []).append(deed)
    for history in by_officer.values():
        last = history[-1]
        offenses = [deed.offense for deed in history if deed.offense is not None]
        defenses = [deed.defense for deed in history if deed.defense is not None]
        # Who commanded is as secret as the ratings are.
        seen = bool(offenses or defenses)
        ends = [d for d in history if d.deed in ("killed", "captured") and last.status != "active"]
        yield f.Career(
            power,
            last.officer,
            last.name,
            last.rank,
            battles=sum(deed.deed == "commanded" for deed in history) if seen else None,
            victories=sum(deed.detail in _VICTORIES for deed in history) if seen else None,
            first_offense=next(iter(offenses), None),
            first_defense=next(iter(defenses), None),
            offense=last.offense,
            defense=last.defense,
            status=last.status,
            fate=_fate(ends[-1], sides) if ends else "",
            fate_seq=ends[-1].seq if ends else None,
        )


def _fate(end: t.CareerEntry, sides: dict[str, f.Side]) -> str:
    if end.deed == "captured":
        return f"captured by {sides[end.detail].name}"
    return f"killed ({end.detail})"


def _missions(power: str, attempts: list[t.MissionAttempt]) -> Iterator[f.Missions]:
    own = [row for row in attempts if row.power == power]
    found_secrets = {row.mission for row in own if row.outcome == "found"}
    for kind in _AGENTS:
        if sent := [row for row in own if row.kind == kind]:
            succeeded = sum(
                row.outcome in _SUCCESSES or row.mission in found_secrets for row in sent
            )
            yield f.Missions(power, kind, len(sent), succeeded)


def _fortuna_losses(power: str, strikes: list[t.FortunaStrike]) -> Iterator[f.FortunaLosses]:
    if suffered := [row for row in strikes if row.power == power]:
        yield f.FortunaLosses(
            power,
            strikes=len(suffered),
            paid=sum(row.paid for row in suffered),
            units_lost=sum(row.units_lost for row in suffered),
            value_lost=sum(row.value_lost for row in suffered),
            units_disabled=sum(row.units_disabled for row in suffered),
        )
