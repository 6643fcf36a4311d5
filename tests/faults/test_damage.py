"""Damaged packets, mail and rules files: never a traceback, a hang or a partial write.

Positions are damaged in tests/positions, and exports in tests/audit.
"""

import json
from datetime import timedelta
from itertools import count

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ledger import Ledger, LedgerError
from ledger.game.rulebook import load_rules
from ledger.game.rulebook import settings as rule_settings
from tests.faults.script import assert_audited, contents, stored, supremacy
from tests.faults.sizes import FULL, size
from tests.frontends.mail.club import BORDER, PLAYERS, written
from tests.frontends.mail.test_reading import FRAGMENTS
from tests.games import printed

RULES_FILE = b"""[options]
pooled_market = true
prices_reset = true
silos_fire_once = true

[detente]
supply = 100
territory = 500
"""
PACKET = """sell 2 oil min 400
attack Western Canada from Alaska with 3 armies
if cash > 2000: build 2 armies in Alaska
standing defend resist
press to ussr: Nothing personal."""
ODD_TEXT = [
    "\0",
    "\ud800",
    "\n",
    "\r",
    "\u2028",
    "\x1b[2J",
    "#",
    ":",
    ",",
    "-1",
    "9" * 5000,
    "²",
    "\nend\n",
    "\nturn 3\n",
    "\nanswer e1 pay\n",
    "\npress to all: ",
    "\nwait\n",
    "\npass\n",
]
ODD_VALUES = [-1, 0, 1, 2, 1000, 10**19, 0.5, True, "", "oil", "army", "\0", [], [0], [[0, 0]], {}]
_serial = count()


def fuzz_settings(quick, full):
    return settings(
        max_examples=size(quick, full),
        deadline=timedelta(seconds=30),
        derandomize=not FULL,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def corruptions(fragments):
    """Each is where, as a share of the length; how much is cut out; and what is put in."""
    corruption = st.tuples(st.integers(0, 1000), st.integers(0, 9), fragments)
    return st.lists(corruption, min_size=1, max_size=3)


def corrupted(whole, damage):
    for share, length, fragment in damage:
        place = len(whole) * share // 1000
        whole = whole[:place] + fragment + whole[place + length :]
    return whole


def assert_filed_whole_or_not_at_all(ledger, game, before, filed):
    if not filed:
        assert contents(ledger) == before
        return
    added = [event.type for event in ledger.store.history(game, after=before[game][0])]
    assert added.count("PacketCommitted") == added.count("PacketFiled") <= 1
    assert contents(ledger)["commands"] == before["commands"] + 1


def test_damaged_packets(database):
    @fuzz_settings(40, 1500)
    @given(
        corruptions(
            st.sampled_from(ODD_TEXT)
            | st.text(st.characters(exclude_categories=["Cs"]), max_size=3)
        ),
        st.booleans(),
    )
    @example([(0, 0, "# \ud800\n")], False)
    def check(damage, headed):
        whole = f"orders g usa turn 2 key {key}\n{PACKET}\nend" if headed else PACKET
        before, power = contents(ledger), None if headed else "usa"
        try:
            receipt = ledger.file_orders(
                "g", corrupted(whole, damage), power=power, request_id=str(next(_serial))
            )
        except LedgerError:
            assert contents(ledger) == before
        else:
            assert receipt.filed != bool(receipt.errors)
            assert_filed_whole_or_not_at_all(ledger, "g", before, receipt.filed)

    with Ledger.open(database) as ledger:
        key = ledger.create_game("g", list(PLAYERS), position=BORDER, seed=1, rules="printed")[
            "usa"
        ]
        assert ledger.file_orders("g", PACKET, power="usa").filed
        check()
        ledger.advance("g", force=True)
    assert_audited(database)


@pytest.mark.usefixtures("sketched_maps")
def test_damaged_mail(database, tmp_path, monkeypatch):
    def deliver(damage):
        packet = f"orders g usa turn 2 key {key}\n{PACKET}\nend"
        raw, before = corrupted(written(PLAYERS["usa"], packet), damage), contents(ledger)
        ran = supremacy(database, "mail", "receive", "--json", input=raw)
        assert ran.err == ""  # The mail intake reports here any exception that it has survived.
        receipt = json.loads(ran.out)
        assert ran.status == (0 if receipt["accepted"] else 1)
        if contents(ledger) != before:  # A message that was delivered before changes nothing.
            assert_filed_whole_or_not_at_all(ledger, "g", before, receipt["filed"])
        return receipt["filed"]

    @fuzz_settings(12, 300)
    @given(corruptions(st.sampled_from(FRAGMENTS) | st.binary(max_size=3)))
    def check(damage):
        deliver(damage)

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SUPREMACY_MAIL", raising=False)
    (tmp_path / "mail.toml").write_text("rate_limit = 1000", encoding="utf-8")
    with Ledger.open(database) as ledger:
        key = ledger.create_game("g", PLAYERS, position=BORDER, rules="printed")["usa"]
        assert deliver([])
        check()
        ledger.advance("g", force=True)
    assert_audited(database)


@pytest.fixture
def plays_or_refuses(tmp_path):
    database, rules = tmp_path / "store.db", tmp_path / "house.toml"
    Ledger.open(database).close()

    def attempt(data):
        rules.write_bytes(data)
        game, before = f"g{next(_serial)}", stored(database)
        with Ledger.open(database) as ledger:
            try:
                ledger.create_game(
                    game, {"usa": "bot", "ussr": "bot"}, rules=printed(rules), seed=1
                )
            except LedgerError:
                assert contents(ledger) == before
                return False
            ledger.advance(game, force=True)
        return True

    assert attempt(RULES_FILE)
    yield attempt
    assert_audited(database)


@fuzz_settings(20, 1000)
@given(
    damage=corruptions(st.binary(max_size=3) | st.sampled_from([b"[" * 999, b"\n", b"9" * 5000]))
)
def test_a_damaged_rules_file(plays_or_refuses, damage):
    plays_or_refuses(corrupted(RULES_FILE, damage))


@fuzz_settings(20, 400)
@given(data=st.data(), value=st.sampled_from(ODD_VALUES))
def test_a_rules_file_with_an_odd_value(plays_or_refuses, data, value):
    keys = [s.key for s in rule_settings(load_rules("all", "printed"))]
    section = data.draw(st.sampled_from(sorted({key.partition(".")[0] for key in keys})))
    key = data.draw(st.sampled_from([key for key in keys if key.partition(".")[0] == section]))
    plays_or_refuses(f"{'.'.join(map(json.dumps, key.split('.')))} = {json.dumps(value)}".encode())
