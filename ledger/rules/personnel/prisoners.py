"""Capturing, questioning and handing over officers."""

from ledger.game import events as ev
from ledger.game.ruleset import SECRETS, money
from ledger.game.state import SKILLS, Intel, State
from ledger.rules.revisions import Correction
from ledger.rules.table import Table, only

_USUAL_QUESTIONS = ("officers", "weapons", "cash", *SECRETS)


def intel(state: State, power: str, secret: str) -> Intel:
    """One of a power's secrets, as it stands now."""
    private = state.private[power]
    if secret == "cash":
        facts = [money(state.cash(power))]
    elif secret == "companies":
        facts = sorted(private.companies)
    elif secret == "tech":
        facts = [f"level {state.tech(power)}"]
    elif secret == "officers":
        facts = [
            f"{surname} {'/'.join(map(rating.shown, SKILLS))} in {rating.post or 'hiding'}"
            for surname, rating in sorted(private.officers.items())
            if state.public.officers[surname].status == "active"
        ]
    else:
        held = sorted(card for card in private.hand if state.rules.deck_of(card) == secret)
        facts = [card for card in held for _ in range(private.hand[card])]
    return Intel(power, secret, state.public.turn, tuple(facts))


def capture(table: Table, surname: str, captor: str, area: str) -> None:
    state = table.state
    power = state.public.officers[surname].power
    if captor not in state.playing():  # Warlords keep no prisoners.
        table.emit(ev.OfficerKilled(power, surname, "surrender"), "officers.surrender")
        return
    table.emit(ev.OfficerCaptured(power, surname, captor, area), "officers.surrender")
    situation = f"You have captured {surname} of {table.rules.name(power)}. Which secrets?"
    choice = table.decide(captor, "interrogate", area, situation)
    asked = tuple(dict.fromkeys((*choice.names, *_USUAL_QUESTIONS)))
    asked = asked[: table.rules.officers.questions]
    rule = "officers.interrogation"
    table.emit(ev.PrisonerQuestioned(captor, surname, asked, audience=only(power, captor)), rule)
    answers = tuple(intel(state, power, secret) for secret in asked)
    table.emit(ev.SecretsLearned(captor, answers, surname, audience=(captor,)), rule)


def hand_over(table: Table, surname: str, recipient: str) -> None:
    """A prisoner goes home, or to a new captor, who learns what he told the first."""
    officer = table.state.public.officers[surname]
    previous, rule = officer.captor, "officers.exchange"
    is_fallen = recipient not in table.state.playing()
    if is_fallen and Correction.NO_RETURN_TO_FALLEN_POWER.applies(table.state):
        table.emit(ev.OfficerKilled(officer.power, surname, "elimination"), "officers.death")
        return
    if recipient == officer.power:
        table.emit(ev.OfficerReturned(recipient, surname), rule)
        return
    table.emit(ev.PrisonerTransferred(officer.power, surname, recipient, previous), rule)
    answers = table.state.private[previous].dossiers.get(surname, ())
    table.emit(ev.SecretsLearned(recipient, answers, surname, audience=(recipient,)), rule)
