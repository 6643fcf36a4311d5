"""Who sees what, and what the tables hold after rewinds, rulings and rebuilds."""

from collections import Counter

import msgspec
import pytest
from sqlalchemy import inspect

from ledger.game.events import DiceRolled
from ledger.service.commands import Ledger
from ledger.service.rulings import rewind, rule
from ledger.util.errors import StoreError
from projections.read_models import runner
from projections.statistics import sources
from projections.statistics.projection import STATISTICS
from projections.statistics.summary import game_statistics
from projections.statistics.tables import TABLES
from tests.projections.statistics.scripts import BORDER_WAR, first_turn, play_turn, start


def test_sql_and_the_fold_in_memory_give_the_same_rows(campaign):
    in_sql = sources.load_facts(campaign, "g", "referee")
    in_memory = sources.Facts(sources.facts_from_events(campaign, "g", "referee"))
    assert all(in_sql[kind] == in_memory[kind] for kind in TABLES)
    assert sum(bool(in_sql[kind]) for kind in TABLES) >= 8
    assert list(runner.faults(campaign.store, "g", [STATISTICS])) == []


@pytest.mark.parametrize("viewer", ["usa", "public"])
def test_a_viewer_gets_the_public_figures_and_only_its_own_secrets(campaign, viewer):
    whole, seen = game_statistics(campaign, "g"), game_statistics(campaign, "g", viewer)
    for figure in ("worth", "cash", "debt"):
        assert seen.by_turn(figure) == {
            p: v for p, v in whole.by_turn(figure).items() if p == viewer
        }
    assert seen.by_turn("units") == whole.by_turn("units")
    for part in ("prices", "trading", "battles", "casualties", "missions", "fortuna"):
        assert getattr(seen, part) == getattr(whole, part)
    assert {c.power for c in seen.careers if c.offense is not None} == {viewer} - {"public"}
    assert not {"lead", "swing"} & {point.kind for point in seen.turning_points}
    rolls = [e for e in campaign.history("g", viewer=viewer) if isinstance(e, DiceRolled)]
    faces = Counter(die for roll in rolls for die in roll.dice)
    assert seen.dice.faces == [faces[face] for face in range(1, 7)] != whole.dice.faces


def test_a_rivals_secrets_change_nothing_that_a_viewer_gets(tmp_path):
    seen = {"usa": set(), "referee": set()}
    for cash in (7000, 90_000):
        with Ledger.open(tmp_path / f"{cash}.db") as ledger:
            start(ledger, BORDER_WAR | {"powers": {"ussr": {"cash": cash}}})
            first_turn(ledger)
            for viewer, versions in seen.items():
                versions.add(msgspec.json.encode(game_statistics(ledger, "g", viewer)))
    assert {viewer: len(versions) for viewer, versions in seen.items()} == {"usa": 1, "referee": 2}


def test_the_end_of_the_game_opens_everything(war):
    assert game_statistics(war, "g", "public") == game_statistics(war, "g")


def test_what_a_rewind_voids_leaves_the_statistics(ledger):
    start(ledger, BORDER_WAR)
    first_turn(ledger)
    assert game_statistics(ledger, "g").battles
    rewind(ledger, "g", "2", "Orders were lost in the mail", reopen=True)
    play_turn(ledger)
    for viewer in ("referee", "usa"):
        stats = game_statistics(ledger, "g", viewer)
        assert not stats.battles + stats.trading + stats.casualties
        assert stats.by_turn("cash")["usa"] == {1: 7000, 2: 7000 - 30}


def test_a_game_ended_by_a_ruling_has_one_standing_a_turn(ledger):
    start(ledger, BORDER_WAR)
    rule(ledger, "g", "end", "Called off")
    stats = game_statistics(ledger, "g")
    assert [(row.turn, row.power) for row in stats.standings] == [
        (turn, power) for turn in (1, 2) for power in ("usa", "ussr")
    ]
    assert {row.ending for row in stats.results} == {"ruling"}


def test_a_store_that_cannot_be_written_is_folded_instead(ledger, monkeypatch):
    def refuse(*_):
        raise StoreError("The store is read-only.")

    start(ledger, BORDER_WAR)
    first_turn(ledger)
    with monkeypatch.context() as patch:
        patch.setattr(sources, "catch_up", refuse)
        facts_from_events = game_statistics(ledger, "g")
    assert facts_from_events.battles
    assert facts_from_events == game_statistics(ledger, "g")


def test_the_migration_makes_the_tables_that_are_defined(database):
    with Ledger.open(database) as ledger, ledger.store.reading() as connection:
        found = inspect(connection)
        for table in STATISTICS.tables:
            made = found.get_columns(table.name)
            assert [(c["name"], c["type"].python_type, c["nullable"]) for c in made] == [
                (c.name, c.type.python_type, c.nullable) for c in table.columns
            ]
            key = found.get_pk_constraint(table.name)["constrained_columns"]
            assert key == [column.name for column in table.primary_key]
