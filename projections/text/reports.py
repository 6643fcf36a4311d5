"""A player's report. It is built from that player's own view and events, and nothing else."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.ruleset import STAGE_NAMES
from ledger.game.state import Question, State
from ledger.orders.verbs import VERBS
from ledger.service.reading.moments import find_player
from ledger.service.reading.press import in_conversations
from ledger.service.reading.queries import LedgerReader
from ledger.store.store import Store
from ledger.util.errors import NotFound
from ledger.util.phrases import counted, listed, stopped
from projections.panels.holdings import standing_orders
from projections.spelling import proper
from projections.text import position_grids as position
from projections.text.briefing import briefing
from projections.text.deals.live import dues, live_deals
from projections.text.deals.tables import deals_grid, due_grid
from projections.text.folding import folded
from projections.text.grids import Block, Grid
from projections.text.log import Entry, abridged, entries_of
from projections.text.paragraphs import paragraph
from projections.text.press import thread_grid
from projections.text.sentences import areas_in, powers_in
from projections.text.sentences.words import Words, printable
from projections.text.teaching.examples import own_examples
from projections.text.terms import dice_line, host_line

KEY_PLACEHOLDER = "YOUR-KEY"
"""It stands for the key in the template. No key looks like it, so the template files nothing."""

_MOST_OPTIONS = 12
_MOST_DEALS = 20
_MOST_PRESS = 10  # From one power.


class Report(Struct, frozen=True):
    title: str
    blocks: list[Block]
    """None is empty. A string's line breaks are to be kept."""
    checkpoint: str = ""
    """The signed note that the last block quotes, for a mail to attach."""


def turn_report(ledger: LedgerReader, game: str, power: str, turn: int | None = None) -> Report:
    """By default, the last turn that has begun, up to now. Turn 0 is the starting position."""
    store = ledger.store
    with store.reading():
        game = store.find_game(game)
        stages = store.find(game, "StageOpened")
        latest = store.event(game, stages[-1]).turn if stages else 0
        after, upto = _span(store, game, latest if turn is None else turn, latest)
        return round_report(
            ledger, game, power, after, store.head(game)[0] if turn is None else upto
        )


def _span(store: Store, game: str, turn: int, latest: int) -> tuple[int, int]:
    """From the round that opens a turn to the one that opens the next."""
    rounds = store.find(game, "RoundOpened", turn=turn) if 0 < turn <= latest else []
    if turn and not rounds:
        reached = f"the last that has is turn {latest}" if latest else "none has yet"
        raise NotFound(f"Turn {turn} of {game} has not been played here: {reached}.")
    after = rounds[0] if turn else 0
    later = (seq for seq in store.find(game, "RoundOpened") if seq > after)
    following = (seq for seq in later if store.event(game, seq).turn > turn)
    return after, next(following, store.head(game)[0])


def round_report(ledger: LedgerReader, game: str, power: str, after: int, upto: int) -> Report:
    """What happened in the events from `after + 1` to `upto`, and how things then stood."""
    store = ledger.store
    with store.reading():
        game = store.find_game(game)
        state = store.state(game, upto)
        power = find_player(state, power)
        sight = ledger.sight(game, power, state)  # A playing host may not read another's report.
        before = store.state(game, max(1, min(after, upto))).view(power)
        events = sight.events(store.history(game, upto, power, after=after))
        entries = list(entries_of(events, before))
        checkpoint = ledger.checkpoint(game, upto)
    view = state.view(power)
    mine, others = _divide(entries, power, {*before.territories(power), *before.areas_of(power)})
    blocks = [
        briefing([entry.event for entry in entries], before, view, power).as_text(),
        position.final_worth_grid(view),
        _question(view.view(power).open_question()),
        *_notices(entries, view, power),
        _lapses(entries),
        _secrets(entries, view, power),
        _story_grid("What concerned you", mine, _in_full),
        *_own_position(view, power),
        _story_grid("Elsewhere", others, folded),
        *_world(view),
        paragraph(dice_line(view.terms), host_line(view.terms, view.rules)),
        *_template(game, view, power),
        checkpoint and f"Keep this checkpoint: it proves the history so far.\n\n{checkpoint}",
    ]
    title = f"{game}: {view.rules.name(power)}, {_period(entries, view)}"
    shown = [block for block in blocks if block]
    return Report(title, shown, checkpoint)


def _period(entries: list[Entry], view: State) -> str:
    public, events = view.public, [entry.event for entry in entries]
    if not any(isinstance(e, ev.StageOpened | ev.StageClosed) and e.stage for e in events):
        if any(isinstance(event, ev.GameCreated) for event in events):
            return "starting position"
        return f"turn {public.turn}, as it stands" if public.turn else "set-up"
    if public.ending:
        return f"turn {public.turn}, the last"
    if public.stage:
        inside = "stopped in" if public.round.asked else "in"
        progress = inside if public.stage_seq else "to the end of"
        return f"turn {public.turn}, {progress} Stage {public.stage}"
    return f"turn {public.turn - 1}"


def _question(question: Question | None) -> Grid:
    rows = []
    if question:
        values = "; ".join(question.options[:_MOST_OPTIONS])
        values += "; ..." * (len(question.options) > _MOST_OPTIONS)
        if question.kind == "dice":
            values = f"{counted(question.count, 'number')} from 1 to 6, with spaces between"
        elif question.kind != "card":
            values += "; default"
        rows = [
            ["Question", proper(question.prompt)],
            ["Reply with", f"answer e{question.seq} VALUE"],
            ["Values", values],
        ]
    return Grid("A question for you", ["", ""], rows)


def _notices(entries: list[Entry], view: State, reader: str) -> Iterator[Block]:
    """A conversation among several powers is a thread of its own."""
    rows, in_groups = [], []
    press: Counter[str] = Counter()
    for entry in entries:
        event = entry.event
        if isinstance(event, ev.PressSent | ev.Negotiation):
            press[event.power] += 1
            if press[event.power] > _MOST_PRESS:
                continue
        if isinstance(event, ev.PressSent) and event.also:
            in_groups.append(event)
        elif isinstance(event, ev.Rewound) and event.mode == "undo" and not event.answers:
            continue  # The whole table saw it.
        elif event.has(ev.Trait.NOTICE):
            rows.append([f"e{event.seq}", entry.text()])
        elif isinstance(event, ev.PacketCommitted) and event.by_game_master:
            what = f"{view.rules.name(event.power)}'s {'orders' if event.turns else 'answer'}"
            rows.append([f"e{event.seq}", f"The game master enters {what}."])
    left_out = [
        f"{counted(count - _MOST_PRESS, 'more message')} from {view.rules.name(power)}"
        for power, count in press.items()
        if count > _MOST_PRESS
    ]
    note = f"That leaves out {listed(left_out)}. The export has them all." if left_out else ""
    notices = Grid("Notices and press", ["", ""], rows, note=note)
    may_answer = view.is_playing(reader) and not view.public.ending
    threads = in_conversations(in_groups)
    yield notices
    yield from (thread_grid(each, reader, view.rules, may_answer=may_answer) for each in threads)
    if not notices:
        yield note


def _lapses(entries: list[Entry]) -> Grid:
    rows = []
    for event in (entry.event for entry in entries):
        if isinstance(event, ev.OrderLapsed | ev.ChoiceLapsed):
            what = (
                f"Line {event.line}: {event.text}"
                if isinstance(event, ev.OrderLapsed)
                else event.what
            )
            why = printable(stopped(proper(event.reason)))
            rows.append([f"e{event.seq}", f"{printable(what[0].upper() + what[1:])}\nWhy: {why}"])
    return Grid("Lapsed orders", ["", ""], rows)


def _secrets(entries: list[Entry], view: State, power: str) -> Grid:
    """Fresh secrets first, and then those of earlier rounds."""
    events = [entry.event for entry in entries if isinstance(entry.event, ev.SecretsLearned)]
    fresh = {intel: f"e{event.seq}" for event in events for intel in event.intel}
    older = {
        intel: "earlier" for intel in view.private[power].learned.values() if intel not in fresh
    }
    words = Words(view.rules)
    rows = [[when, words.intel(intel)] for intel, when in (fresh | older).items()]
    return Grid("Secrets that you have learnt", ["", ""], rows)


def _divide(entries: list[Entry], power: str, areas: set[str]) -> tuple[list[Entry], list[Entry]]:
    """What concerns the player, and the rest. A battle or a mission stays in one piece."""
    closings = (entry.event.seq for entry in entries if isinstance(entry.event, ev.RoundClosed))
    # What a game is founded with is its position, and no part of its story.
    is_new = bool(entries) and isinstance(entries[0].event, ev.GameCreated)
    start = next(closings, entries[-1].event.seq + 1) if is_new else 0
    story = [
        entry._replace(aside="")
        for entry in abridged(entries)
        if entry.event.turn
        and entry.event.seq >= start
        and not entry.event.has(ev.Trait.NOTICE | ev.Trait.TOLD_APART)
    ]
    episode: dict[int, int] = {}
    mine = set()
    for event, rules, *_ in story:
        opens = event.seq if event.has(ev.Trait.STRIKE) else 0
        episode[event.seq] = episode.get(event.cause) or opens
        is_struck = opens and not areas.isdisjoint(areas_in(event, rules))
        if is_struck or event.audience or power in powers_in(event):
            mine.add(episode[event.seq] or event.seq)
    own, others = [], []
    for entry in story:
        if (episode[entry.event.seq] or entry.event.seq) in mine:
            own.append(entry)
        elif not entry.event.has(ev.Trait.CHORE):
            others.append(entry)
    return own, others


def _in_full(entries: Iterable[Entry]) -> Iterator[tuple[int, str]]:
    return ((entry.event.seq, entry.text()) for entry in entries)


def _story_grid(
    title: str,
    entries: Iterable[Entry],
    tell: Callable[[Iterable[Entry]], Iterator[tuple[int, str]]],
) -> Grid:
    rows = []
    for stage, group in groupby(entries, key=lambda entry: entry.event.stage):
        for number, (seq, text) in enumerate(tell(group)):
            rows.append([STAGE_NAMES[stage] if stage and not number else "", f"e{seq}", text])
    return Grid(title, ["", "", ""], rows)


def _own_position(view: State, power: str) -> list[Block]:
    private, public = view.private[power], view.public
    if not public.seats[power].playing:
        return []
    ahead = [
        [f"Turn {turn}", counted(len(packet.lines), "order")]
        for turn, packet in sorted(private.packets.items())
        if (turn, 0) >= (public.turn, public.stage) and not public.ending
    ]
    orders = [[row.label, row.value] for row in standing_orders(view, power).rows]
    return [
        position.holdings_grid(view, power),
        position.officers_grid(view, power),
        deals_grid("Your offers and deals", live_deals(view, power), view.rules, _MOST_DEALS),
        due_grid(dues(view, power)[:_MOST_DEALS], view.rules),
        Grid("Your standing orders", ["", ""], orders),
        Grid("Already filed", ["", ""], ahead),
    ]


def _world(view: State) -> list[Block]:
    if position.pending_set_up(view):  # The briefing says so.
        return []
    return [
        position.market_grid(view),
        position.powers_grid(view),
        position.forces_grid(view),
        position.neutrals_grid(view),
        position.clouds_grid(view),
    ]


def _template(game: str, view: State, power: str) -> list[Block]:
    """Its examples are comments, so that one left in by mistake orders nothing."""
    public, question = view.public, view.view(power).open_question()
    if view.terms.pace == "action":
        return []
    if public.ending or not public.seats[power].playing or public.round.asked not in ("", power):
        return []
    if question:
        advice, lines = "and your answer in place of VALUE.", [f"answer e{question.seq} VALUE"]
    else:
        advice = (
            "and your orders, one a line, in place of the examples (or just `pass`). "
            f"You may play {view.rules.turn.bids} of Stages 3 to 7."
        )
        examples = own_examples(view, power).items()
        stage = public.round.first_stage
        lines = [f"# {order}" for verb, order in examples if VERBS[verb].stage >= stage]
    header = f"orders {game} {power} turn {max(1, public.turn)} key {KEY_PLACEHOLDER}"
    return [
        paragraph(
            "Copy the lines below to the top of your reply.",
            f"Put your key in place of {KEY_PLACEHOLDER}, {advice}",
        ),
        "\n".join([header, *lines, "end"]),
    ]
