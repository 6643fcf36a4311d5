"""Two fronts, on each of which USA rolls two dice against two. Every 3 points destroy an army."""

from ledger.game import events as ev
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.replays import what_if
from projections.whatif.verdict import verdict_of
from tests.service.games import events

FRONTS = {
    "players": ["usa", "ussr"],
    "expansions": [],
    "turn": 2,
    "powers": {
        "usa": {"grain": 6, "oil": 6, "minerals": 6},
        "ussr": {"grain": 6, "oil": 6, "minerals": 6},
    },
    "forces": {
        "Alaska": {"usa": {"armies": 9}},
        "Western Canada": {"ussr": {"armies": 2}},
        "Scandinavia": {"usa": {"armies": 9}},
        "Russia": {"ussr": {"armies": 8}},
    },
}
MAILED = {"usa": "usa@example.org", "ussr": "ussr@example.org"}
CANADA, RUSSIA = "attack Western Canada from Alaska", "attack Russia from Scandinavia"


def ask(ledger, at="2", game="winter", **changes):
    return what_if(ledger, game, Asked(at, **changes))


def verdict(ledger, **asked):
    return verdict_of(ask(ledger, **asked))


def roll_for(ledger, purpose):
    return next(roll for roll in events(ledger, ev.DiceRolled) if roll.purpose == purpose)


def in_canada(ledger, attack, defense):
    """The changes that give the battle for Western Canada these dice."""
    rolls = (roll_for(ledger, f"the {side} Western Canada") for side in ("attack on", "defense of"))
    return [f"e{roll.seq}={dice}" for roll, dice in zip(rolls, (attack, defense), strict=True)]


def rounds_without_a_difference(ledger, game):
    """How many rounds were played again. It fails if any comes out otherwise."""
    closings = events(ledger, ev.RoundClosed, game)
    for closed in closings:
        found = verdict(ledger, at=f"e{closed.seq}", game=game)
        assert (found.changes, found.parting, found.fresh_dice) == ([], None, []), closed
        assert found.verdict == "It would have made no difference."
    return len(closings)
