"""The letter about one event that a player must hear of at once."""

from ledger.engine.voting import open_proposals
from ledger.frontends.mail.letters.disputes import page_parts
from ledger.frontends.mail.letters.instructions import ready_packet, template
from ledger.frontends.mail.letters.layout import Part, Verbatim
from ledger.frontends.mail.letters.model import Recipient
from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import EMPTY_PACKET
from ledger.service.reading.disputes import cited_by
from ledger.service.rulings.proposals import proposed_address
from ledger.store.store import Store
from ledger.util.deadlines import zone_of
from projections.text.grids import Grid
from projections.text.sentences import consequences, describe

_MOST_PAGES = 5
_WHY_KEEP_LOCK = (
    "You need do nothing: your report follows. Keep this mail whole, with its headers. The time at "
    "which it reached you shows that the packets were fixed before the dice could be known, and "
    "`supremacy audit FILE --checkpoint THIS-MAIL.eml` checks that."
)


def news_parts(store: Store, to: Recipient, event: ev.Event, view: State) -> list[Part]:
    """`view` is the reader's, as the game stands now."""
    if isinstance(event, ev.Filing):
        return _entered(store, to, event, view)
    sentence, *details = (
        f"e{event.seq}: {describe(event, view.rules, zone_of(view.terms.deadline))}".split("\n")
    )
    match event:
        case ev.PacketsLocked():
            commitments = "\n".join(line.strip() for line in details)
            return [sentence, commitments and Verbatim(commitments), _WHY_KEEP_LOCK]
        case ev.ProposalMade():
            more = _ballot(store, to, event, view)
        case ev.AbsenceEnded() if event.power == to.power:
            more = template(to, view)
        case ev.Rewound(mode="reopen"):
            more = ["Packets from before it stand until replaced.", *template(to, view)]
        case ev.RulingMade(rule="ruling.result"):
            more = [describe(store.event(to.game, event.seq + 1), view.rules)]
        case _:
            more = []
    cited = cited_by(store, to.game, event)
    answers = "answers" if isinstance(event, ev.Intervention) else "bears on"
    own = [
        f'This {answers} your dispute of e{dispute.event}: "{dispute.text}"'
        for dispute in cited
        if dispute.power == to.power
    ]
    cited.sort(key=lambda dispute: dispute.power != to.power)
    pages = [part for each in cited[:_MOST_PAGES] for part in page_parts(store, to, each.seq)]
    return [*own, "\n".join([sentence, *details]), *more, *pages]


def _entered(store: Store, to: Recipient, event: ev.Filing, view: State) -> list[Part]:
    """It has no salt, or the audit would take it for a receipt of the player's own."""
    committed = store.event(to.game, event.seq + 1)
    assert isinstance(committed, ev.PacketCommitted)
    what = "a packet" if isinstance(event, ev.PacketFiled) else "an answer"
    if committed.by_game_master:
        who = f"The game master entered {what} for you, without your key."
    else:
        who = f"Someone at the game master's terminal entered {what} with your key."
    if isinstance(event, ev.PacketFiled):
        rows = [
            [str(turn), text]
            for turn in event.turns
            for text in [line.text for line in event.lines if line.turn == turn] or [EMPTY_PACKET]
        ]
    else:
        rows = [[str(event.turn), f"answer e{event.question} {event.value}"]]
    return [
        f"e{event.seq}: {who} It replaces any that you had sent.",
        Grid("What was entered", ["Turn", "Order"], rows, "r"),
        "If you asked for this, you need do nothing. If not, send your own again while the round "
        f"is open, or call it in question with the line `dispute e{committed.seq}: TEXT`.",
        *template(to, view),
    ]


def _ballot(store: Store, to: Recipient, made: ev.ProposalMade, view: State) -> list[Part]:
    address = proposed_address(store, to.game, made.seq)
    seat = address and f"The seat, with its key and its secrets, would go to {address}."
    if made.seq not in open_proposals(view):
        return [seat, "It is no longer open to votes."]
    if to.power not in made.voters:
        return [seat]
    agree, refuse = (f"{word} e{made.seq}" for word in ("agree", "object"))
    return [
        seat,
        consequences.of_proposal(made),
        f"To vote, reply with `{agree}` or `{refuse}` as your first line, above this mail, or send "
        "one of these packets. A vote leaves your orders as they are.",
        ready_packet(to, view, [agree]),
        ready_packet(to, view, [refuse]),
    ]
