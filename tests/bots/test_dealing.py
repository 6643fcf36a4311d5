"""Trades with a bot, and its vote."""

import re

import pytest

from ledger.crypto.keys import Secrets
from ledger.engine.new_game import LEVELS
from ledger.game import events as ev
from tests.bots.tables import Table

STOCKED = {"turn": 3, "powers": {"usa": {"oil": 9}}}


def settled(events):
    return [event for event in events if isinstance(event, ev.TradeSettled)]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("terms", ["give 500 get nothing", "give 3000 get 2 oil"])
@pytest.mark.usefixtures("short_search")
def test_a_trade_that_helps_is_accepted_and_carried_out(level, terms):
    table = Table(STOCKED, level, people=["ussr"], expansions="none")
    table.file("ussr", f"trade with usa {terms}")
    assert any(press.text.startswith("I accept") for press in table.press())
    assert settled(table.play_turn())


def test_a_poor_offer_is_declined_with_the_sum_that_would_do():
    table = Table(STOCKED)
    table.file("ussr", "trade with usa give 10 get 2 oil")
    more = re.search(r"I decline .* Add \$([\d,]+)M", table.press()[-1].text)[1]
    table.file("ussr", f"trade with usa give {10 + int(more.replace(',', ''))} get 2 oil")
    assert table.press()[-1].text.startswith("I accept")


def test_a_bot_does_not_promise_what_it_lacks():
    table = Table(STOCKED)
    table.file("ussr", "trade with usa give 7000 get 1 nuke")
    assert "I cannot spare 1 nuke" in table.press()[-1].text
    assert not settled(table.play_turn())


def test_a_bot_answers_by_number_and_its_acceptance_binds():
    table = Table(STOCKED)
    table.file("ussr", "trade with usa give 3000 get 2 oil\ntrade with usa give 1 get 2 grain")
    assert [each.answer for each in table.of_type(ev.OfferAnswered)] == ["accepted", "declined"]
    table.file("ussr", "pass")
    assert [each.got for each in settled(table.play_turn())] == [{"oil": 2}]


def test_without_numbered_answers_a_bot_matches_the_line_for_as_long_as_it_stands():
    table, offer = Table(STOCKED, rules={"options": {"offers": False}}), "give 3000 get 2 oil"
    match = "trade with ussr give 2 oil get 3000"
    assert match in table.file("ussr", f"trade with usa {offer}")
    assert match not in table.file("ussr", "pass")
    table.file("ussr", f"trade with usa {offer}\ntrade with usa give 1 get 2 grain")
    assert settled(table.play_turn())
    assert [text[:8] for text in table.answers()] == ["I accept", "I accept", "I declin"]


def offering(position, **terms):
    """The tables, of several, at which the bot makes an offer."""
    tables = [Table(position, secrets=Secrets.from_seed(seed), **terms) for seed in range(5)]
    return [table for table in tables if table.let_the_bot_file() and table.offers()]


@pytest.mark.parametrize(
    ("level", "rules", "made"),
    [
        ("normal", {}, ev.DealMade),
        ("easy", {}, ev.TradeSettled),
        ("normal", {"options": {"pacts": False, "trades_over_time": False}}, ev.TradeSettled),
    ],
)
def test_a_bots_own_offer_is_accepted_by_its_number(level, rules, made):
    tables = offering(STOCKED, level=level, rules=rules)
    assert tables
    for table in tables:
        (offer,) = table.offers()
        table.file(offer.partner, f"accept e{offer.seq}")
        assert any(isinstance(event, made) for event in table.play_turn())


def test_an_offer_that_is_declined_leaves_the_packet_and_is_not_soon_repeated():
    table = offering(STOCKED)[0]
    (offer,) = table.offers()
    lines = table.file(offer.partner, f"decline e{offer.seq}")
    assert not any(line.startswith(("pact", "trade")) for line in lines)
    for _ in range(3):
        for person in ("ussr", "china"):
            table.file(person, "pass")
        table.play_turn()
    assert [each for each in table.offers() if each.partner == offer.partner] == [offer]


@pytest.mark.parametrize(("cash", "votes"), [(50_000, True), (500, False)])
def test_a_bot_votes_for_detente_only_when_ahead_and_never_resigns(cash, votes):
    lines = Table({"turn": 3, "powers": {"usa": {"cash": cash}}}).let_the_bot_file()
    assert ("vote detente" in lines) == votes
    assert "resign" not in lines


def test_three_offers_are_read_in_a_turn_however_many_packets_bring_them():
    table = Table(STOCKED, "easy")
    for price in (1, 2, 3, 3000, 4000):
        table.file("ussr", f"trade with usa give {price} get 2 oil")
    assert [press.text.split()[1] for press in table.press()] == [*["decline"] * 3, "read"]
    assert {each.answer for each in table.of_type(ev.OfferAnswered)} == {"declined"}
