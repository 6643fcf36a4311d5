"""Who may enter an area, and what entering it takes."""

from collections.abc import Iterable, Iterator

from ledger.game import events as ev
from ledger.game.accounts import (
    BANK,
    NEUTRALS,
    Counts,
    Transfers,
    arsenal,
    at,
    common,
    earn,
    hand,
    minus,
    move,
    plus,
    portfolio,
)
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.rules.decks import resource_deck
from ledger.rules.endings import check_homes
from ledger.rules.forces.cargo import load_of
from ledger.rules.requirements import need_rival
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table, only
from ledger.rules.valuation import counting_windfalls


def is_open(state: State, area: str, turn: int, mover: str = "") -> bool:
    """Whether bombs leave an area open in a turn. A `mover` in Stage 5 may follow his own early."""
    if area in state.public.nuked:
        return False
    if turn >= state.opening_turn(area):
        return True
    fallout = state.public.fallout[area]
    return bool(mover) and mover == fallout.firer and turn > fallout.turn


def closure(state: State, power: str, area: str, crossing: bool = False) -> str:
    """Why a bomb has closed an area to a power, if one has. `crossing` means with no stop."""
    public = state.public
    if is_open(state, area, public.turn, power if public.stage == 5 else ""):
        return ""
    if area in public.nuked:
        return f"{area} lies under a nuclear cloud"
    opens = state.opening_turn(area)
    if crossing and Correction.CROSSING_BOMBED_AREAS.applies(state):
        opens = public.fallout[area].turn + 1
    return "" if public.turn >= opens else f"a neutron bomb has closed {area} until turn {opens}"


def blockers(state: State, power: str, area: str) -> list[str]:
    """The rivals whose units keep a power from stopping in an area."""
    return [] if state.rules.board.is_dark(area) else state.rivals_in(area, power)


def need_open(state: State, power: str, area: str) -> None:
    if reason := closure(state, power, area):
        raise Lapse(reason, "territory.closed")


def need_entry(state: State, power: str, area: str) -> None:
    need_open(state, power, area)
    if rivals := blockers(state, power, area):
        raise Lapse(f"{state.rules.name(rivals[0])} has units in {area}", "territory.occupied")


def need_victim(state: State, power: str, rival: str, area: str) -> None:
    """A rival power that is still playing, or the warlord or pirate who holds an area."""
    if rival not in NEUTRALS:
        need_rival(state, power, rival)
    elif rival not in state.occupants(area):
        raise Lapse(f"no {rival} holds {area}")


def can_take_ground(state: State, power: str, area: str, units: Counts) -> bool:
    """Planes alone may stop only in a territory that their power controls already."""
    if state.public.control.get(area) == power or not state.rules.board.is_land(area):
        return True
    return takes_ground(state.rules, units)


def takes_ground(rules: Ruleset, units: Counts) -> bool:
    return not (rules.options.planes_take_no_ground and rules.kinds.fixed_wing.issuperset(units))


def need_ground_troops(state: State, power: str, area: str, units: Counts) -> None:
    if not can_take_ground(state, power, area, units):
        reason = f"planes alone take no ground, and you do not control {area}"
        raise Lapse(reason, "air.friendly-territory")


def largest_force(state: State, owner: str, kind: str = "") -> str:
    """Where an owner has the most of a kind, or else its largest force on land."""

    def size(area: str) -> int:
        if kind:
            return state.pieces(area, owner).get(kind, 0)
        return sum(state.units(area, owner).values()) if state.rules.board.is_land(area) else 0

    return max(filter(size, state.areas_of(owner)), key=size, default="")


def strength(state: State, area: str, owner: str) -> int:
    """An owner's firepower in an area. A loaded flyer counts 1, and its cargo nothing."""
    units, (flyers, cargo) = state.units(area, owner), load_of(state, area, owner)
    loaded = 0
    if flyers and Correction.LOADED_FLYER_COUNTS_ONE.applies(state):
        units, loaded = minus(units, flyers | cargo), sum(flyers.values())
    return loaded + sum(state.rules.units[kind].firepower * n for kind, n in units.items())


def strongest_homes(state: State, power: str) -> list[str]:
    """The homes that a power controls, the best defended first."""
    homes = [h for h in state.rules.board.homes(power) if state.public.control.get(h) == power]
    return sorted(homes, key=lambda home: -strength(state, home, power))


def occupy(table: Table, power: str, area: str, rule: str = "") -> None:
    """Give a power control of an area, and the assets there.

    By default that is because its units have stopped there. Else `rule` says why.
    """
    state = table.state
    if table.board.is_dark(area):
        return
    previous = state.public.control.get(area, "")
    fallout = state.public.fallout.get(area)
    resettled = bool(fallout and not fallout.occupied)
    disabled = fallout.disabled if fallout else {}
    if resettled:
        table.emit(ev.FalloutOccupied(power, area), "neutron.occupation")
    if _may_hold_assets(state, power, area):
        _seize_assets(table, power, area, disabled)
    if not table.board.is_land(area):
        return
    unclaimed = area not in state.public.taken
    if previous != power:
        table.emit(ev.ControlChanged(area, power, previous), rule or "territory.control")
    _take_rivals_companies(table, power, area, previous, rule)
    if previous == power and not resettled:
        return
    if unclaimed:
        _take_first_prizes(table, power, area)
    if previous and table.board.areas[area].home == previous:
        check_homes(table, [previous], "conquered", power)


def _take_rivals_companies(table: Table, power: str, area: str, previous: str, rule: str) -> None:
    state, companies = table.state, table.board.companies_in(area)
    is_won = table.tally.get(("fought for", area)) or table.board.areas[area].home == power
    for rival in state.playing() if companies else ():
        if rival != power and not state.private[rival].companies.keys().isdisjoint(companies):
            # Whoever sells a company in its own land does not get it back by moving there.
            spared = state.private[rival].bought if previous == power else ()
            if rule:  # The land is traded, and the trade counts its own windfall.
                _hand_over_companies(table, power, rival, area, rule, spared, by_trade=True)
            else:
                undefended = rival == previous and not is_won
                take_companies(table, power, rival, area, "territory.companies", spared, undefended)


def take_companies(
    table: Table,
    power: str,
    loser: str,
    area: str,
    rule: str,
    spared: Iterable[str] = (),
    undefended: bool = False,
) -> None:
    """A company that was bought is a windfall too, or its seller could keep it and its price."""
    was_bought = not {*table.state.private[loser].bought}.isdisjoint(table.board.companies_in(area))
    takers = [power] if undefended or was_bought else []
    with counting_windfalls(table, *takers, with_yields=was_bought):
        _hand_over_companies(table, power, loser, area, rule, spared)


def _hand_over_companies(
    table: Table,
    power: str,
    loser: str,
    area: str,
    rule: str,
    spared: Iterable[str],
    by_trade: bool = False,
) -> None:
    held = table.state.private[loser].companies.keys() - spared
    if taken := tuple(name for name in table.board.companies_in(area) if name in held):
        transfers = move(dict.fromkeys(taken, 1), portfolio(loser), portfolio(power))
        audience = only(power, loser)
        table.emit(
            ev.CompaniesCaptured(
                power, loser, taken, by_trade, audience=audience, transfers=transfers
            ),
            rule,
        )


def _take_first_prizes(table: Table, power: str, area: str) -> None:
    """What house rules give the first conqueror of a neutral territory."""
    if cash := table.rules.start.treasury:
        seized = ev.AssetsSeized(power, area, {"cash": cash}, transfers=earn(power, cash))
        table.emit(seized, "campaign.treasuries")
    deck = resource_deck(table.state) if table.rules.options.neutral_companies else ()
    if taken := tuple(name for name in table.board.companies_in(area) if name in deck):
        transfers = move(dict.fromkeys(taken, 1), BANK, portfolio(power))
        event = ev.CompaniesCaptured(power, "", taken, audience=(power,), transfers=transfers)
        table.emit(event, "postal.neutral-companies")


def _seizable(state: State, power: str, area: str, disabled: Counts) -> Counts:
    """A disabled vehicle is seized by an army, or by a vehicle of its own kind."""
    if state.units(area, power, "army"):
        return disabled
    return {kind: count for kind, count in disabled.items() if kind in state.units(area, power)}


def stranded_in(state: State, area: str, disabled: Counts) -> Iterator[tuple[str, Counts, Counts]]:
    """Each owner of stranded pieces, with those that are sound and those that are disabled."""
    for owner, pieces in sorted(state.public.stranded.get(area, {}).items()):
        unsound = common(pieces, disabled)
        disabled = minus(disabled, unsound)
        yield owner, minus(pieces, unsound), unsound


def _may_hold_assets(state: State, power: str, area: str) -> bool:
    public = state.public
    if area in public.disabled or area in public.stranded or area in public.arsenals:
        return True
    return public.forces.get(area, {}).keys() != {power}


def _seize_assets(table: Table, power: str, area: str, stranded_disabled: Counts) -> None:
    state = table.state
    items: Counts = {}
    transfers: Transfers = ()
    for book in ("forces", "disabled"):
        for owner, pieces in sorted(getattr(state.public, book).get(area, {}).items()):
            if owner != power:
                taken = _seizable(state, power, area, pieces) if book == "disabled" else pieces
                items = plus(items, taken)
                transfers += move(taken, at(area, owner, book), at(area, power, book))
    for owner, sound, unsound in stranded_in(state, area, stranded_disabled):
        account, taken = at(area, owner, "stranded"), _seizable(state, power, area, unsound)
        items = plus(items, plus(sound, taken))
        transfers += move(sound, account, at(area, power))
        transfers += move(taken, account, at(area, power, "disabled"))
        transfers += move(minus(unsound, taken), account, at(area, owner, "disabled"))
    for item, count in sorted(state.public.arsenals.get(area, {}).items()):
        is_card = item in table.rules.cards
        kept = count if is_card else min(count, state.room(power, item))
        items = plus(items, {item: kept})
        transfers += move({item: kept}, arsenal(area), hand(power) if is_card else power)
        transfers += move({item: count - kept}, arsenal(area), BANK)
    if transfers:
        table.emit(ev.AssetsSeized(power, area, items, transfers=transfers), "territory.assets")
