"""What a power holds and knows, each figure with the words that ask `why` of it."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import Intel, State
from projections.panels.names import heading
from projections.spelling import proper, secret


class Row(Struct, frozen=True, omit_defaults=True):
    label: str
    value: str = ""
    why: str = ""
    note: str = ""
    area: str = ""


class Section(Struct, frozen=True):
    """One with no rows is not shown."""

    title: str
    rows: list[Row]
    unit: str = ""
    """What the values count, where the labels do not say."""


def accounts(view: State, power: str) -> list[Section]:
    return [
        Section("Treasury", list(_treasury(view, power))),
        Section("Supplies", list(_supplies(view, power))),
        Section("Forces", list(_forces(view, power))),
    ]


def holdings(view: State, power: str) -> list[Section]:
    """What is neither in the accounts nor on the map."""
    cards = sorted(Counter(view.private[power].hand).elements())
    return [
        Section("Companies", list(_companies(view, power)), "Output a turn"),
        Section("Cards", [Row(card, why=f"{power} cards") for card in cards]),
        Section("Research", list(_research(view, power))),
        Section("Prisoners", list(_prisoners(view, power))),
    ]


def standing_orders(view: State, power: str) -> Section:
    orders = sorted(view.private[power].standing.items())
    return Section("Standing orders", [Row(decision, value) for decision, value in orders])


def intelligence(view: State, power: str) -> Section:
    """What a power has learnt from spies and prisoners."""

    def row(intel: Intel) -> Row:
        label = f"{view.rules.name(intel.power)}'s {secret(intel.secret)}, turn {intel.turn}"
        return Row(label, note=_facts(intel))

    learnt = sorted(view.private[power].learned.items())
    return Section("Intelligence", [row(intel) for _, intel in learnt])


def spied(view: State, rival: str, what: str) -> str:
    """What the viewer has learnt of one secret that the view does not hold."""
    if rival not in view.private and view.public.seats[rival].playing:
        for intel in (each for own in view.private.values() for each in own.learned.values()):
            if (intel.power, intel.secret) == (rival, what):
                return f"{what.capitalize()} in turn {intel.turn}: {_facts(intel)}"
    return ""


def _facts(intel: Intel) -> str:
    return ", ".join(intel.facts) or "none"


def _treasury(view: State, power: str) -> Iterator[Row]:
    yield Row("Cash", money(view.cash(power)), f"{power} cash")
    yield Row("Debt", money(view.debt(power)), f"{power} debt")
    if limit := view.rules.detente.windfall_limit:
        gained, note = money(view.private[power].windfall), f"at most {money(limit)} counts"
        yield Row("Windfalls", gained, f"{power} windfalls", note)
    yield Row("Territories", str(len(view.territories(power))), f"{power} territories")


def _supplies(view: State, power: str) -> Iterator[Row]:
    for item in RESOURCES:
        stock, note = view.stock(power, item), f"room for {view.room(power, item)} more"
        yield Row(heading(view.rules, item), str(stock), f"{power} {item}", note)
    for kind, weapon in view.rules.weapons.items():
        if (stock := view.stock(power, kind)) or kind in view.public.seats[power].researched:
            yield Row(heading(view.rules, kind), str(stock), f"{power} {weapon.plural}")


def _forces(view: State, power: str) -> Iterator[Row]:
    for kind, unit in view.rules.units.items():
        if count := view.owned(power, kind):
            note = f"{money(unit.salary * count)} a turn" if unit.salary else ""
            yield Row(heading(view.rules, kind), str(count), f"{power} {unit.plural}", note)


def _companies(view: State, power: str) -> Iterator[Row]:
    for name in sorted(view.private[power].companies):
        company, why = view.rules.board.companies[name], f"{power} companies"
        if view.can_produce(name):
            yield Row(name, str(company.output), why, area=company.area)
        else:
            yield Row(name, "idle", why, f"cannot produce its {company.output}", company.area)


def _research(view: State, power: str) -> Iterator[Row]:
    yield from (Row(proper(kind)) for kind in view.public.seats[power].researched)
    if level := view.tech(power):
        yield Row("tech level", str(level), f"{power} tech")


def _prisoners(view: State, power: str) -> Iterator[Row]:
    for surname, officer in view.public.officers.items():
        if officer.captor == power:
            note = f"{view.rules.name(officer.power)}'s {officer.rank}"
            yield Row(surname, why=surname, note=note)
