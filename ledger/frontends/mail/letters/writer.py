"""Writing each letter from its queued description. No write transaction is open meanwhile."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.receipts import Receipt
from ledger.engine.rounds import deadline_passed
from ledger.engine.status import missing, status_of
from ledger.frontends.mail.letters import model
from ledger.frontends.mail.letters.answers import Answers, story_of
from ledger.frontends.mail.letters.compose import Attachment
from ledger.frontends.mail.letters.disputes import appeal_parts
from ledger.frontends.mail.letters.final_review import final_review
from ledger.frontends.mail.letters.instructions import deadline_sentence, template
from ledger.frontends.mail.letters.layout import Heading, Link, Map, Part, Verbatim, lay_out
from ledger.frontends.mail.letters.messages import message_parts
from ledger.frontends.mail.letters.model import Letter, Recipient
from ledger.frontends.mail.letters.news import news_parts
from ledger.frontends.mail.letters.welcome import first_orders, welcome_parts
from ledger.frontends.mail.parsing.requests import read_request
from ledger.game import events as ev
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.service.access import friends, links
from ledger.service.filing.submissions import with_outlook
from ledger.service.people import directory
from ledger.service.reading.queries import LedgerReader
from projections.text.administration import receipt_blocks, status_blocks
from projections.text.grids import Block, Grid
from projections.text.reports import round_report

_KEEP = "Keep the attached checkpoint. With it you can prove that the history was not rewritten."
_NO_KEY = "Nothing was filed. Your mail had no right key, so this holds only what is public."


class _Content(NamedTuple):
    parts: Sequence[Part]
    files: Sequence[Attachment] = ()


class LetterWriter:
    def __init__(self, ledger: LedgerReader) -> None:
        self._ledger = ledger.for_players()  # Each letter is made from its reader's own view.
        # Every player gets the same review, and it takes seconds to make.
        self._review = lru_cache(maxsize=1)(lambda game, _: final_review(self._ledger, game))

    def write(self, to: Recipient, spec: model.Spec, referee: str) -> Letter | None:
        """None if the game has moved on, so that the letter would only mislead."""
        content = self._content(to, spec)
        if content is None:
            return None
        game = "" if isinstance(spec, model.Notice) and spec.anonymous else to.game
        parts = [*content.parts[:1], *self._link(to, spec), *content.parts[1:]]
        letter = lay_out(game, spec.title, parts, content.files, referee)
        return replace(letter, subject=spec.subject(to.game))

    def _link(self, to: Recipient, spec: model.Spec) -> list[Link]:
        """A notice may go to a stranger, and a letter with no address goes to the log."""
        if isinstance(spec, model.Notice | model.PublicReply) or not to.address:
            return []
        if to.is_friend:
            base = links.public_url(self._ledger.store)
            friend = friends.named(self._ledger.store, to.game).get(to.power)
            url = links.game_link(base, to.game, to.power, friend.token) if base and friend else ""
            return [Link("Open your private page", url)] if url else []
        role = links.MASTER if to.power == REFEREE else to.power
        url = links.mail_link(self._ledger.store, to.game, role)
        found = [Link("Open your private page", url)] if url else []
        if url and isinstance(spec, model.Welcome):
            own = directory.mailed_link(self._ledger.store, to.game, to.power, to.address)
            found += [Link("All your games", own)] if own else []
        return found

    def _content(self, to: Recipient, spec: model.Spec) -> _Content | None:
        match spec:
            case model.Welcome():
                return self._welcome(to, spec)
            case model.Report():
                return self._report(to, spec)
            case model.Question():
                return self._question(to, spec)
            case model.News():
                return self._news(to, spec)
            case model.Messages():
                return _Content(message_parts(self._ledger, to, spec))
            case model.Reminder():
                return self._reminder(to, spec)
            case model.Reply():
                return self._reply(to, spec)
            case model.PublicReply():
                return self._public_reply(to, spec)
            case model.Notice():
                return _Content([spec.text])

    def _welcome(self, to: Recipient, spec: model.Welcome) -> _Content:
        view = self._view(to)
        opening, *rest = welcome_parts(to, view, spec)
        parts = [opening, self._open_question(to, view), *rest]
        return self._with_checkpoint(to, parts, view.seq)

    def _report(self, to: Recipient, spec: model.Report) -> _Content:
        report = round_report(self._ledger, to.game, to.power, spec.after, spec.seq)
        summary, *story = story_of(report)
        if (then := self._ledger.store.state(to.game, spec.seq)).public.ending:
            review, files = self._review(to.game, spec.seq)
            parts = [summary, *review, Map(spec.seq), Heading("The last round"), *story]
            parts += appeal_parts(to, then)
            return self._with_checkpoint(to, parts, spec.seq, files)
        view = self._view_if_current(to, spec)
        if view and not self._ledger.store.event(to.game, spec.after).turn:
            # The welcome went out before the set-up was played, so it had no first packet.
            parts = [summary, *first_orders(to, view), Map(spec.seq), *story]
        else:
            parts = [summary, Map(spec.seq), *story, *(template(to, view) if view else ())]
        return self._with_checkpoint(to, parts, spec.seq)

    def _question(self, to: Recipient, spec: model.Question) -> _Content | None:
        view = self._view_if_current(to, spec)
        if view is None:
            return None
        asked = view.public.round.asked
        if to.power == REFEREE:
            how = f'echo "answer eN VALUE" | supremacy orders {to.game} - --power referee'
            return _Content([self._open_question(to, view), Verbatim(how)])
        if to.power != asked:
            who = "the game master" if asked == REFEREE else view.rules.name(asked)
            text = (
                f"Play has stopped for a question to {who}. You need do nothing: your report "
                f"follows when the round is over. {deadline_sentence(view)}"
            )
            return _Content([text])
        summary, question, *story = story_of(
            round_report(self._ledger, to.game, to.power, spec.after, view.seq)
        )
        parts = [summary, question, *template(to, view), Heading("So far"), *story, Map(view.seq)]
        return self._with_checkpoint(to, parts, view.seq)

    def _news(self, to: Recipient, spec: model.News) -> _Content | None:
        store = self._ledger.store
        event = store.event(to.game, spec.seq)
        parts = news_parts(store, to, event, self._view(to))
        if isinstance(event, ev.DeadlineMoved):
            # The referee's own moves can pile up behind an outage, and only the last is true.
            is_stale = event.outage and store.find(to.game, "DeadlineMoved")[-1:] != [event.seq]
            return None if is_stale else _Content(parts)
        return self._with_checkpoint(to, parts, spec.seq)

    def _reminder(self, to: Recipient, spec: model.Reminder) -> _Content | None:
        view = self._view_if_current(to, spec)
        if view is None or to.power not in missing(view):
            return None
        away = view.absences().get(to.power)
        if away and away.cover == "friend" and not to.is_friend:
            return None
        warning = (
            "The game is waiting for you. If nothing comes in time, your standing orders and the "
            "defaults will play."
        )
        return _Content([warning, self._open_question(to, view), *template(to, view)])

    def _reply(self, to: Recipient, spec: model.Reply) -> _Content:
        view = self._ledger.store.state(to.game, spec.seq).view(to.power)
        receipt, lines, requests = spec.receipt, spec.lines, spec.requests
        parts = self._receipt(to, view, receipt, lines) if receipt else []
        answers = Answers(self._ledger, to, view)
        undone = (receipt and not receipt.accepted) or any(r.word == "check" for r in requests)
        for request in requests:
            if request.word != "check" and not (undone and request.word == "dispute"):
                parts += answers.to(request, lines[request.line - 1])
        if receipt is None:
            parts.append("This mail held no orders, so any that you have filed still stand.")
        return self._with_checkpoint(to, parts, view.seq, answers.files)

    def _public_reply(self, to: Recipient, spec: model.PublicReply) -> _Content:
        anyone = to._replace(power=PUBLIC, key="")
        answers = Answers(self._ledger, anyone, self._view(anyone))
        parts: list[Part] = []
        for number, line in enumerate(spec.lines, 1):
            if request := read_request(number, line):
                parts += answers.to(request, line)
        return _Content([*parts, _NO_KEY])

    def map(self, game: str, seq: int) -> bytes:
        # Imported here, because most mail has no map and the renderer is slow to load.
        from projections.maps import render_png
        from projections.maps.scene_builder import scene_at

        return render_png(scene_at(self._ledger, game, f"e{seq}", PUBLIC))

    def _view(self, to: Recipient) -> State:
        return self._ledger.current_state(to.game).view(to.power)

    def _view_if_current(self, to: Recipient, spec: model.Spec) -> State | None:
        """The view now, if the round that the letter was queued in is still open."""
        view = self._view(to)
        return view if view.public.round.seq <= spec.seq and not view.public.ending else None

    def _open_question(self, to: Recipient, view: State) -> Part:
        status = status_of(to.game, view)
        return (
            status_blocks(status, view.rules, with_commands=to.power == REFEREE)[0]
            if status.question
            else ""
        )

    def _receipt(
        self, to: Recipient, view: State, receipt: Receipt, lines: Sequence[str]
    ) -> list[Part]:
        receipt = with_outlook(self._ledger, receipt)
        parts: list[Part] = [*receipt_blocks(replace(receipt, checkpoint=""), view.rules)]
        if not receipt.accepted:
            rows = [[str(number), line] for number, line in enumerate(lines[1:], 2)]
            parts += [Grid("Your packet, as it arrived", ["Line", ""], rows, "r")]
            if not deadline_passed(view, self._ledger.clock()):
                parts += template(to, view)
        elif receipt.filed and receipt.answers:
            parts.append("Play goes on now. Your report follows when the round is over.")
        elif receipt.commitment:
            parts.append(
                f"Until the round is played, you can replace it. {deadline_sentence(view)}"
            )
        elif receipt.filed:
            parts.append("This packet replaces none: any orders that you have filed still stand.")
        return parts

    def _with_checkpoint(
        self, to: Recipient, parts: Sequence[Part], seq: int, files: Sequence[Attachment] = ()
    ) -> _Content:
        note = self._ledger.checkpoint(to.game, seq).encode()
        checkpoint = Attachment(f"checkpoint-{to.game}-e{seq}.txt", note)
        return _Content([*parts, _KEEP], [*files, checkpoint])


def piped_blocks(ledger: LedgerReader, receipt: Receipt) -> list[Block]:
    """What `mail receive` tells whoever ran it."""
    if not receipt.game:
        return [f"Nothing was filed. {receipt.errors[0].message}"]
    if receipt.accepted and not receipt.orders and not receipt.filed:
        return ["The message held only requests, which have been answered."]
    return receipt_blocks(receipt, ledger.state(receipt.game).rules)
