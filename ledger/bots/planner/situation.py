"""The facts that a bot plans from: its forces, its neighbours, and everyone's likely worth."""

from functools import partial

from ledger.bots import arms
from ledger.bots.guessing import guess_state
from ledger.bots.planner.promises import Promises
from ledger.bots.planner.race import Race
from ledger.bots.planner.style import Activity, Style
from ledger.bots.public_record import PublicRecord
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.board import RESOURCES
from ledger.game.ruleset import GAS_SUITS
from ledger.game.state import State
from ledger.rules.economy.building import is_base
from ledger.rules.economy.upkeep import upkeep_due
from ledger.rules.forces.routes import oil_for_one_army
from ledger.rules.forces.territory import is_open
from ledger.rules.requirements import rounded_up
from ledger.rules.valuation import pieces_of, worth
from ledger.rules.war.strategic import ready_missiles

_LONGEST_HORIZON = 12
"""Income further off than this many turns is too uncertain to count."""
_KEPT_OF_OUTPUT = 0.6
"""What a unit of output adds to a power's worth, as a part of the opening price."""
_STOCKPILE = 2 / 3
"""More missiles than this part of a store are not just a deterrent."""


class Situation:
    def __init__(self, view: State, power: str, record: PublicRecord | None, style: Style) -> None:
        self.view, self.power, self.record, self.style = view, power, record, style
        self.rules, self.board, self.public = view.rules, view.rules.board, view.public
        self.guess = guess_state(view, record)
        """The view, with the likeliest values in place of the rivals' secrets."""
        self.rivals = view.rivals(power)
        self.first_stage = self.public.round.first_stage
        self.turn = self.public.turn
        limit = view.terms.turn_limit or self.turn + _LONGEST_HORIZON
        self.turns_left = min(_LONGEST_HORIZON, limit - self.turn)
        """The turns that follow this one."""
        self.promises = Promises(view, power, style, self.turns_left)
        self.bids_left = max(0, self.rules.turn.bids - len(self.public.seats[power].bids))
        self.battles_to_come = self.first_stage <= 4 and self.turn >= self.rules.turn.first_attack
        """Whether this turn may still have attacks."""

        self.forces: dict[str, Counts] = {}
        self.enemies: dict[str, tuple[str, Counts]] = {}
        """By area, the other owner who has units there, and those units."""
        self._holders = self.public.control.copy()
        self._read_forces()
        self.bases = [area for area in view.territories(power) if is_base(view, power, area)]
        playing = view.playing()
        self.homes = {p: self._homes_of(p) for p in playing}
        """The homes that each power still controls."""
        self.output = {p: self._output_of(p) for p in playing}
        self.dealers = [area for area, (owner, _) in self.enemies.items() if owner in NEUTRALS]
        self.spared = self._spared()
        self.owned, self.storage = pieces_of(view, power), view.storage(power)
        self.upkeep = upkeep_due(view, power)
        self.gases = self.cards(*GAS_SUITS)
        self.oil_to_occupy = oil_for_one_army(view, power)
        """What it takes to fly one army in, if any can be flown."""
        self._targets: dict[int, dict[str, int]] = {}
        self._kinds: dict[tuple[str, ...], list[str]] = {}

        self.worth = {p: worth(self.guess, p) for p in playing}
        self.race = self._race()
        self.favorites = self._favorites()
        self.rivalry = self._rivalry()
        self.leader = max(self.rivals, key=self.favorites.__getitem__, default="")
        """The strongest rival."""

        self.missile_kinds = self._weapons("missile")
        self.satellite_kinds = self._weapons("satellite")
        self.decoy = next((k for k in self.missile_kinds if not self.rules.weapons[k].neutron), "")
        """The kind of missile that satellites take before any neutron bomb, if there is one."""
        self.missile_of = self._missile_of()
        self.salvos = {p: ready_missiles(view, p) for p in playing}
        self.interceptions = {p: arms.interceptions(view, p) for p in playing}
        self.friendless = self._friendless()
        self.champions = self._champions()

    def take_up_deals(self, view: State) -> None:
        """The view must differ from the last one only in its deals."""
        self.view, self.promises = view, Promises(view, self.power, self.style, self.turns_left)

    def _read_forces(self) -> None:
        sites, forces = self.rules.kinds.sites, self.public.forces
        for area in sorted(forces):
            stacks = forces[area]
            for owner in sorted(stacks) if len(stacks) > 1 else stacks:
                units = stacks[owner]
                if len(units) == 1:  # Most stacks are of one kind, and need no putting in order.
                    units = units.copy() if sites.isdisjoint(units) else {}
                else:
                    units = {kind: units[kind] for kind in sorted(units) if kind not in sites}
                if units and owner == self.power:
                    self.forces[area] = units
                elif units:
                    self.enemies[area] = owner, units
                    self._holders[area] = owner

    def _weapons(self, role: str) -> list[str]:
        return [kind for kind in self.rules.weapon_kinds(role) if self.rules.in_play(kind)]

    def _homes_of(self, power: str) -> list[str]:
        return [home for home in self.board.homes(power) if self.public.control.get(home) == power]

    def _output_of(self, power: str) -> Counts:
        output: Counts = dict.fromkeys(RESOURCES, 0)
        for name in self.guess.private[power].companies:
            company = self.board.companies[name]
            if name not in self.public.damage and company.area not in self.public.fallout:
                output[company.resource] += company.output
        return output

    def _rivalry(self) -> dict[str, float]:
        """What harming each rival by 1 is worth."""
        foes, vengeance = self.promises.foes, self.style.vengeance
        return {r: max(share, vengeance * (r in foes)) for r, share in self.favorites.items()}

    def _favorites(self) -> dict[str, float]:
        """Each rival's chance of being the one to beat."""
        if self.style.enemy in self.rivals:
            return {rival: float(rival == self.style.enemy) for rival in self.rivals}
        chances = self.race.chances
        total = sum([chances[rival] for rival in self.rivals])
        return {rival: chances[rival] / total for rival in self.rivals}

    def _race(self) -> Race:
        per_unit = self.rules.market.start * _KEPT_OF_OUTPUT * (self.turns_left + 1)
        prospects = {}
        for power, output in self.output.items():
            storage = self.view.storage(power)
            useful = sum([min(storage, count) for count in output.values()])
            prospects[power] = self.worth[power] + per_unit * useful
        return Race(prospects, self.turns_left)

    def _friendless(self) -> set[str]:
        """Whom no bystander should champion: a clear leader, and whoever is piling up missiles."""
        most = _STOCKPILE * self.rules.market.storage
        return {
            p for p, salvo in self.salvos.items() if salvo > most or self.race.clearness(p) == 1
        }

    def _spared(self) -> set[str]:
        """The rivals' homes that the bot leaves alone."""
        rivals = () if self.may("conquest") else self.rivals
        homes = (self.board.homes(rival) for rival in rivals)
        return {home for own in homes for home in own[: rounded_up(len(own), 2)]}

    def holder(self, area: str) -> str:
        return self._holders.get(area, "")

    def faces_a_rival(self, area: str) -> bool:
        return any(self.holder(link) in self.rivals for link in self.board.links(area))

    def may(self, activity: Activity) -> bool:
        return activity not in self.style.barred

    def targets(self, turns_ahead: int) -> dict[str, int]:
        """The firepower in each territory that can be attacked with no missile in reply."""
        if turns_ahead not in self._targets:
            public, enemies = self.public, self.enemies
            barred = {a for a in (*public.nuked, *public.fallout) if self.is_closed(a, turns_ahead)}
            barred.update(self.spared, filter(self._fires_when_attacked, public.arsenals))
            self._targets[turns_ahead] = {
                area: self.firepower(enemies[area][1]) if area in enemies else 0
                for area in self.board.territories
                if self._holders.get(area) != self.power and area not in barred
            }
        return self._targets[turns_ahead]

    def is_closed(self, area: str, turns_ahead: int = 0) -> bool:
        """Whether a bomb keeps everyone from attacking or crossing an area."""
        is_struck = area in self.public.nuked or area in self.public.fallout
        return is_struck and not is_open(self.view, area, self.turn + turns_ahead)

    def is_bombed(self, area: str) -> bool:
        """Whether a bomb has emptied an area, and nobody has moved in since."""
        fallout = self.public.fallout.get(area)
        return area in self.public.nuked or bool(fallout and not fallout.occupied)

    def _fires_when_attacked(self, area: str) -> bool:
        """A warlord or pirate fires his missiles at the homes of whoever attacks him."""
        return not self.public.arsenals[area].keys().isdisjoint(self.missile_kinds)

    def _missile_of(self) -> dict[str, str]:
        """The kind of missile that each power has most of, or else can build."""

        def rank(power: str, kind: str) -> tuple[int, bool]:
            return self.view.stock(power, kind), kind in self.public.seats[power].researched

        kinds = self.missile_kinds
        return {p: max(kinds, key=partial(rank, p), default="") for p in self.view.playing()}

    def _champions(self) -> arms.Champions:
        """The others may judge a lead to be clear before the bot does."""
        willing = {
            power: self.style.champions
            * (1 - self.race.clearness(power))
            * (power not in self.friendless)
            for power in self.salvos
        }
        return arms.Champions(self.view, willing)

    def cards(self, *suits: str) -> list[str]:
        """The bot's own cards of some suits, the strongest first."""
        cards = self.rules.cards
        hand = self.view.private[self.power].hand
        held = [name for name in hand if name in cards and cards[name].suit in suits]
        return sorted(held, key=lambda name: (-cards[name].points, name))

    def kinds(self, *branches: str) -> list[str]:
        """The list is shared, so it must not be changed."""
        if branches not in self._kinds:
            units, in_play = self.rules.units.items(), self.rules.in_play
            self._kinds[branches] = [k for k, u in units if u.branch in branches and in_play(k)]
        return self._kinds[branches]

    # For so few units, these loops are quicker than comprehensions.
    def of_branch(self, units: Counts, *branches: str) -> Counts:
        found, kinds = {}, self.rules.units
        for kind, count in units.items():
            if kinds[kind].branch in branches:
                found[kind] = count
        return found

    def firepower(self, units: Counts) -> int:
        total, kinds = 0, self.rules.units
        for kind, count in units.items():
            total += kinds[kind].firepower * count
        return total
