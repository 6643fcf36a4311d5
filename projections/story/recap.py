"""A game in about ten sentences, for a player to paste into the group's chat."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ledger.game import events as ev
from ledger.game.ruleset import money
from ledger.game.state import REFEREE, State
from ledger.util.phrases import counted, listed
from projections.story.actions import fate
from projections.story.chances import percent
from projections.story.debts import debts_told
from projections.story.model import Story
from projections.text.sentences.words import printable

_MOMENTS_TOLD = 3
_GAINS = {
    "companies": "its companies",
    "market": "timing the market",
    "arms_trade": "the arms trade",
    "trades": "deals with rivals",
    "war": "war (net of losses)",
    "agents": "the agents that it kept",
    "rulings": "the game master's rulings",
}
_EDGES = _GAINS | {
    "start": "a better start",
    "companies": "richer companies",
    "market": "better timing at the market",
    "war": "more won or less lost in war",
    "windfalls": "less lost to the windfall limit",
    "operations": "a smaller bill for fuel and munitions",
    "building": "a smaller bill for arms",
    "upkeep": "lower upkeep",
    "fortuna": "a kinder Fortuna",
}


def recap(story: Story, view: State, events: Sequence[ev.Event]) -> list[str]:
    sentences = [
        *_headline(story, view),
        *_lead(story),
        *_comeback(story, view),
        *_moments(story),
        *(betrayal.text for betrayal in story.betrayals[:1]),
        *_war(story, view, events),
        *_income(story, view),
        *_gap(story, view),
        *debts_told(view),
        *_luck(story, view),
        *_standings(story, view),
    ]
    return [printable(sentence) for sentence in sentences]


def _headline(story: Story, view: State) -> Iterator[str]:
    ending, turn, game = view.public.ending, view.public.turn, f'"{story.game}"'
    if ending is None:
        limit = f" of {view.terms.turn_limit}" if view.terms.turn_limit else ""
        yield f"{game} is in turn {turn}{limit}." if turn else f"{game} is being set up."
        if story.chances:
            last = story.chances[-1]
            ranked = sorted(last.powers.items(), key=lambda pair: -pair[1])[:3]
            each = listed(f"{story.names[power]} {percent(p)}" for power, p in ranked if p)
            yield f"After turn {last.turn}, the best chances of winning are {each}."
        return
    winners = listed(story.names[power] for power in ending.winners)
    if not ending.winners:
        yield f"Nobody won {game}: it ended in {ending.how} in turn {turn}."
    elif len(ending.winners) > 1:
        yield f"{winners} shared the win in {game}, level after {counted(turn, 'turn')}."
    elif ending.how == "conquest" or story.gap is None:
        yield f"{winners} won {game} in turn {turn}, as the last power standing."
    else:
        gap, second = story.gap, story.names[story.gap.second]
        how = "at Détente" if ending.how == "detente" else "when the game master called time"
        is_close = gap.total * 20 < story.worth[gap.first].total
        margin = f"{'just ' * is_close}{money(gap.total)} ahead of" if gap.total else "tied with"
        tie = "" if gap.total else " but holding more territories"
        yield f"{winners} won {game} {how} after {counted(turn, 'turn')}, {margin} {second}{tie}."


def _lead(story: Story) -> Iterator[str]:
    if not story.lead_changes or not story.gap:
        return
    last, count = story.lead_changes[-1], len(story.lead_changes)
    name, is_kept = story.names[last.power], story.finished and last.power == story.gap.first
    if count == 1:
        yield f"{name} took the lead in turn {last.turn}{', and never gave it up' * is_kept}."
    else:
        took = "took it for good" if is_kept else "last took it"
        often = "twice" if count == 2 else f"{count} times"
        yield f"The lead changed hands {often}, and {name} {took} in turn {last.turn}."


def _comeback(story: Story, view: State) -> Iterator[str]:
    ending = view.public.ending
    if not ending or len(ending.winners) != 1 or len(story.chances) < 2:
        return
    [winner], earlier = ending.winners, story.chances[:-1]
    chance, when, rival = max(
        (p, each.turn, power)
        for each in earlier
        for power, p in each.powers.items()
        if power != winner
    )
    own = next(each.powers[winner] for each in earlier if each.turn == when)
    if chance > own:
        yield (
            f"After turn {when} the odds were on {story.names[rival]}, at {percent(chance)} "
            f"against {percent(own)} for {story.names[winner]}."
        )
    else:
        behind = [e.turn for e in earlier if e.powers[winner] < max(e.powers.values())]
        since = max(behind) + 1 if behind else earlier[0].turn
        yield f"{story.names[winner]} was the favourite from turn {since} on."


def _moments(story: Story) -> Iterator[str]:
    ranked = sorted(story.turning_points, key=lambda moment: -moment.swing)
    moves = (abs(b.powers[p] - a.powers[p]) for a, b in pairwise(story.chart) for p in a.powers)
    greatest = max(moves, default=0)
    for moment in sorted(ranked[:_MOMENTS_TOLD], key=lambda moment: moment.seq):
        if moment is not ranked[0] or moment.swing < greatest - 1e-6:
            yield moment.text
            continue
        yield (
            f"The biggest swing came in turn {moment.turn}, when {moment.summary} "
            f"({story.names[moment.power]}'s chance over that turn: "
            f"{percent(moment.before)} to {percent(moment.after)})."
        )


def _war(story: Story, view: State, events: Sequence[ev.Event]) -> Iterator[str]:
    battles = sum(isinstance(event, ev.BattleFought) for event in events)
    blasts = sum(isinstance(e, ev.Detonation) for e in events)
    tally = [counted(n, noun) for n, noun in ((battles, "battle"), (blasts, "missile strike")) if n]
    fallen = [
        f"{story.names[event.power]} ({fate(view.rules, event)})"
        for event in events
        if isinstance(event, ev.PowerEliminated)
    ]
    if tally or fallen:
        saw = f"The world {'saw' if story.finished else 'has seen'}"
        yield f"{saw} {listed(tally + [f'the fall of {listed(fallen)}'] * bool(fallen))}."
    elif story.finished:
        yield "Not one battle was fought."


def _netted(sources: Mapping[str, int]) -> list[tuple[str, int]]:
    """The largest first. Ground that is won and lost again decides nothing, so the two cancel."""
    net = dict(sources)
    net["war"] = net.pop("conquest") + net.pop("losses")
    return sorted(net.items(), key=lambda pair: -pair[1])


def _income(story: Story, view: State) -> Iterator[str]:
    if not story.worth:
        return
    power, worth = next(iter(story.worth.items()))
    best = [(source, n) for source, n in _netted(worth.sources) if n > 0 and source in _GAINS][:2]
    if best and view.public.seats[power].playing:
        made = "made" if story.finished else "has made"
        parts = listed(f"{money(amount)} from {_GAINS[source]}" for source, amount in best)
        richest = ", the richest at the end," if story.finished and not story.gap else ""
        yield f"{story.names[power]}{richest} {made} {parts}."


def _gap(story: Story, view: State) -> Iterator[str]:
    gap = story.gap
    if not gap or gap.total <= 0 or not view.public.seats[gap.second].playing:
        return
    ranked, second = _netted(gap.sources), story.names[gap.second]
    edges = listed(f"{_EDGES[source]} (+{money(n)})" for source, n in ranked[:2] if n > 0)
    source, amount = ranked[-1]
    despite = f", though {second} made up {money(-amount)} through {_EDGES[source]}"
    put = "put" if story.finished else "puts"
    yield f"What {put} {story.names[gap.first]} ahead of {second}: {edges}{despite * (amount < 0)}."


def _luck(story: Story, view: State) -> Iterator[str]:
    totals, names, gap = story.luck_totals, story.names, story.gap
    best, worst = max(totals, key=totals.__getitem__), min(totals, key=totals.__getitem__)
    if totals[best] == totals[worst]:
        return
    rolls = "dice and cards" if story.viewer == REFEREE else "dice and cards in this view"
    told = (
        f"The {rolls} were kindest to {names[best]} ({signed_money(totals[best])}) "
        f"and least kind to {names[worst]} ({signed_money(totals[worst])})"
    )
    ending = view.public.ending
    if gap and ending and ending.winners == (gap.first,) and ending.how != "conquest":
        edge, first, second = (
            totals[gap.first] - totals[gap.second],
            names[gap.first],
            names[gap.second],
        )
        if edge <= 0:
            told += f", and {first} won with worse luck than {second}"
        elif edge < gap.total:
            told += f", but luck alone cannot explain {first}'s margin"
        else:
            told += f", and {first}'s luck over {second} was bigger than its margin"
    yield f"{told}."


def _standings(story: Story, view: State) -> Iterator[str]:
    ending = view.public.ending
    if ending and ending.winners and ending.how != "conquest":
        playing = view.playing()
        scores = [
            f"{story.names[power]} {money(worth.total) if power in playing else 'out'}"
            for power, worth in story.worth.items()
        ]
        yield f"Final scores: {', '.join(scores)}."


def signed_money(amount: int) -> str:
    return "+" * (amount > 0) + money(amount)
