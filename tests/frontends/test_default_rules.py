"""Every way of starting a game gives the campaign, and a game then keeps the rules that it has."""

import json
import re
from functools import partial

import pytest

from ledger.audit import audit_game
from ledger.engine.cases import try_case
from ledger.game.presets import preset_settings
from ledger.game.rulebook import amend, edition_of, load_rules
from ledger.service.access import links
from ledger.service.rulings import fork, rule
from ledger.service.starting import rematches
from ledger.util.conversion import flatten
from tests.frontends.mail.club import Club, words_of
from tests.frontends.web.clients import URL, Web
from tests.games import FINE_MARKET
from tests.service.games import ATTACKS, POSITION, play, start

CAMPAIGN, PRINTED = load_rules("none", "campaign"), load_rules("none", "printed")
DUEL = ("--player", "usa", "--player", "ussr")
DEAR_ARMIES = {"units": {"army": {"price": 150}}}


def said(result):
    return " ".join(result.output.split())


@pytest.mark.parametrize(("asked", "due"), [((), "campaign"), (("--rules", "printed"), "printed")])
@pytest.mark.parametrize(
    "command",
    [
        ("new", "g", *DUEL),
        ("new", "g", *DUEL, "--pace", "action", "--dice", "table"),
        ("demo", "--game", "g", "--players", 2, "--turns", 1),
        ("play", "g", "--players", 2, "--level", "easy", "--no-browser", "--port", 0),
    ],
    ids=["new", "table", "demo", "play"],
)
def test_a_command_starts_the_campaign_and_says_so(run, ledger, monkeypatch, command, asked, due):
    monkeypatch.setattr("ledger.frontends.web.server.Server.run", lambda *_: None)
    assert f"has the {due} rules." in said(run(*command, "--with", "none", *asked))
    assert ledger.state("g").rules == load_rules("none", due)


def test_a_tournament_plays_the_campaign(run, ledger):
    words = ("tournament", "--seat", "pass", "--seat", "pass", "--with", "none", "--turns", 1)
    assert "1 game under the campaign rules" in said(run(*words, "--games", 1, "--jobs", 1))
    run(*words, "--save", 1)
    assert ledger.state("tournament-1").rules == CAMPAIGN


def test_both_forms_of_the_page_start_the_campaign(ledger):
    web = Web(ledger)
    organiser = web.browser(links.organiser_link(URL, links.organiser_token(ledger.store)))
    terms = {"powers": ["usa", "ussr"], "expansions": "none"}
    organiser.post("table", values=organiser.get("table")["values"] | terms | {"name": "club"})
    values = organiser.get()["values"] | terms | {"name": "spring", "bots": "easy"}
    host = web.browser(organiser.post("/api/lobbies", values=values)["link"])
    assert "Campaign, " in json.dumps(host.post("members", name="Ann")["terms"])
    seat = web.browser(host.post("start")["seat_link"])
    assert seat.get("help")["rules"] == "the campaign rules"
    assert ledger.creation("club").rules == ledger.creation("spring").rules == CAMPAIGN


def test_the_welcome_letter_names_the_rules(tmp_path):
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger:
        club.ledger.create_game("g", {"usa": "ann@example.org", "ussr": None}, expansions="none")
        [letter] = club.run()["ann@example.org"]
    assert "The game has the campaign rules. `rules house` lists" in words_of(letter)


def test_outside_a_game_the_answers_are_the_campaigns_but_a_case_is_as_printed(run):
    listed = partial(run, "rules", "--json")
    assert (
        listed().stdout
        == listed("--rules", "campaign").stdout
        != listed("--rules", "printed").stdout
    )
    assert "[default: campaign]" in said(run("new", "--help"))
    case = {"players": ["usa", "ussr"], "stages": []}
    assert try_case(case).state.rules == PRINTED
    assert try_case(case | {"rules": DEAR_ARMIES}).state.rules == amend(PRINTED, DEAR_ARMIES)


@pytest.mark.parametrize(("line", "base"), [("", CAMPAIGN), ('preset = "printed"', PRINTED)])
def test_a_rules_file_builds_on_the_campaign_unless_it_names_another(tmp_path, line, base):
    (path := tmp_path / "house.toml").write_text(f"{line}\nunits.army.price = 150")
    assert load_rules("none", path) == amend(base, DEAR_ARMIES)


@pytest.mark.parametrize(
    ("written", "asked", "due"),
    [
        ({}, None, CAMPAIGN),
        ({"rules": "printed"}, None, PRINTED),
        ({"rules": "printed"}, "campaign", CAMPAIGN),
        ({"rules": DEAR_ARMIES}, None, amend(CAMPAIGN, DEAR_ARMIES)),
        ({"rules": DEAR_ARMIES}, "printed", amend(PRINTED, DEAR_ARMIES)),
    ],
)
def test_a_position_written_by_hand_is_like_a_rules_file(ledger, written, asked, due):
    ledger.create_game(
        "g", ["usa", "ussr"], expansions="none", position={"turn": 2} | written, rules=asked
    )
    assert ledger.state("g").rules == due


@pytest.mark.parametrize(("own", "other"), [("printed", "campaign"), ("campaign", "printed")])
def test_a_games_rules_pass_to_its_position_fork_and_rematch(ledger, own, other):
    ledger.create_game("g", ["usa", "ussr"], expansions="none", position={"turn": 2}, rules=own)
    shown, rules = ledger.position("g"), load_rules("none", own)
    ledger.create_game("shown", position=shown)
    ledger.create_game("dearer", position=shown, rules=DEAR_ARMIES)
    ledger.create_game("other", position=shown, rules=other)
    fork(ledger, "g", "forked")
    rule(ledger, "g", "end", "Agreed.")
    rematches.begin(ledger, "g", "again")
    assert [ledger.state(game).rules for game in ("shown", "forked", "again")] == [rules] * 3
    assert ledger.state("dearer").rules == amend(rules, DEAR_ARMIES)
    assert ledger.state("other").rules == load_rules("none", other)


def test_a_ruling_builds_on_the_games_own_rules(ledger, tmp_path):
    ledger.create_game("g", ["usa", "ussr"], expansions="none", rules="printed")
    (path := tmp_path / "house.toml").write_text("units.army.price = 150")
    rule(ledger, "g", ["set", str(path)], "Agreed.")
    rules = ledger.state("g").rules
    assert (rules.units["army"].price, rules.market) == (150, PRINTED.market)
    assert edition_of(rules).title == "the printed rules, with 1 setting changed"
    rule(ledger, "g", "set campaign", "Agreed.")
    assert ledger.state("g").rules == load_rules("none", DEAR_ARMIES)


def test_on_another_track_each_price_is_the_nearest(ledger):
    start(ledger, rules=FINE_MARKET, position=POSITION | {"market": {"oil": 420}})
    rule(ledger, "winter", "set printed", "Agreed.")
    assert ledger.position("winter")["market"] == {"grain": 500, "oil": 400, "minerals": 500}
    assert audit_game(ledger, "winter").verdict == "passed"


def test_a_what_if_under_the_printed_rules_starts_from_the_same_prices(ledger, run):
    start(ledger, rules=FINE_MARKET)
    play(ledger, "sell 2 oil")
    run("whatif", "winter", "--at", 2, "--set", "preset=printed", "--save", "then")
    # Two spaces down the printed track, from 500.
    assert ledger.position("then")["market"] == {"grain": 500, "oil": 400, "minerals": 500}


def test_a_dispute_and_the_house_rules_list_all_that_differs_from_the_manual(ledger, run):
    start(ledger, rules="campaign")
    play(ledger, ATTACKS)
    seat, battle = Web(ledger).seat("ussr"), ledger.store.find("winter", "BattleFought")[0]
    dispute = seat.post("disputes", event=battle, text="Too many dice")["seq"]
    differing = seat.get(f"disputes/{dispute}")["evidence"]["settings"]
    named = re.findall(r"`(.+?)` is", said(run("rules", "winter", "house")))
    assert sorted(named) == sorted(differing)
    assert flatten(preset_settings("campaign")["options"], "options.").keys() <= differing.keys()
