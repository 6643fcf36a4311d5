"""What the commands share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from ledger.service.reading.viewers import WIDEST_VIEW

if TYPE_CHECKING:
    from ledger.service.commands import Ledger
    from ledger.service.reading.queries import LedgerReader
    from projections.text.grids import Block


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        context.meta[str(option.name)] = value


def _remembered(name: str) -> Any:
    return click.get_current_context().meta.get(name)


_shared_option = partial(click.option, expose_value=False, callback=_remember)
"""An option that the functions below read, so that no command need pass it on."""

db_option = _shared_option(
    "--db", metavar="PATH|URL", help="The store. Default: $SUPREMACY_DB, else supremacy.db."
)
json_option = _shared_option("--json", is_flag=True, help="Print JSON.")
settings_option = _shared_option(
    "--settings",
    metavar="FILE",
    help="The mail settings. Default: $SUPREMACY_MAIL, else mail.toml if there is one.",
)
at_option = click.option(
    "--at", metavar="WHEN", help="5 (end of turn 5), 5.4 (end of its Stage 4), e812 or start."
)
as_option = click.option(
    "--as",
    "viewer",
    metavar="VIEWER",
    callback=lambda _context, _option, viewer: WIDEST_VIEW if viewer is None else viewer,
    help="A power, public or referee. Default: all that you may see.",
)
WITH_HELP = "Expansions, with commas; or all, or none.  [default: all]"
rules_option = click.option(
    "--rules",
    metavar="FILE",
    help="campaign, printed, or a TOML file of overrides.  [default: campaign]",
)
reason_option = click.option("--reason", required=True, help="Why. Every player reads it.")
yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


def database() -> str:
    return _remembered("db") or os.environ.get("SUPREMACY_DB") or "supremacy.db"


def settings_file() -> str | None:
    return _remembered("settings") or os.environ.get("SUPREMACY_MAIL") or None


def wants_json() -> bool:
    return bool(_remembered("json"))


def open_reader() -> LedgerReader:
    """For commands that only read. It is closed when the command ends."""
    from ledger.service.reading.queries import LedgerReader

    return click.get_current_context().with_resource(LedgerReader.open(database(), create=False))


def open_ledger(create: bool = False) -> Ledger:
    from ledger.frontends import opening

    return click.get_current_context().with_resource(opening.open_ledger(database(), create=create))


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.format(msgspec.json.encode(value), indent=2))


def print_blocks(blocks: Iterable[Block]) -> None:
    from projections.text import grids

    grids.print_blocks(blocks)


def answer(value: object, text: str | Callable[[], Iterable[Block]]) -> None:
    """Print the value as JSON if that was asked for, and otherwise the text or the tables."""
    if wants_json():
        print_json(value)
    elif isinstance(text, str):
        click.echo(text)
    else:
        print_blocks(text())


def warn(*warnings: str) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


def ask_first(consequence: str, *, yes: bool) -> None:
    """Only a person at a terminal is asked, so that scripts run as they are written."""
    if consequence and not yes and sys.stdin.isatty():
        click.confirm(f"{consequence} Go on?", abort=True, err=True)
