// The small parts that the panels of both pages are made of.

import { IconButton } from "./icons.js";
import {
  classes,
  createContext,
  html,
  useContext,
  useId,
  useLayoutEffect,
  useRef,
} from "./view.js";

/** @import { Atlas } from "#server" */
/** @import { Children } from "./view.js" */

/**
 * What a page tells its components. Figures and areas are buttons only where it can act on them.
 * @typedef {object} Page
 * @property {Atlas} atlas
 * @property {(subject: string) => void} [explain]
 * @property {(area: string) => void} pick
 */
export const PageContext = createContext(/** @type {Page | null} */ (null));

export const usePage = () => /** @type {Page} */ (useContext(PageContext));

/**
 * The style that gives an element an owner's colours.
 * @param {Atlas} atlas
 * @param {string | undefined} owner
 */
export function ownerColours(atlas, owner) {
  const side = atlas.sides[owner ?? ""];
  return side && { "--side": side.colour, "--on-side": side.ink };
}

/** The tag that marks a power's counters on the map, and its name. @param {{ power: string }} props */
export function Badge({ power }) {
  const { atlas } = usePage();
  const { name = power, tag = "" } = atlas.sides[power] ?? {};
  return html`<span class="badge" style=${ownerColours(atlas, power)}>
    <span class="tag" aria-hidden="true" data-tag=${tag.slice(0, 2).toUpperCase()} /><span>${name}</span>
  </span>`;
}

/** A figure that opens its own history. @param {{ why?: string, children: Children }} props */
export function Figure({ why, children }) {
  const { explain } = usePage();
  if (!why || !explain) return children;
  return html`<button type="button" class="figure" title="Why?" onClick=${() => explain(why)}>
    ${children}<span class="unseen">: explain ${why}</span>
  </button>`;
}

/** @param {{ area?: string, children: Children }} props */
export function AreaLink({ area = "", children }) {
  const { atlas, pick } = usePage();
  if (!(area in atlas.areas)) return children;
  return html`<button type="button" class="link" onClick=${() => pick(area)}>${children}</button>`;
}

/** @param {{ percent: number }} props */
export const Bar = ({ percent }) =>
  html`<span class="bar" aria-hidden="true"><span style=${{ width: `${percent}%` }} /></span>`;

/**
 * Mark a table's frame while some of its columns are out of sight.
 * @param {Element} frame
 * @returns {() => void} Stops the watching.
 */
export function cueScrolling(frame) {
  const scroller = /** @type {HTMLElement} */ (frame.firstElementChild);
  const update = () => {
    const hidden = scroller.scrollWidth - scroller.clientWidth;
    scroller.tabIndex = hidden > 1 ? 0 : -1;
    frame.classList.toggle("overflows", hidden > 1);
    frame.classList.toggle("more", hidden - scroller.scrollLeft > 1);
  };
  scroller.addEventListener("scroll", update);
  // A frame later, since the cue changes sizes that other observers are reporting.
  const observer = new ResizeObserver(() => requestAnimationFrame(update));
  for (const box of [scroller, ...scroller.children]) observer.observe(box);
  return () => observer.disconnect();
}

/**
 * The first cell of a row is its heading. `align` has `l` or `r` for each column.
 * @param {{ title?: string, headings?: Children[], rows: Children[][], align: string }} props
 */
export function Table({ title, headings = [], rows, align }) {
  const frame = useRef(/** @type {Element | null} */ (null));
  useLayoutEffect(() => cueScrolling(/** @type {Element} */ (frame.current)), []);
  /** @type {(cells: Children[], scope: string) => unknown} */
  const row = (cells, scope) =>
    cells.map((cell, column) => {
      const side = classes(align[column] === "r" && "right");
      return cell && (scope === "col" || !column)
        ? html`<th scope=${scope} class=${side}>${cell}</th>`
        : html`<td class=${side}>${cell}</td>`;
    });
  return html`<div class="table-frame" ref=${frame}>
    <div class="scrolls" role="group" aria-label=${title || "Table"}>
      <table>
        ${title && html`<caption>${title}</caption>`}
        ${headings.some(Boolean) && html`<thead><tr>${row(headings, "col")}</tr></thead>`}
        <tbody>${rows.map((cells) => html`<tr>${row(cells, "row")}</tr>`)}</tbody>
      </table>
    </div>
  </div>`;
}

/** @param {{ title: string, onClose: () => void, children: Children }} props */
export function Dialog({ title, onClose, children }) {
  const id = useId();
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close(); // Closing gives the focus back to where it was.
  }, []);
  /** @param {Event} event */
  const closeFromBackdrop = (event) => event.target === ref.current && onClose();
  return html`<dialog ref=${ref} aria-labelledby=${id} onCancel=${onClose} onClick=${closeFromBackdrop}>
    <div class="dialog-head">
      <h2 id=${id}>${title}</h2>
      <${IconButton} icon="close" label="Close" onClick=${onClose} />
    </div>
    <div class="dialog-body stack" tabindex="0">${children}</div>
  </dialog>`;
}
