"""Money, the market, building, research and trade."""

from ledger.game import events as ev
from ledger.game.accounts import Counts
from ledger.game.ruleset import money
from ledger.util.phrases import counted, listed
from projections.spelling import proper
from projections.text.sentences.words import Words, sentence


@sentence.register
def _loan_taken(e: ev.LoanTaken, w: Words) -> str:
    return f"{w.name(e.power)} borrows {money(e.amount)}."


@sentence.register
def _loan_repaid(e: ev.LoanRepaid, w: Words) -> str:
    return f"{w.name(e.power)} repays {money(e.amount)} of its debt."


@sentence.register
def _interest_paid(e: ev.InterestPaid, w: Words) -> str:
    rate = f"{w.rules.money.interest_percent}% of {money(e.debt)}"
    return f"{w.name(e.power)} pays {money(e.amount)} in interest ({rate})."


@sentence.register
def _salaries_paid(e: ev.SalariesPaid, w: Words) -> str:
    by_salary: dict[int, Counts] = {}
    for kind, count in e.units.items():
        by_salary.setdefault(w.rules.units[kind].salary, {})[kind] = count
    each = (
        f"{w.things(units)} at {money(salary)}{' each' * (sum(units.values()) > 1)}"
        for salary, units in by_salary.items()
    )
    return f"{w.name(e.power)} pays {money(e.amount)} in salaries: {'; '.join(each)}."


@sentence.register
def _units_disbanded(e: ev.UnitsDisbanded, w: Words) -> str:
    verb = "cannot pay, and so loses," if e.unpaid else "disbands"
    return f"{w.name(e.power)} {verb} {w.things(e.units)} in {e.area}."


@sentence.register
def _companies_paid(e: ev.CompaniesPaid, w: Words) -> list[str]:
    companies = counted(len(e.paid), "company", "companies")
    salary = money(w.rules.money.company_salary) + " each" * (len(e.paid) > 1)
    paid = f"{money(e.amount)} to run {companies} at {salary}" if e.paid else "no company"
    return [
        f"{w.name(e.power)} pays {paid}.",
        f"Unpaid, and so idle this turn: {listed(e.unpaid)}." if e.unpaid else "",
    ]


@sentence.register
def _resources_produced(e: ev.ResourcesProduced, w: Words) -> str:
    return f"{w.name(e.power)} produces {w.things(e.gained)}."


@sentence.register
def _production_wasted(e: ev.ProductionWasted, w: Words) -> str:
    return f"{w.name(e.power)} wastes {w.things(e.lost)} for want of storage."


def _deal(e: ev.ResourceSold | ev.ResourceBought, w: Words) -> str:
    total = f" = {money(e.count * e.price)}" if e.count != 1 else ""
    return (
        f"{w.thing(e.resource, e.count)} at {money(e.price)}{total}. "
        f"The price is now {money(e.new_price)}."
    )


@sentence.register
def _resource_sold(e: ev.ResourceSold, w: Words) -> str:
    return f"{'To pay its interest, ' * e.forced}{w.name(e.power)} sells {_deal(e, w)}"


@sentence.register
def _resource_bought(e: ev.ResourceBought, w: Words) -> str:
    return f"{w.name(e.power)} buys {_deal(e, w)}"


@sentence.register
def _units_built(e: ev.UnitsBuilt, w: Words) -> str:
    costs = [money(e.cost)] * bool(e.cost)
    costs += [f"{counted(e.sets, 'set')} of supplies"] * bool(e.sets)
    price = f" for {listed(costs)}" if costs else ", already paid for with an earlier build"
    return f"{w.name(e.power)} builds {w.things(e.units)} in {e.area}{price}."


@sentence.register
def _free_unit_placed(e: ev.FreeUnitPlaced, w: Words) -> str:
    return f"{w.name(e.power)} places {w.thing(e.kind, 1)} in {e.area}, free."


@sentence.register
def _weapons_built(e: ev.WeaponsBuilt, w: Words) -> str:
    price = w.things({"cash": e.cost, "minerals": e.minerals})
    return f"{w.name(e.power)} builds {w.things(e.weapons)} for {price}."


@sentence.register
def _agenda_revealed(e: ev.AgendaRevealed, w: Words) -> str:
    return f"{w.name(e.power)}'s research agenda: {', then '.join(map(w.plural, e.weapons))}."


@sentence.register
def _search_begun(e: ev.SearchBegun, w: Words) -> str:
    if w.rules.is_piece(e.target):
        return f"{w.name(e.power)} begins research into {w.plural(e.target)}."
    return f"{w.name(e.power)} prospects for {e.target}."


@sentence.register
def _search_ended(e: ev.SearchEnded, w: Words) -> str:
    cards = f"{counted(e.cards, 'card')} at {money(w.rules.search.card_price)} = {money(e.cost)}"
    found = f"the {e.found} {'card' if w.rules.is_piece(e.target) else 'company'}"
    outcome = f"finds {proper(found)}" if e.found else "stops with nothing found"
    return f"{w.name(e.power)} turns {cards}, and {outcome}."


@sentence.register
def _weapon_researched(e: ev.WeaponResearched, w: Words) -> str:
    return f"{w.name(e.power)} can now build {w.plural(e.weapon)}."


@sentence.register
def _tech_raised(e: ev.TechRaised, w: Words) -> str:
    return f"{w.name(e.power)} reaches tech level {e.level} for {money(e.cost)}."


@sentence.register
def _company_damaged(e: ev.CompanyDamaged, w: Words) -> str:
    cause = "neutron bomb" if e.damage == "neutron" else e.damage
    if e.resumes:
        mending = f"It produces again in turn {e.resumes}."
    else:
        mending = f"Repair costs {money(e.price)}." if e.price else "A die will price its repair."
    return f"{w.name(e.by)}'s {cause} stops the {e.company} company. {mending}"


@sentence.register
def _repair_priced(e: ev.RepairPriced, w: Words) -> str:
    pip = w.rules.services.repair_per_pip
    working = f"a roll of {e.price // pip} x {money(pip)} = " if pip else ""
    return f"Repairing the {e.damage} damage to {e.company} costs {working}{money(e.price)}."


@sentence.register
def _company_repaired(e: ev.CompanyRepaired, w: Words) -> str:
    resumes = f" It produces again in turn {e.resumes}." if e.resumes else ""
    return (
        f"{w.name(e.power)} repairs the {listed(e.damage)} damage to {e.company} "
        f"for {money(e.cost)}.{resumes}"
    )


@sentence.register
def _vehicles_repaired(e: ev.VehiclesRepaired, w: Words) -> str:
    return f"{w.name(e.power)} repairs {w.things(e.units)} in {e.area} for {money(e.cost)}."


@sentence.register
def _trade_settled(e: ev.TradeSettled, w: Words) -> str:
    if e.deal and not (e.gave and e.got):  # The other side may be due later.
        giver, taker = map(w.name, (e.partner, e.power) if e.got else (e.power, e.partner))
        return f"Under e{e.deal}, {giver} gives {taker} {w.things(e.gave or e.got)}."
    return (
        f"{w.name(e.power)} trades with {w.name(e.partner)}{f' (e{e.deal})' * bool(e.deal)}: "
        f"it gives {w.things(e.gave)}, and gets {w.things(e.got)}."
    )


@sentence.register
def _arms_sold(e: ev.ArmsSold, w: Words) -> str:
    buyer = f"{w.name(e.neutral)} of {e.area}"
    return f"{w.name(e.power)} sells {w.things(e.items)} to {buyer} for {money(e.amount)}."


@sentence.register
def _arms_bought(e: ev.ArmsBought, w: Words) -> str:
    seller = f"{w.name(e.neutral)} of {e.area}"
    return f"{w.name(e.power)} buys {w.things(e.items)} from {seller} for {money(e.amount)}."
