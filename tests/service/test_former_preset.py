"""`postal` is no preset, but what a release stored under that name still works."""

import msgspec
import pytest

from ledger import LedgerError
from ledger.game.presets import as_released
from ledger.game.rulebook import load_rules
from ledger.service.rulings import amendments, rule
from ledger.service.starting import lobbies
from ledger.store.office.web_tables import lobbies as stored_lobbies
from tests.service.test_hosting import GAME, assert_passes_audit, carry, start


def assert_postal(rules):
    assert rules.options.pooled_market and rules.options.silos_fire_once
    assert (rules.detente.supply, rules.detente.territory) == (100, 500)
    assert rules.market == load_rules("all", "printed").market


@pytest.mark.parametrize("named", ["postal", "Postal", {"preset": "postal"}])
def test_naming_it_gives_a_rules_file_to_use_instead(named, tmp_path):
    with pytest.raises(LedgerError, match="no preset 'postal'") as refusal:
        load_rules("all", named)
    (file := tmp_path / "rules.toml").write_text(str(refusal.value).partition("\n")[2])
    assert_postal(load_rules("all", file))


def test_a_stored_lobby_starts_with_its_settings(ledger):
    terms = lobbies.LobbyTerms(powers=("usa", "ussr"), rules="postal")
    with pytest.raises(LedgerError, match="no preset 'postal'"):
        lobbies.create(ledger, GAME, terms)
    lobby = lobbies.Lobby(game=GAME, terms=terms, invitation="come", host_token="host")
    with ledger.store.writing() as connection:
        row = {"folded": GAME, "data": msgspec.json.encode(lobby)}
        connection.execute(stored_lobbies.insert(), row)
    lobbies.join(ledger.store, GAME, lobbies.Caller("come"), "Ann", "", ["usa"])
    lobbies.start(ledger, GAME, lobbies.Caller("host"))
    assert_postal(ledger.state(GAME).rules)


def test_a_stored_proposal_is_carried_out_and_passes_the_audit(ledger, monkeypatch):
    start(ledger)
    with pytest.raises(LedgerError, match="no preset 'postal'"):
        rule(ledger, GAME, "set preset=postal", "Agreed.")
    with monkeypatch.context() as release:
        read = amendments._read_changes
        release.setattr(amendments, "_read_changes", lambda w: as_released(read(w)))
        rule(ledger, GAME, "set preset=postal", "Agreed.")
    assert "That carries it" in carry(ledger)
    assert_postal(ledger.for_players().state(GAME).rules)
    assert_passes_audit(ledger)
