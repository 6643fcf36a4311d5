"""Fortuna: the card that opens Stage 1."""

from collections import Counter
from collections.abc import Collection
from statistics import fmean

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, Transfers, at, minus, move, pay, plus
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import REFEREE, State
from ledger.rules.chances import FACES
from ledger.rules.decks import one_by_one
from ledger.rules.forces import cargo
from ledger.rules.forces.movement import relocate, send
from ledger.rules.forces.territory import strength
from ledger.rules.table import Table
from ledger.rules.war.combat import totals_of, value_of
from ledger.rules.war.engagement import show_antidote

CALM = "calm year"
UNTURNED = "fortuna unturned"
"""In the tally of a Stage 1 that a table opened without naming its card."""


def full_deck(state: State) -> Counter[str]:
    deck = Counter(state.rules.fortuna.deck)
    if not state.rules.uses("warlords"):
        del deck["revolt"]
    return deck


def unturned_cards(state: State) -> Counts:
    """Empty once every card has been turned. The full deck is then shuffled again."""
    return minus(full_deck(state), Counter(state.public.fortuna_discards))


def exposed(state: State, card: str) -> list[str]:
    """The territories that a card can strike."""
    board, playing, forces = state.rules.board, state.playing(), state.public.forces
    return [
        area
        for area in sorted(forces.keys() & board.territories)
        if not forces[area].keys().isdisjoint(playing)
        and (holder := next(iter(state.occupants(area)), "")) in playing
        and not (card == "revolt" and board.areas[area].home == holder)
    ]


def turn_card(table: Table) -> None:
    state = table.state
    if state.public.fortuna_entered:
        card, area = state.public.fortuna_entered
        area = area if area in exposed(state, card) else ""
        turned = ev.FortunaTurned(card, area, entered=True)
    elif table.rules.uses("fortuna") and table.turn >= table.rules.fortuna.first_turn:
        left = unturned_cards(state)
        cards = one_by_one(left or full_deck(state))
        if table.script and table.hidden_from_recorder:
            table.tally[UNTURNED,] = not table.script.turns_fortuna(cards)
            if table.tally[UNTURNED,]:
                return
        drawn = table.draw(REFEREE, "fortuna", cards)
        if drawn is None:
            return
        areas = [] if drawn == CALM else exposed(state, drawn)
        card, area = drawn, table.draw(REFEREE, "territory", areas) or ""
        turned = ev.FortunaTurned(card, area, reshuffled=not left)
    else:
        return
    outer, table.cause = table.cause, table.emit(turned, "fortuna.deck").seq
    if area and card == "earthquake":
        _earthquake(table, state.holder(area), area)
    elif area and card == "revolt":
        _revolt(table, state.holder(area), area)
    elif area and card != CALM:
        _disease(table, state.holder(area), area, card)
    table.cause = outer


def mean_damage(state: State, card: str, power: str, area: str) -> float:
    """What a card costs a power in an area, with the default choices, no antidote and no help."""
    rules, units = state.rules, state.units(area, power)
    disabled = state.balance(at(area, power, "disabled"))
    if card == "earthquake":
        value = value_of(rules, plus(units, disabled))
        return fmean(min(value, _earthquake_damage(rules, die)) for die in FACES)
    if card == "revolt":
        totals, firepower = totals_of(rules.fortuna.revolt_dice), strength(state, area, power)
        succeeds = fmean([_revolt_succeeds(n, firepower) for n in totals], list(totals.values()))
        return succeeds * value_of(rules, plus(state.pieces(area, power), disabled))
    rate = rules.fortuna.diseases[card]
    return fmean(disease_damage(rules, *_victims(rules, units, die // rate)) for die in FACES)


def _earthquake_damage(rules: Ruleset, die: int) -> int:
    return die * rules.fortuna.earthquake_per_pip


def _revolt_succeeds(total: int, firepower: int) -> bool:
    return total > firepower


def _earthquake(table: Table, power: str, area: str) -> None:
    state = table.state
    die = table.die(REFEREE, "the earthquake")
    damage = _earthquake_damage(table.rules, die)
    active, disabled = state.units(area, power), dict(state.balance(at(area, power, "disabled")))
    units = plus(active, disabled)
    situation = f"An earthquake in {area} does {money(damage)} of damage. Pay, or lose the units?"
    choice = table.decide(power, "earthquake", area, situation)
    if choice.word == "pay":
        most = damage if choice.amount is None else choice.amount
    else:
        most = -1 if choice.word == "refuse" else value_of(table.rules, units)
    paid = damage <= min(most, state.cash(power))
    transfers = move(active, at(area, power), BANK)
    transfers += move(disabled, at(area, power, "disabled"), BANK)
    event = ev.EarthquakeStruck(
        power,
        area,
        die,
        damage,
        paid,
        {} if paid else units,
        transfers=pay(power, damage) if paid else transfers,
    )
    table.emit(event, "fortuna.earthquake")
    cargo.settle(table, area, power)


def _disease(table: Table, power: str, area: str, disease: str) -> None:
    state, rules = table.state, table.rules
    if show_antidote(table, power, area, disease):
        return
    rate, die = rules.fortuna.diseases[disease], table.die(REFEREE, disease)
    there = state.units(area, power)
    lost, disabled = _victims(rules, there, die // rate)
    spare = die // rate - sum(lost.values())
    if spare and sum(rules.units[kind].disease == "disabled" for kind in there) > 1:
        situation = f"{disease.capitalize()} disables {spare} in {area}. Which kind first?"
        first = table.decide(power, "disable", area, situation).names
        lost, disabled = _victims(rules, there, die // rate, first)
    if disabled:
        cargo.unload(table, area, power)
    transfers = move(lost, at(area, power), BANK)
    transfers += move(disabled, at(area, power), at(area, power, "disabled"))
    event = ev.DiseaseStruck(power, area, disease, die, rate, lost, disabled, transfers=transfers)
    table.emit(event, "fortuna.disease")
    cargo.settle(table, area, power)


def _victims(
    rules: Ruleset, there: Counts, count: int, first: Collection[str] = ()
) -> tuple[Counts, Counts]:
    """The units that a disease kills, and those that it then disables, by default the cheapest."""
    lost = _take({k: n for k, n in there.items() if rules.units[k].disease == "dies"}, count)
    kinds = [kind for kind in there if rules.units[kind].disease == "disabled"]
    kinds.sort(key=lambda kind: (kind not in first, rules.units[kind].price))
    return lost, _take({kind: there[kind] for kind in kinds}, count - sum(lost.values()))


def disease_damage(rules: Ruleset, lost: Counts, disabled: Counts) -> int:
    return value_of(rules, lost) + sum(rules.units[kind].repair * n for kind, n in disabled.items())


def _take(units: Counts, count: int) -> Counts:
    return dict(Counter(list(Counter(units).elements())[:count]))


def _revolt(table: Table, power: str, area: str) -> None:
    state, rule = table.state, "fortuna.revolt"
    garrison = state.pieces(area, power)
    choice = table.decide(power, "revolt", area, f"{area} rises against you. Send help?")
    if choice.lots:
        send(table, power, choice.lots, choice.areas[0], area, choice.word == "air", "help")
    firepower = strength(state, area, power)
    dice = table.roll(REFEREE, table.rules.fortuna.revolt_dice, f"the revolt in {area}")
    if not _revolt_succeeds(sum(dice), firepower):
        table.emit(ev.RevoltFought(power, area, dice, firepower, False, {}), rule)
        return
    cargo.unload(table, area, power)
    disabled = dict(state.balance(at(area, power, "disabled")))
    transfers: Transfers = move(garrison, at(area, power), at(area, "warlord"))
    transfers += move(disabled, at(area, power, "disabled"), at(area, "warlord", "disabled"))
    helpers, lost = minus(state.pieces(area, power), garrison), plus(garrison, disabled)
    table.emit(ev.RevoltFought(power, area, dice, firepower, True, lost, transfers=transfers), rule)
    if helpers:
        relocate(table, power, helpers, (area, choice.areas[0]), {}, {}, "return")
    table.emit(ev.ControlChanged(area, "", power), rule)
