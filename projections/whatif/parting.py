"""Where a round played again leaves the record, and what its fresh dice may have touched."""

from collections.abc import Sequence
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.whatif.replay import Run
from ledger.game import events as ev
from ledger.game.ruleset import Ruleset
from projections.text.sentences import areas_in, describe, powers_in
from projections.text.sentences.subjects import ORDER_OF_PLAY

_PLACE_IN_THE_RECORD = ("seq", "cause", "line", "number", "source")


class Parting(Struct, frozen=True):
    seq: int
    """The first event that would not have happened as it did."""
    happened: str
    would_have: str


def parting(
    real: Sequence[ev.Event], other: Sequence[ev.Event], rules: Ruleset, other_rules: Ruleset
) -> Parting | None:
    ours, theirs = ([*filter(_tells, each)] for each in (real, other))
    for was, would in zip_longest(ours, theirs):
        if was != would and (not was or not would or _bare(was) != _bare(would)):
            happened = describe(was, rules) if was else "The round ends."
            would_have = describe(would, other_rules) if would else "The round ends."
            return Parting((was or real[-1]).seq, happened, would_have)
    return None


def _tells(event: ev.Event) -> bool:
    """What an order does tells more than its start, or than what a table's recorder learns."""
    if isinstance(event, ev.BidsShown):
        return not event.so_far
    return not isinstance(event, ev.OrderBegun) and not event.rule.startswith("table.")


def _bare(event: ev.Event) -> ev.Event:
    return replace(event, **{name: 0 for name in _PLACE_IN_THE_RECORD if hasattr(event, name)})


def touched_by(run: Run, real: Sequence[ev.Event], rules: Ruleset) -> set[str]:
    """The powers, areas and resources whose fate may rest on a fresh die.

    They are those of each action with such a die, and of each later action that concerns any of
    them, in this playing or in the real one. So this errs towards naming too many.
    """
    if not (fresh := run.fresh):
        return set()
    names = _spreading(run.events, {event.seq for event in fresh}, set(), rules)
    later = [event for event in real if event.stage >= fresh[0].stage]
    return _spreading(later, set(), names, rules)


def _spreading(
    events: Sequence[ev.Event], actions: set[int], names: set[str], rules: Ruleset
) -> set[str]:
    by_seq, stages = {event.seq: event for event in events}, set[int]()
    for event in events:
        concerns = _concerns(event, rules)
        if not (actions & {event.seq, event.cause} or names & concerns or event.stage in stages):
            continue
        if isinstance(event, ev.DiceRolled) and event.purpose == ORDER_OF_PLAY:
            stages.add(event.stage)
        cause = by_seq.get(event.cause)
        if cause and not cause.has(ev.Trait.BROAD_CAUSE):
            actions.add(cause.seq)
        if not event.has(ev.Trait.BROAD_CAUSE):
            actions.add(event.seq)
        names |= concerns
    return names


def _concerns(event: ev.Event, rules: Ruleset) -> set[str]:
    if not event.transfers and event.has(ev.Trait.CHORE | ev.Trait.BOOKKEEPING):
        return set()
    if isinstance(event, ev.DiceRolled):
        return set()
    traded = {event.resource} if isinstance(event, ev.MarketTrade) else set()
    return powers_in(event) | areas_in(event, rules) | traded
