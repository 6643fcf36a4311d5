"""WHEN and VIEWER, as users write them."""

import re

from ledger.game.state import PUBLIC, REFEREE, State
from ledger.store.store import Store
from ledger.util.errors import NotFound

When = str | int | None
"""`5` is the end of turn 5, `5.4` of its Stage 4, `e812` just after that event; or `start`."""

_FORMS = "Write 5 (the end of turn 5), 5.4 (the end of its Stage 4), e812 (an event) or start."


def seq_at(store: Store, game: str, when: When, *, opening: bool = False) -> int:
    """The last event of a moment; with `opening`, the first of the turn or stage that it names."""
    text = "now" if when is None else str(when).strip().lower()
    length = store.head(game)[0]
    if text == "now":
        return length
    if text in ("start", "0"):
        return 1 if opening else _start(store, game)
    if match := re.fullmatch(r"e([0-9]{1,9})", text):
        if not 1 <= int(match[1]) <= length:
            raise NotFound(f"{game} has no event {text}: its events are e1 to e{length}.")
        return int(match[1])
    if not (moment := turn_and_stage(text)):
        raise NotFound(f"'{when}' is not a moment. {_FORMS}")
    turn, stage = moment
    opens, closes = ("StageOpened", "StageClosed") if stage else ("RoundOpened", "TurnEnded")
    if found := store.find(game, opens if opening else closes, turn=turn, stage=stage):
        return found[0]
    last = store.event(game, length)
    what = f"Stage {stage} of turn {turn}" if stage else f"Turn {turn}"
    short = "has not begun" if opening else "has not been played to its end"
    raise NotFound(f"{what} {short}: {game} is at turn {last.turn}.")


def turn_and_stage(text: str) -> tuple[int, int | None] | None:
    match = re.fullmatch(r"([0-9]{1,6})(?:\.([1-7]))?", text.strip())
    return (int(match[1]), int(match[2]) if match[2] else None) if match else None


def seq_so_far(store: Store, game: str, when: When) -> int:
    """As `seq_at`, but a turn or stage that is still being played runs to the latest event."""
    try:
        return seq_at(store, game, when)
    except NotFound:
        seq_at(store, game, when, opening=True)
        return store.head(game)[0]


def _start(store: Store, game: str) -> int:
    """The first round that takes orders."""
    for seq in store.find(game, "RoundOpened"):
        if store.event(game, seq).turn:
            return seq
    raise NotFound(f"The set-up of {game} is not finished.")


def find_viewer(state: State, name: str) -> str:
    if (viewer := name.strip().lower()) in (PUBLIC, REFEREE, *state.terms.players):
        return viewer
    return find_player(state, name)


def find_player(state: State, name: str) -> str:
    if name in state.terms.players:
        return name
    from ledger.orders import find_power  # Slow to import, and a tidy name does not need it.

    power = find_power(name, state.rules)
    if power not in state.terms.players:
        players = ", ".join(state.terms.players)
        raise NotFound(f"{state.rules.name(power)} is not in this game. Its powers are {players}.")
    return power
