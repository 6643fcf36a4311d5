"""Commands that play a round in memory: whatif for a past one, and sandbox for the open one."""

from collections.abc import Iterable

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import answer, as_option, json_option, open_ledger, open_reader
from ledger.frontends.cli.progress import progress_bar


def _packet(path: str) -> str:
    from ledger.util.text_files import read_input

    if not (text := read_input(path)).strip():
        raise click.ClickException(f"{path} is empty. For no orders, write 'pass' in it.")
    return text


def _packets(given: Iterable[str]) -> dict[str, str]:
    packets = {}
    for each in given:
        power, equals, path = each.partition("=")
        if not (equals and power.strip()) or power in packets:
            raise click.UsageError("Write --orders POWER=FILE, once for each power.")
        packets[power] = _packet(path)
    return packets


@main.command()
@click.argument("game")
@click.option("--at", metavar="ROUND", default="", help="5, 5.4 or any event of the round.")
@click.option("--orders", multiple=True, metavar="POWER=FILE", help="That power's packet instead.")
@click.option("--first", multiple=True, metavar="POWER", help="It goes first. For one stage: usa:4")
@click.option("--dice", multiple=True, metavar="e812=6,6", help="That roll instead; or e812=fresh.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="That rule instead.")
@click.option("--runs", default=1, help="Throw the fresh dice this often, and give the spread.")
@click.option("--save", metavar="NAME", help="Keep the result as a fork.")
@click.option("--attach", metavar="EVENT", help="Publish the verdict by that dispute or ruling.")
@as_option
@json_option
def whatif(
    game: str,
    at: str,
    orders: tuple[str, ...],
    first: tuple[str, ...],
    dice: tuple[str, ...],
    settings: tuple[str, ...],
    runs: int,
    save: str | None,
    attach: str | None,
    viewer: str,
) -> None:
    """Play a past round again with something changed. All else keeps its dice and answers.

    While a game runs, this is for a game master who does not play. Players have `sandbox`.

    \b
    Examples:
      supremacy whatif winter --at 5 --orders usa=meant.txt --runs 1000
      supremacy whatif winter --at 5 --first ussr:4
      supremacy whatif winter --dice e812=6,6 --attach e840
      supremacy whatif demo --at 3 --set units.tank.salary=0 --save cheap-tanks
    """
    from ledger.service.whatif import keeping
    from ledger.service.whatif.questions import Asked
    from ledger.service.whatif.replays import what_if
    from projections.whatif.verdict import attachment, verdict_blocks, verdict_of

    if save is not None and attach is not None:
        raise click.UsageError("Give --save or --attach, one at a time.")
    asked = Asked(at, _packets(orders), list(first), list(dice), list(settings), runs)
    with progress_bar("Playing the round again") as progress:
        found = what_if(open_reader(), game, asked, viewer, progress=progress)
    verdict, kept = verdict_of(found), "Nothing was stored."
    if save is not None:
        verdict.fork = keeping.save(open_ledger(), found, save).game
        kept = f"This result is kept as the game {verdict.fork}."
    if attach is not None:
        event = keeping.attach(open_ledger(), game, attach, attachment(found))
        verdict.attached = event.seq
        kept = f"It is attached to e{event.to} as e{event.seq}. Everyone reads: {event.verdict}"
    answer(verdict, lambda: verdict_blocks(verdict, found.actual.rules, kept))


@main.command()
@click.argument("game")
@click.argument("file", required=False)
@click.option("--power", required=True, help="Whose orders these are, and whose view is used.")
@click.option("--orders", multiple=True, metavar="POWER=FILE", help="A guess at a rival's packet.")
@click.option("--runs", type=int, help="How often to play the turn.  [default: 200]")
@json_option
def sandbox(
    game: str, file: str | None, power: str, orders: tuple[str, ...], runs: int | None
) -> None:
    """Try your orders against guessed ones, with fresh dice and only what you may see.

    FILE is your draft, or - for standard input. Without it, your filed packet is tried.

    \b
    Examples:
      supremacy sandbox winter draft.txt --power usa
      supremacy sandbox winter --power usa --orders ussr=guess.txt --runs 1000
    """
    from ledger.service.whatif.sandbox import try_orders
    from projections.whatif.sandbox import sandbox_blocks, sandbox_result

    text, guesses = None if file is None else _packet(file), _packets(orders)
    with progress_bar("Playing the turn") as progress:
        trial = try_orders(open_reader(), game, power, text, guesses, runs, progress=progress)
    result = sandbox_result(trial)
    answer(result, lambda: sandbox_blocks(result))
