"""Disputes and rulings after the end, and the result that they may amend."""

import pytest
from sqlalchemy import text

from ledger.audit import audit_file, audit_game
from ledger.audit.importing import import_game
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.game.state import Amendment, Ending
from ledger.rules.table import Recorder
from ledger.service.access.identity import Identity
from ledger.service.filing.submissions import Submission
from ledger.service.reading.disputes import hearings
from ledger.service.rulings import rewind, rule
from ledger.util.errors import LedgerError
from projections.statistics.all_games import all_games_statistics
from projections.statistics.summary import game_statistics
from projections.story import game_story
from projections.text.administration import games_blocks, status_blocks
from projections.text.grids import as_text

# Each has 3 of each resource at 500, and nothing else but its cash.
WORTH = {"usa": 1000 + 4500, "ussr": 3000 + 4500, "china": 2000 + 4500}
POSITION = {
    "players": list(WORTH),
    "expansions": [],
    "turn": 2,
    "powers": {power: {"cash": worth - 4500} for power, worth in WORTH.items()},
}
PLAYERS = {
    "usa": "Ann <a@example.org>",
    "ussr": "Bea <b@example.org>",
    "china": "Cy <c@example.org>",
}


def finish(ledger, position=POSITION, **options):
    """USSR wins, and USA appeals. Returns the dispute's number."""
    ledger.create_game("winter", PLAYERS, position=position, turns=2, rules="printed", **options)
    made = rule(ledger, "winter", "end", "Time")
    for power in ledger.status("winter").proposals[0].voters if made.proposal else ():
        ledger.vote(Identity("winter", power), made.event, True)
    ledger.dispute(Identity("winter", "usa"), made.event, "A sale was left out")
    return ledger.status("winter").events


def words(blocks):
    return " ".join(as_text(blocks, 200).split())


@pytest.fixture
def appeal(ledger):
    return finish(ledger)


def test_a_dismissal_answers_an_appeal_and_leaves_the_result(ledger, appeal):
    answer = rule(ledger, "winter", "dismiss", "It was counted", [appeal]).event
    [(dispute, ruling)] = hearings(ledger.store, "winter")
    assert (dispute.holds, ruling.seq) == (False, answer)
    assert ledger.status("winter").ending == Ending("ruling", ("ussr",), WORTH)
    assert audit_game(ledger, "winter").ok


@pytest.mark.parametrize(
    ("ruling", "winners", "usa", "places"),
    [
        ("winner usa", ("usa",), 5500, ["usa", "ussr", "china"]),
        ("winners China and USA", ("usa", "china"), 5500, ["china", "usa", "ussr"]),
        ("worth usa $7,000M", ("ussr",), 7000, ["ussr", "usa", "china"]),
        ("worth usa 8bn, china 6,500", ("usa",), 8000, ["usa", "ussr", "china"]),
        ("worth usa -500 winner china", ("china",), -500, ["china", "ussr", "usa"]),
        ("winner nobody", (), 5500, ["usa", "ussr", "china"]),
    ],
)
def test_a_ruling_amends_the_result(ledger, appeal, ruling, winners, usa, places):
    made = rule(ledger, "winter", f"result {ruling}", "Upheld", [appeal]).event
    first = Amendment(made, "Upheld", ("ussr",), WORTH)
    assert ledger.status("winter").ending == Ending("ruling", winners, WORTH | {"usa": usa}, first)
    assert [row.power for row in game_statistics(ledger, "winter").results] == places


def test_every_account_follows_the_last_result_and_keeps_the_first(ledger, appeal, tmp_path):
    export_game(ledger, "winter", tmp_path / "old.jsonl")
    import_game(ledger, tmp_path / "old.jsonl", "a-copy")
    assert all_games_statistics(ledger).ratings[0].name == "Bea"
    rule(ledger, "winter", "result winner china", "Upheld", [appeal])
    rule(ledger, "winter", "result winner usa", "On second thoughts", [appeal])

    everything = all_games_statistics(ledger)
    assert everything.games == ["winter"]
    assert [row.name for row in everything.ratings] == ["Ann", "Bea", "Cy"]
    status, story = ledger.status("winter"), game_story(ledger, "winter")
    told = words(status_blocks(status, ledger.state("winter").rules))
    for account in (told, " ".join(story.recap), game_statistics(ledger, "winter").amendment):
        assert 'as played, USSR won. Its reason: "On second thoughts."' in account
    assert "USA wins" in told and story.recap[0] == 'On appeal, USA won "winter".'
    assert story.chances[-1].powers == {"usa": 1, "ussr": 0, "china": 0}
    assert "usa (amended; as played: ussr)" in words(games_blocks([status], ""))
    with ledger.store.reading() as connection:
        query = text("select power from stat_results where game = 'winter' and won order by seq")
        assert connection.scalars(query).all() == ["ussr", "china", "usa"]


@pytest.mark.parametrize("viewer", ["referee", "usa", "public"])
def test_an_amended_game_is_audited_and_imported_but_takes_no_appeal_there(
    ledger, appeal, viewer, tmp_path
):
    rule(ledger, "winter", "result winner usa", "Upheld", [appeal])
    export_game(ledger, "winter", file := tmp_path / "winter.jsonl", viewer)
    assert audit_file(file).ok
    import_game(ledger, file, "copy")
    assert audit_game(ledger, "copy").ok
    assert ledger.status("copy").ending == ledger.status("winter").ending
    with pytest.raises(LedgerError, match="imported without its keys"):
        rule(ledger, "copy", "result winner china", "Mine now")
    with pytest.raises(LedgerError, match="imported without its keys"):
        ledger.dispute(Identity("copy", "china"), 2, "Not so")


def test_what_cannot_be_done_is_refused_with_its_cause(ledger, appeal):
    for ruling, cause in {
        "give usa 500": "is over",
        "end": "is over",
        "result": "Expected 'winner'",
        "result winner ussr": "the result already",
        "result winner europe": "(?i)europe",
        "result winner usa winner china": "once",
        "result worth usa": "amount of money",
    }.items():
        with pytest.raises(LedgerError, match=cause):
            rule(ledger, "winter", ruling, "Why not")
    with pytest.raises(LedgerError, match="is over"):
        rewind(ledger, "winter", 2, "Why not")
    assert ledger.status("winter").events == appeal
    ledger.create_game("spring", position=POSITION, rules="printed")
    with pytest.raises(LedgerError, match="is not over"):
        rule(ledger, "spring", "result winner usa", "Early")


def test_a_host_who_plays_needs_the_votes_of_the_fallen_too(ledger):
    fallen = POSITION | {"powers": POSITION["powers"] | {"china": {"status": "out"}}}
    appeal = finish(ledger, fallen, play_as="usa")
    made = rule(ledger, "winter", "result winner usa", "I am right", [appeal]).event
    assert ledger.status("winter").proposals[0].voters == ("ussr", "china")
    packet = Submission(channel="web", power="ussr", text="vote yes")
    [misworded] = ledger.submit("winter", packet).receipt.errors
    assert f"send `agree e{made}`" in misworded.message
    ledger.vote(Identity("winter", "ussr"), made, True)
    assert ledger.status("winter").ending.winners == ("ussr",)
    assert "carries it" in ledger.vote(Identity("winter", "china"), made, True)
    assert ledger.status("winter").ending.winners == ("usa",)
    assert audit_game(ledger, "winter").ok


def amendment(seq, winners=("usa",), first=("ussr",)):
    ending = Ending("ruling", winners, WORTH, Amendment(seq, "Upheld", first, WORTH))
    return ev.ResultAmended(ending), "ruling.result"


RULING = ev.RulingMade("amend the result, so that USA wins", "Upheld"), "ruling.result"


@pytest.mark.parametrize(
    ("forged", "problem"),
    [
        (lambda n: [amendment(n)], "no public ruling"),
        (lambda n: [RULING], "none follows"),
        (lambda n: [RULING, amendment(n, winners=("china",))], "its ruling announced"),
        (lambda n: [RULING, amendment(n, first=("usa",))], "the first result"),
        (lambda n: [(ev.RulingMade("give", "Late"), "ruling.holdings")], "game that is over"),
        (lambda n: [(ev.PressSent("usa", "all", "Hello"), "order.press")], "outside any round"),
    ],
)
def test_the_audit_takes_nothing_else_after_the_end(ledger, appeal, forged, problem):
    with ledger.transaction("winter") as transaction:
        recorder = Recorder(transaction.state)
        for event, name in forged(appeal + 1):
            recorder.cause = recorder.emit(event, name).seq
        transaction.append(recorder.events, recorder.state)
    assert problem in audit_game(ledger, "winter").finding.problem


def test_a_negative_worth_needs_no_quotes_and_a_misspelt_option_is_still_caught(ledger, run):
    finish(ledger)
    ruling = ("rule", "winter", "result", "worth", "ussr", "-500", "--yes")
    assert "--reason" in run(*ruling, "--reasn", "Debts", status=2).stderr.partition("--reasn")[2]
    run(*ruling, "--reason", "Debts")
    assert ledger.status("winter").ending.worth["ussr"] == -500


def test_a_winner_who_is_not_the_richest_gets_a_warning(ledger):
    finish(ledger)
    for ruling, warnings in (
        ("winner ussr worth usa 9000", ["By worth, USA would win. This ruling says otherwise."]),
        ("winner usa", []),
    ):
        assert rule(ledger, "winter", f"result {ruling}", "Upheld").warnings == warnings
