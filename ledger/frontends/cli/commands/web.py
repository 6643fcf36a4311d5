"""Commands for play in the browser."""

from __future__ import annotations

import signal
import sys
import time
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    WITH_HELP,
    answer,
    database,
    json_option,
    open_ledger,
    print_json,
    rules_option,
    settings_file,
    settings_option,
    wants_json,
    warn,
)
from ledger.util.server_url import checked_server_url

if TYPE_CHECKING:
    from ledger.frontends.mail.beside_server import MailFollower
    from ledger.frontends.web.server import Job
    from ledger.service.commands import Ledger

_LOOPBACK = "127.0.0.1"
_PORT = click.IntRange(0, 65535)
_MAIL_TICK = 0.5


@main.command()
@click.option("--host", default=_LOOPBACK, metavar="ADDRESS", show_default=True)
@click.option("--port", type=_PORT, default=8000, metavar="N", show_default=True)
@click.option("--url", metavar="PUBLIC", help="Where players reach it. Mail then carries links.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=1,
    metavar="N",
    help="Processes that answer requests. Several suit PostgreSQL.  [default: 1]",
)
@settings_option
@click.option(
    "--every",
    type=click.IntRange(min=1),
    default=30,
    metavar="SECONDS",
    help="How often the mailbox is read.  [default: 30]",
)
def serve(host: str, port: int, url: str | None, workers: int, every: int) -> None:
    """Serve the games to browsers, resolve the rounds that are due, and work the mailbox.

    \b
    Examples:
      supremacy serve
      supremacy serve --port 8080 --url https://supremacy.example.org
    """
    from datetime import timedelta

    from ledger.frontends.mail.account.settings import DEFAULT_FILE, Settings, load_settings
    from ledger.frontends.mail.beside_server import MailFollower
    from ledger.frontends.web import server
    from ledger.service.access import links

    if workers > 1 and sys.platform == "win32":
        raise click.UsageError("Several workers need Linux or macOS.")
    has_mail = bool(settings_file()) or DEFAULT_FILE.exists()
    settings = load_settings(settings_file()) if has_mail else Settings(cooling_off=timedelta())
    public_url = checked_server_url(given) if (given := url or settings.url) else ""
    listener = click.get_current_context().with_resource(server.listen(host, port))
    ledger, url = open_ledger(create=True), public_url or server.local_url(listener)
    links.record_server(ledger.store, url, public=bool(public_url))
    click.echo(f"Serving {ledger.store.name} at {server.local_url(listener)}. Ctrl+C stops it.")
    _show_organiser_link(ledger, url)
    if has_mail and not public_url:
        warn("with no --url, mail carries no links.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # The jobs then finish their run.
    running = server.Server(database(), url, settings.timing)
    follower = MailFollower(database(), settings, running.scheduler, every)
    with closing(follower), suppress(KeyboardInterrupt):
        running.run(listener, [_mail_job(follower)], workers)


def _show_organiser_link(ledger: Ledger, url: str) -> None:
    """Anywhere but on a terminal, the link would end in a log."""
    from ledger.service.access import links

    if sys.stdout.isatty():
        link = links.organiser_link(url, links.organiser_token(ledger.store))
        click.echo(f"Create games at {link}")
    else:
        click.echo("`supremacy links` prints the link at which games are created.")


def _mail_job(follower: MailFollower) -> Job:
    from ledger.frontends.web.server import Job
    from ledger.service.access.links import without_tokens

    shown: dict[str, float] = {}

    def run() -> None:
        """A fault that lasts is repeated once an hour."""
        if not (summary := follower.run()):
            return
        now = time.monotonic()
        faults = [fault for fault in summary.faults if now >= shown.get(fault, now)]
        shown.update(dict.fromkeys(faults, now + 3600))
        for message in (*summary.notes, *faults):
            click.echo(without_tokens(message), err=True)

    return Job("Working the mailbox", run, _MAIL_TICK)


@main.command()
@click.argument("game", required=False)
@click.option("--new", is_flag=True, help="Start afresh, though the last solo game is not over.")
@click.option("--power", default="usa", metavar="POWER", show_default=True, help="Yours.")
@click.option("--players", default=6, metavar="N", show_default=True, help="From 2 to 8.")
@click.option(
    "--level", type=click.Choice(["easy", "normal", "hard"]), default="normal", show_default=True
)
@click.option("--turns", default=12, metavar="N", show_default=True)
@click.option("--with", "expansions", metavar="SETS", help=WITH_HELP)
@rules_option
@click.option("--port", type=_PORT, metavar="N", help="Default: 8000, or else any that is free.")
@click.option("--no-browser", is_flag=True, help="Only print the link.")
def play(game: str | None, new: bool, port: int | None, no_browser: bool, **terms: Any) -> None:
    """Play against bots, in your browser. Run it again to go on with the same game.

    \b
    Examples:
      supremacy play
      supremacy play --new --power china --level hard
    """
    import threading
    import webbrowser

    from ledger.frontends.web import server
    from ledger.game.rulebook import edition_of
    from ledger.service.access import links
    from ledger.service.clock.timing import NO_WAITING
    from ledger.service.starting import solo
    from ledger.util.errors import LedgerError

    context = click.get_current_context()
    wants_new = new or any(
        context.get_parameter_source(name) is not ParameterSource.DEFAULT for name in terms
    )
    try:
        listener = server.listen(_LOOPBACK, links.DEFAULT_PORT if port is None else port)
    except LedgerError:
        if port is not None:
            raise
        listener = server.listen(_LOOPBACK, 0)
    context.with_resource(listener)
    ledger, url = open_ledger(create=True), server.local_url(listener)
    name = game or ("" if wants_new else solo.latest_solo_game(ledger))
    if not wants_new and ledger.store.has_game(name):
        name = ledger.store.find_game(name)
        opening = f"Going on with {name}; `supremacy play --new` starts another game."
    else:
        name = solo.start_solo_game(ledger, name, **terms)
        rules = edition_of(ledger.creation(name).rules).title
        opening = f"Started {name}, against {terms['level']} bots. It has {rules}."
    power = solo.only_person(ledger, name)
    link = links.game_link(url, name, power, links.token_for(ledger.store, name, power))
    click.echo(f"{opening}\nPlay at {link}\nCtrl+C stops the server. The game is kept.")
    if not no_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.Server(database(), url, NO_WAITING, only=name).run(listener)


@main.command("links")
@click.argument("game", required=False)
@click.option(
    "--replace",
    metavar="WHO",
    help="Void a link and make another: a power's, `master`, `spectator`, `invitation`, or with"
    " no GAME `organiser`.",
)
@click.option(
    "--public/--private",
    default=None,
    help="Let anyone watch the game with no link; or, as at first, only those who have one.",
)
@click.option("--url", metavar="PUBLIC", help="Default: where `serve` last ran.")
@json_option
def show_links(game: str | None, replace: str | None, public: bool | None, url: str | None) -> None:
    """Print each seat's private link; with no GAME, the link at which games are created.

    \b
    Examples:
      supremacy links
      supremacy links winter
      supremacy links winter --replace usa
    """
    from ledger.service.access import links
    from ledger.service.starting import link_lists

    if game is None and replace not in (None, "organiser"):
        raise click.UsageError("With no GAME, only `organiser` can be replaced.")
    if game is None and public is not None:
        raise click.UsageError("--public and --private need a GAME.")
    ledger = open_ledger()
    if not links.has_been_served(ledger.store):
        warn(
            f"no server has run on {ledger.store.name} yet, and these links work only"
            " with one that does. If yours has another store, name that with --db."
        )
    base = checked_server_url(url) if url else links.server_url(ledger.store)
    if game is None:
        token = links.organiser_token(ledger.store, replace=bool(replace))
        link = links.organiser_link(base, token)
        answer({"organiser": link, "token": token}, link)
        return
    found = link_lists.links_of(ledger, game, base, replace, public)
    if wants_json():
        print_json(found)
        return
    others = {"master": found.master, "invitation": found.invitation, "spectator": found.public}
    rows = found.links | {who: link for who, link in others.items() if link}
    rows |= {f"invitation to {power}": link for power, link in found.seat_invitations.items()}
    for who, link in rows.items():
        click.echo(f"{who:<{max(map(len, rows))}}  {link}")
    if found.is_public:
        click.echo("This game is public: anyone can watch it, with no link.")
