"""The form for a new game, and a lobby as one visitor sees it."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from ledger.engine.absences import MOST_DAYS
from ledger.engine.new_game import LEVELS
from ledger.frontends.web.access import Site
from ledger.game.presets import CAMPAIGN, DEFAULT_PRESET, PRINTED, written_out
from ledger.game.rulebook import load_rules
from ledger.game.state import DEFAULT_ALLOWANCE
from ledger.service.access import links
from ledger.service.people import directory
from ledger.service.starting import lobbies
from ledger.service.starting.lobbies import Lobby, LobbyTerms, Visitor
from ledger.util.deadlines import is_schedule, next_deadline, spell_deadline, zone_of
from ledger.util.forms import Field, FormBuilder, Option, plain_options
from ledger.util.phrases import counted, listed

_USUAL_POWERS, _USUAL_AT_TABLE = 6, 3
_RULES = [
    Option(CAMPAIGN, "Campaign", "balanced for a long game"),
    Option(PRINTED, "As printed", "has known exploits"),
]
_EXPANSIONS = [Option("all", "All expansions"), Option("none", "The base game")]
_DEADLINES = [
    Option("15m", "15 minutes"),
    Option("24h", "1 day"),
    Option("48h", "2 days"),
    Option("72h", "3 days"),
    Option("168h", "1 week"),
    Option("none", "No deadline"),
]
_PACES = [Option("turn", "One packet a turn"), Option("stage", "A stop before each stage")]
_DICE = [
    Option("sealed", "Sealed by the server"),
    Option("beacon", "From the drand beacon", "even the server's owner cannot foresee them"),
]
_DICE_AT_TABLE = [Option("table", "The table's own"), Option("sealed", "The program's")]
_DICE_IN_WORDS = {
    "sealed": "Rolled by the server, and anyone can check them",
    "beacon": "From a public beacon, which nobody can foresee",
}


class Term(Struct, frozen=True):
    label: str
    value: str


class PowerName(Struct, frozen=True):
    power: str
    name: str
    colour: str


class MemberName(Struct, frozen=True):
    name: str
    me: bool
    host: bool


class OwnEntry(Struct, frozen=True):
    name: str
    address: str
    ranking: tuple[str, ...]
    link: str


class KnownPerson(Struct, frozen=True):
    name: str
    address: str
    link: str
    """Empty unless it leads back to their place here."""


class Drawn(Struct, frozen=True):
    name: str
    power: str


class TermsForm(Struct, frozen=True):
    fields: list[Field]
    values: dict[str, Any]


class LobbyData(Struct, frozen=True, kw_only=True):
    game: str
    terms: list[Term]
    powers: list[PowerName]
    seats: int
    members: list[MemberName]
    me: OwnEntry | None
    person: KnownPerson | None
    """Whose link the browser holds."""
    form: TermsForm | None
    """For the host, to change the terms."""
    host: bool
    host_plays: bool
    invitation: str
    can_join: bool
    can_start: bool
    started: bool
    draw: list[Drawn]
    seat_link: str
    master_link: str


def new_game_form(form: FormBuilder) -> tuple[str, LobbyTerms]:
    return _name(form), terms_form(form)


def table_game_form(form: FormBuilder) -> dict[str, Any]:
    """The arguments of `create_game`, for a game at a table."""
    name = _name(form)
    rules, expansions, seats, turns = _what_is_played(form, _USUAL_AT_TABLE, "")
    dice = form.choice("dice", "Dice and cards", _DICE_AT_TABLE)
    terms = {"rules": rules, "expansions": expansions, "turns": turns, "dice": dice}
    return {"name": name, "players": seats, "pace": "action", **terms}


def _name(form: FormBuilder) -> str:
    return form.text("name", "Name", help="Letters, digits, - and _.")


def _what_is_played(form: FormBuilder, count: int, help: str) -> tuple[str, str, list[str], int]:
    nations = load_rules().powers
    powers = [Option(power, nation.name) for power, nation in nations.items()]
    rules = form.choice("rules", "Rules", _RULES, default=DEFAULT_PRESET)
    expansions = form.choice("expansions", "Expansions", _EXPANSIONS)
    seats = form.choices("powers", "Powers", powers, default=list(nations)[:count], help=help)
    return rules, expansions, seats, form.number("turns", "Turns", range(1, 101), default=12)


def terms_form(form: FormBuilder) -> LobbyTerms:
    rules, expansions, seats, turns = _what_is_played(form, _USUAL_POWERS, "Bots take empty seats.")
    deadline = form.choice("deadline", "Time for each turn", _DEADLINES, default="72h")
    help = "In all, for each player who says that they are away."
    days = range(MOST_DAYS + 1)
    allowance = form.number(
        "allowance", "Days that the game will wait", days, default=DEFAULT_ALLOWANCE, help=help
    )
    bots = form.choice("bots", "Bots", plain_options(LEVELS), default="normal")
    help = "You then see only your own power's secrets, and your rulings need the others' votes."
    host_plays = form.flag("host_plays", "I play too", default=True, advanced=False, help=help)
    help = "In place of the time for each turn: Mon,Thu 20:00 Europe/Berlin."
    schedule = form.text("schedule", "Fixed deadlines", required=False, help=help)
    pace: Any = form.choice("pace", "Pace", _PACES, default="turn", advanced=True)
    dice: Any = form.choice("dice", "Dice", _DICE, default="sealed", advanced=True)
    help = "Anyone who knows its name can then watch. Otherwise that takes the spectators' link."
    public = form.flag("public", "Public game", default=False, advanced=True, help=help)
    return LobbyTerms(
        allowance=allowance,
        powers=tuple(seats),
        rules=rules,
        expansions=expansions,
        turns=turns,
        deadline=schedule or ("" if deadline == "none" else deadline),
        pace=pace,
        dice=dice,
        bots=bots,
        host_plays=host_plays,
        public=public,
    )


def _filled_form(terms: LobbyTerms) -> TermsForm:
    values = asdict(terms) | {"powers": list(terms.powers), "deadline": terms.deadline or "none"}
    if terms.deadline and all(option.value != terms.deadline for option in _DEADLINES):
        values["schedule"] = terms.deadline
    form = FormBuilder(values)
    terms_form(form)
    return TermsForm(form.fields, form.values)


def _names(site: Site, lobby: Lobby) -> list[str]:
    """Of each member."""
    store = site.ledger.store
    if not lobby.started:
        names = directory.labels(lobbies.people_in(store, lobby).values())
        return [names[member.person] for member in lobby.members]
    seated = directory.names_in(store, lobby.game)
    return [seated.get(member.power, "") for member in lobby.members]


def _known_person(site: Site, visitor: Visitor) -> KnownPerson | None:
    if (person := visitor.person) is None:
        return None
    member, store = visitor.member, site.ledger.store
    leads_here = member is not None and lobbies.has_claimed(store, visitor.lobby, member, person)
    return KnownPerson(
        person.name, person.address, directory.person_link(site.url, person) * leads_here
    )


def lobby_data(site: Site, visitor: Visitor) -> LobbyData:
    lobby, me = visitor.lobby, visitor.member
    game, nations = lobby.game, load_rules().powers
    members = list(zip(lobby.members, _names(site, lobby), strict=True))
    if lobby.started and not (me or visitor.is_host):  # The invitation now tells only that.
        members = []
    drawn = [seat.power for seat in site.ledger.creation(game).draw] if lobby.started else []
    names = {member.power: name for member, name in members if name}
    own_name = directory.get(site.ledger.store, me.person).name if me and me.person else ""

    def link(role: str, token: str) -> str:
        return links.game_link(site.url, game, role, token) if lobby.started else ""

    own_link = lobbies.lobby_link(site.url, game, visitor.token)
    return LobbyData(
        game=game,
        terms=_terms(lobby, site.ledger.clock()),
        powers=[PowerName(p, nations[p].name, nations[p].colour) for p in lobby.terms.powers],
        seats=len(lobby.terms.powers),
        members=[MemberName(name, each is me, each.is_host) for each, name in members],
        me=OwnEntry(own_name, me.address, me.ranking, own_link) if me else None,
        person=_known_person(site, visitor),
        form=_filled_form(lobby.terms) if visitor.is_host and not lobby.started else None,
        host=visitor.is_host,
        host_plays=lobby.terms.host_plays,
        invitation=lobbies.lobby_link(site.url, game, lobby.invitation) if visitor.is_host else "",
        can_join=visitor.can_join,
        can_start=visitor.can_start,
        started=lobby.started,
        draw=[Drawn(names[power], power) for power in drawn if power in names],
        seat_link=link(me.power, me.token) if me else "",
        master_link=link(links.MASTER, visitor.token) if visitor.is_host else "",
    )


def _next_deadline(spec: str, now: datetime) -> list[Term]:
    """A schedule's next time, which the page can then give in the reader's zone too."""
    if not is_schedule(spec):
        return []
    first = spell_deadline(next_deadline(spec, now).isoformat(), zone_of(spec))
    return [Term("Next such deadline", first)]


def _deadline_in_words(spec: str) -> str:
    if not spec:
        return "None: each turn waits for everyone"
    if is_schedule(spec):
        return spec
    return f"{_label(_DEADLINES, spec)} to send your orders"


def _label(options: list[Option], value: str) -> str:
    return next((option.label for option in options if option.value == value), value)


def _rules_in_words(lobby: Lobby) -> str:
    name = lobby.terms.rules
    option = next((each for each in _RULES if each.value == name), None)
    if option and lobby.rules == written_out(name):
        return f"{option.label}, {option.note}"
    return f"{name.capitalize()}, as in an earlier release"


def _terms(lobby: Lobby, now: datetime) -> list[Term]:
    terms, nations = lobby.terms, load_rules().powers
    return [
        Term("Rules", _rules_in_words(lobby)),
        Term("Expansions", {"all": "All", "none": "None"}.get(terms.expansions, terms.expansions)),
        Term("Powers", listed(nations[power].name for power in terms.powers)),
        Term("Length", f"{counted(terms.turns, 'turn')}, and then the richest wins"),
        Term("Deadline", _deadline_in_words(terms.deadline)),
        *_next_deadline(terms.deadline, now),
        Term(
            "Absences",
            f"The game waits up to {counted(terms.allowance, 'day')} for each player"
            if terms.allowance
            else "The game does not wait",
        ),
        Term("Pace", "Orders once a turn" if terms.pace == "turn" else "Orders before each stage"),
        Term("Dice", _DICE_IN_WORDS[terms.dice]),
        Term("Empty seats", f"{terms.bots.capitalize()} bots"),
        Term(
            "Organiser",
            "Plays, and sees no rival's secrets"
            if terms.host_plays
            else "Referees, and sees every secret",
        ),
        Term("Spectators", "Anyone" if terms.public else "By link only"),
    ]
