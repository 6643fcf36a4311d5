"""Whether an attack is legal, what kind it is, and what it costs."""

from dataclasses import dataclass, field

from ledger.game.accounts import Counts, common, minus, plus
from ledger.game.events import Mode
from ledger.game.ruleset import GAS_SUITS, Ruleset, Unit
from ledger.game.state import State
from ledger.orders.forms import Attack, Battle
from ledger.rules.forces import cargo
from ledger.rules.forces.pacts import covers
from ledger.rules.forces.routes import airlift_oil
from ledger.rules.forces.territory import need_open, strength
from ledger.rules.personnel import officers
from ledger.rules.requirements import fit, muster, need_card, need_cash, need_stock, sets
from ledger.rules.table import Lapse
from ledger.rules.war.combat import reach

_RULE = "battle.kinds"
_LEADING_RANKS: dict[Mode, list[str]] = {
    "sea": ["admiral"],
    "bombardment": ["admiral"],
    "landing": ["general", "admiral"],
    "dogfight": [],
}


@dataclass
class Assault:
    """An attack in progress, over all of its rolls."""

    power: str
    order: Attack
    mode: Mode
    units: Counts  # The survivors.
    defender: str = ""
    counterattack: bool = False
    rolls: int = 0
    lost: int = 0
    leaders: list[str] = field(default_factory=list)

    @property
    def origin(self) -> str:
        return self.order.origin

    @property
    def target(self) -> str:
        return self.order.target

    @property
    def can_enter(self) -> bool:
        return self.mode in ("land", "sea", "landing", "airborne") and self.origin != self.target


def plan(state: State, power: str, order: Battle, dogfight: bool = False) -> Assault:
    """Check an attack as a whole, before anything is spent on it."""
    if not isinstance(order, Attack):
        order, dogfight = Attack(order.target, order.origin, order.units), True
    mode: Mode = "dogfight" if dogfight else _mode(state, power, order)
    if dogfight:
        need_adjacent_territories(state, order.origin, order.target)
    need_open(state, power, order.target)
    assault = Assault(
        power, order, mode, {}, defender_of(state, power, order.target, order.against)
    )
    able = fighters(state, assault)
    if not able:
        raise Lapse(f"you have nothing in {order.origin} that can make this attack", _RULE)
    most = muster(state, order.units, able, f"in {order.origin}") if order.units else able
    if mode == "landing" and not _of_branch(state.rules, most, "navy"):
        most = plus(_of_branch(state.rules, able, "navy"), most)

    def try_with(units: Counts) -> None:
        assault.units = units
        need_attack_cost(state, assault)

    if order.units and mode == "airborne":
        fit(order.units, most, try_with)
    else:
        try_with(most)
    _need_reach(state, assault)
    _need_gas_target(state, assault)
    _need_leader(state, assault)
    return assault


def need_adjacent_territories(state: State, origin: str, target: str) -> None:
    board = state.rules.board
    if target not in board.links(origin) or not (board.is_land(origin) and board.is_land(target)):
        raise Lapse("planes strike from a territory at the next one", "air.raids")


def _mode(state: State, power: str, order: Attack) -> Mode:
    board, origin, target = state.rules.board, order.origin, order.target
    from_land, at_land = board.is_land(origin), board.is_land(target)
    if origin == target and not board.is_dark(origin):
        raise Lapse("it starts and ends in the same area", _RULE)
    if order.by_air:
        if not (from_land and at_land):
            raise Lapse("an airborne assault goes from one territory to another", _RULE)
        return "airborne"
    if origin != target and target not in {*board.links(origin), *board.areas[origin].coasts}:
        raise Lapse(f"{origin} does not border {target}", _RULE)
    if from_land:
        return "land" if at_land else "air strike"
    if not at_land:
        return "sea"
    kinds = [lot.kind for lot in order.units] or state.units(origin, power)
    troops = any(state.rules.units[kind].branch != "navy" for kind in kinds)
    return "landing" if troops else "bombardment"


def defender_of(state: State, power: str, area: str, named: str = "") -> str:
    """The rival with units there: in a shared sea the one named, else the strongest."""
    rivals = state.rivals_in(area, power)
    if named and named not in rivals and (rivals or state.rules.board.is_dark(area)):
        raise Lapse(f"{state.rules.name(named)} has no units in {area}", _RULE)
    if not rivals and power in state.occupants(area):
        raise Lapse(f"you hold {area} yourself", _RULE)
    if named in rivals:
        return named
    if len(rivals) == 1:
        return rivals[0]
    return max(rivals, key=lambda rival: strength(state, area, rival), default="")


def _takes_part(unit: Unit, mode: Mode) -> bool:
    match mode:
        case "land" | "landing":
            return True
        case "sea" | "bombardment":
            return unit.branch == "navy"
        case "air strike":
            return unit.flies
        case "airborne":
            return unit.airborne
        case "dogfight":
            return unit.fixed_wing


def _of_branch(rules: Ruleset, units: Counts, branch: str) -> Counts:
    return {kind: count for kind, count in units.items() if rules.units[kind].branch == branch}


def _without_cargo(state: State, area: str, owner: str) -> Counts:
    units = state.units(area, owner)
    if area not in state.public.loads:
        return units
    return minus(units, cargo.load_of(state, area, owner)[1])


def fighters(state: State, assault: Assault) -> Counts:
    flying = assault.mode in ("air strike", "dogfight")
    there = (cargo.unloaded_units if flying else _without_cargo)(
        state, assault.origin, assault.power
    )
    return {k: n for k, n in there.items() if _takes_part(state.rules.units[k], assault.mode)}


def defenders(state: State, assault: Assault) -> Counts:
    area = assault.order.target
    if not state.rules.board.is_land(area):
        return state.units(area, assault.defender, "navy")
    there = _without_cargo(state, area, assault.defender)
    if assault.mode == "dogfight":
        return {kind: n for kind, n in there.items() if state.rules.units[kind].fixed_wing}
    return there


def regroup(state: State, assault: Assault) -> None:
    """Check an attack again before its next roll, since both sides may have changed."""
    assault.units = common(assault.units, fighters(state, assault))
    if not assault.units:
        raise Lapse("none of its units is left", _RULE)
    need_open(state, assault.power, assault.target)
    named = assault.defender if state.rules.board.is_dark(assault.target) else ""
    defender = defender_of(state, assault.power, assault.target, named)
    _need_no_new_partner(state, assault, defender)
    assault.defender = defender
    _need_reach(state, assault)
    need_attack_cost(state, assault)


def _need_no_new_partner(state: State, assault: Assault, defender: str) -> None:
    """No receipt could warn of this breach, and no condition is tested between rolls."""
    pacts = state.pacts(assault.power, defender) if defender != assault.defender else ()
    if any(covers(pact, assault.target) for pact in pacts):
        raise Lapse(f"your partner {state.rules.name(defender)} has taken it", "deals.breach")


def supplies(state: State, assault: Assault) -> Counts:
    flying_in = assault.mode == "airborne" and not assault.rolls
    oil = airlift_oil(state, assault.power, assault.units) if flying_in else 0
    return plus(sets(1), {"oil": oil})


def card_fee(rules: Ruleset, card: str) -> int:
    return rules.cards[card].points * rules.special_weapons.fee_per_point if card else 0


def need_attack_cost(state: State, assault: Assault) -> None:
    need_stock(state, assault.power, supplies(state, assault))
    if card := assault.order.card:
        need_card(state, assault.power, card)
        need_cash(state, assault.power, card_fee(state.rules, card))


def has_land_forces(rules: Ruleset, units: Counts) -> bool:
    return not rules.kinds.land_forces.isdisjoint(units)


def _need_reach(state: State, assault: Assault) -> None:
    enemy = defenders(state, assault)
    if assault.mode == "dogfight" and not enemy:
        raise Lapse(f"there are no enemy planes in {assault.target}", "air.dogfight")
    exposed = cargo.exposed_flyers(state, cargo.load_of(state, assault.target, assault.defender)[0])
    if enemy and not reach(state.rules, assault.units, enemy, exposed):
        raise Lapse("these vehicles cannot fire on flyers or navies", "battle.ground-vehicles")


def _need_gas_target(state: State, assault: Assault) -> None:
    if not (card := assault.order.card):
        return
    rules, enemy = state.rules, defenders(state, assault)
    if rules.cards[card].suit not in GAS_SUITS:
        raise Lapse("only biowar and chemwar cards are used in battle", "weapons.gas")
    only_planes = rules.kinds.fixed_wing.issuperset(assault.units)
    if enemy and (only_planes or not has_land_forces(rules, enemy)):
        reason = "biowar and chemwar are for land forces or navies that attack land forces"
        raise Lapse(reason, "weapons.gas")


def eligible_leaders(state: State, assault: Assault) -> list[list[str]]:
    """The officers who could lead this attack, in one list for each rank that it uses."""
    ranks = _LEADING_RANKS.get(assault.mode, ["general"])
    return [officers.serving(state, assault.power, assault.origin, rank) for rank in ranks]


def _need_leader(state: State, assault: Assault) -> None:
    named = {assault.order.leader, assault.order.second_leader} - {"", "nobody"}
    if not named:
        return
    groups = eligible_leaders(state, assault)
    for surname in sorted(named.difference(*groups)):
        reason = f"{surname} is not posted in {assault.origin}, or is of the other service"
        raise Lapse(reason, "officers.command")
    if any(len(named.intersection(group)) > 1 for group in groups):
        raise Lapse("only one officer of each service can lead", "officers.command")


def leaders_for(state: State, assault: Assault) -> list[str]:
    """The attacker's commanders: for each rank the one named, else the best."""
    order = assault.order
    leaders = []
    for group in [] if order.leader == "nobody" else eligible_leaders(state, assault):
        named = order.second_leader if order.second_leader in group else order.leader
        leaders += officers.best(state, group, "offense", named)
    return leaders


def defending_rank(state: State, assault: Assault) -> str:
    return "general" if state.rules.board.is_land(assault.target) else "admiral"


def defending_officers(state: State, assault: Assault) -> list[str]:
    return officers.serving(state, assault.defender, assault.target, defending_rank(state, assault))
