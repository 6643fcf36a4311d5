"""Two tabs, or a tab and a mail, never silently overwrite each other."""

import pytest

from ledger.service.access.identity import Identity
from ledger.service.drafts import draft_of
from ledger.service.filing.submissions import Submission
from tests.frontends.web.clients import Web
from tests.service.games import play, start


@pytest.fixture
def usa(web):
    return web.seat("usa")


def by_mail(web, text):
    packet = Submission(channel="mail", power="usa", text=f"orders winter usa turn 2\n{text}\nend")
    assert web.ledger.submit("winter", packet).receipt.filed


def file(seat, text, seen, status=200, **more):
    known = {key: seen[key] for key in ("revision", "base", "turn")}
    return seat.post("orders", status, text=text, **known, **more)


def test_a_draft_is_kept_as_typed_and_is_not_an_order(web, usa):
    usa.save("sell 2 oli  # ½\n", usa.get("draft"))
    draft = web.seat("usa").get("seat")["draft"]
    assert (draft["text"], draft["changed"], draft["stale"]) == ("sell 2 oli  # ½\n", True, False)
    assert web.seat("ussr").get("draft")["text"] == ""
    assert web.ledger.status("winter").filed == []


def test_a_second_tab_must_see_the_first_tabs_draft_before_replacing_it(usa):
    loaded = usa.get("draft")
    usa.save("borrow 1000", loaded)
    theirs = usa.save("borrow 2000", loaded, 409)["draft"]
    assert theirs["text"] == usa.get("draft")["text"] == "borrow 1000"
    assert usa.save("borrow 2000", theirs)["text"] == "borrow 2000"


def test_saving_again_after_a_lost_answer_is_no_conflict(usa):
    loaded = usa.get("draft")
    assert usa.save("borrow 1000", loaded) == usa.save("borrow 1000", loaded)


def test_a_mail_leaves_the_draft_and_a_tab_must_see_the_mail_before_filing(web, usa):
    saved = usa.save("borrow 1000", usa.get("draft"))
    by_mail(web, "sell 1 oil")
    refusal = file(usa, "borrow 1000", saved, 409)
    now = refusal["draft"]
    assert "by mail" in refusal["error"]
    assert (now["text"], now["filed_text"], now["stale"]) == (
        "borrow 1000",
        "\nsell 1 oil",
        True,
    )
    usa.save("borrow 3000", now, 409)
    receipt = file(usa, "borrow 1000", now | {"base": now["filed"]})
    assert receipt["dropped"] == ["sell 1 oil"]
    assert (receipt["draft"]["filed_by"], receipt["draft"]["changed"]) == ("web", False)


def test_a_filed_draft_follows_a_later_mail(web, usa):
    file(usa, "borrow 1000", usa.save("borrow 1000", usa.get("draft")))
    by_mail(web, "sell 1 oil")
    draft = usa.get("draft")
    assert (draft["text"], draft["stale"], draft["filed_by"]) == (
        "\nsell 1 oil",
        False,
        "mail",
    )


def test_filing_from_one_tab_keeps_anothers_unseen_draft(usa):
    loaded = usa.get("draft")
    usa.save("sell 1 oil", loaded)
    draft = file(usa, "borrow 1000", loaded)["draft"]
    assert (draft["text"], draft["filed_text"], draft["stale"]) == (
        "sell 1 oil",
        "borrow 1000",
        True,
    )


def test_a_refused_packet_and_press_leave_the_draft(usa):
    saved = usa.save("borow 1000", usa.get("draft"))
    assert not file(usa, "borow 1000", saved)["accepted"]
    assert file(usa, "press to all: Hello", saved)["draft"] == saved


def test_orders_written_for_a_past_turn_are_not_filed_for_the_next(web, usa):
    saved = usa.save("borrow 1000", usa.get("draft"))
    web.ledger.advance("winter", force=True)
    draft = file(usa, "borrow 1000", saved, 409)["draft"]
    assert (draft["turn"], draft["text"], draft["filed"]) == (3, "", 0)
    assert draft["unsent"] == "borrow 1000"
    assert file(usa, "pass", usa.save("pass", draft))["draft"]["unsent"] == ""
    web.ledger.advance("winter", force=True)
    assert usa.get("draft")["unsent"] == ""


def test_a_retry_gets_the_first_receipt_and_files_once(web, usa):
    loaded, headers = usa.get("draft"), {"Idempotency-Key": "abc"}
    first = file(usa, "borrow 1000", loaded, headers=headers)
    length = web.ledger.status("winter").events
    assert file(usa, "borrow 1000", loaded, headers=headers) == first
    assert web.ledger.status("winter").events == length
    assert web.seat("ussr").post("orders", headers=headers, text="pass")["power"] == "ussr"


def test_a_turn_filed_ahead_becomes_that_turns_draft(web, usa):
    play(web.ledger, "borrow 1000\nturn 3\nrepay 1000")
    assert usa.get("draft")["text"] == "repay 1000\n"


def test_by_stage_the_draft_is_what_is_left_of_the_packet(ledger):
    start(ledger, pace="stage")
    usa = Web(ledger).seat("usa")
    usa.save("borrow 1000\nbuy 1 oil", usa.get("draft"))
    play(ledger, "borrow 1000\nbuy 1 oil")
    assert usa.get("draft")["text"] == "buy 1 oil\n"
    preview = usa.post("preview", text="buy 1 oil")
    assert ([stage["stage"] for stage in preview["stages"]], preview["warnings"]) == (
        [3, 4, 5, 6, 7],
        [],
    )


def test_a_draft_in_mid_turn_needs_no_order_that_was_played(web):
    start(web.ledger, "staged", pace="stage")
    text = "sell 1 oil\nbuy 1 oil\nif order 1 succeeded and order 2 failed: buy 1 grain"
    web.ledger.file_orders("staged", text, power="usa")
    for _ in range(2):
        web.ledger.advance("staged", force=True)
    draft = draft_of(web.ledger.store, Identity("staged", "usa"), web.ledger.state("staged"))
    assert draft.text == "buy 1 oil\nif order 1 failed: buy 1 grain\n"
