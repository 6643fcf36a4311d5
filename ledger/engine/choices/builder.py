"""What the order forms share: fields whose options have been tried against the rules."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from ledger.engine.choices.planner import Planner
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.ruleset import GAS_SUITS, SECRETS, STAGE_NAMES, money
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import Lot, Lots, Order
from ledger.rules.personnel import officers
from ledger.rules.turn import ALL_STAGES
from ledger.util.forms import FormBuilder, Option, Values, capitalised

MOST_COUNT = 99
MOST_REPEATS = 20
"""Of a part that a form offers again for as long as it is filled in, such as a condition."""
_GENERAL_RULES = ("order.means", "turn.stages", "services.missions", "tech.research")


class Unavailable(Exception):
    """No order of this form can be given now."""


class OrderBuilder(FormBuilder):
    def __init__(self, planner: Planner, stage: int, given: Values, *, sample: bool) -> None:
        super().__init__(given, sample=sample)
        self.planner, self.stage = planner, stage
        self.power, self.rules = planner.power, planner.view.rules
        self.board = self.rules.board
        self.state = planner.state_after(stage)
        """The position that this order would meet, after the draft's other orders."""
        self.telling_refusal = ""
        """The first refusal that was about the player's means or the turn, and not one option."""

    @property
    def rivals(self) -> list[str]:
        return self.planner.view.rivals(self.power)

    @property
    def neutrals(self) -> dict[str, str]:
        """`warlord` or `pirate`, for each area that has one."""
        occupants = self.state.occupants
        return {a: owner for a in self.board.areas for owner in occupants(a) if owner in NEUTRALS}

    def neutral_arms(self, area: str, neutral: str) -> list[str]:
        return [*self.state.pieces(area, neutral), *self.state.public.arsenals.get(area, {})]

    def allows(self, order: Order) -> bool:
        refusal = self.planner.refusal(order, self.stage)
        if refusal and refusal.rule in _GENERAL_RULES and not self.telling_refusal:
            self.telling_refusal = refusal.reason
        return refusal is None

    def price(self, order: Order) -> str:
        return "" if self.sample else spell_cost(self.planner.cost(order, self.stage))

    def legal(
        self, values: Iterable[str], order_for: Callable[[str], Order], *, priced: bool = False
    ) -> Iterator[Option]:
        for value in values:
            if self.allows(order := order_for(value)):
                yield self.option(value, self.price(order) if priced else "")

    def countable(
        self, most: Mapping[str, int], order_for: Callable[[Lots], Order]
    ) -> Iterator[Option]:
        """Each kind of which some can be ordered, with how many and the price of one."""
        for kind, bound in most.items():

            def is_too_many(count: int, kind: str = kind) -> bool:
                return not self.allows(order_for((Lot(kind, count),)))

            if bound and not is_too_many(1):
                limit = 1 + bisect_left(range(2, bound + 1), True, key=is_too_many)
                yield self.count_option(kind, limit, self.price(order_for((Lot(kind, 1),))))

    def option(self, value: str, note: str = "") -> Option:
        if value in self.board.areas:
            return Option(value, value, note, area=value)
        if company := self.board.companies.get(value):
            return Option(value, value, note or f"yields {company.output}", area=company.area)
        label = self.rules.name(value) if value in self.rules.powers else self._plural(value)
        return Option(value, capitalised(label), note)

    def options(self, values: Iterable[str]) -> Iterator[Option]:
        return map(self.option, values)

    def count_option(self, kind: str, most: int, note: str = "") -> Option:
        return Option(kind, capitalised(self._plural(kind)), note, most)

    def count_options(self, most: Mapping[str, int]) -> list[Option]:
        return [self.count_option(kind, count) for kind, count in most.items()]

    def _plural(self, kind: str) -> str:
        return self.rules.piece(kind).plural if self.rules.is_piece(kind) else kind

    def area(
        self,
        name: str,
        label: str,
        options: Iterable[Option],
        *,
        default: str = "",
        advanced: bool = False,
    ) -> str:
        return self.choice(name, label, options, default=default, advanced=advanced, type="area")

    def origin(self, origins: Sequence[str], reaches: Callable[[str, str], bool], end: str) -> str:
        """Where an order starts. If only its other end is given, a place that reaches it."""
        wanted, default = self.given.get(end), ""
        if isinstance(wanted, str) and wanted in self.board.areas:
            default = next((origin for origin in origins if reaches(origin, wanted)), "")
        return self.area("origin", "From", self.options(origins), default=default)

    def lots(self, counts: Counts, name: str = "up_to") -> Lots:
        up_to = self.flag(name, "Or as many as possible", help="If not all are possible by then.")
        return lots_of(counts, up_to)

    def names(self, placeholder: str) -> list[str]:
        """What may stand for a word in capitals, such as `AREA`. Any other stands for itself."""
        return list(NAMES[placeholder](self)) if placeholder in NAMES else [placeholder]

    def money_limit(self, name: str, label: str, step: int = 50) -> int | None:
        return self.optional_number(name, label, range(0, MAX_MONEY + 1, step or 1))

    def stage_options(self, first: int = 1) -> list[Option]:
        first = max(first, self.planner.view.public.round.first_stage)
        return [Option(str(n), f"{n}: {STAGE_NAMES[n]}") for n in ALL_STAGES if n >= first]

    def in_play(self, kinds: Iterable[str]) -> list[str]:
        return list(filter(self.rules.in_play, kinds))

    def held_cards(self, *suits: str) -> list[str]:
        hand = self.state.private[self.power].hand
        return sorted(
            name for name, card in self.rules.cards.items() if name in hand and card.suit in suits
        )


NAMES: dict[str, Callable[[OrderBuilder], Iterable[str]]] = {
    "AREA": lambda form: sorted(form.board.areas),
    "CARD": lambda form: form.held_cards(*GAS_SUITS),
    "COMPANY": lambda form: sorted(form.board.companies),
    "KIND": lambda form: form.in_play(form.rules.units),
    "MISSILE": lambda form: form.in_play(form.rules.weapon_kinds("missile")),
    "OFFICER": lambda form: officers.serving(form.state, form.power),
    "POWER": lambda form: form.rivals,
    "SATELLITE": lambda form: form.in_play(form.rules.weapon_kinds("satellite")),
    "SECRET": lambda form: SECRETS,
}


def lots_of(counts: Counts, up_to: bool = False) -> Lots:
    return tuple(Lot(kind, count, up_to) for kind, count in counts.items())


def _amount(item: str, count: int) -> str:
    if item == "cash":
        return money(count)
    return f"{count} {item.removesuffix('s') if count == 1 else item}"


def spell_cost(cost: Counts) -> str:
    def spelt(sign: int) -> str:
        amounts = ((item, count * sign) for item, count in cost.items() if count * sign > 0)
        return ", ".join(_amount(item, count) for item, count in amounts)

    paid, gained = spelt(1), spelt(-1)
    return "; ".join(filter(None, (paid, gained and f"brings {gained}"))) or "free"
