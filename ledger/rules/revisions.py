"""The corrections of the rules, so that a stored round plays again as it first did.

The audit plays every round again, and so does a stage that resumes after a question. A corrected
rule therefore keeps its old branch, for the rounds to which its `Correction` does not apply.
"""

from enum import Enum

from ledger.game.state import State, Terms
from ledger.orders.forms import DECISIONS
from ledger.rules import REVISION

KNOWN_REVISIONS = range(1, REVISION + 1)


class Correction(Enum):
    """The revision that made it, the rule now, and the rule before."""

    SALVO_ORDERS_BY_AREA = (
        2,
        "Each target of a salvo follows its own `intercept` and `retaliate` order.",
        "The first target's decided for all.",
    )
    CHAMPION_HOLDS_FIRE = (
        2,
        "A champion follows `intercept none`.",
        "It fired all the same.",
    )
    SPACEPORT_BEFORE_RESEARCH = (
        2,
        "A spaceport ordered above a `research` line is built first.",
        "It was built afterwards.",
    )
    LOADED_FLYERS_EXPOSED = (
        2,
        "APCs and tanks can fire on a loaded flyer.",
        "They could not.",
    )
    LOADED_FLYER_COUNTS_ONE = (
        2,
        "A loaded flyer counts 1 against a revolt, and in finding the best-defended home.",
        "It and its cargo counted in full.",
    )
    DISABLED_STAYS_DISABLED = (
        2,
        "A disabled vehicle that outlives a neutron bomb stays disabled.",
        "It was mended.",
    )
    CROSSING_BOMBED_AREAS = (
        2,
        "Anyone may cross a bombed area from the next turn.",
        "Only the firer could, in that turn.",
    )
    NEUTRAL_AIMS_WITHIN_REACH = (
        2,
        "A warlord aims at the dearest kind that he can fire on.",
        "If he could not fire on the dearest of all, he aimed at armies.",
    )
    NEUTRAL_LIMIT_COUNTS_DISABLED = (
        2,
        "A warlord's disabled vehicles count towards his limit.",
        "They did not.",
    )
    OFFICERS_FALL_WITH_POWER = (
        2,
        "A fallen power's officers leave the game.",
        "They stayed active.",
    )
    NO_RETURN_TO_FALLEN_POWER = (
        2,
        "A prisoner who would go back to a fallen power leaves the game.",
        "He served again.",
    )
    REMOVALS_ARE_CHOSEN = (
        2,
        "`remove` is a decision, made after a neutron bomb's roll.",
        "Only the launch could say what to remove first.",
    )
    SAMS_ARE_CHOSEN = (
        2,
        "`sams` is a decision.",
        "SAMs always fired, before and after the raid.",
    )
    WIDER_QUESTION_OPTIONS = (
        2,
        "A question on `first strike`, `intercept` or `space defense` lists all of today's values.",
        "It listed fewer.",
    )
    DUEL_DRAWS_FIRST_STRIKE = (
        3,
        "A duel against a neutral's satellite draws his first strike.",
        "It drew none.",
    )
    LANDING_OFFICERS_DIE_APART = (
        3,
        "In a landing, the general dies with the troops, and the admiral with the navies.",
        "Both died only if the troops and the navies in the battle were all lost.",
    )
    RANSOM_IN_LAST_STAGE = (
        3,
        "A trade `on capture` waits through Stage 4, even if no stage follows.",
        "It then lapsed as the stage opened.",
    )
    DISBANDED_IS_UNPAID = (
        3,
        "Disbanding an army or a navy forfeits that turn's free services card.",
        "The card was drawn.",
    )
    TRADES_ARE_OFFERS = (
        3,
        "A `trade` line is a numbered offer, which the oldest matching line takes up.",
        "It had no number, and any matching line whose condition held took it up.",
    )

    def __init__(self, revision: int, now: str, before: str) -> None:
        self.revision, self.now, self.before = revision, now, before

    def applies(self, state: State) -> bool:
        """Whether the round in play has this correction. One that is still open has them all."""
        return not 0 < state.public.revision < self.revision


_NARROWER_OPTIONS = {
    "first strike": ("none", "N [at AREA, ...] [remove KIND first]"),
    "intercept": ("MISSILE first", "none"),
    "space defense": ("yes", "no"),
}


def question_options(state: State, kind: str) -> tuple[str, ...]:
    """The values that a question lists. They are stored with it, so they belong to a revision."""
    if Correction.WIDER_QUESTION_OPTIONS.applies(state):
        return DECISIONS[kind]
    return _NARROWER_OPTIONS.get(kind, DECISIONS[kind])


def earliest_revision(terms: Terms) -> int:
    """No release with revision 1 had beacon dice or a host who plays."""
    return 2 if terms.beacon or terms.host else 1
