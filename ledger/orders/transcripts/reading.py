"""Reading a transcript as people type it."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ledger.game.accounts import NEUTRALS
from ledger.game.ruleset import STAGE_NAMES
from ledger.game.state import REFEREE, SKILLS, Skill
from ledger.orders import slots
from ledger.orders.corrections.lines import with_correction
from ledger.orders.cursor import Cursor
from ledger.orders.grammar import parse_order
from ledger.orders.names import Vocabulary
from ledger.orders.slots import Slot
from ledger.orders.standing.values import STANDING, spell_choice
from ledger.orders.transcripts.forms import (
    ANY_ROLLER,
    NOTHING_FOUND,
    Action,
    Answer,
    Details,
    Dice,
    GoTo,
    Holds,
    Play,
    Repudiate,
    Ruling,
    SetUp,
    Sighting,
    TranscriptLine,
    Undo,
)
from ledger.orders.words import END, OrderError, check_length, code_of, quote, split_words

MOST_LINES = 10_000
DEFAULT_REASON = "Corrected at the table"
RULINGS = ("give", "take", "count", "price", "control", "officer")
"""The rulings that need no `rule` before them."""

_CARD = Slot("a card", slots.CARD_SORTS, "spy 2")
_DRAWN = Slot("a card, a company or a territory", ("company", "area", *slots.CARD_SORTS))
_WIDE_MARKS = str.maketrans("\uff1b\uff1a\uff0c", ";:,")
_RULING = re.compile(rf"(?:(?:rule|ruling)\b[\s:]*|(?=(?:{'|'.join(RULINGS)})\s))(.*)", re.I | re.S)
_REASON = re.compile(r"\s*(?:;\s*(?:reason\b|because\b)?|-+reason\b)[\s:=]*", re.I)
_CLAUSE_BREAK = re.compile(r";|,?\s(?=dice\b)", re.I)
_SKILL_WORDS = {word: skill for skill in SKILLS for word in (skill, skill.replace("s", "c"))}
_FILLERS = (",", ":", "+", "and", "&", "(", ")", "=", "rolls", "rolled")
_AS_VERBS = {
    "resists": "defend resist",
    "resist": "defend resist",
    "pays": "defend pay",
    "defends": "defend",
    "counterattacks": "counterattack",
    "withdraws": "withdraw",
    "reinforces": "reinforce",
    "surrenders": "surrender yes",
}
_LINE_FORMS = "Write 'POWER: ORDER', 'stage N', 'turn N' or 'undo'. Put '#' before a comment."
_CLAUSE_FORMS = (
    "After ';' come 'dice usa 1 2', 'cards 3', or a choice such as 'ussr defend resist'."
)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Without blanks and comments. One that starts with a semicolon belongs to the one before."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    if len(lines) > MOST_LINES:
        raise OrderError(f"The transcript is longer than the limit of {MOST_LINES:,} lines.")
    first, parts = 0, list[str]()
    for number, line in enumerate(lines, 1):
        code = code_of(line.translate(_WIDE_MARKS))
        if code.startswith("```") or not split_words(code[:100]):
            continue
        if parts and not code.startswith(";"):
            yield first, " ".join(parts)
            parts = []
        first = first if parts else number
        parts.append(code)
    if parts:
        yield first, " ".join(parts)


def read_line(text: str, words: Vocabulary) -> TranscriptLine:
    """Or raise OrderError with the cause."""
    check_length(text)
    code = code_of(text.translate(_WIDE_MARKS))
    if ruling := _RULING.fullmatch(code):
        written, *reason = _REASON.split(ruling[1], maxsplit=1)
        because = "".join(reason).strip().strip('"')
        return TranscriptLine(
            Ruling(" ".join(written.split()).rstrip("."), because or DEFAULT_REASON)
        )
    head, *clauses = _CLAUSE_BREAK.split(code)
    details = Details()
    action = _read_action(Cursor(head, words), details)
    for clause in filter(split_words, clauses):
        _read_clause(Cursor(clause, words), details)
    if isinstance(action, Undo) and details != Details():
        raise OrderError("'undo' stands on a line by itself.")
    return TranscriptLine(action, details)


def _read_action(line: Cursor, details: Details) -> Action | None:
    if line.accept("undo"):
        line.finish()
        return Undo()
    if "".join(line.words).rstrip(":") == "setup":
        return SetUp()
    if line.peek() in ("turn", "stage"):
        return _read_moment(line)
    if line.accept("fortuna"):
        _read_cards(line, details)
        return GoTo(stage=1)
    if line.peek() in ("dice", "cards"):
        raise OrderError(f"Put ';' before '{line.peek()}', so that it belongs to the line above.")
    if _read_sighting(line, details):
        return None
    power = _read_power(line, _LINE_FORMS)
    return None if _read_holdings(line, power, details) else _read_order(line, power)


def _read_order(line: Cursor, power: str) -> Play | Repudiate:
    if line.rest[:3] == ["default", "on", "debt"]:
        line.at += 3
        debt = line.number("a debt")
        line.finish()
        return Repudiate(power, debt)
    has_colon = line.words[line.at - 1] == ":"
    text = line.text.partition(":")[2] if has_colon else " ".join(line.rest)
    try:
        return Play(power, parse_order(text.strip(), line.vocabulary))
    except OrderError as error:
        raise OrderError(with_correction(error, text.strip(), line.vocabulary)) from None


def _read_moment(line: Cursor) -> GoTo:
    turn = line.number("a turn") if line.accept("turn") else 0
    _skip_fillers(line)
    stage = line.number("a stage", most=7) if line.accept("stage") else 0
    _skip_fillers(line)
    if stage:  # As the log heads it: `Stage 3: Sell`.
        for word in split_words(STAGE_NAMES[stage]):
            line.accept(word)
        _skip_fillers(line)
    line.finish()
    return GoTo(turn, stage)


def _skip_fillers(line: Cursor) -> None:
    while line.accept(*_FILLERS):
        pass


def _read_power(line: Cursor, forms: str) -> str:
    try:
        power = line.name(slots.POWER, leading=True)
    except OrderError as error:
        if ":" in line.words[:4]:
            raise
        hint = line.vocabulary.suggest(line.peek(), ("turn", "stage", "undo", "dice", "cards"))
        cause = error if "not in this game" in str(error) else f"Cannot read {quote(line.rest)}."
        raise OrderError(f"{cause}{hint or ' ' + forms}") from None
    line.accept(":")
    return power


def _read_clause(line: Cursor, details: Details) -> None:
    if line.words[:2] == ["roll", END]:
        details.roll = True
    elif line.accept("dice", "die", "roll", "rolls", "rolled"):
        details.dice += _read_dice(line)
    elif line.accept("cards", "card", "fortuna"):
        _read_cards(line, details)
    elif not _read_sighting(line, details):
        power = _read_power(line, _CLAUSE_FORMS)
        if line.accept("rolls", "rolled"):
            details.dice += _read_dice(line, power)
        elif not _read_holdings(line, power, details):
            details.answers.append(_read_answer(line, power))


def _read_dice(line: Cursor, roller: str = ANY_ROLLER) -> list[Dice]:
    found: list[Dice] = []
    _skip_fillers(line)
    while line.peek() != END or not found:
        if line.peek() != END and not line.at_number():
            roller = _read_roller(line)
        faces: list[int] = []
        while line.at_number() or not faces:
            faces.append(line.number("a die", most=6))
            _skip_fillers(line)
        found.append(Dice(roller, tuple(faces)))
    return found


def _read_roller(line: Cursor) -> str:
    name = []
    while not line.at_number() and line.peek() not in (END, *_FILLERS):
        name.append(line.expect(line.peek()))
    _skip_fillers(line)
    if name[-1].removesuffix("s") in (REFEREE, "fortuna", *NEUTRALS):
        return REFEREE
    alone = Cursor(" ".join(name), line.vocabulary)
    roller = alone.name(slots.FRIEND)
    alone.finish()
    return roller


def _read_cards(line: Cursor, details: Details) -> None:
    _skip_fillers(line)
    details.cards.append(_read_card(line))
    _skip_fillers(line)
    while line.peek() != END:
        line.accept("in", "found")
        if not _accept_weapon(line):
            details.cards.append(_read_card(line))
        _skip_fillers(line)


def _accept_weapon(line: Cursor) -> bool:
    """Research finds only the one card, so naming it adds nothing."""
    weapon, after = line.vocabulary.lexicon(slots.WEAPON).longest(line.words, line.at)
    if weapon and line.words[after] in (END, "card", *_FILLERS):
        line.at = after
        line.accept("card")
        return True
    return False


def _read_card(line: Cursor) -> str:
    if line.at_number():
        return str(line.number("a number of cards"))
    if line.accept(NOTHING_FOUND, "nothing"):
        return NOTHING_FOUND
    for card in line.vocabulary.rules.fortuna.deck:
        spelt = split_words(card)
        after = line.at + len(spelt)
        if line.words[line.at : after] == spelt and line.words[after] != "antidote":
            line.at = after
            return card
    start = line.at
    with suppress(OrderError):  # An area's short name would fit its companies too.
        if (area := line.area()) and line.peek() in (END, *_FILLERS):
            return area
    line.at = start
    hint = line.vocabulary.suggest(line.peek(), line.vocabulary.rules.fortuna.deck)
    try:
        return line.name(_DRAWN)
    except OrderError as error:
        raise OrderError(f"{error}{hint * ('Did you mean' not in str(error))}") from None


def _read_holdings(line: Cursor, power: str, details: Details) -> bool:
    if not line.accept("holds", "shows"):
        return False
    details.holdings.append(Holds(power, line.names(_CARD)))
    line.finish()
    return True


def _read_sighting(line: Cursor, details: Details) -> bool:
    """`Kellaway 4/2 in Alaska`, with either part left out; or `Kellaway elsewhere`."""
    officer, line.at = line.vocabulary.lexicon(slots.OFFICER).longest(line.words, 0)
    if not officer:
        line.at = 0
        return False
    line.accept(":", "is")
    figures = _read_figures(line)
    post = "" if line.accept("elsewhere") else line.area_if("in") or None
    if not figures and post is None:
        raise line.expected("ratings such as '4/2' or 'offense 4', 'in AREA' or 'elsewhere'")
    line.finish()
    details.sightings.append(Sighting(officer.value, figures, post))
    return True


def _read_figures(line: Cursor) -> dict[Skill, int]:
    """`4/2`, `offense 4` or `defense 2`."""
    figures: dict[Skill, int] = {}
    best = line.vocabulary.rules.officers.best
    while (skill := _SKILL_WORDS.get(line.peek())) or line.at_number():
        line.at += bool(skill)
        if skill and "/" not in line.peek():
            figures[skill] = line.number("a rating", 0, best)
        else:
            pair = Cursor(line.expect(line.peek()).replace("/", " "), line.vocabulary)
            figures["offense"] = pair.number("a rating", 0, best)
            figures["defense"] = (pair if pair.peek() else line).number("a defense", 0, best)
            pair.finish()
        line.accept(",", "and")
    return figures


def _read_answer(line: Cursor, power: str) -> Answer:
    first, *rest = line.rest or [END]
    choice = " ".join([_AS_VERBS.get(first, first), *rest]).strip()
    told = Cursor(choice, line.vocabulary)
    try:
        kind, value, area = STANDING.read(told)
        told.finish()
    except OrderError as error:
        if _is_order(choice, line.vocabulary):
            raise OrderError("A line holds one order. Put the next on a line of its own.") from None
        said = str(error).replace("standing order", "choice")
        raise OrderError(said.replace(", 'ask' or", " or")) from None
    if area or value.word == "ask":
        raise OrderError(f"Give the choice that was made for '{kind}', with no 'in AREA'.")
    return Answer(power, kind, spell_choice(kind, value, line.vocabulary))


def _is_order(text: str, words: Vocabulary) -> bool:
    with suppress(OrderError):
        parse_order(text, words)
        return True
    return False
