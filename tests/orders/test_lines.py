import re

import pytest

from ledger.orders import OrderError, parse_choice, parse_order, spell
from ledger.orders import forms as f
from ledger.orders.forms import Choice, Lot, Removal, Thing
from tests.orders.games import FULL

MEANINGS = {
    "if oil price >= 500 and I do not hold Kola: sell up to 4 oil min 400": f.Sell(
        Lot("oil", 4, up_to=True),
        400,
        conditions=(f.Comparison("price", "oil", ">=", 500), f.Holding("me", "Kola", True)),
    ),
    "attack Kola until 2 lost by air occupy none from Alaska times 3 with 3 armies": f.Attack(
        "Kola", "Alaska", (Lot("army", 3),), by_air=True, occupy="none", times=3, until_lost=2
    ),
    "attack Kola from Alaska reinforce 1 army from Japan by air": f.Attack(
        "Kola", "Alaska", by_air=True, reinforcements=(Lot("army", 1),), reinforce_from="Japan"
    ),
    "move 1 navy carrying 2 armies from Red Sea to Java Sea": f.Move(
        (Lot("navy", 1),), "Red Sea", "Java Sea", cargo=(Lot("army", 2),)
    ),
    "trade with ussr give 500, spy 2, Orlov get 2 tanks from Kola to Alaska": f.Trade(
        "ussr",
        (Thing("cash", "cash", 500), Thing("card", "spy 2"), Thing("prisoner", "Orlov")),
        (Thing("unit", "tank", 2, origin="Kola", destination="Alaska"),),
    ),
    "sell botulin a antidote to warlord India": f.SellArms(
        Thing("card", "botulin a antidote"), "warlord", "India"
    ),
    "if warlord holds Iran: buy 1 oil": f.Buy(
        Lot("oil", 1), conditions=(f.Holding("warlord", "Iran"),)
    ),
    "sabotage South America South Africa minerals": f.Sabotage(
        "south-america", "South Africa minerals", stage=4
    ),
    "standing counterattack in Kola": f.Standing("counterattack", Choice("yes"), "Kola"),
    "standing champion Africa, South Africa": f.Standing(
        "champion", Choice(names=("africa",), areas=("South Africa",))
    ),
    "- Press to ALL: We're #1: Détente?\x1b": f.Press("all", "We're #1: Détente?"),
    "Answer E812: W. Canada from Alaska.  # sure": f.Answer(812, "W. Canada from Alaska"),
}


@pytest.mark.parametrize("text", MEANINGS)
def test_meaning(text):
    assert parse_order(text, FULL) == MEANINGS[text]


@pytest.mark.parametrize(
    ("loose", "tidy"),
    [
        ("\ufeff\u2022\tSELL\u00a0 two  Oils.", "sell 2 oil"),
        ("(12) buy 1 mineral max $400", "buy 1 minerals max 400"),
        ("borrow two billion", "borrow 2000"),
        ("borrow $2.5 bn", "borrow 2500"),
        ("repay 12,000", "repay 12000"),
        ("build 1 L\u2013Star,1 K\u2011sat", "build 1 l-star, 1 k-sat"),
        ("build 1 army, 1 apc, and 2 armies in Peru", "build 3 armies, 1 apc in Peru"),
        ("clean \u201cGulf of St Lawrence\u201d", "clean Gulf of St. Lawrence"),
        (
            "dogfight Kola from Russia then attack with 2 planes",
            "dogfight Kola from Russia with 2 planes then attack",
        ),
        (
            "dogfight Kola from Russia then attack target tanks with 1 army",
            "dogfight Kola from Russia then attack with 1 army target tanks",
        ),
        ("standing remove 1 silo then armies", "standing remove 1 silo, armies first"),
        ("clean Indochina", "clean Indo-China"),
        ("clean W.Canada", "clean Western Canada"),
        ("clean the Sea of Japan", "clean Sea of Japan"),
        ("clean Arabia", "clean Arabia"),
        ("clean Arabian", "clean Arabian Sea"),
        ("spy on the U.S.A. for officer", "spy on usa for officers"),
        ("sabotage S. America oil", "sabotage south-america oil"),
        ("sabotage usa S. Africa mineral", "sabotage usa South Africa minerals"),
        ("sabotage USSR\u2019s oil", "sabotage ussr oil"),
        ("post Doug Kellaway to Alaska", "post Kellaway to Alaska"),
        ("at stage 3: coup Iran with sab. 2", "coup Iran with saboteur 2 at stage 3"),
        ("sell anthrax anti. to pirates Java", "sell anthrax antidote to pirate Java Sea"),
        ("attack Iran from Iraq, using smallpox", "attack Iran from Iraq using small pox"),
        ("launch a nuke and 2 neutron at Iran", "launch 1 nuke at Iran, 2 neutron bombs at Iran"),
        ("if nuke\u22651 and cash<2bn: resign", "if nukes >= 1 and cash < 2000: resign"),
        ("if Soviets doesn\u2019t hold Kola: resign", "if ussr does not hold Kola: resign"),
        ("borrow 2 billion", "borrow 2000"),
        ("build 1 L star, 1 killer satellite", "build 1 l-star, 1 k-sat"),
        ("duel ksat against Soviet Union lstar", "duel k-sat against ussr l-star"),
        (
            "move 2 air units from W. Canada to Alaska",
            "move 2 planes from Western Canada to Alaska",
        ),
        ("at stage 5 assassinate General Orlov in Kola", "assassinate Orlov in Kola at stage 5"),
        ("standing space defence none", "standing space defense no"),
        (
            "standing counterattack only if my firepower is at least theirs",
            "standing counterattack if firepower >= theirs",
        ),
        (
            "standing counterattack in Alaska only with odds over 60%",
            "standing counterattack if odds > 60% in Alaska",
        ),
        ("sabotage the warlord of India's nukes", "sabotage warlord nukes in India"),
        ("duel ksat against pirate Java Sea lstar", "duel k-sat against pirate l-star in Java Sea"),
        ("standing earthquake no", "standing earthquake refuse"),
        ("vote Détente", "vote detente"),
        ("standing counter-attack no", "standing counterattack none"),
    ],
)
def test_loose_spelling(loose, tidy):
    assert spell(parse_order(loose, FULL), FULL) == tidy


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attak Kola from Russia", "Did you mean attack?"),
        ("clean Alaksa", "'Alaksa' is not an area. Did you mean Alaska?"),
        ("clean Kolla", "Did you mean Kola?"),
        ("clean Canada", "could be Northern Canada, Western Canada or Eastern Canada"),
        ("launch 2 armies at Kola", "'armies' is a kind of unit, not a missile"),
        ("clean Alask", "Did you mean Alaska?"),
        ("clean Barents See", "Did you mean Barents Sea?"),
        ("clean Africa", "is a power, not an area. Did you mean South Africa?"),
        ("clean Alaska oil", "is a company, not an area"),
        ("clean Ira", "Did you mean Ira"),
        ("clean S. Atl. Pac.", "is not an area"),
        ("clean Ind", "could be India, Indonesia or Indian Ocean"),
        ("standing champion al", "'all'"),
        ("standing commander bset", "'best'"),
        ("standing defnd pay", "Did you mean defend?"),
        ("attack Kola", "lacks 'from AREA'"),
        ("attack Kola from Russia wiht 3 armies", "Did you mean with?"),
        ("attack Kola from Russia times 2 times 3", "says 'times' twice"),
        ("attack Kola from Russia times 100", "from 1 to 99"),
        ("attack Kola from Russia with 3 oil", "is a resource, not a kind of unit"),
        ("attack Kola from Russia using anthrax antidote", "is an antidote card"),
        ("spy on ussr for cash with saboteur 1", "not a spy card"),
        ("sell 2 armies", "is a kind of unit, not a resource"),
        ("sell 2 oil to warlord India", "is a resource"),
        ("sell -2 oil", "from 1 to 9,999"),
        ("sell 0 oil", "from 1 to 9,999"),
        ("sell 2.5 oil", "from 1 to 9,999"),
        ("sell 10000 oil", "from 1 to 9,999"),
        ("sell twenty-one oil", "is not a resource"),
        ("borrow -2000", "not an amount of money"),
        ("borrow 2.000", "whole millions"),
        ("borrow 2,000,000,000", "whole millions"),
        ("borrow 2 000", "Cannot read '000'"),
        ("build 1 army, 1 nuke in Alaska", "separate lines"),
        ("build 1 nuke in Alaska", "supply center"),
        ("build 1 army in Alaska,", "An order takes one line"),
        ("build 1 army, up to 2 armies in Alaska", "twice"),
        ("trade with ussr give oil get 500", "Say how many"),
        ("trade with ussr give 2 anthrax get 500", "takes no count"),
        ("trade with ussr give 500", "lacks 'get"),
        ("if ussr cash > 100: resign", "rival's secret"),
        ("if ussr oil > 1: resign", "only your own stocks"),
        ("if odds > 60%: standing counterattack", "at the end of a standing order"),
        ("if cash > 1, resign", "A colon must come"),
        ("if cash > 1: wait", "cannot take a condition"),
        ("at stage 3 sell 1 oil", "only with a mission"),
        ("at stage 3 coup Iran at stage 5", "twice"),
        ("reserve stage 2", "from 3 to 7"),
        ("standing first strike 2 nukes", "neutron bombs only"),
        ("press to all:  ", "no message"),
        ("answer e812", "and then a value"),
        ("> sell 1 oil", "quoted"),
        ("press to all: " + "x" * 2000, "2,000 characters"),
    ],
    ids=lambda text: text[:40],
)
def test_an_error_gives_its_cause(text, message):
    with pytest.raises(OrderError, match=re.escape(message)):
        parse_order(text, FULL)


@pytest.mark.parametrize(
    ("kind", "text", "choice"),
    [
        ("defend", "Yes.", Choice("pay")),
        ("shield", "no", Choice("never")),
        ("shield", "two", Choice(amount=2)),
        ("weapon", "nerve gas up to 500", Choice(amount=500, names=("nerve gas",))),
        ("earthquake", "pay up to $400M", Choice("pay", 400)),
        ("counterattack", "Kola from Russia", Choice(areas=("Kola", "Russia"))),
        ("first strike", "2 remove silos first", Choice(amount=2, removals=(Removal("silo"),))),
        (
            "revolt",
            "send 1 army from Peru by air",
            Choice("air", areas=("Peru",), lots=(Lot("army", 1),)),
        ),
    ],
)
def test_choices(kind, text, choice):
    assert parse_choice(kind, text, FULL) == choice


def test_a_wrong_answer_lists_the_values():
    with pytest.raises(OrderError, match="'pay', 'resist', 'ask' or 'default'"):
        parse_choice("defend", "flee", FULL)
