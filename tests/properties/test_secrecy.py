"""Twin games, which differ in one of a power's secrets, look alike until a rule discloses it."""

from copy import deepcopy
from functools import cache
from itertools import zip_longest
from random import Random

import msgspec
import pytest

from ledger.engine.filing import file_packet
from ledger.engine.receipts import add_outlook
from ledger.game import events as ev
from ledger.game.rulebook import parse_expansions
from ledger.game.state import PUBLIC
from ledger.positions.writing import position_of
from ledger.rules.decks import card_deck, resource_deck
from tests.games import NOW, Game
from tests.odd_orders import odd_lines
from tests.properties.fresh_process import fingerprint
from tests.properties.scripts import ScriptedGame
from tests.properties.setups import ARMS_RACE, NEIGHBOURS, SETUPS

KEEPER, *OTHERS = NEIGHBOURS
NUMBERS_AND_HASHES = {"seq", "cause", "round", "seed", "seed_hash", "commitment", "commitments"}
NUMBERS_AND_HASHES |= {"salt", "checkpoint"}


def more_cash(state, sheet):
    sheet["cash"] += 4321
    return ()


def another_company(state, sheet):
    """One of the same yield, since production is public."""
    companies = state.rules.board.companies
    ours, twin = next(
        (ours, twin)
        for ours in sheet["companies"]
        for twin in resource_deck(state)
        if twin in companies and companies[twin][1:] == companies[ours][1:]
        if state.can_produce(ours) and state.can_produce(twin)
    )
    sheet["companies"] = [twin if name == ours else name for name in sheet["companies"]]
    return ours, twin


def another_card(state, sheet):
    ours = sheet["cards"][0]
    twin = next(card for card in card_deck(state, "weapons") if card != ours)
    sheet["cards"][0] = twin
    return ours, twin


def other_officers(state, sheet):
    posts = [area for area in state.areas_of(KEEPER) if state.units(area, KEEPER, "army")]
    for officer in sheet["officers"].values():
        officer["offense"], officer["defense"] = 6 - officer["offense"], 6 - officer["defense"]
        officer["post"] = next(post for post in posts if post != officer["post"])
    return ()


def higher_tech(state, sheet):
    sheet["tech"] = sheet.get("tech", 0) + 1
    return ()


def other_standing_orders(state, sheet):
    sheet["standing"] = sheet.get("standing", {}) | {"defend": "resist", "earthquake": "refuse"}
    return ()


SECRETS = {
    more_cash: ("", ()),
    another_company: ("", (ev.CompaniesCaptured, ev.SabotageAttempted)),
    another_card: ("unconventional", ()),
    other_officers: (
        "unconventional",
        (
            ev.AssassinationAttempted,
            ev.BattleFought,
            ev.OfficerKilled,
            ev.OfficerCaptured,
            ev.OfficerWithdrew,
            ev.NeutronBombDetonated,
        ),
    ),
    higher_tech: ("high-tech", (ev.BattleFought, ev.DiceRolled)),
    other_standing_orders: ("", (ev.DefenderResisted, ev.EarthquakeStruck)),
}
"""How to change each secret, the expansion that it needs, and the events that may disclose it."""
ESPIONAGE = (ev.SecretsLearned,)


@cache
def midgame(expansions):
    game = Game(5, NEIGHBOURS, expansions=expansions, rules=ARMS_RACE)
    game.play_round()
    game.play_round()
    return game.state


def twins(expansions, change):
    state = midgame(expansions)
    position = position_of(state)
    changed = deepcopy(position)
    withheld = change(state, changed["powers"][KEEPER])
    terms = {"expansions": expansions, "rules": ARMS_RACE, "withheld": withheld}
    games = [ScriptedGame(5, NEIGHBOURS, position=p, **terms) for p in (position, changed)]
    assert games[0].state != games[1].state
    return games


def plain(value):
    fields = msgspec.to_builtins(value)
    return {name: field for name, field in fields.items() if name not in NUMBERS_AND_HASHES}


_receipts = {}
"""By the whole state, secrets and all. The unchanged twin is the same game in many cases."""


def receipt(game, power, text):
    key = fingerprint(game.state), power, text
    if key not in _receipts:
        state = game.state.copy()
        filing = file_packet(state, game.secrets.dice, power, text, NOW)
        add_outlook(filing.receipt, state, filing.packet)
        _receipts[key] = plain(filing.receipt)
    return _receipts[key]


def play_a_turn(games):
    """The keeper lies low, so as not to give its secret away itself. The others probe."""
    turn = games[0].state.public.turn
    for game in games:
        game.file(KEEPER, "build 1 army in Siberia")
    for power in games[0].state.waiting_for():
        packet, twin = (game.bot_packet(power) for game in games)
        assert packet == twin
        if power == OTHERS[turn % len(OTHERS)]:
            probes = odd_lines(games[0].state, power, Random(turn), 25)
            packet = "\n".join(probes).replace(" ask", " default")
            assert receipt(games[0], power, packet) == receipt(games[1], power, packet)
        for game in games:
            game.file(power, packet)
    for game in games:
        game.resolve()


def first_difference(games, viewers=(PUBLIC, *OTHERS)):
    """The earliest pair of events that tell the twins apart to anyone but the keeper."""
    shown = [[e for e in game.events if any(map(e.visible_to, viewers))] for game in games]
    for ours, theirs in zip_longest(*shown):
        if ours != theirs and not (ours and theirs and plain(ours) == plain(theirs)):
            return ours, theirs
    return ()


def secrets_of(expansions):
    """With some expansions: the secrets that they bring, and one of the base game's in turn."""
    base = [change for change, (needs, _) in SECRETS.items() if not needs]
    if expansions not in ("none", "all"):
        base = [base[SETUPS.index(expansions) % len(base)]]
    used = parse_expansions(expansions)
    return base + [change for change, (needs, _) in SECRETS.items() if needs in used]


CASES = [
    pytest.param(expansions, change, id=f"{expansions}-{change.__name__}")
    for expansions in SETUPS
    for change in secrets_of(expansions)
]


@pytest.mark.parametrize(("expansions", "change"), CASES)
def test_a_secret_shows_only_where_a_rule_discloses_it(expansions, change):
    games = twins(expansions, change)
    assert first_difference(games) == ()
    for _ in range(2):
        play_a_turn(games)
        if difference := first_difference(games):
            assert any(isinstance(e, SECRETS[change][1] + ESPIONAGE) for e in difference), (
                difference
            )
            break


def test_a_disclosure_is_noticed():
    games = twins("none", other_standing_orders)
    target, origin = next(
        (target, origin)
        for target in games[0].state.areas_of(KEEPER)
        for origin in games[0].state.rules.board.links(target)
        if games[0].state.units(origin, OTHERS[0], "army")
    )
    for game in games:
        game.play_round(lambda _, p: f"attack {target} from {origin}" if p == OTHERS[0] else "pass")
    assert [event.type for event in first_difference(games)] == [
        "SuppliesSpent",
        "DefenderResisted",
    ]


def test_no_condition_tells_of_a_secret_pact_or_of_a_creditor():
    """The keeper defaults on a rival in both games, and has a secret pact with it in one."""
    partner, prober = OTHERS[:2]
    tests = (
        f"{KEEPER} has a pact with {partner}",
        f"{partner} has no pact with {KEEPER}",
        f"{KEEPER} defaulted on me or my pact with {KEEPER} stands",
        f"{KEEPER} defaulted and order 1 failed",
    )
    probes = "\n".join(f"if {test}: buy 1 oil" for test in tests)
    games = [Game(5, NEIGHBOURS, position={"turn": 2}, expansions="none") for _ in range(2)]
    for game, pact in zip(games, ("\npact with {} until turn 5 secret", ""), strict=True):
        game.file(KEEPER, f"trade with {partner} give 90000 on turn 3 get 1{pact.format(partner)}")
        game.file(partner, f"trade with {KEEPER} give 1 get 90000 on turn 3{pact.format(KEEPER)}")
        game.resolve()
    assert [bool(game.state.pacts(KEEPER, partner)) for game in games] == [True, False]
    assert receipt(games[0], prober, probes) == receipt(games[1], prober, probes)
    seen = []
    for game in games:
        game.file(prober, probes)
        game.resolve()
        seen.append([plain(event) for event in game.events if event.visible_to(prober)])
    assert seen[0] == seen[1]
    assert [lapse.line for lapse in games[0].of_type(ev.OrderLapsed)] == [1, 3]


def test_a_private_trade_and_a_secret_pact_are_in_no_outsiders_view():
    """The twins differ in every term but the dates, since the number of hidden events shows."""
    partner, *outsiders = OTHERS
    position = position_of(midgame("none"))
    games = [ScriptedGame(5, NEIGHBOURS, position=position, rules=ARMS_RACE) for _ in range(2)]
    for game, loan, area in zip(games, (110, 370), ("Iran", "India"), strict=True):
        turn = game.state.public.turn
        lines = [
            f"trade with {partner} give {loan} get {loan + 10} on turn {turn + 1}",
            f"pact with {partner} until turn {turn + 1} except {area} forfeit {loan} secret",
        ]
        offers = game.file(KEEPER, "\n".join(lines)).events[2:]
        game.file(partner, "\n".join(f"accept e{offer.seq}" for offer in offers))
    probes = "\n".join(["pass", *(f"accept e{offer.seq}" for offer in offers)])
    for _ in range(2):
        assert len({repr(receipt(game, outsiders[0], probes)) for game in games}) == 1
        for game in games:
            game.resolve()
        assert first_difference(games, (PUBLIC, *outsiders)) == ()
        for viewer in (PUBLIC, *outsiders):
            assert position_of(games[0].state.view(viewer)) == position_of(
                games[1].state.view(viewer)
            )
    assert [event.how for event in games[0].of_type(ev.DealEnded)] == ["kept", "kept"]
    assert first_difference(games, (partner,)) != ()
