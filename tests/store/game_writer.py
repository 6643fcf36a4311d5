"""Small hand-made games, in which the USA's cash shows which events count."""

from functools import cache

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.accounts import earn
from ledger.game.evolve import evolve, fold
from ledger.game.rulebook import load_rules
from ledger.game.state import Terms


def salt(seq):
    return seq.to_bytes(32)


@cache
def created():
    terms = Terms(("usa", "ussr"))
    return ev.GameCreated(
        seq=1,
        name="first name",
        terms=terms,
        rules=load_rules("all", "printed"),
        secret_hash="",
        public_key="",
    )


def income(amount, **stamps):
    return ev.HoldingsAdjusted(
        owner="usa", audience=("usa",), transfers=earn("usa", amount), **stamps
    )


def new_turn(turn):
    return ev.RoundOpened(turn=turn, first_stage=1, seed_hash="")


def rewind(to):
    return ev.Rewound(to=to, mode="rerun", reason="a mistake")


class GameWriter:
    def __init__(self, store, game):
        self.store, self.game = store, game

    @classmethod
    def start(cls, store, game):
        store.add_game(game, b"secret", b"key")
        store.append(game, [created()], salt, fold([created()]))
        return cls(store, game)

    def write(self, *events):
        with self.store.writing(self.game):
            state = self.store.state(self.game)
            stamped = [replace(event, seq=seq) for seq, event in enumerate(events, state.seq + 1)]
            for event in stamped:
                if isinstance(event, ev.Rewound):
                    state = self.store.state(self.game, event.to)
                evolve(state, event)
            self.store.append(self.game, stamped, salt, state)
        return stamped

    def cash(self, upto=None):
        return self.store.state(self.game, upto).cash("usa")

    def numbers(self, *args, **options):
        return [event.seq for event in self.store.history(self.game, *args, **options)]
