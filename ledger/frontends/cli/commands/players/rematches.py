"""Starting a rematch, and staying out of one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.mail import tell_players
from ledger.frontends.cli.commands.players.seats import actor, key_option, power_option, sentence
from ledger.frontends.cli.options import answer, json_option, open_ledger

if TYPE_CHECKING:
    from projections.text.grids import Block


@main.command()
@click.argument("game")
@click.argument("new")
@click.option("--rotate", is_flag=True, help="Move each player on to the next power, with no draw.")
@json_option
def rematch(game: str, new: str, rotate: bool) -> None:
    """Start NEW with the people, terms and rules of a finished game. The powers are drawn again.

    Each person finds it under My games, and can decline it there, by mail or with `decline`.

    \b
    Example:
      supremacy rematch winter spring --rotate
    """
    from ledger.service.people.directory import seated_in
    from ledger.service.starting.rematches import begin
    from projections.text.administration import keys_blocks

    ledger = open_ledger()
    begun, keys = begin(ledger, game, new, rotate=rotate)
    rules = ledger.creation(new).rules
    names = {power: person.title for power, person in seated_in(ledger.store, new).items()}
    moves = {old: power for old, power in begun.roles.items() if power in ledger.terms(new).players}

    def blocks() -> list[Block]:
        lines = [
            f"{names.get(power, f'The player of {rules.name(old)}')} now plays {rules.name(power)}."
            for old, power in moves.items()
        ]
        return [*keys_blocks(ledger.status(new), keys, rules), "\n".join(lines)]

    answer({"game": new, "keys": keys, "people": names}, blocks)
    tell_players(new)


@main.command("decline")
@click.argument("game")
@power_option
@key_option
@json_option
def decline_rematch(game: str, power: str, key: str | None) -> None:
    """Stay out of a rematch, until its first turn is played. A bot takes the seat.

    \b
    Example:
      supremacy decline spring --power usa
    """
    from ledger.service.starting.rematches import decline

    ledger = open_ledger()
    who = actor(ledger, game, power, key)
    declined = decline(ledger, who)
    answer({"power": declined.power, "bot": declined.level}, sentence(ledger, who.game, declined))
    tell_players(who.game)
