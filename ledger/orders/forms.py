"""Typed orders. Names in them are the ruleset's and the board's own; "" and None mean not given."""

from typing import ClassVar, Literal

from ledger.game.deals import Thing as Thing
from ledger.game.records import Record
from ledger.game.state import Act


class Lot(Record, frozen=True):
    """So many of a unit, weapon or resource."""

    kind: str
    count: int
    up_to: bool = False


Lots = tuple[Lot, ...]


class Comparison(Record, frozen=True):
    """`oil price >= 500` (price), or `cash < 2000`, `debt = 0`, `nukes > 1` (own)."""

    subject: Literal["price", "own"]
    item: str
    operator: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: int


class Holding(Record, frozen=True):
    """`ussr holds Kola`. The holder is a power, `warlord`, `pirate`, `me` or `nobody`."""

    holder: str
    area: str
    negated: bool = False


class ForceTest(Record, frozen=True):
    """`ussr armies in Kola >= 3`. The owner may be `me`, `enemy`, a neutral, or "" for anyone."""

    owner: str
    kind: str
    """With none, every unit counts."""
    area: str
    operator: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: int


class DeedTest(Record, frozen=True):
    """`ussr attacked me in Alaska this turn`. What is "" may be any, and the victim may be `me`."""

    power: str
    act: Act
    victim: str = ""
    area: str = ""
    when: Literal["this turn", "last turn", "this turn or last"] = "this turn or last"


class PactTest(Record, frozen=True):
    """`my pact with ussr stands`, or `china has a pact with ussr`."""

    power: str
    partner: str


class OrderTest(Record, frozen=True):
    """`order 2 succeeded`, or `order 2 failed`. Until that order is played, neither holds."""

    number: int
    """Among its turn's orders, from 1. It is 0 if that order has been removed."""
    succeeded: bool = True
    counts: Literal["order", "line", "above"] = "order"
    """Reading a whole packet turns the other two into `order`: see `numbering.py`."""


class Not(Record, frozen=True):
    part: "Condition"


class AllOf(Record, frozen=True):
    parts: tuple["Condition", ...]


class AnyOf(Record, frozen=True):
    parts: tuple["Condition", ...]


SimpleTest = Comparison | Holding | ForceTest | DeedTest | PactTest | OrderTest
Condition = SimpleTest | Not | AllOf | AnyOf


class Removal(Record, frozen=True):
    """Pieces that a neutron bomb's points go to: so many of a kind, or with no count all of it."""

    kind: str
    count: int | None = None


class StrengthTest(Record, frozen=True):
    """`firepower >= theirs` or `odds > 60%`. A value of None is the enemy's own figure."""

    subject: Literal["firepower", "odds", "missiles", "satellites"]
    operator: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: int | None = None


class Tactics(Record, frozen=True):
    """How a counterattack, or the attack after a dogfight, is made. See `Attack` for the fields."""

    units: Lots = ()
    by_air: bool = False
    primary: str = ""
    card: str = ""
    leader: str = ""
    second_leader: str = ""
    occupy: Lots | Literal["all", "none", ""] = ""
    dogfight: bool = False
    bombing: tuple[str, ...] = ()
    """The aims of a raid that is flown in place of a battle."""

    def attack(self, target: str, origin: str, against: str = "") -> "Attack":
        return Attack(
            target,
            origin,
            self.units,
            against,
            by_air=self.by_air,
            primary=self.primary,
            card=self.card,
            leader=self.leader,
            second_leader=self.second_leader,
            occupy=self.occupy,
        )


class Choice(Record, frozen=True):
    """The value of a standing order or an answer. DECISIONS gives each kind's forms."""

    word: str = ""
    amount: int | None = None
    names: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    lots: Lots = ()
    removals: tuple[Removal, ...] = ()
    aims: tuple[tuple[str, str], ...] = ()
    """Each kind of satellite named, with the missile that it takes first, or `none`."""
    tactics: Tactics = Tactics()
    tests: tuple[StrengthTest, ...] = ()
    """All must hold, or the choice is not carried out."""


DECISIONS: dict[str, tuple[str, ...]] = {
    "defend": ("pay", "resist"),
    "target": ("KIND",),
    "commander": ("best", "nobody", "OFFICER"),
    "weapon": ("none", "best [up to MONEY]", "CARD [up to MONEY]"),
    "antidote": ("show", "hide"),
    "shield": ("best", "always", "never", "N"),
    "surplus": ("dearest", "KIND[, KIND]"),
    "withdraw": ("none", "[UNITS] to AREA"),
    "surrender": ("no", "yes"),
    "interrogate": ("SECRET, SECRET, SECRET",),
    "reinforce": ("none", "UNITS from AREA [by air]"),
    "repost": ("none", "OFFICER to AREA[, ...]"),
    "counterattack": ("none", "yes", "AREA from AREA"),
    "retaliate": ("none", "N MISSILES [at AREA, ...]"),
    "first strike": ("none", "N [at AREA|space, ...] [remove PIECES first]"),
    "remove": ("PIECES first",),
    "intercept": ("MISSILE first", "SATELLITE at MISSILE|none[, ...]", "none"),
    "champion": ("none", "all", "POWER|AREA[, ...]"),
    "space defense": ("yes", "no", "first", "POWER[, ...]"),
    "sams": ("both", "before", "none"),
    "double agent": ("SECRET",),
    "earthquake": ("pay [up to MONEY]", "refuse"),
    "disable": ("KIND",),
    "revolt": ("none", "send UNITS from AREA [by air]"),
    "passage": ("none", "all", "POWER[, ...]"),
}
"""Every kind also takes `ask` and `default`.

In a Choice, a form's lower-case keyword is its `word` (`air` for `by air`; the fillers `first`,
`send`, `to`, `from` and `at` are none), N and MONEY are its `amount`, UNITS and N MISSILES its
`lots`, PIECES its `removals`, each AREA is in `areas`, and every other name is in `names`, in the
sequence written.
"""

DECISION_HELP = {
    "defend": ("When attacked: pay a set of supplies for a second die?", ""),
    "target": ("In defense, fire first on", ""),
    "commander": ("Who leads the defense", "unconventional"),
    "weapon": ("Biowar or chemwar in defense, and the most to pay", "unconventional"),
    "antidote": ("Use an antidote, which discloses it?", "unconventional"),
    "shield": ("Whether APCs, or how many, take the damage first", "apcs"),
    "surplus": ("What spare battle points destroy", ""),
    "withdraw": ("Whether an officer retreats after the roll", "unconventional"),
    "surrender": ("Whether an officer surrenders", "unconventional"),
    "interrogate": ("What to ask a prisoner", "unconventional"),
    "reinforce": ("Units brought up after defending", ""),
    "repost": ("Officers moved after a battle", "unconventional"),
    "counterattack": ("Whether to strike back", ""),
    "retaliate": ("Your reply to missiles", ""),
    "first strike": ("Neutron bombs fired at an attacker", "neutron"),
    "remove": ("What your neutron bombs destroy", "neutron"),
    "intercept": ("What your satellites shoot at first", ""),
    "champion": ("Whom your satellites also protect", ""),
    "space defense": ("Whether to fire on a Space Blast", "neutron"),
    "sams": ("Whether your SAMs fire, which shows your tech level", "air-units"),
    "double agent": ("What a spy that you turn goes after", "unconventional"),
    "earthquake": ("Whether to pay for an earthquake", "fortuna"),
    "disable": ("Which vehicles a disease disables first", "fortuna"),
    "revolt": ("Help sent against a revolt", "fortuna"),
    "passage": ("Who may pass through your units", ""),
}
"""Each decision in words, and the expansion without which it never comes up."""

TEST_CLAUSE = "if TEST[ and ...]"
DECISION_CLAUSES: dict[str, tuple[str, ...]] = {
    "withdraw": (TEST_CLAUSE,),
    "surrender": (TEST_CLAUSE,),
    "counterattack": (
        "with UNITS",
        "by air|dogfight",
        "by bombing KIND|COMPANY[, ...]",
        "target KIND",
        "using CARD",
        "led by OFFICER|nobody",
        "occupy UNITS|all|none",
        TEST_CLAUSE,
    ),
    "retaliate": (TEST_CLAUSE,),
    "first strike": (TEST_CLAUSE,),
}
"""The optional clauses that may follow a value which does something, such as `yes`."""

DECIDED_IN_SPACE = ("counterattack", "retaliate", "intercept")
"""The kinds that may end `in space`, to apply to a Space Blast alone."""


class Order(Record, frozen=True, kw_only=True):
    conditions: tuple[Condition, ...] = ()
    """All must hold."""
    is_queued: ClassVar[bool] = True
    """Whether it is kept for its turn. If not, it acts when it is filed, and replaces no packet."""
    is_message: ClassVar[bool] = False
    """Free text, which belongs to no round and has limits of its own."""
    is_deal: ClassVar[bool] = False
    """Whether it offers a deal or answers one."""
    stands_alone: ClassVar[bool] = False
    """Whether it says that the turn has no other play."""
    is_play: ClassVar[bool] = True
    has_outcome: ClassVar[bool] = True
    """Whether a condition can ask if it succeeded."""


class Place(Order, frozen=True):
    kind: str
    area: str
    """Empty for `place no apc`."""


class Borrow(Order, frozen=True):
    amount: int
    up_to: bool = False


class Repay(Order, frozen=True):
    amount: int
    up_to: bool = False


class Idle(Order, frozen=True):
    company: str


class Disband(Order, frozen=True):
    units: Lots
    area: str


class MarketOrder(Order, frozen=True):
    lot: Lot
    limit: int | None = None
    selling: ClassVar[bool]


class Sell(MarketOrder, frozen=True):
    selling = True


class Buy(MarketOrder, frozen=True):
    selling = False


class Prospect(Order, frozen=True):
    resource: str
    limit: int | None = None


class Battle(Order, frozen=True):
    """An order that is fought out in rolls of the battle dice."""

    target: str
    origin: str
    units: Lots = ()


class Attack(Battle, frozen=True):
    against: str = ""
    """`against POWER`, for a dark blue sea that several share."""
    by_air: bool = False
    primary: str = ""
    card: str = ""
    leader: str = ""
    """A surname, or `nobody`."""
    occupy: Lots | Literal["all", "none", ""] = ""
    reinforcements: Lots = ()
    reinforce_from: str = ""
    reinforce_by_air: bool = False
    """`reinforce UNITS from AREA by airlift`."""
    times: int = 1
    until_lost: int | None = None
    second_leader: str = ""
    """In a landing, the officer of the other service."""


class Dogfight(Battle, frozen=True):
    then_bomb: tuple[str, ...] = ()
    then_attack: bool = False
    tactics: Tactics = Tactics()
    """Of the attack that follows."""


class Bomb(Order, frozen=True):
    target: str
    origin: str
    aims: tuple[str, ...]
    """Kinds, companies or `company`."""
    units: Lots = ()


class Volley(Record, frozen=True):
    missiles: Lot
    area: str
    """An area, or `space`."""


class Launch(Order, frozen=True):
    volleys: tuple[Volley, ...]
    remove_first: tuple[Removal, ...] = ()


class Duel(Order, frozen=True):
    satellite: str
    rival: str
    rival_satellite: str
    area: str = ""
    """Where the rival is, if that is `warlord` or `pirate`."""


class Envirowar(Order, frozen=True):
    card: str
    area: str
    aim: str
    """A kind, a company or `company`."""
    against: str = ""


class Move(Order, frozen=True):
    units: Lots
    origin: str
    destination: str
    cargo: Lots = ()
    via: tuple[str, ...] = ()
    stay_loaded: bool = False


class Airlift(Order, frozen=True):
    units: Lots
    origin: str
    destination: str


class Unload(Order, frozen=True):
    """`unload in AREA`: flyers that stayed loaded put their cargo down."""

    area: str


class Clean(Order, frozen=True):
    area: str


class RepairCompany(Order, frozen=True):
    company: str


class RepairUnits(Order, frozen=True):
    units: Lots
    area: str


class BuildUnits(Order, frozen=True):
    units: Lots
    area: str


class BuildWeapons(Order, frozen=True):
    weapons: Lots


class Research(Order, frozen=True):
    weapon: str
    limit: int | None = None
    site: str = ""


class ResearchSpecialWeapon(Order, frozen=True):
    pass


class ResearchTech(Order, frozen=True):
    pass


class SellArms(Order, frozen=True):
    """The thing's `origin` is the order's `from AREA`."""

    thing: Thing
    neutral: str
    area: str


class BuyArms(Order, frozen=True):
    """The thing's `destination` is the order's `to AREA`."""

    thing: Thing
    neutral: str
    area: str


class Mission(Order, frozen=True, kw_only=True):
    """Any of them takes `with CARD` and `at stage N`."""

    card: str = ""
    stage: int = 4


class Assassinate(Mission, frozen=True):
    officer: str
    area: str


class Spy(Mission, frozen=True):
    rival: str
    secret: str


class Sabotage(Mission, frozen=True):
    rival: str
    aim: str
    """A resource, a kind, a company or `company`."""
    area: str = ""
    """A warlord or pirate is known by his area, so he needs one."""
    other_areas: tuple[str, ...] = ()

    @property
    def areas(self) -> tuple[str, ...]:
        return (self.area, *self.other_areas) if self.area else ()


class Coup(Mission, frozen=True):
    area: str


class Post(Order, frozen=True):
    officer: str
    area: str
    after_stage: int | None = None


class Trade(Order, frozen=True):
    """A vehicle may be followed by `from AREA` and `to AREA`. Either side may be `nothing`."""

    partner: str
    give: tuple[Thing, ...]
    get: tuple[Thing, ...]
    stage: int | None = None
    """`at stage N`. Only a deal for a prisoner, with no arms or cards, takes this or the next."""
    on_capture: bool = False
    counters: int = 0
    """`instead of e812`: the partner's offer that this one declines."""
    is_deal = True


class Pact(Order, frozen=True):
    partner: str
    until: int
    """It stands to the end of this turn."""
    exceptions: tuple[str, ...] = ()
    forfeit: int = 0
    secret: bool = False
    counters: int = 0
    is_deal = True


class Reply(Order, frozen=True):
    """An answer to an offer. With a condition it waits for its turn, like any order."""

    deal: int
    is_play = False
    answer: ClassVar[Literal["accepted", "declined", "withdrawn"]]
    is_deal = True

    @property
    def is_queued(self) -> bool:  # type: ignore[override]
        return bool(self.conditions)


class Accept(Reply, frozen=True):
    answer = "accepted"


class Decline(Reply, frozen=True):
    answer = "declined"


class Withdraw(Reply, frozen=True):
    answer = "withdrawn"


class Default(Order, frozen=True):
    deal: int


class Reserve(Order, frozen=True):
    stage: int
    has_outcome = False


class VoteDetente(Order, frozen=True):
    is_play, has_outcome = False, False


class Resign(Order, frozen=True):
    pass


class Standing(Order, frozen=True):
    kind: str
    choice: Choice
    area: str = ""
    is_play = False


class Press(Order, frozen=True):
    to: str
    """A power, or `all`."""
    text: str
    also: tuple[str, ...] = ()
    """More powers, who read it in one conversation."""
    is_queued, is_play, is_message = False, False, True


class Answer(Order, frozen=True):
    question: int
    value: str
    """As written: only the question says how to read it."""
    is_queued = False


class Pass(Order, frozen=True):
    is_play, stands_alone, has_outcome = False, True, False


class Wait(Order, frozen=True):
    is_queued, is_play = False, False
