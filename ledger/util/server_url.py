"""Validate the address at which players reach the web server."""

from urllib.parse import urlsplit

from ledger.util.errors import LedgerError


def checked_server_url(url: str) -> str:
    """A server's public address, with no closing slash."""
    try:
        parts = urlsplit(url.strip())
        is_bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if is_web and is_bare and url.isprintable() and " " not in url.strip():
            return f"{parts.scheme}://{parts.netloc.lower()}"
    except ValueError:
        pass
    raise LedgerError(
        f"{url!r:.80} cannot be the server's address. Give a scheme and a host with no path,"
        " as in https://supremacy.example.org."
    )
