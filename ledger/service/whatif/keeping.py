"""The two ways to keep a what-if: as a fork, and as a verdict beside a dispute or a ruling."""

import re
from operator import attrgetter

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.service.bot_filing import BotFiler
from ledger.service.reading.moments import seq_at
from ledger.service.reading.queries import LedgerReader
from ledger.service.rulings.forks import Fork, fork_from, next_to_play
from ledger.service.transactions import LedgerWriter
from ledger.service.whatif.replays import WhatIf
from ledger.store.selection import select_events
from ledger.store.store import Store
from ledger.util.errors import LedgerError

RULE = "dispute.what-if"
MOST_ATTACHED = 5
"""To one dispute or ruling."""
_SUBSTANCE = attrgetter("last", "asked", "verdict", "position")


def save(ledger: BotFiler, found: WhatIf, name: str) -> Fork:
    """After a game's last turn, the fork gets one more."""
    position = replace(found.run.state.copy(), seq=found.recorded.start.seq)
    public = position.public
    if found.recorded.open_question:
        raise LedgerError("A question has stopped that round, so it has no result to keep yet.")
    if not public.turn:
        raise LedgerError("A fork starts after the set-up, from turn 1 on.")
    if public.ending and public.ending.how != "detente":
        raise LedgerError(f"It would have ended by {public.ending.how}, with nothing left to play.")
    turns = max(position.terms.turn_limit, next_to_play(position)[0])
    return fork_from(ledger, found.game, name, position, turns=turns)


def attach(
    ledger: LedgerWriter, game: str, to: str, verdict: ev.WhatIfAttached
) -> ev.WhatIfAttached:
    """Everyone reads `verdict`, so it must be made from the public view."""
    if not (number := re.fullmatch(r"e?([0-9]{1,9})", to.strip().lower())):
        raise LedgerError(f"'{to:.40}' is no event. Name a dispute or a ruling, such as e840.")
    with ledger.transaction(game) as transaction:
        game, store = transaction.game, transaction.store
        target = store.event(game, seq_at(store, game, f"e{number[1]}"))
        if not isinstance(target, ev.DisputeRaised | ev.Intervention):
            raise LedgerError(f"e{target.seq} is a {target.type}. Name a dispute or a ruling.")
        verdict = replace(verdict, to=target.seq)
        earlier = [event for event in _attached(store, game) if event.to == target.seq]
        for event in earlier:
            if _SUBSTANCE(event) == _SUBSTANCE(verdict):
                return event
        if len(earlier) >= MOST_ATTACHED:
            raise LedgerError(f"e{target.seq} has {MOST_ATTACHED} what-ifs, which is the limit.")
        transaction.record(verdict, RULE)
        return replace(verdict, seq=transaction.state.seq)


def verdicts_on(ledger: LedgerReader, game: str, seq: int) -> list[tuple[ev.WhatIfAttached, State]]:
    """Those on a dispute or on its answer, each with the public position that really came."""
    store = ledger.store
    with store.reading():
        dispute = store.event(game, seq)
        about = {seq, dispute.event} if isinstance(dispute, ev.DisputeRaised) else set()
        return [
            (event, store.state(game, event.last).view(PUBLIC))
            for event in _attached(store, game)
            if event.to == seq or about & set(getattr(store.event(game, event.to), "answers", ()))
        ]


def _attached(store: Store, game: str) -> list[ev.WhatIfAttached]:
    """A verdict still stands where the rewind that it led to has voided it."""
    return select_events(store, game, ev.WhatIfAttached, voided=True)
