"""Checks how deadlines moved, and the unforced rounds that closed before everyone had filed."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from ledger.audit.findings import Fault
from ledger.audit.saved_mail import Arrival
from ledger.engine import rounds
from ledger.engine.status import everyone_has_filed
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.reading.disputes import unanswered
from ledger.util.deadlines import spell_instant

_CLOCKS_DIFFER_BY = timedelta(minutes=5)


class DeadlineCheck:
    def __init__(self) -> None:
        self._deadlines: dict[int, datetime] = {}
        """By the event that ended a round, a hold or a vote because its time was up."""
        self._holds: list[ev.DisputeRaised] = []
        self._given_back: list[tuple[int, ev.Outage, timedelta]] = []

    def take(self, state: State, event: ev.Event) -> None:
        """An event between rounds, before it is applied."""
        match event:
            case ev.DeadlineMoved():
                self._check_move(state, event)
            case ev.DisputeRaised(until=until) if until:
                self._holds.append(event)
            case ev.RulingMade():
                self._holds = unanswered(self._holds, event.answers)
            case ev.HoldLapsed():
                ends = [event.at, *(dispute.until for dispute in self._holds)]
                self._deadlines[event.seq] = max(map(datetime.fromisoformat, ends))
            case ev.ProposalSettled():
                proposal = state.public.round.proposals.get(event.proposal)
                if proposal and proposal.until and not proposal.votes:
                    self._deadlines[event.seq] = datetime.fromisoformat(proposal.until)
            case ev.RoundOpened():
                self._holds = []
            case ev.PacketsLocked(forced=False) | ev.RoundClosed(forced=False):
                self._check_closing(state, event)

    def _check_move(self, state: State, event: ev.DeadlineMoved) -> None:
        old, outage = state.public.round.deadline, event.outage
        if not (old and event.deadline):
            if outage:
                raise Fault("procedure", "It gives time back, with no deadline.", event, "one")
            return
        moved = datetime.fromisoformat(event.deadline) - datetime.fromisoformat(old)
        if moved < timedelta() and (outage or state.terms.host):
            raise Fault("procedure", "It brings the deadline forward.", event.deadline, old)
        if outage and not event.paused:
            self._given_back.append((event.seq, outage, moved))

    def time_given_back(self) -> Iterator[str]:
        for seq, outage, moved in self._given_back:
            what = "the server was down" if outage.cause == "server" else "mail was held up"
            yield f"e{seq} put the deadline back by {moved}, because {what}."

    def _check_closing(self, state: State, event: ev.Event) -> None:
        wait = state.public.round
        is_set_up = not (wait.first_stage or wait.asked)
        if is_set_up or wait.beacon_round or wait.frozen or everyone_has_filed(state):
            return
        if deadline := rounds.running_deadline(state):
            self._deadlines[event.seq] = deadline
        elif state.terms.host:
            problem = "The host plays, and closed the round early without the others' votes."
            raise Fault("votes", problem, event, "every packet, a deadline or a carried proposal")

    def early_closings(self, arrivals: Sequence[Arrival], zone: str) -> Iterator[str]:
        for seq, deadline in self._deadlines.items():
            told = min((mail.at for mail in arrivals if mail.length >= seq), default=deadline)
            if told < deadline - _CLOCKS_DIFFER_BY:
                due, earlier = (spell_instant(at.isoformat(), zone) for at in (deadline, told))
                yield (
                    f"e{seq} closed a round, or ended a hold or a vote, as if it were {due},"
                    f" but your mail tells of it earlier, on {earlier}."
                    " The game master's clock was fast."
                )
