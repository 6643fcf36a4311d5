"""The last word to someone who no longer holds a seat, and so gets none of its mail."""

from ledger.service.office import notice_outbox
from ledger.service.office.notice_targets import Owner
from ledger.service.transactions import Transaction

_TOPIC = "farewells"


def send(
    transaction: Transaction, text: str, address: str | None, urls: Owner | None = None
) -> None:
    """The address and the URLs are kept only until they have been told."""
    if address:
        transaction.memos(_TOPIC).note(address, transaction.now, text.encode())
    if urls:
        notice_outbox.add_last(transaction.store, urls, text, transaction.now)


def take_letters(transaction: Transaction) -> dict[str, str]:
    """The text for each address. The caller is to queue them."""
    return {address: text.decode() for address, text in transaction.memos(_TOPIC).take().items()}
