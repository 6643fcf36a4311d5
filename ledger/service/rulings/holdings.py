"""Rulings that move money, stocks, cards, companies and pieces to or from the bank."""

from functools import reduce
from typing import NamedTuple

from ledger.game import accounts
from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Counts, Transfers, is_open, minus, move, plus
from ledger.game.rule_limits import MOST_STORAGE
from ledger.game.ruleset import UNSEEN, money
from ledger.game.state import State
from ledger.orders import slots
from ledger.orders.cursor import Cursor
from ledger.orders.slots import Slot
from ledger.rules.decks import card_deck
from ledger.rules.forces import cargo
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.errors import LedgerError

_RULE = "ruling.holdings"
_THING = Slot(
    "money, a resource, a weapon, a unit, a card or a company",
    ("resource", "company", *slots.ARMS.sorts),
    "2 oil",
)
_CONDITIONS = ("disabled", "stranded")
MOST_PIECES = 1_000


class _Holding(NamedTuple):
    sort: str
    item: str
    number: int
    book: str = "forces"


def give(recorder: RulingRecorder, line: Cursor) -> None:
    _adjust(recorder, line, giving=True)


def take(recorder: RulingRecorder, line: Cursor) -> None:
    _adjust(recorder, line, giving=False)


def recount(recorder: RulingRecorder, line: Cursor) -> None:
    """Set holdings to what is counted on a table, by giving and taking the differences."""
    owner, area, counted = _read_books(recorder, line, giving=True, least=0)
    state = recorder.state
    held = {
        account: {item: state.balance(account).get(item, 0) for item in items}
        for account, items in counted.items()
    }
    more = {account: minus(items, held[account]) for account, items in counted.items()}
    fewer = {account: minus(held[account], items) for account, items in counted.items()}
    for account, items in more.items():
        _require_available(state, owner, account, items)
    if recorder.limited:
        _require_few_enough(state, owner, more)
    shown, name = _open_holdings(state, counted, area), _owner_name(state, owner)
    clauses = [f"count {shown} for {name}"] * bool(shown)
    clauses += [f"count the secret holdings of {name}"] * (not all(map(is_open, counted)))
    recorder.announce(", and ".join(clauses), _RULE)
    with recorder.checking_position():
        _record_transfers(recorder, owner, fewer, giving=False)
        _record_transfers(recorder, owner, more, giving=True)
        if area:
            _settle_area(recorder, owner, area, any(more.values()))


def control(recorder: RulingRecorder, line: Cursor) -> None:
    power = "" if line.accept("nobody") else line.name(slots.POWER, leading=True)
    area = line.area("in")
    line.finish()
    state = recorder.state
    recorder.require_no_question()
    if power:
        recorder.require_playing(power)
    if not state.rules.board.is_land(area) or area in state.public.nuked:
        raise LedgerError(f"Nobody can control {area}.")
    name = state.rules.name(power) if power else "nobody"
    if state.public.control.get(area, "") == power:
        raise LedgerError(f"{area} is already controlled by {name}.")
    _require_no_rival_pieces(state, power, area)
    recorder.announce(f"give control of {area} to {name}", _RULE)
    _change_control(recorder, area, power)


def _adjust(recorder: RulingRecorder, line: Cursor, giving: bool) -> None:
    line.accept("to" if giving else "from")
    owner, area, books = _read_books(recorder, line, giving)
    state = recorder.state
    for account, items in books.items():
        (_require_available if giving else _require_held)(state, owner, account, items)
    if giving and recorder.limited:
        _require_few_enough(state, owner, books)
    recorder.announce(_public_description(state, owner, area, books, giving), _RULE)
    with recorder.checking_position():
        _record_transfers(recorder, owner, books, giving)
        if area:
            _settle_area(recorder, owner, area, giving and any(map(_holds_pieces, books)))


def _holds_pieces(account: str) -> bool:
    return accounts.locate(account).book in accounts.PIECE_BOOKS


def _read_books(
    recorder: RulingRecorder, line: Cursor, giving: bool, least: int = 1
) -> tuple[str, str, dict[str, Counts]]:
    """The owner, the area, and the things named, by account."""
    owner = line.accept(*NEUTRALS) or line.name(slots.POWER, leading=True)
    things = line.several(lambda line: _read_holding(line, least))
    area = line.area_if("in")
    line.finish()
    recorder.require_no_question()
    _check_place(recorder, owner, area, list(things), giving and any(t.number for t in things))
    books: dict[str, Counts] = {}
    for thing in things:
        account = _account(owner, area, thing)
        books[account] = plus(books.get(account, {}), {thing.item: thing.number})
    return owner, area, books


def _read_holding(line: Cursor, least: int) -> _Holding:
    if line.peek() == "$" or (line.at_number() and line.at_money(("cash", "debt"))):
        amount = line.money()
        if amount < least:
            raise LedgerError("An amount of 0 would change nothing.")
        return _Holding("vault", line.accept("cash", "debt") or "cash", amount)
    count = line.number(least=least) if line.at_number() else None
    number = 1 if count is None else count
    if line.accept("unseen"):
        kind = line.expect(*(name.removeprefix("unseen ") for name in UNSEEN))
        line.accept("card", "cards")
        if line.vocabulary.rules.uses("unconventional"):
            return _Holding("card", f"unseen {kind}", number)
        raise LedgerError("This game has no cards to hold.")
    if line.accept("tech"):
        line.accept("level", "levels")
        return _Holding("vault", "tech", number)
    book = line.accept(*_CONDITIONS)
    name = line.entry(slots.UNIT if book else _THING)
    sort = "card" if name.sort in slots.CARD_SORTS else name.sort
    if count is None and sort not in ("card", "company"):
        raise LedgerError(f"Say how many, as in '1 {name.value}'.")
    return _Holding(sort, name.value, number, book or "forces")


def _check_place(
    recorder: RulingRecorder, owner: str, area: str, things: list[_Holding], giving: bool
) -> None:
    rules, sorts = recorder.state.rules, {thing.sort for thing in things}
    if owner not in NEUTRALS:
        recorder.require_playing(owner)
    elif sorts & {"vault", "resource", "company"}:
        raise LedgerError(f"A {owner} holds only units, weapons and cards.")
    if not area and (owner in NEUTRALS or "unit" in sorts):
        raise LedgerError("Say where: end the ruling with 'in AREA'.")
    if area and owner not in NEUTRALS and "unit" not in sorts:
        raise LedgerError(f"Only units lie in an area. Leave out 'in {area}'.")
    if owner in NEUTRALS and rules.board.is_land(area) != (owner == "warlord"):
        raise LedgerError("Warlords hold territories, and pirates hold seas.")
    if not giving:
        return
    if area and not rules.board.is_dark(area):
        _require_no_rival_pieces(recorder.state, owner, area)
    if area in recorder.state.public.nuked:
        raise LedgerError(f"{area} lies under a nuclear cloud.")
    for thing in things:
        if thing.book == "disabled" and rules.units[thing.item].disease != "disabled":
            raise LedgerError(f"Disease does not disable {rules.units[thing.item].plural}.")
        if thing.book != "forces" and not rules.board.is_land(area):
            raise LedgerError(f"Nothing lies {thing.book} at sea.")


def _require_no_rival_pieces(state: State, owner: str, area: str) -> None:
    for rival in {**state.public.forces.get(area, {}), **state.public.disabled.get(area, {})}:
        if rival != owner:
            raise LedgerError(f"{state.rules.name(rival)} has pieces in {area}. Take them first.")


def _account(owner: str, area: str, thing: _Holding) -> str:
    if thing.sort == "unit":
        return accounts.at(area, owner, thing.book)
    if owner in NEUTRALS:
        return accounts.arsenal(area)
    private = {"vault": accounts.vault, "card": accounts.hand, "company": accounts.portfolio}
    return private[thing.sort](owner) if thing.sort in private else owner


def _require_held(state: State, owner: str, account: str, items: Counts) -> None:
    if not is_open(account) and owner not in state.private:
        return  # A proposal is drafted from the host's view, and checked in full once it is agreed.
    held = state.balance(account)
    for item in minus(items, held):
        has, wanted = (_spell(state, account, item, n.get(item, 0)) for n in (held, items))
        raise LedgerError(f"Cannot take {wanted}: {state.rules.name(owner)} has {has}.")


def _require_available(state: State, owner: str, account: str, items: Counts) -> None:
    rules = state.rules
    limits = {"debt": rules.money.debt_limit, "tech": rules.tech.limit * rules.uses("high-tech")}
    for item, count in items.items():
        if item in UNSEEN and (state.terms.pace != "action" or owner in NEUTRALS):
            raise LedgerError("Only a power in a game at the action pace holds unseen cards.")
        if item in rules.cards and card_deck(state, rules.cards[item].deck).count(item) < count:
            raise LedgerError(f"The deck has too few {item} cards. Take one from its holder first.")
        if item in limits and state.balance(account).get(item, 0) + count > limits[item]:
            raise LedgerError(f"That would take {item} over this game's limit of {limits[item]:,}.")
        if item in rules.board.companies:
            _require_free_company(state, item)


def _require_few_enough(state: State, owner: str, books: dict[str, Counts]) -> None:
    """Rounds slow down as pieces multiply. A power's own weapons are bounded by its storage."""
    rules, given = state.rules, reduce(plus, books.values())
    for item, count in given.items():
        held = sum(state.balance(account).get(item, 0) for account in books)
        if item in rules.units:
            most = MOST_PIECES
            held = held if owner in NEUTRALS else max(held, state.owned(owner, item))
        elif item in rules.weapons and owner in NEUTRALS:
            most = MOST_STORAGE
        else:
            continue
        if held + count > most:
            limit = f"{most:,} {rules.piece(item).plural}"
            raise LedgerError(f"That would take {rules.name(owner)} over the limit of {limit}.")


def _require_free_company(state: State, company: str) -> None:
    if state.rules.board.companies[company].area in state.public.nuked:
        raise LedgerError(f"{company} lies under a nuclear cloud.")
    for power, private in state.private.items():
        if company in private.companies:
            raise LedgerError(f"{state.rules.name(power)} holds {company}. Take it first.")


def _spell(state: State, account: str, item: str, count: int) -> str:
    if item in ("cash", "debt"):
        return f"{money(count)} {item}"
    number, _, kind = state.rules.count(item, count).partition(" ")
    book = accounts.locate(account).book
    return f"{number} {book} {kind}" if book in _CONDITIONS else f"{number} {kind}"


def _owner_name(state: State, owner: str) -> str:
    return f"the {owner}" if owner in NEUTRALS else state.rules.name(owner)


def _open_holdings(state: State, books: dict[str, Counts], area: str) -> str:
    return ", ".join(
        _spell(state, account, item, count)
        for account, items in books.items()
        if is_open(account)
        for item, count in items.items()
    ) + (f" in {area}" if area else "")


def _public_description(
    state: State, owner: str, area: str, books: dict[str, Counts], giving: bool
) -> str:
    shown, name = _open_holdings(state, books, area), _owner_name(state, owner)
    clauses = [f"give {name} {shown}" if giving else f"take {shown} from {name}"] if shown else []
    if not all(map(is_open, books)):
        clauses.append(f"adjust the secret holdings of {name}")
    return ", and ".join(clauses)


def _record_transfers(
    recorder: RulingRecorder, owner: str, books: dict[str, Counts], giving: bool
) -> None:
    for audience in (None, (owner,)):
        transfers: Transfers = ()
        for account, items in books.items():
            if is_open(account) == (audience is None):
                transfers += move(items, BANK, account) if giving else move(items, account, BANK)
        if transfers:
            recorder.emit(ev.HoldingsAdjusted(owner, audience=audience, transfers=transfers), _RULE)


def _settle_area(recorder: RulingRecorder, owner: str, area: str, placed: bool) -> None:
    state = recorder.state
    flyers, carried = cargo.load_of(state, area, owner)
    if minus(flyers | carried, state.units(area, owner)):
        recorder.emit(ev.LoadChanged(owner, area, {}), _RULE)
    if not placed or not state.pieces(area, owner):
        return
    power, fallout = "" if owner in NEUTRALS else owner, state.public.fallout.get(area)
    if power and fallout and not fallout.occupied:
        recorder.emit(ev.FalloutOccupied(power, area), _RULE)
    if state.rules.board.is_land(area) and state.public.control.get(area, "") != power:
        _change_control(recorder, area, power)


def _change_control(recorder: RulingRecorder, area: str, power: str) -> None:
    state, board = recorder.state, recorder.state.rules.board
    previous = state.public.control.get(area, "")
    if previous and set(board.homes(previous)) & set(state.territories(previous)) == {area}:
        name = state.rules.name(previous)
        raise LedgerError(f"{area} is the last home of {name}, and a ruling puts no power out.")
    recorder.emit(ev.ControlChanged(area, power, previous), _RULE)
    for company in board.companies_in(area):
        if previous in state.private and company in state.private[previous].companies:
            recorder.warn(f"{state.rules.name(previous)} still holds {company}.")
