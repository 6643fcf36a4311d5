import json

import pytest

from ledger import LedgerError
from ledger.game import events as ev
from ledger.service.access import seats
from ledger.service.rulings import fork, rule
from tests.service.games import ATTACKS, events, play, start, stop_at_question


def position(ledger, game, at=None):
    return ledger.position(game, at) | {"game": "", "event": 0}


def test_a_fork_has_its_parents_position_and_none_of_its_secrets(ledger, run):
    start(ledger, players={"usa": "ann@example.org", "ussr": None}, deadline="48h")
    play(ledger, f"{ATTACKS}\nstanding defend resist")
    rule(ledger, "winter", "set units.tank.price=321", "Agreed.")
    before = position(ledger, "winter")
    play(ledger, "borrow 1000")
    head = ledger.store.head("winter")
    made = json.loads(run("fork", "winter", "maybe", "--at", "3", "--json").stdout)
    fork(ledger, "winter", "perhaps", 3)
    state = ledger.state("maybe")
    assert position(ledger, "maybe") == before
    assert (state.terms.parent, state.terms.deadline, state.terms.seeded) == (
        made["parent"],
        "",
        False,
    )
    assert position(ledger, "winter", made["parent"].partition("@")[2]) == before
    assert not any(player.address for player in seats.players(ledger.store, "maybe").values())
    assert not state.private["usa"].packets
    assert len({secret for game in ledger.games() for secret in ledger.store.secrets(game)}) == 6
    assert ledger.store.head("winter") == head


def test_a_fork_at_a_question_starts_with_the_stopped_stage(winter):
    stop_at_question(winter)
    made = fork(winter, "winter", "maybe", f"e{winter.status('winter').round}")
    assert (made.turn, made.stage) == (2, 4)
    assert "Stage 4" in made.warnings[0]
    assert position(winter, "maybe") == position(winter, "winter", "2.3")
    play(winter, game="maybe")
    assert [event.stage for event in events(winter, ev.StageOpened, "maybe")] == [4, 5, 6, 7]


@pytest.mark.parametrize(("at", "stage"), [("2", 1), ("2.1", 1), ("2.2", 2), ("2.5", 5)])
def test_a_fork_starts_at_any_stage(winter, at, stage):
    play(winter, ATTACKS)
    fork(winter, "winter", "maybe", at)
    status = winter.status("maybe")
    assert (status.turn, status.stage) == (2, stage)


def test_a_finished_game_plays_on_with_bots_and_more_turns(ledger):
    start(ledger, turns=2)
    play(ledger)
    with pytest.raises(LedgerError, match="--turns from 3"):
        fork(ledger, "winter", "overtime")
    fork(ledger, "winter", "overtime", bots=["all"], turns=4)
    assert ledger.advance("overtime").turn == 4


def test_prices_recover_before_a_finished_game_plays_on(ledger):
    start(ledger, turns=2, rules={"preset": "printed", "market": {"recovery_percent": 100}})
    play(ledger)
    fork(ledger, "winter", "overtime", turns=4)
    assert [ledger.state(game).price("oil") for game in ("winter", "overtime")] == [500, 1000]


def test_a_game_ended_by_a_ruling_forks_from_its_last_round(winter):
    rule(winter, "winter", "end", "Abandoned.")
    with pytest.raises(LedgerError, match="--at"):
        fork(winter, "winter", "maybe")
    assert fork(winter, "winter", "maybe", 2, bots=["Soviet Union"]).bots == ("ussr",)
    assert winter.status("maybe").waiting_for == ["usa"]


def test_a_copy_without_its_keys_can_be_forked_but_not_ruled(winter):
    play(winter, ATTACKS)
    winter.store.add_game("copy", None, None)
    winter.store.append_records("copy", list(winter.store.records("winter")))
    with pytest.raises(LedgerError, match="can only be read"):
        rule(winter, "copy", "give usa 5", "A slip.")
    fork(winter, "copy", "maybe", 2)
    assert play(winter, game="maybe").turn == 3


@pytest.mark.parametrize("name", ["WINTER", "two words"])
def test_a_fork_needs_a_free_name(winter, run, name):
    run("fork", "winter", name, status=1)
    assert winter.games() == ["winter"]
