"""What letters say of a dispute: where its page is, and how to appeal once the game is over."""

from ledger.frontends.mail.letters.layout import Heading, Link, Part, Verbatim
from ledger.frontends.mail.letters.model import Recipient
from ledger.frontends.mail.parsing.packets import PLACEHOLDER
from ledger.game.state import REFEREE, State
from ledger.service.access import links
from ledger.store.store import Store


def page_parts(store: Store, to: Recipient, dispute: int) -> list[Part]:
    """Nothing, unless the store's server has a public address."""
    if not (base := links.public_url(store)):
        return []
    page = links.dispute_page(base, to.game, dispute)
    parts: list[Part] = [
        Link(f"The page of dispute e{dispute}, for all who may see the game", page)
    ]
    if to.address:  # A letter with no address goes to the log.
        token = links.token_for(store, to.game, links.MASTER if to.power == REFEREE else to.power)
        parts.append(Link("The same page, by your private link", f"{page}#{token}"))
    return parts


def appeal_parts(to: Recipient, view: State) -> list[Part]:
    header = f"orders {to.game} {to.power} turn {view.public.turn} key {to.key}"
    return [
        Heading("To appeal"),
        "You can still dispute any event. Copy these three lines to the top of a reply, and "
        "replace the middle one with `dispute e812: TEXT`. Remove the key before forwarding this.",
        Verbatim(f"{header}\n{PLACEHOLDER}\nend"),
    ]
