"""Events between rounds, which come from players and the game master and not from the rules."""

from typing import Literal

from msgspec import Struct

from ledger.game.events.base import Event
from ledger.game.events.traits import Trait
from ledger.game.ruleset import Ruleset
from ledger.game.state import Ending, Line, Private, Public, Terms


class DrawnSeat(Struct, frozen=True):
    """A person who joined through a lobby, the powers that they wished for, and the one drawn."""

    name: str
    """Empty, except in games of earlier releases: an event cannot forget who someone is."""
    ranking: tuple[str, ...]
    power: str
    number: int = 0
    """Their place in the lobby, from 1."""


class GameCreated(Event, frozen=True):
    name: str
    terms: Terms
    rules: Ruleset
    secret_hash: str
    public_key: str
    bots: tuple[str, ...] = ()
    created_at: str = ""
    levels: dict[str, str] = {}
    """Each bot's level. A bot without one plays as `easy`."""
    draw: tuple[DrawnSeat, ...] = ()
    """In the sequence of picking."""
    revision: int = 0
    """Of the rules when the game began. Earlier releases did not record it."""

    traits = Trait.TOLD_APART


class PositionSet(Event, frozen=True):
    """A game starts from a given position. Its pieces and stocks come as transfers."""

    public: Public

    traits = Trait.TOLD_APART | Trait.REVALUES
    booked_to = "start"


class SecretsSet(Event, frozen=True):
    """One power's part of a starting position. Its money and cards come as transfers."""

    power: str
    private: Private

    traits = Trait.BOOKKEEPING | Trait.REVALUES
    booked_to = "start"


class RoundOpened(Event, frozen=True):
    first_stage: int
    """0 for the set-up."""
    seed_hash: str
    deadline: str = ""
    asked: str = ""
    lines: int = 0
    """At the action pace, how many the stage has had."""

    traits = Trait.BOOKKEEPING | Trait.BROAD_CAUSE


class PacketFiled(Event, frozen=True):
    power: str
    text: str
    """As the player wrote it, less its header and its private press."""
    salt: str
    turns: tuple[int, ...]
    """The turns whose packets this one replaces."""
    lines: tuple[Line, ...]
    message_id: str = ""
    """Only earlier releases stored it. It may hold the sender's address."""
    at_terminal: bool = False
    """It was entered by whoever holds the store, who knows the keys too, so its player is told."""
    channel: str = ""
    arrived_at: str = ""

    traits = Trait.BOOKKEEPING | Trait.BROAD_CAUSE


class AnswerFiled(Event, frozen=True):
    power: str
    text: str
    salt: str
    question: int
    value: str
    message_id: str = ""
    at_terminal: bool = False
    channel: str = ""
    arrived_at: str = ""


Filing = PacketFiled | AnswerFiled


class PacketCommitted(Event, frozen=True):
    """The public half of a packet or an answer."""

    power: str
    commitment: str
    turns: tuple[int, ...] = ()
    filed_at: str = ""
    by_game_master: bool = False
    """It was entered without the player's key."""

    traits = Trait.TOLD_APART


class WaitRequested(Event, frozen=True):
    power: str

    traits = Trait.BOOKKEEPING


class PressSent(Event, frozen=True):
    power: str
    to: str
    text: str
    by_game_master: bool = False
    also: tuple[str, ...] = ()
    """The readers after `to`, in a conversation among several powers."""

    traits = Trait.NOTICE

    @property
    def readers(self) -> tuple[str, ...]:
        """Powers, or only `all`."""
        return (self.to, *self.also)


class DisputeRaised(Event, frozen=True):
    power: str
    event: int
    text: str
    holds: bool = True
    """It keeps the round from resolving early, until a ruling or a `HoldLapsed`."""
    until: str = ""

    traits = Trait.NOTICE


class HoldLapsed(Event, frozen=True):
    """The time for which disputes hold the round ran out at this moment, with no ruling."""

    at: str

    traits = Trait.CONCERNS_ALL


class CorrectionAwaited(Event, frozen=True):
    """A packet was refused. Unless its player files again, the round waits this long."""

    power: str
    until: str


class Outage(Struct, frozen=True, omit_defaults=True):
    """A time in which players could not file on the `server`, or could not be told by `mail`."""

    cause: Literal["server", "mail"]
    since: str = ""
    """Empty if that is not known."""
    until: str = ""
    """Empty while it lasts."""


class DeadlineMoved(Event, frozen=True):
    deadline: str
    reason: str
    paused: bool = False
    outage: Outage | None = None
    """Set when the referee stops the clock, or gives time back, by itself."""

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL


class KeyReissued(Event, frozen=True):
    power: str
    new_address: bool = False

    traits = Trait.CONCERNS_ALL


class InvitationUsed(Event, frozen=True):
    """Someone has taken up the invitation to a seat. Its earlier link is void."""

    power: str

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL


class PacketsLocked(Event, frozen=True):
    """With beacon dice, a round's packets are fixed before the value that decides them exists."""

    commitments: dict[str, str]
    locked_at: str
    beacon_round: int
    due_at: str
    """When the beacon publishes that round."""
    forced: bool = False

    traits = Trait.URGENT | Trait.CHANGES_ROUND


class BeaconPublished(Event, frozen=True):
    beacon_round: int
    signature: str

    traits = Trait.BOOKKEEPING


class RoundClosed(Event, frozen=True):
    commitments: dict[str, str]
    """The commitment to each power's final packet. They feed the round's dice."""
    revision: int
    missed: tuple[str, ...] = ()
    forced: bool = False

    traits = Trait.BROAD_CAUSE | Trait.CHANGES_ROUND


class SeedRevealed(Event, frozen=True):
    round: int
    seed: str

    traits = Trait.BOOKKEEPING


class SecretRevealed(Event, frozen=True):
    secret: str

    traits = Trait.TOLD_APART | Trait.ENDS_ACTION


class RulingMade(Event, frozen=True):
    """The game master corrects something. Its effects are the next events, which cite it."""

    action: str
    reason: str
    answers: tuple[int, ...] = ()
    keeps_hold: bool = False
    """A dispute that it does not answer still holds the round."""

    traits = (
        Trait.CONCERNS_ALL
        | Trait.NOTICE
        | Trait.URGENT
        | Trait.OPENS_ACTION
        | Trait.ROOT_CAUSE
        | Trait.CHANGES_ROUND
    )


class ResultAmended(Event, frozen=True):
    """A ruling after the end changes who won, or a final worth."""

    ending: Ending

    traits = Trait.NOTICE | Trait.CONCERNS_ALL


class HoldingsAdjusted(Event, frozen=True):
    owner: str

    traits = Trait.NOTICE
    booked_to = "rulings"


class RulesChanged(Event, frozen=True):
    changes: tuple[str, ...]
    rules: Ruleset
    market: dict[str, int] = {}
    """Each price's space, if the track has changed. Earlier releases kept the spaces' numbers."""

    traits = Trait.NOTICE | Trait.REVALUES | Trait.CONCERNS_ALL
    booked_to = "rulings"


class FortunaEntered(Event, frozen=True):
    """A card drawn at a table, which opens the next Stage 1."""

    card: str
    area: str


class PlayerReplaced(Event, frozen=True):
    power: str
    bot: bool
    level: str = ""
    awaited: bool = False
    """The open round waits for the new player, whatever the seat had filed."""

    traits = Trait.NOTICE | Trait.CONCERNS_ALL


class SeatDeclined(PlayerReplaced, frozen=True):
    """A player does not want the rematch in which they were seated, so a bot takes over."""

    traits = PlayerReplaced.traits | Trait.URGENT


class Rewound(Event, frozen=True):
    """Every event after `to` and before this one is void."""

    to: int
    mode: Literal["rerun", "reopen", "undo"]
    """After `undo`, a game at the action pace simply takes its next line."""
    reason: str
    answers: tuple[int, ...] = ()

    traits = Trait.NOTICE | Trait.URGENT | Trait.CHANGES_ROUND | Trait.CONCERNS_ALL


Intervention = RulingMade | Rewound


class WhatIfAttached(Event, frozen=True):
    """The game master shows what a round would have come to. It changes nothing in the game."""

    to: int
    """The dispute, ruling or rewind that it bears on."""
    last: int
    """The last event of that round's real play."""
    asked: tuple[str, ...]
    verdict: str
    position: Public
    """Where the round would have ended, in the first of its runs."""
    runs: int = 1

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL


ProposalKind = Literal["ruling", "rewind", "force"]
ProposalOutcome = Literal["carried", "rejected", "failed"]


class ProposalMade(Event, frozen=True):
    """A host who plays asks the others to agree to a ruling, a rewind or a forced round."""

    kind: ProposalKind
    words: tuple[str, ...]
    """A ruling's words, less any address; or the event that opened a rewind's round, and a mode."""
    action: str
    reason: str
    voters: tuple[str, ...]
    answers: tuple[int, ...] = ()
    silent: str = ""
    """The voter whose own seat is at stake, and who counts only by voting."""
    until: str = ""
    """If nobody else has a vote, the time until which they may object."""
    is_appeal: bool = False
    """The game is over, so no closing of a round will make it lapse."""

    traits = Trait.NOTICE | Trait.CONCERNS_ALL | Trait.ASKS

    @property
    def addressees(self) -> tuple[str, ...]:
        return self.voters


class VoteCast(Event, frozen=True):
    power: str
    proposal: int
    agrees: bool


class ProposalSettled(Event, frozen=True):
    """What a `carried` proposal asked for comes next. One that `failed` no longer fitted."""

    proposal: int
    outcome: ProposalOutcome
    action: str
    agreed: tuple[str, ...] = ()

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL


class ProposalExtended(Event, frozen=True):
    """Its only voter could not be told, or could not answer, and gets more time to object."""

    proposal: int
    action: str
    until: str

    traits = Trait.NOTICE | Trait.CONCERNS_ALL


class ProposalLapsed(Event, frozen=True):
    """Its round closes with the vote undecided. Earlier releases did not record this."""

    proposal: int
    action: str

    traits = Trait.NOTICE | Trait.CONCERNS_ALL


class GameUnsealed(Event, frozen=True):
    """From here on, the host may see every power's secrets."""

    reason: str

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL
