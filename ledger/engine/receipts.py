"""The receipt for a packet: its orders, errors, warnings and preview."""

from collections.abc import Iterator

from msgspec import Struct

from ledger.engine.deals.offers import Offer, haste_warnings, offers_in
from ledger.engine.forecast.estimates import Estimate
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.preview import Preview, StagePreview, preview
from ledger.game import events as ev
from ledger.game.deals import Thing
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.rules.deals.debts import falling_due
from ledger.util.phrases import listed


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
    replies: list[str] = []
    """What each answer to an offer has done."""
    due: list[str] = []
    """What the power must hand over or will get under its deals, in this turn and the next."""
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
    receipt.due = [*_due(state, power)]
    if filed:
        receipt.offers = offers_in(state, filed, is_sent=receipt.filed)
        receipt.warnings += [Remark(*each) for each in haste_warnings(state, power, receipt.offers)]
    # An answer to an offer changes how the orders on file will play.
    is_new = filed is not None and state.public.turn in filed.turns
    if not is_new and (not receipt.replies or state.public.round.asked):
        return
    outlook = preview(state.view(power), power, market)
    receipt.estimates, receipt.assumes = outlook.estimates, outlook.assumes
    receipt.preview, receipt.standing = outlook.stages, outlook.standing
    lapses = sorted(_lapse_warnings(outlook), key=lambda remark: remark.line)
    if not is_new:  # The lines are those of the packet on file, and not of this one.
        receipt.estimates, lapses = [], [Remark(0, each.message) for each in lapses]
    receipt.warnings += lapses
    for short in outlook.defaults:
        text = f"You look unable to pay what is due under e{short.deal}, and so would default."
        receipt.warnings.append(Remark(0, text))
    if outlook.uncounted:
        limit = money(state.rules.detente.windfall_limit)
        text = (
            f"About {money(outlook.uncounted)} of what you get from other powers would not count "
            f"at Détente, where windfalls add {limit} at most."
        )
        receipt.warnings.append(Remark(0, text))
    for loss in outlook.lost_units:
        units = state.rules.counts(loss.units)
        receipt.warnings.append(Remark(0, f"{units} in {loss.area} would go unpaid, and be lost."))


def _due(state: State, power: str) -> Iterator[str]:
    rules = state.rules
    for deal, giver, turn, things in falling_due(state, power):
        what = listed(_spelt(rules, thing) for thing in things)
        other = rules.name(deal.other(power))
        debt = f"you owe {other}" if giver == power else f"{other} owes you"
        yield f"On turn {turn} {debt} {what}, under e{deal.seq}."


def _spelt(rules: Ruleset, thing: Thing) -> str:
    if thing.sort == "cash":
        return money(thing.count)
    is_counted = thing.sort in ("resource", "weapon", "unit")
    return rules.count(thing.name, thing.count) if is_counted else thing.name


def _lapse_warnings(outlook: Preview) -> Iterator[Remark]:
    for lapse in outlook.doomed:
        yield Remark(lapse.line, f"`{lapse.text}` looks doomed: {lapse.reason}.")
    for doubt in outlook.doubts:
        lapse, opening = doubt.lapse, f"`{doubt.lapse.text}` depends on {doubt.depends_on}"
        yield Remark(lapse.line, f"{opening}. It may lapse because {lapse.reason}.")
