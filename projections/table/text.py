"""The table, and what a line lacks, in a few words for a terminal."""

from ledger.game.ruleset import Ruleset, money
from ledger.orders.transcripts.script import Need
from ledger.util.phrases import counted
from projections.table.view import TableView
from projections.text.sentences.words import Words

_FEW_OPTIONS = 9


def _place(view: TableView) -> str:
    where = "in" if view.stage_is_open else "before"
    return f"turn {view.turn} of {view.turn_limit}, {where} Stage {view.stage}, {view.stage_name}"


def standing_lines(view: TableView) -> list[str]:
    if view.result:
        return [f"{view.game} is over. {view.result}"]
    prices = ", ".join(f"{each.resource} {money(each.price)}" for each in view.prices)
    go = next((f" {each.name}'s go." for each in view.powers if each.power == view.go), "")
    if not view.turn:
        return [f"{view.game} waits for its warlords' and pirates' dice. Start with `setup`."]
    lines = [f"{view.game}: {_place(view)}.{go}", f"Prices: {prices}."]
    if view.stage == 1:
        owed = (f"{each.name} {money(each.dues.total)}" for each in view.powers if each.dues)
        lines.append(f"Owed in Stage 1: {', '.join(owed)}.")
    return lines


def taken_back(text: str) -> str:
    return f"Taken back: {', then '.join(text.splitlines())}"


def question(need: Need, rules: Ruleset) -> str:
    """It ends where the answer is typed."""
    if len(need.throws) > 1:
        name = Words(rules).name
        each = (f"{name(t.roller)} rolls {counted(t.count, 'die', 'dice')}" for t in need.throws)
        asked = ", then ".join(each)
        return f"{asked[0].upper()}{asked[1:]}: "
    if need.throws:
        return f"{need.prompt}: "
    few = need.options if len(need.options) <= _FEW_OPTIONS and need.kind != "search" else ()
    hint = " | ".join([*few, *need.forms]) or "Tab lists them"
    if need.kind == "choice":
        return f"{rules.name(need.power)}: {need.prompt}\n  [{hint} | Enter for the usual] "
    return f"{need.prompt} [{hint}] "
