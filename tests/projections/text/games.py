"""A small scripted game: the USA in Alaska faces the USSR in Western Canada, in turn 2."""

from tests.games import with_printed

POSITION = {
    "players": ["usa", "ussr", "china"],
    "turn": 2,
    "forces": {
        "Alaska": {"usa": {"armies": 5}},
        "Western Canada": {"ussr": {"armies": 9}},
        "Tibet": {"china": {"armies": 2}},
    },
    "control": {"Western Canada": "ussr"},
}


def start(ledger, name="winter", **options):
    return ledger.create_game(
        name, position=POSITION, expansions="none", seed=1, **with_printed(options)
    )


def play(ledger, game="winter", **packets):
    for power, text in packets.items():
        receipt = ledger.file_orders(game, text, power=power)
        assert receipt.accepted, receipt.errors
    return ledger.advance(game, force=True)
