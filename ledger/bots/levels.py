"""A packet from a bot of any level."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.bots.hard.search import Search
from ledger.bots.planner.packets import plan_turn, start_plan
from ledger.bots.planner.plan import Plan
from ledger.bots.planner.style import EASY, Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.engine.choices.planner import Planner
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.forecast.rivals import history_of
from ledger.engine.new_game import DEFAULT_LEVEL
from ledger.game.events import Event
from ledger.game.state import Question, State
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Answer
from ledger.orders.packets import within_limits


class Suggestion(NamedTuple):
    line: str
    reason: str


def level_of(view: State, power: str) -> str:
    """A seat stored before there were levels has none, and plays as `easy`."""
    seat = view.public.seats[power]
    return DEFAULT_LEVEL if seat.has_bot and not seat.bot else seat.level or "easy"


def style_of(level: str) -> Style:
    """The planner's settings at a level. The hard bot's search starts from the normal ones."""
    return EASY if level == "easy" else Style()


def write_packet(
    view: State,
    power: str,
    seed: bytes,
    *,
    level: str = "",
    record: PublicRecord | None = None,
    style: Style | None = None,
    opening: Plan | None = None,
) -> str:
    """A packet for the open round, by default at the seat's own level.

    It depends on the power's view, the public record and the seed alone. `opening` is what
    `start_plan` makes of those, if the caller has it.
    """
    view, words = view.view(power), vocabulary(view)
    if view.public.round.asked == power and (question := view.private[power].question):
        return spell(_answer(question, RandomStream(seed, question.seq)), words)
    level, rng = level or level_of(view, power), RandomStream(seed)
    if level == "hard":
        steps = Search(view, power, rng, record).best_steps()
    else:
        steps = plan_turn(opening or start_plan(view, power, rng, record, style or style_of(level)))
    return within_limits("\n".join(spell(step.order, words) for step in steps), words)


def _answer(question: Question, rng: RandomStream) -> Answer:
    """At a table, a bot rolls and draws for itself. Any other choice gets its default."""
    if question.kind == "dice":
        return Answer(question.seq, " ".join(rng.pick("123456") for _ in range(question.count)))
    choice = rng.pick(question.options) if question.kind == "card" else "default"
    return Answer(question.seq, choice)


def suggest(view: State, power: str, history: Iterable[Event] = ()) -> list[Suggestion]:
    """What the normal bot would file in a power's place, with a reason for each line.

    Its prices and chances are the forecast's, as a receipt or the page would give them. It is empty
    when the power has nothing to file.
    """
    view, wait = view.view(power), view.public.round
    if view.public.ending or not view.public.seats[power].playing or wait.asked not in ("", power):
        return []
    if question := view.open_question():
        if question.kind in ("dice", "card"):
            return []
        return [Suggestion(f"answer e{question.seq} default", "The default is a sound choice.")]
    rng = RandomStream(b"suggestion", power, view.public.turn)
    events, words = list(history), vocabulary(view)
    steps = plan_turn(start_plan(view, power, rng, PublicRecord(events), Style()))
    lines = [spell(step.order, words) for step in steps]
    planner = Planner(
        view, power, "\n".join(lines), MarketForecast(view, power, history_of(events))
    )
    return [
        Suggestion(line, f"{step.reason} {_forecast(planner, number)}".rstrip())
        for number, (line, step) in enumerate(zip(lines, steps, strict=True), 1)
    ]


def _forecast(planner: Planner, line: int) -> str:
    if chances := planner.line_chances(line):
        return chances.summary
    estimate = planner.line_estimate(line)
    return estimate.text if estimate else ""
