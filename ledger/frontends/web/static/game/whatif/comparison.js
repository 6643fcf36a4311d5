// A what-if's answer: its verdict, the two maps side by side, and every difference.

import { BoardMap } from "../../components/board-map.js";
import { html, useId, useLayoutEffect, useRef } from "../../components/view.js";
import { Blocks } from "../reference.js";
import { useSession } from "../session.js";

/** @import { Comparison, MapPosition } from "#server" */

/** @param {{ comparison: Comparison }} props */
export function ComparisonView({ comparison }) {
  const { verdict, actual, other, areas, runs } = comparison;
  return html`<div class="stack">
    <p class="verdict" role="status">${verdict}</p>
    ${
      areas.length > 0 &&
      html`<div class="side-by-side">
        <${SmallMap} caption="What happened" position=${actual} areas=${areas} />
        <${SmallMap} caption=${runs > 1 ? `Run 1 of ${runs}` : "What would have"} position=${other} areas=${areas} />
      </div>`
    }
    <${Blocks} answer=${comparison} />
  </div>`;
}

/** @param {{ caption: string, position: MapPosition, areas: string[] }} props */
function SmallMap({ caption, position, areas }) {
  const { mapSvg } = useSession();
  const container = useRef(/** @type {HTMLElement | null} */ (null));
  const map = useRef(/** @type {BoardMap | null} */ (null));
  const id = useId();
  /** Each map on a page needs ids of its own. @param {string} svg */
  const own = (svg) => svg.replace(/(id="|#)map-/g, `$1${id}-`);
  useLayoutEffect(() => {
    if (!container.current) return;
    if (!map.current) {
      container.current.innerHTML = own(mapSvg); // The painter has escaped all names.
      map.current = new BoardMap(container.current, () => {});
    }
    map.current.show("ground", position.ground.map(own));
    map.current.show("pieces", position.pieces.map(own));
    map.current.outline(areas);
    map.current.frame(areas);
  }, [position]);
  const label = areas.map((area) => `${area}: ${position.facts[area]?.flat().join(" ")}`);
  return html`<figure>
    <figcaption>${caption}</figcaption>
    <div ref=${container} class="small-map" role="img" aria-label=${label.join(". ")} />
  </figure>`;
}
