"""Storing a new game."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.new_game import GameSetup, needs_address
from ledger.game.events import Event
from ledger.game.state import State
from ledger.service.access import seats
from ledger.service.bot_filing import BotFiler
from ledger.service.people.choosing import Chosen, Unclear, choose
from ledger.store.store import Store

Seated = Mapping[str, seats.Player]


class Started(NamedTuple):
    keys: dict[str, str]
    """Those that the game's host may see."""
    people: dict[str, Chosen]


def start_game(
    ledger: BotFiler, setup: GameSetup, secrets: Secrets, seated: Seated | None = None
) -> Started:
    """`seated` are the people who are known already, such as a lobby's."""
    played = rounds.create(
        setup.name,
        setup.terms,
        setup.rules,
        secrets,
        ledger.clock(),
        bots=setup.bots,
        levels=setup.levels,
        draw=setup.draw,
        position=setup.position,
    )
    people = store_game(ledger, setup, secrets, played.events, played.state, seated)
    keys = seats.keys(ledger.store, setup.name)
    ledger.let_bots_follow(setup.name)
    return Started({power: keys[power] for power in ledger.own_seats(setup.name)}, people)


def store_game(
    ledger: BotFiler,
    setup: GameSetup,
    secrets: Secrets,
    events: Sequence[Event],
    state: State,
    seated: Seated | None = None,
) -> dict[str, Chosen]:
    """A game that has just been set up, or that a tournament has played to its end."""
    store, game = ledger.store, setup.name
    players = {power: seats.Player(address) for power, address in setup.addresses.items()}
    with store.writing():
        store.add_game(game, secrets.dice, secrets.private_key)
        people = _choose_people(store, setup)
        players |= {p: seats.Player(each.address, 0, each.person.id) for p, each in people.items()}
        seats.add_players(store, game, {**players, **(seated or {})})
        with ledger.transaction(game) as transaction:
            transaction.append(events, state)
    return people


def _choose_people(store: Store, setup: GameSetup) -> dict[str, Chosen]:
    people: dict[str, Chosen] = {}
    for power, entrant in setup.entrants.items():
        chosen = choose(store, entrant)
        if setup.terms.host not in ("", power) and not chosen.address:
            raise needs_address(setup.rules, power)
        for other, earlier in people.items():
            if earlier.person.id == chosen.person.id:
                shares_address = entrant.address and setup.entrants[other].address
                if not (entrant.number or shares_address):
                    raise Unclear(
                        f"{chosen.person.title} plays {other} already. For {power}, write"
                        f" `{chosen.person.handle}` if they play both, or add #new to the name."
                    )
                chosen = chosen._replace(note=f"who also plays {setup.rules.name(other)}")
        people[power] = chosen
    return people
