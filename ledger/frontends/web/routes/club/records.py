"""The records and ratings, for everyone who plays here."""

from litestar import get

from ledger.frontends.web.access import (
    HEAVY,
    ORGANISER_COOKIE,
    WebRequest,
    identify_person,
    known_person,
    presented_token,
    site_of,
    spend_anonymously,
)
from ledger.frontends.web.views.records import Records, records
from ledger.service.access import links


@get("/api/records", sync_to_thread=True)
def read_records(request: WebRequest) -> Records:
    """Results and ratings over all finished games. It needs a person's link, or the organiser's."""
    ledger = site_of(request).ledger
    is_organiser = links.is_organiser(
        ledger.store, presented_token(request, ORGANISER_COOKIE) or ""
    )
    reader = known_person(request) if is_organiser else identify_person(request)
    spend_anonymously(request, HEAVY)
    return records(ledger, reader, is_organiser=is_organiser)
