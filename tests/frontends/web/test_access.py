"""Links, cookies, other sites, and limits."""

import json
import re

import pytest
from litestar.exceptions import TooManyRequestsException

from ledger.frontends.web.protection import MAX_BODY
from ledger.frontends.web.rate_limits import RateLimit
from ledger.service import rulings
from ledger.service.access import links
from tests.frontends.web.clients import URL, Caller
from tests.service.games import start

_QUERY = {"turn": 2, "subject": "e2", "event": 2, "of": "1 army against 1 army"}


def link_of(web, role):
    return links.game_link(URL, "winter", role, web.token(role))


@pytest.mark.parametrize("viewer", ["usa", "ussr", "public"])
def test_the_position_is_what_show_prints_for_that_viewer(web, run, viewer):
    shown = json.loads(run("show", "winter", "--json", "--as", viewer).stdout)
    assert web.seat(viewer).get("position") == shown


def test_orders_answer_as_the_command_does(web, run):
    text = "BORROW 2bn\nsell 99 oil"
    printed = run("orders", "winter", "-", "--power", "usa", "--check", "--json", input=text)
    assert web.seat("usa").post("orders", text=text, check=True) == json.loads(printed.stdout)
    assert web.ledger.status("winter").filed == []


@pytest.mark.parametrize("header", ["Bearer nonsense", "Bearer", "Bearer é", "Basic dXNhOg==", ""])
def test_a_wrong_token_gets_401_and_never_the_public_view(web, header):
    headers = {"Authorization": header.encode("latin-1")}
    response = web.seat("public").request("GET", "position", headers=headers)
    assert (response.status_code, response.headers["www-authenticate"]) == (401, "Bearer")


def test_a_token_opens_one_seat_of_one_game(web):
    start(web.ledger, "spring")
    web.bearer(web.token("usa"), "spring").get("position", 401)
    web.seat("usa").get("position", 401, **{"as": "ussr"})
    web.seat("public").get("position", 401, **{"as": "usa"})
    web.seat("public").post("orders", 401, text="pass")
    web.seat("master").post("orders", 403, text="pass")
    web.seat("usa").get("master", 403)
    web.seat("usa").post("master/pause", 403)
    web.seat("public").post("master/pause", 401)


def test_a_header_cannot_file_for_another_power(web):
    key = web.ledger.reissue_key("winter", "ussr")[1]
    receipt = web.seat("usa").post("orders", text=f"orders winter ussr turn 2 key {key}\npass\nend")
    assert not receipt["accepted"]


def test_games_with_one_seed_have_different_tokens_of_160_bits(web):
    start(web.ledger, "spring")
    tokens = {web.token("usa"), web.token("usa", "spring"), web.token("ussr")}
    assert [len(bytes.fromhex(token)) for token in tokens] == [20] * 3


def test_a_link_is_exchanged_for_a_cookie_that_scripts_and_other_sites_cannot_use(web):
    response = web.seat("public").request("POST", "session", json={"token": web.token("usa")})
    flags = set(response.headers["set-cookie"].lower().split("; "))
    assert {"httponly", "samesite=strict", "path=/api/games/winter"} <= flags
    web.site.url = "https://example.org"
    response = web.seat("public").request("POST", "session", json={"token": web.token("usa")})
    assert "Secure" in response.headers["set-cookie"]


def test_one_browser_holds_two_seats_and_can_sign_out_of_one(web):
    browser = web.browser(link_of(web, "usa"))
    browser.client.params = {}
    browser.post("session", token=web.token("ussr"))
    assert browser.get("seat", **{"as": "usa"})["me"]["cash"] == 4321
    assert browser.get("seat", **{"as": "ussr"})["me"]["cash"] == 5678
    browser.get("seat", 404)
    browser.call("DELETE", "session", 200, params={"as": "usa"})
    browser.get("seat", 401, **{"as": "usa"})
    browser.get("seat", **{"as": "ussr"})


def test_replacing_a_link_signs_out_every_other_browser(web):
    old = link_of(web, "usa")
    mine, thiefs = web.browser(old), web.browser(old)
    new = mine.post("link")["link"]
    thiefs.get("seat", 401)
    assert mine.get("seat")["role"] == web.browser(new).get("seat")["role"] == "usa"


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda ledger: ledger.reissue_key("spring", "usa"),
        lambda ledger: rulings.rule(ledger, "spring", "replace usa bot", "Gone"),
    ],
)
def test_a_link_is_withdrawn_with_its_key(web, withdraw):
    start(web.ledger, "spring", players={"usa": "ann@example.org", "ussr": None}, seed=None)
    seat = web.seat("usa", "spring")
    withdraw(web.ledger)
    seat.get("position", 401)
    web.seat("usa", "spring").get("position")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://evil.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": f"{URL}:81"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": URL}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Origin": URL}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "null"}, 200),
    ],
)
def test_only_the_page_itself_can_use_a_cookie(web, headers, status):
    web.browser(link_of(web, "usa")).post("orders", status, headers, text="pass")
    assert web.ledger.status("winter").filed == ["usa"] * (status == 200)


def test_no_get_changes_the_store(web):
    description = web.seat("public").get("/api/openapi.json")
    paths = [path for path, methods in description["paths"].items() if "get" in methods]
    callers = [web.seat(role) for role in ("usa", "master", "public")]
    dispute = callers[0].post("disputes", event=2, text="Not so")["seq"]
    with web.ledger.store.reading() as connection:
        before = list(connection.connection.iterdump())
    answered = set()
    for path in (*paths, "/games/{game}/usa"):
        for caller in callers[: 1 if path.endswith(("replay", "statistics")) else 3]:
            address = path.replace("{game}", "winter").replace("{seq}", str(dispute))
            if caller.request("GET", address, params=_QUERY).is_success:
                answered.add(path)
    with web.ledger.store.reading() as connection:
        assert list(connection.connection.iterdump()) == before
    assert {path for path in paths if path.startswith("/api/games")} <= answered


@pytest.mark.parametrize("path", ["/games/winter/usa", "/api/games/winter/seat", "/no/such/page"])
def test_every_answer_has_the_protective_headers(web, path):
    headers = web.seat("public").request("GET", path).headers
    assert headers["referrer-policy"] == "no-referrer"
    assert headers["x-content-type-options"] == "nosniff"
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]


def test_an_unknown_game_does_not_name_the_others(web):
    assert "winter" not in web.bearer(None, "wintr").get("position", 404)["error"]


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[]", b'{"text": 3}', b'{"check": true}', b"\xff", b'{"text": "\\ud800"}']
)
def test_a_malformed_body_is_refused_in_words(web, body):
    headers = {"Content-Type": "application/json"}
    answer = web.seat("usa").call("POST", "orders", 400, content=body, headers=headers)
    assert re.fullmatch(r"[A-Z].{10,}\.", answer["error"])


def test_a_body_over_the_limit_is_refused(web):
    assert "256 KB" in web.seat("usa").post("orders", 413, text="#" * MAX_BODY)["error"]


def test_one_players_flood_is_refused_and_the_others_play_on(web):
    web.site.commands = RateLimit(burst=2, per_second=0.1, clock=lambda: 0)
    usa = web.seat("usa")
    for text in ("One", "Two"):
        usa.post("press", to="all", text=text)
    response = usa.request("POST", "press", json={"to": "all", "text": "Three"})
    assert (response.status_code, response.headers["retry-after"]) == (429, "10")
    assert len(web.seat("ussr").post("press", to="all", text="Hush")["threads"][0]["messages"]) == 3


def test_wrong_tokens_are_limited_without_locking_out_the_right_one(web):
    web.site.requests = RateLimit(burst=2, per_second=1, clock=lambda: 0)
    for status in (401, 401, 429):
        web.bearer("guess").get("position", status)
    web.seat("usa").get("position")


def test_a_rate_limit_refills_up_to_its_burst():
    now = 0
    limit = RateLimit(burst=3, per_second=2, clock=lambda: now)
    limit.spend("a", 3)
    now = 1
    limit.spend("a", 2)
    now = 100
    limit.spend("a", 3)
    with pytest.raises(TooManyRequestsException):
        limit.spend("a")


def test_a_fault_is_logged_without_its_words(web, monkeypatch, caplog):
    def fail(*_, **__):
        raise KeyError("the " + "secret")

    monkeypatch.setattr(type(web.ledger), "position", fail)
    assert "secret" not in web.seat("usa").get("position", 500)["error"]
    assert "KeyError" in caplog.text and "the secret" not in caplog.text


def test_the_description_has_the_fixed_routes(web):
    paths = Caller(web.site, "").get("/api/openapi.json")["paths"]
    orders = paths["/api/games/{game}/orders"]["post"]
    assert {parameter["name"] for parameter in orders["parameters"]} >= {"game", "as"}
    assert "get" in paths["/api/games/{game}/position"] and "requestBody" in orders


def test_the_page_needs_one_script_and_one_sheet_which_a_browser_may_keep(web):
    client = web.bearer(None).client
    page = client.get("/games/winter/usa")
    assert page.headers["cache-control"] == "no-store"
    addresses = re.findall(r'"(/page\.\w+\?v=[0-9a-f]+)"', page.text)
    sheet, script = map(client.get, addresses)
    for file, kind in ((sheet, "text/css"), (script, "text/javascript")):
        assert file.headers["content-type"].startswith(kind)
        assert "immutable" in file.headers["cache-control"]
    assert "LICENSE-preact" in script.text
