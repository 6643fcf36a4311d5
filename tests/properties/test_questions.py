"""Stopping to ask changes nothing but who decides."""

import pytest
from msgspec.structs import replace

from ledger import Ledger
from ledger.game import events as ev
from ledger.orders.forms import DECISIONS
from ledger.positions.writing import position_of
from tests.properties.fresh_process import answer_and_advance, in_a_fresh_process
from tests.properties.scripts import ScriptedGame
from tests.properties.setups import ARMS_RACE, MIXED_SETUPS, NEIGHBOURS

BOOKKEEPING_EVENTS = (
    ev.RoundOpened,
    ev.RoundClosed,
    ev.SeedRevealed,
    ev.PacketFiled,
    ev.PacketCommitted,
    ev.QuestionAsked,
    ev.AnswerFiled,
    ev.Decided,
    ev.StandingOrderSet,
    ev.OrderBegun,
)


def standing_on(value):
    """The bots' orders, with their standing orders all replaced by one word."""

    def author(game, power):
        text = game.bot_packet(power)
        if game.state.open_question():
            return text
        lines = [line for line in text.splitlines() if not line.startswith("standing")]
        if game.state.public.turn == 1:
            lines += [f"standing {kind} {value}" for kind in DECISIONS]
        return "\n".join(lines)

    return author


def facts(game):
    return [
        replace(e, seq=0, cause=0) for e in game.events if not isinstance(e, BOOKKEEPING_EVENTS)
    ]


@pytest.mark.parametrize("expansions", MIXED_SETUPS)
def test_answering_default_to_everything_ends_where_defaults_do(expansions):
    terms = {"expansions": expansions, "rules": ARMS_RACE, "turns": 3}
    asked, silent = (
        ScriptedGame(1, NEIGHBOURS[:3], **terms).play_on(standing_on(value))
        for value in ("ask", "default")
    )
    assert asked.of_type(ev.QuestionAsked)
    assert len(asked.of_type(ev.QuestionAsked)) == len(silent.of_type(ev.Decided))
    assert facts(asked) == facts(silent)


BORDER = {
    "turn": 2,
    "forces": {"Kola": {"ussr": {"armies": 9}}, "Scandinavia": {"europe": {"armies": 12}}},
    "powers": {power: {"grain": 5, "oil": 5, "minerals": 5} for power in ("ussr", "europe")},
}


def stop_in_mid_battle(database):
    """Europe's first roll has been fought, and the USSR is asked about reinforcements."""
    with Ledger.open(database) as ledger:
        ledger.create_game(
            "war", ["ussr", "europe"], position=BORDER, expansions="none", seed=3, rules="printed"
        )
        ledger.file_orders("war", "attack Kola from Scandinavia times 2", power="europe")
        ledger.file_orders("war", "standing reinforce ask", power="ussr")
        ledger.advance("war")
        assert len(ledger.store.find("war", "BattleFought")) == 1


def test_a_game_stopped_in_mid_battle_resumes_in_a_new_process(tmp_path):
    ends = []
    for name, run in (("here", lambda f, *given: f(*given)), ("there", in_a_fresh_process)):
        database = str(tmp_path / f"{name}.db")
        stop_in_mid_battle(database)
        for _ in range(2):  # A question follows each of the two rolls.
            with Ledger.open(database) as ledger:
                question = ledger.state("war").open_question()
            assert run(answer_and_advance, database, "war", "ussr", f"answer e{question.seq} none")
        with Ledger.open(database) as ledger:
            assert len(ledger.store.find("war", "BattleFought")) == 2
            assert ledger.state("war").public.turn == 3
            ends.append((ledger.store.head("war"), position_of(ledger.state("war"))))
    assert ends[0] == ends[1]
