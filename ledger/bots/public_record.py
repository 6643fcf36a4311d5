"""What anyone can tell about each power's secrets from the public events."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ledger.game import events as ev
from ledger.game.accounts import locate
from ledger.game.board import RESOURCES


class PublicRecord:
    """Running totals over a game's events. Secret events are skipped, whoever passes them in."""

    def __init__(self, events: Iterable[ev.Event] = ()) -> None:
        self.cash: Counter[str] = Counter()
        """The money that each power has been seen to receive, less what it was seen to pay."""
        self.prospects: Counter[tuple[str, str]] = Counter()
        """How often each power has prospected for each resource."""
        self.cards_bought: Counter[str] = Counter()
        """The price of a special weapon is paid in secret, but the hand is seen to grow."""
        self.tech: Counter[str] = Counter()
        """The largest tech bonus that each power has shown in battle."""
        self.turns_paid = 0
        self.from_set_up = False
        """Whether the starting cash is counted. A game begun from a position does not show it."""
        self._read = 0
        for event in events:
            self.add(event)

    def catch_up(self, history: Sequence[ev.Event]) -> "PublicRecord":
        """Add the events that a history has gained since this record last read it."""
        for event in history[self._read :]:
            self.add(event)
        return self

    def add(self, event: ev.Event) -> None:
        self._read += 1
        if event.audience is not None:
            return
        for transfer in event.transfers:
            if transfer.item == "cash":
                self.cash[locate(transfer.source).owner] -= transfer.count
                self.cash[locate(transfer.sink).owner] += transfer.count
        if type(event) in _INFORMATIVE:
            self._note(event)

    def _note(self, event: ev.Event) -> None:
        match event:
            case ev.PowerSetUp():
                self.from_set_up = True
            case ev.TurnEnded():
                self.turns_paid += 1
            case ev.SearchBegun() if event.target in RESOURCES:
                self.prospects[event.power, event.target] += 1
            case ev.HoldingsChanged(rule="weapons.draw"):
                for transfer in event.transfers:
                    self.cards_bought[locate(transfer.sink).owner] += transfer.count
            case ev.BattleFought():
                for side in (event.attacker, event.defender):
                    self.tech[side.owner] = max(self.tech[side.owner], side.bonuses.get("tech", 0))
            case ev.PowerEliminated() if event.conqueror:
                self.cash[event.conqueror] += max(0, self.cash[event.power])


_INFORMATIVE = {
    ev.PowerSetUp,
    ev.TurnEnded,
    ev.SearchBegun,
    ev.HoldingsChanged,
    ev.BattleFought,
    ev.PowerEliminated,
}
