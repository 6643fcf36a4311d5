"""What letters are called. A title is fixed when its letter is queued, so `status` can show it."""

from collections.abc import Sequence

from ledger.engine.receipts import Receipt
from ledger.frontends.mail.letters.model import Message
from ledger.game import events as ev
from ledger.game.ruleset import Ruleset
from ledger.game.state import REFEREE
from ledger.util.phrases import listed
from projections.text.press import title_of

_PLAIN_NEWS: dict[type[ev.Event], str] = {
    ev.SeatDeclined: "A player declines the rematch",
    ev.InvitationUsed: "An invitation to a seat has been used",
    ev.Rewound: "The game has been rewound",
    ev.WhatIfAttached: "What would have happened",
    ev.PacketFiled: "Orders were entered for you",
    ev.AnswerFiled: "An answer was entered for you",
    ev.GameUnsealed: "The host has unsealed the game",
    ev.AbsenceBegun: "A player is away",
    ev.AbsenceEnded: "A player is back",
    ev.AllowanceSet: "A new allowance for absences",
}


def welcome(name: str, *, again: bool, takes_over: bool) -> str:
    if takes_over:
        return f"Welcome: you take over {name}"
    return f"Your new key for {name}" if again else f"Welcome: you play {name}"


def report(name: str, last: ev.Event) -> str:
    """`last` opens the next round, or ends the game."""
    if isinstance(last, ev.SecretRevealed):
        period = f"turn {last.turn}, the last"
    elif last.stage:
        period = f"turn {last.turn}, to the end of Stage {last.stage}"
    else:
        period = f"turn {last.turn - 1}" if last.turn > 1 else "the set-up"
    return f"Report for {name}, {period}"


def question(opened: ev.RoundOpened, reader: str, rules: Ruleset) -> str:
    if reader == opened.asked:
        return f"Turn {opened.turn}: a question for {'the referee' if reader == REFEREE else 'you'}"
    who = "the game master" if opened.asked == REFEREE else rules.name(opened.asked)
    return f"Turn {opened.turn} waits for {who}"


def news(event: ev.Event, *, answers_reader: bool = False) -> str:
    if answers_reader:
        return "Your dispute is answered"
    match event:
        case ev.DeadlineMoved():
            return "The game is paused" if event.paused else "A new deadline"
        case ev.PacketsLocked():
            period = f"Turn {event.turn}" if event.turn else "The set-up"
            return f"{period}: the packets are locked"
        case ev.ProposalMade():
            return f"The host proposes: vote on e{event.seq}"
        case ev.ProposalExtended():
            return f"More time to object to e{event.proposal}"
        case ev.ProposalSettled():
            verdict = "has failed" if event.outcome == "failed" else f"is {event.outcome}"
            return f"Proposal e{event.proposal} {verdict}"
        case ev.RulingMade(rule="ruling.result"):
            return "The result is amended"
    return _PLAIN_NEWS.get(type(event), "A ruling by the game master")


def messages(events: Sequence[Message], rules: Ruleset) -> str:
    names = listed([rules.name(power) for power in dict.fromkeys(e.power for e in events)])
    offers = [event for event in events if isinstance(event, ev.Negotiation)]
    events = [event for event in events if not isinstance(event, ev.Negotiation)]
    match events, offers:
        case [ev.DisputeRaised() as dispute], []:
            return f"{names} disputes e{dispute.event}"
        case [ev.DisputeRaised(), *_], []:
            return f"Disputes from {names}"
        case [], [offer]:
            return f"{names} {_on_offer(offer)}"
        case [], _:
            return f"Deals with {names}"
        case _, []:
            members, *other_threads = {event.audience for event in events}
            if other_threads or (members and len(members) < 3):
                return f"Press from {names}"
            # One subject for a whole conversation lets a mail program show it as a thread.
            return title_of(members, "", rules) if members else f"Press from {names} to all"
    return f"Press and offers from {names}"


def _on_offer(event: ev.Negotiation) -> str:
    match event:
        case ev.OfferMade():
            return f"offers a {event.offer.kind}"
        case ev.OfferMatched() | ev.OfferAnswered(answer="accepted"):
            return f"accepts the offer e{event.deal}"
        case ev.OfferAnswered(answer="declined"):
            return f"declines the offer e{event.deal}"
    return f"withdraws from e{event.deal}"


def reminder(turn: int, *, of_answer: bool) -> str:
    return f"Reminder: your {'answer is' if of_answer else 'orders are'} due for turn {turn}"


def reply(turn: int, receipt: Receipt | None) -> str:
    if receipt is None:
        outcome = "the answer to your request"
    elif not receipt.accepted:
        outcome = "your packet was REFUSED"
    else:
        outcome = "your packet is filed" if receipt.filed else "your packet is checked, not filed"
    return f"Turn {turn}: {outcome}"
