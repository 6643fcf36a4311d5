"""The command that says where a game's notices go."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import answer, json_option, open_ledger

if TYPE_CHECKING:
    from ledger.service.commands import Ledger
    from ledger.service.office.notice_targets import Owner, Target


@main.command()
@click.argument("game")
@click.argument("url", required=False)
@click.option(
    "--power",
    metavar="POWER",
    help="For this seat's player, or for the game `master`. Default: for the group's channel.",
)
@click.option(
    "--remove", is_flag=True, help="Stop sending to this URL, or to the one with this id."
)
@click.option("--test", is_flag=True, help="Send a test now, and exit 1 if it fails.")
@json_option
def notify(game: str, url: str | None, power: str | None, remove: bool, test: bool) -> None:
    """Send a game's notices to an Apprise URL. With no URL, list where they go.

    `serve` and `mail run` send them, and need no mail server for that. A URL of - is read from
    standard input, which keeps it out of your shell's history.

    \b
    Examples:
      supremacy notify winter https://discord.com/api/webhooks/ID/TOKEN --test
      supremacy notify winter ntfy://TOPIC --power usa
      supremacy notify winter
    """
    from ledger.service.office import notice_targets
    from projections.text.administration import notices_grid

    if remove and (test or not url):
        raise click.UsageError("--remove takes a URL or an id, and no --test.")
    if url == "-":
        url = sys.stdin.readline().strip() or "-"
    ledger = open_ledger()
    store, owner = ledger.store, _owner(ledger, game, power)
    game, said = store.find_game(game), ""
    if url and remove:
        notice_targets.remove(store, _to_remove(ledger, game, owner, url, is_named=bool(power)))
        said = "Notices no longer go there."
    elif url or test:
        chosen = [_add(ledger, owner, url)] if url else notice_targets.pick(store, owner)
        said = "`supremacy serve` or `supremacy mail run` sends the notices."
        if test:
            _send_tests(ledger, chosen)
    listed = [each for each in ledger.notified(game) if not power or each.role == owner.role]
    grid = notices_grid(f"Where the notices of {game} go", listed)
    nowhere = "" if listed else f"Notices of {game} go nowhere."
    answer({"notices": listed}, lambda: [grid, said or nowhere])
    if test and any(each.error for each in listed if each.id in {one.id for one in chosen}):
        raise SystemExit(1)


def _owner(ledger: Ledger, game: str, power: str | None) -> Owner:
    from ledger.game.state import PUBLIC, REFEREE
    from ledger.service.access.links import MASTER
    from ledger.service.office.notice_targets import Owner
    from ledger.service.reading.moments import find_player

    if "://" in game:  # An unknown game's name is quoted, and this one is a credential.
        raise click.UsageError("Name the GAME before the URL.")
    game = ledger.store.find_game(game)
    if power is None or power.lower() in (MASTER, REFEREE):
        return Owner(game, PUBLIC if power is None else MASTER)
    power = find_player(ledger.store.state(game, 1), power)
    if power not in ledger.own_seats(game):
        raise click.ClickException(
            f"You play in {game}, and a seat's notices say who writes to it. So only the player"
            f" of {power} can choose where they go, on their page or by mail."
        )
    return Owner(game, power)


def _to_remove(ledger: Ledger, game: str, owner: Owner, which: str, is_named: bool) -> list[Target]:
    """An id needs no --power."""
    from ledger.service.office import notice_targets

    if not is_named and which in (each.id for each in ledger.notified(game)):
        return notice_targets.with_ids(ledger.store, [which])
    return notice_targets.pick(ledger.store, owner, which)


def _add(ledger: Ledger, owner: Owner, url: str) -> Target:
    from ledger.frontends.notices.queueing import subscribe
    from ledger.frontends.notices.urls import checked_url

    return subscribe(ledger, owner, checked_url(url, trusted=True))


def _send_tests(ledger: Ledger, targets: list[Target]) -> None:
    from ledger.frontends.notices.queueing import queue_test
    from ledger.frontends.notices.sending import Notifier
    from ledger.service.clock.timing import NO_WAITING

    for target in targets:
        queue_test(ledger, target)
    Notifier(ledger, NO_WAITING).finish([target.id for target in targets])
