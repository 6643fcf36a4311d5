"""Export and import, through the library and the commands."""

import io
import json
import os
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from ledger import Ledger, LedgerError
from ledger.audit import audit_game
from ledger.audit.importing import import_game
from ledger.exports import export_game, write_export
from ledger.game import events as ev
from ledger.service.access import seats
from ledger.service.people import directory
from ledger.store import tables
from tests.audit import games
from tests.audit.games import GAME
from tests.terminal import supremacy


def exported(ledger, viewer="referee", game=GAME):
    stream = io.BytesIO()
    write_export(ledger, game, stream, viewer)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["played", "corrected"])
def test_an_import_is_the_same_game_byte_for_byte(name, request, database):
    game = request.getfixturevalue(name)
    with Ledger.open(game.store) as home, Ledger.open(database) as away:
        import_game(away, game.export)
        assert list(away.store.records(GAME)) == list(home.store.records(GAME))
        assert list(away.store.snapshots(GAME)) == list(home.store.snapshots(GAME))
        assert exported(away) == game.export.read_bytes()
        assert audit_game(away, GAME, game.notes.values()).verdict == "passed"
        with away.store.reading() as connection:
            assert connection.scalar(select(tables.games.c.mailed)) == len(game.events)


def test_a_live_game_plays_on_with_the_same_keys_and_dice(ledger, database, tmp_path):
    cy = directory.add(ledger.store, "Cy", "cy@example.org", confirmed=True)
    key = seats.reseat(ledger.store, GAME, "usa", seats.Player("cy@example.org", person=cy.id))
    export_game(ledger, GAME, tmp_path / "moving")
    with Ledger.open(database) as away:
        import_game(away, tmp_path / "moving", "spring")
        assert seats.players(away.store, "spring")["usa"][:2] == ("cy@example.org", 1)
        assert directory.names_in(away.store, "spring") == {"usa": "Cy"}
        rolls = []
        for host, name in ((ledger, GAME), (away, "spring")):
            packet = f"orders {name} usa turn 4 key {key}\n{games.ATTACK}\nend"
            assert host.file_orders(name, packet).filed
            host.advance(name, force=True)
            rolls.append([e for e in host.history(name, since=4) if isinstance(e, ev.DiceRolled)])
        assert rolls[0] == rolls[1] != []
        assert audit_game(away, "spring").ok


@pytest.mark.parametrize("viewer", ["usa", "ussr", "public"])
def test_a_viewers_export_holds_only_what_that_viewer_may_see(ledger, played, viewer):
    data = exported(ledger, viewer)
    rows = [json.loads(line) for line in data.splitlines()[1:]]
    for row, event in zip(rows, played.events, strict=True):
        may_see = event.audience is None or viewer in event.audience
        assert ("event" in row) if may_see else set(row) == {"seq", "head", "withheld"}
    for secret in (*(part.hex() for part in played.secrets), "example.org"):
        assert secret.encode() not in data
    assert (b"parley" in data) == (viewer != "public")


def test_a_finished_game_opens_all_play_but_not_the_key_and_addresses(corrected):
    with Ledger.open(corrected.store) as ledger:
        data = exported(ledger, "public")
    assert data.splitlines(keepends=True)[1:] == corrected.lines()[1:]
    for secret in (corrected.secrets.private_key.hex(), "example.org", '"withheld"'):
        assert secret.encode() not in data


def test_a_damaged_store_is_not_exported_and_leaves_no_file(ledger, tmp_path):
    with closing(sqlite3.connect(ledger.store.name)) as connection, connection:
        connection.execute("DROP TRIGGER events_no_update")
        connection.execute("UPDATE events SET audience = NULL WHERE type = 'PacketFiled'")
    (folder := tmp_path / "out").mkdir()
    with pytest.raises(LedgerError, match="does not match its hash"):
        export_game(ledger, GAME, folder / "x.jsonl", "public")
    assert not list(folder.iterdir())


def test_secrets_come_with_a_warning_in_a_private_file(played, tmp_path):
    path = tmp_path / "x.jsonl"
    assert not supremacy("export", GAME, "-o", path, "--as", "usa", "--db", played.store).stderr
    path.chmod(0o644)
    result = supremacy("export", GAME, "-o", path, "--force", "--db", played.store)
    assert "Show it to no player" in result.stderr
    assert path.read_bytes() == played.export.read_bytes()
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


def test_no_file_is_overwritten_by_accident(played, tmp_path):
    (notes := tmp_path / "notes.txt").write_bytes(b"mine")
    (earlier := tmp_path / "x.jsonl").write_bytes(header := played.lines()[0])
    for target, *options in ([notes], [notes, "--force"], [earlier], [tmp_path, "--force"]):
        result = supremacy("export", GAME, "-o", target, *options, "--db", played.store)
        assert result.exit_code == 1 and "already exists" in result.stderr
    assert (notes.read_bytes(), earlier.read_bytes()) == (b"mine", header)


def test_a_refused_import_makes_no_store(played, corrected, tmp_path):
    header, *lines = played.lines()
    keyless = json.dumps(json.loads(header) | {"secrets": None}).encode() + b"\n"
    cases = {
        "only what usa may see": (corrected.folder / "live-usa.jsonl").read_bytes(),
        "lacks the secrets": b"".join([keyless, *lines]),
        "address": b"".join([header.replace(b"ann@", b"ann "), *lines]),
        "(line 1)": b"".join([header.replace(b'"usa":{', b'"china":{'), *lines]),
        "version 3": header.replace(b'"version":1', b'"version":3'),
        "(line 12)": b"".join([header, *lines[:10], lines[10][:50]]),
        "longer than the limit": header + b" " * 5_000_000,
        "compressed": b"\x1f\x8b\x08",
        "not a header": b"",
    }
    for message, data in cases.items():
        (path := tmp_path / "x.jsonl").write_bytes(data)
        result = supremacy("import", path, "--db", tmp_path / "new.db")
        assert result.exit_code == 1 and message in result.stderr, result.stderr
        assert list(tmp_path.iterdir()) == [path]


def test_an_import_that_fails_late_writes_nothing(played, database, tmp_path):
    (path := tmp_path / "x.jsonl").write_bytes(played.export.read_bytes())
    with Ledger.open(database) as away:

        def open_after_an_edit():
            path.write_bytes(played.export.read_bytes().replace(b"midnight", b"daybreak"))
            return away

        with pytest.raises(LedgerError, match="changed while"):
            import_game(open_after_an_edit, path)
        assert away.games() == []
        import_game(away, played.export)
        with pytest.raises(LedgerError, match="--game"):
            import_game(away, played.export, GAME.upper())


def test_an_export_survives_a_windows_editor(played, tmp_path):
    path = tmp_path / "x.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + played.export.read_bytes().replace(b"\n", b"\r\n"))
    assert supremacy("audit", path).exit_code == 0


def test_the_audit_command(played, ledger, tmp_path):
    passed = supremacy("audit", GAME, "--db", ledger.store.name)
    assert passed.exit_code == 0 and "The projections match" in passed.stdout
    (kept := tmp_path / "report.txt").write_text(played.notes[len(played.events)], encoding="utf-8")
    length = played.all(ev.RoundOpened)[-2].seq
    cut = played.forge(tmp_path / "cut.jsonl", played.events[:length], "usa")
    failed = supremacy("audit", cut, "--checkpoint", kept, "--json", "--db", tmp_path / "none.db")
    finding = json.loads(failed.stdout)["finding"]
    assert (failed.exit_code, finding["event"], finding["line"]) == (1, length + 1, length + 2)
    assert (
        f"first bad event is e{length + 1}" in supremacy("audit", cut, "--checkpoint", kept).stdout
    )
    assert "There is no file" in supremacy("audit", tmp_path / "missing.jsonl").stderr
