"""The first thing that a line lacks or gets wrong, put so that a person can supply it."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.ruleset import GAS_SUITS, SECRETS
from ledger.game.state import REFEREE, State
from ledger.orders.forms import DECISIONS
from ledger.orders.transcripts.script import Need, Script

Problem = tuple[int, Need | str]


def first_problem(state: State, script: Script, events: Sequence[ev.Event]) -> Problem | None:
    """With the last event before it. Dice that are rolled together are lacked together."""
    problems = sorted([*script.problems, *_lapses(state, events)], key=lambda found: found[0])
    if not problems:
        return None
    seq, first = problems[0]
    if isinstance(first, str):
        return seq, first
    for later, (at, need) in enumerate(problems[1:] if first.throws else (), 1):
        if at != seq + later or isinstance(need, str) or not need.throws:
            break
        first = replace(first, throws=first.throws + need.throws)
    return seq, _with_options(state, first) if first.decision else first


def _lapses(state: State, events: Sequence[ev.Event]) -> Iterator[Problem]:
    lapses = [event for event in events if isinstance(event, ev.OrderLapsed)]
    # Of a deal's two sides, the one that cannot deliver has the real reason.
    for event in [each for each in lapses if each.rule != "market.no-deal"] or lapses:
        yield event.seq, f"{state.rules.name(event.power)} cannot {event.text}: {event.reason}."


def _with_options(state: State, need: Need) -> Need:
    rules, roster = state.rules, state.public.officers.items()
    names: dict[str, list[str]] = {
        "OFFICER": [n for n, o in roster if o.power == need.power and o.status == "active"],
        "KIND": [
            k for k, unit in rules.units.items() if rules.in_play(k) and unit.branch != "site"
        ],
        "CARD": [name for name, card in rules.cards.items() if card.suit in GAS_SUITS],
        "SECRET": list(SECRETS),
        "POWER": state.rivals(need.power),
    }
    options: list[str] = []
    forms: list[str] = []
    for form in DECISIONS[need.decision]:
        required = form.partition("[")[0].strip()
        if required.islower():
            options.append(required)
        elif required in names:
            options += names[required]
        else:
            forms.append(form)
    return replace(need, options=tuple(options), forms=tuple(forms))


def as_error(need: Need) -> str:
    """For a transcript, which cannot be asked."""
    if need.throws and need.throws[0].purpose.startswith(("the warlord of", "the pirate of")):
        return (
            f"The set-up lacks the dice for {need.throws[0].purpose}. Write them by area, as in"
            " 'setup; dice India 4, Iran 2', and end with '; roll' to have the rest rolled."
        )
    if need.throws:
        throw = need.throws[0]
        example = " ".join([throw.roller, *"N" * throw.count])
        may_resist = throw.roller != REFEREE and throw.purpose.startswith("the defense of")
        other = f", or '; {throw.roller} defend resist' if it paid no set" * may_resist
        return f"Too few dice: {need.prompt}. Add '; dice {example}'{other}."
    example = (*need.forms, *need.options)[0]
    return f"{need.prompt} Add it to the line, as in '; {need.clause} {example}'."
