"""Private links: who holds which token, and the addresses that carry them.

A token is the fragment of its link, which browsers send neither to a server nor in a Referer.
Tokens are random even in a seeded game, whose keys anyone can work out.
"""

import hmac
import re
import secrets
from urllib.parse import quote

from sqlalchemy import select

from ledger.game.state import PUBLIC, Terms
from ledger.service.access import seats
from ledger.store.office.server_settings import set_setting, setting
from ledger.store.office.web_tables import links
from ledger.store.store import Store
from ledger.util.errors import LedgerError, StoreError

MASTER = "master"
"""The game master's role. The other roles are the powers, and `public` for spectators."""

DEFAULT_PORT = 8000
_TOKEN_BYTES = 20
TOKEN_SHAPE = f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}"


def is_host(terms: Terms, role: str) -> bool:
    """The game master, whether by that link or by the link of the seat that they play."""
    return role in (MASTER, terms.host)


def new_token() -> str:
    return secrets.token_hex(_TOKEN_BYTES)


def same_token(given: str, issued: str) -> bool:
    return bool(issued) and hmac.compare_digest(given.encode(errors="replace"), issued.encode())


def token_in(fragment: str) -> str:
    """A chat app may add a full stop to a link, and a scanner a query of its own."""
    found = re.match(rf"{TOKEN_SHAPE}(?![0-9a-f])", fragment.strip().lower())
    return found[0] if found else fragment


def without_tokens(text: str) -> str:
    """For a log."""
    return re.sub(rf"(#|%(25)*23){TOKEN_SHAPE}", "#...", text, flags=re.I)


def issued_tokens(store: Store, game: str) -> dict[str, str]:
    """Those in force, by role. A seat's link is withdrawn along with its key."""
    query = select(links.c.role, links.c.token, links.c.key_version).filter_by(game=game)
    with store.reading() as connection:
        versions = _key_versions(store, game)
        rows = connection.execute(query)
        return {role: token for role, token, version in rows if version == versions.get(role, 0)}


def _key_versions(store: Store, game: str) -> dict[str, int]:
    return {power: player.key_version for power, player in seats.players(store, game).items()}


def role_of(store: Store, game: str, token: str) -> str | None:
    issued = issued_tokens(store, game)
    return next((role for role in issued if same_token(token, issued[role])), None)


def token_for(store: Store, game: str, role: str) -> str:
    """It is made on first use."""
    if token := issued_tokens(store, game).get(role):
        return token
    with store.writing(game):
        return issued_tokens(store, game).get(role) or replace_token(store, game, role)


def replace_token(store: Store, game: str, role: str, token: str = "") -> str:
    """The earlier link, and every cookie made from it, stops working."""
    token = token or new_token()
    with store.writing(game) as connection:
        version = _key_versions(store, game).get(role, 0)
        connection.execute(links.delete().filter_by(game=game, role=role))
        connection.execute(
            links.insert().values(game=game, role=role, token=token, key_version=version)
        )
    return token


def game_page(base: str, game: str, role: str) -> str:
    page = f"{base}/games/{quote(game, safe='')}"
    return page if role == PUBLIC else f"{page}/{quote(role, safe='')}"


def game_link(base: str, game: str, role: str, token: str) -> str:
    return f"{game_page(base, game, role)}#{token}"


def dispute_page(base: str, game: str, dispute: int) -> str:
    """It is the same for every viewer, and shows each what their own link would."""
    return f"{game_page(base, game, PUBLIC)}/disputes/{dispute}"


def is_public(store: Store, game: str) -> bool:
    """Whether anyone may watch it, with no link."""
    return bool(setting(store, f"public game {game}"))


def set_public(store: Store, game: str, public: bool) -> None:
    set_setting(store, f"public game {game}", "yes" * public)


def public_url(store: Store) -> str:
    """Empty unless the store's server has a public address."""
    return setting(store, "public url")


def mail_link(store: Store, game: str, role: str) -> str:
    """A role's link, or nothing unless the store's server has a public address."""
    base = public_url(store)
    return base and game_link(base, game, role, token_for(store, game, role))


def record_server(store: Store, url: str, *, public: bool) -> None:
    """Note where the server is, for `links` and for mail."""
    with store.writing():
        set_setting(store, "url", url)
        set_setting(store, "public url", url if public else "")


def server_url(store: Store) -> str:
    return setting(store, "url") or f"http://127.0.0.1:{DEFAULT_PORT}"


def has_been_served(store: Store) -> bool:
    return bool(setting(store, "url"))


def organiser_token(store: Store, *, replace: bool = False) -> str:
    """Whoever holds it may create games."""
    token = setting(store, "organiser")
    if token and not replace:
        return token
    if replace and not token:
        raise LedgerError(
            f"{store.name} has given out no organiser's link, so none was replaced."
            " Name your server's store with --db."
        )
    try:
        set_setting(store, "organiser", new_token())
    except StoreError:  # Another server that is starting may have made the first.
        if replace or not setting(store, "organiser"):
            raise
    return setting(store, "organiser")


def organiser_link(base: str, token: str) -> str:
    return f"{base}/organise#{token}"


def is_organiser(store: Store, token: str) -> bool:
    return same_token(token, setting(store, "organiser"))
