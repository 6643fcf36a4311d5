"""Commands for a player who is away."""

from __future__ import annotations

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.mail import tell_players
from ledger.frontends.cli.commands.players.seats import actor, key_option, power_option, sentence
from ledger.frontends.cli.options import answer, json_option, open_ledger, warn


@main.command()
@click.argument("game")
@click.argument("until", nargs=-1, required=True)
@power_option
@key_option
@click.option("--bot", is_flag=True, help="A bot plays the seat meanwhile.")
@click.option("--friend", metavar="'NAME [ADDRESS]'", help="This friend plays it meanwhile.")
@json_option
def away(
    game: str, until: tuple[str, ...], power: str, key: str | None, bot: bool, friend: str | None
) -> None:
    """Say that a player is away UNTIL a day. The game waits, unless a bot or a friend plays.

    \b
    Examples:
      supremacy away winter until the 14th --power usa
      supremacy away winter "3 Jan" --power usa --friend "Dee dee@example.org"
    """
    from msgspec.structs import asdict

    from ledger.service.access import links, seats
    from ledger.service.clock.absences import Plan, go_away
    from projections.panels.absences import friends_access, replaced_orders

    if bot and friend is not None:
        raise click.UsageError("Choose --bot or --friend, not both.")
    ledger = open_ledger()
    store, who = ledger.store, actor(ledger, game, power, key)
    game, before = who.game, ledger.current_state(who.game)
    plan = Plan(
        " ".join(until), "bot" if bot else "delay" if friend is None else "friend", friend or ""
    )
    begun = go_away(ledger, who, plan)
    told, access = [sentence(ledger, game, begun)], None
    if named := seats.friends_at(store, game, ledger.clock()).get(begun.power):
        link = links.game_link(links.server_url(store), game, begun.power, named.token)
        shown = link * links.has_been_served(store)
        told.append(friends_access(game, begun.power, before, named, shown))
        access = {"name": named.name, "link": link, "key": named.key}
    facts = {name: asdict(begun)[name] for name in ("power", "until", "cover", "days", "deadline")}
    answer(facts | {"friend": access}, "\n".join(told))
    warn(*replaced_orders(before, begun))
    tell_players(game)


@main.command()
@click.argument("game")
@power_option
@key_option
@json_option
def back(game: str, power: str, key: str | None) -> None:
    """End an absence early. One that runs its time ends by itself.

    \b
    Example:
      supremacy back winter --power usa
    """
    from ledger.service.clock.absences import come_back

    ledger = open_ledger()
    who = actor(ledger, game, power, key)
    ended = come_back(ledger, who)
    facts = {"power": ended.power, "refund": ended.refund, "deadline": ended.deadline}
    answer(facts, sentence(ledger, who.game, ended))
    tell_players(who.game)


@main.command()
@click.argument("game")
@click.argument("days", type=int, required=False)
@json_option
def allowance(game: str, days: int | None) -> None:
    """Show or set the DAYS, in all, for which the game waits for each player who is away.

    \b
    Example:
      supremacy allowance winter 21
    """
    from ledger.engine.absences import days_left
    from ledger.service.clock.absences import set_allowance
    from ledger.util.phrases import counted, listed

    ledger = open_ledger()
    if days is not None:
        set_allowance(ledger, game, days)
    view = ledger.state(game, viewer="public")
    left = {power: days_left(view, power) for power in view.people()}
    each = listed(f"{view.rules.name(power)} {left[power]}" for power in left)
    said = f"The allowance is {counted(view.terms.allowance, 'day')}. Days left: {each}."
    answer({"allowance": view.terms.allowance, "left": left}, said)
    if days is not None:
        tell_players(game)
