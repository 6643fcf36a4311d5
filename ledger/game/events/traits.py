"""What kind of thing an event is. Reports, mail, the replay and the story select by these."""

from enum import Flag, auto


class Trait(Flag):
    NONE = 0

    BOOKKEEPING = auto()
    """Readers can do without it, or another event's sentence tells it."""
    CHORE = auto()
    """Of interest only to the power that it concerns."""
    NOTICE = auto()
    """A word from a player or the game master, or a change to who plays and how."""
    TOLD_APART = auto()
    """A report has a place for it outside the course of the turn."""
    URGENT = auto()
    """Every player is mailed at once."""
    ASKS = auto()
    """It waits for a word from its `addressees`, such as a vote or an answer to an offer."""
    CONCERNS_ALL = auto()
    """It changes who plays, or by when or how, so no player's filter may hide it."""

    OPENS_ACTION = auto()
    """The story tells it, with all that follows from it, in one clause."""
    ENDS_ACTION = auto()
    """What comes after it belongs to no earlier action."""
    STRIKE = auto()
    """It begins an attack, a mission or a disaster, whose events a report keeps together."""
    CLASH = auto()
    """A battle or a blast, at which a replay pauses."""
    ARMING = auto()
    """Forces or weapons are built, bought or sold."""

    ROOT_CAUSE = auto()
    """Its effects need no earlier event to explain them."""
    BROAD_CAUSE = auto()
    """It causes so much that its effects are unrelated to each other."""

    CHANGES_ROUND = auto()
    """What was worked out for the open round before it may no longer hold."""
    REVALUES = auto()
    """It can change a valuation although it moves nothing between accounts."""
