"""Commands that teach the game, from the rules of one game or from a ruleset."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    WITH_HELP,
    answer,
    at_option,
    json_option,
    open_reader,
    print_blocks,
    print_json,
    rules_option,
    wants_json,
)

if TYPE_CHECKING:
    from ledger.game.ruleset import Ruleset
    from projections.text.grids import Block

_with_option = click.option("--with", "expansions", default="all", metavar="SETS", help=WITH_HELP)
_game_option = click.option("--game", help="Answer from this game's rules.")


def _ruleset(
    game: str | None, expansions: str, rules: str | None, at: str | None = None
) -> Ruleset:
    from ledger.game.rulebook import load_rules

    if game and (rules or expansions != "all"):
        raise click.UsageError("A game has its own rules: leave out --rules and --with.")
    if at and not game:
        raise click.UsageError("--at needs a game: supremacy rules GAME --at WHEN.")
    return open_reader().state(game, at, "public").rules if game else load_rules(expansions, rules)


def _is_game(name: str) -> bool:
    from ledger.util.errors import NotFound

    try:
        return bool(open_reader().store.find_game(name))
    except NotFound:
        return False


def _print(blocks: list[Block]) -> None:
    answer({"blocks": blocks}, lambda: blocks)


@main.command("help")
@click.argument("words", nargs=-1, metavar="[VERB|TOPIC]")
@_game_option
@_with_option
@rules_option
@json_option
def help_with_orders(
    words: tuple[str, ...], game: str | None, expansions: str, rules: str | None
) -> None:
    """Explain the orders, or one of them. For a command, use COMMAND --help.

    \b
    Examples:
      supremacy help
      supremacy help attack --game winter
    """
    from ledger.orders.verbs import VERBS
    from projections.text.teaching.answers import help_blocks

    root, asked = click.get_current_context().find_root(), " ".join(words)
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, asked)
    if command and asked not in (*VERBS, "costs", "rules", "orders"):
        click.echo(command.get_help(click.Context(command, root, asked)))
        return
    _print(help_blocks(_ruleset(game, expansions, rules), asked))


@main.command()
@click.argument("named", required=False, metavar="[GAME]")
@_game_option
@_with_option
@rules_option
@json_option
def costs(named: str | None, game: str | None, expansions: str, rules: str | None) -> None:
    """List what everything costs.

    \b
    Examples:
      supremacy costs winter
      supremacy costs --rules printed --with none
    """
    from projections.text.teaching.costs import cost_blocks

    _print(cost_blocks(_ruleset(named or game, expansions, rules)))


@main.command("rules")
@click.argument("words", nargs=-1, metavar="[GAME] [TOPIC]")
@_game_option
@at_option
@_with_option
@rules_option
@click.option(
    "--find",
    default="",
    metavar="TEXT",
    help="Only settings with this in their name; `board` lists the board.",
)
@json_option
def list_rules(
    words: tuple[str, ...],
    game: str | None,
    at: str | None,
    expansions: str,
    rules: str | None,
    find: str,
) -> None:
    """Explain a topic, or list the settings in force, each with its source and meaning.

    The topic `house` gives each setting that differs from the printed rules.

    \b
    These three topics are tables, and words after them pick out rows:
      rulings     how the referee reads the rule sheets where they are unclear
      coverage    the code and the test cases behind each rule of the sheets
      revisions   each correction of the rules, and what held before it

    \b
    Examples:
      supremacy rules winter battle
      supremacy rules market --rules printed
      supremacy rules --find helicopter
      supremacy rules rulings helicopter
      supremacy rules winter
    """
    from projections.text.rule_listing import in_force, rules_blocks
    from projections.text.teaching.answers import is_topic, topic_blocks

    if words and not game and (_is_game(words[0]) or not is_topic(words[0])):
        game, words = words[0], words[1:]
    ruleset = _ruleset(game, expansions, rules, at)
    if words:
        _print(topic_blocks(ruleset, " ".join(words)))
        return
    found = in_force(ruleset, find)
    answer([s._asdict() for s in found], lambda: rules_blocks(ruleset, found))


@main.command()
@click.argument("game")
@click.argument("power")
@click.option("--packet", is_flag=True, help="Print only the orders, ready for `orders`.")
@json_option
def suggest(game: str, power: str, packet: bool) -> None:
    """Suggest a turn from what POWER may see, with a reason for each line. It files nothing.

    \b
    Examples:
      supremacy suggest winter usa
      supremacy suggest winter usa --packet | supremacy orders winter - --power usa
    """
    from ledger.service.reading.moments import find_player
    from projections.text.teaching.suggestions import suggestion_for, suggestion_grid

    ledger = open_reader()
    view = ledger.state(game, viewer=power)
    lines = suggestion_for(view, find_player(view, power), ledger.history(game, viewer="public"))
    if wants_json():
        print_json([{"line": line.line, "reason": line.reason} for line in lines])
    elif packet:
        click.echo("\n".join(line.line for line in lines))
    else:
        print_blocks([suggestion_grid(lines)])
