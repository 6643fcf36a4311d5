"""What a player is told of the rules, of how far to trust the host, and of a seat they inherit."""

from ledger.crypto.beacon import is_quicknet
from ledger.game.events import DisputeRaised
from ledger.game.presets import PRINTED
from ledger.game.rulebook import edition_of
from ledger.game.ruleset import Ruleset
from ledger.game.state import State, Terms
from ledger.util.deadlines import spell_deadline, zone_of
from projections.text.grids import Grid


def rules_line(rules: Ruleset, request: str) -> str:
    """`request` is how its reader asks for the house rules."""
    edition = edition_of(rules)
    told = f"The game has {edition.title}."
    if edition.preset == PRINTED and not (edition.own or edition.changed):
        return told
    return f"{told} `{request}` lists what differs from the printed rules."


def dice_line(terms: Terms) -> str:
    if terms.dice == "table":
        return "Dice: table. They are rolled at a real table, and taken as they are entered."
    if terms.beacon and is_quicknet(terms.beacon):
        return (
            "Dice: beacon. They depend on a value of drand's quicknet that is published only after"
            " the packets are locked, so not even the host can foresee them."
        )
    if terms.beacon:
        return (
            f"Dice: beacon, from the chain at {terms.beacon.url}. That is not drand's quicknet,"
            " and whoever holds its key can foresee them."
        )
    if terms.seeded:
        return "Dice: sealed, from a seed. Anyone who knows the seed can foresee them."
    return (
        "Dice: sealed. They follow from the packets and a secret that was fixed at the start, so"
        " they can be checked, but whoever holds the game's database could work them out early."
    )


def host_line(terms: Terms, rules: Ruleset) -> str:
    """Empty unless the host plays."""
    if not terms.host:
        return ""
    return (
        f"The host plays {rules.name(terms.host)}. The program shows them only that view unless"
        " they unseal the game in public, and their rulings need your votes. It cannot stop the"
        " machine's owner from reading the database or the mailbox."
    )


def inherited_blocks(view: State, power: str) -> list[Grid]:
    """The orders that a seat's last player left, which play unless the new one replaces them."""
    private = view.private[power]
    orders = [
        [str(turn), line.text]
        for turn, packet in sorted(private.packets.items())
        for line in packet.lines
        if line.number not in packet.begun
    ]
    standing = [[kind, value] for kind, value in sorted(private.standing.items())]
    return [
        Grid(
            "Orders that you inherit",
            ["Turn", "Order"],
            orders,
            "r",
            "They are played unless you send a packet for that turn, which replaces them all.",
        ),
        Grid(
            "Standing orders that you inherit",
            ["", ""],
            standing,
            note="Each stands until you change it, or clear it with the value `default`.",
        ),
    ]


def hold_of(dispute: DisputeRaised, view: State) -> str:
    if view.public.ending:
        return "The game is over, so this is an appeal. A ruling on it can amend the result."
    if not dispute.holds:
        return "It does not hold the round."
    until = (
        dispute.until and f" before {spell_deadline(dispute.until, zone_of(view.terms.deadline))}"
    )
    if not view.public.round.deadline:
        return f"Without a ruling, the round will not resolve by itself{until}."
    return f"Without a ruling, the round will not resolve early{until}. Its deadline stands."
