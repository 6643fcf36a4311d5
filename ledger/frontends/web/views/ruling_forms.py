"""A form for each kind of ruling. Each spells the words that `supremacy rule` would take."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger.engine.new_game import BOT, LEVELS
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.views import holdings_form
from ledger.frontends.web.views.players import player_names
from ledger.game.board import RESOURCES
from ledger.game.events import RoundOpened
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.orders.cursor import MAX_MONEY
from ledger.rules import fortuna
from ledger.service import rulings
from ledger.service.reading.disputes import hearings
from ledger.service.rulings.actions import read_words
from ledger.service.rulings.previews import Preview
from ledger.util.errors import LedgerError
from ledger.util.forms import FormBuilder, Option, plain_options
from projections.text.rule_listing import in_force, meaning, spell_value
from projections.text.sentences import consequences

_EXAMPLES = (
    "For example: give usa 500 cash, 2 oil; take ussr 2 armies in Siberia; control usa in Japan;"
    " officer Orlov restored; set units.tank.price=300."
)


class Ruling(NamedTuple):
    """A filled form. A rewind's words are `rewind`, the round, and `rerun` or `reopen`."""

    words: Sequence[str]
    reason: str
    answers: Sequence[str] = ()
    is_typed: bool = False

    def preview(self, viewer: Viewer) -> Preview:
        ledger, game, words = viewer.ledger, viewer.game, self.words
        if self._is_rewind:
            reopen = words[2] == "reopen"
            return rulings.preview_rewind(ledger, game, words[1], self.answers, reopen=reopen)
        return rulings.preview_ruling(ledger, game, self._checked(), self.answers)

    def make(self, viewer: Viewer) -> rulings.Outcome:
        ledger, game, words = viewer.ledger, viewer.game, self.words
        if self._is_rewind:
            reopen = words[2] == "reopen"
            return rulings.rewind(ledger, game, words[1], self.reason, self.answers, reopen=reopen)
        return rulings.rule(ledger, game, self._checked(), self.reason, self.answers)

    @property
    def _is_rewind(self) -> bool:
        return self.words[0] == "rewind" and not self.is_typed

    def _checked(self) -> list[str]:
        """A ruling that is hard to undo has a form of its own, which warns first."""
        words = read_words(self.words, read_files=False)
        if self.is_typed and consequences.of_ruling(words):
            raise LedgerError(
                f"There is a form of its own for `{words[0]}` on this page. Use that."
            )
        return words


class RulingForm(NamedTuple):
    name: str
    title: str
    hint: str
    build: Callable[[FormBuilder, Viewer, State], Ruling]
    consequence: str = ""


def ruling_forms(viewer: Viewer, view: State) -> Iterator[RulingForm]:
    """Those that apply now."""
    if _disputes(viewer, view):
        yield RulingForm("settle", "Dismiss a dispute", "Answer it, and change nothing.", _dismiss)
    if view.public.ending:
        hint = "The position stays as it was played, and both results stay on the record."
        yield RulingForm("result", "Amend the result", hint, _result)
        return
    if not view.public.round.asked:
        yield from corrections(view)
        yield RulingForm("set", "Change a rule", "From now on.", _set)
    if view.rules.uses("fortuna"):
        yield RulingForm("fortuna", "Enter a Fortuna card", "It opens the next turn.", _fortuna)
    if _played_rounds(viewer, view):
        hint = "Void a turn and all after it."
        yield RulingForm("rewind", "Rewind", hint, _rewind, consequences.REWINDING)
    hint = "Hand a seat, even a bot's, to a newcomer or a bot."
    yield RulingForm("replace", "Replace a player", hint, _replace, _follows("replace"))
    if _rivals(view):
        hint = "You play, so you may not see their link. They get a new one by invitation."
        yield RulingForm("invite", "Give a lost link back", hint, _invite_back, _follows("relink"))
    yield RulingForm("end", "End the game", "Before its last turn.", _end, _follows("end"))
    yield RulingForm("rule", "Type a ruling", "For several changes at once.", _typed)


def corrections(view: State) -> Iterator[RulingForm]:
    """The rulings that mend the position."""
    yield RulingForm("give", "Give something", "From the bank or the decks.", _holdings("give"))
    yield RulingForm("take", "Take something", "Back to the bank or the decks.", _holdings("take"))
    yield RulingForm("count", "Set a holding", "To what it should be.", _holdings("count"))
    yield RulingForm("price", "Set a price", "On the market's track.", _price)
    yield RulingForm("control", "Change who holds a territory", "It must be empty.", _control)
    if _officers(view):
        yield RulingForm("officer", "Correct an officer", "A rating, a post or a fate.", _officer)


def _follows(verb: str) -> str:
    return consequences.of_ruling([verb])


def reason_field(form: FormBuilder, *, required: bool = True, default: str = "") -> str:
    help = "Every player reads it."
    return form.text("reason", "Reason", default=default, required=required, help=help)


def seat_options(viewer: Viewer, view: State, powers: Iterable[str]) -> list[Option]:
    names, seats = player_names(viewer), view.public.seats
    return [
        Option(power, view.rules.name(power), "a bot" if seats[power].bot else names.get(power, ""))
        for power in powers
    ]


def _disputes(viewer: Viewer, view: State, also: object = None) -> list[Option]:
    """The open ones, and any of a list of those answered: a ruling may follow up another."""
    named = also if isinstance(also, list) else []
    return [
        Option(str(each.seq), f"{view.rules.name(each.power)} on e{each.event}: {each.text:.60}")
        for each, answer in hearings(viewer.ledger.store, viewer.game)
        if not answer or str(each.seq) in named
    ]


def _with_reason(form: FormBuilder, viewer: Viewer, view: State, *words: str) -> Ruling:
    reason, options = reason_field(form), _disputes(viewer, view, form.given.get("answers"))
    return Ruling(words, reason, form.choices("answers", "It answers", options, advanced=True))


def _dismiss(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    dispute = form.choice("dispute", "Dispute", _disputes(viewer, view))
    reason = form.text("reason", "Your answer", help="Every player reads it.")
    return Ruling(["dismiss"], reason, [dispute])


def _result(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    ending, name = view.public.ending, view.rules.name
    assert ending
    ways = [
        Option("named", "Those I name"),
        Option("worth", "The richest"),
        Option("nobody", "Nobody"),
    ]
    way, words = form.choice("way", "Who wins", ways), ["result"]
    if way == "named":
        powers = [Option(power, name(power)) for power in view.terms.players]
        default = ending.winners or view.terms.players[:1]
        words += ["winner", ", ".join(form.choices("winners", "Winners", powers, default=default))]
    elif way == "nobody":
        words += ["winner", "nobody"]
    for power, worth in ending.worth.items():
        label, span = f"Final worth of {name(power)} ($M)", range(-MAX_MONEY, MAX_MONEY + 1)
        words += ["worth", power, str(form.number(f"worth {power}", label, span, default=worth))]
    return _with_reason(form, viewer, view, *words)


def _holdings(verb: str) -> Callable[[FormBuilder, Viewer, State], Ruling]:
    def build(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
        return _with_reason(form, viewer, view, verb, *holdings_form.words(form, view, verb))

    return build


def _price(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    resource = form.choice("resource", "Resource", plain_options(RESOURCES))
    prices = [Option(str(each), money(each)) for each in dict.fromkeys(view.rules.market.track)]
    now = str(view.price(resource)) if view.public.market else ""
    price = form.choice(f"price {resource}", "New price", prices, default=now)
    return _with_reason(form, viewer, view, "price", resource, price)


def _territory(form: FormBuilder, view: State) -> str:
    return form.choice("area", "Territory", plain_options(sorted(view.rules.board.territories)))


def _control(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    area = _territory(form, view)
    holders = [Option(power, view.rules.name(power)) for power in view.playing()]
    holder = form.choice("owner", "It goes to", [*holders, Option("nobody", "Nobody")])
    return _with_reason(form, viewer, view, "control", holder, "in", area)


def _officers(view: State) -> list[Option]:
    return [
        Option(surname, each.name, f"{each.rank} of {view.rules.name(each.power)}, {each.status}")
        for surname, each in view.public.officers.items()
        if view.is_playing(each.power)
    ]


def _officer(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    surname = form.choice("officer", "Officer", _officers(view))
    officer = view.public.officers[surname]
    fate = (
        Option("dead", "Declare dead")
        if officer.status == "active"
        else Option("restored", "Restore")
    )
    change = form.choice("change", "Change", [*plain_options(["offense", "defense", "post"]), fate])
    words = ["officer", surname, change]
    if change == "post":
        areas = [
            a for a in view.areas_of(officer.power) if view.units(a, officer.power, "army", "navy")
        ]
        words.append(form.choice("area", "New post", plain_options(areas)))
    elif change != fate.value:
        words.append(str(form.number("rating", "New rating", range(view.rules.officers.best + 1))))
    return _with_reason(form, viewer, view, *words)


def _fortuna(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    card = form.choice("card", "Card", plain_options(fortuna.full_deck(view)))
    where = () if card == fortuna.CALM else ("in", _territory(form, view))
    return _with_reason(form, viewer, view, "fortuna", card, *where)


def _set(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    settings = {each.key: spell_value(each.value) for each in in_force(view.rules)}
    parts = dict.fromkeys(key.partition(".")[0] for key in settings)
    part = form.choice("part", "Part of the rules", plain_options(parts))
    keys = [Option(key, key) for key in settings if key.partition(".")[0] == part]
    key = form.choice("key", "Setting", keys)
    # The field is named after its setting, so that each starts from its own value.
    value = form.text(f"value {key}", "New value", default=settings[key], help=meaning(key))
    return _with_reason(form, viewer, view, "set", f"{key}={value}")


def _played_rounds(viewer: Viewer, view: State) -> list[Option]:
    """The latest first. At a pace of a stage, a turn has several."""
    wait, by_stage = view.public.round, view.terms.pace == "stage"
    starts = dict.fromkeys(
        (each.turn, each.first_stage if by_stage else 1)
        for each in reversed(viewer.ledger.events_for(viewer.game, RoundOpened, None))
        if each.turn and not each.asked and (each.seq != wait.seq or wait.frozen)
    )
    return [
        Option(f"{turn}.{stage}", f"Turn {turn}, Stage {stage}")
        if stage > 1
        else Option(str(turn), f"Turn {turn}")
        for turn, stage in starts
    ]


def _rewind(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    to = form.choice("to", "To the start of", _played_rounds(viewer, view))
    ways = [
        Option("reopen", "Take new orders, with new dice"),
        Option("rerun", "Keep the orders and the dice", "correct what is wrong, then resolve"),
    ]
    return _with_reason(form, viewer, view, "rewind", to, form.choice("mode", "Then", ways))


def _replace(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    def likeliest_first(power: str) -> tuple[bool, bool, int, bool]:
        seat = view.public.seats[power]
        return power == view.terms.host, seat.bot, -seat.misses, power not in view.waiting_for()

    powers = sorted(view.playing(), key=likeliest_first)
    power = form.choice("power", "Power", seat_options(viewer, view, powers))
    players = [Option("person", "A person"), *(Option(f"{BOT}:{n}", f"A bot: {n}") for n in LEVELS)]
    player = form.choice("player", "Hand it to", players)
    if player == "person":
        help = "Only if this server sends mail. Leave it empty, and you get a link to pass on."
        address = form.text("address", "The person's address", required=False, help=help)
        # Where the host plays, the newcomer gives their own name when they take the invitation.
        name = "" if view.terms.host else form.text("name", "The person's name", required=False)
        player = f"{name} <{address}>" if name and address else name or address or player
    return _with_reason(form, viewer, view, "replace", power, player)


def _rivals(view: State) -> list[str]:
    """The people whose links a host who plays may not see."""
    return [power for power in view.people() if view.terms.host not in ("", power)]


def _invite_back(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    power = form.choice("power", "Whose", seat_options(viewer, view, _rivals(view)))
    return Ruling(["relink", power], reason_field(form, default="Their link is lost."))


def _end(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    return _with_reason(form, viewer, view, "end")


def _typed(form: FormBuilder, viewer: Viewer, view: State) -> Ruling:
    typed = form.text("ruling", "Ruling", help=_EXAMPLES)
    return _with_reason(form, viewer, view, typed)._replace(is_typed=True)
