"""One declaration for each verb. Reading, spelling, corrections and help all derive from it."""

from ledger.orders.verbs import deals, economy, general, missions, movement, war
from ledger.orders.verbs.declaration import Verb
from ledger.orders.words import misspelt

VERBS: dict[str, Verb] = {
    verb.word: verb
    for subject in (economy, war, movement, missions, deals, general)
    for verb in subject.VERBS
}
VERB_OF = {form.kind: verb for verb in VERBS.values() for form in verb.forms}
FORM_OF = {form.kind: form for verb in VERBS.values() for form in verb.forms}
LESSONS = {word: verb.lesson for word, verb in VERBS.items() if verb.lesson}
_WORDS = {word for verb in VERBS.values() for word in (verb.word, *verb.synonyms.split())}


def verbs_meant(word: str) -> list[Verb]:
    """Those that a word is, stands for or misspells, the likeliest first."""
    if word not in _WORDS:
        word = misspelt(word.removesuffix("ing"), _WORDS)
    synonymous = [verb for verb in VERBS.values() if word in verb.synonyms.split()]
    return [VERBS[word], *synonymous] if word in VERBS else synonymous
