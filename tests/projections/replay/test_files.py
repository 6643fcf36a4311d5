"""What `map` and `replay` write, and what they keep out of it."""

import json
from xml.etree import ElementTree

import pytest
from msgspec import to_builtins
from PIL import Image

from ledger.game.evolve import begin, evolve
from ledger.service.reading.queries import LedgerReader
from ledger.service.rulings import rule
from projections.maps import Painter
from projections.maps.scene_builder import scene_at
from projections.panels.areas import area_facts
from projections.panels.holdings import holdings
from projections.panels.market import market_as_played
from projections.panels.powers import ranked, standings
from projections.panels.roster import roster
from projections.panels.valuation import valuation, valuation_section
from projections.replay import write_replay
from tests.games import SMALL_WORLD
from tests.projections.replay.pages import play_turn, skirmish, unpacked
from tests.terminal import supremacy


def run(database, *words):
    return supremacy(*words, db=database)


def page_text(ledger, path, viewer):
    write_replay(ledger, "winter", path, viewer)
    return "".join(unpacked(path))


def test_the_demo_s_page_is_under_900_kb(demo_folder):
    assert (demo_folder / "demo.html").stat().st_size < 900_000


def test_a_live_game_s_page_holds_no_secret_of_another(tmp_path):
    secrets = ["meet at the old mill", "$43,210M", "borrow 4000", "sell 2 oil min 900", "sun dust"]
    orders = {"ussr": f"press to china: {secrets[0]}\n{secrets[2]}"}
    ussr = {"cash": 43210, "cards": ["sun dust"]}
    with skirmish(tmp_path / "store.db", ussr, orders=orders) as ledger:
        ledger.file_orders("winter", secrets[3], power="ussr")

        def found(viewer):
            text = page_text(ledger, tmp_path / "page.html", viewer)
            assert ledger.store.secrets("winter")[0].hex() not in text
            return [secret for secret in secrets if secret in text]

        assert found("referee") == found("ussr") == secrets
        assert found("china") == secrets[:1]
        assert found("usa") == found("public") == []
        rule(ledger, "winter", "end", "Time is up")
        for viewer, opened in (("public", secrets[1:]), ("usa", secrets[1:]), ("china", secrets)):
            text = page_text(ledger, tmp_path / "page.html", viewer)
            assert [secret for secret in secrets if secret in text] == opened


def test_games_that_differ_only_in_another_s_secrets_have_the_same_page(tmp_path):
    pages = []
    for number, card in enumerate(["spy 2", "spy 3"], 1):
        officer = {"rank": "general", "offense": number, "defense": 3, "post": "Western Canada"}
        ussr = {"cash": 9000 * number, "cards": [card], "officers": {"Orlov": officer}}
        with skirmish(tmp_path / f"{number}.db", ussr) as ledger:
            pages.append([page_text(ledger, tmp_path / "p.html", who) for who in ("usa", "ussr")])
    assert pages[0][0] == pages[1][0]
    assert pages[0][1] != pages[1][1]


def test_the_tracks_miss_no_change(demo_folder):
    """The recorder redraws only what it sees change. Here all is drawn afresh, to compare."""
    data = json.loads(unpacked(demo_folder / "demo.html")[1])

    def shown(name, seq):
        track = data["tracks"].get(name, {"seqs": [], "values": []})
        past = [v for at, v in zip(track["seqs"], track["values"], strict=True) if at <= seq]
        return past[-1] if past else ""

    with LedgerReader.open(demo_folder / "demo.db") as ledger:
        state, painter = begin(ledger.creation("demo")), Painter(scene_at(ledger, "demo"))
        arrows = [name for name in data["tracks"] if name.startswith("arrows/")]
        for event in ledger.history("demo"):
            evolve(state, event)
            if (seq := event.seq) % 97:
                continue
            for area in state.rules.board.areas:
                assert shown(f"area/{area}", seq) == list(map(list, area_facts(state, area)))
            panels = {"market": market_as_played(state)}
            panels["ranking"] = [each.power for each in ranked(standings(state))]
            for power, standing in zip(state.terms.players, standings(state), strict=True):
                panels[f"standing/{power}"] = standing
                panels[f"holdings/{power}"] = holdings(state, power)
                panels[f"roster/{power}"] = roster(state, power)
                panels[f"valuation/{power}"] = valuation_section(
                    state.rules, valuation(state, power)
                )
            assert {name: shown(name, seq) for name in panels} == to_builtins(panels)
            drawn = painter.arrows(scene_at(ledger, "demo", f"e{seq}").arrows)
            assert [svg for a in arrows if (svg := shown(a, seq))] == [each.svg for each in drawn]


def test_a_page_outlives_changes_of_the_rules(tmp_path):
    with skirmish(tmp_path / "store.db") as ledger:
        rule(ledger, "winter", "set units.army.price=1000", "Inflation")
        play_turn(ledger, {})
        text = page_text(ledger, tmp_path / "page.html", "usa")
    # A unit is worth half its price.
    assert '"5 at $50M"' in text
    assert " at $500M" in text.partition('"5 at $50M"')[2]


def test_the_referee_is_warned_of_a_page_with_live_secrets(tmp_path):
    skirmish(tmp_path / "store.db").close()
    words = tmp_path / "store.db", "replay", "winter", "-o", tmp_path / "page.html"
    assert "every power's secrets" in run(*words).stderr
    assert run(*words, "--as", "public").stderr == ""


def test_a_map_shows_the_moment_asked_for(tmp_path):
    skirmish(tmp_path / "store.db").close()

    def drawn(when):
        path = tmp_path / "map.svg"
        assert run(tmp_path / "store.db", "map", "winter", "--at", when, "-o", path).exit_code == 0
        return ElementTree.parse(path)

    start = drawn("start")
    assert start.find(".//*[@data-area='Alaska']//*[@data-kind='army']").get("data-count") == "5"
    assert start.find(".//*[@data-arrow]") is None
    assert len(drawn("2.4").findall(".//*[@data-arrow='attack']")) == 1


def test_a_map_can_be_a_png(ledger, tmp_path):
    ledger.create_game("small", {"usa": "", "ussr": ""}, rules=SMALL_WORLD, position={"turn": 2})
    run(tmp_path / "store.db", "map", "small", "--as", "usa", "-o", tmp_path / "map.PNG")
    with Image.open(tmp_path / "map.PNG") as picture:
        assert picture.format == "PNG"


@pytest.mark.parametrize(
    ("words", "name", "message"),
    [
        ("map demo", "map.jpg", "must end in .svg or .png"),
        ("map demo --at 99", "map.svg", "Turn 99 has not been played"),
        ("map demo --as narnia", "map.svg", "narnia"),
        ("map demo", "absent/map.svg", "Cannot write"),
        ("replay demo", "demo.db", "must end in .html"),
        ("replay demo --as narnia", "page.html", "narnia"),
        ("replay absent", "page.html", "absent"),
    ],
)
def test_a_refusal_writes_nothing(demo_folder, tmp_path, words, name, message):
    done = run(demo_folder / "demo.db", *words.split(), "-o", tmp_path / name)
    assert (done.exit_code, list(tmp_path.iterdir())) == (1, [])
    assert message in done.stderr
