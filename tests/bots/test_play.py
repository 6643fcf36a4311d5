"""Games among bots read like real ones, and with the cases use all of the rules."""

from functools import cache
from itertools import chain
from pathlib import Path
from typing import get_args

import pytest

from ledger.engine.cases import try_file
from ledger.game import events as ev
from ledger.game.board import RESOURCES
from ledger.game.events import absences, administration, table
from tests.games import SIX, play
from tests.properties.setups import ARMS_RACE

ASKING = {ev.QuestionAsked}
"""A case cannot stop to ask, and bots never do. tests/properties/test_questions.py covers it."""


@cache
def usual_game(seed):
    return play(seed)


def usual_games():
    return [usual_game(seed) for seed in range(1, 4)]


@cache
def arms_race(seed):
    return play(seed, SIX[:4], level="normal", rules=ARMS_RACE, turns=6).events


@cache
def campaign(seed):
    return play(seed, level="normal", rules="campaign").events


@cache
def case(path):
    return try_file(path).events


def bot_games():
    return chain((game.events for game in usual_games()), map(arms_race, range(1, 11)))


def any_games():
    """No bot sails, bombs or duels, but the cases do."""
    cases = sorted((Path(__file__).parents[1] / "cases").rglob("*.toml"))
    usual = (game.events for game in usual_games())
    return chain(usual, map(case, cases), map(campaign, range(1, 4)))


def every(event_type):
    return [event for game in usual_games() for event in game.of_type(event_type)]


def never_seen(wanted, event_type, shown, games=any_games):
    """Those wanted that no event of the games shows. It plays only as many as it must."""
    missing = set(wanted)
    for events in games():
        missing -= {thing for e in events if isinstance(e, event_type) for thing in shown(e)}
        if not missing:
            break
    return missing


def test_a_game_shows_a_bit_of_everything():
    game = usual_game(1)
    for shown in (ev.UnitsBuilt, ev.UnitsMoved, ev.DiceRolled):
        assert game.of_type(shown)
    assert game.of_type(ev.AssassinationAttempted)
    assert game.of_type(ev.EarthquakeStruck)
    attacked = {attack.defender for attack in game.of_type(ev.AttackDeclared)}
    assert "warlord" in attacked
    assert len(attacked.intersection(SIX)) > 2


def test_games_reach_the_turn_limit_with_every_power_in():
    for game in usual_games():
        assert (game.state.public.ending.how, game.state.public.turn) == ("detente", 12)
        assert game.state.playing() == list(SIX)


def test_few_orders_lapse():
    assert len(every(ev.OrderLapsed)) < len(every(ev.OrderBegun)) / 12


def test_most_trades_are_matched():
    offers = [order for order in every(ev.OrderBegun) if order.text.startswith("trade")]
    assert 2 * len(every(ev.TradeSettled)) > 0.8 * len(offers) > 0


def test_a_long_game_stays_lively():
    game = play(1, turns=40)
    assert game.state.playing() == list(SIX)
    assert len({e.power for e in game.of_type(ev.AttackDeclared) if e.turn > 30}) > 3


def test_every_unit_weapon_and_way_of_attack_is_used():
    rules = usual_game(1).state.rules
    salvos, gases = ("attack", "first strike", "retaliation"), ("biowar", "chemwar")
    sabotage = ("company", "army", "silo", "spaceport", "nuke", "l-star", "helicopter", *RESOURCES)
    assert not never_seen(rules.units, ev.UnitsBuilt, lambda e: e.units)
    assert not never_seen(rules.weapons, ev.WeaponsBuilt, lambda e: e.weapons)
    assert not never_seen(get_args(ev.Mode), ev.AttackDeclared, lambda e: [e.mode])
    assert not never_seen(salvos, ev.MissilesLaunched, lambda e: [e.purpose])
    assert not never_seen([ev.SPACE], ev.MissilesLaunched, lambda e: [s.area for s in e.shots])
    assert not never_seen(gases, ev.SpecialWeaponUsed, lambda e: [rules.cards[e.card].suit])
    assert not never_seen(sabotage, ev.SabotageAttempted, lambda e: [e.aim])
    carriers = ("apc", "helicopter", "navy")
    assert not never_seen(carriers, ev.UnitsMoved, lambda e: e.units if e.cargo else ())


@pytest.mark.parametrize(
    "event_type",
    [
        ev.LoanTaken,
        ev.LoanRepaid,
        ev.TechRaised,
        ev.ArmsSold,
        ev.CompanyRepaired,
        ev.NeutronBombDetonated,
        ev.FalloutOccupied,
        ev.InterceptionTried,
        ev.SpySent,
        ev.CoupAttempted,
        ev.EnvirowarStruck,
    ],
    ids=lambda event_type: event_type.__name__,
)
def test_bots_bring_about(event_type):
    assert not never_seen([event_type], event_type, lambda event: [type(event)], bot_games)


def test_every_event_of_play_comes_up_in_a_case_or_a_bot_game():
    """Rulings, absences, a table's notes and a dropped offer come from outside a round."""
    exported = [value for value in vars(ev).values() if isinstance(value, type)]
    outside = {module.__name__ for module in (absences, administration, table)}
    of_play = {t for t in exported if issubclass(t, ev.Event) and t.__module__ not in outside}
    wanted = of_play - {ev.Event, ev.Withheld, ev.OfferDropped, *ASKING}
    assert not never_seen(wanted, ev.Event, lambda event: [type(event)])
