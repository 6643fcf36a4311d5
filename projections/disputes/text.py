"""A dispute's record as text, for the terminal and for mail."""

from collections.abc import Iterable

from ledger.game.ruleset import Ruleset
from ledger.util.phrases import counted, listed
from projections.disputes.record import Ballot, DisputeRecord, Evidence, Throw
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph
from projections.text.why.chains import Link

_VOTES = {True: "agrees", False: "objects", None: "has not voted"}


def record_blocks(record: DisputeRecord, rules: Ruleset) -> list[Block]:
    answers = [
        [f"e{ruling.seq}", " ".join(["(Void.)"] * ruling.is_void + [ruling.text, *ruling.effects])]
        for ruling in record.rulings
    ]
    return [
        paragraph(f'e{record.seq}: {record.title}: "{record.complaint}"'),
        paragraph(*record.notes),
        *evidence_blocks(record),
        Grid(
            "What would have happened", ["", ""], [[f"e{n}", text] for n, text in record.verdicts]
        ),
        Grid(
            "The votes", ["", ""], [[f"e{each.seq}", _ballot(each, rules)] for each in record.votes]
        ),
        Grid("The answer", ["", ""], answers),
        "" if record.answer else "It has no answer yet.",
    ]


def evidence_blocks(record: DisputeRecord) -> list[Block]:
    if not (evidence := record.evidence):
        return [f"e{record.event} is a secret that this view does not include."]
    return [
        paragraph(f"It is about {evidence.title}.", *evidence.notes),
        _events("The order", evidence.order),
        _events("The dice", evidence.dice),
        _events("The arithmetic", evidence.arithmetic),
        *_rules(evidence),
    ]


def _events(title: str, links: Iterable[Link | Throw]) -> Grid:
    return Grid(title, ["", ""], [[f"e{link.seq}", link.text] for link in links])


def _rules(evidence: Evidence) -> list[Block]:
    """Only the disputed event's own is quoted."""
    if not evidence.rules:
        return []
    (own, *others), count = evidence.rules, len(evidence.settings)
    note = paragraph(
        own.place and f'Source: the manual, under "{own.place}". {own.source}',
        f"Also applied: {listed(rule.name for rule in others)}." if others else "",
        f"This game differs from the manual in {counted(count, 'setting')}." if count else "",
    )
    return ["\n".join([f"The rule: {own.name}", *map(paragraph, own.text)]), note]


def _ballot(ballot: Ballot, rules: Ruleset) -> str:
    votes = ", ".join(f"{rules.name(power)} {_VOTES[vote]}" for power, vote in ballot.votes.items())
    return f"To {ballot.action}: {ballot.outcome}. {votes or 'Nobody has a vote'}."
