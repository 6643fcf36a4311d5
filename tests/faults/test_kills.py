"""A writer may die at any moment: what it acknowledged is there, and nothing is half there."""

import time
from collections import Counter
from itertools import count
from random import Random

import pytest

from ledger import Ledger, LedgerError
from tests.faults.script import PLAYERS, Step, assert_audited, contents, stored
from tests.faults.sizes import size


def write_for_ever(pipe, database, first):
    with Ledger.open(database) as ledger:
        for number in count(first):
            pipe.send(Step(number).call(ledger))


def test_writers_are_killed_at_random_moments(database, start, twin):
    random, found = Random(7), Counter()
    Ledger.open(database).close()
    due = 0
    for _ in range(size(6, 200)):
        # Each writer starts by sending again what its forerunner never acknowledged.
        writer = start(write_for_ever, database, due)
        answers = [writer.receive() for _ in range(random.randint(1, 2))]
        time.sleep(random.uniform(0, 2 * twin[due + len(answers)].seconds))
        answers += writer.kill()
        assert answers == [twin[due + n].answer for n in range(len(answers))]
        due += len(answers)
        left = stored(database)
        assert left in (twin[due].before, twin[due].stored, twin[due].after)
        found[Step(due).command, "absent" if left == twin[due].before else "whole"] += 1
    with Ledger.open(database) as ledger:
        assert Step(due).call(ledger) == twin[due].answer
        assert contents(ledger) == twin[due].after
    assert_audited(database)
    print(f"\n{due} commands acknowledged. Those cut short: {dict(sorted(found.items()))}")


def write_and_stall(pipe, database, number, committed):
    with Ledger.open(database) as ledger:
        with ledger.store.writing():
            Step(number).call(ledger)
            if not committed:
                pipe.send("stalled")
                pipe.recv()
        pipe.send("stalled")
        pipe.recv()


def test_a_retry_acts_once_on_either_side_of_the_commit(database, start, twin):
    """Chance seldom hits these two moments."""
    with Ledger.open(database) as ledger:
        for number in range(3):
            for committed, left in ((False, twin[number].before), (True, twin[number].stored)):
                writer = start(write_and_stall, database, number, committed)
                assert writer.receive() == "stalled"
                writer.kill()
                assert contents(ledger) == left
            assert Step(number).call(ledger) == twin[number].answer
            assert contents(ledger) == twin[number].after
    assert_audited(database)


def test_a_request_id_stands_for_one_command(database):
    long_id = Random(1).randbytes(3000).hex()
    with Ledger.open(database) as ledger:
        ledger.create_game("g", PLAYERS | {"ussr": ""}, seed=1, rules="printed")
        assert ledger.file_orders("g", "borrow 1000", power="usa", request_id=long_id).filed
        before = contents(ledger)
        for power, packet in (("usa", "pass"), ("ussr", "borrow 1000"), (None, "borrow 1000")):
            with pytest.raises(LedgerError, match="belongs to another command"):
                ledger.file_orders("g", packet, power=power, request_id=long_id)
        with pytest.raises(LedgerError, match="belongs to another command"):
            ledger.advance("g", force=True, request_id=long_id)
        for unprintable in ("\0", "\udcff"):
            with pytest.raises(LedgerError, match="not printable"):
                ledger.advance("g", force=True, request_id=unprintable)
        assert contents(ledger) == before
