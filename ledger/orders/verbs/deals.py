"""Trades, pacts and the answers to them, and the forms for arms deals with neutrals."""

import re
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from ledger.orders import forms, slots
from ledger.orders.cursor import Cursor
from ledger.orders.forms import Lot, Thing
from ledger.orders.names import Vocabulary
from ledger.orders.parts import MONEY, Part, clause, nothing, several
from ledger.orders.slots import Slot
from ledger.orders.verbs.declaration import COUNT, TRADES, Form, Verb
from ledger.orders.words import OrderError

_NEUTRALS = frozenset({"warlord", "warlords", "pirate", "pirates"})
_THING_SORTS: dict[str, Any] = {
    "resource": "resource",
    "unit": "unit",
    "missile": "weapon",
    "satellite": "weapon",
    "officer": "prisoner",
    "company": "company",
    "area": "territory",
    **dict.fromkeys(slots.CARD_SORTS, "card"),
}
_UNCOUNTED = ("card", "prisoner", "company", "territory")
_DEAL_NUMBER = re.compile(r"e?([0-9]{1,9})")


def _read_goods(line: Cursor, slot: Slot) -> Thing:
    count = line.number() if line.at_number() else None
    name = line.entry(slot)
    sort = _THING_SORTS[name.sort]
    if sort not in _UNCOUNTED and count is None:
        raise OrderError(f"Say how many, as in '1 {name.value}'.")
    if sort in _UNCOUNTED and count not in (None, 1):
        raise OrderError(f"A {sort} takes no count. Name each one by itself.")
    return Thing(sort, name.value, count or 1)


def _spell_goods(thing: Thing, names: Vocabulary) -> str:
    if thing.sort in _UNCOUNTED:
        return thing.name
    if thing.sort == "cash":
        return str(thing.count)
    return "up to " * thing.up_to + names.rules.count(thing.name, thing.count)


def _spell_route(thing: Thing) -> str:
    return clause("from", thing.origin) + clause("to", thing.destination)


def arms_deal(kind: type[forms.Order], his_end: str, own_end: str, own_field: str) -> Form:
    def read(line: Cursor) -> tuple[Thing, str, str]:
        up_to = line.up_to()
        thing = _read_goods(line, slots.ARMS)
        if up_to and thing.sort == "card":
            raise OrderError("A card takes no count. Leave out 'up to'.")
        line.expect(his_end)
        line.accept("the")
        neutral = line.accept("warlords", "pirates")[:-1] or line.expect("warlord", "pirate")
        line.accept("in", "of")
        area = line.area()
        return replace(thing, up_to=up_to, **{own_field: line.area_if(own_end)}), neutral, area

    def spell(deal: tuple[Thing, str, str], names: Vocabulary) -> str:
        thing, neutral, area = deal
        return f"{_spell_goods(thing, names)} {his_end} {neutral} {area}{_spell_route(thing)}"

    shown = f"THING {his_end} warlord|pirate AREA [{own_end} AREA]"
    deal = Part(shown, read, spell, ("thing", "neutral", "area"))
    return Form(
        kind,
        6,
        "{deal}",
        when=lambda line: not _NEUTRALS.isdisjoint(line.rest),
        fitted=lambda o: (Lot(o.thing.name, o.thing.count, o.thing.up_to),),
        deal=deal,
    )


def _read_things(line: Cursor) -> tuple[Thing, ...]:
    return () if line.accept("nothing", "none") else line.several(_read_thing)


def _read_thing(line: Cursor) -> Thing:
    if line.up_to():
        raise OrderError("A trade needs exact counts. Leave out 'up to'.")
    if line.at_number() and line.at_money():
        thing = Thing("cash", "cash", line.money())
        line.accept("cash")
    else:
        thing = _read_tradable(line)
    if thing.sort == "unit":
        thing = replace(thing, origin=line.area_if("from"), destination=line.area_if("to"))
    if line.peek() in ("on", "in") and line.peek(1) == "turn":
        line.at += 1
        return replace(thing, turn=_read_turn(line))
    return thing


def _read_tradable(line: Cursor) -> Thing:
    """Goods are tried first, so that no area makes a short name for one of them ambiguous."""
    start = line.at
    if not line.vocabulary.lexicon(slots.TRADABLE).longest(line.words, start)[0]:
        with suppress(OrderError):
            return _read_goods(line, slots.GOODS)
    line.at = start
    return _read_goods(line, slots.TRADABLE)


def _read_turn(line: Cursor) -> int:
    line.expect("turn")
    return line.number("a turn")


def _read_deal(line: Cursor) -> int:
    if not (written := _DEAL_NUMBER.fullmatch(line.peek())) or not int(written[1]):
        raise line.expected("a deal's number, such as e812,")
    line.at += 1
    return int(written[1])


def _spell_things(things: tuple[Thing, ...], names: Vocabulary) -> str:
    spelt = (
        _spell_goods(each, names) + _spell_route(each) + clause("on turn", each.turn or None)
        for each in things
    )
    return ", ".join(spelt) or "nothing"


def _read_trade(line: Cursor) -> forms.Order:
    order = _TRADE.read(line)
    assert isinstance(order, forms.Trade)
    if order.stage and order.on_capture:
        raise OrderError("A trade takes 'at stage N' or 'on capture', but not both.")
    sorts = {thing.sort for thing in order.give + order.get} - {"cash", "resource"}
    if (order.stage or order.on_capture) and sorts != {"prisoner"}:
        raise OrderError(
            "Only a trade with a prisoner, and with no weapon, vehicle or card, chooses its time."
        )
    return order


_THINGS = Part("THINGS|nothing", _read_things, _spell_things)
_DEAL = Part("e812", _read_deal, lambda number, _: f"e{number}")
_TRADE = Form(
    forms.Trade,
    0,
    "with {partner} (:)",
    "give {give} get {get} [at stage {stage}] [on capture{on_capture}] [instead of {counters}]",
    counts_as=TRADES,
    work=lambda o: 2 * len(o.give + o.get),
    figures=lambda o: [thing.count for thing in o.give + o.get if thing.sort == "cash"],
    give=_THINGS,
    get=_THINGS,
    counters=_DEAL,
)
_PACT = Form(
    forms.Pact,
    0,
    "with {partner} (:)",
    "until {until} [except {exceptions}] [forfeit {forfeit}] [secret{secret}]"
    " [instead of {counters}]",
    counts_as=TRADES,
    figures=lambda o: [o.forfeit],
    until=Part("turn N", _read_turn, lambda turn, _: f"turn {turn}"),
    exceptions=several("AREA, ...", slots.AREA),
    forfeit=MONEY,
    secret=Part("", lambda line: True, nothing),
    counters=_DEAL,
)


def _reply(kind: type[forms.Reply], does: str, synonyms: str) -> Verb:
    form = Form(kind, 0, "(offer) {deal}", deal=_DEAL)
    return Verb(f"{kind.__name__.lower()} e812", does, [form], "trades", synonyms, telltale=COUNT)


VERBS = [
    Verb(
        "trade with ussr give 1 oil get 1 grain",
        "Offers a swap, a loan or a sale. The other power accepts, or files the matching order.",
        [_TRADE],
        topic="trades",
        synonyms="offer give swap lend",
        telltale=" with ",
        reader=_read_trade,
        usage=("with POWER give THINGS get THINGS [at stage N | on capture] [instead of e812]",),
        wordings={"with": "to", "get": "for|in exchange for|in return for|and get"},
    ),
    Verb(
        "pact with ussr until turn 6",
        "Offers peace. An attack breaks it, in public, and costs any forfeit.",
        [_PACT],
        topic="pacts",
        synonyms="truce treaty peace ally alliance",
        telltale=" with ",
        wordings={"until": "till|to|through"},
    ),
    _reply(forms.Accept, "Accepts an offer at once, and leaves your packet as it is.", "agree"),
    _reply(forms.Decline, "Turns an offer down.", "reject refuse"),
    _reply(forms.Withdraw, "Takes back your offer, unless it has been accepted.", "retract"),
    Verb(
        "default on e812",
        "Refuses all that you still owe under a trade. Everyone is told that you defaulted.",
        [Form(forms.Default, 0, "on? {deal}", deal=_DEAL)],
        topic="trades",
        telltale=r" (on )?e?\d",
    ),
]
