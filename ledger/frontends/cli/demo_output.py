"""The files that `supremacy demo` writes, and the commands that it suggests."""

from pathlib import Path
from tempfile import TemporaryFile

from msgspec import Struct

from ledger.game.rulebook import edition_of
from ledger.game.state import Ending
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError
from ledger.util.phrases import counted
from ledger.util.saving import save
from projections.panels.result import result
from projections.registry import catch_up
from projections.text.grids import Block, Grid
from projections.text.position_grids import standings_grid

_FILES = {".jsonl": "The export", ".png": "The last map", ".html": "The replay page, for a browser"}


class DemoResult(Struct, frozen=True):
    game: str
    turns: int
    events: int
    ending: Ending | None
    files: list[str]


def prepare_folder(folder: Path) -> None:
    """Find out before the game is played that its files cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise LedgerError(f"Cannot write in {folder}: {error.strerror}.") from None


def showcase(ledger: LedgerReader, game: str, folder: Path | None) -> DemoResult:
    catch_up(ledger.store, game)
    status = ledger.status(game)
    files = _write_files(ledger, game, folder) if folder else []
    return DemoResult(game, status.turn, status.events, status.ending, files)


def _write_files(ledger: LedgerReader, game: str, folder: Path) -> list[str]:
    from ledger.exports import export_game
    from projections.maps import render_png
    from projections.maps.scene_builder import scene_at
    from projections.replay import write_replay

    export, picture, page = (folder / f"{game}.{suffix}" for suffix in ("jsonl", "png", "html"))
    export_game(ledger, game, export, replace=True)
    save(picture, render_png(scene_at(ledger, game)))
    write_replay(ledger, game, page)
    return [str(path) for path in (export, picture, page)]


def showcase_blocks(ledger: LedgerReader, shown: DemoResult) -> list[Block]:
    game, state = shown.game, ledger.state(shown.game)
    turn = min(3, shown.turns)
    ideas = [
        [f"supremacy story {game}", "what decided the game"],
        [f"supremacy show {game} --at {turn}.4", f"the board after turn {turn}'s battles"],
        [f"supremacy log {game} --from {turn} --to {turn}", "that turn, with every roll"],
    ]
    for battle in ledger.store.find(game, "BattleFought")[:1]:
        ideas.append([f"supremacy why {game} e{battle}", "the first battle, from order to losses"])
    if state.public.officers:
        ideas.append([f"supremacy officers {game}", "each officer's career"])
    ideas += [
        [f"supremacy detente {game}", "the valuations, item by item"],
        [f"supremacy stats {game}", "every figure"],
        [f"supremacy audit {game}", "check every hash, die and verdict"],
    ]
    if not shown.files:
        ideas.append([f"supremacy replay {game} -o {game}.html", "the whole game as a web page"])
    length = f"{counted(shown.turns, 'turn')} and {shown.events:,} events"
    store = ledger.store.name
    elsewhere = "" if store == "supremacy.db" else f"Give each of them --db {store}."
    played = f"{game}: {length}, in {store}. It has {edition_of(state.rules).title}."
    return [
        f"{played}\n{result(shown.ending, state.rules).sentence}" if shown.ending else played,
        standings_grid(state),
        Grid("Try next", ["", ""], ideas, note=elsewhere),
        "\n".join(f"{_FILES[Path(path).suffix]}: {path}" for path in shown.files),
    ]
