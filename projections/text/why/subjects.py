"""The figures that can be asked about, and how each is read off a view."""

from collections.abc import Callable
from typing import NamedTuple

from ledger.game.accounts import PIECE_BOOKS, arsenal
from ledger.game.ruleset import money
from ledger.game.state import SKILLS, State
from ledger.orders import slots, vocabulary
from ledger.orders.cursor import Cursor
from ledger.orders.slots import Slot
from ledger.orders.words import check_length
from ledger.util.errors import LedgerError
from projections.text.sentences.words import Words

Reading = dict[str, int | str]

_SUBJECT = Slot(
    "a power, an area, an officer or a resource", ("power", "area", "officer", "resource")
)
_HOLDING = Slot(
    "worth, cash, debt, windfalls, tech, cards, companies, territories, a resource, a weapon "
    "or a unit",
    ("account", "resource", *slots.PIECE.sorts, "any company"),
)
_WORTH = ("worth", "detente", "valuation", "value", "score")
_USAGE = "Ask about an event or a figure, such as `e812`, `usa cash`, `usa worth` or `Alaska`."


class Figure(NamedTuple):
    name: str
    read: Callable[[State], Reading]
    spell: Callable[[str, int], str]
    is_number: bool = False


def find_figure(view: State, text: str) -> Figure:
    """Parse a question. Errors depend on the view alone, so they reveal no secret."""
    check_length(text)
    line = Cursor(text, vocabulary(view))
    if line.accept("price"):
        line.accept("of")
    if not line.peek():
        raise LedgerError(_USAGE)
    subject = line.entry(_SUBJECT, leading=True)
    line.accept("s")  # As in `usa's cash`.
    readers = {"power": _holding, "area": _area, "officer": _officer, "resource": _price}
    figure = readers[subject.sort](view, subject.value, line)
    line.finish()
    return figure


def find_valued_power(view: State, text: str) -> str:
    """The power in a question such as `usa worth` or `the valuation of usa`, else nothing."""
    check_length(text)
    line = Cursor(text, vocabulary(view))
    line.accept("the")
    if not any(word in _WORTH for word in line.words):
        return ""
    while line.accept(*_WORTH, "of"):
        pass
    power = line.name(slots.POWER, leading=True)
    while line.accept("s", *_WORTH):
        pass
    line.finish()
    if power not in view.terms.players:
        raise LedgerError(f"{view.rules.name(power)} is not in this game.")
    return power


def _number(name: str, read: Callable[[State], int], spell: Callable[[int], str] = str) -> Figure:
    return Figure(name, lambda s: {"balance": read(s)}, lambda _, count: spell(count), True)


def _holding(view: State, power: str, line: Cursor) -> Figure:
    rules, words = view.rules, Words(view.rules)
    item = "windfalls" if line.accept("windfall", "windfalls") else ""
    item = item or line.accept("tech", "cards", "territories") or line.name(_HOLDING)
    name = f"{rules.name(power)}'s {'companies' if item == 'company' else words.plural(item)}"
    if item == "territories":
        return _number(name, lambda s: len(s.territories(power)))
    if item in rules.units:
        return _number(name, lambda s: s.owned(power, item))
    if item not in ("cash", "debt", "windfalls", "tech", "company") and (
        item != "cards" or power not in view.private
    ):
        return _number(name, lambda s: s.stock(power, item))
    if power not in view.private:
        raise LedgerError(f"This view does not include {name}.")
    if item == "cards":
        return Figure(name, lambda s: {**s.private[power].hand}, _spell_card)
    if item == "company":
        return Figure(name, lambda s: {**s.private[power].companies}, _spell_card)
    if item == "windfalls":
        return _number(name, lambda s: s.private[power].windfall, money)
    spell = str if item == "tech" else money
    return _number(name, lambda s: s.private[power].vault.get(item, 0), spell)


def _spell_card(card: str, count: int) -> str:
    return card if count == 1 else f"{count} x {card}"


def _price(view: State, resource: str, line: Cursor) -> Figure:
    line.accept("price")

    def read(state: State) -> int:
        return state.price(resource) if resource in state.public.market else 0

    return _number(f"The price of {resource}", read, money)


def _officer(view: State, surname: str, line: Cursor) -> Figure:
    power = view.public.officers[surname].power
    asked = line.peek() and line.expect("offense", "defense", "post")
    if asked and power not in view.private:
        raise LedgerError(f"This view does not include {surname}'s {asked}.")

    def read(state: State) -> Reading:
        officer = state.public.officers.get(surname)
        found: Reading = {}
        if power in state.private and (rating := state.private[power].officers.get(surname)):
            found = {s: getattr(rating, s) for s in SKILLS if s not in rating.unseen}
            found["post"] = f"in {rating.post or 'hiding'}"
        if officer and (officer.status != "active" or power not in state.private):
            captor = officer.captor and f"a prisoner of {state.rules.name(officer.captor)}"
            found["status"] = captor or officer.status
        return {key: value for key, value in found.items() if asked in ("", key)}

    name = f"{surname}'s {asked}" if asked else surname
    return Figure(name, read, lambda skill, rating: f"{rating} {skill}")


def _area(view: State, area: str, line: Cursor) -> Figure:
    line.accept("forces")
    words = Words(view.rules)

    def read(state: State) -> Reading:
        public = state.public
        found: Reading = {
            f"{owner}:{'' if book == 'forces' else book}:{kind}": count
            for book in PIECE_BOOKS
            for owner, pieces in getattr(public, book).get(area, {}).items()
            for kind, count in pieces.items()
        }
        found |= {f":arsenal:{item}": n for item, n in state.balance(arsenal(area)).items()}
        if power := public.control.get(area):
            found["control"] = f"held by {words.name(power)}"
        if area in public.nuked or area in public.fallout:
            found["cloud"] = f"under a {'nuclear' if area in public.nuked else 'neutron'} cloud"
        return found

    def spell(key: str, count: int) -> str:
        owner, book, item = key.split(":")
        labels = [owner and view.rules.name(owner), book]
        thing = words.thing(item, count).removeprefix("the ")
        return f"{thing} ({', '.join(filter(None, labels))})"

    return Figure(area, read, spell)
