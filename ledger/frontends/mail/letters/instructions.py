"""What a player is taught: how to play by mail, and what to send next."""

from collections.abc import Sequence

from ledger.frontends.mail.letters.layout import Heading, Packet, Part, Verbatim
from ledger.frontends.mail.letters.model import Recipient
from ledger.frontends.mail.parsing.packets import PLACEHOLDER, SUGGESTED
from ledger.game.state import State
from ledger.util.deadlines import spell_deadline, zone_of
from projections.text.grids import Grid
from projections.text.teaching.answers import help_blocks

_REQUESTS = [
    ["help build", "The forms of one order, with an example"],
    ["costs, rules market", "This game's prices; its rules on one topic"],
    ["suggest", "A whole turn for you, with a reason for each line"],
    ["odds ATTACK", "The odds of an attack or a launch, written as its order is"],
    ["check", "Read and preview the rest of the packet, and file nothing"],
    ["status", "Whom the game waits for, and your orders in force"],
    ["deals", "What is offered, open, kept and broken, and what falls due"],
    ["report, report 3", "Your whole position and latest report, or that of one turn"],
    ["why e812", "The reasons behind an event, or a figure: why POWER cash"],
    ["away until the 14th", "The game waits. Or add `, bot` or `, friend NAME ADDRESS`"],
    ["back", "End your absence early"],
    ["notify URL, notify off", "Get notices on Discord, Telegram, ntfy and the like"],
    ["export", "The whole history, as far as you may see it"],
    ["dispute e812: TEXT", "Call on the game master. Every player can read it"],
    ["agree e812, object e812", "Vote on a proposal, in a game whose host plays"],
]


def deadline_sentence(view: State) -> str:
    wait = view.public.round
    if wait.paused:
        return "The game is paused, so no deadline is running."
    if not wait.deadline:
        return "No deadline is set."
    return f"The deadline is {spell_deadline(wait.deadline, zone_of(view.terms.deadline))}."


def may_file(view: State, power: str) -> bool:
    public, wait = view.public, view.public.round
    is_closed = public.ending or wait.frozen or wait.beacon_round
    return not is_closed and wait.asked in ("", power) and public.seats[power].playing


def template(to: Recipient, view: State) -> list[Part]:
    """Nothing, if the game takes nothing from this player just now."""
    public, wait = view.public, view.public.round
    if not may_file(view, to.power):
        return []
    heading, filling = f"Your orders for turn {public.turn}", "your orders, one a line, or `pass`"
    if wait.first_stage > 1:
        heading += f", from Stage {wait.first_stage}"
    if question := view.private[to.power].question if wait.asked else None:
        heading, filling = "Your answer", f"`answer e{question.seq}` and the value that you choose"
    return [
        Heading(heading),
        f"Copy these three lines to the top of your reply, and replace the middle one with "
        f"{filling}. {deadline_sentence(view)}",
        Verbatim(
            f"orders {to.game} {to.power} turn {public.turn} key {to.key}\n{PLACEHOLDER}\nend"
        ),
        "Whoever has that key can play as you, so remove it before you forward this mail.",
    ]


def ready_packet(to: Recipient, view: State, orders: Sequence[str]) -> Packet:
    header = f"orders {to.game} {to.power} turn {view.public.turn} key {to.key}"
    return Packet("\n".join([header, SUGGESTED, *orders, "end"]))


def guide(view: State, power: str) -> list[Part]:
    return [
        *help_blocks(view.rules, "", view, power),
        "Each packet gets a receipt that shows how it was read. If one line cannot be read, "
        "nothing is filed. A new packet replaces your earlier one, so send it whole. Put press "
        "last in it: if your mail program wraps a long line, no order can get caught in it.",
        Grid(
            "Other lines for a packet",
            ["", ""],
            _REQUESTS,
            note="A packet of only these, or of press, leaves your filed orders as they are.",
        ),
    ]
