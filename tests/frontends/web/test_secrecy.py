"""Two games that differ only in USSR's secrets must look the same to everyone else."""

import re
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from ledger import Ledger
from ledger.frontends.web.rate_limits import RateLimit
from tests.frontends.web.clients import Web
from tests.projections.replay.pages import unpacked
from tests.service.games import POSITION

DRAFT = "sell 2 oil\nattack Western Canada from Alaska\ntrade with china give 1 oil get 5000"
_QUERY = {"turn": 2, "of": "attack Western Canada from Alaska with 1 army"}
_PACKED = ("export", "replay")
SECRETS = [
    (5678, "Kola oil", "spy 2", 5, "Western Canada", 0, "resist", "Attack at dawn", 1000),
    (900, "Kazakh grain", "anthrax", 1, "Russia", 3, "pay", "Let us have peace", 3000),
]
# Commitments and chain hashes depend on secrets, and show nothing of them.
_HASH = re.compile(r'[0-9a-f]{12,}|"checkpoint":"[^"]*"')


def game_with(folder, cash, company, card, rating, post, tech, defend, press, loan):
    position = deepcopy(POSITION) | {"players": ["usa", "ussr", "china"]}
    position["powers"]["ussr"] = {
        "cash": cash,
        "companies": [company],
        "cards": [card],
        "tech": tech,
        "standing": {"defend": defend},
        "officers": {"Orlov": {"offense": rating, "defense": rating, "post": post}},
    }
    ledger = Ledger.open(folder / f"{cash}.db", clock=lambda: datetime(2030, 1, 1, tzinfo=UTC))
    players = {power: f"{power}@example.org" for power in position["players"]}
    ledger.create_game("winter", players, position=position, seed=1, play_as="usa", rules="printed")
    web = Web(ledger)
    web.site.requests = RateLimit(burst=10**6, per_second=1)  # Refusals would all look alike.
    ussr = web.seat("ussr")
    ussr.post("press", to="china", text=press)
    ussr.save(f"# {press}", ussr.get("draft"))
    assert ussr.post("orders", text=f"borrow {loan}\nturn 3\nstanding defend {defend}")["filed"]
    return web


def questions(web, role):
    """Everything that a role can ask."""
    caller = web.seat(role)
    paths = caller.get("/api/openapi.json")["paths"]
    reads = [p.rpartition("/")[2] for p in paths if "get" in paths[p] and "/games/" in p]
    events = range(1, web.ledger.status("winter").events + 1)
    subjects = ["ussr cash", "ussr cards", "ussr companies", "Orlov", "Orlov post", "Russia"]
    asked = [("GET", path, {"params": _QUERY}) for path in reads if path not in _PACKED]
    asked += [("GET", "why", {"params": {"subject": s}}) for s in (*subjects, *events)]
    asked += [
        ("POST", path, {"json": {"text": DRAFT}}) for path in ("preview", "choices", "suggest")
    ]
    asked += [("POST", "orders", {"json": {"text": DRAFT, "check": True}})]
    if role == "usa":
        choices = caller.post("choices", text="")["choices"]
        aimed = {"target": "Western Canada", "origin": "Alaska", "area": "Russia"}
        asked += [("POST", "form", {"json": {"form": c["form"], "values": aimed}}) for c in choices]
    return asked


def answer(caller, method, path, options):
    return _HASH.sub("", caller.request(method, path, **options).text)


def answers(web, role):
    caller = web.seat(role)
    return {str(asked): answer(caller, *asked) for asked in questions(web, role)}


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    games = [game_with(tmp_path_factory.mktemp("pair"), *secrets) for secrets in SECRETS]
    yield games
    for web in games:
        web.ledger.close()


@pytest.mark.parametrize("role", ["usa", "public", "master"])
def test_a_rival_a_spectator_and_a_playing_host_cannot_tell_them_apart(pair, role):
    first, second = (answers(web, role) for web in pair)
    assert first == second


def test_the_owner_of_the_secrets_can(pair):
    first, second = (web.seat("ussr") for web in pair)
    asked = questions(pair[0], "ussr")
    for path in ("position", "seat", "press", "events", "why", "preview", "orders"):
        here = (each for each in asked if each[1] == path)
        assert any(answer(first, *each) != answer(second, *each) for each in here), path


@pytest.mark.parametrize("role", ["usa", "public", "master"])
def test_an_export_holds_no_secret_and_no_key(pair, role):
    export = pair[0].seat(role).request("GET", "export").text
    assert not re.search(r"Attack at dawn|borrow 1000|\b5678\b|private_key", export)
    assert "Attack at dawn" in pair[0].seat("ussr").request("GET", "export").text


def replay_of(web, role, folder):
    """The served replay page, with its packed data in the clear."""
    path = folder / "page.html"
    path.write_text(web.seat(role).request("GET", "replay").text, encoding="utf-8")
    return _HASH.sub("", re.sub(r"H4sI[\w+/=]+", "", str(unpacked(path))))


@pytest.mark.parametrize("role", ["usa", "public", "master", "ussr"])
def test_the_replay_page_differs_only_for_the_owner_of_the_secrets(pair, role, tmp_path):
    first, second = (replay_of(web, role, tmp_path) for web in pair)
    assert (first != second) == (role == "ussr")
