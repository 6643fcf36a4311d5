"""Carrying out one order at once, in the stage that is open."""

from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import forms, parse_order, spell, vocabulary
from ledger.orders.transcripts.forms import Holds
from ledger.orders.transcripts.script import Need
from ledger.orders.transcripts.spelling import spell_holdings
from ledger.rules import setup
from ledger.rules.deals import debts, making, terms
from ledger.rules.decks import card_deck, unseen_for
from ledger.rules.economy import market
from ledger.rules.order_queue import Item, carry_out, conditions_hold, refuse
from ledger.rules.personnel import officers, sightings
from ledger.rules.requirements import need_rival
from ledger.rules.stages import OrderQueues, bids_with, dispatch, stage_of
from ledger.rules.table import Lapse, Table
from ledger.rules.turn import take_effect
from ledger.rules.unconventional import services

RULE = "table.lines"
BY_MAIL_ONLY = (forms.Press, forms.Wait, forms.Answer, forms.Reserve)
_SUITS = {forms.Assassinate: "assassin", forms.Spy: "spy"}


def stage_needed(state: State, order: forms.Order) -> int | None:
    """None if it needs no stage to be open. A mission goes in any, unless it names one."""
    now = state.public.stage + (not state.public.stage_seq)
    if isinstance(order, forms.Mission) and order.stage == forms.Mission().stage:
        return now
    if isinstance(order, forms.RepairCompany) and now == 6:
        return now
    stage = stage_of(state, order)
    return (stage or now) if isinstance(order, terms.Proposal) else stage


def play_order(table: Table, power: str, order: forms.Order) -> None:
    if not table.state.is_playing(power):
        raise Lapse(f"{table.rules.name(power)} is out of the game", RULE)
    if isinstance(order, forms.Pass):
        table.tally["passed", power] = 1
    elif not _confirms_deal(table, power, order):
        item = _enter(table, power, order)
        try:
            _need_its_time(table, power, order)
            sightings.disclose(table, power, order)
            _route(table, item)
        except Lapse as lapse:
            refuse(table, item, lapse)


def _need_its_time(table: Table, power: str, order: forms.Order) -> None:
    if isinstance(order, BY_MAIL_ONLY):
        raise Lapse(f"'{_verb(table, order)}' is for play by mail, and has no use at a table", RULE)
    if isinstance(order, forms.Reply):
        raise Lapse("a table has no offers to answer: one line records both sides of a deal", RULE)
    if not conditions_hold(table.state, Item(power, 0, "", order)):
        raise Lapse("its condition does not hold", "order.conditions")
    stage, is_open = stage_needed(table.state, order), bool(table.state.public.stage_seq)
    if stage and stage > table.stage:
        raise Lapse(f"this belongs to Stage {stage}. Write 'stage {stage}' first", RULE)
    if stage and (stage < table.stage or not is_open):
        raise Lapse(f"this belongs to Stage {stage}, which is over in turn {table.turn}", RULE)


def _verb(table: Table, order: forms.Order) -> str:
    return spell(order, vocabulary(table.state)).partition(" ")[0]


def _enter(table: Table, power: str, order: forms.Order) -> Item:
    packet = table.state.private[power].packets.get(table.turn)
    number, text = len(packet.lines) + 1 if packet else 1, spell(order, vocabulary(table.state))
    table.emit(ev.OrderEntered(power, number, text, audience=(power,)), RULE)
    return Item(power, number, text, order)


def _route(table: Table, item: Item) -> None:
    """A vote for Détente is left until the turn ends."""
    queues, order = OrderQueues([item]), item.order
    if isinstance(order, forms.Mission):
        _need_agent(table, item.power, order)
        carry_out(table, item, services.run_mission)
    elif isinstance(order, terms.Proposal):
        _strike_deal(table, item, order)
    elif isinstance(order, forms.Default):
        carry_out(table, item, debts.default)
    elif queues.posts:
        carry_out(table, item, officers.post)
    elif queues.by_stage:
        _play_in_stage(table, item)
    elif isinstance(order, forms.Place):
        carry_out(table, item, setup.place)
    else:
        take_effect(table, [item])


def _play_in_stage(table: Table, item: Item) -> None:
    power, tally = item.power, table.tally
    if table.stage > 2 and table.stage not in table.state.public.seats[power].bids:
        if not bids_with(table, item):
            return
        table.emit(ev.BidsShown((power,), so_far=True), "turn.bids")
    tally["last go", power], tally["passed", power] = tally["lines",] + 1, 0
    tally["goes", power] += 1
    if isinstance(item.order, forms.MarketOrder) and table.rules.options.pooled_market:
        market.clear_together(table, [item])
    else:
        carry_out(table, item, dispatch)


def _need_agent(table: Table, power: str, order: forms.Mission) -> None:
    """With no card named, the strongest known one goes. An unseen one must be named."""
    state, suit = table.state, _SUITS.get(type(order), "saboteur")
    deck = [name for name in card_deck(state, "services") if table.rules.cards[name].suit == suit]
    known = services.agents_of(state, state.private[power].hand, suit)
    if deck and not order.card and not known and unseen_for(state, power, deck[0]):
        assert table.script
        prompt = f"Which {suit} card does {table.rules.name(power)} play?"
        clause = spell_holdings(Holds(power, ())).strip()
        table.script.note(Need("card", power, prompt, clause, tuple(dict.fromkeys(deck))))


def _strike_deal(table: Table, item: Item, order: terms.Proposal) -> None:
    """One line records both sides, since the partner has agreed across the table."""
    need_rival(table.state, item.power, order.partner)
    if fault := terms.impossibility(table.state, item.power, order, table.turn):
        raise fault
    accepted = terms.order_of(terms.deal_of(0, item.power, order, table.turn), order.partner)
    sightings.disclose(table, order.partner, accepted)
    making.strike_now(table, [item, _enter(table, order.partner, accepted)])
    table.tally["agreed", order.partner] = table.tally["lines",] + 1


def _confirms_deal(table: Table, power: str, order: forms.Order) -> bool:
    """Whether this is only the partner's side of the deal on the line before."""
    agreed = table.tally.get(("agreed", power))
    if not isinstance(order, terms.Proposal) or not agreed or agreed != table.tally["lines",]:
        return False
    last = table.state.private[power].packets[table.turn].lines[-1]
    accepted = parse_order(last.text, vocabulary(table.state))
    return terms.key_of_line(accepted, table.turn) == terms.key_of_line(order, table.turn)


def debts_of(state: State, power: str) -> list[int]:
    """The deals under which a power owes something, the oldest first."""
    owed = (deal for deal in state.deals(power) if deal.status == "open" and deal.owed_by(power))
    return sorted(deal.seq for deal in owed)
