// The log. Only a window of its lines is in the document, and scrolling slides that window.

const WINDOW = 60; // Lines.
const SLIDE = 20;
const EDGE = 250; // Pixels from either end at which the window slides.

/** Lower case with no accents, so that "detente" finds "Détente". */
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

class Log {
  /** The lines that pass the filters. */
  lines = [];
  #list = $("lines");
  #first = 0;
  #seq = 0;
  #guest = 0;
  #words = [];
  #haystacks = new Map();

  constructor(onPick) {
    this.#filter();
    for (const id of ["search", "everything"]) $(id).addEventListener("input", () => this.refresh());
    this.#list.addEventListener("scroll", () => this.#slide());
    this.#list.addEventListener("click", (event) => {
      const row = event.target.closest("[data-seq]");
      const isSelecting = !getSelection().isCollapsed;
      if (row && !isSelecting && !event.target.closest("a")) onPick(Number(row.dataset.seq));
    });
  }

  refresh() {
    this.#filter();
    this.show(this.#seq);
  }

  search(text) {
    $("search").value = text;
    this.refresh();
  }

  /** List one line, although the filters would leave it out. */
  admit(line) {
    if (this.lines.includes(line)) return;
    this.#guest = line.seq;
    $("search").value = "";
    this.#filter();
  }

  show(seq, scroll = true) {
    this.#seq = seq;
    if ($("log").hidden) return;
    const place = Math.max(0, placeOf(this.lines, seq));
    const count = this.#list.childElementCount;
    const isNearTop = this.#first > 0 && place < this.#first + SLIDE / 2;
    const isNearEnd = place >= this.#first + count - SLIDE / 2;
    const isOutside = isNearTop || (isNearEnd && this.#first + count < this.lines.length);
    if (!count || (scroll && isOutside)) this.#draw(place - WINDOW / 2);
    this.#mark();
    const row = this.#list.children[place - this.#first];
    if (row && scroll) {
      const room = Math.max(0, this.#list.clientHeight - row.offsetHeight);
      this.#list.scrollTop = row.offsetTop - room / 2;
    }
  }

  #filter() {
    const query = folded($("search").value.trim());
    // A phrase in quotes is one word.
    const words = [...query.matchAll(/"([^"]+)"|[^\s"]+/g)].map((found) => found[1] ?? found[0]);
    const all = $("everything").checked;
    const isListed = (line) => all || line.seq === this.#guest || !(line.routine || line.voided_by);
    this.#words = words;
    this.lines = game.lines.filter(
      (line) => isListed(line) && words.every((word) => this.#haystack(line).includes(word)),
    );
    const count = this.lines.length;
    const tally = `${count.toLocaleString("en")} ${count === 1 ? "event matches" : "events match"}`;
    $("matches").textContent = query && (count ? tally : "No event matches");
    this.#list.replaceChildren();
  }

  #haystack(line) {
    if (!this.#haystacks.has(line)) {
      const parts = [`e${line.seq}`, line.text, line.order?.text, ...(line.areas ?? [])];
      this.#haystacks.set(line, folded(parts.join("\n")));
    }
    return this.#haystacks.get(line);
  }

  #draw(first) {
    this.#first = clamp(first, 0, Math.max(0, this.lines.length - WINDOW));
    const lines = this.lines.slice(this.#first, this.#first + WINDOW);
    this.#list.replaceChildren(...lines.map((_, offset) => this.#row(this.#first + offset)));
  }

  #mark() {
    const current = this.lines[placeOf(this.lines, this.#seq)]?.seq;
    for (const row of this.#list.children) {
      const seq = Number(row.dataset.seq);
      row.classList.toggle("later", seq > this.#seq);
      if (seq === current) row.setAttribute("aria-current", "step");
      else row.removeAttribute("aria-current");
    }
  }

  /** Trade lines at one end for lines at the other, and keep what is in view where it is. */
  #slide() {
    const list = this.#list;
    const [rows, top] = [[...list.children], list.scrollTop];
    const [first, end] = [this.#first, this.#first + rows.length];
    const build = (from, count) => Array.from({ length: count }, (_, n) => this.#row(from + n));
    const up = top < EDGE ? Math.min(SLIDE, first) : 0;
    const isLow = list.scrollHeight - list.clientHeight - top < EDGE;
    const down = isLow && !up ? Math.min(SLIDE, this.lines.length - end) : 0;
    if (!rows.length || (!up && !down)) return;
    const anchor = up ? rows[0] : rows.at(-1);
    const before = anchor.offsetTop;
    // Lines still near the view are kept, or a very tall screen would slide to and fro for ever.
    const isFar = (row) =>
      up
        ? row.offsetTop > top + list.clientHeight + 2 * EDGE
        : row.offsetTop + row.offsetHeight < top - 2 * EDGE;
    const spare = (up ? rows.slice(-up) : rows.slice(0, down)).filter(isFar);
    for (const row of spare) row.remove();
    list.prepend(...build(first - up, up));
    list.append(...build(end, down));
    this.#first += up ? -up : spare.length;
    list.scrollTop = top + anchor.offsetTop - before;
    this.#mark();
  }

  #row(place) {
    const [line, previous] = [this.lines[place], this.lines[place - 1]];
    const opens = line.turn !== previous?.turn || line.stage !== previous?.stage;
    const heading = [turnTitle(line), stageTitle(line)].filter(Boolean).join(" · ");
    const [head, ...working] = line.text.split("\n");
    const body = html(
      "div",
      {},
      html("p", { class: "told" }, this.#prose(head), ...flags(line)),
      line.rolls && html("p", { class: "rolls" }, line.rolls.map(roll)),
      working.map((text) => html("p", { class: "working" }, this.#prose(text))),
      line.order && html("p", { class: "order" }, eventLink(line.order.seq, "Order"), " ",
        html("code", {}, this.#prose(line.order.text))),
    );
    const kinds = ["line", line.rolls && "battle", line.voided_by && "voided"].filter(Boolean);
    return html(
      "li",
      { "data-seq": line.seq },
      opens && html("h3", {}, heading),
      html("div", { class: kinds.join(" "), style: livery(line.owner) }, eventLink(line.seq), body),
    );
  }

  /** The text, with event numbers as links and the words searched for marked. */
  #prose(text) {
    const sought = this.#words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    const pattern = new RegExp(`(${["\\be\\d+\\b", ...sought].join("|")})`, "i");
    return text.split(pattern).map((part, place) => {
      if (place % 2 === 0) return part;
      return /^e\d+$/.test(part) ? eventLink(part.slice(1)) : html("mark", {}, part);
    });
  }
}

function eventLink(seq, label = `e${seq}`) {
  return html("a", { href: `#e${seq}` }, label);
}

function flags(line) {
  const notes = [line.audience && `${line.audience} only`, line.voided_by && "voided"];
  return notes.filter(Boolean).flatMap((note) => [" ", html("span", { class: "flag" }, note)]);
}

function roll({ owner, dice }) {
  const faces = dice.map((face) => html("span", { class: "die", "data-face": face }));
  const label = `${game.sides[owner].name}: ${dice.join(", ")}`;
  return html("span", { style: livery(owner), role: "img", "aria-label": label, title: label }, faces);
}
