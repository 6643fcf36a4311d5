"""Commands that run a game and show it."""

from pathlib import Path
from typing import Literal

import click

from projections.commands.options import (
    as_option,
    at_option,
    database,
    db_option,
    json_option,
    open_archive,
    open_ledger,
    print_blocks,
    print_json,
)

_WITH_HELP = "Expansions, with commas; or all, or none.  [default: all]"
rules_option = click.option(
    "--rules", metavar="FILE", help="A TOML file of overrides, or the preset `postal`."
)
turns_option = click.option(
    "--turns", type=int, default=12, show_default=True, help="Détente comes after this turn."
)
request_option = click.option(
    "--request-id", default="", metavar="ID", help="Repeating a command with one ID does it once."
)


@click.command()
@click.option("--game", default="demo", show_default=True, help="The game's name.")
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same game.")
@turns_option
@click.option("--players", default=6, show_default=True, help="From 2 to 8.")
@click.option("--with", "expansions", default="all", metavar="SETS", help=_WITH_HELP)
@rules_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the replay page, the map and the export.",
)
@json_option
@db_option
def demo(
    game: str,
    seed: int,
    turns: int,
    players: int,
    expansions: str,
    rules: str | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Let bots play a whole campaign.

    \b
    Examples:
      supremacy demo
      supremacy demo --game duel --players 2 --with none --seed 7
    """
    from ledger.demo import demo_charter, play_demo
    from projections.progress import progress_bar
    from projections.showcase import prepare_folder, showcase, showcase_blocks

    charter = demo_charter(game, players, turns, expansions, rules)
    if out:
        prepare_folder(out)
    ledger = open_ledger(create=True)
    with progress_bar("Playing") as progress:
        play_demo(ledger, charter, seed, progress)
    shown = showcase(ledger, game, out)
    print_json(shown) if as_json else print_blocks(showcase_blocks(ledger, shown))


def _split_players(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.partition("=")[::2] for entry in given]
    if len(dict(pairs)) < len(pairs):
        raise click.ClickException("A power is named twice.")
    return {power: address.strip() for power, address in pairs}


@click.command()
@click.argument("game")
@click.option(
    "--player",
    "players",
    multiple=True,
    callback=_split_players,
    metavar="POWER[=ADDRESS|bot]",
    help="Once for each power.",
)
@click.option("--with", "expansions", metavar="SETS", help=_WITH_HELP)
@rules_option
@click.option("--position", metavar="FILE", help="Start from this position, with no set-up.")
@click.option(
    "--pace",
    type=click.Choice(["turn", "stage"]),
    default="turn",
    help="One packet a turn (the default), or a stop before each of Stages 3 to 7.",
)
@click.option(
    "--deadline", default="", metavar="SPEC", help="72h, or 'Mon,Thu 20:00 Europe/Berlin'."
)
@turns_option
@click.option(
    "--dice",
    type=click.Choice(["sealed", "table"]),
    default="sealed",
    help="Rolled by the referee (the default), or entered from a real table.",
)
@json_option
@db_option
def new(
    game: str,
    players: dict[str, str],
    expansions: str | None,
    rules: str | None,
    position: str | None,
    pace: Literal["turn", "stage"],
    deadline: str,
    turns: int,
    dice: Literal["sealed", "table"],
    as_json: bool,
) -> None:
    """Start a game, and print each player's key.

    The powers are usa, ussr, europe, china, africa, south-america, canarctica and australasia.
    The expansions are helicopters, air-units, apcs, neutron, unconventional, tanks, warlords,
    fortuna and high-tech.

    \b
    Examples:
      supremacy new winter --player usa=ann@example.org --player ussr=bot --deadline 72h
      supremacy new quick --player usa --player china --with none --rules postal
    """
    from ledger.archive import utc_now
    from ledger.founding import draw_up
    from ledger.keys import Secrets
    from projections.office_text import keys_blocks

    charter = draw_up(
        game,
        players,
        now=utc_now(),
        expansions=expansions,
        rules=rules,
        position=position,
        pace=pace,
        deadline=deadline,
        turns=turns,
        dice=dice,
    )
    ledger = open_ledger(create=True)
    keys = ledger.found(charter, Secrets.fresh())
    if as_json:
        print_json({"game": game, "keys": keys})
    else:
        print_blocks(keys_blocks(ledger.status(game), keys, charter.rules))


@click.command()
@json_option
@db_option
def games(as_json: bool) -> None:
    """List the games.

    \b
    Example:
      supremacy games --db club.db
    """
    from contextlib import suppress

    from ledger.game.errors import NotFound
    from projections.office_text import games_blocks

    found, store = [], database()
    with suppress(NotFound):  # No store yet is no games yet.
        archive = open_archive()
        found, store = [archive.status(game) for game in archive.games()], archive.store.name
    print_json(found) if as_json else print_blocks(games_blocks(found, store))


@click.command()
@click.argument("game")
@json_option
@db_option
def status(game: str, as_json: bool) -> None:
    """Say whom a game waits for, for what, and until when.

    \b
    Example:
      supremacy status winter
    """
    from msgspec.structs import asdict

    from ledger.mail.outbox import queued
    from projections.office_text import outbox_grid, status_blocks

    archive = open_archive()
    found, unsent = archive.status(game), queued(archive.store, game)
    if as_json:
        print_json(asdict(found) | {"unsent_mail": unsent})
    else:
        print_blocks([*status_blocks(found, archive.state(game).rules), outbox_grid(unsent)])


@click.command()
@click.argument("game")
@click.argument("file")
@click.option("--power", metavar="POWER", help="File for this power, with no header or key.")
@click.option("--check", is_flag=True, help="Read and preview the packet, and file nothing.")
@request_option
@json_option
@db_option
def orders(
    game: str, file: str, power: str | None, check: bool, request_id: str, as_json: bool
) -> None:
    """File a packet of orders. FILE may be - for standard input.

    \b
    Examples:
      supremacy orders winter turn3.txt
      echo "sell 2 oil min 400" | supremacy orders winter - --power usa --check
    """
    from ledger.game.files import read_input
    from projections.office_text import receipt_blocks

    text, ledger = read_input(file), open_ledger()
    receipt = ledger.file_orders(game, text, power=power, check=check, request_id=request_id)
    print_json(receipt) if as_json else print_blocks(
        receipt_blocks(receipt, ledger.state(game).rules)
    )
    raise SystemExit(0 if receipt.accepted else 1)


@click.command()
@click.argument("game")
@click.option("--force", is_flag=True, help="Resolve it now. The silent play by standing orders.")
@request_option
@json_option
@db_option
def advance(game: str, force: bool, request_id: str, as_json: bool) -> None:
    """Resolve the round, if all have filed or the deadline has passed.

    \b
    Examples:
      supremacy advance winter
      supremacy advance winter --force
    """
    from projections.office_text import advance_blocks
    from projections.registry import catch_up

    ledger = open_ledger()
    before = ledger.status(game)
    after = ledger.advance(game, force=force, request_id=request_id)
    catch_up(ledger.store, game)
    print_json(after) if as_json else print_blocks(
        advance_blocks(before, after, ledger.state(game).rules)
    )


@click.command()
@click.argument("game")
@at_option
@as_option
@json_option
@db_option
def show(game: str, at: str | None, viewer: str, as_json: bool) -> None:
    """Show the position, now or at any past moment.

    \b
    Examples:
      supremacy show demo --at 3.4
      supremacy show winter --as usa --json
    """
    archive = open_archive()
    if as_json:
        print_json(archive.position(game, at, viewer))
        return
    from projections.position_grids import moment, position_blocks

    view = archive.state(game, at, viewer)
    print_blocks([f"{game} at {moment(view)}", *position_blocks(view)])


@click.command()
@click.argument("game")
@at_option
@as_option
@click.option("--posts", is_flag=True, help="List every change of post too.")
@json_option
@db_option
def officers(game: str, at: str | None, viewer: str, posts: bool, as_json: bool) -> None:
    """Show each officer's ratings, post and fate, with the battle behind each change.

    \b
    Example:
      supremacy officers demo --at 5
    """
    from projections.officers import career_blocks, careers

    archive = open_archive()
    found = careers(archive, game, at, viewer)
    if as_json:
        print_json({"game": game, "officers": found})
    else:
        print_blocks(career_blocks(found, archive.state(game, at).rules, posts))


@click.command()
@click.argument("game")
@at_option
@as_option
@json_option
@db_option
def detente(game: str, at: str | None, viewer: str, as_json: bool) -> None:
    """Show what each power would be worth at Détente, item by item and turn by turn.

    \b
    Example:
      supremacy detente demo --at 6
    """
    from projections.detente import valuation_blocks, valuations

    archive = open_archive()
    found = valuations(archive, game, at, viewer)
    print_json(found) if as_json else print_blocks(
        valuation_blocks(found, archive.state(game, at).rules)
    )


@click.command("rules")
@click.argument("game", required=False)
@at_option
@click.option("--with", "expansions", default="all", metavar="SETS", help=_WITH_HELP)
@rules_option
@click.option(
    "--find",
    default="",
    metavar="TEXT",
    help="Only settings with this in their name; `board` lists the board.",
)
@json_option
@db_option
def list_rules(
    game: str | None, at: str | None, expansions: str, rules: str | None, find: str, as_json: bool
) -> None:
    """List the rules in force, each with its source: a game's, or else the defaults.

    \b
    Examples:
      supremacy rules --find helicopter
      supremacy rules --rules house.toml
      supremacy rules winter
    """
    from ledger.game.rulebook import load_rules
    from projections.office_text import rules_blocks
    from projections.rule_listing import in_force

    if game and (rules or expansions != "all"):
        raise click.UsageError("A game has its own rules: leave out --rules and --with.")
    if at and not game:
        raise click.UsageError("--at needs a game: supremacy rules GAME --at WHEN.")
    ruleset = open_archive().state(game, at).rules if game else load_rules(expansions, rules)
    found = in_force(ruleset, find)
    print_json([s._asdict() for s in found]) if as_json else print_blocks(rules_blocks(found))


COMMANDS: list[click.Command] = [
    demo,
    new,
    games,
    status,
    orders,
    advance,
    show,
    officers,
    detente,
    list_rules,
]
