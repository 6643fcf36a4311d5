"""A stored game with a loan, a default and a betrayal, as each viewer is told of it."""

import json

import pytest
from msgspec.structs import replace

from ledger.audit import audit_game
from ledger.audit.checks.deals import DealCheck
from ledger.audit.findings import Fault
from ledger.game import events as ev
from ledger.game.accounts import Transfer
from ledger.service.filing.submissions import Submission
from ledger.service.rulings import fork, rewind, rule
from projections.statistics.summary import game_statistics
from projections.story import StoryBuilder, game_story
from projections.text.deals.history import game_deals
from projections.text.grids import as_text
from projections.text.log import Selection, log_lines
from projections.text.reports import turn_report
from projections.text.why import explain
from tests.games import Game
from tests.service.games import ATTACKS, events, file, start
from tests.terminal import supremacy

POSITION = {
    "players": ["usa", "ussr", "china"],
    "expansions": [],
    "forces": {"Alaska": {"usa": {"armies": 2}}},
    "control": {"Western Canada": "ussr"},
}


def play(ledger, game="winter", loan=2000, forfeit=1000, creditor="usa"):
    """USSR borrows, pays once and defaults. USA breaks its secret pact with USSR in turn 4."""
    ledger.create_game(game, position=POSITION, seed=1, rules="printed")
    lines = f"trade with {creditor} give 700 on turn 3, {loan} on turn 4 get {loan}"
    file(ledger, "ussr", f"{lines}\npact with usa until turn 9 forfeit {forfeit} secret", game)
    debt, pact = (event.seq for event in events(ledger, ev.OfferMade, game))
    for power in ("usa", "china"):
        file(ledger, power, "pass", game)
    file(ledger, creditor, f"accept e{debt}", game)
    file(ledger, "usa", f"accept e{pact}", game)
    ledger.advance(game, force=True)
    ledger.advance(game, force=True)
    file(ledger, "ussr", f"default on e{debt}", game)
    file(ledger, "usa", "move 1 army from Alaska to Western Canada", game)
    ledger.advance(game, force=True)
    return debt, pact


def test_each_viewer_is_told_what_it_may_know(ledger):
    debt, pact = play(ledger)

    def told(viewer, at=None):
        return [(d.seq, d.kind, d.status) for d in game_deals(ledger, "winter", at, viewer).deals]

    assert told("ussr") == told("referee") == [(debt, "trade", "broken"), (pact, "pact", "broken")]
    assert told("usa", "3") == [(debt, "trade", "open"), (pact, "pact", "open")]
    assert (told("china", "3"), told("china")) == ([], [(pact, "pact", "broken")])
    row = game_deals(ledger, "winter", viewer="usa").deals[0]
    assert (row.paid, row.owed, row.broken_by) == ({"cash": 700}, {"cash": 2000}, ["ussr"])
    shown = supremacy("deals", "winter", "--as", "public", "--json", db=ledger.store.name)
    assert [deal["parties"] for deal in json.loads(shown.stdout)["deals"]] == [["usa", "ussr"]]

    assert "On turn 4 you owe $2,000M" in turn_report(ledger, "winter", "ussr", 3).blocks[0]
    assert "USSR defaulted on a deal" in turn_report(ledger, "winter", "china").blocks[0]
    word = [(w.power, w.breaches, w.defaults) for w in game_statistics(ledger, "winter").word]
    assert word == [("usa", 1, 0), ("ussr", 0, 1)]
    default, breach = game_story(ledger, "winter").betrayals
    assert (default.power, default.value, breach.victim) == ("ussr", 2000, "ussr")
    assert "That cost USSR Western Canada. The forfeit was $1,000M." in breach.text
    for payment, number in ((ev.DealPaid, debt), (ev.ForfeitPaid, pact)):
        chain = explain(ledger, "winter", [f"e{events(ledger, payment)[0].seq}"], viewer="usa")
        assert number in [link.seq for link in chain.links]
    assert audit_game(ledger, "winter").verdict == "passed"

    rewind(ledger, "winter", "4", reason="A slip.", reopen=True)
    assert told("usa") == [(debt, "trade", "open"), (pact, "pact", "open")]
    assert audit_game(ledger, "winter").verdict == "passed"


def test_twin_games_with_other_private_terms_look_alike_to_an_outsider(ledger):
    def seen(game, viewer):
        report = turn_report(ledger, game, viewer).blocks[:-1] if viewer == "china" else []
        story = game_story(ledger, game, viewer)
        log = log_lines(ledger, game, Selection(viewer=viewer, since="2.1"))
        shown = [
            as_text(report),
            game_deals(ledger, game, viewer=viewer),
            ledger.position(game, viewer=viewer),
            story.betrayals,
            story.dealings,
            [line for line in log if "sealed under" not in line],
        ]
        return repr(shown).replace(game, "")

    play(ledger, "twin-a")
    play(ledger, "twin-b", loan=3456, forfeit=77)
    play(ledger, "twin-c", creditor="china")
    assert seen("twin-a", "china") == seen("twin-b", "china")
    assert seen("twin-a", "public") == seen("twin-b", "public") == seen("twin-c", "public")
    assert seen("twin-a", "usa") != seen("twin-b", "usa")


def test_a_party_can_audit_each_payment_with_no_secret(ledger):
    play(ledger)

    def check(kind, **forged):
        event = events(ledger, kind)[0]
        checker = DealCheck()
        for earlier in events(ledger, ev.PactBroken) if kind is ev.ForfeitPaid else ():
            checker.take(ledger.state("winter", f"e{earlier.seq - 1}", "ussr"), earlier)
        checker.take(ledger.state("winter", f"e{event.seq - 1}", "ussr"), replace(event, **forged))

    def cash(amount, source="ussr.vault", sink="usa.vault"):
        return (Transfer("cash", amount, source, sink),)

    terms = events(ledger, ev.OfferMade)[0].offer
    forgeries = [
        (ev.OfferMade, {"offer": replace(terms, get=())}),
        (ev.OfferAnswered, {"deal": 1}),
        (ev.OfferAnswered, {"power": "ussr", "partner": "usa"}),
        (ev.DealMade, {"agreed": replace(events(ledger, ev.DealMade)[0].agreed, forfeit=1)}),
        (ev.TradeSettled, {"got": {"cash": 1}, "transfers": cash(1, "usa.vault", "ussr.vault")}),
        (ev.DealPaid, {"gave": {"cash": 2700}, "transfers": cash(2700)}),
        (ev.DealPaid, {"transfers": cash(701)}),
        (ev.DealPaid, {"transfers": cash(700) + cash(5, "bank")}),
        (ev.ForfeitPaid, {"amount": 1, "transfers": cash(1, "usa.vault", "ussr.vault")}),
    ]
    for kind, forged in forgeries:
        check(kind)
        with pytest.raises(Fault):
            check(kind, **forged)


def test_a_question_stops_answers_for_its_turn_but_not_for_the_next(ledger):
    start(ledger)
    lines = "trade with ussr give 1 tank get 500\nturn 3\npact with ussr until turn 4"
    file(ledger, "usa", f"{ATTACKS}\n{lines}")
    file(ledger, "ussr", "standing defend ask in Western Canada")
    question = ledger.advance("winter").question
    now, later = (event.seq for event in events(ledger, ev.OfferMade))
    [error] = ledger.file_orders("winter", f"accept e{now}", power="ussr").errors
    assert "A question has stopped" in error.message
    file(ledger, "ussr", f"accept e{later}\nanswer e{question.seq} resist")
    ledger.advance("winter")
    ledger.advance("winter", force=True)
    assert [deal.status for deal in game_deals(ledger, "winter").deals] == ["lapsed", "open"]
    assert audit_game(ledger, "winter").verdict == "passed"


def test_a_fork_keeps_each_deal_under_its_number(ledger):
    debt, pact = play(ledger)
    fork(ledger, "winter", "spring", "4")
    assert [(d.seq, d.status) for d in game_deals(ledger, "spring").deals] == [
        (debt, "open"),
        (pact, "open"),
    ]
    assert game_deals(ledger, "spring", viewer="china").deals == []
    # The fork's own events reach those numbers, so its new offers must take others.
    file(ledger, "usa", "\n".join(f"pact with ussr until turn {n}" for n in (5, 6, 7)), "spring")
    numbers = [deal.seq for deal in game_deals(ledger, "spring").deals]
    assert len(set(numbers)) == len(numbers) == 5
    ledger.advance("spring", force=True)
    assert ledger.state("spring").cash("ussr") == 7000 - 700
    assert audit_game(ledger, "spring").verdict == "passed"


def test_a_game_without_deals_gets_them_by_a_ruling(ledger):
    start(ledger, rules={"options": {"pacts": False, "offers": False}})
    line = "pact with ussr until turn 4"
    assert not ledger.file_orders("winter", line, power="usa").accepted
    rule(ledger, "winter", ["set", "options.pacts=true"], reason="All agree.")
    file(ledger, "usa", line)
    [offer] = game_deals(ledger, "winter", viewer="ussr").deals
    assert (offer.orders, offer.line) == ([], "pact with usa until turn 4")
    file(ledger, "ussr", offer.line)
    ledger.advance("winter")
    assert ledger.state("winter", viewer="public").pacts("usa", "ussr")


@pytest.mark.parametrize(
    ("on_file", "is_aside", "waits_for"),
    [("", False, []), ("", True, ["ussr"]), ("borrow 1000", False, [])],
)
def test_an_acceptance_by_itself_is_a_packet_but_replaces_none(
    ledger, on_file, is_aside, waits_for
):
    start(ledger)
    file(ledger, "usa", "trade with ussr give 2000 get 2400 on turn 3")
    if on_file:
        file(ledger, "ussr", on_file)
    line = f"accept e{events(ledger, ev.OfferMade)[0].seq}"
    packet = Submission(channel="web", power="ussr", text=line, is_aside=is_aside)
    receipt = ledger.submit("winter", packet).receipt
    assert ledger.state("winter").waiting_for() == waits_for
    assert ("counts as `pass`" in str(receipt.warnings)) == (not on_file and not is_aside)
    ledger.advance("winter", force=is_aside)
    assert ledger.state("winter").debt("ussr") == 1000 * bool(on_file)
    assert game_deals(ledger, "winter").deals[0].status == "open"
    assert audit_game(ledger, "winter").verdict == "passed"


@pytest.mark.parametrize("viewer", ["referee", "usa", "ussr"])
def test_a_loan_at_par_moves_no_chance_of_winning(viewer):
    def story(*lines):
        game = Game(players=(), position=POSITION)
        for power, line in zip(("usa", "ussr"), lines, strict=False):
            game.file(power, line)
        game.resolve()
        return StoryBuilder([e for e in game.events if e.visible_to(viewer)], viewer).story("g")

    lend, borrow = "give 3000 get 3000 on turn 9", "give 3000 on turn 9 get 3000"
    lent = story(f"trade with ussr {lend}", f"trade with usa {borrow}")
    assert lent.chances[0].powers == story().chances[0].powers
    assert [(each.giver, each.how) for each in lent.dealings] == [("usa", "lent")]
    assert any("USSR owes USA $3,000M" in sentence for sentence in lent.recap)


def test_whoever_writes_to_a_bot_is_told_that_it_does_not_read(ledger):
    ledger.create_game(
        "winter", {"usa": "", "ussr": "", "china": "bot:easy"}, position=POSITION, rules="printed"
    )
    text = "press to ussr: Hello.\npress to ussr, china: Peace?\npress to all: Good luck."
    [warning] = ledger.file_orders("winter", text, power="usa").warnings
    assert warning.line == 2 and "To deal with China, offer" in warning.message
