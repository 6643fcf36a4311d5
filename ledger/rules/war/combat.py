"""The arithmetic of one battle roll. The drill, the odds and the statistics all use it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, partial

from mypy_extensions import mypyc_attr

from ledger.game.accounts import Counts, common, minus
from ledger.game.events import Combatant
from ledger.game.ruleset import Ruleset
from ledger.rules.chances import FACES


@mypyc_attr(allow_interpreted_subclasses=True)
@dataclass
class Force:
    """One side's units and modifiers in a battle."""

    owner: str
    units: Counts
    base_dice: int
    primary: str = ""
    dry: Counts = field(default_factory=dict)  # Vehicles with no oil.
    loaded: Counts = field(default_factory=dict)
    exposed: Counts = field(default_factory=dict)  # Flyers that ground vehicles can fire on.
    satellites: int = 0
    tech: int = 0
    officer: int = 0
    card: str = ""
    antidoted: bool = False  # The enemy has cancelled the card.

    @property
    def able(self) -> Counts:
        return minus(self.units, self.dry) if self.dry else self.units

    @property
    def unloaded(self) -> Counts:
        """The able units, less the loaded flyers."""
        return minus(self.able, self.loaded) if self.loaded else self.able


def _is_ground_only(rules: Ruleset, units: Counts) -> bool:
    return rules.kinds.ground_only.issuperset(units)


def has_air_cover(rules: Ruleset, force: Force) -> bool:
    return not rules.kinds.flyers.isdisjoint(force.unloaded)


def reach(
    rules: Ruleset, units: Counts, enemy: Counts, exposed: Collection[str] = ()
) -> tuple[str, ...]:
    """The enemy's kinds that some of these units can fire on. `exposed` is as in `Force`."""
    if not _is_ground_only(rules, units):
        return tuple(enemy)
    return tuple(k for k in enemy if units and (k in rules.kinds.grounded or k in exposed))


def _reach_limits(rules: Ruleset, force: Force, enemy: Force) -> Counts:
    if not enemy.exposed or not force.able or not _is_ground_only(rules, force.able):
        return {}
    return {kind: count for kind, count in enemy.exposed.items() if count < enemy.units[kind]}


def _is_ground_target(rules: Ruleset, force: Force, enemy: Force, kind: str) -> bool:
    """Whether every unit of a kind that this force can hit is open to ground vehicles."""
    if kind in enemy.exposed:
        return enemy.exposed[kind] == enemy.units[kind] or _is_ground_only(rules, force.able)
    return kind in rules.kinds.grounded


def primary_target(rules: Ruleset, named: str, kinds: Sequence[str]) -> str:
    """The kind named, if it is there; else armies; else what is cheapest to kill."""
    if named in kinds:
        return named
    if len(kinds) == 1:
        return kinds[0]
    units = rules.units
    return min(kinds, key=lambda kind: (units[kind].branch != "army", units[kind].kill), default="")


def dearest_target(rules: Ruleset, force: Force, enemy: Force) -> str:
    """A warlord or pirate aims at the dearest kind that he can fire on."""
    kinds = reach(rules, force.able, enemy.units, enemy.exposed)
    # Ties follow the ruleset, or the attacker could steer his aim by how it lists its units.
    in_order = (kind for kind in rules.units if kind in kinds)
    return max(in_order, key=lambda kind: rules.units[kind].price, default="")


def full_firepower(rules: Ruleset, force: Force, aims_at_ground: bool) -> int:
    """A loaded flyer counts 1. A ground vehicle counts nothing against the air or the sea."""
    total = sum(common(force.able, force.loaded).values()) if force.loaded else 0
    for kind, count in force.unloaded.items():
        unit = rules.units[kind]
        if aims_at_ground or not unit.ground_only:
            total += unit.firepower * count
    return total


def line_up(
    rules: Ruleset, attacker: Force, defender: Force, dogfight: bool = False
) -> tuple[Combatant, Combatant]:
    """Work out both sides' targets, firepower, dice and bonuses."""

    def aim(force: Force, enemy: Force) -> tuple[str, int, int]:
        kinds = reach(rules, force.able, enemy.units, enemy.exposed)
        primary = primary_target(rules, force.primary, kinds)
        full = full_firepower(rules, force, _is_ground_target(rules, force, enemy, primary))
        halved = not dogfight and has_air_cover(rules, enemy) and not has_air_cover(rules, force)
        return primary, full // 2 if halved else full, full

    ours, theirs = aim(attacker, defender), aim(defender, attacker)
    return (
        _combatant(rules, attacker, defender, ours, theirs[1]),
        _combatant(rules, defender, attacker, theirs, ours[1]),
    )


def _combatant(
    rules: Ruleset, force: Force, enemy: Force, aim: tuple[str, int, int], enemy_firepower: int
) -> Combatant:
    primary, firepower, full = aim
    lead, tech_lead = firepower - enemy_firepower, force.tech - enemy.tech
    dice = {
        "base": force.base_dice,
        "firepower": int(lead > 0),
        "satellites": int(force.satellites > enemy.satellites),
        "tech": int(tech_lead > 0),
    }
    bonuses = {
        "edge": lead // rules.battle.edge_step if rules.has_vehicles else 0,
        "officer": force.officer,
        "tech": tech_lead * rules.tech.points_per_level,
    }
    gas = rules.cards[force.card].points if force.card and not force.antidoted else 0
    faces_ground = enemy.exposed or not rules.kinds.grounded.isdisjoint(enemy.units)
    shields = {k: n for k, n in force.able.items() if faces_ground and rules.units[k].shields}
    return Combatant(
        owner=force.owner,
        units=force.units,
        primary=primary,
        firepower=firepower,
        full_firepower=full,
        dice=minus(dice, {}),
        bonuses=minus(bonuses, {}),
        reach=reach(rules, force.able, enemy.units, enemy.exposed),
        card=force.card,
        gas=gas,
        gassed=_gassed(rules, enemy, gas) if gas else (),
        shields=shields,
        dry=force.dry,
        reach_limits=_reach_limits(rules, force, enemy),
    )


def _gassed(rules: Ruleset, enemy: Force, points: int) -> tuple[str, ...]:
    return tuple([kind for kind in enemy.units if _can_be_gassed(rules, kind, points, enemy.tech)])


def _can_be_gassed(rules: Ruleset, kind: str, points: int, tech: int) -> bool:
    """Each tech level makes vehicles immune to the cards of that many points."""
    gas = rules.units[kind].gas
    return gas == "always" or (gas == "until immune" and tech < points)


def casualties(
    rules: Ruleset,
    rolled: int,
    shooter: Combatant,
    victim: Combatant,
    shields: int = 0,
    surplus: Sequence[str] = (),
) -> Counts:
    """Spend a roll: on any shields, then on the primary target, and if one falls, on the rest."""
    points, gas = rolled + sum(shooter.bonuses.values()), shooter.gas
    killed: Counts = {}

    def kill(kind: str, wanted: int) -> int:
        """As many as the points allow. Gas is spent first, where it works."""
        nonlocal points, gas
        cost, usable_gas = rules.units[kind].kill, gas if kind in shooter.gassed else 0
        left = shooter.reach_limits.get(kind, victim.units[kind]) - killed.get(kind, 0)
        if (count := min(wanted, left, (points + usable_gas) // cost)) <= 0:
            return 0
        by_gas = min(usable_gas, count * cost)
        points, gas = points - (count * cost - by_gas), gas - by_gas
        killed[kind] = killed.get(kind, 0) + count
        return count

    for kind, count in victim.shields.items() if shields else ():
        raised = min(count, shields)
        shields -= raised
        if raised and (kind not in shooter.reach or kill(kind, raised) < raised):
            return killed
    if shooter.primary:
        kill(shooter.primary, victim.units[shooter.primary])
    if shooter.primary in killed and len(shooter.reach) > 1:
        dearest = sorted(shooter.reach, key=lambda kind: -rules.units[kind].price)
        for kind in [*(kind for kind in surplus if kind in shooter.reach), *dearest]:
            kill(kind, victim.units[kind])
    return killed


def value_of(rules: Ruleset, units: Counts) -> int:
    return sum(rules.units[kind].price * count for kind, count in units.items())


def best_shield(
    rules: Ruleset, rolled: int, shooter: Combatant, victim: Combatant, surplus: Sequence[str] = ()
) -> int:
    """The fewest shields that make the loss cheapest."""
    if not victim.shields:
        return 0
    # Once the points cannot get through the shields, more of them change nothing.
    points = rolled + sum(shooter.bonuses.values()) + shooter.gas
    enough = points // min(rules.units[kind].kill for kind in victim.shields) + 1
    return min(
        range(min(enough, sum(victim.shields.values())) + 1),
        key=lambda n: value_of(rules, casualties(rules, rolled, shooter, victim, n, surplus)),
    )


@cache
def totals_of(dice: int) -> dict[int, int]:
    """In how many ways so many dice make each total."""
    if not dice:
        return {0: 1}
    ways: Counter[int] = Counter()
    for total, count in totals_of(dice - 1).items():
        for face in FACES:
            ways[total + face] += count
    return dict(ways)


def usual_loss(rules: Ruleset, rolled: int, shooter: Combatant, victim: Combatant) -> Counts:
    """What a roll destroys under the defaults."""
    return casualties(rules, rolled, shooter, victim, best_shield(rules, rolled, shooter, victim))


def ways_of_losses(
    dice: int, bonus: int, loss: Callable[[int], Counts], units: Counts
) -> list[tuple[Counts, int]]:
    """Every loss among some units, and how many throws inflict it. `loss` is that of a total."""
    found: list[tuple[Counts, int]] = []
    lost: Counts = {}
    for rolled, ways in totals_of(dice).items():
        if lost != units:  # Once a total destroys all, so does every higher one.
            lost = loss(rolled + bonus)
        if found and found[-1][0] == lost:
            ways += found.pop()[1]
        found.append((lost, ways))
    return found


def loss_ways(rules: Ruleset, shooter: Combatant, victim: Combatant) -> list[tuple[Counts, int]]:
    """Every loss that one side's roll can inflict under the defaults, and how many throws do so."""
    loss = partial(usual_loss, rules, shooter=shooter, victim=victim)
    return ways_of_losses(sum(shooter.dice.values()), 0, loss, victim.units)


def loss_odds(
    rules: Ruleset, shooter: Combatant, victim: Combatant
) -> list[tuple[Counts, Fraction]]:
    """Every loss that one side's roll can inflict, with its exact chance, under the defaults."""
    ways: Counter[tuple[tuple[str, int], ...]] = Counter()
    for lost, count in loss_ways(rules, shooter, victim):
        ways[tuple(sorted(lost.items()))] += count
    return [(dict(lost), Fraction(count, ways.total())) for lost, count in ways.items()]


def wipe_out_chance(rules: Ruleset, shooter: Combatant, victim: Combatant) -> Fraction:
    """The chance that one roll leaves none of the victim's units."""
    most = 6 * sum(shooter.dice.values()) + sum(shooter.bonuses.values()) + shooter.gas
    if most < sum(rules.units[kind].kill * count for kind, count in victim.units.items()):
        return Fraction()
    losses = loss_odds(rules, shooter, victim)
    return sum((chance for lost, chance in losses if lost == victim.units), Fraction())
