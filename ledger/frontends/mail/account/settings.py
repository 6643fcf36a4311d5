"""The mail settings file. Every key has a default: with no file, mail goes to a folder."""

import os
import shlex
import subprocess
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from urllib.parse import urlsplit

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from ledger.frontends.mail.account.providers import OAUTH_SERVICES
from ledger.util.deadlines import parse_interval
from ledger.util.errors import LedgerError, suggest
from ledger.util.mail_syntax import checked_address
from ledger.util.server_url import checked_server_url
from ledger.util.text_files import decode, read_text, read_toml

if TYPE_CHECKING:
    from ledger.service.clock.timing import Timing

DEFAULT_FILE = Path("mail.toml")
OFFLINE_ADDRESS = "referee@supremacy.invalid"

_COMMAND_SECONDS = 60
_CHOICES = {
    "security": ' Use "tls", "starttls" or "plain".',
    "provider": ' Use "google" or "microsoft".',
}


class OAuth(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The [oauth] table of the settings."""

    client_id: str
    client_secret: str = ""  # Google issues one even to desktop programs.
    provider: Literal["google", "microsoft"] | None = None  # It fills in the next three.
    authorize_url: str = ""
    token_url: str = ""
    scope: str = ""
    token_file: str = "mail-token.json"
    ca_file: str | None = None

    def with_endpoints(self) -> "OAuth":
        defaults = OAUTH_SERVICES[self.provider]._asdict() if self.provider else {}
        keys = ("authorize_url", "token_url", "scope")
        values = {key: getattr(self, key) or defaults.get(key, "") for key in keys}
        for key, value in values.items():
            if not value:
                raise LedgerError(f"`oauth.{key}` is missing. Set it, or set `oauth.provider`.")
            if key != "scope" and not _is_secure(value):
                raise LedgerError(f"`oauth.{key}` must be an address that begins with https://.")
        return replace(self, **values)


class Server(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None  # The usual one for `security`.
    security: Literal["tls", "starttls", "plain"] = "tls"
    ca_file: str | None = None  # Trusted in place of the system's authorities.
    user: str | None = None  # Loading fills in the referee's address; "" means no login.
    password_env: str = "SUPREMACY_MAIL_PASSWORD"
    password_command: str | tuple[str, ...] | None = None
    password_file: str | None = None
    token_command: str | tuple[str, ...] | None = None  # Prints an OAuth access token.
    oauth: OAuth | None = None  # Loading fills in [oauth], unless there is a command or a file.
    timeout: Annotated[float, Meta(gt=0, le=3600)] = 30  # Seconds.

    @property
    def uses_token(self) -> bool:
        return bool(self.token_command or self.oauth)

    @property
    def reads_environment(self) -> bool:
        return bool(self.user) and not (
            self.uses_token or self.password_command or self.password_file
        )

    def password(self) -> str:
        """The first line from the command or the file; with neither, the variable's value."""
        if self.password_command:
            return _run_command("password", self.password_command)
        if self.password_file:
            if first_line := read_text(self.password_file).partition("\n")[0]:
                return first_line
            raise LedgerError(f"`password_file` {self.password_file} is empty.")
        if password := os.environ.get(self.password_env):
            return password
        raise LedgerError(
            f"There is no password for {self.host}. Set the environment variable "
            f"{self.password_env}, or set `password_command` or `password_file`."
        )

    def token_from_command(self) -> str:
        return _run_command("token", self.token_command or "").strip()


class ImapServer(Server, frozen=True, kw_only=True):
    folder: Annotated[str, Meta(min_length=1)] = "INBOX"
    junk_folder: str | None = None  # By default the one that the server flags; "" means none.


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    address: str = OFFLINE_ADDRESS  # The referee's.
    name: str = "Supremacy referee"
    game_master: str | None = None  # Told of disputes and silent players.
    imap: ImapServer | None = None
    smtp: Server | None = None
    oauth: OAuth | None = None
    url: str | None = None  # The public address of `supremacy serve`, for links in letters.
    outbox: str = "outbox"  # The folder for outgoing mail when there is no `smtp`.
    reminder: timedelta = timedelta(hours=24)  # How long before the deadline.
    cooling_off: timedelta = timedelta(hours=1)
    grace: timedelta = timedelta(hours=12)
    rate_limit: Annotated[int, Meta(ge=1)] = 30  # Messages an hour from one sender.

    @property
    def timing(self) -> "Timing":
        from ledger.service.clock.timing import (
            Timing,  # Slow to import, and `mail check` needs none.
        )

        return Timing(self.cooling_off, self.grace, self.reminder)


_TABLES: dict[str, type[Struct]] = {"imap": ImapServer, "smtp": Server, "oauth": OAuth}


def load_settings(path: str | Path | None = None) -> Settings:
    """The settings in `path`, else in `mail.toml` if there is one, else the defaults."""
    if path is None and not DEFAULT_FILE.exists():
        return Settings()
    file = Path(path or DEFAULT_FILE)
    table = read_toml(file)
    try:
        return _with_defaults(_convert(table), file.parent)
    except LedgerError as error:
        raise LedgerError(f"{file}: {error}") from None


def _convert(table: dict[str, Any]) -> Settings:
    _check_keys(table, Settings, "")
    for key, shape in _TABLES.items():
        _check_keys(table.get(key), shape, f"{key}.")
    readers: dict[str, Callable[[str], object]] = {
        **dict.fromkeys(("reminder", "cooling_off", "grace"), parse_interval),
        **dict.fromkeys(("address", "game_master"), checked_address),
        "url": checked_server_url,
    }
    for key in (key for key in readers if key in table):
        try:
            table[key] = readers[key](str(table[key]))
        except LedgerError as error:
            raise LedgerError(f"`{key}`: {error}") from None
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        what, _, key = str(error).replace(" | null", "").partition(" - at `$.")
        hint = _CHOICES.get(key.rpartition(".")[2].rstrip("`"), "")
        raise LedgerError(f"`{key}: {what}.{hint}") from None


def _check_keys(table: object, shape: type[Struct], prefix: str) -> None:
    for key in table if isinstance(table, dict) else ():
        if key in ("password", "token"):
            raise LedgerError(
                f"`{prefix}{key}`: a {key} does not belong in this file. Use `password_env`, "
                "`password_file`, `password_command` or `token_command` under [imap] and [smtp]."
            )
        if key in shape.__struct_fields__:
            continue
        if key in Settings.__struct_fields__:
            hint = " Move it above the first line in square brackets."
        elif homes := [name for name, other in _TABLES.items() if key in other.__struct_fields__]:
            hint = f" It belongs under [{'] or ['.join(homes)}]."
        else:
            hint = suggest(key, shape.__struct_fields__)
        raise LedgerError(f"`{prefix}{key}` is not a setting.{hint}")


def _is_secure(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    on_loopback = parts.hostname in ("127.0.0.1", "::1", "localhost")
    return bool(parts.hostname) and parts.scheme in ("https", "http" if on_loopback else "https")


def _with_defaults(settings: Settings, folder: Path) -> Settings:
    """Fill in the logins, and anchor paths at the file: cron starts in another folder."""

    def anchored(path: str | None) -> str | None:
        if path is None:
            return None
        return str((folder / os.path.expanduser(path)).absolute())  # noqa: PTH111 (never raises)

    def completed(oauth: OAuth | None) -> OAuth | None:
        if oauth is None:
            return None
        paths = {"token_file": anchored(oauth.token_file), "ca_file": anchored(oauth.ca_file)}
        return replace(oauth.with_endpoints(), **paths)

    shared = completed(settings.oauth)
    changes: dict[str, object] = {"outbox": anchored(settings.outbox), "oauth": shared}
    for key, server in (("imap", settings.imap), ("smtp", settings.smtp)):
        if server is None:
            continue
        if settings.address == OFFLINE_ADDRESS:
            raise LedgerError(f"`address` is missing: [{key}] needs the referee's mail address.")
        has_own_login = server.token_command or server.password_command or server.password_file
        changes[key] = replace(
            server,
            host=server.host.strip(),
            user=settings.address if server.user is None else server.user,
            ca_file=anchored(server.ca_file or None),
            password_file=anchored(server.password_file),
            oauth=None if has_own_login else completed(server.oauth) or shared,
        )
    return replace(settings, **changes)


def _run_command(secret: str, command: str | tuple[str, ...]) -> str:
    """Run without a shell. What the command prints is never shown: it may hold the secret."""
    key = f"`{secret}_command`"
    try:
        # Windows takes a command line whole, and its paths would not survive shlex.
        words = shlex.split(command) if isinstance(command, str) and os.name != "nt" else command
        done = subprocess.run(
            words, stdin=subprocess.DEVNULL, capture_output=True, timeout=_COMMAND_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LedgerError(f"{key} took over {_COMMAND_SECONDS} seconds.") from None
    except (OSError, ValueError, IndexError) as error:
        raise LedgerError(f"{key} cannot be run: {error}.") from None
    if done.returncode:
        raise LedgerError(f"{key} failed with exit status {done.returncode}.")
    if first_line := decode(done.stdout).partition("\n")[0]:
        return first_line
    raise LedgerError(f"{key} printed no {secret}.")
