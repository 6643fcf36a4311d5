"""`mail setup` and OAuth, against Dovecot, aiosmtpd and a token server on loopback."""

import json
import plistlib
import re
import shlex
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from ledger.frontends.cli.commands import mail_setup
from ledger.frontends.mail.account import cron as scheduler
from ledger.frontends.mail.account import providers
from ledger.frontends.mail.account.settings import load_settings
from ledger.frontends.mail.transport.diagnosis import check_settings
from ledger.service.commands import Ledger
from ledger.util.errors import LedgerError
from tests.frontends.mail.servers import HOST, PASSWORD
from tests.frontends.mail.token_server import CLIENT_ID
from tests.games import SMALL_WORLD
from tests.support import ROOT
from tests.test_docs import blocks

REFEREE = "referee@example.org"
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "Ann's 100% club"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("BROWSER", "the test")
    monkeypatch.setattr("webbrowser.open", lambda url: urlopen(url, timeout=10).close())
    return folder


@pytest.fixture
def tokens(post_office, folder):
    """The token server, with a mail.toml that names it."""
    url, file = post_office.tokens.url, post_office.settings_file(folder, REFEREE)
    oauth = f'client_id = "{CLIENT_ID}"\nauthorize_url = "{url}/auth"\ntoken_url = "{url}/token"'
    file.write_text(f'{file.read_text()}\n[oauth]\n{oauth}\nscope = "mail"\n')
    return post_office.tokens


def set_up(*arguments, answers=()):
    runner = CliRunner(env={"SUPREMACY_DB": None, "SUPREMACY_MAIL": None})
    typed = "".join(f"{answer}\n" for answer in answers)
    return runner.invoke(mail_setup.setup, arguments, input=typed, catch_exceptions=False)


def faults():
    return [step.message for step in check_settings(load_settings()) if not step.ok]


def is_private(name):
    return Path(name).stat().st_mode & 0o777 == 0o600


def test_a_password_mailbox_from_the_first_question_to_a_cron_run(post_office, monkeypatch):
    monkeypatch.delenv("SUPREMACY_MAIL_PASSWORD")
    monkeypatch.setattr(sys, "argv", [str(Path(__file__).parents[3] / "cli.py")])
    imap, smtp = (f"{HOST}:{p['plain']}" for p in (post_office.imap_ports, post_office.smtp_ports))
    answers = ["referee", REFEREE, "", "other", "host:port", imap, "plain", smtp, "plain", "", ""]
    with pytest.raises(LedgerError, match="mail setup` again"):
        set_up(answers=[*answers, "mistyped"])
    line = set_up(answers=[PASSWORD]).stdout.splitlines()[-1]
    assert is_private("mail-password.txt") and PASSWORD not in Path("mail.toml").read_text()
    with Ledger.open("supremacy.db") as ledger:
        ledger.create_game("winter", {"usa": "ann@example.org", "ussr": "bot"}, rules=SMALL_WORLD)
    assert line.startswith("*/5 * * * * ") and not re.search(r"(?<!\\)%", line)
    as_cron_runs_it = line.split(" ", 5)[5].replace(r"\%", "%")
    subprocess.run(as_cron_runs_it, shell=True, check=True, cwd="/", env={"PATH": "/usr/bin:/bin"})
    assert len(post_office.inbox("ann@example.org")) == 1


def test_the_windows_line_quotes_its_paths():
    home = PureWindowsPath(r"C:\Users\Ann O'Neil")
    line = scheduler.powershell_line([str(home / "s.exe"), "--db", str(home / "s.db")], home)
    assert r"""-Execute 'C:\Users\Ann O''Neil\s.exe'""" in line
    assert r"""-Argument '--db "C:\Users\Ann O''Neil\s.db"'""" in line


@pytest.mark.parametrize(
    ("address", "answers", "smtp_host", "token_host"),
    [
        ("r@hotmail.co.uk", ["id"], "smtp-mail.outlook.com", "login.microsoftonline.com"),
        ("r@GMail.com", ["oauth", "id", "secret"], "smtp.gmail.com", "oauth2.googleapis.com"),
        ("r@gmail.com", [""], "smtp.gmail.com", None),
        (
            "r@firm.example",
            ["microsoft365", "id"],
            "smtp.office365.com",
            "login.microsoftonline.com",
        ),
    ],
)
def test_a_known_providers_settings(monkeypatch, address, answers, smtp_host, token_host):
    # Both steps that would contact the provider are left out.
    monkeypatch.setattr(mail_setup, "_sign_in", lambda *_: True)
    monkeypatch.setattr("ledger.frontends.mail.transport.diagnosis.check_settings", lambda _: [])
    set_up("--address", address, "--game-master", "Me <me@example.org>", answers=answers)
    settings = load_settings()
    assert (settings.smtp.host, settings.game_master) == (smtp_host, "me@example.org")
    assert (settings.imap.oauth and urlsplit(settings.imap.oauth.token_url).hostname) == token_host
    assert is_private("mail.toml")


def test_the_manuals_examples_are_read():
    Path("mail.toml").write_text(*blocks("mailboxes.md", "toml"))
    assert load_settings().smtp.host == "smtp.example.org"
    agent = plistlib.loads((ROOT / "examples" / "deploy" / "supremacy.mail.plist").read_bytes())
    assert agent["StartInterval"] == scheduler.MINUTES * 60


def test_a_domain_that_only_resembles_a_providers_is_unknown():
    assert providers.provider_of("referee@live.example.org") is None


def test_existing_settings_are_never_overwritten():
    Path("mail.toml").write_text("# mine")
    with pytest.raises(LedgerError, match="exists already"):
        set_up("--address", REFEREE)
    assert Path("mail.toml").read_text() == "# mine"


def test_signing_in_through_the_browser(tokens):
    assert ["mail setup" in fault for fault in faults()] == [True, True]
    result = set_up("--json")
    assert [step["ok"] for step in json.loads(result.stdout)["steps"]] == [True] * 6
    assert is_private("mail-token.json")
    assert not [token for token in tokens.access_tokens if token in result.output]
    assert (faults(), tokens.grants) == ([], ["authorization_code"])


def test_signing_in_on_another_machine(tokens, monkeypatch):
    shown = []
    monkeypatch.setattr(mail_setup, "_say", lambda *lines: shown.extend(lines))

    def paste(question):
        (url,) = [line for line in shown if line.startswith(tokens.url)]
        return tokens.authorize(dict(parse_qsl(urlsplit(url).query)))

    monkeypatch.setattr(mail_setup, "_ask", paste)
    set_up("--no-browser")
    assert faults() == []


def test_a_sign_in_that_is_denied_or_is_another_one(tokens):
    with pytest.raises(LedgerError, match="not the address that this sign-in ended at"):
        set_up("--no-browser", answers=["http://127.0.0.1/?code=x&state=another"])
    tokens.denies = True
    with pytest.raises(LedgerError, match="refused: access_denied"):
        set_up()
    assert tokens.grants == [] and not Path("mail-token.json").exists()


@pytest.mark.parametrize("rotates", [True, False])
def test_an_expiring_token_is_refreshed(tokens, rotates):
    tokens.lifetime, tokens.rotates = 60, rotates
    set_up()
    assert faults() == []
    assert tokens.grants == ["authorization_code", *["refresh_token"] * 4]
    assert is_private("mail-token.json")


@pytest.mark.parametrize("without", ["imap", "smtp"])
def test_a_token_that_a_server_refuses_is_refreshed_once(tokens, without):
    set_up()
    tokens.access_tokens.clear()
    steps = check_settings(replace(load_settings(), **{without: None}))
    assert all(step.ok for step in steps)
    assert tokens.grants == ["authorization_code", "refresh_token"]


@pytest.mark.parametrize(
    ("reply", "says"),
    [
        ((400, {"error": "invalid_grant", "error_description": "Revoked."}), "Revoked.*mail setup"),
        ((503, "<html>"), "unavailable just now"),
        ((200, "[1]"), "cannot be read|gave no token"),
        ((200, {"access_token": 7}), "cannot be read"),
    ],
)
def test_a_failing_token_server_loses_no_sign_in(tokens, reply, says):
    tokens.lifetime = 60
    set_up()
    tokens.fixed_reply = reply
    assert [bool(re.search(says, fault)) for fault in faults()] == [True, True]
    tokens.fixed_reply = None
    assert faults() == []


def test_a_token_command(post_office, folder):
    token, file = post_office.tokens.issue(REFEREE), post_office.settings_file(folder, REFEREE)
    command = f'token_command = "{shlex.join(["echo", token])}"\nhost ='
    file.write_text(file.read_text().replace("host =", command))
    assert faults() == []
    post_office.tokens.reset()
    assert ["`token_command`" in fault and token not in fault for fault in faults()] == [True, True]
