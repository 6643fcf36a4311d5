// The log. Only a window of its lines is in the document, and scrolling slides that window.

import { clamp } from "../../components/board-map.js";
import { EventView, eventHeading } from "../../components/event.js";
import { classes, html } from "../../components/view.js";
import { game, indexAt, lineAt } from "./data.js";
import { byId, closestTo, eventLink, inputById } from "./dom.js";
import { Query } from "./search.js";

/** @import { Line } from "#server" */
/** @import { Children } from "../../components/view.js" */
/** @import { Draw } from "./dom.js" */

const WINDOW = 48; // Lines.
const SLIDE = 20;
const EDGE = 250; // Pixels from either end at which the window slides.

/** One line for each voided stretch, to stand in its place while its events are left out. */
const stretchLines = new Map(
  game.voids.map(({ first, last, rewind, reason }) => {
    const text = `e${first} to e${last} were voided by the rewind at e${rewind}: ${reason}`;
    const { turn, stage } = lineAt(first);
    return [first, { seq: first, turn, stage, text, voided_by: rewind }];
  }),
);

/** @param {Line} line */
const isStretch = (line) => stretchLines.get(line.seq) === line;

export class Log {
  /** @type {Line[]} Those that pass the filters. */
  lines = [];
  query = new Query("");
  #list = byId("lines");
  #draw;
  #first = 0;
  #end = 0;
  #seq = 0;
  /** An event that is listed although the filters would leave it out. */
  #admitted = 0;
  /** @type {Map<Line, { place: number, row: Children }>} Preact skips a row that it is given again. */
  #drawn = new Map();

  /**
   * @param {Draw} draw
   * @param {(seq: number) => void} onPick
   */
  constructor(draw, onPick) {
    this.#draw = draw;
    this.#filter();
    for (const id of ["search", "everything"])
      byId(id).addEventListener("input", () => this.refresh());
    this.#list.addEventListener("scroll", () => this.#slide());
    this.#list.addEventListener("click", (event) => {
      const row = closestTo(event, "[data-seq]");
      const isSelecting = getSelection()?.isCollapsed === false;
      if (row && !isSelecting && !closestTo(event, "a")) onPick(Number(row.dataset.seq));
    });
  }

  get #rows() {
    return /** @type {HTMLElement[]} */ ([...this.#list.children]);
  }

  refresh() {
    this.#filter();
    this.show(this.#seq);
  }

  /** @param {string} text */
  search(text) {
    inputById("search").value = text;
    this.refresh();
  }

  /** @param {Line} line To be listed, whatever the filters. */
  admit(line) {
    if (this.lines.includes(line)) return;
    this.#admitted = line.seq;
    inputById("search").value = "";
    this.#filter();
  }

  /** @param {number} seq */
  show(seq, scroll = true) {
    this.#seq = seq;
    if (byId("log").hidden) return;
    const index = Math.max(0, indexAt(this.lines, seq));
    const isNearTop = this.#first > 0 && index < this.#first + SLIDE / 2;
    const isNearEnd = this.#end < this.lines.length && index >= this.#end - SLIDE / 2;
    if (!this.#end || (scroll && (isNearTop || isNearEnd))) {
      this.#first = clamp(index - WINDOW / 2, 0, Math.max(0, this.lines.length - WINDOW));
      this.#end = Math.min(this.#first + WINDOW, this.lines.length);
    }
    this.#drawWindow();
    const row = this.#rows[index - this.#first];
    if (row && scroll) {
      const room = Math.max(0, this.#list.clientHeight - row.offsetHeight);
      this.#list.scrollTop = row.offsetTop - room / 2;
    }
  }

  #filter() {
    this.query = new Query(inputById("search").value);
    const all = inputById("everything").checked;
    this.lines = game.lines.flatMap((line) => {
      const isListed = all || line.seq === this.#admitted || !(line.routine || line.voided_by);
      const listed = isListed ? line : stretchLines.get(line.seq);
      return listed && this.query.matches(listed) ? [listed] : [];
    });
    const count = this.lines.length;
    const tally = `${count.toLocaleString("en")} ${count === 1 ? "event matches" : "events match"}`;
    const none = "No event matches. The search is for whole words.";
    byId("matches").textContent = this.query.isEmpty ? "" : count ? tally : none;
    this.#first = this.#end = 0;
    this.#drawn.clear();
  }

  #drawWindow() {
    const current = this.lines[indexAt(this.lines, this.#seq)];
    const entries = this.lines.slice(this.#first, this.#end).map((line, offset) => {
      const place = line === current ? 0 : Math.sign(line.seq - this.#seq);
      const [before, previous] = [this.#drawn.get(line), this.lines[this.#first + offset - 1]];
      if (before?.place === place) return /** @type {const} */ ([line, before]);
      const row = html`<${Row} key=${line.seq} line=${line} previous=${previous} place=${place} query=${this.query} />`;
      return /** @type {const} */ ([line, { place, row }]);
    });
    this.#drawn = new Map(entries);
    this.#draw(
      "lines",
      entries.map(([, { row }]) => row),
    );
  }

  /** Trade lines at one end for lines at the other, and keep what is in view where it is. */
  #slide() {
    const list = this.#list;
    const [rows, top] = [this.#rows, list.scrollTop];
    const [first, end] = [this.#first, this.#end];
    const up = top < EDGE ? Math.min(SLIDE, first) : 0;
    const isLow = list.scrollHeight - list.clientHeight - top < EDGE;
    const down = isLow && !up ? Math.min(SLIDE, this.lines.length - end) : 0;
    if (!rows.length || (!up && !down)) return;
    const anchor = rows[up ? 0 : rows.length - 1];
    const before = anchor.offsetTop;
    // Lines still near the view are kept, or a very tall screen would slide to and fro for ever.
    const spare = (up ? rows.slice(-up) : rows.slice(0, down)).filter((row) =>
      up
        ? row.offsetTop > top + list.clientHeight + 2 * EDGE
        : row.offsetTop + row.offsetHeight < top - 2 * EDGE,
    );
    this.#first += up ? -up : spare.length;
    this.#end += up ? -spare.length : down;
    this.#drawWindow();
    list.scrollTop = top + anchor.offsetTop - before;
  }
}

/** @param {Line} line */
function logHeading(line) {
  if (isStretch(line)) return "Voided by a rewind";
  return `${line.voided_by ? "Voided · " : ""}${eventHeading(game.atlas, line)}`;
}

/**
 * `place` is -1 before the current line, 0 at it and 1 after it.
 * @param {{ line: Line, previous?: Line, place: number, query: Query }} props
 */
function Row({ line, previous, place, query }) {
  const { seq, order, rolls, voided_by: rewind } = line;
  /** Event numbers become links, and the words searched for are marked. @param {string} text */
  const prose = (text) =>
    text.split(/\be(\d+)\b/).map((part, index) => {
      if (index % 2) return eventLink(Number(part));
      return query.split(part).map((piece, n) => (n % 2 ? html`<mark>${piece}</mark>` : piece));
    });
  const [heading, isCurrent] = [logHeading(line), place === 0];
  const voided = isStretch(line) ? "stretch" : rewind && "voided";
  const dispute = !rewind && document.body.dataset.dispute?.replaceAll("{seq}", String(seq));
  return html`<li data-seq=${seq} class=${classes(place > 0 && "later")} aria-current=${isCurrent ? "step" : undefined}>
    ${(!previous || heading !== logHeading(previous)) && html`<h3>${heading}</h3>`}
    <div class=${classes("line", voided)}>
      ${eventLink(seq)}
      <${EventView} line=${line} isOpen=${isCurrent} prose=${prose}>
        ${rewind && !isStretch(line) && html`<p class="aside">Voided by ${eventLink(rewind)}</p>`}
        ${order && (rolls || isCurrent) && html`<p class="aside order">${eventLink(order.seq, "Order")} <code>${prose(order.text)}</code></p>`}
      <//>
      ${dispute && html`<a class="dispute" href=${dispute} aria-label="Dispute e${seq}">Dispute</a>`}
    </div>
  </li>`;
}
