"""The officer projection: a row for every change of an officer's ratings, post or fate."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.state import REFEREE, SKILLS, State
from ledger.service.reading.moments import When
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.viewers import WIDEST_VIEW
from projections.panels.roster import known_rating
from projections.read_models.runner import Projection, Row, read_rows
from projections.read_models.tables import officer_history
from projections.text.grids import Block, Grid
from projections.text.position_grids import officers_grid

_DEATHS = {
    "vanquished": "died with the last of the force",
    "assassin": "assassinated",
    "no post": "lost, with no army or navy left to join",
    "surrender": "surrendered to a warlord or pirate, who keeps no prisoners",
}


def _rows(state: State, event: ev.Event) -> Iterator[Row]:
    if isinstance(event, ev.SecretsSet):
        for surname in event.private.officers:
            yield _row(state, event, surname, "in the starting position")
    elif (surname := getattr(event, "officer", "")) and (change := _change(state, event)):
        # A row holds ratings, and a table's recorder may never have seen this officer's.
        is_unseen = REFEREE in state.private and not known_rating(state, surname)
        yield from () if is_unseen else [_row(state, event, surname, change)]


OFFICERS = Projection("officers", (officer_history,), _rows)


def _change(state: State, event: ev.Event) -> str:
    match event:
        case ev.OfficerRated(rule="table.secrets"):
            return "seen"
        case ev.OfficerPosted(post=""):
            return "posted in secret"
        case ev.OfficerRated():
            return "rated by a ruling" if event.turn else "commissioned"
        case ev.OfficerPosted():
            return f"{'fell back' if event.forced else 'posted'} to {event.post}"
        case ev.RatingChanged():
            moved = (
                f"{event.before} to {event.after}" if event.before != event.after else "unchanged"
            )
            return f"{event.outcome} at {event.area}: {event.rating} {moved}"
        case ev.OfficerKilled():
            return _DEATHS.get(event.how, f"killed by {event.how}")
        case ev.OfficerCaptured():
            return f"captured by {state.rules.name(event.captor)} at {event.area}"
        case ev.PrisonerTransferred():
            return f"handed over to {state.rules.name(event.captor)}"
        case ev.OfficerReturned():
            return "back in service"
    return ""


def _facts(state: State, surname: str) -> dict[str, Any]:
    """Ratings and post are None where this view may not see them."""
    officer = state.public.officers[surname]
    rating = known_rating(state, surname)
    public = {key: getattr(officer, key) for key in ("power", "name", "rank", "status")}
    skills: dict[str, Any] = {skill: rating.known(skill) if rating else None for skill in SKILLS}
    return {**public, **skills, "post": rating.post if rating else None}


def _row(state: State, event: ev.Event, surname: str, change: str) -> Row:
    entry = {"turn": event.turn, "officer": surname, "change": change, "cause": event.cause}
    return officer_history, entry | _facts(state, surname)


class Change(Struct, frozen=True, omit_defaults=True):
    seq: int
    turn: int
    change: str
    cause: int
    """The battle, mission or ruling behind it."""
    offense: int | None = None
    defense: int | None = None
    post: str | None = None


class Career(Struct, frozen=True, omit_defaults=True):
    power: str
    name: str
    rank: str
    status: str
    history: list[Change]
    offense: int | None = None
    defense: int | None = None
    post: str | None = None


def careers(
    ledger: LedgerReader, game: str, at: When = None, viewer: str = WIDEST_VIEW
) -> dict[str, Career]:
    """Every officer at a moment, by surname, with how he came to be so."""
    game = ledger.store.find_game(game)
    view = ledger.state(game, at, viewer)
    found = {name: Career(history=[], **_facts(view, name)) for name in view.public.officers}
    for row in read_rows(ledger, game, OFFICERS, officer_history, view.seq, viewer):
        change = Change(**{key: row[key] for key in Change.__struct_fields__})
        found[row["officer"]].history.append(change)
    return found


def career_blocks(found: dict[str, Career], view: State, posts: bool = False) -> list[Block]:
    """`posts` adds every change of post to the changes of rating and fate."""
    if not found:
        return ["This game has no officers. They come with the `unconventional` expansion."]
    blocks: list[Block] = []
    for power in dict.fromkeys(career.power for career in found.values()):
        own = {name: career for name, career in found.items() if career.power == power}
        blocks.append(officers_grid(view, power))
        changes = sorted((c.seq, name, c) for name, career in own.items() for c in career.history)
        rows = [
            [f"e{seq}", str(c.turn), name, c.change, f"e{c.cause}" if c.cause else ""]
            for seq, name, c in changes
            if c.turn and (posts or not c.change.startswith(("posted", "fell back")))
        ]
        blocks.append(Grid("", ["Event", "Turn", "Officer", "Change", "Because of"], rows, "lr"))
    return blocks
