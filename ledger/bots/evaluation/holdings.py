"""What one power has, counted in the ways that the evaluation needs."""

from ledger.bots import arms
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.state import State
from ledger.rules.valuation import worth
from ledger.rules.war.strategic import ready_missiles


class Holdings:
    """Pieces are counted by their roles, so that house rules may rename or add them."""

    def __init__(self, state: State, name: str) -> None:
        self.state, self.name, self.worth = state, name, worth(state, name)
        self.stocks = state.public.stocks[name]
        self.storage = state.storage(name)
        self._count_land()
        self._count_forces()
        self._count_companies()
        self._count_weapons()

    def _count_land(self) -> None:
        public = self.state.public
        self.territories = self.state.territories(self.name)
        board = self.state.rules.board
        near = {link for area in self.territories for link in board.links(area)}
        self.open_land = sum(map(board.is_land, near.difference(public.taken)))
        """The territories next to its own that nobody has taken yet."""
        homes = board.homes(self.name)
        self.homes = [home for home in homes if public.control.get(home) == self.name]
        self.clouds = [public.fallout[home] for home in self.homes if home in public.fallout]
        self.bombers = [cloud.firer for cloud in self.clouds if not cloud.occupied]
        """Who bombed each of the homes that now lie empty."""
        turn = public.turn + (public.stage >= 5)
        self.open_homes = sum([0 < self.state.opening_turn(home) <= turn for home in self.homes])
        """Those of the empty ones that anyone may enter at the next chance."""
        self.unbombed_homes = len(self.homes) - len(self.bombers)

    def _count_forces(self) -> None:
        units = self.state.rules.units
        self.firepower: Counts = {}
        """By area."""
        self.pieces: Counts = {}
        """By branch, and sites by what they launch."""
        self.pieces_at_home: Counts = {}
        self.paratroops = 0
        """The most of one kind that could be flown from one area."""
        for area, stacks in self.state.public.forces.items():
            for kind, count in stacks[self.name].items() if self.name in stacks else ():
                unit = units[kind]
                role = unit.launches or unit.branch
                self.firepower[area] = self.firepower.get(area, 0) + unit.firepower * count
                self.pieces[role] = self.pieces.get(role, 0) + count
                if unit.airborne and count > self.paratroops:
                    self.paratroops = count
                if area in self.homes:
                    self.pieces_at_home[role] = self.pieces_at_home.get(role, 0) + count
        self.all_firepower = sum(self.firepower.values())
        self.home_firepower = [self.firepower.get(home, 0) for home in self.homes]
        self.armies = self.pieces.get("army", 0)
        self.armies_at_home = self.pieces_at_home.get("army", 0)

    def _count_companies(self) -> None:
        state = self.state
        self.capacity: Counts = dict.fromkeys(RESOURCES, 0)
        """What its companies would yield, if all were fit to."""
        self.yields: Counts = {}
        """The same, by area."""
        output: Counts = dict.fromkeys(RESOURCES, 0)
        for name in state.private[self.name].companies:
            area, resource, count = state.rules.board.companies[name]
            self.yields[area] = self.yields.get(area, 0) + count
            self.capacity[resource] += count
            output[resource] += count * state.can_produce(name)
        self.output = {resource: min(self.storage, count) for resource, count in output.items()}
        """What they do yield, as far as there is room to store it."""

    def _count_weapons(self) -> None:
        rules = self.state.rules
        self.researched = [rules.weapons[k] for k in self.state.public.seats[self.name].researched]
        self.builds_missiles = any(weapon.role == "missile" for weapon in self.researched)
        self.salvo = ready_missiles(self.state, self.name)
        self.interceptions = arms.interceptions(self.state, self.name)

    def next_turn(self, resource: str) -> int:
        """How much it should have once its companies have produced."""
        return min(self.storage, self.stocks.get(resource, 0) + self.output[resource])
