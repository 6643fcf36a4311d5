"""The `stats` and `story` commands."""

from pathlib import Path

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    as_option,
    json_option,
    open_reader,
    print_blocks,
    print_json,
    wants_json,
)

_STATS_FOLDER = click.Path(file_okay=False, path_type=Path)


@main.command("stats")
@click.argument("game", required=False)
@as_option
@json_option
@click.option("--csv", "sheets", type=_STATS_FOLDER, metavar="DIR", help="Write CSV files there.")
@click.option("--charts", type=_STATS_FOLDER, metavar="DIR", help="Write SVG charts there.")
def stats(game: str | None, viewer: str, sheets: Path | None, charts: Path | None) -> None:
    """Show the statistics of a game, or the results and ratings over all finished games.

    \b
    Examples:
      supremacy stats demo
      supremacy stats winter --as usa --json
      supremacy stats demo --csv figures --charts figures
      supremacy stats
    """
    from projections.statistics.all_games import all_games_statistics
    from projections.statistics.output.files import write_files
    from projections.statistics.summary import game_statistics
    from projections.statistics.text import statistics_blocks

    ledger = open_reader()
    found = game_statistics(ledger, game, viewer) if game else all_games_statistics(ledger, viewer)
    written = write_files(found, sheets, charts)
    for line in written:
        click.echo(line, err=wants_json())
    if wants_json():
        print_json(found)
    elif not written:
        print_blocks(statistics_blocks(found))


@main.command("story")
@click.argument("game")
@as_option
@click.option("--recap", is_flag=True, help="Print the recap alone, to paste into a chat.")
@json_option
def story(game: str, viewer: str, recap: bool) -> None:
    """Tell what decided a game: its turning points, where the worth came from, and luck.

    \b
    Examples:
      supremacy story demo
      supremacy story winter --as public --recap
    """
    from projections.story import game_story, story_blocks
    from projections.story.text import secrecy_warning

    found = game_story(open_reader(), game, viewer)
    if wants_json():
        print_json({"recap": found.recap} if recap else found)
    elif not recap:
        print_blocks(story_blocks(found))
    else:
        click.echo("\n".join(found.recap))
        if warning := secrecy_warning(found):
            click.echo(warning, err=True)
