"""A player's draft against guessed orders."""

import json
from copy import deepcopy

import pytest

from ledger import LedgerError
from ledger.service.whatif.sandbox import try_orders
from projections.whatif.sandbox import sandbox_result
from tests.frontends.web.clients import Web
from tests.service.games import ATTACKS, POSITION, dice, file, play, start, stop_at_question
from tests.whatif.games import CANADA, FRONTS, MAILED


def shares(result):
    return {each.text: each.share for each in result.spread.outcomes}


def test_the_spread_follows_the_dice_and_the_guess(ledger):
    start(ledger, position=FRONTS)
    alone = sandbox_result(try_orders(ledger, "winter", "usa", CANADA, {}, 300))
    # Two dice destroy both armies on 6 or more, and the defender cannot destroy all nine.
    assert shares(alone) == {"USA holds Western Canada": pytest.approx(26 / 36, abs=0.08)}
    assert alone.summary.startswith("USA holds Western Canada in ")

    rival = {"Soviet Union": "sell 1 oil\nattack Iran from Russia"}
    met = sandbox_result(try_orders(ledger, "winter", "usa", "sell 1 oil min 500", rival, 300))
    lapses = {each.power: each.share for each in met.lapses}
    # Whoever sells second meets a lower price, and USSR's guessed attack is not even adjacent.
    assert lapses == {"USA": pytest.approx(1 / 2, abs=0.09), "USSR": 1}


def test_games_that_differ_only_in_secrets_and_dice_give_the_same_answer(ledger):
    answers = []
    for seed, cash, post, defend in (
        (1, 5678, "Western Canada", "resist"),
        (2, 40, "Russia", "pay"),
    ):
        position = deepcopy(POSITION)
        position["powers"]["ussr"] = {
            "cash": cash,
            "tech": seed,
            "cards": [["anthrax", "spy 2"][seed - 1]],
            "standing": {"defend": defend},
            "officers": {"Orlov": {"offense": seed, "defense": 3 * seed, "post": post}},
        }
        start(ledger, game := f"game{seed}", position=position, seed=seed)
        file(ledger, "ussr", ["attack Alaska from Western Canada", "sell 3 oil"][seed - 1], game)
        guess = {"ussr": "attack Scandinavia from Russia"}
        caller = Web(ledger).seat("usa", game)
        answers.append(caller.post("sandbox", text=ATTACKS, orders=guess, runs=20))
    assert answers[0] == answers[1]
    assert "USA's pieces in Alaska" in str(answers[0])


def test_it_stores_nothing_and_leaves_the_dice_alone(ledger, run):
    for game in ("tried", "untried"):
        start(ledger, game)
        file(ledger, "usa", ATTACKS, game)
    before = ledger.status("tried").events
    found = json.loads(run("sandbox", "tried", "--power", "usa", "--runs", 5, "--json").stdout)
    assert "USSR's pieces in Russia" in [each["what"] for each in found["spread"]["amounts"]]
    assert ledger.status("tried").events == before
    for game in ("tried", "untried"):
        play(ledger, ATTACKS, game=game)
    assert dice(ledger, "tried") == dice(ledger, "untried") != []


def test_refusals_name_their_cause(winter, run):
    start(winter, "hosted", players=MAILED, play_as="usa")
    for game, power, text, guesses, runs, cause in [
        ("winter", "usa", None, {}, 1, "has filed no orders"),
        ("winter", "usa", "sel oil", {}, 1, "USA's packet cannot be read. Line 1"),
        ("winter", "usa", "", {"usa": "pass"}, 1, "USA's rivals"),
        ("winter", "usa", "", {}, 10**6, "from 1 to 10,000"),
        ("hosted", "ussr", "", {}, 1, "only as usa or public"),
    ]:
        with pytest.raises(LedgerError, match=cause):
            try_orders(winter, game, power, text, guesses, runs)
    assert "empty" in run("sandbox", "winter", "-", "--power", "usa", input=" ", status=1).stderr
    stop_at_question(winter)
    assert "takes none just now" in run("sandbox", "winter", "--power", "usa", status=1).stderr
