"""The example evening, from the set-up to Détente, through the commands."""

import json
import re
import shlex

from ledger.game import events as ev
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.replays import what_if
from tests.service.games import events
from tests.support import ROOT
from tests.table.games import position
from tests.whatif.games import rounds_without_a_difference

EVENING = ROOT / "examples" / "evening.txt"


def follow_its_heading(run, text):
    run(*shlex.split(re.search(r"supremacy (new .*)", text)[1]))


def test_the_evening_is_recorded_audited_replayed_and_written_out(ledger, run, tmp_path):
    follow_its_heading(run, EVENING.read_text(encoding="utf-8"))
    assert "club is over" in run("record", "club", EVENING).output
    assert ledger.state("club").holder("Western Canada") == "usa"
    export, page = tmp_path / "club.jsonl", tmp_path / "club.html"
    run("export", "club", "-o", export, "--as", "china")
    for subject in ("club", export):
        assert "PASSED" in run("audit", subject).output
    run("replay", "club", "-o", page)
    assert "<html" in page.read_text(encoding="utf-8")
    assert len(json.loads(run("story", "club", "--json").output)["chances"]) >= 3

    written = run("transcript", "club").output
    follow_its_heading(run, written)
    run("record", "copy", "-", input=written)
    assert position(ledger, "copy") == position(ledger)
    for turn in re.split(r"^turn .*", written, flags=re.MULTILINE):
        assert len(re.findall(r"^(?!\w+: |#|$).", turn, re.MULTILINE)) < 10

    assert rounds_without_a_difference(ledger, "club") > 40
    roll = next(e for e in events(ledger, ev.DiceRolled, "club") if "on Romania" in e.purpose)
    found = what_if(ledger, "club", Asked("2", dice=[f"e{roll.seq}=fresh"], runs=3))
    assert found.spread.runs == 3
    [shot] = [e for e in events(ledger, ev.DiceRolled, "club") if "attack on Kazakh" in e.purpose]
    other = what_if(ledger, "club", Asked(dice=[f"e{shot.seq}=1"])).run.state
    # A roll of 1 and two points of gas destroy one army, where a 5 destroyed two.
    assert other.pieces("Kazakh", "ussr")["army"] == 5
