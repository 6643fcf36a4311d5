"""The mail settings take the same server addresses as `serve --url`."""

import pytest

from ledger.frontends.mail.account.settings import load_settings
from ledger.util.errors import LedgerError


def url_setting(folder, url):
    (file := folder / "mail.toml").write_text(f'url = "{url}"', encoding="utf-8")
    return load_settings(file).url


def test_an_address_loses_its_closing_slash(tmp_path):
    assert url_setting(tmp_path, "https://Example.org:8443/") == "https://example.org:8443"


@pytest.mark.parametrize(
    "url", ["https://example.org/games", "https://example.org?a", "https://a b.org", "example.org"]
)
def test_anything_but_a_scheme_and_a_host_is_refused(tmp_path, url):
    with pytest.raises(LedgerError, match=r"`url`: .* a host with no path"):
        url_setting(tmp_path, url)
