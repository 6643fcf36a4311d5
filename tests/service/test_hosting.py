"""A host who plays: what they see, and what needs the other players' votes."""

import pytest

from ledger import LedgerError, NotReady
from ledger.audit import audit_game
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.service.access import seats
from ledger.service.access.identity import Identity
from ledger.service.filing.submissions import Submission
from ledger.service.rulings import fork, rewind, rule
from tests.games import with_printed
from tests.service.games import ATTACKS, POSITION, events

GAME = "winter"
PLAYERS = {
    "usa": None,
    "ussr": "bob@example.org",
    "china": "cy@example.org",
    "europe": "di@example.org",
    "africa": "bot",
}


def start(ledger, players=PLAYERS, **options):
    position = POSITION | {"players": list(players)}
    return ledger.create_game(
        GAME, players, position=position, play_as="usa", **with_printed(options)
    )


@pytest.fixture
def hosted(ledger):
    start(ledger)
    return ledger


def submit(ledger, power, text):
    assert ledger.submit(GAME, Submission(channel="web", power=power, text=text)).receipt.filed


def play(ledger, **packets):
    for power in ledger.status(GAME).waiting_for:
        submit(ledger, power, packets.get(power, "pass"))
    return ledger.advance(GAME)


def vote(ledger, power, agrees=True):
    proposal = ledger.status(GAME).proposals[-1]
    return ledger.vote(Identity(GAME, power), proposal.seq, agrees)


def carry(ledger):
    vote(ledger, "ussr")
    return vote(ledger, "china")


def cash(ledger, power):
    return ledger.for_players().state(GAME).cash(power)


def assert_passes_audit(ledger):
    for reader in (ledger, ledger.for_players()):
        audit = audit_game(reader, GAME)
        assert audit.verdict == "passed", audit


def test_the_host_sees_their_own_view_and_is_refused_any_other(hosted, tmp_path):
    assert list(hosted.state(GAME).private) == ["usa"]
    assert all(event.visible_to("usa") for event in hosted.history(GAME))
    assert hosted.state(GAME, viewer="public").private == {}
    for look in (
        lambda: hosted.state(GAME, viewer="referee"),
        lambda: hosted.position(GAME, viewer="Soviet Union"),
        lambda: hosted.history(GAME, viewer="africa"),
        lambda: export_game(hosted, GAME, tmp_path / "all.jsonl"),
        lambda: fork(hosted, GAME, "peek"),
    ):
        with pytest.raises(LedgerError, match="supremacy unseal winter"):
            look()


def test_anothers_question_is_not_in_the_hosts_status(hosted):
    status = play(hosted, usa=ATTACKS, ussr="standing defend ask")
    assert (status.asked, status.question) == ("ussr", None)
    assert hosted.for_players().status(GAME).question.power == "ussr"


def test_unsealing_is_public_outlasts_a_rewind_and_gives_no_key(hosted):
    play(hosted)
    hosted.unseal(GAME, "A dispute needs it.")
    assert [e.type for e in hosted.history(GAME, viewer="public")][-1] == "GameUnsealed"
    assert rewind(hosted, GAME, 2, "Again.").proposal
    carry(hosted)
    assert hosted.state(GAME, viewer="referee").cash("ussr") == 5678
    assert hosted.reissue_key(GAME, "ussr") == ("ussr", "")
    assert "A dispute needs it." in audit_game(hosted, GAME).warnings[0]


def test_the_end_opens_everything(hosted):
    rule(hosted, GAME, "end", "Summer is here.")
    carry(hosted)
    assert hosted.state(GAME, viewer="ussr").cash("china") == 7000
    assert_passes_audit(hosted)


def test_the_host_has_one_key_and_files_for_one_power_in_time(ledger):
    assert list(start(ledger, deadline="1h")) == ["usa"]
    for power in ("ussr", "africa", "referee"):
        for check in (False, True):
            with pytest.raises(LedgerError, match="cannot file for another"):
                ledger.file_orders(GAME, "pass", power=power, check=check)
    with pytest.raises(LedgerError, match="others must agree"):
        ledger.reissue_key(GAME, "ussr", "host@example.org")
    assert ledger.file_orders(GAME, "pass", power="usa").filed
    assert not any(getattr(e, "by_game_master", False) for e in ledger.history(GAME))
    later = ledger.clock().replace(year=ledger.clock().year + 4)
    ledger.clock = lambda: later
    assert "after the deadline" in ledger.file_orders(GAME, "pass", power="usa").errors[0].message


def test_a_ruling_takes_effect_when_most_of_the_other_people_agree(hosted):
    proposed = rule(hosted, GAME, "give usa 500 cash", "A refund.")
    assert (proposed.proposal, hosted.status(GAME).proposals[0].voters) == (
        True,
        ("ussr", "china", "europe"),
    )
    assert "give usa 500 cash" in hosted.status(GAME).proposals[0].action
    for power in ("usa", "africa"):
        with pytest.raises(LedgerError, match="has no vote"):
            vote(hosted, power)
    for _ in range(2):
        assert "needs 1 more vote" in vote(hosted, "ussr")
    vote(hosted, "europe", agrees=False)
    assert cash(hosted, "usa") == 4321
    assert "carries it" in vote(hosted, "china")
    assert cash(hosted, "usa") == 4821
    with pytest.raises(LedgerError, match="not an open proposal"):
        hosted.vote(Identity(GAME, "europe"), proposed.event, True)
    assert_passes_audit(hosted)


def test_half_is_not_most(ledger):
    start(ledger, {power: PLAYERS[power] for power in ("usa", "ussr", "china")})
    rule(ledger, GAME, "give usa 500 cash", "A refund.")
    vote(ledger, "ussr")
    assert "rejects it" in vote(ledger, "china", agrees=False)
    assert (cash(ledger, "usa"), ledger.status(GAME).proposals) == (4321, [])
    assert_passes_audit(ledger)


def test_a_proposal_lapses_with_its_round_and_no_rewind_revives_it(hosted):
    rule(hosted, GAME, "give usa 500 cash", "A refund.")
    assert play(hosted).proposals == []
    rewind(hosted, GAME, 2, "Again.")
    carry(hosted)
    status = hosted.status(GAME)
    assert (status.rerun, status.proposals) == (True, [])
    rewind(hosted, GAME, 2, "With new packets.", reopen=True)
    carry(hosted)
    assert_passes_audit(hosted)


def test_forcing_a_round_is_a_proposal_and_a_short_deadline_is_no_way_round_it(hosted):
    with pytest.raises(NotReady):
        hosted.advance(GAME)
    with pytest.raises(LedgerError, match="48 hours"):
        hosted.extend(GAME, "1s")
    assert hosted.advance(GAME, force=True).turn == 2
    with pytest.raises(LedgerError, match="proposed already"):
        hosted.advance(GAME, force=True)
    carry(hosted)
    assert hosted.status(GAME).turn == 3
    assert_passes_audit(hosted)


@pytest.mark.parametrize(
    ("fits", "does_not"),
    [
        ("take ussr 5678 cash", "take ussr 5679 cash"),
        ("officer Orlov offense 4", "officer Orlov offense 5"),
    ],
)
def test_proposing_tells_the_host_no_secret(hosted, fits, does_not):
    first, second = (rule(hosted, GAME, words, "A guess.") for words in (fits, does_not))
    assert first.action.replace(fits, does_not) == second.action
    assert first.warnings == second.warnings
    assert carry(hosted).endswith("It can no longer be carried out.")
    assert carry(hosted).endswith("That carries it.")
    assert_passes_audit(hosted)


def test_a_new_players_address_and_key_reach_neither_the_ledger_nor_the_host(hosted):
    play(hosted)
    assert rule(hosted, GAME, "replace europe ed@example.org", "Di has left.").key == ""
    carry(hosted)
    assert seats.players(hosted.store, GAME)["europe"][:2] == ("ed@example.org", 1)
    assert not any(b"example.org" in record.data for record in hosted.store.records(GAME))
    rewind(hosted, GAME, 2, "The change of player stands.")
    carry(hosted)
    assert_passes_audit(hosted)


def test_a_rules_file_is_read_when_it_is_proposed(hosted, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text("units.tank.price = 300")
    rule(hosted, GAME, ["set", str(house)], "As agreed.")
    house.write_text("units.tank.price = 1")
    carry(hosted)
    assert hosted.state(GAME).rules.units["tank"].price == 300
    assert_passes_audit(hosted)


def test_a_ruling_that_has_come_to_differ_from_what_was_voted_is_not_made(hosted):
    for price in (300, 900):
        rule(hosted, GAME, f"set units.tank.price={price}", "Tanks are mispriced.")
    carry(hosted)
    # The first was put to the players as a change from the old price, and not from 900.
    assert carry(hosted).endswith("It can no longer be carried out.")
    assert hosted.state(GAME).rules.units["tank"].price == 900
    assert [e.outcome for e in events(hosted, ev.ProposalSettled)] == ["carried", "failed"]
    assert_passes_audit(hosted)


def test_a_host_among_bots_needs_no_votes(ledger):
    start(ledger, {"usa": None, "ussr": "bot"})
    assert not rule(ledger, GAME, "give usa 500 cash", "A head start.").proposal
    assert (cash(ledger, "usa"), ledger.advance(GAME, force=True).turn) == (4821, 3)
    assert any(isinstance(event, ev.ProposalMade) for event in ledger.history(GAME))
    assert_passes_audit(ledger)


@pytest.mark.parametrize(
    ("players", "options", "error"),
    [
        ({"usa": None, "ussr": None}, {}, "--player ussr=ADDRESS"),
        ({"usa": "bot", "ussr": "bot"}, {}, "seat it with"),
        ({"usa": None, "ussr": "bot"}, {"dice": "table"}, "at a table"),
    ],
)
def test_terms_that_cannot_be_kept_are_refused(ledger, players, options, error):
    with pytest.raises(LedgerError, match=error):
        start(ledger, players, **options)
