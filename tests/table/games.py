"""USA rolls two dice in Alaska against USSR's two. Every 3 points destroy an army."""

from ledger.audit import audit_game
from projections.table.transcript import transcript
from tests.games import with_printed

FRONT = {
    "players": ["usa", "ussr"],
    "expansions": ["neutron"],
    "turn": 2,
    "powers": {"usa": {"grain": 8, "oil": 8, "minerals": 8}},
    "forces": {"Alaska": {"usa": {"armies": 6}}, "Western Canada": {"ussr": {"armies": 5}}},
}
SECRETS = FRONT | {
    "expansions": ["unconventional"],
    "powers": {
        "usa": {
            "oil": 8,
            "cards": ["unseen spy", "unseen weapons", "unseen assassin"],
            "officers": {"Kellaway": {}},
        },
        "ussr": {"cards": ["unseen weapons", "anthrax antidote"], "officers": {"Orlov": {}}},
    },
}
ATTACK = "usa: attack W. Canada from Alaska"


def start(ledger, game="club", position=FRONT, **options):
    ledger.create_game(
        game, position=position, **with_printed({"pace": "action", "dice": "table"} | options)
    )


def record(ledger, *lines, game="club"):
    recording = ledger.record(game, "\n".join(lines))
    assert recording.accepted, recording.errors
    return recording


def refusal(ledger, *lines, game="club"):
    """The one error, which must be of the last line and leave nothing stored."""
    length = ledger.status(game).events
    [error] = ledger.record(game, "\n".join(lines)).errors
    assert (error.line, ledger.status(game).events) == (len(lines), length)
    return error.message


def position(ledger, game="club"):
    return ledger.position(game) | {"game": "", "event": 0}


def armies(ledger, game="club"):
    state = ledger.state(game)
    fronts = (("Alaska", "usa"), ("Western Canada", "ussr"))
    return tuple(state.pieces(*front).get("army", 0) for front in fronts)


def assert_sound(ledger, start_position=FRONT, game="club"):
    """It passes the audit, and its transcript gives the same position."""
    assert audit_game(ledger, game).verdict == "passed"
    start(ledger, "copy", start_position)
    record(ledger, transcript(ledger, game), game="copy")
    assert position(ledger, "copy") == position(ledger, game)
