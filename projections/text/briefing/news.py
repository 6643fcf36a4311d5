"""What happened to a player, and which of their orders failed."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from ledger.game import events as ev
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.rules.economy.trades import PROPERTY_RULE
from ledger.rules.valuation import excess_windfall, price_of, worth
from ledger.util.phrases import listed
from projections.spelling import proper, secret
from projections.text.briefing.item import URGENT, Item, area_stake, some
from projections.text.sentences.words import Words, printable

_FAILURES_TOLD = 2
_ORDER_WIDTH, _REASON_WIDTH = 40, 75


def _shortened(text: str, width: int) -> str:
    """The report gives it in full further down."""
    return textwrap.shorten(printable(text), width, placeholder=" [...]")


class News:
    def __init__(self, events: Sequence[ev.Event], before: State, view: State, power: str) -> None:
        self._events, self._before, self._view, self._power = events, before, view, power
        self._words, self._price = Words(view.rules), partial(price_of, view.rules)
        self._supply = view.rules.market.start
        """The yardstick for what has no price."""

    def items(self) -> Iterator[Item]:
        yield from self._failures()
        tellers = (self._territories, self._missiles, self._battles, self._world, self._sales)
        told = [news for teller in (*tellers, self._windfalls) for news in teller()]
        told += filter(None, map(self._single, self._events))
        yield from (Item("news", stake, text) for stake, text in told)

    def _failures(self) -> Iterator[Item]:
        """An order whose condition did not hold has done what its writer meant."""
        failed = [
            event
            for event in self._events
            if isinstance(event, ev.OrderLapsed) and event.rule != "order.conditions"
        ]
        for number, lapse in enumerate(failed[:_FAILURES_TOLD], 1):
            order = _shortened(lapse.text, _ORDER_WIDTH)
            reason = _shortened(proper(lapse.reason), _REASON_WIDTH)
            is_first_of_many = number == 1 and len(failed) > 1
            what = (
                f"{len(failed)} orders failed. `{order}`"
                if is_first_of_many
                else f"`{order}` failed"
            )
            text = f"{what}: {reason}"
            yield Item("failure", 4 * self._supply / number, text)

    def _territories(self) -> Iterator[tuple[float, str]]:
        power, name = self._power, self._words.name
        changes = [event for event in self._events if isinstance(event, ev.ControlChanged)]
        changes = [change for change in changes if change.rule != PROPERTY_RULE]
        if lost := [change for change in changes if change.previous == power]:
            by_taker: dict[str, list[str]] = {}
            for change in lost:
                by_taker.setdefault(change.power, []).append(change.area)
            losses = [some(areas) + f" to {name(p)}" * bool(p) for p, areas in by_taker.items()]
            yield self._stake([each.area for each in lost]), f"you lost {', and '.join(losses)}"
        if won := [change.area for change in changes if change.power == power]:
            yield self._stake(won), f"you took {some(won)}"

    def _stake(self, areas: Sequence[str]) -> float:
        return sum(area_stake(self._before, self._power, area) for area in set(areas))

    def _missiles(self) -> Iterator[tuple[float, str]]:
        hits: dict[str, list[str]] = {}
        for event in self._events:
            if isinstance(event, ev.Detonation):
                hits.setdefault(event.power, []).append(event.area)
        for firer, areas in hits.items():
            is_own = firer == self._power
            whose = "your" if is_own else f"{self._words.name(firer)}'s"
            felt = [area for area in areas if is_own or self._before.holder(area) == self._power]
            yield 2 * self._supply + self._stake(felt), f"{whose} missiles hit {some(areas)}"

    def _battles(self) -> Iterator[tuple[float, str]]:
        lost: Counter[str] = Counter()
        destroyed: Counter[str] = Counter()
        areas = []
        for event in self._events:
            if not isinstance(event, ev.BattleFought):
                continue
            attacking = event.attacker.owner == self._power
            if attacking or event.defender.owner == self._power:
                lost.update(event.attacker_losses if attacking else event.defender_losses)
                destroyed.update(event.defender_losses if attacking else event.attacker_losses)
                areas.append(event.target)
        if areas:
            things = self._words.things
            toll = f"you destroyed {things(destroyed)}, and lost {things(lost)}"
            stake = self._supply + self._price(lost + destroyed)
            yield stake, f"in battle for {some(areas)} {toll}"

    def _world(self) -> Iterator[tuple[float, str]]:
        """Rivals' money is secret, so land is the measure."""
        view, name = self._view, self._words.name
        gains = {
            rival: len(view.territories(rival)) - len(self._before.territories(rival))
            for rival in view.playing()
            if rival != self._power
        }
        if movers := sorted(filter(gains.get, gains), key=lambda rival: -abs(gains[rival]))[:3]:
            moves = ", ".join(f"{name(rival)} {gains[rival]:+}" for rival in movers)
            yield self._supply / 2, f"rivals' territories: {moves}"
        researchers: dict[str, list[str]] = {}
        for event in self._events:
            if isinstance(event, ev.WeaponResearched):
                who = "you" if event.power == self._power else name(event.power)
                researchers.setdefault(event.weapon, []).append(who)
        for weapon, powers in researchers.items():
            yield self._supply, f"{listed(powers)} can now build {self._words.plural(weapon)}"

    def _sales(self) -> Iterator[tuple[float, str]]:
        """The takings are routine, however large."""
        sales = [e for e in self._events if isinstance(e, ev.ResourceSold)]
        if takings := sum(sale.count * sale.price for sale in sales if sale.power == self._power):
            yield self._supply / 2, f"your sales on the market brought {money(takings)}"

    def _windfalls(self) -> Iterator[tuple[float, str]]:
        before, now = (excess_windfall(view, self._power) for view in (self._before, self._view))
        if (lost := now - before) > 0 and self._view.is_playing(self._power):
            yield lost, f"windfalls over the limit took {money(lost)} off your worth"

    def _single(self, event: ev.Event) -> tuple[float, str] | None:
        """What one event tells by itself."""
        power, words = self._power, self._words
        match event:
            case ev.PowerEliminated() if event.power != power:
                victor = "you" if event.conqueror == power else words.name(event.conqueror)
                how = f"conquered by {victor}" if event.conqueror else event.how
                return worth(self._before, power), f"{words.name(event.power)} is out: {how}"
            case ev.RulingMade():
                ruling = _shortened(event.action, _REASON_WIDTH)
                return URGENT / 2, f"the game master ruled to {ruling}"
            case ev.TradeSettled() if power in (event.power, event.partner):
                partner = event.partner if event.power == power else event.power
                return 2 * self._supply, f"your trade with {words.name(partner)} went through"
            case ev.SecretSought(found=True) if event.victim == power:
                return (
                    self._supply,
                    f"{words.name(event.power)} has learnt your {secret(event.secret)}",
                )
            case ev.SabotageAttempted() | ev.EnvirowarStruck() if (
                event.victim == power and event.destroyed
            ):
                wrecked = words.owned("your", event.destroyed)
                text = f"{words.name(event.power)} wrecked {wrecked}"
                return self._supply + self._price(event.destroyed), text
        return self._setback(event) if getattr(event, "power", "") == power else None

    def _setback(self, event: ev.Event) -> tuple[float, str] | None:
        things = self._words.things
        match event:
            case ev.EarthquakeStruck():
                cost = money(event.damage) if event.paid else things(event.lost)
                return event.damage, f"an earthquake in {event.area} cost you {cost}"
            case ev.DiseaseStruck() if event.lost:
                text = f"{proper(event.disease)} in {event.area} killed {things(event.lost)}"
                return self._price(event.lost), text
            case ev.OfficerKilled() | ev.OfficerCaptured():
                fate = "died" if isinstance(event, ev.OfficerKilled) else "was captured"
                return self._supply, f"your officer {event.officer} {fate}"
            case ev.UnitsDisbanded(unpaid=True):
                text = f"you could not pay {things(event.units)} in {event.area}"
                return self._supply + self._price(event.units), text
            case ev.ProductionWasted():
                text = f"your stores were full, and {things(event.lost)} went to waste"
                return self._price(event.lost) / 2, text
        return None
