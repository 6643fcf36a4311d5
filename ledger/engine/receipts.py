"""The receipt for a packet: its orders, errors, warnings and preview."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.engine.deals.offers import Offer, offers_in
from ledger.engine.forecast.estimates import Estimate
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.preview import Preview, StagePreview, preview
from ledger.game import events as ev
from ledger.game.state import State


class Remark(Struct, frozen=True):
    line: int
    """0 for the packet as a whole."""
    message: str


class Receipt(Struct, kw_only=True):
    accepted: bool
    orders: list[str] = []
    """Each line in standard spelling."""
    errors: list[Remark] = []
    warnings: list[Remark] = []
    game: str = ""
    power: str = ""
    turn: int = 0
    filed: bool = False
    """False for a check, or a refusal."""
    answers: bool = False
    """Whether the packet answers the question that had stopped play."""
    lines: list[tuple[int, int]] = []
    """For each order: its line in the packet, and the turn that it is for."""
    tested: dict[int, int] = {}
    """By line, the number of each order whose outcome a condition tests."""
    dropped: list[str] = []
    """Orders of the earlier packet that this one does not repeat."""
    preview: list[StagePreview] = []
    estimates: list[Estimate] = []
    """For each sale, purchase and search that should be made."""
    assumes: str = ""
    """What the preview takes for granted."""
    standing: dict[str, str] = {}
    offers: list[Offer] = []
    commitment: str = ""
    salt: str = ""
    checkpoint: str = ""


def add_outlook(
    receipt: Receipt,
    state: State,
    filed: ev.PacketFiled | None,
    market: MarketForecast | None = None,
) -> None:
    """Add the preview, warnings and offers, from the state with the packet in it."""
    power = receipt.power
    receipt.standing = dict(state.private[power].standing)
    if filed is None:
        return
    receipt.offers = offers_in(state, filed)
    if state.public.turn not in filed.turns:
        return
    outlook = preview(state.view(power), power, market)
    receipt.estimates, receipt.assumes = outlook.estimates, outlook.assumes
    receipt.preview, receipt.standing = outlook.stages, outlook.standing
    receipt.warnings += sorted(_lapse_warnings(outlook), key=lambda remark: remark.line)
    for loss in outlook.lost_units:
        units = state.rules.counts(loss.units)
        receipt.warnings.append(Remark(0, f"{units} in {loss.area} would go unpaid, and be lost."))


def _lapse_warnings(outlook: Preview) -> Iterator[Remark]:
    for lapse in outlook.doomed:
        yield Remark(lapse.line, f"`{lapse.text}` looks doomed: {lapse.reason}.")
    for doubt in outlook.doubts:
        lapse, opening = doubt.lapse, f"`{doubt.lapse.text}` depends on {doubt.depends_on}"
        yield Remark(lapse.line, f"{opening}. It may lapse because {lapse.reason}.")
