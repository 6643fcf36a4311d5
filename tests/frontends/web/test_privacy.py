"""A game is seen only through a link, and a void link gives nothing."""

import json
import re

import pytest

from ledger import LedgerError
from ledger.game import events as ev
from ledger.service.access import links
from tests.frontends.web.clients import URL, Caller, Web
from tests.frontends.web.test_lobby import create, join
from tests.service.games import events, start
from tests.terminal import supremacy

_QUERY = {"turn": 2, "subject": "e2", "event": 2, "of": "1 army against 1 army"}
_BODY = {"text": "pass", "to": "all", "event": 1, "agree": True, "form": "sell", "name": "Eve"}
_BODY |= {"revision": 0, "base": 0, "turn": 2, "token": "guess", "line": "pass", "lines": []}
_BODY |= {"power": "usa"}
_BODY |= {"url": "none", "order": "accept e1"}
_OWN_BODIES = {"whatif": {"at": "2"}, "attach": {"to": 1, "asked": {"at": "2"}}}


@pytest.fixture
def organiser(web):
    return web.browser(links.organiser_link(URL, links.organiser_token(web.ledger.store)))


def answers(web, game, token=None, section="games"):
    """What every route of a game says to one caller."""
    caller, found = Caller(web.site, "", token), {}
    for path, methods in caller.get("/api/openapi.json")["paths"].items():
        for method in methods if path.startswith(f"/api/{section}/{{game}}") else ():
            address = re.sub(r"{\w+}", "1", path.replace("{game}", game))
            body = None if method in ("get", "delete") else _BODY
            body = body and _OWN_BODIES.get(path.rpartition("/")[2], body)
            response = caller.request(method.upper(), address, params=_QUERY, json=body)
            found[method, path] = response.status_code, response.text
    found.pop(("delete", "/api/games/{game}/session"), None)  # It only drops the caller's cookie.
    assert len(found) > 5
    return found


def listed(run, game, *words):
    return json.loads(run("links", game, "--json", *words).stdout)


def token_of(link):
    return link.partition("#")[2]


@pytest.mark.parametrize("token", [None, "f" * 40])
def test_without_a_link_a_game_answers_as_an_unknown_one_does(web, organiser, token):
    create(organiser)
    for section, game in (("games", "winter"), ("lobbies", "spring")):
        found = answers(web, game, token, section)
        assert found == answers(web, "nowhere", token, section)
        assert {status for status, _ in found.values()} <= {401, 404}


def test_a_wrong_link_is_refused_whatever_the_body(web, organiser):
    create(organiser)
    stranger = Caller(web.site, "", "f" * 40)
    for path, methods in stranger.get("/api/openapi.json")["paths"].items():
        if "post" in methods and path != "/api/organiser/session":
            game = "spring" if "lobbies" in path else "winter"
            address = re.sub(r"{\w+}", "1", path.replace("{game}", game))
            statuses = {stranger.request("POST", address, content=c).status_code for c in "{7"}
            assert statuses == {401}, path


@pytest.mark.parametrize("role", ["usa", "master", "spectator"])
def test_a_replaced_link_gives_nothing_on_any_route(web, organiser, run, role):
    lobby = create(organiser)
    host = web.browser(lobby["link"])
    host.post("members", name="Hal", ranking=["usa"], address="hal@example.org")
    host.post("start")
    before = listed(run, "spring")
    token = token_of({**before["links"], **before, "spectator": before["public"]}[role])
    assert web.bearer(token, "spring").get("seat")
    run("links", "spring", "--replace", role)
    for section in ("games", "lobbies"):
        assert {status for status, _ in answers(web, "spring", token, section).values()} == {401}


def test_the_spectators_link_watches_and_a_public_game_shows_strangers_no_names(
    web, organiser, run
):
    lobby = create(organiser, host_plays=False)
    ann = join(web, lobby, "Annabel", "usa")
    master = web.browser(web.browser(lobby["link"]).post("start")["master_link"])
    link = web.browser(ann.get()["seat_link"]).get("spectators")["link"]
    assert token_of(link) == token_of(listed(run, "spring")["public"])
    assert web.browser(link).get("seat")["powers"][0]["player"] == "Annabel"
    assert "Annabel" not in json.dumps(web.browser(lobby["invitation"]).get())
    stranger = web.bearer(None, "spring")
    master.post("master/spectators", values={"who": "anyone"})
    assert stranger.get("seat")["role"] == "public"
    shown = json.dumps(list(answers(web, "spring").values()))
    assert "Annabel" not in shown and token_of(link) not in shown
    assert not listed(run, "spring", "--private")["is_public"]
    stranger.get("seat", 404)


def test_an_organiser_may_make_a_game_public_from_the_start(web, organiser):
    lobby = create(organiser, host_plays=False, public=True)
    join(web, lobby, "Ann")
    web.browser(lobby["link"]).post("start")
    assert web.bearer(None, "spring").get("position")["turn"] == 1


@pytest.mark.parametrize("where", ["page", "terminal"])
def test_a_leaked_invitation_is_withdrawn(web, organiser, run, where):
    lobby = create(organiser)
    host, ann, eve = web.browser(lobby["link"]), join(web, lobby, "Ann"), join(web, lobby, "Eve")
    eve.post("invitation", 400)
    host.post("invitation") if where == "page" else run(
        "links", "spring", "--replace", "invitation"
    )
    Caller(web.site, "/api/lobbies/spring", token_of(lobby["invitation"])).get(status=401)
    eve.post("remove", name="Eve")  # Leaving must not hand over the new one.
    eve.post("members", 401, name="Eve")
    join(web, host.get(), "Bob")
    assert [member["name"] for member in ann.get()["members"]] == ["Ann", "Bob"]


def test_the_hosts_link_is_replaced_before_the_game_starts(web, organiser, run):
    lobby = create(organiser)
    old = web.browser(lobby["link"])
    old.post("members", name="Hal")
    new = listed(run, "spring", "--replace", "master", "--url", URL)["master"]
    old.get(status=401)
    assert web.browser(new).get()["me"]["name"] == "Hal"


class TestANewKey:
    @pytest.fixture
    def web(self, ledger):
        return Web(ledger)

    def test_a_host_who_plays_cannot_shut_a_rival_out(self, web, organiser):
        lobby = create(organiser)
        host = web.browser(lobby["link"])
        host.post("members", name="Hal", ranking=["usa"])
        rivals = join(web, lobby, "Ann", "ussr"), join(web, lobby, "Cy", "china", address="c@e.org")
        host.post("start")
        with pytest.raises(LedgerError, match="that seat has no address"):
            web.ledger.reissue_key("spring", "ussr")
        assert web.ledger.reissue_key("spring", "china") == ("china", "")
        assert all(web.browser(rival.get()["seat_link"]).get("seat") for rival in rivals)
        recorded = events(web.ledger, ev.KeyReissued, "spring", viewer="public")
        assert [event.power for event in recorded] == ["china"]

    def test_a_seat_with_no_address_keeps_its_link(self, web):
        old, seat = start(web.ledger)["usa"], web.seat("usa")
        assert web.ledger.reissue_key("winter", "usa")[1] not in ("", old)
        assert seat.get("seat")["role"] == "usa"


class TestALinkAlteredOnItsWay:
    def test_an_escaped_mark_leads_to_the_link(self, web):
        token, stranger = web.token("usa"), web.bearer(None)
        for page in ("/games/winter/usa", "/games/winter", "/join/x", "/organise"):
            for form in ("%23{}", "%2523{}", "%23{}.", "/%23{}?utm_source=mail"):
                sent = stranger.request("GET", page + form.format(token), follow_redirects=False)
                assert (sent.status_code, sent.headers["location"]) == (303, f"{page}#{token}"), (
                    form
                )

    def test_what_follows_the_token_is_ignored(self, web):
        link = f"{URL}/games/winter/usa#{web.token('usa')}"
        for tail in (".", ").", "%3E", "?utm_source=mail"):
            assert web.browser(link + tail).get("seat")["me"], tail

    def test_a_fault_logs_no_token(self, web, monkeypatch, caplog):
        token = web.token("usa")
        monkeypatch.delattr(links, "role_of")
        web.bearer(token).get(f"/api/games/winter/why%23{token}", 404)
        monkeypatch.delattr(type(web.ledger.store), "has_game")
        web.bearer(token).get(f"/api/games/winter%23{token}/seat", 500)
        assert "winter#..." in caplog.text and token not in caplog.text


@pytest.mark.parametrize("words", [[], ["--replace", "organiser"], ["winter"]])
def test_links_makes_no_store(tmp_path, words):
    refusal = supremacy("links", *words, db=tmp_path / "typo.db", status=1)
    assert ("no store" in refusal.stderr, list(tmp_path.glob("typo*"))) == (True, [])


def test_links_in_a_store_that_was_never_served_warns_and_replaces_nothing(winter, run):
    assert "none was replaced" in run("links", "--replace", "organiser", status=1).stderr
    assert "no server has run" in run("links").stderr
    links.record_server(winter.store, URL, public=False)
    assert run("links").stderr == ""
