"""The panels as tables, for the terminal and mail."""

from ledger.game.accounts import NEUTRALS, PIECE_BOOKS
from ledger.game.ruleset import STAGE_NAMES, Ruleset, money
from ledger.game.state import State
from ledger.util.phrases import listed
from projections.panels.areas import arsenal_in, fallout_in, forces_in
from projections.panels.holdings import Row, holdings
from projections.panels.market import market
from projections.panels.powers import ranked, standings
from projections.panels.result import result
from projections.panels.roster import roster
from projections.text.grids import Block, Grid


def moment(view: State) -> str:
    public = view.public
    if not public.turn:
        return f"the set-up (e{view.seq})"
    if not public.stage:
        return f"the start of turn {public.turn} (e{view.seq})"
    stage = f"Stage {public.stage}, {STAGE_NAMES[public.stage]}"
    return f"turn {public.turn}, {'in' if public.stage_seq else 'after'} {stage} (e{view.seq})"


def how_eliminated(rules: Ruleset, how: str, conqueror: str) -> str:
    reason = {"nuclear winter": "blamed for nuclear winter", "overrun": "overrun by mutants"}
    return reason.get(how, how) + (f" by {rules.name(conqueror)}" if conqueror else "")


def pending_set_up(view: State) -> str:
    """What to say in place of a position of zeros, or nothing once there is a position."""
    if view.public.turn or view.public.control:
        return ""
    is_at_table = view.terms.pace == "action"
    waits = " It waits for the table's dice: record the line `setup`." * is_at_table
    return f"The board is not set up yet, so nobody has cash or armies.{waits}"


def position_blocks(view: State) -> list[Block]:
    if pending := pending_set_up(view):
        return [pending]
    ending = view.public.ending
    own = [power for power in view.playing() if power in view.private]
    return [
        result(ending, view.rules).sentence if ending else "",
        powers_grid(view),
        market_grid(view),
        forces_grid(view),
        neutrals_grid(view),
        clouds_grid(view),
        *(holdings_grid(view, power) for power in own),
    ]


def _money(amount: int | None) -> str:
    return "?" if amount is None else money(amount)


def powers_grid(view: State) -> Grid:
    powers, stockpiles = standings(view), market(view).stockpiles
    has_money = any(each.cash is not None for each in powers)
    headings = [
        "Power",
        "Territories",
        *stockpiles.values(),
        *["Cash", "Debt", "Worth"] * has_money,
    ]
    rows = []
    for each in powers:
        name = view.rules.name(each.power)
        counts = each.territories, *(each.stocks.get(item, 0) for item in stockpiles)
        row = [name, *map(str, counts), *map(_money, (each.cash, each.debt, each.worth))]
        rows.append((row if each.playing else [f"{name} (out)", *[""] * len(row)])[: len(headings)])
    return Grid("Powers", headings, rows, "l" + "r" * (len(headings) - 1))


def market_grid(view: State) -> Grid:
    prices, note = market(view).prices, ""
    if any(each.closed for each in prices):
        closed = listed(f"{each.resource} {money(each.closed or each.price)}" for each in prices)
        note = f"Each turn opens at these prices. The last one closed with {closed}."
    elif any(each.buying for each in prices):
        buying = listed(
            f"{money(each.buying or each.price)} for {each.resource}" for each in prices
        )
        note = f"Buying starts at {buying}."
    rows = [[money(each.price) for each in prices]] if prices else []
    return Grid("Market", [each.resource.capitalize() for each in prices], rows, "rrr", note)


def _areas_with(view: State, owner: str) -> list[str]:
    areas = {area for book in PIECE_BOOKS for area in view.areas_of(owner, book)}
    land = view.rules.board.is_land
    return sorted(areas.union(view.territories(owner)), key=lambda area: (not land(area), area))


def forces_grid(view: State) -> Grid:
    rows = [
        [view.rules.name(power) if not number else "", area, forces_in(view, area, power) or "-"]
        for power in view.terms.players
        for number, area in enumerate(_areas_with(view, power))
    ]
    return Grid("Territory and forces", ["Power", "Area", "Forces"], rows)


def neutrals_grid(view: State) -> Grid:
    """Those with the same forces share a row."""
    groups: dict[tuple[str, str], list[str]] = {}
    for owner in NEUTRALS:
        for area in _areas_with(view, owner):
            arsenal = arsenal_in(view, area)
            held = filter(None, (forces_in(view, area, owner), arsenal and f"holds {arsenal}"))
            groups.setdefault((owner, "; ".join(held)), []).append(area)
    rows = [
        [f"{owner.capitalize()}s", forces, ", ".join(areas)]
        for (owner, forces), areas in sorted(
            groups.items(), key=lambda g: (g[0][0] == "pirate", g[0])
        )
    ]
    return Grid("Warlords and pirates", ["Who", "Each has", "Where"], rows)


def clouds_grid(view: State) -> Grid:
    public, terms = view.public, view.rules.strategic
    rows = [[area, "nuclear cloud"] for area in sorted(public.nuked)]
    rows += [[area, fallout_in(view, area)] for area in sorted(public.fallout)]
    note = f"{len(public.nuked)} of the {terms.winter_clouds} nuclear clouds that bring winter."
    return Grid("Clouds", ["", ""], rows, note=note if public.nuked else "")


def officers_grid(view: State, power: str) -> Grid:
    found, title = roster(view, power), f"Officers of {view.rules.name(power)}"
    rows = [[each.title, each.offense, each.defense, each.post] for each in found.officers]
    return Grid(title, ["Officer", "Offense", "Defense", "Post"], rows, "lrr", found.spied)


def holdings_grid(view: State, power: str) -> Grid:
    def brief(row: Row) -> str:
        return f"{row.label} ({row.value})" if row.value else row.label

    rows = [[s.title, ", ".join(map(brief, s.rows))] for s in holdings(view, power) if s.rows]
    return Grid(f"Holdings of {view.rules.name(power)}", ["", ""], rows)


def standings_grid(view: State) -> Grid:
    """The powers by worth. It needs the referee's view."""
    rows = [
        [
            str(place),
            view.rules.name(each.power),
            _money(each.worth) if each.playing else "out",
            *map(str, (each.territories, each.units, len(view.private[each.power].companies))),
        ]
        for place, each in enumerate(ranked(standings(view)), 1)
    ]
    headings = ["", "Power", "Worth", "Territories", "Units", "Companies"]
    return Grid("Standings", headings, rows, "rlrrrr")


def final_worth_grid(view: State) -> Grid:
    powers = ranked(standings(view)) if view.public.ending else []
    rows = [[view.rules.name(each.power), _money(each.worth)] for each in powers]
    return Grid("Final worth", ["", ""], rows, "lr")
