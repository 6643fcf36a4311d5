"""Filling in the secrets that a view lacks, with a best guess."""

from ledger.bots.public_record import PublicRecord
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.state import Intel, Private, Rating, State

_CARDS_PER_PROSPECT = 4


def guess_state(view: State, record: PublicRecord | None = None) -> State:
    """The view with the likeliest cash, tech and companies for each hidden power.

    Hands have the right size but arbitrary cards, and there are no officers. The result shares
    its other parts with the view.
    """
    hidden = [power for power in view.terms.players if power not in view.private]
    if not hidden:
        return view
    companies = _guess_companies(view, hidden, record)
    any_card = next(iter(view.rules.cards), "")
    private = dict(view.private)
    for power in hidden:
        cards = view.stock(power, "cards")
        private[power] = Private(
            vault=_guess_vault(view, power, len(companies[power]), record),
            companies=companies[power],
            hand={any_card: cards} if cards else {},
        )
    return State(view.seq, view.terms, view.rules, view.public, private)


def latest_intel(view: State, power: str, secret: str) -> Intel | None:
    """What a spy or a prisoner has told the viewer about one of a power's secrets."""
    for private in view.private.values():
        for intel in private.learned.values():
            if intel.power == power and intel.secret == secret:
                return intel
    return None


def known_officers(view: State, power: str) -> dict[str, Rating]:
    intel, found = latest_intel(view, power, "officers"), {}
    for fact in intel.facts if intel else ():
        surname, ratings, _, post = fact.split(" ", 3)
        offense, defense = map(int, ratings.replace("?", "0").split("/"))
        found[surname] = Rating(offense, defense, post)
    return found


def _number_in(intel: Intel) -> int:
    return int("".join(filter(str.isdigit, intel.facts[0])))


def _guess_vault(view: State, power: str, companies: int, record: PublicRecord | None) -> Counts:
    rules = view.rules
    if not view.public.seats[power].playing:
        return {}
    tech = record.tech[power] // max(1, rules.tech.points_per_level) if record else 0
    if intel := latest_intel(view, power, "tech"):
        tech = max(tech, _number_in(intel))
    if record:
        searches = sum([record.prospects.get((power, resource), 0) for resource in RESOURCES])
        cash = record.cash[power] + (0 if record.from_set_up else rules.start.cash)
        cash -= searches * _CARDS_PER_PROSPECT * rules.search.card_price + tech * rules.tech.price
        cash -= record.cards_bought[power] * rules.special_weapons.draw_price
        cash -= (
            record.turns_paid * min(companies, rules.market.storage) * rules.money.company_salary
        )
    else:  # With nothing to go on, the others are taken to be as rich as the viewer.
        own = [view.cash(p) - view.debt(p) for p in view.private if p in view.public.seats]
        cash = own[0] if own else rules.start.cash
    intel = None if record else latest_intel(view, power, "cash")
    if intel and intel.turn >= view.public.turn - 1:
        cash = _number_in(intel)
    vault = {"cash": cash, "debt": min(-cash, rules.money.debt_limit), "tech": tech}
    return {item: amount for item, amount in vault.items() if amount > 0}


def _guess_companies(
    view: State, hidden: list[str], record: PublicRecord | None
) -> dict[str, Counts]:
    """A company goes with its territory, if anyone has owned it. Each prospect finds one more."""
    public, board = view.public, view.rules.board
    seen = {name for private in view.private.values() for name in private.companies}
    owned: dict[str, Counts] = {power: {} for power in hidden}
    unowned: dict[str, list[str]] = {}
    with_land = view.rules.options.neutral_companies
    for name, (area, resource, _) in board.companies.items():
        if name in seen or area in public.nuked:
            continue
        fallout = public.fallout.get(area)
        holder = fallout.firer if fallout and not fallout.occupied else public.control.get(area)
        if holder in owned and (with_land or board.areas[area].home in public.seats):
            owned[holder][name] = 1
        elif not holder:
            unowned.setdefault(resource, []).append(name)
    for (power, resource), count in record.prospects.items() if record else ():
        left = unowned.get(resource, [])
        for _ in range(count if power in owned else 0):
            if left:
                owned[power][left.pop()] = 1
    return {power: found if public.seats[power].playing else {} for power, found in owned.items()}
