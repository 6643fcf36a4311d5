"""Stored bytes never change, so neither may the shapes that read them."""

import json
from typing import Annotated, Literal

import pytest
from msgspec import Meta, defstruct

from ledger.store.codec import UPCASTERS
from tests.compatibility.release import recorded
from tests.compatibility.shapes import event_breaks, shape_of, snapshot_breaks, todays_shapes


@pytest.fixture
def released(release):
    return json.loads(recorded(release, "shapes.json"))


def test_every_released_event_is_still_read_as_it_was_written(released):
    advice = "Give the event a new tag, and the old tag an entry in codec.UPCASTERS."
    assert list(event_breaks(released, todays_shapes(), UPCASTERS)) == [], advice


def test_no_released_snapshot_is_read_as_another_shape(released):
    assert list(snapshot_breaks(released, todays_shapes())) == [], "Raise mapper.SNAPSHOT_SHAPE."


SIDE = ("side", Literal["attack", "defense"])
COUNT = ("count", Annotated[int, Meta(le=10)], 1)


def shapes(*fields, tag="Fought", **options):
    """One event, with a struct of these fields deep inside it."""
    inner = defstruct("Inner", fields, **options)
    event = defstruct(tag, [("sides", dict[str, tuple[inner | None, ...]])], tag=True)
    return {"events": {tag: shape_of(event)}, "snapshots": {"State/1": shape_of(event)}}


@pytest.mark.parametrize(
    ("today", "complaint"),
    [
        (shapes(SIDE), "count is gone"),
        (shapes(SIDE, COUNT, rename={"count": "number"}), "count is gone"),
        (shapes(SIDE, ("area", str), COUNT), "area is new, and has no default"),
        (shapes(SIDE, ("count", str, 1)), "from Int to Str"),
        (shapes(SIDE, (*COUNT[:2], 2)), "changed its default"),
        (shapes(SIDE, COUNT[:2]), "changed its default"),
        (shapes(SIDE, ("count", Annotated[int, Meta(le=9)], 1)), "changed its le"),
        (shapes(("side", Literal["attack"]), COUNT), "changed its values"),
        (shapes(SIDE, COUNT, array_like=True), "changed its order"),
        (shapes(SIDE, COUNT, tag="Fought2"), "has no upcaster"),
    ],
)
def test_a_breaking_change_is_caught(today, complaint):
    [found] = event_breaks(shapes(SIDE, COUNT), today, {})
    assert complaint in found


def test_safe_changes_are_allowed():
    released = shapes(SIDE, COUNT)
    grown = shapes(("side", Literal["attack", "defense", "both"]), ("count", int, 1), ("x", int, 0))
    grown["events"] |= shapes(SIDE, tag="Fled")["events"]
    assert not list(event_breaks(released, grown, {}))
    assert not list(event_breaks(released, shapes(SIDE, tag="Fought2"), {"Fought": dict}))


def test_a_default_deep_in_the_real_ruleset_is_watched():
    today = todays_shapes()
    rules = today["events"]["GameCreated"]["fields"]["rules"]["type"]
    rules["fields"]["units"]["type"]["value_type"]["fields"]["kill"]["default"] += 1
    [found] = event_breaks(todays_shapes(), today, {})
    assert found.startswith("GameCreated.rules.units[value_type].kill changed its default")


def test_any_change_to_the_state_needs_a_new_snapshot_shape():
    released, today = shapes(SIDE), shapes(SIDE, COUNT)
    assert list(snapshot_breaks(released, today)) == ["State has changed, but is still State/1"]
    today["snapshots"]["State/2"] = today["snapshots"].pop("State/1")
    assert not list(snapshot_breaks(released, today))
