"""Forms for standing orders and answers, generated from the patterns in `DECISIONS`."""

from collections.abc import Sequence

from ledger.engine.choices.builder import OrderBuilder
from ledger.engine.choices.forms.declared import OrderForm
from ledger.engine.choices.forms.patterns import PatternFields, can_be_filled, in_words
from ledger.game.events import SPACE
from ledger.orders.forms import (
    DECIDED_IN_SPACE,
    DECISION_CLAUSES,
    DECISION_HELP,
    DECISIONS,
    Answer,
    Standing,
)
from ledger.orders.standing.values import TAKE_NO_CLAUSE
from ledger.util.forms import Option


def ask_choice(form: OrderBuilder, kind: str, also: list[Option], among: Sequence[str] = ()) -> str:
    """By any of the decision's patterns, unless some are named."""
    offered = (p for p in DECISIONS[kind] if p in among or not among)
    patterns = [Option(p, in_words(p)) for p in offered if can_be_filled(form, p)]
    pattern = form.choice("value", "Your choice", [*patterns, *also])
    words = [PatternFields(form, f"{kind} {pattern}").fill(pattern)]
    if pattern not in TAKE_NO_CLAUSE:
        fields = PatternFields(form, f"{kind} clause")
        words += [fields.optional(each, advanced=True) for each in DECISION_CLAUSES.get(kind, ())]
    return " ".join(filter(None, words))


def _standing(form: OrderBuilder) -> str:
    standing = form.state.private[form.power].standing
    kinds = [
        Option(kind, about, f"now: {standing[kind]}" if kind in standing else "")
        for kind, (about, expansion) in DECISION_HELP.items()
        if form.rules.uses(expansion)
    ]
    kind = form.choice("kind", "Decision", kinds)
    also = [Option("ask", "Stop the game and ask me"), Option("default", "Back to the default")]
    value = ask_choice(form, kind, also)
    areas = [*sorted(form.board.areas), *[SPACE] * (kind in DECIDED_IN_SPACE)]
    area = form.choice("area", "Only in", form.options(areas), advanced=True)
    return f"standing {kind} {value}" + (f" in {area}" if area else "")


def _answer(form: OrderBuilder) -> str:
    question = form.planner.view.open_question()
    if question is None:
        return form.choice("value", "Your choice", ())
    if question.kind == "dice":
        dice = (form.number(f"die_{n}", f"Die {n + 1}", range(1, 7)) for n in range(question.count))
        value = " ".join(map(str, dice))
    elif question.kind == "card":
        value = form.choice("value", "The card drawn", (Option(c, c) for c in question.options))
    else:
        value = ask_choice(form, question.kind, [Option("default", "The default")])
    return f"answer e{question.seq} {value}"


ANSWER = OrderForm(Answer, "Answer the question", _answer)
STANDING = OrderForm(Standing, "Set a standing order", _standing, stage=1)
