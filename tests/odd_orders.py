"""Readable but odd orders of every form, to mix into the bots' packets.

Most name things that are at hand, so that they get past the first check and into the rules.
"""

from random import Random

from msgspec.structs import replace

from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import GAS_SUITS, SECRETS
from ledger.orders import forms as f
from ledger.orders import spell, spell_choice, vocabulary
from ledger.rules.deals.terms import Proposal, deal_of, impossibility, order_of

UNSENT = {f.Answer, f.Pass}
"""The forms that cannot share a packet with other orders."""


class Oddities:
    def __init__(self, view, power, random):
        self.view, self.power, self.rules, self.board = view, power, view.rules, view.rules.board
        self.random, self.pick = random, random.choice
        self.own = view.private[power]
        self.kinds = [kind for kind in self.rules.units if self.rules.in_play(kind)]
        self.weapons = [kind for kind in self.rules.weapons if self.rules.in_play(kind)]
        self.vehicles = [kind for kind in self.kinds if self.rules.units[kind].branch == "vehicle"]
        self.camps = view.areas_of(power)

    def maybe(self, probability=0.5):
        return self.random.random() < probability

    def likely(self, fitting, anything):
        fitting = list(fitting)
        return self.pick(fitting if fitting and self.maybe(0.9) else list(anything))

    def rarely(self, make, otherwise=""):
        return make() if self.maybe(0.25) else otherwise

    def count(self):
        return self.pick([1, 1, 1, 1, 2, 2, 3, 5, 12, 9999])

    def money(self):
        return self.pick([0, 1, 150, 500, 1000, 1000, 2000, 12_000, 1_000_000])

    def area(self, fitting=()):
        return self.likely(fitting, self.board.areas)

    def camp(self, trait="plural"):
        """An area with the power's pieces, for choice ones that have a trait."""
        units, here = self.rules.units, self.view.pieces
        fit = [a for a in self.camps if any(getattr(units[k], trait) for k in here(a, self.power))]
        return self.area(fit or self.camps)

    def near(self, area):
        return self.area(self.board.links(area))

    def front(self, trait="plural"):
        """A target and where to strike it from."""
        origin = self.camp(trait)
        areas = (origin, *self.board.links(origin))
        return self.area([a for a in areas if self.view.rivals_in(a, self.power)] or areas), origin

    def rival(self):
        players = self.view.terms.players
        return self.likely([power for power in players if power != self.power], players)

    def theirs(self):
        return self.area(self.view.areas_of(self.rival()))

    def lot(self, kinds):
        return f.Lot(self.pick(list(kinds)), self.count(), self.maybe(0.7))

    def lots(self, area):
        there = self.view.pieces(area, self.power)
        kinds = [self.likely(there, self.kinds) for _ in range(self.pick([1, 1, 2, 3]))]
        return tuple(self.lot([kind]) for kind in dict.fromkeys(kinds))

    def of_role(self, role):
        return [kind for kind in self.weapons if role in ("", self.rules.weapons[kind].role)]

    def weapon(self, role=""):
        kinds = self.of_role(role)
        return self.likely([kind for kind in kinds if self.view.stock(self.power, kind)], kinds)

    def card(self, *suits):
        cards = [name for name, card in self.rules.cards.items() if not suits or card.suit in suits]
        return self.likely([name for name in cards if name in self.own.hand], cards)

    def company(self, fitting=()):
        return self.likely(fitting, self.board.companies)

    def kind(self):
        return self.pick([*self.kinds, *self.kinds, *self.weapons, "company"])

    def aim(self, area):
        there = [*self.view.pieces(area, self.view.holder(area)), *self.board.companies_in(area)]
        return self.likely([*there, "company"], [self.kind(), self.company()])

    def officer(self, power):
        roster = self.view.public.officers
        return self.likely([name for name in roster if roster[name].power == power], roster)

    def condition(self):
        test = self.pick(["<", "<=", "=", "!=", ">=", ">"])
        holder = self.pick(["me", "nobody", self.rival()])
        conditions = [
            f.Comparison("price", self.pick(RESOURCES), test, self.money()),
            f.Comparison("own", self.pick(["cash", "debt"]), test, self.money()),
            f.Comparison("own", self.pick([*RESOURCES, *self.weapons]), test, self.count()),
            f.Holding(holder, self.camp(), self.maybe()),
        ]
        return self.pick(conditions)

    def arms(self):
        things = [
            f.Thing("unit", self.pick(self.vehicles or self.kinds)),
            f.Thing("unit", self.pick(self.kinds), self.count()),
        ]
        if self.weapons:
            things.append(f.Thing("weapon", self.weapon(), self.pick([1, 1, 2])))
        if self.rules.uses("unconventional"):
            things.append(f.Thing("card", self.card(*GAS_SUITS, "antidote", "envirowar", "spy")))
        return self.pick(things)

    def things(self):
        things = [
            f.Thing("cash", "cash", self.money()),
            f.Thing("resource", self.pick(RESOURCES), self.count()),
            self.arms(),
        ]
        if roster := self.view.public.officers:
            held = [name for name in roster if roster[name].captor]
            things.append(f.Thing("prisoner", self.likely(held, roster)))
        return tuple(self.random.sample(things, self.pick([0, 1, 1, 2])))

    def attack(self):
        target, origin = self.front()
        by_air, helpers = self.maybe(0.15), self.rarely(self.camp)
        special = self.rules.uses("unconventional")
        return f.Attack(
            self.theirs() if by_air else target,
            origin,
            self.rarely(lambda: self.lots(origin), ()),
            against=self.rival() if self.maybe(0.1) else "",
            by_air=by_air,
            primary=self.rarely(self.kind),
            card=self.rarely(lambda: self.card(*GAS_SUITS)) if special else "",
            leader=self.rarely(lambda: self.officer(self.power)) if special else "",
            occupy=self.pick(["", "all", "none", self.lots(origin)]),
            reinforcements=self.lots(helpers) if helpers else (),
            reinforce_from=helpers,
            reinforce_by_air=bool(helpers) and self.maybe(),
            times=self.pick([1, 1, 2, 5, 99]),
            until_lost=self.rarely(self.count, None),
        )

    def dogfight(self):
        target, origin = self.front("fixed_wing")
        aims = self.rarely(lambda: (self.aim(target),), ())
        if aims or self.maybe():
            return f.Dogfight(target, origin, (), aims)
        return f.Dogfight(target, origin, then_attack=True, tactics=self.battle_tactics())

    def battle_tactics(self):
        gas = (
            self.rarely(lambda: self.card(*GAS_SUITS)) if self.rules.uses("unconventional") else ""
        )
        return f.Tactics(primary=self.rarely(self.kind), card=gas, occupy=self.pick(["", "all"]))

    def counterattack(self, area):
        other_ways = [f.Tactics(self.lots(area)), f.Tactics(by_air=True), f.Tactics(dogfight=True)]
        tactics, tests = self.pick([self.battle_tactics(), *other_ways]), self.tests()
        if self.maybe(0.2):
            tactics, tests = f.Tactics(bombing=("company",)), ()
        choice = self.pick([f.Choice("yes"), f.Choice(areas=self.front())])
        return replace(choice, tactics=tactics, tests=tests)

    def tests(self):
        subject = self.pick(["firepower", "odds", "missiles", "satellites"])
        value = self.random.randint(0, 100) if subject == "odds" else self.rarely(self.count, None)
        return (f.StrengthTest(subject, self.pick(["<", ">="]), value),) if self.maybe() else ()

    def removals(self):
        return tuple(f.Removal(self.kind(), self.rarely(self.count, None)) for _ in range(2))

    def neutral(self):
        area = self.area(
            [a for a in self.view.public.forces if self.view.holder(a) in NEUTRALS][:4]
        )
        return "warlord" if self.board.is_land(area) else "pirate", area

    def duel(self):
        rival, area = self.neutral() if self.maybe(0.2) else (self.rival(), "")
        return f.Duel(self.weapon("satellite"), rival, self.weapon("satellite"), area)

    def bomb(self):
        target, origin = self.front("fixed_wing")
        aims = tuple(self.aim(target) for _ in range(self.pick([1, 1, 2])))
        return f.Bomb(target, origin, aims, self.rarely(lambda: self.lots(origin), ()))

    def launch(self):
        places = [self.theirs(), self.theirs(), self.area(), self.camp(), "space"]
        volleys = [
            f.Volley(self.lot([self.weapon("missile")]), place)
            for place in self.random.sample(places, self.pick([1, 1, 2]))
        ]
        return f.Launch(tuple(volleys), self.rarely(self.removals, ()))

    def envirowar(self):
        area, _ = self.front()
        return f.Envirowar(self.card("envirowar"), area, self.aim(area), self.rarely(self.rival))

    def move(self):
        origin = self.camp(self.pick(["plural", "holds"]))
        stop = self.near(origin)
        goal, via = self.pick(
            [(stop, ()), (stop, ()), (self.near(stop), (stop,)), (self.camp(), ())]
        )
        cargo = self.lots(origin)[:1] if self.maybe() else ()
        return f.Move(self.lots(origin)[: self.count()], origin, goal, cargo, via, self.maybe())

    def deal(self, form):
        dealers = [
            a for a in self.view.public.forces if self.view.holder(a) in ("warlord", "pirate")
        ]
        area = self.area(sorted(dealers)[:4])  # The same few, so that they have things to resell.
        thing = self.arms()
        if thing.sort == "unit":
            end = "origin" if form is f.SellArms else "destination"
            thing = replace(thing, **{end: self.rarely(self.camp)})
        return form(thing, "warlord" if self.board.is_land(area) else "pirate", area)

    def mission(self, form, suit, *fields):
        card = self.rarely(lambda: self.card(suit))
        return form(*fields, card=card, stage=self.random.randint(1, 7))

    def assassinate(self):
        victim = self.rival()
        area = self.area(self.view.areas_of(victim))
        return self.mission(f.Assassinate, "assassin", self.officer(victim), area)

    def sabotage(self):
        aim = self.pick([self.kind(), self.kind(), self.company(), self.pick(RESOURCES)])
        rival, area = (
            self.neutral() if self.maybe(0.2) else (self.rival(), self.rarely(self.theirs))
        )
        others = (self.theirs(), area) if area and rival not in NEUTRALS and self.maybe() else ()
        return self.mission(f.Sabotage, "saboteur", rival, aim, area, others)

    def choice(self, kind, area=""):
        """Any value of a decision but `ask`."""
        area, c = area or self.camp(), f.Choice
        helpers = self.pick([self.near(area), self.camp()])
        sent = c(self.pick(["", "air"]), areas=(helpers,), lots=self.lots(helpers))
        aimed = self.rarely(lambda: (self.theirs(), self.theirs()), ())
        limit = self.rarely(self.money, None)
        special = self.rules.uses("unconventional")
        officer = (self.officer(self.power),) if special else ()
        missiles = [self.weapon("missile")] if self.of_role("missile") else []
        satellites = self.of_role("satellite")
        aims = [c(aims=((kind, self.pick([*missiles, "none"])),)) for kind in satellites]
        values = {
            "target": [c(names=(self.kind(),))],
            "commander": [c(names=officer)] if special else [],
            "weapon": [c("best", limit), c("", limit, (self.card(*GAS_SUITS),))] if special else [],
            "shield": [c(amount=self.count())],
            "surplus": [c(names=(self.kind(), self.kind()))],
            "withdraw": [
                c(
                    areas=(self.near(area),),
                    lots=self.rarely(lambda: self.lots(area), ()),
                    tests=self.tests(),
                )
            ],
            "interrogate": [c(names=tuple(self.random.sample(SECRETS, 3)))],
            "reinforce": [sent],
            "repost": [c(names=officer, areas=(self.camp(),))] if special else [],
            "counterattack": [self.counterattack(area)],
            "retaliate": [
                c(lots=(self.lot([missile]),), areas=aimed, tests=self.tests())
                for missile in missiles
            ],
            "first strike": [
                c(amount=self.count(), areas=self.pick([aimed, ("space",)]), tests=self.tests())
            ],
            "remove": [c(removals=self.removals())],
            "space defense": [c(names=(self.rival(),))],
            "intercept": [c(names=(missile,)) for missile in missiles] + aims,
            "champion": [c(names=(self.rival(),), areas=aimed)],
            "double agent": [c(names=(self.pick(SECRETS),))],
            "earthquake": [c("pay", limit)],
            "disable": [c(names=(self.kind(),))],
            "revolt": [sent],
            "passage": [c(names=(self.rival(),))],
        }.get(kind, [])
        words = [c(word) for word in f.DECISIONS[kind] if word.isalpha() and word.islower()]
        return self.pick([*values, *values, *words, *words, c("default")])

    def standing(self):
        kind, area = self.pick(list(f.DECISIONS)), self.rarely(self.camp)
        return f.Standing(
            kind, f.Choice("ask") if self.maybe(0.1) else self.choice(kind, area), area
        )

    def deal_number(self):
        return self.pick([deal.seq for deal in self.view.deals(self.power)] or [1])

    def trade(self, partner, get):
        """Some parts are for later turns, and some are companies or territories."""
        owned = [f.Thing("company", name) for name in self.own.companies]
        owned += [f.Thing("territory", area) for area in self.view.territories(self.power)]
        give = (*self.things(), *[self.pick(owned)] * self.maybe(0.3)) if owned else self.things()
        turn = self.view.public.turn
        give, get = (
            tuple(replace(thing, turn=self.pick([0, 0, turn + 1, turn + 2])) for thing in side)
            for side in (give, get)
        )
        return f.Trade(partner, give, get, counters=self.rarely(self.deal_number, 0))

    def pact(self, partner):
        until = self.view.public.turn + self.random.randint(0, 3)
        return f.Pact(partner, until, (self.camp(),) * self.maybe(), self.money(), self.maybe())

    def is_refused(self, order):
        """An impossible deal would refuse its whole packet."""
        view = self.view
        return isinstance(order, Proposal) and impossibility(
            view, self.power, order, view.public.turn
        )

    def makers(self):
        """For each form that this game can read: how to make one, and how often to."""
        o, public, camp = self, self.view.public, self.camp()
        sick = self.area(self.view.areas_of(self.power, "disabled"))
        makers = {
            f.Place: (1, lambda: f.Place(o.pick(o.vehicles or o.kinds), o.pick(["", camp]))),
            f.Borrow: (1, lambda: f.Borrow(o.money(), o.maybe())),
            f.Repay: (1, lambda: f.Repay(o.money(), o.maybe())),
            f.Idle: (1, lambda: f.Idle(o.company(o.own.companies))),
            f.Disband: (1, lambda: f.Disband(o.lots(camp), camp)),
            f.Sell: (1, lambda: f.Sell(o.lot(RESOURCES), o.rarely(o.money, None))),
            f.Buy: (1, lambda: f.Buy(o.lot(RESOURCES), o.rarely(o.money, None))),
            f.Prospect: (1, lambda: f.Prospect(o.pick(RESOURCES), o.money())),
            f.Attack: (8, o.attack),
            f.Dogfight: (2, o.dogfight),
            f.Bomb: (2, o.bomb),
            f.Launch: (2, o.launch),
            f.Duel: (1, o.duel),
            f.Move: (8, o.move),
            f.Airlift: (2, lambda: f.Airlift(o.lots(camp), camp, o.area(public.fallout))),
            f.Unload: (1, lambda: f.Unload(o.area(public.loads))),
            f.Clean: (1, lambda: f.Clean(o.area(public.fallout))),
            f.RepairCompany: (1, lambda: f.RepairCompany(o.company(public.damage))),
            f.RepairUnits: (1, lambda: f.RepairUnits((o.lot(o.vehicles or o.kinds),), sick)),
            f.BuildUnits: (
                4,
                lambda: f.BuildUnits((o.lot(o.kinds),), o.pick([camp, o.near(camp)])),
            ),
            f.BuildWeapons: (3, lambda: f.BuildWeapons((o.lot(o.weapons),))),
            f.Research: (
                2,
                lambda: f.Research(o.weapon(), o.rarely(o.money, None), o.rarely(o.camp)),
            ),
            f.Trade: (1, lambda: o.trade(o.rival(), o.things())),
            f.Pact: (1, lambda: o.pact(o.rival())),
            f.Accept: (3, lambda: f.Accept(o.deal_number())),
            f.Decline: (0.5, lambda: f.Decline(o.deal_number())),
            f.Withdraw: (0.5, lambda: f.Withdraw(o.deal_number())),
            f.Default: (0.5, lambda: f.Default(o.deal_number())),
            f.Reserve: (0.5, lambda: f.Reserve(o.random.randint(3, 7))),
            f.VoteDetente: (1, f.VoteDetente),
            f.Resign: (0.05, f.Resign),
            f.Standing: (10, o.standing),
            f.Press: (0.5, lambda: f.Press(o.pick(["all", o.rival()]), "Détente? # Not yet: no.")),
            f.Wait: (0.2, f.Wait),
        }
        if self.rules.uses("high-tech"):
            makers[f.ResearchTech] = (1, f.ResearchTech)
        if self.rules.uses("warlords"):
            makers[f.SellArms] = (3, lambda: o.deal(f.SellArms))
            makers[f.BuyArms] = (2, lambda: o.deal(f.BuyArms))
        if self.rules.uses("unconventional"):
            after = o.rarely(lambda: o.random.randint(1, 7), None)
            makers |= {
                f.ResearchSpecialWeapon: (2, f.ResearchSpecialWeapon),
                f.Envirowar: (2, o.envirowar),
                f.Assassinate: (1, o.assassinate),
                f.Spy: (1, lambda: o.mission(f.Spy, "spy", o.rival(), o.pick(SECRETS))),
                f.Sabotage: (2, o.sabotage),
                f.Post: (2, lambda: f.Post(o.officer(o.power), camp, after)),
            }
            if self.rules.uses("warlords"):
                makers[f.Coup] = (1, lambda: o.mission(f.Coup, "saboteur", o.front()[0]))
        needs = {f.Launch: "missile", f.Duel: "satellite", f.BuildWeapons: "", f.Research: ""}
        unsayable = [form for form, role in needs.items() if not self.of_role(role)]
        return {form: maker for form, maker in makers.items() if form not in unsayable}

    def order(self):
        weights, makers = zip(*self.makers().values(), strict=True)
        order = self.random.choices(makers, weights)[0]()
        if self.is_refused(order):
            return self.order()
        if self.maybe(0.1) and not isinstance(order, f.Wait):
            return replace(order, conditions=(self.condition(),))
        return order


def odd_lines(state, power, random, count):
    oddities, words = Oddities(state.view(power), power, random), vocabulary(state)
    return [spell(oddities.order(), words) for _ in range(count)]


def _agreed_deal(state, power, seed):
    """Both sides of an odd trade and of a pact, so that some are matched."""
    random, turn = Random(f"{seed} deal {state.public.turn}"), state.public.turn
    first, second = random.sample(state.terms.players, 2)
    if power not in (first, second):
        return []
    ours, theirs = (Oddities(state.view(p), p, random) for p in (first, second))
    offers = [ours.trade(second, theirs.things()), ours.pact(second)]
    deals = (deal_of(0, first, offer, turn) for offer in offers if not ours.is_refused(offer))
    return [spell(order_of(deal, power), vocabulary(state)) for deal in deals]


def odd_author(seed, count=10):
    """For `Game.play_on`: each bot's packet with odd orders shuffled in, and odd answers."""

    def author(game, power):
        state, text = game.state, game.bot_packet(power)
        random = Random(f"{seed} {power} {state.public.round.seq}")
        if question := state.open_question():
            if question.kind not in f.DECISIONS:
                return text
            choice = Oddities(state.view(power), power, random).choice(
                question.kind, question.area if question.area in state.rules.board.areas else ""
            )
            return (
                f"answer e{question.seq} {spell_choice(question.kind, choice, vocabulary(state))}"
            )
        lines = [line for line in text.splitlines() if line != "pass"]
        for line in odd_lines(state, power, random, count) + _agreed_deal(state, power, seed):
            lines.insert(random.randint(0, len(lines)), line)
        return "\n".join(lines)

    return author
