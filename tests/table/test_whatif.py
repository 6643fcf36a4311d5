"""A turn at a table, played again with other orders or another power first."""

import pytest

from ledger.game import events as ev
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.replays import what_if
from tests.table.games import ATTACK, SECRETS, record, start
from tests.whatif.games import verdict

ORDERS = "sell 2 oil\nattack W. Canada from Alaska led by Kellaway"


@pytest.fixture
def again(ledger):
    start(ledger, position=SECRETS)
    battle = f"{ATTACK} led by Kellaway; Kellaway 3/1; dice usa 1 2, ussr 2; ussr defend resist"
    sales = "usa: sell 2 oil", "give ussr 100", "ussr: sell 1 oil"
    record(ledger, "stage 3", *sales, "stage 4", battle, "turn 3")
    return lambda at="2", **asked: what_if(ledger, "club", Asked(at, **asked))


def cash(found, power):
    return found.run.state.cash(power) - found.actual.cash(power)


def test_the_same_orders_and_order_of_play_change_nothing(again):
    for at in ("2", "2.4"):
        found = again(at, orders={"usa": ORDERS}, first=["usa"])
        assert found.run.state.public.forces == found.actual.public.forces
        assert (cash(found, "usa"), cash(found, "ussr"), found.run.fresh) == (0, 0, [])


def test_the_playings_part_where_play_differs(ledger, again):
    split = verdict(ledger, at="2", first=["ussr"], game="club").parting
    assert (split.happened[:9], split.would_have[:10]) == ("USA sells", "USSR sells")


def test_the_first_seller_gets_the_price(again):
    found = again(first=["ussr"])
    assert (cash(found, "usa"), cash(found, "ussr")) == (2 * (400 - 500), 500 - 400)


def test_other_orders_keep_the_dice_and_the_defenders_choices(again):
    orders = "attack W. Canada from Alaska with 5 armies led by Kellaway\nbuild 1 army in Alaska"
    found = again(orders={"usa": f"{orders}\nprospect oil max 200"})
    [battle] = [event for event in found.run.events if isinstance(event, ev.BattleFought)]
    assert (battle.attacker_dice, battle.defender_dice) == ((1,), (2,))
    assert battle.defender_losses == {"army": (1 + 3) // 3}
    assert (cash(found, "usa"), cash(found, "ussr")) == (-1000 - 100 - 200, 500 - 400)


def test_an_order_of_a_stage_that_is_over_lapses(again):
    found = again("2.4", orders={"usa": "sell 1 grain"})
    [lapse] = [event for event in found.run.events if isinstance(event, ev.OrderLapsed)]
    assert "Stage 3, which is over" in lapse.reason
