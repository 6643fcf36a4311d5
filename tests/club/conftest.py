import pytest

from ledger.service.access import links
from tests.frontends.web.clients import URL, Web


@pytest.fixture
def web(ledger):
    return Web(ledger)


@pytest.fixture
def organiser(web):
    return web.browser(links.organiser_link(URL, links.organiser_token(web.ledger.store)))
