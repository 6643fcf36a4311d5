"""Small games, played through the real order path with dice that the test chooses."""

from itertools import product
from statistics import fmean, pvariance

from tests.games import with_printed

POWERS = {"usa": "ann@example.org", "ussr": "bob@example.org"}
BORDER_WAR = {
    "turn": 2,
    "powers": {"ussr": {"nukes": 1}},
    "forces": {
        "Alaska": {"usa": {"armies": 3}},
        "Western Canada": {"ussr": {"armies": 2}},
        "Kola": {"ussr": {"armies": 1}},
    },
    "control": {"Western Canada": "ussr"},
}


def start(ledger, position, game="g", players=POWERS, expansions="none", turns=3, **terms):
    ledger.create_game(
        game,
        players,
        expansions=expansions,
        position=position,
        turns=turns,
        dice="table",
        **with_printed(terms),
    )


def play_turn(ledger, game="g", answers=(), **orders):
    """`answers` are the dice and cards of the turn, in the order that they are asked for."""
    for power in ledger.state(game).playing():
        assert ledger.file_orders(game, orders.get(power, "pass"), power=power).accepted
    ledger.advance(game)
    left = list(answers)
    while (state := ledger.state(game)).public.round.asked and not state.public.ending:
        question = state.private[state.public.round.asked].question
        # Which card is dealt in Stage 1 matters to no script.
        answer = question.options[0] if "services deck" in question.prompt else left.pop(0)
        line = f"answer e{question.seq} {answer}"
        assert ledger.file_orders(game, line, power=question.power).accepted, question.prompt
        ledger.advance(game)
    assert not left


def first_turn(ledger, game="g"):
    play_turn(
        *(ledger, game, ["3 4", "1 1"]),
        usa="sell 2 oil\nattack Western Canada from Alaska occupy 2 armies",
        ussr="buy 1 oil",
    )


def border_war(ledger, game="g", players=POWERS):
    start(ledger, BORDER_WAR, game, players)
    first_turn(ledger, game)
    play_turn(ledger, game, ussr="sell 1 grain\nlaunch 1 nuke at Alaska")


def armies_killed(dice, armies):
    """Mean and variance of their value, over every throw: 3 points kill an army, worth $100M."""
    values = [100 * min(armies, sum(throw) // 3) for throw in product(range(1, 7), repeat=dice)]
    return fmean(values), pvariance(values)


def only_seq(ledger, kind, game="g"):
    (seq,) = ledger.store.find(game, kind)
    return seq
