"""Envirowar: weather attacks on a neighbouring area, resolved with one die."""

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, arsenal, at, move, pay
from ledger.game.ruleset import Card
from ledger.game.state import State
from ledger.orders.forms import Envirowar
from ledger.rules.chances import hits
from ledger.rules.economy.repairs import IDLE_TURNS, richest_company
from ledger.rules.forces import cargo
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.personnel import officers
from ledger.rules.requirements import need_card, need_cash
from ledger.rules.table import Lapse, Table
from ledger.rules.unconventional.services import borders
from ledger.rules.war.assault import card_fee, defender_of

_RULE = "weapons.envirowar"


def envirowar(table: Table, power: str, order: Envirowar) -> None:
    state, rules, area = table.state, table.rules, order.area
    card, fee = rules.cards[order.card], card_fee(rules, order.card)
    _need_usable_card(table, power, order, card)
    victim = defender_of(state, power, area, order.against) or state.holder(area)
    if victim == power:
        raise Lapse(f"you hold {area} yourself", _RULE)
    aim, account = _aim(state, order, card, victim)
    need_cash(state, power, fee)
    table.tally["envirowar", power, order.card] += 1
    table.emit(
        ev.EnvirowarDeclared(power, area, order.card, aim, fee, transfers=pay(power, fee)), _RULE
    )
    note_hostility(table, power, victim, "envirowar", area)
    die = table.die(power, order.card)
    needs = rules.piece(aim).envirowar if account else rules.special_weapons.company
    each = aim in rules.units and rules.units[aim].envirowar_each
    count = hits(die, card.points, needs, each)
    count = min(count, state.balance(account)[aim]) if account else count
    destroyed = {aim: count} if count else {}
    transfers = move(destroyed, account, BANK) if account else ()
    struck = ev.EnvirowarStruck(
        power, victim, area, aim, die, card.points, needs, destroyed, transfers=transfers
    )
    table.emit(struck, _RULE)
    if destroyed and not account:
        resumes = table.turn + IDLE_TURNS if victim in NEUTRALS else 0
        table.emit(ev.CompanyDamaged(aim, power, "envirowar", resumes=resumes), _RULE)
    elif destroyed and aim in rules.units and rules.units[aim].branch != "site":
        cargo.settle(table, area, victim)
        officers.kill_if_force_gone(table, victim, area, "envirowar")


def _need_usable_card(table: Table, power: str, order: Envirowar, card: Card) -> None:
    state = table.state
    need_card(state, power, order.card)
    if card.suit != "envirowar":
        raise Lapse(f"{order.card} is not an envirowar card", _RULE)
    if table.tally["envirowar", power, order.card] >= state.private[power].hand[order.card]:
        raise Lapse("each envirowar card is used once a turn", _RULE)
    if not card.at_sea and not table.board.is_land(order.area):
        raise Lapse(f"{order.card} works on land only", _RULE)
    if order.area in state.public.nuked:
        raise Lapse(f"{order.area} is already destroyed", _RULE)
    if not borders(state, power, order.area):
        raise Lapse(f"you have no army or navy next to {order.area}", _RULE)


def _aim(state: State, order: Envirowar, card: Card, victim: str) -> tuple[str, str]:
    """What is aimed at, and the account that holds it. A company has none."""
    rules, area, aim = state.rules, order.area, order.aim
    if aim not in rules.units and aim not in rules.weapons:
        companies = rules.board.companies
        fit = [n for n in rules.board.companies_in(area) if companies[n].resource in card.targets]
        company = richest_company(state, fit) if aim == "company" else aim
        if company not in fit:
            raise Lapse(f"{order.card} can reach no such company in {area}", _RULE)
        return company, ""
    unit = rules.units.get(aim)
    listed = aim in card.targets or (unit is not None and unit.branch in card.targets)
    ashore = rules.board.is_land(area) or (unit is not None and unit.branch != "vehicle")
    if not (listed and ashore and rules.piece(aim).envirowar):
        raise Lapse(f"{order.card} cannot harm {rules.piece(aim).plural} there", _RULE)
    account = at(area, victim) if unit else arsenal(area) if victim in NEUTRALS else victim
    if not victim or aim not in state.balance(account):
        raise Lapse(f"there is no {aim} to aim at by way of {area}", _RULE)
    return aim, account
