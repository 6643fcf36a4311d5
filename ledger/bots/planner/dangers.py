"""What the rivals' missiles may cost the bot, and how far satellites or a deterrent lessen that."""

from typing import NamedTuple

from ledger.bots.planner.salvos import Blow, Salvos
from ledger.engine.forecast.rivals import logistic

_MOST_THREATS = 3
_TURNS_FEARED = 3
"""Arms that are built now go on protecting the bot, so it counts so many turns of danger."""
_HESITATION = 0.2
"""In spreads of the race: the gain that makes a rival e times as keen to fire."""
_UNRESEARCHED = 0.25
"""How likely a rival's stockpile is, if he has yet to research it, against one who has."""


class _Threat(NamedTuple):
    chance: float
    """That he has this salvo ready, by the time that the bot's new weapons are."""
    rival: str
    missile: str
    shots: int
    keenness: float
    """The chance that he then fires it at the bot, whatever it costs him."""


class Dangers:
    """Counts the salvos that rivals have, and those that their minerals could soon give them."""

    def __init__(self, salvos: Salvos, delay: int) -> None:
        """`delay` is the turns until the bot's new weapons would be ready."""
        self._salvos, self._situation = salvos, salvos.situation
        self._blows: dict[tuple[str, str, int, float], Blow] = {}
        self._replies: dict[tuple[str, str, int], Blow] = {}
        threats = [t for rival in self._situation.rivals for t in self._from(rival, delay)]
        threats.sort(key=lambda threat: -threat.chance * threat.shots**2)
        self.threats = threats[:_MOST_THREATS]
        # Those that are left out are taken to be like those that are kept.
        weights = [threat.chance * threat.shots**2 for threat in threats]
        self._scale = sum(weights) / (sum(weights[:_MOST_THREATS]) or 1)
        self._scale *= min(_TURNS_FEARED, self._situation.turns_left + 1 - delay)

    def _from(self, rival: str, delay: int) -> list[_Threat]:
        situation, style = self._situation, self._situation.style
        view, missile, found = situation.view, situation.missile_of[rival], []
        if not missile:
            return []
        weapon, storage = situation.rules.weapons[missile], view.storage(rival)
        keenness = style.recklessness / len(situation.rivals)
        if held := sum([view.stock(rival, kind) for kind in situation.missile_kinds]):
            # Nobody piles up so many unless he means to fire them.
            found.append(
                _Threat(1, rival, missile, held, keenness * (1 + 4 * (held / storage) ** 2))
            )
        is_researched = missile in situation.public.seats[rival].researched
        if is_researched or delay > 1:
            minerals = view.stock(rival, "minerals") + delay * situation.output[rival]["minerals"]
            most = min(storage, held + min(storage, minerals) // max(1, weapon.minerals))
            chance = style.risk_of_surprise * (1 if is_researched else _UNRESEARCHED)
            chance *= (most / storage) ** 2
            if most > held:
                found.append(_Threat(chance, rival, missile, most, 5 * keenness))
        return found

    def cost(self, shield: float, missile: str, deterrent: int) -> float:
        """The danger, if the bot's satellites stop `shield` and it has so many missiles ready."""
        situation, salvos = self._situation, self._salvos
        power, race, style = situation.power, situation.race, situation.style
        now, risk = race.chances[power], 0.0
        for chance, rival, fired, shots, keenness in self.threats:
            blow = self._blow(rival, fired, shots, shield)
            reply = self._reply(rival, missile, deterrent)
            outlay = shots * situation.rules.weapons[fired].price
            gain = race.in_money(rival, salvos.chance_after(rival, blow, power, reply, outlay))
            fires = keenness + style.risk_of_strike * logistic(gain / race.spread / _HESITATION - 1)
            left = salvos.chance_after(power, reply, rival, blow) / now
            risk += chance * min(1, fires) * max(0, 1 - left)
        kept = 1 / (1 + self._scale * risk)
        return -race.in_money(power, now * kept) * style.survival

    def _blow(self, rival: str, missile: str, shots: int, shield: float) -> Blow:
        if (blow := self._blows.get((rival, missile, shots, shield))) is None:
            salvos, power = self._salvos, self._situation.power
            homes = salvos.homes(power)
            areas = homes if shots >= len(homes) + shield else salvos.targets(power)
            blow = salvos.blow(rival, missile, shots, power, areas, shield)
            self._blows[rival, missile, shots, shield] = blow
        return blow

    def _reply(self, rival: str, missile: str, shots: int) -> Blow:
        if (reply := self._replies.get((rival, missile, shots))) is None:
            homes = self._salvos.homes(rival) if shots else []
            reply = self._salvos.blow(self._situation.power, missile, shots, rival, homes)
            self._replies[rival, missile, shots] = reply
        return reply
