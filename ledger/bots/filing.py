"""What a game's bots file: their packets when a round opens, and their answers to offers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from ledger.bots.dealing.talks import Talks
from ledger.bots.levels import level_of, style_of, write_packet
from ledger.bots.planner.style import Style
from ledger.bots.planner.tactics.deals import has_line
from ledger.bots.public_record import PublicRecord
from ledger.crypto.dice import derive
from ledger.crypto.keys import Secrets
from ledger.game.deals import Deal
from ledger.game.events import Event, OfferMade, PressSent
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, spell, vocabulary
from ledger.orders.forms import Accept, Decline, Order, Press
from ledger.rules.deals.terms import Proposal, key_of, key_of_line

MOST_OFFERS = 3
"""A bot reads this many of one power's offers in a turn, in however many packets they come."""
_REST = 2
"""After an offer to a person, a bot leaves them alone for this many turns."""
_VERDICT = re.compile(r"I (?:accept|decline) your offer e(\d+)\.")
_UNREAD = f"I read only {MOST_OFFERS} of your offers in a turn."


class DuePackets(NamedTuple):
    packets: list[tuple[str, str]]
    """Each with its power."""
    agreed: list[Deal]
    """Offers in those packets that another bot accepts. Only filing gives them their numbers."""

    def to_file(self, state: State) -> Iterator[tuple[str, str]]:
        """Each power and text. File each in this state before taking the next."""
        yield from self.packets
        for deal in self.agreed:
            power, terms = deal.partner, key_of(deal, deal.partner)
            if offer := next(
                (o for o in _offers_to(state, power) if key_of(o, power) == terms), None
            ):
                yield power, spell(Accept(offer.seq), vocabulary(state))


def awaited_bots(state: State) -> list[str]:
    seats = state.public.seats
    return [power for power in state.waiting_for() if power in seats and seats[power].has_bot]


def may_owe_packets(state: State) -> bool:
    """A quick test: a bot is awaited, or has an offer or an answer to think about."""
    return bool(awaited_bots(state)) or (
        _takes_orders(state)
        and any(_offers_to(state, bot) or _has_stale_lines(state, bot) for bot in _bots(state))
    )


def write_due_packets(
    state: State,
    secrets: Secrets,
    history: Callable[[], Iterable[Event]],
    styles: Mapping[str, Style] | None = None,
    record: PublicRecord | None = None,
) -> DuePackets:
    """`history` gives the game's live events so far, and is called only if they are needed.

    A caller whose history only grows may pass the same `record` each time, to save reading it all.
    """
    if not may_owe_packets(state):
        return DuePackets([], [])
    bots = _Bots(state, secrets, history, styles or {}, record or PublicRecord())
    return bots.write(awaited_bots(state))


def _takes_orders(state: State) -> bool:
    wait = state.public.round
    return not (wait.asked or wait.frozen or wait.beacon_round or state.public.ending)


def _bots(state: State) -> list[str]:
    return [power for power in state.playing() if state.is_left_to_bot(power)]


def _offers_to(state: State, power: str) -> list[Deal]:
    """One that is filed ahead is answered in its turn."""
    offers = (deal for deal in state.deals(power) if deal.status == "offered")
    return [o for o in offers if power not in o.consents and o.turn == state.public.turn]


def _has_stale_lines(state: State, power: str) -> bool:
    """Whether a bot's packet has a line for a deal that a person has since answered or dropped."""
    turn = state.public.turn
    if not (packet := state.private[power].packets.get(turn)):
        return False
    wanted = {key_of(deal, power) for deal in state.deals(power) if has_line(deal, power)}
    for line in packet.lines:
        if line.text.startswith(("trade", "pact")) and line.number not in packet.begun:
            with suppress(OrderError):  # A ruling has made it meaningless.
                order = parse_order(line.text, vocabulary(state))
                assert isinstance(order, Proposal)
                if not (
                    state.public.seats[order.partner].bot or key_of_line(order, turn) in wanted
                ):
                    return True
    return False


class _Bots:
    def __init__(
        self,
        state: State,
        secrets: Secrets,
        history: Callable[[], Iterable[Event]],
        styles: Mapping[str, Style],
        record: PublicRecord,
    ) -> None:
        self.state, self.words, self.bots = state, vocabulary(state), _bots(state)
        self.turn = turn = state.public.turn
        self.styles = {bot: style_of(level_of(state, bot)) for bot in self.bots} | dict(styles)
        self.history = events = cache(lambda: list(history()))
        self.record = cache(lambda: record.catch_up(events()))
        self.seed = cache(lambda power: derive(secrets.private_key, f"bot {power} {turn}"))
        self.talks = Talks(state, self.record, self.seed, self.styles)

    @cached_property
    def said(self) -> dict[tuple[str, str], list[str]]:
        """This turn's press, by writer and reader."""
        said = defaultdict(list)
        for event in self.history():
            if isinstance(event, PressSent) and event.turn == self.turn:
                said[event.power, event.to].append(event.text)
        return said

    def write(self, due: list[str]) -> DuePackets:
        if not _takes_orders(self.state):
            return DuePackets([(power, self._packet(power)) for power in due], [])
        answers = {power: [*self._answers(power)] for power in self.bots}
        accepted = set(self.talks.deals)
        if self.state.public.round.first_stage == 1:
            self._make_offers(due)
        packets = []
        for power in self.bots:
            if lines := [spell(order, self.words) for order in answers[power]]:
                packets.append((power, "\n".join(lines)))
            has_agreed = any(offer.seq in accepted for offer in _offers_to(self.state, power))
            if power in due or has_agreed or _has_stale_lines(self.state, power):
                packets.append((power, self._packet(power)))
        new = (deal for number, deal in self.talks.deals.items() if number not in accepted)
        return DuePackets(packets, [deal for deal in new if "firm" in deal.consents.values()])

    def _packet(self, power: str) -> str:
        return write_packet(
            self.talks.view(power),
            power,
            self.seed(power),
            record=None if self.state.public.round.asked else self.record(),
            style=self.styles.get(power),
            opening=self.talks.opening(power),
        )

    def _answers(self, power: str) -> Iterator[Order]:
        """The reason goes by press, which is also the bot's note of what it has read."""
        for offer in _offers_to(self.state, power):
            other = offer.other(power)
            said = self.said[power, other]
            read = {int(found[1]) for text in said if (found := _VERDICT.match(text))}
            accepted, text = False, _UNREAD
            if offer.seq in read or len(read) < MOST_OFFERS:
                accepted, reason = self.talks.answer(power, offer)
                text = f"I {'accept' if accepted else 'decline'} your offer e{offer.seq}. {reason}"
            if self.state.rules.options.offers:
                yield (Accept if accepted else Decline)(offer.seq)
            if text not in said:
                said.append(text)
                yield Press(other, text)

    def _make_offers(self, due: list[str]) -> None:
        """People come first, so that what they are offered tells nothing of the bots' deals."""
        state, seats = self.state, self.state.public.seats
        people = [p for p in state.playing() if not (seats[p].has_bot or state.is_absent(p))]
        offers = [e for e in self.history() if isinstance(e, OfferMade)] if people else []
        asked = {(e.power, e.partner) for e in offers if e.turn >= self.turn - _REST}
        bots = [power for power in due if seats[power].bot]
        for power in bots:
            self.talks.approach(power, people, [p for bot, p in asked if bot == power])
        for power in bots:
            self.talks.sound_out(power, bots)
