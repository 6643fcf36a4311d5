"""Each correction of the rules, with a case that shows the rule now and the rule before it."""

import tomllib

import pytest

from ledger.engine import cases
from ledger.orders.forms import DECISIONS
from ledger.rules import REVISION
from ledger.rules.revisions import Correction, question_options
from tests.games import Game
from tests.support import ROOT

# A file of tests/cases, which gives the rule now, and the keys that replace its own to give the
# outcome before.
CASES = [
    (
        Correction.SALVO_ORDERS_BY_AREA,
        "intercept-by-area",
        'dice = {}\nexpect.clouds = { Kola = "nuke", Russia = "nuke" }',
    ),
    (
        Correction.SALVO_ORDERS_BY_AREA,
        "strategic/retaliation-for-a-later-target",
        'expect = { clouds.Alaska = "", powers.ussr.nukes = 2 }',
    ),
    (
        Correction.SALVO_ORDERS_BY_AREA,
        "neutron/replies-for-a-blast-alone",
        'expect = { clouds.Alaska = "", powers.ussr.nukes = 1 }',
    ),
    (
        Correction.CHAMPION_HOLDS_FIRE,
        "strategic/a-champion-holds-fire-over-one-area",
        'dice.europe = [3, 3]\nexpect.clouds = { Kola = "", Russia = "" }',
    ),
    (
        Correction.SPACEPORT_BEFORE_RESEARCH,
        "spaceport-then-l-star",
        # The research comes first, and lapses for want of a spaceport.
        "expect = { failed.usa = [2], powers.usa.cash = 6800, forces.Alaska.usa.spaceports = 1 }",
    ),
    (
        Correction.LOADED_FLYERS_EXPOSED,
        "apc-fires-on-loaded-flyer",
        'dice = {}\nexpect = { failed.usa = [1], forces."Western Canada".ussr.helicopters = 1 }',
    ),
    (
        Correction.LOADED_FLYER_COUNTS_ONE,
        "revolt-loaded-helicopter",
        'expect.forces."Western Canada" = { usa.helicopters = 1, warlord.helicopters = 0 }',
    ),
    (
        Correction.DISABLED_STAYS_DISABLED,
        "disabled-stays-disabled",
        "expect = { forces.Kola.usa.apcs = 1, disabled.Kola.usa.apcs = 0 }",
    ),
    (
        Correction.CROSSING_BOMBED_AREAS,
        "bombed-land-crossing",
        "expect = { failed.europe = [2], forces.Romania.europe.armies = 0 }",
    ),
    (
        Correction.NEUTRAL_AIMS_WITHIN_REACH,
        "warlord-apc-target",
        "expect.forces.Pakistan.usa = { armies = 0, apcs = 1, helicopters = 1 }",
    ),
    (
        Correction.NEUTRAL_LIMIT_COUNTS_DISABLED,
        "warlord-limit-counts-disabled",
        "expect.forces = { Alaska.usa.helicopters = 0, India.warlord.helicopters = 5 }",
    ),
    (
        Correction.OFFICERS_FALL_WITH_POWER,
        "unconventional/officers-leave-with-their-power",
        'expect.powers.ussr = { status = "out", officers.Orlov.status = "active" }',
    ),
    (
        Correction.NO_RETURN_TO_FALLEN_POWER,
        "unconventional/no-prisoner-returns-to-a-fallen-power",
        'expect.powers.china.officers.Zhao.status = "active"',
    ),
    (
        Correction.REMOVALS_ARE_CHOSEN,
        "neutron/removals-differ-by-target",
        'expect.stranded."Western USA".usa = { armies = 0, silos = 2 }',
    ),
    (
        Correction.SAMS_ARE_CHOSEN,
        "vehicles/sams-may-hold-back",
        # Each raid draws a roll before it and one after it.
        "dice = { usa = [4, 4], ussr = [1, 1, 1, 6] }\nexpect.forces.Scandinavia.usa.planes = 0",
    ),
    (
        Correction.DUEL_DRAWS_FIRST_STRIKE,
        "sheets-duel-draws-first-strike",
        "dice = { usa = [6], referee = [1] }\nexpect.neutrals.India = { l_stars = 0, nukes = 1 }",
    ),
    (
        Correction.LANDING_OFFICERS_DIE_APART,
        "sheets-landing-troops-lost",
        'expect.powers.usa.officers.Kellaway.status = "active"',
    ),
    (
        Correction.LANDING_OFFICERS_DIE_APART,
        "unconventional/the-admiral-sinks-while-the-general-lands",
        'expect.powers.usa.officers.Merritt.status = "active"',
    ),
    (
        Correction.RANSOM_IN_LAST_STAGE,
        "sheets-ransom-in-last-stage",
        "expect = { failed = { usa = [3], china = [1] }, powers.china.cash = 7000 }",
    ),
    (
        Correction.DISBANDED_IS_UNPAID,
        "sheets-unpaid-forfeits-card",
        "expect.powers.usa.hand_size = 1",
    ),
    (
        Correction.TRADES_ARE_OFFERS,
        "deals/the-oldest-offer-is-matched",
        "expect = { powers.usa.oil = 5, failed.usa = [1] }",
    ),
]
QUESTIONS = [
    (Correction.WIDER_QUESTION_OPTIONS, "intercept", ("MISSILE first", "none")),
    (Correction.WIDER_QUESTION_OPTIONS, "space defense", ("yes", "no")),
    (
        Correction.WIDER_QUESTION_OPTIONS,
        "first strike",
        ("none", "N [at AREA, ...] [remove KIND first]"),
    ),
]


@pytest.fixture
def problems(monkeypatch):
    """What a case gets wrong when it is played under a revision."""
    play_stages = cases.play_stages

    def play(case, revision):
        def play_under_revision(table, *stages, **options):
            table.state.public.revision = revision
            play_stages(table, *stages, **options)

        monkeypatch.setattr(cases, "play_stages", play_under_revision)
        return cases.try_case(case).problems

    return play


@pytest.mark.parametrize(("correction", "name", "older"), CASES, ids=[case[1] for case in CASES])
def test_a_case_comes_out_as_its_revision_says(correction, name, older, problems, monkeypatch):
    now = tomllib.loads((ROOT / "tests" / "cases" / f"{name}.toml").read_text(encoding="utf-8"))
    before = now | tomllib.loads(older)
    assert problems(now, correction.revision) == []
    assert problems(before, correction.revision - 1) == []
    assert problems(before, correction.revision) != []
    # It is this correction, and no other of its revision, that makes the difference.
    monkeypatch.setattr(Correction, "applies", lambda self, _: self is not correction)
    assert problems(now, correction.revision) != []


@pytest.mark.parametrize(("correction", "kind", "before"), QUESTIONS)
def test_a_question_lists_the_values_of_its_revision(correction, kind, before):
    state = Game(players=("usa", "ussr")).state
    state.public.revision = correction.revision - 1
    assert question_options(state, kind) == before
    state.public.revision = correction.revision
    assert question_options(state, kind) == DECISIONS[kind] != before


def test_every_correction_has_a_case():
    assert {case[0] for case in (*CASES, *QUESTIONS)} == set(Correction)
    assert {correction.revision for correction in Correction} == set(range(2, REVISION + 1))
