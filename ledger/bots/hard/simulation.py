"""Playing the rest of a turn in the real engine, in a world that fits the bot's view."""

from collections.abc import Collection, Iterable, Sequence
from itertools import permutations

from ledger.bots.planner.packets import plan_turn, start_plan
from ledger.bots.planner.plan import Step
from ledger.bots.planner.style import Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.bots.sampling import sample_state
from ledger.game.state import Line, Packet, State
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Pact, ResearchSpecialWeapon, Trade, VoteDetente
from ledger.rules.chances import FACES
from ledger.rules.table import Pick, Roll, Table
from ledger.rules.turn import ALL_STAGES, play_stages

_NOT_SIMULATED = Trade, Pact, VoteDetente, ResearchSpecialWeapon
"""Offers and votes need the others' consent, and the evaluation cannot price a weapon card."""
_SEQUENCES = list(permutations(FACES))


class Luck:
    """The dice and cards of one simulation, in a numbered series.

    A die depends on what it is rolled for, so that two packets meet the same luck. In each six
    simulations it shows every face once, so that few are enough to judge a gamble.
    """

    def __init__(self, rng: RandomStream, number: int) -> None:
        self._rng = rng
        self._series, self._place = divmod(number, len(FACES))
        self._used: dict[tuple[str, str], int] = {}

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        return Roll(tuple([self._face(self._name(roller, step)) for _ in range(count)]), "given")

    def pick(self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]) -> Pick:
        name = self._name(deck, step)
        depth = (self._face(name) - 1 + self._rng.fixed(f"{name} card")) / len(FACES)
        return Pick(cards[int(depth * len(cards))], "given")

    def _name(self, source: str, step: str) -> str:
        used = self._used[source, step] = self._used.get((source, step), 0) + 1
        return f"{self._series} {source} {step} {used}"

    def _face(self, name: str) -> int:
        return _SEQUENCES[int(self._rng.fixed(name) * len(_SEQUENCES))][self._place]


def packet_of(view: State, steps: Iterable[Step]) -> Packet:
    orders = (order for order, _ in steps if not isinstance(order, _NOT_SIMULATED))
    words, turn = vocabulary(view), view.public.turn
    lines = (Line(number, turn, spell(order, words)) for number, order in enumerate(orders, 1))
    return Packet(view.seq, tuple(lines))


def sample_world(view: State, power: str, record: PublicRecord | None, rng: RandomStream) -> State:
    """Secrets that fit the view, and the packets that normal bots would file with them."""
    state = sample_state(view, record, rng.about("secrets"))
    for rival in state.playing():
        if rival != power and not state.is_absent(rival):
            opening = start_plan(state.view(rival), rival, rng.about(rival), record, Style())
            state.private[rival].packets[state.public.turn] = packet_of(state, plan_turn(opening))
    return state


def simulate(world: State, power: str, packet: Packet, luck: Luck) -> State:
    """The state at the turn's end, if the power files this packet."""
    state = world.copy()
    state.private[power].packets[state.public.turn] = Packet(packet.seq, packet.lines)
    return play_forward(state, luck)


def play_forward(state: State, luck: Luck) -> State:
    """Play the packets in a state to the turn's end, in place."""
    table = Table(state, luck, can_ask=False)
    play_stages(table, ALL_STAGES[state.public.round.first_stage - 1 :], ends_turn=True)
    return state
