// The timeline: its picture, and where a step leads.

const SAMPLES = 400;
const MOST_TICKS = 12;
const majorStops = game.stops.filter((stop) => stop.major);
const startSeq = majorStops[0]?.seq ?? 1;

/** Each power's territories through the game, stacked. */
function drawBands() {
  const seqs = Array.from({ length: SAMPLES + 1 }, (_, n) => 1 + (n * (game.last - 1)) / SAMPLES);
  const heights = seqs.map(() => 0);
  const bands = game.powers.map((power) => {
    const points = seqs.map((seq, n) => {
      heights[n] += standingOf(power, Math.max(seq, startSeq)).territories;
      return `${n} ${-heights[n]}`;
    });
    return svg("path", { d: `M0 0L${points.join(" ")}V0z`, fill: game.sides[power].colour });
  });
  const top = Math.max(1, ...heights);
  $("bands").setAttribute("viewBox", `0 ${-top} ${SAMPLES} ${top}`);
  $("bands").replaceChildren(...bands.reverse());
}

const percent = (seq) => `${(100 * (seq - 1)) / Math.max(1, game.last - 1)}%`;

/** A turn's number stands where the turn opens. */
function drawTicks() {
  const openings = new Map();
  for (const { turn, seq, voided_by: voidedBy } of game.lines) {
    if (turn && !voidedBy && !openings.has(turn)) openings.set(turn, seq);
  }
  const every = [1, 2, 5, 10, 20, 50].find((n) => openings.size / n <= MOST_TICKS) ?? 100;
  const shown = [...openings].filter(([turn]) => turn % every === 0);
  $("ticks").replaceChildren(
    ...shown.map(([turn, seq]) => html("span", { style: `left:${percent(seq)}` }, turn)),
  );
}

/** The next of these marks in one direction or, failing that, that end of the game. */
function stepFrom(seq, marks, way) {
  if (way > 0) return marks[placeOf(marks, seq) + 1]?.seq ?? game.last;
  return marks[placeOf(marks, seq - 1)]?.seq ?? 1;
}

function showTime(seq) {
  const line = lineAt(seq);
  const stop = game.stops[placeOf(game.stops, seq)];
  const isAtStop = stop?.seq === seq;
  const stage = (isAtStop && stop.caption) || stageTitle(line) || (line.turn ? "Orders" : "");
  $("turn").textContent = turnTitle(line);
  $("stage").textContent = isAtStop && !stop.major ? `After ${stage}` : stage;
  $("copy").textContent = `#e${seq}`;
  $("copy").setAttribute("aria-label", `Copy a link to #e${seq}`);
  $("scrub").value = seq;
  $("scrub").setAttribute("aria-valuetext", `${turnTitle(line)}, ${stage}, event ${seq}`);
  $("track").style.setProperty("--played", percent(seq));
}
