// The game's data, and helpers for the other scripts. All the scripts are joined into one module.

const $ = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const money = (amount) => `${amount < 0 ? "-" : ""}$${Math.abs(amount).toLocaleString("en")}M`;

async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** A `Replay`, as document.py defines it. */
const game = await unpack($("data").textContent);

/** The place of the last item that is at or before an event, or -1. */
function placeOf(items, seq, seqOf = (item) => item.seq) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (seqOf(items[middle]) <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** What a track shows just after an event. Undefined if the viewer may not see it. */
function valueAt(name, seq) {
  const track = game.tracks[name];
  return track && game.values[track.values[placeOf(track.seqs, seq, Number)]];
}

const lineAt = (seq) => game.lines[placeOf(game.lines, seq)];
const turnTitle = (line) => (line.turn ? `Turn ${line.turn}` : "Set-up");
const stageTitle = (line) => (line.stage ? `Stage ${line.stage}: ${game.stages[line.stage]}` : "");

/** Strings become text, never markup. Children and attributes that are false are left out. */
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS($("bands").namespaceURI, tag), attributes, children);
}

/** The style that gives an element an owner's colours. */
function livery(owner) {
  const side = game.sides[owner];
  return side && `--side:${side.colour};--on-side:${side.ink}`;
}

function badge(owner) {
  const { name, tag } = game.sides[owner];
  const plate = html("span", { class: "tag", "aria-hidden": true }, tag);
  return html("span", { class: "badge", style: livery(owner) }, plate, html("span", {}, name));
}
