"""Lists what an audit proved, and what it could not check."""

from collections.abc import Iterator, Sequence

from ledger.audit.auditor import Auditor
from ledger.audit.checks.checkpoints import CheckpointVerifier
from ledger.audit.findings import Audit, Finding, one_line
from ledger.audit.replay import Replay
from ledger.crypto.beacon import is_quicknet
from ledger.game import events as ev
from ledger.rules import REVISION
from ledger.rules.revisions import KNOWN_REVISIONS
from ledger.util.deadlines import zone_of
from ledger.util.phrases import counted, listed

_MOST_LISTED = 8


def summarize(auditor: Auditor, finding: Finding | None) -> Audit:
    history, replay = auditor.history, auditor.replay
    audit = Audit(
        game=history.game,
        view=history.view,
        events=history.length,
        ok=False,
        verdict="failed",
        finding=finding,
    )
    if finding or not replay:
        return audit
    audit.not_verified = list(_not_verified(replay))
    audit.ok = not audit.not_verified
    audit.verdict = "passed" if audit.ok else "not verified"
    audit.finished = replay.procedure.phase == "over"
    audit.proved = list(_proved(replay, auditor.verifier))
    audit.not_checked = list(_not_checked(replay, auditor.verifier, history.length))
    audit.notes = list(_notes(replay, auditor.verifier))
    audit.warnings = list(_warnings(replay, auditor.verifier))
    return audit


def _not_verified(replay: Replay) -> Iterator[str]:
    for revision, closings in replay.closings.items():
        if revision not in KNOWN_REVISIONS:
            yield (
                f"Revision {revision} of the rules is stated for {_rounds(closings)}, and this"
                f" release knows only 1 to {REVISION}. Upgrade supremacy-ledger and audit again."
                " If the newest release does not know it either, the history is forged."
            )


def _proved(replay: Replay, verifier: CheckpointVerifier) -> Iterator[str]:
    counts, is_open = replay.counts, replay.secret is not None
    yield "The events form one unbroken chain, whose head the game's key has signed."
    if verifier.verified:
        latest = max(note.length for note in verifier.verified)
        kept = counted(len(verifier.verified), "kept checkpoint")
        yield f"Nothing up to e{latest} has been rewritten since it was signed ({kept})."
    yield f"Each round closed on the packets filed, and revealed its seed ({counts['rounds']:,})."
    if whole := max(0, counts["packets"] - len(replay.unproved)):
        packets = f"{whole:,}"
        yield f"Each packet in view matches its commitment, and is stored as written ({packets})."
    if honoured := len(replay.receipts.played - {each.commitment for each in replay.unproved}):
        yield f"The packet on a receipt that you gave was played ({honoured:,})."
    if values := replay.beacon.values:
        yield f"Each round's dice depend on a value that the beacon signed ({values:,})."
    if witnessed := len(replay.beacon.locks) - len(replay.beacon.unwitnessed(verifier.arrivals)):
        locks = counted(witnessed, "round")
        yield f"Your mail shows the packets of {locks} locked before the beacon's value existed."
    if replay.created.terms.host:
        carried = f"{replay.proposals.carried:,}"
        yield f"The other players agreed to each ruling, rewind and forced round ({carried})."
    if counts["public"]:
        yield f"Each public die follows from its seed, and none is skipped ({counts['public']:,})."
    if counts["hidden"]:
        yield f"Each hidden die follows from the game's secret ({counts['hidden']:,})."
    accounts = "The books" if is_open else "The accounts in view"
    yield f"{accounts} balance, and none is overdrawn ({counted(counts['transfers'], 'transfer')})."
    if payments := replay.deals.payments:
        yield f"Each payment between powers in view is what its deal calls for ({payments:,})."
    events = "No event" if is_open else "No event in view"
    yield f"{events} changes the game between rounds without a public ruling."
    if counts["adjudicated"]:
        played = f"{counts['adjudicated']:,} of {counted(counts['rounds'], 'round')}"
        yield f"Played again from the orders, {played} came out the same, card draws included."


def _not_checked(replay: Replay, verifier: CheckpointVerifier, length: int) -> Iterator[str]:
    counts = replay.counts
    latest = max((note.length for note in verifier.verified), default=0)
    if not latest:
        yield (
            "Whether the game master has rewritten the history and signed it again."
            " Give a receipt or a report that you kept, with --checkpoint."
        )
    elif latest < length:
        yield f"Whether the events after e{latest} were rewritten: no kept checkpoint covers them."
    if locks := replay.beacon.unwitnessed(verifier.arrivals):
        yield (
            f"Whether the packets were locked before their value existed, at {_events(locks)}."
            " Give the notice of each, saved as a whole mail, with --checkpoint."
            " If none came in time, the game master could have seen those dice first."
        )
    if replay.secret is None:
        if counts["withheld"]:
            yield f"The contents of {counted(counts['withheld'], 'withheld event')}."
        yield "Hidden dice and card draws, until the game's end reveals its secret."
        yield "Whether the outcomes follow the rules. Audit again when the game is over."
    yield from _left_out(replay)
    if counts["table"]:
        yield f"Dice and cards that were entered from a real table ({counts['table']:,})."


def _left_out(replay: Replay) -> Iterator[str]:
    if replay.sight.is_over and (withheld := replay.counts["withheld"]):
        yield (
            f"The contents of {counted(withheld, 'event')} withheld as private press."
            " The replay shows that none changed the game's course."
        )
    for power in replay.created.terms.players:
        if unproved := [event for event in replay.unproved if event.power == power]:
            yield (
                f"Whether the orders played for {power} are those sealed at {_events(unproved)}:"
                f" private press is left out of their text. Audit the export for {power} to know."
            )


def _notes(replay: Replay, verifier: CheckpointVerifier) -> Iterator[str]:
    terms = replay.created.terms
    if terms.seeded:
        yield "This game's secrets come from a seed, so its dice and keys were knowable beforehand."
    if terms.parent:
        yield f"This game is a fork of {one_line(terms.parent)}, whose position is taken as given."
    elif replay.counts["position"]:
        yield "This game starts from a position that the game master wrote, taken as given."
    yield from _older_revisions(replay)
    if terms.host:
        yield f"The host plays {terms.host}. Votes are as the host's machine recorded them."
    for power in terms.players:
        if entered := [event for event in replay.receipts.entered if event.power == power]:
            packets = counted(len(entered), "packet")
            yield f"The game master entered {packets} for {power}: {_events(entered)}."
    yield from replay.receipts.notes
    yield from replay.deadlines.time_given_back()
    if forced := replay.counts["forced"] + sum(lock.forced for lock in replay.beacon.locks):
        yield f"The game master forced {counted(forced, 'round')} to close early."
    if verifier.ignored:
        yield f"Ignored {counted(verifier.ignored, 'note')} that the game's key did not sign."
    for event, effects in replay.procedure.corrections:
        if isinstance(event, ev.Rewound):
            what = f"a rewind to e{event.to} ({event.mode})"
        else:
            what = f"a ruling ({one_line(event.action)})"
            what += f", recorded as {', '.join(dict.fromkeys(effects))}" if effects else ""
        yield f"e{event.seq} is {what}. Reason: {one_line(event.reason)}"


def _older_revisions(replay: Replay) -> Iterator[str]:
    for revision, closings in replay.closings.items():
        if revision in KNOWN_REVISIONS[:-1]:
            yield (
                f"The older revision {revision} of the rules is stated for {_rounds(closings)}."
                " That is right only if the game master ran an older release at the time."
            )


def _warnings(replay: Replay, verifier: CheckpointVerifier) -> Iterator[str]:
    zone = zone_of(replay.created.terms.deadline)
    yield from replay.receipts.warnings
    yield from replay.deadlines.early_closings(verifier.arrivals, zone)
    yield from replay.beacon.warnings
    yield from replay.beacon.late_notices(verifier.arrivals, zone)
    if (chain := replay.created.terms.beacon) and not is_quicknet(chain):
        yield (
            f"The beacon is not drand's quicknet, but the chain at {one_line(chain.url)}."
            " Whoever holds its key can foresee the dice."
        )
    if unsealed := replay.proposals.unsealed:
        reason = one_line(unsealed.reason)
        yield f"From e{unsealed.seq} the host, who plays, could see every secret. Reason: {reason}"


def _rounds(closings: Sequence[ev.RoundClosed]) -> str:
    return f"{counted(len(closings), 'round')} (closed at {_events(closings)})"


def _events(events: Sequence[ev.Event]) -> str:
    named, rest = events[:_MOST_LISTED], len(events) - _MOST_LISTED
    return listed([*(f"e{event.seq}" for event in named), *[f"{rest:,} more"] * (rest > 0)])
