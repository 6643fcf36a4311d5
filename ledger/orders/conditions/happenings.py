"""Reading the tests of what has happened: a power's deeds, pacts, and one's own orders."""

import re
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.game.state import STRIKES, Act
from ledger.orders import slots
from ledger.orders.conditions.logic import negated
from ledger.orders.cursor import Cursor
from ledger.orders.forms import AnyOf, Condition, DeedTest, OrderTest, PactTest
from ledger.orders.names import Vocabulary
from ledger.orders.words import OPERATORS, OrderError


class Wording(NamedTuple):
    past: str
    denied: str
    loosely: str
    """A regular expression for the verb in any tense, up to its object."""
    preposition: str = ""


_BREAK, _WHOSE = "(?:broke|broken|breaks?)", "(?:his|her|its|their)"
_LAUNCH = "(?:launch(?:es|ed)?|fire[sd]?)(?: a| any)?(?: missiles?| nukes?)?|nuke[sd]?"
_BREACH = f"{_BREAK} (?:(?:a|any|the|our|my|{_WHOSE}) )?pact"
WORDINGS: dict[Act, Wording] = {
    "battle": Wording("attacked", "did not attack", "attack(?:s|ed)?|invade[sd]?"),
    "missiles": Wording("launched", "did not launch", _LAUNCH, "at"),
    "espionage": Wording("spied", "did not spy", "spy|spie[sd]", "on"),
    "saboteur": Wording("sabotaged", "did not sabotage", "sabotage[sd]?"),
    "assassin": Wording(
        "sent an assassin", "did not send an assassin", "(?:sends?|sent) an assassin", "against"
    ),
    "breach": Wording("broke a pact", "did not break a pact", _BREACH, "with"),
    "nonpayment": Wording("defaulted", "did not default", "default(?:s|ed)?", "on"),
}
TIMES: dict[str, Any] = {
    **dict.fromkeys(
        (
            *("this turn or last turn", "this turn or the last", "this turn or last"),
            *("last turn or this turn", "last turn or this", "this or last turn"),
        ),
        "this turn or last",
    ),
    "this turn": "this turn",
    "last turn": "last turn",
}
"""Of two that begin alike, the longer comes first."""
ANYONE = ("anyone", "anybody", "someone", "somebody", "a rival", "any rival", "any power")
ME = ("i", "we", "me")

_HELPERS = (
    r"(?P<helpers>(?:(?:(?:has|have|do|does|did|is|am|are|was|were|don)(?:n? t)?"
    r"|been|not|never|already|still|no longer) ){0,4})"
)
_NEGATION = re.compile(r"\b(?:t|not|never|no)\b")
_PAST = re.compile(r"\b(?:has|have|did|was|were)")
_TIME = re.compile(rf"(?:^| )(?:in |during |on )?({'|'.join(TIMES)})\b")
_VERBS = "|".join(f"(?P<{act}>{wording.loosely})" for act, wording in WORDINGS.items())
_DEED = re.compile(
    rf"(?P<power>.+?) {_HELPERS}(?P<verb>{_VERBS}|{_BREAK} {_WHOSE} word|betray(?:s|ed)?)"
    r"(?: (?:at |on |with |against |after |to )?(?P<object>.+))?"
)
_PASSIVE = re.compile(
    rf"(?P<object>.+?) (?=(?:is|am|are|was|were)n? |.*been ){_HELPERS}"
    r"(?P<verb>attacked|invaded|nuked|sabotaged|betrayed)(?: by (?P<power>.+))?"
)
_PACTS = (
    re.compile(
        rf"(?:my |our |the |a )?pact with (?P<partner>.+?) {_HELPERS}"
        r"(?:stands?|standing|holds?|in force)"
    ),
    re.compile(
        rf"(?P<power>.+?) {_HELPERS}(?:has|have|is|(?P<none>(?:has|have|is) no)) (?:an? )?"
        r"pact with (?P<partner>.+)"
    ),
    re.compile(
        r"(?P<helpers>)(?:my |our |the |a |(?P<none>no ))?pact with (?P<partner>(?!.*\bbroke).+)"
    ),
)
_OUTCOME = re.compile(
    r"(?:my |the )?(?:(?P<counts>order|line) (?:number )?(?P<number>(?!above)\S+)|that|it|this"
    rf"|(?:order |line )?above|(?:previous|above) (?:order|line)) {_HELPERS}"
    r"(?:succeed(?:s|ed)?|successful|work(?:s|ed)?|(?P<failed>fail(?:s|ed)?))"
)
_OUTCOME_WORDS = {"succeed", "succeeds", "succeeded", "fails", "failed", "lapsed", "won", "wins"}


def read_happening(words: list[str], names: Vocabulary) -> Condition | None:
    """None if the words are about something else."""
    if not OPERATORS.keys().isdisjoint(words):
        return None
    text = " ".join(words)
    wordings = _PACTS if "pact" in words else ()
    if found := next(filter(None, (wording.fullmatch(text) for wording in wordings)), None):
        return _as_said(found, _pact(found.groupdict(), names))
    if "hold" in words or "holds" in words:
        return None
    if found := _OUTCOME.fullmatch(text):
        return _as_said(found, _outcome(found, names))
    if _OUTCOME_WORDS.intersection(words):
        raise OrderError(
            "Write 'order 2 succeeded' or 'order 2 failed', counting your orders from 1. "
            "For the order just above, write 'that succeeded'."
        )
    time = _TIME.search(text)
    text = _TIME.sub("", text, count=1).strip()
    if found := _PASSIVE.fullmatch(text):
        power, verb, whom = found["power"] or "anyone", found["verb"], found["object"]
        text = f"{power} {found['helpers']}{verb} {whom}"
    if deed := _DEED.fullmatch(text):
        is_past = _PAST.search(deed["helpers"]) or (
            not found and re.match(r"\w+ed\b|broke|sent", deed["verb"])
        )
        # `if ussr attacks me` looks ahead, and is not set off by last turn's attack.
        when = TIMES[time[1]] if time else "this turn or last" if is_past else "this turn"
        return _as_said(deed, _deed(deed, when, names))
    if "pact" in words:
        raise OrderError("Write 'my pact with POWER stands', or 'POWER broke a pact with me'.")
    return None


def _as_said(found: re.Match[str], test: Condition) -> Condition:
    return negated(test) if len(_NEGATION.findall(found["helpers"])) % 2 else test


def _power(text: str, names: Vocabulary) -> str:
    if text in ("he", "she", "it", "they", "him", "her", "them"):
        raise OrderError(f"Name the power in place of '{text}'.")
    line = Cursor(text, names)
    power = "me" if line.accept(*ME) else line.name(slots.POWER)
    line.finish()
    return power


def _pact(found: dict[str, Any], names: Vocabulary) -> Condition:
    power = "me" if found.get("power") in (None, "there") else _power(found["power"], names)
    partner = _power(found["partner"], names)
    if power == partner:
        raise OrderError("A pact is between two different powers.")
    test = PactTest(partner, power) if partner == "me" else PactTest(power, partner)
    return negated(test) if found.get("none") else test


def _outcome(found: re.Match[str], names: Vocabulary) -> OrderTest:
    succeeded = not found["failed"]
    if not found["counts"]:
        return OrderTest(0, succeeded, "above")
    if found["number"] == "?":
        return OrderTest(0, succeeded)
    number = Cursor(found["number"], names).number("an order's number")
    return OrderTest(number, succeeded, "line" if found["counts"] == "line" else "order")


def _deed(found: re.Match[str], when: Any, names: Vocabulary) -> Condition:
    is_nobody = found["power"] in ("nobody", "no one", "noone")
    power = "" if is_nobody or found["power"] in ANYONE else _power(found["power"], names)
    if power == "me":
        raise OrderError("To test an order of your own, write 'order 2 succeeded'.")
    act = next((act for act in WORDINGS if found[act]), None)
    is_mine = not act or (act == "breach" and found[act].split()[1] not in ("a", "any"))
    victim, area = _object(found["object"] or "me" * is_mine, names)
    if area and act not in STRIKES:
        raise OrderError("Only an attack or a launch is tested by its area. Write 'me' or a power.")
    if act in (None, "nonpayment") and victim not in ("", "me"):
        raise OrderError("Whom a rival owes is a secret. Write 'defaulted', or 'defaulted on me'.")
    test = DeedTest(power, act or "breach", victim, area, when)
    # To break one's word is to break a pact, or to default.
    whole = test if act else AnyOf((test, replace(test, act="nonpayment")))
    return negated(whole) if is_nobody else whole


def _object(text: str, names: Vocabulary) -> tuple[str, str]:
    """The victim and the area."""
    if not text or text in ANYONE:
        return "", ""
    line = Cursor(text, names)
    if line.peek() == "us":
        raise OrderError("'us' could be you or the USA. Write 'me' or 'usa'.")
    if line.accept(*ME):
        victim, area = "me", ""
    else:
        named = line.entry(slots.FRIEND)
        victim, area = (named.value, "") if named.sort == "power" else ("", named.value)
    if victim and line.accept("in", "at"):
        area = line.area()
    line.finish()
    return victim, area
