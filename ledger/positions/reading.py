"""A written position as a state. A key that is left out takes its default."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from ledger.game.accounts import NEUTRALS, PIECE_BOOKS, Counts, minus
from ledger.game.board import RESOURCES
from ledger.game.ruleset import SECRETS, UNSEEN, Count, Money, Ruleset
from ledger.game.state import (
    REFEREE,
    Deed,
    Fallout,
    Intel,
    Officer,
    Private,
    Public,
    Rating,
    Seat,
    Skill,
    Stacks,
    State,
    Terms,
)
from ledger.game.track import space_of
from ledger.orders.forms import DECISIONS
from ledger.positions.deals import add_deals
from ledger.positions.keys import check_keys, check_values, key_of, outline
from ledger.positions.soundness import faults
from ledger.rules.personnel.officers import Rank, roster_of
from ledger.util.conversion import convert
from ledger.util.errors import LedgerError, suggest
from ledger.util.text_files import parse_toml, read_text

CASE_KEYS = ("title", "turns", "stages", "rules", "orders", "dice", "draws", "expect")
_Stacks = dict[str, dict[str, dict[str, Count]]]
_Deeds = Annotated[list[Deed], Meta(max_length=5_000)]


class _OfficerData(Struct):
    name: str = ""
    rank: Rank | None = None
    offense: Count | None = None
    defense: Count | None = None
    post: str = ""
    unseen: tuple[Skill, ...] = ()
    status: Literal["active", "dead", "captured"] = "active"
    captor: str = ""


class _PowerData(Struct):
    cash: Annotated[int, Meta(ge=0, le=10**9)] | None = None
    debt: Money = 0
    tech: Count = 0
    storage: Count = 0
    status: Literal["playing", "out"] = "playing"
    researched: list[str] = []
    companies: list[str] = []
    damaged: list[str] = []
    unpaid: list[str] = []
    cards: list[str] = []
    learned: list[str] = []
    intel: list[Intel] = []
    dossiers: dict[str, tuple[Intel, ...]] = {}
    standing: dict[str, str] = {}
    bids: list[int] = []
    missions: list[str] = []
    resigned: bool = False
    misses: Count = 0
    breaches: list[int] = []
    defaults: list[int] = []
    wronged: dict[str, int] = {}
    bought: list[str] = []
    windfall: int = 0
    deeds: _Deeds = []
    officers: dict[str, _OfficerData] = {}


class _Fortuna(Struct, forbid_unknown_fields=True):
    discards: list[str] = []
    entered: Annotated[list[str], Meta(max_length=2)] = []


class _PositionData(Struct):
    turn: Annotated[int, Meta(ge=1, le=10_000)] = 2
    stage: Annotated[int, Meta(ge=0, le=7)] = 0
    market: dict[str, int] = {}
    market_spaces: dict[str, Count] = {}
    forces: _Stacks = {}
    disabled: _Stacks = {}
    stranded: _Stacks = {}
    loads: _Stacks = {}
    clouds: dict[str, Literal["nuke", "neutron", ""]] = {}
    fallout: dict[str, Fallout] = {}
    control: dict[str, str] = {}
    taken: list[str] | None = None
    damage: dict[str, dict[Literal["neutron", "bombing", "sabotage", "envirowar"], Money]] = {}
    resumes: dict[str, int] = {}
    fortuna: _Fortuna = field(default_factory=_Fortuna)
    free_units_due: bool = False
    deeds: _Deeds = []


def read_file(path: str | Path) -> dict[str, Any]:
    """A position or a case: TOML, or the JSON that `show --json` prints."""
    text = read_text(path)
    if not text.strip():
        raise LedgerError(f"{path} is empty.")
    if not text.lstrip().startswith("{") and Path(path).suffix.lower() != ".json":
        return parse_toml(text, path)
    try:
        return msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise LedgerError(f"{path} is not valid JSON: {error}.") from None


def state_of(data: Mapping[str, Any], rules: Ruleset, terms: Terms) -> State:
    check_keys(data, outline(rules, terms.players) | dict.fromkeys(CASE_KEYS))
    check_values({key: value for key, value in data.items() if key not in CASE_KEYS})
    written = convert(data, _PositionData)
    need_known("taken", written.taken or (), rules.board.areas)
    need_known("fortuna.discards", written.fortuna.discards, rules.fortuna.deck)
    public = Public(
        turn=written.turn,
        stage=written.stage,
        market={resource: _space(rules, written, resource) for resource in RESOURCES},
        forces=_stacks(rules, written.forces),
        disabled=_stacks(rules, written.disabled),
        stranded=_stacks(rules, written.stranded),
        loads=_stacks(rules, written.loads),
        damage={name: {**causes} for name, causes in written.damage.items() if causes},  # type: ignore[dict-item]
        resumes=written.resumes,
        fortuna_discards=written.fortuna.discards,
        free_units_due=written.free_units_due,
        deeds=_deeds("deeds", written.deeds, rules, terms),
    )
    if len(entered := written.fortuna.entered) == 2:
        need_known("fortuna.entered", entered[:1], rules.fortuna.deck)
        need_known("fortuna.entered", filter(None, entered[1:]), rules.board.territories)
        public.fortuna_entered = (entered[0], entered[1])
    state = State(0, terms, rules, public, {REFEREE: Private()})
    _place_clouds(state, written)
    for power in terms.players:
        _add_power(state, power, data.get("powers", {}).get(power, {}))
    for area, held in data.get("neutrals", {}).items():
        cards = convert(held.get("cards", []), list[str], f"neutrals.{area}.cards")
        need_known(f"neutrals.{area}.cards", cards, rules.cards)
        if items := {**Counter(cards), **_stock(rules, held, f"neutrals.{area}", {})}:
            public.arsenals[area] = items
    _assign_control(state, written)
    add_deals(state, data.get("deals", {}))
    _check_expansions(state)
    for fault in faults(state):
        raise LedgerError(fault)
    return state


def _check_expansions(state: State) -> None:
    """A piece that is not in play most likely means that `expansions` was forgotten."""
    rules, public = state.rules, state.public
    holdings = {f"powers.{power}": stock for power, stock in public.stocks.items()}
    for book in PIECE_BOOKS:
        for area, here in getattr(public, book).items():
            holdings |= {f"{book}.{area}.{owner}": pieces for owner, pieces in here.items()}
    for path, held in holdings.items():
        for kind in held:
            if rules.is_piece(kind) and not rules.in_play(kind):
                piece = rules.piece(kind)
                raise LedgerError(
                    f"{path}: {piece.plural} need the expansion '{piece.expansion}'."
                    " Add it to `expansions`."
                )


def need_known(key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            few = f" Choose from {', '.join(known)}." if 0 < len(known) <= 9 else ""
            raise LedgerError(f"{key}: '{name}' is not known here.{suggest(name, known) or few}")


def _deeds(key: str, deeds: list[Deed], rules: Ruleset, terms: Terms) -> list[Deed]:
    for deed in deeds:
        need_known(key, [deed.power, deed.victim or deed.power], terms.players)
        need_known(key, filter(None, [deed.area]), rules.board.areas)
    return deeds


def _space(rules: Ruleset, written: _PositionData, resource: str) -> int:
    track, space = rules.market.track, written.market_spaces.get(resource)
    price = written.market.get(resource)
    if space is not None and space < len(track) and price in (None, track[space]):
        return space
    if price is not None and price not in track:
        prices = ", ".join(map(str, dict.fromkeys(track)))
        raise LedgerError(f"market.{resource} = {price}: the track's prices are {prices}.")
    return space_of(rules, price or rules.market.start)


def _stacks(rules: Ruleset, written: _Stacks) -> Stacks:
    kinds = {key_of(rules, kind): kind for kind in rules.units}
    stacks: Stacks = {}
    for area, here in written.items():
        for owner, counts in here.items():
            if pieces := {kinds[key]: count for key, count in counts.items() if count}:
                stacks.setdefault(area, {})[owner] = pieces
    return stacks


def _stock(rules: Ruleset, data: Mapping[str, Any], path: str, defaults: Counts) -> Counts:
    keys = {key_of(rules, kind): kind for kind in rules.weapons} | {r: r for r in defaults}
    written: Counts = convert({k: data[k] for k in keys if k in data}, dict[str, Count], path)
    return minus(defaults | {keys[key]: count for key, count in written.items()}, {})


def _place_clouds(state: State, written: _PositionData) -> None:
    public, open_after = state.public, state.rules.strategic.open_after
    public.fallout = written.fallout
    for area, cloud in written.clouds.items():
        if cloud == "nuke":
            public.nuked.append(area)
        elif cloud and area not in public.fallout:
            mutants = "warlord" in state.occupants(area)
            occupied = bool(state.occupants(area)) and not mutants
            public.fallout[area] = Fallout("", public.turn - open_after, occupied, 0, mutants)


def _add_power(state: State, power: str, data: Mapping[str, Any]) -> None:
    rules, public, path = state.rules, state.public, f"powers.{power}"
    written = convert(data, _PowerData, path)
    need_known(f"{path}.researched", written.researched, rules.weapons)
    need_known(f"{path}.companies", written.companies, rules.board.companies)
    need_known(f"{path}.damaged", written.damaged, written.companies)
    need_known(f"{path}.unpaid", written.unpaid, rules.board.companies)
    need_known(
        f"{path}.standing", (key.partition(" in ")[0] for key in written.standing), DECISIONS
    )
    need_known(f"{path}.wronged", written.wronged, state.terms.players)
    need_known(f"{path}.bought", written.bought, written.companies)
    unseen = UNSEEN if state.terms.pace == "action" else ()
    need_known(f"{path}.cards", written.cards, [*rules.cards, *unseen])
    secrets = [f"{other} {secret}" for other in state.terms.players for secret in SECRETS]
    need_known(f"{path}.learned", written.learned, secrets)
    playing = written.status == "playing"
    extra = max(0, written.storage - rules.market.storage)
    public.seats[power] = Seat(
        playing=playing,
        resigned=written.resigned,
        misses=written.misses,
        extra_storage=extra,
        researched=written.researched,
        bids=written.bids,
        missions=written.missions,
        breaches=written.breaches,
        defaults=written.defaults,
    )
    supplies: Counts = dict.fromkeys(RESOURCES, rules.start.supplies if playing else 0)
    public.stocks[power] = _stock(rules, data, path, supplies)
    cash = rules.start.cash * playing if written.cash is None else written.cash
    blank = (
        Intel(key.rpartition(" ")[0], key.rpartition(" ")[2], 0, ()) for key in written.learned
    )
    state.private[power] = Private(
        vault=minus({"cash": cash, "debt": written.debt, "tech": written.tech}, {}),
        companies=dict(Counter(written.companies)),
        hand=dict(Counter(written.cards)),
        unpaid=written.unpaid,
        learned={f"{intel.power} {intel.secret}": intel for intel in (*blank, *written.intel)},
        dossiers=written.dossiers,
        standing=written.standing,
        wronged=written.wronged,
        bought=written.bought,
        windfall=written.windfall,
        deeds=_deeds(f"{path}.deeds", written.deeds, rules, state.terms),
    )
    for company in written.damaged:
        fallout = public.fallout.get(rules.board.companies[company].area)
        if company not in (*public.damage, *public.resumes) and not (fallout and fallout.cleaned):
            public.damage[company] = (
                {"neutron": rules.strategic.repair} if fallout else {"sabotage": 0}
            )
    for surname, officer in written.officers.items():
        _add_officer(state, power, surname, officer)


def _add_officer(state: State, power: str, surname: str, written: _OfficerData) -> None:
    path, board = f"powers.{power}.officers.{surname}", state.rules.board
    if surname in state.public.officers or not surname.replace("-", "").replace("'", "").isalpha():
        raise LedgerError(f"{path}: each officer needs a one-word surname that no other has.")
    may_be_unseen = state.terms.pace == "action"
    post = written.post or ("" if may_be_unseen else board.homes(power)[0])
    need_known(f"{path}.post", filter(None, [post]), board.areas)
    rivals = [other for other in state.terms.players if other != power]
    captor = (written.captor or rivals[0]) if written.status == "captured" else ""
    need_known(f"{path}.captor", filter(None, [captor]), rivals)
    name = written.name or surname
    ranks = {each.surname: each.rank for each in roster_of(state.rules, power)}
    rank = written.rank or ranks.get(surname, "general")
    state.public.officers[surname] = Officer(power, name, rank, written.status, captor)
    unseen = tuple(skill for skill in written.unseen if getattr(written, skill) is None)
    if unseen and not may_be_unseen:
        raise LedgerError(f"{path}: only a game at the action pace may leave a rating unseen.")
    if post or unseen or (written.offense, written.defense) != (None, None):
        rating = Rating(written.offense or 0, written.defense or 0, post, unseen)
        state.private[power].officers[surname] = rating


def _assign_control(state: State, written: _PositionData) -> None:
    """Control comes from homes, then units, then `control`. With `taken`, homes are ignored."""
    public, board = state.public, state.rules.board
    control = {}
    if written.taken is None:
        control = {home: power for power in state.playing() for home in board.homes(power)}
    for area in filter(board.is_land, public.forces):
        control[area] = next(iter(state.occupants(area) or public.forces[area]))
    for area, power in written.control.items():
        need_known(f"control.{area}", filter(None, [power]), state.playing())
        if not board.is_land(area) or (power and state.rivals_in(area, power)):
            raise LedgerError(f"control.{area}: {power} cannot control a sea, or another's ground.")
        control[area] = power or next(iter(state.occupants(area)), "")
    public.control = {
        area: power
        for area, power in control.items()
        if power and power not in NEUTRALS and area not in public.nuked
    }
    public.taken = sorted({*(written.taken or ()), *public.control})
