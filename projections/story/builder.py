"""Building a game's story in one pass over the events that a viewer may see."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ledger.bots import PublicRecord, chances_after_turn, win_chances
from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from ledger.game.state import State
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.viewers import WIDEST_VIEW
from projections.statistics.projection import market_trades, standing
from projections.statistics.tables import Standing, Trade
from projections.statistics.trading import Booking, mean_prices, trading_gains, trading_profits
from projections.statistics.turning_points import lead_changes, standings_by_turn
from projections.story.actions import fate
from projections.story.appeals import with_amendment
from projections.story.betrayals import BetrayalTracker
from projections.story.chances import forecast
from projections.story.dealings import DealingTracker
from projections.story.debts import as_if_repaid, note_payment
from projections.story.luck import LuckTracker, luck_table
from projections.story.model import Chances, Story, Worth
from projections.story.moments import MomentTracker
from projections.story.recap import recap
from projections.story.worth_sources import arms_gains, gap_between, worth_of
from projections.worth import WorthTracker


def game_story(ledger: LedgerReader, game: str, viewer: str = WIDEST_VIEW) -> Story:
    """A game so far, from what a power, the `public` or the `referee` may see of it."""
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        sight = ledger.sight(game, viewer)
        events = list(ledger.history(game, viewer=sight.viewer))
    return StoryBuilder(events, sight.of_play).story(game)


class StoryBuilder:
    """Reads a viewer's history, which starts with the game's creation and has nothing voided."""

    def __init__(self, events: Sequence[ev.Event], viewer: str) -> None:
        created = events[0]
        assert isinstance(created, ev.GameCreated)
        self._events, self._viewer = events, viewer
        self._view = view = begin(created).view(viewer)
        self._record = PublicRecord()
        self._worth, self._moments = WorthTracker(view), MomentTracker(view, self._win_chances)
        self.luck = LuckTracker(view)
        self._dealings, self._betrayals = DealingTracker(view), BetrayalTracker(view)
        self._trades: list[Trade] = []
        self._opening: Chances | None = None
        self._chances: dict[int, Chances] = {}
        self._standings: list[Standing] = []
        self._amended: ev.ResultAmended | None = None
        for event in events:
            self._read(event)

    def _win_chances(self) -> dict[str, float]:
        return win_chances(*as_if_repaid(self._view, self._record))

    def _read(self, event: ev.Event) -> None:
        view = self._view
        if isinstance(event, ev.ResultAmended):  # The play is told as it went, and this after it.
            self._amended = event
            return
        self.luck.record(event)
        self._moments.record(event)
        if event.turn and not self._opening and isinstance(event, ev.StageOpened | ev.RulingMade):
            self._opening = Chances(event.turn - 1, event.seq - 1, self._win_chances())
        evolve(view, event)
        self._record.add(event)
        note_payment(self._record, event)
        self._worth.record(event)
        self._betrayals.record(event, self._dealings.record(event))
        if isinstance(event, ev.MarketTrade):
            self._trades += market_trades(view, event)
        is_start = isinstance(event, ev.RoundOpened) and event.turn and not self._standings
        if is_start or isinstance(event, ev.TurnEnded):
            turn = event.turn - 1 if is_start else event.turn
            self._standings += [standing(view, event.seq, turn, p) for p in view.terms.players]
        if isinstance(event, ev.TurnEnded | ev.GameEnded):
            # The last turn's chances are the result, whether or not that turn was played out.
            chances = chances_after_turn(*as_if_repaid(view, self._record))
            self._chances[event.turn] = Chances(event.turn, event.seq, chances)

    def trading_gains(self) -> list[Booking]:
        return list(trading_gains(self._view, self._trades))

    def arms_gains(self) -> list[Booking]:
        rules, changes = self._view.rules, self._worth.changes
        prices = mean_prices(rules, self._trades)
        return [gain for p in changes for gain in arms_gains(rules, p, changes[p], prices)]

    def story(self, game: str) -> Story:
        view, changes = self._view, self._worth.changes
        powers = view.terms.players
        names = {power: view.rules.name(power) for power in powers}
        prices = mean_prices(view.rules, self._trades)
        profits = trading_profits(view, self._trades)
        falls = [event for event in self._events if isinstance(event, ev.PowerEliminated)]
        fates = {fall.power: fate(view.rules, fall) for fall in reversed(falls)}
        worth = {
            p: worth_of(view, p, changes[p], prices, profits[p], fates.get(p, "")) for p in changes
        }
        ranking = _ranking(view, worth, fallen=list(fates))
        ending = view.public.ending
        has_places = len(ranking) > 1 and not (ending and not ending.winners)
        luck = luck_table(self.luck.outcomes, powers)
        story = Story(
            game,
            self._viewer,
            finished=ending is not None,
            names=names,
            recap=[],
            opening_chances=self._opening,
            chances=list(self._chances.values()),
            forecast=forecast(view),
            turning_points=[],
            lead_changes=list(lead_changes(standings_by_turn(self._standings), names)),
            worth={power: worth[power] for power in ranking},
            supply_prices=prices,
            gap=gap_between(worth, ranking[0], ranking[1]) if has_places else None,
            luck=luck,
            luck_totals={p: sum(row.money or 0 for row in luck if row.power == p) for p in powers},
            dealings=self._dealings.dealings(prices),
        )
        story = replace(story, turning_points=self._moments.moments(story.chart))
        story = replace(story, betrayals=self._betrayals.betrayals(prices, story.chart))
        story = replace(story, recap=recap(story, view, self._events))
        return with_amendment(story, view, self._amended) if self._amended else story


def _ranking(view: State, worth: Mapping[str, Worth], fallen: Sequence[str]) -> list[str]:
    """Winners, then survivors by worth, then the fallen, who are given with the last first."""
    winners = view.public.ending.winners if view.public.ending else ()
    survivors = [power for power in worth if power not in fallen]
    survivors.sort(key=lambda power: (power not in winners, -worth[power].total))
    return survivors + [power for power in fallen if power in worth]
