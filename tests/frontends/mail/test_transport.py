import socket
import threading
from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from ledger.frontends.mail.account.settings import Settings, load_settings
from ledger.frontends.mail.letters.compose import compose
from ledger.frontends.mail.parsing.reading import MAX_BYTES
from ledger.frontends.mail.transport.connection import Refused, Unavailable
from ledger.frontends.mail.transport.diagnosis import check_settings
from ledger.frontends.mail.transport.imap import open_mailbox
from ledger.frontends.mail.transport.sender import open_sender
from tests.frontends.mail.servers import HOST, JUNK

REFEREE, ANN, BOB = "referee@example.org", "ann@example.org", "bob@example.org"
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


@pytest.fixture
def settings(post_office, tmp_path):
    return load_settings(post_office.settings_file(tmp_path, REFEREE))


def letter(subject):
    return f"From: {ANN}\nSubject: {subject}\nDate: Mon, 1 Jan 2001 00:00 +0000\n\nHello\n".encode()


def with_both_servers(settings, **changes):
    imap, smtp = replace(settings.imap, **changes), replace(settings.smtp, **changes)
    return replace(settings, imap=imap, smtp=smtp)


def subjects(servers, address):
    return [mail["Subject"] for mail in servers.inbox(address)]


def faults(settings):
    return [step.message for step in check_settings(settings) if not step.ok]


@pytest.mark.parametrize("security", ["tls", "starttls", "plain"])
def test_mail_goes_out_and_comes_back(post_office, tmp_path, security):
    settings = load_settings(post_office.settings_file(tmp_path, REFEREE, security))
    sent = compose(settings, to=REFEREE, subject="Détente", text=".\n日本")
    with open_sender(settings) as send:
        send(REFEREE, bytes(sent))
    with open_mailbox(settings.imap) as box:
        [delivery] = box.unread()
    assert (delivery.message.id, delivery.message.subject) == (sent["Message-ID"], "Détente")
    assert delivery.message.bodies[0].text == ".\n日本\n"
    assert abs(delivery.arrived - datetime.now(UTC)) < timedelta(minutes=1)


def test_mail_stays_unread_until_marked(post_office, settings):
    post_office.send(ANN, REFEREE, letter("one"))
    post_office.send(ANN, REFEREE, letter("two"))
    with open_mailbox(settings.imap) as box:
        first, _ = box.unread()
        box.mark_read(first.uid)
    with open_mailbox(settings.imap) as box:
        assert [each.message.subject for each in box.unread()] == ["two"]


def test_arrival_is_the_servers_time_and_sets_the_order(post_office, settings):
    noon = datetime(2026, 7, 1, 12, tzinfo=UTC)
    post_office.deliver(REFEREE, letter("late"), arrived=noon + timedelta(hours=1))
    post_office.deliver(REFEREE, letter("early"), arrived=noon)
    with open_mailbox(settings.imap) as box:
        early, late = box.unread()
    assert (early.message.subject, early.arrived, late.message.subject) == ("early", noon, "late")


def test_a_huge_message_is_refused_and_blocks_nothing(post_office, settings):
    post_office.deliver(REFEREE, letter("huge") + (b"x" * 99 + b"\n") * (MAX_BYTES // 100))
    post_office.deliver(REFEREE, letter("small"))
    with open_mailbox(settings.imap) as box:
        huge, small = (each.message for each in box.unread())
    assert (huge.sender, small.problem) == (ANN, None)
    assert "5 MB" in huge.problem


@pytest.mark.parametrize("pipelining", [False, True])
@pytest.mark.parametrize(
    ("reply", "permanent"),
    [
        ("550 Unknown", True),
        ("452 Full", False),
        ("554 5.7.1 Relay access denied", False),
        ("550 5.4.5 Daily user sending limit exceeded", False),
    ],
)
def test_a_refused_recipient_does_not_stop_the_next(
    post_office, settings, reply, permanent, pipelining
):
    post_office.pipelining = pipelining
    post_office.refusals[BOB] = reply
    with open_sender(settings) as send:
        with pytest.raises(Refused, match=f"{BOB}: {reply}") as refusal:
            send(BOB, letter("lost"))
        send(ANN, letter("kept"))
    assert refusal.value.permanent is permanent
    assert [mail["Subject"] for mail in post_office.inbox(ANN)] == ["kept"]


@pytest.mark.parametrize("pipelining", [False, True])
@pytest.mark.parametrize(
    ("fault", "unconfirmed"),
    [("421 Closing", False), ("drop", False), ("drop after data", True), ("confirm late", True)],
)
def test_a_lost_connection_costs_one_recipient(
    post_office, settings, fault, unconfirmed, pipelining
):
    post_office.pipelining = pipelining
    (post_office.refusals if fault[0].isdigit() else post_office.faults)[BOB] = fault
    with open_sender(with_both_servers(settings, timeout=1)) as send:
        send(ANN, letter("before"))
        with pytest.raises(Refused, match=BOB) as refusal:
            send(BOB, letter("lost"))
        with pytest.raises(Refused):
            send(BOB, letter("not tried"))
        send(ANN, letter("after"))
    assert (refusal.value.permanent, refusal.value.unconfirmed) == (False, unconfirmed)
    assert subjects(post_office, ANN) == ["before", "after"]
    assert subjects(post_office, BOB) == (["lost"] if unconfirmed else [])


def test_a_limit_on_one_connection_costs_no_letter(post_office, settings):
    post_office.letters_per_connection = 2
    with open_sender(settings) as send:
        for number in "12345":
            send(ANN, letter(number))
    assert subjects(post_office, ANN) == list("12345")


def test_a_server_that_drops_everyone_is_unavailable(post_office, settings):
    post_office.letters_per_connection = 0
    with open_sender(settings) as send:
        for number in range(5):
            with pytest.raises(Refused):
                send(f"player{number}@example.org", letter("later"))
        with pytest.raises(Unavailable, match=r"fails for everyone.*421"):
            send(ANN, letter("later"))


def test_an_international_domain_is_sent_in_ascii(post_office, settings):
    with open_sender(settings) as send:
        send("ann@bücher.example", letter("one"))
    assert subjects(post_office, "ann@xn--bcher-kva.example") == ["one"]


def test_junk_is_read_in_order_of_arrival_unless_turned_off(post_office, settings):
    noon = datetime(2026, 7, 1, 12, tzinfo=UTC)
    for hour, folder in enumerate([None, JUNK, None]):
        post_office.deliver(REFEREE, letter(hour), noon + timedelta(hours=hour), folder)
    with open_mailbox(replace(settings.imap, junk_folder="")) as box:
        assert [each.message.subject for each in box.unread()] == ["0", "2"]
    with open_mailbox(settings.imap) as box:
        deliveries = list(box.unread())
        assert [each.message.subject for each in deliveries] == ["0", "1", "2"]
        box.mark_read(deliveries[1].uid)
        assert [each.message.subject for each in box.unread()] == ["0", "2"]


@pytest.mark.parametrize("indexed", [False, True])
def test_a_message_that_the_server_cannot_read_blocks_no_other(post_office, settings, indexed):
    for subject in ("one", "damaged", "three"):
        post_office.deliver(REFEREE, letter(subject))
    if indexed:
        with open_mailbox(settings.imap) as box:
            list(box.unread())
    files = (post_office.root / "mail" / REFEREE).glob("[nc][eu][wr]/*")
    (damaged,) = [file for file in files if b"damaged" in file.read_bytes()]
    damaged.chmod(0)
    with open_mailbox(settings.imap) as box:
        for delivery in box.unread():
            assert delivery.message.subject in ("one", "three")
            box.mark_read(delivery.uid)
        (withheld,) = box.withheld
    assert "will not hand over message 2 in INBOX" in withheld.reason
    for file in (post_office.root / "mail" / REFEREE).glob(f"*/{damaged.name}*"):
        file.chmod(0o600)  # Dovecot may have moved it.
    with open_mailbox(settings.imap) as box:
        assert [each.message.subject for each in box.unread()] == ["damaged"]


@pytest.mark.parametrize("password", ["wrong", "wröng"])
def test_a_refused_login_has_the_servers_words(settings, monkeypatch, password):
    monkeypatch.setenv("SUPREMACY_MAIL_PASSWORD", password)
    imap, smtp = faults(settings)
    assert '"[AUTHENTICATIONFAILED] Authentication failed"' in imap
    assert '"535 5.7.8 Authentication credentials invalid"' in smtp


def test_no_password_goes_to_a_server_that_says_logindisabled(settings):
    heard = []

    def serve():
        with listener.accept()[0] as connection, connection.makefile("rb") as lines:
            connection.sendall(b"* OK ready\r\n")
            for line in lines:
                heard.append(line.split()[1])
                reply = b"* CAPABILITY IMAP4rev1 STARTTLS LOGINDISABLED\r\n%s OK done\r\n"
                connection.sendall(reply % line.split()[0])

    with socket.create_server((HOST, 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        imap = replace(settings.imap, port=listener.getsockname()[1], security="plain")
        (fault,) = faults(replace(settings, imap=imap))
    assert "LOGINDISABLED" in fault and "starttls" in fault
    assert set(heard) == {b"CAPABILITY"}


def test_good_settings_pass_and_send_nothing(post_office, settings):
    assert [step.ok for step in check_settings(settings)] == [True] * 6
    assert post_office.inbox(REFEREE) == []


@pytest.mark.parametrize("security", ["tls", "starttls"])
@pytest.mark.parametrize("change", [{"ca_file": None}, {"host": "localhost"}])
def test_certificates_and_host_names_are_checked(post_office, tmp_path, security, change):
    settings = load_settings(post_office.settings_file(tmp_path, REFEREE, security))
    found = faults(with_both_servers(settings, **change))
    assert ["cannot be trusted" in fault for fault in found] == [True, True]


@pytest.mark.parametrize(
    ("password", "says"), [("wrong", "refused the login"), ("", "no password")]
)
def test_a_bad_password_is_named_but_not_shown(settings, monkeypatch, password, says):
    monkeypatch.setenv("SUPREMACY_MAIL_PASSWORD", password)
    assert [says in fault and "wrong" not in fault for fault in faults(settings)] == [True, True]


def test_starttls_never_falls_back_to_plain(post_office, settings):
    smtp = replace(settings.smtp, security="starttls", port=post_office.smtp_ports["plain"])
    [fault] = faults(replace(settings, smtp=smtp))
    assert "STARTTLS" in fault


def test_tls_on_a_plain_port_and_a_missing_folder(post_office, settings):
    smtp = replace(settings.smtp, port=post_office.smtp_ports["plain"])
    imap = replace(settings.imap, folder="Orders")
    folder, security = faults(replace(settings, imap=imap, smtp=smtp))
    assert "no folder `Orders`" in folder
    assert "`security`" in security


@pytest.mark.parametrize("security", ["tls", "plain"])
@pytest.mark.parametrize(("listens", "says"), [(True, "in time"), (False, "refused the connect")])
def test_silent_and_dead_servers(settings, security, listens, says):
    with socket.socket() as server:
        server.bind((HOST, 0))
        if listens:
            server.listen()
        port = server.getsockname()[1]
        found = faults(with_both_servers(settings, port=port, security=security, timeout=0.2))
    assert [says in fault for fault in found] == [True, True]


def test_offline_mail_is_one_file_however_often_it_is_sent(tmp_path):
    with open_sender(Settings(outbox=str(tmp_path / "out"))) as send:
        for subject in ("one", "one", "two"):
            send("a/b@example.org", letter(subject))
    files = list((tmp_path / "out").iterdir())
    assert sorted(file.read_bytes() for file in files) == [letter("one"), letter("two")]
    assert {file.suffix for file in files} == {".eml"}


def test_an_outbox_that_cannot_be_written(tmp_path):
    (tmp_path / "file").touch()
    settings = Settings(outbox=str(tmp_path / "file"))
    with open_sender(settings) as send, pytest.raises(Unavailable, match="Cannot write"):
        send(ANN, letter("one"))
    assert "`outbox`" in faults(settings)[0]
