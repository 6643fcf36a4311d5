import shutil

import pytest

from tests.frontends.mail.club import Club
from tests.frontends.mail.servers import DOVECOT, PASSWORD, running_mail_servers
from tests.support import unavailable


@pytest.fixture(scope="session")
def shared_mail_servers():
    if DOVECOT is None:
        unavailable("dovecot-imapd is not installed")
    with running_mail_servers() as servers:
        yield servers


@pytest.fixture
def post_office(shared_mail_servers, monkeypatch):
    """Real SMTP and IMAP servers with empty mailboxes, and their password in the environment."""
    monkeypatch.setenv("SUPREMACY_MAIL_PASSWORD", PASSWORD)
    shared_mail_servers.empty()
    return shared_mail_servers


@pytest.fixture(scope="session")
def first_club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    club = Club(folder / "store.db", folder)
    with club.ledger:
        club.start()
    return club


@pytest.fixture
def club(first_club, tmp_path):
    """A copy of one that has started its game."""
    club = Club(shutil.copy(first_club.ledger.store.name, tmp_path), tmp_path)
    club.keys, club.welcome = dict(first_club.keys), first_club.welcome
    with club.ledger:
        yield club


@pytest.fixture
def club_on_each_database(request, empty_store, tmp_path):
    if "://" not in empty_store:
        yield request.getfixturevalue("club")
        return
    club = Club(empty_store, tmp_path)
    with club.ledger:
        club.start()
        yield club
