"""What must hold all through any game."""

from collections import Counter

from ledger.game import events as ev
from ledger.game.accounts import BANK, plus
from ledger.game.board import RESOURCES
from ledger.game.evolve import begin, evolve, fold
from ledger.game.state import PUBLIC
from ledger.positions.soundness import faults


def _less(*counts):
    return {item: -n for item, n in sum(map(Counter, counts), Counter()).items()}


def _sets(count):
    return dict.fromkeys(RESOURCES, count)


DECLARED = {
    ev.ResourceSold: lambda e: {e.resource: -e.count, "cash": e.count * e.price},
    ev.ResourceBought: lambda e: {e.resource: e.count, "cash": -e.count * e.price},
    ev.LoanTaken: lambda e: {"cash": e.amount, "debt": e.amount},
    ev.LoanRepaid: lambda e: {"cash": -e.amount, "debt": -e.amount},
    ev.SalariesPaid: lambda e: {"cash": -e.amount},
    ev.CompaniesPaid: lambda e: {"cash": -e.amount},
    ev.UnitsBuilt: lambda e: plus(e.units, _less({"cash": e.cost}, _sets(e.sets))),
    ev.WeaponsBuilt: lambda e: plus(e.weapons, {"cash": -e.cost, "minerals": -e.minerals}),
    ev.UnitsDisbanded: lambda e: _less(e.units),
    ev.UnitsMoved: lambda e: _less(e.fuel),
    ev.UnitsAirlifted: lambda e: {"oil": -e.oil},
    ev.BattleFought: lambda e: _less(e.attacker_losses, e.defender_losses),
    ev.MissilesLaunched: lambda e: _less([shot.missile for shot in e.shots]),
    ev.NeutronBombDetonated: lambda e: _less(*e.destroyed.values()),
    ev.CargoLost: lambda e: _less(e.units),
    ev.OfficerWithdrew: lambda e: {},
    ev.VehiclesCaptured: lambda e: {},
}
"""What an event says has entered or left the game, which its transfers must bear out."""


def _issued(event):
    issued = Counter()
    for transfer in event.transfers:
        issued[transfer.item] += transfer.count * (
            (transfer.source == BANK) - (transfer.sink == BANK)
        )
    return issued


def _nonzero(counts):
    return {item: n for item, n in counts.items() if n}


def _accounts(state):
    public = state.public
    yield from public.stocks.values()
    yield from public.arsenals.values()
    for book in (public.forces, public.disabled, public.stranded):
        for owners in book.values():
            yield from owners.values()
    for private in state.private.values():
        yield from (private.vault, private.companies, private.hand)


def _stage_faults(state, issued):
    yield from faults(state)
    held = Counter()
    for account in _accounts(state):
        held.update(account)
    if _nonzero(held) != _nonzero(issued):
        yield f"the accounts hold {held}, but the bank has issued {issued}"
    for name, card in state.rules.cards.items():
        if held[name] > card.copies:
            yield f"{held[name]} of {name} are out, of {card.copies}"
    for power, seat in state.public.seats.items():
        private = state.private[power]
        if state.stock(power, "cards") != sum(private.hand.values()):
            yield f"the public count of {power}'s cards is not the size of its hand"
        if (
            len(seat.bids) > state.rules.turn.bids
            or state.debt(power) > state.rules.money.debt_limit
        ):
            yield f"{power} is over the limit of bids or of debt"
        if not seat.playing and (private.companies or private.hand or state.territories(power)):
            yield f"{power} is out, but still holds something"


def broken_invariants(events):
    """Each fault, with the event at which it shows."""
    state, issued = begin(events[0]), Counter()
    for event in events[1:]:
        found = (
            [] if event.seq == state.seq + 1 and event.cause < event.seq else ["out of sequence"]
        )
        evolve(state, event)
        issued.update(_issued(event))
        for transfer in event.transfers:
            if transfer.count <= 0 or state.balance(transfer.source).get(transfer.item, 0) < 0:
                found.append(f"{transfer} is negative, or overdraws its account")
        declared = DECLARED.get(type(event))
        if declared and _nonzero(declared(event)) != _nonzero(_issued(event)):
            found.append(f"its transfers are not what it says: {event}")
        if isinstance(event, ev.StageClosed):
            found += _stage_faults(state, issued)
        for fault in found:
            yield f"e{event.seq} {event.type} at {event.turn}.{event.stage}: {fault}"


def viewers_misled(events):
    """The viewers whose own events do not give them their view, at the end of some stage."""
    whole = begin(events[0])
    views = {viewer: fold(events[:1], viewer) for viewer in (PUBLIC, *whole.terms.players)}
    for event in events[1:]:
        evolve(whole, event)
        for viewer, view in views.items():
            if event.visible_to(viewer):
                evolve(view, event)
            if isinstance(event, ev.StageClosed | ev.RoundOpened) and view != whole.view(viewer):
                yield f"{viewer} at e{event.seq}"
