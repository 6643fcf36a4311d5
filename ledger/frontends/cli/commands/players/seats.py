"""What the commands that act for one seat share."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from ledger.game.events import Event
    from ledger.service.access.identity import Identity
    from ledger.service.commands import Ledger

power_option = click.option("--power", required=True, metavar="POWER", help="Whose seat.")
key_option = click.option("--key", help="That player's key. Without it, you act as the organiser.")


def actor(ledger: Ledger, game: str, power: str, key: str | None) -> Identity:
    from ledger.service.clock.absences import Organiser

    if key is None:
        return Organiser(ledger.store.find_game(game), power)
    if player := ledger.authenticate(game, power, key):
        return player
    raise click.ClickException("The game, the power or the key is wrong.")


def sentence(ledger: Ledger, game: str, event: Event) -> str:
    from ledger.util.deadlines import zone_of
    from projections.text.sentences import describe

    return describe(event, ledger.creation(game).rules, zone_of(ledger.terms(game).deadline))
