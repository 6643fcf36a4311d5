"""Press as threads, a page at a time."""

from msgspec import Struct, field

from ledger.frontends.web.access import Viewer
from ledger.game.state import State
from ledger.service.reading.press import Conversation, Members, address, conversations
from ledger.util.phrases import listed

PAGE = 50


class Message(Struct, frozen=True):
    seq: int
    turn: int
    sender: str = field(name="from")
    text: str


class Thread(Struct, frozen=True):
    other: str = field(name="with")
    """What a message to it is sent `to`."""
    name: str
    powers: list[str]
    """Its members, other than the viewer. The thread with everyone has none."""
    messages: list[Message]
    has_earlier: bool


class Threads(Struct, frozen=True):
    threads: list[Thread]


def threads_of(viewer: Viewer, before: int | None = None) -> Threads:
    """A game master who does not play also gets the threads between the players."""
    power = viewer.power
    with viewer.ledger.store.reading():
        view = viewer.view()
        begun = conversations(viewer.ledger, viewer.game, viewer.sight, PAGE, before)
    rivals = [rival for rival in view.terms.players if power and rival != power]
    always: list[Members] = [None, *(tuple(sorted((power, rival))) for rival in rivals)]
    threads = {members: Conversation(members, []) for members in always}
    threads |= {each.members: each for each in reversed(begun)}
    return Threads([_thread(view, power, each) for each in threads.values()])


def _thread(view: State, power: str, conversation: Conversation) -> Thread:
    members, sent, has_earlier = conversation
    messages = [Message(each.seq, each.turn, each.power, each.text) for each in sent]
    others = [] if members is None else [each for each in members if each != power] or [power]
    name = listed(map(view.rules.name, others), "Everyone")
    return Thread(address(members, power), name, others, messages, has_earlier)
