"""Commands that record a game as it is played, and write it out."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.play import request_option
from ledger.frontends.cli.options import (
    json_option,
    open_ledger,
    open_reader,
    print_json,
    wants_json,
    warn,
)


@main.command()
@click.argument("game")
@click.argument("file", required=False)
@request_option
@json_option
def record(game: str, file: str | None, request_id: str) -> None:
    """Enter what is played at a table, in a game made with --pace action.

    With no FILE it prompts, and asks for what each line lacks. A FILE, or - for standard input,
    is stored whole or not at all. Its lines are like these:

    \b
      turn 2; fortuna earthquake in Alaska; dice 3
      stage 4
      usa: attack W. Canada from Alaska; dice usa 1 2, ussr 2; ussr defend resist
      usa: attack Kola from Scandinavia led by Kellaway; Kellaway 4/2; roll
      undo
      count usa 4300 cash, 3 oil
      stage 7
      ussr: prospect oil; cards 2, Iran oil

    \b
    Examples:
      supremacy record club
      supremacy record club evening.txt
    """
    import msgspec

    from ledger.service.recording import commands
    from ledger.util.text_files import read_input
    from projections.table.text import standing_lines, taken_back
    from projections.table.view import outcome, table_view

    if file is None:
        if wants_json() or request_id:
            raise click.UsageError("--json and --request-id need a FILE, or - for standard input.")
        from ledger.frontends.cli.table.prompt import run_prompt

        run_prompt(open_ledger(), game)
        return
    text, ledger = read_input(file), open_ledger()
    can_ask = file != "-" and sys.stdin.isatty() and not wants_json()
    recording = commands.record(ledger, game, text, request_id, may_end=not can_ask)
    if recording.ends_game and not recording.accepted:
        [last] = recording.errors
        if click.confirm(f"Line {last.line}: {last.message} Go on?", err=True):
            recording = commands.record(ledger, game, text, request_id)
    state, view = ledger.state(game), table_view(ledger, game, lines=0)
    told = [
        (line, outcome(commands.events_of(ledger, view.game, line), state))
        for line in recording.lines
    ]
    if wants_json():
        lines = [
            {"line": line.number, "text": line.text, "outcome": said, "warnings": line.warnings}
            for line, said in told
        ]
        print_json(msgspec.structs.asdict(recording) | {"lines": lines, "table": view})
    elif recording.accepted:
        for line, said in told:
            for place, sentence in enumerate([taken_back(line.text)] if line.undone else said):
                click.echo(f"{'' if place else line.number:>4}  {sentence}")
            warn(*(f"Line {line.number}: {warning}" for warning in line.warnings))
        click.echo("\n".join(["", *standing_lines(view)]))
    else:
        click.echo("Refused. No line of the transcript was stored.")
        click.echo("\n".join(f"Line {error.line}: {error.message}" for error in recording.errors))
    raise SystemExit(0 if recording.accepted else 1)


@main.command()
@click.argument("game")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Default: standard output.")
def transcript(game: str, output: Path | None) -> None:
    """Write out a game that was recorded at a table, as `record` reads it.

    It holds every secret that was entered.

    \b
    Example:
      supremacy transcript club -o evening.txt
    """
    from ledger.util.saving import save, suffix_of
    from projections.table.transcript import transcript as write_out

    text = write_out(open_reader(), game)
    if output:
        suffix_of(output, ".txt")
        save(output, text.encode())
    else:
        click.echo(text, nl=False)
