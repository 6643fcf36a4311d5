"""The figures in the rules pages are the ruleset's. Each `{setting}` stands for its value."""

import re

import pytest

from tests.rules.test_manual import SETTINGS, read
from tests.support import ROOT

VEHICLES = ("helicopter", "plane", "apc", "tank")


def vehicles(field):
    return " | ".join(f"{{units.{kind}.{field}}}" for kind in VEHICLES)


PASSAGES = {
    "base": [
        "with {start.cash} in cash, {start.supplies} of each resource, and {start.armies} army",
        "You fight, from turn {turn.first_attack}",
        "from turn {turn.first_research} you research",
        "you may play {turn.bids},",
        "steps of {money.loan_step}, up to a debt of {money.debt_limit}",
        "Interest is {money.interest_percent}%",
        "{units.army.salary} a unit and {money.company_salary} a company",
        "holds {market.storage} of each",
        "starts at {market.start},",
        "in secret, at {search.card_price} each",
        "{search.cards.nuke} nuke cards and {search.cards.l-star} L-star cards",
        "has {units.navy.holds} places for cargo, and an army takes {units.army.places}",
        "a navy costs {units.navy.price},",
        "The attacker takes {battle.attacker_dice} die",
        "The defender takes {battle.defender_dice}, or {battle.resisting_dice} if",
        "Every {units.army.kill} points",
        "another {market.conquest_storage} of each",
        "misses {turn.misses} deadlines",
        "At {strategic.winter_clouds} nuclear clouds",
        "A company | {detente.company} | | A card | {detente.card} |",
        "{detente.price_percent}% of its price",
    ],
    "vehicles": [
        "| {units.helicopter.price} | 400 a pair | {units.apc.price} | {units.tank.price} |",
        "a plane's price is {units.plane.price}.",
        f"build or buy | {vehicles('limit')} |",
        f"Firepower | {vehicles('firepower')} |",
        f"destroy | {vehicles('kill')} |",
        "each full {battle.edge_step} of",
        "A {units.silo.bombed_on} or more destroys",
        "A {bombing.company_hit} or more stops",
        "Stage 6, for {bombing.repair}.",
        "tech level {bombing.sam_tech} with",
        "A {bombing.sam_hit} destroys",
        "costs {tech.price}, and the highest is {tech.limit} ",
    ],
    "strategic": [
        "openly, at {search.card_price} each",
        "A silo costs {units.silo.price}.",
        "costs {units.spaceport.price}, and you may build or buy up to {units.spaceport.limit}.",
        "hits on {weapons.l-star.hits} or less, and a K-sat on {weapons.k-sat.hits} or less",
        "{weapons.l-star.champion_hits} or less, and his K-sat on {weapons.k-sat.champion_hits}.",
        "`clean AREA` for {strategic.clean_up},",
        "`repair`, for {strategic.repair}.",
    ],
    "unconventional": [
        "has {officers.generals} generals and {officers.admirals} admirals",
        "between 0 and {officers.best}.",
        "no loss. | +{officers.changes.decisive victory} |",
        "some loss. | +{officers.changes.bloody triumph} |",
        "lost some. | {officers.changes.standoff} |",
        "no kill. | {officers.changes.bloody defeat} |",
        "the roll. | {officers.changes.withdrawal} |",
        "learns {officers.questions} ",
        "keep it on {services.saboteur_survives} or more",
        "a turn, for {special_weapons.draw_price} ",
        "costs {special_weapons.fee_per_point} for each",
        "is {services.repair_per_pip} for each point",
    ],
    "neutrals": [
        "sells one for {units.spaceport.neutral.charges}.",
        "and {weapons.nuke.neutral.limit} of each weapon",
        "he has {units.silo.neutral.limit} silos",
        "from {cards.small pox.neutral.pays} to {cards.nerve gas.neutral.pays} for a card",
        "unoccupied {strategic.mutants_after} turns later",
        "defends with {battle.mutant_dice} dice",
        "from turn {fortuna.first_turn},",
        "{fortuna.deck.earthquake} earthquakes, {fortuna.deck.calm year} calm years",
        "{fortuna.deck.revolt} revolts",
        "is {fortuna.earthquake_per_pip} for each point",
        "Small Pox needs {fortuna.diseases.small pox} points",
        "Fever {fortuna.diseases.yellow fever}, Botulin A {fortuna.diseases.botulin a},",
        "Plague {fortuna.diseases.black plague} and Anthrax {fortuna.diseases.anthrax} ",
        "Stage 6 for {units.apc.repair},",
        "rolls {fortuna.revolt_dice} dice",
    ],
}
OTHER_TARGETS = {
    "sabotage": {
        "resource": "services.points_per_resource",
        "company": "services.company",
        "coup": "services.coup",
    },
    "envirowar": {"company": "special_weapons.company"},
}


def page(name):
    return read(ROOT / "docs" / "rules" / f"{name}.md")


def filled(passage):
    return re.sub(r"\{(.+?)\}", lambda key: f"{SETTINGS[key[1]].value:,}", passage)


@pytest.mark.parametrize("name", PASSAGES)
def test_the_pages_figures_are_the_rulesets(name):
    text = " ".join(page(name).split())
    assert [passage for passage in map(filled, PASSAGES[name]) if passage not in text] == []


def settings_matching(pattern):
    return {found[1]: key for key in SETTINGS if (found := re.fullmatch(pattern, key))}


@pytest.mark.parametrize(
    ("heading", "targets"),
    [
        ("Spies", settings_matching(r"services\.secrets\.(.+)")),
        ("Saboteurs", settings_matching(r"\w+\.(.+)\.sabotage") | OTHER_TARGETS["sabotage"]),
        ("Envirowar", settings_matching(r"\w+\.(.+)\.envirowar") | OTHER_TARGETS["envirowar"]),
    ],
)
def test_each_target_stands_beside_the_total_that_it_needs(heading, targets):
    section = page("unconventional").split(f"### {heading}\n")[1].split("\n#")[0]
    rows = re.findall(r"^\| (\d+) \| (.+) \|$", section.lower(), re.MULTILINE)
    shown = {target: int(total) for total, text in rows for target in targets if target in text}
    assert shown == {target: SETTINGS[key].value for target, key in targets.items()}


def test_a_neutral_pays_twice_the_build_price():
    prices = settings_matching(r"((?:units|weapons)\..+)\.neutral\.pays")
    assert len(prices) == 9
    for piece, key in prices.items():
        assert SETTINGS[key].value == 2 * SETTINGS[f"{piece}.price"].value
