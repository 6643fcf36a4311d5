"""The commands that tell what happened: log, report, try and press."""

from typing import Any

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    answer,
    as_option,
    json_option,
    open_reader,
    wants_json,
)


@main.command("log")
@click.argument("game")
@click.option("--from", "since", metavar="WHEN", help="Start with this turn, stage or event.")
@click.option("--to", "upto", metavar="WHEN", help="End with this turn, stage or event.")
@as_option
@click.option("--type", "types", metavar="TYPE", multiple=True, help="Only events of this type.")
@click.option("--power", "powers", metavar="POWER", multiple=True, help="Only this power's events.")
@click.option("--area", "areas", metavar="AREA", multiple=True, help="Only events in this area.")
@click.option("--all", "routine", is_flag=True, help="Add the bookkeeping: packets, seeds, dice.")
@click.option("--voided", is_flag=True, help="Add the events that a rewind has voided.")
@json_option
def log_command(game: str, routine: bool, **filters: Any) -> None:
    """Tell a game's events, with the arithmetic of each.

    WHEN is a turn (5), a stage (5.4), an event (e812) or start. Repeat --type, --power or --area
    to take any of several. JSON is one object a line, and includes the bookkeeping.

    \b
    Examples:
      supremacy log demo --from 3 --to 3.4
      supremacy log demo --as usa --area Alaska
      supremacy log demo --type battle-fought --power ussr --json
    """
    from projections.text import log

    selection = log.Selection(**filters)
    if wants_json():
        for entry in log.select(open_reader(), game, selection):
            click.echo(log.json_line(entry))
    else:
        for line in log.log_lines(open_reader(), game, selection, routine):
            click.echo(line)


@main.command("report")
@click.argument("game")
@click.argument("power")
@click.option(
    "--turn",
    type=click.IntRange(0, 999_999),
    metavar="N",
    help="Default: the latest. 0 is the starting position.",
)
@json_option
def report_command(game: str, power: str, turn: int | None) -> None:
    """Print the report that a player is mailed. It holds only what that player may know.

    \b
    Examples:
      supremacy report winter usa
      supremacy report demo china --turn 3
    """
    from projections.text.reports import turn_report

    report = turn_report(open_reader(), game, power, turn)
    answer(report, lambda: [f"{report.title}\n{'=' * len(report.title)}", *report.blocks])


@main.command("try")
@click.argument("cases", metavar="CASE...", nargs=-1, required=True)
@json_option
def try_command(cases: tuple[str, ...]) -> None:
    """Play self-contained cases, with no database.

    A case is a TOML file with a position, orders and the dice that were rolled. The status is 1 if
    any cannot be read, has too few or too many dice, or ends otherwise than its `expect` says.
    JSON is the final position: one object for one case, and one a line for several.

    \b
    Examples:
      supremacy try dispute.toml
      supremacy try cases/*.toml --json
    """
    from projections.text.cases import try_cases

    if not try_cases(cases, wants_json(), click.echo, lambda line: click.echo(line, err=True)):
        raise SystemExit(1)


@main.command("press")
@click.argument("game")
@as_option
@click.option("--with", "others", metavar="POWERS", help="Only one conversation: `ussr,china`.")
@click.option(
    "--last",
    type=click.IntRange(1, 100_000),
    default=20,
    show_default=True,
    metavar="N",
    help="How many messages of each conversation.",
)
@json_option
def press_command(game: str, viewer: str, others: str | None, last: int) -> None:
    """Show press as threads, with the line that answers each.

    \b
    Examples:
      supremacy press winter --as usa
      supremacy press winter --as usa --with ussr,china
      echo "press to ussr, china: Agreed." | supremacy orders winter - --power usa
    """
    from ledger.service.reading.moments import find_player
    from ledger.service.reading.press import conversations
    from projections.text.press import thread_grid

    ledger = open_reader()
    game = ledger.store.find_game(game)
    view, reader = ledger.state(game, None, viewer), ledger.effective_viewer(game, viewer)
    threads = conversations(ledger, game, reader, last)
    if others == "all":
        threads = [each for each in threads if each.members is None]
    elif others:
        wanted = {reader, *(find_player(view, name.strip()) for name in others.split(","))}
        threads = [each for each in threads if each.members and {reader, *each.members} == wanted]
    may_answer = view.is_playing(reader) and not view.public.ending
    grids = [thread_grid(each, reader, view.rules, may_answer=may_answer) for each in threads]
    found = {"conversations": [each._asdict() for each in threads]}
    answer(found, lambda: grids or ["There is no such press."])
