"""The legal-choices query: the forms that are open to a player, and one form filled in."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.choices.builder import OrderBuilder, Unavailable
from ledger.engine.choices.forms.attacks import ATTACKS
from ledger.engine.choices.forms.building import BUILDING, RESEARCH
from ledger.engine.choices.forms.conditions import ask_conditions
from ledger.engine.choices.forms.deals import DEALS
from ledger.engine.choices.forms.decisions import ANSWER, STANDING
from ledger.engine.choices.forms.declared import OrderForm
from ledger.engine.choices.forms.economy import FINANCE, MARKET, SET_UP
from ledger.engine.choices.forms.general import GENERAL
from ledger.engine.choices.forms.missions import MISSIONS, POST
from ledger.engine.choices.forms.movement import MOVEMENT
from ledger.engine.choices.forms.strikes import STRIKES
from ledger.engine.choices.planner import Planner
from ledger.engine.forecast.battles import Chances
from ledger.engine.forecast.estimates import Estimate
from ledger.game import events as ev
from ledger.game.accounts import Counts
from ledger.game.ruleset import STAGE_NAMES
from ledger.orders import OrderError, find_area, forms, parse_order, spell, vocabulary
from ledger.orders.verbs import FORM_OF
from ledger.rules.deals.terms import Proposal
from ledger.util.errors import NotFound, suggest
from ledger.util.forms import Field, Incomplete, Values, capitalised
from ledger.util.phrases import listed

_GROUPS = {
    "Question": [ANSWER],
    "Set-up": SET_UP,
    "Market": MARKET,
    "Forces": [*MOVEMENT, *ATTACKS, *STRIKES],
    "Building": BUILDING,
    "Research": RESEARCH,
    "Officers": [POST],
    "Missions": MISSIONS,
    "Trades": DEALS,
    "Finance": FINANCE,
    "Standing orders": [STANDING],
    "Turn": GENERAL,
}
_GROUP_OF_STAGE = {1: "Finance", 3: "Market", 4: "Forces", 5: "Forces", 6: "Building", 7: "Market"}


def _all_forms() -> Iterator[tuple[str, OrderForm]]:
    """An order with no form written for it gets a plain one. Press has its own panel."""
    written = {form.kind for group in _GROUPS.values() for form in group}
    plain = [OrderForm(kind) for kind in FORM_OF if not (kind in written or kind.is_message)]
    for name, group in _GROUPS.items():
        added = [form for form in plain if _GROUP_OF_STAGE.get(form.stage, "Turn") == name]
        yield from ((name, form) for form in (*group, *added))


FORMS = {form.id: form for _, form in _all_forms()}
_GROUP_OF = {form.id: name for name, form in _all_forms()}
_WHOLE_STAGE_RULES = ("turn.bids", "turn.stages")


class Choice(Struct, kw_only=True):
    form: str
    title: str
    group: str
    stage: int
    """The stage that it bids for, or 0."""
    hint: str
    values: dict[str, Any] = {}
    lit: list[str] = []
    """The options of its first open field of areas."""
    blocked: str = ""
    """Why it cannot be ordered now."""
    on_market: bool = False
    """Whether it trades one resource at the market's price."""
    makes_offer: bool = False


class Menu(Struct):
    choices: list[Choice]
    areas: list[str]
    """Where the player has something to move, attack with or build."""


class FilledForm(Struct, kw_only=True):
    form: str
    title: str
    stage: int
    hint: str
    fields: list[Field]
    values: dict[str, Any]
    line: str = ""
    """The order in standard spelling, once every required field has a value."""
    text: str = ""
    """The draft with that line added."""
    cost: Counts = {}
    problem: str = ""
    odds: Chances | None = None
    estimate: Estimate | None = None
    direct: bool = False
    """The line is filed by itself, and not added to the draft."""


def legal_choices(planner: Planner, area: str = "") -> Menu:
    """What can be added to the draft. With an area, only what starts or ends there."""
    area = area and find_area(area, planner.view.rules)
    stage_refusals: dict[int, str] = {}
    choices = []
    for form in FORMS.values() if planner.takes_orders else [ANSWER]:
        if form.nothing and not planner.view.rules.uses(form.expansion):
            continue
        if found := first_sample(planner, form, area):
            choice, line = found
            if line and choice.stage and choice.stage not in planner.bids:
                if choice.stage not in stage_refusals:
                    stage_refusals[choice.stage] = _stage_refusal(planner, line)
                choice.blocked = stage_refusals[choice.stage]
            choices.append(choice)
    if area:
        choices.sort(key=lambda choice: not FORMS[choice.form].on_map)
    lit = (c.lit for c in choices if FORMS[c.form].on_map and not c.blocked and not area)
    return Menu(choices, sorted({name for names in lit for name in names}))


def first_sample(planner: Planner, form: OrderForm, area: str) -> tuple[Choice, str] | None:
    """The form's entry in the menu, with some legal order of that form if there is one."""
    presets = [{anchor: area} for anchor in form.anchors] if area else [{}]
    return next(filter(None, (_sample(planner, form, each) for each in presets)), None)


def _sample(planner: Planner, form: OrderForm, preset: Values) -> tuple[Choice, str] | None:
    builder = OrderBuilder(planner, form.stage, preset, sample=True)
    choice = Choice(
        form=form.id,
        title=form.title + " here" * bool(preset.keys() & {"destination", "target"}),
        group=_GROUP_OF[form.id],
        stage=form.bid,
        hint=_hint(planner, form),
        values=dict(preset),
        on_market=issubclass(form.kind, forms.MarketOrder),
        makes_offer=issubclass(form.kind, Proposal),
    )
    try:
        line = _spelt(planner, form.ask(builder))
    except (Incomplete, Unavailable):
        if preset or not form.nothing:
            return None
        choice.blocked = _why_not(builder, form)
        return choice, ""
    if any(builder.values.get(name) != value for name, value in preset.items()):
        return None
    open_areas = (f for f in builder.fields if f.type == "area" and f.name not in preset)
    choice.lit = next(([option.area for option in field.options] for field in open_areas), [])
    return choice, line


def _hint(planner: Planner, form: OrderForm) -> str:
    return form.hint if isinstance(form.hint, str) else form.hint(planner.view.rules)


def _why_not(builder: OrderBuilder, form: OrderForm) -> str:
    if refusal := builder.telling_refusal:
        return f"{capitalised(refusal)}."
    return form.nothing or "There is nothing to choose from."


def _spelt(planner: Planner, order: forms.Order | str) -> str:
    return order if isinstance(order, str) else spell(order, vocabulary(planner.view))


def _stage_refusal(planner: Planner, line: str) -> str:
    """Why no order can be added for a line's stage: it is closed, or would be a bid too many."""
    before, after = (
        {
            (lapse.line, lapse.reason)
            for lapse in each.events
            if isinstance(lapse, ev.OrderLapsed) and lapse.rule in _WHOLE_STAGE_RULES
        }
        for each in (planner, planner.with_line(line))
    )
    lapsed_before = {number for number, _ in before}
    reasons = [reason for number, reason in sorted(after) if number not in lapsed_before]
    if not reasons:
        return ""
    bids = planner.bids
    if len(bids) >= planner.view.rules.turn.bids:
        return f"Your stages for this turn are taken: {listed([STAGE_NAMES[n] for n in bids])}."
    return f"{capitalised(reasons[-1])}."


def fill_form(planner: Planner, name: str, given: Values) -> tuple[FilledForm, list[ev.Event]]:
    """The form with the values given so far, and the events that its order would lead to."""
    filled = spell_form(planner, name, given)
    return filled, _add_outlook(filled, planner) if filled.line and not filled.direct else []


def spell_form(planner: Planner, name: str, given: Values) -> FilledForm:
    """Its fields, and its line once it has one."""
    if name not in FORMS:
        raise NotFound(f"There is no form called {name!r:.40}.{suggest(name, FORMS)}")
    form = FORMS[name]
    builder = OrderBuilder(planner, form.stage, given, sample=False)
    filled = FilledForm(
        form=name,
        title=form.title,
        stage=form.bid,
        hint=_hint(planner, form),
        fields=builder.fields,
        values=builder.values,
        direct=form is ANSWER,
    )
    try:
        order = _completed(builder, form)
    except Incomplete as gap:
        filled.problem = "" if gap.field.options else _why_not(builder, form)
    except Unavailable:
        filled.problem = _why_not(builder, form)
    except OrderError as error:
        filled.problem = str(error)
    else:
        filled.line = _spelt(planner, order)
    return filled


def _completed(builder: OrderBuilder, form: OrderForm) -> forms.Order | str:
    order = form.ask(builder)
    if not form.takes_conditions or builder.state.terms.pace == "action":
        return order
    if isinstance(order, str):
        order = parse_order(order, vocabulary(builder.planner.view))
    return replace(order, conditions=ask_conditions(builder))


def _add_outlook(filled: FilledForm, planner: Planner) -> list[ev.Event]:
    extended = planner.with_line(filled.line)
    filled.text = extended.text
    number = extended.last_line
    events = extended.line_events.get(number, [])
    filled.cost, filled.estimate = extended.line_cost(number), extended.line_estimate(number)
    filled.odds = extended.line_chances(number)
    known = {remark.message for remark in (*planner.errors, *planner.receipt.warnings)}
    remarks = [r for r in (*extended.errors, *extended.receipt.warnings) if r.message not in known]
    remarks.sort(key=lambda remark: remark.line != number)
    filled.problem = remarks[0].message if remarks else ""
    return events
