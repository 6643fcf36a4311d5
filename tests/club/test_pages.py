"""My games, the organiser's page, lobbies, records and rematches, through the server's routes."""

import json
from datetime import timedelta

import pytest

from ledger.audit import audit_game
from ledger.game.state import DEFAULT_ALLOWANCE
from ledger.service.access import links
from ledger.service.clock.absences import Organiser, Plan, go_away
from ledger.service.club import lists
from ledger.service.filing.submissions import Submission
from ledger.service.office import notice_targets
from ledger.service.people import directory
from ledger.service.rulings import rule
from ledger.service.starting import rematches
from ledger.util.errors import LedgerError
from tests.club.helpers import (
    browser_of,
    finish,
    games_of,
    lobby_with,
    opens,
    seated,
    start,
    token_of,
)
from tests.frontends.web.clients import Caller


def test_my_games_puts_those_that_wait_first_and_counts_unread_press(web):
    ledger = web.ledger
    for game, deadline in (("done", ""), ("filed", "1h"), ("later", "72h"), ("soon", "24h")):
        start(ledger, game, "Ann", "Bob", deadline=deadline)
    start(ledger, "others", "Cy", "Bob")
    finish(ledger, "done")
    ledger.file_orders("filed", "press to ussr: Mine\npass", power="usa")
    ledger.file_orders("later", "press to usa: One\npress to all: Two", power="ussr")
    ann = browser_of(web, "Ann")
    due = [("soon", "orders"), ("later", "orders"), ("filed", "waiting"), ("done", "won")]
    assert games_of(ann) == due
    assert [row["unread"] for row in ann.get("games")["games"]] == [0, 2, 0, 0]
    ann.post("/api/games/later/press/read?as=usa", 204)
    assert not any(row["unread"] for row in ann.get("games")["games"])
    assert opens(ann, "soon", "usa") and opens(ann, "soon", "public")
    closed = (("soon", "ussr"), ("soon", "master"), ("others", "usa"), ("others", "public"))
    assert not any(opens(ann, *each) for each in closed)
    go_away(ledger, Organiser("soon", "usa"), Plan("in 3 days", "friend", "Dee"))
    assert games_of(ann)[:3] == [("later", "orders"), ("filed", "waiting"), ("soon", "away")]


def test_the_organiser_sees_every_game_a_page_at_a_time_and_who_is_late(web, organiser):
    ledger = web.ledger
    for number in range(lists.PAGE):
        start(ledger, f"g{number}", None, None)
    start(ledger, "slow", "Ann", "Bob", deadline="24h")
    ledger.file_orders("slow", "pass", power="usa")
    lobby_with(web, organiser, "Cy")
    first, second = organiser.get("games"), organiser.get("games", page=1)
    assert sorted(row["game"] for row in first["games"] + second["games"]) == ledger.games()
    assert (first["has_more"], second["has_more"]) == (True, False)
    assert first["lobbies"] == [{"game": "spring", "members": 1, "seats": 3}]
    assert (first["games"][0]["awaited"], first["games"][0]["late"]) == (["Bob (USSR)"], [])
    now = ledger.clock()
    ledger.clock = lambda: now + timedelta(hours=25)
    assert organiser.get("games")["games"][0]["late"] == ["Bob (USSR)"]
    assert opens(organiser, "slow", "master") and not opens(organiser, "slow", "usa")
    for route in ("/api/organiser/games", "/api/organiser/people"):
        browser_of(web, "Ann").get(route, 401)


def test_replacing_a_persons_link_shuts_out_whoever_had_the_old_one(web, organiser):
    _, (ann,) = lobby_with(web, organiser, "Ann")
    start(web.ledger, "one", "Ann#1", "Bob")
    web.token("usa", "one")
    thief = web.browser(ann.get("/api/me")["link"])
    seat = thief.post("/api/games/one/link?as=usa")["link"]
    place = thief.get("/api/lobbies/spring")["me"]["link"]
    assert not opens(ann, "one", "usa")
    new = web.browser(ann.post("/api/me/link")["link"])
    thief.get("/api/me", 401)
    assert not opens(thief, "one", "usa")
    web.bearer(token_of(seat), "one").get("pulse", 401)
    Caller(web.site, "/api/lobbies/spring", token_of(place)).get(status=401)
    assert opens(new, "one", "usa") and new.get("/api/lobbies/spring")["me"]["name"] == "Ann"


def test_replacing_a_seats_link_shuts_out_a_lost_phone(web, organiser, run):
    host, (phone,) = lobby_with(web, organiser, "Ann")
    host.post("start")
    assert opens(phone, "spring", "usa")
    run("links", "spring", "--replace", "usa")
    assert not opens(phone, "spring", "usa")
    phone.get(status=401)


@pytest.mark.parametrize("way", ["seat", "person", "key"])
def test_a_lost_link_leaves_behind_no_friend_and_no_url(web, run, way):
    ledger, usa = web.ledger, notice_targets.Owner("one", "usa")
    start(ledger, "one", "Ann <ann@example.org>", "Bob")
    values = {"until": "in 3 days", "cover": "friend", "friend": "Eve"}
    eve = web.browser(web.seat("usa", "one").post("absence", values=values)["link"])
    assert eve.get("seat")["is_friend"]
    for url in ("page", "terminal"):
        notice_targets.add(ledger.store, usa, url, url, trusted=url == "terminal")
    if way == "seat":
        run("links", "one", "--replace", "usa")
    elif way == "person":
        run("people", "link", "Ann", "--replace")
    else:
        ledger.reissue_key("one", "usa")
    eve.get("seat", 401)
    assert [each.url for each in notice_targets.owned_by(ledger.store, usa)] == ["terminal"]


@pytest.mark.parametrize("way", ["link", "new link", "replaced by the host", "merge"])
def test_a_host_who_plays_gains_no_rivals_seat(web, organiser, way):
    start(web.ledger, "old", "Hal's puppet", "bot")
    host, (_, ann) = lobby_with(web, organiser, "Hal", "Ann", host_plays=True)
    host.post("start")
    seat = token_of(ann.get()["seat_link"])
    web.ledger.for_players().submit(
        "spring", Submission(channel="web", power="china", text="press to ussr: Hush")
    )
    assert opens(ann, "spring", "ussr") and opens(host, "spring", "master")
    if way == "merge":
        gained = browser_of(web, "Hal's puppet")
        organiser.post("people/3/merge", 204, into=1)
    else:
        gained = web.browser(organiser.post("people/3/link", replace=way == "new link")["link"])
    if way == "replaced by the host":
        gained.post("link")
    [row] = (row for row in gained.get("games")["games"] if row["game"] == "spring")
    assert (row["opens"], row["unread"], opens(gained, "spring", "ussr")) == (False, 0, False)
    gained.get("/api/lobbies/spring", 401)
    gained.post("forget", 400)
    organiser.post(f"people/{gained.get()['id']}/forget", 400)
    assert not opens(organiser, "spring", "master")
    assert links.role_of(web.ledger.store, "spring", seat) == "ussr"


def test_a_seat_against_the_host_is_claimed_by_opening_its_link(web):
    start(web.ledger, "one", "Hal", "Ann <ann@example.org>", play_as="usa")
    phone, laptop = browser_of(web, "Ann"), browser_of(web, "Ann")
    assert not opens(laptop, "one", "ussr")
    phone.post("/api/games/one/session", token=web.token("ussr", "one"))
    assert opens(laptop, "one", "ussr")


def test_a_browser_with_a_persons_link_joins_as_them_even_after_a_namesake(web, organiser):
    start(web.ledger, "one", "Ann", "bot")
    host, _ = lobby_with(web, organiser, "Ann")
    ann = browser_of(web, "Ann#1")
    ann.post("/api/lobbies/spring/session", token=token_of(host.get()["invitation"]))
    ann.post("/api/lobbies/spring/members", name="Ann", ranking=["china"])
    assert [member["name"] for member in host.get()["members"]] == ["Ann#2", "Ann#1"]
    host.post("remove", name="Ann#2")
    host.post("start")
    assert seated(web.ledger, "spring") == {"china": "Ann#1"}
    assert len(directory.everyone(web.ledger.store)) == 1


def test_the_host_changes_every_term_and_nobody_is_squeezed_out(web, organiser):
    host, (ann, bob, cy) = lobby_with(web, organiser, "Ann", "Bob", "Cy")
    values = host.get()["form"]["values"]
    assert values["allowance"] == DEFAULT_ALLOWANCE and ann.get()["form"] is None
    values |= {"powers": ["europe", "ussr"], "turns": 3, "schedule": "Mon 20:00 Europe/Berlin"}
    values |= {"rules": "printed", "pace": "stage", "allowance": 2, "public": True}
    ann.post("terms", 400, values=values)
    assert "3 people would play 2 powers" in host.post("terms", 400, values=values)["error"]
    cy.post("remove", name="Cy")
    host.post("terms", 400, values=values | {"schedule": "whenever"})
    assert host.post("terms", values=values)["form"]["values"] == values
    assert {"label": "Powers", "value": "Europe and USSR"} in bob.get()["terms"]
    ann.post("members", 400, name="ann@example.org")
    host.post("start")
    terms = web.ledger.terms("spring")
    assert (terms.turn_limit, terms.pace, terms.allowance) == (3, "stage", 2)
    assert seated(web.ledger, "spring") == {"europe": "Ann#1", "ussr": "Bob#2"}


def test_a_game_that_is_called_off_leaves_nothing(web, organiser):
    host, (ann,) = lobby_with(web, organiser, "Ann")
    ann.post("cancel", 400)
    host.post("cancel", 204)
    assert (organiser.get("games")["lobbies"], organiser.get("people")) == ([], [])


def test_each_figure_of_the_records_has_its_games(web, organiser):
    for game, usa, ussr in (
        ("a", "Ann <ann@x.org>", "Bob"),
        ("b", "Bob", "Ann"),
        ("c", "Bob", "Cy"),
    ):
        start(web.ledger, game, usa, ussr)
        finish(web.ledger, game)
    found = browser_of(web, "Ann").get("/api/records")
    [ann] = (player for player in found["players"] if player["is_me"])
    assert (ann["played"], ann["wins"]) == (["b", "a"], ["a"])
    assert ann["rivals"] == [{"rival": "Bob", "ahead": ["a"], "level": [], "behind": ["b"]}]
    assert ann["powers"][1] == {"power": "USSR", "played": ["b"], "wins": []}
    assert [game["page"] for game in found["games"].values()] == ["/games/a", "/games/b", ""]
    assert "@" not in json.dumps(organiser.get("/api/records"))
    Caller(web.site, "").get("/api/records", 401)


def test_a_rematch_keeps_people_and_house_rules_and_can_be_declined(web, run):
    ledger, house = web.ledger, {"market": {"storage": 20}}
    start(ledger, "one", "Ann", "Bob <bob@example.org>", rules=house, deadline="48h")
    assert "not over" in run("rematch", "one", "two", status=1).stderr
    finish(ledger, "one")
    assert "Ann now plays USSR." in run("rematch", "one", "two", "--rotate").stdout
    assert seated(ledger, "two") == {"usa": "Bob#2", "ussr": "Ann#1"}
    assert (ledger.state("two").rules.market.storage, ledger.terms("two").deadline) == (20, "48h")
    ann, bob = browser_of(web, "Ann"), browser_of(web, "Bob")
    assert games_of(ann) == [("two", "orders"), ("one", "won")]
    ann.post("/api/games/two/decline?as=ussr", 204)
    assert games_of(ann) == [("one", "won")]
    assert web.seat("usa", "one").get("rematch")["link"] == ""
    assert ledger.status("two").waiting_for == ["usa"]
    ledger.advance("two", force=True)
    bob.post("/api/games/two/decline?as=usa", 400)
    finish(ledger, "two")
    assert audit_game(ledger, "two").ok
    assert ann.get("/api/records")["games"]["two"]["page"] == ""


def test_one_tap_of_a_host_who_plays_gives_each_only_their_own_new_seat(web, organiser):
    host, (_, ann) = lobby_with(web, organiser, "Hal", "Ann", host_plays=True)
    host.post("start")
    ledger, rematch = web.ledger, "/api/games/spring/rematch"
    proposal = rule(ledger, "spring", "end", "Enough").event
    ann.post(f"/api/games/spring/proposals/{proposal}/vote?as=ussr", agree=True)
    ann.post(f"{rematch}?as=ussr", 400)
    begun = host.post(f"{rematch}?as=usa")
    assert host.post(f"{rematch}?as=usa") == begun
    hals, anns = sorted(now := seated(ledger, "spring-2"), key=now.get, reverse=True)
    assert ledger.terms("spring-2").host == hals == web.browser(begun["link"]).get("seat")["role"]
    assert web.browser(ann.get(rematch, **{"as": "ussr"})["link"]).get("seat")["role"] == anns
    with pytest.raises(LedgerError, match="Only the player"):
        rematches.decline(ledger, Organiser("spring-2", anns))
    assert opens(ann, "spring-2", anns) and not opens(host, "spring-2", anns)
    assert audit_game(ledger, "spring-2").ok


def test_a_rematch_starts_from_the_same_position_and_is_declined_at_the_terminal(ledger, run):
    position = {"turn": 4, "powers": {"usa": {"cash": 1234}, "china": {"status": "out"}}}
    people = {"usa": "Ann", "ussr": "Bob", "china": "Cy"}
    ledger.create_game("one", people, position=position, expansions="none", rules="printed")
    began = json.loads(run("show", "one", "--json").stdout)
    ledger.advance("one", force=True)
    finish(ledger, "one")
    run("rematch", "one", "two", "--rotate")
    again = json.loads(run("show", "two", "--json").stdout)
    assert again["powers"]["usa"]["cash"] == 1234
    assert all(again[part] == began[part] for part in ("turn", "powers", "market"))
    assert seated(ledger, "two") == {"usa": "Bob#2", "ussr": "Ann#1", "china": "Cy#3"}
    run("decline", "two", "--power", "Soviet Union")
    ledger.advance("two", force=True)
    assert "first turn" in run("decline", "two", "--power", "usa", status=1).stderr
    assert "ussr" not in seated(ledger, "two") and audit_game(ledger, "two").ok
