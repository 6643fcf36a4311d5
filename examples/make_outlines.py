"""Derive projections/maps/world.json from Natural Earth and outlines.toml.

Made with Natural Earth (naturalearthdata.com, public domain), as packed by npm's world-atlas:

    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    pip install shapely
    python examples/make_outlines.py package/countries-110m.json
"""

import json
import sys
import tomllib
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import shapely
from shapely import Geometry, Polygon, box, get_parts, union_all

from projections.maps.layout import HOME_MARK, LABEL_SIZE, LINE_HEIGHT, PORT_RADIUS, Box, Place
from projections.maps.svg import text_width
from projections.maps.world import ATLAS_FILE, Atlas, Border, Coast

Shapes = dict[str, Geometry]

CREDIT = "Made with Natural Earth (public domain), by examples/make_outlines.py."
WIDTH, HEIGHT = 2240, 1210
FRAME = box(0, 0, WIDTH, HEIGHT)
# The relative size of a degree, by longitude and by latitude: empty ocean and ice shrink.
EASTWARD = {-180: 0.6, -135: 0.7, -120: 1.05, -70: 1.05, -40: 0.85, -20: 0.85, 0: 0.95, 80: 0.85,
            100: 1.05, 140: 1.05, 160: 0.7, 200: 0.5}  # fmt: skip
NORTHWARD = {-60: 0.85, -20: 0.9, 10: 0.95, 35: 1.15, 55: 1.3, 68: 1.25, 85: 0.9}
# Lenses enlarge the crowded parts: longitude, latitude, radius in degrees, and strength.
LENSES = [(14, 48, 20, 1.1), (38, 34, 15, 0.8), (105, 14, 14, 0.5), (135, 38, 12, 0.25)]
TRAYS = {
    "land": [(132, 64), (112, 62), (100, 42), (86, 42)],
    "light": [(112, 62), (100, 42), (86, 42)],
    "dark": [(190, 128), (150, 106), (124, 86)],
}


def countries(source: Path) -> Shapes:
    """Decode TopoJSON, moving what lies west of the Bering Strait to the far east."""
    topology = json.loads(source.read_text(encoding="utf-8"))
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def polygon(indices: list[int], name: str) -> Geometry:
        ring = np.concatenate([arcs[i] if i >= 0 else arcs[~i][::-1] for i in indices])
        if name == "Russia":
            ring[:, 0] %= 360
        return Polygon(ring).buffer(0)

    shapes = {}
    for country in topology["objects"]["countries"]["geometries"]:
        name = country["properties"]["name"]
        parts = [country["arcs"]] if country["type"] == "Polygon" else country["arcs"]
        shapes[name] = union_all([polygon(rings[0], name) for rings in parts])
    return shapes


def region(figures: list[float]) -> Geometry:
    return box(*figures) if len(figures) == 4 else Polygon(np.reshape(figures, (-1, 2)))


def stretch(degrees: np.ndarray, sizes: dict[int, float]) -> np.ndarray:
    steps = np.arange(-300, 300, 0.25)
    distances = np.cumsum(np.interp(steps, [*sizes], [*sizes.values()])) / 4
    return np.asarray(np.interp(degrees, steps, distances))


def warp(points: np.ndarray) -> np.ndarray:
    centres = [lens[:2] for lens in LENSES]
    east, north = np.vstack([centres, points]).T
    plane = np.column_stack([stretch(east, EASTWARD), stretch(north, NORTHWARD)])
    for index, (_, _, radius, strength) in enumerate(LENSES):
        away = plane - plane[index]
        plane = plane + away * strength / (1 + (away**2).sum(axis=1, keepdims=True) / radius**2)
    return plane[len(LENSES) :]


def project(shape: Geometry) -> Geometry:
    (west, _), (east, _), (_, north), (_, south) = warp(
        np.array([(-172, 60), (194, 60), (-30, 84), (-68, -60)])
    )
    scale = (WIDTH / (east - west), HEIGHT / (south - north))
    drawn = shapely.transform(shape.segmentize(2), lambda at: (warp(at) - (west, north)) * scale)
    return drawn.buffer(0) & FRAME


def without_specks(shape: Geometry, least: float) -> Geometry:
    return union_all([part for part in get_parts(shape) if part.area > least])


def territories(world: Shapes, plan: dict[str, Any]) -> Shapes:
    members = {**plan["territories"], "scenery": plan["scenery"]}
    land = {name: union_all([world[each] for each in names]) for name, names in members.items()}
    for cut, figures in plan["cuts"].items():
        taker, giver = cut.split(" < ")
        land[taker] = land.get(taker, Polygon()) | (land[giver] & region(figures))
        land[giver] -= region(figures)
    lines = [shapely.LineString(np.reshape(line, (-1, 2))) for line in plan["channels"]]
    water = union_all([union_all(lines).buffer(0.28), *map(region, plan["sunk"])])
    closed = {name: shape.buffer(0.01, join_style="mitre") for name, shape in land.items()}
    return {name: without_specks(project(shape - water), 30) for name, shape in closed.items()}


def seas(plan: dict[str, Any], land: Geometry) -> Shapes:
    light = {name: project(region(figures)) for name, figures in plan["light"].items()}
    shelf = union_all([land, *light.values()]).buffer(-55).buffer(55.5, quad_segs=12)
    shelf |= land.buffer(14) & union_all([*light.values()])
    drawn = {name: shape & shelf for name, shape in light.items()}
    drawn |= {name: project(region(figures)) for name, figures in plan["dark"].items()}
    for name, (south, north) in plan["pacific"].items():
        american = box(-230, south, -100 if south > 0 else -67, north)
        drawn[name] = project(american | box(111, south, 250, north))
    taken = land
    for name, shape in drawn.items():
        drawn[name] = without_specks(shape - taken, 10 if name in light else 2500)
        taken |= shape
    return drawn


def wordings(name: str) -> list[tuple[str, ...]]:
    """The name on one line, and on the two most even lines."""
    words = name.split()
    splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
    return [(name,), *sorted(splits, key=lambda lines: max(map(len, lines)))[:1]]


def best_spot(
    shape: Geometry, width: float, height: float, taken: Geometry
) -> tuple[float, int, int]:
    """The share of a free box that lies in the shape, and its corner, for the best such box."""
    main = max(get_parts(shape), key=lambda part: part.area)
    left, top, right, bottom = main.bounds
    step = max(3, int(main.area**0.5 / 22))
    xs, ys = (axis.ravel() for axis in np.mgrid[left:right:step, top:bottom:step])
    inside = shapely.contains_xy(main.buffer(12), xs, ys)
    xs, ys = (xs[inside] - width / 2).round(), (ys[inside] - height / 2).round()
    boxes = box(xs, ys, xs + width, ys + height)
    free = ~shapely.intersects(taken, boxes) & shapely.contains(FRAME.buffer(-6), boxes)
    if not free.any():
        return 0, 0, 0
    xs, ys, boxes = xs[free], ys[free], boxes[free]
    # The name and the first row of pieces matter most, since the lower rows are often empty.
    heads = box(xs - 4, ys - 6, xs + width + 4, ys + min(height, 50))
    plain = main.simplify(1.5)
    inside = [
        shapely.area(shapely.intersection(b, plain)) / shapely.area(b) for b in (boxes, heads)
    ]
    share = (inside[0] + inside[1]) / 2
    best = np.argmax(share - shapely.distance(shapely.centroid(heads), main.centroid) / 1500)
    return share[best], int(xs[best]), int(ys[best])


def room(
    name: str, terrain: str, shape: Geometry, taken: Geometry
) -> tuple[tuple[str, ...], Box, Box]:
    """The lines of the name, its box, and beneath that the largest tray that suits the area."""
    options = []
    for rank, (width, height) in enumerate(TRAYS[terrain]):
        for lines in wordings(name):
            marked = [HOME_MARK * (terrain == "land") + lines[0], *lines[1:]]
            wide = 2 + int(max(text_width(line, LABEL_SIZE) for line in marked))
            tall, full = LINE_HEIGHT * len(lines) + 3, max(wide, width)
            share, x, y = best_spot(shape, full, tall + height, taken)
            label = Box(x + (full - wide) / 2, y, wide, tall)
            score = share - 0.025 * rank - 0.01 * len(lines)
            options.append((score, lines, label, Box(x, y + tall, full, height)))
    return max(options, key=lambda option: option[0])[1:]


def footprint(*boxes: Box) -> Geometry:
    return union_all([box(b.x, b.y, b.x + b.width, b.y + b.height) for b in boxes])


def path(shape: Geometry) -> str:
    """Path data in whole units, each point relative to the last."""
    data = ""
    for line in get_parts(shape.boundary if shape.area else shape):
        points = np.round(line.simplify(0.7).coords).astype(int)
        steps = " ".join(f"{x} {y}" for x, y in (b - a for a, b in pairwise(points)) if x or y)
        if steps:
            data += f"M{points[0][0]} {points[0][1]}l{steps}{'z' * line.is_closed}"
    return data.replace(" -", "-")


def places(shapes: Shapes, terrain: dict[str, str], cut_in_two: list[str]) -> dict[str, Place]:
    found, taken = {}, Polygon()
    for name in sorted(shapes, key=lambda name: shapes[name].area):
        shape, echo = shapes[name], None
        if name in cut_in_two:
            west, east = shape & box(0, 0, WIDTH / 2, HEIGHT), shape - box(0, 0, WIDTH / 2, HEIGHT)
            other, shape = sorted([west, east], key=lambda half: half.area)
        lines, label, tray = room(name, terrain[name], shape, taken)
        if name in cut_in_two:
            _, x, y = best_spot(other, label.width, label.height, taken)
            echo = Box(x, y, label.width, label.height)
        taken |= footprint(label, tray).buffer(4, join_style="mitre")
        found[name] = Place(path(shapes[name]), lines, label, tray, echo)
    return dict(sorted(found.items()))


def shared_edge(one: Geometry, other: Geometry) -> Geometry:
    return (
        shapely.line_merge(one.boundary & other.buffer(0.4)) if one.distance(other) < 0.4 else None
    )


def coasts(edges: dict[tuple[str, str], Geometry], shapes: Shapes, taken: Geometry) -> list[Coast]:
    """A spot for each coast's port: clear of names and other areas, and then near its middle."""
    found = []
    for (one, other), edge in sorted(edges.items(), key=lambda item: item[1].length):
        middle = max(get_parts(edge), key=lambda part: part.length).interpolate(
            0.5, normalized=True
        )
        spots = shapely.points(shapely.get_coordinates(edge.segmentize(2)).round())
        spots = spots[shapely.distance(spots, taken) > PORT_RADIUS + 1]
        if len(spots):
            others = [shapes[name] for name in shapes if name not in (one, other)]
            clear = np.min([shapely.distance(spots, each) for each in others], axis=0)
            spot = spots[np.argmax(np.minimum(clear, 18) * 20 - shapely.distance(spots, middle))]
            taken |= spot.buffer(PORT_RADIUS + 1)
            found.append(Coast(one, other, (int(spot.x), int(spot.y))))
    return found


def main(source: Path) -> None:
    plan = tomllib.loads(Path(__file__).with_name("outlines.toml").read_text(encoding="utf-8"))
    land = territories(countries(source), plan)
    water = seas(plan, union_all([*land.values()]))
    scenery = land.pop("scenery")
    shapes = land | water
    terrain = dict.fromkeys(water, "dark") | dict.fromkeys(plan["light"], "light")
    terrain |= dict.fromkeys(land, "land")
    placed = places(shapes, terrain, [*plan["pacific"]])
    borders, shores = [], {}
    for one, other in combinations(sorted(shapes), 2):
        edge = shared_edge(shapes[one], shapes[other])
        if edge is None or edge.length < 4:
            continue
        if (one in land) == (other in land):
            borders.append(Border(one, other, path(edge), slight=bool(edge.length < 16)))
        elif "light" in (terrain[one], terrain[other]):
            shores[one, other] = edge
    ports = coasts(shores, shapes, union_all([footprint(p.label, p.tray) for p in placed.values()]))
    atlas = Atlas(CREDIT, WIDTH, HEIGHT, sorted(land), placed, borders, ports, path(scenery))
    ATLAS_FILE.write_bytes(msgspec.json.encode(atlas).replace(b'},"', b'},\n"') + b"\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
