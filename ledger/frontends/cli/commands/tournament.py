"""The command that plays many games between bots, scripts and Python functions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    WITH_HELP,
    answer,
    json_option,
    open_ledger,
    rules_option,
)

if TYPE_CHECKING:
    from ledger.bots.tournament.schedule import Tournament


@main.command()
@click.option(
    "--seat", "seats", multiple=True, required=True, metavar="ENTRANT", help="Once for each power."
)
@click.option("--games", type=click.IntRange(min=1), default=60, show_default=True)
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same games.")
@click.option("--jobs", type=click.IntRange(min=1), help="Games at once.  [default: all cores]")
@click.option("--with", "expansions", default="all", metavar="SETS", help=WITH_HELP)
@rules_option
@click.option("--turns", default=12, show_default=True, help="Détente comes after this turn.")
@click.option("--save", type=int, metavar="N", help="Play only game N, and put it in the store.")
@click.option("--game", "name", metavar="NAME", help="Its name there.  [default: tournament-N]")
@json_option
def tournament(
    seats: tuple[str, ...],
    games: int,
    jobs: int | None,
    save: int | None,
    name: str | None,
    **terms: Any,
) -> None:
    """Play many games in memory, and see who wins.

    \b
    ENTRANT is one of:
      easy, normal, hard       a bot
      pass                     files no orders
      script:FILE              files the order lines in FILE every turn
      python:MODULE:FUNCTION   your own bot; see docs/bots.md

    \b
    Examples:
      supremacy tournament --seat normal --seat easy --seat easy --rules printed
      supremacy tournament --seat python:my_bot:play --seat normal --games 200
      supremacy tournament --seat python:my_bot:play --seat normal --games 200 --save 17
    """
    from ledger.bots.tournament.entrants import parse_entrant
    from ledger.bots.tournament.results import play_for_result, standings
    from ledger.bots.tournament.schedule import Tournament
    from ledger.frontends.cli.progress import progress_bar
    from projections.text.tournament import standings_blocks

    if name and save is None:
        raise click.UsageError("--game names the game that --save stores. Give --save N too.")
    entrants = [parse_entrant(seat) for seat in seats]
    name = name or f"tournament-{max(0, save or 0)}"
    event = Tournament(entrants, games, name=name, **terms)
    if save is not None:
        _save(event, save)
        return
    with progress_bar("Playing") as progress:
        progress(0, games)
        results = event.run(play_for_result, jobs, progress)
    table = standings(results, [entrant.name for entrant in entrants])
    answer(table, lambda: standings_blocks(table, event.setup.rules))


def _save(event: Tournament, number: int) -> None:
    from ledger.bots.tournament.results import play_for_result
    from ledger.service.creation import store_game
    from projections.text.tournament import saved_game_blocks

    game = event.game(number)
    result, name = play_for_result(game), game.setup.name
    store_game(open_ledger(create=True), game.setup, game.secrets, game.events, game.state)
    answer(
        {"game": name, "result": result}, lambda: saved_game_blocks(name, result, game.setup.rules)
    )
