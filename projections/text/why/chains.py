"""An event's chain: the packet and line that led to it, its dice, and what came of it."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.ruleset import STAGE_NAMES
from ledger.game.state import State
from ledger.service.reading.deals import deal_events
from ledger.service.reading.disputes import hearings
from ledger.service.reading.sight import Sight
from ledger.store.store import Store
from ledger.util.deadlines import spell_instant, zone_of
from ledger.util.errors import NotFound
from projections.text.sentences import describe
from projections.text.sentences.words import printable

_CHANNELS = {"mail": "by mail", "web": "from the page", "terminal": "from the command line"}


class Link(Struct, frozen=True):
    seq: int
    type: str
    cause: int
    rule: str
    text: str


class Chain(Struct, frozen=True):
    game: str
    event: int
    title: str
    links: list[Link]
    voided_by: int
    notes: list[str]


def chain_of(
    store: Store, game: str, seq: int, sight: Sight, *, with_rulings: bool = True
) -> Chain:
    length = store.head(game)[0]
    if not 1 <= seq <= length:
        raise NotFound(f"{game} has no event e{seq}: its events are e1 to e{length}.")
    event = sight.shown(store.event(game, seq))
    if event is None:
        raise NotFound(f"e{seq} is a secret that this view does not include.")
    voided_by = _voiding_rewind(store, game, seq)
    chain = _cause_chain(store, game, event, sight)
    history = _nearby_events(store, game, chain, sight, voided_by - 1 if voided_by else length)
    effects = (each for each in _effects(chain, history) if not _is_default_decision(each))
    related = {each.seq: each for each in (*chain, *effects)}
    related |= {each.seq: each for each in _of_its_deal(store, game, chain, sight, length)}
    state = store.state(game, seq)
    links = [_link(related[number], state, seq) for number in sorted(related)]
    notes = [f"The rewind e{voided_by} has voided this event."] if voided_by else []
    if chain[-1].cause:
        notes.append(f"Its cause, e{chain[-1].cause}, is a secret from this view.")
    notes += _rulings_on(store, game, seq) if with_rulings else ()
    stage = f", Stage {event.stage}, {STAGE_NAMES[event.stage]}" if event.stage else ""
    when = f"turn {event.turn}{stage}" if event.turn else "the set-up"
    return Chain(game, seq, f"e{seq} of {game}, in {when}", links, voided_by, notes)


def _of_its_deal(
    store: Store, game: str, chain: list[ev.Event], sight: Sight, last: int
) -> list[ev.Event]:
    """A payment comes with its deal's offer and its other payments, and an offer with its fate."""
    event = chain[1] if isinstance(chain[0], ev.HoldingsChanged) and chain[1:] else chain[0]
    if not isinstance(event, ev.OfDeal) or not (number := ev.deal_number(event)):
        return []
    events = deal_events(store, game, sight, last)
    return [e for e in events if isinstance(e, ev.OfDeal) and ev.deal_number(e) == number]


def _voiding_rewind(store: Store, game: str, seq: int) -> int:
    """The first rewind that voided an event, else 0."""
    rewind = 0
    while voids := [v for v in store.voids(game, rewind - 1 if rewind else None) if seq in v]:
        rewind = voids[0].stop
    return rewind


def _cause_chain(store: Store, game: str, event: ev.Event, sight: Sight) -> list[ev.Event]:
    """The event, then each cause in turn, as far as the viewer can see."""
    chain = [event]
    while 0 < event.cause < event.seq:
        if (cause := sight.shown(store.event(game, event.cause))) is None:
            break
        chain.append(event := cause)
    return chain


def _nearby_events(
    store: Store, game: str, chain: list[ev.Event], sight: Sight, last: int
) -> list[ev.Event]:
    """The viewer's events from the first of the lineage's causes to the end of its stage."""
    narrow = (e for e in chain if not e.has(ev.Trait.BROAD_CAUSE))
    causes = [e.cause or e.seq for e in narrow if not isinstance(e, ev.OrderBegun)]
    found = []
    first = min([chain[0].seq, *causes])
    for event in sight.events(store.history(game, last, after=first - 1)):
        found.append(event)
        if isinstance(event, ev.StageClosed) and event.seq > chain[0].seq:
            break
    return found


def _effects(chain: list[ev.Event], history: list[ev.Event]) -> Iterator[ev.Event]:
    """The effects of the nearest order, attack, card or ruling, else of the event itself."""
    event = chain[0]
    if event.has(ev.Trait.BROAD_CAUSE):
        return
    inner = [each for each in chain if not each.has(ev.Trait.BROAD_CAUSE)]
    heads = [each for each in inner if each.heads_step or each.has(ev.Trait.ROOT_CAUSE)]
    head = heads[0] if heads else inner[-1]
    # A secret order's number is public, and ties its public effects together.
    secret_order = 0 if heads else chain[-1].cause
    related = {head.seq, secret_order} - {0}
    yield from _rolls_and_draws_around(head, history)
    for each in history:
        if each.cause in related:
            related.add(each.seq)
            yield each


def _is_default_decision(event: ev.Event) -> bool:
    return isinstance(event, ev.Decided) and event.by == "default"


def _rolls_and_draws_around(event: ev.Event, history: list[ev.Event]) -> Iterator[ev.Event]:
    """The dice and cards just before an outcome; or for a die, the rest and their outcome."""
    place = [each.seq for each in history].index(event.seq)
    for each in reversed(history[:place]):
        if each.cause != event.cause or not isinstance(each, ev.Chance):
            break
        yield each
    for each in history[place:]:
        if each.cause == event.cause:
            yield each
        if not isinstance(each, ev.Chance):
            break


def _link(event: ev.Event, state: State, asked: int) -> Link:
    rules, zone = state.rules, zone_of(state.terms.deadline)
    text = describe(event, rules, zone)
    if isinstance(event, ev.PacketFiled) and event.seq != asked:
        text = f"{rules.name(event.power)} files a packet."
    if isinstance(event, ev.Filing) and event.message_id:
        text += f"\nIt came in the message {printable(event.message_id)}."
    if isinstance(event, ev.Filing) and event.channel:
        when = event.arrived_at and f", on {spell_instant(event.arrived_at, zone)}"
        text += f"\nIt came {_CHANNELS.get(event.channel, 'in')}{when}."
    return Link(event.seq, event.type, event.cause, event.rule, text)


def _rulings_on(store: Store, game: str, seq: int) -> Iterator[str]:
    answers = {
        hearing.answer.seq
        for hearing in hearings(store, game)
        if hearing.answer and seq in (hearing.dispute.seq, hearing.dispute.event)
    }
    for number in sorted([*store.find(game, "RulingMade"), *store.find(game, "Rewound")]):
        ruling = store.event(game, number)
        if isinstance(ruling, ev.Intervention) and (seq in ruling.answers or number in answers):
            yield f"The game master answered it in e{number}: {printable(ruling.reason)}"
