"""The layout of the world, from outlines that examples/make_outlines.py took from Natural Earth.

The atlas holds geography alone. Links, ports and barriers come from comparing it with the board,
so the map stays true when a game master changes who neighbours whom.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, product
from math import dist
from pathlib import Path

import msgspec
from msgspec import Struct

from projections.maps.layout import Layout, Pair, Place, Point
from projections.maps.scene import Area
from projections.maps.svg import polyline

ATLAS_FILE = Path(__file__).with_name("world.json")
_INLAND = 16


class Border(Struct, frozen=True, array_like=True):
    """The line that two territories, or two seas, share. A `slight` one is too short to notice."""

    one: str
    other: str
    line: str
    slight: bool


class Coast(Struct, frozen=True, array_like=True):
    """Where the port goes, if the board has one between a territory and a sea that touch."""

    one: str
    other: str
    port: Point


class Atlas(Struct, frozen=True):
    credit: str
    width: int
    height: int
    land: list[str]
    places: dict[str, Place]
    borders: list[Border]
    coasts: list[Coast]
    scenery: str


@cache
def _atlas() -> Atlas:
    return msgspec.json.decode(ATLAS_FILE.read_bytes(), type=Atlas)


def is_world(areas: Sequence[Area]) -> bool:
    """Whether these are most of the world's areas, and no others."""
    atlas = _atlas()
    return len(areas) > len(atlas.places) / 2 and all(
        area.name in atlas.places and (area.terrain == "land") == (area.name in atlas.land)
        for area in areas
    )


def world_layout(areas: Sequence[Area], neighbours: Sequence[Pair]) -> Layout:
    atlas = _atlas()
    places = {area.name: atlas.places[area.name] for area in areas}
    borders = {(each.one, each.other): each.line for each in atlas.borders}
    coasts = {(each.one, each.other): each.port for each in atlas.coasts}
    ports = {ends: coasts[ends] for ends in neighbours if ends in coasts}
    evident = {(each.one, each.other) for each in atlas.borders if not each.slight} | coasts.keys()
    links = {}
    for ends in neighbours:
        if ends not in evident:
            first, second = sorted(ends, key=lambda name: name not in atlas.land)
            start, end = _crossing(places[first], places[second])
            links[ends] = polyline([start, end])
            if first in atlas.land and second not in atlas.land:
                ports[ends] = start
    unused = [atlas.places[name].outline for name in atlas.land if name not in places]
    return Layout(
        width=atlas.width,
        height=atlas.height,
        places=places,
        ports=ports,
        links=links,
        barriers={
            ends: line
            for ends, line in borders.items()
            if ends not in neighbours and set(ends) <= places.keys()
        },
        sea_borders="".join(each.line for each in atlas.borders if each.one not in atlas.land),
        scenery=atlas.scenery + "".join(unused),
        wraps=True,
    )


def _crossing(one: Place, other: Place) -> tuple[Point, Point]:
    """A short way between two areas, that starts and ends a little within them."""
    here, there = one.label.centre, other.label.centre
    start, end = min(
        product(_corners(one.outline), _corners(other.outline)),
        key=lambda way: 1.5 * dist(*way) + dist(here, way[0]) + dist(way[1], there),
    )
    return _towards(start, here), _towards(end, there)


def _towards(start: Point, goal: Point) -> Point:
    share = _INLAND / max(dist(start, goal), _INLAND)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def _corners(outline: str) -> list[Point]:
    """An even sample of the corners of an outline, whose rings are a point and steps from it."""
    corners: list[Point] = []
    for ring in outline.split("M"):
        figures = [int(figure) for figure in re.findall(r"-?\d+", ring)]
        corners += zip(accumulate(figures[::2]), accumulate(figures[1::2]), strict=True)
    return corners[:: 1 + len(corners) // 100]
