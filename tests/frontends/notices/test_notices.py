"""What is sent to whom, and when. Couriers are real only where their own work is tested."""

import json
from datetime import timedelta

import pytest

from ledger.exports.writing import export_game
from ledger.frontends.notices import sending
from ledger.frontends.notices.courier import NOT_PUBLIC, Outcome
from ledger.frontends.notices.queueing import TALK_AN_HOUR, subscribe
from ledger.frontends.notices.sending import Notifier
from ledger.frontends.notices.urls import Checked
from ledger.service import rulings
from ledger.service.access.identity import Identity
from ledger.service.clock.absences import Plan, come_back, go_away
from ledger.service.clock.timing import Timing
from ledger.service.club import forgetting
from ledger.service.office import notice_targets
from ledger.service.office.notice_targets import Owner
from ledger.service.people import directory
from ledger.service.starting import rematches
from tests.frontends.mail.club import BORDER, PLAYERS, Club, quoted, words_of, written
from tests.frontends.notices.hooks import PUBLIC_ADDRESS, listening, resolve_to
from tests.frontends.web.clients import Web
from tests.games import with_printed
from tests.service.games import file, play

ROLES = ("public", "master", "usa", "ussr", "china")


@pytest.fixture
def hooks():
    with listening() as server:
        yield server


class Channels:
    """A club whose every role has a URL, and whose couriers only take notes."""

    def __init__(self, club, monkeypatch):
        self.club, self.ledger, self.dead, self._got = club, club.ledger, set(), {}
        monkeypatch.setattr(sending, "deliver", self._deliver)

    def _deliver(self, messages, trusted):
        for message in messages:
            self._got[message.url] = f"{self._got.get(message.url, '')}\n{message.body}".strip()
            yield Outcome(message.id, "It is dead." * (message.url in self.dead))

    def start(self, players=("usa=Ann", "ussr=Bob", "china=Cy"), **terms):
        seated = dict(each.split("=") for each in players)
        self.club.keys = self.ledger.create_game(
            "winter", seated, position=BORDER, deadline="72h", **with_printed(terms)
        )
        for role in ROLES:
            self.add(Owner("winter", role), role)
        return self.run()

    def add(self, owner, name):
        return subscribe(self.ledger, owner, Checked(name, name, True))

    def run(self, **time):
        self.club.wait(**time)
        notifier, self._got = Notifier(self.ledger, Timing(reminder=timedelta(hours=24))), {}
        notifier.run()
        notifier.finish()
        assert not [problem for problem in notifier.problems() if "tried again" not in problem]
        return self._got

    def play(self, **orders):
        for power in ("usa", "ussr", "china"):
            file(self.ledger, power, orders.get(power, "pass"))
        self.ledger.advance("winter")


@pytest.fixture
def channels(tmp_path, monkeypatch):
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger:
        yield Channels(club, monkeypatch)


def test_a_turn_a_reminder_the_end_and_a_rematch_are_each_told_once(channels):
    channels.start(turns=3)
    store = channels.ledger.store
    directory.change(store, directory.seated_in(store, "winter")["usa"], name="@everyone")
    channels.play()
    got, deadline = channels.run(), "The deadline is Thu 05 Nov 2026, 12:00 UTC."
    assert (
        got["usa"] == f"Turn 2 was played.\nIt is your go: send your orders for turn 3. {deadline}"
    )
    assert "waits for orders from USA (\uff20everyone), USSR (Bob) and China (Cy)." in got["public"]
    assert got["master"] == "Turn 2 was played."
    file(channels.ledger, "usa", "pass")
    assert channels.run(hours=47) == {}
    got = channels.run(hours=2)
    assert got.keys() == {"public", "ussr", "china"}
    assert "from USSR (Bob) and China (Cy). The deadline is near" in got["public"]
    assert channels.run(hours=1) == {}
    channels.play()
    got = channels.run()
    assert all(got[role].startswith("Turn 3 was played.\nThe game is over") for role in ROLES)
    assert channels.run(days=9) == {}
    rematches.begin(channels.ledger, "winter", "spring", rotate=True)
    got = channels.run()
    assert "from USA (Cy), USSR (\uff20everyone) and China (Bob)" in got["public"]
    assert got["usa"].startswith("A rematch of winter has begun. You play USSR. You can decline")


def test_private_press_and_offers_are_told_only_to_their_readers_and_never_quoted(channels):
    channels.start()
    file(channels.ledger, "usa", "press to ussr: Attack China at dawn")
    assert channels.run() == {"ussr": "Press from USA waits for you."}
    file(channels.ledger, "usa", "pact with china until turn 5 forfeit 777 secret")
    (reader, text), *others = channels.run().items()
    assert (reader, others) == ("china", [])
    assert "from USA waits for your answer" in text and "777" not in text
    file(channels.ledger, "usa", "press to all: Peace")
    assert channels.run() == dict.fromkeys({*ROLES} - {"usa"}, "USA sent press to all.")


def test_only_its_author_is_told_that_a_dispute_is_answered(channels):
    ledger = channels.ledger
    channels.start()
    ledger.dispute(Identity("winter", "usa"), 2, "A private grievance")
    raised = ledger.store.head("winter")[0]
    assert channels.run() == dict.fromkeys({*ROLES} - {"usa"}, "USA disputes e2.")
    rulings.rule(ledger, "winter", "give usa 5 cash", "Sorry", [raised])
    got = channels.run()
    assert [role for role in got if "Your dispute of e2 is answered" in got[role]] == ["usa"]


def test_a_flood_of_press_waits_and_goes_as_one(channels):
    channels.start()
    sent = []
    for number in range(TALK_AN_HOUR + 3):
        file(channels.ledger, "usa", f"press to ussr: Message {number}")
        sent += channels.run(seconds=1)
    assert len(sent) == TALK_AN_HOUR
    assert channels.run(hours=1) == {"ussr": "Press from USA waits for you."}


def test_a_question_is_told_without_its_words(channels):
    channels.start()
    channels.play(usa="attack Western Canada from Alaska", ussr="standing defend ask")
    got = channels.run()
    assert got.keys() == {"public", "ussr"}
    assert "a question waits for your answer" in got["ussr"] and "Canada" not in str(got)


def test_a_vote_and_a_reason_are_told_as_text(channels, run):
    channels.start(
        ["usa=Ann", f"ussr={PLAYERS['ussr']}", f"china={PLAYERS['china']}"], play_as="usa"
    )
    rulings.rule(channels.ledger, "winter", "give usa 5 cash", "<!channel> **sorry**")
    got = channels.run()
    assert [role for role in ROLES if "waits for your vote" in got[role]] == ["ussr", "china"]
    assert "sorry" in got["public"] and not set(got["public"]) & set("<*")
    assert (
        "only the player"
        in run("notify", "winter", "ntfy://spy", "--power", "ussr", status=1).stderr
    )
    listed = json.loads(run("notify", "winter", "--json").stdout)["notices"]
    assert [each["role"] for each in listed] == ["master", "public", "usa"]


def test_the_organiser_is_offered_the_choices_and_a_friend_is_told_in_the_players_place(channels):
    ledger = channels.ledger
    channels.start()
    for _ in range(2):
        file(ledger, "usa", "pass")
        file(ledger, "ussr", "pass")
        ledger.advance("winter", force=True)
    got = channels.run()
    assert "China has missed 2 deadlines in a row. You can have" in got["master"]
    assert {role for role in got if "missed" in got[role]} == {"master", "public", "china"}
    go_away(ledger, Identity("winter", "china"), Plan("the 14th", "friend", "Dee"))
    channels.add(Owner("winter", "china friend"), "dee")
    got = channels.run()
    assert "your go" in got["dee"] and "your go" not in got["china"]
    come_back(ledger, Identity("winter", "china"))
    got = channels.run()
    assert got["dee"].startswith("You no longer play China") and "your go" in got["china"]
    assert "dee" not in {each.url for each in notice_targets.in_game(ledger.store, "winter")}


def test_a_persons_url_serves_all_their_games_and_goes_when_they_are_forgotten(channels):
    ledger, store = channels.ledger, channels.ledger.store
    channels.start()
    bob = directory.seated_in(store, "winter")["ussr"]
    channels.add(Owner(person=bob.id), "bob")
    assert channels.run() == {}
    ledger.create_game("spring", {"usa": "Bob", "china": "Cy"}, expansions="none", rules="printed")
    assert "It is your go" in channels.run()["bob"]
    forgetting.forget(ledger, bob, by_organiser=False)
    rulings.rule(ledger, "winter", "replace china bot", "Gone")
    assert channels.run().keys() == {"public", "master", "usa"}


def test_a_notice_is_sent_again_on_each_database(empty_store, tmp_path, monkeypatch):
    channels = Channels(Club(empty_store, tmp_path), monkeypatch)
    with channels.ledger:
        channels.dead = {"usa"}
        channels.start()
        channels.dead = set()
        assert list(channels.run()) == ["usa"]
        assert channels.run() == {}


def test_a_dead_url_is_tried_less_and_less_and_then_given_up(channels, run):
    channels.start()
    channels.dead = {"usa"}
    channels.play()
    assert channels.run().keys() == set(ROLES)
    tried = [minute for minute in range(13) if channels.run(minutes=bool(minute))]
    assert tried == [0, 1, 4, 11]
    assert "It is dead." in run("status", "winter").stdout
    file(channels.ledger, "usa", "pass")
    assert channels.run(days=4) == {"usa": "Turn 2 was played."}  # It is no longer their go.
    assert channels.run(days=2) == {}


def test_a_player_enters_a_url_by_mail_and_no_letter_repeats_it(channels, monkeypatch):
    club, url = channels.club, "matrixs://_se_same_@matrix.example.org/#club_"
    resolve_to(monkeypatch, PUBLIC_ADDRESS)
    club.start()
    (welcome,) = club.welcome[PLAYERS["usa"]]
    club.deliver(written(PLAYERS["usa"], f"notify\n{url}\n\n{quoted(welcome)}"))
    club.send("ussr", "pass", "notify", url)
    assert not [each for box in club.mail().values() for each in box if "same" in words_of(each)]
    found = notice_targets.in_game(club.ledger.store, "winter")
    assert [(each.role, each.url, each.trusted) for each in found] == [
        (power, url, False) for power in ("usa", "ussr")
    ]
    club.send("ussr", "notify off")
    assert "Your notices go nowhere" in words_of(club.reply_to("ussr"))


def test_mail_run_sends_notices_with_no_settings_past_slow_and_dead_urls(
    winter, run, hooks, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sending, "SECONDS", 1.0)
    hooks.statuses = {"gone": 404, "moved": 307}
    printed = [
        run("notify", "winter", hooks.url(name)).output for name in ("slow", "gone", "moved")
    ]
    printed += [run("notify", "winter", hooks.url("sesame"), "--power", "usa").output]
    play(winter)
    printed += [run("mail", "run", "--once").output, run("notify", "winter", "--json").output]
    got = hooks.take()
    assert got["sesame"] == "Turn 2 was played.\nIt is your go: send your orders for turn 3."
    assert "elsewhere" not in got
    assert {each["error"] for each in json.loads(printed[-1])["notices"]} == {
        "",
        "It did not answer in 1 s.",
        "It answered with HTTP status 404.",
        "It answered with HTTP status 307.",
    }
    export_game(winter, "winter", tmp_path / "all.jsonl")
    assert "sesame" not in "".join([*printed, (tmp_path / "all.jsonl").read_text()])
    run("notify", "winter", hooks.url("sesame"), "--remove", status=1)
    run("notify", "winter", hooks.url("sesame"), "--remove", "--power", "usa")
    assert len(winter.notified("winter")) == 3


def test_a_name_that_turns_private_after_it_was_entered_is_never_called(winter, hooks, monkeypatch):
    usa, url = Web(winter).seat("usa"), hooks.url("inner", "localhost")
    resolve_to(monkeypatch, "127.0.0.1")
    usa.post("notices", 400, url=url)
    resolve_to(monkeypatch, PUBLIC_ADDRESS)  # The courier's own process still gets the truth.
    (entered,) = usa.post("notices", url=url)
    monkeypatch.setenv("http_proxy", hooks.url("proxy").replace("json", "http"))
    Notifier(winter, Timing()).finish()
    assert NOT_PUBLIC in usa.get("notices")[0]["health"]
    assert hooks.take() == {}
    rival = Web(winter).seat("ussr")
    rival.call("DELETE", f"notices/{entered['id']}", 404)
    rival.get("channel", 403)


def test_an_amended_result_is_told_after_the_one_that_it_replaces(channels):
    channels.start(turns=2)
    channels.play()
    rulings.rule(channels.ledger, "winter", "result winner nobody", "Misread")
    told = channels.run()["public"]
    assert told.index("Turn 2 was played") < told.index("game is over") < told.index("is amended")
