"""A conversation as a thread of text, for the terminal, reports and letters."""

from ledger.game.ruleset import Ruleset
from ledger.service.reading.press import Conversation, Members, address
from ledger.util.phrases import listed
from projections.text.grids import Grid
from projections.text.sentences.words import printable


def title_of(members: Members, reader: str, rules: Ruleset) -> str:
    if members is None:
        return "Press to all"
    if reader not in members:
        return f"Press between {listed([rules.name(member) for member in members])}"
    others = [rules.name(member) for member in members if member != reader]
    return f"Press with {listed(others)}" if others else "Press to yourself"


def how_to_answer(members: Members, reader: str) -> str:
    whom = " them all" * (members is None or len(members) > 2)
    return f"To answer{whom}, send a packet with `press to {address(members, reader)}: TEXT`."


def thread_grid(thread: Conversation, reader: str, rules: Ruleset, *, may_answer: bool) -> Grid:
    rows = [
        [
            f"e{message.seq}",
            f"{rules.name(message.power)}, turn {message.turn}"
            + " (entered by the game master)" * message.by_game_master
            + f': "{printable(message.text)}"',
        ]
        for message in thread.messages
    ]
    notes = ["Earlier messages are left out."] * thread.has_earlier
    notes += [how_to_answer(thread.members, reader)] * may_answer
    return Grid(title_of(thread.members, reader, rules), ["", ""], rows, note=" ".join(notes))
