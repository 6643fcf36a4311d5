"""The welcome: all that a first turn needs, on two screens. The rest is a request away."""

from ledger.engine.seating import may_decline
from ledger.engine.status import beacon_due
from ledger.frontends.mail.letters.instructions import (
    deadline_sentence,
    may_file,
    ready_packet,
    template,
)
from ledger.frontends.mail.letters.layout import Map, Part
from ledger.frontends.mail.letters.model import Recipient, Welcome
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.util.deadlines import spell_deadline, spell_instant, zone_of
from ledger.util.phrases import listed
from projections.text.teaching.examples import first_packet
from projections.text.terms import host_line, inherited_blocks, rules_line

_REMATCH = "It is a rematch of {}. To stay out, reply `decline the rematch` now."
_REQUESTS = (
    "To learn more, send any of these in place of the orders: `help`, `help attack`, `costs`, "
    "`rules market`, `suggest` (a whole turn, with reasons) or `report` (your position in full)."
)


def welcome_parts(to: Recipient, view: State, spec: Welcome) -> list[Part]:
    rules, power = view.rules, to.power
    rivals = listed([rules.name(other) for other in view.terms.players if other != power])
    opening = (
        f"You play {rules.name(power)} in {to.game}, a game of Supremacy, against {rivals}. Win "
        f"by conquest, or by being worth the most after turn {view.terms.turn_limit}."
    )
    if to.is_friend and (away := view.absences().get(power)):
        until = spell_deadline(away.until, zone_of(view.terms.deadline))
        opening += f" Its player is away, and has named you to play until {until}."
    turn = (
        "Each turn your companies make grain, oil and minerals. You then choose "
        f"{rules.turn.bids} of selling, attacking, moving, building and buying, just by giving "
        "orders for them. Building, moving and fighting use up supplies."
    )
    key = f"Your key is {to.key}. Whoever has it can play as you."
    return [
        opening,
        _REMATCH.format(view.terms.rematch_of) * (may_decline(view, power) and not to.is_friend),
        _holdings(view, power),
        turn,
        *(inherited_blocks(view, power) if spec.takes_over else ()),
        *first_orders(to, view),
        _REQUESTS,
        rules_line(rules, "rules house"),
        host_line(view.terms, rules),
        Map(view.seq),
        key + " Earlier keys for this seat no longer work." * spec.again,
    ]


def _holdings(view: State, power: str) -> str:
    if not view.public.turn or not view.territories(power):
        return ""
    stocks = [f"{view.stock(power, resource)} {resource}" for resource in RESOURCES]
    return (
        f"You hold {listed(view.territories(power))}, and have "
        f"{listed([money(view.cash(power)), *stocks])}."
    )


def first_orders(to: Recipient, view: State) -> list[Part]:
    """A player who has orders on file is not tempted to replace them with a beginner's."""
    public = view.public
    if (due := beacon_due(view)) and not public.turn:
        return [
            f"The set-up is rolled with round {public.round.beacon_round} of the beacon, due "
            f"{spell_instant(due.isoformat(), zone_of(view.terms.deadline))}. "
            "Your position and a first packet follow then."
        ]
    if not may_file(view, to.power):
        return ["You need send nothing yet. A mail will tell you when orders are due."]
    if public.round.asked or public.turn in view.private[to.power].packets:
        return template(to, view)
    return [
        "This packet works as it stands. Copy it to the top of a reply, change what you like, and "
        f"send it. Until the round is played you can replace it. {deadline_sentence(view)}",
        ready_packet(to, view, first_packet(view, to.power)),
    ]
