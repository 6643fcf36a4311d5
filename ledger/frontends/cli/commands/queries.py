"""Commands that say how a game stands, and change nothing in it."""

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    answer,
    as_option,
    at_option,
    database,
    json_option,
    open_reader,
    print_blocks,
    print_json,
    wants_json,
)


@main.command()
@json_option
def games() -> None:
    """List the games.

    \b
    Example:
      supremacy games --db club.db
    """
    from contextlib import suppress

    from ledger.util.errors import NotFound
    from projections.text.administration import games_blocks

    found, store = [], database()
    with suppress(NotFound):  # No store yet is no games yet.
        ledger = open_reader()
        found, store = [ledger.status(game) for game in ledger.games()], ledger.store.name
    answer(found, lambda: games_blocks(found, store))


@main.command()
@click.argument("game")
@json_option
def status(game: str) -> None:
    """Show what a game is waiting for, its deadline, and its disputes.

    \b
    Example:
      supremacy status winter
    """
    from msgspec.structs import asdict

    from ledger.service.office.deliveries import failures_in
    from ledger.service.reading.disputes import hearings
    from projections.disputes.listing import current, disputes_grid
    from projections.text.administration import (
        notices_grid,
        outbox_grid,
        status_blocks,
        unreachable_grid,
    )

    ledger = open_reader()
    found, unsent = ledger.status(game), ledger.unsent_mail(game)
    unreachable = failures_in(ledger.store, found.game)
    failing = [target for target in ledger.notified(found.game) if target.error]
    heard = hearings(ledger.store, found.game)
    if wants_json():
        disputes = [hearing._asdict() for hearing in heard]
        more = {"disputes": disputes, "unsent_mail": unsent, "unreachable": unreachable}
        print_json(asdict(found) | more | {"failing_notices": failing})
    else:
        rules = ledger.state(game).rules
        blocks = [*status_blocks(found, rules), disputes_grid(current(heard), rules)]
        print_blocks(
            [
                *blocks,
                outbox_grid(unsent),
                unreachable_grid(unreachable),
                notices_grid("Notices do not reach", failing),
            ]
        )


@main.command()
@click.argument("game")
@at_option
@as_option
@json_option
def show(game: str, at: str | None, viewer: str) -> None:
    """Show the position, now or at any past moment.

    \b
    Examples:
      supremacy show demo --at 3.4
      supremacy show winter --as usa --json
    """
    ledger = open_reader()
    if wants_json():
        print_json(ledger.position(game, at, viewer))
        return
    from projections.text.position_grids import moment, position_blocks

    view = ledger.state(game, at, viewer)
    print_blocks([f"{game} at {moment(view)}", *position_blocks(view)])


@main.command()
@click.argument("game")
@at_option
@as_option
@click.option("--posts", is_flag=True, help="List every change of post too.")
@json_option
def officers(game: str, at: str | None, viewer: str, posts: bool) -> None:
    """Show each officer's ratings, post and fate, with the battle behind each change.

    \b
    Example:
      supremacy officers demo --at 5
    """
    from projections.read_models.officers import career_blocks, careers

    ledger = open_reader()
    found = careers(ledger, game, at, viewer)
    answer(
        {"game": game, "officers": found},
        lambda: career_blocks(found, ledger.state(game, at, viewer), posts),
    )


@main.command()
@click.argument("game")
@at_option
@as_option
@json_option
def deals(game: str, at: str | None, viewer: str) -> None:
    """Show the trades and pacts that are offered, open, kept and broken, and what falls due.

    \b
    Example:
      supremacy deals winter --as usa
    """
    from projections.text.deals.history import game_deals
    from projections.text.deals.tables import deals_blocks

    ledger = open_reader()
    found = game_deals(ledger, game, at, viewer)
    answer(found, lambda: deals_blocks(found, ledger.state(game, at, viewer).rules))


@main.command()
@click.argument("game")
@at_option
@as_option
@json_option
def detente(game: str, at: str | None, viewer: str) -> None:
    """Show what each power would be worth at Détente, item by item and turn by turn.

    \b
    Example:
      supremacy detente demo --at 6
    """
    from projections.panels.result import amendment_of
    from projections.read_models.detente import valuation_blocks, valuations
    from projections.text.paragraphs import paragraph
    from projections.text.position_grids import pending_set_up

    ledger = open_reader()
    found = valuations(ledger, game, at, viewer)
    view = ledger.state(game, at)
    amendment = paragraph(amendment_of(view.public.ending, view.rules))
    answer(
        found, pending_set_up(view) or (lambda: [*valuation_blocks(found, view.rules), amendment])
    )
