"""What a player may enter. No test looks up a name, or connects to anything."""

import socket

import pytest

from ledger.frontends.notices import courier
from ledger.frontends.notices.urls import checked_url
from ledger.frontends.notices.wording import inert
from ledger.util.errors import LedgerError
from tests.frontends.notices.hooks import PUBLIC_ADDRESS, resolve_to

SECRET = "Sesame_" * 9


@pytest.fixture(autouse=True)
def nothing_connects(monkeypatch):
    for place in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(*place, lambda *_, **__: pytest.fail("It reached for the network."))
    resolve_to(monkeypatch, PUBLIC_ADDRESS)


def refusal(url):
    with pytest.raises(LedgerError) as caught:
        checked_url(url, trusted=False)
    assert SECRET not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("url", "service"),
    [
        (f"https://discord.com/api/webhooks/123456789012345678/{SECRET}", "Discord"),
        ("https://hooks.slack.com/services/T1JJ3T3L2/A1BRTD4JD/" + "a" * 24, "Slack"),
        (f"tgram://123456789:{SECRET}/-100123?topic=4", "Telegram"),
        (f"matrixs://{SECRET}@matrix.example.org/#club", "Matrix"),
        (f" <ntfy://{SECRET}> ", "ntfy"),
        (f"jsons://hooks.example.org/{SECRET}?:message=text", "JSON"),
    ],
)
def test_the_usual_services_are_taken_and_shown_masked(url, service):
    label = checked_url(url, trusted=False).label
    assert label.startswith(service) and len(label) <= len(service) + 7


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("syslog://", "can go only to"),
        (f"mailto://ann:{SECRET}@example.org", "can go only to"),
        (f"apprise://example.org/{SECRET}", "can go only to"),
        (f"discord://1/{SECRET}?template=notes.json", "no option but"),
        (f"discord://1/{SECRET}?thread=1;%54emplate=notes.json", "no option but"),
        (f"https://discord.com/api/webhooks/1/{SECRET}?template=notes.json", "no option but"),
        (f"json://example.org/{SECRET}?redirect=yes", "no option but"),
        (f"json://example.org/{SECRET}?+Host=other", "no option but"),
        (f"https://example.org/{SECRET}", "write `jsons://`"),
        (f"tgram://{SECRET}", "not a URL that Apprise"),
        ("ntfy://one ntfy://two", "one URL"),
        ("ntfy://" + "a" * 1_000, "up to 1,000"),
    ],
)
def test_anything_else_is_refused_with_its_cause(url, cause, caplog):
    assert cause in refusal(url)
    assert not caplog.records


@pytest.mark.parametrize(
    "addresses",
    [
        [],
        ["127.0.0.1"],
        ["10.0.0.7"],
        ["169.254.0.7"],
        ["100.64.0.7"],
        ["0.0.0.0"],
        ["::1"],
        ["fd00::7"],
        ["::ffff:192.168.0.7"],
        ["64:ff9b::a00:7"],
        [PUBLIC_ADDRESS, "192.168.0.7"],
    ],
)
def test_a_host_must_have_public_addresses_only(addresses, monkeypatch):
    resolve_to(monkeypatch, *addresses)
    for url in (f"json://example.org/{SECRET}", f"ntfys://example.org/{SECRET}"):
        assert "public address" in refusal(url)
        assert checked_url(url, trusted=True).trusted


def test_the_servers_own_public_address_is_not_public(monkeypatch):
    monkeypatch.setattr(socket.socket, "bind", lambda *_: None)
    assert not courier.is_public(PUBLIC_ADDRESS)


def test_a_name_can_ping_nobody_and_hold_no_markup():
    name = "@everyone <!channel> <@&1> @room **a** _b_ ~c~ `d` ||e|| [f](https://g) <b>&amp;\n# h"
    assert not set(inert(name)) & set("@<>&*_~`|[]#\n")
    assert "://" not in inert(name)
    assert inert("Turn 3 of my_game (Zoë): 20:00.") == "Turn 3 of my_game (Zoë): 20:00."
