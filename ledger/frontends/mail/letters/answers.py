"""Answers to a player's requests. Each is made from what that player may see."""

from ledger.engine.status import status_of
from ledger.frontends.mail.letters.attachments import export_file, within_limit
from ledger.frontends.mail.letters.compose import Attachment
from ledger.frontends.mail.letters.disputes import page_parts
from ledger.frontends.mail.letters.instructions import guide, ready_packet
from ledger.frontends.mail.letters.layout import Heading, Part, Verbatim
from ledger.frontends.mail.letters.model import Recipient
from ledger.frontends.mail.parsing.packets import HEADER_FORM
from ledger.frontends.mail.parsing.requests import Request
from ledger.game.state import PUBLIC, State
from ledger.orders import EMPTY_PACKET
from ledger.service.access import links, seats
from ledger.service.reading.disputes import hearings
from ledger.service.reading.holds import disputes_of_round
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError, StoreError
from projections.disputes.listing import current, disputes_grid
from projections.panels.absences import friends_access
from projections.text.administration import status_blocks
from projections.text.deals.history import game_deals
from projections.text.deals.tables import deals_blocks
from projections.text.grids import Grid
from projections.text.odds import odds_blocks
from projections.text.reports import KEY_PLACEHOLDER, Report, turn_report
from projections.text.teaching.answers import help_blocks, topic_blocks
from projections.text.teaching.costs import cost_blocks
from projections.text.teaching.suggestions import suggestion_for, suggestion_grid
from projections.text.terms import hold_of
from projections.text.why import why_blocks

_PUBLIC_REQUESTS = ("help", "costs", "rules", "odds", "status")
_MOST_ODDS = 3
_MOST_DEALS = 30
_NEEDS_KEY = (
    "That needs your key, and this mail had no right one. Send it in reply to your welcome or a "
    f"report, with that letter quoted below it; or put it between {HEADER_FORM} and `end`."
)


def story_of(report: Report) -> list[Part]:
    """A report less its template and its checkpoint, which mail carries in its own way."""
    marks = [KEY_PLACEHOLDER, report.checkpoint]
    return [
        block
        for block in report.blocks
        if isinstance(block, Grid) or not any(mark and mark in block for mark in marks)
    ]


class Answers:
    def __init__(self, ledger: LedgerReader, to: Recipient, view: State) -> None:
        self._ledger, self._to, self._view = ledger, to, view
        self.files: list[Attachment] = []
        self._export_sentence, self._odds_asked = "", 0

    def to(self, request: Request, line: str) -> list[Part]:
        is_allowed = self._to.power != PUBLIC or request.word in _PUBLIC_REQUESTS
        answer = getattr(self, f"_{request.word}")
        try:
            parts: list[Part] = answer(request) if is_allowed else [_NEEDS_KEY]
        except StoreError:
            raise
        except LedgerError as error:
            parts = [str(error)]
        return [Heading(f"You asked: {line[:60]}"), *parts]

    def _status(self, _: Request) -> list[Part]:
        view = self._view
        own = view.private.get(self._to.power)
        packets = own.packets if own else {}
        rows = [
            [str(turn), text]
            for turn, packet in sorted(packets.items())
            if turn >= view.public.turn
            for text in [line.text for line in packet.lines] or [EMPTY_PACKET]
        ]
        return [
            *status_blocks(status_of(self._to.game, view), view.rules, with_commands=False),
            disputes_grid(current(hearings(self._ledger.store, self._to.game)), view.rules),
            Grid("Your orders in force", ["Turn", "Order"], rows, "r"),
        ]

    def _report(self, request: Request) -> list[Part]:
        turn = int(request.text) if request.text else None
        return story_of(turn_report(self._ledger, self._to.game, self._to.power, turn))

    def _deals(self, _: Request) -> list[Part]:
        found = game_deals(self._ledger, self._to.game, f"e{self._view.seq}", self._to.power)
        return [*deals_blocks(found, self._view.rules, _MOST_DEALS)]

    def _odds(self, request: Request) -> list[Part]:
        self._odds_asked += 1
        if self._odds_asked > _MOST_ODDS:
            raise LedgerError(f"A mail gets {_MOST_ODDS} answers about odds. Ask this in another.")
        return [*odds_blocks(self._view, self._to.power, request.text)]

    def _why(self, request: Request) -> list[Part]:
        to = self._to
        return [*why_blocks(self._ledger, to.game, request.text.split(), viewer=to.power)]

    def _export(self, _: Request) -> list[Part]:
        to = self._to
        name = f"{to.game}-{to.power}.jsonl"
        if not self._export_sentence:
            file = export_file(self._ledger, to.game, to.power, name)
            self.files, self._export_sentence = within_limit(file)
        return [
            f"{self._export_sentence} To verify it against a checkpoint that you have kept:",
            Verbatim(f"supremacy audit {name} --checkpoint FILE"),
        ]

    def _help(self, request: Request) -> list[Part]:
        view, power = self._view, self._to.power
        if request.text:
            return [*help_blocks(view.rules, request.text, view, power)]
        return guide(view, power)

    def _costs(self, _: Request) -> list[Part]:
        return [*cost_blocks(self._view.rules)]

    def _rules(self, request: Request) -> list[Part]:
        return [*topic_blocks(self._view.rules, request.text)]

    def _suggest(self, _: Request) -> list[Part]:
        view, to = self._view, self._to
        lines = suggestion_for(view, to.power, self._ledger.store.history(to.game, view.seq))
        return [
            suggestion_grid(lines),
            "Nothing is filed yet. To play it, copy this packet to the top of a reply.",
            ready_packet(to, view, [line.line for line in lines]),
        ]

    def _agree(self, request: Request) -> list[Part]:
        # Earlier releases queued the outcome as the text.
        return [
            request.outcome or request.text or "Your vote was not counted, since nothing was filed."
        ]

    _object = _agree

    def _back(self, request: Request) -> list[Part]:
        return [request.outcome or "This was not done, since nothing was filed."]

    _notify = _rematch = _back

    def _away(self, request: Request) -> list[Part]:
        store, to = self._ledger.store, self._to
        friend = seats.friends_at(store, to.game, self._ledger.clock()).get(to.power)
        if not (friend and request.outcome) or to.is_friend:
            return self._back(request)
        if friend.address:
            return [request.outcome, f"{friend.name} is mailed a key of their own."]
        base = links.public_url(store)
        link = base and links.game_link(base, to.game, to.power, friend.token)
        return [request.outcome, friends_access(to.game, to.power, self._view, friend, link)]

    def _dispute(self, request: Request) -> list[Part]:
        said = f"Your dispute of e{request.event} goes to the game master."
        store, to = self._ledger.store, self._to
        raised = disputes_of_round(store, to.game, self._view, to.power)
        own = [
            each for each in raised if each.event == request.event and each.seq <= self._view.seq
        ]
        if not own:  # A rewind has voided it since.
            return [said]
        return [said, hold_of(own[-1], self._view), *page_parts(store, to, own[-1].seq)]
