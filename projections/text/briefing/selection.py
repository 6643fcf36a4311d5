"""Choosing what fits in a briefing, by what is at stake for its reader."""

import textwrap
from collections.abc import Sequence

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.util.phrases import counted
from projections.panels.powers import standing
from projections.text.briefing.deals import deal_items
from projections.text.briefing.item import URGENT, Item
from projections.text.briefing.news import News
from projections.text.briefing.threats import threats
from projections.text.briefing.waiting import next_step, waiting
from projections.text.grids import MAIL_WIDTH
from projections.text.paragraphs import paragraph
from projections.text.position_grids import pending_set_up

MOST_LINES = 10
"""As a plain mail wraps them."""


class Briefing(Struct, frozen=True):
    points: list[str]
    """The gravest first."""
    standing: str
    next_step: str

    def as_text(self) -> str:
        closing = paragraph(self.standing), paragraph(self.next_step)
        return "\n".join([*map(_bullet, self.points), *closing])


def briefing(events: Sequence[ev.Event], before: State, view: State, power: str) -> Briefing:
    """`before` and `view` are the power's own views, at the two ends of the events."""
    is_new = not before.public.turn or any(isinstance(event, ev.GameCreated) for event in events)
    is_played = not is_new and any(isinstance(event, ev.StageClosed) for event in events)
    items = [
        *waiting(events, before, view, power),
        *([] if is_new else News(events, before, view, power).items()),
        *deal_items(events, view, power),
        *threats(view, power),
    ]
    closing = _standing(before if is_played else view, view, power), next_step(view, power)
    room = MOST_LINES - _height(Briefing([], *closing).as_text())
    return Briefing([_sentence(item) for item in _chosen(items, room)], *closing)


def _chosen(items: Sequence[Item], room: int) -> list[Item]:
    """What is urgent, then the gravest item of each topic, and then the others, as they fit."""
    ranked = sorted(dict.fromkeys(items), key=lambda item: -item.stake)
    gravest = {item.topic: item for item in reversed(ranked) if item.stake < URGENT / 2}
    chosen = set()
    for item in sorted(ranked, key=lambda i: i.stake < URGENT / 2 and i not in gravest.values()):
        if (height := _height(_bullet(_sentence(item)))) <= room:
            chosen.add(item)
            room -= height
    return [item for item in ranked if item in chosen]


def _sentence(item: Item) -> str:
    return f"{item.text[0].upper()}{item.text[1:]}."


def _bullet(sentence: str) -> str:
    return textwrap.fill(
        f"- {sentence}", MAIL_WIDTH, subsequent_indent="  ", break_on_hyphens=False
    )


def _height(text: str) -> int:
    return text.count("\n") + 1


def _standing(before: State, view: State, power: str) -> str:
    if pending := pending_set_up(view):
        return pending
    now = standing(view, power)
    if not now.playing:
        return "You are out of the game."
    cash, worth = now.cash or 0, now.worth or 0
    change = worth - (standing(before, power).worth or 0)
    trend = f" ({'+' * (change > 0)}{money(change)})" if change else ""
    debt = f", {money(now.debt)} debt" if now.debt else ""
    lands = counted(now.territories, "territory", "territories")
    return f"You have {money(cash)}{debt} and {lands}. Worth: {money(worth)}{trend}."
