"""Commands for play by email."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.mail_setup import setup
from ledger.frontends.cli.options import (
    answer,
    json_option,
    open_ledger,
    open_reader,
    print_json,
    settings_file,
    settings_option,
    wants_json,
)

if TYPE_CHECKING:
    from ledger.engine.status import Status
    from ledger.frontends.mail.context import MailContext, RunSummary
    from ledger.service.commands import Ledger

_TRY_AGAIN_LATER = 75  # EX_TEMPFAIL, which makes a mail server keep the message.

_notice_option = click.option("--reason", default="", help="What the players are told.")


def _open_context() -> MailContext:
    from ledger.frontends.mail.account.settings import load_settings
    from ledger.frontends.mail.context import MailContext
    from ledger.frontends.mail.letters import LetterWriter

    settings, ledger = load_settings(settings_file()), open_ledger()
    return MailContext(ledger, settings, LetterWriter(ledger))


def _warn_of_mail(summary: RunSummary) -> None:
    for message in (*summary.notes, *summary.faults):
        click.echo(message, err=True)


def tell_players(game: str) -> None:
    """Mail at once what a command has just done. With no mail set up, say who is still to hear."""
    from ledger.frontends.mail.account.settings import DEFAULT_FILE, Settings
    from ledger.service.access import seats
    from ledger.util.errors import LedgerError

    store = open_reader().store
    game = store.find_game(game)
    if not any(player.address for player in seats.players(store, game).values()):
        return
    if not (settings_file() or DEFAULT_FILE.exists() or Path(Settings().outbox).is_dir()):
        click.echo("The next `supremacy mail run` tells the players.", err=True)
        return
    from ledger.frontends.mail.runner import send_news

    try:
        _warn_of_mail(send_news(_open_context(), game))
    except LedgerError as error:  # The command itself has succeeded.
        click.echo(f"The players have not been told yet: {error}", err=True)


def _print_run(summary: RunSummary) -> None:
    _warn_of_mail(summary)
    if wants_json():
        print_json(summary)
    elif summary.received or summary.resolved or summary.sent or summary.notices:
        resolved = "".join(f" Resolved a round of {played}." for played in summary.resolved)
        notices = f" Notices sent: {summary.notices}." * bool(summary.notices)
        click.echo(f"Mail taken: {summary.received}.{resolved} Mail sent: {summary.sent}.{notices}")


def _move_deadline(game: str, move: Callable[[Ledger], Status]) -> None:
    from ledger.frontends.mail.runner import send_news
    from projections.text.administration import status_blocks

    context = _open_context()
    game = move(context.ledger).game
    _warn_of_mail(send_news(context, game))
    status, rules = context.ledger.status(game), context.ledger.state(game).rules
    answer(status, lambda: status_blocks(status, rules))


@main.group()
def mail() -> None:
    """Run games by email. With no mail.toml, mail is written to ./outbox.

    \b
    Examples:
      supremacy mail setup
      supremacy mail run --once
      supremacy mail receive message.eml
      supremacy mail extend winter 24h
    """


@mail.command("run")
@click.option("--once", is_flag=True, help="Make one run and stop, as cron needs.")
@click.option(
    "--every", type=click.IntRange(1, 86_400), default=60, help="Seconds between runs. Default: 60."
)
@settings_option
@json_option
def mail_run(once: bool, every: int) -> None:
    """Take the mail, resolve the rounds that are due, and send letters and notices.

    It prints nothing when there was nothing to do. With --once, it exits 1 after any fault.

    \b
    Examples:
      supremacy mail run --once
      supremacy mail run --every 300 --settings club.toml
    """
    from ledger.frontends.mail.runner import run_forever, run_once
    from ledger.frontends.notices.sending import Notifier

    context = _open_context()
    notifier = Notifier(context.ledger, context.timing)
    for summary in [run_once(context)] if once else run_forever(context, every):
        with context.isolated(what="The notices were not sent"):
            notifier.run()
            if once:
                notifier.finish()
        summary.notes += notifier.problems()
        summary.notices, notifier.sent = notifier.sent, 0
        _print_run(summary)
    raise SystemExit(1 if context.summary.faults else 0)


@mail.command("receive")
@click.argument("file", type=click.File("rb"), default="-")
@click.option(
    "--pipe",
    is_flag=True,
    help="For a mail server: print no receipt, and exit 0, or 75 to be tried again later.",
)
@settings_option
@json_option
def mail_receive(file: BinaryIO, pipe: bool) -> None:
    """Take one message, from FILE or standard input, and send its reply.

    \b
    Examples:
      supremacy mail receive message.eml
      supremacy mail receive --pipe --db /srv/games.db --settings /srv/mail.toml
    """
    from ledger.frontends.mail.letters import piped_blocks
    from ledger.frontends.mail.runner import take_piped
    from ledger.util.errors import LedgerError

    try:
        context = _open_context()
        receipt = take_piped(context, file)
    except LedgerError as error:
        click.echo(f"Error: {error}", err=True)
        raise SystemExit(_TRY_AGAIN_LATER if pipe else 1) from None
    _warn_of_mail(context.summary)
    if not pipe:
        answer(receipt, lambda: piped_blocks(context.ledger, receipt))
        raise SystemExit(0 if receipt.accepted else 1)


@mail.command("check")
@settings_option
@json_option
def mail_check() -> None:
    """Test the settings, and say what is wrong. No mail is read or sent.

    \b
    Example:
      supremacy mail check --settings club.toml
    """
    from ledger.frontends.mail.account.settings import load_settings
    from ledger.frontends.mail.transport.diagnosis import check_settings

    steps = check_settings(load_settings(settings_file()))
    answer(steps, "\n".join(map(str, steps)))
    raise SystemExit(0 if all(step.ok for step in steps) else 1)


@mail.command("extend")
@click.argument("game")
@click.argument("by")
@_notice_option
@settings_option
@json_option
def mail_extend(game: str, by: str, reason: str) -> None:
    """Put the deadline back BY a length of time, and tell the players.

    \b
    Example:
      supremacy mail extend winter 2d --reason "Bob is travelling"
    """
    _move_deadline(game, lambda ledger: ledger.extend(game, by, reason))


@mail.command("pause")
@click.argument("game")
@_notice_option
@settings_option
@json_option
def mail_pause(game: str, reason: str) -> None:
    """Keep the round from resolving. Packets and press are still taken.

    \b
    Example:
      supremacy mail pause winter --reason "Back in January"
    """
    _move_deadline(game, lambda ledger: ledger.pause(game, reason))


@mail.command("resume")
@click.argument("game")
@_notice_option
@settings_option
@json_option
def mail_resume(game: str, reason: str) -> None:
    """End a pause. Players get as long as for a new round.

    \b
    Example:
      supremacy mail resume winter
    """
    _move_deadline(game, lambda ledger: ledger.resume(game, reason))


@mail.command("key")
@click.argument("game")
@click.argument("power")
@click.option("--address", help="The player's new address. Default: the one registered.")
@settings_option
@json_option
def mail_key(game: str, power: str, address: str | None) -> None:
    """Issue a player a new key, and mail it. The old one stops working.

    To seat another player or a bot, use `supremacy rule GAME replace`.

    \b
    Examples:
      supremacy mail key winter usa
      supremacy mail key winter usa --address ann@example.net
    """
    from ledger.frontends.mail.runner import send_news

    context = _open_context()
    game = context.store.find_game(game)
    power, key = context.ledger.reissue_key(game, power, address)
    _warn_of_mail(send_news(context, game))
    unseen = f"The new key of {power} goes by mail. You play in {game}, so it is not shown."
    answer({"keys": {power: key} if key else {}}, f"The key of {power} is {key}" if key else unseen)


mail.add_command(setup)
