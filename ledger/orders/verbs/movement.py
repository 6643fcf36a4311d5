"""The verbs of Stage 5."""

from ledger.orders import forms
from ledger.orders.verbs.declaration import IN, LEGS, Form, Lesson, Verb

_ENDS = "from {origin} to {destination}"
_WAYS = {"from": "out", "to": "into|>", "via": "through"}
_MOVE = Form(
    forms.Move,
    5,
    "{units:1 navy}",
    "[carrying {cargo:2 armies}]" + _ENDS + "[via {via}] [stay loaded{stay_loaded}]",
    counts_as=LEGS,
    count=lambda o, _: 1 + len(o.via),
    work=lambda o: 5 * (1 + len(o.via)),
    fitted=lambda o: o.units + o.cargo,
)

VERBS = [
    Verb(
        "move 2 armies from Russia to Kola",
        "Goes by the cheapest open way. Entering an empty territory takes it.",
        [_MOVE],
        topic="movement",
        synonyms="march send sail go transfer drive",
        telltale=" .* from ",
        wordings=_WAYS,
        filler="my",
        own_examples=("move {one_army} from {march[0]} to {march[1]}",),
        lesson=Lesson(
            step=3,
            title="March",
            text="Tap a territory with your troops and choose Move. "
            "Take them from where you build, so that it is not left empty.",
            action="Show me where",
            tip="Tap one of the lit areas on the map.",
        ),
    ),
    Verb(
        "airlift 1 army from Western USA to Alaska",
        "Flies units any distance, for oil.",
        [
            Form(
                forms.Airlift,
                5,
                "{units:2 armies}",
                _ENDS,
                counts_as=LEGS,
                fitted=lambda o: o.units,
            )
        ],
        topic="movement",
        synonyms="fly",
        wordings=_WAYS,
        filler="my",
    ),
    Verb(
        "unload in Alaska",
        "Puts down what your flyers carry.",
        [Form(forms.Unload, 5, "in {area}")],
        wordings=IN,
    ),
    Verb(
        "clean Kola",
        "Pays to lift a neutron cloud.",
        [Form(forms.Clean, 5, "{area}", expansion="neutron")],
        telltale=r"( \w+){1,4}$",
        filler="up",
    ),
]
