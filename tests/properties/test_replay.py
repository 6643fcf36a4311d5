"""However a state or a table is arrived at, it is the same."""

from functools import partial
from random import Random

import pytest
from sqlalchemy import select

from ledger import Ledger
from ledger.crypto.dice import event_salt
from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from projections import registry
from tests.games import play
from tests.properties import fresh_process
from tests.properties.fresh_process import fingerprint, in_a_fresh_process
from tests.properties.setups import MIXED_SETUPS, sample_game


def store_by_rounds(store, game):
    """Append a game as the referee would have, with the tables catching up now and then."""
    name, state, batch = game.events[0].name, begin(game.events[0]), []
    store.add_game(name, *game.secrets)
    for event in game.events:
        evolve(state, event)
        batch.append(event)
        if isinstance(event, ev.RoundOpened) or event is game.events[-1]:
            store.append(name, batch, partial(event_salt, game.secrets.dice), state)
            batch = []
            if isinstance(event, ev.RoundOpened) and not event.asked:
                registry.catch_up(store, name)
    registry.catch_up(store, name)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return str(tmp_path_factory.mktemp("replay") / "store.db")


@pytest.fixture(scope="module")
def store(path):
    with Ledger.open(path) as ledger:
        for expansions in MIXED_SETUPS:
            with ledger.store.writing():
                store_by_rounds(ledger.store, sample_game(expansions))
        yield ledger.store


def states_from_the_first_event(expansions):
    """At events picked at random, and on both sides of a turn's end, where snapshots fall."""
    game = sample_game(expansions)
    turn_end = game.of_type(ev.TurnEnded)[0].seq
    picked = {*Random(expansions).sample(range(1, len(game.events)), 6), len(game.events)}
    picked.update(range(turn_end - 1, turn_end + 4))
    state = begin(game.events[0])
    for event in game.events:
        evolve(state, event)
        if event.seq in picked:
            yield game.events[0].name, event.seq, state


@pytest.mark.parametrize("expansions", MIXED_SETUPS)
def test_a_snapshot_leads_to_the_same_state_as_the_first_event(store, expansions):
    for name, seq, state in states_from_the_first_event(expansions):
        assert store.state(name, seq) == state
    assert list(store.snapshots(name))
    assert state == sample_game(expansions).state


def test_a_fresh_process_reads_the_same_states_and_plays_the_same_games(store, path, tmp_path):
    states = {
        (name, seq): fingerprint(state)
        for expansions in MIXED_SETUPS
        for name, seq, state in states_from_the_first_event(expansions)
    }
    here, there = (str(tmp_path / name) for name in ("here.db", "there.db"))
    read, played, head = in_a_fresh_process(fresh_process.read_and_play, path, list(states), there)
    assert read == list(states.values())
    assert played == fresh_process.replay_samples()
    assert head == fresh_process.play_stored(here, 7)
    with Ledger.open(here) as ledger:
        assert list(ledger.history("demo")) == play(7, turns=fresh_process.TURNS).events
    assert head != fresh_process.play_stored(tmp_path / "other.db", 8)


def rows_of(store, name):
    with store.reading() as connection:
        return {
            table.name: connection.execute(
                select(table).where(table.c.game == name).order_by(*table.primary_key)
            ).all()
            for projection in registry.PROJECTIONS
            for table in projection.tables
        }


@pytest.mark.parametrize("expansions", MIXED_SETUPS)
def test_rebuilt_projections_are_identical(store, expansions):
    name = sample_game(expansions).events[0].name
    rows, snapshots = rows_of(store, name), list(store.snapshots(name))
    registry.rebuild(store, name)
    assert any(rows.values())
    assert rows_of(store, name) == rows
    assert store.state(name) == sample_game(expansions).state
    assert len(list(store.snapshots(name))) == len(snapshots)
