"""A game's disputes, and the ruling or rewind that answers each."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ledger.game import events as ev
from ledger.store.selection import after, select_events
from ledger.store.store import Store
from ledger.store.voids import is_void
from ledger.util.errors import NotFound

_VOTING: tuple[type[ev.VoteCast | ev.ProposalSettled], ...] = (ev.VoteCast, ev.ProposalSettled)
_INTERVENTIONS: tuple[type[ev.Intervention], ...] = (ev.RulingMade, ev.Rewound)


class Hearing(NamedTuple):
    dispute: ev.DisputeRaised
    answer: ev.Intervention | None


def unanswered(
    disputes: Sequence[ev.DisputeRaised], cited: Collection[int]
) -> list[ev.DisputeRaised]:
    """A dispute's number answers that dispute alone. Any other answers each dispute of it."""
    subjects = set(cited) - {dispute.seq for dispute in disputes}
    return [each for each in disputes if each.seq not in cited and each.event not in subjects]


def hearings(store: Store, game: str) -> list[Hearing]:
    """The oldest first. A rewind that voids a dispute does not take it off this list."""
    with store.reading():
        disputes = select_events(store, game, ev.DisputeRaised, voided=True)
        if not disputes:
            return []
        rulings = select_events(store, game, _INTERVENTIONS, after(disputes[0].seq), voided=True)
        voids = store.voids(game)
    answers: dict[int, ev.Intervention] = {}
    for ruling in rulings:
        earlier = [each for each in disputes if each.seq < ruling.seq]
        left = {each.seq for each in unanswered(earlier, ruling.answers)}
        for dispute in earlier:
            is_moot = isinstance(ruling, ev.Rewound) and dispute.event > ruling.to
            stands = not is_void(ruling.seq, voids) or is_void(dispute.event, voids)
            if stands and (dispute.seq not in left or is_moot):
                answers.setdefault(dispute.seq, ruling)
    return [Hearing(dispute, answers.get(dispute.seq)) for dispute in disputes]


def answered_by(store: Store, game: str, event: ev.Event) -> list[ev.DisputeRaised]:
    if not isinstance(event, ev.Intervention):
        return []
    return [dispute for dispute, answer in hearings(store, game) if answer == event]


def find_hearing(store: Store, game: str, number: int) -> Hearing:
    """By the dispute's number, or else by that of the event which it is about."""
    heard = hearings(store, game)
    found = [each for each in heard if each.dispute.seq == number]
    found += [each for each in heard if each.dispute.event == number]
    if not found:
        raise NotFound(f"e{number} of {game} is no dispute, and nobody has disputed it.")
    return found[0]


def cited_by(store: Store, game: str, event: ev.Event) -> list[ev.DisputeRaised]:
    """The disputes that a ruling, a rewind, a proposal or a what-if bears on."""
    if isinstance(event, ev.WhatIfAttached):
        event = store.event(game, event.to)
    if isinstance(event, ev.DisputeRaised):
        return [event]
    if not isinstance(event, ev.Intervention | ev.ProposalMade):
        return []
    return _cited(hearings(store, game), event)


def responses(store: Store, game: str, hearing: Hearing) -> list[ev.Intervention | ev.ProposalMade]:
    """All that cite a dispute, voided or not."""
    heard, dispute = hearings(store, game), hearing.dispute
    kinds: tuple[type[ev.Intervention | ev.ProposalMade], ...] = (*_INTERVENTIONS, ev.ProposalMade)
    later = select_events(store, game, kinds, after(dispute.seq), voided=True)
    return [event for event in later if dispute in _cited(heard, event)]


def _cited(
    heard: Sequence[Hearing], event: ev.Intervention | ev.ProposalMade
) -> list[ev.DisputeRaised]:
    earlier = [each for each in heard if each.dispute.seq < event.seq]
    left = {each.seq for each in unanswered([each.dispute for each in earlier], event.answers)}
    return [dispute for dispute, answer in earlier if dispute.seq not in left or answer == event]


def course_of(
    store: Store, game: str, made: ev.ProposalMade
) -> list[ev.VoteCast | ev.ProposalSettled]:
    """A proposal's votes and its outcome, even if a rewind has voided them."""
    later = select_events(store, game, _VOTING, after(made.seq), voided=True)
    return [event for event in later if event.proposal == made.seq]
