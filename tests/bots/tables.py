"""Small positions in which USA is a bot, and the others are people."""

import re
from functools import cache

from ledger.bots import write_due_packets
from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.filing import file_packet
from ledger.engine.new_game import validate_setup
from ledger.game import events as ev
from tests.games import NOW, Game, with_printed


@cache
def midgame():
    """Six easy bots, after four turns. Tests share it, and must not change it."""
    game = Game(2)
    for _ in range(4):
        game.play_round()
    return game


class Table:
    def __init__(self, position, level="normal", people=("ussr", "china"), secrets=None, **terms):
        seats = {"usa": f"bot:{level}"} | dict.fromkeys(people)
        setup = validate_setup("g", seats, now=NOW, position=position, **with_printed(terms))
        self.secrets = secrets or Secrets.from_seed(1)
        self.state, self.events, _ = rounds.create(
            *("g", setup.terms, setup.rules, self.secrets, NOW),
            bots=setup.bots,
            levels=setup.levels,
            position=setup.position,
        )

    def let_the_bot_file(self):
        """Returns the lines of the bot's packet."""
        due = write_due_packets(self.state, self.secrets, lambda: self.events)
        for power, text in due.to_file(self.state):
            self._file(power, text)
        return [line.text for line in self.state.private["usa"].packets[self.turn].lines]

    def file(self, power, text):
        self._file(power, text)
        return self.let_the_bot_file()

    def _file(self, power, text):
        filing = file_packet(self.state, self.secrets.dice, power, text, NOW)
        assert filing.receipt.accepted, filing.receipt.errors
        self.events += filing.events

    def play_turn(self):
        """Returns the turn's events."""
        self.let_the_bot_file()
        played = rounds.resolve(self.state, self.secrets.dice, NOW)
        self.state = played.state
        self.events += played.events
        return played.events

    @property
    def turn(self):
        return self.state.public.turn

    def press(self):
        return [e for e in self.events if isinstance(e, ev.PressSent) and e.power == "usa"]

    def answers(self, person="ussr"):
        """What the bot has said to a person, without the offers' numbers."""
        said = (press.text for press in self.press() if press.to == person)
        return [re.sub(r" your offer e\d+", "", text) for text in said]

    def offers(self):
        """The bot's own."""
        return [e.offer for e in self.events if isinstance(e, ev.OfferMade) and e.power == "usa"]

    def of_type(self, *types):
        return [event for event in self.events if isinstance(event, types)]
