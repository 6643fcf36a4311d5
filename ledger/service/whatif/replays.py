"""Playing a stored round again, for those who may see every power's secrets."""

import re
from typing import NamedTuple

from ledger.engine.whatif.recorded import RecordedRound
from ledger.engine.whatif.replay import Changes, Replay, Run
from ledger.engine.whatif.spread import MOST_EVENTS, Spread, check_runs, facts_of
from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.service.reading.moments import seq_at, turn_and_stage
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.service.rulings.amendments import names_a_file
from ledger.service.rulings.round_starts import find_round
from ledger.service.whatif.questions import Asked, changes_of, event_of_dice
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotFound
from ledger.util.progress import Progress


class WhatIf(NamedTuple):
    game: str
    recorded: RecordedRound
    changes: Changes
    actual: State
    """Where the round really ended."""
    is_over: bool
    runs: int
    run: Run
    """The first."""
    spread: Spread | None = None
    """Over all the runs, if any result rests on fresh dice."""


def may_ask(ledger: LedgerReader, game: str, viewer: str = WIDEST_VIEW) -> bool:
    """Other orders would meet a rival's hidden posts, cards and standing orders, and show them."""
    if ledger.confined_to(game):
        return False
    return ledger.sight(game, viewer).of_play == REFEREE


def what_if(
    ledger: LedgerReader,
    game: str,
    asked: Asked,
    viewer: str = WIDEST_VIEW,
    *,
    most_events: int = MOST_EVENTS,
    read_files: bool = True,
    progress: Progress | None = None,
) -> WhatIf:
    """For a remote caller turn `read_files` off, or a setting could name a file of this machine."""
    if not read_files and names_a_file(asked.settings):
        raise LedgerError("Write a rule as KEY=VALUE, as in units.tank.price=300.")
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        if not asked.at and not asked.dice:
            raise LedgerError("Name the round to play again.", at_terminal="Use --at.")
        at = asked.at or f"e{event_of_dice(asked.dice[0])}"
        recorded = played_round(ledger, game, at, viewer)
        actual = ledger.store.state(game, recorded.last)
        is_over = ledger.sight(game, viewer).is_over
    check_runs(asked.runs, len(recorded.play), most_events)
    changes = changes_of(asked, recorded)
    replay = Replay(recorded, changes, repeats=asked.runs > 1)
    check_runs(asked.runs, len(replay.first.events), most_events)
    found = WhatIf(game, recorded, changes, actual, is_over, asked.runs, replay.first)
    if asked.runs == 1 or not replay.first.fresh:
        return found
    spread = Spread(facts_of(actual))
    for number in range(asked.runs):
        spread.add(facts_of((replay.again(number) if number else replay.first).state))
        if progress:
            progress(number + 1, asked.runs)
    return found._replace(spread=spread)


def played_round(ledger: LedgerReader, game: str, at: str, viewer: str) -> RecordedRound:
    """A question's round is part of the round that the question stopped."""
    if not may_ask(ledger, game, viewer):
        raise LedgerError(
            f"Playing a round of {game} again would show the powers' secrets. Until the game ends,"
            " only a game master who does not play may do it. A player can try orders in the"
            " sandbox.",
            at_terminal=f"Use `supremacy sandbox {game} FILE --power POWER`.",
        )
    store = ledger.store
    start = find_round(store, game, _opening(store, game, at.strip().lower()))
    if not start.played:
        raise _not_played(game)
    state = store.state(game, start.last)
    following = store.find(game, "RoundOpened", turn=state.public.turn + 1)
    upto = following[0] if following else None
    return RecordedRound(state, store.history(game, upto, after=start.last))


def _not_played(game: str) -> LedgerError:
    return LedgerError(f"That round of {game} has yet to be played.")


def _opening(store: Store, game: str, at: str) -> str:
    """The round that holds a stage or an event, as `find_round` takes it."""
    if moment := turn_and_stage(at):
        now, (turn, stage) = store.state(game), moment
        if not now.public.ending and (turn, stage or 0) > (now.public.turn, now.public.stage):
            raise _not_played(game)
        pace = now.terms.pace
        return str(turn) if pace == "turn" or (pace, stage) == ("stage", 2) else at
    if not re.fullmatch(r"e[0-9]{1,9}", at):
        return at
    seq = seq_at(store, game, at)
    if any(seq in void for void in store.voids(game)):
        raise NotFound(f"A rewind has voided {at}, so its round is no longer on the record.")
    turn = store.event(game, seq).turn
    for opened in reversed(store.find(game, "RoundOpened", turn=turn)):
        event = store.event(game, opened)
        if opened <= seq and isinstance(event, ev.RoundOpened) and not event.asked:
            return f"e{opened}"
    raise NotFound(f"{at} comes before the first round of {game}.")
