"""Each fast path gives what the plain one does."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from ledger.orders import OrderError, parse_order, vocabulary
from ledger.service.commands import Ledger
from ledger.util.errors import StoreError
from projections.text import grids
from tests.games import Game

CELLS = ("", "7", "Alaska", "Détente", "東京", "2 armies, 1 silo", "[bold]a", " x", "a\nb", ":cat:")


@pytest.mark.parametrize("seed", range(4))
def test_a_grid_is_laid_out_as_rich_lays_it_out(seed, monkeypatch):
    chance = Random(seed)
    samples = []
    for _ in range(60):
        columns = chance.randint(1, 4)
        cells = CELLS if chance.random() < 0.3 else CELLS[:7]
        rows = [chance.choices(cells, k=columns) for _ in range(chance.randint(2, 4))]
        headings = rows[0] if chance.random() < 0.7 else [""] * columns
        align = "".join(chance.choices("lr", k=columns))
        samples.append((grids.Grid("Title", headings, rows[1:], align), chance.randint(15, 60)))
    assert sum(grids._fits(grid, grids._widths(grid, room)) for grid, room in samples) > 10
    quick = [grids.as_text([grid], width) for grid, width in samples]
    monkeypatch.setattr(grids, "_fits", lambda grid, widths: False)
    assert quick == [grids.as_text([grid], width) for grid, width in samples]


def test_a_line_read_in_one_game_is_not_remembered_in_another():
    line = "build 1 tank in Alaska"
    assert parse_order(line, vocabulary(Game().state)).area == "Alaska"
    with pytest.raises(OrderError, match="expansion"):
        parse_order(line, vocabulary(Game(expansions="none").state))


def test_only_so_many_lines_are_remembered():
    words = vocabulary(Game().state)
    for amount in range(1, 10_000):
        assert parse_order(f"borrow {amount}", words).amount == amount
    assert len(words.lines_read) <= 6000


def test_damage_met_in_the_middle_of_a_page_is_a_clear_error(tmp_path):
    path = tmp_path / "store.db"
    with Ledger.open(path) as ledger:
        ledger.create_game("demo", {"usa": "bot", "ussr": "bot"}, seed=1, rules="printed")
        ledger.advance("demo")
        middle = ledger.store.head("demo")[0] // 2
    with closing(sqlite3.connect(path)) as connection:
        size = connection.execute("PRAGMA page_size").fetchone()[0]
        data = connection.execute("SELECT head FROM events WHERE seq = ?", (middle,)).fetchone()[0]
    content = bytearray(path.read_bytes())
    assert data in content
    for start in range(0, len(content), size):
        if data in content[start : start + size]:
            content[start : start + size] = bytes(size)
    path.write_bytes(content)
    with Ledger.open(path) as ledger:
        events = ledger.history("demo")
        with pytest.raises(StoreError, match="damaged"):
            list(events)
