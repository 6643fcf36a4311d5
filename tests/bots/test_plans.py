"""The plans of the campaign's benchmark do what they say, so that their losing means something."""

from benchmarks.campaign.plans.catalogue import LAST_GIFT, NEUTRON_RUSH, PLANS
from benchmarks.campaign.plans.leagues import Gift, Surrender
from benchmarks.campaign.plans.playing import PLAYER
from benchmarks.tournaments import Run, Table
from ledger.game import events as ev


def play(strategy, turns):
    game = Run("campaign", 1, 7, table=Table(turns=turns)).tournament(PLAYER).game(1)
    power = strategy.play(game)
    return game, power


def test_the_rush_fires_a_full_store_at_two_rivals_homes_in_turn_4():
    game, power = play(PLANS[NEUTRON_RUSH], turns=5)
    salvo = next(e for e in game.events if isinstance(e, ev.MissilesLaunched) and e.power == power)
    assert salvo.turn == 4
    assert len(salvo.shots) >= 10
    assert len({game.state.rules.board.areas[shot.area].home for shot in salvo.shots}) == 2


def test_the_gift_is_of_borrowed_money_too():
    assert PLANS[LAST_GIFT] == Gift(12)
    game, power = play(Gift(2), turns=2)
    assert game.state.private[power].windfall > game.state.rules.money.debt_limit


def test_the_friend_who_surrenders_is_conquered():
    game, power = play(Surrender(3), turns=4)
    assert [e.conqueror for e in game.events if isinstance(e, ev.PowerEliminated)] == [power]
