"""The places in an order where a name goes, and the sorts of name that fit each."""

from dataclasses import dataclass

from ledger.game.ruleset import GAS_SUITS, SERVICE_SUITS


@dataclass(frozen=True, eq=False)
class Slot:
    noun: str
    sorts: tuple[str, ...]
    example: str = ""


_WEAPONS = ("missile", "satellite")
_KINDS = ("unit", *_WEAPONS, "any company")
CARD_SORTS = (*SERVICE_SUITS, *GAS_SUITS, "antidote", "envirowar")

AREA = Slot("an area", ("area",))
AREA_OR_SPACE = Slot("an area or 'space'", ("area", "space"))
COMPANY = Slot("a company", ("company",), "Alaska oil")
RESOURCE = Slot("a resource (grain, oil or minerals)", ("resource",))
UNIT = Slot("a kind of unit", ("unit",), "armies")
WEAPON = Slot("a missile or satellite", _WEAPONS, "nuke")
MISSILE = Slot("a missile", ("missile",), "nuke")
SATELLITE = Slot("a satellite", ("satellite",), "l-star")
PIECE = Slot("a unit or weapon", ("unit", *_WEAPONS), "armies")
KIND = Slot("a kind of unit, weapon or site", _KINDS, "armies")
AIM = Slot("a kind of piece or a company", (*_KINDS, "company"), "armies")
SABOTAGE_AIM = Slot("a resource, a kind of piece or a company", ("resource", *AIM.sorts))
POWER = Slot("a power", ("power",))
FRIEND = Slot("a power or an area", ("power", "area"))
OFFICER = Slot("an officer", ("officer",))
SECRET = Slot("a secret (cash, companies, officers, tech, services or weapons)", ("secret",))
GAS = Slot("a biowar or chemwar card", GAS_SUITS)
ENVIROWAR = Slot("an envirowar card", ("envirowar",))
ASSASSIN = Slot("an assassin card", ("assassin",), "assassin 3/1")
SPY = Slot("a spy card", ("spy",), "spy 2")
SABOTEUR = Slot("a saboteur card", ("saboteur",), "saboteur 2")
ARMS = Slot("a vehicle, site, weapon or card", ("unit", *_WEAPONS, *CARD_SORTS))
GOODS = Slot(
    "money, a resource, a weapon, a vehicle, a card or a prisoner",
    ("resource", *ARMS.sorts, "officer"),
)
TRADABLE = Slot(
    "money, a resource, a weapon, a vehicle, a card, a prisoner, a company or a territory",
    (*GOODS.sorts, "company", "area"),
)
STOCK = Slot("cash, debt, a resource or a weapon", ("account", "resource", *_WEAPONS))

NOUNS = {
    "area": "an area",
    "company": "a company",
    "resource": "a resource",
    "unit": "a kind of unit",
    "missile": "a missile",
    "satellite": "a satellite",
    "power": "a power",
    "officer": "an officer",
    **{suit: f"{'an' if suit[0] in 'ae' else 'a'} {suit} card" for suit in CARD_SORTS},
}
ANY = Slot("a name", tuple(NOUNS))
