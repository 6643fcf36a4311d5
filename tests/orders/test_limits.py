"""What a packet may hold. The figures are those of docs/limits.md."""

import pytest

from ledger.game.rulebook import load_rules
from ledger.orders import OrderError, Vocabulary, read_packet
from ledger.orders.packets import within_limits
from tests.games import printed
from tests.work import count_calls

HOUSE_RULES = {"units": {"militia": {"plural": "militias", "price": 0}}}
WORDS = Vocabulary(load_rules("all", printed(HOUSE_RULES)), ("usa", "ussr"))


@pytest.mark.parametrize(
    ("line", "most", "limit"),
    [
        ("sell 1 oil", 500, "500 orders"),
        ("no order at all", 500, "500 orders"),
        ("x" * 400, 100, "40,000 characters"),
        ("standing champion " + ", ".join(["w can"] * 24), 100, "40,000 characters"),
        ("turn 3", 50, "50 'turn' lines"),
        ("if oil > 1 and grain > 1: press to all: hello", 250, "500 conditions"),
        ("airlift 1 army from Kola to Iran", 150, "150 moves"),
        ("move 1 army from Kola to Iran via India, Japan", 50, "150 moves"),
        ("build up to 21 armies, up to 20 tanks, up to 99 silos in Kola", 25, "50 counts"),
        ("sell up to 99 silos to warlord Iran", 50, "50 counts"),
        ("trade with ussr give 1 get 1 oil", 100, "100 trades"),
        ("prospect oil", 30, "30 orders to prospect"),
        ("bomb Kola from Iran target company", 30, "30 orders to bomb"),
        ("build 100 militias, 500 armies, 500 silos in Kola", 10, "1,000 new units"),
    ],
)
def test_a_packet_may_reach_each_limit_and_only_a_stored_one_may_pass_it(line, most, limit):
    read_packet(f"{line}\n" * most, WORDS, 2)
    with pytest.raises(OrderError, match=f"at most {limit}"):
        read_packet(f"{line}\n" * (most + 1), WORDS, 2)
    stored = read_packet(f"{line}\n" * (most + 1), WORDS, 2, stored=True)
    assert len(stored.lines + stored.errors) == most + 1 or stored.turns == (3,)


def test_a_bots_packet_loses_only_the_orders_past_a_limit():
    kept = within_limits("prospect oil\n" * 40 + "vote detente", WORDS)
    assert kept == "prospect oil\n" * 30 + "vote detente"


def test_comments_and_press_are_not_counted_as_orders():
    body = f"sell 1 oil  # {'x' * 500}\npress to ussr: {'x' * 500}\n" * 500
    assert len(read_packet(body, WORDS, 2).lines) == 1000


def test_every_error_is_listed_but_near_names_are_sought_only_for_the_first():
    def packet(length):
        return "".join(f"move {n + 1} armies from Kolla to Iran\n" for n in range(length))

    errors = read_packet(packet(500), WORDS, 2).errors
    assert ["Did you mean Kola" in error.message for error in errors] == [True] * 20 + [False] * 480
    first, whole = (count_calls(read_packet, packet(n), WORDS, 2) for n in (20, 500))
    assert whole / 500 < first / 20 / 4
