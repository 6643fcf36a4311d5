"""Record this release's games and shapes, for every later release to be tested against.

    python -m tests.compatibility.release [--overwrite]

Overwrite only a version that has not been published.
"""

import gzip
import json
import tempfile
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import click

from ledger import Ledger
from ledger.bots import write_packet
from ledger.crypto.keys import Secrets
from ledger.engine.new_game import validate_setup
from ledger.exports import export_game
from ledger.service.rulings import rewind, rule
from projections.registry import catch_up
from tests.compatibility.shapes import todays_shapes
from tests.games import with_printed
from tests.support import ROOT

RELEASES = Path(__file__).parent / "releases"
NOW = datetime(2030, 1, 1, tzinfo=UTC)
PLAYERS = {"usa": "ann@example.org", "ussr": "bob@example.org", "china": "bot"}
BORDER = {
    "turn": 2,
    "forces": {
        "Alaska": {"usa": {"armies": 6, "tanks": 2}},
        "Western Canada": {"ussr": {"armies": 4}},
        "Russia": {"ussr": {"armies": 2}},
        "Manchuria": {"china": {"armies": 2}},
    },
}


def file_as_bots(ledger, game):
    for power in ledger.status(game).waiting_for:
        packet = write_packet(ledger.state(game, viewer=power), power, power.encode())
        receipt = ledger.file_orders(game, packet, power=power)
        assert receipt.filed, receipt.errors


def play_out(ledger, game):
    while not ledger.status(game).ending:
        file_as_bots(ledger, game)
        ledger.advance(game, force=True)


def _found(ledger, game, seed, **terms):
    """With repeatable secrets, but otherwise as a game by mail."""
    setup = validate_setup(
        game, PLAYERS, now=NOW, expansions="all", deadline="72h", **with_printed(terms)
    )
    return ledger.start_game(setup, Secrets.from_seed(seed))


def finished(ledger, game):
    keys = _found(ledger, game, 1, turns=8)
    for _ in range(2):
        file_as_bots(ledger, game)
        ledger.advance(game)
    rewind(ledger, game, "2", "A tank's price was agreed before the game")
    rule(ledger, game, "set units.tank.price=300", "Agreed before the game")
    rule(ledger, game, "give usa 500 cash, 1 nuke", "A refund")
    ledger.advance(game)
    play_out(ledger, game)
    return {"keys": keys}


def live(ledger, game):
    keys = _found(ledger, game, 1, turns=3, position=BORDER)
    packets = {
        "usa": "attack Western Canada from Alaska\npress to ussr: Nothing personal.",
        "ussr": "standing defend ask",
    }
    for power, packet in packets.items():
        assert ledger.file_orders(game, packet, power=power, request_id=power).filed
    status = ledger.advance(game, request_id="turn 2")
    assert (status.stage, status.question.power, status.question.kind) == (4, "ussr", "defend")
    return {"keys": keys, "question": status.question.seq}


GAMES = {"finished": finished, "live": live}


def _positions(ledger, game):
    last = ledger.status(game).events
    moments = [f"e{last * part // 4}" for part in range(1, 5)]
    views = [(at, viewer) for at in moments for viewer in ("referee", "usa", "public")]
    return [{"at": at, "as": v, "position": ledger.position(game, at, v)} for at, v in views]


def _files(game, folder):
    store, export = folder / f"{game}.db", folder / f"{game}.jsonl"
    with Ledger.open(folder / f"{game}.draft", clock=lambda: NOW) as ledger:
        expected = GAMES[game](ledger, game) | {"positions": _positions(ledger, game)}
        catch_up(ledger.store, game)
        ledger.store.backup(store)
        export_game(ledger, game, export)
    files = {path.name: path.read_bytes() for path in (store, export)}
    return files | {f"{game}.json": json.dumps(expected).encode()}


def record(release):
    files = {"shapes.json": json.dumps(todays_shapes()).encode()}
    with tempfile.TemporaryDirectory() as folder:
        for game in GAMES:
            files |= _files(game, Path(folder))
    release.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (release / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))


def this_version():
    project = ROOT / "pyproject.toml"
    return tomllib.loads(project.read_text(encoding="utf-8"))["project"]["version"]


def recorded(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


@click.command(help=__doc__)
@click.option("--overwrite", is_flag=True)
def main(overwrite):
    release = RELEASES / this_version()
    if release.exists() and not overwrite:
        raise click.ClickException(
            f"{release.name} is already recorded. Raise the version, or use --overwrite."
        )
    record(release)
    click.echo(f"Recorded {release.name}.")


if __name__ == "__main__":
    main()
