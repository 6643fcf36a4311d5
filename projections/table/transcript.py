"""A recorded game written out, so that recording it again gives the same position."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ledger.engine.recording.details import details_of
from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from ledger.game.presets import PRESETS
from ledger.game.rulebook import load_rules
from ledger.game.state import REFEREE, SKILLS, State
from ledger.orders import vocabulary
from ledger.orders.transcripts.forms import Details, Holds, SetUp, Sighting, TranscriptLine
from ledger.orders.transcripts.reading import read_line
from ledger.orders.transcripts.spelling import spell_line
from ledger.service.reading.queries import LedgerReader
from ledger.service.recording.history import require_action_pace
from projections.text.sentences.words import printable


def transcript(ledger: LedgerReader, game: str) -> str:
    """What the program rolled is written as a table's dice. What was undone is left out."""
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        require_action_pace(game, ledger.terms(game))
        created = ledger.creation(game)
        heading = _heading(ledger, game, created)
        lines = list(_lines(begin(created), ledger.history(game, viewer=REFEREE, since="e2")))
    return "".join(f"{printable(line)}\n" for line in (*heading, *lines))


def _heading(ledger: LedgerReader, game: str, created: ev.GameCreated) -> list[str]:
    steps = (*_start_of_copy(ledger, game, created), "record copy THIS_FILE")
    commands = (f"# supremacy {step}" for step in steps)
    return [f"# The transcript of {game}. To record it again:", *commands]


def _start_of_copy(ledger: LedgerReader, game: str, created: ev.GameCreated) -> list[str]:
    terms, rules = created.terms, created.rules
    new = f"new copy --pace action --dice table --turns {terms.turn_limit}"
    if ledger.store.find(game, "PositionSet"):
        if ledger.state(game, at="start").public.stage_seq:
            # No position file holds what has been built or fired in a stage that is open.
            return [f"fork {game} copy --at start --dice table"]
        return [f"show {game} --at start --json > start.json", f"{new} --position start.json"]
    new += "".join(f" --player {power}" for power in terms.players)
    new += f" --with {','.join(rules.expansions) or 'none'}"
    preset = next((p for p in PRESETS if load_rules(rules.expansions, p) == rules), "")
    return [f"{new} --rules {preset or 'THE_SAME_FILE'}"]


def _lines(state: State, events: Iterator[ev.Event]) -> Iterator[str]:
    """A line counts only if its round or its ruling comes straight after it."""
    entered, typed = None, None
    played: list[ev.Event] = []
    for event in events:
        is_next = entered is not None and event.seq == entered.seq + 1
        if isinstance(event, ev.LineEntered):
            entered = event
        elif entered and is_next and isinstance(event, ev.RulingMade):
            yield entered.text
        elif isinstance(event, ev.RoundClosed):
            typed, played = read_line(entered.text, vocabulary(state)) if entered else None, []
        elif isinstance(event, ev.SeedRevealed):
            yield from _spelt(state, typed, played)
        played.append(event)
        evolve(state, event)


def _spelt(state: State, typed: TranscriptLine | None, played: Sequence[ev.Event]) -> Iterator[str]:
    words = vocabulary(state)
    if typed:
        line = replace(typed, details=details_of(typed.details, played, whole=True))
        if isinstance(played[-1], ev.TurnEnded):
            yield ""
        yield spell_line(line, words)
    else:
        yield from (spell_line(line, words) for line in _set_up_by_program(played))


def _set_up_by_program(played: Sequence[ev.Event]) -> Iterator[TranscriptLine]:
    if dice := details_of(Details(), played, whole=True).dice:
        yield TranscriptLine(SetUp(), Details(dice=dice))
    hands: dict[str, list[str]] = {}
    for event in played:
        if isinstance(event, ev.CardDrawn):
            hands.setdefault(event.drawer, []).append(event.card)
        elif isinstance(event, ev.OfficerRated):
            seen = Sighting(event.officer, {s: getattr(event, s) for s in SKILLS}, event.post)
            yield TranscriptLine(None, Details(sightings=[seen]))
    for power, cards in hands.items():
        yield TranscriptLine(None, Details(holdings=[Holds(power, tuple(cards))]))
