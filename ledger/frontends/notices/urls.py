"""Checking an Apprise URL as it is entered. No refusal quotes it, since it is a credential."""

import logging
import socket
from typing import Any, NamedTuple

from ledger.frontends.notices.courier import is_public, service_for
from ledger.util.errors import LedgerError
from ledger.util.phrases import either

LONGEST_URL = 1_000

_HOSTED = ("discord", "slack", "tgram", "telegram", "pover")
"""Their servers are fixed, and what looks like a host in the URL is a token."""
_ANY_HOST = ("ntfy", "matrix", "gotify", "mmost", "json", "form")
_SCHEMES = {*_HOSTED, *_ANY_HOST, *(f"{scheme}s" for scheme in _ANY_HOST)}
_SERVICES = "Discord, Slack, Telegram, Matrix, ntfy, Gotify, Mattermost, Pushover or a webhook"
_OPTIONS = ("auth", "channel", "mode", "priority", "silent", "thread", "to", "token", "topic")
"""Others name a file or a template, follow redirects, or set headers and timeouts."""
_FIELD_PREFIXES = ("-", ":")  # A webhook's own query, and the names of its fields.
_UNREADABLE = (
    "That is not a URL that Apprise can send to. Paste a Discord or Slack webhook's address, or"
    " write one like `ntfy://TOPIC` or `tgram://TOKEN/CHAT`. For any other webhook, write"
    " `jsons://` in place of `https://`."
)


class Checked(NamedTuple):
    url: str
    label: str
    """Enough to tell it from its owner's others."""
    trusted: bool


def checked_url(text: str, *, trusted: bool) -> Checked:
    """One that is not `trusted` may have its host looked up, so call this with no lock held."""
    url = text.strip().removeprefix("<").removesuffix(">")
    if len(url) > LONGEST_URL or not url.isprintable() or " " in url:
        raise LedgerError(f"Give one URL with no spaces, of up to {LONGEST_URL:,} characters.")
    parts = _parts_of(url)
    if not trusted:
        _check_form(parts)
    if (service := service_for(url)) is None:
        raise LedgerError(_UNREADABLE)
    if not trusted and parts["schema"] not in _HOSTED and service.host:
        _check_host(service.host.strip("[]"))
    return Checked(url, f"{service.service_name} ...{url.rstrip('/')[-3:]}", trusted)


def _parts_of(url: str) -> dict[str, Any]:
    from apprise.plugins import url_to_dict  # Slow to import.

    logging.getLogger("apprise").disabled = True  # Its warnings quote parts of a URL.
    try:
        parts: dict[str, Any] | None = url_to_dict(url)  # type: ignore[no-untyped-call]
    except Exception:  # Some of its readers raise, in words that quote the URL.
        parts = None
    if not parts:
        raise LedgerError(_UNREADABLE)
    return parts


def _check_form(parts: dict[str, Any]) -> None:
    if parts["schema"] not in _SCHEMES:
        raise LedgerError(f"From here, notices can go only to {_SERVICES}.")
    named = (name for name in parts.get("qsd", ()) if not name.startswith(_FIELD_PREFIXES))
    if parts.get("qsd+") or not set(named) <= set(_OPTIONS):
        raise LedgerError(f"From here, a URL can have no option but {either(_OPTIONS)}.")


def _check_host(host: str) -> None:
    """An unknown name gets the same answer, so that nobody can probe for private ones."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        found = []
    if not (found and all(is_public(str(address[0])) for *_, address in found)):
        raise LedgerError(
            "That URL does not lead to a public address on the internet. Check its spelling. Only"
            " whoever runs the server can send notices to its own machine or network."
        )
