"""Commands that raise a dispute, look into it and settle it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.commands.mail import tell_players
from ledger.frontends.cli.options import (
    WITH_HELP,
    answer,
    as_option,
    ask_first,
    at_option,
    json_option,
    open_ledger,
    open_reader,
    print_blocks,
    print_json,
    reason_option,
    rules_option,
    wants_json,
    warn,
    yes_option,
)

if TYPE_CHECKING:
    from ledger.service.commands import Ledger
    from ledger.service.reading.queries import LedgerReader
    from ledger.service.rulings import Outcome
    from ledger.service.rulings.previews import Preview

_answers_option = click.option(
    "--answers",
    multiple=True,
    metavar="EVENT",
    help="A dispute, or an event for all its disputes.",
)

_reason_option = click.option(
    "--reason", help="Why. Every player reads it. Only --check needs none."
)
_check_option = click.option("--check", is_flag=True, help="Only show what it would change.")


def _event_number(written: str) -> int:
    number = written.lower().removeprefix("e")
    if not number.isdecimal() or len(number) > 9:
        raise ValueError("Name it as a report does: e812.")
    return int(number)


def _needed(reason: str | None) -> str:
    if reason is None:
        raise click.MissingParameter(param_type="option", param_hint="'--reason'")
    return reason


def _page_of(ledger: LedgerReader, game: str, dispute: int) -> str:
    from ledger.service.access import links

    page = links.dispute_page(links.server_url(ledger.store), game, dispute)
    return f"Its page: {page}" if links.has_been_served(ledger.store) else ""


def _print_effect(preview: Preview) -> None:
    from projections.disputes.effects import effect_blocks, effect_of

    effect = effect_of(preview)
    answer(effect, lambda: effect_blocks(effect))


def _print_ruling(ledger: Ledger, outcome: Outcome, next_step: str = "") -> None:
    warn(*outcome.warnings)
    if wants_json():
        print_json(outcome)
    elif outcome.proposal:
        click.echo(f"e{outcome.event}  Proposed: {outcome.action}.")
        click.echo(f"Nothing has changed yet. See the votes: supremacy status {outcome.game}")
    else:
        click.echo(f"e{outcome.event}  Ruled: {outcome.action}.")
        if outcome.player:
            click.echo(outcome.player)
        if outcome.key or next_step:
            click.echo(next_step or f"The new key is {outcome.key}")
        if outcome.seated:
            _print_inheritance(ledger, outcome.game, outcome.seated)
    if ledger.terms(outcome.game).host:
        tell_players(outcome.game)


def _print_inheritance(ledger: Ledger, game: str, power: str) -> None:
    from projections.text.terms import inherited_blocks

    inherited = inherited_blocks(ledger.state(game, viewer=power), power)
    if any(inherited):
        print_blocks(["For the new player alone:", *inherited])


@main.command()
@click.argument("game")
@click.argument("event", type=_event_number)
@click.argument("text")
@click.option("--power", required=True, metavar="POWER", help="Who disputes it.")
@click.option("--key", required=True, help="That player's key.")
def dispute(game: str, event: int, text: str, power: str, key: str) -> None:
    """Call on the game master about an event. That holds the round for up to two days.

    In a finished game it is an appeal, and a ruling on it can amend the result.

    \b
    Example:
      supremacy dispute winter e812 "Paid twice" --power usa --key tulip-harbor-lantern-acorn
    """
    ledger = open_ledger()
    player = ledger.authenticate(game, power, key)
    if player is None:
        raise click.ClickException("The game, the power or the key is wrong.")
    raised, is_new = ledger.raise_dispute(player, event, text)
    click.echo(f"The dispute of e{event} {'is' if is_new else 'was already'} on record.")
    click.echo(f"Its answer will be in: supremacy disputes {player.game} e{raised.seq}")
    if page := _page_of(ledger, player.game, raised.seq):
        click.echo(page)
    if is_new:
        tell_players(game)


@main.command()
@click.argument("game")
@click.argument("dispute", required=False, type=_event_number)
@as_option
@json_option
def disputes(game: str, dispute: int | None, viewer: str) -> None:
    """List a game's disputes, or show one: its order, dice, rules, votes and answer.

    \b
    Examples:
      supremacy disputes winter
      supremacy disputes winter e840 --as usa
    """
    from ledger.service.reading.disputes import hearings
    from projections.disputes.listing import disputes_grid
    from projections.disputes.record import dispute_record
    from projections.disputes.text import record_blocks

    ledger = open_reader()
    game = ledger.store.find_game(game)
    rules = ledger.state(game, viewer=viewer).rules
    if dispute is None:
        heard = hearings(ledger.store, game)
        listed = {"disputes": [hearing._asdict() for hearing in heard]}
        answer(listed, lambda: [disputes_grid(heard, rules) or f"{game} has no disputes."])
        return
    record = dispute_record(ledger, game, dispute, viewer)
    answer(record, lambda: [*record_blocks(record, rules), _page_of(ledger, game, record.seq)])


@main.command()
@click.argument("game")
@click.argument("subject", nargs=-1, required=True)
@at_option
@as_option
@json_option
def why(game: str, subject: tuple[str, ...], at: str | None, viewer: str) -> None:
    """Explain an event, from its order to its effects; or a figure, entry by entry.

    \b
    SUBJECT is one of:
      e812                            an event
      POWER worth                     its Détente valuation, item by item
      POWER cash|debt|windfalls|tech|cards|companies|territories
      POWER RESOURCE|WEAPON|UNIT
      OFFICER [offense|defense|post]
      AREA                            its forces and control
      RESOURCE price

    \b
    Examples:
      supremacy why demo e812
      supremacy why demo usa cash --at 5
      supremacy why demo china worth
      supremacy why winter W. Canada --as ussr
    """
    from projections.text.why import explain, explanation_blocks

    found = explain(open_reader(), game, subject, at, viewer)
    answer(found, lambda: explanation_blocks(found))


@main.command()
@click.argument("game")
@click.argument("others", nargs=-1, required=True, metavar="WHEN [WHEN] | OTHER")
@at_option
@as_option
@json_option
def diff(game: str, others: tuple[str, ...], at: str | None, viewer: str) -> None:
    """Compare two moments of a game, a moment with now, or two games.

    \b
    Examples:
      supremacy diff demo 4 5
      supremacy diff winter e811 e812 --as usa
      supremacy diff winter what-if --at 6
    """
    from projections.text.diff import compare, difference_blocks

    ledger = open_reader()
    found = compare(ledger, game, others, at, viewer)
    answer(found, lambda: difference_blocks(found, ledger.state(game).rules))


@main.command()
@click.argument("attacker", metavar="ATTACKER|ORDER")
@click.argument("defender", required=False)
@click.option("--game", help="Use this game's rules and position.")
@at_option
@as_option
@click.option("--with", "expansions", metavar="SETS", help=WITH_HELP)
@rules_option
@json_option
def odds(
    attacker: str,
    defender: str | None,
    game: str | None,
    at: str | None,
    viewer: str,
    expansions: str | None,
    rules: str | None,
) -> None:
    """Work out the chances of an attack, roll by roll and as a whole, or of a missile strike.

    Besides its units, a side may list `officer N`, `tech N`, `N l-stars`, a biowar or chemwar
    card, and `target KIND`. The attacker may add `times N` or `until N lost`, and the defender
    may be `resisting`.

    \b
    Examples:
      supremacy odds "3 armies, 1 helicopter" "2 armies"
      supremacy odds "4 armies, officer 3, nerve gas, target tanks" "1 tank, 2 armies, resisting"
      supremacy odds "6 armies, times 3" "3 armies"
      supremacy odds "3 nukes" "2 l-stars, 1 k-sat"
      supremacy odds "attack W. Canada from Alaska times 3" --game winter --as usa
      supremacy odds "launch 2 nukes at Russia" --game winter --as usa
    """
    from ledger.game.rulebook import load_rules
    from projections.text.odds import odds_json, odds_of, odds_tables

    if (expansions or rules) if game else (at or viewer != "referee"):
        raise click.UsageError("--at and --as go with --game; --with and --rules go without it.")
    view = open_reader().state(game, at, viewer) if game else None
    ruleset = view.rules if view else load_rules(expansions or "all", rules)
    text = attacker if defender is None else f"{attacker} against {defender}"
    found = odds_of(ruleset, text, view, viewer)
    answer(odds_json(found), lambda: odds_tables(found, ruleset))


def _ruling_word(word: str) -> str:
    """A negative amount may stand among the words, so unknown options come here too."""
    if word.startswith("-") and word.lstrip("-")[:1].isalpha():
        known = [o for p in click.get_current_context().command.params for o in p.opts]
        raise click.NoSuchOption(word.partition("=")[0], possibilities=known)
    return word


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("game", type=_ruling_word)
@click.argument("ruling", nargs=-1, required=True, type=_ruling_word)
@_reason_option
@_answers_option
@_check_option
@yes_option
@json_option
def rule(
    game: str,
    ruling: tuple[str, ...],
    reason: str | None,
    answers: tuple[str, ...],
    check: bool,
    yes: bool,
) -> None:
    """Correct a game in the open, with a reason. If you play in it, the others vote on this.

    \b
    RULING is one of:
      give OWNER THINGS [in AREA]       from the bank; OWNER is a power, warlord or pirate
      take OWNER THINGS [in AREA]       back to the bank
      count OWNER THINGS [in AREA]      set them to these numbers, whatever the books said
      price RESOURCE PRICE              move the market's marker
      control POWER|nobody in AREA      who controls an empty territory
      officer NAME [offense N] [defense N] [post AREA] [dead|restored]
      fortuna CARD [in AREA]            it opens the next Stage 1
      set KEY=VALUE... | FILE           change the rules from now on
      replace POWER WHO|bot|person      a name, an address or both; the old key stops working
      relink POWER                      invite back a player who has lost their link
      end                               score the game as it stands
      dismiss                           answer a dispute and change nothing
      result [winner POWERS|nobody] [worth POWER MONEY, ...]
                                        amend the result of a finished game

    \b
    Examples:
      supremacy rule winter give usa 500 cash, 2 oil --answers e812 --reason "Paid twice"
      supremacy rule winter take ussr 2 armies, 1 disabled tank in Siberia --reason "Typo"
      supremacy rule winter give usa spy 2, Alaska oil, 1 tech --reason "Left out"
      supremacy rule winter set units.tank.price=300 --check
      supremacy rule winter replace ussr bot --reason "Silent for three turns"
      supremacy rule winter result winner usa --answers e812 --reason "A sale was misread"
    """
    from ledger.service import rulings
    from ledger.service.rulings.actions import read_words
    from projections.text.sentences import consequences

    if check:
        _print_effect(rulings.preview_ruling(open_reader(), game, ruling, answers))
        return
    reason, ledger, words = _needed(reason), open_ledger(), read_words(ruling)
    ask_first(consequences.of_ruling(words), yes=yes)
    outcome = rulings.rule(ledger, game, words, reason, answers)
    step = ""
    if words[0] == "relink" or (words[-1].lower() == "person" and ledger.terms(game).host):
        step = f"`supremacy links {outcome.game}` prints the invitation to pass on."
    _print_ruling(ledger, outcome, step)


@main.command()
@click.argument("game")
@click.option("--to", required=True, metavar="ROUND", help="5, 5.4 or the event that opened it.")
@click.option(
    "--reopen/--rerun",
    help="Take new packets, with new dice; or (the default) keep the packets and the dice.",
)
@_reason_option
@_answers_option
@_check_option
@json_option
def rewind(
    game: str, to: str, reopen: bool, reason: str | None, answers: tuple[str, ...], check: bool
) -> None:
    """Take a game back to the start of a round. What is voided stays readable.

    \b
    Examples:
      supremacy rewind winter --to 5 --answers e812 --reason "Tanks had the wrong firepower"
      supremacy rewind winter --to 5 --reopen --reason "A packet was lost in the mail"
    """
    from ledger.service import rulings

    if check:
        _print_effect(rulings.preview_rewind(open_reader(), game, to, answers, reopen=reopen))
        return
    reason, ledger = _needed(reason), open_ledger()
    outcome = rulings.rewind(ledger, game, to, reason, answers, reopen=reopen)
    step = "Earlier packets stand until replaced" if reopen else "Make any correction with `rule`"
    step += f". `supremacy advance {outcome.game}` plays the round."
    if ledger.terms(outcome.game).pace == "action":
        step = f"`supremacy record {outcome.game}` goes on from there."
    _print_ruling(ledger, outcome, step)


@main.command()
@click.argument("game")
@click.argument("new")
@click.option("--at", metavar="ROUND", help="The start of 5, 5.4 or e812. Default: the open round.")
@click.option("--bots", metavar="POWERS", help="With commas, all or none. Default: as in GAME.")
@click.option("--turns", type=int, help="The turn limit. Default: as in GAME.")
@click.option("--dice", type=click.Choice(["sealed", "table"]), help="Default: as in GAME.")
@json_option
def fork(game: str, new: str, at: str | None, bots: str | None, **terms: Any) -> None:
    """Start a what-if game from a round of another, with fresh dice and no mail.

    \b
    Examples:
      supremacy fork winter what-if --at 5
      supremacy fork demo overtime --bots all --turns 20
    """
    from ledger.service import rulings

    seated = None if bots is None else bots.split(",")
    made = rulings.fork(open_ledger(), game, new, at, bots=seated, **terms)
    warn(*made.warnings)
    said = f"{new} branches from {made.parent}, at turn {made.turn}, Stage {made.stage}."
    answer(made, f"{said}\nSee whom it waits for: supremacy status {new}")


@main.command()
@click.argument("game")
@reason_option
@yes_option
@json_option
def unseal(game: str, reason: str, yes: bool) -> None:
    """Open a --play-as game's secrets to you, and tell the players.

    It cannot be undone. Rulings still need the other players' votes.

    \b
    Example:
      supremacy unseal club --reason "To settle the dispute over e812"
    """
    from projections.text.sentences.consequences import UNSEALING

    ledger = open_ledger()
    ask_first(UNSEALING if ledger.confined_to(game) else "", yes=yes)
    status = ledger.unseal(game, reason)
    said = f"e{status.events}  {status.game} is unsealed: you now see every power's secrets."
    answer(status, said)
    tell_players(game)
