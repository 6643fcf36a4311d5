"""Checks a game whose host plays: each ruling, rewind and forced round is one that was agreed."""

from collections import deque
from datetime import UTC, datetime

from msgspec.structs import replace

from ledger.audit.findings import Fault, differing_fields, require
from ledger.engine import seating, voting
from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.service.clock.objections import timed_proposals
from ledger.service.rulings.actions import apply_ruling
from ledger.service.rulings.amendments import from_stored_proposal, names_a_file
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.errors import LedgerError

HOSTING = (
    ev.ProposalMade,
    ev.VoteCast,
    ev.ProposalSettled,
    ev.ProposalExtended,
    ev.ProposalLapsed,
    ev.GameUnsealed,
)
_REPEATABLE = ("give", "take", "count", "price", "control", "officer", "fortuna", "set", "result")
"""The rulings whose effects follow from their words and the position alone."""


class ProposalCheck:
    def __init__(self, view: str) -> None:
        self.unsealed: ev.GameUnsealed | None = None
        self.carried = 0
        self._view = view
        self._made: dict[int, ev.ProposalMade] = {}
        self._openings: dict[int, int] = {}
        """For each moment that a rewind could go back to, the event that opened its round."""
        self._agreed: ev.ProposalMade | None = None
        self._effects: deque[ev.Event] | None = None
        self._last_rewind = 0
        self._seated: dict[str, tuple[bool, str]] = {}
        self._is_restating = False
        self._invited: set[str] = set()

    def take(self, state: State, event: ev.Event) -> None:
        """An event between rounds, before it is applied."""
        if not state.terms.host:
            if isinstance(event, HOSTING):
                raise Fault("votes", "The host of this game does not play.", event, "no such event")
            return
        self._check_effect(event)
        if isinstance(event, ev.ProposalLapsed):  # It may precede a closing that was agreed.
            proposal = state.public.round.proposals.get(event.proposal)
            require(
                "votes", "No such proposal is open.", event.action, proposal and proposal.action
            )
            return
        if isinstance(event, ev.RoundClosed | ev.Rewound):
            self._openings[event.seq - 1] = state.public.round.seq
        agreed, self._agreed = self._agreed, None
        if agreed or self._needs_votes(event):
            self._check_agreed(state, event, agreed)
        if isinstance(event, ev.RulingMade):
            self._is_restating = not agreed
        self._follow(state, event)

    def _follow(self, state: State, event: ev.Event) -> None:
        match event:
            case ev.ProposalMade():
                problem = "It does not name the players who have a vote."
                require("votes", problem, event.voters, voting.voters(state))
                _check_silence(state, event)
                self._made[event.seq] = event
            case ev.InvitationUsed():
                if event.power not in self._invited:
                    raise Fault("votes", "Nobody agreed to it.", event, "a carried proposal")
                self._invited.remove(event.power)
            case ev.VoteCast():
                proposal = state.public.round.proposals.get(event.proposal)
                if not proposal or event.power not in proposal.voters:
                    raise Fault("votes", "It is no vote on an open proposal.", event, "a voter's")
            case ev.ProposalExtended():
                _check_extension(state, event)
            case ev.ProposalSettled():
                self._check_count(state, event)
            case ev.GameUnsealed():
                self.unsealed = self.unsealed or event
            case ev.Rewound():
                self._last_rewind = event.seq
            case ev.PlayerReplaced():
                seated = event.bot, event.level
                if self._is_restating and not isinstance(event, ev.SeatDeclined):
                    problem = "It changes a player, and nobody agreed to that."
                    require("votes", problem, seated, self._seated.get(event.power))
                self._seated[event.power] = seated

    def _needs_votes(self, event: ev.Event) -> bool:
        if isinstance(event, ev.RulingMade):
            # After a rewind, the changes of player that it voided are made again.
            return not (event.rule == "ruling.players" and 0 < self._last_rewind == event.cause)
        return isinstance(event, ev.Rewound) or _is_forced(event)

    def _check_count(self, state: State, event: ev.ProposalSettled) -> None:
        if not (proposal := state.public.round.proposals.get(event.proposal)):
            raise Fault("votes", "It settles no open proposal.", event, "an open one")
        found = event.outcome != "rejected", event.agreed, event.action
        due = voting.result(proposal, time_is_up=True), voting.ayes(proposal), proposal.action
        require("votes", "It does not follow from the votes.", found, due)
        if event.outcome == "carried":
            self._agreed = self._made[event.proposal]
            self.carried += 1
            match self._agreed.words:
                case ("relink", power) | ("replace", power, seating.PERSON):
                    self._invited.add(power)

    def _check_agreed(self, state: State, event: ev.Event, agreed: ev.ProposalMade | None) -> None:
        if agreed is None:
            problem = "The host plays, and did this without the other players' votes."
            raise Fault("votes", problem, event, "a carried proposal before it")
        if isinstance(event, ev.RulingMade):
            is_ruling = agreed.kind == "ruling"
            matches = (
                is_ruling and voting.ruling_in_full(event.action, agreed.words) == agreed.action
            )
        elif isinstance(event, ev.Rewound):
            words = f"e{self._openings.get(event.to)}", event.mode
            matches = (agreed.kind, agreed.words) == ("rewind", words)
        else:  # The deadline may have passed during the vote, so it need not be marked as forced.
            matches = agreed.kind == "force" and isinstance(
                event, ev.RoundClosed | ev.PacketsLocked
            )
        if not matches:
            raise Fault("votes", f"It is not what e{agreed.seq} proposed.", event, agreed.action)
        if agreed.kind == "ruling" and agreed.words[0] in _REPEATABLE and self._view == REFEREE:
            self._effects = deque(_ruling_events(state, agreed)[1:])

    def _check_effect(self, event: ev.Event) -> None:
        """An announcement leaves out secret amounts, so the effects are worked out again."""
        if self._effects is None:
            return
        due = self._effects.popleft() if self._effects else None
        is_effect = event.rule.startswith("ruling.") and not isinstance(event, HOSTING)
        if isinstance(due, ev.RulesChanged) and isinstance(event, ev.RulesChanged):
            due = replace(due, market=event.market)  # `check_announcement` judges that.
        if due is None and not is_effect:
            self._effects = None
        elif event != due:
            problem = "It is not what the ruling that was agreed would do."
            raise Fault("votes", problem, *differing_fields(event, due))


def _check_silence(state: State, made: ev.ProposalMade) -> None:
    """Earlier releases named no silent voter, and so counted everyone."""
    if made.silent or made.until:
        silent = voting.silent_voter(state, made.words)
        due = silent, voting.needs_time_to_object(state, silent)
        problem = "It does not wait for a vote that it needs."
        require("votes", problem, (made.silent, bool(made.until)), due)


def _check_extension(state: State, event: ev.ProposalExtended) -> None:
    until = datetime.fromisoformat(event.until)
    earlier = [(each.seq, each.action) for each, end in timed_proposals(state) if end < until]
    if (event.proposal, event.action) not in earlier:
        raise Fault("votes", "It adds no time to an open proposal.", event, "a later time")


def _is_forced(event: ev.Event) -> bool:
    return isinstance(event, ev.RoundClosed | ev.PacketsLocked) and event.forced


def _ruling_events(state: State, agreed: ev.ProposalMade) -> list[ev.Event]:
    if agreed.words[0] == "set" and names_a_file(agreed.words[1:]):
        raise Fault("votes", "Its proposal names a file.", agreed.words, "the changes themselves")
    any_time = datetime.fromtimestamp(0, UTC)
    recorder = RulingRecorder("", state.copy(), b"", any_time, agreed.reason, agreed.answers)
    recorder.limited = False
    try:
        apply_ruling(recorder, from_stored_proposal(agreed.words))
    except LedgerError as error:
        raise Fault("votes", "The ruling cannot be made.", str(error), "a sound ruling") from None
    return recorder.events
