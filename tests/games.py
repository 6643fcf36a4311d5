"""Seeded games played in memory, with no database.

    game = play(seed=1)                      # six easy bots, every expansion, 12 turns
    game = Game(seed=2, expansions="none")   # or round by round: game.file(...), game.resolve()

The bots play the same events as `Ledger.create_game` gives with that name, seed and terms.
"""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from ledger.bots import write_due_packets, write_packet
from ledger.crypto.dice import derive
from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.filing import file_packet
from ledger.engine.new_game import validate_setup
from ledger.game.evolve import begin, evolve
from ledger.game.presets import on_printed

SIX = ("usa", "ussr", "europe", "china", "africa", "south-america")
NOW = datetime(2030, 1, 1, tzinfo=UTC)
SMALL_WORLD = Path(__file__).with_name("small_world.toml")
FINE_MARKET = {
    "market": {"track": list(range(100, 1001, 10)), "spread": 1},
    "options": {"pooled_market": True, "prices_reset": True},
}
"""House rules for a pooled market in which each unit moves the price by 10."""


def printed(rules=None):
    """Most tests expect the printed values, so their overrides build on those. A name stays."""
    return rules if isinstance(rules, str | Path) else on_printed(rules or {})


def with_printed(terms):
    """The same for the `rules` among the arguments of `create_game`."""
    return terms | {"rules": printed(terms.get("rules"))}


class Game:
    """`terms` are those of `create_game`, but the rules are `printed` unless they name a preset."""

    def __init__(self, seed=1, players=SIX, name="demo", level="easy", **terms):
        seats = dict.fromkeys(players, f"bot:{level}")
        setup = validate_setup(name, seats, now=NOW, seeded=True, **with_printed(terms))
        self.secrets = Secrets.from_seed(seed)
        self.state, self.events, _ = rounds.create(
            *(name, setup.terms, setup.rules, self.secrets, NOW),
            bots=setup.bots,
            levels=setup.levels,
            position=setup.position,
        )
        self._recalled = begin(self.events[0])

    @property
    def over(self):
        return self.state.public.ending is not None

    def bot_packet(self, power):
        """With table dice this also rolls for the referee."""
        rng = derive(self.secrets.private_key, f"bot {power} {self.state.public.turn}")
        return write_packet(self.state.view(power), power, rng)

    def file(self, power, text):
        """File a packet, which must be accepted."""
        filing = file_packet(self.state, self.secrets.dice, power, text, NOW)
        assert filing.receipt.accepted, (power, filing.receipt.errors, text)
        self.events += filing.events
        return filing

    def resolve(self):
        played = rounds.resolve(self.state, self.secrets.dice, NOW, self._since)
        self.state = played.state
        self.events += played.events

    def play_round(self, author=None):
        """`author(game, power)` writes each packet that is due. By default the bots do."""
        if not author:
            due = write_due_packets(self.state, self.secrets, lambda: self.events)
            for power, text in due.to_file(self.state):
                self.file(power, text)
        for power in self.state.waiting_for():
            self.file(power, (author or Game.bot_packet)(self, power))
        self.resolve()

    def play_on(self, author=None):
        while not self.over:
            self.play_round(author)
        return self

    def of_type(self, *types):
        return [event for event in self.events if isinstance(event, types)]

    def _since(self, seq):
        """As a store would answer. The last answer is kept, to fold on from."""
        for event in self.events[self._recalled.seq : seq - 1]:
            evolve(self._recalled, event)
        return self._recalled.copy(), self.events[seq - 1 :]


@cache
def shared_game(preset):
    """Seven turns of six easy bots, played once for all the tests that only read a game."""
    return play(seed=5, rules=preset, turns=7)


def play(seed=1, players=SIX, author=None, **terms):
    """A whole game."""
    return Game(seed, players, **terms).play_on(author)
