from random import Random

import pytest

from ledger.game.rulebook import load_rules
from ledger.orders.corrections.lines import correction
from ledger.orders.names import Vocabulary
from ledger.orders.packets import read_packet
from ledger.orders.verbs import VERBS
from ledger.orders.words import split_words
from tests.orders.games import EXAMPLES, FULL

VOCABULARY = Vocabulary(load_rules("all", "printed"), ("usa", "ussr", "china"))


def error_in(line):
    (error,) = read_packet(line, VOCABULARY, 2).errors
    return error.message


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("recruit 3 armies in Alaska", "build 3 armies in Alaska"),
        ("biuld 3 armies in Alaska", "build 3 armies in Alaska"),
        ("build Alaska 3 armies", "build 3 armies in Alaska"),
        ("buy 2 tanks in Alaska", "build 2 tanks in Alaska"),
        ("sell oil 3", "sell 3 oil"),
        ("sell 3 oil at 400", "sell 3 oil min 400"),
        ("I want to sell 2 grain", "sell 2 grain"),
        ("sell all oil", "sell up to 99 oil"),
        ("take a loan of 2000", "borrow 2000"),
        ("invade Western Canada from Alaska", "attack Western Canada from Alaska"),
        ("Alaska attack Western Canada", "attack Western Canada from Alaska"),
        ("move 2 armies Russia to Kola", "move 2 armies from Russia to Kola"),
        ("tell ussr let us talk", "press to ussr: let us talk"),
        ("nuke Kola with 1 nuke", "launch 1 nuke at Kola"),
        ("spy ussr cash", "spy on ussr for cash"),
        ("sell at most 3 oil for at least $400M each", "sell up to 3 oil min 400"),
        ("buy 2 grain for no more than 400", "buy 2 grain max 400"),
        ("if cash > 2000: recruit a tank at Alaska", "if cash > 2000: build 1 tank in Alaska"),
        ("trade 500 for 2 oil with ussr", "trade with ussr give 500 get 2 oil"),
        ("tell ussr and china: we strike", "press to ussr, china: we strike"),
        ("tell everybody: We are #1", "press to all: We are #1"),
        ("place a tank at Alaska", "place tank in Alaska"),
        ("unload Alaska", "unload in Alaska"),
        ("please wait", "wait"),
    ],
)
def test_a_refused_line_is_offered_back_in_a_form_that_reads(typed, meant):
    assert error_in(typed).endswith(f"Try: {meant}")
    assert not read_packet(meant, VOCABULARY, 2).errors


@pytest.mark.parametrize(
    ("typed", "form"),
    [
        ("build 3 armies", "build 3 armies in AREA"),
        ("attack Kola", "attack Kola from AREA"),
        ("sell oil", "sell N oil"),
        ("attack Kola times 3", "attack Kola from AREA times 3"),
        ("dogfight Kola", "dogfight Kola from AREA"),
    ],
)
def test_what_the_line_leaves_open_is_not_guessed(typed, form):
    assert error_in(typed).endswith(f"Try: {form}")


@pytest.mark.parametrize("typed", ["build 3 armies in Alaksa", "write key tulip-harbor-lantern"])
def test_no_form_is_offered_that_guesses_a_name_or_repeats_a_key(typed):
    assert "Try:" not in error_in(typed)


@pytest.mark.parametrize(
    "typed",
    [
        "press to everyone except ussr: we strike Kola",
        "press to ussr and all: we strike Kola",
        "tell ussr, china I distrust",
        "tell everyone I trust we strike Kola",
        "tell ussr nothing",
        "tell ussr, I mean china: we strike Kola",
        "don't sell 3 oil",
        "sell all but 2 oil",
        "sell at least 3 oil",
        "sell 3 oil max 400",
        "sell 3 oil for 1500",
        "sell 2 oil to ussr",
        "sell 2 oil or 3 grain",
        "sell 2 oil and 3 grain min 400",
        "buy 2 grain at least 400",
        "idle all oil",
        "attack Kola from Scandinavia without tanks",
        "attack Kola Russia",
        "attack Kola reinforce 2 armies from Iberia",
        "launch 1 nuke from Alaska",
        "move 2 armies to Kola, Russia",
        "build 3 armies in not Western Canada",
        "if rich: recruit 3 armies in Alaska",
        "trade ussr 2 oil for my 3 grain",
        "trade with ussr give 2 oil 500",
        "loan ussr 2000",
        "vote against detente",
        "unvote detente",
        "load in Alaska",
        "standing no counterattack",
    ],
)
def test_nothing_is_offered_that_could_mean_something_else(typed):
    message = error_in(typed)
    assert "Try:" not in message
    assert "Did you mean" not in message


def test_a_terminals_colour_code_is_named_as_the_fault():
    assert "control character" in error_in("\x1b[32msell 3 oil")


def test_lots_that_one_line_cannot_hold_get_a_line_each():
    meant = "if cash < 500: sell 2 oil and, on a line of its own, if cash < 500: sell 3 grain"
    assert error_in("if cash < 500: sell 2 oil and 3 grain").endswith(meant)


MEANINGS = [
    *("not", "no", "never", "don't", "except", "but", "unless", "only", "without", "if", "or"),
    *("instead", "half", "later", "maybe", "17", "Siberia", "south-america"),
]
LOOSE = [
    *("tell ussr: hello", "sell oil 3 at 400", "take a loan of 2000", "nuke Kola with 2 nukes"),
    *("Alaska attack Japan", "offer 2 oil to ussr for 500", "I want to buy 2 grain please"),
]


def test_a_word_put_anywhere_in_a_line_is_kept_or_else_nothing_is_offered():
    lines = [*EXAMPLES, *(verb.example for verb in VERBS.values()), *LOOSE * 15]
    offers = 0
    for random in map(Random, range(800)):
        words, added = random.choice(lines).split(), random.choice(MEANINGS)
        if random.random() < 0.5 and words[1:]:
            del words[random.randrange(1, len(words))]
        words.insert(random.randint(0, len(words)), added)
        typed = " ".join(words)
        if read_packet(typed, FULL.without_hints, 2).errors and (meant := correction(typed, FULL)):
            offers += 1
            numbers = {word for word in split_words(typed) if word.isdigit()}
            assert {*split_words(added), *numbers} <= set(split_words(meant)), typed
    assert offers > 10


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("idle no oil", "idle Northern Canada oil"),
        ("standing champion me", "standing champion Mediterranean Sea"),
    ],
)
def test_a_plain_word_is_short_for_a_name_only_in_a_stored_packet(typed, read):
    assert [line.text for line in read_packet(typed, VOCABULARY, 2, stored=True).lines] == [read]
    assert "is not taken as short for a name" in error_in(typed)
