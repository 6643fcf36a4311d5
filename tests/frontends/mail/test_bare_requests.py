"""Mail that holds only requests, with no packet around them."""

from email.message import EmailMessage

import pytest

from tests.frontends.mail.club import PLAYERS, files_of, quoted, text_of, words_of, written

ANN = PLAYERS["usa"]

KEYLESS_REQUESTS = [
    ("help", "Orders, one a line"),
    ("Hi,\n\nHELP BUILD\n\nThanks, Ann", "Stage 6, Build"),
    ("costs\nrules market\n-- \nmove fast from now on", "You can store 12 of each"),
    ("odds attack Western Canada from Alaska", "Outcomes"),
    ("odds 3 armies against 2 armies", "Outcomes"),
    ("status", "Waiting for orders from"),
    ("orders winter usa turn 2\ncosts\nend", "$100M, 1 set for 3"),
    ("orders winter usa turn 2 key not-my-key\nsuggest\nend", "That needs your key"),
    ("suggest\nreport\nexport\nwhy usa cash\nagree e3", "That needs your key"),
]


def test_without_a_key_a_player_is_told_only_what_is_public(club):
    club.send("usa", "borrow 4000")
    club.mail()
    length = club.status.events
    for body, told in KEYLESS_REQUESTS:
        assert club.deliver(written(ANN, body)).accepted, body
        reply = club.reply_to("usa")
        assert told in words_of(reply)
        for secret in (club.keys["usa"], "borrow 4000", "7,000"):
            assert secret not in text_of(reply) + text_of(reply, "html"), body
        assert (files_of(reply), club.status.events) == ({}, length), body


def test_a_request_may_be_the_subject_or_in_html(club):
    club.deliver(written(ANN, "", subject="help"))
    assert "Orders, one a line" in words_of(club.reply_to("usa"))
    message = EmailMessage()
    message["From"] = ANN
    message.set_content("<div>costs</div><div>Sent from my phone</div>", subtype="html")
    club.deliver(bytes(message))
    assert "1 set for 3" in words_of(club.reply_to("usa"))


@pytest.mark.parametrize(
    "reply", ["suggest\n\n{quoted}", "The referee wrote:\n{quoted}\n\nsuggest", "suggest\n\n{bare}"]
)
def test_the_key_in_the_quoted_letter_serves(club, reply):
    (welcome,) = club.welcome[ANN]
    club.deliver(written(ANN, reply.format(quoted=quoted(welcome), bare=text_of(welcome))))
    assert "A suggested turn" in words_of(club.reply_to("usa"))
    assert club.filed("usa") is None


def test_requests_under_a_header_need_no_end_but_orders_do(club):
    header = club.packet("usa").removesuffix("end")
    assert club.deliver(written(ANN, f"{header}suggest")).accepted
    assert "A suggested turn" in words_of(club.reply_to("usa"))
    refusal = club.deliver(written(ANN, f"{header}suggest\nbiuld 2 armys"))
    assert "no `end` line" in refusal.errors[0].message


def test_a_request_never_hides_orders(club):
    assert club.deliver(written(ANN, "help\n\n" + club.packet("usa", "borrow 1000"))).filed
    quoted_orders = "\n".join(f"> {line}" for line in club.packet("usa", "pass").split("\n"))
    refusal = club.deliver(written(ANN, f"help\n\n{quoted_orders}"))
    assert "as a quotation" in refusal.errors[0].message
    assert not club.deliver(written(ANN, "help\nborrow 2000")).accepted


def test_strangers_and_programs_get_no_answer_and_forgeries_few(club):
    club.deliver(written("eve@example.org", "help"))
    club.deliver(written(ANN, "help", Auto_Submitted="auto-replied"))
    assert club.mail() == {}
    first = written(ANN, "costs")
    taken = [
        club.deliver(raw) for raw in [first, first, *(written(ANN, "costs") for _ in range(11))]
    ]
    assert [receipt.accepted for receipt in taken] == [True] * 11 + [False] * 2
    assert len(club.mail()[ANN]) == 10


def test_the_subject_chooses_among_a_players_games(club):
    club.start("autumn")
    club.deliver(written(ANN, "status", subject="Re: [winter] Welcome"))
    assert "winter: turn 2" in words_of(club.reply_to("usa"))


def test_a_postmaster_can_play(club):
    packet = club.packet("usa", "borrow 1000")
    assert club.deliver(written("postmaster@example.org", packet, In_Reply_To="<a@b.c>")).filed
    club.mail()
    packet = club.packet("usa", "borrow 2000")
    club.deliver(written("mailer-daemon@example.org", packet, In_Reply_To="<a@b.c>"))
    assert "its packet was not filed" in words_of(club.reply_to("usa"))
