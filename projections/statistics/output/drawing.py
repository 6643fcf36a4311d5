"""Lines and bars with matplotlib. They are drawn at a phone's width, and scale up from there."""

import io
import math
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

_INK, _QUIET, _RULE = "#22262b", "#5d6670", "#e2e5e9"
_WIDTH, _HEIGHT = 4.8, 3.2  # Inches.
_MARKERS = "os^DvPX*"
_MOST_MARKERS = 13
_LONGEST_LABEL = 22
_LONGEST_END_LABEL = 10
_LABEL_GAP = 0.075  # Of the height of the axes.
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "supremacy",
    "text.parse_math": False,  # Else two dollar signs make a formula.
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 10,
    "text.color": _INK,
    "axes.edgecolor": _QUIET,
    "axes.labelcolor": _QUIET,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": _RULE,
    "xtick.color": _QUIET,
    "ytick.color": _QUIET,
    "ytick.left": False,
}


class Line(NamedTuple):
    label: str
    colour: str
    marker: int
    values: dict[int, int]


class Bar(NamedTuple):
    label: str
    colour: str
    value: float
    text: str


def lines(title: str, series: Sequence[Line]) -> str:
    """Figures by turn. Each line has its own marker, and its name at its end."""
    with _canvas(title, _HEIGHT) as (figure, axes):
        for line in series:
            turns, last = list(line.values), len(line.values) - 1
            axes.plot(
                turns,
                list(line.values.values()),
                color=line.colour,
                linewidth=1.7,
                marker=_MARKERS[line.marker % len(_MARKERS)],
                markersize=4,
                markevery=list(range(last, -1, -math.ceil(len(turns) / _MOST_MARKERS))),
                clip_on=False,
            )
        values = [value for line in series for value in line.values.values()]
        axes.set_ylim(min(0, *values) * 1.05, max(1, *values) * 1.05)
        axes.margins(x=0.01)
        axes.set_xlabel("Turn")
        axes.grid(axis="y")
        steps = [1, 2, 5, 10]
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=steps))
        axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=steps))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        _label_ends(axes, series)
        return _svg(figure, title)


def _label_ends(axes: Axes, series: Sequence[Line]) -> None:
    low, high = axes.get_ylim()
    ranked = sorted(series, key=lambda line: line.values[max(line.values)])
    ends = [(line.values[max(line.values)] - low) / (high - low) for line in ranked]
    heights = spread_out(ends, min(_LABEL_GAP, 1 / len(ends)))
    loose: dict[str, Any] = {"transform": axes.transAxes, "clip_on": False}
    for line, end, height in zip(ranked, ends, heights, strict=True):
        colour, marker = line.colour, _MARKERS[line.marker % len(_MARKERS)]
        axes.plot([1.005, 1.05], [end, height], color=colour, linewidth=0.6, **loose)
        axes.plot([1.065], [height], color=colour, marker=marker, markersize=5.5, **loose)
        ink = _darkened(line.colour, 0.42)
        axes.text(1.095, height, _abbreviated(line.label), color=ink, va="center", **loose)


def spread_out(heights: Sequence[float], gap: float) -> list[float]:
    """Move rising heights, between 0 and 1, until they are a gap apart."""
    placed: list[float] = []
    for height in heights:
        placed.append(max(height, placed[-1] + gap) if placed else height)
    return [min(height, 1 - gap * (len(placed) - n)) for n, height in enumerate(placed, 1)]


def bars(title: str, rows: Sequence[Bar]) -> str:
    with _canvas(title, _height_for(len(rows))) as (figure, axes):
        _draw_bars(axes, rows)
        _frame_bars(axes, rows, [row.value for row in rows])
        return _svg(figure, title)


def opposed_bars(title: str, pairs: Sequence[tuple[Bar, Bar]], headings: tuple[str, str]) -> str:
    """The first of each pair goes to the left, in a paler shade."""
    with _canvas(title, _height_for(len(pairs) + 1)) as (figure, axes):
        left = [first._replace(value=-first.value) for first, _ in pairs]
        right = [second for _, second in pairs]
        _draw_bars(axes, left, leftward=True)
        _draw_bars(axes, right)
        _frame_bars(axes, right, [-1e-9, *(row.value for row in left + right)])
        axes.set_ylim(top=-1.3)
        _note(axes, headings[0], (0, -0.9), -1, _QUIET)
        _note(axes, headings[1], (0, -0.9), 1, _QUIET)
        return _svg(figure, title)


def _draw_bars(axes: Axes, rows: Sequence[Bar], leftward: bool = False) -> None:
    for number, row in enumerate(rows):
        axes.barh(number, row.value, 0.62, color=row.colour, alpha=0.5 if leftward else 1)
        _note(axes, row.text, (row.value, number), -1 if leftward or row.value < 0 else 1, _INK)


def _note(axes: Axes, text: str, at: tuple[float, float], side: int, colour: str) -> None:
    align = "left" if side > 0 else "right"
    axes.annotate(
        text, at, (4 * side, 0), textcoords="offset points", ha=align, va="center", color=colour
    )


def _frame_bars(axes: Axes, rows: Sequence[Bar], values: Sequence[float]) -> None:
    low, high = min(0, *values), max(0, *values)
    room = (high - low or 1) * 0.32  # For the figures at the bars' ends.
    axes.set_xlim(low - room if low else 0, high + room)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_yticks(range(len(rows)), [_short(row.label) for row in rows], color=_INK)
    axes.set_xticks([])
    axes.spines["bottom"].set_visible(False)
    axes.axvline(0, color=_QUIET, linewidth=0.8, clip_on=False)


def columns(title: str, rows: Sequence[Bar], level: float, level_label: str) -> str:
    """Upright bars, against a level that they might be expected to reach."""
    with _canvas(title, _HEIGHT) as (figure, axes):
        labels, colours, values, texts = zip(*rows, strict=True)
        axes.bar(range(len(rows)), values, 0.7, color=colours)
        axes.set_xticks(range(len(rows)), labels, color=_INK)
        for number, (value, text) in enumerate(zip(values, texts, strict=True)):
            # At the foot, where the level cannot cross it.
            colour = "white" if value > 0.12 * max(values) else _INK
            axes.text(number, 0.04 * max(values), text, ha="center", color=colour)
        axes.axhline(level, color=_INK, linewidth=1, linestyle="--")
        axes.text(1.01, level, level_label, va="center", transform=axes.get_yaxis_transform())
        axes.set_yticks([])
        return _svg(figure, title)


@contextmanager
def _canvas(title: str, height: float) -> Iterator[tuple[Figure, Axes]]:
    """No pyplot, so no window and no global figure; and none of the user's own settings."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        # The reader's fonts draw the text. Ours only measures it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((_WIDTH, height), layout="constrained")
        figure.get_layout_engine().set(w_pad=0.1, h_pad=0.08)  # type: ignore[union-attr, call-arg]
        figure.suptitle(title, x=0.02, ha="left", fontsize=12, fontweight="bold")
        axes = figure.add_subplot()
        axes.patch.set_visible(False)
        yield figure, axes


def _svg(figure: Figure, title: str) -> str:
    """With no date, so that it is repeatable, and no size, so that it fills its room."""
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", metadata={"Title": title, "Date": None})
    return re.sub(r'width="\S+pt" height="\S+pt"', 'role="img"', buffer.getvalue(), count=1)


def _height_for(rows: int) -> float:
    return 0.7 + 0.31 * rows


def _short(label: str) -> str:
    label = "".join(c if c.isprintable() else " " for c in label)
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _abbreviated(label: str) -> str:
    """`S. America`: a long name at a line's end takes its room from the plot."""
    first, _, rest = label.partition(" ")
    return _short(f"{first[:1]}. {rest}" if rest and len(label) > _LONGEST_END_LABEL else label)


def _darkened(colour: str, lightest: float) -> str:
    """A board's yellow is too pale for a thin line or a word on white."""
    red, green, blue = to_rgb(colour)
    scale = lightest / max(lightest, 0.2126 * red + 0.7152 * green + 0.0722 * blue)
    return to_hex((red * scale, green * scale, blue * scale))
