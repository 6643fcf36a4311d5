"""The hard bot's samples and simulations."""

import pytest

from ledger.bots import PublicRecord, write_packet
from ledger.bots.guessing import sample_state
from ledger.bots.randomness import RandomStream
from ledger.positions.writing import position_of
from tests.bots.tables import Table, midgame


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


@pytest.mark.usefixtures("short_search")
def test_a_search_leaves_the_game_as_it_was():
    loan = {"power": "usa", "terms": "trade with ussr give 500 on turn 3 get 600 on turn 4"}
    forces = {"Alaska": {"usa": {"armies": 6}}}
    table = Table({"turn": 3, "forces": forces, "deals": {"e900": loan}}, "hard")
    before = position_of(table.state)
    write_packet(table.state, "usa", b"seed")
    assert position_of(table.state) == before
