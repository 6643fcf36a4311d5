from projections.text.grids import MAIL_WIDTH, Grid, as_text


def test_a_table_too_wide_for_mail_goes_on_below_with_every_figure_beside_its_row():
    headings = ["Power", *(f"Stockpile{n}" for n in range(10))]
    rows = [[name, *(f"${name[-1]}{n},000M" for n in range(10))] for name in ("USA", "USSR")]
    lines = as_text([Grid("Powers", headings, rows, "l" + "r" * 10, "A note.")]).splitlines()
    assert max(map(len, lines)) <= MAIL_WIDTH
    assert (lines[0], lines[-1], lines.count("Powers")) == ("Powers", "A note.", 1)
    for first, *cells in (headings, *rows):
        parts = [line.split()[1:] for line in lines if line.split()[:1] == [first]]
        assert len(parts) == 2
        assert parts[0] + parts[1] == cells


def test_a_key_is_never_split_to_fit():
    key = "-".join(["harbor"] * 5)
    assert key in as_text([Grid("", ["Power", "Key"], [["USA", key]])], 20)
