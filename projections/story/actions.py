"""Actions: a sale, an attack or a salvo with all that follows from it, told in one clause."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.ruleset import Ruleset, money
from ledger.util.phrases import counted, listed
from projections.text.position_grids import how_eliminated
from projections.text.sentences.deals import terms_of
from projections.text.sentences.words import Words, one, printable

E = TypeVar("E", bound=ev.Event)

_OUTCOMES = (
    ev.PowerEliminated,
    ev.NukeDetonated,
    ev.NeutronBombDetonated,
    ev.SpaceBlasted,
    ev.BattleFought,
    ev.EarthquakeStruck,
    ev.DiseaseStruck,
    ev.RevoltFought,
    ev.SabotageAttempted,
    ev.CoupAttempted,
    ev.AssassinationAttempted,
    ev.SearchEnded,
    ev.ArmsSold,
)
"""The events that a reader should be sent to, the most telling first."""


def opens_action(event: ev.Event, current: Sequence[ev.Event]) -> bool:
    """Replies, and the moves and searches that end in a building, stay in the current action."""
    if not event.has(ev.Trait.OPENS_ACTION) or not event.turn:
        return False
    if not current:
        return True
    match event:
        case ev.TradeSettled():
            return not isinstance(current[-1], ev.DealMade)
        case ev.AttackDeclared():
            return not event.counterattack
        case ev.MissilesLaunched():
            return event.purpose == "attack"
        case ev.UnitsMoved():
            return event.purpose == "move"
        case ev.UnitsBuilt() | ev.WeaponsBuilt() | ev.UnitsAirlifted():
            return event.cause != current[0].seq
    return not isinstance(event, ev.PowerEliminated)


def closes_action(event: ev.Event) -> bool:
    """Détente and a ruled ending only reveal the result, so they belong to no action."""
    if isinstance(event, ev.GameEnded):
        return event.ending.how in ("detente", "ruling")
    return event.has(ev.Trait.ENDS_ACTION)


def action_key(event: ev.Event) -> tuple[object, ...]:
    """Actions that open with the same key are told as one.

    Such are the rolls of one attack, and building arms and selling them. So is all of a stage's
    trading at the market, where one power's sale mostly cancels another's.
    """
    if isinstance(
        event,
        ev.RulingMade | ev.MissionDeclared | ev.DealMade | ev.TradeSettled | ev.MutantsEmerged,
    ):
        return (event.seq,)
    if isinstance(event, ev.MarketTrade):
        return event.turn, event.stage, event.type
    kind = "arms" if event.has(ev.Trait.ARMING) else event.type
    return event.turn, event.stage, kind, getattr(event, "power", ""), getattr(event, "target", "")


def key_event(events: Sequence[ev.Event]) -> ev.Event:
    return next((found[-1] for kind in _OUTCOMES if (found := _all(events, kind))), events[0])


def clause(events: Sequence[ev.Event], words: Words) -> str:
    """In the past tense, with no full stop."""
    told = [] if isinstance(events[0], ev.PowerEliminated) else [_deed(events, words)]
    if betrayed := [words.name(breach.partner) for breach in _all(events, ev.PactBroken)]:
        told[0] += f", breaking its pact with {listed(dict.fromkeys(betrayed))}"
    for fall in _all(events, ev.PowerEliminated):
        how = how_eliminated(words.rules, fall.how, fall.conqueror)
        if told and fall.conqueror == getattr(events[0], "power", None):
            told.append(f"so conquered {words.name(fall.power)}")
        else:
            told.append(f"{words.name(fall.power)} went out, {how}")
    if any(end.ending.how == "nuclear winter" for end in _all(events, ev.GameEnded)):
        told.append("nuclear winter fell")
    return printable(", and ".join(told))


def fate(rules: Ruleset, fall: ev.PowerEliminated) -> str:
    return f"{how_eliminated(rules, fall.how, fall.conqueror)} in turn {fall.turn}"


def _all(events: Iterable[ev.Event], kind: type[E]) -> list[E]:
    return [event for event in events if isinstance(event, kind)]


def _total(counts: Iterable[Counts]) -> Counts:
    return sum(map(Counter, counts), Counter())


def _owner(words: Words, owner: str) -> str:
    return f"the {owner}s" if owner in NEUTRALS else words.name(owner)


def _deed(events: Sequence[ev.Event], words: Words) -> str:
    first = events[0]
    match first:
        case ev.FortunaTurned():
            return _fortuna(events, first, words)
        case ev.RulingMade():
            return f"the game master ruled to {first.action}"
        case ev.MutantsEmerged():
            return f"mutants overran {first.area}"
    tellers = (_dealing, _arms_dealing, _fighting, _mission, _building)
    deed = next(filter(None, (teller(events, words) for teller in tellers)), "moved its forces")
    taken = [change.area for change in _all(events, ev.ControlChanged) if change.power]
    if taken and isinstance(first, ev.UnitsMoved | ev.UnitsAirlifted):
        deed = f"marched into {listed(taken)}{_with_companies(events)}"
    return f"{words.name(getattr(first, 'power', ''))} {deed}"


def _with_companies(events: Sequence[ev.Event]) -> str:
    actor = getattr(events[0], "power", "")
    count = sum(len(e.companies) for e in _all(events, ev.CompaniesCaptured) if e.power == actor)
    return f" (with {counted(count, 'company', 'companies')})" if count else ""


def _dealing(events: Sequence[ev.Event], words: Words) -> str:
    first = events[0]
    match first:
        case ev.ResourceSold() | ev.ResourceBought():
            trades = [e for e in events if isinstance(e, ev.MarketTrade)]
            goods = words.things(_total({trade.resource: trade.count} for trade in trades))
            amount = money(sum(trade.count * trade.price for trade in trades))
            verb, way = ("sold", "down") if isinstance(first, ev.ResourceSold) else ("bought", "up")
            last = trades[-1]
            is_moved = last.new_price != first.price and len({t.resource for t in trades}) == 1
            moved = f", driving the price {way} to {money(last.new_price)}" if is_moved else ""
            return f"{verb} {goods} for {amount}{moved}"
        case ev.DealMade():
            return f"made a deal with {words.name(first.partner)} ({terms_of(first.agreed, words)})"
        case ev.TradeSettled():
            gave, got = words.things(first.gave), words.things(first.got)
            return f"gave {words.name(first.partner)} {gave} in return for {got}"
    return ""


def _arms_dealing(events: Sequence[ev.Event], words: Words) -> str:
    sales = _all(events, ev.ArmsSold)
    deals: Sequence[ev.ArmsSold | ev.ArmsBought] = sales or _all(events, ev.ArmsBought)
    if not deals or not events[0].has(ev.Trait.ARMING):
        return ""
    arms = words.things(_total(deal.items for deal in deals))
    others = listed(dict.fromkeys(f"{deal.neutral}s" for deal in deals))
    verb, way = ("sold", "to") if sales else ("bought", "from")
    return f"{verb} {arms} {way} {others} for {money(sum(deal.amount for deal in deals))}"


def _fighting(events: Sequence[ev.Event], words: Words) -> str:
    first = events[0]
    match first:
        case ev.AttackDeclared():
            return _attack(events, first, words)
        case ev.MissilesLaunched():
            return _salvo(events, first, words)
        case ev.RaidFlown():
            hits = sum(bomb.hit for bomb in _all(events, ev.BombDropped))
            return f"bombed {first.target}, with {counted(hits, 'hit')}"
        case ev.DuelDeclared():
            return (
                f"sent {one(first.satellite)} to duel with {words.name(first.target)}'s satellites"
            )
        case ev.EnvirowarDeclared():
            destroyed = _total(each.destroyed for each in _all(events, ev.EnvirowarStruck))
            return f"loosed {first.card} on {first.target}, hitting {words.things(destroyed)}"
    return ""


def _attack(events: Sequence[ev.Event], first: ev.AttackDeclared, words: Words) -> str:
    def losses(are_ours: bool) -> Iterator[Counts]:
        for battle in _all(events, ev.BattleFought):
            we_attack = battle.attacker.owner == first.power
            yield battle.attacker_losses if we_attack == are_ours else battle.defender_losses

    changes = [c for c in _all(events, ev.ControlChanged) if c.area == first.target]
    if changes and changes[-1].power == first.power:
        loser = changes[0].previous or first.defender
        deed = f"took {first.target}" + (f" from {_owner(words, loser)}" if loser else "")
        deed += _with_companies(events)
    else:
        deed = f"attacked {_owner(words, first.defender)} in" if first.defender else "attacked"
        deed += f" {first.target}"
    killed, lost = (sum(_total(losses(are_ours)).values()) for are_ours in (False, True))
    if killed or lost:
        deed += f", destroying {counted(killed, 'unit') if killed else 'nothing'}"
        deed += (
            f" and losing {lost if killed else counted(lost, 'unit')}" if lost else " without loss"
        )
    if any(salvo.purpose == "first strike" for salvo in _all(events, ev.MissilesLaunched)):
        deed += ", after drawing a missile strike"
    return deed


def _salvo(events: Sequence[ev.Event], first: ev.MissilesLaunched, words: Words) -> str:
    salvos = _all(events, ev.MissilesLaunched)
    shots = [shot for salvo in salvos if salvo.power == first.power for shot in salvo.shots]
    missiles = words.things(Counter(shot.missile for shot in shots))
    aimed = list(dict.fromkeys(shot.area for shot in shots))
    blasts = [e for e in events if isinstance(e, ev.Detonation)]
    hit = [blast.area for blast in blasts if blast.power == first.power]
    hit += [ev.SPACE for blast in _all(events, ev.SpaceBlasted) if blast.power == first.power]
    deed = f"hit {listed(dict.fromkeys(hit))} with a salvo of {missiles}"
    if not hit:
        deed = f"lost {missiles} to the defenses of {listed(aimed)}"
    elif len(shots) == 1:
        deed = f"hit {hit[0]} with {one(shots[0].missile)}"
    repliers = dict.fromkeys(salvo.power for salvo in salvos if salvo.power != first.power)
    return f"{deed}, and {words.names(repliers)} fired back" if repliers else deed


def _mission(events: Sequence[ev.Event], words: Words) -> str:
    first = events[0]
    if not isinstance(first, ev.MissionDeclared):
        return ""
    if first.aim == "coup":
        won = any(coup.gained for coup in _all(events, ev.CoupAttempted))
        return f"{'took' if won else 'failed to take'} {first.target} in a coup"
    victim = words.name(first.target)
    if destroyed := _total(each.destroyed for each in _all(events, ev.SabotageAttempted)):
        return f"sabotaged {victim}, hitting {words.things(destroyed)}"
    if _all(events, ev.OfficerKilled):
        return f"had {victim}'s officer {first.aim} assassinated"
    return f"sent {one(first.suit)} against {victim}"


def _building(events: Sequence[ev.Event], words: Words) -> str:
    built = _total(each.units for each in _all(events, ev.UnitsBuilt))
    built |= _total(each.weapons for each in _all(events, ev.WeaponsBuilt))
    first = events[0]
    if isinstance(first, ev.SearchBegun):
        searches = _all(events, ev.SearchEnded)
        spent = f"spent {money(sum(each.cost for each in searches))}" if searches else "went"
        if first.target in words.rules.weapons:
            return f"{spent} researching {words.plural(first.target)}" + (
                "" if built else ", in vain"
            )
        return f"{spent} prospecting for {first.target}"
    if isinstance(first, ev.TechRaised):
        return f"reached tech level {first.level}"
    return f"built {words.things(built)}" if built else ""


def _fortuna(events: Sequence[ev.Event], card: ev.FortunaTurned, words: Words) -> str:
    what = one(card.card) if card.card in ("earthquake", "revolt") else card.card
    for event in events:
        if isinstance(event, ev.Disaster):
            is_paid = isinstance(event, ev.EarthquakeStruck) and event.paid
            cost = money(getattr(event, "damage", 0)) if is_paid else words.things(event.lost)
            return f"{what} in {card.area} cost {words.name(event.power)} {cost}"
    return f"Fortuna turned up {what}"
