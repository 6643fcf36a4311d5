"""A turn on the page: previews, questions, press, disputes, and the game master's commands."""

from datetime import UTC, datetime, timedelta

import pytest

from ledger.game import events as ev
from ledger.service import rulings
from ledger.service.clock.timing import Timing
from ledger.service.office import outbox
from ledger.service.scheduler import MailRead
from tests.frontends.web.clients import Web
from tests.service.games import ATTACKS, events, play, scheduled, start, stop_at_question


def test_a_preview_has_errors_at_their_lines_and_projects_the_rest(web):
    text = "# plan\nsell 2 oil\nborow 1000\nattack W. Canada from Alaska\nsell 9 grain"
    preview = web.seat("usa").post("preview", text=text)
    assert [error["line"] for error in preview["errors"]] == [3]
    assert [warning["line"] for warning in preview["warnings"]] == [5]
    sale, attack, _ = preview["lines"]
    low, middle, high = (sale["estimate"][key] for key in ("low", "middle", "high"))
    assert low <= middle <= high == 1000
    assert (sale["line"], sale["cost"]) == (2, {"cash": -middle, "oil": 2})
    assert (attack["areas"], attack["stage"]) == (["Alaska", "Western Canada"], 4)
    assert 0 <= attack["odds"]["win"] < 1
    produced, sold = preview["stages"][1:3]
    assert (sold["cash"] - produced["cash"], sold["oil"] - produced["oil"]) == (middle, -2)
    assert preview["bids"] == {"used": [3, 4], "limit": 3}
    assert {"kind": "attack", "owner": "usa", "route": ["Alaska", "Western Canada"]} in preview[
        "arrows"
    ]
    assert preview["map"]


def test_an_empty_draft_is_previewed_as_no_orders_even_if_some_are_filed(web):
    usa = web.seat("usa")
    usa.post("orders", text="sell 2 oil")
    preview = usa.post("preview", text="")
    assert (preview["errors"], preview["bids"]["used"], len(preview["stages"])) == ([], [], 7)


def test_a_suggestion_can_be_filed_as_it_stands(web):
    usa = web.seat("usa")
    suggestion = usa.post("suggest")
    assert all(line["reason"] for line in suggestion["lines"])
    receipt = usa.post("orders", text=suggestion["text"])
    assert receipt["filed"] and len(receipt["orders"]) == len(suggestion["lines"])


def test_the_news_is_the_last_turn_and_each_figure_can_be_explained(web):
    play(web.ledger, "borrow 1000")
    play(web.ledger, ATTACKS)
    usa = web.seat("usa")
    seat = usa.get("seat")
    assert {line["turn"] for line in seat["news"]["lines"]} == {3, 4}
    assert "Western Canada" in " ".join(seat["news"]["summary"]) and seat["map"]["arrows"]
    rows = [row for section in seat["me"]["holdings"] for row in section["rows"]]
    officers = [officer["surname"] for officer in seat["me"]["roster"]["officers"]]
    for subject in {*(row["why"] for row in rows if "why" in row), *officers, "usa worth"}:
        assert usa.get("why", subject=subject)["title"]
    battle = events(web.ledger, ev.BattleFought)[0].seq
    assert battle in [line["seq"] for line in usa.get("why", subject=f"e{battle}")["lines"]]
    assert {line["turn"] for line in usa.get("events", turn=2)["lines"]} == {2}


def test_a_question_is_answered_by_its_form(web):
    stop_at_question(web.ledger)
    usa, ussr = web.seat("usa"), web.seat("ussr")
    assert usa.get("seat")["status"]["question"] is None
    assert usa.post("choices", text="")["choices"] == []
    assert [choice["form"] for choice in ussr.post("choices", text="")["choices"]] == ["answer"]
    form = ussr.post("form", form="answer", values={"value": "resist"})
    assert form["direct"] and ussr.post("orders", text=form["line"])["filed"]
    web.resolve()
    assert web.ledger.status("winter").turn == 3
    assert [e.value for e in events(web.ledger, ev.Decided) if e.by == "answer"] == ["resist"]


def test_press_comes_in_threads_and_stays_text(web):
    usa, ussr = web.seat("usa"), web.seat("ussr")
    usa.post("orders", text="borrow 1000")
    usa.post("press", to="ussr", text="<script>alert(1)</script>\nresign")
    ussr.post("press", to="all", text="Peace # in our time")
    threads = {
        t["with"]: [(m["from"], m["text"]) for m in t["messages"]]
        for t in ussr.get("press")["threads"]
    }
    assert threads == {
        "all": [("ussr", "Peace # in our time")],
        "usa": [("usa", "<script>alert(1)</script> resign")],
    }
    assert [thread["with"] for thread in web.seat("public").get("press")["threads"]] == ["all"]
    assert usa.get("draft")["filed_text"] == "borrow 1000"
    usa.post("press", 400, to="ussr", text=" ")
    usa.post("press", 404, to="china", text="Hello")


def test_the_end_opens_every_secret_to_spectators(web):
    public = web.seat("public")
    assert "cash" not in public.get("position")["powers"]["usa"]
    rulings.rule(web.ledger, "winter", "end", "Enough")
    assert public.get("position")["powers"]["usa"]["cash"] == 4321
    assert web.seat("usa").post("choices", text="")["choices"] == []
    assert web.seat("usa").post("preview", text="pass")["errors"]


def test_help_and_odds_come_from_the_games_own_rules(web):
    rulings.rule(web.ledger, "winter", "set units.tank.price=370", "Dearer tanks")
    usa = web.seat("usa")
    costs = usa.get("help", topic="costs")
    assert "$370M" in str(costs["blocks"]) and "battle" in costs["topics"]
    assert "build" in usa.get("help", 404, topic="biuldx")["error"]
    assert "%" in str(usa.get("odds", of="attack Russia from Scandinavia")["blocks"])


def test_full_odds_are_for_the_position_that_the_plan_leaves(web):
    usa, line = web.seat("usa"), "attack Western Canada from Alaska"
    form = usa.post("form", form="attack", values={"origin": "Alaska", "target": "Western Canada"})
    alone, later = (
        str(usa.post("plan-odds", text=text, line=line)["blocks"])
        for text in ("", "disband 1 army in Alaska\nbuild 1 army in Western USA")
    )
    assert form["line"].startswith("attack") and f"{form['odds']['win']:.1%}" in alone
    assert "as your earlier orders" in alone and later != alone


@pytest.mark.parametrize("role", ["public", "master"])
def test_a_viewer_with_no_seat_gets_help_and_odds(web, role):
    viewer = web.seat(role)
    for question in ("attack Russia from Scandinavia", "3 armies against 2 armies"):
        assert "Outcomes" in str(viewer.get("odds", of=question)["blocks"])
    for topic, told in (("", "Orders, one a line"), ("build", "Stage 6"), ("costs", "$100M")):
        assert told in str(viewer.get("help", topic=topic)["blocks"])


def test_an_offer_is_answered_at_once_and_leaves_the_orders_on_file(web):
    usa, ussr = web.seat("usa"), web.seat("ussr")
    web.ledger.file_orders("winter", "borrow 1000", power="usa")
    web.ledger.file_orders("winter", "trade with usa give 600 get 1 oil\nwait", power="ussr")
    [offer] = usa.get("seat")["offers"]
    accept, decline = offer["deal"]["orders"]
    assert (offer["form"], offer["values"]["get_cash"]) == ("trade", 600)
    assert ussr.get("seat")["offers"] == web.seat("public").get("deals")["deals"] == []
    for order in ("borrow 2000", f"if oil > 1: {accept}", f"{accept}\npass"):
        usa.post("deals", status=400, order=order)
    usa.post("deals", order=accept)
    assert "agreed already" in str(usa.post("deals", status=400, order=decline))
    assert [deal["status"] for deal in ussr.get("deals")["deals"]] == ["open"]
    assert usa.get("seat")["draft"]["text"].strip() == "borrow 1000"


def test_the_game_master_sees_a_dispute_and_answers_it(web):
    master, usa = web.seat("master"), web.seat("usa")
    play(web.ledger, ATTACKS)
    battle = events(web.ledger, ev.BattleFought)[0].seq
    usa.post("disputes", event=battle, text="Too few dice")
    (dispute,) = master.get("master")["disputes"]
    assert (dispute["event"], dispute["answer"]) == (battle, "")
    assert "Western Canada" in dispute["event_text"]
    values = {"dispute": str(dispute["seq"]), "reason": "The dice were right"}
    master.post("master/settle", values=values)
    assert "The dice were right" in usa.get("seat")["disputes"][0]["answer"]
    assert web.seat("ussr").get("seat")["disputes"] == []
    assert web.ledger.status("winter").holding == []


def test_the_game_master_rules_rewinds_and_forces_a_round_once(web):
    master = web.seat("master")
    master.post("master/rule", values={"ruling": "give usa 100 cash", "reason": "Owed"})
    assert web.ledger.state("winter").cash("usa") == 4421
    forms = {form["action"]: form["values"] for form in master.get("master")["actions"]}
    master.post("master/resolve", values=forms["resolve"])
    master.post("master/resolve", 400, values=forms["resolve"])
    assert web.ledger.status("winter").turn == 3
    master.post("master/rewind", values={"to": "2", "mode": "reopen", "reason": "Too soon"})
    assert web.seat("usa").get("seat")["status"]["turn"] == 2


@pytest.mark.parametrize(
    ("action", "values"),
    [
        ("rule", {"ruling": "set rules.toml", "reason": "A file"}),
        ("rule", {"ruling": '"SET" "rules.toml"', "reason": "A file"}),
        ("rule", {"ruling": "give usa 100 cash"}),
        ("replace", {"power": "mars", "player": "bot:easy", "reason": "Not the first power"}),
        ("replace", {"player": "bot:easy", "reason": "Not the first power"}),
        ("resume", {}),
        ("explode", {}),
    ],
)
def test_a_bad_command_changes_nothing(web, tmp_path, monkeypatch, action, values):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.toml").write_text("units.tank.price = 300", encoding="utf-8")
    before = web.ledger.status("winter")
    web.seat("master").post(f"master/{action}", 400, values=values)
    assert web.ledger.status("winter") == before


class TestDeadlines:
    @pytest.fixture
    def web(self, ledger):
        self.now = datetime(2030, 1, 1, tzinfo=UTC)
        ledger.clock = lambda: self.now
        start(ledger, players={"usa": "ann@example.org", "ussr": None}, deadline="24h", seed=None)
        start(ledger, "spring", deadline="24h", seed=None)
        return Web(ledger)

    def turns(self, web):
        return [web.ledger.status(game).turn for game in ("winter", "spring")]

    def test_who_is_late_and_an_extension_that_is_sent_twice(self, web):
        master = web.seat("master")
        web.seat("usa").post("orders", text="pass")
        assert [seat["state"] for seat in master.get("master")["seats"]] == ["filed", "waiting"]
        self.now += timedelta(hours=25)
        assert [seat["state"] for seat in master.get("master")["seats"]] == ["filed", "late"]
        for _ in range(2):
            master.post("master/extend", headers={"Idempotency-Key": "1"}, values={"by": "1h"})
        assert web.ledger.status("winter").deadline == "2030-01-02T02:00:00+00:00"

    def test_a_game_with_addresses_waits_for_the_mailbox_to_be_read(self, web):
        outbox.set_mailed(web.ledger.store, "winter", web.ledger.status("winter").events)
        scheduled(web.ledger, mail_read=MailRead(self.now, self.now))
        before, self.now = self.now, self.now + timedelta(hours=24)
        scheduled(web.ledger, mail_read=MailRead(before, before))
        assert self.turns(web) == [2, 3]
        self.now += timedelta(seconds=2)
        scheduled(web.ledger, mail_read=MailRead(self.now, self.now))
        assert self.turns(web) == [3, 3]

    def test_the_page_is_told_of_the_time_for_second_thoughts(self, web):
        web.site.timing = Timing(cooling_off=timedelta(hours=1))
        for game, expected in (("winter", "2030-01-01T01:00:00Z"), ("spring", None)):
            for power in ("usa", "ussr"):
                assert web.seat(power, game).get("seat")["plays_at"] is None
                web.seat(power, game).post("orders", text="pass")
            assert web.seat("usa", game).get("seat")["plays_at"] == expected

    def test_an_idle_pass_loads_no_game(self, web, monkeypatch):
        web.resolve()
        monkeypatch.delattr(type(web.ledger.store), "state")
        web.resolve()
