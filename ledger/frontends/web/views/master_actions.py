"""The game master's commands as forms. Each form returns the call that carries it out."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from ledger.frontends.web.access import Viewer
from ledger.frontends.web.views import absences
from ledger.frontends.web.views.ruling_forms import (
    RulingForm,
    reason_field,
    ruling_forms,
    seat_options,
)
from ledger.game.events import Trait
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.service import hosting
from ledger.service.access import links
from ledger.service.drafts import web_request_id
from ledger.service.idempotency import Request
from ledger.service.starting import link_lists
from ledger.util.deadlines import parse_interval, spell_deadline, zone_of
from ledger.util.errors import LedgerError
from ledger.util.forms import Field, FormBuilder, Option, Values, describe_form, read_form
from projections.disputes.effects import Effect, effect_of
from projections.text.sentences import consequences

_EXTENSIONS = {"1h": "1 hour", "12h": "12 hours", "24h": "1 day", "48h": "2 days", "168h": "1 week"}


class ActionForm(Struct, frozen=True):
    action: str
    title: str
    hint: str
    consequence: str
    """If there is one, the page asks first."""
    is_ruling: bool
    """Its fields depend on one another, and its effect can be seen first."""
    fields: list[Field]
    values: dict[str, Any]


class ActionResult(Struct, frozen=True):
    message: str
    link: str = ""


Command = Callable[[], ActionResult]


class _Action(NamedTuple):
    name: str
    title: str
    hint: str
    form: Callable[[FormBuilder, Viewer, State], Command]
    consequence: str = ""
    ruling: RulingForm | None = None

    def form_for(self, viewer: Viewer, view: State) -> Callable[[FormBuilder], Command]:
        return lambda builder: self.form(builder, viewer, view)


def _extend(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    least = hosting.shortest_extension(view)
    options = [Option(*each) for each in _EXTENSIONS.items() if parse_interval(each[0]) >= least]
    by = form.choice("by", "By" if view.public.round.deadline else "In", options, default="24h")
    reason = reason_field(form, required=False)

    def run() -> ActionResult:
        deadline = viewer.ledger.extend(viewer.game, by, reason).deadline
        return ActionResult(
            f"The deadline is now {spell_deadline(deadline, zone_of(view.terms.deadline))}."
        )

    return run


def _saying(message: str, command: Callable[..., object], *arguments: object) -> Command:
    def run() -> ActionResult:
        command(*arguments)
        return ActionResult(message)

    return run


def _pause(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    message = "The game is paused. Orders are still taken."
    return _saying(message, viewer.ledger.pause, viewer.game, reason_field(form, required=False))


def _resume(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    reason = reason_field(form, required=False)
    return _saying("The game goes on.", viewer.ledger.resume, viewer.game, reason)


def _resolve(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    # Named, so that a click that comes after the round has resolved cannot force the next.
    opened = view.public.round.seq
    form.choice("round", "Round", [Option(str(opened), f"Turn {view.public.turn}, e{opened}")])

    def run() -> ActionResult:
        status = viewer.ledger.advance(viewer.game, force=True)
        if status.round != opened or status.ending:
            return ActionResult("The round has been played.")
        if status.beacon:
            return ActionResult("The packets are locked. The round waits for the beacon.")
        return ActionResult("Proposed to the other players: resolve the round now.")

    return run


def _answer(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    question = view.open_question()
    assert question
    value = form.text("value", question.prompt, help="Dice with spaces between, or a card's name.")

    def run() -> ActionResult:
        line = f"answer e{question.seq} {value}"
        receipt = viewer.ledger.file_orders(viewer.game, line, power=REFEREE)
        if receipt.errors:
            raise LedgerError(receipt.errors[0].message)
        return ActionResult("Your answer is filed.")

    return run


def _new_link(viewer: Viewer, power: str) -> str:
    token = link_lists.replace_link(viewer.ledger.store, viewer.game, power)
    return links.game_link(viewer.site.url, viewer.game, power, token)


def _relink(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    powers = [p for p in viewer.ledger.own_seats(viewer.game) if not view.public.seats[p].bot]
    roles = [*seat_options(viewer, view, powers), Option(PUBLIC, "The spectators")]
    role = form.choice("power", "Whose", roles)
    who = "the spectators" if role == PUBLIC else f"the player of {view.rules.name(role)}"
    message = f"Send this link to {who}. The old one is void."
    return lambda: ActionResult(message, _new_link(viewer, role))


def _spectators(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    store, game = viewer.ledger.store, viewer.game
    options = [Option("link", "Only those with a link"), Option("anyone", "Anyone")]
    now = "anyone" if links.is_public(store, game) else "link"
    is_public = form.choice("who", "Who may watch", options, default=now) == "anyone"
    message = "Anyone can watch." if is_public else "Watching takes a link."
    return _saying(message, links.set_public, store, game, is_public)


def _ruling(kind: RulingForm, form: FormBuilder, viewer: Viewer, view: State) -> Command:
    ruling = kind.build(form, viewer, view)

    def run() -> ActionResult:
        outcome = ruling.make(viewer)
        verb = "Proposed to the other players" if outcome.proposal else "Ruled"
        told = [f"{verb}: {outcome.action}.", *filter(None, [outcome.player]), *outcome.warnings]
        if outcome.proposal and (kind.name == "invite" or ruling.words[-1] == "person"):
            told.append("Once it is carried, the invitation to pass on appears on this page.")
        link = _new_link(viewer, outcome.seated) if outcome.seated and outcome.key else ""
        return ActionResult(" ".join(told), link)

    return run


def _unseal(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    message = "You now see every secret, and every player has been told."
    return _saying(message, viewer.ledger.unseal, viewer.game, reason_field(form))


def _actions(viewer: Viewer, view: State) -> Iterator[_Action]:
    if not view.public.ending and view.terms.pace != "action":
        yield from _clock_actions(view)
        yield from _absence_actions(view)
    for each in ruling_forms(viewer, view):
        yield _Action(
            each.name, each.title, each.hint, partial(_ruling, each), each.consequence, each
        )
    if viewer.ledger.confined_to(viewer.game):
        hint = "For when you cannot judge a dispute from your own view."
        yield _Action("unseal", "Unseal", hint, _unseal, consequences.UNSEALING)
    hint, void = "For one that is lost or has leaked.", "The old link will stop working."
    yield _Action("relink", "Replace a link", hint, _relink, void)
    yield _Action("spectators", "Choose who may watch", "Strangers see no names.", _spectators)


def _clock_actions(view: State) -> Iterator[_Action]:
    wait = view.public.round
    if wait.asked == REFEREE:
        yield _Action("answer", "Roll or draw", "The game waits for the referee.", _answer)
    if wait.paused:
        yield _Action("resume", "Resume", "The players get a full round's time.", _resume)
    elif not wait.beacon_round:
        if wait.deadline:
            yield _Action("extend", "Extend the deadline", "Give everyone more time.", _extend)
        else:
            yield _Action("extend", "Set a deadline", "For this round only.", _extend)
        yield _Action("pause", "Pause", "No round resolves until you resume.", _pause)
    hint = "Do not wait for the silent."
    yield _Action("resolve", "Resolve now", hint, _resolve, consequences.FORCING)


def _absence_actions(view: State) -> Iterator[_Action]:
    def action(name: str, title: str, hint: str, form: absences.Form) -> _Action:
        def build(builder: FormBuilder, viewer: Viewer, view: State) -> Command:
            run = form(builder, viewer, view)
            return lambda: ActionResult(run().message)

        return _Action(name, title, hint, build)

    if absences.candidates(view):
        hint = "Until a day, the game waits, or a bot or a friend plays. Its player can end that."
        yield action("away", "Cover for a player", hint, absences.organisers_form)
    if absences.entered(view):
        yield action("back", "End an absence", "Before its time.", absences.return_form)
    if view.terms.deadline:
        hint = "How long, in all, the game waits for each player who is away."
        yield action("allowance", "Set the allowance", hint, absences.allowance_form)


def _find(viewer: Viewer, view: State, name: str) -> _Action:
    for action in _actions(viewer, view):
        if action.name == name:
            return action
    raise LedgerError(f"{name!r:.40} is not something that can be done in {viewer.game} now.")


def _described(action: _Action, viewer: Viewer, view: State, given: Values) -> ActionForm:
    about = action.name, action.title, action.hint, action.consequence, bool(action.ruling)
    return ActionForm(*about, *describe_form(action.form_for(viewer, view), given))


def action_forms(viewer: Viewer, view: State) -> list[ActionForm]:
    return [_described(action, viewer, view, {}) for action in _actions(viewer, view)]


def action_form(viewer: Viewer, name: str, given: Values) -> ActionForm:
    view = viewer.view()
    return _described(_find(viewer, view, name), viewer, view, given)


def ruling_effect(viewer: Viewer, name: str, values: Values) -> Effect:
    view = viewer.view()
    if not (kind := _find(viewer, view, name).ruling):
        raise LedgerError(f"{name!r} is no ruling, so it has no effect to show.")
    ruling = read_form(lambda form: kind.build(form, viewer, view), values)
    return effect_of(ruling.preview(viewer))


def _require_unchanged(viewer: Viewer, seen: int) -> None:
    later = viewer.ledger.store.history(viewer.game, after=seen)
    if any(event.has(Trait.CHANGES_ROUND) for event in later):
        raise LedgerError("The game has moved on since you saw this ruling's effect. Look again.")


def perform(
    viewer: Viewer, name: str, values: Values, request_key: str, seen: int = 0
) -> ActionResult:
    """`seen` is the `at` of the effect that the game master was shown, if any."""
    ledger, game = viewer.ledger, viewer.game
    asked = msgspec.json.encode(values, order="sorted").decode()
    request_id = request_key and web_request_id(viewer.role, request_key)
    request = Request(ledger.store, game, request_id, name, asked)
    if name == "resolve":
        ledger.prepare_to_resolve(game, force=True)
    with ledger.transaction(game):
        if earlier := request.earlier_result(ActionResult):
            return earlier
        if seen:
            _require_unchanged(viewer, seen)
        view = viewer.view()
        result = read_form(_find(viewer, view, name).form_for(viewer, view), values)()
        request.remember(result)
        return result
