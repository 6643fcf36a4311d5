import json
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger import Ledger, LedgerError
from ledger.frontends.cli import options
from ledger.game import events as ev
from ledger.positions.soundness import faults
from ledger.service.access import seats
from ledger.service.rulings import rule
from tests.service.games import events, file, look_up, play, start, stop_at_question


@pytest.fixture(scope="module")
def shared_winter(tmp_path_factory):
    """As `winter`, for tests that change nothing."""
    with Ledger.open(tmp_path_factory.mktemp("winter") / "store.db") as ledger:
        start(ledger)
        yield ledger


@pytest.mark.parametrize(
    ("ruling", "path", "value"),
    [
        ("give usa 500", "powers.usa.cash", 4821),
        ("take from the USA $2bn cash", "powers.usa.cash", 2321),
        ("give usa 1000 debt and 2 tech levels", "powers.usa.debt", 1000),
        ("give usa 1000 debt and 2 tech levels", "powers.usa.tech", 2),
        ("give Soviet Union 2 oil, 1 nuke", "powers.ussr.oil", 5),
        ("give ussr 2 oil, 1 nuke", "powers.ussr.nukes", 1),
        ("give usa spy 2, assassin 3/1", "powers.usa.hand_size", 3),
        ("take usa nerve gas", "powers.usa.cards", None),
        ("give ussr Iran oil", "powers.ussr.companies", ["Iran oil"]),
        ("take ussr 2 armies in W. Canada", "forces.Western Canada.ussr.armies", 5),
        ("give usa 1 disabled tank in Alaska", "disabled.Alaska.usa.tanks", 1),
        ("give usa 1 army in Kola", "control.Kola", "usa"),
        ("give warlord 1 army in Kola", "control.Kola", None),
        ("take ussr 6 armies in Russia", "control.Russia", "ussr"),
        ("give warlord spy 2 in India", "neutrals.India.cards", ["spy 2"]),
        ("control usa in Iran", "control.Iran", "usa"),
        ("control nobody in Kola", "control.Kola", None),
        ("officer Harlan offense 5", "powers.usa.officers.Harlan.offense", 5),
        ("officer Harlan offense 5", "powers.usa.officers.Harlan.defense", 4),
        (
            "officer harlan post Scandinavia defense 1",
            "powers.usa.officers.Harlan.post",
            "Scandinavia",
        ),
        ("officer Orlov dead", "powers.ussr.officers.Orlov.status", "dead"),
        ("fortuna calm year", "fortuna.entered", ["calm year", ""]),
        ("set units.tank.price = 321 options.sam=true", "rules.units.tank.price", 321),
    ],
)
def test_a_ruling_changes_the_position(winter, ruling, path, value):
    outcome = rule(winter, "winter", ruling, "A slip.", ["e2", 1])
    assert look_up(winter.position("winter"), path) == value
    announcement, *effects = winter.history("winter", since=f"e{outcome.event}")
    assert (announcement.audience, announcement.answers) == (None, (1, 2))
    assert effects[0].cause == announcement.seq
    assert all(e.cause >= announcement.seq and e.rule.startswith("ruling.") for e in effects)
    assert play(winter).turn == 3


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        ("gvie usa 5", "Did you mean give"),
        ("give usa 0", "change nothing"),
        ("give china 5", "not in this game"),
        ("take usa 4000, 400", r"Cannot take \$4,400M cash: USA has \$4,321M"),
        ("take usa 1 disabled tank in Alaska", "USA has 0 disabled tanks"),
        ("take ussr nerve gas", "Cannot take"),
        ("give usa 7 oil", "over the limit of 12"),
        ("give usa 999999 debt", "limit"),
        ("give usa 20 spy 2", "too few"),
        ("give ussr Alaska oil", "USA holds Alaska oil"),
        ("give usa 1 army", "Say where"),
        ("give usa 1 oil in Alaska", "Only units"),
        ("give usa 1 army in Russia", "USSR has pieces in Russia"),
        ("give usa 1 navy in Alaska", "navies cannot be on land"),
        ("give usa 1 army in Caribbean Sea", "no room"),
        ("give usa 1 disabled army in Alaska", "does not disable"),
        ("give usa 1 plane in Alaska", "expansion"),
        ("give warlord 500 in India", "only units, weapons and cards"),
        ("give pirate 1 army in Iran", "pirates hold seas"),
        ("control usa in Russia", "USSR has pieces"),
        ("officer Harlan offense 99", "from 0 to"),
        ("officer Harlan post Russia", "no army or navy"),
        ("officer Harlan restored", "already active"),
        ("fortuna meteor in Alaska", "Name a Fortuna card"),
        ("fortuna earthquake Caribbean Sea", "is a sea"),
        ("set units.tank.prize=1", "Did you mean price"),
        ("give usa 600 armies, 401 armies in Alaska", "over the limit of 1,000 armies"),
        ("give warlord 101 nukes in India", "over the limit of 100 nukes"),
        ("set market.storage=101", "over the limit of 100"),
        pytest.param(f"set a={'x' * 10_000}", "up to 10,000 characters", id="long setting"),
        pytest.param(f"set {'a.' * 2000}a=1", "nested deeper", id="deep key"),
        ("set market.storage=12", "already has these rules"),
        ("set market.storage=5", "over the limit of 5"),
        ("set market.track=[400]", "no space"),
        ('set "cards.nerve gas.copies=0"', "more nerve gas cards are held"),
        ("set units.tank.expansion=apcs", "tanks in play"),
        ("set board.areas.Kola.terrain=dark", "a sea has no home"),
        (
            "set \"board.areas.Caribbean Sea={terrain='dark', pirates=false}\"",
            "same terrain",
        ),
        ("set tech.price=\udc80", "cannot be printed"),
        ("set missing.toml", "Cannot read"),
        ("replace usa not@an@address", "not a mail address"),
        ("replace usa ann@example.org", "takes no mail"),
        ("end now", "Cannot read"),
    ],
)
def test_a_refused_ruling_writes_nothing(shared_winter, ruling, message):
    winter = shared_winter
    before = winter.store.head("winter"), seats.keys(winter.store, "winter")
    with pytest.raises(LedgerError, match=message):
        rule(winter, "winter", ruling, "A slip.")
    assert (winter.store.head("winter"), seats.keys(winter.store, "winter")) == before


def test_a_remote_caller_s_ruling_reads_no_file(winter, tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("units.tank.price = 300", encoding="utf-8")
    with pytest.raises(LedgerError, match="KEY=VALUE"):
        rule(winter, "winter", ["SET", str(path)], "A slip.", read_files=False)
    rule(winter, "winter", "set units.tank.price=400", "A slip.", read_files=False)
    assert winter.state("winter").rules.units["tank"].price == 400


def test_a_ruling_needs_a_reason_and_real_events(winter, run):
    run("rule", "winter", "dismiss", status=2)
    assert "reason" in run("rule", "winter", "dismiss", "--reason", " ", status=1).stderr
    refused = run("rule", "winter", "dismiss", "--reason", "x", "--answers", "e999", status=1)
    assert "e999" in refused.stderr
    done = run("rule", "winter", "give usa 1 oil", "--reason", "x", "--json")
    assert json.loads(done.stdout)["action"] == "give USA 1 oil"


def test_rivals_learn_of_a_secret_correction_but_not_what_it_is(winter):
    first = rule(winter, "winter", "give usa 777, spy 2, Iran oil, 1 grain", "A slip.").event
    rule(winter, "winter", "officer Harlan post Scandinavia", "A slip.")
    seen = msgspec.json.encode(list(winter.history("winter", None, "ussr", since=f"e{first}")))
    assert b"give USA 1 grain, and adjust the secret holdings of USA" in seen
    assert not [word for word in (b"777", b"spy", b"Iran", b"Scandinavia") if word in seen]


def test_a_ruling_puts_no_power_out(winter):
    for home in ("Western USA", "Midwest USA", "Eastern USA"):
        rule(winter, "winter", f"control nobody in {home}", "A slip.")
    rule(winter, "winter", "take usa 6 armies, 1 tank in Alaska", "A slip.")
    with pytest.raises(LedgerError, match="last home"):
        rule(winter, "winter", "give ussr 1 army in Alaska", "A slip.")


def test_a_dead_officer_is_restored_with_the_same_ratings(winter):
    before = winter.position("winter")["powers"]
    rule(winter, "winter", "officer Orlov dead", "A slip.")
    rule(winter, "winter", "officer Orlov restored", "Another.")
    assert winter.position("winter")["powers"] == before


def test_an_entered_card_opens_the_next_stage_one_only(winter):
    rule(winter, "winter", "fortuna earthquake in Alaska", "Drawn at the club.")
    play(winter)
    play(winter)
    assert [(e.turn, e.stage, e.area) for e in events(winter, ev.EarthquakeStruck)] == [
        (2, 1, "Alaska")
    ]


def test_a_rule_changes_from_now_on(winter, tmp_path):
    play(winter)
    (tmp_path / "house.toml").write_text("money.company_salary = 7", encoding="utf-8")
    rule(winter, "winter", ["set", str(tmp_path / "house.toml")], "Agreed.")
    play(winter)
    assert [e.amount for e in events(winter, ev.CompaniesPaid) if e.power == "usa"] == [50, 7]
    assert events(winter, ev.RulesChanged)[0].changes == ("money.company_salary = 7 (was 50)",)


def test_a_replaced_players_key_stops_working(database):
    with Ledger.open(database) as ledger:
        old = start(ledger, seed=None)["usa"]
        new = rule(ledger, "winter", "replace USA bo@example.org", "Ann has left.").key
        packet = "orders winter usa turn 2 key {}\npass\nend"
        assert not ledger.file_orders("winter", packet.format(old)).accepted
        assert ledger.file_orders("winter", packet.format(new)).accepted
        assert seats.players(ledger.store, "winter")["usa"].address == "bo@example.org"
        assert b"example.org" not in msgspec.json.encode(list(ledger.history("winter")))


def test_a_bot_files_as_soon_as_it_is_seated(winter):
    rule(winter, "winter", "replace ussr bot", "Silent.")
    assert winter.status("winter").waiting_for == ["usa"]


def test_ending_scores_the_game_and_opens_it(winter):
    worth = {
        power: sheet["detente"] for power, sheet in winter.position("winter")["powers"].items()
    }
    rule(winter, "winter", "end", "The club has closed.")
    ending = winter.status("winter").ending
    assert (ending.how, ending.worth, ending.winners) == (
        "ruling",
        worth,
        (max(worth, key=worth.get),),
    )
    assert winter.position("winter", "2", "public")["powers"]["ussr"]["cash"] == 5678
    with pytest.raises(LedgerError, match="is over"):
        rule(winter, "winter", "give usa 5", "Late.")


@pytest.mark.parametrize(
    "ruling", ["give usa 5", "control usa in Iran", "officer Orlov dead", "set tech.price=1"]
)
def test_a_stopped_stage_keeps_its_position(winter, ruling):
    stop_at_question(winter)
    with pytest.raises(LedgerError, match="supremacy rewind winter --to 2"):
        rule(winter, "winter", ruling, "A slip.")


@pytest.mark.parametrize("ruling", ["dismiss", "fortuna calm year", "replace usa bot"])
def test_a_stopped_stage_resumes_after_a_harmless_ruling(winter, ruling):
    question = stop_at_question(winter)
    rule(winter, "winter", ruling, "Agreed.")
    file(winter, "ussr", f"answer e{question.seq} resist")
    assert winter.advance("winter").turn == 3
    assert [event.area for event in events(winter, ev.DefenderResisted)] == ["Western Canada"]


def test_a_bot_that_takes_over_answers_the_open_question(winter):
    stop_at_question(winter)
    rule(winter, "winter", "replace ussr bot", "Silent.")
    assert winter.advance("winter").turn == 3


def test_ending_closes_a_stopped_stage(winter):
    stop_at_question(winter)
    first = rule(winter, "winter", "end", "Abandoned.").event
    types = [event.type for event in winter.history("winter", since=f"e{first}")]
    assert types == ["RulingMade", "GameEnded", "StageClosed", "TurnEnded", "SecretRevealed"]


WORDS = st.sampled_from(
    [
        *("usa", "ussr", "warlord", "pirate", "nobody", "Harlan", "1", "3", "500", "$", "tech"),
        *("debt", "disabled", "stranded", "armies", "navy", "tank", "silo", "oil", "nuke", "spy 2"),
        *("Iran oil", ",", "in Alaska", "in Kola", "in India", "in Caribbean Sea", "post", "dead"),
        *("offense", "revolt", "=", "a.b=1", "bot", "\0"),
    ]
)


@settings(max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from(["give", "take", "control", "officer", "fortuna", "set", "replace"]),
    st.lists(WORDS, max_size=6),
)
def test_any_words_are_refused_or_leave_a_sound_position(winter, verb, words):
    try:
        rule(winter, "winter", [verb, *words], "A slip.")
    except LedgerError:
        return
    assert not list(faults(winter.state("winter")))


def test_a_person_at_a_terminal_is_asked_before_the_end(winter, run, monkeypatch):
    monkeypatch.setattr(options, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    asked = run("rule", "winter", "end", "--reason", "Enough", input="n\n", status=1)
    assert "scored as it stands" in asked.stderr and not winter.status("winter").ending
    run("rule", "winter", "end", "--reason", "Enough", "--yes")
    assert winter.status("winter").ending
