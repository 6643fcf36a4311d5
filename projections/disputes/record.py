"""One dispute with all that bears on it, from one viewer's events alone."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.voting import open_proposals
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.reading.disputes import Hearing, course_of, find_hearing, responses
from ledger.service.reading.holds import end_of_dispute_hold
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.sight import Sight
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.service.whatif.keeping import verdicts_on
from ledger.store.store import Store
from ledger.store.voids import is_void
from ledger.util.deadlines import zone_of
from projections.disputes.listing import answer_of
from projections.disputes.manual import Citation, citation
from projections.text.rule_listing import departures, spell_value
from projections.text.sentences import areas_in, describe
from projections.text.sentences.words import printable
from projections.text.terms import hold_of
from projections.text.why.chains import Link, chain_of

_ORDER = ("PacketFiled", "OrderBegun")


class Throw(Struct, frozen=True):
    seq: int
    owner: str
    dice: tuple[int, ...]
    text: str


class Evidence(Struct, frozen=True, kw_only=True):
    """The disputed event, with what led to it and came of it."""

    title: str
    text: str
    turn: int
    areas: list[str]
    order: list[Link]
    dice: list[Throw]
    arithmetic: list[Link]
    rules: list[Citation]
    """The disputed event's own comes first."""
    settings: dict[str, str]
    """Those in which the game differed from the manual."""
    notes: list[str]


class Ballot(Struct, frozen=True, kw_only=True):
    """A playing host's proposal to answer the dispute."""

    seq: int
    action: str
    reason: str
    votes: dict[str, bool | None]
    outcome: ev.ProposalOutcome | Literal["open", "lapsed"]


class Ruling(Struct, frozen=True):
    seq: int
    text: str
    effects: list[str]
    is_void: bool


class DisputeRecord(Struct, frozen=True, kw_only=True):
    game: str
    seq: int
    power: str
    event: int
    title: str
    complaint: str
    notes: list[str]
    evidence: Evidence | None
    """None if the event is a secret from this viewer."""
    verdicts: list[tuple[int, str]]
    """Each what-if that the game master has attached, with its event's number."""
    votes: list[Ballot]
    answer: str
    """Empty while the dispute is open."""
    rulings: list[Ruling]
    """The answer in full, and any other ruling that cites the dispute."""


def dispute_record(
    ledger: LedgerReader, game: str, number: int, viewer: str = WIDEST_VIEW
) -> DisputeRecord:
    """`number` is the dispute's, or that of an event for its first dispute."""
    store = ledger.store
    with store.reading():
        game = store.find_game(game)
        sight, hearing = ledger.sight(game, viewer), find_hearing(store, game, number)
        dispute, now = hearing.dispute, store.state(game).view(sight.of_play)
        replies = responses(store, game, hearing)
        return DisputeRecord(
            game=game,
            seq=dispute.seq,
            power=dispute.power,
            event=dispute.event,
            title=f"{now.rules.name(dispute.power)} disputes e{dispute.event}",
            complaint=printable(dispute.text),
            notes=list(_notes(store, game, hearing, now)),
            evidence=_evidence(store, game, dispute.event, sight),
            verdicts=[
                (e.seq, describe(e, now.rules)) for e, _ in verdicts_on(ledger, game, dispute.seq)
            ],
            votes=[_ballot(store, game, e, now) for e in replies if isinstance(e, ev.ProposalMade)],
            answer=answer_of(hearing),
            rulings=[
                _ruling(store, game, e, sight, now)
                for e in replies
                if isinstance(e, ev.Intervention)
            ],
        )


def _notes(store: Store, game: str, hearing: Hearing, now: State) -> Iterator[str]:
    dispute = hearing.dispute
    is_pending = not hearing.answer and dispute.seq > now.public.round.seq
    if is_void(dispute.seq, store.voids(game)):
        yield "A rewind has since voided the round in which it was raised."
    elif any(ended < dispute.seq for ended in store.find(game, "GameEnded")):
        yield "It is an appeal, raised after the game's end."
    elif is_pending and end_of_dispute_hold(store, game, now):
        yield hold_of(dispute, now)


def _evidence(store: Store, game: str, seq: int, sight: Sight) -> Evidence | None:
    if not (event := sight.shown(store.event(game, seq))):
        return None
    chain, rules = (
        chain_of(store, game, seq, sight, with_rulings=False),
        store.state(game, seq).rules,
    )
    own = next(link for link in chain.links if link.seq == seq)
    kept = [
        link
        for link in chain.links
        if link is own or not ev.Trait.BROAD_CAUSE & ev.EVENT_TYPES[link.type].traits
    ]
    steps = [link for link in kept if link.type not in (*_ORDER, "DiceRolled")]
    names = dict.fromkeys(link.rule for link in (own, *steps) if link.rule)
    return Evidence(
        title=chain.title,
        text=own.text,
        turn=event.turn,
        areas=sorted(areas_in(event, rules)),
        order=[link for link in chain.links if link.type in _ORDER],
        dice=[
            Throw(link.seq, rolled.roller, rolled.dice, link.text)
            for link in kept
            if isinstance(rolled := store.event(game, link.seq), ev.DiceRolled)
        ],
        arithmetic=steps,
        rules=[citation(name) for name in names],
        settings={s.key: spell_value(s.value) for s in departures(rules)},
        notes=chain.notes,
    )


def _ballot(store: Store, game: str, made: ev.ProposalMade, now: State) -> Ballot:
    ballot = Ballot(
        seq=made.seq,
        action=printable(made.action),
        reason=printable(made.reason),
        votes=dict.fromkeys(made.voters),
        outcome="open" if made.seq in open_proposals(now) else "lapsed",
    )
    for event in course_of(store, game, made):
        if isinstance(event, ev.VoteCast):
            ballot.votes[event.power] = event.agrees
        else:
            ballot = replace(ballot, outcome=event.outcome)
    return ballot


def _ruling(store: Store, game: str, ruling: ev.Intervention, sight: Sight, now: State) -> Ruling:
    is_rewind = isinstance(ruling, ev.Rewound)
    links = [] if is_rewind else chain_of(store, game, ruling.seq, sight, with_rulings=False).links
    return Ruling(
        ruling.seq,
        describe(ruling, now.rules, zone_of(now.terms.deadline)),
        [link.text for link in links if link.seq > ruling.seq],
        is_void(ruling.seq, store.voids(game)),
    )
