"""The `map` and `replay` commands."""

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    as_option,
    at_option,
    open_reader,
)


@main.command("map")
@click.argument("game")
@click.option("-o", "--output", required=True, metavar="FILE", help="A .svg or .png file.")
@at_option
@as_option
def draw_map(game: str, output: str, at: str | None, viewer: str) -> None:
    """Draw the board, with the turn's moves and attacks.

    \b
    Examples:
      supremacy map demo -o now.png
      supremacy map demo --at 3.4 -o battles.svg
    """
    from projections.maps.scene_builder import write_map

    write_map(open_reader(), game, output, at, viewer)
    click.echo(f"Wrote {output}.")


@main.command("replay")
@click.argument("game")
@click.option("-o", "--output", required=True, metavar="FILE", help="An .html file.")
@as_option
def replay(game: str, output: str, viewer: str) -> None:
    """Write the whole game as one web page, which needs no network.

    The page holds all that its viewer may see. Before you pass on the page of a game that is still
    being played, choose that viewer with --as.

    \b
    Examples:
      supremacy replay demo -o demo.html
      supremacy replay winter --as public -o winter.html
    """
    from projections.replay import write_replay

    holds_all_secrets = write_replay(open_reader(), game, output, viewer)
    click.echo(f"Wrote {output}. Open it in a browser.")
    if holds_all_secrets:
        click.echo("It holds every power's secrets. For a page to share, use --as.", err=True)
