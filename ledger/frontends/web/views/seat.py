"""The game's page, for a player, a spectator or the game master."""

from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from ledger.engine.choices.forms.deals import counter_form
from ledger.engine.status import Status
from ledger.frontends.web import map_data
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.views.absences import AwayData, away_data
from ledger.frontends.web.views.disputes import DisputeData, disputes_of
from ledger.frontends.web.views.news import News, news_of, recent_entries
from ledger.frontends.web.views.players import (
    ProposalData,
    SeatInvitation,
    invitations_of,
    player_names,
    proposals_of,
)
from ledger.frontends.web.views.press import PAGE
from ledger.frontends.web.views.table.standing import AtTable, at_table
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.orders.verbs import LESSONS
from ledger.orders.verbs.declaration import Lesson
from ledger.service import scheduler
from ledger.service.drafts import Draft, draft_of
from ledger.service.reading.disputes import hearings
from ledger.service.reading.press import latest_press
from projections.maps.scene_builder import arrows_of
from projections.panels.holdings import Section, accounts, holdings, intelligence, standing_orders
from projections.panels.market import Market, market
from projections.panels.powers import Standing, ranked, standings
from projections.panels.result import Result, result
from projections.panels.roster import Roster, roster
from projections.text.deals.live import live_row
from projections.text.deals.model import DealRow
from projections.text.terms import dice_line, host_line


class Power(Standing, frozen=True):
    player: str
    bot: bool


class OwnPower(Standing, frozen=True):
    holdings: list[Section]
    roster: Roster


class OfferData(Struct, frozen=True):
    deal: DealRow
    form: str
    values: dict[str, Any]
    """The form in which to counter it, filled in with its terms."""


class SeatData(Struct, frozen=True, kw_only=True):
    game: str
    role: str
    event: int
    now: datetime
    solo: bool
    """One person plays, against bots."""
    first_game: bool
    """It is also early enough for the guide."""
    lessons: dict[str, Lesson]
    """The guide's, by verb."""
    status: Status
    plays_at: datetime | None
    """Everyone has filed, but there is time for second thoughts until then."""
    powers: list[Power]
    ranking: list[str]
    """The powers whose worth is known, the richest first."""
    market: Market
    result: Result | None
    me: OwnPower | None
    map: map_data.MapPosition
    news: News
    draft: Draft | None
    press: int
    """The event of the latest message that this viewer may read."""
    proposals: list[ProposalData]
    disputes: list[DisputeData]
    """The viewer's own."""
    open_disputes: int
    invitations: list[SeatInvitation]
    away: list[AwayData]
    is_friend: bool
    """The viewer plays the seat while its player is away."""
    offers: list[OfferData]
    """Those that wait for the viewer."""
    may_replay: bool
    """The viewer may ask what would have happened in a past round."""
    trust: list[str]
    """How the dice are made, and whether the host plays."""
    table: AtTable | None
    """For a game at the action pace."""


def seat_data(viewer: Viewer) -> SeatData:
    ledger, power = viewer.ledger, viewer.power
    with ledger.store.reading():
        view = viewer.view()
        entries = recent_entries(viewer, view)
        news = news_of(viewer, view, entries)
        draft = draft_of(ledger.store, viewer.player, view) if power else None
        press = latest_press(ledger, viewer.game, viewer.sight, PAGE)
        status = ledger.status_from(viewer.game, view)
        plays_at = scheduler.plays_at(ledger, viewer.game, view, viewer.site.timing)
        names = player_names(viewer)
        disputes = disputes_of(viewer, view, power) if power else []
        open_disputes = sum(not each.answer for each in hearings(ledger.store, viewer.game))
        invitations = invitations_of(viewer, view, names)
        table = at_table(viewer, view) if view.terms.pace == "action" else None
    public, powers = view.public, standings(view)
    shown = (entry.event for entry in entries if entry.event.audience is None)
    arrows = [arrow for event in shown for arrow in arrows_of(view, event)]
    solo = view.people() == [power]
    return SeatData(
        game=viewer.game,
        role=viewer.role,
        event=view.seq,
        now=ledger.clock(),
        solo=solo,
        first_game=solo and public.turn <= view.rules.turn.first_attack,
        lessons=LESSONS,
        status=status,
        plays_at=plays_at,
        powers=[
            Power(**asdict(s), player=names.get(s.power, ""), bot=public.seats[s.power].bot)
            for s in powers
        ],
        ranking=[each.power for each in ranked(powers)],
        market=market(view),
        result=result(public.ending, view.rules) if public.ending else None,
        me=next((_own_power(view, each) for each in powers if each.power == power), None),
        map=map_data.position(view.view(PUBLIC), arrows),
        news=news,
        draft=draft,
        press=press[-1].seq if press else 0,
        proposals=proposals_of(viewer, view),
        disputes=disputes,
        open_disputes=open_disputes,
        invitations=invitations,
        away=away_data(viewer, view),
        is_friend=viewer.is_friend,
        offers=_offers_to(view, power) if power else [],
        table=table,
        may_replay=REFEREE in view.private,
        trust=list(filter(None, (dice_line(view.terms), host_line(view.terms, view.rules)))),
    )


def _offers_to(view: State, power: str) -> list[OfferData]:
    waiting = [d for d in view.deals(power) if d.waits_for == power]
    if not waiting or view.public.ending:
        return []
    return [OfferData(live_row(view, d, power), *counter_form(d, power)) for d in waiting]


def _own_power(view: State, own: Standing) -> OwnPower:
    power = own.power
    sections = [*accounts(view, power), *holdings(view, power)]
    sections += [standing_orders(view, power), intelligence(view, power)]
    return OwnPower(**asdict(own), holdings=sections, roster=roster(view, power))
