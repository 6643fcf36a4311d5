"""The outlines agree with the board, and nothing on a crowded map collides."""

import re
from functools import cache
from io import BytesIO
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
import resvg_py
from msgspec.structs import replace
from PIL import Image, ImageDraw

from ledger.game.rulebook import load_rules
from projections.maps import Area, Painter, Scene, render_svg
from projections.maps.layout import PORT_RADIUS, Box
from projections.maps.svg import font_file
from projections.maps.world import _atlas
from tests.projections.maps.scenes import WORLD, crowded, islands

TERRAIN = {area.name: area.terrain for area in WORLD}
LINKS = {tuple(sorted((area.name, other))) for area in WORLD for other in area.neighbours}
RENAMED = tuple(
    Area(f"New {area.name}", area.terrain, area.home, tuple(f"New {n}" for n in area.neighbours))
    for area in WORLD
)
BOARDS = pytest.mark.parametrize(
    "areas", [WORLD, RENAMED, islands().areas], ids=["world", "large diagram", "small diagram"]
)


def layout_of(areas):
    return Painter(Scene(areas=areas)).layout


@cache
def crowded_svg(areas):
    return render_svg(crowded(areas))


def rasterised(svg, layout):
    root = ElementTree.fromstring(svg)
    root.set("viewBox", f"0 0 {layout.width} {layout.height}")
    png = resvg_py.svg_to_bytes(
        svg_string=ElementTree.tostring(root, encoding="unicode"),
        skip_system_fonts=True,
        font_files=[str(font_file(bold=bold)) for bold in (False, True)],
    )
    return Image.open(BytesIO(png)).convert("RGBA")


def only(svg, wanted):
    """The document with nothing left to see but the elements that the XPath finds."""
    root = ElementTree.fromstring(svg)
    kept = {*root.findall(wanted), *root.findall(".//{*}defs")}

    def prune(element):
        if element not in kept:
            element[:] = filter(prune, element)
        return element in kept or len(element)

    prune(root)
    return ElementTree.tostring(root, encoding="unicode")


def corners(box, margin=0):
    return box.x - margin, box.y - margin, box.x + box.width + margin, box.y + box.height + margin


def overlap(one, other):
    a, b = corners(one), corners(other)
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def relinked(add=(), cut=()):
    links = (LINKS | set(add)) - set(cut)
    return tuple(
        replace(area, neighbours=tuple(b for a, b in links if a == area.name)) for area in WORLD
    )


@pytest.fixture(scope="module")
def area_at():
    """Which area is painted at a point of the world, found by giving each a colour of its own."""
    layout = layout_of(WORLD)
    shapes = "".join(
        f'<path d="{place.outline}" fill="rgb({number},0,255)" fill-rule="evenodd"/>'
        for number, place in enumerate(layout.places.values())
    )
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" shape-rendering="crispEdges">{shapes}</svg>'
    pixels, names = rasterised(svg, layout).load(), list(layout.places)

    def find(x, y):
        number, _, _, alpha = pixels[round(x), round(y)]
        return names[number] if alpha else None

    return find


def test_all_52_territories_and_39_seas_are_drawn_and_named():
    root = ElementTree.fromstring(render_svg(Scene(areas=WORLD)))
    drawn = [TERRAIN[each.get("data-area")] for each in root.findall(".//*[@data-area]")]
    assert [drawn.count(terrain) for terrain in ("land", "light", "dark")] == [52, 31, 8]
    for name in TERRAIN:
        lines = root.find(f'.//*[@data-label="{name}"]')
        assert " ".join("".join(line.itertext()) for line in lines).startswith(name)


def test_each_name_and_first_stack_lie_on_their_area(area_at):
    for name, place in layout_of(WORLD).places.items():
        x = place.label.centre[0]
        around = {area_at(x + dx, place.tray.y + dy) for dx in (-10, 0, 10) for dy in (-8, 0, 8)}
        assert name in around


def test_every_port_of_the_board_is_on_the_coast_between_its_territory_and_its_sea(area_at):
    ports = layout_of(WORLD).ports
    assert set(ports) == {
        (a, b) for a, b in LINKS if (TERRAIN[a] == "land") != (TERRAIN[b] == "land")
    }
    for ends, (x, y) in ports.items():
        assert set(ends) <= {area_at(x + dx, y + dy) for dx in range(-4, 5) for dy in range(-4, 5)}


def test_geography_shows_every_link_but_those_that_are_drawn(area_at):
    layout = layout_of(WORLD)
    touching = set(layout.ports)
    rows = [[area_at(x, y) for x in range(0, layout.width, 3)] for y in range(0, layout.height, 3)]
    for row, below in pairwise(rows):
        for near in set(zip(row, row[1:], below, strict=False)):
            touching.update(combinations(sorted(set(near) - {None}), 2))
    assert LINKS - touching <= set(layout.links)
    assert ("Greenland", "Northern Canada") in layout.links


def test_a_game_masters_changes_to_the_links_show():
    tunnel, port, wall = (
        ("British Isles", "Western Europe"),
        ("Bay of Bengal", "Tibet"),
        ("Iran", "Iraq"),
    )
    closed = ("Alaska", "Barkley Sound")
    before, after = layout_of(WORLD), layout_of(relinked(add=[tunnel, port], cut=[wall, closed]))
    assert after.links.keys() - before.links.keys() == {tunnel, port}
    assert after.ports.keys() ^ before.ports.keys() == {port, closed}
    assert after.barriers.keys() - before.barriers.keys() == {wall}


def test_a_board_with_no_outlines_is_a_diagram_with_every_link():
    layout = layout_of(RENAMED)
    assert not layout.wraps
    assert set(layout.links) == {(f"New {a}", f"New {b}") for a, b in LINKS}
    assert " ".join(layout.places["New Western USA"].lines) == "New Western USA"


@BOARDS
def test_the_room_kept_for_names_stacks_and_ports_is_never_shared(areas):
    layout = layout_of(areas)
    rooms = [b for p in layout.places.values() for b in (p.label, p.tray, p.echo) if b]
    across = PORT_RADIUS * 2**0.5  # The square within a port's disc.
    ports = [Box(x - across / 2, y - across / 2, across, across) for x, y in layout.ports.values()]
    pairs = [*combinations(rooms, 2), *((room, port) for room in rooms for port in ports)]
    if layout.wraps:
        pairs += combinations(ports, 2)
    assert [both for both in pairs if overlap(*both)] == []
    frame = Box(0, 0, layout.width, layout.height)
    assert all(frame.holds(corners(room)[:2]) and frame.holds(corners(room)[2:]) for room in rooms)


@BOARDS
@pytest.mark.parametrize(
    ("wanted", "rooms"),
    [(".//*[@data-layer='pieces']", ["tray"]), (".//*[@data-label]", ["label", "echo"])],
    ids=["stacks", "names"],
)
def test_on_a_crowded_map_all_ink_stays_in_its_room(areas, wanted, rooms):
    layout = layout_of(areas)
    ink = rasterised(only(crowded_svg(areas), wanted), layout).getchannel("A")
    boxes = [box for p in layout.places.values() for room in rooms if (box := getattr(p, room))]
    assert all(ink.crop(corners(box)).getbbox() for box in boxes)
    for box in boxes:
        ImageDraw.Draw(ink).rectangle(corners(box, margin=2), fill=0)
    assert ink.getbbox() is None


def test_the_most_crowded_stacks_are_still_half_size():
    scales = re.findall(r"scale\(([\d.]+)\)", crowded_svg(WORLD))
    assert min(map(float, scales)) >= 0.5


def test_every_shore_on_the_map_is_a_port_or_a_coast_of_the_board():
    board = load_rules("all", "printed").board
    shores = {frozenset((coast.one, coast.other)) for coast in _atlas().coasts}
    portless = {shore for shore in shores if min(shore) not in board.links(max(shore))}
    listed = {frozenset((sea, land)) for sea, area in board.areas.items() for land in area.coasts}
    assert portless == listed
