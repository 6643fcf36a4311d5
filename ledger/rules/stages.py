"""The seven stages: their openings, their bids, and who carries out which order."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Final

from ledger.game import events as ev
from ledger.game.deals import DUE_STAGE
from ledger.game.state import State
from ledger.orders import forms
from ledger.orders.verbs import FORM_OF
from ledger.rules import fortuna
from ledger.rules.deals import debts, making
from ledger.rules.economy import arms, building, market, repairs, research, trades, upkeep
from ledger.rules.forces import movement
from ledger.rules.order_queue import (
    Action,
    Item,
    Unreadable,
    conditions_hold,
    has_begun,
    in_rotation,
    in_sequence,
    order_of_play,
    refuse,
)
from ledger.rules.personnel import officers
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.rules.unconventional import envirowar, services
from ledger.rules.waiting import WaitingOrders
from ledger.rules.war import air, battle, fallout, interception, strategic

_ACTIONS: Final[dict[type[forms.Order], Action]] = {
    forms.Borrow: upkeep.borrow,
    forms.Repay: upkeep.repay,
    forms.Idle: upkeep.idle,
    forms.Disband: upkeep.disband,
    forms.Sell: market.trade,
    forms.Attack: battle.attack,
    forms.Dogfight: air.dogfight,
    forms.Bomb: air.bomb,
    forms.Launch: partial(strategic.launch, counterattack=battle.counterattack),
    forms.Duel: partial(interception.duel, provoke=strategic.strike_at_duellist),
    forms.Envirowar: envirowar.envirowar,
    forms.Move: movement.move_units,
    forms.Airlift: movement.airlift,
    forms.Unload: movement.unload,
    forms.Clean: fallout.clean,
    forms.RepairCompany: repairs.repair_company,
    forms.RepairUnits: repairs.repair_units,
    forms.BuildUnits: building.build_units,
    forms.BuildWeapons: building.build_weapons,
    forms.Research: research.research_weapon,
    forms.ResearchSpecialWeapon: research.research_special_weapon,
    forms.ResearchTech: research.research_tech,
    forms.SellArms: arms.sell_arms,
    forms.BuyArms: arms.buy_arms,
    forms.Buy: market.trade,
    forms.Prospect: research.prospect,
}
_HANDLED_OUTSIDE_STAGES: Final = {
    # As the round opens or the turn ends: see turn.py.
    forms.Standing,
    forms.Resign,
    forms.Place,
    forms.VoteDetente,
    Unreadable,
    # When the packet is filed.
    forms.Press,
    forms.Wait,
    forms.Answer,
    forms.Pass,
}


def stage_of(state: State, order: forms.Order) -> int | None:
    """The stage in which an order is first due, if it has one."""
    if type(order) is forms.RepairCompany and repairs.damage_due(state, order.company, 5):
        return 5
    if isinstance(order, forms.Mission):
        return order.stage
    if isinstance(order, forms.Trade):
        return trades.stage_of(order)
    if isinstance(order, forms.Post):
        return order.after_stage
    return FORM_OF[type(order)].stage if type(order) in _ACTIONS else None


def dispatch(table: Table, power: str, order: forms.Order) -> Iterator[None] | None:
    """Run the rule for an order that belongs to a stage."""
    return _ACTIONS[type(order)](table, power, order)


class OrderQueues:
    """A turn's orders, grouped by what handles them. Each group keeps the order of the packets."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.missions: list[Item] = []
        self.deals: list[Item] = []  # Trades, pacts, and what answers or breaks them.
        self.ransoms: list[Item] = []  # The trades that are settled `on capture`.
        self.posts: list[Item] = []
        self.reserves: list[Item] = []
        self.by_stage: dict[int, list[Item]] = defaultdict(list)
        for item in items:
            order = item.order
            if type(order) in _ACTIONS:
                self.by_stage[FORM_OF[type(order)].stage].append(item)
                if type(order) is forms.RepairCompany:
                    self.by_stage[5].append(item)
            elif type(order) in services.MISSIONS:
                self.missions.append(item)
            elif type(order) in _HANDLED_OUTSIDE_STAGES:
                continue
            elif type(order) is forms.Post:
                self.posts.append(item)
            elif isinstance(order, forms.Trade | forms.Pact | forms.Reply | forms.Default):
                self.deals.append(item)
                if isinstance(order, forms.Trade) and order.on_capture:
                    self.ransoms.append(item)
            elif isinstance(order, forms.Reserve):
                self.reserves.append(item)
            else:
                raise NotImplementedError(f"No rule handles {type(order).__name__} orders.")


def play_stage(table: Table, stage: int, queues: OrderQueues, last: bool) -> None:
    """`last` says that no stage follows in this turn, so what is still waiting lapses."""
    due = open_stage(table, stage, queues, last)
    if stage > 2 and due:
        _bid_and_play(table, due, queues)
    close_stage(table, queues, last)


def open_stage(table: Table, stage: int, queues: OrderQueues, last: bool) -> list[Item]:
    """Play what comes before a stage's own orders, and return those orders."""
    table.stage = stage
    table.tally.clear()
    table.cause = 0
    table.emit(ev.StageOpened(), "turn.stages")
    if has_deals := bool(queues.deals or table.state.deals()):
        making.negotiate(table, queues.deals, last)
        making.sign_pacts(table, queues.deals, last)
    services.run_missions(table, queues.missions)
    if has_deals:
        _settle_deals(table, queues.deals, last)
    due = queues.by_stage[stage]
    if stage in (5, 6):
        due = [item for item in due if _is_due(table, item)]
    if stage == 1:
        if table.rules.options.prices_reset:
            market.reset_prices(table, "postal.market")
        fortuna.turn_card(table)
    elif stage == 2:
        for power in table.state.playing():
            upkeep.produce(table, power)
    elif stage == 5:
        fallout.lift_clouds(table)
    return due


def close_stage(table: Table, queues: OrderQueues, last: bool) -> None:
    """In Stage 1, each power's orders come just before it pays."""
    state = table.state
    if table.stage == 1:
        for power in state.playing():
            in_sequence(table, [power], queues.by_stage[1], dispatch)
            upkeep.pay_upkeep(table, power)
    elif table.stage == 5 and table.rules.uses("warlords"):
        fallout.raise_mutants(table)
    table.cause = state.public.stage_seq
    if _awaits_captures(table, last):
        making.settle_ransoms(table, queues.ransoms, last)
    if state.public.officers:
        officers.repost(table, queues.posts, last)
        officers.rescue_stranded(table)
    table.emit(ev.StageClosed(), "turn.stages")


def _awaits_captures(table: Table, last: bool) -> bool:
    return last and table.stage == 4 and Correction.RANSOM_IN_LAST_STAGE.applies(table.state)


def _settle_deals(table: Table, items: Sequence[Item], last: bool) -> None:
    """Debts are tried before and after the new trades, so that either can pay for the other."""
    if collects := table.stage >= DUE_STAGE:
        debts.refuse_debts(table, items, last_chance=False)
        debts.pay_debts(table, last_chance=False)
    making.settle_trades(table, items, last, awaits_captures=_awaits_captures(table, last))
    if collects:
        debts.refuse_debts(table, items, last)
        debts.pay_debts(table, last_chance=True)


def _is_due(table: Table, item: Item) -> bool:
    """A company's repair is due in Stage 5 or 6, depending on its damage. Others have one stage."""
    order = item.order
    if type(order) is forms.RepairCompany:
        damaged = bool(repairs.damage_due(table.state, order.company, table.stage))
        return damaged or (table.stage == 6 and not has_begun(table, item))
    return True


def _bid_and_play(table: Table, due: Sequence[Item], queues: OrderQueues) -> None:
    waiting = WaitingOrders(table)
    powers = _take_bids(table, due, queues.reserves, waiting)
    if powers and table.stage in (3, 7) and table.rules.options.pooled_market:
        lots = [i for i in due if i.power in powers and isinstance(i.order, forms.MarketOrder)]
        market.clear_together(table, lots)
        due = [item for item in due if not isinstance(item.order, forms.MarketOrder)]
    if powers and table.stage == 6:
        due = _play_research(table, powers, due)
    may_ransom = table.stage == 4 and (
        queues.ransoms or any(deal.on_capture for deal in table.state.deals())
    )
    action = partial(_attack_then_ransom, queues.ransoms) if may_ransom else dispatch
    play = in_sequence if table.stage in (5, 6) else in_rotation
    play(table, powers, due, action, waiting.put_off)
    while due := waiting.take_when_one_can_go():
        late = [item for item in due if item.power not in powers]
        powers += _take_bids(table, late, queues.reserves, waiting)
        play(table, powers, due, action, waiting.put_off)


def _take_bids(
    table: Table, due: Sequence[Item], reserves: Sequence[Item], waiting: WaitingOrders
) -> list[str]:
    """The bidders, in their order of play."""
    candidates = {item.power for item in due}
    playing = [power for power in table.state.playing() if power in candidates]
    bidders = [power for power in playing if _bids(table, power, due, reserves, waiting)]
    if not bidders:
        return []
    table.emit(ev.BidsShown(tuple(bidders)), "turn.bids")
    return order_of_play(table, bidders)


def _play_research(table: Table, powers: Sequence[str], due: Sequence[Item]) -> list[Item]:
    """Open Stage 6 with weapons research. Returns the orders that are still to be carried out."""
    agendas = [item for item in due if type(item.order) is forms.Research]
    if not agendas:
        return list(due)
    sites = research.launch_site_orders(table.state, due)
    research.reveal_agendas(table, powers, agendas)
    in_sequence(table, powers, sites, dispatch)
    in_rotation(table, powers, agendas, dispatch)
    done = {(item.power, item.line) for item in (*sites, *agendas)}
    return [item for item in due if (item.power, item.line) not in done]


def _attack_then_ransom(
    offers: Sequence[Item], table: Table, power: str, order: forms.Order
) -> Iterator[None]:
    """Carry out a Stage 4 order. A go that takes a prisoner settles the `on capture` trades."""
    seen = making.captors(table.state)

    def settle() -> None:
        nonlocal seen
        if making.captors(table.state) != seen:
            making.settle_ransoms(table, offers)
            seen = making.captors(table.state)

    for _ in dispatch(table, power, order) or ():
        settle()
        yield
    settle()


def bids_with(table: Table, item: Item) -> bool:
    """At the action pace: whether an order opens this stage to its power. If not, it lapses."""
    return _bids(table, item.power, [item], (), WaitingOrders(table))


def _bids(
    table: Table, power: str, due: Sequence[Item], reserves: Sequence[Item], waiting: WaitingOrders
) -> bool:
    """Whether a power plays this stage. If it does not, its orders for the stage wait or lapse."""
    state, turn = table.state, table.rules.turn
    mine = [item for item in due if item.power == power]
    reserved = {
        item.order.stage
        for item in reserves
        if item.power == power
        and isinstance(item.order, forms.Reserve)
        and conditions_hold(state, item)
    }
    held_back = 0 if table.stage in reserved else sum(stage > table.stage for stage in reserved)
    if table.stage == 4 and table.turn < turn.first_attack:
        lapse = Lapse(f"there are no attacks before turn {turn.first_attack}", "turn.stages")
    elif len(played := state.public.seats[power].bids) + held_back >= turn.bids:
        used = ", ".join(map(str, sorted({*played, *(s for s in reserved if s > table.stage)})))
        lapse = Lapse(f"a power plays {turn.bids} stages, and yours are {used}", "turn.bids")
    elif any(conditions_hold(state, item) and not _repairs_nothing(table, item) for item in mine):
        return True
    else:
        lapse = Lapse("there is nothing to repair", "build.repairs")
    # A lapse can make a later line's condition true, so those that wait are found first.
    for item in [item for item in mine if not waiting.put_off(item)]:
        refuse(table, item, lapse)
    return False


def _repairs_nothing(table: Table, item: Item) -> bool:
    """An order to repair an undamaged company does not count as a bid for the stage."""
    order = item.order
    return type(order) is forms.RepairCompany and order.company not in table.state.public.damage
