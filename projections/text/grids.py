"""A titled table of text, which a terminal, a plain mail and a web page each lay out their way."""

import io
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, starmap, zip_longest
from typing import TextIO

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.text import Text

from ledger.util.control_characters import without_controls

MAIL_WIDTH = 76
_PIPE_WIDTH = 120
_GAP = 2
_LONGEST_WORD = 40
_RULE_UNDER_HEADINGS = "    \n    \n -- \n    \n    \n    \n    \n    \n"
_HEADING_STYLE = "cyan"


class Grid(Struct, frozen=True):
    title: str
    headings: list[str]
    rows: list[list[str]]
    align: str = ""
    """`l` or `r` for each column; those not given are `l`."""
    note: str = ""

    def __bool__(self) -> bool:
        """A table with no rows is left out, as an empty paragraph is."""
        return bool(self.rows)

    def is_right_aligned(self, column: int) -> bool:
        return self.align[column : column + 1] == "r"


Block = Grid | str
"""A string is a paragraph, printed as it is."""


def print_blocks(blocks: Iterable[Block], file: TextIO | None = None, width: int = 0) -> None:
    """Colour goes to a terminal only."""
    stream = file or sys.stdout
    if not width and not stream.isatty():
        width = _PIPE_WIDTH
    console = Console(file=stream, width=width or None, highlight=False)
    for number, block in enumerate(map(_without_controls, filter(None, blocks))):
        text = _drawn(console, block) if isinstance(block, Grid) else f"{block.expandtabs()}\n"
        lines = [line.rstrip() for line in text.splitlines()]
        stream.write("\n" * bool(number) + "\n".join(lines) + "\n")


def as_text(blocks: Iterable[Block], width: int = MAIL_WIDTH) -> str:
    buffer = io.StringIO()
    print_blocks((part for block in blocks for part in _within(width, block)), buffer, width)
    return buffer.getvalue()


def _within(room: int, block: Block) -> list[Block]:
    """A table that cannot wrap to fit goes on in a second, which repeats its first column."""
    if isinstance(block, str):
        return [block]
    edges = accumulate(width + _GAP for width in _widths(block, room))
    fitting, count = sum(edge - _GAP <= room for edge in edges), len(block.headings)
    if fitting == count or count <= 2:
        return [block]
    cut = max(2, min(fitting, (count + 2) // 2))  # Even halves leave room not to wrap.
    first, rest = _columns(block, range(cut)), _columns(block, [0, *range(cut, count)])
    return [replace(first, note=""), *_within(room, replace(rest, title=""))]


def _columns(grid: Grid, kept: Sequence[int]) -> Grid:
    headings, *rows = ([r[n] for n in kept if n < len(r)] for r in (grid.headings, *grid.rows))
    align = "".join("r" if grid.is_right_aligned(n) else "l" for n in kept)
    return replace(grid, headings=headings, rows=rows, align=align)


def _without_controls(block: Block) -> Block:
    if isinstance(block, str):
        return without_controls(block)
    headings, *rows = ([*map(without_controls, row)] for row in (block.headings, *block.rows))
    title, note = without_controls(block.title), without_controls(block.note)
    return Grid(title, headings, rows, block.align, note)


def _drawn(console: Console, grid: Grid) -> str:
    with console.capture() as capture:
        _draw(console, grid)
    return capture.get()


def _draw(console: Console, grid: Grid) -> None:
    if grid.title:
        console.print(Text(grid.title, style="bold"))
    widths = _widths(grid, console.width)
    (_draw_unwrapped if _fits(grid, widths) else _draw_wrapped)(console, grid, widths)
    if grid.note:
        console.print(Text(grid.note, style="dim"))


def _fits(grid: Grid, widths: list[int]) -> bool:
    """Whether every cell is one tidy line, no wider than its column."""
    return all(widths) and all(
        cell.isprintable() and cell == cell.strip() and cell_len(cell) <= width
        for row in (grid.headings, *grid.rows)
        for cell, width in zip(row, widths, strict=False)
    )


def _draw_unwrapped(console: Console, grid: Grid, widths: list[int]) -> None:
    """Lay it out as Rich's table would. That takes many times as long, and slows `show`."""

    def pad(column: int, cell: str) -> str:
        spaces = " " * (widths[column] - cell_len(cell))
        return spaces + cell if grid.is_right_aligned(column) else cell + spaces

    def line(row: list[str]) -> str:
        return (" " * _GAP).join(starmap(pad, enumerate(row))).rstrip()

    if any(grid.headings):
        console.out(line(grid.headings), style=_HEADING_STYLE)
        console.out("-" * (sum(widths) + _GAP * (len(widths) - 1)))
    console.out("\n".join(map(line, grid.rows)))


def _draw_wrapped(console: Console, grid: Grid, widths: list[int]) -> None:
    from rich.box import Box
    from rich.table import Table

    table = Table(
        box=Box(_RULE_UNDER_HEADINGS, ascii=True),
        show_header=any(grid.headings),
        show_edge=False,
        pad_edge=False,
        padding=(0, 1, 0, 0),
        header_style=_HEADING_STYLE,
    )
    for column, (heading, width) in enumerate(zip(grid.headings, widths, strict=True)):
        justify: JustifyMethod = "right" if grid.is_right_aligned(column) else "left"
        table.add_column(Text(heading), justify=justify, overflow="fold", width=width)
    table.width = sum(widths) + _GAP * (len(widths) - 1)
    for row in grid.rows:
        table.add_row(*map(Text, row))
    console.print(table, crop=False)


def _widths(grid: Grid, room: int) -> list[int]:
    """The widest columns wrap first. Rather than split a figure or a key, a table overflows."""
    columns = list(zip_longest(grid.headings, *grid.rows, fillvalue=""))
    widths = [_longest(cells, str.splitlines) for cells in columns]
    least = [min(_longest(cells, str.split), _LONGEST_WORD) for cells in columns]
    excess = sum(widths) + _GAP * (len(widths) - 1) - room
    while excess > 0 and (loose := [n for n, width in enumerate(widths) if width > least[n]]):
        widths[max(loose, key=widths.__getitem__)] -= 1
        excess -= 1
    return widths


def _longest(cells: Iterable[str], split: Callable[[str], list[str]]) -> int:
    return max((cell_len(part) for cell in cells for part in split(cell)), default=0)
