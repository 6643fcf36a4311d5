"""Movement, territory, conventional battles and raids."""

from collections import Counter

from ledger.game import events as ev
from ledger.util.phrases import counted, listed
from projections.text.sentences.battle import battle_note
from projections.text.sentences.words import Words, one, rolled, sentence

_MOVES = {
    "move": "moves {units} from {origin} to {target}",
    "occupy": "occupies {target} with {units} from {origin}",
    "reinforce": "reinforces {target} with {units} from {origin}",
    "help": "sends {units} from {origin} to put down the revolt in {target}",
    "return": "brings {units} back from {origin} to {target}",
}
_MODES: dict[ev.Mode, str] = {
    "land": "",
    "sea": ", at sea",
    "landing": ", in a landing",
    "bombardment": ", in a bombardment",
    "air strike": ", in an air strike",
    "airborne": ", in an airborne assault",
    "dogfight": ", in a dogfight",
}


def _place(holder: str, area: str, w: Words) -> str:
    return f"{w.name(holder)} in {area}" if holder else area


@sentence.register
def _units_moved(e: ev.UnitsMoved, w: Words) -> str:
    units = w.things(e.units) + f" carrying {w.things(e.cargo)}" * bool(e.cargo)
    move = _MOVES[e.purpose].format(units=units, origin=e.route[0], target=e.route[-1])
    via = f" via {listed(e.route[1:-1])}" if e.route[1:-1] else ""
    fuel = f", for {w.things(e.fuel)}" if any(e.fuel.values()) else ""
    return f"{w.name(e.power)} {move}{via}{fuel}."


@sentence.register
def _units_airlifted(e: ev.UnitsAirlifted, w: Words) -> str:
    route = f"from {e.origin} to {e.target}"
    return f"{w.name(e.power)} airlifts {w.things(e.units)} {route}, for {e.oil} oil."


@sentence.register
def _load_changed(e: ev.LoadChanged, w: Words) -> str:
    if not e.load:
        return f"{w.name(e.power)} no longer has loaded flyers in {e.area}."
    return f"{w.name(e.power)}'s loaded flyers and cargo in {e.area}: {w.things(e.load)}."


@sentence.register
def _cargo_lost(e: ev.CargoLost, w: Words) -> str:
    return f"{w.name(e.owner)} loses {w.things(e.units)} in {e.area}, with no carrier left."


@sentence.register
def _control_changed(e: ev.ControlChanged, w: Words) -> str:
    if not e.power:
        return f"{w.name(e.previous) or 'Its holder'} loses control of {e.area}."
    loser = f" from {w.name(e.previous)}" if e.previous not in ("", e.power) else ""
    return f"{w.name(e.power)} takes control of {e.area}{loser}."


@sentence.register
def _assets_seized(e: ev.AssetsSeized, w: Words) -> str:
    if not any(e.items.values()):
        return f"{w.name(e.power)} has no room for what it finds in {e.area}, which is lost."
    return f"{w.name(e.power)} seizes {w.things(e.items)} in {e.area}."


@sentence.register
def _companies_captured(e: ev.CompaniesCaptured, w: Words) -> str:
    companies = w.things(dict.fromkeys(e.companies, 1))
    return f"{w.name(e.power)} takes {companies} from {w.name(e.loser) or 'the deck'}."


@sentence.register
def _attack_declared(e: ev.AttackDeclared, w: Words) -> str:
    return (
        f"{w.name(e.power)} {'counter' * e.counterattack}attacks {_place(e.defender, e.target, w)} "
        f"from {e.origin} with {w.things(e.units)}{_MODES[e.mode]}."
    )


@sentence.register
def _supplies_spent(e: ev.SuppliesSpent, w: Words) -> str:
    return f"{w.name(e.power)} spends {w.things(e.supplies)} on the {e.purpose}."


@sentence.register
def _defender_resisted(e: ev.DefenderResisted, w: Words) -> str:
    dice = counted(w.rules.battle.resisting_dice, "die", "dice")
    return f"{w.name(e.power)} spends no supplies at {e.area}, and so resists with {dice}."


@sentence.register
def _shield_raised(e: ev.ShieldRaised, w: Words) -> str:
    return (
        f"{w.name(e.owner)} shields at {e.area} with {counted(e.count, 'vehicle')}, which the "
        f"enemy's points must destroy first. That saves {w.things(e.saved)}."
    )


sentence.register(ev.BattleFought, battle_note)


@sentence.register
def _vehicles_captured(e: ev.VehiclesCaptured, w: Words) -> str:
    return (
        f"{w.name(e.power)} captures {w.things(e.units)} in {e.area}, "
        f"which {w.name(e.loser)} had left with no oil and no escort."
    )


@sentence.register
def _paratroops_surrendered(e: ev.ParatroopsSurrendered, w: Words) -> str:
    return (
        f"{w.name(e.power)}'s airborne assault on {e.target} has failed, "
        f"and it loses the {w.things(e.units)} still there."
    )


@sentence.register
def _raid_flown(e: ev.RaidFlown, w: Words) -> str:
    return (
        f"{w.name(e.power)} sends {w.things(e.units)} from {e.origin} to bomb "
        f"{_place(e.defender, e.target, w)}, aiming at {listed(map(w.aim, Counter(e.aims)))}."
    )


@sentence.register
def _sams_fired(e: ev.SamsFired, w: Words) -> str:
    return (
        f"{w.name(e.power)}'s SAMs in {e.area} fire on {w.name(e.raider)}'s raid as it "
        f"{'leaves' if e.after_raid else 'arrives'}. Each needs {e.needs} or more, and they roll "
        f"{listed(map(str, e.dice))}: {w.things(e.lost)} shot down."
    )


@sentence.register
def _bomb_dropped(e: ev.BombDropped, w: Words) -> str:
    aim = f"{one(e.aim)} in {e.area}" if w.rules.is_piece(e.aim) else w.aim(e.aim)
    return (
        f"{w.name(e.power)} bombs {aim}. It needs {e.needs}, and rolls "
        f"{rolled([e.roll], {'tech': e.bonus})}: {'a hit' if e.hit else 'a miss'}."
    )
