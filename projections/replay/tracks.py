"""How each part of the page changes through a game.

A track is one small part, such as an area's counters or a power's officers, as the list of the
events that change it and what it then shows. The page finds any moment by a binary search of each
track, and redraws only those that differ, so a long game steps as fast as a short one.
"""

from collections.abc import Iterable

import msgspec
from msgspec import Raw, Struct

from ledger.game.events import (
    Event,
    PowerEliminated,
    RatingChanged,
    RulesChanged,
    SecretsLearned,
    SecretsSet,
)
from ledger.game.evolve import evolve
from ledger.game.state import State
from projections.maps import Arrow, Painter
from projections.maps.scene_builder import arrows_of, stacks_in
from projections.panels.areas import area_facts, cloud_over
from projections.panels.holdings import holdings, intelligence
from projections.panels.market import market_as_played
from projections.panels.powers import Standing, ranked, standing
from projections.panels.result import result
from projections.panels.roster import roster
from projections.panels.valuation import valuation, valuation_section
from projections.read_models.officers import OFFICERS
from projections.story.actions import fate


class Track(Struct):
    seqs: list[int] = []
    values: list[Raw] = []
    """As JSON. A track's values are much alike, so they compress well side by side."""


class CareerEntry(Struct, frozen=True):
    seq: int
    turn: int
    change: str
    ratings: str
    """Offense and defense afterwards, as `3/4`. Empty where they are secret."""
    battle: int
    """The battle that changed a rating, else 0."""


class TrackRecorder:
    """Folds a viewer's live events into their view, and notes what each changes."""

    def __init__(self, view: State, painter: Painter) -> None:
        self.view = view
        self.arrows: list[Arrow] = []
        self.tracks: dict[str, Track] = {}
        self.careers: dict[str, list[CareerEntry]] = {}
        self.prices: dict[str, list[tuple[int, float]]] = {}
        self._painter = painter
        self._seen: dict[object, bytes] = {}
        self._arrows_turn = 0
        self._standings: dict[str, Standing] = {}
        self._secrets_learnt = 0

    def record(self, events: Iterable[Event]) -> None:
        for event in events:
            evolve(self.view, event)
            if isinstance(event, RulesChanged):
                self._seen.clear()
            self._arrows(event)
            self._market()
            self._people(event)
            self._powers(board_changed=self._board())

    def _record_value(self, name: str, value: object) -> None:
        encoded = Raw(msgspec.json.encode(value))
        track = self.tracks.setdefault(name, Track())
        if track.values[-1:] != [encoded]:
            track.seqs.append(self.view.seq)
            track.values.append(encoded)

    def _changed(self, key: object, *facts: object) -> bool:
        """Most events change little, and comparing is far cheaper than drawing."""
        before, self._seen[key] = self._seen.get(key), msgspec.msgpack.encode(facts)
        return before != self._seen[key]

    def _arrows(self, event: Event) -> None:
        """A turn's arrows stay until the next turn's first stage opens."""
        public = self.view.public
        if public.stage and public.turn != self._arrows_turn:
            for number in range(len(self.arrows)):
                self._record_value(f"arrows/{number}", "")
            self.arrows, self._arrows_turn = [], public.turn
        if fresh := list(arrows_of(self.view, event)):
            self.arrows += fresh
            for number, fragment in enumerate(self._painter.arrows(self.arrows)):
                self._record_value(f"arrows/{number}", fragment.svg)

    def _market(self) -> None:
        view, public = self.view, self.view.public
        if self._changed("market", public.market, [list(own) for own in public.stocks.values()]):
            self._record_value("market", market_as_played(view))
            for resource in public.market:
                points = self.prices.setdefault(resource, [])
                if not points or points[-1][1] != view.price(resource):
                    points.append((view.seq, view.price(resource)))
        if public.ending:
            self._record_value(
                "result", result(public.ending, view.rules, with_reason=False).sentence
            )

    def _board(self) -> bool:
        view, public = self.view, self.view.public
        stacks = public.forces, public.disabled, public.stranded, public.loads
        books = (*stacks, public.arsenals, public.control, public.fallout)
        turn = public.fallout and public.turn  # Fallout opens to entry as the turns pass.
        treasury = view.rules.start.treasury
        if not self._changed("board", books, public.nuked, turn, treasury):
            return False
        for area in view.rules.board.areas:
            clouds = area in public.nuked, area in public.fallout and turn
            if self._changed(("area", area), [book.get(area) for book in books], clouds, treasury):
                owner, cloud = public.control.get(area), cloud_over(view, area) or None
                pieces = self._painter.pieces(area, stacks_in(view, area), cloud)
                self._record_value(f"ground/{area}", self._painter.ground(area, owner, cloud).svg)
                self._record_value(f"pieces/{area}", pieces.svg)
                self._record_value(f"area/{area}", area_facts(view, area))
        return True

    def _powers(self, board_changed: bool) -> None:
        view, public = self.view, self.view.public
        people_changed = self._changed(
            "people", public.officers, view.playing(), self._secrets_learnt, public.ending
        )
        # Whether a company can produce depends on these.
        mines_changed = self._changed(
            "mines", public.damage, public.fallout, public.resumes,
            public.resumes and (public.turn, public.stage, public.stage_seq),
        )  # fmt: skip
        before = dict(self._standings)
        for power, seat in public.seats.items():
            own = view.private.get(power)
            held = own and (own.vault.get("tech"), own.companies, own.hand, seat.researched)
            if self._changed(("roster", power), own and own.officers) or people_changed:
                self._record_value(f"roster/{power}", roster(view, power))
            if own and (self._changed(("held", power), held) or people_changed or mines_changed):
                self._record_value(f"holdings/{power}", holdings(view, power))
            wealth = held, own and own.vault, public.stocks[power], public.market
            has_moved = board_changed and self._moved(power)
            if self._changed(("wealth", power), wealth) or has_moved or people_changed:
                self._standing(power)
        if self._standings != before:
            self._record_value("ranking", [each.power for each in ranked(self._standings.values())])

    def _standing(self, power: str) -> None:
        view = self.view
        items = valuation(view, power) if power in view.private else []
        self._standings[power] = standing(view, power, items)
        self._record_value(f"standing/{power}", self._standings[power])
        self._record_value(f"valuation/{power}", valuation_section(view.rules, items))

    def _people(self, event: Event) -> None:
        """Officers' careers, what powers learn, and how they fall."""
        view = self.view
        for _, row in OFFICERS.rows(view, event):
            figures = ["?" if row[key] is None else str(row[key]) for key in ("offense", "defense")]
            ratings = "" if figures == ["?", "?"] else "/".join(figures)
            battle = event.cause if isinstance(event, RatingChanged) else 0
            entry = CareerEntry(event.seq, event.turn, row["change"], ratings, battle)
            self.careers.setdefault(row["officer"], []).append(entry)
        if isinstance(event, SecretsLearned | SecretsSet) and event.power in view.private:
            self._secrets_learnt += 1
            self._record_value(f"intelligence/{event.power}", intelligence(view, event.power))
        elif isinstance(event, PowerEliminated):
            how = fate(view.rules, event)
            self._record_value(f"fate/{event.power}", how[0].upper() + how[1:])

    def _moved(self, power: str) -> bool:
        books = self.view.public.forces, self.view.public.disabled
        pieces = [[here[power] for here in book.values() if power in here] for book in books]
        return self._changed(("pieces", power), pieces, self.view.territories(power))
