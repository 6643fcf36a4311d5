"""The requests `notify URL`, `notify test`, `notify off` and `notify`."""

from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.parsing.requests import Contents, Request, without_url
from ledger.frontends.notices.queueing import owner_for, queue_test, subscribe
from ledger.frontends.notices.urls import Checked, checked_url
from ledger.service.access.identity import Identity
from ledger.service.office import notice_targets
from ledger.util.errors import LedgerError
from projections.panels.notices import health

Urls = dict[int, Checked | LedgerError]
"""By line."""

_NONE = "Your notices go nowhere. To get them, send `notify` and a URL such as `ntfy://TOPIC`."


def take_urls(contents: Contents) -> tuple[Contents, Urls]:
    """Checking one may look up its host, so this comes before the lock."""
    urls: Urls = {}
    for request in contents.asking("notify"):
        try:
            if "://" in request.text:
                urls[request.line] = checked_url(request.text, trusted=False)
        except LedgerError as refusal:
            urls[request.line] = refusal
    requests = tuple(r._replace(text="") if r.line in urls else r for r in contents.requests)
    return contents._replace(lines=tuple(map(without_url, contents.lines)), requests=requests), urls


def change_notices(context: MailContext, player: Identity, request: Request, urls: Urls) -> str:
    """Returns what to tell the player."""
    ledger, store, owner = context.ledger, context.store, owner_for(player)
    if isinstance(url := urls.get(request.line), LedgerError):
        raise url
    if url:
        queue_test(ledger, subscribe(ledger, owner, url))
    elif request.text.lower() == "off":
        notice_targets.remove_all(store, owner)
    elif request.text.lower() == "test":
        for target in notice_targets.owned_by(store, owner):
            queue_test(ledger, target)
    listed = notice_targets.listed(store, notice_targets.owned_by(store, owner))
    return "\n".join(f"{target.label}: {health(target)}" for target in listed) or _NONE
