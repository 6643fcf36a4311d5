"""The campaign's house rules, and its promise to change nothing that a sheet prints."""

import pytest

from ledger.engine.cases import try_case
from ledger.engine.filing import file_packet
from ledger.engine.receipts import add_outlook
from ledger.game import events as ev
from ledger.game.presets import preset_settings
from ledger.game.rulebook import load_rules, settings
from ledger.rules.valuation import worth
from ledger.util.conversion import flatten, merge
from ledger.util.errors import LedgerError
from projections.panels.areas import area_facts
from tests.games import NOW, Game, printed

LIMIT = {"detente": {"windfall_limit": 1000, "supply": 100, "company": 1000}}
USSR_HOMES = load_rules().board.homes("ussr")


def played(rules, stages, orders, **position):
    case = {"players": ["usa", "ussr", "china"], "turn": 3, "expansions": []}
    outcome = try_case(merge(case, position) | {"rules": rules, "stages": stages, "orders": orders})
    assert outcome.problems == []
    return outcome


def gain(rules, stages, orders, **position):
    after, before = (played(rules, s, o, **position).state for s, o in ((stages, orders), ([], {})))
    return worth(after, "usa") - worth(before, "usa")


def gift(what):
    return {
        "usa": f"trade with ussr give nothing get {what}",
        "ussr": f"trade with usa give {what} get nothing",
    }


def test_the_preset_changes_no_value_that_a_sheet_prints():
    box = {each.key: each for each in settings(load_rules("all", "printed"))}
    campaign = {each.key: each.value for each in settings(load_rules("all", "campaign"))}
    from_sheets = [key for key, each in box.items() if each.source == "S"]
    assert len(from_sheets) > 200
    assert [key for key in from_sheets if campaign[key] != box[key].value] == []


def test_every_switch_of_the_preset_changes_something():
    box = {each.key: each.value for each in settings(load_rules("all", "printed"))}
    switches = flatten(preset_settings("campaign"))
    assert [key for key, value in switches.items() if box.get(key) == value] == []


@pytest.mark.parametrize(("closed", "opens"), [(100, 460), (500, 700), (990, 990), (1000, 1000)])
def test_a_price_climbs_part_of_the_way_to_the_top_between_turns(closed, opens):
    rules = {"market": {"track": list(range(100, 1001, 10)), "recovery_percent": 40}}
    state = played(rules, [1, 2, 3, 4, 5, 6, 7], {}, market={"oil": closed}).state
    assert state.price("oil") == opens


def test_prices_do_not_recover_once_the_game_is_over():
    game = Game(1, ("usa", "ussr"), rules=printed({"market": {"recovery_percent": 50}}), turns=1)
    game.play_round(lambda _, power: "pass")
    assert game.state.public.ending
    assert game.state.price("oil") == 500


@pytest.mark.parametrize(("order", "sold"), [("3", 0), ("up to 3", 2), ("2", 2)])
def test_a_sale_to_a_neutral_has_a_largest_size(order, sold):
    position = {
        "expansions": ["warlords"],
        "powers": {"usa": {"nukes": 5}},
        "forces": {"Java Sea": {"pirate": {"navies": 1}}},
    }
    orders = {"usa": f"sell {order} nukes to pirate Java Sea"}
    state = played({"neutrals": {"largest_sale": 2}}, [6], orders, **position).state
    assert (state.stock("usa", "nuke"), state.cash("usa")) == (5 - sold, 7000 + 1000 * sold)


def test_only_the_first_conqueror_of_a_neutral_territory_finds_its_treasury():
    def cash(target, **position):
        forces = {"Western USA": {"usa": {"armies": 2}}}
        orders = {"usa": f"airlift 1 army from Western USA to {target}"}
        rules = {"start": {"treasury": 2000}}
        return played(rules, [5], orders, forces=forces, **position).state.cash("usa")

    assert cash("Iran") == 9000
    assert cash("Iran", control={"Iran": "china"}) == 7000
    assert cash("Kola") == 7000


def test_an_area_shows_its_treasury_until_it_is_taken():
    state = played({"start": {"treasury": 2000}}, [], {}, control={"Iraq": "china"}).state
    areas = ("Iran", "Iraq", "Kola", "Red Sea")
    shown = [dict(area_facts(state, area)).get("Treasury") for area in areas]
    assert shown == ["$2,000M, for the first to take it", None, None, None]


@pytest.mark.parametrize(
    ("players", "cash"),
    [(("ussr", "usa"), (10_000, 7000)), (("ussr", "usa", "china"), (7000, 7000, 7000))],
)
def test_a_handicap_is_for_exactly_its_powers(players, cash):
    game = Game(1, players, rules=printed({"start": {"handicaps": [{"usa": 0, "ussr": 3000}]}}))
    assert tuple(map(game.state.cash, players)) == cash


def test_a_handicap_names_known_powers():
    with pytest.raises(LedgerError, match=r"start\.handicaps: 'usr' is not known"):
        load_rules("all", {"start": {"handicaps": [{"usr": 1}]}})


@pytest.mark.parametrize(("given", "counts"), [(600, 600), (1000, 1000), (7000, 1000)])
def test_a_gift_counts_only_up_to_the_limit(given, counts):
    assert gain(LIMIT, [3], gift(given)) == counts
    assert gain({}, [3], gift(given)) == given


def test_a_gift_can_still_be_spent_and_is_told_to_its_parties_alone():
    outcome = played(LIMIT, [3], gift(7000))
    assert outcome.state.cash("usa") == 14_000
    counted = [e for e in outcome.events if isinstance(e, ev.WindfallCounted)]
    assert {(e.audience, e.total) for e in counted} == {(("usa",), 7000), (("ussr",), -7000)}


def test_what_was_given_earlier_is_set_against_a_gift():
    assert gain(LIMIT, [3], gift(5000), powers={"usa": {"windfall": -4000}}) == 5000


def test_supplies_count_at_what_the_market_would_pay_for_everyones():
    """Three powers hold 3 oil each. Nine sold from 500 on a track of tens fetch 460 each."""
    rules = merge(LIMIT, {"market": {"track": list(range(100, 1001, 10))}})
    assert played(rules, [3], gift("3 oil")).state.private["usa"].windfall == 3 * 460


def test_a_forfeit_is_a_windfall():
    orders = {
        "usa": "pact with ussr until turn 4 forfeit 6000",
        "ussr": "pact with usa until turn 4 forfeit 6000\nlaunch 1 nuke at Java Sea",
    }
    position = {"powers": {"ussr": {"nukes": 1}}, "forces": {"Java Sea": {"usa": {"navies": 1}}}}
    assert gain(LIMIT, [3, 4], orders, **position) == 1000 - 50  # The navy counted for 50.


def test_a_friend_who_lets_himself_be_conquered_hands_over_no_more():
    position = {
        "powers": {
            "usa": {"oil": 12},
            "ussr": {"cash": 50_000, "oil": 0, "grain": 0, "minerals": 0},
        },
        "forces": {"Alaska": {"usa": {"armies": 7}}},
    }
    orders = {"usa": "\n".join(f"airlift 1 army from Alaska to {home}" for home in USSR_HOMES)}
    assert gain({"detente": {"supply": 100}}, [5], orders, **position) == 50_000 - 1200
    assert gain(LIMIT, [5], orders, **position) == 1000 - 1200  # The 12 oil counted for 1,200.


@pytest.mark.parametrize(("garrison", "is_windfall"), [({}, True), ({"armies": 1}, False)])
def test_companies_are_a_windfall_unless_they_are_fought_for(garrison, is_windfall):
    position = {
        "powers": {"ussr": {"companies": ["Kazakh grain"], "oil": 0}},
        "forces": {"Iran": {"usa": {"armies": 9}}, "Kazakh": {"ussr": garrison}},
        "dice": {"usa": [6, 6], "ussr": [1]} if garrison else {},
    }
    orders = {"usa": "attack Kazakh from Iran with 2 armies by air"}
    usa = played(
        LIMIT, [4], orders, **merge(position, {"powers": {"usa": {"oil": 9}}})
    ).state.private["usa"]
    assert "Kazakh grain" in usa.companies
    assert (usa.windfall >= 1000) is is_windfall


@pytest.mark.parametrize(("amount", "warnings"), [(1000, 0), (5000, 1)])
def test_a_receipt_warns_of_a_gain_that_would_not_count(amount, warnings):
    game = Game(1, ("usa", "ussr"), rules=printed(LIMIT))
    for power, text in reversed(gift(amount).items()):
        filing = file_packet(game.state, game.secrets.dice, power, text, NOW)
    add_outlook(receipt := filing.receipt, game.state, filing.packet)
    told = [each for each in receipt.warnings if "$4,000M of what you get" in each.message]
    assert len(told) == warnings


def windfalls(outcome):
    return tuple(outcome.state.private[power].windfall for power in ("usa", "ussr"))


def test_undefended_companies_leave_their_taker_no_poorer_and_their_loser_no_credit():
    position = {
        "powers": {"ussr": {"companies": ["Kazakh grain"]}},
        "forces": {"Iran": {"usa": {"armies": 2}}},
    }
    outcome = played(LIMIT, [5], {"usa": "airlift 1 army from Iran to Kazakh"}, **position)
    assert windfalls(outcome) == (1000, 0)


def test_a_traded_company_counts_with_its_yield_and_so_does_taking_it_back():
    """Kazakh grain yields 2 a turn, at 40% of 500. With no turn limit, 12 turns count."""
    value = 1000 + 2 * 12 * 200
    position = {
        "powers": {"usa": {"companies": ["Kazakh grain"], "oil": 9}},
        "forces": {"Iran": {"usa": {"armies": 9}}, "Kazakh": {"ussr": {"armies": 1}}},
    }
    orders = {
        "usa": "trade with ussr give Kazakh grain get nothing",
        "ussr": "trade with usa give nothing get Kazakh grain\nstanding defend resist",
    }
    assert windfalls(played(LIMIT, [3], orders, **position)) == (-value, value)
    orders["usa"] += "\nattack Kazakh from Iran with 2 armies by air"
    dice = {"usa": [6, 6], "ussr": [1]}
    assert windfalls(played(LIMIT, [3, 4], orders, dice=dice, **position)) == (0, value)


def test_a_gift_for_which_there_is_no_room_costs_its_receiver_nothing():
    full = {"usa": {"oil": 12, "companies": ["Alaska oil"]}, "ussr": {"oil": 12}}
    assert gain("campaign", [3], gift("12 oil"), powers=full) == 0


def test_companies_that_come_with_ceded_land_count_as_bought():
    position = {"control": {"Kazakh": "usa"}, "powers": {"usa": {"companies": ["Kazakh grain"]}}}
    orders = {
        "usa": "trade with ussr give Kazakh get nothing",
        "ussr": "trade with usa give nothing get Kazakh",
    }
    assert played(LIMIT, [3], orders, **position).state.private["ussr"].bought == ["Kazakh grain"]
