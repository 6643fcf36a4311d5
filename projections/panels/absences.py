"""What a player or the organiser is told about absences, apart from the events' sentences."""

from ledger.engine.absences import MISSES_BEFORE_OFFER, days_left
from ledger.game.events import AbsenceBegun
from ledger.game.state import Absence, State
from ledger.service.access.friends import Friend
from ledger.util.deadlines import spell_deadline, zone_of
from ledger.util.phrases import counted

_COVERS = {
    "delay": "the game waits",
    "bot": "a bot plays the seat",
    "friend": "a friend plays the seat",
}


def terms_of(away: Absence | AbsenceBegun, zone: str) -> str:
    """What follows `is away` in a sentence."""
    return f"until {spell_deadline(away.until, zone)}, and {_COVERS[away.cover]}"


def allowance_line(view: State, power: str) -> str:
    if not view.terms.deadline:
        return "This game has no deadline, so it waits as long as you like."
    days = counted(view.terms.allowance, "day")
    left = days_left(view, power)
    return f"The game waits for each player up to {days} in all. You have {left} left."


def choices_line(name: str) -> str:
    return (
        f"{name} has missed {MISSES_BEFORE_OFFER} deadlines in a row. You can have the game"
        " wait, or let a bot or a friend play the seat for a time."
    )


def friends_access(game: str, power: str, view: State, friend: Friend, link: str) -> str:
    """For the player to pass on. The `link` is empty if no server is known."""
    until = spell_deadline(friend.until.isoformat(), zone_of(view.terms.deadline))
    header = f"orders {game} {power} turn {view.public.turn} key {friend.key}"
    return "\n".join(
        [
            f"Pass this on to {friend.name}. It works until {until}, or an earlier return.",
            *[f"Their link: {link}"] * bool(link),
            f"Their first line, for orders by mail: {header}",
        ]
    )


def replaced_orders(before: State, begun: AbsenceBegun) -> list[str]:
    """A warning, if the player has filed ahead for turns that the bot may now play."""
    public = before.public
    ahead = public.seats[begun.power].commitments.keys() - {public.turn}
    if begun.cover != "bot" or not (ahead or begun.power in public.round.ahead):
        return []
    return ["The bot replaces the orders that were filed ahead for the turns that it plays."]
