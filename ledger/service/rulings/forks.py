"""A what-if game, from the position at the start of a round of another."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ledger.crypto.keys import Secrets
from ledger.engine.new_game import (
    BOT,
    DEFAULT_LEVEL,
    GameSetup,
    bot_level,
    check_action_pace,
    check_name,
)
from ledger.game.state import REFEREE, State
from ledger.game.track import recovered_space
from ledger.service.bot_filing import BotFiler
from ledger.service.creation import start_game
from ledger.service.reading.moments import find_player, seq_at, turn_and_stage
from ledger.service.rulings.round_starts import find_round
from ledger.store.store import Store
from ledger.util.errors import LedgerError


class Fork(Struct, kw_only=True):
    game: str
    parent: str
    turn: int
    stage: int
    """The first that will be played."""
    bots: tuple[str, ...]
    keys: dict[str, str]
    warnings: list[str] = []


def fork(
    ledger: BotFiler,
    game: str,
    name: str,
    at: str | int | None = None,
    *,
    bots: Iterable[str] | None = None,
    turns: int | None = None,
    dice: Literal["sealed", "table"] | None = None,
) -> Fork:
    """By default from the open round, with the parent's bots.

    Each of `bots` is a power, `all` or `none`, perhaps with a level: `usa:hard`.
    """
    store = ledger.store
    with store.reading():
        game = store.find_game(game)
        ledger.effective_viewer(game, REFEREE)  # A fork starts with every power's secrets.
        position, warnings = _position(store, game, at)
    made = fork_from(ledger, game, name, position, bots=bots, turns=turns, dice=dice)
    return replace(made, warnings=warnings)


def fork_from(
    ledger: BotFiler,
    game: str,
    name: str,
    position: State,
    *,
    bots: Iterable[str] | None = None,
    turns: int | None = None,
    dice: Literal["sealed", "table"] | None = None,
) -> Fork:
    public = position.public
    turn, stage = next_to_play(position)
    limit = position.terms.turn_limit if turns is None else turns
    if not turn <= limit <= 10_000:
        raise LedgerError(f"The fork starts at turn {turn}: give --turns from {turn} to 10,000.")
    for seat in public.seats.values():
        seat.resigned, seat.misses = False, 0
    if public.ending and stage == 1 and position.rules.market.recovery_percent:
        # The game ended before its prices could recover.
        public.market = {r: recovered_space(position.rules, n) for r, n in public.market.items()}
    dice = dice or ("table" if position.terms.dice == "table" else "sealed")
    terms = replace(position.terms, turn_limit=limit, dice=dice, beacon=None, host="")
    terms = replace(terms, deadline="", seeded=False, parent=f"{game}@e{position.seq}")
    seated, addresses = _bots(position, bots), dict.fromkeys(terms.players)
    if terms.pace == "action":
        check_action_pace(terms, seated)
    setup = GameSetup(check_name(name), terms, position.rules, addresses, seated, position)
    keys = start_game(ledger, setup, Secrets.fresh()).keys
    return Fork(
        game=name,
        parent=terms.parent,
        turn=turn,
        stage=stage,
        bots=setup.bots,
        keys=keys,
    )


def next_to_play(position: State) -> tuple[int, int]:
    """The turn and the stage. At the action pace, a stage may be open."""
    public = position.public
    if public.stage_seq:
        return public.turn, public.stage
    return public.turn + public.stage // 7, public.stage % 7 + 1


def _position(store: Store, game: str, at: str | int | None) -> tuple[State, list[str]]:
    moment = turn_and_stage(str(at))
    if (
        moment
        and moment[1]
        and (opened := store.find(game, "StageOpened", turn=moment[0], stage=moment[1]))
    ):
        return _before_stage(store, game, opened[0]), []
    state = store.state(game, None if at is None else find_round(store, game, at).last)
    if state.terms.pace == "action" and at == "start":  # Its first lines may be rulings.
        state = store.state(game, seq_at(store, game, at))
    public = state.public
    if not public.turn:
        raise LedgerError("A fork starts after the set-up, from turn 1 on.")
    if public.ending and (public.stage != 7 or public.ending.how != "detente"):
        raise LedgerError(f"{game} is over. Name one of its rounds with --at.")
    if not public.stage_seq or state.terms.pace == "action":
        return state, []
    warning = f"A question stopped Stage {public.stage}, so the fork starts where that stage began."
    return _before_stage(store, game, public.stage_seq), [warning]


def _before_stage(store: Store, game: str, opened: int) -> State:
    state = store.state(game, opened - 1)
    state.public.stage = store.event(game, opened).stage - 1
    return state


def _bots(position: State, named: Iterable[str] | None) -> dict[str, str]:
    """The level of each. Where none is named, a bot keeps the one that it had."""
    seats, levels = position.public.seats, position.bot_levels()
    if named is None:
        return levels
    chosen: dict[str, str] = {}
    for name, colon, level in (entry.lower().partition(":") for entry in named):
        if (name := name.strip()) not in ("none", ""):
            asked = bot_level(f"{BOT}:{level}") if colon else ""
            for power in seats if name == "all" else [find_player(position, name)]:
                chosen[power] = asked or levels.get(power, DEFAULT_LEVEL)
    return {power: chosen[power] for power in seats if power in chosen}
