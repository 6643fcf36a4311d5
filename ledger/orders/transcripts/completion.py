"""The names and words that could finish what is being typed."""

import re
from collections.abc import Sequence

from ledger.game.board import RESOURCES
from ledger.orders.forms import DECISIONS
from ledger.orders.names import Vocabulary
from ledger.orders.transcripts.reading import RULINGS
from ledger.orders.verbs import VERBS
from ledger.orders.words import CLAUSE_WORDS

_LONGEST_NAME = 4
"""In words."""


def completions(
    typed: str, words: Vocabulary, options: Sequence[str] = ()
) -> list[tuple[str, int]]:
    """Each with the number of characters that it replaces. The longest beginning that fits wins."""
    starts = [word.start() for word in re.finditer(r"[^\s,;:]+", typed)][-_LONGEST_NAME:]
    for start in (*starts, len(typed)):
        beginning, before = typed[start:].casefold(), typed[:start].strip()
        if beginning or start == 0 or typed[start - 1] in " ,;:":
            names = options or _names(before, words)
            if found := [name for name in names if name.casefold().startswith(beginning)]:
                return [(name, len(beginning)) for name in dict.fromkeys(found)]
    return []


def _names(before: str, words: Vocabulary) -> Sequence[str]:
    rules, officers = words.rules, [surname for surname, _ in words.officers]
    if not before:
        powers = [f"{power}: " for power in words.players]
        return [*powers, "stage", "turn", "undo", "setup", *RULINGS, *officers]
    if before.endswith(":"):
        return list(VERBS)
    if before.endswith(";"):
        return ["dice", "cards", "roll", *words.players, *officers]
    if before.rpartition(";")[2].strip() in words.players and ";" in before:
        return ["holds", *DECISIONS]
    pieces = [kind for kind in (*rules.units, *rules.weapons) if rules.in_play(kind)]
    cards = [*rules.cards] * rules.uses("unconventional") + [*rules.fortuna.deck] * rules.uses(
        "fortuna"
    )
    companies = rules.board.companies if re.search(r"cards|idle|repair|target", before) else ()
    things = (*RESOURCES, *map(words.plural, pieces), *cards, *companies)
    return [*rules.board.areas, *things, *words.players, *officers, *sorted(CLAUSE_WORDS)]
