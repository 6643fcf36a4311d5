"""Checks the order of events. Every viewer can do this, because it needs no secret.

A round opens, waits while packets and rulings are recorded, closes, is played, and reveals
its seed. Then the next one opens, or the game's secret is revealed. Only appeals follow that.
"""

from typing import Literal, get_args

from ledger.audit.checks.absences import ABSENCES
from ledger.audit.checks.appeals import AFTER_THE_END
from ledger.audit.checks.proposals import HOSTING
from ledger.audit.findings import Fault, require
from ledger.engine.seating import may_decline
from ledger.game import events as ev
from ledger.game.rulebook import changed_settings
from ledger.game.state import State
from ledger.game.track import markers_on
from ledger.rules.table import only
from ledger.rules.turn import ALL_STAGES

Phase = Literal[
    "created", "position", "waiting", "playing", "played", "reopening", "ending", "over"
]
Kinds = tuple[type[ev.Event], ...]

_WHILE_WAITING: Kinds = (
    ev.PacketFiled,
    ev.AnswerFiled,
    ev.PacketCommitted,
    ev.WaitRequested,
    ev.PressSent,
    ev.DisputeRaised,
    ev.HoldLapsed,
    ev.CorrectionAwaited,
    ev.DeadlineMoved,
    ev.KeyReissued,
    ev.InvitationUsed,
    ev.SeatDeclined,
    ev.RulingMade,
    ev.Rewound,
    ev.WhatIfAttached,
    ev.PacketsLocked,
    ev.BeaconPublished,
    ev.LineEntered,
    ev.ChanceShown,
    *HOSTING,
    *ABSENCES,
    ev.RoundClosed,
)
_ONLY_BY_RULING: Kinds = (
    ev.HoldingsAdjusted,
    ev.RulesChanged,
    ev.FortunaEntered,
    ev.PlayerReplaced,
    ev.ResultAmended,
)
_EFFECTS: dict[str, Kinds] = {
    "ruling.holdings": (
        ev.HoldingsAdjusted,
        ev.HoldingsChanged,
        ev.ControlChanged,
        ev.LoadChanged,
        ev.FalloutOccupied,
        ev.MarketReset,
    ),
    "ruling.officers": (ev.OfficerRated, ev.OfficerKilled, ev.OfficerReturned),
    "ruling.fortuna": (ev.FortunaEntered,),
    "ruling.rules": (ev.RulesChanged,),
    "ruling.players": (ev.PlayerReplaced,),
    "ruling.ending": (ev.GameEnded,),
    "ruling.result": (ev.ResultAmended,),
}
"""The events that each kind of ruling may cause, so that none can hide another kind of change."""
_NEVER_IN_PLAY = frozenset(
    (
        *_WHILE_WAITING,
        *_ONLY_BY_RULING,
        ev.GameCreated,
        ev.PositionSet,
        ev.SecretsSet,
        ev.RoundOpened,
        ev.SecretRevealed,
        ev.Withheld,
    )
)
_ALLOWED: dict[Phase, Kinds] = {
    "created": (ev.RoundOpened, ev.PositionSet),
    "position": (ev.SecretsSet, ev.HoldingsChanged, ev.TallyNoted, ev.RoundOpened),
    "waiting": (*_WHILE_WAITING, *get_args(ev.Negotiation)),
    "played": (ev.RoundOpened,),
    "reopening": (ev.AbsencesKept, ev.RoundOpened),
    "ending": (ev.StageClosed, ev.TurnEnded, ev.SecretRevealed),
    "over": AFTER_THE_END,
}
_MAY_TRANSFER: Kinds = (ev.PositionSet, ev.SecretsSet, ev.HoldingsChanged, ev.HoldingsAdjusted)


class Procedure:
    def __init__(self) -> None:
        self.phase: Phase = "created"
        self.corrections: list[tuple[ev.RulingMade | ev.Rewound, list[str]]] = []
        """Each with the types of its effects."""
        self._ruling: ev.RulingMade | None = None
        """The one whose effects are being recorded."""

    def check(self, state: State, event: ev.Event) -> None:
        """Before the event is applied."""
        if not 0 <= event.cause < event.seq:
            raise Fault(
                "procedure", "Its cause is no earlier event.", event.cause, "an earlier one"
            )
        if self.phase == "playing" and not isinstance(event, ev.SeedRevealed):
            if type(event) in _NEVER_IN_PLAY:
                raise Fault("procedure", "It stands inside a round.", event, "an event of play")
            return
        if self.phase in ("waiting", "over") and not isinstance(event, _ALLOWED[self.phase]):
            self._check_effect(event)
        elif self.phase != "playing" and not isinstance(event, _ALLOWED[self.phase]):
            kinds = " or ".join(kind.__name__ for kind in _ALLOWED[self.phase])
            raise Fault("procedure", "It stands outside any round.", event, kinds)
        else:
            self._ruling = event if isinstance(event, ev.RulingMade) else None
        _check_audience(event)
        self._check_form(state, event)
        if isinstance(event, ev.RulingMade | ev.Rewound):
            self.corrections.append((event, []))

    def _check_effect(self, event: ev.Event) -> None:
        ruling = self._ruling
        if self.phase == "over" and not isinstance(event, ev.ResultAmended):
            raise Fault("procedure", "It stands outside any round.", event, "an appeal")
        if (
            not ruling
            or event.cause < ruling.seq
            or type(event) not in _EFFECTS.get(ruling.rule, ())
        ):
            problem = "It changes the game between rounds, and no public ruling calls for it."
            raise Fault("procedure", problem, event, "a packet, press, or the effect of a ruling")
        self.corrections[-1][1].append(event.type)

    def _check_form(self, state: State, event: ev.Event) -> None:
        if event.transfers and not isinstance(event, _MAY_TRANSFER):
            raise Fault("books", f"A {event.type} moves nothing.", event.transfers, "no transfers")
        if isinstance(event, ev.RulingMade | ev.Rewound) and not event.reason.strip():
            raise Fault("procedure", "The game master gives no reason.", event, "a reason")
        if isinstance(event, ev.SeatDeclined) and not (
            event.bot and may_decline(state, event.power)
        ):
            raise Fault("procedure", "It is no new rematch that is declined.", event, "a ruling")
        _check_pace(state, event)
        if isinstance(event, ev.RoundOpened):
            found = event.turn, event.stage, event.first_stage, bool(event.asked)
            names = "turn", "stage", "first_stage", "asked"
            facts = (dict(zip(names, values, strict=True)) for values in (found, self._next(state)))
            require("procedure", "It does not open the round that is due.", *facts)
        elif not isinstance(event, ev.PositionSet | ev.Rewound):
            now = state.public.turn, state.public.stage
            require("procedure", "Its turn and stage are wrong.", (event.turn, event.stage), now)

    def _next(self, state: State) -> tuple[int, int, int, bool]:
        public = state.public
        if self.phase in ("created", "reopening"):
            first_stage = public.round.first_stage if self.phase == "reopening" else 0
            return public.turn, public.stage, first_stage, bool(public.round.asked)
        if public.stage_seq:
            return public.turn, public.stage, public.stage, state.terms.pace != "action"
        if public.stage == ALL_STAGES[-1] or not public.turn:
            return public.turn + 1, 0, 1, False
        return public.turn, public.stage, public.stage + 1, False

    def check_withheld(self, is_over: bool) -> None:
        """A finished game withholds only press, which is sent while a round waits."""
        if is_over and self.phase != "waiting":
            raise Fault("audience", "The game's end has opened it.", "a hash", "the event")
        if self.phase not in ("position", "waiting", "playing"):
            raise Fault("audience", "A public event is due here.", "a withheld one", "a public one")

    def step(self, state: State, event: ev.Event) -> None:
        """After the event is applied."""
        match event:
            case ev.PositionSet():
                self.phase = "position"
            case ev.RoundOpened():
                self.phase = "waiting"
            case ev.RoundClosed():
                self.phase = "playing"
            case ev.SeedRevealed():
                self.phase = "ending" if state.public.ending else "played"
            case ev.Rewound(mode="reopen"):
                self.phase = "reopening"
            case ev.GameEnded() if self.phase == "waiting":
                self.phase = "ending"
            case ev.SecretRevealed():
                self.phase = "over"

    def check_end(self) -> None:
        if self.phase not in ("waiting", "over"):
            problem = "The history is cut off: it ends in the middle of a command."
            raise Fault("procedure", problem, "no more events", "an open round, or the game's end")


def check_announcement(state: State, event: ev.RulesChanged) -> None:
    """Players read the list of changes, not the new rules in full."""
    for due, _ in changed_settings(state.rules, event.rules):
        if not any(change.startswith(f"{due} ") for change in event.changes):
            raise Fault("rules", "It changes a rule without saying so.", event.changes, due)
    if event.market and event.market != (markers := markers_on(event.rules, state)):
        raise Fault("rules", "It moves a price without saying so.", event.market, markers)


def _check_pace(state: State, event: ev.Event) -> None:
    """Lines and packets never meet in one game."""
    is_of_table = isinstance(event, ev.LineEntered | ev.ChanceShown)
    if isinstance(event, ev.Rewound):
        is_of_table = event.mode == "undo"
    elif not is_of_table and not isinstance(event, ev.PacketCommitted):
        return
    if is_of_table != (state.terms.pace == "action"):
        raise Fault("procedure", "It does not fit the game's pace.", event, state.terms.pace)


def _check_audience(event: ev.Event) -> None:
    """Outside play, an event's audience follows from its kind."""
    due: tuple[str, ...] | None = None
    if isinstance(event, ev.PressSent) and event.readers != ("all",):
        due = only(event.power, *event.readers)
    elif isinstance(event, ev.Negotiation):
        due = only(event.power, event.partner)
    elif isinstance(event, ev.LineEntered | ev.TallyNoted):
        due = ()
    elif isinstance(event, ev.HoldingsAdjusted):
        due = event.audience and only(event.owner)
    elif isinstance(event, ev.PacketFiled | ev.AnswerFiled | ev.SecretsSet | ev.OfficerRated):
        due = only(event.power)
    if event.audience != due:
        found, expected = ("everyone" if a is None else a for a in (event.audience, due))
        raise Fault("audience", f"This {event.type} has the wrong audience.", found, expected)
