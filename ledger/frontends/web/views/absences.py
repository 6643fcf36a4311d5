"""Who is away, and the forms with which a player or the organiser says so."""

from collections.abc import Callable

from msgspec import Struct

from ledger.engine import absences
from ledger.frontends.web.access import Viewer
from ledger.game.events import Event
from ledger.game.state import Cover, State
from ledger.service.access import links, seats
from ledger.service.access.identity import Identity
from ledger.service.clock.absences import Organiser, Plan, come_back, go_away, set_allowance
from ledger.service.clock.return_dates import EXAMPLES
from ledger.util.deadlines import zone_of
from ledger.util.forms import FormBuilder, Option
from ledger.util.phrases import counted
from projections.panels.absences import allowance_line, replaced_orders, terms_of
from projections.text.sentences import describe

_COVERS: dict[Cover, str] = {
    "delay": "The game waits",
    "bot": "A bot plays",
    "friend": "A friend plays",
}


class AwayData(Struct, frozen=True, kw_only=True):
    power: str
    cover: Cover
    text: str
    friend: str
    link: str
    """The friend's, for the seat's own player to pass on."""


class Told(Struct, frozen=True):
    message: str
    link: str = ""


Form = Callable[[FormBuilder, Viewer, State], Callable[[], Told]]


def away_data(viewer: Viewer, view: State) -> list[AwayData]:
    if not (away := view.absences()):
        return []
    friends = seats.friends_at(viewer.ledger.store, viewer.game, viewer.ledger.clock())
    names = {power: friend.name for power, friend in friends.items() if viewer.has_link}
    zone = zone_of(view.terms.deadline)
    return [
        AwayData(
            power=power,
            cover=absence.cover,
            text=terms_of(absence, zone),
            friend=names.get(power, ""),
            link=_friends_link(viewer, power) if _may_lend(viewer, view, power) else "",
        )
        for power, absence in away.items()
    ]


def _may_lend(viewer: Viewer, view: State, power: str) -> bool:
    if viewer.role == links.MASTER:
        return view.terms.host in ("", power)
    return viewer.power == power and not viewer.is_friend


def _friends_link(viewer: Viewer, power: str) -> str:
    friend = seats.friends_at(viewer.ledger.store, viewer.game, viewer.ledger.clock()).get(power)
    return links.game_link(viewer.site.url, viewer.game, power, friend.token) if friend else ""


def _sentence(event: Event, view: State) -> str:
    return describe(event, view.rules, zone_of(view.terms.deadline))


def own_form(form: FormBuilder, viewer: Viewer, view: State) -> Callable[[], Told]:
    return _plan(form, viewer, view, viewer.player, allowance_line(view, viewer.power))


def candidates(view: State) -> list[str]:
    """Those for whom the organiser may choose, the silent first."""
    if view.terms.pace == "action":
        return []
    silent, host = absences.silent(view), view.terms.host
    people = [power for power in view.people() if view.is_playing(power)]
    if host:
        people = [power for power in people if power in (*silent, host, *entered(view))]
    return sorted(people, key=lambda power: power not in silent)


def entered(view: State) -> list[str]:
    """Those whose absence the organiser may end."""
    away = view.absences()
    return [p for p in away if away[p].by_game_master or view.terms.host in ("", p)]


def _whose(form: FormBuilder, viewer: Viewer, view: State, powers: list[str]) -> Organiser:
    options = [Option(power, view.rules.name(power)) for power in powers]
    return Organiser(viewer.game, form.choice("power", "Power", options))


def organisers_form(form: FormBuilder, viewer: Viewer, view: State) -> Callable[[], Told]:
    who = _whose(form, viewer, view, candidates(view))
    return _plan(form, viewer, view, who, "Waiting is taken from that player's allowance.")


def _plan(
    form: FormBuilder, viewer: Viewer, view: State, who: Identity, allowance: str
) -> Callable[[], Told]:
    until = form.text("until", "Away until", help=f"Such as {EXAMPLES.replace('`', '')}.")
    chosen = form.choice(
        "cover", "Meanwhile", [Option(*each) for each in _COVERS.items()], help=allowance
    )
    name = form.text(
        "friend", "The friend's name", required=False, help="Someone who is not in this game."
    )
    help = "Only if this server sends mail. You get a link to pass on either way."
    address = form.text("address", "The friend's address", required=False, help=help)
    cover = next(each for each in _COVERS if each == chosen)

    def run() -> Told:
        begun = go_away(viewer.ledger, who, Plan(until, cover, f"{name} {address}"))
        message = " ".join([_sentence(begun, view), *replaced_orders(view, begun)])
        return Told(message, _friends_link(viewer, begun.power))

    return run


def end_absence(viewer: Viewer, view: State, who: Identity) -> Told:
    return Told(_sentence(come_back(viewer.ledger, who), view))


def return_form(form: FormBuilder, viewer: Viewer, view: State) -> Callable[[], Told]:
    who = _whose(form, viewer, view, entered(view))
    return lambda: end_absence(viewer, view, who)


def allowance_form(form: FormBuilder, viewer: Viewer, view: State) -> Callable[[], Told]:
    span = range(absences.MOST_DAYS + 1)
    days = form.number("days", "Days for each player", span, default=view.terms.allowance)

    def run() -> Told:
        set_allowance(viewer.ledger, viewer.game, days)
        return Told(f"The allowance is now {counted(days, 'day')}.")

    return run
