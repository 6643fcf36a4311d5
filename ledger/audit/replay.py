"""Following a game event by event, and playing each round again where its secret is known."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from msgspec.structs import replace

from ledger.audit.checks import accounting, packets
from ledger.audit.checks.absences import AbsenceCheck
from ledger.audit.checks.appeals import check_appeal
from ledger.audit.checks.beacon import BeaconCheck
from ledger.audit.checks.deadlines import DeadlineCheck
from ledger.audit.checks.deals import DealCheck
from ledger.audit.checks.dice import RoundDice, revealed_value
from ledger.audit.checks.procedure import Procedure, check_announcement
from ledger.audit.checks.proposals import ProposalCheck
from ledger.audit.checks.receipts import ReceiptCheck, SavedReceipt
from ledger.audit.findings import Fault, differing_fields, require
from ledger.audit.prescan import Prescan
from ledger.crypto import dice
from ledger.engine import rounds
from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from ledger.game.state import REFEREE, State
from ledger.rules.endings import ending
from ledger.rules.revisions import KNOWN_REVISIONS, earliest_revision
from ledger.rules.table import Diverged
from ledger.service.reading.sight import Sight


@dataclass
class ReplayState:
    """The part of a replay that a rewind restores."""

    state: State
    step: str = ""
    before_stage: State | None = None
    """The state before a stage that a question stops. It is never changed."""
    stage_events: list[ev.Event] = field(default_factory=list)

    def copy(self) -> "ReplayState":
        return ReplayState(self.state.copy(), self.step, self.before_stage, [*self.stage_events])


class Replay:
    def __init__(
        self,
        created: ev.GameCreated,
        sight: Sight,
        prescan: Prescan,
        secret: bytes | None,
        receipts: Mapping[str, SavedReceipt],
    ):
        self.created, self.sight, self.secret = created, sight, secret
        self.view = view = sight.of_play
        self.now = ReplayState(begin(created).view(view))
        self.procedure = Procedure()
        self.beacon = BeaconCheck(created.terms)
        self.deadlines = DeadlineCheck()
        self.absences = AbsenceCheck()
        self.deals = DealCheck()
        self.proposals = ProposalCheck(view)
        self.receipts = ReceiptCheck(receipts)
        self.counts: Counter[str] = Counter()
        self.closings: dict[int, list[ev.RoundClosed]] = defaultdict(list)
        """By the revision that each states."""
        self.unproved: list[ev.PacketCommitted] = []
        """The commitments that cannot be checked, since press is left out of their packets."""
        self._redacted = 0
        self._prescan = prescan
        self._saved: dict[int, ReplayState] = {}
        self._before: ev.Event | None = created
        self._dice: RoundDice | None = None
        self._expected: deque[ev.Event] | None = None
        """The events that the rules give for the current round, less those matched so far."""
        self._asked: str | None = None
        self._revision = max(created.revision, earliest_revision(created.terms))

    def skip(self, seq: int) -> None:
        """Pass over a withheld event. If it changed a finished game, the replay will differ."""
        self._expect_commitment(None)
        check_appeal(self.now.state, None, self._before)
        self.procedure.check_withheld(self.sight.is_over)
        self.counts["withheld"] += 1
        self.now.state.seq, self._before = seq, None

    def take_redacted(self, copy: ev.Event) -> None:
        """Play on from the copy of a withheld packet, which only its commitment can prove."""
        packets.check_redacted(copy, self.sight, self.created)
        self._redacted = copy.seq
        self.take(copy)

    def take(self, event: ev.Event) -> None:
        self._expect_commitment(event)
        self.procedure.check(self.now.state, event)
        if self.procedure.phase == "playing":
            self._check_play(event)
        else:
            self._check_between_rounds(event)
        accounting.check_entries(self.now.state, event)
        self.deals.take(self.now.state, event)
        self._apply(event)
        accounting.check_balances(self.now.state, event)
        self.counts["transfers"] += len(event.transfers)
        self.procedure.step(self.now.state, event)
        if isinstance(event, ev.RoundClosed):
            self._begin_play(event)
        self._before = event

    def finish(self) -> None:
        self._expect_commitment(None)
        check_appeal(self.now.state, None, self._before)
        self.procedure.check_end()
        self.receipts.finish(self.now.state)

    def _apply(self, event: ev.Event) -> None:
        now = self.now
        if self.secret is not None and event.seq in self._prescan.interrupted:
            now.before_stage, now.stage_events = now.state.copy(), []
        elif isinstance(event, ev.StageClosed):
            now.before_stage, now.stage_events = None, []
        if now.before_stage:
            now.stage_events.append(event)
        if event.heads_step:
            now.step = event.step
        evolve(now.state, event)

    def _expect_commitment(self, event: ev.Event | None) -> None:
        before = self._before
        if isinstance(before, packets.Filed) and not isinstance(event, ev.PacketCommitted):
            problem = "A packet has no public commitment after it."
            raise Fault("packets", problem, event or "", "a PacketCommitted", at=before.seq)

    def _check_between_rounds(self, event: ev.Event) -> None:
        state = self.now.state
        check_appeal(state, event, self._before)
        for check in (self.beacon, self.deadlines, self.absences, self.proposals, self.receipts):
            check.take(state, event)
        match event:
            case ev.PositionSet():
                self.counts["position"] += 1
            case ev.RoundOpened():
                self._check_opening(event)
            case ev.PacketFiled() | ev.AnswerFiled():
                self._check_packet(event)
            case ev.PacketCommitted():
                self._check_commitment(event)
            case ev.RoundClosed():
                self._check_closing(event)
            case ev.RulingMade() if state.terms.pace == "action":
                self._save_for_rewind(event)
            case ev.RulesChanged():
                check_announcement(state, event)
            case ev.GameEnded() if self.view == REFEREE:
                self._check_score(event)
            case ev.Rewound():
                self._rewind(event)
            case ev.SecretRevealed() if not revealed_value(self.created.secret_hash, event.secret):
                expected = f"the secret whose SHA-256 is {self.created.secret_hash}"
                raise Fault("seeds", "It is not the secret of e1.", event.secret, expected)

    def _check_opening(self, event: ev.RoundOpened) -> None:
        if self.secret is not None:
            due = dice.digest(dice.round_seed(self.secret, "public", event.seq))
            require(
                "seeds", "The round's seed does not follow from the secret.", event.seed_hash, due
            )
        if self._asked is not None:
            require("rules", "The round waits for the wrong answer.", event.asked, self._asked)
        self._asked = None

    def _check_packet(self, event: packets.Filed) -> None:
        state = self.now.state
        packets.check_filing(state, event, self.secret)
        if state.public.round.seq in self._prescan.unknown_revision:
            return
        if difference := packets.parse_mismatch(state, event):
            raise Fault("packets", "The stored orders are not what the text says.", *difference)
        self.counts["packets"] += 1

    def _check_commitment(self, event: ev.PacketCommitted) -> None:
        is_redacted = self._redacted == event.seq - 1
        if not packets.check_commitment(
            self.now.state, event, self._before, self.view, is_redacted
        ):
            self.unproved.append(event)

    def _check_closing(self, event: ev.RoundClosed) -> None:
        due = rounds.closing(self.now.state)
        due = replace(event, commitments=due.commitments, missed=due.missed)
        if event != due:
            powers = sorted(
                {power for power, _ in event.commitments.items() ^ due.commitments.items()}
            )
            whose = f" (see {', '.join(powers)!a})" if powers else ""
            problem = f"The round is not closed on the packets that were filed{whose}."
            raise Fault("packets", problem, *differing_fields(event, due))
        self._check_revision(event)
        self._save_for_rewind(event)
        self.counts["forced"] += event.forced
        state, before = self.now.state, self._before
        if state.terms.pace == "action" and state.public.turn and before:
            require("procedure", "The round has no line to play.", before.type, "LineEntered")

    def _save_for_rewind(self, event: ev.Event) -> None:
        if event.seq - 1 in self._prescan.rewinds:
            self._saved[event.seq - 1] = self.now.copy()

    def _check_revision(self, event: ev.RoundClosed) -> None:
        self.closings[event.revision].append(event)
        if event.revision not in KNOWN_REVISIONS:
            return
        if event.revision < self._revision:
            problem = "The round goes back to an earlier revision of the rules."
            raise Fault("rules", problem, event.revision, f"{self._revision} or later")
        self._revision = event.revision

    def _check_score(self, event: ev.GameEnded) -> None:
        if all(revision in KNOWN_REVISIONS for revision in self.closings):
            due = ending(self.now.state, "ruling").ending
            require("rules", "The final score is not the position's.", event.ending, due)

    def _rewind(self, event: ev.Rewound) -> None:
        wait = self.now.state.public.round
        is_reopenable = wait.frozen or (wait.beacon_round and event.mode == "reopen")
        if event.to == event.seq - 1 and is_reopenable:
            return  # It reopens a round that was locked or was to be run again, and voids nothing.
        if event.to not in self._saved:
            problem = "It goes back to a moment at which no round closed."
            raise Fault("procedure", problem, f"e{event.to}", "the event before a RoundClosed")
        is_last = self._prescan.rewinds[event.to] == event.seq
        self.now = self._saved.pop(event.to) if is_last else self._saved[event.to].copy()

    def _begin_play(self, closed: ev.RoundClosed) -> None:
        now, wait = self.now, self.now.state.public.round
        self._dice = RoundDice(
            now.state, closed, self._prescan.seeds.get(wait.seq, ""), self.secret
        )
        self.counts["rounds"] += 1
        if not wait.asked:
            now.step = ""
        if self.secret is None or closed.revision not in KNOWN_REVISIONS:
            return
        # A resumed round reads `state` and plays on `earlier`, so one copy serves either way.
        earlier = (now.before_stage.copy(), now.stage_events) if now.before_stage else None
        state = now.state if earlier else now.state.copy()
        try:
            played = rounds.adjudicate(state, self.secret, closed, earlier)
        except Diverged as error:
            _differs(error.recorded, error.computed)
        except Exception as error:  # A forged position can make the rules raise anything.
            problem = "The rules cannot play this round."
            raise Fault("rules", problem, repr(error), "a playable position") from None
        self._expected, self._asked = deque(played.events), played.asked

    def _check_play(self, event: ev.Event) -> None:
        if isinstance(event, ev.DiceRolled | ev.CardDrawn) and self._dice:
            outcome = self._dice.check(event, self.now.step)
            self.counts[outcome] += len(event.dice) if isinstance(event, ev.DiceRolled) else 1
        if isinstance(event, ev.SeedRevealed):
            self._end_play(event)
        elif self._expected is not None:
            due = self._expected.popleft() if self._expected else None
            if event != due:
                _differs(event, due)

    def _end_play(self, event: ev.SeedRevealed) -> None:
        if self._expected:
            _differs(event, self._expected[0])
        self.counts["adjudicated"] += self._expected is not None
        self._expected = None
        wait = self.now.state.public.round
        require("seeds", "It reveals the seed of another round.", event.round, wait.seq)
        if not revealed_value(wait.seed_hash, event.seed):
            problem = f"It is not the seed that e{wait.seq} committed to."
            raise Fault("seeds", problem, event.seed, f"the seed whose SHA-256 is {wait.seed_hash}")


def _differs(found: ev.Event, due: ev.Event | None) -> NoReturn:
    problem = "The rules give another outcome from these orders and dice."
    raise Fault("rules", problem, *differing_fields(found, due), at=found.seq)
