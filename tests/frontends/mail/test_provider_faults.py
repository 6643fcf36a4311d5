"""When the referee's own provider fails, no player is blamed and no turn is lost."""

from datetime import timedelta

import pytest

from ledger import LedgerError
from ledger.frontends.mail.account.settings import Server
from ledger.service.office import deliveries, outbox
from tests.frontends.mail.club import BORDER, GAME_MASTER, PLAYERS, Club, words_of
from tests.frontends.mail.provider import running_provider
from tests.frontends.mail.test_delivery import bounce, run_with_faults, time_left

BOB, CY = PLAYERS["ussr"], PLAYERS["china"]
WELCOME = "[winter] Welcome: you play USSR"


@pytest.fixture
def provider():
    with running_provider() as running:
        yield running


@pytest.fixture
def club(tmp_path, provider):
    """A new game, whose welcomes have yet to go."""
    club = Club(tmp_path / "store.db", tmp_path)
    club.configure(smtp=Server(host="127.0.0.1", port=provider.port, security="plain", user=""))
    with club.ledger:
        club.keys = club.ledger.create_game(
            "winter", PLAYERS, position=BORDER, deadline="72h", rules="printed"
        )
        yield club


def blamed(club):
    return [failure.power for failure in deliveries.failures_in(club.ledger.store, "winter")]


def notice(letter, words, number=1, sender="mailer-daemon@provider.example"):
    head = f"From: {sender}\nMessage-ID: <{number}@provider.example>"
    return f"{head}\nIn-Reply-To: {letter['Message-ID']}\n\n{words}\n".encode()


def letter_for(provider, address):
    return [letter for letter in provider.taken if letter["To"] == address][-1]


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
        ("DATA", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"),
        ("DATA", "554 Words that nobody foresaw"),
        ("DATA", "451 4.3.0 Try later"),
        ("RCPT", "554 5.7.1 Recipient address rejected: your plan allows no more today"),
        ("RCPT", "452 4.5.3 Slow down"),
    ],
)
def test_the_clock_waits_while_every_letter_is_refused(club, provider, step, reply):
    provider.refusals[step] = reply
    for _ in range(3):
        assert reply in run_with_faults(club)[0]
        club.wait(hours=72)
    assert (club.status.turn, club.status.paused, blamed(club)) == (2, True, [])
    with pytest.raises(LedgerError, match="goes on by itself"):
        club.ledger.resume("winter")
    provider.refusals.clear()
    assert run_with_faults(club) == []
    assert provider.subjects(BOB) == [WELCOME, "[winter] A new deadline"]
    assert reply in words_of(letter_for(provider, GAME_MASTER))
    assert (club.status.paused, time_left(club)) == (False, timedelta(hours=72))


@pytest.mark.parametrize(
    ("address", "reply"),
    [
        (BOB, "550 5.1.1 User unknown"),
        (CY, "552 5.2.2 Mailbox full"),
        # With no cause named, it matters whether the letter is the last to go or the first.
        (BOB, "550 No"),
        (CY, "550 No"),
    ],
)
def test_one_address_that_is_refused_is_marked_and_stops_no_clock(club, provider, address, reply):
    provider.refusals[address] = reply
    for _ in range(2):
        run_with_faults(club)
        club.wait(hours=72)
    assert ([PLAYERS[power] for power in blamed(club)], club.status.turn) == ([address], 3)


def test_players_who_all_file_do_not_wait_for_the_mail(club, provider):
    provider.refusals["DATA"] = "550 5.4.5 Daily user sending limit exceeded"
    run_with_faults(club)
    club.wait(hours=80)
    club.all_pass()
    club.wait(hours=1)
    run_with_faults(club)
    assert club.status.turn == 3


def test_a_runner_that_first_runs_after_the_deadline_gives_a_whole_round(club):
    club.wait(hours=80)
    run_with_faults(club)
    assert (club.status.turn, time_left(club)) == (2, timedelta(hours=72))


@pytest.mark.parametrize(
    ("sender", "words"),
    [
        ("mailer-daemon@provider.example", "You have reached a limit for sending\nmail."),
        ("nobody@gmail.com", "You have reached a limit for sending mail."),
        ("postmaster@provider.example\nSubject: Undeliverable", "550 5.1.90 Too many today"),
    ],
)
def test_a_notice_of_the_accounts_limit_sends_the_letter_again(club, provider, sender, words):
    run_with_faults(club)
    returned = notice(letter_for(provider, BOB), words, sender=sender)
    club.deliver(returned)
    assert ("did not send it" in club.context.summary.faults[0], blamed(club)) == (True, [])
    club.wait(hours=80)
    run_with_faults(club)
    club.deliver(returned)
    run_with_faults(club)
    assert provider.subjects(BOB) == [WELCOME, WELCOME, "[winter] A new deadline"]
    assert (club.status.turn, time_left(club)) == (2, timedelta(hours=72))


def test_a_letter_that_keeps_coming_back_is_sent_less_often_and_not_for_ever(club, provider):
    run_with_faults(club)
    welcome = letter_for(provider, BOB)
    for number in range(2):
        club.deliver(notice(welcome, "You have reached a limit for sending mail.", number))
        run_with_faults(club)
    assert provider.subjects(BOB) == [WELCOME, WELCOME]
    club.wait(hours=49)
    run_with_faults(club)
    club.deliver(notice(welcome, "You have reached a limit for sending mail.", 2))
    assert outbox.queued(club.ledger.store) == []


def test_words_in_the_returned_letter_are_not_taken_for_the_providers(club, provider):
    run_with_faults(club)
    words = "It was not delivered.\n\n> I have reached my daily sending limit."
    club.deliver(notice(letter_for(provider, BOB), words))
    assert blamed(club) == ["ussr"]


@pytest.mark.parametrize(
    "header",
    ["X-Microsoft-Original-Message-ID", "X-Google-Original-Message-ID", "X-Original-Message-ID"],
)
def test_a_bounce_is_matched_though_the_provider_replaced_our_message_id(club, provider, header):
    run_with_faults(club)
    letter = letter_for(provider, BOB)
    assert letter["X-Original-Message-ID"].strip() == letter["Message-ID"].strip()
    club.deliver(bounce(BOB, f"<theirs@provider.example>\n{header}:\n {letter['Message-ID']}"))
    assert blamed(club) == ["ussr"]
