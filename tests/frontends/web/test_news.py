"""What concerns everyone reaches everyone, and the last screen leads to another game."""

from ledger.service.access import links
from ledger.service.clock.timing import NO_WAITING
from ledger.service.rulings import rule
from ledger.service.scheduler import ServerScheduler
from ledger.service.starting import rematches
from tests.frontends.web.clients import Web
from tests.service import test_hosting as hosted
from tests.service.games import ATTACKS, file, start


def test_no_notice_is_missed_by_a_player_who_comes_back_turns_later(ledger):
    hosted.start(ledger, deadline="72h")
    ledger.extend("winter", "24h", "A holiday")
    ledger.unseal("winter", "To judge")
    rule(ledger, "winter", "replace europe bot:easy", "Silent")
    hosted.carry(ledger)
    rule(ledger, "winter", "give usa 1", "A refund")
    hosted.vote(ledger, "ussr", agrees=False)
    rule(ledger, "winter", "give usa 2", "A refund")
    hosted.play(ledger)
    hosted.play(ledger)
    china = Web(ledger).seat("china")
    notices = [line["text"] for line in china.get("seat")["news"]["notices"]]
    own = [e["text"] for e in china.get("events", turn=2)["lines"] if e.get("concerns_reader")]
    for words in ("A holiday", "unseals", "master rules", "takes over", "is rejected", "lapses"):
        assert words in " ".join(notices)
        assert words in " ".join(own)


def test_a_line_is_the_readers_by_its_event_and_not_by_a_name_in_its_text(ledger):
    hosted.start(ledger)
    hosted.play(ledger, usa=f"{ATTACKS}\npress to all: China is next")
    for power, is_concerned in (("ussr", True), ("china", False)):
        lines = Web(ledger).seat(power).get("events", turn=2)["lines"]
        battles = [line for line in lines if line.get("clash")]
        assert {line.get("concerns_reader", False) for line in battles} == {is_concerned}
    [press] = [line for line in lines if "China is next" in line["text"]]
    assert not press.get("concerns_reader")


def test_the_ruling_form_is_no_way_round_the_question_before_the_end(web):
    web.seat("master").post("master/rule", 400, values={"ruling": "END", "reason": "Enough"})
    assert not web.ledger.status("winter").ending


def test_the_server_of_one_solo_game_goes_on_to_run_its_rematch(ledger):
    start(ledger, "solo", players={"usa": None, "ussr": "bot:easy"})
    scheduler = ServerScheduler(ledger, NO_WAITING, only="solo")
    rule(ledger, "solo", "end", "Enough")
    rematch = rematches.open_rematch(ledger, "solo", "usa")
    power = rematch.roles["usa"]
    assert links.role_of(ledger.store, "solo-2", rematch.tokens[power]) == power
    assert ledger.state("solo-2").rules == ledger.state("solo").rules
    file(ledger, power, "pass", "solo-2")
    for _ in range(3):
        list(scheduler.run())
        for work in scheduler.under_way.values():
            work.result()
    scheduler.stop()
    assert ledger.status("solo-2").turn == 3  # Both games began from a position at turn 2.
