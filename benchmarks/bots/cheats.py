"""A `normal` bot that also tries to cheat the others, by loans or by pacts.

It keeps its place in the bots' own talks. Before it makes an offer, it tries out any number on a
copy of the bot that will answer, so it gets the best terms that a person ever could.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ledger.bots import PublicRecord, write_packet
from ledger.bots.dealing.pacts import by_threat
from ledger.bots.dealing.talks import Talks
from ledger.bots.dealing.trust import LONGEST
from ledger.bots.planner.packets import start_plan
from ledger.bots.planner.style import Style
from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.game import Game
from ledger.bots.tournament.results import GameResult, play_for_result
from ledger.game.board import RESOURCES
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Pact, Thing, Trade
from ledger.rules.deals.terms import Proposal, deal_of, impossibility

CHEAT = Entrant("cheat", "normal")
_PROMISED = 100_000
"""More than any bot would repay, so the planner spends the loan and defaults."""


class Cheat(NamedTuple):
    borrows: Sequence[int] = ()
    """The turns in which it takes all the credit that it can, in money or else in supplies."""
    due: int = 0
    collects: bool = False
    """It asks everyone for pacts with the least forfeit, and signs none with more."""
    strikes_from: int = 0
    """From this turn on, only the forfeit holds it to a pact."""

    def play(self, game: Game) -> GameResult:
        power = next(power for power, seat in game.seats.items() if seat.name == CHEAT.name)
        while not game.state.public.ending:
            style = self._style(game.state.public.turn)
            game.seats[power] = CHEAT._replace(style=style)
            game.let_bots_file()
            if game.state.is_playing(power) and (offers := [*self._offers(game, power)]):
                _offer(game, power, offers, style)
            game.play_round()
        return play_for_result(game)

    def _style(self, turn: int) -> Style:
        honor = 0 if 0 < self.strikes_from <= turn else 1
        return Style(honor=honor, barred=frozenset(["pacts"] if self.collects else []))

    def _offers(self, game: Game, power: str) -> Iterator[Proposal]:
        state, turn = game.state, game.state.public.turn
        styles = dict.fromkeys(state.playing(), Style())
        talks = Talks(state, cache(lambda: PublicRecord(game.events)), str.encode, styles)

        def is_taken(order: Proposal) -> bool:
            deal = deal_of(state.seq + 1 + len(talks.deals), power, order, turn)
            possible = not impossibility(state, power, order, turn)
            return possible and talks.answer(order.partner, deal).accepted

        plan = start_plan(state.view(power), power, RandomStream(b"cheat", turn), None, Style())
        for rival in by_threat(plan):
            wishes = [_loans(rival, self.due), _supplies(rival, self.due)] * (turn in self.borrows)
            if self.collects and not state.pacts(power, rival):
                wishes.append(_pacts(rival, turn))
            for best_first in wishes:
                if order := next(filter(is_taken, best_first), None):
                    yield order


def _on_credit(rival: str, thing: Thing, due: int) -> Trade:
    return Trade(rival, (Thing("cash", "cash", _PROMISED, turn=due),), (thing,))


def _loans(rival: str, due: int) -> Iterator[Proposal]:
    return (_on_credit(rival, Thing("cash", "cash", n), due) for n in range(5000, 0, -50))


def _supplies(rival: str, due: int) -> Iterator[Proposal]:
    lots = (Thing("resource", name, n) for n in range(12, 0, -1) for name in RESOURCES[::-1])
    return (_on_credit(rival, lot, due) for lot in lots)


def _pacts(rival: str, turn: int) -> Iterator[Proposal]:
    ends = range(turn + LONGEST, turn - 1, -1)
    return (Pact(rival, end, forfeit=sum_) for sum_ in range(0, 6000, 1000) for end in ends)


def _offer(game: Game, power: str, offers: list[Proposal], style: Style) -> None:
    """Add the offers to its packet, and plan again once they are answered."""
    state, words = game.state, vocabulary(game.state)
    lines = [line.text for line in state.private[power].packets[state.public.turn].lines]
    game.file(power, "\n".join([*lines, *(spell(order, words) for order in offers)]))
    game.let_bots_file()
    seed, record = f"{game.seed} {state.public.turn}".encode(), PublicRecord(game.events)
    game.file(power, write_packet(state, power, seed, record=record, style=style))
