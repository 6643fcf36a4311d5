"""The rules in a few sentences a topic. Each topic is silent on what a game does not use."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ledger.engine.forecast.prices import market_rules
from ledger.game.ruleset import Ruleset, money
from ledger.util.phrases import counted, listed
from projections.spelling import proper

Sentences = Iterator[str]


def _turn(rules: Ruleset) -> Sentences:
    yield (
        "A turn has seven stages: 1 Pay, 2 Produce, 3 Sell, 4 Attack, 5 Move, 6 Build and 7 Buy. "
        "The first two need no orders."
    )
    yield (
        f"Of Stages 3 to 7 you may play {rules.turn.bids}. You choose them by giving orders for "
        "them; orders for any stage after those lapse."
    )
    yield (
        f"Attacks begin on turn {rules.turn.first_attack}, and research on turn "
        f"{rules.turn.first_research}. Loans, trades, press and standing orders use up no stage."
    )
    yield "An order that cannot be carried out lapses and costs nothing. The next still runs."


def _winning(rules: Ruleset) -> Sentences:
    terms = rules.detente
    yield (
        "The last power with a home wins at once. Otherwise the game ends in Détente, after its "
        "last turn or when all vote for it, and the highest worth wins."
    )
    parts = [
        "cash less debt",
        f"{money(terms.supply)} a resource" if terms.supply else "resources at the market price",
        f"{money(terms.company)} a company",
        *[f"{money(terms.territory)} a territory"] * bool(terms.territory),
        *[f"{money(terms.card)} a card"] * rules.uses("unconventional"),
        f"{terms.price_percent}% of the price of your units and weapons",
    ]
    yield f"Worth is {listed(parts)}."
    yield "Whoever takes your last home takes all that you own, and you are out."
    if terms.windfall_limit:
        yield (
            "What you gain from other powers by deals, as spoils, or in land left undefended is a "
            f"windfall. You may spend it, but it adds at most {money(terms.windfall_limit)} in all."
            " A traded company counts with what it will yet yield."
        )
    if rules.start.treasury:
        yield f"The first to take a neutral territory finds {money(rules.start.treasury)} there."
    loser = "whoever made the last one" if rules.options.winter_loses_alone else "everyone"
    yield f"At {rules.strategic.winter_clouds} nuclear clouds, {loser} loses."


def _money(rules: Ruleset) -> Sentences:
    finance = rules.money
    yield (
        f"Money is in $ millions. In Stage 1 you pay interest, each unit's salary, and "
        f"{money(finance.company_salary)} for each company. Unpaid units are lost, and unpaid "
        "companies yield nothing."
    )
    yield (
        f"Loans go in steps of {money(finance.loan_step)}, up to {money(finance.debt_limit)}, at "
        f"{finance.interest_percent}% a turn."
    )


def _market(rules: Ruleset) -> Sentences:
    market = rules.market
    yield (
        f"Your companies yield grain, oil and minerals in Stage 2. You can store {market.storage} "
        "of each, and the rest is wasted. Sell in Stage 3, and buy in Stage 7."
    )
    yield (
        f"Prices start at {money(market.start)}, and run from {money(market.track[0])} to "
        f"{money(market.track[-1])}."
    )
    yield from market_rules(rules)
    yield (
        f"`prospect` turns cards at {money(rules.search.card_price)} each until it finds a company."
    )


def _battle(rules: Ruleset) -> Sentences:
    battle = rules.battle
    yield (
        f"Each side pays a set for a roll. The attacker rolls {_dice(battle.attacker_dice)}, and "
        f"the defender {_dice(battle.defender_dice)}, or {_dice(battle.resisting_dice)} if it does "
        "not pay. Higher firepower earns another die, and so do more L-stars."
    )
    if rules.has_vehicles:
        yield (
            f"Each {battle.edge_step} of your lead in firepower adds a point. A side with no air "
            "cover has its firepower halved if the other has some."
        )
    kills = [
        f"{unit.kill} for {proper(unit.plural)}"
        for kind, unit in rules.units.items()
        if rules.in_play(kind) and unit.branch != "site"
    ]
    yield f"Points destroy enemy units: {listed(kills)}. Both sides' losses fall at once."
    yield (
        "If you clear the target you move in, and take the companies there. `times 3` attacks "
        "again with the survivors. Ask `odds` before you commit."
    )


def _dice(count: int) -> str:
    return counted(count, "die", "dice")


def _movement(rules: Ruleset) -> Sentences:
    yield (
        "Each unit pays for each step, in Stage 5; `costs` lists the rates. With no `via`, a move "
        "takes the cheapest way. An airlift goes any distance."
    )
    yield (
        "You control an empty territory by stopping in it, and keep it after you leave. To enter "
        "one that has another's units, attack it. Troops board navies, and land, at ports."
    )


def _building(rules: Ruleset) -> Sentences:
    yield (
        "Build in Stage 6, in a home that you control or where you have an army. A navy goes in a "
        "light blue sea with a port there. Most units cost sets as well as money: see `costs`."
    )
    yield (
        f"Your first of each weapon needs `research`, from turn {rules.turn.first_research}: cards "
        f"are turned at {money(rules.search.card_price)} each until the right one shows. `max` "
        "caps the spending."
    )
    if rules.uses("high-tech"):
        yield (
            f"`research tech` costs {money(rules.tech.price)} a level, up to {rules.tech.limit}. "
            "The higher level gets a die and points in battle."
        )


def _missiles(rules: Ruleset) -> Sentences:
    yield (
        "`launch` fires a salvo in Stage 4. A nuke destroys everything in a territory, and closes "
        "it for good."
    )
    if rules.uses("neutron"):
        reload = "turn" if rules.options.silos_fire_once else "salvo"
        yield (
            "A neutron bomb removes a die's worth of pieces, and strands the rest for whoever "
            f"moves in. A silo fires one missile a {reload}, and a spaceport launches one "
            "satellite a turn."
        )
    shots = [
        f"{proper(weapon.plural)} hit on {weapon.hits} or less"
        for kind, weapon in rules.weapons.items()
        if weapon.hits and rules.in_play(kind)
    ]
    yield f"Each satellite has one shot at a salvo: {listed(shots)}."
    yield "`standing retaliate` fires back for you."


def _officers(rules: Ruleset) -> Sentences:
    officers = rules.officers
    yield (
        f"You have {counted(officers.generals, 'general')} and "
        f"{counted(officers.admirals, 'admiral')}, secretly rated up to {officers.best}. One who "
        "is posted where a battle starts or falls adds a rating to your roll."
    )
    yield "`post` moves one, free. Victories raise a rating, and defeats lower it."


def _cards(rules: Ruleset) -> Sentences:
    special = rules.special_weapons
    yield (
        "You draw an assassin, a spy or a saboteur each turn, and may send one of each a turn "
        "without using up a stage. A mission rolls a die and adds its card. A `coup` needs "
        f"{rules.services.coup}, and wins a warlord's land and units."
    )
    yield (
        f"`research special weapon` draws a biowar, chemwar or envirowar card for "
        f"{money(special.draw_price)}. Each use costs {money(special.fee_per_point)} a point."
    )


def _warlords(rules: Ruleset) -> Sentences:
    yield "Warlords hold the neutral territories, and pirates some seas. They only defend."
    if rules.options.neutral_companies:
        yield "The first to take a neutral territory gets its companies that nobody owns."
    offers = [
        f"{money(piece.neutral.pays)} for {proper(rules.count(kind, 1))}"
        for kind in (*rules.units, *rules.weapons)
        if rules.in_play(kind) and (piece := rules.piece(kind)).neutral.pays
    ]
    if offers:
        limit = " You make one sale a turn, of nothing new." * rules.options.limit_arms_sales
        if most := rules.neutrals.largest_sale:
            limit += f" A sale is of {counted(most, 'piece')} at most."
        yield f"In Stage 6 they buy arms, and use them in defense: {listed(offers)}.{limit}"


def _fortuna(rules: Ruleset) -> Sentences:
    yield (
        f"From turn {rules.fortuna.first_turn}, a card opens each turn: a calm year, or an "
        "earthquake, a disease or a revolt in a territory that has someone's units."
    )


def _trades(rules: Ruleset) -> Sentences:
    answer = "writes `accept e812`, or files" if rules.options.offers else "files"
    yield (
        f"A `trade` line sends your partner an offer. It happens if your partner {answer} the "
        "matching line for the same turn. Cash and resources change hands as Stage 3 opens, and "
        "arms as Stage 6 opens."
    )
    if rules.options.trades_over_time:
        yield (
            "Any part may fall due `on turn N`, as Stage 3 opens: `give 2000 get 2400 on turn 5` "
            "is a loan. A power that cannot or will not pay defaults, and everyone is told. A "
            "promise counts for nothing at Détente."
        )
    if rules.options.property_trades:
        yield "Companies can be traded, and so can empty territories other than your own homes."
    if limit := rules.detente.windfall_limit:
        yield f"Your net gain from deals is a windfall, and windfalls add {money(limit)} at most."


def _pacts(rules: Ruleset) -> Sentences:
    if not rules.options.pacts:
        yield "This game is played without pacts."
        return
    yield (
        "A pact promises peace to the end of a turn. Any attack on your partner breaks it, and so "
        "do stopping in its territory and a mission whose agent is caught. Striking back does not."
    )
    yield "Nothing prevents a breach, but everyone is told, and you pay any forfeit."


def _conditions(rules: Ruleset) -> Sentences:
    yield (
        "Put `if CONDITION:` before an order, as in `if ussr attacks me: launch 1 nuke at Kola`. "
        "Join tests with `and`, `or`, `not` and brackets. Each tests only what you may know."
    )
    yield (
        "The position: `oil price >= 500`, `cash < 2000`, `nukes > 0`, `ussr holds Kola`, "
        "`ussr armies in Kola >= 3`, `enemy units in Kola = 0`, `my pact with ussr stands`."
    )
    missions = ", `spied on me`, `sabotaged me`, `sent an assassin against me`"
    yield (
        "What a power, or `anyone`, did: `ussr attacked me`, `attacked Alaska`, `launched at me`, "
        f"`broke a pact with me`, `defaulted on me`{missions * rules.uses('unconventional')}. "
        "That covers this turn and last, unless you add `this turn` or `last turn`, or write "
        "`attacks`. Any Stage 4 order is an attack, and a counterattack or retaliation is none."
    )
    yield (
        "An order above: `order 2 succeeded`, `order 2 failed`, or `that succeeded` for the one "
        "just above. Count the turn's orders from 1, without press or comments. An attack succeeds "
        "if it clears the target; a strike or mission, if it hits; a search, if it finds; any "
        "other order, if it does not lapse."
    )
    yield (
        "An order that waits for a rival's deed, or for an order of yours, is played as soon as "
        "the stage's other orders have made it true. Only then does it use up a stage."
    )


def _deadlines(rules: Ruleset) -> Sentences:
    yield (
        "A round is played at its deadline, or soon after everyone has filed. Until then a new "
        "packet replaces your earlier one, and `wait` keeps the round open."
    )
    yield (
        "If you send nothing, your standing orders and the defaults play. After "
        f"{rules.turn.misses} misses in a row, rounds stop waiting for you until you file again."
        " To go away for a time, say so on your page, or send `away until the 14th`."
    )


class Topic(NamedTuple):
    tell: Callable[[Ruleset], Sentences]
    other_words: str
    expansion: str = ""


TOPICS = {
    "turn": Topic(_turn, "turns stage stages bid bids"),
    "winning": Topic(_winning, "win victory detente worth score scoring ending goal"),
    "money": Topic(_money, "cash loan loans debt interest salary salaries upkeep"),
    "market": Topic(_market, "sell selling buy buying price prices resources companies prospect"),
    "battle": Topic(_battle, "battles attack attacks attacking combat war dice defense firepower"),
    "movement": Topic(_movement, "move moving airlift navies territory territories"),
    "building": Topic(_building, "build research tech"),
    "missiles": Topic(_missiles, "missile launch nuke nukes neutron satellites star stars lstar"),
    "officers": Topic(_officers, "officer generals admirals post", "unconventional"),
    "cards": Topic(
        _cards, "missions spy spies assassins sabotage saboteurs coup gas biowar", "unconventional"
    ),
    "warlords": Topic(_warlords, "warlord pirate pirates neutrals arms", "warlords"),
    "fortuna": Topic(_fortuna, "earthquake earthquakes disease revolt", "fortuna"),
    "trades": Topic(_trades, "trade trading deals offer offers lend default"),
    "pacts": Topic(_pacts, "pact truce treaty peace forfeit"),
    "conditions": Topic(_conditions, "condition conditional if unless react reactions"),
    "deadlines": Topic(_deadlines, "deadline round rounds packet packets"),
}


def topics_of(rules: Ruleset) -> list[str]:
    return [name for name, topic in TOPICS.items() if rules.uses(topic.expansion)]


def find_topic(word: str) -> str | None:
    named = (name for name, topic in TOPICS.items() if word in (name, *topic.other_words.split()))
    return next(named, None)
