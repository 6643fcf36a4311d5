"""What a viewer gets of each event. A game's end opens its play, and nothing that is private."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.state import REFEREE


class Sight(NamedTuple):
    viewer: str
    """A power, `public` or `referee`."""
    is_over: bool

    @property
    def of_play(self) -> str:
        """Whose view of the position it gives. Never choose events to show by this."""
        return REFEREE if self.is_over else self.viewer

    def shown(self, event: ev.Event) -> ev.Event | None:
        """The event itself, a copy without its private parts, or None."""
        if event.visible_to(self.viewer):
            return event
        if not self.is_over or isinstance(event, ev.PressSent | ev.Withheld):
            return None
        return _redacted(event) if isinstance(event, ev.Filing) else event

    def events(self, events: Iterable[ev.Event]) -> Iterator[ev.Event]:
        rest = iter(events)
        events = chain(map(_without_names, islice(rest, 1)), rest)
        if self.viewer == REFEREE:
            return events
        return (shown for shown in map(self.shown, events) if shown is not None)


def _without_names(event: ev.Event) -> ev.Event:
    """Earlier releases named a lobby's players in the first event, which cannot forget them."""
    if isinstance(event, ev.GameCreated) and any(seat.name for seat in event.draw):
        return replace(event, draw=tuple(replace(seat, name="") for seat in event.draw))
    return event


def _redacted(filed: ev.Filing) -> ev.Event:
    """Earlier releases stored a packet with its private press and its mail's Message-ID."""
    from ledger.orders import without_private_press  # Slow to import, and seldom needed.

    text = without_private_press(filed.text)
    is_from_mail = filed.message_id.startswith("<") or "@" in filed.message_id
    if text == filed.text and not is_from_mail:
        return filed
    return replace(filed, text=text, message_id="")
