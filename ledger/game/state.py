"""A game at one moment: a public part, and a private part for each power. It holds no history.

The decks are not state: a deck is its cards less those that someone holds.
"""

from typing import Literal

import msgspec
from msgspec import Struct, field

from ledger.game.accounts import NEUTRALS, Counts, locate
from ledger.game.deals import Deal
from ledger.game.records import Row
from ledger.game.ruleset import Ruleset

REFEREE = "referee"
PUBLIC = "public"
DEFAULT_ALLOWANCE = 14

Pace = Literal["turn", "stage", "action"]
Stacks = dict[str, dict[str, Counts]]
"""Pieces by area, then owner, then kind. Empty entries are removed."""


class Beacon(Struct, frozen=True):
    """A drand chain, as a game pins it in its first event."""

    url: str
    public_key: str
    genesis: int  # The Unix time of its round 1.
    period: int  # Seconds between its rounds.
    delay: int  # Seconds from locking the packets to the value that decides them.


class Terms(Struct, frozen=True):
    """How a game is played, apart from its rules."""

    players: tuple[str, ...]
    pace: Pace = "turn"
    dice: Literal["sealed", "table", "beacon"] = "sealed"
    turn_limit: int = 12
    deadline: str = ""
    seeded: bool = False
    """The secrets come from a seed that anyone may know, so the game takes no mail."""
    parent: str = ""
    """For a fork: the game and moment that it branched from, as `winter@e812`."""
    beacon: Beacon | None = None
    host: str = ""
    """The power that the game's host plays, if the host plays."""
    rematch_of: str = ""
    """The game whose players were seated here without being asked."""
    decline_by: int = 1
    """The first turn of a rematch, after which they can no longer decline it."""
    allowance: int = DEFAULT_ALLOWANCE
    """The days, in all, for which each player may have the game wait while they are away."""


Cover = Literal["delay", "bot", "friend"]
"""While a player is away, the game waits, or a bot or a friend plays the seat."""


class Absence(Struct, frozen=True):
    seq: int
    until: str
    cover: Cover
    days: int = 0  # What it takes from the allowance.
    by_game_master: bool = False


class Seat(Struct, omit_defaults=True):
    playing: bool = True
    bot: bool = False
    resigned: bool = False
    misses: int = 0
    extra_storage: int = 0
    researched: list[str] = []
    bids: list[int] = []  # The stages played this turn.
    missions: list[str] = []  # The suits used this turn.
    commitments: dict[int, str] = {}  # To the packet in force, by turn.
    level: str = ""  # A bot's level. A bot without one plays as easy.
    away: Absence | None = None
    days_waited: int = 0  # Of the allowance.
    breaches: list[int] = []  # The turn of each pact that it has broken.
    defaults: list[int] = []  # The turn of each trade on which it has defaulted.

    @property
    def has_bot(self) -> bool:
        """A bot holds the seat, or plays it for a person who is away."""
        return self.bot or (self.away is not None and self.away.cover == "bot")


class Officer(Struct, omit_defaults=True):
    power: str
    name: str
    rank: Literal["general", "admiral"]
    status: Literal["active", "dead", "captured"] = "active"
    captor: str = ""


Skill = Literal["offense", "defense"]
SKILLS: tuple[Skill, ...] = ("offense", "defense")


class Rating(Struct, omit_defaults=True):
    offense: int
    defense: int
    post: str
    unseen: tuple[Skill, ...] = ()
    """Those that a table has not shown yet. Each stands at 0 until it does."""

    def known(self, skill: Skill) -> int | None:
        return None if skill in self.unseen else getattr(self, skill)

    def shown(self, skill: Skill) -> str:
        return "?" if skill in self.unseen else str(self.known(skill))


class Fallout(Struct, omit_defaults=True):
    """What a neutron bomb left in an area."""

    firer: str
    turn: int
    occupied: bool = False
    cleaned: int = 0  # The turn in which the clean-up was paid for.
    mutants: bool = False
    disabled: Counts = {}  # How many of the stranded vehicles are disabled.


class Intel(Struct, frozen=True):
    """One secret of one power, true when it was learnt."""

    power: str
    secret: str
    turn: int
    facts: tuple[str, ...]


Act = Literal["battle", "missiles", "espionage", "saboteur", "assassin", "breach", "nonpayment"]
STRIKES = ("battle", "missiles")
"""The acts of Stage 4. Only these have an area."""


class Deed(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """What a power has done to another, kept until the next turn ends so that orders can react."""

    turn: int
    power: str
    act: Act
    victim: str = ""
    area: str = ""


class Line(Row, frozen=True):
    """An order in standard spelling, with its place in the packet and the turn that it is for."""

    number: int
    turn: int
    text: str


class Packet(Struct):
    seq: int
    lines: tuple[Line, ...]
    begun: list[int] = []
    results: dict[int, bool] = {}  # By line, whether each order that another tests has succeeded.
    by_person: bool = False


class Question(Struct, frozen=True):
    seq: int
    power: str
    kind: str
    """A kind of standing order or, with table dice, `dice` or `card`."""
    area: str
    prompt: str
    options: tuple[str, ...] = ()
    count: int = 0


class Proposal(Struct):
    """What a playing host has asked the other players to agree to."""

    seq: int
    action: str
    reason: str
    voters: tuple[str, ...]
    votes: dict[str, bool] = {}
    silent: str = ""  # The voter whose own seat is at stake, and who counts only by voting.
    until: str = ""  # If nobody else has a vote, the time until which they may object.


class Round(Struct):
    """One wait and its resolution."""

    seq: int = 0
    first_stage: int = 1
    seed_hash: str = ""
    deadline: str = ""
    asked: str = ""  # Who must answer, when a question has stopped the game.
    filed: dict[str, str] = {}  # The commitments made in this round.
    filed_at: str = ""
    holding: list[str] = []  # Those who asked for the round to run to its deadline.
    paused: bool = False
    closed: bool = False
    frozen: bool = False  # Rewound to be run again, so it takes no packets.
    ahead: list[str] = []  # Those whose packet for this turn came in an earlier turn.
    beacon_round: int = 0  # Once it is set, the packets are locked.
    beacon_signature: str = ""
    proposals: dict[int, Proposal] = {}  # Those still open. They lapse with the round.


class Amendment(Struct, frozen=True):
    """The last ruling that changed a result, and the result that the play itself gave."""

    ruling: int
    reason: str
    first_winners: tuple[str, ...]
    first_worth: dict[str, int]


class Ending(Struct, frozen=True, omit_defaults=True):
    how: Literal["detente", "conquest", "nuclear winter", "ruling"]
    winners: tuple[str, ...]
    worth: dict[str, int]
    amendment: Amendment | None = None

    @property
    def as_played(self) -> "Ending":
        first = self.amendment
        return Ending(self.how, first.first_winners, first.first_worth) if first else self


class Public(Struct):
    turn: int = 0
    stage: int = 0
    stage_seq: int = 0  # The event that opened the stage in progress, else 0.
    round: Round = field(default_factory=Round)
    seats: dict[str, Seat] = {}
    market: dict[str, int] = {}  # Each resource's space on the track.
    stocks: dict[str, Counts] = {}
    forces: Stacks = {}
    disabled: Stacks = {}
    stranded: Stacks = {}
    loads: Stacks = {}  # Those of the forces that are loaded flyers, or their cargo.
    arsenals: dict[str, Counts] = {}
    control: dict[str, str] = {}
    taken: list[str] = []  # Territories that some power has controlled.
    nuked: list[str] = []
    fallout: dict[str, Fallout] = {}
    damage: dict[str, Counts] = {}  # By company, then cause: the price, or 0 until it is rolled.
    resumes: dict[str, int] = {}  # The turn in which a repaired company produces again.
    officers: dict[str, Officer] = {}
    fortuna_discards: list[str] = []
    fortuna_entered: tuple[str, str] | None = None
    free_units_due: bool = False
    ending: Ending | None = None
    revision: int = 0  # Of the rules that play a closed round. 0 while one is open.
    pacts: dict[int, Deal] = {}  # Those that stand and are not secret, by number.
    deeds: list[Deed] = []


class Private(Struct):
    vault: Counts = {}
    companies: Counts = {}
    hand: Counts = {}
    unpaid: list[str] = []  # Companies that yield nothing this turn.
    officers: dict[str, Rating] = {}
    learned: dict[str, Intel] = {}
    dossiers: dict[str, tuple[Intel, ...]] = {}  # What each prisoner told.
    standing: dict[str, str] = {}  # By `KIND` or `KIND in AREA`.
    packets: dict[int, Packet] = {}
    deeds: list[Deed] = []  # Those done to this power that others do not know of.
    question: Question | None = None
    answer: str | None = None  # At the action pace, the referee's is the line to be played.
    deals: dict[int, Deal] = {}  # Offers, open trades and secret pacts. Both parties have each.
    wronged: dict[str, int] = {}  # The last turn in which each rival broke its word to this power.
    bought: list[str] = []  # Companies that came by a trade.
    windfall: int = 0  # Its net gain from deals and spoils, where Détente limits that.
    tally: Counts = {}  # The referee's `Table.tally`, kept from one line to the next.


class State(Struct):
    seq: int
    terms: Terms
    rules: Ruleset
    public: Public
    private: dict[str, Private]
    """By power, and the referee's own. A view holds only its viewer's."""

    def view(self, viewer: str) -> "State":
        """What one power, or the public, may see. It shares its parts with this state."""
        if viewer == REFEREE:
            return self
        own = {viewer: self.private[viewer]} if viewer in self.private else {}
        return State(self.seq, self.terms, self.rules, self.public, own)

    def copy(self) -> "State":
        parts = _PARTS.decode(msgspec.msgpack.encode((self.public, self.private)))
        return State(self.seq, self.terms, self.rules, *parts)

    def balance(self, account: str) -> Counts:
        """What an account holds. Empty where the account is not in this view."""
        book, owner, area = locate(account)
        found: Counts
        if book == "stocks":
            found = self.public.stocks[owner]
        elif book == "arsenals":
            found = self.public.arsenals.get(area, {})
        elif area:
            found = getattr(self.public, book).get(area, {}).get(owner, {})
        else:
            found = getattr(self.private.get(owner), book, {})
        return found

    def playing(self) -> list[str]:
        return [power for power, seat in self.public.seats.items() if seat.playing]

    def rivals(self, power: str) -> list[str]:
        """The other powers that are still playing."""
        return [rival for rival in self.playing() if rival != power]

    def is_playing(self, owner: str) -> bool:
        """Whether an owner is a power that is still in the game."""
        seats = self.public.seats
        return owner in seats and seats[owner].playing

    def people(self) -> list[str]:
        """The powers that no bot plays, those that are out included."""
        return [power for power, seat in self.public.seats.items() if not seat.bot]

    def bot_levels(self) -> dict[str, str]:
        """By power. A seat stored before there were levels has none, and plays as `easy`."""
        return {p: seat.level or "easy" for p, seat in self.public.seats.items() if seat.bot}

    def is_left_to_bot(self, power: str) -> bool:
        """A bot that stands in for a person leaves alone what they have filed in this round."""
        seat = self.public.seats[power]
        if seat.bot or not seat.has_bot:
            return seat.bot
        own = self.private[power].packets.get(self.public.turn) if power in self.private else None
        return not (own and own.by_person and power in self.public.round.filed)

    def absences(self) -> dict[str, Absence]:
        """By power. They no longer matter once a power is out, or the game is over."""
        seats = () if self.public.ending else self.public.seats.items()
        return {power: seat.away for power, seat in seats if seat.away and seat.playing}

    def is_absent(self, power: str) -> bool:
        seat = self.public.seats[power]
        return seat.resigned or seat.misses >= self.rules.turn.misses

    def waiting_for(self) -> list[str]:
        """Who has yet to file, or to answer, in the open round."""
        now = self.public.round
        if self.public.ending or now.closed or now.frozen or now.beacon_round:
            return []
        if self.terms.pace == "action":
            return []
        due = [now.asked] if now.asked else [p for p in self.playing() if not self.is_absent(p)]
        return [power for power in due if power not in now.filed]

    def open_question(self) -> Question | None:
        """The question that has stopped the game, if this view may see it."""
        asked = "" if self.public.ending else self.public.round.asked
        return self.private[asked].question if asked in self.private else None

    def deals(self, party: str = "") -> list[Deal]:
        """The offers and open deals in this view, or those of one party, the oldest first."""
        found = {}
        for number, deal in self.public.pacts.items():
            if not party or party == deal.power or party == deal.partner:
                found[number] = deal
        for power, private in self.private.items():
            if private.deals and party in ("", power):
                found |= {n: d for n, d in private.deals.items() if d.status in ("offered", "open")}
        return [found[number] for number in sorted(found)] if found else []

    def pacts(self, power: str, partner: str) -> list[Deal]:
        """Those that stand between two powers. For what one viewer knows, ask its view."""
        standing = (deal for deal in self.deals(power) if deal.status == "open")
        return [deal for deal in standing if deal.kind == "pact" and deal.other(power) == partner]

    def cash(self, power: str) -> int:
        return self.private[power].vault.get("cash", 0)

    def debt(self, power: str) -> int:
        return self.private[power].vault.get("debt", 0)

    def tech(self, owner: str) -> int:
        if owner in NEUTRALS or not self.rules.uses("high-tech"):
            return 0
        return self.private[owner].vault.get("tech", 0)

    def stock(self, power: str, item: str) -> int:
        return self.public.stocks[power].get(item, 0)

    def storage(self, power: str) -> int:
        """The most of each supply and weapon that a power's supply center holds."""
        return self.rules.market.storage + self.public.seats[power].extra_storage

    def room(self, power: str, item: str) -> int:
        return max(0, self.storage(power) - self.stock(power, item))

    def price(self, resource: str) -> int:
        """0 until the set-up has opened the market."""
        if resource not in self.public.market:
            return 0
        track = self.rules.market.track
        return track[min(self.public.market[resource], len(track) - 1)]

    def pieces(self, area: str, owner: str) -> Counts:
        """A copy of an owner's active units and sites in an area, in the ruleset's order."""
        here = self.public.forces.get(area, {}).get(owner)
        return {kind: here[kind] for kind in self.rules.units if kind in here} if here else {}

    def units(self, area: str, owner: str, *branches: str) -> Counts:
        """As `pieces`, but of some branches only: by default, all but sites."""
        here = self.public.forces.get(area, {}).get(owner)
        if not here:
            return {}
        wanted = branches or ("army", "navy", "vehicle")
        units = self.rules.units
        if len(here) == 1:  # Most stacks are of one kind, and need no putting in order.
            (kind,) = here
            return here.copy() if units[kind].branch in wanted else {}
        return {kind: here[kind] for kind in units if kind in here and units[kind].branch in wanted}

    def occupants(self, area: str) -> list[str]:
        """Those with active units in an area. Sites and disabled vehicles hold no ground."""
        if area not in self.public.forces:
            return []
        sites, found = self.rules.kinds.sites, []
        for owner, here in self.public.forces[area].items():
            if not sites.issuperset(here):
                found.append(owner)
        found.sort()
        return found

    def rivals_in(self, area: str, power: str) -> list[str]:
        found = self.occupants(area)
        if power in found:
            found.remove(power)
        return found

    def holder(self, area: str) -> str:
        """Who occupies an area or, failing that, controls it."""
        found = self.occupants(area)
        return found[0] if found else self.public.control.get(area, "")

    def areas_of(self, owner: str, book: str = "forces") -> list[str]:
        return sorted(area for area, here in getattr(self.public, book).items() if owner in here)

    def owned(self, owner: str, kind: str) -> int:
        """How many of a kind an owner has on the board, disabled ones included."""
        total = 0
        for book in (self.public.forces, self.public.disabled):
            for here in book.values():
                if owner in here and kind in here[owner]:
                    total += here[owner][kind]
        return total

    def territories(self, power: str) -> list[str]:
        return sorted([area for area, holder in self.public.control.items() if holder == power])

    def opening_turn(self, area: str) -> int:
        """The turn from which anyone may enter an area that a neutron bomb has emptied, else 0."""
        fallout = self.public.fallout.get(area)
        if not fallout or fallout.occupied:
            return 0
        return fallout.turn + self.rules.strategic.open_after

    def can_produce(self, company: str) -> bool:
        """Whether a company is fit to yield at the next Stage 2."""
        public = self.public
        if not (public.fallout or company in public.damage or company in public.resumes):
            return True
        produced = public.stage > 2 or (public.stage == 2 and not public.stage_seq)
        fallout = public.fallout.get(self.rules.board.companies[company].area)
        # A cloud that is paid for lifts in the next turn's Stage 5, after its production.
        if fallout or company in public.damage:
            return False
        return public.resumes.get(company, 0) <= public.turn + produced


_PARTS = msgspec.msgpack.Decoder(tuple[Public, dict[str, Private]])
