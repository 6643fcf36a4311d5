"""The root of the command line. Each module of `commands` adds its own to it."""

import io
import sys
from typing import Any

import click

from ledger.frontends.cli.options import db_option
from ledger.util.errors import LedgerError


class Command(click.Command):
    """Every command takes --db, before or after its name."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        db_option(self)


class _Referee(Command, click.Group):
    command_class = Command
    group_class = type  # Click's way to say that its subgroups are of this class too.

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and stream.encoding.lower() != "utf-8":
                stream.reconfigure(encoding="utf-8")
        try:
            return super().invoke(ctx)
        except LedgerError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # Click ends quietly when a pager or `head` has had enough.
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


@click.group(cls=_Referee, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="supremacy-ledger")
def main() -> None:
    """A play-by-email referee for Supremacy, kept as a ledger that anyone can audit.

    \b
    Examples:
      supremacy demo
      supremacy show demo --at 3.4
      supremacy new winter --player usa=ann@example.org --player ussr=bot
      supremacy orders winter turn1.txt --power usa
      supremacy advance winter
    """
