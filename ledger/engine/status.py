"""What a game is waiting for, and its deadline."""

from datetime import datetime

from msgspec import Struct

from ledger.crypto.beacon import published_at
from ledger.engine.absences import silent
from ledger.engine.voting import open_proposals
from ledger.game.state import Absence, Ending, Proposal, Question, State
from ledger.util.deadlines import zone_of


class BeaconWait(Struct, frozen=True):
    """The value that a locked round waits for."""

    round: int
    due_at: str
    fetched: bool = False
    problem: str = ""
    """What went wrong when the relay was last asked."""


class Status(Struct, frozen=True, kw_only=True):
    game: str
    turn: int
    stage: int
    """The stage that will be played next, or that a question has stopped."""
    turn_limit: int
    players: tuple[str, ...]
    events: int
    round: int
    """The event that opened the round."""
    waiting_for: list[str]
    filed: list[str]
    holding: list[str]
    """Who has asked for the round to run to its deadline. `referee` stands for a dispute."""
    absent: list[str]
    question: Question | None
    asked: str = ""
    """Whom a question waits for. That is public, though the question is not."""
    deadline: str
    paused: bool
    ending: Ending | None
    rerun: bool = False
    """The round was rewound to be run again, and takes no packets."""
    filed_ahead: list[str] = []
    """Their packets came in an earlier turn. Those stand, but never make a round resolve early."""
    dice: str = "sealed"
    beacon: BeaconWait | None = None
    host: str = ""
    """The power that the host plays, if any."""
    unsealed: bool = False
    proposals: list[Proposal] = []
    held_until: str = ""
    """When a dispute stops holding the round."""
    deadline_moved: str = ""
    """Why the deadline of this round was last moved, or the game paused."""
    zone: str = "UTC"
    """In which the game's times are given first."""
    away: dict[str, Absence] = {}
    silent: list[str] = []
    """They keep missing deadlines, so the organiser may choose for them as if they were away."""
    pace: str = "turn"
    stage_is_open: bool = False
    all_filed: bool = False
    """The round need not wait for its deadline."""


def everyone_has_filed(state: State) -> bool:
    """Whether the round may resolve before its deadline."""
    wait, seats = state.public.round, state.public.seats
    people = [power for power in state.playing() if not seats[power].bot]
    # Bots must not race through a game whose players are all away.
    present = (power for power in people if not seats[power].has_bot)
    attended = bool(wait.asked) or not people or any(power in wait.filed for power in present)
    return attended and not (state.waiting_for() or wait.holding or wait.paused)


def filed_ahead(state: State) -> list[str]:
    return [power for power in state.waiting_for() if power in state.public.round.ahead]


def missing(state: State) -> list[str]:
    """Those from whom the round has nothing yet."""
    return [power for power in state.waiting_for() if power not in state.public.round.ahead]


def beacon_due(state: State) -> datetime | None:
    """When the value that a locked round needs is published."""
    chain, number = state.terms.beacon, state.public.round.beacon_round
    return published_at(chain, number) if chain and number and not state.public.ending else None


def status_of(game: str, state: State) -> Status:
    public, wait = state.public, state.public.round
    over, due = public.ending is not None, beacon_due(state)
    fetched = bool(wait.beacon_signature)
    return Status(
        game=game,
        turn=public.turn,
        stage=public.stage if over else wait.first_stage,
        turn_limit=state.terms.turn_limit,
        players=state.terms.players,
        events=state.seq,
        round=wait.seq,
        waiting_for=missing(state),
        filed=[] if over else list(wait.filed),
        holding=[] if over else list(wait.holding),
        absent=[power for power in state.playing() if state.is_absent(power)],
        question=state.open_question(),
        asked="" if over else wait.asked,
        deadline="" if over else wait.deadline,
        paused=wait.paused and not over,
        ending=public.ending,
        rerun=wait.frozen and not over,
        filed_ahead=filed_ahead(state),
        dice=state.terms.dice,
        beacon=BeaconWait(wait.beacon_round, due.isoformat(), fetched) if due else None,
        host=state.terms.host,
        pace=state.terms.pace,
        stage_is_open=bool(public.stage_seq),
        zone=zone_of(state.terms.deadline),
        away=state.absences(),
        silent=silent(state),
        all_filed=not over and bool(wait.filed) and everyone_has_filed(state),
        proposals=list(open_proposals(state).values()),
    )
