"""What a game's bots file: their packets when a round opens, and their answers to offers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from ledger.bots import dealing
from ledger.bots.guessing import guess_state
from ledger.bots.levels import level_of, style_of, write_packet
from ledger.bots.planner.packets import include_deal, start_plan
from ledger.bots.planner.plan import Plan
from ledger.bots.planner.style import Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.crypto.dice import derive
from ledger.crypto.keys import Secrets
from ledger.game.events import Event, PressSent
from ledger.game.state import PUBLIC, State
from ledger.orders import OrderError, parse_order, spell, vocabulary
from ledger.orders.forms import Press, Trade
from ledger.rules.economy import trades

_OFFER_CHANCE = 0.35
MOST_OFFERS = 3
"""A bot reads this many of one power's offers in a turn, in however many packets they come."""
_LONGEST_OFFER = 300
_VERDICTS = ('I accept "', 'I decline "')
_UNREAD = f"I read only {MOST_OFFERS} of your offers in a turn, of up to {_LONGEST_OFFER} letters."


def awaited_bots(state: State) -> list[str]:
    seats = state.public.seats
    return [power for power in state.waiting_for() if power in seats and seats[power].has_bot]


def may_owe_packets(state: State) -> bool:
    """A quick test: a bot is awaited, or has a trade with a person to think about."""
    seats = state.public.seats
    return bool(awaited_bots(state)) or (
        _takes_orders(state)
        and any(
            deal.partner in seats and seats[deal.partner].has_bot != seats[power].has_bot
            for power in state.playing()
            for deal in _trades_of(state, power)
        )
    )


def write_due_packets(
    state: State,
    secrets: Secrets,
    history: Callable[[], Iterable[Event]],
    styles: Mapping[str, Style] | None = None,
) -> dict[str, str]:
    """The packet of each bot that owes one, to be filed in this order.

    `history` gives the game's live events so far, and is called only if they are needed.
    """
    if not may_owe_packets(state):
        return {}
    return _Bots(state, secrets, history, styles or {}).write(awaited_bots(state))


def _takes_orders(state: State) -> bool:
    wait = state.public.round
    return not (wait.asked or wait.frozen or wait.beacon_round or state.public.ending)


def _trades_of(state: State, power: str) -> Iterator[Trade]:
    """The trades in a power's packet that can still be settled."""
    packet = state.private[power].packets.get(state.public.turn)
    for line in packet.lines if packet else ():
        if packet and "trade" in line.text and line.number not in packet.begun:
            try:
                order = parse_order(line.text, vocabulary(state))
            except OrderError:  # A ruling has made it meaningless.
                continue
            first = state.public.round.first_stage
            if isinstance(order, Trade) and (trades.stage_of(order) or first) >= first:
                things = order.give + order.get
                if not any(t.turn or t.sort in ("company", "territory") for t in things):
                    yield order


class _Bots:
    """Each bot is shown its own view, the public record, and the trades offered to it."""

    def __init__(
        self,
        state: State,
        secrets: Secrets,
        history: Callable[[], Iterable[Event]],
        styles: Mapping[str, Style],
    ) -> None:
        self.state, self.secrets = state, secrets
        self.read_history, self.styles = history, styles
        self.turn, self.words = state.public.turn, vocabulary(state)
        self.bots = [power for power in state.playing() if state.is_left_to_bot(power)]
        self.deals: dict[str, list[Trade]] = {power: [] for power in self.bots}
        self.press: dict[str, list[Press]] = {power: [] for power in self.bots}
        self._plans: dict[tuple[str, bool], Plan] = {}

    @cached_property
    def history(self) -> list[Event]:
        return list(self.read_history())

    @cached_property
    def record(self) -> PublicRecord:
        return PublicRecord(self.history)

    @cached_property
    def said(self) -> dict[str, list[Press]]:
        """What each bot has sent this turn."""
        said: dict[str, list[Press]] = {power: [] for power in self.bots}
        for event in self.history:
            if isinstance(event, PressSent) and event.turn == self.turn and event.power in said:
                said[event.power].append(Press(event.to, event.text))
        return said

    def write(self, due: list[str]) -> dict[str, str]:
        if not _takes_orders(self.state):
            return {power: self._packet(power) for power in due}
        before = {power: list(_trades_of(self.state, power)) for power in self.bots}
        for power in self.bots:
            self.deals[power] += [deal for deal in before[power] if deal.partner in self.bots]
            for person, offers in self._offers.items():
                self._answer(power, person, [offer for offer in offers if offer.partner == power])
        for power in due:
            self._propose(power, due)
        packets = {}
        for power in self.bots:
            changed = set(self.deals[power]) != set(before[power])
            lines = self._packet(power).split("\n") if power in due or changed else []
            lines += dict.fromkeys(spell(press, self.words) for press in self.press[power])
            if self.press[power] or (lines and self.state.private[power].packets.get(self.turn)):
                repeats = {spell(press, self.words) for press in self.said[power]}
                lines = [line for line in lines if line not in repeats]
            if lines:
                packets[power] = "\n".join(lines)
        return packets

    def _seed(self, power: str) -> bytes:
        return derive(self.secrets.private_key, f"bot {power} {self.turn}")

    def _packet(self, power: str) -> str:
        return write_packet(
            self.state.view(power),
            power,
            self._seed(power),
            record=None if self.state.public.round.asked else self.record,
            deals=self.deals.get(power, ()),
            style=self.styles.get(power),
        )

    def _plan(self, power: str, person: str = "") -> Plan:
        """The bot's position, after the deals that it has agreed to so far.

        For a person, it is the position as anyone might guess it, after the deals with that person
        alone. So no offer can do a spy's work.
        """
        if (key := (power, bool(person))) not in self._plans:
            known = guess_state(self.state.view(PUBLIC), self.record) if person else self.state
            rng, style = RandomStream(self._seed(power)), self.styles.get(power)
            style = style or style_of(level_of(self.state, power))
            self._plans[key] = start_plan(known.view(power), power, rng, self.record, style)
        plan = self._plans[key].copy()
        for deal in self.deals[power]:
            if person in ("", deal.partner):
                include_deal(plan, deal)
        return plan

    @cached_property
    def _offers(self) -> dict[str, list[Trade]]:
        people = (power for power in self.state.playing() if power not in self.bots)
        return {person: list(_trades_of(self.state, person)) for person in people}

    def _answer(self, power: str, person: str, offers: list[Trade]) -> None:
        answers = [p.text for p in self.said[power] if p.to == person] if offers else []
        read = {answer.split('"')[1] for answer in answers if answer.startswith(_VERDICTS)}
        deals = [dealing.mirror(person, offer) for offer in offers]
        for deal in dict.fromkeys(deals):
            line = spell(dealing.mirror(power, deal), self.words)
            if len(line) > _LONGEST_OFFER or len(read | {line}) > MOST_OFFERS:
                self.press[power].append(Press(person, _UNREAD))
                continue
            read.add(line)
            accepted, reason = dealing.judge(self._plan(power, person), deal, with_person=True)
            if accepted:
                self.deals[power].append(deal)
            self.press[power].append(Press(person, f'{_VERDICTS[not accepted]}{line}". {reason}'))

    def _propose(self, power: str, due: list[str]) -> None:
        """A bot answers at once. A person is told the line to file, which the bot then matches."""
        in_the_mood = RandomStream(self._seed(power), "offer").chance(_OFFER_CHANCE)
        if not in_the_mood:
            return
        deal = dealing.propose(self._plan(power))
        if deal and deal.partner not in self.bots:
            self._offer(power, deal.partner)
        elif deal and deal.partner in due:
            theirs = dealing.mirror(power, deal)
            if dealing.judge(self._plan(deal.partner), theirs).accepted:
                self.deals[power].append(deal)
                self.deals[deal.partner].append(theirs)

    def _offer(self, power: str, person: str) -> None:
        """It is priced as the person's reply will be judged."""
        deal = dealing.propose(self._plan(power, person))
        if deal and deal.partner == person:
            line = spell(dealing.mirror(power, deal), self.words)
            text = f"I offer a trade. To accept, file this line: {line}"
            self.press[power].append(Press(person, text))
