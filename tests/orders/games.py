"""Vocabularies to read orders with, and lines in standard spelling."""

from pathlib import Path

from ledger.game.rulebook import load_rules
from ledger.game.state import Officer, Public, State, Terms
from ledger.orders import vocabulary
from tests.games import printed


def game(expansions="all", overrides=None, players=None):
    rules = load_rules(expansions, printed(overrides))
    players = players or tuple(rules.powers)
    officers = {
        name.split()[-1]: Officer(power, name, "general")
        for power in players
        for name in rules.powers[power].officers
        if rules.uses("unconventional")
    }
    return State(1, Terms(players), rules, Public(officers=officers), private={})


FULL = vocabulary(game())
BASE = vocabulary(game("none", players=("usa", "ussr")))
EXAMPLES = Path(__file__).with_name("examples.txt").read_text(encoding="utf-8").splitlines()
