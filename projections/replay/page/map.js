// The map: swapping its fragments, and panning and zooming it.

const LEGIBLE_SCALE = 0.7; // Pixels for each unit of the map.
const LARGEST_SCALE = 2.5;
const TAP_SLACK = 6; // Pixels that a finger may slip without dragging.

class BoardMap {
  #svg = $("board").firstElementChild;
  #world = { width: this.#svg.viewBox.baseVal.width, height: this.#svg.viewBox.baseVal.height };
  #view = { x: this.#world.width / 2, y: this.#world.height / 2, scale: 0 };
  #frame = { width: 1, height: 1 };
  #slots = [];
  #outlines = svg("g", { class: "outlines" });
  #shapes = new Map();
  #pointers = new Map();
  #travel = 0;

  constructor(onTap) {
    for (const layer of this.#svg.querySelectorAll("[data-layer]")) {
      const names = Object.keys(game.tracks).filter((n) => n.startsWith(`${layer.dataset.layer}/`));
      const slots = names.map((name) => ({ name, node: svg("g"), shown: "" }));
      layer.replaceChildren(...slots.map((slot) => slot.node));
      this.#slots.push(...slots);
    }
    for (const shape of this.#svg.querySelectorAll("use[data-area]")) {
      this.#shapes.set(shape.dataset.area, shape.getAttribute("href"));
    }
    this.#svg.querySelector("[data-layer=arrows]").before(this.#outlines);
    this.#measure();
    // The whole world is too small to read on a phone, which starts closer in.
    if (this.#frame.width < 700) this.#view.scale = LEGIBLE_SCALE * 0.8;
    this.#look();
    new ResizeObserver(() => this.#measure()).observe($("board"));
    this.#listen(onTap);
  }

  show(seq) {
    for (const slot of this.#slots) {
      const fragment = valueAt(slot.name, seq) ?? "";
      // The only markup that the page takes from its data: the painter has escaped all names.
      if (fragment !== slot.shown) slot.node.innerHTML = slot.shown = fragment;
    }
  }

  outline(areas) {
    const key = areas.join("|");
    if (key === this.#outlines.dataset.areas) return;
    this.#outlines.dataset.areas = key;
    const shapes = (role) => areas.map((a) => svg("use", { href: this.#shapes.get(a), class: role }));
    this.#outlines.replaceChildren(...shapes("casing"), ...shapes("line"));
  }

  /** Pan to an area, unless it is well in view. */
  reveal(area) {
    const [x, y] = game.places[area].centre;
    const [view, frame, scale] = [this.#view, this.#frame, this.#scale];
    const isNear = (gap, size) => Math.abs(gap) * scale < size * 0.32;
    if (!isNear(x - view.x, frame.width) || !isNear(y - view.y, frame.height)) this.#look({ x, y });
  }

  /** The point, in pixels from the middle of the frame, stays where it is. */
  zoom(factor, point = { x: 0, y: 0 }) {
    const before = this.#scale;
    const scale = clamp(before * factor, this.#wholeScale, LARGEST_SCALE);
    const shift = 1 / before - 1 / scale;
    this.#look({ x: this.#view.x + point.x * shift, y: this.#view.y + point.y * shift, scale });
  }

  fit() {
    this.#look({ scale: 0 });
  }

  get #wholeScale() {
    return Math.min(this.#frame.width / this.#world.width, this.#frame.height / this.#world.height);
  }

  get #scale() {
    return Math.max(this.#view.scale, this.#wholeScale);
  }

  #measure() {
    const { clientWidth: width, clientHeight: height } = $("board");
    if (!width || !height) return; // The statistics are showing.
    this.#frame = { width, height };
    this.#look();
  }

  #look(change = {}) {
    const view = Object.assign(this.#view, change);
    const [width, height] = [this.#frame.width / this.#scale, this.#frame.height / this.#scale];
    const within = (at, seen, all) => (seen < all ? clamp(at, seen / 2, all - seen / 2) : all / 2);
    view.x = within(view.x, width, this.#world.width);
    view.y = within(view.y, height, this.#world.height);
    // No more than the world, so that what runs off its edge is cut there.
    const seen = [Math.min(width, this.#world.width), Math.min(height, this.#world.height)];
    const box = [view.x - seen[0] / 2, view.y - seen[1] / 2, ...seen].join(" ");
    [this.#svg.style.width, this.#svg.style.height] = seen.map((size) => `${size * this.#scale}px`);
    if (box !== this.#svg.getAttribute("viewBox")) this.#svg.setAttribute("viewBox", box);
  }

  #point(event) {
    const { left, top, width, height } = $("board").getBoundingClientRect();
    return { x: event.clientX - left - width / 2, y: event.clientY - top - height / 2 };
  }

  #listen(onTap) {
    const board = $("board");
    board.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      if (!this.#pointers.size) this.#travel = 0;
      this.#pointers.set(event.pointerId, this.#point(event));
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
    board.addEventListener("click", (event) => {
      if (this.#travel <= TAP_SLACK) onTap(event.target.dataset.area);
    });
    board.addEventListener("dblclick", (event) => this.zoom(2, this.#point(event)));
    const wheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-clamp(event.deltaY, -40, 40) / 160), this.#point(event));
    };
    board.addEventListener("wheel", wheel, { passive: false });
  }

  /** One pointer pans. Two pinch, about the one that is still. */
  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return;
    const to = this.#point(event);
    const gap = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
    const still = [...this.#pointers.values()].find((point) => point !== from);
    this.#pointers.set(event.pointerId, to);
    this.#travel += gap(from, to);
    if (still) return this.zoom(gap(to, still) / (gap(from, still) || 1), still);
    const [view, scale] = [this.#view, this.#scale];
    this.#look({ x: view.x - (to.x - from.x) / scale, y: view.y - (to.y - from.y) / scale });
  }
}
