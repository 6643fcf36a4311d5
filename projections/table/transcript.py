"""A recorded game written out, so that recording it again gives the same position."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ledger.engine.recording.details import details_of
from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from ledger.game.presets import PRINTED
from ledger.game.state import REFEREE, State
from ledger.orders import vocabulary
from ledger.orders.transcripts.forms import Details, Holds, SetUp, Sighting, TranscriptLine
from ledger.orders.transcripts.reading import read_line
from ledger.orders.transcripts.spelling import spell_line
from ledger.positions.overrides import overrides_of
from ledger.service.reading.queries import LedgerReader
from ledger.service.recording.history import require_action_pace
from projections.text.sentences.words import printable


def transcript(ledger: LedgerReader, game: str) -> str:
    """What the program rolled is written as a table's dice. What was undone is left out."""
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        require_action_pace(game, ledger.terms(game))
        created = ledger.creation(game)
        heading = _heading(game, created, bool(ledger.store.find(game, "PositionSet")))
        lines = list(_lines(begin(created), ledger.history(game, viewer=REFEREE, since="e2")))
    return "".join(f"{printable(line)}\n" for line in (*heading, *lines))


def _heading(game: str, created: ev.GameCreated, from_position: bool) -> list[str]:
    terms = created.terms
    new = f"supremacy new copy --pace action --dice table --turns {terms.turn_limit}"
    if from_position:
        steps = [f"supremacy show {game} --at start --json > start.json"]
        steps.append(f"{new} --position start.json")
    else:
        seats = " ".join(f"--player {power}" for power in terms.players)
        rules = f" --rules {'THE_SAME' if overrides_of(created.rules) else PRINTED}"
        steps = [f"{new} {seats} --with {','.join(created.rules.expansions) or 'none'}{rules}"]
    steps.append("supremacy record copy THIS_FILE")
    return [f"# The transcript of {game}. To record it again:", *(f"# {step}" for step in steps)]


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
            seen = Sighting(event.officer, (event.offense, event.defense), event.post)
            yield TranscriptLine(None, Details(sightings=[seen]))
    for power, cards in hands.items():
        yield TranscriptLine(None, Details(holdings=[Holds(power, tuple(cards))]))
