"""Every command and every public call, in a game whose host plays, shows no other power's secret.

The same walk after `unseal` finds the secrets, so it would notice a leak.
"""

import json
import re
import shlex
import shutil
from pathlib import Path

import click
import msgspec
import pytest

import cli
import projections
from ledger import Ledger, LedgerError
from ledger.frontends.web import server
from ledger.service.access import links, seats
from ledger.service.access.identity import Identity
from ledger.service.filing.submissions import Submission
from ledger.service.rulings import rule
from tests.frontends.mail.club import written
from tests.service.games import ATTACKS, POSITION
from tests.terminal import supremacy

GAME = "winter"
PLAYERS = {"usa": None, "ussr": "bob@example.org", "china": "cy@example.org", "europe": "bot:easy"}
CASH, LOAN = 8_765_432, 3000
PACKETS = [
    {"ussr": f"borrow {LOAN} # periwinkle\npress to china: marzipan\nstanding defend ask"},
    {"usa": ATTACKS, "ussr": "pass\nturn 4\nbuild 77 armies in Kazakh"},
]
GAME_SECRETS = {
    "cash": r"(?<![0-9a-f.])8,?7[67][0-9],?[0-9]{3}(?![0-9a-f])",
    "packet": "periwinkle",
    "press": "marzipan",
    "orders filed ahead": "77 armies",
    "question": r"answer e[0-9]+ VALUE|\"prompt\"",
}

WALK = {
    "advance": ["winter", "winter --force"],
    "allowance": ["winter 21"],
    "audit": ["winter"],
    "away": ["winter 2d --power ussr --bot"],
    "back": ["winter --power ussr"],
    "costs": ["winter"],
    "db backup": ["../copy.db"],
    "db rebuild": [""],
    "db restore": ["../copy.db --db ../restored.db"],
    "db upgrade": [""],
    "deals": ["winter"],
    "decline": ["winter --power ussr"],
    "detente": ["winter", "winter --at 2", "winter --db ../restored.db"],
    "diff": ["winter start 2", "winter winter"],
    "dispute": ["winter e5 Why? --power ussr --key a-wrong-guess-here"],
    "disputes": ["winter"],
    "export": ["winter -o game.jsonl"],
    "fork": ["winter peek --at 2"],
    "games": [""],
    "help": ["build --game winter"],
    "links": ["", "winter", "winter --replace ussr"],
    "log": ["winter --all --voided", "winter --power ussr"],
    "mail check": [""],
    "mail extend": ["winter 1h"],
    "mail key": ["winter china", "winter china --address host@example.org"],
    "mail pause": ["winter"],
    "mail receive": ["../letter.eml"],
    "mail resume": ["winter"],
    "mail run": ["--once"],
    "map": ["winter -o map.svg"],
    "notify": ["winter", "winter --power ussr"],
    "odds": ["'attack Alaska from Western Canada with 1 army' --game winter"],
    "officers": ["winter --posts"],
    "orders": ["winter ../packet.txt --check", "winter ../packet.txt", "winter - --power ussr"],
    "people forget": ["'#2'"],
    "people link": ["'#2'", "'#2' --replace"],
    "people merge": ["'#2' '#1'"],
    "people rename": ["'#2' Bob"],
    "people seat": ["winter ussr '#1'"],
    "play": ["winter --no-browser --port 0"],
    "press": ["winter", "winter --with ussr"],
    "record": ["winter -"],
    "rematch": ["winter spring"],
    "replay": ["winter -o replay.html"],
    "report": ["winter usa", "winter ussr", "winter 'Soviet Union' --turn 2"],
    "rewind": ["winter --to 2 --reason Again", "winter --to 2 --check"],
    "rule": [
        "winter take ussr 99999999 cash --reason Guess",
        "winter dismiss --reason No",
        "winter end --check",
    ],
    "rules": ["winter --find tank"],
    "sandbox": ["winter - --power usa --runs 1", "winter --power ussr --runs 1"],
    "show": ["winter", "winter --at start"],
    "stats": ["", "winter --csv figures"],
    "status": ["winter"],
    "story": ["winter"],
    "suggest": ["winter usa", "winter ussr", "winter europe"],
    "transcript": ["winter"],
    "whatif": ["winter --at 2 --orders ussr=-", "winter --at 2 --save peek"],
    "why": ["winter ussr cash", "winter ussr worth", "winter Orlov", "winter e{packet}"],
}
NOT_WALKED = {
    # These read no stored game.
    *("db tables", "demo", "import", "new", "tournament", "try", "mail setup"),
    "serve",  # tests/frontends/web walks its routes.
    "unseal",
}
VIEWERS = ("referee", "ussr", "public")


def commands(group=cli.main, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def variants(name, command):
    """Each line as text and as JSON, and with each viewer named."""
    options = {option for parameter in command.params for option in parameter.opts}
    for line in WALK[name]:
        yield f"{name} {line}"
        if "--json" in options:
            yield f"{name} {line} --json"
        if "--as" in options:
            yield from (f"{name} {line} --as {viewer}" for viewer in VIEWERS)


@pytest.fixture(scope="module")
def stopped_store(tmp_path_factory):
    """In turn 3, a question to USSR has stopped the game."""
    path = tmp_path_factory.mktemp("hosted") / "store.db"
    powers = POSITION["powers"] | {"ussr": POSITION["powers"]["ussr"] | {"cash": CASH}}
    position = POSITION | {"players": list(PLAYERS), "powers": powers}
    with Ledger.open(path) as ledger:
        ledger.create_game(
            GAME, PLAYERS, position=position, play_as="usa", deadline="72h", rules="printed"
        )
        for packets in PACKETS:
            for power in ledger.status(GAME).waiting_for:
                packet = Submission(channel="web", power=power, text=packets.get(power, "pass"))
                assert ledger.submit(GAME, packet).receipt.filed
            ledger.advance(GAME)
        assert ledger.status(GAME).asked == "ussr"
    return path


@pytest.fixture
def ledger(stopped_store, tmp_path, monkeypatch):
    """The host's terminal is a folder of its own, beside the store and the players' mail."""
    shutil.copy(stopped_store, tmp_path / "store.db")
    (tmp_path / "terminal").mkdir()
    monkeypatch.chdir(tmp_path / "terminal")
    monkeypatch.setattr(server.Server, "run", lambda *_: None)
    monkeypatch.setattr("ledger.frontends.mail.letters.LetterWriter.map", lambda *_: b"a sketch")
    settings = tmp_path / "mail.toml"
    settings.write_text(f"outbox = {json.dumps(str(tmp_path / 'outbox'))}", encoding="utf-8")
    monkeypatch.setenv("SUPREMACY_MAIL", str(settings))
    with Ledger.open(tmp_path / "store.db") as opened:
        key = seats.keys(opened.store, GAME)["ussr"]
        packet = f"orders winter ussr turn 4 key {key}\npass\nend"
        Path("../packet.txt").write_text(packet, encoding="utf-8")
        letter = written(PLAYERS["ussr"], packet.replace("pass", "build 77 armies in Kola"))
        Path("../letter.eml").write_bytes(letter)
        yield opened


def credentials(ledger):
    """The other powers' keys and links, and the secrets from which keys and dice follow."""
    keys, others = seats.keys(ledger.store, GAME), [power for power in PLAYERS if power != "usa"]
    tokens = [links.token_for(ledger.store, GAME, power) for power in others]
    secrets = [secret.hex() for secret in seats.secrets_of(ledger.store, GAME)]
    return {found: re.escape(found) for found in (*map(keys.get, others), *tokens, *secrets)}


def shown_by(ledger, line):
    """All that a command prints, and the files that it writes in the host's folder."""
    packet = ledger.store.find(GAME, "PacketFiled")[2]
    words = shlex.split(line.format(packet=packet))
    result = supremacy(*words, db=ledger.store.name, input="pass")
    assert result.exit_code in (0, 1), f"{line}: {result.output}"
    shown = [result.output]
    for path in filter(Path.is_file, sorted(Path().rglob("*"))):
        shown.append(path.read_text(encoding="utf-8"))
        path.unlink()
    return "\n".join(shown)


def secrets_in(text, secrets):
    return {name for name, pattern in secrets.items() if re.search(pattern, text)}


def test_the_walk_has_every_command():
    assert {name for name, _ in commands()} == WALK.keys() | NOT_WALKED


def test_no_command_shows_another_powers_secret(ledger):
    secrets = GAME_SECRETS | credentials(ledger)
    # Filing replaces the orders filed ahead, so the commands that only read come first.
    for name in sorted(WALK, key=lambda name: name.startswith(("mail", "orders"))):
        for line in variants(name, dict(commands())[name]):
            assert secrets_in(shown_by(ledger, line), secrets) == set(), line
    renewed = shown_by(ledger, "mail key winter ussr")
    assert secrets_in(renewed, credentials(ledger)) == set()
    assert ledger.games() == [GAME]


def test_after_unsealing_the_same_commands_show_secrets_but_no_key(ledger):
    shown_by(ledger, "unseal winter --reason Dispute")
    for line, due in {
        "show winter": {"cash"},
        "status winter": {"question"},
        "log winter --json": GAME_SECRETS.keys(),
        "links winter": set(),
    }.items():
        assert secrets_in(shown_by(ledger, line), GAME_SECRETS | credentials(ledger)) == due, line


def test_play_opens_no_other_persons_seat(ledger):
    for words in ("replace china bot:easy", "replace usa bot:easy"):
        proposal = rule(ledger, GAME, words, "They have left.").event
        for voter in ledger.status(GAME).proposals[0].voters:
            ledger.vote(Identity(GAME, voter), proposal, agrees=True)
    assert secrets_in(shown_by(ledger, f"play {WALK['play'][0]}"), credentials(ledger)) == set()


def answers_of_the_api(ledger):
    """What each public call gives, or its refusal."""
    packet = Path("../packet.txt").read_text(encoding="utf-8")
    readers = [ledger.state, ledger.position, lambda game, **how: list(ledger.history(game, **how))]
    for name in sorted({"careers", "valuations", "story"} & set(projections.__all__)):
        readers.append(
            lambda game, name=name, **how: getattr(projections, name)(ledger, game, **how)
        )
    yield from (read(GAME) for read in readers)
    yield from (ledger.games(), ledger.status(GAME), ledger.file_orders(GAME, packet, check=True))
    refusable = [
        *(lambda r=read, v=viewer: r(GAME, viewer=v) for read in readers for viewer in VIEWERS),
        lambda: ledger.file_orders(GAME, "turn 4\npass", power="ussr", check=True),
        lambda: ledger.suggest(GAME, "ussr"),
        lambda: ledger.advance(GAME),
    ]
    for call in refusable:
        try:
            yield call()
        except LedgerError as error:
            yield str(error)


def test_no_public_call_shows_another_powers_secret(ledger):
    def secrets_shown():
        answers = msgspec.json.encode(list(answers_of_the_api(ledger))).decode()
        return secrets_in(answers, GAME_SECRETS | credentials(ledger))

    assert secrets_shown() == set()
    ledger.unseal(GAME, "A dispute.")
    assert secrets_shown() == GAME_SECRETS.keys()
