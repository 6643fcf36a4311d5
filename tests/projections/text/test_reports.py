import json
from datetime import UTC, datetime

import pytest

from ledger.frontends.mail.parsing.reading import Body
from ledger.frontends.mail.parsing.selection import find_packet
from ledger.service.commands import Ledger
from ledger.util.errors import NotFound
from projections.text.grids import MAIL_WIDTH, Grid, as_text
from projections.text.reports import KEY_PLACEHOLDER, round_report, turn_report
from tests.projections.text.games import play, start

ATTACK = "attack Western Canada from Alaska"


def text_of(report):
    return " ".join(as_text(report.blocks, 300).split())


def section(report, title):
    grids = [block for block in report.blocks if isinstance(block, Grid) and block.title == title]
    return " ".join(cell for grid in grids for row in grid.rows for cell in row)


def test_before_any_turn_it_is_the_starting_position(ledger, run):
    ledger.create_game("winter", {"usa": "", "ussr": ""}, seed=1, rules="printed")
    report = turn_report(ledger, "winter", "usa")
    assert report.title == "winter: USA, starting position"
    assert "You have $7,000M" in text_of(report)
    assert "General" in section(report, "Officers of USA")
    assert json.loads(run("report", "WINTER", "USA", "--json").stdout)["title"] == report.title
    assert run("report", "winter", "usa").stdout.startswith(report.title)


def test_a_given_position_is_not_told_as_a_story(ledger):
    start(ledger)
    report = turn_report(ledger, "winter", "usa")
    assert section(report, "What concerned you") == section(report, "Elsewhere") == ""


def test_it_leads_with_what_concerns_the_player(ledger):
    start(ledger)
    play(ledger, usa=f"{ATTACK}\nsell 9 oil", china="sell 1 grain")
    usa, ussr, china = (turn_report(ledger, "winter", p) for p in ("usa", "ussr", "china"))
    assert "Line 2: sell 9 oil\nWhy: " in section(usa, "Lapsed orders")
    for part in ("USA attacks", "USA spends", "Firepower 5 against 9"):
        assert part in section(ussr, "What concerned you")
    assert "China sells 1 grain" in section(ussr, "Elsewhere")
    assert "Firepower 5 against 9" in section(china, "Elsewhere")
    assert "No orders came from you" in text_of(ussr)
    assert "No orders came from you" not in text_of(usa)
    assert usa.checkpoint == ledger.checkpoint("winter") != ""


def test_a_rivals_secrets_change_nothing_even_once_the_game_is_over(ledger):
    texts = []
    for game, loan in (("one", 1000), ("two", 9000)):
        start(ledger, game, turns=3)
        play(ledger, game, usa=f"borrow {loan}\npress to china: {loan}")
        play(ledger, game, usa="pass")
        report = turn_report(ledger, game, "ussr", 2)
        texts.append(as_text(report.blocks[:-1]).replace(f"orders {game}", ""))
    assert texts[0] == texts[1]


def test_an_old_report_stays_as_it_was(ledger):
    start(ledger)
    play(ledger, usa=ATTACK)
    first = turn_report(ledger, "winter", "usa")
    play(ledger, usa="borrow 1000")
    assert turn_report(ledger, "winter", "usa", 2) == first
    assert turn_report(ledger, "winter", "usa").title == "winter: USA, turn 3"
    for turn in (1, 4):
        with pytest.raises(NotFound, match="has not been played"):
            turn_report(ledger, "winter", "usa", turn)


def test_a_question_is_put_to_its_player_alone(ledger):
    start(ledger)
    stopped = play(ledger, usa=ATTACK, ussr="standing defend ask")
    asked, other = turn_report(ledger, "winter", "ussr"), turn_report(ledger, "winter", "usa")
    assert f"answer e{stopped.question.seq} VALUE" in section(asked, "A question for you")
    assert "pay; resist" in section(asked, "A question for you")
    assert "waits for an answer from USSR" in text_of(other)
    assert "Pay a set" not in text_of(other)

    resumed = play(ledger)
    report = round_report(ledger, "winter", "ussr", stopped.events, resumed.events)
    assert f"You did not answer e{stopped.question.seq}" in text_of(report)
    assert report.title == "winter: USSR, turn 2"


def test_an_answered_question_is_not_called_missed(ledger):
    start(ledger)
    stopped = play(ledger, usa=ATTACK, ussr="standing defend ask")
    play(ledger, ussr=f"answer e{stopped.question.seq} resist")
    assert "did not answer" not in text_of(turn_report(ledger, "winter", "ussr"))


def test_it_gives_the_deadline_and_at_last_the_result(tmp_path):
    monday = datetime(2030, 1, 7, 20, tzinfo=UTC)
    with Ledger.open(tmp_path / "store.db", clock=lambda: monday) as ledger:
        start(ledger, deadline="72h", turns=2)
        assert "Thu 10 Jan 2030, 20:00 UTC" in text_of(turn_report(ledger, "winter", "usa"))
        play(ledger, usa="pass")
        last = turn_report(ledger, "winter", "usa")
    assert "Détente" in text_of(last)
    assert "USSR" in section(last, "Final worth")
    assert KEY_PLACEHOLDER not in text_of(last)


def test_the_template_files_nothing_until_it_is_filled_in(ledger):
    key = ledger.create_game("winter", {"usa": "", "ussr": ""}, rules="printed")["usa"]
    report = turn_report(ledger, "winter", "usa")
    assert key not in text_of(report)
    template = next(b for b in report.blocks if isinstance(b, str) and b.startswith("orders "))
    assert not ledger.file_orders("winter", template).accepted
    filled = ledger.file_orders("winter", template.replace(KEY_PLACEHOLDER, key).replace("# ", ""))
    assert filled.accepted, filled.errors


@pytest.mark.parametrize(
    ("opening", "mark"),
    [("On Monday, the referee wrote:", "> "), ("-----Original Message-----", "")],
)
def test_a_reply_that_quotes_the_report_files_only_its_own_packet(ledger, opening, mark):
    start(ledger)
    play(ledger, usa="sell 9 oil")
    lines = as_text(turn_report(ledger, "winter", "usa").blocks[:-1]).splitlines()
    assert max(map(len, lines)) <= MAIL_WIDTH
    quoted = "\n".join([opening, *(mark + line for line in lines)])
    reply = f"orders winter usa turn 3 key a-b-c-d\nborrow 1000\nend\n\n{quoted}"
    packet = find_packet([Body(text=reply, kind="text")])
    assert (packet.problem, packet.lines) == (None, ("borrow 1000",))
