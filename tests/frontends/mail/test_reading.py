import base64
import re
import textwrap
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.frontends.mail.parsing.packets import (
    LETTER_CLOSING,
    LETTER_OPENING,
    PLACEHOLDER,
    fingerprint,
)
from ledger.frontends.mail.parsing.reading import read_message
from ledger.frontends.mail.parsing.selection import find_packet
from ledger.frontends.mail.parsing.wrapping import AmbiguousPacket, rejoin
from ledger.orders import Header
from tests.work import count_calls

SAMPLES = Path(__file__).parent / "samples"
KEY = "tulip-harbor-lantern"
HEAD = f"orders winter usa turn 1 key {KEY}"
HEADER = Header("winter", "usa", 1, KEY)
NEW, OLD = f"{HEAD}\nborrow 2000\nend\n", f"{HEAD}\nborrow 5000\nend\n"
QUOTED = textwrap.indent(OLD, "> ")
LETTER = f"{LETTER_OPENING}\nOrders to start from\n\n{HEAD}\n{PLACEHOLDER}\nend\n{LETTER_CLOSING}\n"
QUOTED_LETTER = textwrap.indent(LETTER, "> ")
FLOWED = "text/plain; format=flowed"
MOVE = "move 1 army from Eastern USA to Western Canada via Midwest USA, Western USA"
ATTACK = "attack Western Canada from Alaska with 3 armies, 1 apc using mustard gas occupy all"
PRESS = "press to all: Let it be known to every power on this earth that we shall"

AREA = "((eastern|western|midwest) usa|western canada|alaska)"
GRAMMAR = re.compile(
    rf"(if oil price >= \d+: )?(borrow \d+|sell \d+ oil( min \d+)?|build \d+ armies in {AREA}"
    rf"|move 1 army from {AREA} to {AREA}( via {AREA}(, {AREA})*)?|turn \d+"
    rf"|attack {AREA} from {AREA}( with 3 armies(, 1 apc)?)?( using mustard gas)?( occupy all)?"
    r"|press to all: .+|dispute e\d+: .+)( ?#.*)?"
)


def reads(line):
    return bool(GRAMMAR.fullmatch(" ".join(line.lower().split())))


def mail(text, content_type="text/plain; charset=utf-8", headers=""):
    body = text if isinstance(text, bytes) else text.encode()
    return f"From: ann@example.org\n{headers}Content-Type: {content_type}\n\n".encode() + body


def multipart(text, html=None, attached=None):
    message = EmailMessage()
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    if attached:
        message.add_attachment(attached, "application", "octet-stream", filename="Turn1.TXT")
    return bytes(message)


def as_html(text):
    return text.replace("\n", "<br>")


def packet(raw):
    message = read_message(raw)
    return find_packet(message.bodies, subject=message.subject)


def orders(raw):
    return list(rejoin(packet(raw), reads).lines)


def wrapped(lines, width):
    pieces = [piece for line in [HEAD, *lines, "end"] for piece in textwrap.wrap(line, width)]
    return mail("\n".join(pieces))


def packet_mail(text):
    return mail(f"{HEAD}\n{text}\nend\n")


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.eml")), ids=lambda path: path.stem)
def test_samples(path):
    raw = path.read_bytes().replace(b"THE-KEY", KEY.encode())
    if path.stem.startswith("ignore"):
        assert read_message(raw).automatic == "automatic reply" or packet(raw).problem
        return
    expected = (SAMPLES / "packet.txt").read_text(encoding="utf-8").lower().splitlines()
    assert [" ".join(line.lower().split()) for line in orders(raw)] == expected
    assert (packet(raw).header, read_message(raw).automatic) == (HEADER, None)


@pytest.mark.parametrize(
    ("text", "header"),
    [
        (f"  ORDERS  winter\tusa, Turn 1, KEY: {KEY.upper()}.", HEADER),
        (f"*{HEAD}*", HEADER),
        (f'order winter usa turn 1 key "{KEY}":', HEADER),
        (f"orders winter usa key {KEY} turn 1  # mine", HEADER),
        (HEAD.replace("-", "\u2011").replace("winter", "win\u200bter"), HEADER),
        (f"Orders for usa turn 1\n{HEAD}", HEADER),
        (f"Orders are below\nas promised\n{HEAD}", HEADER),
        (HEAD.replace("usa", "South America"), Header("winter", "South America", 1, KEY)),
        (HEAD.replace("usa", "South\nAmerica"), Header("winter", "South America", 1, KEY)),
        (f"orders winter usa key {KEY}", Header("winter", "usa", None, KEY)),
        ("orders winter usa turn 1", Header("winter", "usa", 1)),
        ("orders winter usa", Header("winter", "usa")),
    ],
)
def test_headers(text, header):
    found = packet(mail(f"{text}\nborrow 2000\nEnd.\n"))
    assert (found.header, found.lines) == (header, ("borrow 2000",))
    assert KEY not in repr(found)


@pytest.mark.parametrize(
    "raw",
    [
        mail(f"{NEW}\n-----Original Message-----\n{OLD}"),
        mail(f"{NEW}\nVon: Ann\nGesendet: Dienstag\n\n{OLD}"),
        mail(f"{NEW}\nLähettäjä: a@b.fi\nLähetetty: ti\nSaaja: r\nAihe: x\n\n{OLD}"),
        mail(f"{NEW}\nOn 3 Nov 2026, Ann <ann@example.org>\nwrote:\n\n{OLD}"),
        mail(f"Le 03/11/2026, Ann a écrit :\n\n{QUOTED}\n{NEW}"),
        mail(f"CAUTION: external mail.\n______\n{NEW}-- \nAnn\nConfidential."),
        mail(NEW + NEW),
        mail(NEW.replace("\n", "\r")),
        mail(NEW.encode("utf-16"), "text/plain; charset=us-ascii"),
        mail(f"こんにちは\n{NEW}".encode("iso-2022-jp"), "text/plain; charset=iso-2022-jp"),
        mail(NEW.encode("cp850"), "text/plain; charset=cp850"),
        mail(b"\x92\x81\n" + NEW.encode(), "text/plain; charset=unknown-8bit"),
        mail(base64.b64encode(NEW.encode()), headers="Content-Transfer-Encoding: base64 \n"),
        mail(f"{HEAD}\nbor \nrow 2000\nend", "text/plain; format=Flowed; DelSp=Yes"),
        mail(f"<style>p{{}}</style><p>{HEAD}<p><![if x]>bor<b>row</b>\n2000<p>end", "text/html"),
        mail(f"<pre>{NEW}</pre><blockquote><div>{as_html(OLD)}</blockquote>", "text/html"),
        mail(f"<table><tr><td>{HEAD}<tr><td>borrow<td>2000<tr><td>end</table>", "text/html"),
        mail(f'{as_html(NEW)}<div style="display: none">{as_html(OLD)}</div>', "text/html"),
        mail(f"{as_html(NEW)}<hr><b>From:</b> Ann<br>Sent: today<p>{as_html(OLD)}", "text/html"),
        multipart("This message needs HTML.", html=as_html(NEW)),
        multipart(NEW.replace("borrow", "  1. *borrow*"), html=as_html(NEW)),
        multipart(NEW, attached=NEW.encode("utf-16")),
        multipart(f"Attached.\n{QUOTED}", attached=NEW.encode()),
        multipart("Attached.", attached=NEW.encode()).replace(b"Turn1.TXT", b"turn1"),
        mail(NEW, "text/markdown"),
        mail(f"> {HEAD}\n\n{NEW}"),
        mail(f"> {HEAD}\nborrow 2000\n> end"),
        mail(f"> {HEAD}\n>\n\nborrow 2000\nend"),
        mail(QUOTED_LETTER.replace(f"> {PLACEHOLDER}", "borrow 2000")),
        mail(f"<blockquote>{HEAD}</blockquote>borrow 2000<blockquote>end", "text/html"),
        mail(NEW.replace("\n", " \n"), FLOWED),
        mail(f"{NEW}-- \nBuild a better world"),
        multipart(NEW.replace("\n", "") + f"\n\n{LETTER}", html=as_html(NEW + LETTER)),
        multipart(NEW.replace("\n", " "), html=as_html(NEW)),
        *(mail(mark + NEW) for mark in ("\ufffc", "\u2066", "\ufffd", "\u2022 ", "1. ", "\u2800")),
        mail(NEW.translate({code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {32: 0x3000})),
        *(
            mail(NEW.replace("borrow 2000", line))
            for line in ("_borrow 2000_", "/borrow 2000/", "**borrow** `2000`", "*borrow *2000")
        ),
        mail(NEW.replace("2000", "2000<tel:2000>")),
        mail(f"{HEAD}\n```\nborrow 2000\n```\nend"),
        *(
            mail(NEW.replace("end", end))
            for end in ("endVon meinem iPhone", "end - thanks, Ann", "End of orders", "end!")
        ),
        *(
            mail(f"{heading}\n\n{NEW}")
            for heading in (
                "Hello all,\nFrom: Ann\nTo: referee@example.org\nSubject: turn 1",
                "Here they are.\nFrom: USA\nTo: the referee\nDate: 3 Nov 2026, 18:02",
                "Game: winter\nPower: USA\nPlayer: ann@example.org\nTurn: 1",
                "From: the White House\nDate: 3 November 2026",
                "---- My orders ----",
            )
        ),
        mail(NEW, "application/x-orders"),
        mail(NEW, "text/x-log"),
    ],
    ids=lambda raw: "",
)
def test_what_clients_do(raw):
    assert orders(raw) == ["borrow 2000"]


@pytest.mark.parametrize(
    ("raw", "says"),
    [
        (mail(NEW + OLD), "two different packets"),
        (mail(f"{NEW}> {HEAD}\nborrow 5000\n> end"), "two different packets"),
        (mail(QUOTED_LETTER.replace(PLACEHOLDER, "borrow 2000")), "inside the quoted letter"),
        (packet_mail(f"{PLACEHOLDER}borrow 2000\nsell 2 oil"), "makes it a comment"),
        (mail(f"{NEW}sell 2 oyl"), "outside the packet"),
        (mail("sell 2 oil" + "\n" * 30 + NEW), "outside the packet"),
        (mail(f"{HEAD}\nborrow 2000 # cash \nsell 2 oil\nend", FLOWED), "may be an order"),
        (mail(f"{HEAD}\npress to all: hi \nsell 2 oil\nend", FLOWED), "may be an order"),
        (multipart(OLD.replace("\n", " "), html=as_html(NEW)), "a line of its own"),
        (mail(f"Hello\n{NEW}sell 2 oil\nAnn"), "`sell 2 oil` .* outside the packet"),
        (mail(f"sell 2 oil\n{NEW}"), "outside the packet"),
        (mail(NEW.replace("2000", "2.5bn") + NEW.replace("2000", "25bn")), "two different"),
        (packet_mail(f"{PRESS}\nif oil prize >= 5: sell 2 oil"), "may be an order"),
        (mail(f"{HEAD}\nborrow 2000\n\nAnn"), "no `end`"),
        (mail(f"{HEAD}\nborrow 2000\n\nFrom: Ann\nSent: today\n\n{OLD}"), "no `end`"),
        (mail(f"{HEAD}\nborrow 2000\n{QUOTED}"), "no `end`"),
        (packet_mail(f"{PRESS} to the\nend\nborrow 2000"), "two `end` lines"),
        (packet_mail("> borrow 5000\nborrow 2000"), "mixes quoted"),
        (mail(f"> {HEAD}\n> borrow 5000\nborrow 2000\n> end"), "mixes quoted"),
        (mail(f"Thanks\n\nFrom: Ann\nSent: today\n\n{OLD}"), "earlier mail"),
        (multipart(f"Thanks\n{QUOTED}", html=as_html(OLD)), "as a quotation"),
        (mail(QUOTED), "marked or indented as a quotation"),
        (mail(f"<blockquote>{as_html(NEW)}", "text/html"), "marked or indented as a quotation"),
        (mail(mail(OLD), "message/rfc822"), "in an attached message"),
        (mail(f"Here they are: {NEW}"), "a line of its own"),
        (mail("borrow 2000\nend", headers=f"Subject: {HEAD}\n"), "in the body"),
        (mail(f"{HEAD}\n{PRESS} \nsell 2 oil\nend", FLOWED), "may be an order"),
        (mail(f"{HEAD}\n{PRESS}\nend the war"), "no `end`"),
        (mail(f"{HEAD}\nborrow 2000\nend sell 2 oil"), "outside the packet"),
        (multipart(NEW, attached=OLD.encode()), "differs from the attached"),
        (multipart(NEW, html=as_html(OLD)), "plain and HTML"),
        (multipart(NEW, html=f"{HEAD}<br><s>borrow 2000</s><br>end"), "plain and HTML"),
        (mail(NEW.replace("\n", " ")), "a line of its own"),
        (packet_mail("borrow 1\n" * 501), "limit of 500 lines"),
        (packet_mail(f"{PRESS}\nbuild 3 armies in Alaska"), "may be an order"),
        (packet_mail(f"{PRESS}\nbiuld 3 armies in Alaska"), "may be an order"),
        (
            packet_mail(f"{PRESS.replace('press to all:', 'borrow 2000 #')}\nsell 2 oil"),
            "may be an order",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_two_readings_are_refused_with_the_header_in_view(raw, says):
    assert packet(raw).header == HEADER
    with pytest.raises(AmbiguousPacket, match=says):
        orders(raw)


@pytest.mark.parametrize(
    "attribution",
    [
        "2026年11月2日(月) 12:00 Ann <ann@example.org>:",
        '在 2026-11-02 12:00:00\uff0c"Ann" 写道\uff1a',
        "ma 2. marrask. 2026 klo 12.00 Ann <ann@example.org>\nkirjoitti:",
        "2 Kas 2026 Pzt, 12:00 tarihinde Ann <ann@example.org> şunu yazdi:",
        "---- Ann wrote ----",
        "---- 2026-11-02 12:00 Ann ----",
        "On 2 Nov 2026 12:00, Ann wrote",
        "2026/11/02 12:00\u3001Ann <ann@example.org>のメール",
        ">>> Ann <ann@example.org> 11/02/26 12:00 PM >>>",
        "보낸 사람: Ann\n보낸 날짜: 2026년 11월 2일 12:00\n받는 사람: Referee\n제목: Turn 1",
        "Feladó: Ann\nElküldve: 2026. november 2. 12:00\nCímzett: Referee\nTárgy: Turn 1",
    ],
)
def test_unmarked_earlier_mail_in_any_language(attribution):
    assert orders(mail(f"{NEW}\n{attribution}\n{OLD}")) == ["borrow 2000"]
    assert "earlier mail" in packet(mail(f"Thanks\n\n{attribution}\n{OLD}")).problem


def test_press_is_no_attribution():
    line = "press to all: at 10:30 you wrote this:"
    assert orders(packet_mail(line)) == [line]


def test_flowed_press_runs_on_at_the_margin_and_short_of_it():
    for opening in ("press to all: we shall", PRESS):
        text = f"{HEAD}\n{opening} \nnever yield\nend"
        assert orders(mail(text, FLOWED)) == [f"{opening} never yield"]
    for rest in ("sell nothing more", "end"):
        assert orders(mail(f"{HEAD}\n{PRESS} \n{rest}\nend", FLOWED)) == [f"{PRESS} {rest}"]


def test_an_order_behind_the_templates_hash_gets_a_warning():
    (warning,) = rejoin(packet(packet_mail("# borrow 2000\nsell 2 oil\n# a note")), reads).warnings
    assert "`# borrow 2000` is a comment" in warning


def test_prose_and_a_blank_template_hold_no_packet():
    assert packet(mail("Orders will follow tomorrow\nAnn")) is None
    assert packet(mail(f"Thanks\n{QUOTED_LETTER}")) is None


@pytest.mark.parametrize("width", range(16, 81))
def test_orders_wrapped_at_any_width(width):
    lines = [MOVE, "borrow 2000", ATTACK, "turn 2", "if oil price >= 500: sell 2 oil min 400"]
    assert orders(wrapped(lines, width)) == lines
    assert packet(wrapped(lines, width)).header == HEADER


@pytest.mark.parametrize("opening", ["press to all:", "dispute e812:", "#", "sell 2 oil #"])
@pytest.mark.parametrize("width", [64, 72, 78])
def test_wrapped_free_text(opening, width):
    lines = [f"{opening} {'we are all friends here, ' * 6}are we not?", "borrow 2000"]
    result = rejoin(packet(wrapped(lines, width)), reads)
    assert list(result.lines) == lines
    assert "read as more of the text" in result.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "press to all: hello\nsomething unreadable",
        "press to all:\nbuild 3 armies in Alaska",
        "borrow 2000\nbiuld 3 armies in Alaska\nsell 2 oil",
        f"{PRESS}\n\nbuild 3 armies in Alaska",
        f"{PRESS}\nborrow 2000\n{ATTACK}",  # So long a line shows that nothing was wrapped.
    ],
)
def test_the_writers_own_line_breaks_stand(text):
    assert orders(packet_mail(text)) == [line for line in text.splitlines() if line]


def test_a_break_before_a_comma_or_a_comparison():
    assert orders(packet_mail(MOVE.replace(",", "\n,"))) == [MOVE]
    assert orders(packet_mail("if oil price\n>= 5: borrow 1")) == ["if oil price >= 5: borrow 1"]


def test_two_orders_that_also_read_as_one_are_refused():
    with pytest.raises(AmbiguousPacket, match="may be an order"):
        rejoin(packet(packet_mail(f"{MOVE}\nborrow 2000")), lambda line: True)


def test_the_html_version_settles_where_lines_break():
    line = f"{PRESS} borrow 2000"
    html = as_html(f"{HEAD}\n{line}\nend")
    assert orders(multipart(f"{HEAD}\n{PRESS}\nborrow 2000\nend", html=html)) == [line]


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Return-Path: <>", "bounce"),
        ("Content-Type: multipart/report; boundary=B", "bounce"),
        ("Auto-Submitted: Auto-Generated; x=y", "possibly automatic"),
        ("Subject: Out of office: my orders", "possibly automatic"),
        ("Auto-Submitted: auto-replied", "automatic reply"),
        ("Subject: Automatic reply: Turn 1", "automatic reply"),
        ("List-Id: <games.example.org>", "list"),
        ("Precedence: bulk", "list"),
        ("Auto-Submitted: no (a person)", None),
    ],
)
def test_mail_from_machines(header, kind):
    assert read_message(mail(NEW, headers=f"{header}\n")).automatic == kind


def test_the_envelope():
    message = read_message(
        b'From: "Example, Ann" <Ann@Example.org>\nSubject: Re: =?iso-8859-1?q?D=E9tente=0A?=\n'
        b"Message-ID:\n <c@x>\nReferences: <a@x>\n <b@x>\nIn-Reply-To: <b@x>\n\n"
    )
    assert (message.sender, message.subject) == ("ann@example.org", "Re: Détente")
    assert (message.id, message.references) == ("<c@x>", ("<a@x>", "<b@x>"))


def test_without_a_message_id_the_content_identifies_it():
    again = mail(NEW, headers="Received: by another route\n").replace(b"\n", b"\r\n")
    assert read_message(mail(NEW)).id == read_message(again).id != read_message(mail(OLD)).id


def nested(depth):
    opening = "".join(
        f"--{n}\nContent-Type: multipart/mixed; boundary={n + 1}\n\n" for n in range(depth)
    )
    return mail(opening, "multipart/mixed; boundary=0")


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: mail("x" * 5_000_000), "5 MB"),
        (lambda: mail("x" * 1_000_001), "more text"),
        (lambda: mail("\n" * 100_001), "100,000 lines"),
        (lambda: mail("a\n" * 20_001), "20,000 lines"),
        (lambda: mail("<pre>" + "&#10;a" * 20_002, "text/html"), "20,000 lines"),
        (lambda: mail("--B\n\nx\n" * 51, "multipart/mixed; boundary=B"), "50 parts"),
        (lambda: nested(11), "10 levels"),
        (lambda: nested(5000), "50 parts"),
        (lambda: mail("<div>" * 1000, "text/html"), "200 levels"),
        (lambda: mail("<br>" * 30_001, "text/html"), "30,000 tags"),
        (lambda: mail(NEW, "multipart/mixed"), "damaged"),
    ],
)
def test_limits(make, says):
    message = read_message(make())
    assert says in message.problem
    assert message.sender == "ann@example.org"


def test_lines_that_only_look_like_headers_cost_little_more_than_prose():
    def calls(text):
        return count_calls(find_packet, read_message(mail(text)).bodies)

    prose = calls("others x\n" * 2000)
    assert calls("orders x\n" * 2000) < 2 * prose
    assert calls("others x\n" * 1850 + f"{HEAD}\npass\nend\n" * 50) < 2 * prose


FRAGMENTS = [
    *(b"", b"\n", b"\r", b"\0", b"\xff\xfe", b"> ", b"--B\n", b"<![", b"<!--", b"&#", b"(" * 999),
    *(b"=?utf-7?q?+2AA-?=", b"=?x?b?*?=", b"; charset*=x'y'%00", b"; name*0=a; name*=b", b"#"),
    *(b"; charset=hex", b"\nend\n", HEAD.encode(), b"Content-Transfer-Encoding: x-uuencode\n"),
]


@settings(max_examples=400, deadline=5000)
@given(
    st.sampled_from([path.read_bytes() for path in sorted(SAMPLES.glob("*.eml"))]),
    st.lists(
        st.tuples(st.integers(0, 700), st.integers(0, 9), st.sampled_from(FRAGMENTS) | st.binary()),
        max_size=8,
    ),
)
def test_damaged_mail_is_read_or_refused(raw, edits):
    for place, length, fragment in edits:
        raw = raw[:place] + fragment + raw[place + length :]
    message = read_message(raw)
    assert (message.id + message.sender + message.subject).isprintable()
    if found := find_packet(message.bodies):
        with suppress(AmbiguousPacket):
            assert fingerprint(1, rejoin(found, reads).lines) == fingerprint(1, found.lines)


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("shift_jis", "cp932", "\u2460 \u9ad9\u6a4b"),
        ("x-sjis", "cp932", "こんにちは"),
        ("euc-kr", "cp949", "\ub620\ubc29\uac01\ud558"),
        ("ks_c_5601-1987", "cp949", "\uc548\ub155"),
        ("x-gbk", "gbk", "\u6731\u9555\u57fa"),
        ("gb2312", "gbk", "\u6731\u9555\u57fa"),
        ("x-mac-roman", "mac-roman", "Détente"),
        ("latin1", "cp1252", "\u201cDétente\u201d"),
        ("windows-874", "cp874", "\u0e44\u0e17\u0e22"),
        ("iso-8859-8-i", "iso-8859-8", "\u05e9\u05dc\u05d5\u05dd"),
        ("US-ASCII", "utf-8", "Détente"),
        ("unknown-8bit", "cp1252", "café\xa0» Détente"),
    ],
)
def test_text_is_read_as_the_client_that_labelled_it_meant(label, codec, words):
    message = read_message(mail(words.encode(codec), f"text/plain; charset={label}"))
    assert [body.text for body in message.bodies] == [words]
