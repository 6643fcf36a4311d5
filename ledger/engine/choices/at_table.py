"""The order forms for a game at a table, where an order meets the position as it stands."""

from msgspec.structs import replace

from ledger.engine.choices.builder import MOST_COUNT, OrderBuilder
from ledger.engine.choices.forms.decisions import ask_choice
from ledger.engine.choices.forms.declared import OrderForm
from ledger.engine.choices.planner import Planner, trial_table
from ledger.engine.choices.query import FORMS, Choice, FilledForm, first_sample, spell_form
from ledger.engine.forecast.prices import opening_price
from ledger.engine.forecast.table import ImaginedChance
from ledger.game.state import State
from ledger.orders import find_area, forms, parse_order, vocabulary
from ledger.orders.transcripts.forms import NOTHING_FOUND
from ledger.orders.transcripts.script import Need
from ledger.rules.action_pace.lines import open_tally
from ledger.rules.action_pace.orders import BY_MAIL_ONLY, stage_needed
from ledger.rules.decks import card_deck, unseen_for
from ledger.rules.personnel import sightings
from ledger.rules.table import Table
from ledger.util.errors import LedgerError, NotFound
from ledger.util.forms import Option, Values

_FORMS = {
    name: form
    for name, form in FORMS.items()
    if form.kind is not forms.Order
    and not form.kind.stands_alone
    and not issubclass(form.kind, (*BY_MAIL_ONLY, forms.Reply))
}
_IN_ANY_STAGE = ("Missions", "Officers", "Standing orders")
"""The groups whose forms are tried in one stage, but can be given in any."""
_FOR_PACKETS = ("up_to", "limit", "times", "until_lost", "stage", "when", "counters")
"""The fields with which a packet allows for what its author cannot yet know."""


class TablePlanner(Planner):
    """It has no draft, and takes the referee's state. A power holds any card that it might."""

    def __init__(self, state: State, power: str) -> None:
        if power not in state.terms.players:
            raise NotFound(f"There is no power called {power!r:.40} in this game.")
        self.view, self.power, self._tally = state.copy(), power, open_tally(state)
        left = {card for deck in state.rules.decks for card in card_deck(state, deck)}
        possible = {card: 1 for card in sorted(left) if unseen_for(state, power, card)}
        self.view.private[power].hand = possible | state.private[power].hand

    @property
    def placed(self) -> set[str]:
        return {
            kind for kind in self.view.rules.units if self._tally.get(("placed", self.power, kind))
        }

    @property
    def unplaced_officers(self) -> list[str]:
        return sightings.unplaced(self.view, self.power)

    def state_after(self, stage: int) -> State:
        return self.view

    def _table(self, stage: int, dry: bool) -> Table:
        table = trial_table(self.view, ImaginedChance(self.power, self.view), dry)
        table.stage = stage
        table.tally.update(self._tally)
        return table

    def likely_price(self, order: forms.MarketOrder, stage: int) -> int:
        return abs(self.cost(order, stage).get("cash", 0)) // order.lot.count

    def price_in(self, resource: str, stage: int) -> int:
        return opening_price(self.view, resource)

    def chances(self, order: forms.Order) -> None:
        """The recorder gives no advice."""

    def is_due(self, line: str) -> bool:
        """Whether an order belongs to the stage that is open or next, or to none."""
        needed = stage_needed(self.view, parse_order(line, vocabulary(self.view)))
        return needed in (None, self.view.public.round.first_stage)


def table_choices(planner: TablePlanner, area: str = "") -> list[tuple[Choice, str]]:
    """Each with an order of its form, unless it is blocked. Those of the map come first."""
    state = planner.view
    area, now = area and find_area(area, state.rules), state.public.round.first_stage

    def is_worth_trying(form: OrderForm) -> bool:
        has_two_stages = form.kind is forms.RepairCompany
        return (form.bid in (0, now) or has_two_stages) and state.rules.uses(form.expansion)

    tried = sorted(filter(is_worth_trying, _FORMS.values()), key=lambda form: not form.on_map)
    samples = filter(None, (first_sample(planner, form, area) for form in tried))
    found = []
    for choice, line in samples:
        form = _FORMS[choice.form]
        is_due = planner.is_due(line) if line else choice.stage == now
        if is_due or (line and form.id == "trade"):  # Its stage depends on its goods.
            is_own = (
                is_due and bool(form.stage or form.on_map) and choice.group not in _IN_ANY_STAGE
            )
            found.append((replace(choice, stage=now * is_own), line))
    return found


def table_form(planner: TablePlanner, name: str, given: Values) -> FilledForm:
    """Its line is a transcript's."""
    if name not in _FORMS:
        raise NotFound(f"There is no form called {name!r:.40} at a table.")
    filled = spell_form(planner, name, given)
    filled.fields = [field for field in filled.fields if not field.name.startswith(_FOR_PACKETS)]
    filled.line = filled.line and f"{planner.power}: {filled.line}"
    return filled


def ask_need(form: OrderBuilder, need: Need) -> str:
    """The answer to a need that a list of options does not cover."""
    if need.kind == "search":
        turned = form.number("turned", "Cards turned", range(1, 2 * MOST_COUNT))
        if need.options == (NOTHING_FOUND,):
            gave_up = form.flag("gave_up", "Nothing was found", advanced=False)
            return f"{turned}, {NOTHING_FOUND}" if gave_up else str(turned)
        companies = form.options(name for name in need.options if name != NOTHING_FOUND)
        found = form.area("found", "Found", [Option(NOTHING_FOUND, "Nothing"), *companies])
        return f"{turned}, {found}"
    if need.decision not in forms.DECISIONS:
        raise LedgerError("That question has no form.")
    return ask_choice(form, need.decision, [], need.forms)
