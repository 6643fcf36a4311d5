"""The recorder's forms. Each spells a line of the transcript, or the answer to a question."""

from contextlib import suppress
from typing import Any

from msgspec import Struct

from ledger.engine.choices import Choice, FilledForm
from ledger.engine.choices.at_table import TablePlanner, ask_need, table_choices, table_form
from ledger.engine.choices.builder import OrderBuilder
from ledger.engine.choices.planner import cost_of
from ledger.engine.choices.query import FORMS
from ledger.engine.recording.progress import may_play
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.order_forms import FormOnMap, on_map
from ledger.frontends.web.views.ruling_forms import RulingForm, corrections
from ledger.game.state import State
from ledger.orders import vocabulary
from ledger.orders.transcripts.forms import Ruling, TranscriptLine
from ledger.orders.transcripts.reading import DEFAULT_REASON
from ledger.orders.transcripts.script import Need
from ledger.orders.transcripts.spelling import spell_line
from ledger.service.recording.commands import check_line
from ledger.service.recording.history import require_action_pace
from ledger.util.forms import FormBuilder, Incomplete, capitalised

_CORRECTIONS = "Corrections"


class TableQuery(Struct):
    power: str
    area: str = ""


class TableFormQuery(Struct):
    power: str
    form: str = ""
    need: Need | None = None
    """In place of `form`, for the form that answers it."""
    values: dict[str, Any] = {}


def _planner(viewer: Viewer, power: str) -> TablePlanner:
    state = viewer.view()
    require_action_pace(viewer.game, state.terms)
    return TablePlanner(state, power)


def menu(viewer: Viewer, query: TableQuery) -> list[Choice]:
    """A choice's `stage` is 0 unless it is one of the present stage's own."""
    planner, power = _planner(viewer, query.power), query.power
    state, choices, barred = planner.view, [], ""
    if not state.public.turn or state.public.ending or not state.is_playing(power):
        return []
    is_barred = state.public.stage_seq and not may_play(state, power)
    for choice, line in table_choices(planner, query.area):
        if is_barred and line and FORMS[choice.form].bid:
            barred = barred or check_line(viewer.ledger, viewer.game, f"{power}: {line}").line.error
            choice.blocked = capitalised(barred.rpartition(": ")[2])
        choices.append(choice)
    return choices + [
        Choice(form=each.name, title=each.title, group=_CORRECTIONS, stage=0, hint=each.hint)
        for each in (() if query.area else corrections(state))
    ]


def fill(viewer: Viewer, query: TableFormQuery) -> FormOnMap:
    planner = _planner(viewer, query.power)
    state = planner.view
    if query.need:
        return on_map(_answer(planner, query.need, query.values), state, [])
    if ruling := next((each for each in corrections(state) if each.name == query.form), None):
        return on_map(_correction(viewer, viewer.view(), ruling, query), state, [])
    filled = table_form(planner, query.form, query.values)
    if not filled.line:
        return on_map(filled, state, [])
    checked = check_line(viewer.ledger, viewer.game, filled.line, asks=False)
    filled.problem, filled.cost = checked.line.error, cost_of(checked.events, query.power)
    return on_map(filled, state, checked.events)


def _filled(form: FormBuilder, name: str, title: str, hint: str, line: str) -> FilledForm:
    return FilledForm(
        form=name,
        title=title,
        stage=0,
        hint=hint,
        fields=form.fields,
        values=form.values,
        line=line,
    )


def _answer(planner: TablePlanner, need: Need, values: dict[str, Any]) -> FilledForm:
    form, clause = OrderBuilder(planner, 0, values, sample=False), ""
    with suppress(Incomplete):
        clause = f"{need.clause} {ask_need(form, need)}"
    return _filled(form, need.kind, need.prompt, "", clause)


def _correction(
    viewer: Viewer, state: State, ruling: RulingForm, query: TableFormQuery
) -> FilledForm:
    form, line = FormBuilder({"owner": query.power, "reason": DEFAULT_REASON} | query.values), ""
    with suppress(Incomplete):
        words, reason, *_ = ruling.build(form, viewer, state)
        action = Ruling(" ".join(words), reason.replace("#", "") or DEFAULT_REASON)
        line = spell_line(TranscriptLine(action), vocabulary(state))
    form.fields = [field for field in form.fields if field.name != "answers"]
    return _filled(form, ruling.name, ruling.title, ruling.hint, line)
