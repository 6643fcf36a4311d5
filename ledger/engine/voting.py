"""Who votes on a playing host's proposal, and when it is decided. The audit counts alike."""

from collections.abc import Sequence

from ledger.game.state import Proposal, State

ADDRESS = "ADDRESS"
"""What stands in a proposal's words for a new player's address, which no event may hold."""
_ABRIDGED = ("give", "take", "count", "officer", "set")


def ruling_in_full(announcement: str, words: Sequence[str]) -> str:
    """An announcement leaves out secret amounts and long lists, but voters must know them."""
    return f"{announcement} ({' '.join(words)})" if words[0] in _ABRIDGED else announcement


def voters(state: State) -> tuple[str, ...]:
    """The other people still playing. One who has resigned or gone silent would block them all.

    The result concerns the fallen too, and a host may not amend it alone because all others left.
    """
    others = [power for power in state.people() if power != state.terms.host]
    present = tuple(power for power in others if not state.is_absent(power))
    if state.public.ending:
        return present or tuple(others)
    return tuple(filter(state.is_playing, present))


def silent_voter(state: State, words: Sequence[str]) -> str:
    """The player whom a ruling would replace for silence, or who has lost their link."""
    verb, power = (*words, "", "")[:2]
    if power not in voters(state):
        return ""
    seat = state.public.seats[power]
    if seat.away and not seat.away.by_game_master:  # They have said why they are silent.
        return ""
    is_silent = power in state.waiting_for() or bool(seat.misses or seat.away)
    return power if verb == "relink" or (verb == "replace" and is_silent) else ""


def needs_time_to_object(state: State, silent: str) -> bool:
    """Otherwise a host could take the seat of their only rival as soon as a round opened."""
    return voters(state) == (silent,) and not state.public.seats[silent].misses


def open_proposals(state: State) -> dict[int, Proposal]:
    return state.public.round.proposals


def ayes(proposal: Proposal) -> tuple[str, ...]:
    return tuple(power for power in proposal.voters if proposal.votes.get(power))


def counted_voters(proposal: Proposal) -> tuple[str, ...]:
    return tuple(p for p in proposal.voters if p != proposal.silent or p in proposal.votes)


def majority(proposal: Proposal) -> int:
    return len(counted) // 2 + 1 if (counted := counted_voters(proposal)) else 0


def votes_needed(proposal: Proposal) -> int:
    """How many more must agree to make more than half."""
    return majority(proposal) - len(ayes(proposal))


def result(proposal: Proposal, *, time_is_up: bool = False) -> bool | None:
    """Whether it is carried, or None while that depends on those who have yet to vote."""
    if proposal.until and not (proposal.votes or time_is_up):
        return None
    needed = votes_needed(proposal)
    if needed <= 0:
        return True
    return False if needed > len(counted_voters(proposal)) - len(proposal.votes) else None
