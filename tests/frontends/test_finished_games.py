"""After the end, private press and Message-IDs reach nobody new, by any way out."""

import base64
import gzip
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from ledger import Ledger
from ledger.audit.importing import import_game
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.service.access import links
from ledger.service.access.identity import Identity
from tests.compatibility.test_releases import unpacked
from tests.frontends.mail.club import BORDER, PLAYERS, Club, files_of, words_of
from tests.frontends.web.clients import Web
from tests.games import with_printed
from tests.terminal import supremacy

RELEASES = Path(__file__).parents[1] / "compatibility"
PRIVATE = "Leave China to me."
ATTACK = "attack Western Canada from Alaska"


class Finished(NamedTuple):
    """The USA attacked, and wrote `press` to the USSR. `outsider` may not read it."""

    store: Path
    game: str
    press: str
    outsider: str


def play(ledger, **options):
    """One turn, in which China disputes the press that it cannot read."""
    ledger.create_game("winter", PLAYERS, position=BORDER, turns=2, **with_printed(options))
    web = Web(ledger)
    web.seat("usa").post("orders", text=f"{ATTACK}\npress to ussr: {PRIVATE}")
    [press] = ledger.store.find("winter", "PressSent")
    ledger.dispute(Identity("winter", "china"), press, "What is this?")


@pytest.fixture(scope="module", params=["now", "b619e56", "7f3ce3a"])
def finished(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "b619e56":
        store = unpacked(RELEASES / "b619e56", "store.db", folder)
        return Finished(store, "finished", PRIVATE, "china")
    if request.param == "7f3ce3a":
        store = unpacked(RELEASES / "7f3ce3a", "store.db", folder)
        found = Finished(store, "queued", "Nothing personal.", "public")
    else:
        found = Finished(folder / "store.db", "winter", PRIVATE, "china")
    with Ledger.open(found.store) as ledger:
        if request.param == "now":
            play(ledger)
        while not ledger.advance(found.game, force=True).ending:
            pass
    return found


def unpacked_page(html):
    """A replay page with its packed data spelt out."""
    [packed] = re.findall(r"H4sI[\w+/=]+", html)
    return html + gzip.decompress(base64.b64decode(packed)).decode()


def private_events(store, game):
    with Ledger.open(store) as ledger:
        kinds = ev.PacketFiled | ev.PressSent
        return [event.seq for event in ledger.store.history(game) if isinstance(event, kinds)]


def printed(store, game, folder, *viewer):
    """All that each command gives a viewer."""

    def run(*words):
        return " ".join(supremacy(*words, *viewer, db=store).output.split())

    run("replay", game, "-o", folder / "x.html")
    run("export", game, "-o", folder / "x.jsonl", "--force")
    return {
        "log": run("log", game),
        "json": run("log", game, "--json"),
        "why": " ".join(run("why", game, f"e{seq}") for seq in private_events(store, game)),
        "replay": unpacked_page((folder / "x.html").read_text(encoding="utf-8")),
        "export": (folder / "x.jsonl").read_text(encoding="utf-8"),
        "story": run("story", game, "--json"),
        "stats": run("stats", game, "--json"),
    }


def holding(outputs, text):
    return {name for name, output in outputs.items() if text in output}


WITH_EVENTS = {"log", "json", "why", "replay", "export"}
FILES = {"replay", "export"}


def test_commands_show_press_only_to_its_readers(finished, tmp_path):
    def shown(*viewer):
        return printed(finished.store, finished.game, tmp_path, *viewer)

    for viewer in {finished.outsider, "public"}:
        outputs = shown("--as", viewer)
        assert holding(outputs, finished.press) == holding(outputs, "ann@") == set()
        assert holding(outputs, ATTACK) >= WITH_EVENTS - {"log"}
    reader = shown("--as", "ussr")
    assert (holding(reader, finished.press), holding(reader, "ann@")) == (WITH_EVENTS, set())
    assert holding(shown("--as", "referee"), finished.press) == WITH_EVENTS
    by_default = shown()
    assert holding(by_default, finished.press) == WITH_EVENTS - FILES
    assert not holding(by_default, "@example.org") & FILES


def served(ledger, game, role):
    caller = Web(ledger).bearer(links.token_for(ledger.store, game, role), game)

    def get(path, **params):
        response = caller.request("GET", path, params=params)
        assert response.status_code == 200 or path == "why", response.text
        return response.text

    numbers = private_events(ledger.store.name, game)
    return {path: get(path) for path in ("seat", "press", "export", "story", "statistics")} | {
        "events": get("events", turn=2),
        "why": " ".join(get("why", subject=f"e{seq}") for seq in numbers),
        "replay": unpacked_page(get("replay")),
    }


def test_routes_show_press_only_to_its_readers(finished):
    with Ledger.open(finished.store) as ledger:
        outsider, reader, master = (
            served(ledger, finished.game, role) for role in (finished.outsider, "ussr", "master")
        )
    assert holding(outsider, finished.press) == holding(outsider, "ann@") == set()
    assert holding(outsider, ATTACK) >= {"events", "why", "replay", "export"}
    pages = {"press", "events", "why", "replay"}
    assert holding(reader, finished.press) >= {*pages, "export"} and not holding(reader, "ann@")
    assert holding(master, finished.press) >= pages and finished.press not in master["export"]


def test_the_last_mail_can_be_passed_on_and_a_player_can_ask_for_their_own(tmp_path):
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger:
        club.start(turns=2)
        club.send("usa", ATTACK, f"press to ussr: {PRIVATE}")
        club.run()
        club.ledger.advance("winter", force=True)
        for power in ("usa", "china"):
            club.send(power, "export")
        boxes = club.run()
    for power in ("usa", "china"):
        [last] = [mail for mail in boxes[PLAYERS[power]] if "winter.html" in files_of(mail)]
        [reply] = [mail for mail in boxes[PLAYERS[power]] if mail is not last]
        files = files_of(last)
        for text in (unpacked_page(files["winter.html"].decode()), files["winter.jsonl"].decode()):
            assert ATTACK in text and PRIVATE not in text and "@example.org" not in text
        assert "Private press stays private" in words_of(last)
        [own] = [data for name, data in files_of(reply).items() if name.endswith(".jsonl")]
        assert (PRIVATE.encode() in own) == (power == "usa")


def end_by_vote(ledger):
    ledger.advance("winter", force=True)
    [proposal] = ledger.status("winter").proposals
    for power in ("usa", "ussr"):
        ledger.vote(Identity("winter", power), proposal.seq, agrees=True)
    assert ledger.status("winter").ending


def test_a_host_who_played_is_one_more_power(tmp_path):
    store = tmp_path / "store.db"
    with Ledger.open(store) as ledger:
        play(ledger, play_as="china")
        end_by_vote(ledger)
        assert not holding(served(ledger, "winter", "master"), PRIVATE)
        assert "cash" in ledger.position("winter")["powers"]["usa"]
        export_game(ledger.for_players(), "winter", tmp_path / "ussr.jsonl", "ussr")
    for viewer in ((), ("--as", "referee"), ("--as", "ussr")):
        outputs = printed(store, "winter", tmp_path, *viewer)
        assert not holding(outputs, PRIVATE) and holding(outputs, ATTACK) >= FILES
    assert PRIVATE not in supremacy("report", "winter", "ussr", db=store, status=0).stdout
    # Whoever imports their own copy is not the host, and reads what it holds.
    with Ledger.open(tmp_path / "away.db") as away:
        import_game(away, tmp_path / "ussr.jsonl")
    assert PRIVATE in supremacy("report", "winter", "ussr", db=tmp_path / "away.db").stdout


def test_a_host_who_unsealed_the_game_reads_all_press(tmp_path):
    with Ledger.open(tmp_path / "store.db") as ledger:
        play(ledger, play_as="china")
        ledger.unseal("winter", "To settle the dispute.")
        end_by_vote(ledger)
        assert PRIVATE in [getattr(event, "text", "") for event in ledger.history("winter")]
