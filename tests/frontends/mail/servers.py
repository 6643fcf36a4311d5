"""Real mail servers on loopback: aiosmtpd delivers into the maildirs that Dovecot serves."""

import asyncio
import ipaddress
import json
import mailbox
import os
import re
import shutil
import smtplib
import socket
import ssl
import subprocess
import threading
import time
from base64 import b64decode
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from aiosmtpd.smtp import SMTP, AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.frontends.mail.club import parsed
from tests.frontends.mail.token_server import running_token_server

HOST = "127.0.0.1"
PASSWORD = "correct-horse"
DOVECOT = shutil.which("dovecot") or shutil.which("dovecot", path="/usr/sbin:/usr/local/sbin")

DOVECOT_CONF = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/dovecot.log
protocols = imap
listen = {host}
ssl_cert = <{root}/certificate.pem
ssl_key = <{root}/key.pem
auth_failure_delay = 0
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{root}/mail/%u
mail_fsync = never
auth_mechanisms = plain xoauth2
namespace inbox {{
  inbox = yes
  mailbox Unwanted {{
    special_use = \\Junk
  }}
}}
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2.conf
}}
passdb {{
  mechanisms = plain
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail/%u
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain}
  }}
  inet_listener imaps {{
    port = {tls}
  }}
}}
"""


OAUTH2_CONF = """
introspection_mode = post
introspection_url = {url}/introspect
active_attribute = active
active_value = true
"""
JUNK = "Unwanted"  # Only its flag shows that it is the Junk folder.

_parsed_once = lru_cache(parsed)  # A test looks in the same inbox again and again.


class MailServers:
    """Any address is an account, and all have the same password."""

    def __init__(self, root, tokens):
        self.tokens = tokens
        self.root = root
        self.ca_file = root / "certificate.pem"
        self.imap_ports = {}  # By security: tls, starttls or plain.
        self.smtp_ports = {}
        self.refusals = {}  # The SMTP reply to give for an address, such as "550 No such user".
        self.faults = {}  # For an address: "drop", "drop after data" or "confirm late".
        self.pipelining = False
        self.letters_per_connection = None
        self._serial = count()

    def settings_file(self, folder, address, security="tls", **top_level):
        """Write a mail.toml for this address. Its password comes from the usual variable."""
        lines = [f"{k} = {json.dumps(v)}" for k, v in {"address": address, **top_level}.items()]
        for table, ports in (("imap", self.imap_ports), ("smtp", self.smtp_ports)):
            lines += [f"[{table}]", f'host = "{HOST}"', f"port = {ports[security]}"]
            lines += [f'security = "{security}"', f"ca_file = '{self.ca_file}'"]
        path = folder / "mail.toml"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    def send(self, sender, recipient, raw):
        """Send by SMTP, as a player's client would."""
        with smtplib.SMTP(HOST, self.smtp_ports["plain"], "localhost", timeout=10) as client:
            client.sendmail(sender, [recipient], b"\r\n".join(raw.splitlines()))

    def deliver(self, recipient, raw, arrived=None, folder=None):
        """Put a message in a maildir. The file's time is what IMAP gives as its arrival."""
        inbox = self.root / "mail" / recipient.lower()
        owner = inbox.parent.stat()
        for box in [inbox, inbox / f".{folder}"] if folder else [inbox]:
            mailbox.Maildir(box)
            for path in (box, box / "tmp", box / "new", box / "cur"):
                os.chown(path, owner.st_uid, owner.st_gid)
        draft = box / "tmp" / f"{int(time.time())}.M{next(self._serial):06}.test"
        draft.write_bytes(raw.replace(b"\r\n", b"\n"))
        if arrived:
            os.utime(draft, (arrived.timestamp(),) * 2)
        os.chown(draft, owner.st_uid, owner.st_gid)
        return draft.rename(box / "new" / draft.name)

    def inbox(self, address):
        """All that an address has been sent, read or not, in order of delivery."""
        files = (self.root / "mail" / address.lower()).glob("[nc][eu][wr]/*")
        return [
            _parsed_once(file.read_bytes()) for file in sorted(files, key=lambda file: file.name)
        ]

    def empty(self):
        self.refusals.clear()
        self.faults.clear()
        self.tokens.reset()
        self.pipelining, self.letters_per_connection = False, None
        for box in (self.root / "mail").iterdir():
            # Moved aside, as a session that is just ending may still write to it.
            box.rename(self.root / f"old-{next(self._serial)}")

    async def auth_XOAUTH2(self, server, args):  # noqa: N802
        """As Gmail does, it reports a bad token in a challenge, and refuses after the answer."""
        user, token = re.fullmatch(
            "user=(.*)\1auth=Bearer (.*)\1\1", b64decode(args[1]).decode()
        ).groups()
        if self.tokens.access_tokens.get(token) == user:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):  # noqa: N802
        session.host_name, session.letters = hostname, 0
        return [*responses[:-1], *["250-PIPELINING"] * self.pipelining, responses[-1]]

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.faults.get(address) == "drop":
            server.transport.abort()
        if getattr(session, "letters", 0) == self.letters_per_connection:
            return "421 Too many letters on one connection"
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        trace = f"Return-Path: <{envelope.mail_from.strip('<>')}>\r\n".encode()
        for recipient in envelope.rcpt_tos:
            self.deliver(recipient, trace + envelope.original_content)
        session.letters = getattr(session, "letters", 0) + 1
        match self.faults.get(envelope.rcpt_tos[0]):
            case "drop after data":
                server.transport.abort()
            case "confirm late":
                await asyncio.Event().wait()
        return "250 OK"


@contextmanager
def running_mail_servers():
    # Not under pytest's folder: Dovecot's users cannot enter it, and socket paths must be short.
    with (
        TemporaryDirectory(prefix="mail-", ignore_cleanup_errors=True) as folder,
        running_token_server() as tokens,
    ):
        servers = MailServers(Path(folder), tokens)
        servers.root.chmod(0o755)
        write_certificate(servers.root)
        with dovecot(servers), smtp_servers(servers):
            yield servers


def write_certificate(root):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Test mail server")
    now, day = datetime.now(UTC), timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, pkcs8 = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (root / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    (root / "key.pem").write_bytes(key.private_bytes(pem, pkcs8, serialization.NoEncryption()))


def free_ports(number):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(number)]
        return [each.getsockname()[1] for each in sockets]


def dovecot_accounts():
    """Dovecot will not handle mail as root; anyone else runs all of it as themselves."""
    import grp
    import pwd

    root = os.geteuid() == 0
    user = pwd.getpwnam("dovecot") if root else pwd.getpwuid(os.geteuid())
    return {
        "user": user.pw_name,
        "group": grp.getgrgid(user.pw_gid).gr_name,
        "login_user": "dovenull" if root else user.pw_name,
    }


@contextmanager
def dovecot(servers):
    root, accounts = servers.root, dovecot_accounts()
    (root / "mail").mkdir()
    shutil.chown(root / "mail", accounts["user"], accounts["group"])
    conf, log = root / "dovecot.conf", root / "dovecot.log"
    (root / "oauth2.conf").write_text(OAUTH2_CONF.format(url=servers.tokens.url), encoding="utf-8")
    for _ in range(3):  # Another test worker may take a port before Dovecot binds it.
        plain, tls = free_ports(2)
        values = {"root": root, "host": HOST, "password": PASSWORD, "plain": plain, "tls": tls}
        conf.write_text(DOVECOT_CONF.format(**values, **accounts), encoding="utf-8")
        process = subprocess.Popen([DOVECOT, "-F", "-c", conf])
        try:
            if started(process, log):
                servers.imap_ports = {"plain": plain, "starttls": plain, "tls": tls}
                yield
                return
        finally:
            process.terminate()
            process.wait(30)
    raise RuntimeError("Dovecot did not start: see the captured standard error.")


def started(process, log):
    """Dovecot logs that it is starting up once it has bound its ports."""
    deadline = time.monotonic() + 20
    while process.poll() is None and time.monotonic() < deadline:
        if log.exists() and b"starting up" in log.read_bytes():
            return True
        time.sleep(0.02)
    return False


@contextmanager
def smtp_servers(servers):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(servers.ca_file, servers.root / "key.pem")
    loop = asyncio.new_event_loop()

    def authenticate(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    def listen(security, tls=None, **options):
        def session():
            return SMTP(servers, hostname="test", authenticator=authenticate, loop=loop, **options)

        server = loop.run_until_complete(loop.create_server(session, HOST, 0, ssl=tls))
        servers.smtp_ports[security] = server.sockets[0].getsockname()[1]
        return server

    listeners = [
        listen("plain", auth_require_tls=False),
        listen("tls", tls=context, auth_require_tls=False),
        listen("starttls", tls_context=context, require_starttls=True, auth_required=True),
    ]
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    try:
        yield
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        for server in listeners:
            server.close()
        loop.close()
