"""What a player is told of the windfall limit."""

import pytest

from ledger import LedgerError
from projections.panels.holdings import accounts
from projections.text.grids import as_text
from projections.text.reports import turn_report
from projections.text.why import explain
from tests.games import printed
from tests.projections.text.games import play, start

RULES = printed({"detente": {"windfall_limit": 1000}})


@pytest.fixture
def gifted(ledger):
    start(ledger, rules=RULES)
    play(
        ledger,
        usa="trade with ussr give nothing get 5000",
        ussr="trade with usa give 5000 get nothing",
    )
    return ledger


def test_a_report_tells_its_reader_alone_what_the_limit_took(gifted):
    usa, ussr, china = (
        " ".join(as_text(turn_report(gifted, "winter", power).blocks).split())
        for power in ("usa", "ussr", "china")
    )
    assert "Windfalls over the limit took $4,000M off your worth." in usa
    assert "to $5,000M. All but $1,000M is taken off its worth." in usa
    assert "USSR's windfalls fall by $5,000M, to -$5,000M, within the limit" in ussr
    assert "USA's windfalls" not in ussr
    assert "windfall" not in china.lower()


def test_why_and_the_accounts_give_a_powers_own_windfalls(gifted):
    (entry,) = explain(gifted, "winter", ["usa", "windfalls"], viewer="usa").entries
    assert (entry.change, entry.balance) == ("+$5,000M", "$5,000M")
    with pytest.raises(LedgerError, match="does not include USA's windfalls"):
        explain(gifted, "winter", ["usa", "windfall"], viewer="ussr")
    *_, excess = explain(gifted, "winter", ["usa", "worth"]).items
    assert [(flow.source, flow.change) for flow in excess.flows] == [("windfalls", 4000)]
    treasury = accounts(gifted.state("winter", viewer="usa"), "usa")[0]
    assert ("Windfalls", "$5,000M") in [(row.label, row.value) for row in treasury.rows]
