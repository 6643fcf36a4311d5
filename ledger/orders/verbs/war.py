"""The verbs of Stage 4."""

from ledger.game.accounts import NEUTRALS
from ledger.orders import forms, slots
from ledger.orders.cursor import Cursor, Fields, FormError
from ledger.orders.forms import Tactics, Volley
from ledger.orders.names import Vocabulary
from ledger.orders.parts import BATTLE, Part, clause, count, name, spell_kinds, spell_lot
from ledger.orders.patterns import Pattern
from ledger.orders.verbs.declaration import COUNT, RAIDS, Form, Lesson, Verb
from ledger.orders.verbs.missions import read_victim
from ledger.orders.words import OrderError

Sequel = tuple[tuple[str, ...], bool, Tactics]

_FOLLOW_UP = Pattern(Tactics, "", f"[with {{units}}] {BATTLE}")


def _read_by_airlift(line: Cursor) -> bool:
    """A plain `by air` after the reinforcements is the attack's own clause."""
    return line.peek(1) == "airlift" and bool(line.accept("by") and line.accept("airlift"))


def _read_sequel(line: Cursor) -> Sequel:
    """The clauses of an attack are read with the dogfight's own."""
    attacks = line.expect("bomb", "attack") == "attack"
    return () if attacks else line.names(slots.AIM), attacks, Tactics()


def _read_force(line: Cursor) -> Fields:
    follows = "attack" in line.words[: line.at]
    return {"ground_force" if follows else "units": line.lots()}


def _read_dogfight(line: Cursor) -> forms.Dogfight:
    clauses = {**_FOLLOW_UP.clauses, **_DOGFIGHT.clauses, "with": _read_force}
    target, fields = line.area(), line.clauses(clauses)
    _DOGFIGHT.require(fields)
    force, units = fields.pop("ground_force", ()), line.vocabulary.rules.units
    battle = {key: fields.pop(key) for key in fields.keys() - forms.Dogfight.__struct_fields__}
    # Clauses come in any sequence, so a lone `with N planes` is the dogfight's wherever it stands.
    if "units" not in fields and all(units[lot.kind].fixed_wing for lot in force):
        fields["units"] = force
    elif force:
        battle["units"] = force
    if battle and not fields.get("then_attack"):
        raise FormError(
            "Only the attack after a dogfight has a target, a card, a leader or 'occupy'."
        )
    fields["tactics"] = Tactics(**battle)
    return forms.Dogfight(target, **fields)


def _spell_sequel(sequel: Sequel, names: Vocabulary) -> str:
    aims, attacks, tactics = sequel
    if attacks:
        return "attack" + _FOLLOW_UP.spell(tactics, names)
    return f"bomb {spell_kinds(aims, names)}"


def _read_volleys(line: Cursor) -> tuple[Volley, ...]:
    volleys: list[Volley] = []
    while not volleys or line.more():
        missiles = line.lots(slots.MISSILE)
        line.expect("at")
        target = line.name(slots.AREA_OR_SPACE)
        volleys += [Volley(lot, target) for lot in missiles]
    return tuple(volleys)


def _spell_volleys(volleys: tuple[Volley, ...], names: Vocabulary) -> str:
    return ", ".join(f"{spell_lot(each.missiles, names)} at {each.area}" for each in volleys)


def _read_rival_satellite(line: Cursor) -> tuple[str, str, str]:
    rival, satellite, areas = read_victim(line, slots.SATELLITE)
    if areas and rival not in NEUTRALS:
        raise OrderError("A power's satellites are in no area. Leave out 'in ...'.")
    return rival, satellite, "".join(areas)


_ATTACK = Form(
    forms.Attack,
    4,
    "{target}",
    "from {origin} [with {units:3 armies}] [against {against}] [by air{by_air}]"
    + BATTLE
    + "[reinforce {reinforcements:1 army} from {reinforce_from}{reinforce_by_air}]"
    + "[times {times}] [until {until_lost} lost]",
    fitted=lambda o: o.reinforcements + (o.units if o.by_air else ()),
    reinforce_by_air=Part("", _read_by_airlift, lambda flies, _: " by airlift" * flies),
    times=count("the number of times", most=99),
    until_lost=Part("N", Cursor.number),
)
_DOGFIGHT = Form(
    forms.Dogfight,
    4,
    "{target}",
    "from {origin} [with {units:N planes}] [then {sequel}]",
    expansion="air-units",
    counts_as=RAIDS,
    sequel=Part(
        f"bomb KIND|COMPANY | then attack {_FOLLOW_UP.shown}",
        _read_sequel,
        _spell_sequel,
        ("then_bomb", "then_attack", "tactics"),
    ),
)
_BOMB = Form(
    forms.Bomb,
    4,
    "{target}",
    "from {origin} [with {units:N planes}] target {aims}",
    expansion="air-units",
    counts_as=RAIDS,
)
_LAUNCH = Form(
    forms.Launch,
    4,
    "{volleys} [remove {remove_first}]",
    outline="{missiles} at {area}",
    missiles=Part("N MISSILES", lambda line: line.lots(slots.MISSILE)),
    volleys=Part("N MISSILES at AREA[, N MISSILES at AREA]", _read_volleys, _spell_volleys),
)
_DUEL = Form(
    forms.Duel,
    4,
    "{satellite} against {victim}",
    victim=Part(
        "POWER SATELLITE",
        _read_rival_satellite,
        lambda victim, _: " ".join(victim[:2]) + clause("in", victim[2]),
        ("rival", "rival_satellite", "area"),
    ),
)
_ENVIROWAR = Form(
    forms.Envirowar,
    4,
    "{card} on {area}",
    "target {aim} [against {against}]",
    expansion="unconventional",
    card=name("CARD", slots.ENVIROWAR),
)

VERBS = [
    Verb(
        "attack Western Canada from Alaska times 2",
        "Fights for the area next door. Each roll costs a grain, an oil and a mineral.",
        [_ATTACK],
        topic="battle",
        synonyms="invade strike fight capture conquer take assault",
        telltale=" .* from ",
        wordings={"": "into|to", "with": "using"},
        own_examples=("attack {front[1]} from {front[0]}",),
        lesson=Lesson(
            step=4,
            title="Take ground",
            text="Land brings companies, and companies bring wealth. "
            "Each target shows your chance, so pick a fight that you can win.",
            action="Show my best attack",
            tip="If the chance is poor, close this and build up first.",
            seeks_best_odds=True,
        ),
    ),
    Verb(
        "dogfight Kola from Scandinavia",
        "Sets your planes on those in the next territory.",
        [_DOGFIGHT],
        reader=_read_dogfight,
    ),
    Verb(
        "bomb Kola from Scandinavia target company",
        "Raids a site or a company in the next territory, with planes.",
        [_BOMB],
        telltale=" .* from ",
    ),
    Verb(
        "launch 1 nuke at Kola",
        "Fires one salvo. Satellites may shoot it down, and its victims may reply.",
        [_LAUNCH],
        topic="missiles",
        synonyms="nuke fire",
        telltale=f"{COUNT}| .* (in|at) ",
        wordings={"": "with", "at": "on|into|against"},
    ),
    Verb(
        "duel l-star against ussr l-star",
        "Sets one satellite on another.",
        [_DUEL],
        usage=(_DUEL.shown, "SATELLITE against warlord|pirate SATELLITE in AREA"),
    ),
    Verb(
        "envirowar sun dust on Kola target armies",
        "Turns the weather on a neighbour.",
        [_ENVIROWAR],
    ),
]
