"""Storing a new game."""

from collections.abc import Sequence

from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.new_game import GameSetup
from ledger.game.events import Event
from ledger.game.state import State
from ledger.service.access import seats
from ledger.service.bot_filing import BotFiler


def start_game(ledger: BotFiler, setup: GameSetup, secrets: Secrets) -> dict[str, str]:
    """Returns the keys that the game's host may see."""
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
    store_game(ledger, setup, secrets, played.events, played.state)
    keys = seats.keys(ledger.store, setup.name)
    ledger.let_bots_follow(setup.name)
    return {power: keys[power] for power in ledger.own_seats(setup.name)}


def store_game(
    ledger: BotFiler, setup: GameSetup, secrets: Secrets, events: Sequence[Event], state: State
) -> None:
    """A game that has just been set up, or that a tournament has played to its end."""
    store, game = ledger.store, setup.name
    seated = {
        power: seats.Player(address, name=setup.names.get(power))
        for power, address in setup.addresses.items()
    }
    with store.writing():
        store.add_game(game, secrets.dice, secrets.private_key)
        seats.add_players(store, game, seated)
        with ledger.transaction(game) as transaction:
            transaction.append(events, state)
