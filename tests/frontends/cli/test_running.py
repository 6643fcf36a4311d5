"""Starting a game, running it, and reading it back."""

import sqlite3
from contextlib import closing
from itertools import product

import pytest

from cli import main

PLAYERS = ("--player", "usa", "--player", "ussr")
DUEL = """
turn = 2
powers.usa.officers.Kellaway = { offense = 3, defense = 2, post = "Alaska" }
powers.ussr.officers.Orlov = { offense = 1, defense = 1, post = "Kola" }
forces.Alaska.usa = { armies = 3 }
forces.Kola.ussr = { armies = 1 }
forces."Western Canada".ussr = { armies = 1 }
"""


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (("new", "g", "--player", "usa"), "at least 2"),
        (("new", "g", "--player", "usa", "--player", "USA"), "twice"),
        (("new", "g", "--player", "usa", "--player", "chnia"), "China"),
        (("new", "g", "--player", "usa=nobody@", "--player", "ussr"), "address"),
        (("new", "../g", *PLAYERS), "cannot name a game"),
        (("new", "g", *PLAYERS, "--with", "helicoptres"), "helicopters"),
        (("new", "g", *PLAYERS, "--rules", "absent.toml"), "absent.toml"),
        (("new", "g", *PLAYERS, "--deadline", "soon"), "soon"),
        (("new", "g", *PLAYERS, "--turns", "0"), "turn limit"),
        (("demo", "--players", "9"), "2 to 8"),
        (("show", "g"), "supremacy.db"),
        (("advance", "g"), "supremacy.db"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(run, tmp_path, words, names):
    assert names.lower() in run(*words, status=1).stderr.lower()
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_is_no_database_is_left_alone(run, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Dear diary\n" * 100)
    assert "notes.txt" in run("new", "g", *PLAYERS, "--db", notes, status=1).stderr
    assert notes.read_text() == "Dear diary\n" * 100


def test_the_store_is_named_before_the_command_or_after_it_or_by_variable(run, monkeypatch):
    run("--db", "club.db", "new", "g", *PLAYERS)
    assert [game["game"] for game in run.json("games", "--db", "club.db")] == ["g"]
    assert run.json("games") == []
    monkeypatch.setenv("SUPREMACY_DB", "club.db")
    assert len(run.json("games")) == 1


@pytest.mark.parametrize("when", ["9", "1.8", "e99999", "e0", "soon", "2.3"])
def test_a_moment_that_has_not_come_is_refused(run, keys, when):
    run("advance", "g", "--force")
    assert run("show", "g", "--at", when, status=1).stderr.startswith("Error:")


def test_each_moment_shows_its_own_position(run, keys):
    run.file("usa", "sell 2 oil\nbuild 1 army in Alaska")
    run("advance", "g", "--force")
    cash = [
        run.json("show", "g", "--at", at)["powers"]["usa"]["cash"]
        for at in ("start", "1.1", "1.3", "1")
    ]
    assert cash == [7000, 6660, 7660, 7560]
    assert "$7,660M" in run("show", "g", "--at", "1.3").stdout


def test_a_view_leaves_out_secrets_until_the_game_ends(run, keys):
    powers = run.json("show", "g", "--as", "Soviet Union")["powers"]
    assert "cash" in powers["ussr"]
    assert not {"cash", "debt", "companies", "cards", "tech", "detente"} & set(powers["usa"])
    assert list(run.json("detente", "g", "--as", "ussr")["powers"]) == ["ussr"]
    for power in keys:
        run.file(power, "vote detente")
    run("advance", "g")
    assert run.json("show", "g", "--as", "public", "--at", "start")["powers"]["usa"]["cash"] == 7000
    assert "over" in run("advance", "g", "--force", status=1).stderr


def test_stage_pace_stops_before_each_of_stages_3_to_7(run):
    run("new", "g", *PLAYERS, "--pace", "stage", "--with", "none")
    stops = []
    for _ in range(6):
        run.file("usa", "pass")
        run.file("ussr", "pass")
        status = run.json("advance", "g")
        stops.append((status["turn"], status["stage"]))
    assert stops == [(1, 3), (1, 4), (1, 5), (1, 6), (1, 7), (2, 1)]


def test_an_order_for_a_stage_already_played_is_warned_of(run):
    run("new", "g", *PLAYERS, "--pace", "stage", "--with", "none")
    run("advance", "g", "--force")
    [warning] = run.file("usa", "borrow 1000\nsell 1 oil")["warnings"]
    assert warning["line"] == 1
    assert "Stage 1 has been played" in warning["message"]


def test_detente_is_itemised_now_and_totalled_by_turn(run, keys):
    run("advance", "g", "--force")
    usa = run.json("detente", "g")["powers"]["usa"]
    values = {item["item"]: item["value"] for item in usa["items"]}
    assert values == {
        "cash": 6660,
        "grain": 4000,
        "oil": 4000,
        "minerals": 4000,
        "company": 600,
        "army": 200,
    }
    assert (usa["total"], usa["by_turn"]) == (19460, {"1": 19460})


def test_an_officers_history_names_the_battle_and_stays_secret(run, tmp_path):
    (tmp_path / "duel.toml").write_text(DUEL)
    run(
        "new",
        "g",
        *PLAYERS,
        "--position",
        "duel.toml",
        "--with",
        "unconventional",
        "--dice",
        "table",
    )
    run.file("usa", "attack Western Canada from Alaska")
    run.file("ussr", "pass")
    while question := run.json("advance", "g")["question"]:
        card = "spy 1" if question["kind"] == "card" else ""
        run.file(question["power"], f"answer e{question['seq']} {card or '1 ' * question['count']}")
    # 1 + 1 + 3 kills the one army, and 1 + 1 kills none: a decisive victory.
    kellaway = run.json("officers", "g")["officers"]["Kellaway"]
    change = kellaway["history"][-1]
    assert (kellaway["offense"], change["offense"]) == (5, 5)
    battle = run.json("log", "g", "--type", "BattleFought")
    assert change["cause"] == battle["seq"]
    assert run.json("officers", "g", "--as", "usa")["officers"]["Kellaway"] == kellaway
    assert "offense" not in run.json("officers", "g", "--as", "ussr")["officers"]["Kellaway"]


def test_the_board_tables_hold_each_turns_end_and_rebuild_the_same(run, keys):
    run.file("usa", "build 2 armies in Alaska")
    run("advance", "g", "--force")
    query = "SELECT turn, count FROM board_forces WHERE area = 'Alaska' AND kind = 'army'"
    with closing(sqlite3.connect("supremacy.db", isolation_level=None)) as store:
        assert store.execute(query).fetchall() == [(1, 3)]
        store.execute("UPDATE board_forces SET count = 99")
        store.execute("DELETE FROM snapshots")
        run("db", "rebuild")
        assert store.execute(query).fetchall() == [(1, 3)]
        assert store.execute("SELECT count(*) FROM snapshots").fetchone() == (2,)


def test_rules_show_their_source_and_a_game_carries_its_own(run, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text("units.helicopter.firepower = 5")
    run("new", "g", *PLAYERS, "--rules", house)
    house.unlink()
    key = "units.helicopter.firepower"
    assert run.json("rules", "--find", key) == [{"key": key, "value": 4, "source": "S"}]
    assert run.json("rules", "g", "--find", key) == [{"key": key, "value": 5, "source": "GM"}]


def test_the_demo_is_the_same_for_a_seed_and_never_replaces_a_game(run):
    short = ("--turns", "2", "--players", "2")
    for store in ("a.db", "b.db"):
        run("demo", *short, "--db", store)
    assert (
        run("log", "demo", "--json", "--db", "a.db").stdout
        == run("log", "demo", "--json", "--db", "b.db").stdout
    )
    assert "another game" in run("demo", *short, "--seed", "99", "--db", "a.db", status=1).stderr


def leaves(command, path=()):
    inner = getattr(command, "commands", {})
    return [p for name, sub in inner.items() for p in leaves(sub, (*path, name))] or [path]


@pytest.mark.parametrize("path", leaves(main), ids=" ".join)
def test_every_command_has_an_example(run, path):
    assert f"supremacy {' '.join(path)}" in run(*path, "--help").stdout


def test_every_moment_of_the_set_up_can_be_shown(run):
    run("new", "g", *PLAYERS, "--with", "unconventional")
    for command, seq in product(("show", "detente", "officers"), range(1, 12)):
        assert run(command, "g", "--at", f"e{seq}").stdout
        assert run.json(command, "g", "--at", f"e{seq}", "--as", "usa")["game"] == "g"
