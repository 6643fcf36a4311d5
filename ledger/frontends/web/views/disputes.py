"""The disputes of a game, and whether each has been answered."""

from msgspec import Struct

from ledger.frontends.web.access import Viewer
from ledger.game.state import State
from ledger.service.reading.disputes import hearings
from ledger.util.deadlines import zone_of
from projections.disputes.listing import MOST_ANSWERED, answer_of, current
from projections.text.sentences import describe


class DisputeData(Struct, frozen=True, kw_only=True):
    seq: int
    power: str
    event: int
    text: str
    event_text: str
    answer: str
    """Empty while it is open."""
    answered_by: int


def disputes_of(
    viewer: Viewer, view: State, power: str = "", most_answered: int | None = MOST_ANSWERED
) -> list[DisputeData]:
    """Those still open, and then those answered last; or only one power's."""
    store, game = viewer.ledger.store, viewer.game
    heard = [each for each in hearings(store, game) if power in ("", each.dispute.power)]
    if not heard:
        return []
    sight, zone = viewer.ledger.sight(game, viewer.sight), zone_of(view.terms.deadline)
    return [
        DisputeData(
            seq=dispute.seq,
            power=dispute.power,
            event=dispute.event,
            text=dispute.text,
            event_text=describe(subject, view.rules, zone) if subject else "A secret event.",
            answer=answer_of(hearing),
            answered_by=hearing.answer.seq if hearing.answer else 0,
        )
        for hearing in current(heard, most_answered)
        for dispute in [hearing.dispute]
        for subject in [sight.shown(store.event(game, dispute.event))]
    ]
