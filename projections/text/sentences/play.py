"""The course of a turn: stages, orders, chance, decisions and endings."""

from ledger.game import events as ev
from ledger.game.ruleset import STAGE_NAMES, money
from ledger.game.state import Ending
from ledger.util.phrases import counted, listed, stopped
from projections.spelling import proper
from projections.text.sentences.administration import movements
from projections.text.sentences.subjects import ESCAPE
from projections.text.sentences.words import Words, rolled, sentence

_SOURCES = {"hidden": " in secret", "table": " at the table"}
_ELIMINATION_CAUSES = {
    "conquered": "its last home territory is conquered",
    "nuked": "its last home territory is destroyed",
    "bankrupt": "it cannot pay its interest",
    "overrun": "mutants have overrun its last home territory",
    "nuclear winter": "it has brought on the nuclear winter",
}
_ENDINGS = {
    "detente": "in Détente",
    "conquest": "in conquest",
    "nuclear winter": "in nuclear winter",
    "ruling": "by a ruling",
}


def _stage(stage: int) -> str:
    return f"Stage {stage} ({STAGE_NAMES[stage]})" if stage else "The set-up"


def _in(area: str) -> str:
    return f" in {area}" if area else ""


def _wins(ending: Ending, w: Words) -> str:
    return f"{w.names(ending.winners)} {'share the win' if len(ending.winners) > 1 else 'wins'}"


@sentence.register
def _stage_opened(e: ev.StageOpened, w: Words) -> str:
    return f"{_stage(e.stage)} opens."


@sentence.register
def _stage_closed(e: ev.StageClosed, w: Words) -> str:
    return f"{_stage(e.stage)} closes."


@sentence.register
def _turn_ended(e: ev.TurnEnded, w: Words) -> str:
    return f"Turn {e.turn} ends."


@sentence.register
def _bids_shown(e: ev.BidsShown, w: Words) -> str:
    if e.so_far:
        return f"{w.names(e.powers)} plays this stage."
    return f"{w.names(e.powers)} {'bid' if len(e.powers) > 1 else 'alone bids'} for this stage."


@sentence.register
def _order_of_play_set(e: ev.OrderOfPlaySet, w: Words) -> str:
    return f"Order of play: {', '.join(map(w.name, e.powers))}."


@sentence.register
def _order_begun(e: ev.OrderBegun, w: Words) -> str:
    return f"{w.name(e.power)}'s line {e.line} is taken up: {e.text}"


@sentence.register
def _order_lapsed(e: ev.OrderLapsed, w: Words) -> str:
    return stopped(f'{w.name(e.power)}\'s line {e.line}, "{e.text}", lapses: {proper(e.reason)}')


@sentence.register
def _order_judged(e: ev.OrderJudged, w: Words) -> str:
    return f"{w.name(e.power)}'s line {e.line} has {'succeeded' if e.succeeded else 'failed'}."


@sentence.register
def _choice_lapsed(e: ev.ChoiceLapsed, w: Words) -> str:
    return stopped(f"For {w.name(e.power)}, {e.what} lapses: {proper(e.reason)}")


@sentence.register
def _dice_rolled(e: ev.DiceRolled, w: Words) -> str:
    how = _SOURCES.get(e.source, "")
    roll = f"{w.name(e.roller)} rolls {rolled(e.dice)}{how} for {proper(e.purpose)}"
    if e.purpose != ESCAPE:
        return f"{roll}."
    needs = w.rules.services.saboteur_survives  # No later event tells how this roll came out.
    return f"{roll}, needing {needs}: {'safe' if sum(e.dice) >= needs else 'caught'}."


@sentence.register
def _card_drawn(e: ev.CardDrawn, w: Words) -> str:
    where = " at the table" if e.source == "table" else ""
    if e.deck in ("territory", "company"):
        return f"{w.name(e.drawer)} picks a {e.deck}{where or ' at random'}: {e.card}."
    deck = f"the {e.deck.capitalize()} deck"
    return f"{w.name(e.drawer)} draws from {deck}{where}: {proper(e.card)}."


@sentence.register
def _standing_order_set(e: ev.StandingOrderSet, w: Words) -> str:
    order = f'standing order for "{e.kind}"{_in(e.area)}'
    return f"{w.name(e.power)}'s {order} is now: {proper(e.value)}."


@sentence.register
def _question_asked(e: ev.QuestionAsked, w: Words) -> str:
    return f"The game stops to ask {w.name(e.power)}: {proper(e.prompt)}"


@sentence.register
def _decided(e: ev.Decided, w: Words) -> str:
    choice = f'{w.name(e.power)}\'s choice for "{e.kind}"{_in(e.area)}'
    if e.by == "default":
        return f"{choice} is the default."
    return f"{choice}, by {e.by}: {proper(e.value)}."


@sentence.register
def _holdings_changed(e: ev.HoldingsChanged, w: Words) -> str:
    return f"Seen to change hands: {movements(e, w)}."


@sentence.register
def _power_set_up(e: ev.PowerSetUp, w: Words) -> str:
    start = w.rules.start
    cash = sum(transfer.count for transfer in e.transfers if transfer.item == "cash")
    return (
        f"{w.name(e.power)} starts with {money(cash)}, {start.supplies} of each resource, "
        f"and {w.thing('army', start.armies)} in each of {listed(e.homes)}."
    )


@sentence.register
def _market_reset(e: ev.MarketReset, w: Words) -> str:
    if e.rule == "campaign.recovery":
        return f"The price of {listed(e.spaces)} recovers to {money(e.price)}."
    if len(e.spaces) == 1:
        return f"The price of {listed(e.spaces)} is set to {money(e.price)}."
    return f"The prices of {listed(e.spaces)} are set to {money(e.price)}."


@sentence.register
def _resigned(e: ev.Resigned, w: Words) -> str:
    return f"{w.name(e.power)} resigns. Its standing orders and the defaults play on."


@sentence.register
def _detente_voted(e: ev.DetenteVoted, w: Words) -> str:
    return f"{w.name(e.power)} votes for Détente."


@sentence.register
def _power_eliminated(e: ev.PowerEliminated, w: Words) -> list[str]:
    storage = f", and can store {e.extra_storage} more of everything"
    spoils = f"{w.name(e.conqueror)} takes its forces and stocks{storage * bool(e.extra_storage)}."
    return [
        f"{w.name(e.power)} is out of the game: {_ELIMINATION_CAUSES[e.how]}.",
        spoils if e.conqueror else "",
    ]


@sentence.register
def _spoils_taken(e: ev.SpoilsTaken, w: Words) -> str:
    spoils = listed(w.thing(transfer.item, transfer.count) for transfer in e.transfers)
    return f"{w.name(e.conqueror) or 'The bank'} takes from {w.name(e.power)}'s vaults: {spoils}."


def _final_worth(ending: Ending, w: Words) -> str:
    ranked = sorted(ending.worth.items(), key=lambda pair: -pair[1])
    return f"Final worth: {', '.join(f'{w.name(power)} {money(n)}' for power, n in ranked)}."


@sentence.register
def _game_ended(e: ev.GameEnded, w: Words) -> list[str]:
    return [
        f"The game ends {_ENDINGS[e.ending.how]}, and {_wins(e.ending, w)}.",
        _final_worth(e.ending, w),
    ]


@sentence.register
def _result_amended(e: ev.ResultAmended, w: Words) -> list[str]:
    first = e.ending.as_played
    return [
        f"The result is amended: {_wins(e.ending, w)}. {_final_worth(e.ending, w)}",
        f"As it was played: {_wins(first, w)}. {_final_worth(first, w)}",
    ]


@sentence.register
def _line_entered(e: ev.LineEntered, w: Words) -> str:
    return f"The table records: {e.text}"


@sentence.register
def _order_entered(e: ev.OrderEntered, w: Words) -> str:
    return f"{w.name(e.power)} gives an order at the table."


@sentence.register
def _tally_noted(e: ev.TallyNoted, w: Words) -> str:
    return "The referee notes what has been used in this stage."


@sentence.register
def _chance_shown(e: ev.ChanceShown, w: Words) -> str:
    shown = [f"{rolled(dice)} for {w.name(roller)}" for roller, dice in e.rolls]
    shown += [counted(e.cards, "card")] * bool(e.cards)
    return f"The recorder sees the program's luck before a line is stored: {listed(shown)}."


@sentence.register
def _card_revealed(e: ev.CardRevealed, w: Words) -> str:
    return f"{w.name(e.power)} turns out to hold {w.thing(e.card, 1)}."
