"""A line of a transcript in standard spelling, which reads back as the same line."""

from collections.abc import Iterator

from ledger.game.state import SKILLS
from ledger.orders.grammar import spell
from ledger.orders.names import Vocabulary
from ledger.orders.transcripts.forms import (
    Details,
    GoTo,
    Holds,
    Play,
    Repudiate,
    Ruling,
    SetUp,
    Sighting,
    TranscriptLine,
    Undo,
)


def spell_line(line: TranscriptLine, words: Vocabulary) -> str:
    return "; ".join(filter(None, [_action(line, words), *_clauses(line.details)]))


def _action(line: TranscriptLine, words: Vocabulary) -> str:
    match line.action:
        case SetUp():
            return "setup"
        case GoTo(turn, stage):
            return f"{f'turn {turn} ' * bool(turn)}{f'stage {stage}' * bool(stage)}".strip()
        case Play(power, order):
            return f"{power}: {spell(order, words)}"
        case Repudiate(power, debt):
            return f"{power}: default on debt {debt}"
        case Ruling(ruling, reason):
            return f"rule {ruling}; reason {reason}"
        case Undo():
            return "undo"
    return ""


def _clauses(details: Details) -> Iterator[str]:
    yield from map(spell_holdings, details.holdings)
    yield from map(_sighting, details.sightings)
    if details.cards:
        yield f"cards {', '.join(details.cards)}"
    if details.dice:
        rolls = (" ".join([roller, *map(str, faces)]).strip() for roller, faces in details.dice)
        yield f"dice {', '.join(rolls)}"
    yield from map(" ".join, details.answers)
    if details.roll:
        yield "roll"


def spell_holdings(held: Holds) -> str:
    return f"{held.power} holds {', '.join(held.cards)}"


def _sighting(seen: Sighting) -> str:
    rating = "".join(f" {skill} {figure}" for skill, figure in seen.figures.items())
    if len(seen.figures) == len(SKILLS):
        rating = " {}/{}".format(*map(seen.figures.get, SKILLS))
    post = "" if seen.post is None else f" in {seen.post}" if seen.post else " elsewhere"
    return seen.officer + rating + post
