"""How a player's orders fared in the sandbox."""

from msgspec import Struct

from ledger.service.whatif.sandbox import Trial
from projections.story.chances import percent
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph
from projections.text.sentences.words import Words
from projections.whatif.outcomes import SpreadView, of_many, spread_grids, spread_view

_RAREST = 0.03
"""Fortuna may strike anywhere, and so gives a great many outcomes that are rarer than this."""


class Lapse(Struct, frozen=True):
    power: str
    order: str
    share: float
    reason: str


class SandboxResult(Struct, frozen=True):
    summary: str
    spread: SpreadView
    lapses: list[Lapse]
    assumes: str


def sandbox_result(trial: Trial) -> SandboxResult:
    spread, words = trial.spread, Words(trial.view.rules)
    common = [each for each in spread.shares() if each.share >= _RAREST]
    shares = [each for each in common if each.topic.kind != "lapse"]
    ranges = spread.ranges()
    lapses = [
        Lapse(words.name(topic.subject), topic.detail, share, trial.reasons[topic])
        for topic, _, share in common
        if topic.kind == "lapse"
    ]
    summary = of_many(spread.runs, shares, ranges, words, "now")
    return SandboxResult(
        summary or f"Nothing much changes, over {spread.runs:,} runs.",
        spread_view(spread.runs, shares, ranges, words),
        lapses,
        _assumptions(trial, words),
    )


def _assumptions(trial: Trial, words: Words) -> str:
    idle = [p for p in trial.view.playing() if p != trial.power and p not in trial.packets]
    return " ".join(
        [
            *[f"No orders are guessed for {words.names(idle)}."] * bool(idle),
            "Rivals' cash, cards and officers are guessed from what you may see, and they have no"
            " standing orders but those that you give them. The dice are not the game's, and"
            " nothing is stored.",
            f"Outcomes under {percent(_RAREST)} are left out.",
        ]
    )


def sandbox_blocks(result: SandboxResult) -> list[Block]:
    rows = [[each.power, each.order, percent(each.share), each.reason] for each in result.lapses]
    outcomes, amounts = spread_grids(result.spread, "Now")
    lapses = Grid("Orders that lapse", ["Power", "Order", "Share", "For instance"], rows, "llr")
    return [paragraph(result.summary), outcomes, lapses, amounts, paragraph(result.assumes)]
