"""Press as threads, a page at a time."""

from itertools import combinations_with_replacement

from msgspec import Struct, field

from ledger.frontends.web.access import Viewer
from ledger.game.events import PressSent
from ledger.game.state import State
from ledger.rules.table import only

PAGE = 50
_EVERYONE = "all"

_Audience = tuple[str, ...] | None


class Message(Struct, frozen=True):
    seq: int
    turn: int
    sender: str = field(name="from")
    text: str


class Thread(Struct, frozen=True):
    other: str = field(name="with")
    name: str
    messages: list[Message]
    has_earlier: bool


class Threads(Struct, frozen=True):
    threads: list[Thread]


def latest_press(viewer: Viewer, view: State) -> list[PressSent]:
    """The newest page that the viewer may read, in order."""
    return viewer.ledger.events_for(viewer.game, PressSent, *_audiences(viewer, view), last=PAGE)


def threads_of(viewer: Viewer, before: int | None = None) -> Threads:
    """A game master who does not play also gets the threads between the players."""
    ledger, threads = viewer.ledger, []
    with ledger.store.reading():
        view = viewer.view()
        for audience in _audiences(viewer, view):
            sent = ledger.events_for(viewer.game, PressSent, audience, before=before, last=PAGE + 1)
            if sent or audience is None or (viewer.power in audience and len(audience) > 1):
                threads.append(_thread(view, viewer.power, audience, sent))
    return Threads(threads)


def _audiences(viewer: Viewer, view: State) -> list[_Audience]:
    sight = viewer.ledger.effective_viewer(viewer.game, viewer.sight)
    pairs = combinations_with_replacement(view.terms.players, 2)
    letters = (PressSent(one, other, "", audience=only(one, other)) for one, other in pairs)
    return [None, *(letter.audience for letter in letters if letter.visible_to(sight))]


def _thread(view: State, power: str, audience: _Audience, sent: list[PressSent]) -> Thread:
    messages = [Message(each.seq, each.turn, each.power, each.text) for each in sent[-PAGE:]]
    if audience is None:
        return Thread(_EVERYONE, "Everyone", messages, len(sent) > PAGE)
    others = sorted({*audience} - {power}) or [power]
    name = " and ".join(map(view.rules.name, others))
    return Thread(" ".join(others), name, messages, len(sent) > PAGE)
