"""Games on random terms, with odd orders. SUPREMACY_ODD_GAMES=500 plays more of them."""

import os
from functools import partial
from random import Random

import pytest

from ledger.audit import audit_game
from ledger.crypto.dice import event_salt
from ledger.game.evolve import fold
from ledger.orders import forms, parse_order, vocabulary
from ledger.orders.verbs import FORM_OF
from ledger.service.commands import Ledger
from tests.games import Game
from tests.odd_orders import UNSENT, odd_author, odd_lines
from tests.properties.invariants import broken_invariants, viewers_misled
from tests.properties.setups import random_terms


@pytest.mark.parametrize("seed", range(int(os.environ.get("SUPREMACY_ODD_GAMES", "4"))))
def test_odd_orders_break_nothing(seed, tmp_path):
    game = Game(**random_terms(seed)).play_on(odd_author(seed))
    assert next(broken_invariants(game.events), None) is None
    assert next(viewers_misled(game.events), None) is None
    assert fold(game.events) == game.state
    with Ledger.open(tmp_path / "odd.db") as ledger:
        ledger.store.add_game("odd", *game.secrets)
        ledger.store.append("odd", game.events, partial(event_salt, game.secrets.dice), game.state)
        audit = audit_game(ledger, "odd")
    assert (audit.verdict, audit.finding, audit.finished) == ("passed", None, True)


def test_the_odd_orders_take_every_form():
    state = Game().state
    lines = odd_lines(state, "usa", Random(1), 3000)
    orders = [parse_order(line, vocabulary(state)) for line in lines]
    assert {type(order) for order in orders} == FORM_OF.keys() - UNSENT
    assert {o.kind for o in orders if isinstance(o, forms.Standing)} == set(forms.DECISIONS)


def test_odd_orders_suit_a_game_with_no_weapon_in_play():
    shelved = {kind: {"expansion": "neutron"} for kind in ("nuke", "l-star")}
    game = Game(expansions="warlords", rules={"weapons": shelved}, turns=2)
    assert game.play_on(odd_author(1, count=60)).state.public.ending.how == "detente"
