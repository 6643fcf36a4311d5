"""Offers, their answers and defaults, in a what-if and in the sandbox."""

import pytest

from ledger import LedgerError
from ledger.game import events as ev
from ledger.service.whatif.sandbox import try_orders
from projections.whatif.sandbox import sandbox_result
from projections.whatif.verdict import attachment
from tests.service.games import events, file, play, start
from tests.whatif.games import CANADA, FRONTS, ask, verdict

PACT = "pact with ussr until turn 4"
NO_DIFFERENCE = "It would have made no difference."


def offered(ledger, line):
    start(ledger, position=FRONTS)
    file(ledger, "usa", line)
    return f"e{events(ledger, ev.OfferMade)[0].seq}"


def answered(ledger, line, answer):
    deal = offered(ledger, line)
    file(ledger, "ussr", f"pass\n{answer} {deal}")
    ledger.advance("winter")
    return deal


def test_an_offer_that_was_declined_might_have_been_accepted(ledger):
    deal = answered(ledger, f"{PACT} secret", "decline")
    found = ask(ledger, orders={"ussr": f"accept {deal}"}, runs=2)
    assert verdict(ledger, orders={"ussr": f"sell 1 oil\naccept {deal}"}).verdict.startswith(
        "USA would have had a secret pact with USSR"
    )
    assert [each.seq for each in found.run.state.pacts("usa", "ussr")] == [int(deal[1:])]
    assert verdict(ledger, orders={"ussr": f"pass\ndecline {deal}"}).verdict == NO_DIFFERENCE
    public = attachment(found)
    assert public.asked == ("USSR files other orders",)
    assert public.verdict == "It would have made no difference to anything that is public."
    with pytest.raises(LedgerError, match="e3 is not an open offer"):
        ask(ledger, orders={"ussr": "pass\naccept e3"})


def test_an_offer_that_was_accepted_might_have_been_declined_or_never_made(ledger):
    deal = answered(ledger, PACT, "accept")
    for orders in ({"ussr": f"decline {deal}"}, {"usa": "pass"}):
        assert verdict(ledger, orders=orders).verdict == "USA would have had no pact with USSR."
    same = verdict(ledger, orders={"usa": f"repay 1000\n{PACT}", "ussr": f"accept {deal}"})
    assert same.changes == []
    [note] = verdict(ledger, orders={"ussr": "sell 1 oil"}).notes
    assert f"write `decline {deal}`" in note


def outcomes(ledger, power, text, **guesses):
    found = sandbox_result(try_orders(ledger, "winter", power, text, guesses, 2))
    return [
        each.text for each in found.spread.outcomes if "pact" in each.text or "deal" in each.text
    ]


def test_the_sandbox_answers_offers_for_the_player_and_for_the_rivals(ledger):
    deal, made = offered(ledger, PACT), ["USA has a pact with USSR"]
    matching = "pact with usa until turn 4"
    assert outcomes(ledger, "ussr", f"accept {deal}") == outcomes(ledger, "ussr", matching) == made
    assert outcomes(ledger, "ussr", f"accept {deal}\nsell 1 oil", usa=CANADA) == [
        "USA breaks a pact"
    ]
    assert outcomes(ledger, "usa", None) == outcomes(ledger, "ussr", "pass") == []
    for guess in (f"accept {deal}", matching):
        assert outcomes(ledger, "usa", None, ussr=guess) == made
    with pytest.raises(LedgerError, match="is your own offer"):
        outcomes(ledger, "usa", f"accept {deal}")


def test_a_default(ledger):
    deal = answered(ledger, "trade with ussr give 500 on turn 3 get 1 oil", "accept")
    assert outcomes(ledger, "ussr", "pass", usa=f"default on {deal}") == ["USA defaults on a deal"]
    play(ledger)
    found = verdict(ledger, at="3", orders={"usa": f"default on {deal}"})
    assert found.verdict.startswith("USA would have defaulted on a deal")


def test_at_a_table_a_deal_keeps_its_number_though_the_events_before_it_change(ledger):
    start(ledger, position=FRONTS, pace="action", dice="table")
    lines = [
        "stage 4",
        f"usa: {CANADA} times 9; dice usa {'1 2 ' * 2}, ussr {'1 1 ' * 2}",
        f"usa: {PACT}",
    ]
    assert ledger.record("winter", "\n".join(lines)).accepted
    first = events(ledger, ev.DiceRolled)[0]
    found = verdict(ledger, dice=[f"e{first.seq}=1,1"])
    assert found.fresh_dice and "deals" in ledger.position("winter")
    assert "deals" not in [change.path[0] for change in found.changes]
