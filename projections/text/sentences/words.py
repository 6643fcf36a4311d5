"""The phrases that sentences are made of."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import singledispatch

from ledger.game.accounts import NEUTRALS
from ledger.game.events import Event
from ledger.game.ruleset import STAGE_NAMES, UNSEEN, Ruleset, money
from ledger.game.state import REFEREE, Intel
from ledger.util.phrases import counted, listed
from projections.spelling import proper, secret

_JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"  # Persian and emoji need them.


class Words:
    """The phrases that depend on a game's rules."""

    def __init__(self, rules: Ruleset, zone: str = "UTC") -> None:
        self.rules, self.zone = rules, zone

    def name(self, owner: str) -> str:
        if owner in (*NEUTRALS, REFEREE):
            return f"the {owner}"
        return self.rules.powers[owner].name if owner in self.rules.powers else owner

    def names(self, owners: Iterable[str]) -> str:
        return listed(map(self.name, owners), "nobody")

    def plural(self, kind: str) -> str:
        return proper(self.rules.piece(kind).plural) if self.rules.is_piece(kind) else kind

    def plurals(self, kinds: Iterable[str]) -> str:
        return listed(map(self.plural, kinds))

    def thing(self, item: str, count: int) -> str:
        """So many of anything that can change hands."""
        if item in ("cash", "debt"):
            return money(count) + " of debt" * (item == "debt")
        if item in UNSEEN:
            return f"an {item} card" if count == 1 else f"{count} {item} cards"
        if item in self.rules.cards:
            return f"the {item} card" if count == 1 else f"{count} {item} cards"
        if item in self.rules.board.companies:
            return f"the {item} company"
        if item in self.rules.board.areas:
            return item
        if self.rules.is_piece(item):
            return proper(self.rules.count(item, count))
        if noun := {"cards": "card", "minerals": "mineral", "tech": "tech level"}.get(item):
            return counted(count, noun)
        return f"the prisoner {item}" if item[:1].isupper() else f"{count} {item}"

    def things(self, items: Mapping[str, int]) -> str:
        return listed(self.thing(item, count) for item, count in items.items() if count)

    def owned(self, whose: str, items: Mapping[str, int]) -> str:
        """As `things`, after a word such as `your`, which takes the place of `the`."""
        each = (
            self.thing(item, count).removeprefix("the ") for item, count in items.items() if count
        )
        return f"{whose} {listed(each)}"

    def things_by_owner(self, stacks: Mapping[str, Mapping[str, int]]) -> str:
        each = (self.owned(f"{self.name(owner)}'s", items) for owner, items in stacks.items())
        return "; ".join(each) or "nothing"

    def aim(self, aim: str) -> str:
        """What a raid or a mission is aimed at: a kind, a resource or a company."""
        if aim in self.rules.board.companies:
            return f"the {aim} company"
        return "a company" if aim == "company" else self.plural(aim)

    def intel(self, intel: Intel) -> str:
        facts = ", ".join(intel.facts) or "none"
        return f"{self.name(intel.power)}'s {secret(intel.secret)} in turn {intel.turn}: {facts}."


@singledispatch
def sentence(event: Event, words: Words) -> str | list[str]:
    """An event's line or lines. Each family's module registers its own; empty lines are dropped."""
    raise NotImplementedError(f"{event.type} has no sentence.")


def printable(text: str) -> str:
    """One line that can neither drive a terminal nor reorder the text around it."""
    if text.isprintable():
        return text
    kept = (
        char
        for char in " ".join(text.split())
        if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
    )
    return "".join(kept)


def one(kind: str) -> str:
    """`an army`, `an L-star`, `a nuke`."""
    vowel = kind.lower().startswith((*"aeiou", "l-"))
    return f"{'an' if vowel else 'a'} {proper(kind)}"


def rolled(dice: Sequence[int], bonuses: Mapping[str, int] | None = None) -> str:
    """`4`, `2+3 = 5` or `2+3, +1 edge = 6`."""
    added = {why: bonus for why, bonus in (bonuses or {}).items() if bonus}
    terms = ["+".join(map(str, dice)), *(f"{bonus:+} {why}" for why, bonus in added.items())]
    total = sum(dice) + sum(added.values())
    return ", ".join(terms) + (f" = {total}" if added or len(dice) > 1 else "")


def stage_title(stage: int) -> str:
    return f"Stage {stage}: {STAGE_NAMES[stage]}"
