"""Many processes at once: nothing is lost or doubled, and nobody is told of a lock."""

import json
import time
from collections import Counter, defaultdict
from random import Random

import pytest

from ledger import Ledger
from ledger.store.databases import schema
from tests.faults.processes import release, results, wait_for_the_others
from tests.faults.script import BOT, EXPANSIONS, PLAYERS, assert_audited, supremacy
from tests.faults.sizes import FULL, size
from tests.support import on_postgresql

CROWD = size(4, 8)


def create(database, games, players=PLAYERS):
    with Ledger.open(database) as ledger:
        for seed, game in enumerate(games):
            ledger.create_game(
                game, players, expansions=EXPANSIONS, turns=100, seed=seed, rules="printed"
            )


def events(database, game, type):
    with Ledger.open(database) as ledger:
        return [event for event in ledger.history(game) if event.type == type]


def file_and_advance(pipe, database, me, rounds):
    """Its packets are its own, but all the crowd ask for the same rounds, by the same ids."""
    wait_for_the_others(pipe)
    answers, longest = [], 0
    for game, number in rounds:
        filing = ["orders", game, "-", "--power", ("usa", "ussr")[me % 2]]
        advancing = ["advance", game, "--force", "--request-id", number]
        for words in (filing, advancing):
            started = time.perf_counter()
            packet = f"pass\npress to all: {me} {number}"
            ran = supremacy(database, *words, "--json", input=packet)
            longest = max(longest, time.perf_counter() - started)
            assert (ran.status, ran.err) == (0, ""), ran
        answers.append((game, number, json.loads(ran.out)["round"]))
    return answers, longest


@pytest.mark.parametrize(
    ("games", "rounds"), [(1, size(2, 25)), (size(2, 12), size(1, 2))], ids=["one", "many"]
)
def test_a_crowd_files_and_advances(database, start, games, rounds):
    names = [f"g{n}" for n in range(games)]
    create(database, names, {"usa": "", "ussr": "", "china": BOT})
    before = {game: len(events(database, game, "RoundClosed")) for game in names}
    work = [(game, number) for game in names for number in range(rounds)]
    plans = [Random(me).sample(work, len(work)) if games > 1 else work for me in range(CROWD)]
    done = results([start(file_and_advance, database, *each) for each in enumerate(plans)])

    opened = defaultdict(set)
    for game, _, next_round in {answer for answers, _ in done for answer in answers}:
        opened[game].add(next_round)
    said = Counter(f"{me} {number}" for me in range(CROWD) for number in range(rounds))
    for game in names:
        assert len(opened[game]) == rounds
        assert len(events(database, game, "RoundClosed")) == before[game] + rounds
        assert (
            Counter(e.text for e in events(database, game, "PressSent") if e.power != "china")
            == said
        )
        assert sum(e.power != "china" for e in events(database, game, "PacketFiled")) == len(said)
    assert_audited(database)
    print(f"\n{2 * CROWD * len(work)} commands; the slowest took {max(s for _, s in done):.1f} s")


def type_at_once(pipe, database, *words):
    wait_for_the_others(pipe)
    return supremacy(database, *words)


def test_a_round_that_is_due_resolves_once(database, start):
    create(database, ["g"])
    for turn in range(1, size(1, 10) + 1):
        assert supremacy(database, "orders", "g", "-", "--power", "usa", input="pass").status == 0
        ran = results([start(type_at_once, database, "advance", "g") for _ in range(CROWD)])
        assert sorted(each.status for each in ran) == [0] + [1] * (CROWD - 1)
        assert all("g waits for" in each.err for each in ran if each.status)
        assert json.loads(supremacy(database, "status", "g", "--json").out)["turn"] == turn + 1
    assert_audited(database)


def run_first(pipe, database, game):
    migrations, migrate = [], schema.migrate
    schema.migrate = lambda *arguments: migrations.append(migrate(*arguments))
    ran = type_at_once(pipe, database, "new", game, "--player", "usa", "--player", "ussr")
    assert ran.status == 0, ran
    return len(migrations)


def test_first_runs_at_once_migrate_once(database, start):
    names = [f"g{n}" for n in range(size(2, CROWD))]
    assert sum(results([start(run_first, database, game) for game in names])) == 1
    listed = json.loads(supremacy(database, "games", "--json").out)
    assert [status["game"] for status in listed] == names
    assert_audited(database)


@on_postgresql
def test_only_the_game_whose_lock_is_held_waits(database, start, postgres_server):
    create(database, ["held", "free"])
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = %s"
    held, free = (start(type_at_once, database, "advance", g, "--force") for g in ("held", "free"))
    with Ledger.open(database) as ledger, ledger.store.writing("held"):
        ledger.file_orders("held", "pass", power="usa")
        release([held])
        while not postgres_server.execute(waiting, [database.rpartition("/")[2]]).fetchone():
            assert not held.has_news()
            time.sleep(0.01)
        assert results([free])[0].status == 0
        assert supremacy(database, "show", "held").status == 0
        assert not held.has_news()
    assert held.result().status == 0
    assert events(database, "held", "RoundClosed")[-1].missed == ()
    assert_audited(database)


def play_a_turn_of_each(pipe, database, games):
    with Ledger.open(database) as ledger:
        wait_for_the_others(pipe)
        for game in games:
            assert ledger.file_orders(game, "sell 1 oil", power="usa").filed
            assert ledger.advance(game).turn == 2


@on_postgresql
@pytest.mark.skipif(not FULL, reason="a measurement: set SUPREMACY_FAULTS=full")
def test_four_workers_on_200_games_against_one(database, start):
    for workers in (1, 4):
        names = [f"by{workers}-{n}" for n in range(200)]
        create(database, names)
        children = [start(play_a_turn_of_each, database, names[n::workers]) for n in range(workers)]
        release(children)
        started = time.perf_counter()
        for child in children:
            child.receive()
        print(f"\n{workers} worker(s), 200 games: {time.perf_counter() - started:.1f} s")
    assert_audited(database)
