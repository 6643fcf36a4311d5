"""`supremacy mail setup`: from an address to a working mailbox and a scheduler line."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ledger.frontends.cli.app import Command
from ledger.frontends.cli.options import (
    database,
    json_option,
    print_json,
    wants_json,
)
from ledger.frontends.mail.account.providers import OAUTH_SERVICES, PROVIDERS, Provider, provider_of
from ledger.util.atomic_files import OWNER_ONLY
from ledger.util.errors import LedgerError
from ledger.util.saving import save

if TYPE_CHECKING:
    from ledger.frontends.mail.account.settings import OAuth, Server, Settings
    from ledger.frontends.mail.transport.diagnosis import Step

_OTHER = "other"
_PROVIDER = click.Choice([*PROVIDERS, _OTHER], case_sensitive=False)
_SECURITY = click.Choice(["tls", "starttls", "plain"], case_sensitive=False)
_STARTTLS_PORTS = (25, 143, 587)
_UNUSED_PORT = 53682  # For a sign-in that ends in a browser on another machine.

Table = dict[str, Any]


@click.command("setup", cls=Command)
@click.option("--address", help="The referee's mail address.")
@click.option("--game-master", metavar="ADDRESS", help="Your own, for disputes and faults.")
@click.option("--provider", type=_PROVIDER, help="Default: by the address's domain.")
@click.option(
    "--no-browser", is_flag=True, help="Sign in on another machine, and paste the result."
)
@click.option(
    "--settings",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    default="mail.toml",
    envvar="SUPREMACY_MAIL",
    help="The file to write. Default: $SUPREMACY_MAIL, else mail.toml.",
)
@json_option
def setup(
    address: str | None, game_master: str | None, provider: str | None, no_browser: bool, file: Path
) -> None:
    """Write the mail settings, sign in, check both servers, and print the scheduler line.

    It asks for whatever it is not told. Existing settings are kept: it checks them, and signs in
    again if they fail.

    \b
    Examples:
      supremacy mail setup
      supremacy mail setup --address referee@outlook.com --no-browser
    """
    from ledger.frontends.mail.account.settings import load_settings
    from ledger.frontends.mail.transport.diagnosis import check_settings

    is_new = not file.exists()
    if is_new:
        table = _ask_settings(file, address, game_master, provider)
        save(file, _as_toml(table).encode(), OWNER_ONLY)
        _say(f"Wrote {file}.")
    elif address or game_master or provider:
        raise LedgerError(f"{file} exists already. Edit it, or delete it to start again.")
    else:
        _say(f"Using {file}. To start again, delete it.")
    settings = load_settings(file)
    steps = [] if is_new else check_settings(settings)
    refused_logins = [step.message for step in steps if step.login_failed]
    if is_new or refused_logins:
        _say(*refused_logins[:1])
        if _sign_in(settings, no_browser) or is_new:
            steps = check_settings(settings)
    _report(steps, settings, file)


def _ask_settings(
    file: Path, address: str | None, game_master: str | None, name: str | None
) -> Table:
    if not address:
        _say("The referee needs a mailbox of its own: it takes every unread message there.")
    address = _address(address, "The referee's address")
    table: Table = {"address": address}
    question = "Your own address, for disputes and faults (Enter for none)"
    if game_master := _address(game_master, question, optional=True):
        table["game_master"] = game_master
    name = name or provider_of(address) or _ask("Provider", type=_PROVIDER, default=_OTHER)
    if provider := PROVIDERS.get(name):
        _say(f"Using the servers of {name}. {provider.note}")
        imap: Table = {"host": provider.imap_host}
        smtp: Table = {"host": provider.smtp_host, "security": provider.smtp_security}
    else:
        imap, smtp = _ask_server("IMAP", "tls"), _ask_server("SMTP", "starttls")
        if (user := _ask("User name", default=address)) != address:
            imap["user"] = smtp["user"] = user
    login: Table = {}
    match _ask_login_method(provider):
        case "oauth" if provider:
            table["oauth"] = _ask_client(provider.oauth) | {"token_file": f"{file.stem}-token.json"}
        case "token-command":
            login = {"token_command": _ask("The command that prints an access token")}
        case _:
            login = {"password_file": f"{file.stem}-password.txt"}
    return table | {"imap": imap | login, "smtp": smtp | login}


def _ask_login_method(provider: Provider | None) -> str:
    if provider and not provider.oauth:
        return "password"
    if provider and not provider.takes_password:
        return "oauth"
    methods = click.Choice(["password", "oauth" if provider else "token-command"], False)
    return _ask("Log in with", type=methods, default="password")


def _ask_server(protocol: str, usual_security: str) -> Table:
    def split(text: str) -> Table:
        host, colon, port = text.strip().partition(":")
        if not host or " " in host or (colon and not (port.isdecimal() and 0 < int(port) < 2**16)):
            raise click.BadParameter(f"Write it like {protocol.lower()}.example.org, or HOST:PORT.")
        return {"host": host, "port": int(port)} if colon else {"host": host}

    server: Table = click.prompt(
        f"{protocol} server (HOST or HOST:PORT)", value_proc=split, err=True
    )
    if "port" in server:
        usual_security = "starttls" if server["port"] in _STARTTLS_PORTS else "tls"
    return server | {"security": _ask("Its security", type=_SECURITY, default=usual_security)}


def _ask_client(service: str) -> Table:
    _say(f"Signing in needs a client ID of your own. {OAUTH_SERVICES[service].registration}")
    client: Table = {"provider": service, "client_id": _ask("Client ID")}
    if service == "google":
        client["client_secret"] = _ask("Client secret", hide_input=sys.stdin.isatty())
    return client


def _address(given: str | None, question: str, *, optional: bool = False) -> str:
    from ledger.util.mail_syntax import checked_address

    if given is not None:
        return checked_address(given) if given or not optional else ""
    while True:
        try:
            answer = _ask(question, default="" if optional else None, show_default=False)
            return _address(answer, question, optional=optional)
        except LedgerError as error:
            _say(str(error))


def _sign_in(settings: Settings, no_browser: bool) -> bool:
    """Renew each login that we store. Says whether there was any."""
    servers = _servers(settings)
    sign_ins = {server.oauth: server.user or "" for server in servers if server.oauth}
    for oauth, user in sign_ins.items():
        _oauth_sign_in(oauth, user, no_browser)
    files = dict.fromkeys(server.password_file for server in servers if server.password_file)
    for name in files:
        question = f"Password (it is kept in {Path(name).name}, which only you can read)"
        password = click.prompt(question, hide_input=sys.stdin.isatty(), err=True)
        save(name, f"{password}\n".encode(), OWNER_ONLY)
    return bool(sign_ins or files)


def _oauth_sign_in(oauth: OAuth, user: str, no_browser: bool) -> None:
    from ledger.frontends.mail.account.oauth import SignIn
    from ledger.frontends.mail.account.oauth_redirect import RedirectListener

    if no_browser or _lacks_browser():
        sign_in = SignIn(oauth, user, _UNUSED_PORT)
        _say(f"Open this in a browser on any machine, and sign in as {user}:", "", sign_in.url, "")
        _say("The browser will end at a page that does not load. Copy that page's whole address.")
        returned = _ask("Address")
    else:
        import webbrowser

        with RedirectListener() as listener:
            sign_in = SignIn(oauth, user, listener.port)
            _say(f"Sign in as {user} in the browser. If none opens, go to:", "", sign_in.url, "")
            listener.start(sign_in.state)
            webbrowser.open(sign_in.url)
            returned = listener.wait()
    sign_in.finish(returned)
    _say(f"Signed in. The tokens are kept in {oauth.token_file}, which only you can read.")


def _lacks_browser() -> bool:
    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return not has_screen and (sys.platform == "linux" or "SSH_CONNECTION" in os.environ)


def _report(steps: list[Step], settings: Settings, file: Path) -> None:
    from ledger.frontends.mail.account import cron as scheduler

    servers, folder = _servers(settings), Path.cwd()
    command = scheduler.run_command(database(), file)
    if os.name == "nt":
        how, line = "run this once in PowerShell", scheduler.powershell_line(command, folder)
    else:
        how = "add this line with `crontab -e`"
        with_path = any(server.password_command or server.token_command for server in servers)
        line = scheduler.cron_line(command, folder, with_path=with_path)
    works = all(step.ok for step in steps)
    if wants_json():
        print_json({"settings": str(file.absolute()), "steps": steps, "scheduler": line})
    else:
        click.echo("\n".join(map(str, steps)))
        if works:
            click.echo(f"\nTo work the mailbox every {scheduler.MINUTES} minutes, {how}:\n\n{line}")
    if not works:
        raise LedgerError(f"Correct {file} if need be, and run `supremacy mail setup` again.")
    for variable in {server.password_env for server in servers if server.reads_environment}:
        _say("", f"A scheduler will not see {variable}. Set `password_file` in {file} instead.")


def _servers(settings: Settings) -> list[Server]:
    return [server for server in (settings.imap, settings.smtp) if server]


def _as_toml(table: Table) -> str:
    """A JSON string or integer is valid TOML."""
    plain = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in table.items()
        if not isinstance(value, dict)
    ]
    nested = [f"\n[{key}]\n{_as_toml(v)}" for key, v in table.items() if isinstance(v, dict)]
    return "".join(plain + nested)


def _ask(question: str, **options: Any) -> str:
    return str(click.prompt(question, err=True, **options)).strip()


def _say(*lines: str) -> None:
    for line in lines:
        click.echo(line, err=True)
