"""The commands with which the organiser looks after a club's people."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    answer,
    ask_first,
    json_option,
    open_reader,
    warn,
    yes_option,
)
from ledger.util.server_url import checked_server_url

if TYPE_CHECKING:
    from ledger.service.people.directory import Person

_GAMES_SHOWN = 5
_UNCONFIRMED = (
    "Unconfirmed: they came through a lobby or an import. `--player usa=NAME#NUMBER` seats one."
)
_UNNAMED = "Records show no address, so give each Player a name: `people rename ADDRESS NAME`."


def _find(who: str) -> Person:
    from ledger.service.people.choosing import find

    return find(open_reader().store, who)


@main.group(invoke_without_command=True)
@json_option
def people() -> None:
    """List the people who play here, or look after one of them.

    WHO is a name or an address. Where two share it, add the number from the list: Dee#3.

    \b
    Examples:
      supremacy people
      supremacy people link Dee
    """
    if click.get_current_context().invoked_subcommand:
        return
    from ledger.service.club.roster import members
    from ledger.service.people.directory import title_of
    from projections.text.grids import Grid

    found = members(open_reader().store)
    rows = [
        [each.handle, each.address, _some(each.games), "" if each.confirmed else "unconfirmed"]
        for each in found
    ]
    notes = {
        _UNCONFIRMED: any(not each.confirmed for each in found),
        _UNNAMED: any(each.name == title_of(each.id, "") for each in found),
    }
    grid = Grid(
        "", ["Person", "Address", "Games", ""], rows, note=" ".join(filter(notes.get, notes))
    )
    answer({"people": found}, (lambda: [grid]) if found else "Nobody has been named in a game yet.")


def _some(games: list[str]) -> str:
    more = len(games) - _GAMES_SHOWN
    return ", ".join(games[:_GAMES_SHOWN]) + f" and {more} more" * (more > 0)


@people.command("link")
@click.argument("who")
@click.option("--replace", is_flag=True, help="Void it, and the links of the seats that it opens.")
@click.option("--url", metavar="PUBLIC", help="Default: where `serve` last ran.")
@json_option
def person_link(who: str, replace: bool, url: str | None) -> None:
    """Print a person's private link, which lists and opens their games.

    \b
    Example:
      supremacy people link Dee --replace
    """
    from ledger.service.access.links import server_url
    from ledger.service.club import roster
    from ledger.service.people import directory

    ledger = open_reader()
    base = checked_server_url(url) if url else server_url(ledger.store)
    person = roster.hand_out_link(ledger, _find(who), replace=replace)
    link = directory.person_link(base, person)
    answer({"name": person.title, "link": link, "token": person.token}, link)
    if note := roster.link_note(ledger, person):
        warn(note)


@people.command()
@click.argument("who")
@click.argument("name")
def rename(who: str, name: str) -> None:
    """Give a person another name, in every game and record.

    \b
    Example:
      supremacy people rename dee@example.org Dee
    """
    from ledger.service.club import roster

    person = _find(who)
    click.echo(f"{person.handle} is now {roster.rename(open_reader().store, person, name).handle}.")


@people.command()
@click.argument("who")
@click.argument("into")
@yes_option
def merge(who: str, into: str, yes: bool) -> None:
    """Make two people one. INTO keeps their name and link, and gets WHO's seats and record.

    \b
    Example:
      supremacy people merge 'Dee#7' 'Dee#3'
    """
    from ledger.service.club import roster

    other, kept = _find(who), _find(into)
    ask_first(f"{kept.handle} gets the seats and the record of {other.handle}, for good.", yes=yes)
    kept = roster.merge(open_reader().store, other, kept)
    click.echo(f"{other.handle} is now part of {kept.handle}, whose link alone works.")


@people.command()
@click.argument("who")
@yes_option
def forget(who: str, yes: bool) -> None:
    """Erase a person's name, address and link. Their games stay, and still pass the audit.

    \b
    Example:
      supremacy people forget Dee
    """
    from ledger.service.club import forgetting

    person = _find(who)
    ask_first(f"The name and address of {person.handle} are erased for good.", yes=yes)
    left = forgetting.forget(open_reader(), person, by_organiser=True)
    click.echo(f"{person.handle} is forgotten, and the records now say {left.title}.")
    click.echo("Backups, exports and whatever was written in a game's events are unchanged.")


@people.command()
@click.argument("game")
@click.argument("power")
@click.argument("who")
def seat(game: str, power: str, who: str) -> None:
    """Say whose a seat is, if it has no name or went to the wrong namesake.

    Its key, link and address stay. For a change of player, use `rule GAME replace`.

    \b
    Example:
      supremacy people seat winter usa Dee
    """
    from ledger.service.club import roster

    click.echo(roster.name_seat(open_reader(), game, power, who))
