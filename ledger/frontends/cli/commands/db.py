"""Commands that maintain the store."""

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    answer,
    database,
    json_option,
    open_ledger,
    open_reader,
)


@main.group()
def db() -> None:
    """Look after the store."""


@db.command()
@json_option
def upgrade() -> None:
    """Create the store, or bring an older one up to this release, after a backup.

    \b
    Example:
      supremacy db upgrade --db postgresql://referee@localhost/club
    """
    store = open_ledger(create=True).store
    backup = store.upgrade.backup if store.upgrade else None
    note = f" The old one is kept as {backup}." if backup else ""
    facts = {"revision": store.revision, "backup": str(backup) if backup else None}
    answer(facts, f"{store.name} is at schema {store.revision}.{note}")


@db.command()
@json_option
def rebuild() -> None:
    """Make every snapshot and projection again from the events.

    \b
    Example:
      supremacy db rebuild
    """
    from ledger.frontends.cli.progress import progress_bar
    from projections import registry

    store = open_reader().store
    names = store.games()
    with progress_bar("Rebuilding") as progress:
        for done, game in enumerate(names):
            progress(done, len(names))
            registry.rebuild(store, game)
    answer({"rebuilt": names}, f"Rebuilt: {', '.join(names) or 'no games'}.")


@db.command()
@click.argument("file")
@json_option
def backup(file: str) -> None:
    """Copy the store to a new SQLite file, safely while it is in use. The copy holds all secrets.

    \b
    Example:
      supremacy db backup club-monday.db
    """
    if file in ("-", ""):
        raise click.UsageError("A backup goes to a file: give it a name, such as monday.db.")
    open_reader().store.backup(file)
    answer({"backup": file}, f"Copied to {file}. Open it with --db.")


@db.command()
@click.argument("file")
@json_option
def restore(file: str) -> None:
    """Fill a store that has no games from a backup, on SQLite or PostgreSQL.

    \b
    Example:
      supremacy db restore club-monday.db --db postgresql:///club
    """
    from ledger.store.store import Store

    names = Store.restore(file, database())
    answer({"restored": names}, f"Restored: {', '.join(names) or 'no games'}.")


@db.command()
@click.argument("name", required=False)
@json_option
def tables(name: str | None) -> None:
    """List the tables that you can query with SQL, or explain the columns of one.

    \b
    Examples:
      supremacy db tables
      supremacy db tables stat_battles
    """
    from projections.sql_tables import column_grid, table_grid

    grid = column_grid(name) if name else table_grid()
    answer({"blocks": [grid]}, lambda: [grid])
