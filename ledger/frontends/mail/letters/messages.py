"""The letter that passes on press, trade offers and disputes."""

from msgspec.structs import replace

from ledger.frontends.mail.letters.disputes import page_parts
from ledger.frontends.mail.letters.layout import Heading, Part, Verbatim
from ledger.frontends.mail.letters.model import Messages, Recipient
from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.service.reading.press import Conversation, in_conversations
from ledger.service.reading.queries import LedgerReader
from ledger.util.deadlines import zone_of
from ledger.util.phrases import counted, either
from projections.disputes.record import dispute_record
from projections.disputes.text import evidence_blocks
from projections.text.deals.live import live_row
from projections.text.press import how_to_answer, thread_grid
from projections.text.sentences import describe
from projections.text.terms import hold_of

_MOST_CHARACTERS = 60_000
_MOST_RECALLED = 3
"""Of a conversation's earlier messages, and of the conversations that get them."""


def message_parts(ledger: LedgerReader, to: Recipient, spec: Messages) -> list[Part]:
    """It holds no key: players pass press on to each other."""
    state = ledger.store.state(to.game, spec.seq)
    wanted = set(spec.events)
    before = min(wanted) - 1 if wanted else spec.seq
    events = ledger.store.history(to.game, spec.seq, after=before, voided=True)
    told = [event for event in events if event.seq in wanted]
    # An earlier release queued an offer with no event.
    return _event_parts(ledger, to, told, state) or ["There is a new offer of a trade for you."]


def _event_parts(
    ledger: LedgerReader, to: Recipient, events: list[ev.Event], state: State
) -> list[Part]:
    game, zone = to.game, zone_of(state.terms.deadline)
    told: dict[int, str] = {}
    room = _MOST_CHARACTERS
    for event in events:
        sentence = f"e{event.seq}: {describe(event, state.rules, zone)}"
        if (room := room - len(sentence)) < 0:
            break
        told[event.seq] = sentence
    press = [each for each in events if isinstance(each, ev.PressSent) and each.seq in told]
    parts: list[Part] = []
    for place, (members, messages, _) in enumerate(in_conversations(press)):
        parts += [told.pop(message.seq) for message in messages]
        parts.append(how_to_answer(members, to.power))
        if place < _MOST_RECALLED:
            parts.append(_recalled(ledger, game, messages[0], state))
    for event in (each for each in events if each.seq in told):
        parts.append(told[event.seq])
        if isinstance(event, ev.Negotiation):
            parts += _offer_parts(ev.deal_number(event), to.power, state)
        else:
            parts += page_parts(ledger.store, to, event.seq)
    if room < 0:
        rest = counted(len(events) - len(press) - len(told), "more message")
        parts.append(f"That leaves out {rest}. The game's export has them all.")
    if events and isinstance(dispute := events[-1], ev.DisputeRaised):
        parts += [_how_to_rule(game, dispute, state), Heading("What everyone can see")]
        parts += evidence_blocks(dispute_record(ledger, game, dispute.seq, PUBLIC))
    return parts


def _recalled(ledger: LedgerReader, game: str, first: ev.PressSent, state: State) -> Part:
    """What a message to several powers may be answering."""
    if not first.also:
        return ""
    earlier = ledger.events_for(
        game, ev.PressSent, first.audience, before=first.seq, last=_MOST_RECALLED
    )
    thread = thread_grid(Conversation(first.audience, earlier), "", state.rules, may_answer=False)
    return replace(thread, title="Earlier in this conversation")


def _how_to_rule(game: str, dispute: ev.DisputeRaised, state: State) -> str:
    look = f"Look into it with `supremacy disputes {game} e{dispute.seq}`"
    if state.public.ending:
        return (
            f"{hold_of(dispute, state)} {look}, and answer with `supremacy rule {game} dismiss` or "
            f"`result`, adding `--answers e{dispute.seq}`."
        )
    return (
        f"{hold_of(dispute, state)} {look}, answer with `supremacy rule` or `supremacy rewind`, "
        f"and for more time, `supremacy mail pause {game}`."
    )


def _offer_parts(number: int, reader: str, state: State) -> list[Part]:
    """How the deal stands now, and how to answer it."""
    deal = state.private[reader].deals.get(number)
    if not deal or deal.status != "offered":
        return []
    row = live_row(state.view(reader), deal, reader)
    if row.waits_for != reader:
        return [f"{row.terms} {row.note}"]
    matching = f"add this line to your orders for turn {deal.turn}, and send the whole packet:"
    if not row.orders:
        return [f"To accept, {matching}", Verbatim(row.line)]
    answers = either(f"`{order}`" for order in row.orders)
    return [
        f"To answer, send a packet with {answers} before turn {deal.turn} is played. By itself, "
        "that leaves your orders as they are. To counter, end an offer of your own with "
        f"`instead of e{number}`. Or {matching}",
        Verbatim(row.line),
    ]
