"""What would have happened: one sentence, where the two part, and every difference."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.rounds import stages_of_round
from ledger.engine.whatif.spread import Spread, facts_of
from ledger.game import events as ev
from ledger.game.board import RESOURCES
from ledger.game.rulebook import changed_settings
from ledger.game.ruleset import Ruleset
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.rules.turn import ALL_STAGES
from ledger.service.whatif.questions import stages_named
from ledger.service.whatif.replays import WhatIf
from ledger.util.errors import LedgerError
from ledger.util.forms import capitalised
from ledger.util.phrases import counted, listed
from projections.spelling import proper
from projections.text.diff import Change, Path, change_grids, changes_between
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph
from projections.text.sentences.words import Words, rolled
from projections.whatif.outcomes import SpreadView, of_many, of_one, spread_grids, spread_view
from projections.whatif.parting import Parting, parting, touched_by

COLUMNS = ("It was", "It would be")
_MOST_NAMED = 6
_NO_DIFFERENCE = "It would have made no difference"


class Verdict(Struct, kw_only=True):
    game: str
    turn: int
    stages: tuple[int, ...]
    """Those that are played again, if the game stops between stages."""
    asked: list[str]
    verdict: str
    parting: Parting | None
    changes: list[Change]
    """From what happened to what would have. Of several runs, these are the first's."""
    fresh_dice: list[str]
    """The rolls and draws that never happened."""
    rests_on_fresh_dice: list[Path]
    spread: SpreadView | None
    notes: list[str]
    fork: str = ""
    attached: int = 0


def verdict_of(found: WhatIf, viewer: str = REFEREE) -> Verdict:
    """For the `public`, nothing in it comes from a secret event or a private account."""
    recorded, run, rules = found.recorded, found.run, found.actual.rules
    actual, other, words = found.actual.view(viewer), run.state.view(viewer), Words(rules)
    real, events, fresh = (
        [event for event in each if event.visible_to(viewer)]
        for each in (recorded.play, run.events, run.fresh)
    )
    changes = differences(actual, other)
    spread = found.spread or Spread(facts_of(actual))
    if not spread.runs:
        spread.add(facts_of(other))
    shares = [s for s in spread.shares() if viewer == REFEREE or not s.topic.is_secret]
    ranges = [r for r in spread.ranges() if viewer == REFEREE or not r.topic.is_secret]
    touched = touched_by(run, recorded.play, rules) if fresh else set()
    if found.spread:
        sentence = of_many(spread.runs, shares, ranges, words, "what happened")
        scope = "to anything that is public" if viewer == PUBLIC else "that matters"
        sentence = sentence or f"{_NO_DIFFERENCE} {scope}, on average over {spread.runs:,} runs."
    else:
        told = of_one(shares, ranges, words)
        sentence = _sentence(told, viewer, differs=bool(changes), is_fresh=bool(fresh))
    ending = actual.public.ending
    if (
        ending
        and ending.winners
        and (shares or ranges)
        and all(s.topic.kind != "winner" for s in shares)
    ):
        sentence = f"{sentence[:-1]}; {words.names(ending.winners)} would still have won."
    start = recorded.start
    stages = stages_of_round(start.terms, start.public.round.first_stage)
    return Verdict(
        game=found.game,
        turn=start.public.turn,
        stages=stages * (start.terms.pace == "stage"),
        asked=list(_asked(found, viewer, words)),
        verdict=sentence,
        parting=parting(real, events, rules, other.rules),
        changes=changes,
        fresh_dice=list(dict.fromkeys(_never_happened(event, words) for event in fresh)),
        rests_on_fresh_dice=[c.path for c in changes if _may_rest_on(c, touched, rules)],
        spread=spread_view(spread.runs, shares, ranges, words) if found.spread else None,
        notes=list(_notes(found, words)) if viewer == REFEREE else [],
    )


def differences(actual: State, other: State) -> list[Change]:
    """A changed rule, or a packet where there was none, is the question and not its answer."""
    found = changes_between(actual, other)
    return [each for each in found if each.path[0] != "rules" and each.path[-1] != "misses"]


def _sentence(told: str, viewer: str, *, differs: bool, is_fresh: bool) -> str:
    luck = "on one throw of fresh dice" * is_fresh
    if told:
        return capitalised(f"{luck}, {told}.".lstrip(", "))
    scope = " to anything that is public" * (viewer == PUBLIC)
    what = "It would have changed only details" if differs else _NO_DIFFERENCE + scope
    return f"{what}, {luck}".rstrip(", ") + "."


def _may_rest_on(change: Change, touched: set[str], rules: Ruleset) -> bool:
    section, *keys = change.path
    if not touched or not keys:
        return bool(touched)
    companies = rules.board.companies
    subject = companies[keys[0]].area if keys[0] in companies else keys[0]
    is_named = subject in rules.board.areas or subject in rules.powers or section == "market"
    # A price moves the worth of everyone who holds that resource.
    is_valued = keys[-1] == "detente" and not touched.isdisjoint(RESOURCES)
    return subject in touched or is_valued or not is_named


def _never_happened(event: ev.Event, words: Words) -> str:
    if isinstance(event, ev.CardDrawn):
        return f"{words.name(event.drawer)}'s draw from the {event.deck} deck"
    assert isinstance(event, ev.DiceRolled)
    return f"{words.name(event.roller)}'s {rolled(event.dice)} for {proper(event.purpose)}"


def _asked(found: WhatIf, viewer: str, words: Words) -> Iterator[str]:
    changes, recorded = found.changes, found.recorded
    for power, draft in changes.packets.items():
        if draft.lines is not None or viewer != REFEREE:
            yield f"{words.name(power)} files other orders"
        for reply in draft.replies if viewer == REFEREE else ():
            yield f"{words.name(power)} has {reply.answer} e{reply.deal}"
    for question in recorded.questions():
        if question.seq in changes.answers:
            yield f"{words.name(question.power)} gives another answer to e{question.seq}"
    for power in dict.fromkeys(changes.goes_first.values()):
        stages = [str(stage) for stage, first in changes.goes_first.items() if first == power]
        where = f" in Stage {listed(stages)}" * (len(stages) < len(ALL_STAGES))
        yield f"{words.name(power)} goes first{where}"
    for roll in recorded.rolls():
        if (dice := changes.dice.get(roll.seq)) is None:
            continue
        if dice and roll.visible_to(viewer):
            what = f"{words.name(roll.roller)} rolls {rolled(dice)} for {proper(roll.purpose)}"
            yield f"{what}, not {rolled(roll.dice)} (e{roll.seq})"
        else:
            yield f"e{roll.seq} is rolled {'otherwise' if dice else 'afresh'}"
    if changes.rules:
        for setting, earlier in changed_settings(recorded.start.rules, changes.rules):
            yield f"{setting}, not {earlier}"


def _notes(found: WhatIf, words: Words) -> Iterator[str]:
    asked = (f"{words.name(each.power)}'s choice of `{each.kind}`" for each in found.run.defaulted)
    if defaulted := list(dict.fromkeys(asked)):
        yield f"The default is taken for {listed(defaulted)}, which the game never asked for."
    changed = {*found.changes.dice, *found.changes.answers}
    if idle := [f"e{seq}" for seq in found.run.unused if seq in changed]:
        yield f"The change to {listed(idle)} has no effect, since the round no longer comes to it."
    start = found.recorded.start
    for power, draft in found.changes.packets.items():
        answered = {reply.deal for reply in draft.replies}
        for deal in start.deals(power):
            is_accepted = deal.status == "offered" and deal.is_binding and deal.partner == power
            if is_accepted and deal.seq not in answered:
                yield (
                    f"{words.name(power)} had accepted e{deal.seq}, which is no part of a packet."
                    f" To undo that, write `decline e{deal.seq}`."
                )
    if found.recorded.open_question:
        yield "The round has not been played to its end, so this goes only as far as it has got."
    if found.runs > 1 and not found.spread:
        yield f"No fresh die is needed, so all {found.runs:,} runs come out alike."


def verdict_blocks(found: Verdict, rules: Ruleset, kept: str = "") -> list[Block]:
    """`kept` says what was stored."""
    blocks: list[Block] = [paragraph(found.verdict)]
    if found.spread:
        blocks += spread_grids(found.spread, COLUMNS[0])
    if split := found.parting:
        rows = [["What happened", split.happened], ["What would have", split.would_have]]
        run = "In the first run, they" if found.spread else "They"
        blocks.append(Grid(f"{run} part at e{split.seq}", ["", ""], rows))
    grids = change_grids(found.changes, rules, COLUMNS)
    grids = of_first_run(grids) if found.spread else grids
    for change, row in zip(found.changes, (row for g in grids for row in g.rows), strict=True):
        row[0] += " *" * (change.path in found.rests_on_fresh_dice)
    asked = listed(found.asked, "nothing is changed")
    part = f", in {stages_named(found.stages)} alone," if found.stages else ""
    played = f"Turn {found.turn}{part}" if found.turn else "The set-up"
    return [
        *blocks,
        *grids,
        paragraph(*_fresh_note(found)),
        paragraph(f"{played} is played again, where {asked}.", *found.notes, kept),
    ]


def of_first_run(grids: list[Grid]) -> list[Grid]:
    return [replace(grid, title=f"{grid.title}, in the first run") for grid in grids]


def _fresh_note(found: Verdict) -> Iterator[str]:
    if fresh := found.fresh_dice:
        more = [f"{len(fresh) - _MOST_NAMED} more"] * (len(fresh) > _MOST_NAMED)
        yield f"Fresh dice stand in for what never happened: {listed(fresh[:_MOST_NAMED] + more)}."
        if marked := len(found.rests_on_fresh_dice):
            yield f"The {counted(marked, 'result')} marked * may rest on them."


def attachment(found: WhatIf) -> ev.WhatIfAttached:
    """The verdict as everyone may read it."""
    verdict = verdict_of(found, REFEREE if found.is_over else PUBLIC)
    position = found.run.state.public
    if position.ending and not found.is_over:
        # The scores of an ending come from every power's secrets.
        if position.ending.how == "detente":
            raise LedgerError(
                "It would have ended by Détente, and naming the winner would show who is richest."
                " It can be attached once the game is over."
            )
        position = replace(position, ending=replace(position.ending, worth={}))
    runs, asked = found.spread.runs if found.spread else 1, tuple(verdict.asked)
    return ev.WhatIfAttached(0, found.recorded.last, asked, verdict.verdict, position, runs)
