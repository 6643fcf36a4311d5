"""Who is who: at the terminal, after a change of player, and in another store."""

import json

import pytest
from sqlalchemy import MetaData, select

from ledger import Ledger, LedgerError
from ledger.audit import audit_game
from ledger.audit.importing import import_game
from ledger.exports.writing import export_game
from ledger.frontends.mail.account.settings import Settings
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.letters import LetterWriter
from ledger.frontends.mail.outgoing.notifications import announce
from ledger.service.access import links, seats
from ledger.service.club import forgetting, lists, roster
from ledger.service.office import deliveries, outbox
from ledger.service.office.memos import Memos
from ledger.service.people import choosing, directory
from ledger.service.rulings import rule
from ledger.store.store import Store
from projections.statistics.all_games import all_games_statistics
from tests.club.helpers import finish, lobby_with, seated, start
from tests.compatibility.test_b619e56 import RELEASE
from tests.compatibility.test_releases import unpacked
from tests.terminal import supremacy


def tables_with(store, text):
    with store.reading() as connection:
        (found := MetaData()).reflect(connection)
        return {
            name
            for name, table in found.tables.items()
            if text.lower() in repr(connection.execute(select(table)).all()).lower()
        }


def test_a_name_typed_again_is_the_same_person_and_the_output_says_so(ledger, run):
    start(ledger, "one", "Dee", "Ann <ann@example.org>")
    said = run("new", "two", "--with", "none", "--player", "usa=ann", "--player", "ussr=Dee#new")
    assert "USA: Ann#2, who has played here before." in said.stdout
    assert "USSR: Dee#3, who is new here, and is kept apart from Dee#1." in said.stdout
    assert seats.players(ledger.store, "two")["usa"].address == "ann@example.org"


@pytest.mark.parametrize(
    ("usa", "ussr", "refusal"),
    [
        ("Dee", "bot", "Dee could be Dee#1 or Dee#2. Write `Dee#1` or `Dee#2`"),
        ("Eve <d@example.org>", "bot", "belongs to Dee#1.* `Eve#new <d@example.org>`"),
        ("Eve#1", "bot", "#1 is Dee, not Eve"),
        ("Eve", "eve", "plays usa already"),
        ("Eve", "Eve <eve@example.org>", "plays usa already"),
        ("x" * 31, "bot", "up to 30"),
    ],
)
def test_what_is_unclear_is_refused_and_nothing_is_written(ledger, usa, ussr, refusal):
    start(ledger, "one", "Dee <d@example.org>", "Dee <other@example.org>")
    with pytest.raises(LedgerError, match=refusal):
        start(ledger, "two", usa, ussr)
    assert (ledger.games(), len(directory.everyone(ledger.store))) == (["one"], 2)


def test_the_word_person_names_nobody(ledger):
    start(ledger, "one", "person", "Person")
    assert seated(ledger, "one") == {}


def test_what_is_typed_in_a_lobby_takes_nobodys_record_or_seat(web, organiser):
    ledger = web.ledger
    start(ledger, "one", "Ann <ann@example.org>", "bot")
    _, (mallory, _) = lobby_with(web, organiser, "Ann", "Bob")
    start(ledger, "two", "ann@example.org", "Bob <bob@example.org>")
    assert seated(ledger, "two") == {"usa": "Ann#1", "ussr": "Bob#4"}
    assert mallory.get("/api/me/games")["games"] == []
    mallory.post("members", name="Cy")
    with pytest.raises(LedgerError, match="Anyone can type a name in a lobby"):
        start(ledger, "three", "Cy", "bot")
    start(ledger, "three", "Cy#2", "bot")
    start(ledger, "four", "Cy", "bot")
    assert [row["game"] for row in mallory.get("/api/me/games")["games"]] == ["four", "three"]


def test_a_seat_that_went_to_the_wrong_namesake_is_mended(ledger, run):
    for game in ("one", "two"):
        start(ledger, game, "Dee", "bot")
    run("people", "seat", "two", "usa", "Dee#new")
    run("people", "seat", "two", "ussr", "Bob", status=1)
    assert [seated(ledger, game) for game in ("one", "two")] == [{"usa": "Dee#1"}, {"usa": "Dee#2"}]


def test_the_game_master_names_a_new_player_on_the_page(web):
    start(web.ledger, "one", "Ann", "Bob")
    values = {"power": "usa", "player": "person", "name": "Cy", "reason": "Ann has left"}
    done = web.seat("master", "one").post("master/replace", values=values)
    assert "Cy#3, who is new here" in done["message"]
    assert web.browser(done["link"]).get("seat")["powers"][0]["player"] == "Cy"


def test_a_new_address_keeps_the_person(ledger):
    start(ledger, "one", "Ann <ann@example.org>", "Bob")
    ledger.reissue_key("one", "usa", "moved@example.org")
    start(ledger, "two", "moved@example.org", "bot")
    assert seated(ledger, "one")["usa"] == seated(ledger, "two")["usa"] == "Ann#1"


def test_renaming_and_merging_make_one_record(ledger, run):
    for game, usa in (("one", "dee@example.org"), ("two", "Deirdre")):
        start(ledger, game, usa, "Bob")
        finish(ledger, game)
    run("people", "rename", "dee@example.org", "Dee")
    assert "two people" in run("people", "merge", "Bob", "Dee", status=1).stderr
    old = choosing.find(ledger.store, "Deirdre").token
    run("people", "merge", "Deirdre", "Dee")
    rows = json.loads(run("stats", "--json").stdout)["by_player"]
    assert [(r["name"], r["played"], r["wins"]) for r in rows] == [("Dee", 2, 2), ("Bob", 2, 0)]
    assert directory.holder_of(ledger.store, old) is None


def test_a_replaced_players_share_is_stated_and_survives_an_export(ledger, tmp_path):
    start(ledger, "one", "Ann", "Bob <bob@example.org>")
    for _ in range(3):
        ledger.advance("one", force=True)
    assert (
        rule(ledger, "one", "replace usa Cy", "Ann has left").player
        == "USA: Cy#3, who is new here."
    )
    export_game(ledger, "one", tmp_path / "one.jsonl")
    with Ledger.open(tmp_path / "away.db") as away:
        start(away, "other", "Cy", "Robert <bob@example.org>")
        import_game(away, tmp_path / "one.jsonl")
        assert seated(away, "one") == {"usa": "Cy#3", "ussr": "Robert#2"}
        finish(away, "one")
        stats = all_games_statistics(away)
    assert {r.name: (r.played, r.share, r.wins) for r in stats.by_player} == {
        "Ann": (1, 0.75, 1),
        "Cy": (1, 0.25, 0),
        "Robert": (1, 1, 0),
    }
    gain = {row.name: row.rating - 25 for row in stats.ratings}
    assert gain["Ann"] == pytest.approx(3 * gain["Cy"]) == pytest.approx(-0.75 * gain["Robert"])
    assert [(row.who, row.rival, row.ahead) for row in stats.head_to_head] == [("Ann", "Robert", 1)]


def test_ratings_follow_an_amended_result(ledger):
    start(ledger, "one", "Ann", "Bob")
    finish(ledger, "one")
    assert all_games_statistics(ledger).ratings[0].name == "Ann"
    rule(ledger, "one", "result winner ussr", "A sale was misread")
    assert all_games_statistics(ledger).ratings[0].name == "Bob"


def test_a_forgotten_person_is_in_no_table_and_their_games_audit(empty_store):
    with Ledger.open(empty_store) as ledger:
        store, now = ledger.store, ledger.clock()
        for game in ("one", "two"):
            start(ledger, game, "Zelda <zq@example.org>", "Bob <bob@example.org>")
            announce(MailContext(ledger, Settings(), LetterWriter(ledger)), game)
        finish(ledger, "one")
        to = deliveries.Addressee("one", "usa", "zq@example.org")
        deliveries.note_sent(store, "sent", to, b"", now)
        deliveries.note_failure(store, to, "No such user", now)
        Memos(store, "two", "messages usa").note("<1.ZQ@example.org>", now)
        assert len(tables_with(store, "zq@")) == 6
        forgetting.forget(ledger, choosing.find(store, "Zelda"), by_organiser=True)
        assert tables_with(store, "zq@") == tables_with(store, "Zelda") == set()
        assert {mail.recipient for mail in outbox.queued(store)} == {"bob@example.org"}
        assert [row.name for row in all_games_statistics(ledger).ratings] == ["Player 1", "Bob"]
        assert audit_game(ledger, "one").ok and audit_game(ledger, "two").ok


def test_the_welcome_carries_a_persons_link_only_to_a_confirmed_address(web, organiser):
    store = web.ledger.store
    links.record_server(store, "https://club.example.org", public=True)
    lobby_with(web, organiser, "Eve")[0].post("start")
    start(web.ledger, "one", "Ann <ann@example.org>", "bot")
    assert directory.mailed_link(store, "spring", "usa", "eve@example.org") == ""
    assert directory.mailed_link(store, "one", "usa", "friend@example.org") == ""
    token = choosing.find(store, "Ann").token
    assert directory.mailed_link(store, "one", "usa", "ann@example.org").endswith(f"/me#{token}")


def test_a_released_store_gets_its_people_and_a_backup_keeps_them(empty_store, tmp_path):
    backup = unpacked(RELEASE, "store.db", tmp_path)
    target = empty_store.replace("store.db", "restored.db")
    Store.restore(backup, target)
    with Ledger.open(target) as ledger:
        everyone = roster.members(ledger.store)
        addresses = [each.address for each in everyone if each.address]
        assert len(addresses) == len(set(addresses)) > 1
        assert max(len(each.games) for each in everyone) > 3
        annabels = [each for each in everyone if each.name == "Annabel"]
        assert sorted(each.games for each in annabels) == [["drafts"], ["gathering"]]
        listed = lists.all_games(ledger)
        assert sorted(each.game for each in listed.games) == ledger.games()
        assert [each.game for each in listed.lobbies] == ["gathering"]
        for each in annabels:
            forgetting.forget(ledger, directory.get(ledger.store, each.id), by_organiser=True)
        assert tables_with(ledger.store, "Annabel") == {"events"}
    for words in (["log", "drafts", "--json", "--all"], ["why", "drafts", "e1", "--json"]):
        assert "Annabel" not in supremacy(*words, db=target, status=0).output
