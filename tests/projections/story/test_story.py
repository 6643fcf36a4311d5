"""The chances, the turning points and the recap, as `supremacy story` gives them."""

import json

import pytest

from ledger.game import events as ev
from ledger.service.rulings import rewind, rule
from projections.story import StoryBuilder, game_story, story_blocks
from projections.story.chances import percent
from projections.text.grids import as_text
from tests.compatibility.test_7f3ce3a import GAMES, RELEASE
from tests.compatibility.test_releases import unpacked
from tests.games import Game
from tests.projections.replay.pages import play_turn, skirmish
from tests.projections.statistics.scripts import border_war
from tests.projections.story.cases import history_of, read_case, story_of
from tests.terminal import supremacy


def test_each_turn_has_chances_and_the_last_are_the_result(bots_game, bots_story):
    assert [each.turn for each in bots_story.chances] == [1, 2, 3, 4, 5, 6, 7]
    for each in bots_story.chances:
        assert sum(each.powers.values()) == pytest.approx(1)
    [winner] = bots_game.state.public.ending.winners
    assert bots_story.chances[-1].powers[winner] == 1
    assert all(0 < each.powers[winner] < 1 for each in bots_story.chances[:-1])


def test_a_game_has_five_turning_points_and_about_ten_sentences(bots_game, bots_story):
    points = bots_story.turning_points
    assert len({point.seq for point in points}) == 5
    for point in points:
        assert point.text.startswith(f"In turn {bots_game.events[point.seq - 1].turn}, ")
        assert point.before != point.after
    assert 8 <= len(bots_story.recap) <= 12
    [winner] = bots_game.state.public.ending.winners
    assert bots_story.recap[0].startswith(f'{bots_story.names[winner]} won "demo" at Détente')


def test_a_conquest_is_a_turning_point_that_links_to_the_fall():
    case = read_case("base-conquest")
    [fall] = [event for event in history_of(case) if isinstance(event, ev.PowerEliminated)]
    [point] = story_of(case).turning_points
    assert point.seq == fall.seq
    assert point.summary == (
        "USA took South Africa from Africa, destroying 1 unit without loss, and so conquered Africa"
    )


def test_a_stage_s_sales_are_one_moment_told_of_the_power_that_gained():
    orders = {"usa": "sell 3 oil\nsell 3 grain", "ussr": "sell 1 oil"}
    powers = {"usa": {"cash": 0}, "ussr": {"cash": 0}}
    case = read_case("base-first-seller-gets-the-price", orders=orders, powers=powers)
    case |= {"dice": {"usa": [5], "ussr": [2]}, "rules": {"detente": {"supply": 1}}}
    [point] = story_of(case).turning_points
    assert point.summary.partition(" for ")[0] in ("USA sold 3 oil and 3 grain", "USSR sold 1 oil")
    assert point.after > point.before


def test_after_nuclear_winter_nobody_is_first():
    story = story_of(read_case("strategic/nuclear-winter"))
    assert story.recap[0] == 'Nobody won "case": it ended in nuclear winter in turn 2.'
    assert story.gap is None
    assert set(story.chances[-1].powers.values()) == {0}
    assert story.turning_points[-1].summary.endswith("and nuclear winter fell")


def test_the_note_says_how_the_game_differs_from_those_of_the_fit():
    def forecast(**terms):
        return StoryBuilder(Game(**terms).events, "referee").story("g").forecast

    for rules in ("printed", "campaign"):
        usual = forecast(rules=rules)
        assert usual.rule_differences == []
        assert f"bots played under the {rules} rules" in usual.note
    odd = forecast(players=["usa", "ussr"], turns=5, rules={"units": {"army": {"price": 150}}})
    assert "it has 2 powers, 5 turns and its own units.army.price." in odd.note


def test_only_what_is_certain_reads_as_certain():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]


def test_a_running_game_s_story_does_not_depend_on_a_rival_s_secrets(tmp_path):
    stories = []
    for number in (1, 2):
        ussr = {"cash": 9000 * number, "cards": [f"spy {number}"]}
        with skirmish(tmp_path / f"{number}.db", ussr) as ledger:
            stories.append([game_story(ledger, "winter", who) for who in ("usa", "public", "ussr")])
    assert stories[0][:2] == stories[1][:2]
    assert stories[0][2].chances[0].powers["ussr"] < stories[1][2].chances[0].powers["ussr"]
    own, public, _ = stories[0]
    assert (list(own.worth), list(public.worth)) == (["usa"], [])
    assert "draws on USA's secrets" in as_text(story_blocks(own))


def test_what_a_rewind_voided_is_no_part_of_the_story(tmp_path):
    with skirmish(tmp_path / "store.db") as ledger:
        assert "1 battle" in " ".join(game_story(ledger, "winter").recap)
        rewind(ledger, "winter", 2, "A slip", reopen=True)
        play_turn(ledger, {})
        rule(ledger, "winter", "end", "Time is up")
        story = game_story(ledger, "winter")
    assert "Not one battle was fought." in story.recap
    assert not [row for row in story.luck if row.kind == "battles"]


def test_the_command_prints_text_json_and_the_recap_alone(ledger, run):
    border_war(ledger)
    found = json.loads(run("story", "g", "--json").stdout)
    assert [each["turn"] for each in found["chances"]] == [2, 3]
    text = " ".join(run("story", "g").stdout.split())
    assert found["turning_points"]
    for point in found["turning_points"]:
        assert f"e{point['seq']} {point['text']}" in text
    assert run("story", "g", "--recap").stdout.splitlines() == found["recap"]
    assert "narnia" in run("story", "g", "--as", "narnia", status=1).stderr


def test_a_host_who_plays_gets_only_their_own_story(ledger):
    ledger.create_game("g", {"usa": "", "ussr": "bot"}, play_as="usa", rules="printed")
    assert list(game_story(ledger, "g").worth) == ["usa"]


def test_games_that_the_first_release_stored_have_a_story(tmp_path):
    store = unpacked(RELEASE, "store.db", tmp_path)
    for game in GAMES:
        story = json.loads(supremacy("story", game, "--json", db=store, status=0).stdout)
        shown = json.loads(supremacy("show", game, "--json", db=store, status=0).stdout)
        for power, worth in story["worth"].items():
            assert sum(worth["sources"].values()) == shown["powers"][power].get("detente", 0)
