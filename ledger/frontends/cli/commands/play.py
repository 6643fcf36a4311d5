"""Commands that start a game and move it on."""

from __future__ import annotations

import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.mail import tell_players
from ledger.frontends.cli.options import (
    WITH_HELP,
    answer,
    json_option,
    open_ledger,
    rules_option,
    wants_json,
)

if TYPE_CHECKING:
    from ledger.engine.status import BeaconWait

_RELAY_LAG = 2
"""Seconds that a new value may take to reach a relay."""

turns_option = click.option(
    "--turns", type=int, default=12, show_default=True, help="Détente comes after this turn."
)
request_option = click.option(
    "--request-id", default="", metavar="ID", help="Repeating a command with one ID does it once."
)


@main.command()
@click.option("--game", default="demo", show_default=True, help="The game's name.")
@click.option("--seed", default=1, show_default=True, help="The same seed plays the same game.")
@turns_option
@click.option("--players", default=6, show_default=True, help="From 2 to 8.")
@click.option("--with", "expansions", default="all", metavar="SETS", help=WITH_HELP)
@rules_option
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A folder for the replay page, the map and the export.",
)
@json_option
def demo(
    game: str,
    seed: int,
    turns: int,
    players: int,
    expansions: str,
    rules: str | None,
    out: Path | None,
) -> None:
    """Let bots play a whole campaign.

    \b
    Examples:
      supremacy demo
      supremacy demo --game duel --players 2 --with none --seed 7
    """
    from ledger.frontends.cli.demo_output import prepare_folder, showcase, showcase_blocks
    from ledger.frontends.cli.progress import progress_bar
    from ledger.service.starting.demo import demo_setup, play_demo

    setup = demo_setup(game, players, turns, expansions, rules)
    if out:
        prepare_folder(out)
    ledger = open_ledger(create=True)
    with progress_bar("Playing") as progress:
        play_demo(ledger, setup, seed, progress)
    shown = showcase(ledger, game, out)
    answer(shown, lambda: showcase_blocks(ledger, shown))


def _split_players(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.partition("=")[::2] for entry in given]
    if len(dict(pairs)) < len(pairs):
        raise click.ClickException("A power is named twice.")
    return {power: address.strip() for power, address in pairs}


@main.command()
@click.argument("game")
@click.option(
    "--player",
    "players",
    multiple=True,
    callback=_split_players,
    metavar="POWER[=WHO|bot[:LEVEL]]",
    help="Once for each power. WHO is Dee, dee@example.org or 'Dee <dee@example.org>'.",
)
@click.option("--with", "expansions", metavar="SETS", help=WITH_HELP)
@rules_option
@click.option("--position", metavar="FILE", help="Start from this position, with no set-up.")
@click.option(
    "--pace",
    type=click.Choice(["turn", "stage", "action"]),
    default="turn",
    help="One packet a turn (the default); a stop before each of Stages 3 to 7; or each action"
    " as it is played at a table, for `record`.",
)
@click.option(
    "--deadline", default="", metavar="SPEC", help="72h, or 'Mon,Thu 20:00 Europe/Berlin'."
)
@click.option(
    "--allowance",
    type=int,
    metavar="DAYS",
    help="How long, in all, the game waits for each player who is away.  [default: 14]",
)
@turns_option
@click.option(
    "--dice",
    type=click.Choice(["sealed", "table", "beacon"]),
    default="sealed",
    help="Rolled by the referee (the default); entered from a real table; or rolled with a value"
    " of the drand beacon, which not even the host can foresee.",
)
@click.option("--beacon", metavar="URL", help="Another drand relay or chain than the default.")
@click.option(
    "--beacon-delay",
    default="",
    metavar="TIME",
    help="From locking a round to its beacon value. Default: 20 of its periods, or one minute.",
)
@click.option(
    "--play-as",
    metavar="POWER",
    help="You play this power: you see only its view, and rulings need the others' votes.",
)
@json_option
def new(game: str, beacon: str | None, beacon_delay: str, **terms: Any) -> None:
    """Start a game, and print each player's key.

    The powers are usa, ussr, europe, china, africa, south-america, canarctica and australasia.
    The expansions are helicopters, air-units, apcs, neutron, unconventional, tanks, warlords,
    fortuna and high-tech.

    \b
    Examples:
      supremacy new winter --player usa=ann@example.org --player ussr=bot --deadline 72h
      supremacy new club --player usa --player ussr=bob@example.org --play-as usa --dice beacon
      supremacy new quick --player usa --player china --with none --rules printed
    """
    from ledger.crypto.keys import Secrets
    from ledger.engine.new_game import validate_setup
    from ledger.service.clock.beacon_rounds import choose_chain
    from ledger.service.creation import start_game
    from ledger.service.reading.queries import utc_now
    from projections.text.administration import keys_blocks

    if terms["allowance"] is None:
        del terms["allowance"]
    chain = choose_chain(terms["dice"], beacon, beacon_delay)
    setup = validate_setup(game, now=utc_now(), beacon=chain, **terms)
    ledger = open_ledger(create=True)
    keys, people = start_game(ledger, setup, Secrets.fresh())
    answer(
        {"game": game, "keys": keys}, lambda: keys_blocks(ledger.status(game), keys, setup.rules)
    )
    for power, chosen in people.items():
        click.echo(chosen.sentence(setup.rules.name(power)), err=wants_json())
    if people and not wants_json():
        click.echo("`supremacy people link NAME` prints the link to all of a person's games.")
    if setup.terms.beacon or setup.terms.host:
        tell_players(game)


@main.command()
@click.argument("game")
@click.argument("file")
@click.option(
    "--power", metavar="POWER", help="File for this power, with no key, and even if late."
)
@click.option("--check", is_flag=True, help="Read and preview the packet, and file nothing.")
@request_option
@json_option
def orders(game: str, file: str, power: str | None, check: bool, request_id: str) -> None:
    """File a packet of orders. FILE may be - for standard input.

    \b
    Examples:
      supremacy orders winter turn3.txt
      echo "sell 2 oil min 400" | supremacy orders winter - --power usa --check
    """
    from ledger.service.filing.submissions import Submission
    from ledger.util.text_files import read_input
    from projections.text.administration import receipt_blocks

    text, ledger = read_input(file), open_ledger()
    packet = Submission(
        channel="terminal",
        power=power,
        text=text,
        from_game_master=power is not None,
        check=check,
        request_id=request_id,
    )
    receipt = ledger.submit(game, packet).receipt
    answer(receipt, lambda: receipt_blocks(receipt, ledger.state(game).rules))
    if receipt.filed:
        tell_players(game)
    raise SystemExit(0 if receipt.accepted else 1)


@main.command()
@click.argument("game")
@click.option("--force", is_flag=True, help="Resolve it now. The silent play by standing orders.")
@click.option("--wait", is_flag=True, help="With beacon dice, wait for the value and play it too.")
@click.option("--beacon", metavar="URL", help="Fetch the beacon from this relay from now on.")
@request_option
@json_option
def advance(game: str, force: bool, wait: bool, beacon: str | None, request_id: str) -> None:
    """Play the round, once every packet is in or time is up.

    With beacon dice, this first locks the packets and tells the players. Run it again once the
    beacon's value is due, or use --wait.

    \b
    Examples:
      supremacy advance winter
      supremacy advance winter --force
    """
    from projections.text.administration import advance_blocks

    ledger = open_ledger()
    if beacon:
        ledger.change_relay(game, beacon)
    before = after = ledger.status(game)
    if not (wait and before.beacon):
        after = ledger.advance(game, force=force, request_id=request_id)
        if after.beacon or after.host:
            tell_players(game)
    if wait and after.beacon:
        _wait_for(after.beacon, ledger.clock())
        after = ledger.advance(game)
        tell_players(game)
    answer(after, lambda: advance_blocks(before, after, ledger.state(game).rules))


def _wait_for(value: BeaconWait, now: datetime) -> None:
    seconds = max(0, (datetime.fromisoformat(value.due_at) - now).total_seconds() + _RELAY_LAG)
    click.echo(f"Waiting {seconds:.0f} s for round {value.round} of the beacon.", err=True)
    time.sleep(seconds)
