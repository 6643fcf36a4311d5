"""Absences and notices, on a phone."""

from ledger.frontends.notices import sending
from ledger.frontends.notices.courier import Outcome
from ledger.service.clock.timing import NO_WAITING
from tests.browsers import PHONE
from tests.frontends.notices.hooks import resolve_to
from tests.service.games import file, start


def test_a_player_asks_for_notices_and_lends_the_seat_and_the_organiser_covers_another(
    server, name, visit, monkeypatch
):
    start(server.ledger, name, deadline="72h")
    for _ in range(2):
        file(server.ledger, "usa", "pass", name)
        server.ledger.advance(name, force=True)
    resolve_to(monkeypatch, "10.0.0.7")
    monkeypatch.setattr(sending, "deliver", lambda sent, **_: [Outcome(m.id, "") for m in sent])

    ann = visit(server.link(name, "usa"), PHONE)
    ann.press("Menu", "Notices")
    ann.field("Send my notices to").fill("json://printer.example.org")
    ann.press("Add")
    ann.sees("does not lead to a public address", within="dialog")
    ann.field("Send my notices to").fill("ntfy://anns-own-topic")
    ann.press("Add")
    ann.sees("A notice waits to be sent.", within="dialog")
    sending.Notifier(server.ledger, NO_WAITING).finish()
    ann.sees("Working.", within="dialog")
    ann.check_page()

    ann.press("Close", "Menu", "Go away for a time")
    ann.field("Away until").fill("in 2 weeks")
    ann.page.get_by_role("radio", name="A friend plays").check()
    ann.field("The friend's name").fill("Dee")
    ann.check_page()
    ann.press("Tell the others")
    link = ann.field("Pass this link on to Dee").input_value()
    ann.check_width()

    other = visit(link, PHONE)
    other.tab("Orders")
    other.sees("a friend plays the seat: you.")
    ann.press("I am back")
    ann.sees("the friend hands the seat back")
    other.catches_up()
    other.sees("You are signed out.")

    other.page.goto(server.link(name, "master"))
    other.sees("USSR keeps missing deadlines")
    other.step_in("Choose for USSR", "A bot plays", **{"Away until": "Friday"})
    other.sees("The game master enters that USSR is away")
    other.check_width()
