"""A dispute's record by each way out, and the forms and previews of rulings."""

import json

import pytest

from ledger.game import events as ev
from ledger.service.access import links
from ledger.service.access.identity import Identity
from ledger.service.rulings import preview_rewind, preview_ruling, rewind, rule
from projections.disputes.effects import effect_of
from projections.disputes.manual import citation
from tests.frontends.mail.club import PLAYERS, Club, words_of
from tests.frontends.web.clients import Web
from tests.rules.test_manual import RULES
from tests.service.games import ATTACKS, POSITION, play, start
from tests.terminal import supremacy

ORDER = "attack Western Canada from Alaska"


@pytest.fixture
def web(ledger):
    start(ledger, position=POSITION | {"expansions": [*POSITION["expansions"], "fortuna"]})
    return Web(ledger)


def dispute_the_battle(web):
    play(web.ledger, ATTACKS)
    battle = web.ledger.store.find("winter", "BattleFought")[0]
    return web.seat("ussr").post("disputes", event=battle, text="Too many dice")["seq"]


def test_each_viewer_gets_their_own_view_of_a_dispute_even_once_it_is_void(web):
    seq = dispute_the_battle(web)
    rewound = rewind(web.ledger, "winter", 2, "Upheld", [seq]).event
    rolls = [e for e in web.ledger.history("winter", voided=True) if isinstance(e, ev.DiceRolled)]
    for role in ("usa", "ussr", "public", "master"):
        record = web.seat(role).get(f"disputes/{seq}")
        told, evidence = json.dumps(record), record["evidence"]
        assert (ORDER in told) == ("Harlan" in told) == (role in ("usa", "master"))
        assert [each["dice"] for each in evidence["dice"]] == [
            list(roll.dice) for roll in rolls if "Western Canada" in roll.purpose
        ]
        assert "Every 3 points destroy an army" in " ".join(evidence["rules"][0]["text"])
        assert [ruling["seq"] for ruling in record["rulings"]] == [rewound]
        assert "voided" in record["notes"][0] and "Upheld" in record["answer"]
    assert "no dispute" in web.seat("usa").get("disputes/3", 404)["error"]


def test_a_dispute_of_a_secret_shows_it_only_to_those_who_know_it(web):
    play(web.ledger, "borrow 1000")
    packet = web.ledger.store.find("winter", "PacketFiled")[0]
    seq = web.seat("usa").post("disputes", event=packet, text="Misread")["seq"]
    assert "borrow 1000" in web.seat("usa").get(f"disputes/{seq}")["evidence"]["text"]
    record = web.seat("ussr").get(f"disputes/{seq}")
    assert record["evidence"] is None
    [hold] = record["notes"]
    assert "will not resolve" in hold and "deadline" not in hold  # This game has none.


def test_every_rule_of_play_can_be_quoted_with_its_source():
    assert [name for name in RULES if not citation(name).text] == []
    assert "printed in a rule sheet" in citation("services.spies").source
    assert citation("territory.control").source == "This rule is a house rule."


FORMS = [
    ("give", {"owner": "ussr", "amount": 250}, "powers.ussr.cash", 5678 + 250),
    ("give", {"sort": "resources", "item": "oil", "count": 2}, "powers.usa.oil", 8),
    ("give", {"sort": "weapons", "item": "nuke"}, "powers.usa.nukes", 1),
    ("give", {"sort": "a card", "item": "spy 2"}, "powers.usa.cards", ["nerve gas", "spy 2"]),
    ("give", {"sort": "tech"}, "powers.usa.tech", 1),
    ("give", {"owner": "warlord", "item": "army"}, "forces.India.warlord.armies", 3),
    ("take", {"sort": "a company"}, "powers.usa.companies", []),
    ("take", {"sort": "units", "item": "tank", "area": "Alaska"}, "forces.Alaska.usa.tanks", 0),
    ("count", {"owner": "ussr", "amount": 0}, "powers.ussr.cash", 0),
    ("count", {"sort": "units", "item": "army", "count": 2}, "forces.Alaska.usa.armies", 2),
    ("price", {"resource": "oil", "price oil": "400"}, "market.oil", 400),
    ("control", {"area": "Japan", "owner": "ussr"}, "control.Japan", "ussr"),
    ("officer", {"officer": "Orlov", "rating": 1}, "powers.ussr.officers.Orlov.offense", 1),
    (
        "officer",
        {"change": "post", "area": "Scandinavia"},
        "powers.usa.officers.Harlan.post",
        "Scandinavia",
    ),
    ("officer", {"change": "dead"}, "powers.usa.officers.Harlan.status", "dead"),
    (
        "fortuna",
        {"card": "earthquake", "area": "Alaska"},
        "fortuna.entered",
        ["earthquake", "Alaska"],
    ),
    ("set", {"part": "turn", "key": "turn.bids", "value turn.bids": "4"}, "rules.turn.bids", 4),
    ("end", {}, "ending.how", "ruling"),
]


def test_each_form_shows_the_effect_that_its_ruling_then_has(web):
    master = web.seat("master")
    for action, picked, path, after in FORMS:
        values = master.post(f"master/{action}/form", values=picked | {"reason": "Owed"})["values"]
        effect = master.post(f"master/{action}/effect", values=values)
        assert effect["at"] == web.ledger.store.head("winter")[0]
        assert {".".join(each["path"]): each["after"] for each in effect["changes"]}[path] == after
        master.post(f"master/{action}", values=values, seen=effect["at"])
        made = supremacy("diff", "winter", f"e{effect['at']}", "--json", db=web.ledger.store.name)
        assert json.loads(made.output)["changes"] == effect["changes"]
    picked = {"winners": ["ussr"], "worth usa": -100, "reason": "Upheld"}
    values = master.post("master/result/form", values=picked)["values"]
    master.post("master/result", values=values)
    ending = web.ledger.status("winter").ending
    assert (ending.winners, ending.worth["usa"]) == (("ussr",), -100)


def test_a_ruling_is_not_made_on_an_effect_that_is_out_of_date(web):
    master = web.seat("master")
    values = master.post("master/give/form", values={"reason": "Owed"})["values"]
    seen = master.post("master/give/effect", values=values)["at"]
    play(web.ledger)
    assert "moved on" in master.post("master/give", 400, values=values, seen=seen)["error"]
    web.seat("usa").post("master/give/effect", 403, values=values)


def test_a_playing_hosts_previews_are_the_same_whatever_a_rival_hides(ledger):
    def previews(game, secrets):
        powers = POSITION["powers"] | {"ussr": POSITION["powers"]["ussr"] | secrets}
        seats = {"usa": None, "ussr": "bea@example.org"}
        position = POSITION | {
            "powers": powers,
            "expansions": ["tanks", "unconventional", "warlords"],
        }
        start(ledger, game, players=seats, position=position, play_as="usa", seed=None)
        rulings = ["take ussr 5000", "give usa Iran oil", "officer Orlov offense 5", "end"]
        found = [
            preview_ruling(ledger, game, words) for words in (*rulings, "control usa in Siberia")
        ]
        return [(e.summary, e.changes, e.notes, e.warnings) for e in map(effect_of, found)]

    rich = {
        "companies": ["Iran oil"],
        "officers": {"Orlov": {"offense": 1, "defense": 1, "post": "Russia"}},
    }
    assert previews("one", {"cash": 10}) == previews("two", rich)


def test_a_playing_host_sees_a_rewind_from_their_own_view_and_its_votes_stay_on_the_page(ledger):
    start(ledger, players={"usa": None, "ussr": "bea@example.org"}, play_as="usa", seed=None)
    web = Web(ledger)
    for power in ("usa", "ussr"):
        web.seat(power).post("orders", text="borrow 1000")
    ledger.advance("winter")
    paths = [change.path for change in effect_of(preview_rewind(ledger, "winter", 2)).changes]
    assert ("powers", "usa", "debt") in paths and ("powers", "ussr", "debt") not in paths
    seq = web.seat("ussr").post("disputes", event=2, text="Not so")["seq"]
    for agrees in (False, True):
        made = rule(ledger, "winter", "dismiss", "It is so", [seq]).event
        ledger.vote(Identity("winter", "ussr"), made, agrees)
    votes = web.seat("public").get(f"disputes/{seq}")["votes"]
    assert [(each["outcome"], each["votes"]) for each in votes] == [
        ("rejected", {"ussr": False}),
        ("carried", {"ussr": True}),
    ]


def test_the_command_line_shows_a_dispute_and_checks_a_ruling(web):
    seq, db = dispute_the_battle(web), web.ledger.store.name
    shown = supremacy("disputes", "winter", f"e{seq}", "--as", "usa", db=db).output
    assert all(part in shown for part in ("Too many dice", ORDER, "Firepower", "no answer yet"))
    checked = supremacy("rule", "winter", "give", "ussr", "250", "--check", db=db).output
    assert "+$250M" in checked and web.ledger.status("winter").events == seq


def test_an_appeal_by_mail_is_answered_by_mail_with_its_page(tmp_path):
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger as ledger:
        links.record_server(ledger.store, "https://example.org", public=True)
        club.start(turns=2)
        ledger.advance("winter", force=True)
        assert "To appeal" in words_of(club.run()[PLAYERS["china"]][-1])
        club.send("china", "dispute e2: I was short of cash")
        letters = club.run()
        [seq] = ledger.store.find("winter", "DisputeRaised")
        page = f"https://example.org/games/winter/disputes/{seq}"
        assert len(letters) == 2  # The player, and the game master.
        assert all(page in words_of(letter) for [letter] in letters.values())
        rule(ledger, "winter", "result winner china", "So you were", [seq])
        [answer] = club.run()[PLAYERS["china"]]
    assert answer["Subject"] == "[winter] Your dispute is answered"
    assert all(part in words_of(answer) for part in (page, "China wins", "As it was played"))


def test_voters_are_told_the_secret_amount_of_a_count(ledger):
    start(ledger, players={"usa": None, "ussr": "bea@example.org"}, play_as="usa")
    made = rule(ledger, "winter", "count usa 9000 cash", "Recounted")
    assert "9000" in ledger.status("winter").proposals[0].action
    ledger.vote(Identity("winter", "ussr"), made.event, True)
    assert ledger.state("winter", viewer="usa").cash("usa") == 9000
