"""The base game's rules that a case file cannot express: set-up, deadlines and the turn limit."""

from ledger.game import events as ev
from ledger.game.rulebook import load_rules
from tests.games import SIX, Game
from tests.rules import POWERS, play

USA_HOMES = ["Alaska", "Eastern USA", "Midwest USA", "Western USA"]


def base_game(**terms):
    return Game(players=POWERS, **{"expansions": "none"} | terms)


def round_of(game, **packets):
    for power, text in packets.items():
        game.file(power, text)
    game.resolve()


def test_a_power_starts_with_its_cash_supplies_armies_and_companies():
    state = base_game().state
    assert state.cash("usa") == 7000
    assert state.balance("usa") == {"grain": 3, "oil": 3, "minerals": 3}
    assert state.territories("usa") == state.areas_of("usa") == USA_HOMES
    assert [state.units(home, "usa") for home in USA_HOMES] == [{"army": 1}] * 4
    assert set(state.private["usa"].companies) == {
        *("Alaska oil", "Western USA oil", "Midwest USA grain", "Midwest USA minerals"),
        *("Eastern USA grain", "Eastern USA minerals"),
    }
    assert [state.price(resource) for resource in ("grain", "oil", "minerals")] == [500] * 3


def test_the_homes_of_absent_powers_are_neutral_and_their_companies_can_be_prospected():
    assert not base_game().state.holder("Nigeria")
    trial = play(stages=[7], orders={"usa": "prospect oil"}, draws={"resource": ["Nigeria oil"]})
    assert trial.position["powers"]["usa"]["companies"] == ["Nigeria oil"]


def test_eight_powers_can_play():
    state = Game(players=(*SIX, "canarctica", "australasia"), expansions="none").state
    assert state.territories("canarctica") == [
        *("Eastern Canada", "Greenland", "Northern Canada", "Western Canada")
    ]
    assert state.territories("australasia") == [
        *("Eastern Australia", "Indonesia", "New Zealand", "Western Australia")
    ]


def test_the_resource_deck_has_sixty_companies_and_five_weapon_cards():
    rules = load_rules("all", "printed")
    assert len(rules.board.companies) == 60
    assert rules.search.cards == {"nuke": 3, "l-star": 2}


def test_free_vehicles_go_home_by_default_and_flyers_are_not_free():
    game = base_game(expansions="apcs,tanks,helicopters,air-units")
    round_of(game, usa="pass", ussr="place no apc")
    kinds = ("apc", "tank", "helicopter", "plane")
    assert [game.state.owned("usa", kind) for kind in kinds] == [1, 1, 0, 0]
    assert [game.state.owned("ussr", kind) for kind in kinds] == [0, 1, 0, 0]
    assert game.state.areas_of("usa") == USA_HOMES


def test_every_stage_opens_and_closes_though_nobody_bids():
    trial = play(stages=[1, 2, 3, 4, 5, 6, 7], expansions="none")
    for kind in (ev.StageOpened, ev.StageClosed):
        assert [e.stage for e in trial.events if isinstance(e, kind)] == [1, 2, 3, 4, 5, 6, 7]


def test_the_turn_limit_brings_detente():
    game = base_game(turns=2)
    round_of(game, usa="pass", ussr="pass")
    assert not game.over
    round_of(game, usa="pass", ussr="pass")
    assert game.state.public.ending.how == "detente"


def test_two_missed_deadlines_end_the_wait_and_the_vote_of_a_power():
    game = base_game()
    round_of(game, usa="vote detente")
    assert game.state.waiting_for() == ["usa", "ussr"]
    round_of(game, usa="pass")
    assert game.state.waiting_for() == ["usa"]
    round_of(game, usa="vote detente")
    assert game.over


def test_a_power_that_resigned_is_waited_for_once_it_files_again():
    game = base_game()
    round_of(game, usa="pass", ussr="resign")
    assert game.state.waiting_for() == ["usa"]
    round_of(game, usa="vote detente", ussr="pass")
    assert game.state.waiting_for() == ["usa", "ussr"]


def test_only_the_two_parties_learn_the_terms_of_a_trade():
    orders = {
        "usa": "trade with ussr give 777 get 1 oil",
        "ussr": "trade with usa give 1 oil get 777",
    }
    trial = play(players=[*POWERS, "china"], stages=[3], orders=orders)
    (settled,) = (event for event in trial.events if isinstance(event, ev.TradeSettled))
    assert settled.audience == POWERS
    seen = [t for e in trial.events if e.visible_to("china") for t in e.transfers]
    assert [transfer.item for transfer in seen] == ["oil"]


def test_the_free_vehicles_site_is_secret_until_all_are_placed():
    game = base_game(expansions="apcs")
    filing = game.file("usa", "place apc in Midwest USA")
    assert "Midwest" not in str([event for event in filing.events if event.visible_to("ussr")])
    assert game.state.view("ussr").owned("usa", "apc") == 0
    round_of(game, ussr="pass")
    assert game.state.view("ussr").units("Midwest USA", "usa") == {"army": 1, "apc": 1}
