"""The game master's commands as forms. Each form returns the call that carries it out."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from ledger.engine.new_game import BOT, LEVELS
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.views.disputes import disputes_of
from ledger.frontends.web.views.players import player_names
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.service import hosting, rulings
from ledger.service.access import links
from ledger.service.drafts import web_request_id
from ledger.service.idempotency import Request
from ledger.service.rulings.actions import read_words
from ledger.service.starting import link_lists
from ledger.util.deadlines import parse_interval, spell_deadline, zone_of
from ledger.util.errors import LedgerError
from ledger.util.forms import Field, FormBuilder, Option, Values, describe_form, read_form
from projections.text.sentences import consequences

_EXTENSIONS = {"1h": "1 hour", "12h": "12 hours", "24h": "1 day", "48h": "2 days", "168h": "1 week"}
_RULING_EXAMPLES = (
    "For example: give usa 500 cash, 2 oil; take ussr 2 armies in Siberia; control usa in Japan;"
    " officer Orlov restored; set units.tank.price=300."
)


class ActionForm(Struct, frozen=True):
    action: str
    title: str
    hint: str
    consequence: str
    """If there is one, the page asks first."""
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

    def form_for(self, viewer: Viewer, view: State) -> Callable[[FormBuilder], Command]:
        return lambda builder: self.form(builder, viewer, view)


def _reason(form: FormBuilder, *, required: bool = True, default: str = "") -> str:
    help = "Every player reads it."
    return form.text("reason", "Reason", default=default, required=required, help=help)


def _open_disputes(viewer: Viewer, view: State) -> list[Option]:
    return [
        Option(str(each.seq), f"{view.rules.name(each.power)} on e{each.event}: {each.text:.60}")
        for each in disputes_of(viewer, view)
        if not each.answer
    ]


def _answers(form: FormBuilder, viewer: Viewer, view: State) -> list[str]:
    return form.choices("answers", "It answers", _open_disputes(viewer, view), advanced=True)


def _ruled(outcome: rulings.Outcome, *, link: str = "", invites: bool = False) -> ActionResult:
    verb = "Proposed to the other players" if outcome.proposal else "Ruled"
    told = [f"{verb}: {outcome.action}.", *outcome.warnings]
    if invites and outcome.proposal:
        told.append("Once it is carried, the invitation to pass on appears on this page.")
    return ActionResult(" ".join(told), link)


def _extend(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    least = hosting.shortest_extension(view)
    options = [Option(*each) for each in _EXTENSIONS.items() if parse_interval(each[0]) >= least]
    by = form.choice("by", "By" if view.public.round.deadline else "In", options, default="24h")
    reason = _reason(form, required=False)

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
    return _saying(message, viewer.ledger.pause, viewer.game, _reason(form, required=False))


def _resume(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    reason = _reason(form, required=False)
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


def _seat_options(viewer: Viewer, view: State, powers: list[str]) -> list[Option]:
    names, seats = player_names(viewer), view.public.seats
    return [
        Option(power, view.rules.name(power), "a bot" if seats[power].bot else names.get(power, ""))
        for power in powers
    ]


def _new_link(viewer: Viewer, power: str) -> str:
    token = link_lists.replace_link(viewer.ledger.store, viewer.game, power)
    return links.game_link(viewer.site.url, viewer.game, power, token)


def _replace(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    def likeliest_first(power: str) -> tuple[bool, bool, int, bool]:
        seat = view.public.seats[power]
        return power == view.terms.host, seat.bot, -seat.misses, power not in view.waiting_for()

    powers = sorted(view.playing(), key=likeliest_first)
    power = form.choice("power", "Power", _seat_options(viewer, view, powers))
    players = [Option("person", "A person"), *(Option(f"{BOT}:{n}", f"A bot: {n}") for n in LEVELS)]
    player = form.choice("player", "Hand it to", players)
    help = "Only if this server sends mail. Leave it empty, and you get a link to pass on."
    address = form.text("address", "The person's address", required=False, help=help)
    reason, is_person = _reason(form), player == "person"

    def run() -> ActionResult:
        who = address if is_person and address else player
        outcome = rulings.rule(viewer.ledger, viewer.game, ["replace", power, who], reason)
        if is_person and outcome.key:
            return _ruled(outcome, link=_new_link(viewer, power))
        return _ruled(outcome, invites=who == "person")

    return run


def _rivals(view: State) -> list[str]:
    """The people whose links a host who plays may not see."""
    return [power for power in view.people() if view.terms.host not in ("", power)]


def _invite_back(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    power = form.choice("power", "Whose", _seat_options(viewer, view, _rivals(view)))
    reason, words = _reason(form, default="Their link is lost."), ["relink", power]
    return lambda: _ruled(rulings.rule(viewer.ledger, viewer.game, words, reason), invites=True)


def _relink(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    powers = [p for p in viewer.ledger.own_seats(viewer.game) if not view.public.seats[p].bot]
    roles = [*_seat_options(viewer, view, powers), Option(PUBLIC, "The spectators")]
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


def _correction(ruling: str) -> list[str]:
    """A ruling that is hard to undo has a form of its own, which asks first."""
    if consequences.of_ruling(words := read_words(ruling)):
        raise LedgerError(f"There is a form of its own for `{words[0]}` on this page. Use that.")
    return words


def _rule(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    ruling = form.text("ruling", "Ruling", help=_RULING_EXAMPLES)
    reason, answers = _reason(form), _answers(form, viewer, view)
    rule = partial(rulings.rule, viewer.ledger, viewer.game, read_files=False)
    return lambda: _ruled(rule(_correction(ruling), reason, answers))


def _settle(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    dispute = form.choice("dispute", "Dispute", _open_disputes(viewer, view))
    reason = form.text("reason", "Your answer", help="Every player reads it.")
    help = f"Leave it empty to change nothing. {_RULING_EXAMPLES}"
    ruling = form.text("ruling", "Correction", required=False, help=help)
    rule = partial(rulings.rule, viewer.ledger, viewer.game, read_files=False)
    return lambda: _ruled(rule(_correction(ruling or "dismiss"), reason, [dispute]))


def _end(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    reason = _reason(form)
    return lambda: _ruled(rulings.rule(viewer.ledger, viewer.game, "end", reason))


def _rewind(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    turns = [Option(str(turn), f"Turn {turn}") for turn in _played_turns(viewer, view)]
    to = form.choice("to", "To the start of", turns)
    ways = [
        Option("reopen", "Take new orders, with new dice"),
        Option("rerun", "Keep the orders and the dice", "correct what is wrong, then resolve"),
    ]
    reopen = form.choice("mode", "Then", ways) == "reopen"
    reason, answers = _reason(form), _answers(form, viewer, view)
    rewind = partial(rulings.rewind, viewer.ledger, viewer.game, to, reason, answers)
    return lambda: _ruled(rewind(reopen=reopen))


def _played_turns(viewer: Viewer, view: State) -> range:
    store, public = viewer.ledger.store, view.public
    opened = store.find(viewer.game, "RoundOpened")
    first = max(1, store.event(viewer.game, opened[0]).turn)
    begun = public.stage or public.round.frozen
    return range(public.turn if begun else public.turn - 1, first - 1, -1)


def _unseal(form: FormBuilder, viewer: Viewer, view: State) -> Command:
    message = "You now see every secret, and every player has been told."
    return _saying(message, viewer.ledger.unseal, viewer.game, _reason(form))


def _actions(viewer: Viewer, view: State) -> Iterator[_Action]:
    if not view.public.ending:
        yield from _clock_actions(view)
        yield from _ruling_actions(viewer, view)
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


def _ruling_actions(viewer: Viewer, view: State) -> Iterator[_Action]:
    def follows(verb: str) -> str:
        return consequences.of_ruling([verb])

    if _open_disputes(viewer, view):
        yield _Action("settle", "Settle a dispute", "This closes it, and no other.", _settle)
    hint = "Hand a seat, even a bot's, to a newcomer or a bot."
    yield _Action("replace", "Replace a player", hint, _replace, follows("replace"))
    if _rivals(view):
        hint = "You play, so you may not see their link. They get a new one by invitation."
        yield _Action("invite", "Give a lost link back", hint, _invite_back, follows("relink"))
    yield _Action("rule", "Make a ruling", "Correct the game, in the open.", _rule)
    if _played_turns(viewer, view):
        hint = "Void a turn and all after it."
        yield _Action("rewind", "Rewind", hint, _rewind, consequences.REWINDING)
    if viewer.ledger.confined_to(viewer.game):
        hint = "For when you cannot judge a dispute from your own view."
        yield _Action("unseal", "Unseal", hint, _unseal, consequences.UNSEALING)
    yield _Action("end", "End the game", "Before its last turn.", _end, follows("end"))


def action_forms(viewer: Viewer, view: State) -> list[ActionForm]:
    return [
        ActionForm(a.name, a.title, a.hint, a.consequence, *describe_form(a.form_for(viewer, view)))
        for a in _actions(viewer, view)
    ]


def perform(viewer: Viewer, name: str, values: Values, request_key: str) -> ActionResult:
    ledger, game = viewer.ledger, viewer.game
    asked = msgspec.json.encode(values, order="sorted").decode()
    request_id = request_key and web_request_id(viewer.role, request_key)
    request = Request(ledger.store, game, request_id, name, asked)
    if name == "resolve":
        ledger.prepare_to_resolve(game, force=True)
    with ledger.transaction(game):
        if earlier := request.earlier_result(ActionResult):
            return earlier
        view = viewer.view()
        action = next((each for each in _actions(viewer, view) if each.name == name), None)
        if action is None:
            raise LedgerError(f"{name!r:.40} is not something that can be done in {game} now.")
        result = read_form(action.form_for(viewer, view), values)()
        request.remember(result)
        return result
