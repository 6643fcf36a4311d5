"""Playing a plan. It gives its own orders first, and `normal`'s planner fills in the rest.

So a plan keeps all of a bot's skill, and its place in the bots' deals.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from ledger.bots import PublicRecord
from ledger.bots.planner.packets import plan_turn, start_plan
from ledger.bots.planner.plan import Plan
from ledger.bots.planner.style import Style
from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.game import Game
from ledger.orders import spell, vocabulary
from ledger.orders.packets import within_limits
from ledger.rules.stages import stage_of

PLAYER = Entrant("plan", "normal")
_SPARE_BIDS = (3, 6, 4, 7)
"""The stages to fill up with, the best first."""


@dataclass(frozen=True)
class Strategy:
    """By itself, a temperament: the planner with other settings."""

    style: Style = field(default=Style(), kw_only=True)

    def open_turn(self, plan: Plan) -> None:
        """Add this turn's own orders to the plan, and set aside what later turns will need."""

    def play_turn(self, game: Game, power: str) -> None:
        """Replace the packet that the seat's bot has filed."""
        plan = opening(game, power, self.style)
        before = len(plan.steps), dict(plan.stock)
        self.open_turn(plan)
        if before != (len(plan.steps), plan.stock):
            file_plan(game, plan)

    def play(self, game: Game) -> str:
        """Play a whole game, and return the power that followed the plan."""
        power = next(power for power, seat in game.seats.items() if seat.name == PLAYER.name)
        game.seats[power] = PLAYER._replace(style=self.style)
        while not game.state.public.ending:
            game.let_bots_file()
            if game.state.is_playing(power):
                self.play_turn(game, power)
            game.play_round()
        return power


def opening(game: Game, power: str, style: Style) -> Plan:
    rng = RandomStream(b"plan", game.seed, power, game.state.public.turn)
    return start_plan(game.state.view(power), power, rng, PublicRecord(game.events), style)


def file_plan(game: Game, plan: Plan) -> None:
    """The stages of the orders so far are bid for, and the planner has the other bids."""
    if own := list(_stages_bid(plan)):
        stages = tuple(dict.fromkeys([*own, *_SPARE_BIDS]))
        plan.situation.style = plan.situation.style._replace(stages=stages)
    words = vocabulary(plan.view)
    own_orders = [step.order for step in plan.steps]
    # The planner's cautious conditions would hold back what the plan means to do in any case.
    orders = (
        bare if (bare := replace(order, conditions=())) in own_orders else order
        for order, _ in plan_turn(plan)
    )
    text = "\n".join(spell(order, words) for order in orders)
    game.file(plan.power, within_limits(text, words))


def _stages_bid(plan: Plan) -> Iterator[int]:
    return (stage for step in plan.steps if (stage := stage_of(plan.view, step.order) or 0) > 2)
