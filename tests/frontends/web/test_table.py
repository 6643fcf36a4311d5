"""The routes behind the page for a table."""

import json

import pytest

from ledger.service.access import links
from tests.frontends.web.clients import URL, Web
from tests.table.games import ATTACK, SECRETS, assert_sound, record, start


@pytest.fixture
def web(ledger):
    return Web(ledger)


@pytest.fixture
def recorder(web):
    start(web.ledger, position=SECRETS)
    return web.seat("master", "club")


def spelt(recorder, form, power="usa", **values):
    filled = recorder.post("table/form", power=power, form=form, values=values)
    assert not filled["problem"]
    return filled["line"]


def offered(recorder, power="usa"):
    choices = recorder.post("table/choices", power=power)
    return {each["form"]: each["blocked"] for each in choices if each["stage"]}


def test_the_organiser_starts_a_game_whose_set_up_is_asked_die_by_die(web):
    organiser = web.browser(links.organiser_link(URL, links.organiser_token(web.ledger.store)))
    values = organiser.get("table")["values"] | {"name": "club"}
    recorder = web.browser(organiser.post("table", values=values)["link"])
    text = recorder.get("seat")["table"]["onward"]["line"]
    area = recorder.post("table/lines", text=text)["question"]["area"]
    assert recorder.post("table/lines", text=text, answers=["dice 6", "roll"])["recorded"]
    assert web.ledger.state("club").pieces(area, "warlord") == {"army": 6}
    assert "place" in offered(recorder)


def test_each_stages_forms_spell_lines_that_are_recorded(web, recorder):
    stages = {
        1: [("borrow", {})],
        3: [("sell", {}), ("trade", {"give": {"oil": 1}, "get_cash": 300})],
        5: [("move", {"origin": "Alaska", "destination": "Northern Canada"})],
        6: [("build", {"area": "Alaska"})],
    }
    for stage, forms in stages.items():
        record(web.ledger, recorder.get("seat")["table"]["later_stages"][str(stage)])
        for form, values in forms:
            assert offered(recorder)[form] == ""
            assert recorder.post("table/lines", text=spelt(recorder, form, **values))["recorded"]
    record(web.ledger, "stage 7", spelt(recorder, "count", "ussr", amount=4300))
    assert "3 stages" in offered(recorder)["buy"]
    assert offered(recorder, "ussr")["buy"] == ""
    assert web.ledger.state("club").cash("ussr") == 4300
    assert_sound(web.ledger, SECRETS)


def test_unseen_cards_and_officers_are_offered_and_then_asked_about(web, recorder):
    record(web.ledger, "stage 4")
    ends = {"origin": "Alaska", "target": "Western Canada"}
    text = spelt(recorder, "attack", **ends, leader="Kellaway", card="mustard gas")
    question = recorder.post("table/lines", text=text, asks=False)["question"]
    assert question["title"] == "What is Kellaway's offense?"
    rating = question["answers"][4]["clause"]
    result = recorder.post("table/lines", text=text, answers=[rating, "roll"], asks=False)
    assert "using mustard gas" in result["recorded"]
    assert "Kellaway offense 4" in result["recorded"]


def test_a_line_from_an_earlier_turn_or_one_that_ends_the_game_is_held(web, recorder):
    late = recorder.post("table/lines", text="usa: borrow 1000", seen={"turn": 1})
    assert late["error"] == "This was entered in turn 1, and it is now turn 2."
    assert recorder.post("table/lines", text="rule end")["ends_game"]
    assert not web.ledger.state("club").public.ending
    assert recorder.post("table/lines", text="rule end", may_end_game=True)["recorded"]
    assert recorder.get("seat")["table"]["onward"] is None


@pytest.mark.parametrize(("role", "status"), [("public", 401), ("ussr", 403)])
def test_others_follow_without_secrets_and_cannot_record(web, recorder, role, status):
    record(web.ledger, "usa holds spy 2", "count usa 4321 cash", "stage 4", f"{ATTACK}; roll")
    other = web.seat(role, "club")
    table = other.get("seat")["table"]
    assert "USA attacks" in table["lines"][-1]["outcome"][0]
    assert table["powers"][0]["cash"] is None
    assert not any(secret in json.dumps(table) for secret in ("spy 2", "4321", "4,321"))
    for route in ("lines", "choices", "form"):
        other.post(f"table/{route}", status, text="undo", power="usa")
