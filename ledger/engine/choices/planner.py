"""A draft played on its author's view, and further orders tried on the result."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple, TypeVar

from ledger.engine.filing import Filing, file_packet
from ledger.engine.forecast import battles
from ledger.engine.forecast.battles import Chances
from ledger.engine.forecast.estimates import Estimate, Uncertain
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.forecast.prices import SELL_STAGE, opening_price
from ledger.engine.forecast.quotes import Quotes
from ledger.engine.forecast.table import PreviewTable
from ledger.engine.receipts import Receipt, Remark, add_outlook
from ledger.game import events as ev
from ledger.game.accounts import Counts, vault
from ledger.game.board import RESOURCES
from ledger.game.state import Private, State
from ledger.orders import OrderError, Reading, forms, read_packet, vocabulary
from ledger.orders.rearranging import rearranged
from ledger.orders.words import split_lines
from ledger.rules import stages
from ledger.rules.personnel import officers
from ledger.rules.table import Chance, GameOver, Lapse, Table
from ledger.rules.turn import ALL_STAGES
from ledger.rules.unconventional import services

E = TypeVar("E", bound=ev.Event)
_NO_TIME = datetime.fromtimestamp(0, UTC)
_ATTACK_STAGE = 4


class _Accepted(Exception):
    pass


class _DryRun(Table):
    """Stops an order at its first effect. Rules lapse before that, so the state needs no copy."""

    def emit(self, event: E, rule: str = "") -> E:
        if isinstance(event, ev.Decided):
            return event
        raise _Accepted


class _Front(NamedTuple):
    """The position that an attack meets, and the rolls that each rival has faced before it."""

    state: State
    rolls: Counts


class _DraftTable(PreviewTable):
    """Keeps the position that each order of Stage 4 meets."""

    def __init__(self, view: State, power: str, market: MarketForecast) -> None:
        super().__init__(view, power, market)
        self.orders = self.own_orders()
        self.fronts: dict[int, _Front] = {}
        self.rolls: Counter[str] = Counter()

    def emit(self, event: E, rule: str = "") -> E:
        if isinstance(event, ev.BattleFought):
            self.rolls[event.defender.owner] += 1
        elif isinstance(event, ev.OrderBegun) and self.stage == _ATTACK_STAGE:
            self.fronts[event.line] = _Front(self.state.copy(), dict(self.rolls))
        return super().emit(event, rule)


class _Checkpoint(NamedTuple):
    state: State
    tally: defaultdict[tuple[str, ...], int]
    quotes: Quotes


class Planner:
    """Lines that cannot be read are listed in `errors`, and the rest are played."""

    def __init__(
        self, view: State, power: str, text: str, market: MarketForecast | None = None
    ) -> None:
        self.view, self.power, self.text = view.view(power), power, text
        self.market = market or MarketForecast(view, power)
        self.errors: list[Remark] = []
        self._state, self._filing = self._file(text)
        if not self._filing.receipt.accepted:
            self.errors = self._filing.receipt.errors if text.strip() else []
            self._state, self._filing = self._file(self._without_errors())
        if not self._filing.packet:  # Else the packet that is on file would be played.
            self._state.private[power].packets.pop(view.public.turn, None)
        self._checkpoints: dict[int, _Checkpoint] = {}

    def _file(self, text: str) -> tuple[State, Filing]:
        state = self.view.copy()
        for other in state.terms.players:
            state.private.setdefault(other, Private())
        try:
            return state, file_packet(state, b"", self.power, text, _NO_TIME)
        except OrderError as error:
            return state, Filing(Receipt(accepted=False, errors=[Remark(0, str(error))]), [])

    def _without_errors(self) -> str:
        """The other lines keep their numbers. An order that cannot be read is taken to fail."""
        faulty = {error.line: False for error in self.errors}
        if 0 in faulty or not self.text.strip():
            return ""
        sequence = [n * (n not in faulty) for n in range(1, len(split_lines(self.text)) + 1)]
        return rearranged(self.text, vocabulary(self.view), self.view.public.turn, sequence, faulty)

    @cached_property
    def reading(self) -> Reading:
        """Of the draft as it is written."""
        words, turn = vocabulary(self.view).without_hints, self.view.public.turn
        try:
            return read_packet(self.text, words, turn)
        except OrderError:
            return read_packet("", words, turn)

    @cached_property
    def receipt(self) -> Receipt:
        """For the readable lines, with the same warnings as a filed packet's."""
        receipt = self._filing.receipt
        receipt.power = self.power
        turn = self.view.public.turn
        blank = ev.PacketFiled(self.power, "", "", (turn,), ()) if self.takes_orders else None
        add_outlook(receipt, self._state, self._filing.packet or blank, self.market)
        return receipt

    @property
    def takes_orders(self) -> bool:
        public, wait = self.view.public, self.view.public.round
        stopped = public.ending or wait.asked or wait.frozen or wait.closed or wait.beacon_round
        return not stopped and self.view.terms.pace != "action" and public.seats[self.power].playing

    @property
    def last_line(self) -> int:
        """The number of the line that `with_line` added."""
        return self.text.count("\n")

    def with_line(self, line: str) -> "Planner":
        """The draft with one more line, which takes the place of any `pass`."""
        kept = self.text
        if passes := {each.number for each in self.reading.lines if each.order.stands_alone}:
            kept = "\n".join(t for n, t in enumerate(split_lines(kept), 1) if n not in passes)
        return Planner(
            self.view,
            self.power,
            f"{kept.rstrip()}\n{line}\n" if kept.strip() else f"{line}\n",
            self.market,
        )

    @cached_property
    def _played(self) -> _DraftTable:
        table = _DraftTable(self._state, self.power, self.market)
        self._keep(0, table)
        for stage in table.stages if self.takes_orders else ():
            if table.state.public.ending:
                break
            table.play(stage, table.orders.values(), may_end_turn=False)
            self._keep(stage, table)
        return table

    def _keep(self, stage: int, table: Table) -> None:
        quotes = Quotes(self.market, table.events.copy())
        self._checkpoints[stage] = _Checkpoint(table.state.copy(), table.tally.copy(), quotes)

    @property
    def events(self) -> list[ev.Event]:
        """What the draft would lead to, with the best of luck."""
        return self._played.events

    @property
    def bids(self) -> list[int]:
        """The stages that the power would have played by the end of the turn."""
        played = self.state_after(ALL_STAGES[-1]).public.seats[self.power].bids
        return list(played) if self.takes_orders else []

    @property
    def placed(self) -> set[str]:
        """The kinds of free vehicle that the power has placed."""
        events = (event for line in self.line_events.values() for event in line)
        return {event.kind for event in events if isinstance(event, ev.FreeUnitPlaced)}

    @property
    def unplaced_officers(self) -> list[str]:
        """Those who could turn out to be anywhere, as happens only at a table."""
        return []

    def state_after(self, stage: int) -> State:
        """Not to be changed."""
        return self._checkpoint(stage).state

    def _checkpoint(self, stage: int) -> _Checkpoint:
        _ = self._played
        return self._checkpoints[max(done for done in self._checkpoints if done <= stage)]

    def _table(self, stage: int, dry: bool) -> Table:
        state, tally, quotes = self._checkpoint(stage)
        table = trial_table(state, self._played.chance, dry)
        table.stage, table.quote = stage, quotes
        table.tally.update(tally)
        return table

    def refusal(self, order: forms.Order, stage: int) -> Lapse | None:
        """Why an order would lapse as the last of the draft's for a stage, if it would."""
        try:
            _carry_out(self._table(stage, dry=True), self.power, order)
        except Lapse as lapse:
            return lapse
        except _Accepted:
            pass
        return None

    def cost(self, order: forms.Order, stage: int) -> Counts:
        table = self._table(stage, dry=False)
        try:
            _carry_out(table, self.power, order)
        except (Lapse, GameOver):
            return {}
        return cost_of(table.events, self.power)

    def likely_price(self, order: forms.MarketOrder, stage: int) -> int:
        """For each unit, if the order were the last of the draft's for its stage."""
        return self._checkpoint(stage).quotes(order, order.lot.count)

    def price_in(self, resource: str, stage: int) -> int:
        """What a condition on a price should find in a stage."""
        if stage <= SELL_STAGE:
            return opening_price(self.view, resource)
        return self.view.rules.market.track[self._checkpoint(stage).quotes.likely_space(resource)]

    def chances(self, order: forms.Order) -> Chances | None:
        """Of an attack that would follow the draft's own."""
        state, rivals = self.state_after(_ATTACK_STAGE), self.market.rivals
        return battles.chances_of(state, self.power, order, rivals, self._played.rolls)

    def line_chances(self, line: int) -> Chances | None:
        if not (front := self._played.fronts.get(line)):
            return None
        order, rivals = self._played.orders[line], self.market.rivals
        return battles.chances_of(front.state, self.power, order, rivals, front.rolls)

    def view_before(self, line: int) -> State:
        """What an attack or a strike of the draft should meet."""
        if not (front := self._played.fronts.get(line)):
            return self.view
        if not isinstance(order := self._played.orders[line], forms.Battle):
            return front.state.view(self.power)
        rivals = self.market.rivals
        return battles.as_likely_met(front.state, self.power, order, rivals, front.rolls)

    @cached_property
    def _uncertain(self) -> dict[int, Uncertain]:
        return {each.estimate.line: each for each in self._played.estimates(self._played.orders)}

    def line_estimate(self, line: int) -> Estimate | None:
        return self._uncertain[line].estimate if line in self._uncertain else None

    def line_cost(self, line: int) -> Counts:
        """Its cash is the middle figure, where that is an estimate."""
        cost = cost_of(self.line_events.get(line, ()), self.power)
        if line in self._uncertain and (correction := self._uncertain[line].correction):
            cost["cash"] = cost.get("cash", 0) - correction
        return cost

    @cached_property
    def line_events(self) -> dict[int, list[ev.Event]]:
        """The events that each line of the draft leads to."""
        lines: dict[int, int] = {}
        found: dict[int, list[ev.Event]] = {}
        for event in self.events:
            line = event.line if isinstance(event, ev.OrderBegun) else lines.get(event.cause)
            if line:
                lines[event.seq] = line
                found.setdefault(line, []).append(event)
        return found


def trial_table(state: State, chance: Chance, dry: bool) -> Table:
    """One on which an order can be tried without changing the state."""
    return (_DryRun if dry else Table)(state if dry else state.copy(), chance, can_ask=False)


def _carry_out(table: Table, power: str, order: forms.Order) -> None:
    if isinstance(order, forms.Mission):
        services.run_mission(table, power, order)
    elif isinstance(order, forms.Post):
        officers.post(table, power, order)
    else:
        for _ in stages.dispatch(table, power, order) or ():
            pass


def cost_of(events: Iterable[ev.Event], power: str) -> Counts:
    """The cash and supplies that events take from a power. A gain is negative."""
    cost = dict.fromkeys(("cash", *RESOURCES), 0)
    accounts = power, vault(power)
    for event in events:
        for transfer in event.transfers:
            if transfer.item in cost:
                direction = (transfer.source in accounts) - (transfer.sink in accounts)
                cost[transfer.item] += direction * transfer.count
    return {item: count for item, count in cost.items() if count}
