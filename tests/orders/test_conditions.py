"""Conditions as people type them, and the numbers by which they name orders."""

import pytest

from ledger.orders import OrderError, forms, parse_order, read_packet, spell
from ledger.orders.conditions.logic import parts_of
from ledger.orders.rearranging import rearranged
from tests.orders.games import FULL
from tests.orders.strategies import any_condition

SPELLINGS = {
    "USSR attacked me": "ussr attacked me this turn or last",
    "the Soviet Union attacks me": "ussr attacked me this turn",
    "ussr has attacked W. Canada this turn or last turn": (
        "ussr attacked Western Canada this turn or last"
    ),
    "ussr hasn't attacked me in Alaska last turn": "ussr did not attack me in Alaska last turn",
    "I am attacked": "anyone attacked me this turn",
    "Alaska was not attacked by china": "china did not attack Alaska this turn or last",
    "no one attacks China": "nobody attacked china this turn",
    "ussr fires missiles at me": "ussr launched at me this turn",
    "ussr spied on me last turn": "ussr spied on me last turn",
    "ussr breaks our pact": "ussr broke a pact with me this turn",
    "ussr broke a pact": "ussr broke a pact this turn or last",
    "ussr defaults": "ussr defaulted this turn",
    "ussr breaks his word": "ussr broke a pact with me this turn or ussr defaulted on me this turn",
    "the pact with ussr still holds": "my pact with ussr stands",
    "pact with ussr": "my pact with ussr stands",
    "no pact with ussr": "my pact with ussr does not stand",
    "ussr broke pact with me": "ussr broke a pact with me this turn or last",
    "I have no pact with ussr": "my pact with ussr does not stand",
    "I don't have a pact with ussr": "my pact with ussr does not stand",
    "china has a pact with ussr": "china has a pact with ussr",
    "order two succeeds": "order 2 succeeded",
    "my order 1 didn't work": "order 1 did not succeed",
    "ussr has 3 armies in Kola": "ussr armies in Kola >= 3",
    "ussr has 3 or fewer tanks in Kola": "ussr tanks in Kola <= 3",
    "USSR's forces in Kola are under 4": "ussr units in Kola < 4",
    "I have no navies in Biscay": "my navies in Bay of Biscay = 0",
    "there are more than 2 enemy units in Kola": "enemy units in Kola > 2",
    "Kola has at most 1 army": "armies in Kola <= 1",
    "Kola is empty": "units in Kola = 0",
    "the warlord has tanks in Iran": "warlord tanks in Iran >= 1",
    "I have at least 2 neutron bombs": "neutron bombs >= 2",
    "the price of oil is above $1bn": "oil price > 1000",
    "oil > 1 and grain > 1 or not I hold Kola": "(oil > 1 and grain > 1) or I do not hold Kola",
    "not [oil>1 or (grain>1)], cash<5": "not (oil > 1 or grain > 1) and cash < 5",
    "oil > 1 & and grain > 1": "oil > 1 and grain > 1",
    "not not ((oil > 1) and (grain > 1 and debt = 0))": "oil > 1 and grain > 1 and debt = 0",
}


@pytest.mark.parametrize(("typed", "spelt"), SPELLINGS.items())
def test_a_loose_condition_is_read_as_meant(typed, spelt):
    assert spell(parse_order(f"if {typed}: resign", FULL), FULL) == f"if {spelt}: resign"


def test_any_condition_reads_back_from_its_spelling():
    for condition in any_condition.sample(300):
        order = forms.Resign(conditions=parts_of(forms.AllOf, condition))
        assert parse_order(spell(order, FULL), FULL) == order


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("if ussr attacked Alaska or Kola: resign", "'Kola' is no condition"),
        ("if oil > 1, grain > 1 or cash > 1: resign", "comma could mean"),
        ("if (oil > 1: resign", "not closed"),
        ("if oil > 1): resign", "not opened"),
        ("if he attacks me: resign", "Name the power"),
        ("if ussr attacked us: resign", "'me' or 'usa'"),
        ("if ussr attacked Alask: resign", "Did you mean Alaska"),
        ("if ussr defaulted on china: resign", "is a secret"),
        ("if ussr has more than 500 cash: resign", "rival's secret"),
        ("if the attack succeeded: resign", "'order 2 succeeded'"),
        (f"if {' or '.join(['oil > 1'] * 21)}: resign", "at most 20 tests"),
        (f"if {'(' * 900}oil > 1{')' * 900}: resign", "at most 20 deep"),
        ("if oil > 1, then sell 1 oil", "Try: if oil > 1: sell 1 oil"),
        ("unless oil > 1 or cash > 9: resign", "Try: if not (oil > 1 or cash > 9): resign"),
        ("sell 1 oil if ussr defaults", "Try: if ussr defaulted this turn: sell 1 oil"),
        ("if that succeeded: resign", "only an order above it"),
        ("reserve stage 5\nif that failed: resign", "neither succeeds nor fails"),
        ("resign\nturn 3\nif order 1 failed: resign", "for the same turn"),
        ("# plan\nborrow 1000\nsell 1 oil\nif line 2 failed: resign", "could mean two orders"),
    ],
)
def test_an_error_names_its_cause(typed, said):
    [error] = read_packet(typed, FULL, 2).errors
    assert said in error.message


def test_a_packet_holds_at_most_fifty_tests_of_orders():
    with pytest.raises(OrderError, match="at most 50 tests"):
        read_packet("sell 1 oil\n" + "if that failed: sell 1 oil\n" * 51, FULL, 2)


PACKET = """
# The plan
sell 1 oil
press to ussr: Sorry.
attack Kola from Scandinavia
if that succeeded: buy 1 oil  # to celebrate
if line 5 failed or order 1 failed: buy 2 oil
"""


def test_only_orders_count_so_that_the_stored_spelling_means_the_same():
    reading = read_packet(PACKET, FULL, 2)
    stored = [line.text for line in reading.queued]
    assert stored[2:] == [
        "if order 2 succeeded: buy 1 oil",
        "if order 2 failed or order 1 failed: buy 2 oil",
    ]
    assert reading.tested == {3: 1, 5: 2}
    assert [line.text for line in read_packet("\n".join(stored), FULL, 2).queued] == stored


def test_a_test_follows_its_order_when_lines_move_or_go():
    assert rearranged(PACKET, FULL, 2, [5, 3, 6, 7]).splitlines()[2:] == [
        "if order 1 succeeded: buy 1 oil  # to celebrate",
        "if order 1 failed or order 2 failed: buy 2 oil",
    ]
    [error] = read_packet(rearranged(PACKET, FULL, 2, [3, 6]), FULL, 2).errors
    assert (error.line, "is gone" in error.message) == (2, True)
    played = rearranged(PACKET, FULL, 2, [3, 6, 7], results={5: False})
    assert played.splitlines() == ["sell 1 oil", "", "buy 2 oil"]
