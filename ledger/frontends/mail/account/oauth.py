"""OAuth 2.0 tokens for XOAUTH2: the authorisation code flow with PKCE, storage and refresh."""

import secrets
import time
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import msgspec
from msgspec import Struct
from oauthlib.oauth2 import MismatchingStateError, OAuth2Error, WebApplicationClient

from ledger.frontends.mail.account.providers import OAUTH_SERVICES
from ledger.frontends.mail.account.settings import OAuth
from ledger.util import http
from ledger.util.atomic_files import OWNER_ONLY
from ledger.util.errors import LedgerError
from ledger.util.mail_syntax import one_line
from ledger.util.saving import save

_RENEW_SECONDS = 300  # A token so close to its end may lapse during a run.
_USUAL_LIFETIME = 3600
_TIMEOUT_SECONDS = 30
_SIGN_IN_AGAIN = "Run `supremacy mail setup` to sign in."


class _Tokens(Struct, frozen=True):
    access_token: str
    refresh_token: str
    expires_at: float  # Unix time.


def access_token(oauth: OAuth, *, renew: bool = False) -> str:
    """The stored token, refreshed first if it is about to expire or if `renew` is set."""
    tokens = _load(oauth)
    if renew or tokens.expires_at < time.time() + _RENEW_SECONDS:
        body = WebApplicationClient(oauth.client_id).prepare_refresh_body(
            refresh_token=tokens.refresh_token,
            client_id=oauth.client_id,
            client_secret=oauth.client_secret or None,
        )
        tokens = _request_tokens(oauth, body, tokens.refresh_token)
    return tokens.access_token


class SignIn:
    """One sign-in: send the user to `url`, and pass the address they come back at to `finish`."""

    def __init__(self, oauth: OAuth, user: str, port: int) -> None:
        host = OAUTH_SERVICES[oauth.provider].redirect_host if oauth.provider else "127.0.0.1"
        self._oauth, self._redirect_uri = oauth, f"http://{host}:{port}"
        self._client = WebApplicationClient(oauth.client_id)
        self._verifier = secrets.token_urlsafe(64)
        self.state = secrets.token_urlsafe(24)
        # oauthlib takes only https addresses, though loopback needs no TLS (RFC 8252).
        scheme, _, rest = oauth.authorize_url.partition(":")
        self.url: str = scheme + self._client.prepare_request_uri(
            f"https:{rest}",
            redirect_uri=self._redirect_uri,
            scope=oauth.scope,
            state=self.state,
            code_challenge=self._client.create_code_challenge(self._verifier, "S256"),
            code_challenge_method="S256",
            login_hint=user,
        ).removeprefix("https")

    def finish(self, returned_url: str) -> None:
        query = returned_url.strip().partition("?")[2]
        try:
            self._client.parse_request_uri_response(f"https://localhost/?{query}", self.state)
        except (MismatchingStateError, ValueError):
            raise LedgerError(
                "That is not the address that this sign-in ended at. Run `supremacy mail setup` "
                "again, and copy the whole address from the browser."
            ) from None
        except OAuth2Error as error:
            raise LedgerError(f"The sign-in was refused: {_describe(error)}.") from None
        body = self._client.prepare_request_body(
            redirect_uri=self._redirect_uri,
            code_verifier=self._verifier,
            client_secret=self._oauth.client_secret or None,
        )
        _request_tokens(self._oauth, body, "")


def _request_tokens(oauth: OAuth, body: str, refresh_token: str) -> _Tokens:
    """Ask the token server, and store its answer. Google sends no new refresh token."""
    where = f"The token server {urlsplit(oauth.token_url).netloc}"
    try:
        form = dict(parse_qsl(body))
        status, text = http.request(
            "POST", oauth.token_url, _TIMEOUT_SECONDS, data=form, ca_file=oauth.ca_file
        )
    except http.Unreachable as error:
        raise LedgerError(f"{where} {error}") from None
    if status >= 500 or status == 429:
        raise LedgerError(f"{where} is unavailable just now (HTTP {status}).")
    try:
        reply = WebApplicationClient(oauth.client_id).parse_request_body_response(text.decode())
        tokens = _Tokens(
            reply["access_token"],
            reply.get("refresh_token") or refresh_token,
            time.time() + float(reply.get("expires_in") or _USUAL_LIFETIME),
        )
        tokens = msgspec.convert(msgspec.to_builtins(tokens), _Tokens)
    except OAuth2Error as error:
        said = _describe(error).replace(refresh_token or "\0", "***")
        raise LedgerError(f'{where} gave no token: "{said}". {_SIGN_IN_AGAIN}') from None
    except (ValueError, TypeError, AttributeError, msgspec.ValidationError):
        raise LedgerError(f"{where} gave an answer that cannot be read (HTTP {status}).") from None
    if not tokens.refresh_token:
        raise LedgerError(
            f"{where} gave no refresh token, so the sign-in would not last. "
            "Check that `oauth.scope` asks for offline access."
        )
    save(oauth.token_file, msgspec.json.encode(tokens), OWNER_ONLY)
    return tokens


def _load(oauth: OAuth) -> _Tokens:
    try:
        return msgspec.json.decode(Path(oauth.token_file).read_bytes(), type=_Tokens)
    except OSError as error:
        fault = error.strerror
    except (msgspec.MsgspecError, ValueError):
        fault = "it is damaged"
    raise LedgerError(f"Cannot read {oauth.token_file}: {fault}. {_SIGN_IN_AGAIN}")


def _describe(error: OAuth2Error) -> str:
    return one_line(f"{error.error}: {error.description or ''}")[:300].rstrip(".: ")
