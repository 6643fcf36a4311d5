"""Saying what the chances of winning are, and how far they can be trusted."""

from collections.abc import Iterator

from ledger.bots.evaluation import Model, model_for
from ledger.game.state import REFEREE, State
from ledger.util.phrases import counted, listed
from projections.story.model import Forecast

_MOST_NAMED = 6
"""More differences than this are only counted in the note."""


def forecast(view: State) -> Forecast:
    model = model_for(view.rules)
    differences = list(_differences(model, view))
    note = (
        f"The chances are estimates, fitted on {counted(model.games, 'game')} that bots played "
        f"under the {model.name} rules, most with {model.powers} powers, {model.turns} turns and "
        "every expansion. People play otherwise."
    )
    if differences:
        named, more = differences[:_MOST_NAMED], len(differences) - _MOST_NAMED
        named += [counted(more, "more setting")] if more > 0 else []
        note += f" This game differs, so trust them less: it has {listed(named)}."
    if REFEREE not in view.private:
        note += " Secrets that this view lacks are guessed from public events."
    return Forecast(note, differences)


def _differences(model: Model, view: State) -> Iterator[str]:
    terms = view.terms
    if len(terms.players) != model.powers:
        yield counted(len(terms.players), "power")
    if terms.turn_limit != model.turns:
        yield counted(terms.turn_limit, "turn") if terms.turn_limit else "no turn limit"
    for key in model.differences(view.rules):
        if key != "expansions":
            yield f"its own {key}"
        elif view.rules.expansions:
            yield f"only some expansions ({', '.join(view.rules.expansions)})"
        else:
            yield "no expansions"


def percent(chance: float) -> str:
    """Only what is certain reads as 0% or 100%."""
    if 0 < chance < 0.005:
        return "<1%"
    return ">99%" if 0.995 <= chance < 1 else f"{chance:.0%}"
