import json

import pytest
from click.testing import CliRunner

import cli
from ledger.game.rulebook import load_rules
from ledger.orders.verbs import VERBS
from projections.text.teaching.topics import TOPICS


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, text=None):
        result = CliRunner().invoke(cli.main, line.split(), input=text)
        assert result.exit_code == status, result.output
        return " ".join(result.output.split())

    return run


def test_every_order_has_help_with_an_example_that_reads(run):
    run("new winter --player usa --player ussr")
    for verb, about in VERBS.items():
        assert about.example in run(f"help {verb}")
    unusual = ("pass", "answer")
    lines = [about.example for verb, about in VERBS.items() if verb not in unusual]
    assert run("orders winter - --power usa --check", text="\n".join(lines))


@pytest.mark.parametrize("rules", ["", "--with none", "--rules printed"])
def test_every_topic_is_told_under_each_ruleset_with_no_store(run, tmp_path, rules):
    assert all(run(f"rules {topic} {rules}").endswith(".") for topic in TOPICS)
    assert not list(tmp_path.iterdir())


def test_answers_come_from_the_games_own_rules(run, tmp_path):
    (tmp_path / "house.toml").write_text("units.tank.price = 777\nmarket.storage = 9\n")
    run("new winter --player usa --player ussr --rules house.toml --with tanks")
    assert "Tank $777M" in run("costs winter")
    assert "Helicopter" not in run("costs winter")
    assert "You can store 9 of each" in run("rules winter market")
    assert "does not use" in run("help dogfight --game winter")
    assert f"store {load_rules().market.storage} of" in run("rules market")


def test_a_game_named_like_a_topic_still_lists_its_settings(run):
    run("new market --player usa --player ussr")
    assert isinstance(json.loads(run("rules market --json")), list)


def test_an_unknown_word_gets_the_near_ones(run):
    assert "Did you mean warlords" in run("help warlrds", status=1)


def test_a_suggested_packet_can_be_filed(run):
    run("new winter --player usa --player ussr")
    lines = json.loads(run("suggest winter usa --json"))
    assert all(line["reason"] for line in lines)
    packet = "\n".join(line["line"] for line in lines)
    assert "Filed" in run("orders winter - --power usa", text=packet)
