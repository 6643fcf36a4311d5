// The panels: each hands the shared components what the tracks hold at one moment.

import { capitalised, money } from "../../components/format.js";
import { IconButton } from "../../components/icons.js";
import { MapKey } from "../../components/map-controls.js";
import {
  AreaView,
  MarketView,
  PowerCard,
  RosterView,
  richestOf,
  Sections,
  Worth,
} from "../../components/panels.js";
import { Badge, Table, usePage } from "../../components/parts.js";
import { html, useState, withValue } from "../../components/view.js";
import { LineChart } from "./chart.js";
import { game, standingOf, valueAt } from "./data.js";
import { eventLink } from "./dom.js";

/** @import { Standing } from "#server" */

/** @param {{ seq: number }} props */
export function PowerCards({ seq }) {
  return game.powers.map((power) => {
    const standing = standingOf(power, seq);
    const { playing, worth } = standing;
    const headline =
      playing && worth !== null
        ? html`<strong>${money(worth)}</strong>`
        : html`<strong class="quiet">${playing ? "Worth secret" : "Out"}</strong>`;
    return html`<${PowerCard} standing=${standing} fate=${valueAt("fate", power, seq)} headline=${headline} />`;
  });
}

const priceCharts = game.charts
  .filter(({ name }) => name === "prices")
  .flatMap((chart) =>
    chart.series.map((series) => {
      const name = series.name.toLowerCase();
      return { ...chart, name, title: `The price of ${name}`, series: [series] };
    }),
  );

/** @param {{ seq: number, onPick: (seq: number) => void }} props */
export function Market({ seq, onPick }) {
  /** @param {string} resource */
  const chart = (resource) =>
    html`<${LineChart} chart=${priceCharts.find(({ name }) => name === resource)} upto=${seq} height=${120} onPick=${onPick} />`;
  const powers = game.powers.map((power) => standingOf(power, seq));
  return html`<${MarketView} market=${valueAt("market", "", seq)} powers=${powers} extra=${chart} />`;
}

/** @param {{ seq: number }} props */
export function Officers({ seq }) {
  if (!officersAt(seq).length)
    return html`<p class="quiet">There are no officers at this moment.</p>`;
  /** @param {string} surname */
  function career(surname) {
    const past = (game.careers[surname] ?? []).filter((entry) => entry.seq <= seq);
    if (!past.length) return "Nothing of this officer's career has been made public.";
    const rows = past.map(({ seq: at, turn, change, ratings, battle }) => [
      turn || "Start",
      html`${capitalised(change)} ${battle ? eventLink(battle, `battle e${battle}`) : eventLink(at)}`,
      ratings,
    ]);
    return html`<${Table} headings=${["Turn", "Career", "Off./def."]} rows=${rows} align="llr" />`;
  }
  return game.powers.map(
    (power) =>
      html`<${RosterView} title=${html`<${Badge} power=${power} />`} roster=${valueAt("roster", power, seq)} career=${career} />`,
  );
}

/** @param {number} seq */
const officersAt = (seq) =>
  game.powers.flatMap((power) => valueAt("roster", power, seq)?.officers ?? []);

/** @param {{ seq: number }} props */
export function Detente({ seq }) {
  const ranked = (valueAt("ranking", "", seq) ?? []).map((power) => standingOf(power, seq));
  const note =
    ranked.length < game.powers.length
      ? "A power's cash and companies are its own secret until the game ends."
      : "Choose a power to see its assets, and what it has learnt by spying.";
  return html`<h2>Worth, if Détente came now</h2>
    ${ranked.map((each) => html`<${Assets} key=${each.power} standing=${each} richest=${richestOf(ranked)} seq=${seq} />`)}
    <p class="quiet">${note}</p>`;
}

/** @param {{ standing: Standing, richest: Standing, seq: number }} props */
function Assets({ standing, richest, seq }) {
  const { power, playing } = standing;
  const [isOpen, setOpen] = useState(power === game.viewer);
  const kinds = /** @type {const} */ (["valuation", "holdings", "intelligence"]);
  const sections = kinds.flatMap((kind) => valueAt(kind, power, seq) ?? []);
  const assets = playing
    ? html`<${Sections} sections=${sections} />`
    : html`<p class="quiet">A power that is out is worth nothing.</p>`;
  return html`<button type="button" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
      <${Worth} standing=${standing} richest=${richest} fate=${valueAt("fate", power, seq)} />
    </button>
    ${isOpen && assets}`;
}

/** @param {{ area: string, seq: number, onEvents: () => void }} props */
export function Area({ area, seq, onEvents }) {
  const { atlas, pick } = usePage();
  return html`<div class="row area-head">
      <h2 id="area-name" class="grow">${area}</h2>
      <button type="button" class="button small" onClick=${onEvents}>Events here</button>
      <${IconButton} icon="close" label="Close the area" onClick=${() => pick("")} />
    </div>
    <p class="quiet">${atlas.areas[area].kind}</p>
    <${AreaView} area=${area} facts=${valueAt("area", area, seq) ?? []} officers=${officersAt(seq)} />`;
}

const SHORTCUTS = [
  [["←", "→"], "An event; with Shift, a stage"],
  [["Page Up", "Page Down"], "A turn"],
  [["Home", "End"], "The start, the end"],
  [["Space"], "Play or pause"],
  [["+", "-", "0"], "Zoom in, out, to the whole map"],
  [["/"], "Search the log"],
];

/** @param {{ onClose: () => void }} props */
export function Key({ onClose }) {
  const { atlas, pick } = usePage();
  const areas = ["", ...Object.keys(atlas.areas).sort()];
  return html`<${MapKey} onClose=${onClose}>
    <p>The bands of the timeline are each power's territories.</p>
    <dl class="facts shortcuts">
      ${SHORTCUTS.map(([keys, use]) => html`<dt>${[...keys].map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${use}</dd>`)}
    </dl>
    <label>Go to an area <select id="find-area" onChange=${withValue(pick)}>${areas.map((area) => html`<option>${area}</option>`)}</select></label>
  <//>`;
}
