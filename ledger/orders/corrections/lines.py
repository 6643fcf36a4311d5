"""Finding the verb of a refused line, and offering the line back in that verb's form."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ledger.orders.conditions import read_conditions
from ledger.orders.corrections.blanks import fill_in
from ledger.orders.corrections.terms import COURTESIES, Term, read_terms
from ledger.orders.cursor import Cursor
from ledger.orders.grammar import parse_order, spell
from ledger.orders.names import Vocabulary
from ledger.orders.verbs import verbs_meant
from ledger.orders.verbs.declaration import Verb
from ledger.orders.verbs.general import read_readers
from ledger.orders.words import (
    END,
    KEY_SHAPE,
    OrderError,
    code_of,
    printable,
    split_words,
    without_bullet,
)

_MOST_WORDS = 40
_OPENING = re.compile(
    r"((please|also|now|i|we|want to|wish to|(would|d) like to|will|ll|let s|lets|,) )*"
)
_IF = re.compile(r"(?:only )?(if|when|unless)\b", re.I)
_COLON = re.compile(r"(?:,? then)? ?:(?: ?then\b)?", re.I)
_THEN = re.compile(r",? then\b,?|,", re.I)
_TRAILING_IF = re.compile(r"(?!standing)(.+?),? (?:but )?(?:only )?(if|when|unless) (.+)", re.I)
_HINT = re.compile(r" (Did you mean|Put '#') .*")
_BEGINS_MESSAGE = re.compile(
    r"""["']|(i|we|you|let|lets|shall|hello|hi|thanks|thank|sorry)\b""", re.IGNORECASE
)


def with_correction(error: OrderError, text: str, vocabulary: Vocabulary) -> str:
    """An error's message, followed by the right form where one can be offered."""
    better = correction(text, vocabulary)
    return f"{_HINT.sub('', str(error))} Try: {better}" if better else str(error)


def correction(text: str, vocabulary: Vocabulary) -> str:
    """For a line that cannot be read. What the line leaves open stays a word in capitals."""
    code, names = code_of(text), vocabulary.without_hints
    words = split_words(code)
    if len(words) > _MOST_WORDS or "key" in words or KEY_SHAPE.search(text):
        return ""
    if not (parts := _condition_and_order(printable(without_bullet(text)), names)):
        return ""
    condition, order = parts
    for lines in _rewritings(order.strip(), names):
        offered = [_spelt(condition + line, names, is_open) for line, is_open in lines]
        if all(offered) and split_words(offered[0]) != words:
            return " and, on a line of its own, ".join(offered)
    return ""


def _condition_and_order(text: str, names: Vocabulary) -> tuple[str, str] | None:
    """The first is empty, or runs from `if` to the colon. None if it cannot be read."""
    if opening := _IF.match(text):
        rest = text[opening.end() :]
        # With no colon, the order may follow `then` or a comma.
        breaks = [*islice(_COLON.finditer(rest), 1), *_THEN.finditer(rest.partition(":")[0])]
        splits = [(opening[1], rest[: each.start()], rest[each.end() :]) for each in breaks]
    elif (closing := _TRAILING_IF.fullmatch(code_of(text))) and ":" not in text:
        splits = [(closing[2], closing[3], closing[1])]
    else:
        return "", text
    for word, tests, order in splits:
        condition = f"if not ({tests}): " if word.lower() == "unless" else f"if {tests.strip()}: "
        with suppress(OrderError):
            read_conditions(Cursor(condition[2:], names))
            if any(map(verbs_meant, split_words(order)[:6])) and not _IF.match(order.strip()):
                return condition, order
    return None if opening else ("", text)


def _spelt(line: str, names: Vocabulary, is_open: bool) -> str:
    try:
        return line if is_open else spell(parse_order(line, names), names)
    except OrderError:
        return ""


def _rewritings(order: str, names: Vocabulary) -> Iterator[list[tuple[str, bool]]]:
    """The likeliest first. Each line comes with whether it has a blank left open."""
    words = split_words(code_of(order))
    while words and words[-1] in COURTESIES:
        words.pop()
    for place, word in enumerate(words[:6]):
        subject = _OPENING.sub("", " ".join(words[:place]) + " ", count=1).split()
        rest = words[place + 1 :]
        for verb in verbs_meant(word):
            if verb.forms[0].kind.is_message:
                after = re.split(rf"\b{re.escape(word)}\b", order, maxsplit=1, flags=re.I)[1:]
                if after and not subject and (line := _message(verb, after[0].strip(), names)):
                    yield [(line, False)]
                continue
            if not subject:
                yield [(" ".join([verb.word, *rest]), False)]
                yield [(" ".join([verb.word, word, *rest]), False)]  # As in "defend resist".
            before, terms = read_terms(subject, verb, names), read_terms(rest, verb, names)
            if before is not None and terms:
                # As in "Alaska attack Kola".
                origins = [term._replace(lead=term.lead or "from") for term in before]
                yield from _in_forms(verb, terms + origins, names)


def _in_forms(verb: Verb, terms: list[Term], names: Vocabulary) -> Iterator[list[tuple[str, bool]]]:
    """Lots that one line cannot hold get a line each, if nothing else would have to be shared."""
    groupings = [[terms]]
    if len(terms) == 1 and ", " in terms[0].text:
        groupings.append([[terms[0]._replace(text=lot)] for lot in terms[0].text.split(", ")])
    for groups in groupings:
        for form in verb.forms:
            lines = [line for group in groups if (line := fill_in(verb, form, group, names))]
            if len(lines) == len(groups):
                yield lines


def _message(verb: Verb, rest: str, names: Vocabulary) -> str:
    """It goes out at once, so the words that name its readers must plainly have ended."""
    address, colon, text = rest.partition(":")
    if colon:
        reader = _reader(address, names)
        return reader and f"{verb.word} to {reader}: {text}"
    words = rest.split()
    for length in range(1, 5):
        reader, text = _reader(" ".join(words[:length]), names), " ".join(words[length:])
        # "Everyone I trust" is not everyone.
        # Nor, in "tell USSR, China I trust", is China a reader.
        if reader not in ("", "all") and "," not in reader and _BEGINS_MESSAGE.match(text):
            return f"{verb.word} to {reader}: {text}"
    return ""


def _reader(address: str, names: Vocabulary) -> str:
    line = Cursor(address.rstrip(",;"), names)
    line.accept("to")
    try:
        first, others = ("all", ()) if line.accept("everybody") else read_readers(line)
    except OrderError:
        return ""
    return ", ".join((first, *others)) if line.peek() == END else ""
