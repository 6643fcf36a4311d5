"""The hard bot's samples and simulations."""

from collections import Counter

import pytest

from ledger.bots import PublicRecord, write_packet
from ledger.bots.evaluation.model import model_for, search_value
from ledger.bots.guessing import guess_state
from ledger.bots.hard import search
from ledger.bots.hard.simulation import Luck
from ledger.bots.planner.packets import plan_turn
from ledger.bots.planner.plan import Step
from ledger.bots.randomness import RandomStream
from ledger.bots.sampling import sample_state
from ledger.game.state import Ending
from ledger.orders.forms import ResearchTech
from ledger.positions.writing import position_of
from tests.bots.tables import Table, midgame
from tests.games import Game


def test_a_sampled_state_fits_the_view_and_deals_no_card_twice():
    game = midgame()
    view, record = game.state.view("usa"), PublicRecord(game.events)
    samples = [sample_state(view, record, RandomStream(b"", n)) for n in range(4)]
    for sample in samples:
        assert sample.view("usa") == view
        parts = [sample.private[power] for power in view.terms.players]
        for power, private in zip(view.terms.players, parts, strict=True):
            assert sum(private.hand.values()) == view.stock(power, "cards")
        for name, card in view.rules.cards.items():
            assert sum(private.hand.get(name, 0) for private in parts) <= card.copies
        companies = [name for private in parts for name in private.companies]
        assert len(companies) == len(set(companies))
    assert samples[0] != samples[1]


def test_a_card_that_a_rival_buys_in_secret_is_taken_off_his_guessed_cash():
    def guessed_cash(packet):
        game = Game(players=("usa", "ussr"), position={"turn": 2})
        game.play_round(lambda game, power: packet if power == "ussr" else "pass")
        return guess_state(game.state.view("usa"), PublicRecord(game.events)).cash("ussr")

    assert guessed_cash("pass") - guessed_cash("research special weapon") == 500


def test_a_sampled_rival_has_kept_up_in_tech_and_paid_for_it():
    def sampled(tech):
        view = Table({"turn": 5, "powers": {"usa": {"tech": tech}}}).state.view("usa")
        return sample_state(view, PublicRecord(), RandomStream(b""))

    level, ahead = sampled(0), sampled(3)
    assert (level.tech("ussr"), ahead.tech("ussr")) == (0, 3)
    assert level.cash("ussr") - ahead.cash("ussr") == 3 * 1000


def sampled_hands(bought):
    hand = ["spy 1", "spy 2", "spy 3", "assassin 1/0", "assassin 2/0", "anthrax", "cyanide"]
    view = Table({"turn": 8, "powers": {"ussr": {"cards": hand}}}).state.view("usa")
    record = PublicRecord()
    record.cards_bought["ussr"] = bought
    for seed in range(20):
        held = sample_state(view, record, RandomStream(b"", seed)).private["ussr"].hand
        yield [view.rules.cards[name] for name in Counter(held).elements()]


@pytest.mark.parametrize(("bought", "weapons"), [(0, 0), (2, 2), (9, 4)])
def test_a_sampled_hand_has_the_weapons_that_were_bought_and_three_services(bought, weapons):
    for hand in sampled_hands(bought):
        assert (len(hand), sum(card.deck == "weapons" for card in hand)) == (7, weapons)


def test_only_the_newest_card_of_a_sampled_hand_may_be_a_strong_saboteur():
    strong = {
        sum(card.suit == "saboteur" and card.points > 2 for card in hand)
        for hand in sampled_hands(0)
    }
    assert strong == {0, 1}


def test_in_six_simulations_a_die_shows_each_face_and_a_draw_reaches_each_sixth_of_a_deck():
    series = [Luck(RandomStream(b""), number) for number in range(6, 12)]
    rolls = [luck.roll("usa", 2, "a battle", False).dice for luck in series]
    assert [sorted(faces) for faces in zip(*rolls, strict=True)] == [[1, 2, 3, 4, 5, 6]] * 2
    assert len({first - second for first, second in rolls}) > 1
    cards = [luck.pick("resource", "aabbccddeeff", "a search", ()).card for luck in series]
    assert sorted(cards) == list("abcdef")


def test_a_battle_has_the_same_dice_whatever_was_rolled_before_it():
    busy, idle = Luck(RandomStream(b""), 0), Luck(RandomStream(b""), 0)
    busy.roll("usa", 3, "a coup", False)
    assert busy.roll("usa", 8, "a battle", False) == idle.roll("usa", 8, "a battle", False)


def test_in_the_last_turn_a_near_miss_is_better_than_a_wide_one():
    state = Table({"turn": 12}).state

    def value(own):
        worth = {"usa": own, "ussr": 50_000, "china": 10_000}
        state.public.ending = Ending("detente", (max(worth, key=worth.get),), worth)
        return search_value(state, "usa", model_for(state.rules))

    assert 0 < value(30_000) < value(49_000) < 0.5 < value(51_000) < value(70_000) < 1


@pytest.mark.usefixtures("short_search")
def test_a_search_leaves_the_game_as_it_was():
    loan = {"power": "usa", "terms": "trade with ussr give 500 on turn 3 get 600 on turn 4"}
    forces = {"Alaska": {"usa": {"armies": 6}}}
    table = Table({"turn": 3, "forces": forces, "deals": {"e900": loan}}, "hard")
    before = position_of(table.state)
    write_packet(table.state, "usa", b"seed")
    assert position_of(table.state) == before


@pytest.mark.usefixtures("short_search")
def test_an_order_that_only_lowers_the_chance_of_winning_is_left_out(monkeypatch):
    """Here the bot is scored by its cash alone, and every candidate wastes some on tech."""

    def wasteful_plan(opening):
        return [Step(ResearchTech(), ""), *plan_turn(opening)]

    monkeypatch.setattr(search, "plan_turn", wasteful_plan)
    monkeypatch.setattr(search, "search_value", lambda state, power, model: state.cash(power))
    packet = write_packet(Table({"turn": 12}, "hard").state, "usa", b"seed")
    assert "research tech" not in packet
    assert "sell" in packet
