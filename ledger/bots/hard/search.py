"""Choosing among candidate packets by simulation, dropping the worse ones round by round."""

from statistics import fmean

from ledger.bots.evaluation.model import model_for, search_value
from ledger.bots.hard.candidates import Variation, is_optional, style_and_draw, variations
from ledger.bots.hard.simulation import Luck, packet_of, sample_world, simulate
from ledger.bots.planner.packets import plan_turn, start_plan
from ledger.bots.planner.plan import Step
from ledger.bots.planner.style import Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.state import Line, Packet, State

_ROUNDS = ((40, 1), (20, 2), (8, 6), (3, 12))
"""How many candidates each round keeps, and how many simulations each has had by its end."""
_WORLDS = 6
"""Planning for every rival takes far longer than a simulation, so worlds recur with new dice."""
_MOST_SIMULATIONS = 165
"""After so many, no more cuts are tried. That keeps a long packet within its time."""
_BLENDED = 4
_FIRST_BLENDS = 2
"""The round in which blends join. Before it, too little is known of what to blend."""
_TRIALS_OF_A_CUT = 2, 6
"""The first rules out most cuts cheaply. The second shows a gamble each face of its die."""


class _Candidate:
    def __init__(self, variation: Variation, steps: list[Step], packet: Packet) -> None:
        self.variation, self.steps, self.packet = variation, steps, packet
        self.chances: dict[int, float] = {}
        """How well the bot stands after each simulation."""


class Search:
    """The effort is a number of simulations and not a time, so a seed repeats on any machine."""

    def __init__(
        self, view: State, power: str, rng: RandomStream, record: PublicRecord | None
    ) -> None:
        self.view, self.power, self.rng, self.record = view, power, rng, record
        self._candidates: dict[tuple[Line, ...], _Candidate] = {}
        self._worlds: dict[int, State] = {}
        self._dice = rng.about("dice")
        self._model = model_for(view.rules)

    def best_steps(self) -> list[Step]:
        usual = self._candidate({})
        opening = start_plan(self.view, self.power, self.rng, self.record, Style())
        for variation in variations(opening):
            if len(self._candidates) < _ROUNDS[0][0]:
                self._candidate(variation)
        if len(self._candidates) == 1:
            return usual.steps
        field = list(self._candidates.values())
        for number, (kept, simulations) in enumerate(_ROUNDS):
            blends = self._blends(field, usual) if number >= _FIRST_BLENDS else []
            field = self._ranked([usual, *field[:kept], *blends], simulations)
        return self._trimmed(field[0]).steps

    def _candidate(self, variation: Variation) -> _Candidate:
        """Variations that come to the same packet are one candidate."""
        style, rng = style_and_draw(variation, self.rng)
        opening = start_plan(self.view, self.power, rng, self.record, style)
        return self._with_steps(variation, plan_turn(opening))

    def _with_steps(self, variation: Variation, steps: list[Step]) -> _Candidate:
        packet = packet_of(self.view, steps)
        return self._candidates.setdefault(packet.lines, _Candidate(variation, steps, packet))

    def _blends(self, ranked: list[_Candidate], usual: _Candidate) -> list[_Candidate]:
        """The best variation, with more and more of the others that beat the usual packet."""
        merged: Variation = {}
        blends = []
        for better in ranked[: ranked.index(usual)][:_BLENDED]:
            merged = better.variation | merged
            if merged != better.variation:
                blends.append(self._candidate(merged))
        return blends

    def _trimmed(self, best: _Candidate) -> _Candidate:
        """Leave out each order without which the packet does better."""
        for step in [step for step in best.steps if is_optional(self.view, step.order)]:
            others = [other for other in best.steps if other is not step]
            if others and self._simulations() < _MOST_SIMULATIONS:
                cut = self._with_steps(best.variation, others)
                if all(self._mean(cut, n) > self._mean(best, n) for n in _TRIALS_OF_A_CUT):
                    best = cut
        return best

    def _simulations(self) -> int:
        return sum(len(candidate.chances) for candidate in self._candidates.values())

    def _ranked(self, field: list[_Candidate], simulations: int) -> list[_Candidate]:
        return sorted(dict.fromkeys(field), key=lambda each: -self._mean(each, simulations))

    def _mean(self, candidate: _Candidate, simulations: int) -> float:
        """Candidates meet the same worlds and dice, so that few simulations tell them apart."""
        return fmean(self._chance(candidate, number) for number in range(simulations))

    def _chance(self, candidate: _Candidate, number: int) -> float:
        if number not in candidate.chances:
            luck = Luck(self._dice, number)
            after = simulate(self._world(number % _WORLDS), self.power, candidate.packet, luck)
            candidate.chances[number] = search_value(after, self.power, self._model)
        return candidate.chances[number]

    def _world(self, number: int) -> State:
        if number not in self._worlds:
            rng = self.rng.about("world", number)
            self._worlds[number] = sample_world(self.view, self.power, self.record, rng)
        return self._worlds[number]
