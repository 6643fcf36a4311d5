"""Every order that the language can say, built from the typed forms and not from text."""

from ledger.game.board import RESOURCES
from ledger.game.ruleset import SECRETS
from ledger.orders import forms as f
from ledger.orders.conditions import joined, negated
from tests.orders.draws import builds, integers, just, one_of, sampled_from, some
from tests.orders.games import FULL

RULES = FULL.rules


def cards(*suits):
    return sampled_from([name for name, card in RULES.cards.items() if card.suit in suits])


def blank_or(item):
    return just("") | item


def lot(kinds):
    return builds(f.Lot, kinds, count, flag)


def lots(kinds, least=1):
    return some(lot(kinds), least).map(lambda drawn: tuple({e.kind: e for e in drawn}.values()))


flag, count, money = sampled_from([False, True]), integers(1, 9999), integers(0, 1_000_000)
limit, stage = just(None) | money, integers(1, 7)
area, company = sampled_from(list(RULES.board.areas)), sampled_from(list(RULES.board.companies))
unit, weapon = sampled_from(list(RULES.units)), sampled_from(list(RULES.weapons))
missile, satellite = (sampled_from(RULES.weapon_kinds(role)) for role in ("missile", "satellite"))
resource, secret, power = sampled_from(RESOURCES), sampled_from(SECRETS), sampled_from(FULL.players)
officer = sampled_from([surname for surname, _ in FULL.officers])
neutral, gas = sampled_from(["warlord", "pirate"]), cards("biowar", "chemwar")
kind = unit | weapon | just("company")
aim, units, target = kind | company, lots(unit), area | just("space")
operator = sampled_from(["<", "<=", "=", "!=", ">=", ">"])

condition = one_of(
    builds(f.Comparison, just("price"), resource, operator, money),
    builds(f.Comparison, just("own"), sampled_from(["cash", "debt"]), operator, money),
    builds(f.Comparison, just("own"), resource | weapon, operator, integers(0, 9999)),
    builds(f.Holding, power | neutral | sampled_from(["me", "nobody"]), area, flag),
)
when = sampled_from(["this turn", "last turn", "this turn or last"])
doer, victim = blank_or(power), blank_or(power | just("me"))
owner = blank_or(power | neutral | sampled_from(["me", "enemy"]))
simple_test = one_of(
    condition,
    builds(f.DeedTest, doer, sampled_from(["battle", "missiles"]), victim, blank_or(area), when),
    builds(f.DeedTest, doer, sampled_from(["espionage", "saboteur", "assassin", "breach"]), victim),
    builds(f.DeedTest, doer, just("nonpayment"), sampled_from(["", "me"]), just(""), when),
    builds(f.PactTest, sampled_from(["me", "usa"]), just("ussr")),
    builds(f.OrderTest, integers(1, 500), flag),
    builds(f.ForceTest, owner, blank_or(unit), area, operator, integers(0, 9999)),
)
any_condition = simple_test
for _ in range(2):
    group = builds(joined, sampled_from([f.AllOf, f.AnyOf]), some(any_condition))
    any_condition = group | group.map(negated)


def arms(**route):
    return one_of(
        builds(f.Thing, just("unit"), unit, count, **route),
        builds(f.Thing, just("weapon"), weapon, count),
        builds(f.Thing, just("card"), sampled_from(list(RULES.cards))),
    )


thing = one_of(
    arms(origin=blank_or(area), destination=blank_or(area)),
    builds(f.Thing, just("cash"), just("cash"), money),
    builds(f.Thing, just("resource"), resource, count),
    builds(f.Thing, just("prisoner"), officer),
    builds(f.Thing, just("cash"), just("cash"), money, turn=count),
    builds(f.Thing, just("company"), company, turn=integers(0, 9)),
    builds(f.Thing, just("territory"), area, turn=integers(0, 9)),
)


def choice(words, *others):
    return one_of(sampled_from([*words.split(), "ask", "default"]).map(f.Choice), *others)


def named(item, most=1, **more):
    return builds(f.Choice, names=some(item, 1, most), **more)


removals = some(builds(f.Removal, kind, just(None) | count))
strength_test = builds(
    f.StrengthTest,
    sampled_from(["firepower", "missiles", "satellites"]),
    operator,
    just(None) | count,
) | builds(f.StrengthTest, just("odds"), operator, integers(0, 100))
tests = some(strength_test, 0, 2)
battle = {
    "primary": blank_or(kind),
    "card": blank_or(gas),
    "occupy": units | sampled_from(["all", "none", ""]),
}
leaders = (
    {"leader": blank_or(officer | just("nobody"))},
    {"leader": officer, "second_leader": officer},
)


def tactics(**more):
    return one_of(*(builds(f.Tactics, **battle, **named, **more) for named in leaders))


def counterattack(**fields):
    """Back at the attacker, or between two areas."""
    return builds(f.Choice, just("yes"), **fields) | builds(
        f.Choice, areas=some(area, 2, 2), **fields
    )


one_area = some(area, 1, 1)
sent = builds(f.Choice, blank_or(just("air")), areas=one_area, lots=units)
CHOICES = {
    "defend": choice("pay resist"),
    "target": choice("", named(kind)),
    "commander": choice("best nobody", named(officer)),
    "weapon": choice("none", builds(f.Choice, just("best"), limit), named(gas, amount=limit)),
    "antidote": choice("show hide"),
    "shield": choice("best always never", builds(f.Choice, amount=integers(0, 9999))),
    "surplus": choice("dearest", named(kind, 3)),
    "withdraw": choice("none", builds(f.Choice, areas=one_area, lots=lots(unit, 0), tests=tests)),
    "surrender": choice("no", builds(f.Choice, just("yes"), tests=tests)),
    "interrogate": choice("", named(secret, 3)),
    "reinforce": choice("none", sent),
    "repost": choice("none", named(officer, areas=one_area)),
    "counterattack": choice(
        "none",
        counterattack(tactics=tactics(units=lots(unit, 0), by_air=flag), tests=tests),
        counterattack(tactics=builds(f.Tactics, lots(unit, 0), dogfight=flag), tests=tests),
        counterattack(tactics=builds(f.Tactics, lots(unit, 0), bombing=some(aim))),
    ),
    "retaliate": choice(
        "none", builds(f.Choice, lots=lots(missile), areas=some(target, 0), tests=tests)
    ),
    "first strike": choice(
        "none",
        builds(
            f.Choice, amount=count, areas=some(target, 0), removals=just(()) | removals, tests=tests
        ),
    ),
    "remove": choice("", builds(f.Choice, removals=removals)),
    "sams": choice("both before none"),
    "intercept": choice(
        "none",
        named(missile),
        builds(
            f.Choice,
            aims=some(builds(lambda *aim: aim, satellite, missile | just("none"))).map(
                lambda aims: tuple(dict(aims).items())
            ),
        ),
    ),
    "champion": choice(
        "none all", named(power, 3, areas=some(area, 0)), builds(f.Choice, areas=some(area))
    ),
    "space defense": choice("yes no first", named(power, 3)),
    "double agent": choice("", named(secret)),
    "earthquake": choice("refuse", builds(f.Choice, just("pay"), limit)),
    "disable": choice("", named(kind)),
    "revolt": choice("none", sent),
    "passage": choice("none all", named(power, 3)),
}


def conditional(form, *fields, **more):
    return builds(form, *fields, conditions=some(condition, 0, 2), **more)


def mission(form, suit, *fields):
    return conditional(form, *fields, card=blank_or(cards(suit)), stage=stage)


def attack(**more):
    return conditional(
        f.Attack,
        area,
        area,
        lots(unit, 0),
        against=blank_or(power | neutral),
        by_air=flag,
        **battle,
        times=integers(1, 99),
        until_lost=just(None) | count,
        **more,
    )


prisoners = some(builds(f.Thing, just("prisoner"), officer))
message = some(some(sampled_from("aZ9é:#,.'\u201c-"), 1, 6).map("".join)).map(" ".join)
ORDERS = {
    f.Place: conditional(f.Place, unit, blank_or(area)),
    f.Borrow: conditional(f.Borrow, money, flag),
    f.Repay: conditional(f.Repay, money, flag),
    f.Idle: conditional(f.Idle, company),
    f.Disband: conditional(f.Disband, units, area),
    f.Sell: conditional(f.Sell, lot(resource), limit),
    f.Buy: conditional(f.Buy, lot(resource), limit),
    f.Prospect: conditional(f.Prospect, resource, limit),
    f.Attack: attack(**leaders[0])
    | attack(**leaders[1], reinforcements=units, reinforce_from=area, reinforce_by_air=flag),
    f.Dogfight: conditional(f.Dogfight, area, area, lots(unit, 0), some(aim, 0))
    | conditional(f.Dogfight, area, area, then_attack=just(True), tactics=tactics()),
    f.Bomb: conditional(f.Bomb, area, area, some(aim), lots(unit, 0)),
    f.Launch: conditional(
        f.Launch, some(builds(f.Volley, lot(missile), target)), just(()) | removals
    ),
    f.Duel: conditional(f.Duel, satellite, power, satellite)
    | conditional(f.Duel, satellite, neutral, satellite, area),
    f.Envirowar: conditional(f.Envirowar, cards("envirowar"), area, aim, blank_or(power)),
    f.Move: conditional(f.Move, units, area, area, lots(unit, 0), some(area, 0), flag),
    f.Airlift: conditional(f.Airlift, units, area, area),
    f.Unload: conditional(f.Unload, area),
    f.Clean: conditional(f.Clean, area),
    f.RepairCompany: conditional(f.RepairCompany, company),
    f.RepairUnits: conditional(f.RepairUnits, units, area),
    f.BuildUnits: conditional(f.BuildUnits, units, area),
    f.BuildWeapons: conditional(f.BuildWeapons, lots(weapon)),
    f.Research: conditional(f.Research, weapon, limit, blank_or(area)),
    f.ResearchSpecialWeapon: conditional(f.ResearchSpecialWeapon),
    f.ResearchTech: conditional(f.ResearchTech),
    f.SellArms: conditional(f.SellArms, arms(origin=blank_or(area)), neutral, area),
    f.BuyArms: conditional(f.BuyArms, arms(destination=blank_or(area)), neutral, area),
    f.Assassinate: mission(f.Assassinate, "assassin", officer, area),
    f.Spy: mission(f.Spy, "spy", power, secret),
    f.Sabotage: mission(f.Sabotage, "saboteur", power, resource | aim, blank_or(area))
    | mission(f.Sabotage, "saboteur", power, aim, area, some(area))
    | mission(f.Sabotage, "saboteur", neutral, resource | aim, area),
    f.Coup: mission(f.Coup, "saboteur", area),
    f.Post: conditional(f.Post, officer, area, just(None) | stage),
    f.Trade: conditional(f.Trade, power, some(thing, 0), some(thing, 0))
    | conditional(f.Trade, power, prisoners, just(()), stage)
    | conditional(f.Trade, power, just(()), prisoners, on_capture=flag),
    f.Pact: conditional(f.Pact, power, count, some(area, 0), money, flag, integers(0, 900)),
    **{kind: conditional(kind, count) for kind in (f.Accept, f.Decline, f.Withdraw, f.Default)},
    f.Reserve: conditional(f.Reserve, integers(3, 7)),
    f.VoteDetente: conditional(f.VoteDetente),
    f.Resign: conditional(f.Resign),
    f.Standing: one_of(
        *(
            conditional(
                f.Standing,
                just(name),
                value,
                blank_or(target if name in f.DECIDED_IN_SPACE else area),
            )
            for name, value in CHOICES.items()
        )
    ),
    f.Press: conditional(f.Press, power | just("all"), message)
    | conditional(f.Press, just("usa"), message, just(("china", "ussr"))),
    f.Answer: builds(f.Answer, money, sampled_from(["3 4", "W. Canada from Alaska", "pay"])),
    f.Pass: just(f.Pass()),
    f.Wait: just(f.Wait()),
}
