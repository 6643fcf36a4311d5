"""Other ways in which a turn could go, against which a preview tests a packet.

A scenario is made up from the player's own view, so it tells no secret.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ledger.engine.forecast.table import PreviewTable
from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Transfers, at, common, earn, hand, move
from ledger.game.board import RESOURCES
from ledger.game.state import STRIKES, Deed
from ledger.orders import forms
from ledger.orders.conditions import simple_tests
from ledger.orders.forms import Order
from ledger.orders.verbs import FORM_OF
from ledger.rules.requirements import totals
from ledger.rules.table import Table
from ledger.rules.unconventional.services import borders

T = TypeVar("T")
Change = Callable[[PreviewTable, str, Sequence[Order], int], None]
"""Alters a preview's state. It is given the power, its orders, and the stage about to open."""

_ATTACKS = tuple(kind for kind, form in FORM_OF.items() if form.stage == 4)
_REPAIRS = (forms.RepairCompany, forms.RepairUnits)
_MOVES = (forms.Move, forms.Airlift, forms.BuildUnits)
_CARD_USERS = (forms.Mission, forms.ResearchSpecialWeapon)
_AMPLE_CASH = 1_000_000
_MARKET = "what rivals sell or buy"
RIVALS_DEEDS = "what your rivals do"
_SEVERAL = "several things going your way"


@dataclass(frozen=True)
class Scenario:
    depends_on: str
    """What decides whether it comes about, as a receipt says it."""
    concerns: tuple[type[Order], ...]
    """It is played only for a packet with such an order."""
    changes: tuple[Change, ...] = ()
    faces: tuple[int, int] | None = None
    """The power's own dice and all others for those orders, whose searches then also run long."""


def _of_type(orders: Sequence[Order], kind: type[T]) -> Iterator[T]:
    return (order for order in orders if isinstance(order, kind))


def _transfer(table: Table, transfers: Transfers) -> None:
    table.emit(ev.HoldingsChanged(transfers=transfers))


def _is_to_come(table: Table, stage: int) -> bool:
    return table.state.public.round.first_stage <= stage


def _lower_prices(table: Table, power: str) -> None:
    state = table.state
    for resource in RESOURCES:
        most = sum(state.stock(r, resource) + state.room(r, resource) for r in state.rivals(power))
        state.public.market[resource] = max(0, state.public.market[resource] - most)


def _rivals_sell_first(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    table.quote = None
    if stage == 3:
        _lower_prices(table, power)


def _rivals_sell_last(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """The best prices that there could be: rivals sell after the power does, and buy nothing."""
    table.quote = None
    if stage == 4 and _is_to_come(table, 3):
        _lower_prices(table, power)


def _prices_disappoint(
    table: PreviewTable, power: str, orders: Sequence[Order], stage: int
) -> None:
    table.expect_the_worst()


def _partners_accept(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """Each partner agrees to the power's trades. The table gives it the means."""
    for deal in table.state.deals(power):
        if not deal.until and [*deal.consents] == [power]:
            table.emit(ev.OfferAnswered(deal.other(power), power, deal.seq, "accepted"))


def _any_card_is_drawn(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    if stage == 2 and _is_to_come(table, 1):
        deck = "services"
    elif stage == 6 and any(_of_type(orders, forms.ResearchSpecialWeapon)):
        deck = "weapons"
    else:
        return
    cards = {name: 1 for name, card in table.rules.cards.items() if card.deck == deck}
    _transfer(table, move(cards, BANK, hand(power)))


def _rivals_give_way(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """Rivals march off, clear the neutrals next to them, and are rich if they are conquered."""
    state = table.state
    if stage != max(4, state.public.round.first_stage) or stage > 5:
        return
    rivals, may_attack = state.rivals(power), stage == 4 and _attacks_are_allowed(table)
    transfers = tuple(transfer for rival in rivals for transfer in earn(rival, _AMPLE_CASH))
    for area in state.public.forces:
        exposed = may_attack and any(borders(state, rival, area) for rival in rivals)
        for owner in state.rivals_in(area, power):
            if owner not in NEUTRALS or exposed:
                transfers += move(state.units(area, owner), at(area, owner), BANK)
    _transfer(table, transfers)


def _attacks_are_allowed(table: Table) -> bool:
    return table.turn >= table.rules.turn.first_attack


def _own_targets_fall(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """A rival next to an area of the power's own, which it is ordered to retake, takes it."""
    state = table.state
    if stage != 4 or not _attacks_are_allowed(table):
        return
    for area in dict.fromkeys(order.target for order in _of_type(orders, forms.Battle)):
        invader = next((r for r in state.rivals(power) if borders(state, r, area)), "")
        if invader and state.occupants(area) == [power]:
            _transfer(table, move(state.units(area, power), at(area, power), at(area, invader)))


def _damage_is_done(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """Whatever is ordered to be repaired needs it."""
    state, rules = table.state, table.rules
    if (stage == 4 and rules.uses("air-units")) or (stage == 6 and rules.uses("unconventional")):
        for company in {order.company for order in _of_type(orders, forms.RepairCompany)}:
            if company not in state.public.damage:
                table.emit(ev.CompanyDamaged(company, "", "bombing", rules.bombing.repair))
    if stage == 1 and rules.uses("fortuna") and table.turn >= rules.fortuna.first_turn:
        for order in _of_type(orders, forms.RepairUnits):
            sick = common(totals(order.units), state.units(order.area, power, "vehicle"))
            _transfer(table, move(sick, at(order.area, power), at(order.area, power, "disabled")))


def _deeds_awaited(orders: Iterable[Order]) -> list[forms.DeedTest]:
    tests = simple_tests(test for order in orders for test in order.conditions)
    deeds = (test for test, wanted in tests if wanted and isinstance(test, forms.DeedTest))
    return [test for test in dict.fromkeys(deeds) if test.when != "last turn"]


def _rivals_provoke(table: Table, power: str, orders: Sequence[Order], stage: int) -> None:
    """Rivals do whatever an order is to react to, as soon as they could."""
    state = table.state
    for test in _deeds_awaited(orders):
        if stage == (4 if test.act in STRIKES else state.public.round.first_stage):
            doer = test.power or next(iter(state.rivals(power)), "")
            victim = power if test.victim == "me" else test.victim
            state.public.deeds.append(Deed(table.turn, doer, test.act, victim, test.area))


_PROVOKED = Scenario(RIVALS_DEEDS, (Order,), (_rivals_provoke,))
_OWN_LUCK = (
    Scenario("how your coup turns out", (forms.Coup,), faces=(1, 6)),
    Scenario("how your sabotage turns out", (forms.Sabotage,), faces=(1, 6)),
    Scenario("how your attacks turn out", _ATTACKS, faces=(1, 1)),
    Scenario("how your attacks turn out", _ATTACKS, faces=(1, 6)),
    Scenario("what your searches cost", (forms.Research, forms.Prospect), faces=(1, 6)),
    Scenario("what your repairs cost", (forms.RepairCompany,), faces=(1, 6)),
)
_TRADES = Scenario("whether your trades are made", (forms.Trade,), (_partners_accept,))
_POOR_PRICES = Scenario(_MARKET, (forms.MarketOrder,), (_prices_disappoint,))
_WINDFALLS = (
    Scenario(_MARKET, (forms.MarketOrder,), (_rivals_sell_last,)),
    Scenario("the card that you draw", _CARD_USERS, (_any_card_is_drawn,)),
    Scenario("what rivals' forces do", (*_ATTACKS, *_MOVES), (_rivals_give_way,)),
)
_SETBACKS = (
    Scenario(_MARKET, (forms.Sell,), (_rivals_sell_first,)),
    Scenario("what rivals' forces do", (forms.Battle,), (_own_targets_fall,)),
    Scenario("what is damaged this turn", _REPAIRS, (_damage_is_done,)),
)


def _relevant(scenarios: Sequence[Scenario], orders: Collection[Order]) -> list[Scenario]:
    kinds = set(map(type, orders))
    return [s for s in scenarios if any(issubclass(kind, s.concerns) for kind in kinds)]


def own_ventures(
    orders: Collection[Order], uses_chance: bool, may_run_short: bool
) -> list[Scenario]:
    """What a packet itself leaves open. An order that one of these spoils or saves is in doubt."""
    luck = _OWN_LUCK if uses_chance else ()
    provoked = [_PROVOKED] * bool(_deeds_awaited(orders))
    return _relevant([*provoked, *luck, _TRADES, *[_POOR_PRICES] * may_run_short], orders)


def outside_events(orders: Collection[Order], uses_chance: bool) -> list[Scenario]:
    """What could save an order that lapses. Rivals could spoil any order, so that goes unsaid."""
    helpful = _relevant([_TRADES, *_WINDFALLS], orders)
    changes = tuple(change for scenario in helpful for change in scenario.changes)
    together = [Scenario(_SEVERAL, (), changes)] if len(helpful) > 1 else []
    for luck in _relevant(_OWN_LUCK, orders) if uses_chance and helpful else ():
        together.append(replace(luck, depends_on=_SEVERAL, changes=changes))
    return _relevant([*_WINDFALLS, *_SETBACKS], orders) + together
