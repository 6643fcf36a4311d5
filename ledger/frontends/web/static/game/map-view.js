// The map on the game page: the position, the draft's arrows, and the marks of the open sheet.

import { BoardMap } from "../components/board-map.js";
import { percent, verbOf } from "../components/format.js";
import { IconButton } from "../components/icons.js";
import { MapTools, ZOOM_KEYS } from "../components/map-controls.js";
import { html, useEffect, useLayoutEffect, useRef } from "../components/view.js";
import { useSession } from "./session.js";

/** @import { Session } from "./session.js" */

const PAN_PIXELS = 80;

/** @type {Record<string, (map: BoardMap) => void>} */
const KEYS = {
  ArrowLeft: (map) => map.pan(-PAN_PIXELS, 0),
  ArrowRight: (map) => map.pan(PAN_PIXELS, 0),
  ArrowUp: (map) => map.pan(0, -PAN_PIXELS),
  ArrowDown: (map) => map.pan(0, PAN_PIXELS),
  ...ZOOM_KEYS,
};

/** The viewer's territories, the best connected first. @param {Session} session */
export function ownTerritories({ seat, atlas, recorder }) {
  const power = recorder?.power ?? seat.me?.power;
  const { control } = seat.map;
  /** @param {string} area */
  const isMine = (area) => atlas.areas[area].terrain === "land" && control[area] === power;
  /** @param {string} area */
  const links = (area) => atlas.areas[area].links.filter(isMine).length;
  return Object.keys(control)
    .filter(isMine)
    .sort((one, other) => links(other) - links(one));
}

/** Whether the map shows the turn that was played, and not the one being planned. @param {Session} session */
const showsLastTurn = ({ nav, takesOrders }) => !takesOrders || (nav.tab === "news" && !nav.sheet);

/** @param {Session} session */
function arrowsToShow(session) {
  const { seat, nav, preview } = session;
  if (showsLastTurn(session)) return nav.marks.arrows ?? seat.map.arrows;
  return [...(preview?.map ?? []), ...(nav.marks.arrows ?? [])];
}

/** The open form's notes, or else the draft's: where it builds, and its odds. @param {Session} session */
function notesToShow(session) {
  const { nav, preview, seat } = session;
  if (nav.marks.notes || showsLastTurn(session)) return nav.marks.notes ?? {};
  const notes = (preview?.lines ?? []).flatMap(({ text, odds, areas, turn }) => {
    const note = odds ? percent(odds.win) : verbOf(text) === "build" && "Build";
    return note && turn === seat.status.turn ? [[areas.at(-1), note]] : [];
  });
  return Object.fromEntries(notes);
}

/** @param {{ isWide: boolean }} props */
export function MapView({ isWide }) {
  const session = useSession();
  const { nav, seat, atlas } = session;
  const container = useRef(/** @type {HTMLElement | null} */ (null));
  const map = useRef(/** @type {BoardMap | null} */ (null));
  const { selected = [], lit = [] } = nav.marks;

  useLayoutEffect(() => {
    if (!container.current) return;
    container.current.innerHTML = session.mapSvg; // The painter has escaped all names.
    map.current = new BoardMap(container.current, (area) => nav.pick(area));
  }, []);

  useLayoutEffect(() => {
    const shown = new Set([...lit, ...selected]);
    const dimmed = lit.length ? Object.keys(atlas.areas).filter((area) => !shown.has(area)) : [];
    map.current?.show("ground", seat.map.ground);
    map.current?.show("pieces", seat.map.pieces);
    map.current?.show("arrows", arrowsToShow(session));
    map.current?.outline(dimmed, "dimmed");
    map.current?.outline(lit, "lit");
    map.current?.outline(selected, "selected");
    map.current?.annotate(notesToShow(session));
  });

  // A new turn opens on the whole world, with everyone's moves, until the player leaves its news.
  const plannedTurn = useRef(0);
  if (!showsLastTurn(session)) plannedTurn.current = seat.status.turn;
  const showsWorld = seat.table
    ? isWide || !(seat.me || session.recorder)
    : isWide && plannedTurn.current !== seat.status.turn;
  useLayoutEffect(() => {
    if (showsWorld) map.current?.fit();
    else map.current?.frame(ownTerritories(session));
  }, [showsWorld, session.recorder?.power, seat.table?.turn]);

  useEffect(() => {
    const marked = [...selected, ...lit];
    if (marked.length === 1) map.current?.reveal(marked[0], isWide ? undefined : 0);
    else map.current?.frame(marked);
  }, [[...selected, ...lit].sort().join()]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || !map.current) return;
    if (event.key === "Enter") nav.showModal({ kind: "find" });
    else if (KEYS[event.key]) KEYS[event.key](map.current);
    else return;
    event.preventDefault();
  }

  return html`<section class="map" aria-label="Map">
    <div ref=${container} id="board" tabindex="0" role="application" onKeyDown=${onKeyDown}
      aria-label="The board. Arrow keys pan, plus and minus zoom, and Enter finds an area." />
    <${MapTools} map=${map} onKey=${() => nav.showModal({ kind: "key" })}>
      <${IconButton} icon="search" label="Find an area" onClick=${() => nav.showModal({ kind: "find" })} />
    <//>
  </section>`;
}
