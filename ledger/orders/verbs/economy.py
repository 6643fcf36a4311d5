"""The verbs that set up, pay, use the market and build."""

from functools import partial

from ledger.game.ruleset import Ruleset
from ledger.orders import forms, slots
from ledger.orders.cursor import Cursor, FormError
from ledger.orders.parts import Part, name, spell_lots
from ledger.orders.verbs.deals import arms_deal
from ledger.orders.verbs.declaration import (
    AT_MOST,
    COUNT,
    IN,
    SEARCHES,
    UNLIMITED_UNITS,
    Figure,
    Form,
    Lesson,
    PriceLimit,
    SearchLimit,
    Verb,
)
from ledger.orders.words import OrderError

_FEW_A_SET = 10
_NAMES_A_RESOURCE = r" .*\b(grain|oil|mineral)"
_DEALS = rf"{COUNT}|{_NAMES_A_RESOURCE}| .*\b(warlord|pirate)"


def _read_placing(line: Cursor) -> tuple[str, str]:
    if line.accept("no"):
        return line.name(slots.UNIT), ""
    line.accept("1", "one", "a", "an")
    return line.name(slots.UNIT), line.area("in")


def _read_build(line: Cursor) -> forms.Order:
    lots = line.lots(slots.PIECE)
    weapons = [lot.kind in line.vocabulary.rules.weapons for lot in lots]
    if not any(weapons):
        return forms.BuildUnits(lots, line.area("in"))
    if not all(weapons):
        raise OrderError("Build units and weapons on separate lines: only units go in an area.")
    if line.peek() == "in":
        raise OrderError("Weapons go to your supply center, not to an area. Leave out 'in ...'.")
    return forms.BuildWeapons(lots)


def _is_unlimited(rules: Ruleset, kind: str) -> bool:
    """Only house rules make such a kind. A site with no salary costs a round nothing."""
    unit = rules.units[kind]
    is_idle = unit.branch == "site" and not unit.salary
    return not (is_idle or rules.limit(kind) or 0 < unit.per_set <= _FEW_A_SET)


def _price(*phrases: str) -> str:
    """The ways to give a limit on a price. A bare `for` is none, since it may give a total."""
    limits = "|".join(phrases).split("|")
    return "|".join(["at", "@", *(lead + each for lead in ("", "at ", "for ") for each in limits)])


def _read_weapon(line: Cursor) -> str:
    """The error shows the verb's forms, since other things may be researched too."""
    try:
        return line.name(slots.WEAPON)
    except OrderError as error:
        raise FormError(str(error)) from None


def _price_limit(keyword: str, order: forms.MarketOrder) -> list[Figure]:
    return [] if order.limit is None else [PriceLimit(keyword, order.limit, order.lot)]


def _search_limit(order: forms.Research | forms.Prospect) -> list[Figure]:
    return [] if order.limit is None else [SearchLimit(order.limit)]


def _at_count(line: Cursor) -> bool:
    return line.at_number() or line.peek() == "up"


_PLACING = Part(
    "", _read_placing, lambda at, _: " in ".join(at) if at[1] else f"no {at[0]}", ("kind", "area")
)
_WEAPON = Part("WEAPON", _read_weapon)
_WEAPONS = Part("WEAPONS", lambda line: line.lots(slots.WEAPON), spell_lots)
_AT_LEAST = "at least|no less than|not less than"
_RAISE_TROOPS = "build {troops} in {base}"
_SPENDING = {"max": f"maximum|{AT_MOST}|for up to|for at most|spend up to|spending up to"}

VERBS = [
    Verb(
        "place no tank",
        "Puts your free vehicle down, on turn 1. Else it goes to your first home.",
        [
            Form(
                forms.Place,
                0,
                "{placing}",
                outline="{unit} in {area}",
                placing=_PLACING,
                unit=name("UNIT", slots.UNIT),
            )
        ],
        telltale=" .* (in|at) | no ",
        usage=("apc|tank in AREA", "no apc|tank"),
        wordings=IN,
        filler="my|free",
    ),
    Verb(
        "borrow 2000",
        "Takes a loan.",
        [Form(forms.Borrow, 1, "{up_to}{amount}", figures=lambda o: [o.amount])],
        topic="money",
        synonyms="loan",
        telltale=COUNT,
        filler="take out|take|a loan|loan|a|cash|from the bank",
        own_examples=("borrow {loan}",),
    ),
    Verb(
        "repay up to 2000",
        "Pays a loan back, and ends its interest.",
        [Form(forms.Repay, 1, "{up_to}{amount}", figures=lambda o: [o.amount])],
        topic="money",
        synonyms="pay",
        telltale=COUNT,
        filler="back|off|my|loan|debt|to the bank",
    ),
    Verb(
        "idle Alaska oil",
        "Rests a company, and saves its salary.",
        [Form(forms.Idle, 1, "{company}")],
        topic="money",
        telltale=_NAMES_A_RESOURCE,
        filler="my|company",
    ),
    Verb(
        "disband 2 armies in Alaska",
        "Takes units off the board, so that they draw no more salary.",
        [Form(forms.Disband, 1, "{units:2 armies} in {area}")],
        topic="money",
        telltale=COUNT,
        wordings={"in": "at|from"},
        filler="my",
    ),
    Verb(
        "sell 2 oil min 300",
        "Sells to the market; in Stage 6, arms to a neutral.",
        [
            Form(
                forms.Sell,
                3,
                "{lot} [min|minimum {limit:PRICE}]",
                figures=partial(_price_limit, "min"),
            ),
            arms_deal(forms.SellArms, "to", "from", "origin"),
        ],
        topic="market",
        telltale=_DEALS,
        wordings={"min": _price("min|minimum", _AT_LEAST)},
        filler="my|units|each|to the market|on the market",
        own_examples=("sell up to 3 {plentiful} min {floor}", "sell up to 3 {plentiful}"),
        starter="sell up to 3 {plentiful}",
        lesson=Lesson(
            step=1,
            title="Raise some cash",
            text="Your companies make grain, oil and minerals every turn. "
            "Sell a little, and keep the rest to build, march and fight.",
            action="Sell something",
            tip="Pick what to sell, and add the order. Nothing is final until you send it.",
            advice={"count": 2},
        ),
    ),
    Verb(
        "build 3 armies in Alaska",
        "Builds units, sites or weapons, for cash and supplies. Units then draw a salary.",
        [
            Form(
                forms.BuildUnits,
                6,
                "{units:2 armies, 1 silo} in {area}",
                counts_as=UNLIMITED_UNITS,
                count=lambda o, rules: sum(
                    x.count for x in o.units if _is_unlimited(rules, x.kind)
                ),
                fitted=lambda o: o.units,
            ),
            Form(
                forms.BuildWeapons,
                6,
                "{weapons:2 nukes}",
                fitted=lambda o: o.weapons,
                weapons=_WEAPONS,
            ),
        ],
        topic="building",
        synonyms="recruit make produce raise train create construct deploy add buy purchase",
        telltale=f"{COUNT}| .* (in|at) | an? ",
        reader=_read_build,
        wordings=IN,
        filler="new",
        own_examples=(_RAISE_TROOPS,),
        starter=_RAISE_TROOPS,
        lesson=Lesson(
            step=2,
            title="Raise an army",
            text="Tap one of your territories and choose Build. "
            "Troops on a border can attack next turn.",
            action="Show me where",
            tip="Three armies are a good start. The cost is beside the button.",
            advice={"units": {"army": 3}},
        ),
    ),
    Verb(
        "research nuke max 2000",
        "Gets your first of a weapon, a card, or tech.",
        [
            Form(
                forms.Research,
                6,
                "{weapon}",
                "[max {limit}] [site {site}]",
                counts_as=SEARCHES,
                figures=_search_limit,
                weapon=_WEAPON,
            ),
            Form(
                forms.ResearchSpecialWeapon, 6, "special weapon|weapons", expansion="unconventional"
            ),
            Form(forms.ResearchTech, 6, "tech|technology (level)", expansion="high-tech"),
        ],
        topic="building",
        synonyms="develop invent",
        telltale=" (tech$|special|nuke|neutron|l ?star|laser|k ?sat|killer|.* (max|site) )",
        wordings=_SPENDING,
    ),
    Verb(
        "repair Alaska oil",
        "Mends a company or disabled vehicles.",
        [
            Form(forms.RepairCompany, 6, "{company}"),
            Form(forms.RepairUnits, 6, "{units:1 tank} in {area}", when=_at_count),
        ],
        telltale=f"{COUNT}|{_NAMES_A_RESOURCE}",
        wordings=IN,
        filler="my|company",
    ),
    Verb(
        "buy 2 grain max 600",
        "Buys on the market; in Stage 6, arms of a neutral.",
        [
            Form(
                forms.Buy,
                7,
                "{lot} [max|maximum {limit:PRICE}]",
                figures=partial(_price_limit, "max"),
            ),
            arms_deal(forms.BuyArms, "from", "to", "destination"),
        ],
        topic="market",
        synonyms="purchase",
        telltale=_DEALS,
        wordings={"max": _price("max|maximum", AT_MOST)},
        filler="units|each|from the market|on the market",
        own_examples=("buy up to 2 {scarce} max {ceiling}", "buy up to 2 {scarce}"),
        starter="buy up to 1 {scarce}",
    ),
    Verb(
        "prospect oil max 1000",
        "Searches for a new company.",
        [
            Form(
                forms.Prospect,
                7,
                "(for) {resource} [max|maximum {limit}]",
                counts_as=SEARCHES,
                figures=_search_limit,
            )
        ],
        topic="market",
        synonyms="explore drill",
        telltale=_NAMES_A_RESOURCE,
        wordings={"": "for", **_SPENDING},
    ),
]
