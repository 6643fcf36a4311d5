"""Games with scripted dice: the same rolls for the same steps, whatever else has been filed."""

from collections import Counter
from random import Random
from unittest.mock import patch

from ledger.rules.table import Pick, Roll
from tests.games import Game


class Script:
    def __init__(self, withheld):
        self._withheld = withheld
        self._used = Counter()

    def _next(self, *key):
        self._used[key] += 1
        return Random(f"{key} {self._used[key]}")

    def roll(self, roller, count, step, hidden):
        return Roll(tuple(self._next(roller, step).randint(1, 6) for _ in range(count)), "given")

    def pick(self, deck, cards, step, hoped):
        above = [card for card in cards if card not in self._withheld]
        if not above and deck == "resource":
            return None  # Whoever turns the whole deck learns, by the rules, what it lacks.
        return Pick(self._next(deck, step).choice(above or cards), "given")


class ScriptedGame(Game):
    """`withheld` cards stay at the bottom of their decks, so who holds them changes no draw."""

    def __init__(self, *arguments, withheld=(), **terms):
        self._script = Script(withheld)
        with self._scripted():
            super().__init__(*arguments, **terms)

    def resolve(self):
        with self._scripted():
            super().resolve()

    def _scripted(self):
        return patch("ledger.crypto.dice.SealedDice", lambda *_: self._script)
