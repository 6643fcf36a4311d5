"""The forms offer what the rules allow, and between them can write every order."""

import pytest
from msgspec import structs

from ledger.engine.choices import Planner, fill_form, legal_choices
from ledger.orders import forms, parse_order, vocabulary
from tests.games import Game
from tests.rules.test_dispatch import ORDER_TYPES

_ARMED = {"cash": 30_000, "grain": 9, "oil": 12, "minerals": 9}
_WEAPONS = {"nukes": 2, "neutron_bombs": 2, "l_stars": 1, "k_sats": 1}
RICH = {
    "turn": 3,
    "powers": {
        "usa": {
            **_ARMED,
            **_WEAPONS,
            "debt": 2000,
            "researched": ["nuke"],
            "companies": ["Alaska oil", "Midwest USA grain"],
            "cards": ["nerve gas", "cloud burst", "spy 2", "saboteur 4", "assassin 3/1"],
            "officers": {
                "Harlan": {"rank": "general", "offense": 2, "defense": 4, "post": "Barents Sea"},
                "Stroud": {"rank": "admiral", "offense": 2, "defense": 4, "post": "Barents Sea"},
            },
        },
        "ussr": {**_WEAPONS, "officers": {"Orlov": {"offense": 5, "defense": 3, "post": "Kola"}}},
    },
    "damage": {"Midwest USA grain": {"bombing": 200}},
    "clouds": {"Western Canada": "neutron"},
    "fallout": {"Western Canada": {"firer": "usa", "turn": 1}},
    "forces": {
        "Alaska": {"usa": {"armies": 2, "helicopters": 1, "silos": 2, "spaceports": 1}},
        "Scandinavia": {"usa": {"armies": 3, "tanks": 1, "planes": 2}},
        "Barents Sea": {"usa": {"navies": 1, "armies": 2}},
        "North Pacific": {"usa": {"navies": 1}, "ussr": {"navies": 1}, "china": {"navies": 1}},
        "Kola": {"ussr": {"armies": 2, "tanks": 1, "planes": 1, "silos": 1}},
        "Russia": {"ussr": {"armies": 1, "silos": 1}},
        "Western Canada": {"usa": {"armies": 1}},
        "India": {"warlord": {"armies": 2, "tanks": 1}},
    },
    "loads": {"Alaska": {"usa": {"helicopters": 1, "armies": 1}}},
    "disabled": {"Scandinavia": {"usa": {"tanks": 1}}},
    "neutrals": {"India": {"l_stars": 1}},
    "deals": {
        "e901": {"power": "china", "terms": "trade with usa give 90 get 99 on turn 9"},
        "e902": {"power": "china", "terms": "pact with usa until turn 9", "status": "offered"},
        "e903": {"power": "usa", "terms": "pact with ussr until turn 9", "status": "offered"},
    },
}


@pytest.fixture(scope="module")
def view():
    return Game(players=("usa", "ussr", "china"), position=RICH).state.view("usa")


@pytest.fixture(scope="module")
def empty_draft(view):
    return Planner(view, "usa", "")


def filled(planner, form, **values):
    return fill_form(planner, form, values)[0]


def options(form, name):
    (field,) = (field for field in form.fields if field.name == name)
    return {option.value: option for option in field.options}


KOLA = {"origin": "Scandinavia", "target": "Kola"}
ORDERS = {
    "sell up to 2 oil min 400": (
        "sell",
        {"resource": "oil", "count": 2, "up_to": True, "limit": "400"},
    ),
    "if cash > 900 and ussr does not hold Kola: buy 1 grain max 600": (
        "buy",
        {"resource": "grain", "limit": "600", "if_0": "own cash", "if_0_operator": ">"}
        | {"if_0_value": 900, "if_1": "holder", "if_1_area": "Kola", "if_1_is": "not"}
        | {"if_1_holder": "ussr"},
    ),
    "prospect oil max 600": ("prospect", {"resource": "oil", "limit": 600}),
    "borrow up to 2000": ("borrow", {"amount": 2000, "up_to": True}),
    "repay up to 1000": ("repay", {"up_to": True}),
    "idle Alaska oil": ("idle", {}),
    "disband 2 planes in Scandinavia": ("disband", {"area": "Scandinavia", "units": {"plane": 2}}),
    "move 1 plane carrying 1 army from Scandinavia to Alaska via Baltic Sea stay loaded": (
        "move",
        {"origin": "Scandinavia", "destination": "Alaska", "units": {"plane": 1}}
        | {"cargo": {"army": 1}, "via_1": "Baltic Sea", "stay_loaded": True},
    ),
    "airlift 1 army from Scandinavia to Burma": (
        "airlift",
        {"origin": "Scandinavia", "destination": "Burma"},
    ),
    "unload in Alaska": ("unload", {}),
    "clean Western Canada": ("clean", {}),
    "attack Kola from Scandinavia with 2 armies target tanks using nerve gas occupy 1 army"
    " reinforce 1 army from Alaska by airlift times 3 until 2 lost": (
        "attack",
        KOLA
        | {"units": {"army": 2}, "primary": "tank", "card": "nerve gas", "occupy": "some"}
        | {"reinforce_from": "Alaska", "reinforce_by_air": True, "times": 3, "until_lost": 2},
    ),
    "attack Kola from Barents Sea led by Harlan, Stroud": (
        "attack",
        {"origin": "Barents Sea", "target": "Kola", "leader": "Harlan", "second_leader": "Stroud"},
    ),
    "attack North Pacific from North Pacific against china": (
        "attack",
        {"origin": "North Pacific", "target": "North Pacific", "against": "china"},
    ),
    "attack Kola from Scandinavia with 3 armies by air": ("airborne", KOLA),
    "dogfight Kola from Scandinavia with 2 planes then attack target tanks occupy none": (
        "dogfight",
        KOLA | {"then": "attack", "primary": "tank", "occupy": "none"},
    ),
    "dogfight Kola from Scandinavia with 2 planes then bomb silos": (
        "dogfight",
        KOLA | {"then": "bomb", "aim": "silo"},
    ),
    "bomb Russia from Scandinavia with 2 planes target Russia grain, silos": (
        "bomb",
        {"target": "Russia", "aim": "Russia grain", "spread": True, "aim_2": "silo"},
    ),
    "launch 1 nuke at Kola, 1 neutron bomb at Russia remove 1 silo, tanks first": (
        "launch",
        {"target": "Kola", "target_1": "Russia", "missiles_1": {"neutron bomb": 1}}
        | {"remove": ["silo", "tank"], "remove_silo": 1},
    ),
    "duel k-sat against warlord l-star in India": (
        "duel",
        {"satellite": "k-sat", "rival": "India"},
    ),
    "envirowar cloud burst on Russia target armies": ("envirowar", {"area": "Russia"}),
    "build 2 armies, 1 tank in Alaska": (
        "build",
        {"area": "Alaska", "units": {"army": 2, "tank": 1}},
    ),
    "build 1 nuke": ("build-weapons", {}),
    "repair Midwest USA grain": ("repair-company", {}),
    "repair 1 tank in Scandinavia": ("repair-units", {}),
    "research neutron bomb max 800 site Alaska": (
        "research",
        {"weapon": "neutron bomb", "limit": 800, "site": "Alaska"},
    ),
    "research special weapon": ("research-special-weapon", {}),
    "research tech": ("research-tech", {}),
    "post Harlan to Alaska after stage 5": ("post", {"area": "Alaska", "stage": "5"}),
    "spy on ussr for tech with spy 2 at stage 3": (
        "spy",
        {"secret": "tech", "card": "spy 2", "stage": "3"},
    ),
    "assassinate Orlov in Kola with assassin 3/1 at stage 5": (
        "assassinate",
        {"area": "Kola", "card": "assassin 3/1", "stage": "5"},
    ),
    "sabotage ussr silos in Kola, Russia": (
        "sabotage",
        {"aim": "silo", "area": "Kola", "then_0": "Russia"},
    ),
    "sabotage warlord l-stars in India with saboteur 4 at stage 3": (
        "sabotage-neutral",
        {"aim": "l-star", "card": "saboteur 4", "stage": "3"},
    ),
    "coup India with saboteur 4 at stage 1": ("coup", {"card": "saboteur 4", "stage": "1"}),
    "trade with ussr give 1 tank from Scandinavia to Kola get 500, 2 oil": (
        "trade",
        {"give_other": {"tank": 1}, "give_tank_from": "Scandinavia", "give_tank_to": "Kola"}
        | {"get_cash": 500, "get": {"oil": 2}},
    ),
    "trade with ussr give Orlov get 500 on capture": (
        "trade",
        {"give_other": {"Orlov": 1}, "get_cash": 500, "when": "on capture"},
    ),
    "trade with ussr give Orlov get nothing at stage 5": (
        "trade",
        {"give_other": {"Orlov": 1}, "when": "5"},
    ),
    "trade with china give Alaska oil get 1 oil on turn 8, 1 oil on turn 9 instead of e902": (
        "trade",
        {"partner": "china", "give_other": {"Alaska oil": 1}, "get": {"oil": 1}}
        | {"get_turn": "8", "get_until": "9", "counters": "902"},
    ),
    "trade with ussr give 1200 on turn 9 get 1000": ("loan", {"repaid": 1200, "turn": "9"}),
    "pact with china until turn 9 except Iran forfeit 500 secret instead of e902": (
        "pact",
        {"partner": "china", "until": "9", "exceptions": ["Iran"], "forfeit": 500}
        | {"secret": True, "counters": "902"},
    ),
    "accept e902": ("accept", {}),
    "decline e902": ("decline", {}),
    "withdraw e903": ("withdraw", {}),
    "default on e901": ("default", {}),
    "sell 1 silo to warlord India from Alaska": (
        "sell-arms",
        {"thing": "silo", "origin": "Alaska"},
    ),
    "buy 1 tank from warlord India to Alaska": (
        "buy-arms",
        {"thing": "tank", "destination": "Alaska"},
    ),
    "standing counterattack occupy all if odds > 60% and firepower >= theirs in space": (
        "standing",
        {"kind": "counterattack", "value": "yes", "area": "space"}
        | {f"counterattack clause_{n}": True for n in ("6", "7", "7_1")}
        | {"counterattack clause_6_0_way": "all", "counterattack clause_7_0": "odds"}
        | {"counterattack clause_7_0_operator": ">", "counterattack clause_7_0_percent": 60},
    ),
    "reserve stage 6": ("reserve", {"stage": "6"}),
    "vote detente": ("vote", {}),
    "resign": ("resign", {}),
    "pass": ("pass", {}),
    "wait": ("wait", {}),
}


@pytest.mark.parametrize("line", ORDERS)
def test_an_order_is_written_from_the_options_alone(empty_draft, line):
    form, values = ORDERS[line]
    assert filled(empty_draft, form, **values).line == line


def test_those_orders_use_every_clause_of_the_language(view):
    """The set-up and answers are tested below and with the routes. Press has to be typed."""
    elsewhere = {forms.Place, forms.Answer, forms.Press}
    orders = [parse_order(line, vocabulary(view)) for line in ORDERS]
    assert {type(order) for order in orders} == set(ORDER_TYPES) - elsewhere
    unused = {
        f"{kind.__name__}.{field.name}"
        for kind in set(ORDER_TYPES) - elsewhere
        for field in structs.fields(kind)
        if field.name != "conditions"
        and all(getattr(o, field.name) == field.default for o in orders if type(o) is kind)
    }
    assert unused == {"Envirowar.against"}  # It needs a card that reaches a shared sea.


@pytest.mark.parametrize("kind", forms.DECISIONS)
def test_each_value_of_each_standing_order_can_be_filled_in(empty_draft, kind):
    for pattern in forms.DECISIONS[kind]:
        values = {"kind": kind, "value": pattern}
        while not (form := filled(empty_draft, "standing", **values)).line:
            field = form.fields[-1]
            assert field.name not in values, form.problem
            picked = [option.value for option in field.options[:3]]
            values[field.name] = picked if field.type == "choices" else picked[0]
        assert (form.values["value"], form.problem) == (pattern, "")


def test_the_free_vehicles_are_offered_until_they_are_placed():
    view = Game(players=("usa", "ussr"), expansions="tanks").state.view("usa")
    form = filled(Planner(view, "usa", ""), "place", area="Alaska")
    assert form.line == "place tank in Alaska"
    assert set(options(form, "area")) == set(view.rules.board.homes("usa"))
    assert "place" not in [c.form for c in legal_choices(Planner(view, "usa", form.text)).choices]


def test_an_area_offers_only_what_can_be_done_there(empty_draft):
    def offered(area):
        return {choice.form: choice for choice in legal_choices(empty_draft, area).choices}

    own, foreign = offered("Scandinavia"), offered("Kola")
    assert set(own["attack"].lit) == {"Kola", "Russia"}
    assert "Kola" not in own["move"].lit and "Northern Canada" in offered("Alaska")["move"].lit
    assert {"attack", "assassinate", "launch"} <= foreign.keys()
    assert not {"move", "build", "disband"} & foreign.keys()


def test_an_option_is_judged_after_the_rest_of_the_draft(view):
    def most_oil(text):
        (count,) = [
            field
            for field in filled(Planner(view, "usa", text), "sell", resource="oil").fields
            if field.name == "count"
        ]
        return count.max

    assert (most_oil(""), most_oil("sell 5 oil")) == (12, 7)


def test_a_fourth_stage_is_blocked(view):
    planner = Planner(view, "usa", "sell 1 oil\nbuild 1 army in Alaska\nbuy 1 grain")
    blocked = {choice.form: choice.blocked for choice in legal_choices(planner).choices}
    assert blocked["move"] == blocked["attack"] and "Sell, Build and Buy" in blocked["move"]
    assert not (blocked["sell"] or blocked["borrow"] or blocked["spy"])


def test_a_form_gives_its_cost_and_an_attack_its_odds(empty_draft):
    built = filled(empty_draft, "build", area="Alaska", units={"army": 3})
    assert built.cost == {"cash": 300, "grain": 1, "oil": 1, "minerals": 1}
    attack = filled(empty_draft, "attack", **KOLA)
    targets = options(attack, "target")
    assert attack.odds.win == targets["Kola"].chance < targets["Russia"].chance


@pytest.mark.parametrize("value", [-(10**30), 1.5, [[]], {"army": "x"}])
def test_values_of_the_wrong_kind_are_replaced(empty_draft, value):
    for form, values in ORDERS.values():
        for name in list(values)[-1:]:
            assert filled(empty_draft, form, **values | {name: value}).fields
