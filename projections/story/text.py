"""The story as paragraphs and tables, for a terminal, a mail or a page."""

import math

from ledger.game.ruleset import money
from ledger.game.state import PUBLIC, REFEREE
from ledger.util.phrases import listed
from projections.statistics.text import signed
from projections.statistics.trading import MEANING
from projections.story.chances import percent
from projections.story.luck import KINDS
from projections.story.model import Luck, Story, Worth
from projections.text.grids import Block, Grid
from projections.worth import SOURCES

_MOST_TURNS = 16


def story_blocks(story: Story) -> list[Block]:
    """The whole story. Tables with no rows are left out when they are printed."""
    return [*summary_blocks(story), lead_grid(story), dealings_grid(story), luck_detail_grid(story)]


def summary_blocks(story: Story) -> list[Block]:
    """The story without its longest tables, for a mail."""
    return [
        "\n".join(story.recap),
        secrecy_warning(story),
        moments_grid(story),
        betrayals_grid(story),
        chances_grid(story),
        worth_grid(story),
        luck_grid(story),
    ]


def secrecy_warning(story: Story) -> str:
    if story.finished or story.viewer == PUBLIC:
        return ""
    whose = f"{story.names[story.viewer]}'s" if story.viewer in story.names else "every power's"
    return f"This draws on {whose} secrets. Share only the public's story while the game goes on."


def moments_grid(story: Story) -> Grid:
    rows = [[f"e{moment.seq}", moment.text] for moment in story.turning_points]
    return Grid(
        "Turning points",
        ["Event", "The greatest moves of the chances, and what did most to cause each"],
        rows,
    )


def betrayals_grid(story: Story) -> Grid:
    rows = [[f"e{betrayal.seq}", betrayal.text] for betrayal in story.betrayals]
    return Grid("Betrayals", ["Event", "The broken promises that cost their victims most"], rows)


def chances_grid(story: Story) -> Grid:
    step = max(1, math.ceil(len(story.chances) / _MOST_TURNS))
    rows = [
        [str(each.turn or "Start"), *(percent(each.powers[power]) for power in story.names)]
        for each in story.chart[::-step][::-1]
    ]
    headings = ["Turn", *story.names.values()]
    title = "Chance of winning, at each turn's end"
    return Grid(title, headings, rows, "r" * len(headings), story.forecast.note)


def worth_grid(story: Story) -> Grid:
    columns = [(story.names[power], each) for power, each in story.worth.items()]
    prices = listed(f"{money(price)} for {name}" for name, price in story.supply_prices.items())
    notes = [
        f"Supplies count at this game's mean prices: {prices}.",
        f"Market is the trading profit: {MEANING}.",
        *(f"{name} is out: {each.fate}." for name, each in columns if each.fate),
    ]
    if gap := story.gap:
        columns.insert(2, ("Gap", Worth(gap.total, gap.sources)))
        notes.insert(0, f"Gap is {story.names[gap.first]} less {story.names[gap.second]}.")
    rows = [
        [label, *(signed(each.sources[source]) for _, each in columns)]
        for source, label in SOURCES.items()
        if any(each.sources[source] for _, each in columns)
    ]
    if rows:
        rows.append(["Worth", *("out" if each.fate else f"{each.total:,}" for _, each in columns)])
    headings, align = ["Source", *(name for name, _ in columns)], "l" + "r" * len(columns)
    return Grid("Where the worth came from ($M)", headings, rows, align, " ".join(notes))


def luck_grid(story: Story) -> Grid:
    gains = {(row.kind, row.power): row.money for row in story.luck if row.money is not None}
    rows = [
        [kind.label, *(signed(gains[key, p]) if (key, p) in gains else "-" for p in story.names)]
        for key, kind in KINDS.items()
        if any(gains.get((key, power)) for power in story.names)
    ]
    rows += [["All luck", *map(signed, story.luck_totals.values())]] if rows else []
    note = "The gain over what was to be expected, with pieces at the price of building them."
    if story.viewer != REFEREE:
        note += " Rolls and draws that this view cannot see are not counted."
    return Grid(
        "Luck ($M)", ["Kind", *story.names.values()], rows, "l" + "r" * len(story.names), note
    )


def luck_detail_grid(story: Story) -> Grid:
    cells = {(row.kind, row.power): _got_and_expected(row) for row in story.luck if row.tries}
    rows = [
        [f"{kind.label}: {kind.unit}", *(cells.get((key, power), "-") for power in story.names)]
        for key, kind in KINDS.items()
        if any((key, power) in cells for power in story.names)
    ]
    headings = ["Kind", *story.names.values()]
    return Grid("Rolls and draws: got (expected)", headings, rows, "l" + "r" * len(story.names))


def _got_and_expected(row: Luck) -> str:
    places = 0 if row.unit.startswith("$") else 1
    return f"{row.got:z,.0f} ({row.expected:z,.{places}f})"


def lead_grid(story: Story) -> Grid:
    rows = [[str(change.turn), f"e{change.seq}", change.text] for change in story.lead_changes]
    return Grid("Changes of lead", ["Turn", "Event", "Who is worth most"], rows, "r")


def dealings_grid(story: Story) -> Grid:
    rows = [
        [
            f"{story.names[each.giver]} {each.how} to {story.names[each.taker]}",
            each.what,
            f"{each.value:,}",
            " ".join(f"e{seq}" for seq in each.events),
        ]
        for each in story.dealings
    ]
    note = (
        "What is lost was taken or destroyed. Supplies count at the game's mean prices, pieces at"
        " the price of building them, and territories, companies and cards as at Détente."
    )
    if story.viewer != REFEREE:
        note += " Deals and losses that this view cannot see are left out."
    headings = ["Who", "What", "Value ($M)", "Events"]
    return Grid("Who gave, sold, paid or lost what to whom", headings, rows, "llrl", note)
