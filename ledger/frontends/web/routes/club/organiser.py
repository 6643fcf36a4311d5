"""The organiser's lists of games and of people."""

from litestar import Router, get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.web.access import ADMITS, WebRequest, need_organiser, site_of
from ledger.frontends.web.routes.club.me import Page
from ledger.frontends.web.routes.lobbies import Name
from ledger.frontends.web.routes.master import FormValues
from ledger.frontends.web.routes.seat import NewLink
from ledger.frontends.web.views.lobby import TermsForm, table_game_form
from ledger.service.access import links
from ledger.service.club import forgetting, lists, roster
from ledger.service.commands import Ledger
from ledger.service.people import directory
from ledger.service.people.directory import Person
from ledger.util.forms import describe_form, read_form


class Merge(Struct):
    into: int


class LinkWanted(Struct):
    replace: bool = False


class HandedOut(Struct):
    link: str
    note: str


def _ledger(request: WebRequest) -> Ledger:
    need_organiser(request)
    return site_of(request).ledger


def _chosen(request: WebRequest) -> tuple[Ledger, Person]:
    ledger = _ledger(request)
    return ledger, directory.get(ledger.store, request.path_params["person"])


@get("/games", sync_to_thread=True)
def every_game(request: WebRequest, page: Page = 0) -> lists.AllGames:
    """Twenty games and twenty lobbies, with who is late. The most pressing come first."""
    return lists.all_games(_ledger(request), page)


@get("/table", sync_to_thread=True)
def table_terms(request: WebRequest) -> TermsForm:
    """The form for a game at a table."""
    need_organiser(request)
    return TermsForm(*describe_form(table_game_form))


@post("/table", status_code=200, sync_to_thread=True)
def start_at_table(request: WebRequest, data: JSONBody[FormValues]) -> NewLink:
    """Start a game at a table, and get the link that records it."""
    ledger, site = _ledger(request), site_of(request)
    site.commands.spend("organiser")
    terms = read_form(table_game_form, data.values)
    ledger.create_game(**terms)
    token = links.token_for(ledger.store, terms["name"], links.MASTER)
    return NewLink(links.game_link(site.url, terms["name"], links.MASTER, token))


@get("/people", sync_to_thread=True)
def everyone(request: WebRequest) -> list[roster.Member]:
    """Everyone, with their games."""
    return roster.members(_ledger(request).store)


@post("/people/{person:int}/name", status_code=204, sync_to_thread=True)
def rename_person(request: WebRequest, data: JSONBody[Name]) -> None:
    """Rename them, in every game."""
    ledger, person = _chosen(request)
    roster.rename(ledger.store, person, data.name)


@post("/people/{person:int}/merge", status_code=204, sync_to_thread=True)
def merge_person(request: WebRequest, data: JSONBody[Merge]) -> None:
    """Give their seats and their record to another, who is the same person."""
    ledger, person = _chosen(request)
    roster.merge(ledger.store, person, directory.get(ledger.store, data.into))


@post("/people/{person:int}/link", status_code=200, sync_to_thread=True)
def hand_out_link(request: WebRequest, data: JSONBody[LinkWanted]) -> HandedOut:
    """Their link, to pass on."""
    ledger, person = _chosen(request)
    person = roster.hand_out_link(ledger, person, replace=data.replace)
    return HandedOut(
        directory.person_link(site_of(request).url, person), roster.link_note(ledger, person)
    )


@post("/people/{person:int}/forget", status_code=204, sync_to_thread=True)
def forget_person(request: WebRequest) -> None:
    """Erase their name and address. The games stay."""
    forgetting.forget(*_chosen(request), by_organiser=True)


ROUTER = Router(
    "/api/organiser",
    opt={ADMITS: need_organiser},
    route_handlers=[
        every_game,
        table_terms,
        start_at_table,
        everyone,
        rename_person,
        merge_person,
        hand_out_link,
        forget_person,
    ],
)
