"""The small pictures: units, conditions, clouds and ports. Each is centred in 18 by 16."""

from projections.maps.layout import PORT_RADIUS
from projections.maps.scene import PIRATE, WARLORD
from projections.maps.svg import WHITE, element

ICON_WIDTH = 18

UNIT_ICONS = {
    "army": (
        "M9 .8a2.3 2.3 0 1 0 .01 0zM5 6h8l1 5h-2l-.4 4.4H9.6L9 12l-.6 3.4h-2L6 11H4zM13.6 "
        "1h1.3v8h-1.3z"
    ),
    "navy": "M0 9.5h18l-3 4.5H2zM4 6.5h3V4h1.2V1.5h1.2V4H11v2.5h2V9H4zM13 7l4-1.5v1.2L13 8.2z",
    "tank": (
        "M3 8.5h11a2.75 2.75 0 0 1 0 5.5H3a2.75 2.75 0 0 1 0-5.5zM4 7.8l1-4.3h5.5l.7 "
        "1.3H18v1.5h-6.4l.4 1.5z"
    ),
    "apc": (
        "M.5 3.5h12l5 4v2.7H.5zM10 5v2.3h4.5L11.8 5zM3.5 10.6a2 2 0 1 0 .01 0zM9 10.6a2 2 0 1 0 "
        ".01 0zM14.5 10.6a2 2 0 1 0 .01 0z"
    ),
    "helicopter": (
        "M3 2h15v1.3h-6.7V5c3 0 5.2 2 5.2 4.3 0 1.5-1.5 2.2-3.5 "
        "2.2v1.3h3.5V14h-10v-1.2h3v-1.4C7.5 11 7 9.3 6 8.8L0 8V4.5h1.2l1 2.2L7.5 6.5 9.7 5V3.3H3z"
    ),
    "plane": (
        "M18 8l-2.5 1.2H11.5L7 15.5H5l2-6.3H3.5L2 11.5H.5L1.3 8 .5 4.5H2l1.5 2.3H7L5 .5h2l4.5 "
        "6.3h4z"
    ),
    "silo": "M9 .3c1.5 1.5 2 3 2 4.7v7H7V5c0-1.7.5-3.2 2-4.7zM2 9h3.5v4h7V9H16v6.3H2z",
    "spaceport": (
        "M11.5 .3c2 2 2.2 4 2.2 8.2l2.3 4h-9l2.3-4c0-4.2.2-6.2 2.2-8.2zM2.5 "
        "2H5v2.5h3.5v1.2H5v7.8h12.5v1.8H1v-1.8h1.5z"
    ),
}
MARK_ICONS = {
    WARLORD: (
        "M3 2h2.8v2h1.8V2h2.8v2h1.8V2H15v4.5L13.5 8l1 6.5h-4V12a1.5 1.5 0 0 0-3 0v2.5h-4l1-6.5"
        "L3 6.5z"
    ),
    PIRATE: (
        "M9 1C5.5 1 3 3.3 3 6.5c0 2 1 3.5 2.5 4.2V14.5h1.7v-2h1v2h1.6v-2h1v2h1.7v-3.8C14 10 15 8.5"
        " 15 6.5 15 3.3 12.5 1 9 1zM6.5 8.9a1.7 1.7 0 1 1 .01 0zM11.5 8.9a1.7 1.7 0 1 1 .01 0z"
    ),
    "disabled": "M9 1.5a6.5 6.5 0 1 1-.01 0zM5 6.8v2.4h8V6.8z",
    "stranded": "M9 1l7.5 13.5h-15zM8.1 5.5v4.8h1.8V5.5zM8.1 11.3v1.8h1.8v-1.8z",
    "nuke": (
        "M9 .8c2 0 3 .8 3.6 1.7 4.4 0 4.4 5.5 0 5.5H10.7c0 3 .5 4.5 3.8 5.5v1.5h-11v-1.5C6.8 12.5"
        " 7.3 11 7.3 8H5.4C1 8 1 2.5 5.4 2.5 6 1.6 7 .8 9 .8z"
    ),
    "neutron": (
        "M9 6.9a1.5 1.5 0 1 0 .01 0zM7.9 6.5L5.4 2.2A7.2 7.2 0 0 0 1.8 8.4h5zM10.1 6.5l1.1 "
        "1.9h5A7.2 7.2 0 0 0 12.6 2.2zM7.9 10.3h2.2l2.5 4.3a7.2 7.2 0 0 1-7.2 0z"
    ),
}


def definitions() -> str:
    anchor = "M0-3v7.5M-2.2-1.3h4.4M-4 1.3C-3 5.5 3 5.5 4 1.3M0-3a1 1 0 1 1 .01 0"
    port = element("circle", r=PORT_RADIUS, fill="#17466e", stroke=WHITE) + element(
        "path", d=anchor, fill="none", stroke=WHITE, stroke_width=1.2, stroke_linecap="round"
    )
    icons = (UNIT_ICONS | MARK_ICONS).items()
    return element("g", port, id="map-port") + "".join(
        element("path", id=f"map-icon-{name}", d=outline) for name, outline in icons
    )


def icon(name: str, x: float, y: float, colour: str | None = None) -> str:
    return element("use", href=f"#map-icon-{name}", x=x, y=y, fill=colour)


def port(x: float, y: float) -> str:
    return element("use", href="#map-port", x=x, y=y)
