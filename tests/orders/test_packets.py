import pytest

from ledger.orders import Header, OrderError, read_packet, split_header, without_private_press
from tests.orders.games import FULL

KEY = "tulip-harbor-lantern"
HEADER = f"orders winter usa turn 3 key {KEY}"


def read(body):
    return read_packet(body, FULL, 3)


@pytest.mark.parametrize(
    ("line", "header"),
    [
        (HEADER, Header("winter", "usa", 3, KEY)),
        (f"ORDERS\u00a0w-2 Soviet Union  Key {KEY}.", Header("w-2", "Soviet Union", None, KEY)),
        ("orders winter south-america turn 12 # late", Header("winter", "south-america", 12)),
        ("orders winter usa key " + KEY.replace("-", "\u2013"), Header("winter", "usa", None, KEY)),
        ("orders winter usa", Header("winter", "usa")),
    ],
)
def test_header(line, header):
    assert split_header(f"{line}\npass\nend") == (header, "\npass")


def test_a_greeting_and_a_signature_are_dropped_and_line_numbers_hold():
    greeting = ["Orders are below.", "Wait till you see this!"]
    signature = ["-- ", "Ann", "If you got this in error: delete it.", "> sell 9 oil"]
    text = "\r\n".join([*greeting, HEADER, "", "sell 1 oil", "End.", *signature])
    reading = read(split_header(text)[1])
    assert [(line.number, line.text) for line in reading.lines] == [(5, "sell 1 oil")]
    assert reading.errors == []


def test_bare_lines_need_no_header():
    assert split_header("pass\nwait\n") == (None, "pass\nwait")
    assert split_header("pass\nend\nAnn") == (None, "pass")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{HEADER}\nsell 1 oil", "no 'end'"),
        (f"{HEADER}\nend\n* Sell two oil", "Line 3 .* after 'end'"),
        ("pass\nend\nbuy 1 oil", "Line 3 .* after 'end'"),
        (f"borrow 2000\n{HEADER}\nend", "Line 1 .* before"),
        (f"{HEADER}\npass\nend\n{HEADER}\nend", "Line 4 is a second"),
        (f"{HEADER}\norders winter ussr\nend", "Line 2 is a second"),
        (f"orders winter usa {KEY}\nend", "Line 1 cannot be read"),
        (f"orders winter usa turn {KEY}\nend", "Line 1 cannot be read"),
        (f"orders winter key {KEY}\nend", "Line 1 cannot be read"),
    ],
)
def test_nothing_is_lost_in_silence_and_no_key_is_echoed(text, message):
    with pytest.raises(OrderError, match=message) as refusal:
        split_header(text)
    assert "tulip" not in str(refusal.value)


@pytest.mark.parametrize("line", [KEY, HEADER, f"key {KEY}", f"turn 3 key {KEY}", f"clean {KEY}"])
def test_a_key_among_the_orders_is_not_echoed(line):
    (problem,) = read(line).errors
    assert "tulip" not in problem.message


def test_a_header_does_not_print_its_key():
    assert KEY not in repr(Header("winter", "usa", 3, KEY))


def test_lines_keep_their_numbers_and_turns():
    reading = read("# plan\nSELL 1 OIL # now\n\nTurn 5:\nbuy 1 oil\nturn 3\npress to all: #1")
    assert [(line.number, line.turn, line.text) for line in reading.lines] == [
        (2, 3, "sell 1 oil"),
        (5, 5, "buy 1 oil"),
        (7, 3, "press to all: #1"),
    ]


@pytest.mark.parametrize(
    ("body", "turns"),
    [
        ("pass", (3,)),
        ("standing defend pay", (3,)),
        ("wait\npress to all: hello\nanswer e9 pay", ()),
        ("turn 3\nwait", ()),
        ("wait\nturn 4\nbuy 1 oil", (4,)),
        ("turn 4", (4,)),
        ("turn 5\npass\nturn 3\nbuy 1 oil", (3, 5)),
        ("pass\nvote detente\nwait\nstanding defend pay\npress to all: hello", (3,)),
    ],
)
def test_the_turns_replaced(body, turns):
    reading = read(body)
    assert (reading.turns, reading.errors) == (turns, [])


def test_every_error_is_listed_by_line():
    errors = read("pass\nsel 1 oil\nbuy 1 oil\n400.\nturn 2\nturn next").errors
    causes = ["line 3 gives one", "Try: sell 1 oil", "'400'", "stale", "'turn 4'"]
    assert [problem.line for problem in errors] == [1, 2, 4, 5, 6]
    assert all(cause in problem.message for cause, problem in zip(causes, errors, strict=True))


@pytest.mark.parametrize("body", ["", "\n # nothing\n", "turn 3"])
def test_an_empty_packet_suggests_pass(body):
    (problem,) = read(body).errors
    assert "'pass'" in problem.message


def test_a_line_must_fit_the_limit_in_standard_spelling_too():
    (problem,) = read("standing champion Med" + ", Med" * 200).errors
    assert "Spelt in full" in problem.message


@pytest.mark.parametrize("reader", [read, split_header])
def test_size_limits(reader):
    assert reader("wait\n" * 500 + "# a comment\n" * 1500)
    with pytest.raises(OrderError, match="2,000 lines"):
        reader("wait\n" * 2001)
    with pytest.raises(OrderError, match="1 MB"):
        reader("é" * 500_001)


@pytest.mark.parametrize(
    "press",
    ["press to ussr: Hush", "- PRESS Soviet Union: Hush", "if cash > 5: press to ussr: Hush: now"],
)
def test_private_press_is_blanked_and_every_other_line_keeps_its_place(press):
    others = "press to all: Peace\npress everyone: Peace\nsell 2 oil # press on\n"
    assert without_private_press(f"{press}\r\n{others}") == f"\n{others}"
    assert without_private_press(others.strip()) == others.strip()
