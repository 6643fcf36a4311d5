"""Finding the person whom the organiser means.

A name or an address finds someone only if the organiser has given it before. Whatever could mean
two people is refused, with the way to choose.
"""

from typing import NamedTuple

from ledger.engine.seating import NEW, Entrant, read_entrant
from ledger.service.people import directory
from ledger.service.people.claims import drop_claims
from ledger.service.people.directory import Person
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotFound, suggest
from ledger.util.phrases import either


class Unclear(LedgerError):
    """What was typed could mean more than one person."""


class Chosen(NamedTuple):
    person: Person
    address: str | None
    """Where the seat's mail goes."""
    note: str
    """What was done, to follow the person's name."""

    def sentence(self, power_name: str) -> str:
        return f"{power_name}: {self.person.handle}, {self.note}."


def find(store: Store, text: str) -> Person:
    """For a command about someone who is here already."""
    entrant = read_entrant(text)
    if entrant.number:
        return _numbered(store, entrant)
    everyone = [person for person in directory.everyone(store) if person.token]
    if entrant.address:
        found = directory.at_address(store, entrant.address)
    else:
        found = [
            person for person in everyone if person.title.casefold() == entrant.name.casefold()
        ]
    if len(found) > 1:
        raise Unclear(f"{text} could be {either([each.handle for each in found])}. Write which.")
    if not found:
        hint = suggest(text, [person.title for person in everyone])
        raise NotFound(f"Nobody here is called {text:.60}.{hint}")
    return found[0]


def choose(store: Store, entrant: Entrant) -> Chosen:
    """The person for a seat, who is added if they are new."""
    if entrant.number == NEW:
        return _add(store, entrant)
    known = _numbered(store, entrant) if entrant.number else _recognise(store, entrant)
    if known is None:
        return _add(store, entrant)
    name = known.name if entrant.number else known.name or entrant.name
    # The organiser has now given the name, or has picked its owner out.
    person = directory.change(
        store, known, name=name, name_confirmed=known.name_confirmed or bool(name and entrant.name)
    )
    note = "who has played here before"
    if entrant.address and not person.address_confirmed:
        note += ", and now has this address"
        person = directory.change(store, person, address=entrant.address, address_confirmed=True)
        drop_claims(store, person)  # Their link is mailed to that address.
    return Chosen(person, entrant.address or person.address or None, note)


def choose_or_add(store: Store, entrant: Entrant) -> Chosen:
    """Where nobody can be asked, whoever is unclear is new. Merging can mend that."""
    try:
        return choose(store, entrant)
    except Unclear:
        return _add(store, entrant)


def _numbered(store: Store, entrant: Entrant) -> Person:
    if entrant.number == NEW:
        raise NotFound("#new names nobody who is here already.")
    person = directory.require_remembered(directory.get(store, entrant.number))
    if entrant.name and f"{entrant.name}#{person.id}".casefold() != person.handle.casefold():
        raise NotFound(f"#{person.id} is {person.title}, not {entrant.name}.")
    return person


def _recognise(store: Store, entrant: Entrant) -> Person | None:
    name, address = entrant.name, entrant.address
    if owners := [each for each in directory.at_address(store, address) if each.address_confirmed]:
        fitting = [
            each for each in owners if not name or each.name.casefold() in ("", name.casefold())
        ]
        if len(fitting) == 1:
            return fitting[0]
        raise _unclear(entrant, owners, f"{address} belongs to")
    namesakes = directory.named(store, name)
    if address:  # It sets them apart from anyone who has another, or who only typed this name.
        namesakes = [p for p in namesakes if p.name_confirmed and not p.address_confirmed]
    if len(namesakes) > 1:
        raise _unclear(entrant, namesakes, f"{name} could be")
    if namesakes and not namesakes[0].name_confirmed:
        raise _unclear(
            entrant, namesakes, f"Anyone can type a name in a lobby, so {name} may not be"
        )
    return namesakes[0] if namesakes else None


def _unclear(entrant: Entrant, candidates: list[Person], opening: str) -> Unclear:
    handles = [each.handle for each in candidates]
    another = f"{entrant.name}#new" + f" <{entrant.address}>" * bool(entrant.address)
    return Unclear(
        f"{opening} {either(handles)}. Write {either(f'`{each}`' for each in handles)} for that"
        f" person, or `{another}` for another.",
        at_terminal="`supremacy people` lists everyone's games.",
    )


def _add(store: Store, entrant: Entrant) -> Chosen:
    alike = [*directory.at_address(store, entrant.address), *directory.named(store, entrant.name)]
    person = directory.add(store, entrant.name, entrant.address, confirmed=True)
    others = either(list(dict.fromkeys(each.handle for each in alike))) if alike else ""
    note = "who is new here" + f", and is kept apart from {others}" * bool(others)
    return Chosen(person, entrant.address or None, note)
