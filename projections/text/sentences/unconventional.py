"""Officers, special services and special weapons."""

from ledger.game import events as ev
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import SKILLS
from ledger.util.phrases import counted, listed
from projections.spelling import secret
from projections.text.sentences.words import Words, one, rolled, sentence

_DEATHS = {
    "vanquished": "falls with the beaten force",
    "assassin": "is assassinated",
    "envirowar": "dies with the force that envirowar destroyed",
    "nuke": "dies in the nuclear blast",
    "neutron bomb": "dies in the neutron strike",
    "surrender": "surrenders, and is killed: only a power keeps prisoners",
    "elimination": "is out of the game, with the power that he served",
    "no post": "is lost, with no army or navy left to join",
}


def _officer(power: str, surname: str, w: Words) -> str:
    return f"{w.name(power)}'s officer {surname}"


def _test(roll: int, points: int, needs: int, each: bool = False) -> str:
    """A die and a card's points against a threshold."""
    return f"rolls {rolled([roll], {'card': points})}, needing {needs}{' for each' * each}"


def _harm(destroyed: Counts, total: int, needs: int, each: bool, w: Words) -> str:
    if not destroyed:
        return "enough, but it finds nothing to harm" if total >= needs else "it fails"
    is_company = next(iter(destroyed)) in w.rules.board.companies
    capped = ", all that there was" * (each and sum(destroyed.values()) < total // needs)
    return f"{w.things(destroyed)} {'is hit' if is_company else 'destroyed'}{capped}"


@sentence.register
def _officer_commissioned(e: ev.OfficerCommissioned, w: Words) -> str:
    return f"{w.name(e.power)} commissions {e.rank.capitalize()} {e.name}."


@sentence.register
def _officer_rated(e: ev.OfficerRated, w: Words) -> str:
    known = (f"{skill} {getattr(e, skill)}" for skill in SKILLS if skill not in e.unseen)
    ratings = " and ".join(known) or "ratings that are yet to be seen"
    post = f", and serves in {e.post}" * bool(e.post)
    return f"{_officer(e.power, e.officer, w)} has {ratings}{post}."


@sentence.register
def _officer_posted(e: ev.OfficerPosted, w: Words) -> str:
    if not e.post:
        return f"{_officer(e.power, e.officer, w)} may be anywhere from now on."
    if e.rule == "table.secrets":
        return f"{_officer(e.power, e.officer, w)} turns out to be in {e.post}."
    if e.forced:
        return f"{_officer(e.power, e.officer, w)}, left with no army or navy, goes to {e.post}."
    return f"{w.name(e.power)} posts {e.officer} to {e.post}."


@sentence.register
def _officer_commanded(e: ev.OfficerCommanded, w: Words) -> str:
    return f"{e.officer} takes command for {w.name(e.power)}, adding {e.bonus} to its roll."


@sentence.register
def _rating_changed(e: ev.RatingChanged, w: Words) -> str:
    verb = "rises" if e.after > e.before else "falls"
    change = (
        f"stays at {e.after}" if e.after == e.before else f"{verb} from {e.before} to {e.after}"
    )
    return f"{e.outcome} at {e.area} for {_officer(e.power, e.officer, w)}: {e.rating} {change}."


@sentence.register
def _officer_killed(e: ev.OfficerKilled, w: Words) -> str:
    return f"{_officer(e.power, e.officer, w)} {_DEATHS.get(e.how, f'dies ({e.how})')}."


@sentence.register
def _officer_withdrew(e: ev.OfficerWithdrew, w: Words) -> str:
    route = f"from {e.origin} to {e.target}"
    return f"{_officer(e.power, e.officer, w)} withdraws {route} with {w.things(e.units)}."


@sentence.register
def _officer_captured(e: ev.OfficerCaptured, w: Words) -> str:
    return f"{_officer(e.power, e.officer, w)} surrenders to {w.name(e.captor)} in {e.area}."


@sentence.register
def _prisoner_questioned(e: ev.PrisonerQuestioned, w: Words) -> str:
    return f"{w.name(e.power)} questions {e.officer} about {listed(map(secret, e.secrets))}."


@sentence.register
def _prisoner_transferred(e: ev.PrisonerTransferred, w: Words) -> str:
    route = f"from {w.name(e.previous)} to {w.name(e.captor)}"
    return f"{_officer(e.power, e.officer, w)} passes, as a prisoner, {route}."


@sentence.register
def _officer_returned(e: ev.OfficerReturned, w: Words) -> str:
    return f"{_officer(e.power, e.officer, w)} returns to service."


@sentence.register
def _secrets_learned(e: ev.SecretsLearned, w: Words) -> list[str]:
    source = f"the prisoner {e.prisoner}" if e.prisoner else "a spy"
    learns = f"{w.name(e.power)} learns from {source}:{' nothing.' * (not e.intel)}"
    return [learns, *map(w.intel, e.intel)]


@sentence.register
def _card_gained(e: ev.CardGained, w: Words) -> str:
    card = w.thing(e.card, 1) if e.card else "a card"
    return f"{w.name(e.power)} draws {card}{f' for {money(e.cost)}' * bool(e.cost)}."


@sentence.register
def _agent_lost(e: ev.AgentLost, w: Words) -> str:
    return f"{w.name(e.power)}'s {e.card} card goes back to the deck."


@sentence.register
def _mission_declared(e: ev.MissionDeclared, w: Words) -> str:
    rival, where = w.name(e.target), f" in {e.area}" * bool(e.area)
    if e.suit == "assassin":
        mission = f"after {_officer(e.target, e.aim, w)}{where}"
    elif e.suit == "spy":
        mission = f"to learn {rival}'s {secret(e.aim)}"
    elif e.aim == "coup":
        mission = f"to stage a coup{where}"
    elif e.aim == "company":
        mission = f"against one of {rival}'s companies{where}"
    else:
        mission = f"against {rival}, aiming at {w.aim(e.aim)}{where}"
    return f"{w.name(e.power)} sends {one(e.suit)} {mission}."


@sentence.register
def _assassination_attempted(e: ev.AssassinationAttempted, w: Words) -> list[str]:
    if e.outcome == "not there":
        return [f"{w.name(e.power)}'s assassin finds that {e.officer} is not in {e.area}."]
    card = w.rules.cards.get(e.card)
    why = "card (at a distance)" if card and e.points != card.points else "card"
    outcome = {
        "killed": f"The assassination succeeds: {e.officer} is killed.",
        "both died": f"A tie: {e.officer} and the assassin both die.",
        "foiled": "The assassination is foiled, and the assassin dies.",
    }
    return [
        f"{w.name(e.power)}'s {e.card} rolls {rolled([e.roll], {why: e.points})}; "
        f"{e.officer} rolls {rolled([e.officer_roll], {'defense': e.defense})}.",
        outcome[e.outcome],
    ]


@sentence.register
def _spy_sent(e: ev.SpySent, w: Words) -> str:
    outcome = "no less, so the spy turns double agent" if e.turned else "the spy gets in"
    return (
        f"{w.name(e.power)}'s {e.card} rolls {rolled([e.roll], {'card': e.points})}; "
        f"{w.name(e.victim)} rolls {e.victim_roll}: {outcome}."
    )


@sentence.register
def _secret_sought(e: ev.SecretSought, w: Words) -> str:
    return (
        f"Seeking {w.name(e.victim)}'s {secret(e.secret)}, {w.name(e.power)} "
        f"{_test(e.roll, e.points, e.needs)}: {'found' if e.found else 'not found'}."
    )


@sentence.register
def _sabotage_attempted(e: ev.SabotageAttempted, w: Words) -> str:
    unit = w.rules.units.get(e.aim)
    each = unit.sabotage_each if unit else e.aim in RESOURCES
    test = _test(e.roll, e.points, e.needs, each)
    harm = _harm(e.destroyed, e.roll + e.points, e.needs, each, w)
    return f"{w.name(e.power)}'s {e.card} {test}: {harm}."


@sentence.register
def _coup_attempted(e: ev.CoupAttempted, w: Words) -> str:
    test = _test(e.roll, e.points, e.needs)
    outcome = f"succeeds, and wins over {w.things(e.gained)}" if e.gained else "fails"
    return f"{w.name(e.power)}'s {e.card} {test}: the coup in {e.area} {outcome}."


@sentence.register
def _special_weapon_used(e: ev.SpecialWeaponUsed, w: Words) -> str:
    fee = f", paying {money(e.fee)}" if e.fee else ""
    return f"{w.name(e.owner)} uses {e.card} ({counted(e.points, 'point')}) at {e.area}{fee}."


@sentence.register
def _antidote_shown(e: ev.AntidoteShown, w: Words) -> str:
    return f"{w.name(e.owner)} shows the {e.card}, and its units at {e.area} are safe from it."


@sentence.register
def _envirowar_declared(e: ev.EnvirowarDeclared, w: Words) -> str:
    return (
        f"{w.name(e.power)} pays {money(e.fee)} to wage envirowar ({e.card}) on {e.target}, "
        f"aiming at {w.aim(e.aim)}."
    )


@sentence.register
def _envirowar_struck(e: ev.EnvirowarStruck, w: Words) -> str:
    each = e.aim in w.rules.units and w.rules.units[e.aim].envirowar_each
    against = f"Against {w.name(e.victim)} in {e.area}" if e.victim else f"In {e.area}"
    harm = _harm(e.destroyed, e.roll + e.points, e.needs, each, w)
    return f"{against}, {w.name(e.power)} {_test(e.roll, e.points, e.needs, each)}: {harm}."
