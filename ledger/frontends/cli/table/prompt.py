"""Recording line by line at a terminal, asking only for what each line lacks."""

import gc
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import click
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import InMemoryHistory

from ledger.frontends.cli.options import warn
from ledger.orders import OrderError, vocabulary
from ledger.orders.transcripts.completion import completions
from ledger.orders.transcripts.forms import NOTHING_FOUND, TranscriptLine
from ledger.orders.transcripts.reading import numbered_lines, read_line
from ledger.orders.transcripts.script import Need
from ledger.orders.words import code_of
from ledger.service.commands import Ledger
from ledger.service.recording.commands import ENDS_THE_GAME, Attempt, ends_game, record_line
from ledger.util.errors import LedgerError
from ledger.util.text_files import decode
from projections.table.text import question, standing_lines, taken_back
from projections.table.view import TableView, outcome, table_view

_HISTORY = 200
_FINAL = f"{ENDS_THE_GAME} Type yes to go on: "
_STOP = ("quit", "exit")
_MEANINGS = {
    "yes": ("yes", "pay", "show", "always"),
    "no": ("no", "none", "resist", "hide", "refuse", "never", "nobody", "elsewhere"),
}
_HELP = """\
usa: sell 2 oil             an order, played at once; you are asked for its dice and cards
usa: pass                   USA is done with this stage
stage 4, or turn 3          go on to there
usa holds spy 2             a card that has been shown
Kellaway 4/2 in Alaska      an officer who has been shown
count usa 4300 cash, 3 oil  correct the books; also give, take, price, control and officer
roll                        in place of dice or cards: let the program roll the rest of the line
undo                        take back the last line
status                      the stage, the prices and whose go it is
quit                        every line is stored already
Tab completes a name, Up recalls a line, and Ctrl-C drops the line that is being asked about."""


def run_prompt(ledger: Ledger, game: str) -> None:
    """Without a terminal, the lines and the answers come from standard input."""
    prompt = _Prompt(ledger, table_view(ledger, game, lines=_HISTORY))
    gc.freeze()  # Else a line now and then waits for a sweep of every imported module.
    with suppress(EOFError):
        prompt.run()
    if prompt.has_refused and not sys.stdin.isatty():
        raise SystemExit(1)


class _Names(Completer):
    def __init__(self, ledger: Ledger, game: str) -> None:
        self.options: Sequence[str] = ()
        """Those of the open question, if there is one."""
        self._ledger, self._game = ledger, game

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        words = vocabulary(self._ledger.state(self._game))
        for name, typed in completions(document.text_before_cursor, words, self.options):
            yield Completion(name, -typed)


class _Prompt:
    def __init__(self, ledger: Ledger, view: TableView) -> None:
        self.ledger, self.game, self.view = ledger, view.game, view
        self.has_refused = False
        self._next = ""
        """A line that was typed in place of an answer."""
        self._names = _Names(ledger, view.game)
        self._sessions: dict[bool, PromptSession[str]] = {}
        if sys.stdin.isatty() and sys.stdout.isatty():
            past = InMemoryHistory([part for line in view.lines for part in line.text.split("\n")])
            self._sessions = {
                is_answer: PromptSession(
                    history=None if is_answer else past,
                    completer=self._names,
                    complete_while_typing=False,
                )
                for is_answer in (False, True)
            }

    def run(self) -> None:
        _say(standing_lines(self.view))
        click.echo("Type `help` for the forms, and `quit` to stop." * (not self.view.result))
        while not self.view.result:
            with suppress(KeyboardInterrupt):
                text, self._next = self._next or self._read(self._label()), ""
                if (word := text.strip().lower()) in _STOP:
                    return
                if word in ("help", "?"):
                    click.echo(_HELP)
                elif word == "status":
                    _say(standing_lines(self._look()))
                elif any(numbered_lines(text)):
                    self._enter_all(text)

    def _label(self) -> str:
        view = self.view
        go = f" {view.go}" * bool(view.go)
        return f"{view.turn}.{view.stage} {view.stage_name}{go}> " if view.turn else "Set-up> "

    def _look(self) -> TableView:
        self.view = table_view(self.ledger, self.game, lines=0)
        return self.view

    def _read(self, message: str, need: Need | None = None) -> str:
        if self._sessions:
            self._names.options = need.options if need else ()
            return self._sessions[need is not None].prompt(message)
        click.echo(message, nl=False)
        data = sys.stdin.buffer.readline()
        text = decode(data).strip()
        click.echo("" if sys.stdin.isatty() else f"{text}\n", nl=False)
        if not data:
            raise EOFError
        return text

    def _enter_all(self, pasted: str) -> None:
        before = self.view.turn, self.view.stage, self.view.stage_is_open
        try:
            for _, text in numbered_lines(pasted):
                self._enter(text)
        except LedgerError as error:
            self.has_refused = True
            click.echo(f"Not recorded. {error}")
        except KeyboardInterrupt:
            click.echo("Not recorded.")
        view = self._look()
        if before != (view.turn, view.stage, view.stage_is_open):
            _say(standing_lines(view))

    def _enter(self, text: str) -> None:
        """Raises LedgerError if the line is refused."""
        attempt, said = self._record(text), Counter[str]()
        while need := attempt.line.need:
            self._tell(attempt, said)
            text, attempt = self._answer(text, need, attempt)
        if attempt.line.error:
            raise LedgerError(attempt.line.error)
        if attempt.line.undone:
            click.echo(taken_back(attempt.line.text))
        elif not self._tell(attempt, said):
            click.echo("Noted." if attempt.line.first else "The game is there already.")
        warn(*attempt.line.warnings)

    def _record(self, text: str, asks: bool = True) -> Attempt:
        is_final = self._sessions and ends_game(self.ledger, self.game, text, asks=asks)
        if is_final and self._read(_FINAL).strip().lower() != "yes":
            raise LedgerError("The game goes on.")
        return record_line(self.ledger, self.game, text, asks=asks)

    def _answer(self, text: str, need: Need, attempt: Attempt) -> tuple[str, Attempt]:
        """The line with one more answer. After a wrong one, the question stands."""
        try:
            answer = code_of(self._read(question(need, self.ledger.state(self.game).rules), need))
        except EOFError:
            answer = _STOP[0]
        typed = self._understand(answer)
        is_line = typed is not None and typed.action is not None
        if (is_line and not answer.lower().startswith("fortuna")) or answer.lower() in _STOP:
            return text, self._go_on(text, answer)
        longer = f"{text}; {self._clause(need, answer)}"
        tried = self._record(longer)
        if tried.line.error:
            click.echo(f"{tried.line.error} (Ctrl-C drops the line.)")
            return text, attempt
        return longer, tried

    def _go_on(self, text: str, following: str) -> Attempt:
        """The next line was typed for an answer, so this one is taken as a file would give it."""
        self._next = following * (following.lower() in _STOP)
        attempt = self._record(text, asks=False)
        if need := attempt.line.need:
            raise LedgerError(f"It lacks an answer to this: {need.prompt}")
        if not attempt.line.error:  # Otherwise it would be played without the line that it follows.
            self._next = following
        return attempt

    def _clause(self, need: Need, answer: str) -> str:
        """Dice may be typed for a choice, which is then the usual one. So may any other detail."""
        direct = f"{need.clause} {_spelt_out(need, answer)}"
        tries = (answer.lstrip("; "), direct, f"dice {answer}") if answer else ()
        return next((each for each in tries if self._understand(f"stage 1; {each}")), direct)

    def _understand(self, text: str) -> TranscriptLine | None:
        with suppress(OrderError):
            return read_line(text, vocabulary(self.ledger.state(self.game)))
        return None

    def _tell(self, attempt: Attempt, said: Counter[str]) -> bool:
        """Print what has not been `said` of the outcome. Returns whether anything has by now."""
        told = Counter[str]()
        for sentence in outcome(attempt.events, self.ledger.state(self.game)):
            told[sentence] += 1
            if told[sentence] > said[sentence]:
                click.echo(sentence)
        said |= told
        return bool(said)


def _spelt_out(need: Need, answer: str) -> str:
    """The option for which Enter, a yes, a no or a few letters stand."""
    typed = answer.lower().rstrip(".")
    if not typed:
        return {"choice": "default", "card": NOTHING_FOUND}.get(need.kind, "")
    word = next((word for word in _MEANINGS if word.startswith(typed)), "")
    if word == "yes" and need.kind == "post":
        return need.options[0]
    meant = [option for option in need.options if option in _MEANINGS.get(word, ())]
    meant = meant or [option for option in need.options if option.lower().startswith(typed)]
    return meant[0] if len(meant) == 1 else answer


def _say(lines: Sequence[str]) -> None:
    for line in lines:
        click.echo(line)
