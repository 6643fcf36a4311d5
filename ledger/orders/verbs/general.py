"""The verbs that are about the turn or the game as a whole."""

import re

from ledger.orders import forms
from ledger.orders.cursor import Cursor, FormError
from ledger.orders.parts import Part, stage
from ledger.orders.slots import POWER
from ledger.orders.standing.values import STANDING
from ledger.orders.verbs.declaration import COUNT, Figure, Form, Verb
from ledger.orders.words import OrderError, code_of, printable, split_lines, split_words

EMPTY_PACKET = "pass"
"""What is filed, and shown, for a turn with no orders."""

_ANSWER = re.compile(r"answer\s+e?([0-9]{1,12})\b[\s:]*(.*?[^\s.])[\s.]*", re.I | re.S)


def _read_reply(line: Cursor) -> tuple[int, str]:
    written = _ANSWER.fullmatch(printable(line.text))
    if not written:
        raise FormError("An answer needs the question's number, and then a value.")
    line.skip_rest()
    return int(written[1]), written[2]


def _figures(order: forms.Standing) -> list[Figure]:
    is_money = "MONEY" in "".join(forms.DECISIONS[order.kind])
    return [*order.choice.tests, *([order.choice.amount or 0] if is_money else [])]


def read_readers(line: Cursor) -> tuple[str, tuple[str, ...]]:
    """The first, and the others."""
    named = line.several(lambda _: "all" if line.accept("all", "everyone") else line.name(POWER))
    if "all" in named and named[1:]:
        raise OrderError("Write to 'all', which anyone may read, or to some powers, but not both.")
    first, *others = dict.fromkeys(named)
    return first, tuple(others)


def _read_message(line: Cursor) -> str:
    """From the line as it was written, since a message keeps its capitals and any `#`."""
    message = printable(line.written.split(":", line.words[: line.at].count(":"))[-1])
    if not message:
        raise OrderError("There is no message after the colon.")
    line.skip_rest()
    return message


def without_private_press(body: str) -> str:
    """A packet that was read without error, with a blank line for each private message."""
    lines = split_lines(body)
    kept = ["" if _is_private_press(line) else line for line in lines]
    return body if kept == lines else "".join(f"{line}\n" for line in kept)


def _is_private_press(line: str) -> bool:
    words = split_words(code_of(line))
    if words[:1] == ["if"] and ":" in words:
        words = words[words.index(":") + 1 :]
    reader = [word for word in words[1:3] if word != "to"][:1]
    return words[:1] == ["press"] and reader not in (["all"], ["everyone"])


_TO = Part(
    "POWER[, ...]|all", read_readers, lambda to, _: ", ".join((to[0], *to[1])), ("to", "also")
)
_TEXT = Part("TEXT", _read_message)
_REPLY = Part(
    "e812 VALUE", _read_reply, lambda reply, _: "e{} {}".format(*reply), ("question", "value")
)

VERBS = [
    Verb(
        "reserve stage 6",
        "Keeps one of your bids for a stage, whatever your conditional orders do.",
        [Form(forms.Reserve, 0, "stage {stage}", stage=stage(least=3))],
        topic="turn",
        telltale=r" stage\b",
    ),
    Verb(
        "vote detente",
        "Ends the game, if all vote this turn. The richest power wins.",
        [Form(forms.VoteDetente, 0, "(for) detente")],
        topic="winning",
        telltale=" (for )?detente$",
    ),
    Verb(
        "resign",
        "Leaves your power to its standing orders.",
        [Form(forms.Resign, 0)],
        telltale="$",
    ),
    Verb(
        "standing defend ask",
        "Decides for you in others' goes, until you change it.",
        [Form(forms.Standing, 0, "{decision}", figures=_figures, decision=STANDING)],
        synonyms="defend",
    ),
    Verb(
        "press to ussr: Shall we talk?",
        "Sends a message at once. Several powers read it as one conversation.",
        [Form(forms.Press, 0, "to? {to}: {text}", to=_TO, text=_TEXT)],
        synonyms="tell say message write",
        telltale=r" (.* )?to | \w+ :",
        own_examples=("press to {rival}: Shall we talk?",),
    ),
    Verb(
        "answer e812 resist",
        "Answers the question that has stopped play.",
        [Form(forms.Answer, 0, "{reply}", reply=_REPLY)],
        telltale=COUNT,
        takes_conditions=False,
    ),
    Verb(
        EMPTY_PACKET,
        "Files a turn with no orders.",
        [Form(forms.Pass, 0)],
        synonyms="skip nothing hold none",
        telltale="$",
        takes_conditions=False,
    ),
    Verb(
        "wait",
        "Keeps the round open until its deadline, even if everyone has filed.",
        [Form(forms.Wait, 0)],
        topic="deadlines",
        telltale="$",
        takes_conditions=False,
    ),
]
