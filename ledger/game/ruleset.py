"""The shape of a ruleset. Its values are in data/rules.toml, and in each game's first event.

The sentence in a field's annotation is its meaning, as `supremacy rules` prints it.
A field added after a release needs a default that keeps that release's games as they were.
"""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from ledger.game.board import Board, Resource

EXPANSIONS = (
    "helicopters",
    "air-units",
    "apcs",
    "neutron",
    "unconventional",
    "tanks",
    "warlords",
    "fortuna",
    "high-tech",
)
STAGE_NAMES = ("Set-up", "Pay", "Produce", "Sell", "Attack", "Move", "Build", "Buy")
SERVICE_SUITS = ("assassin", "spy", "saboteur")
GAS_SUITS = ("biowar", "chemwar")
UNSEEN = {f"unseen {suit}": "services" for suit in (*SERVICE_SUITS, "services")}
UNSEEN |= {"unseen weapons": "weapons"}
"""What stands in a hand for a card that a table's recorder has not seen, with its deck."""
Secret = Literal["cash", "companies", "officers", "tech", "services", "weapons"]
SECRETS: tuple[Secret, ...] = ("cash", "companies", "officers", "tech", "services", "weapons")

Money = Annotated[int, Meta(ge=0, le=1_000_000)]
Price = Annotated[int, Meta(ge=1, le=1_000_000)]
Count = Annotated[int, Meta(ge=0, le=1000)]
Positive = Annotated[int, Meta(ge=1, le=1000)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Dice = Annotated[int, Meta(ge=1, le=10)]
Rates = tuple[tuple[Count, Positive], ...]
"""By tech level, the last entry holding for all higher: so much fuel for so many."""


class Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class PriceList(Section, frozen=True):
    pays: Annotated[Money, "What a warlord or pirate pays for one; 0 is no deal."] = 0
    charges: Annotated[Money, "What a warlord or pirate sells one for; 0 is no deal."] = 0
    limit: Annotated[Count, "The most that a warlord or pirate may own."] = 0


class Unit(Section, frozen=True):
    """A piece on the board. Every rule reads these fields and never a unit's name."""

    plural: Annotated[str, "Its name in the plural."]
    price: Annotated[Money, "The price of one."]
    branch: Annotated[
        Literal["army", "navy", "vehicle", "site"],
        "An army, a navy, a vehicle (the default) or a site.",
    ] = "vehicle"
    expansion: Annotated[str, "The expansion that brings it into the game."] = ""
    batch: Annotated[Positive, "It is paid for in lots of this many."] = 1
    per_set: Annotated[Count, "How many one set of supplies builds; 0 needs no set."] = 0
    pool: Annotated[str, "Kinds in one pool share their sets."] = ""
    salary: Annotated[Money, "Its salary each turn."] = 0
    limit: Annotated[Count, "The most that a power may build or buy; 0 is no limit."] = 0
    firepower: Annotated[Count, "What it adds to its side's firepower."] = 0
    kill: Annotated[Positive, "The battle points that destroy one."] = 3
    fuel: Annotated[Resource, "What it moves on; by default oil."] = "oil"
    move: Annotated[
        Rates, "[fuel, spaces] at each tech level; the last holds for higher ones."
    ] = ()
    airlift: Annotated[Rates, "[oil, units] at each tech level, as for move."] = ()
    places: Annotated[Count, "The room that it takes as cargo; 0 cannot be carried."] = 0
    holds: Annotated[Count, "The places that it has for cargo."] = 0
    carries: Annotated[
        tuple[str, ...], "The kinds that it carries; an empty list is any cargo."
    ] = ()
    airborne: Annotated[bool, "It may attack by air, at its airlift cost."] = False
    flies: Annotated[bool, "It gives air cover, and may attack navies."] = False
    fixed_wing: Annotated[bool, "It is no land force: it crosses seas, dogfights, bombs."] = False
    ground_only: Annotated[bool, "It cannot fire on navies or on empty flyers."] = False
    shields: Annotated[bool, "It can take a battle's points before other units do."] = False
    free_at_setup: Annotated[bool, "Each power gets one at set-up."] = False
    gas: Annotated[
        Literal["always", "until immune", "never"], "When biowar and chemwar hurt it."
    ] = "never"
    disease: Annotated[
        Literal["dies", "disabled", "immune"], "What a Fortuna disease does to it."
    ] = "immune"
    repair: Annotated[Money, "The price of repairing one that a disease has disabled."] = 0
    launches: Annotated[Literal["missile", "satellite", ""], "What this site launches."] = ""
    bombed_on: Annotated[Count, "The roll that a bomber needs to destroy it; 0 is no target."] = 0
    sabotage: Annotated[Count, "The total that a saboteur needs against it; 0 is no target."] = 0
    envirowar: Annotated[Count, "The total that envirowar needs against it; 0 is no target."] = 0
    sabotage_each: Annotated[bool, "One is lost for each multiple of the sabotage total."] = False
    envirowar_each: Annotated[bool, "One is lost for each multiple of the envirowar total."] = False
    neutral: PriceList = PriceList()


class Duel(Section, frozen=True):
    tie: Annotated[Literal["neither", "defender", "both"], "Which satellite a tied duel destroys."]
    offense: Annotated[Count, "The attacker's bonus in a duel with this kind."] = 0
    defense: Annotated[Count, "The defender's bonus in a duel with this kind."] = 0


class Weapon(Section, frozen=True):
    """A missile or a satellite, kept in the supply center."""

    plural: Annotated[str, "Its name in the plural."]
    role: Annotated[Literal["missile", "satellite"], "Whether it is a missile or a satellite."]
    price: Annotated[Money, "The price of one."]
    card: Annotated[str, "The card of the Resource deck that completes its research."]
    minerals: Annotated[Count, "The minerals that it takes to build one."] = 0
    expansion: Annotated[str, "The expansion that brings it into the game."] = ""
    site: Annotated[str, "The site that must be bought with the first."] = ""
    neutron: Annotated[bool, "It lands as a neutron bomb, and not as a nuke."] = False
    hits: Annotated[Count, "It shoots a missile down on this roll or less."] = 0
    champion_hits: Annotated[Count, "As a champion's, it hits a missile on this roll or less."] = 0
    battle_die: Annotated[bool, "The side that has more of them gets a die in battle."] = False
    duels: dict[str, Duel] = {}  # By the satellite attacked.
    sabotage: Annotated[Count, "The total that a saboteur needs against it; 0 is no target."] = 0
    envirowar: Annotated[Count, "The total that envirowar needs against it; 0 is no target."] = 0
    neutral: PriceList = PriceList()


class Card(Section, frozen=True):
    suit: Annotated[
        Literal["assassin", "spy", "saboteur", "biowar", "chemwar", "antidote", "envirowar"],
        "The kind of card.",
    ]
    copies: Annotated[Count, "How many the deck holds."]
    points: Annotated[Count, "What it adds to a roll."] = 0
    remote: Annotated[Count, "An assassin's points away from his sender's border."] = 0
    cures: Annotated[str, "The disease that this antidote cancels."] = ""
    targets: Annotated[
        tuple[str, ...], "The kinds, branches and companies that it can aim at."
    ] = ()
    at_sea: Annotated[bool, "This envirowar card works at sea too."] = False
    neutral: PriceList = PriceList()

    @property
    def deck(self) -> str:
        return "services" if self.suit in SERVICE_SUITS else "weapons"


class Nation(Section, frozen=True):
    name: Annotated[str, "The power's name, as people write it."]
    colour: Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$"), "Its colour on the map."]
    officers: Annotated[tuple[str, ...], "Its officers' names, generals first."] = ()
    aliases: Annotated[tuple[str, ...], "Other names that orders may use for it."] = ()


class Start(Section, frozen=True):
    cash: Annotated[Money, "Each power's cash at the start."]
    supplies: Annotated[Count, "Each power's stock of each resource at the start."]
    armies: Annotated[Count, "The armies in each home at the start."]
    extra_cash: Annotated[dict[str, Money], "More cash for this power at the start."] = {}
    treasury: Annotated[Money, "The cash that a neutral territory's first conqueror finds."] = 0
    handicaps: Annotated[
        tuple[dict[str, Money], ...], "More cash for each power, when exactly these are playing."
    ] = ()

    def cash_of(self, power: str, players: Collection[str]) -> int:
        handicap = next((each[power] for each in self.handicaps if each.keys() == {*players}), 0)
        return self.cash + self.extra_cash.get(power, 0) + handicap


class Turn(Section, frozen=True):
    bids: Annotated[int, Meta(ge=1, le=5), "How many of Stages 3 to 7 a power may play in a turn."]
    first_attack: Annotated[Positive, "The first turn with attacks."]
    first_research: Annotated[Positive, "The first turn with research, silos and spaceports."]
    misses: Annotated[Positive, "After so many missed deadlines running, nobody waits for you."]


class Finance(Section, frozen=True):
    company_salary: Annotated[Money, "A company's salary each turn."]
    loan_step: Annotated[Price, "Loans are made and repaid in steps of this much."]
    debt_limit: Annotated[Money, "The most that a power may owe."]
    interest_percent: Annotated[Percent, "The interest each turn."]


class Market(Section, frozen=True):
    track: Annotated[tuple[Price, ...], Meta(min_length=1), "The prices, space by space."]
    start: Annotated[Price, "Each resource's price at the start."]
    storage: Annotated[Positive, "How many of each resource and weapon a power can store."]
    conquest_storage: Annotated[Count, "The further storage that a conquest brings."]
    spread: Annotated[Count, "Purchases are priced this many spaces above the marker."] = 0
    recovery_percent: Annotated[
        Percent, "Between turns, a price climbs this part of the way to the top of the track."
    ] = 0


class Search(Section, frozen=True):
    card_price: Annotated[Money, "The price of each card turned in research or prospecting."]
    cards: Annotated[dict[str, Count], "The copies of this weapon's card in the Resource deck."]


class Battle(Section, frozen=True):
    attacker_dice: Annotated[Dice, "The attacker's dice, before any extra."]
    defender_dice: Annotated[Dice, "The defender's dice, before any extra."]
    resisting_dice: Annotated[Dice, "The dice of a defender that pays no set."]
    mutant_dice: Annotated[Dice, "The dice of mutants in defense, before any extra."]
    edge_step: Annotated[Positive, "The lead in firepower that earns each edge point."]


class Bombing(Section, frozen=True):
    company_hit: Annotated[Positive, "The roll that a bomber needs to stop a company."]
    repair: Annotated[Money, "The price of repairing a bombed company."]
    bonus_by_tech: Annotated[
        tuple[Count, ...], Meta(min_length=1), "What each tech level adds to a bomber's die."
    ]
    sam_tech: Annotated[Count, "The tech level that SAMs need."]
    sam_hit: Annotated[Positive, "The roll on which a SAM destroys a plane."]


class Strategic(Section, frozen=True):
    winter_clouds: Annotated[Positive, "The nuclear clouds that bring nuclear winter."]
    clean_up: Annotated[Money, "The price of cleaning an area after a neutron bomb."]
    repair: Annotated[Money, "The price of repairing a company after a neutron bomb."]
    open_after: Annotated[Positive, "The turns from a neutron strike until anyone may enter."]
    mutants_after: Annotated[Positive, "The turns from a neutron strike until mutants come."]


class Detente(Section, frozen=True):
    company: Annotated[Money, "A company's worth at Détente."]
    card: Annotated[Money, "A card's worth at Détente."]
    price_percent: Annotated[Count, "The share of its price that a piece or tech level is worth."]
    supply: Annotated[Money, "A resource's worth at Détente; 0 is its market price."]
    territory: Annotated[Money, "A territory's worth at Détente."]
    windfall_limit: Annotated[
        Money, "The most that deals, spoils and undefended land may add to worth; 0 is no limit."
    ] = 0


class Tech(Section, frozen=True):
    price: Annotated[Money, "The price of each tech level."]
    points_per_level: Annotated[Count, "The battle points for each level of a lead in tech."]
    limit: Annotated[Count, "The highest tech level."]


Outcome = Literal["decisive victory", "bloody triumph", "standoff", "bloody defeat", "withdrawal"]


class Officers(Section, frozen=True):
    generals: Annotated[Count, "Each power's generals."]
    admirals: Annotated[Count, "Each power's admirals."]
    best: Annotated[Positive, "The highest rating; the lowest is 0."]
    questions: Annotated[int, Meta(ge=0, le=6), "The secrets that a prisoner gives up."]
    changes: Annotated[
        dict[Outcome, Annotated[int, Meta(ge=-100, le=100)]], "What this result adds to a rating."
    ]


class Services(Section, frozen=True):
    secrets: Annotated[dict[Secret, Count], "The total that a spy needs for this secret."]
    points_per_resource: Annotated[Positive, "A saboteur's total for each resource destroyed."]
    company: Annotated[Positive, "The total that a saboteur needs against a company."]
    coup: Annotated[Positive, "The total that a coup needs."]
    saboteur_survives: Annotated[Positive, "The roll that keeps a successful saboteur's card."]
    repair_per_pip: Annotated[Money, "A ruined company's repair, for each point on a die."]


class SpecialWeapons(Section, frozen=True):
    draw_price: Annotated[Money, "The price of drawing a special weapon."]
    fee_per_point: Annotated[Money, "The fee for each use of a card, for each of its points."]
    company: Annotated[Positive, "The total that envirowar needs against a company."]


class Neutrals(Section, frozen=True):
    dice: Annotated[Dice, "The dice of units that each warlord or pirate starts with."]
    largest_sale: Annotated[Count, "The most pieces in one sale to a neutral; 0 is no limit."] = 0


class Fortuna(Section, frozen=True):
    first_turn: Annotated[Positive, "The first turn with a Fortuna card."]
    earthquake_per_pip: Annotated[Money, "An earthquake's damage, for each point on a die."]
    revolt_dice: Annotated[Dice, "The dice that a revolt rolls."]
    deck: Annotated[dict[str, Count], "The copies of this card in the Fortuna deck."]
    diseases: Annotated[dict[str, Positive], "The points that this disease needs for each unit."]


class Options(Section, frozen=True):
    sam: Annotated[bool, "A defender with enough tech fires SAMs at bombers."]
    pooled_market: Annotated[bool, "A stage's lots of a resource all trade at one average price."]
    prices_reset: Annotated[bool, "Prices return to their start as each turn opens."]
    limit_arms_sales: Annotated[bool, "One sale a turn to a neutral, of nothing new that turn."]
    champions_over_any_land: Annotated[bool, "Champions may defend a warlord's land too."]
    winter_loses_alone: Annotated[bool, "In nuclear winter only the last firer loses."]
    silos_fire_once: Annotated[bool, "Silos reload between turns, and not between salvos."]
    neutral_companies: Annotated[
        bool, "A neutral territory's first conqueror gets those of its companies in the deck."
    ]
    counter_limits: Annotated[bool, "If false, a power may have any number of vehicles."] = True
    # New games have these four on. A game stored without them keeps the earlier rulings.
    neutrals_fire_at_salvos: Annotated[
        bool, "If false, no salvo or duel draws a neutral's first strike."
    ] = False
    planes_take_no_ground: Annotated[
        bool, "If false, planes take any territory that an army could."
    ] = False
    loaded_flyers_at_naval_rate: Annotated[
        bool, "If false, a loaded flyer pays its own rate of oil."
    ] = False
    vanquish_kills_all_there: Annotated[
        bool, "If false, an officer who did not command dies only when his post is empty."
    ] = False
    # New games have these on too. A game stored without them gets them only by a ruling.
    trades_over_time: Annotated[bool, "A part of a trade may fall due in a later turn."] = False
    property_trades: Annotated[bool, "Companies and territories can be traded."] = False
    pacts: Annotated[bool, "Two powers may make a pact."] = False
    offers: Annotated[bool, "If false, only matching lines make a deal."] = False


class UnitKinds(NamedTuple):
    """The kinds of unit that have each trait. A set operation tests a whole force at once."""

    sites: frozenset[str]
    navies: frozenset[str]
    armies_and_navies: frozenset[str]
    flyers: frozenset[str]
    fixed_wing: frozenset[str]
    ground_only: frozenset[str]
    grounded: frozenset[str]  # Neither flyers nor navies.
    land_forces: frozenset[str]  # Neither fixed-wing nor navies.


class Ruleset(Section, frozen=True, dict=True):
    expansions: tuple[str, ...]
    start: Start
    turn: Turn
    money: Finance
    market: Market
    search: Search
    battle: Battle
    bombing: Bombing
    strategic: Strategic
    detente: Detente
    tech: Tech
    officers: Officers
    services: Services
    special_weapons: SpecialWeapons
    neutrals: Neutrals
    fortuna: Fortuna
    options: Options
    units: dict[str, Unit]
    weapons: dict[str, Weapon]
    cards: dict[str, Card]
    powers: dict[str, Nation]
    board: Board

    def uses(self, expansion: str) -> bool:
        return not expansion or expansion in self.expansions

    def in_play(self, kind: str) -> bool:
        return self.uses(self.piece(kind).expansion)

    def is_piece(self, kind: str) -> bool:
        return kind in self.units or kind in self.weapons

    def piece(self, kind: str) -> Unit | Weapon:
        return self.units.get(kind) or self.weapons[kind]

    def limit(self, kind: str) -> int:
        """The most of a unit that a power may build or buy. 0 is no limit."""
        unit = self.units[kind]
        return unit.limit if self.options.counter_limits or unit.branch != "vehicle" else 0

    def weapon_kinds(self, role: str) -> list[str]:
        """The list is shared, so it must not be changed."""
        return self._weapons_by_role.get(role, [])

    @cached_property
    def _weapons_by_role(self) -> dict[str, list[str]]:
        by_role: dict[str, list[str]] = {}
        for kind, weapon in self.weapons.items():
            by_role.setdefault(weapon.role, []).append(kind)
        return by_role

    def site_for(self, role: str) -> str | None:
        """The kind of site that launches missiles or satellites, if the game needs one."""
        return self._sites_by_role.get(role)

    @cached_property
    def _sites_by_role(self) -> dict[str, str]:
        return {u.launches: kind for kind, u in reversed(self.units.items()) if self.in_play(kind)}

    @cached_property
    def kinds(self) -> UnitKinds:
        def where(test: Callable[[Unit], bool]) -> frozenset[str]:
            return frozenset(kind for kind, unit in self.units.items() if test(unit))

        return UnitKinds(
            sites=where(lambda unit: unit.branch == "site"),
            navies=where(lambda unit: unit.branch == "navy"),
            armies_and_navies=where(lambda unit: unit.branch in ("army", "navy")),
            flyers=where(lambda unit: unit.flies),
            fixed_wing=where(lambda unit: unit.fixed_wing),
            ground_only=where(lambda unit: unit.ground_only),
            grounded=where(lambda unit: not unit.flies and unit.branch != "navy"),
            land_forces=where(lambda unit: not unit.fixed_wing and unit.branch != "navy"),
        )

    @cached_property
    def decks(self) -> dict[str, dict[str, int]]:
        """The copies of each card in the `services` and the `weapons` deck."""
        return {
            deck: {name: card.copies for name, card in self.cards.items() if card.deck == deck}
            for deck in ("services", "weapons")
        }

    @cached_property
    def salary_order(self) -> list[str]:
        """The kinds that draw a salary, the dearest first.

        Between equals the carrier comes first, or a paid army would sink with its unpaid navy.
        """
        units = self.units
        paid = (kind for kind in units if units[kind].salary)
        return sorted(paid, key=lambda kind: (-units[kind].price, -units[kind].holds))

    @cached_property
    def has_vehicles(self) -> bool:
        return any(u.branch == "vehicle" and self.uses(u.expansion) for u in self.units.values())

    def name(self, owner: str) -> str:
        """A power as people write it; `warlord`, `pirate` and `referee` are only capitalised."""
        return self.powers[owner].name if owner in self.powers else owner.capitalize()

    def deck_of(self, card: str) -> str:
        return UNSEEN.get(card) or self.cards[card].deck

    def count(self, item: str, number: int) -> str:
        """`1 army`, `3 armies`, `2 oil`."""
        piece = self.units.get(item) or self.weapons.get(item)
        return f"{number} {piece.plural if piece and number != 1 else item}"

    def counts(self, items: dict[str, int]) -> str:
        return ", ".join([self.count(item, n) for item, n in items.items() if n]) or "nothing"


def money(amount: int) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,}M"
