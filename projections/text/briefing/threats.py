"""What could hurt a player in the round to come. It is all worked out from their own view."""

from collections import Counter
from collections.abc import Iterator

from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.rules.economy.upkeep import upkeep_due
from ledger.rules.forces.territory import strength
from ledger.rules.valuation import worth
from ledger.rules.war.interception import satellites
from ledger.rules.war.strategic import ready_missiles
from ledger.util.phrases import counted
from projections.text.briefing.item import Item, area_stake, some
from projections.text.sentences.words import Words

_LIKELIHOOD = 0.25
"""A threat may not be carried out, so it ranks below a loss of the same size."""


def threats(view: State, power: str) -> Iterator[Item]:
    public = view.public
    if public.ending or not view.is_playing(power):
        return
    yield from _upkeep(view, power)
    next_attacks = public.turn + (public.stage >= 4 and not public.round.asked)
    if view.rules.turn.first_attack <= next_attacks <= (view.terms.turn_limit or next_attacks):
        yield from _missiles(view, power)
        yield from _invasion(view, power)


def _upkeep(view: State, power: str) -> Iterator[Item]:
    due, cash = upkeep_due(view, power), view.cash(power)
    if view.public.turn and not view.public.stage and due > cash:
        text = f"salaries and interest come to {money(due)}, and you have only {money(cash)}"
        yield Item("threat", due + view.rules.market.start, text)


def _missiles(view: State, power: str) -> Iterator[Item]:
    """Each satellite fires once at a salvo, so their number is the most that they can stop."""
    words = Words(view.rules)
    salvos = {rival: ready_missiles(view, rival) for rival in view.rivals(power)}
    rival = max(salvos, key=salvos.__getitem__, default="")
    if not (salvo := salvos.get(rival, 0)):
        return
    held = {kind: view.stock(rival, kind) for kind in view.rules.weapon_kinds("missile")}
    kinds = [kind for kind in held if held[kind]]
    missiles = words.thing(kinds[0], salvo) if len(kinds) == 1 else counted(salvo, "missile")
    shield = Counter(satellites(view, power))
    defense = f"against your {words.things(shield)}" if shield else "and you have no satellite"
    text = f"{words.name(rival)} can fire {missiles} at once, {defense}"
    ranked = sorted(salvos, key=lambda other: -salvos[other])
    others = [other for other in ranked if other != rival and salvos[other] > shield.total()]
    if others:
        text += f". Others: {some([f'{words.name(other)} {salvos[other]}' for other in others])}"
    homes = [home for home in view.rules.board.homes(power) if view.holder(home) == power]
    exposed = min(1, max(0, salvo - shield.total()) / max(1, len(homes)))
    yield Item(
        "threat", _LIKELIHOOD * (exposed * worth(view, power) + view.rules.market.start), text
    )


def _invasion(view: State, power: str) -> Iterator[Item]:
    """The gravest place where a rival's force, next to the reader's land, outguns its garrison."""
    words, board = Words(view.rules), view.rules.board
    found = []
    for area in view.territories(power):
        own = strength(view, area, power)
        for origin in board.links(area):
            for rival in view.rivals_in(origin, power):
                troops = view.units(origin, rival, "army", "vehicle")
                theirs = strength(view, origin, rival)
                if view.is_playing(rival) and troops and theirs > own:
                    stake = _LIKELIHOOD * area_stake(view, power, area) * (1 - own / theirs)
                    found.append((stake, area, origin, rival, own, theirs))
    if found:
        stake, area, origin, rival, own, theirs = max(found)
        garrison = f"against your {own} in {area}" if own else f"beside your empty {area}"
        text = f"{words.name(rival)} has firepower {theirs} in {origin}, {garrison}"
        yield Item("threat", stake, text)
