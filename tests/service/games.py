"""A small position with two fronts, and ways to play it."""

from datetime import timedelta

from ledger.game import events as ev
from ledger.service.clock import heartbeat
from ledger.service.clock.timing import NO_WAITING
from ledger.service.scheduler import ServerScheduler
from tests.games import with_printed

POSITION = {
    "players": ["usa", "ussr"],
    "expansions": ["unconventional", "tanks", "helicopters", "high-tech", "warlords"],
    "turn": 2,
    "powers": {
        "usa": {
            "cash": 4321,
            "grain": 6,
            "oil": 6,
            "minerals": 6,
            "companies": ["Alaska oil"],
            "cards": ["nerve gas"],
            "officers": {"Harlan": {"offense": 2, "defense": 4, "post": "Alaska"}},
        },
        "ussr": {
            "cash": 5678,
            "officers": {"Orlov": {"offense": 5, "defense": 3, "post": "Western Canada"}},
        },
    },
    "forces": {
        "Alaska": {"usa": {"armies": 6, "tanks": 1}},
        "Western Canada": {"ussr": {"armies": 7}},
        "Scandinavia": {"usa": {"armies": 5}},
        "Russia": {"ussr": {"armies": 6}},
        "India": {"warlord": {"armies": 2}},
    },
}
ATTACKS = "attack Western Canada from Alaska\nattack Russia from Scandinavia"


def start(ledger, name="winter", **options):
    return ledger.create_game(name, **with_printed({"position": POSITION, "seed": 1} | options))


def file(ledger, power, text, game="winter"):
    receipt = ledger.file_orders(game, text, power=power)
    assert receipt.accepted, receipt.errors


def play(ledger, usa="pass", ussr="pass", game="winter", **options):
    assert ledger.file_orders(game, usa, power="usa", **options).accepted
    file(ledger, "ussr", ussr, game)
    return ledger.advance(game)


def stop_at_question(ledger):
    """USSR is asked whether it pays for the defense of Western Canada."""
    return play(ledger, ATTACKS, "standing defend ask in Western Canada").question


def events(ledger, kind, game="winter", **options):
    return [event for event in ledger.history(game, **options) if isinstance(event, kind)]


def dice(ledger, game="winter"):
    return [(roll.purpose, roll.dice) for roll in events(ledger, ev.DiceRolled, game)]


def look_up(position, path):
    for key in path.split("."):
        position = position.get(key, {})
    return position or None


def scheduled(ledger, rules=NO_WAITING, mail_read=None):
    """Let the server's scheduler do what is due. Returns the turn that it has played, if any."""
    scheduler = ServerScheduler(ledger, rules, settling=timedelta())
    scheduler.mail_read = mail_read
    heartbeat.beat(ledger.store, ledger.clock())  # The server has run without a break.
    attended = list(scheduler.run())
    while scheduler.under_way:
        attended.append(scheduler.under_way.popitem()[1].result())
    assert not [each.error for each in attended if each.error]
    return next((each.played for each in attended if each.played is not None), None)
