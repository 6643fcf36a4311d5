"""Which events the rewinds of a game have voided."""

from collections.abc import Iterable

from ledger.game.events import Rewound


def void_ranges(rewinds: Iterable[Rewound]) -> list[range]:
    """The voided event numbers, in order. A rewind that a later one voids has no effect."""
    voids: list[range] = []
    for rewind in sorted(rewinds, key=lambda event: event.seq, reverse=True):
        if not voids or rewind.seq < voids[-1].start:
            voids.append(range(rewind.to + 1, rewind.seq))
    return [void for void in reversed(voids) if void]


def is_void(seq: int, voids: Iterable[range]) -> bool:
    return any(seq in void for void in voids)


def live_ranges(voids: Iterable[range], after: int, upto: int) -> list[range]:
    """What the voids leave of the numbers from `after + 1` to `upto`."""
    spans = []
    start = after + 1
    for void in voids:
        spans.append(range(start, min(void.start, upto + 1)))
        start = max(start, void.stop)
    spans.append(range(start, upto + 1))
    return [span for span in spans if span]
