"""The two orders that only planes carry out: `dogfight` and `bomb`."""

from ledger.orders.forms import Bomb, Dogfight, Lot
from ledger.rules.table import Lapse, Table
from ledger.rules.war.assault import defenders, plan
from ledger.rules.war.battle import counterattack, fight
from ledger.rules.war.raids import fly_raid


def dogfight(table: Table, power: str, order: Dogfight) -> None:
    state, target, origin = table.state, order.target, order.origin
    assault = plan(state, power, order)
    fight(table, assault, may_counter=False)
    won = assault.units and not defenders(state, assault) and power in state.playing()
    survivors = tuple(Lot(kind, count, up_to=True) for kind, count in assault.units.items())
    try:
        if won and order.then_bomb:
            aims = order.then_bomb[: sum(assault.units.values())]
            fly_raid(table, power, Bomb(target, origin, aims, survivors))
        elif won and order.then_attack:
            # The ground attack is an ordinary one, so by default all that can fight there join it.
            ground_attack = plan(state, power, order.tactics.attack(target, origin))
            fight(table, ground_attack, may_counter=False)
    except Lapse as lapse:
        table.note_lapse(power, f"following up the dogfight over {target}", lapse)
    counterattack(table, assault.defender, target, power, origin)


def bomb(table: Table, power: str, order: Bomb) -> None:
    defender = fly_raid(table, power, order)
    counterattack(table, defender, order.target, power, order.origin)
