"""The people in a game: their names, and their votes on a playing host's proposals."""

from msgspec import Struct

from ledger.engine import voting
from ledger.frontends.web.access import Viewer
from ledger.game.events import ProposalMade
from ledger.game.state import Proposal, State
from ledger.service.access import invitations, links
from ledger.service.people import directory
from ledger.service.rulings.proposals import proposed_address
from projections.text.sentences import consequences


class ProposalData(Struct, frozen=True, kw_only=True):
    seq: int
    text: str
    agreed: list[str]
    refused: list[str]
    needed: int
    can_vote: bool
    silent: str
    """The voter who is not waited for."""
    until: str
    """When it is carried, unless its only voter objects."""
    consequence: str
    answers: tuple[int, ...]


class SeatInvitation(Struct, frozen=True):
    power: str
    player: str
    """Empty for a newcomer."""
    link: str


def player_names(viewer: Viewer) -> dict[str, str]:
    """A stranger gets none."""
    return directory.names_in(viewer.ledger.store, viewer.game) if viewer.has_link else {}


def proposals_of(viewer: Viewer, view: State) -> list[ProposalData]:
    return [
        ProposalData(
            seq=proposal.seq,
            text=f"The host proposes to {_action(viewer, proposal)}. Reason: {proposal.reason}",
            agreed=[voter for voter, agrees in proposal.votes.items() if agrees],
            refused=[voter for voter, agrees in proposal.votes.items() if not agrees],
            needed=voting.majority(proposal),
            can_vote=viewer.power in proposal.voters,
            silent="" if proposal.silent in proposal.votes else proposal.silent,
            until=proposal.until,
            consequence=consequences.of_proposal(made),
            answers=made.answers,
        )
        for proposal in voting.open_proposals(view).values()
        if isinstance(made := viewer.ledger.store.event(viewer.game, proposal.seq), ProposalMade)
    ]


def invitations_of(viewer: Viewer, view: State, names: dict[str, str]) -> list[SeatInvitation]:
    """Those that the host has yet to pass on, or that have yet to be used."""
    if viewer.is_friend or not links.is_host(view.terms, viewer.role):
        return []
    url, game = viewer.site.url, viewer.game
    return [
        SeatInvitation(power, names.get(power, ""), invitations.invitation_link(url, game, token))
        for power, token in invitations.open_invitations(viewer.ledger.store, game, view).items()
    ]


def _action(viewer: Viewer, proposal: Proposal) -> str:
    """Those who vote on a new player are shown the address, which no event holds."""
    if viewer.power not in proposal.voters:
        return proposal.action
    address = proposed_address(viewer.ledger.store, viewer.game, proposal.seq)
    return f"{proposal.action}, at {address}" if address else proposal.action
