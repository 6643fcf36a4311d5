import copy
import json
from contextlib import suppress
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ledger import Ledger, LedgerError
from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.cases import try_case, try_file
from ledger.engine.new_game import validate_setup
from ledger.game.state import Round
from ledger.positions.writing import position_of
from projections.text.grids import as_text
from projections.text.position_grids import position_blocks
from tests.games import printed
from tests.service.games import ATTACKS, POSITION, play

NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    path = tmp_path_factory.mktemp("campaign") / "store.db"
    with Ledger.open(path) as ledger:
        bots = dict.fromkeys(["usa", "ussr", "china", "europe"], "bot:easy")
        house = {"units": {"tank": {"salary": 0}}, "options": {"sam": True}}
        ledger.create_game("bots", bots, seed=3, rules=printed(house))
        for _ in range(6):
            ledger.advance("bots")
        yield ledger, str(path)


def essentials(state):
    """All of a state but its round, its packets, and who plays it."""
    public = state.public
    public.round, public.taken, public.nuked = Round(), sorted(public.taken), sorted(public.nuked)
    public.revision = 0  # Of the last round played.
    for seat in public.seats.values():
        seat.bot, seat.level, seat.commitments = False, "", {}
    for private in state.private.values():
        private.packets = {}
    return msgspec.to_builtins((state.rules, public, state.private))


@pytest.mark.parametrize("at", ["start", "3.4", "5.2", "6.5", "now"])
def test_a_shown_position_starts_the_same_game(campaign, ledger, run, tmp_path, at):
    source, database = campaign
    shown = run("show", "bots", "--at", at, "--json", "--db", database).stdout
    (tmp_path / "shown.json").write_text(shown, encoding="utf-8")
    run("new", "again", "--position", str(tmp_path / "shown.json"))
    assert essentials(ledger.state("again")) == essentials(source.state("bots", at))


def test_a_position_taken_as_stage_seven_closes_starts_a_fresh_turn(winter):
    play(winter, "sell 1 oil\nbuild 1 army in Alaska\nbuy 1 oil")
    winter.create_game("again", position=winter.position("winter", "2.7"))
    assert winter.state("again").public.seats["usa"].bids == []


def test_a_position_carries_a_board_of_its_own(ledger):
    areas = {"East": {"terrain": "land", "home": "usa", "links": ["West"]}}
    areas["West"] = {"terrain": "land", "home": "ussr"}
    ledger.create_game(
        "tiny",
        ["usa", "ussr"],
        expansions="none",
        rules=printed({"board": {"replace": True, "areas": areas}}),
    )
    ledger.create_game("again", position=ledger.position("tiny"))
    assert ledger.state("again").rules == ledger.state("tiny").rules


JUNK = st.sampled_from(
    [
        *(None, True, -1, 0, 1, 7, 10**30, 1.5, "", "usa", "china", "warlord", "Alaska", "\ud800"),
        *("Caribbean Sea", "neutron", "nuke", "out", "captured", "earthquake", [], {}, [[]], [9]),
        *(["Alaska"], ["x", "y"], ["earthquake", "x"], {"x": 1}, {"x": "y"}, {"defend": "x"}),
        *({"usa": {"armies": 1}}, {"Alaska": "neutron"}, {"Caribbean Sea": "neutron"}),
        *({"Alaska oil": {"neutron": 1}}, {"India": {"usa": {"tanks": 1}}}),
        {"Alaska": {"firer": "x", "turn": 0}},
        [{"power": "x", "secret": "y", "turn": 1, "facts": []}],
    ]
)
WHOLE = json.loads(json.dumps(position_of(try_case(POSITION | {"stages": []}).state)))
SCRIPT = {
    "title": "Two fronts",
    "turns": 1,
    "stages": [1, 2, 4, 5],
    "rules": {"tech": {"price": 1}},
    "orders": {"usa": ATTACKS},
    "dice": {"usa": [1] * 9, "ussr": [2] * 9, "referee": [3] * 9},
    "draws": {"services": ["spy 2"]},
    "expect": {"powers": {"usa": {"cash": 1}}, "failed": {"usa": []}},
}


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


@st.composite
def damaged(draw, sound):
    data = copy.deepcopy(sound)
    for _ in range(draw(st.integers(1, 2))):
        *way, last = draw(st.sampled_from(list(paths(data))))
        holder = data
        for key in way:
            holder = holder[key]
        harm, junk = draw(st.sampled_from("sssdr")), copy.deepcopy(draw(JUNK))
        if harm == "s":
            holder[last] = junk
            continue
        value = holder.pop(last)
        if harm == "r" and isinstance(holder, dict) and isinstance(junk, str):
            holder[junk] = value
    return data


def written(folder, data):
    path = folder / "damaged.json"
    path.write_text(json.dumps(data), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"resumes": {"Alaska oil": 10**19}}, "too large"),
        ({"taken": ["Alaksa"]}, "Did you mean Alaska"),
        ({"fortuna": {"entered": ["earthquake", "Atlantis"]}}, "Atlantis"),
        ({"powers": {"usa": {"standing": {"defnd": "pay"}}}}, "Did you mean defend"),
        ({"powers": {"usa": {"officers": {"Harlan": {"name": "\x1b[2J"}}}}}, "cannot be printed"),
        ({"turn": "\ud800"}, "not valid JSON"),
    ],
)
def test_a_value_that_cannot_be_used_is_named(tmp_path, damage, message):
    with pytest.raises(LedgerError, match=message):
        validate_setup(
            "game", now=NOW, position=written(tmp_path, POSITION | damage), rules="printed"
        )


DAMAGE = settings(max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))


@DAMAGE
@given(damaged(WHOLE | SCRIPT))
def test_a_damaged_case_is_played_or_refused(tmp_path, case):
    with suppress(LedgerError):
        assert try_file(written(tmp_path, case)).position["players"]


@DAMAGE
@given(damaged(WHOLE))
def test_a_damaged_position_is_refused_or_can_be_shown_and_played(tmp_path, position):
    try:
        setup = validate_setup(
            "game", now=NOW, position=written(tmp_path, position), rules="printed"
        )
    except LedgerError:
        return
    secrets = Secrets.from_seed(1)
    made = rounds.create("game", setup.terms, setup.rules, secrets, NOW, position=setup.position)
    assert msgspec.json.encode(made.events)
    assert as_text(position_blocks(made.state))
    assert position_of(rounds.resolve(made.state, secrets.dice, NOW).state)
