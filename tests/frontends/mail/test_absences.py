from ledger.frontends.mail.incoming.absences import read_plan
from ledger.service.access import links, seats
from ledger.service.clock.absences import Plan
from ledger.service.rulings import rule
from ledger.service.starting import rematches
from tests.frontends.mail.club import GAME_MASTER, PLAYERS, quoted, subjects, words_of, written

DEE = "dee@example.org"


def test_the_choice_follows_the_day():
    assert read_plan("until Sat 14 Nov") == Plan("until Sat 14 Nov")
    assert read_plan("until Friday, the game waits") == Plan("until Friday")
    assert read_plan("until the 14th and let a bot play") == Plan("until the 14th", "bot")
    assert read_plan("for a week; my friend Dee plays.") == Plan("for a week", "friend", "Dee")


def test_a_reply_that_says_only_away_moves_the_deadline_and_tells_everyone(club):
    (welcome,) = club.welcome[PLAYERS["usa"]]
    club.deliver(written(PLAYERS["usa"], f"Away until the 14th.\n\n{quoted(welcome)}"))
    boxes = club.mail()
    assert "The deadline is now Sun 15 Nov 2026, 23:59 UTC" in words_of(boxes[PLAYERS["ussr"]][0])
    club.send("ussr", "away until 3 Jan")
    assert "USSR has 14 left of the allowance" in words_of(club.reply_to("ussr"))
    club.send("usa", "back")
    assert club.status.away == {}


def test_a_friend_plays_by_mail_with_a_key_and_a_link_of_their_own(club):
    store = club.ledger.store
    links.record_server(store, "https://club.example.org", public=True)
    club.send("usa", f"away until the 4th, friend Dee <{DEE}>")
    letters = club.mail()[DEE]
    friend = seats.friends_at(store, "winter", club.now)["usa"]
    assert "has named you to play until Wed 04 Nov" in "".join(map(words_of, letters))

    packet = f"orders winter usa turn 2 key {friend.key}\npass\nend"
    assert club.deliver(written(DEE, packet)).filed
    boxes = club.mail()
    assert list(boxes) == [DEE]
    club.send("ussr", "pass")
    club.send("china", "pass")
    club.wait(hours=2)
    reports = club.run()
    assert subjects(reports)[DEE] == subjects(reports)[PLAYERS["usa"]]
    seen = "".join(map(words_of, [*letters, *boxes[DEE], *reports[DEE]]))
    assert friend.key in seen and friend.token in seen
    assert club.keys["usa"] not in seen and links.token_for(store, "winter", "usa") not in seen

    club.wait(days=2, hours=12)
    (farewell,) = club.run()[DEE]
    assert "You no longer play USA" in words_of(farewell) and DEE not in club.run()
    assert not club.deliver(written(DEE, packet.replace("turn 2", "turn 3"))).accepted


def test_after_two_missed_deadlines_the_organiser_is_offered_the_choices(club, run):
    for turn in (2, 3):
        for power in ("usa", "ussr"):
            club.send(power, "pass", turn=turn)
        club.wait(hours=73)
        boxes = club.run()
    (letter,) = boxes[GAME_MASTER]
    assert "supremacy away winter DATE --power china" in words_of(letter)
    assert "let a bot or a friend play" in " ".join(run("status", "winter").stdout.split())


def test_a_rematch_is_declined_by_a_reply_to_its_welcome(club):
    ledger, ann = club.ledger, PLAYERS["usa"]
    rule(ledger, "winter", "end", "Time is up")
    club.run()
    rematches.begin(ledger, "winter", "spring", rotate=True)
    (welcome,) = club.run()[ann]
    club.deliver(written(ann, f"Decline the rematch.\n\n{quoted(welcome)}"))
    (farewell,) = club.run()[ann]
    assert "You have declined spring" in words_of(farewell)
    assert ledger.state("spring").people() == ["usa", "china"]
