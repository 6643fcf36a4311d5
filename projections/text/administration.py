"""Text for receipts, a game's status and the list of games."""

from collections.abc import Iterable, Sequence

from ledger.engine.preview import StagePreview
from ledger.engine.receipts import Receipt, Remark
from ledger.engine.status import BeaconWait, Status
from ledger.game.ruleset import STAGE_NAMES, Ruleset, money
from ledger.game.state import PUBLIC, REFEREE, Proposal
from ledger.service.office.deliveries import Failure
from ledger.service.office.notice_targets import ListedTarget
from ledger.service.office.outbox import Queued
from ledger.util.deadlines import spell_deadline, spell_instant
from projections.panels.absences import choices_line, terms_of
from projections.panels.notices import health
from projections.panels.result import result
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph
from projections.text.terms import rules_line


def receipt_blocks(receipt: Receipt, rules: Ruleset) -> list[Block]:
    whose = f"{rules.name(receipt.power)}, " if receipt.power else ""
    subject = f"{whose}{receipt.game}" + (f", turn {receipt.turn}" if receipt.turn else "")
    if not receipt.accepted:
        return [
            f"Refused: {subject}. Nothing was filed, and any earlier packet stands.",
            _remarks(receipt.errors),
        ]
    orders = [
        [
            str(line),
            f"(turn {turn}) " * (turn != receipt.turn)
            + text
            + f"  # order {receipt.tested.get(line)}" * (line in receipt.tested),
        ]
        for (line, turn), text in zip(receipt.lines, receipt.orders, strict=True)
    ]
    has_ranges = any(map(_cash_range, receipt.preview))
    stages = [
        [
            f"{row.stage} {STAGE_NAMES[row.stage]}{' (dropped)' if row.dropped else ''}",
            money(row.cash),
            *[_cash_range(row)] * has_ranges,
            str(row.grain),
            str(row.oil),
            str(row.minerals),
        ]
        for row in receipt.preview
    ]
    standing = [[kind, value] for kind, value in sorted(receipt.standing.items())]
    return [
        f"Filed: {subject}." if receipt.filed else f"Checked, and not filed: {subject}.",
        Grid("Dropped from your earlier packet", [""], [[text] for text in receipt.dropped]),
        Grid("Your orders, as they were read", ["Line", "Order"], orders, "r"),
        f"Warnings\n{_remarks(receipt.warnings)}" if receipt.warnings else "",
        Grid("Your offers", ["Line", ""], [[str(o.line), o.note] for o in receipt.offers], "r"),
        "\n".join([*receipt.replies * receipt.filed, *receipt.due]),
        Grid(
            "What they should bring or cost",
            ["Line", "Estimate"],
            [[str(e.line), e.text] for e in receipt.estimates],
            "r",
        ),
        Grid(
            "Preview",
            ["After stage", "Cash", *["Range"] * has_ranges, "Grain", "Oil", "Minerals"],
            stages,
            "lrrrr" + "r" * has_ranges,
            receipt.assumes,
        ),
        Grid("Standing orders in force", ["", ""], standing),
        f"Commitment {receipt.commitment}\nSalt       {receipt.salt}" if receipt.commitment else "",
        f"Keep this checkpoint:\n\n{receipt.checkpoint}"
        if receipt.filed and receipt.checkpoint
        else "",
    ]


def _cash_range(row: StagePreview) -> str:
    return f"{money(row.cash_low)} to {money(row.cash_high)}" * (row.cash_low != row.cash_high)


def _remarks(remarks: Iterable[Remark]) -> str:
    return "\n".join(f"Line {r.line}: {r.message}" if r.line else r.message for r in remarks)


def _names(powers: Iterable[str], rules: Ruleset) -> str:
    return ", ".join(map(rules.name, powers))


def _deadline(status: Status) -> str:
    if status.paused:
        return "paused"
    return spell_deadline(status.deadline, status.zone) if status.deadline else ""


def _filed_ahead(status: Status, rules: Ruleset) -> str:
    rule = " (the round resolves early only if they file again)"
    return _names(status.filed_ahead, rules) + rule if status.filed_ahead else ""


def _beacon_wait(wait: BeaconWait, zone: str) -> str:
    when = "which is in" if wait.fetched else f"due {spell_instant(wait.due_at, zone)}"
    return f"round {wait.round} of the beacon, {when}"


def _proposal(proposal: Proposal, rules: Ruleset, zone: str) -> str:
    votes = {True: "agrees", False: "objects", None: "has not voted"}
    voters = (f"{rules.name(p)} {votes[proposal.votes.get(p)]}" for p in proposal.voters)
    told = f"{proposal.action}: {', '.join(voters)}"
    if proposal.until:
        return f"{told}. With no objection it is carried on {spell_deadline(proposal.until, zone)}"
    is_silent = proposal.silent and proposal.silent not in proposal.votes
    return f"{told}. {rules.name(proposal.silent)} is not waited for" if is_silent else told


def status_blocks(status: Status, rules: Ruleset, *, with_commands: bool = True) -> list[Block]:
    """`with_commands` adds those that only the game master can run."""
    if status.ending:
        ending = result(status.ending, rules).sentence
        votes = [[f"e{p.seq}", _proposal(p, rules, status.zone)] for p in status.proposals]
        over = paragraph(f"{status.game} is over, after turn {status.turn}. {ending}")
        return [over, Grid("Proposals", ["", ""], votes)] if votes else [over]
    stage = f"Stage {status.stage}, {STAGE_NAMES[status.stage]}"
    place = f"turn {status.turn} of {status.turn_limit}" if status.turn else "the set-up"
    if status.pace == "action":
        place += f", {'in' if status.stage_is_open else 'before'} {stage}" * bool(status.turn)
        rows = [["Waiting for", "the table's next line"]]
        rows += [["Next", f"supremacy record {status.game}"]] * with_commands
        return [Grid(f"{status.game}: {place}", ["", ""], rows)]
    until = (
        status.held_until
        and f", until a ruling or {spell_deadline(status.held_until, status.zone)}"
    )
    holders = [f"a dispute{until}" if who == REFEREE else rules.name(who) for who in status.holding]
    question = status.question
    what = "an answer" if status.asked else "orders"
    lines = {
        "Waiting for": f"{what} from {_names(status.waiting_for, rules)}"
        if status.waiting_for
        else "nobody",
        "Filed": _names(status.filed, rules),
        "Filed ahead": _filed_ahead(status, rules),
        "Absent": _names(status.absent, rules),
        "Held by": ", ".join(holders),
        "Deadline": _deadline(status) or "none",
        "Because": status.deadline_moved,
    }
    if status.beacon and not status.rerun:
        lines["Waiting for"] = _beacon_wait(status.beacon, status.zone)
        lines["Deadline"] = "past: the packets are locked" if status.turn else ""
        lines["Relay"] = status.beacon.problem
    if status.host:
        sight = "has unsealed the game" if status.unsealed else "sees only that power's view"
        lines["Host"] = f"plays {rules.name(status.host)}, and {sight}"
    for proposal in status.proposals:
        lines[f"Proposal e{proposal.seq}"] = _proposal(proposal, rules, status.zone)
    if question:
        few = question.options if len(question.options) <= 12 else ()
        lines["Question"] = question.prompt
        lines["Reply with"] = f"answer e{question.seq} VALUE"
        lines["Values"] = "; ".join(few)
        if question.kind == "dice":
            lines["Values"] = "each die from 1 to 6, with spaces between"
        if with_commands and question.power == REFEREE:
            lines["File with"] = f"supremacy orders {status.game} - --power referee"
    if status.rerun:
        lines["Rewound"] = "to be run again with the same packets and dice; it takes no new ones"
    if with_commands and (status.all_filed or status.rerun or status.beacon):
        lines["Next"] = f"supremacy advance {status.game}"
    title = f"{status.game}: {place}"
    if status.turn:
        title += f", {'stopped in' if status.asked else 'before'} {stage}"
    rows = [[label, text] for label, text in lines.items() if text]
    return [Grid(title, ["", ""], [*rows, *_absence_rows(status, rules, with_commands)])]


def choices_command(game: str, power: str) -> str:
    return f"supremacy away {game} DATE --power {power} [--bot | --friend NAME]"


def _absence_rows(status: Status, rules: Ruleset, with_commands: bool) -> Iterable[list[str]]:
    for power, away in status.away.items():
        yield ["Away", f"{rules.name(power)}, {terms_of(away, status.zone)}"]
    for power in status.silent if with_commands else ():
        if power != status.host:
            yield ["Silent", choices_line(rules.name(power))]
            yield ["Choose with", choices_command(status.game, power)]


def outbox_grid(unsent: Sequence[Queued]) -> Grid:
    rows = [[mail.recipient, mail.subject, str(mail.attempts), mail.error] for mail in unsent]
    return Grid("Mail that waits to be sent", ["To", "Subject", "Tries", "Last error"], rows, "llr")


def unreachable_grid(failures: Sequence[Failure]) -> Grid:
    rows = [[failure.power, failure.recipient, failure.reason] for failure in failures]
    return Grid("Mail does not reach", ["Power", "Address", "Why"], rows)


def notices_grid(title: str, targets: Sequence[ListedTarget]) -> Grid:
    whose = {PUBLIC: "the group", "": "the person"}
    rows = [
        [each.id, whose.get(each.role, each.role), each.label, health(each)] for each in targets
    ]
    return Grid(title, ["Id", "For", "URL", "State"], rows)


def advance_blocks(before: Status, after: Status, rules: Ruleset) -> list[Block]:
    if after.beacon or after.proposals:  # A round that has just opened has neither.
        locked = "Locked the packets. The round is played once the beacon's value is in."
        proposed = "Proposed to close the round. That needs the other players' votes."
        return [locked if after.beacon else proposed, *status_blocks(after, rules)]
    story = f"supremacy log {after.game} --from e{min(before.events + 1, after.events)}"
    return [f"Resolved the round. Read it with: {story}", *status_blocks(after, rules)]


def games_blocks(games: Sequence[Status], store: str) -> list[Block]:
    def progress(status: Status) -> str:
        if status.ending:
            now, first = (
                ", ".join(each.winners) or "no winner"
                for each in (status.ending, status.ending.as_played)
            )
            amended = f" (amended; as played: {first})" if status.ending.amendment else ""
            return f"over ({status.ending.how}): {now}{amended}"
        if status.pace == "action":
            return "recorded at a table"
        if status.rerun:
            return "rewound, to be run again"
        if status.beacon:
            return "waits for the beacon" + ", whose relay fails" * bool(status.beacon.problem)
        if status.waiting_for:
            return f"waits for {', '.join(status.waiting_for)}"
        if status.holding:
            holders = ("a dispute" if who == REFEREE else who for who in status.holding)
            return f"held by {', '.join(holders)}"
        if status.filed_ahead:
            return f"filed ahead by {', '.join(status.filed_ahead)}"
        return "all are in" if status.filed else "nobody has filed"

    rows = [
        [
            s.game,
            str(len(s.players)),
            f"{s.turn}/{s.turn_limit}",
            f"{s.events:,}",
            progress(s),
            _deadline(s),
        ]
        for s in games
    ]
    headings = ["Game", "Powers", "Turn", "Events", "State", "Deadline"]
    empty = f"No games yet in {store}. Try `supremacy demo`."
    return [Grid("", headings, rows, "lrrr") if rows else empty]


def keys_blocks(status: Status, keys: dict[str, str], rules: Ruleset) -> list[Block]:
    rows = [
        [rules.name(power), f"orders {status.game} {power} turn {max(1, status.turn)} key {key}"]
        for power, key in keys.items()
    ]
    note = "Give each player their own line only. A packet starts with it, and closes with `end`."
    if status.host:
        note = (
            "Start your packets with it, and close them with `end`. The others get theirs by mail."
        )
    created = f"Created {status.game}, with {', '.join(rules.expansions) or 'no expansions'}."
    created += "\n" + rules_line(rules, f"supremacy rules {status.game} house")
    if status.pace == "action":
        return [created, *status_blocks(status, rules)]
    return [
        created,
        Grid("", ["Power", "Packet header"], rows, note=note),
        *status_blocks(status, rules),
    ]
