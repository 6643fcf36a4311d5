"""The statistics as files: CSV for a spreadsheet, and SVG charts."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from msgspec import Struct
from msgspec.structs import astuple, fields

from ledger.util.errors import LedgerError
from projections.statistics.all_games import AllGamesStatistics
from projections.statistics.figures import GameStatistics
from projections.statistics.output.plots import charts

Statistics = GameStatistics | AllGamesStatistics
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # With their full-width forms.


def write_files(stats: Statistics, csv_folder: Path | None, chart_folder: Path | None) -> list[str]:
    """Write what is asked for, and say for each folder what went into it."""
    batches = []
    if csv_folder:
        # The byte-order mark is how Excel knows UTF-8.
        sheets = {f"{name}.csv": text.encode("utf-8-sig") for name, text in spreadsheets(stats)}
        batches.append((csv_folder, "CSV files", sheets))
    if chart_folder:
        pictures = {f"{name}.svg": svg.encode("utf-8") for name, svg in charts(stats).items()}
        batches.append((chart_folder, "charts", pictures))
    try:
        for folder, _, _ in batches:
            folder.mkdir(parents=True, exist_ok=True)
        for folder, _, files in batches:
            for name, data in files.items():
                (folder / name).write_bytes(data)
    except OSError as error:
        raise LedgerError(f"Cannot write {error.filename}: {error.strerror}.") from None
    return [f"Wrote {len(files)} {what} to {folder}." for folder, what, files in batches]


def spreadsheets(stats: Statistics) -> Iterator[tuple[str, str]]:
    """One for each list of figures, with its headings even when it is empty."""
    for field in fields(stats):
        kinds = get_args(field.type)
        if len(kinds) == 1 and issubclass(kinds[0], Struct):
            rows = map(astuple, getattr(stats, field.name))
            yield field.name, _csv(kinds[0].__struct_fields__, rows)
    yield "dice", _csv(("face", "count"), enumerate(stats.dice.faces, 1))


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    buffer = io.StringIO()
    # Quoted, so that text stays in its cell where the spreadsheet splits at semicolons.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(headings)
    writer.writerows(map(_cell, row) for row in rows)
    return buffer.getvalue()


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe. Numbers stay numbers."""
    if isinstance(value, str):
        risky = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r", "\n"))
        return f"'{value}" if risky else value
    if isinstance(value, float):
        return round(value, 4)
    return int(value) if isinstance(value, bool) else value
