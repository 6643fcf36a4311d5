"""Passing on press, offers and disputes, with a limit on the mail that players can make us send."""

from collections import defaultdict
from datetime import timedelta

from ledger.frontends.mail.context import HOUR, MailContext, short_hash
from ledger.frontends.mail.letters import titles
from ledger.frontends.mail.letters.model import Message, Messages, Recipient
from ledger.service.transactions import Transaction

LETTERS_AN_HOUR = 10
"""To one reader in one game. What comes after them waits for one letter at the hour's end."""


class PlayerMessages:
    """Collects what is new for each reader, and queues it as one letter."""

    def __init__(self, context: MailContext, transaction: Transaction) -> None:
        self._context, self._transaction = context, transaction
        self._events: dict[Recipient, list[Message]] = defaultdict(list)

    def add_event(self, to: Recipient, event: Message) -> None:
        self._events[to].append(event)

    def post(self) -> None:
        for to, events in sorted(self._events.items()):
            state, now = self._transaction.state, self._transaction.now
            letter = Messages(
                title=titles.messages(events, state.rules),
                seq=state.seq,
                events=tuple(event.seq for event in events),
            )
            sent = self._transaction.memos(f"letters of press {to.power}")
            if sent.count_since(now - HOUR) < LETTERS_AN_HOUR:
                sent.note(str(state.seq), now)
                self._context.post(to, letter)
            else:
                self._add_to_digest(to, letter)

    def _add_to_digest(self, to: Recipient, letter: Messages) -> None:
        """The digest is not due until the hour ends, so no run is sending it while it grows."""
        due = self._transaction.now.replace(minute=0, second=0, microsecond=0) + HOUR
        token = short_hash(f"{self._context.thread(to)} {due.timestamp()}")
        earlier = self._context.queued_letter(token)
        held = earlier if isinstance(earlier, Messages) else Messages(title="")
        digest = Messages(
            title="More messages from the last hour",
            seq=letter.seq,
            events=held.events + letter.events,
        )
        self._context.post_later(to, digest, token, due + timedelta(minutes=1))
