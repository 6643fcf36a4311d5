import pytest

from tests.mail.servers import DOVECOT, PASSWORD, running_post_office
from tests.support import unavailable


@pytest.fixture(scope="session")
def shared_post_office():
    if DOVECOT is None:
        unavailable("dovecot-imapd is not installed")
    with running_post_office() as office:
        yield office


@pytest.fixture
def post_office(shared_post_office, monkeypatch):
    """Real SMTP and IMAP servers with empty mailboxes, and their password in the environment."""
    monkeypatch.setenv("SUPREMACY_MAIL_PASSWORD", PASSWORD)
    shared_post_office.empty()
    return shared_post_office
