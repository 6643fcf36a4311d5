"""The game master's page."""

import re
from typing import Literal

from msgspec import Struct

from ledger.engine import rounds
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.views.disputes import DisputeData, disputes_of
from ledger.frontends.web.views.master_actions import ActionForm, action_forms
from ledger.frontends.web.views.players import ProposalData, player_names, proposals_of
from ledger.game.state import State
from ledger.service.access import links, seats
from ledger.service.office.deliveries import failures_in

SeatState = Literal["filed", "waiting", "late", "absent", "out"]


class SeatRow(Struct, frozen=True, kw_only=True):
    power: str
    name: str
    player: str
    address: str
    bot: bool
    state: SeatState
    misses: int
    link: str
    """Empty unless the seat has one, and the game master may see it."""


class MasterData(Struct, frozen=True, kw_only=True):
    plays: str
    seats: list[SeatRow]
    disputes: list[DisputeData]
    proposals: list[ProposalData]
    actions: list[ActionForm]
    mail_problems: list[str]


def master_data(viewer: Viewer) -> MasterData:
    store = viewer.ledger.store
    with store.reading():
        view, names = viewer.view(), player_names(viewer)
        players = seats.players(store, viewer.game)
        disputes = disputes_of(viewer, view)
        seat_links = _seat_links(viewer)
        actions = action_forms(viewer, view)
        errors = [mail.error for mail in viewer.ledger.unsent_mail(viewer.game) if mail.error]
        errors += [f"{each.recipient}: {each.reason}" for each in failures_in(store, viewer.game)]
    overdue = rounds.deadline_passed(view, viewer.ledger.clock())
    rows = [
        SeatRow(
            power=power,
            name=view.rules.name(power),
            player=names.get(power, ""),
            address=players.get(power, seats.Player(None)).address or "",
            bot=seat.bot,
            state=_state(view, power, overdue),
            misses=seat.misses,
            link=seat_links.get(power, ""),
        )
        for power, seat in view.public.seats.items()
    ]
    return MasterData(
        plays=view.terms.host,
        seats=rows,
        disputes=disputes,
        proposals=proposals_of(viewer, view),
        actions=actions,
        mail_problems=list(dict.fromkeys(map(_for_a_page, errors))),
    )


def _for_a_page(mail_error: str) -> str:
    """It is stored as text, with its advice for whoever has the server's terminal."""
    return re.sub(r"[A-Z][^.]*`supremacy [^.]*\.", "Tell whoever runs the server.", mail_error)


def _seat_links(viewer: Viewer) -> dict[str, str]:
    tokens = links.issued_tokens(viewer.ledger.store, viewer.game)
    return {
        power: links.game_link(viewer.site.url, viewer.game, power, tokens[power])
        for power in viewer.ledger.own_seats(viewer.game)
        if power in tokens
    }


def _state(view: State, power: str, overdue: bool) -> SeatState:
    seat = view.public.seats[power]
    if not seat.playing:
        return "out"
    if power in view.waiting_for() and view.public.turn not in seat.commitments:
        return "late" if overdue or seat.misses else "waiting"
    if power == view.public.round.asked and power in view.waiting_for():
        return "late" if overdue else "waiting"
    return "absent" if view.is_absent(power) else "filed"
