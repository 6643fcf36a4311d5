"""A state, or a view of one, as a position. What the view lacks is left out."""

from collections import Counter
from typing import Any

import msgspec

from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.game.state import Rating, Stacks, State
from ledger.positions.keys import key_of
from ledger.positions.overrides import overrides_of
from ledger.rules.valuation import worth


def position_of(state: State) -> dict[str, Any]:
    rules, public = state.rules, state.public
    neutron = [area for area in public.fallout if rules.board.is_land(area)]
    clouds = dict.fromkeys(neutron, "neutron") | dict.fromkeys(public.nuked, "nuke")
    position = {
        "event": state.seq,
        "turn": public.turn,
        "stage": public.stage,
        "players": state.terms.players,
        "expansions": rules.expansions,
        "market": {resource: state.price(resource) for resource in public.market},
        "market_spaces": public.market,
        "powers": {power: _power(state, power) for power in state.terms.players},
        "forces": _stacks(rules, public.forces),
        "disabled": _stacks(rules, public.disabled),
        "stranded": _stacks(rules, public.stranded),
        "loads": _stacks(rules, public.loads),
        "neutrals": {area: _arsenal(rules, held) for area, held in sorted(public.arsenals.items())},
        "clouds": dict(sorted(clouds.items())),
        "fallout": dict(sorted(public.fallout.items())),
        "control": dict(sorted(public.control.items())),
        "taken": sorted(public.taken),
        "damage": dict(sorted(public.damage.items())),
        "resumes": dict(sorted(public.resumes.items())),
        "fortuna": {"discards": public.fortuna_discards, "entered": public.fortuna_entered or ()},
    }
    rare = {
        "free_units_due": public.free_units_due,
        "deals": _deals(state),
        "deeds": public.deeds,
        "ending": public.ending,
        "rules": overrides_of(rules),
    }
    position |= {key: value for key, value in rare.items() if value}
    return msgspec.json.decode(msgspec.json.encode(position), type=dict[str, Any])


def _deals(state: State) -> dict[str, Any]:
    if not state.deals():
        return {}
    from ledger.positions.deals import written_deals  # Spelling an order is slow to import.

    return written_deals(state)


def _counted(rules: Ruleset, counts: Counts) -> Counts:
    kinds = (*rules.units, *rules.weapons)
    return {key_of(rules, kind): counts[kind] for kind in kinds if kind in counts}


def _stacks(rules: Ruleset, stacks: Stacks) -> Stacks:
    return {
        area: {owner: _counted(rules, here[owner]) for owner in sorted(here)}
        for area, here in sorted(stacks.items())
    }


def _cards(rules: Ruleset, held: Counts) -> list[str]:
    return sorted(name for name in Counter(held).elements() if name not in rules.weapons)


def _arsenal(rules: Ruleset, held: Counts) -> dict[str, Any]:
    return {"cards": _cards(rules, held), **_counted(rules, held)}


def _power(state: State, power: str) -> dict[str, Any]:
    rules, seat, private = state.rules, state.public.seats[power], state.private.get(power)
    fields: dict[str, Any] = {
        "status": "playing" if seat.playing else "out",
        **{resource: state.stock(power, resource) for resource in RESOURCES},
        **{key_of(rules, kind): state.stock(power, kind) for kind in rules.weapons},
        "storage": rules.market.storage + seat.extra_storage,
        "researched": seat.researched,
        "hand_size": state.stock(power, "cards"),
        "bids": seat.bids,
        "missions": seat.missions,
        "resigned": seat.resigned,
        "misses": seat.misses,
        "officers": _officers(state, power),
    }
    rare: dict[str, Any] = {"breaches": seat.breaches, "defaults": seat.defaults}
    if private:
        rare["wronged"], rare["deeds"] = private.wronged, private.deeds
        rare["windfall"] = private.windfall
        rare["bought"] = [name for name in private.bought if name in private.companies]
    fields |= {key: value for key, value in rare.items() if value}
    if private is None:
        return fields
    return fields | {
        "cash": state.cash(power),
        "debt": state.debt(power),
        "tech": private.vault.get("tech", 0),
        "companies": sorted(private.companies),
        "damaged": sorted(name for name in private.companies if not state.can_produce(name)),
        "unpaid": private.unpaid,
        "cards": _cards(rules, private.hand),
        "learned": sorted(private.learned),
        "intel": [private.learned[key] for key in sorted(private.learned)],
        "dossiers": private.dossiers,
        "standing": dict(sorted(private.standing.items())),
        "detente": worth(state, power) if state.public.market else 0,  # No prices before set-up.
    }


def _rating(rating: Rating) -> dict[str, Any]:
    fields = msgspec.structs.asdict(rating) | {"unseen": [*rating.unseen]}
    return {key: value for key, value in fields.items() if key not in (rating.unseen or ["unseen"])}


def _officers(state: State, power: str) -> dict[str, dict[str, Any]]:
    ratings = state.private[power].officers if power in state.private else {}
    return {
        surname: {"name": officer.name, "rank": officer.rank, "status": officer.status}
        | ({"captor": officer.captor} if officer.captor else {})
        | (_rating(ratings[surname]) if surname in ratings else {})
        for surname, officer in state.public.officers.items()
        if officer.power == power
    }
