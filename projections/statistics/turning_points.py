"""A game's notable moments: lead changes, big battles and firsts, each with its event."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from ledger.game.ruleset import money
from projections.statistics.figures import LeadChange, TurningPoint
from projections.statistics.sources import Facts
from projections.statistics.tables import BattleSide, Fact, Milestone, Standing

Names = Mapping[str, str]
_FIRSTS = {
    "nuke": "The first nuke: {power} strikes {detail}.",
    "neutron bomb": "The first neutron bomb: {power} strikes {detail}.",
    "home taken": "The first home territory falls: {power} takes {detail} from {other}.",
}


def turning_points(facts: Facts, names: Names) -> list[TurningPoint]:
    found = [*_battles(facts[BattleSide], names), *_milestones(facts[Milestone], names)]
    ends = standings_by_turn(facts[Standing])
    found += [TurningPoint(c.seq, c.turn, "lead", c.text) for c in lead_changes(ends, names)]
    found += _swing(ends, names)
    return sorted(found, key=lambda point: point.seq)


def _point(row: Fact, kind: str, text: str) -> TurningPoint:
    return TurningPoint(row.seq, row.turn, kind, text)


def _worth(row: Standing) -> int:
    return row.worth or 0


def lead_changes(ends: Sequence[Mapping[str, Standing]], names: Names) -> Iterator[LeadChange]:
    """A tie leaves the lead where it was. Leading before the first turn is not a change."""
    leader = ""
    for number, standings in enumerate(ends):
        first, second, *_ = sorted(standings.values(), key=lambda row: (-row.playing, -_worth(row)))
        margin = _worth(first) - _worth(second)
        if (margin > 0 or first.playing > second.playing) and first.power != leader:
            text = f"{names[first.power]} takes the lead"
            text += f" from {names[leader]}" if leader else ""
            if not second.playing:
                text += ", as the last power standing."
            elif second.power == leader:
                text += f", by {money(margin)}."
            else:
                text += f", and is {money(margin)} ahead of {names[second.power]}."
            leader = first.power
            if number:
                yield LeadChange(first.seq, first.turn, leader, text)


def standings_by_turn(standings: Sequence[Standing]) -> list[dict[str, Standing]]:
    """Empty unless every worth is known, since only then can a viewer tell who leads."""
    turns: dict[int, dict[str, Standing]] = {}
    if all(row.worth is not None for row in standings):
        for row in standings:
            turns.setdefault(row.turn, {})[row.power] = row
    return list(turns.values())


def _swing(ends: list[dict[str, Standing]], names: Names) -> Iterator[TurningPoint]:
    """Measured against the rivals, since a move of the market lifts or sinks everyone at once."""
    swings = []
    for before, after in pairwise(ends):
        gains = {row: _worth(row) - _worth(before[p]) for p, row in after.items() if row.playing}
        for row, gain in gains.items():
            if rivals := [theirs for other, theirs in gains.items() if other != row]:
                swings.append((round(gain - fmean(rivals)), row))
    if swings := [swing for swing in swings if swing[0]]:
        size, row = max(swings, key=lambda swing: (abs(swing[0]), swing[0]))
        amount = money(abs(size))
        moved = f"gains {amount} on" if size > 0 else f"loses {amount} to"
        yield _point(
            row, "swing", f"The biggest move in worth: {names[row.power]} {moved} its rivals."
        )


def _battles(sides: list[BattleSide], names: Names) -> Iterator[TurningPoint]:
    if attacks := [row for row in sides if row.role == "attacker" and row.destroyed + row.lost]:
        row = max(attacks, key=lambda row: row.destroyed + row.lost)
        text = (
            f"The costliest battle: {names[row.owner]} against {names[row.enemy]} at {row.area}, "
            f"with {money(row.destroyed + row.lost)} destroyed."
        )
        yield _point(row, "costliest battle", text)
    if lucky := [row for row in sides if round(row.luck) > 0]:
        row = max(lucky, key=lambda row: row.luck)
        text = (
            f"The luckiest roll: {names[row.owner]} against {names[row.enemy]} at {row.area}, "
            f"{money(round(row.luck))} better than expected."
        )
        yield _point(row, "luckiest roll", text)


def _milestones(milestones: list[Milestone], names: Names) -> Iterator[TurningPoint]:
    firsts = dict(_FIRSTS)
    for row in milestones:
        power, other = names[row.power], names.get(row.other, "")
        if row.kind == "elimination":
            by = f" by {other}" if other else ""
            yield _point(row, row.kind, f"{power} is out: {row.detail}{by}.")
        elif text := firsts.pop(row.kind, ""):
            yield _point(row, row.kind, text.format(power=power, other=other, detail=row.detail))
