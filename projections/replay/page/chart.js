// A line chart over the turns of the game. Pointing at it shows the values, and a click goes there.

import { clamp } from "../../components/board-map.js";
import { stageTitle, turnTitle } from "../../components/event.js";
import { money, percent } from "../../components/format.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../../components/view.js";
import { game, indexAt, lastIndexBy, lineAt, valueAt } from "./data.js";
import { eventLink } from "./dom.js";

/** @import { Chart, Series } from "#server" */

const MARGIN = { top: 10, right: 30, bottom: 34 };
const TAG_HEIGHT = 13;
/** So that lines differ by more than their colour. */
const DASHES = ["", "7 3", "2 3", "", "9 3 2 3", "4 2", "", "12 4"];

/** The start of play and the end of each turn, with the number of turns played by then. */
function findTurnMarks() {
  const stops = game.stops.filter((stop) => stop.major);
  const marks = stops.map(({ seq }, index) => ({ seq, turn: lineAt(seq).turn - (index ? 0 : 1) }));
  const latest = marks.at(-1) ?? { seq: 0, turn: 0 };
  const isMidTurn = game.stops.some((stop) => stop.seq > latest.seq);
  if (marks.length > 1 && !isMidTurn) return marks;
  return [...marks.slice(0, -1), latest, { seq: game.last + 1, turn: latest.turn + 1 }];
}

const turnMarks = findTurnMarks();

/**
 * An event's time in turns, so that a busy turn is no wider than a quiet one.
 * @param {number} seq
 */
function timeOf(seq) {
  const index = clamp(indexAt(turnMarks, seq), 0, turnMarks.length - 2);
  const [from, to] = [turnMarks[index], turnMarks[index + 1]];
  return from.turn + (to.turn - from.turn) * clamp((seq - from.seq) / (to.seq - from.seq), 0, 1);
}

/**
 * Round numbers that span a range, in about so many steps.
 * @type {(low: number, high: number, steps: number, least: number) => number[]}
 */
function axisTicks(low, high, steps, least) {
  const rough = Math.max((high - low) / steps, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(1, Math.ceil(high / step) - first);
  return Array.from({ length: count + 1 }, (_, n) => (first + n) * step);
}

/** @type {(series: Series, seq: number) => number | undefined} */
const seriesValue = ({ points }, seq) => points[lastIndexBy(points, seq, ([at]) => at)]?.[1];

const FORMATS = { money, percent, count: String };

/** Dashes would blur a line of many small steps. @type {(chart: Chart, index: number) => string} */
const dashesOf = ({ stepped }, index) => (stepped ? "" : DASHES[index % DASHES.length]);

/**
 * The axes and lines of a chart at one size, and where an event and a value fall on it.
 * @param {Chart} chart
 * @param {{ width: number, height: number, upto: number }} frame
 */
function plotted(chart, { width, height, upto }) {
  const { series, unit, stepped } = chart;
  const points = series.flatMap((each) => each.points);
  const low = points.reduce((least, [, value]) => Math.min(least, value), 0);
  const high = points.reduce((most, [, value]) => Math.max(most, value), 0);
  const levels = axisTicks(low, high, Math.round(height / 45), unit === "percent" ? 0.05 : 1);
  const [start, end] = [turnMarks[0].turn, turnMarks[turnMarks.length - 1].turn];
  const longest = Math.max(...levels.map((level) => FORMATS[unit](level).length));
  const [left, right] = [10 + 6.6 * longest, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, height - MARGIN.bottom];
  const span = levels[levels.length - 1] - levels[0];
  const xOfTurn = (turn = 0) => left + ((right - left) * (turn - start)) / (end - start);
  const x = (seq = 0) => xOfTurn(timeOf(seq));
  const y = (value = 0) => bottom - ((bottom - top) * (value - levels[0])) / span;
  const turns = axisTicks(start, end, (right - left) / 24, 1).filter((n) => n >= start && n <= end);
  const endOf = (/** @type {Series} */ each) => x(stepped ? upto : each.points.at(-1)?.[0]);

  /** @type {(each: Series, index: number) => unknown} */
  function line(each, index) {
    const moves = each.points
      .filter(([seq]) => seq <= upto)
      .map(([seq, value], n) => {
        const [across, down] = [x(seq).toFixed(1), y(value).toFixed(1)];
        return n && stepped ? `H${across}V${down}` : `${n ? "L" : "M"}${across} ${down}`;
      });
    const d = moves.length ? `${moves.join("")}H${endOf(each)}` : "";
    return html`<path class="series" d=${d} stroke=${each.colour} stroke-dasharray=${dashesOf(chart, index)} />`;
  }

  // Each line's tag stands at its end, moved apart where they would overlap.
  const ends = series.map((each) => ({ each, at: y(seriesValue(each, upto)) }));
  let floor = top - TAG_HEIGHT;
  const tags = ends
    .sort((one, other) => one.at - other.at)
    .map(({ each, at }, index) => {
      const lowest = bottom - TAG_HEIGHT * (ends.length - 1 - index);
      floor = Math.min(Math.max(at, floor + TAG_HEIGHT), lowest);
      return html`<text class="end" x=${endOf(each) + 7} y=${floor + 4}>${each.tag}</text>`;
    });

  const picture = [
    levels.map(
      (level) => html`<path class=${level ? "grid" : "axis"} d="M${left} ${y(level)}H${right}" />
        <text class="level" x=${left - 6} y=${y(level) + 4}>${FORMATS[unit](level)}</text>`,
    ),
    turns.map(
      (turn) => html`<path class="axis" d="M${xOfTurn(turn)} ${bottom}v4" />
        <text class="turn" x=${xOfTurn(turn)} y=${bottom + 16}>${turn}</text>`,
    ),
    html`<text class="turn" x=${(left + right) / 2} y=${bottom + 31}>End of turn</text>`,
    series.map(line),
    series.length > 1 && tags,
  ];
  const seqs = [...new Set(points.map(([seq]) => seq))].filter((seq) => seq <= upto);
  return { picture, x, y, seqs: seqs.sort((one, other) => one - other) };
}

/** The width of an element, which is 0 until it is first shown. */
function useWidth() {
  const box = useRef(/** @type {Element | null} */ (null));
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setWidth((old) => contentRect.width || old),
    );
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return { box, width };
}

/**
 * Nothing after the event `upto` is drawn.
 * @param {{ chart: Chart, height: number, upto?: number, onPick: (seq: number) => void }} props
 */
export function LineChart({ chart, height, upto = game.last, onPick }) {
  const { box, width } = useWidth();
  const plot = useMemo(
    () => (width ? plotted(chart, { width, height, upto }) : null),
    [width, upto],
  );
  const [pointed, setPointed] = useState({ upto, index: Infinity });
  const isMouse = useRef(true);
  if (!plot?.seqs.length) return html`<div class="chart" ref=${box}><svg height=${height} /></div>`;
  const { picture, x, y, seqs } = plot;
  const index = clamp(pointed.upto === upto ? pointed.index : Infinity, 0, seqs.length - 1);
  const seq = seqs[index];
  const point = (/** @type {number} */ at) => setPointed({ upto, index: at });

  /** @param {PointerEvent & { currentTarget: Element }} event */
  function follow({ pointerType, clientX, currentTarget }) {
    isMouse.current = pointerType === "mouse";
    const across = clientX - currentTarget.getBoundingClientRect().left;
    const before = Math.max(0, lastIndexBy(seqs, across, x));
    const after = Math.min(before + 1, seqs.length - 1);
    point(x(seqs[after]) - across < across - x(seqs[before]) ? after : before);
  }
  // A finger cannot hover, so a tap shows the values and the link below goes to the moment.
  const click = () => isMouse.current && onPick(seq);
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.key === "Enter") onPick(seq);
    else if (event.key === "ArrowLeft") point(index - 1);
    else if (event.key === "ArrowRight") point(index + 1);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const readings = chart.series.flatMap((series, order) => {
    const value = seriesValue(series, seq);
    return value === undefined ? [] : [{ ...series, value, dashes: dashesOf(chart, order) }];
  });
  /** @param {(typeof readings)[number]} reading */
  const legend = ({ name, tag, colour, power, value, dashes }) => html`<li>
    <svg width="26" height="10" aria-hidden="true"><path class="series" d="M0 5h26" stroke=${colour} stroke-dasharray=${dashes} /></svg>
    ${readings.length > 1 && html`<i>${tag}</i>`}<span>${name}</span>
    <b>${!chart.stepped && valueAt("fate", power, seq) ? "out" : FORMATS[chart.unit](value)}</b>
  </li>`;
  const when = [turnTitle(lineAt(seq)), chart.stepped && stageTitle(game.atlas, lineAt(seq))];
  return html`<div class="chart" ref=${box}>
    <svg role="img" tabindex="0" height=${height} onPointerDown=${follow} onPointerMove=${follow} onClick=${click} onKeyDown=${press}
      aria-label="${chart.title}. The arrow keys read its values, and Enter goes to that moment.">
      ${picture}
      <g class="cursor">
        <path d="M${x(seq)} ${MARGIN.top}V${height - MARGIN.bottom}" />
        ${readings.map(({ colour, value }) => html`<circle cx=${x(seq)} cy=${y(value)} r="4" fill=${colour} />`)}
      </g>
    </svg>
    <p class="chart-moment"><b>${when.filter(Boolean).join(", ")}</b>${eventLink(seq, `Go to e${seq}`)}</p>
    <ul class="legend">${readings.map(legend)}</ul>
  </div>`;
}
