"""The double entry: every change of money, stock, piece or card goes from one account to another.

| Account                 | Holds                                            | Seen by   |
|-------------------------|--------------------------------------------------|-----------|
| `bank`                  | the bank, the box and the decks, without limit   |           |
| `usa`                   | resources, weapons, and `cards`, the hand's size | all       |
| `usa.vault`             | `cash`, `debt` and `tech`                        | the power |
| `usa.companies`         | companies                                        | the power |
| `usa.hand`              | cards                                            | the power |
| `Alaska/usa`            | active units and sites                           | all       |
| `Alaska/usa/disabled`   | vehicles hit by disease                          | all       |
| `Alaska/usa/stranded`   | what outlived a neutron bomb                     | all       |
| `India/arsenal`         | a warlord's or pirate's weapons and cards        | all       |
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Final, NamedTuple

from ledger.game.records import Row

BANK: Final = "bank"
NEUTRALS: Final = ("warlord", "pirate")
PIECE_BOOKS: Final = ("forces", "disabled", "stranded")
PRIVATE_BOOKS: Final = ("vault", "companies", "hand")

Counts = dict[str, int]


class Transfer(Row, frozen=True):
    item: str
    count: int
    source: str
    sink: str


Transfers = tuple[Transfer, ...]


class Place(NamedTuple):
    book: str
    """bank, stocks, vault, companies, hand, forces, disabled, stranded or arsenals."""
    owner: str = ""
    area: str = ""


@lru_cache(maxsize=8192)
def locate(account: str) -> Place:
    if account == BANK:
        return Place("bank")
    if "/" in account:
        area, owner, *condition = account.split("/")
        if owner == "arsenal":
            return Place("arsenals", "", area)
        return Place(condition[0] if condition else "forces", owner, area)
    power, _, book = account.partition(".")
    return Place(book or "stocks", power)


@lru_cache(maxsize=8192)
def is_open(account: str) -> bool:
    """Whether everyone can see this account's balance."""
    return account != BANK and locate(account).book not in PRIVATE_BOOKS


def vault(power: str) -> str:
    return f"{power}.vault"


def portfolio(power: str) -> str:
    return f"{power}.companies"


def hand(power: str) -> str:
    return f"{power}.hand"


def arsenal(area: str) -> str:
    return f"{area}/arsenal"


def at(area: str, owner: str, book: str = "forces") -> str:
    return f"{area}/{owner}" if book == "forces" else f"{area}/{owner}/{book}"


def move(items: Mapping[str, int], source: str, sink: str) -> Transfers:
    transfers: Transfers = ()
    for item, count in items.items():  # For so few items, a loop is faster than a comprehension.
        if count:
            transfers += (Transfer(item, count, source, sink),)
    return transfers


def pay(power: str, amount: int) -> Transfers:
    return (Transfer("cash", amount, vault(power), BANK),) if amount else ()


def earn(power: str, amount: int) -> Transfers:
    return (Transfer("cash", amount, BANK, vault(power)),) if amount else ()


def plus(first: Mapping[str, int], second: Mapping[str, int]) -> Counts:
    total = dict(first)
    for item, count in second.items():
        total[item] = total.get(item, 0) + count
    return total


def minus(first: Mapping[str, int], second: Mapping[str, int]) -> Counts:
    """The first less the second, keeping only positive counts."""
    left = {}
    for item, count in first.items():
        if item in second:
            count -= second[item]
        if count > 0:
            left[item] = count
    return left


def common(first: Mapping[str, int], second: Mapping[str, int]) -> Counts:
    return {item: both for item, n in first.items() if (both := min(n, second.get(item, 0))) > 0}
