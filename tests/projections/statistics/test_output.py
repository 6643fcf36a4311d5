"""The command, its spreadsheets and its charts."""

import csv
import io
import json
import re
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from projections.statistics.figures import Side, Trading
from projections.statistics.output.drawing import spread_out
from projections.statistics.output.files import spreadsheets
from projections.statistics.output.plots import charts
from projections.statistics.summary import game_statistics
from projections.statistics.text import statistics_blocks
from tests.projections.statistics.scripts import BORDER_WAR, start
from tests.terminal import supremacy


def run(database, *words):
    return supremacy("stats", *words, db=database)


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_the_terminal_and_json(war_file):
    shown = run(war_file, "g").stdout
    assert shown.startswith("g ended by Détente in turn 3. USSR won.")
    assert re.search(r"USSR +1 +500 +1 +400 +-234", shown)
    assert "Officers" not in shown
    assert json.loads(run(war_file, "g", "--json").stdout)["results"][0]["power"] == "ussr"
    assert "Player 2" in run(war_file).stdout
    assert "@" not in run(war_file, "--as", "public").stdout


def test_a_game_that_has_only_begun(ledger, tmp_path):
    start(ledger, BORDER_WAR)
    store = tmp_path / "store.db"
    assert run(store).stdout.startswith("No game has finished yet.")
    assert "Cash" not in run(store, "g", "--as", "public").stdout
    assert "Wrote 0 charts" in run(store, "g", "--charts", tmp_path / "out").stdout


def test_files(war_file, tmp_path):
    out = tmp_path / "new" / "folder"
    result = run(war_file, "g", "--csv", out, "--charts", out, "--json")
    assert json.loads(result.stdout)["game"] == "g"
    assert (out / "trading.csv").read_bytes() == (
        b'\xef\xbb\xbf"power","sold","takings","bought","outlay","profit"\r\n'
        b'"usa",2,1000,0,0,66\r\n"ussr",1,500,1,400,-234\r\n'
    )
    assert "Worth at Détente" in (out / "worth.svg").read_text(encoding="utf-8")
    assert run(war_file, "--csv", out, "--charts", out).exit_code == 0
    assert (out / "by_player.csv").exists()
    assert "1 of 1" in (out / "wins-by-power.svg").read_text(encoding="utf-8")


def test_refusals(war_file, tmp_path):
    (tmp_path / "file").touch()
    for words in (["nope"], ["g", "--as", "china"], ["g", "--csv", tmp_path / "file" / "out"]):
        result = run(war_file, *words)
        assert (result.exit_code, result.stdout) == (1, "")
        assert len(result.stderr.splitlines()) == 1
    assert run(war_file, "g", "--csv", tmp_path / "file").exit_code == 2


@pytest.mark.parametrize(
    "text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "\uff1d1"]
)
def test_text_cannot_become_a_formula_but_a_negative_number_stays_a_number(war, text):
    stats = replace(game_statistics(war, "g"), trading=[Trading(text, 0, 0, 0, 0, -300)])
    sheet = io.StringIO(dict(spreadsheets(stats))["trading"], newline="")
    row = list(csv.reader(sheet, quoting=csv.QUOTE_NONNUMERIC))[1]
    assert (row[0], row[-1]) == (f"'{text}", -300)


def test_a_long_game_is_thinned_for_the_terminal(war):
    stats = game_statistics(war, "g")
    long = replace(stats, standings=[replace(stats.standings[0], turn=n) for n in range(101)])
    grid = next(b for b in statistics_blocks(long) if getattr(b, "title", "") == "Territories")
    assert len(grid.rows) < 20
    assert (grid.rows[0][0], grid.rows[-1][0]) == ("Start", "100")


def test_charts_are_repeatable_and_titled_and_scale_and_markup_stays_text(campaign):
    stats, name = game_statistics(campaign, "g"), "<b>$x$&中国"
    stats = replace(stats, sides=stats.sides | {"china": Side(name, "#ffffff")})
    drawn = charts(stats)
    assert drawn == charts(stats)
    assert [chart for chart, svg in drawn.items() if name not in texts(svg)] == ["prices", "dice"]
    assert {"worth", "cash", "territories", "units", "prices", "luck", "dice"} <= drawn.keys()
    assert {"USA", "USSR", "S. America", "Turn"} <= set(texts(drawn["worth"]))
    picture = ElementTree.fromstring(drawn["worth"])
    assert picture.findtext("{*}title") == "Worth at Détente ($M)"
    assert picture.get("role") == "img"
    assert picture.attrib.keys() & {"viewBox", "width", "height"} == {"viewBox"}


@pytest.mark.parametrize("ends", [[0] * 8, [0.95] * 8, [0.1, 0.5, 0.51, 0.94, 0.95]])
def test_labels_at_the_ends_of_lines_keep_apart_and_inside(ends):
    heights = spread_out(ends, 0.1)
    assert all(upper - lower > 0.0999 for lower, upper in pairwise(heights))
    assert 0 <= heights[0] < heights[-1] <= 1


def test_only_drawing_imports_matplotlib():
    code = (
        "import sys, projections.statistics.projection\n"
        "assert 'projections.statistics.summary' not in sys.modules\n"
        "from projections.statistics import summary\n"
        "from projections.statistics.output import files, plots\n"
        "assert 'matplotlib' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
