"""Queueing the mail for whatever has happened since `games.mailed`, by whichever route."""

from collections.abc import Container

from ledger.engine import rounds
from ledger.engine.absences import MISSES_BEFORE_OFFER
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.letters import model, titles
from ledger.frontends.mail.outgoing.player_messages import PlayerMessages
from ledger.game import events as ev
from ledger.game.state import REFEREE
from ledger.service.access import seats
from ledger.service.clock import absences, farewells, objections, outages, timing
from ledger.service.office import deliveries, outbox
from ledger.service.office.notice_targets import FORMER
from ledger.service.reading.disputes import answered_by
from ledger.service.transactions import Transaction
from projections.panels.absences import choices_line
from projections.text.administration import choices_command


def announce(context: MailContext, game: str) -> None:
    """The mark moves in the transaction that queues the mail, so each event is told once."""
    with context.ledger.transaction(game) as transaction:
        mailed = outbox.mailed(context.store, game)
        notifier = _Notifier(context, transaction, mailed)
        notifier.welcome()
        notifier.welcome_friends()
        for address, text in farewells.take_letters(transaction).items():
            letter = model.Notice(title="You have left the game", text=text)
            context.post(model.Recipient(game, FORMER, "", address), letter)
        while (head := context.store.head(game)[0]) > mailed:
            if notifier.recipients:
                for event in list(context.store.history(game, head, after=mailed)):
                    notifier.tell(event)
            outbox.set_mailed(context.store, game, head)
            mailed = head
        notifier.messages.post()


class _Notifier:
    def __init__(self, context: MailContext, transaction: Transaction, mailed: int) -> None:
        self.context, self.transaction = context, transaction
        self.store, self.game, self.now = context.store, transaction.game, transaction.now
        is_at_table = transaction.state.terms.pace == "action"  # Its players sit together.
        self.recipients = {} if is_at_table else context.recipients(self.game)
        self.messages = PlayerMessages(context, transaction)
        self._mailed = mailed
        self._closed: ev.RoundClosed | None = None

    def welcome(self) -> None:
        """Tell each player of a key that they have not been told of."""
        told = self.transaction.memos("keys")
        for power, player in sorted(seats.players(self.store, self.game).items()):
            if not told.note(f"{power} {player.key_version}", self.now):
                continue
            if again := bool(player.key_version):
                outbox.redirect(self.store, self.game, power, player.address)
                deliveries.clear_failure(self.store, self.game, power)
            if (to := self.recipients.get(power)) and not to.is_friend:
                state = self.transaction.state
                takes_over = again and self._has_changed_hands(power)
                title = titles.welcome(state.rules.name(power), again=again, takes_over=takes_over)
                letter = model.Welcome(
                    title=title, seq=state.seq, again=again, takes_over=takes_over
                )
                self.context.post(to, letter)
                if not again and (not self._mailed or rounds.deadline_passed(state, self.now)):
                    outages.announced_late(self.transaction)

    def welcome_friends(self) -> None:
        for power, to in self.context.friends(self.game).items():
            if self.transaction.memos("keys").note(self.context.thread(to), self.now):
                state = self.transaction.state
                title = titles.welcome(state.rules.name(power), again=False, takes_over=True)
                letter = model.Welcome(title=title, seq=state.seq, again=False, takes_over=True)
                self.context.post(to, letter)

    def _has_changed_hands(self, power: str) -> bool:
        events = self.store.history(self.game, after=self._mailed)
        return any(isinstance(e, ev.PlayerReplaced) and e.power == power for e in events)

    def tell(self, event: ev.Event) -> None:
        match event:
            case ev.RoundClosed():
                self._closed = event
                self._report_silence(event)
            case ev.RoundOpened():
                self._open(event)
            case ev.SecretRevealed():
                self._report(event)
            case ev.PressSent() | ev.PacketFiled() | ev.AnswerFiled():
                self._tell_of_filing(event)
            case _ if isinstance(event, ev.Negotiation):
                self._pass_on_offer(event)
            case ev.DisputeRaised():
                self.messages.add_event(self.context.game_master(self.game), event)
            case ev.DeadlineMoved(paused=True, outage=ev.Outage(cause="mail")):
                self._report_outage()  # A player's letter would arrive only when no longer true.
            case ev.PacketsLocked(turn=0) if not self._mailed:
                pass  # The welcome names the set-up's beacon round, and carries a checkpoint.
            case ev.ProposalMade() | ev.ProposalExtended():
                objections.wait_for_voter(self.transaction)
                self._send_news(event, self.recipients.keys() - {self.transaction.state.terms.host})
            case _ if event.has(ev.Trait.URGENT):
                self._send_news(event, self.recipients)

    def _report_outage(self) -> None:
        errors = [mail.error for mail in outbox.queued(self.store, self.game) if mail.error]
        if errors:
            advice = "The clock waits, and the lost time is given back once the letters have gone."
            text = f"{errors[0]}\n{advice}"
            self.context.tell_game_master(self.game, "The referee's mail is held up", text)

    def _send_news(self, event: ev.Event, powers: Container[str]) -> None:
        answered = {dispute.power for dispute in answered_by(self.store, self.game, event)}
        for power, to in self.recipients.items():
            if power in powers:
                title = titles.news(event, answers_reader=power in answered)
                self.context.post(to, model.News(title=title, seq=event.seq))

    def _tell_of_filing(self, event: ev.PressSent | ev.Filing) -> None:
        """A player hears at once of whatever another has entered in their name."""
        if isinstance(event, ev.PressSent):
            for power, to in self.recipients.items():
                if event.visible_to(power) and (power != event.power or event.by_game_master):
                    self.messages.add_event(to, event)
            return
        if event.at_terminal:
            self._send_news(event, [event.power])

    def _open(self, opened: ev.RoundOpened) -> None:
        timing.note_round_announced(self.transaction, opened.seq)
        closed, self._closed = self._closed, None
        if opened.asked:
            self._ask(opened)
        elif closed and (closed.turn or self._mailed):  # The welcome covers the set-up.
            self._report(opened)
        if closed and closed.turn and self.transaction.state.public.round.seq == opened.seq:
            outages.announced_late(self.transaction)

    def _report(self, last: ev.Event) -> None:
        after, rules = self._waits_before(last.seq)[0].seq, self.transaction.state.rules
        for to in self.recipients.values():
            title = titles.report(rules.name(to.power), last)
            self.context.post(to, model.Report(title=title, seq=last.seq, after=after))

    def _ask(self, opened: ev.RoundOpened) -> None:
        """The other players hear of the first stop only, and get one report when play is done."""
        state = self.transaction.state
        if state.public.round.seq != opened.seq:
            return
        waits = self._waits_before(opened.seq)
        readers = [t for t in self.recipients.values() if t.power == opened.asked or len(waits) < 2]
        if opened.asked == REFEREE:
            readers.append(self.context.game_master(self.game))
        for to in readers:
            title = titles.question(opened, to.power, state.rules)
            self.context.post(to, model.Question(title=title, seq=opened.seq, after=waits[0].seq))

    def _waits_before(self, seq: int) -> list[ev.RoundOpened]:
        """The last round that took orders, and then each question that has interrupted it."""
        waits: list[ev.RoundOpened] = []
        for number in reversed(self.store.find(self.game, "RoundOpened")):
            if number < seq and (not waits or waits[0].asked):
                opened = self.store.event(self.game, number)
                assert isinstance(opened, ev.RoundOpened)
                waits.insert(0, opened)
        return waits

    def _report_silence(self, closed: ev.RoundClosed) -> None:
        for power in absences.newly_silent(self.store, self.game, closed):
            name = self.transaction.state.rules.name(power)
            self.context.tell_game_master(
                self.game,
                f"{name} has missed {MISSES_BEFORE_OFFER} deadlines in a row",
                f"{choices_line(name)} Choose on your page, or with "
                f"`{choices_command(self.game, power)}`. Until then, standing orders and defaults "
                "play this power. To hand the seat on for good, use "
                f"`supremacy rule {self.game} replace {power} ADDRESS|bot --reason TEXT`.",
            )

    def _pass_on_offer(self, event: ev.Negotiation) -> None:
        """Not what a report has overtaken, nor an offer that came and went before it was told."""
        state, number = self.transaction.state, ev.deal_number(event)
        deal = state.private[event.partner].deals.get(number)
        is_live = deal is not None and deal.status == "offered"
        if self._closed or (not is_live and event.seq < state.public.round.seq):
            return
        is_untold = number > self._mailed and not isinstance(event, ev.OfferAnswered)
        readers = [event.partner] * (is_live or not is_untold)
        readers += [event.power] * (isinstance(event, ev.OfferAnswered) and event.by_game_master)
        for to in filter(None, map(self.recipients.get, readers)):
            self.messages.add_event(to, event)
