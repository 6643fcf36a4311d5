"""A game's story once a ruling has amended its result."""

from msgspec.structs import replace

from ledger.bots import win_chances
from ledger.game.events import ResultAmended
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.util.phrases import listed
from projections.panels.powers import ranked, standings
from projections.panels.result import amendment_of
from projections.story.model import Story


def with_amendment(story: Story, as_played: State, amended: ResultAmended) -> Story:
    """The last chances and the ranking follow the new result. The recap tells both."""
    ending, names = amended.ending, story.names
    view = replace(as_played, public=replace(as_played.public, ending=ending))
    ranking = [each.power for each in ranked(standings(view))]
    winners = listed((names[power] for power in ending.winners), "nobody")
    scores = ", ".join(f"{names[power]} {money(ending.worth[power])}" for power in ranking)
    played, *rest = story.recap
    recap = [
        f'On appeal, {winners} won "{story.game}".',
        amendment_of(ending, view.rules),
        f"Before the appeal: {played}",
        *rest,
        f"After the appeal: {scores}.",
    ]
    *earlier, last = story.chances
    return replace(
        story,
        recap=recap,
        chances=[*earlier, replace(last, powers=win_chances(view))],
        worth={power: story.worth[power] for power in ranking},
    )
