"""Playing the rest of a turn in the real engine, in a world that fits the bot's view."""

from collections.abc import Collection, Iterable, Sequence

from ledger.bots.guessing import sample_state
from ledger.bots.planner.packets import plan_turn, start_plan
from ledger.bots.planner.plan import Step
from ledger.bots.planner.style import Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.state import Line, Packet, State
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Pact, Trade, VoteDetente
from ledger.rules.table import Pick, Roll, Table
from ledger.rules.turn import ALL_STAGES, play_stages


class _SimulatedChance:
    """Each roller has a stream for each stage, so that two packets meet much the same luck."""

    def __init__(self, state: State, rng: RandomStream) -> None:
        self._public, self._rng = state.public, rng
        self._streams: dict[tuple[str, int], RandomStream] = {}

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        stream = self._stream(roller)
        return Roll(tuple([stream.pick(range(1, 7)) for _ in range(count)]), "given")

    def pick(self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]) -> Pick:
        return Pick(self._stream(deck).pick(cards), "given")

    def _stream(self, name: str) -> RandomStream:
        key = name, self._public.stage
        if key not in self._streams:
            self._streams[key] = self._rng.about(*key)
        return self._streams[key]


def packet_of(view: State, steps: Iterable[Step]) -> Packet:
    """Offers and votes are left out: they need the others' consent, which is not simulated."""
    orders = (order for order, _ in steps if not isinstance(order, Trade | Pact | VoteDetente))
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


def simulate(world: State, power: str, packet: Packet, rng: RandomStream) -> State:
    """The state at the turn's end, if the power files this packet."""
    state = world.copy()
    state.private[power].packets[state.public.turn] = Packet(packet.seq, packet.lines)
    return play_forward(state, rng)


def play_forward(state: State, rng: RandomStream) -> State:
    """Play the packets in a state to the turn's end, in place."""
    table = Table(state, _SimulatedChance(state, rng), can_ask=False)
    play_stages(table, ALL_STAGES[state.public.round.first_stage - 1 :], ends_turn=True)
    return state
