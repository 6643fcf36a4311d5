// The panels of both pages. Each draws a view model of projections/panels/, and works nothing out.

import { capitalised, counted, money } from "./format.js";
import { Icon } from "./icons.js";
import { AreaLink, Badge, Bar, Figure, ownerColours, Table, usePage } from "./parts.js";
import { classes, html, useState } from "./view.js";

/** @import { Market, Roster, RosterRow, Section, Standing } from "#server" */
/** @import { Children } from "./view.js" */

/**
 * `fate` says how a power fell, where the page knows.
 * @param {{ standing: Standing, fate?: string, headline?: Children, children?: Children }} props
 */
export function PowerCard({ standing, fate, headline, children }) {
  const { power, playing, territories, units, spied } = standing;
  const land = html`<${Figure} why="${power} territories">${counted(territories, "territory", "territories")}<//>`;
  return html`<li class=${classes(!playing && "out")} style=${ownerColours(usePage().atlas, power)} data-power=${power}>
    <${Badge} power=${power} />
    ${headline}
    <small>${fate ?? html`${land} · ${counted(units, "unit")}`}</small>
    ${spied && html`<small>${spied}</small>`}
    ${children}
  </li>`;
}

/**
 * A power's worth, with a bar that is full for the richest.
 * @param {{ standing: Standing, richest: Standing, fate?: string, children?: Children }} props
 */
export function Worth({ standing: { power, playing, worth }, richest, fate = "Out", children }) {
  return html`<span class="worth-line" style=${ownerColours(usePage().atlas, power)}>
    <span class="grow"><${Badge} power=${power} /> ${children}</span>
    <strong class=${classes(!playing && "quiet")}>${playing ? html`<${Figure} why="${power} worth">${money(worth ?? 0)}<//>` : fate}</strong>
    <${Bar} percent=${(100 * Math.max(0, worth ?? 0)) / Math.max(1, richest.worth ?? 0)} />
  </span>`;
}

/**
 * Each price on its track, and who holds how much. `extra` adds to a resource's card.
 * @param {{ market: Market, powers: Standing[], extra: (resource: string) => Children }} props
 */
export function MarketView({ market: { prices, lowest, highest, stockpiles }, powers, extra }) {
  const items = Object.keys(stockpiles);
  const rows = powers.map(({ power, stocks }) => [
    html`<${Badge} power=${power} />`,
    ...items.map((item) => html`<${Figure} why="${power} ${item}">${stocks[item] ?? 0}<//>`),
  ]);
  return html`<div class="stack">
    ${!prices.length && html`<p class="quiet">The market has not opened.</p>`}
    ${prices.map(
      ({
        resource,
        price,
        level,
        closed,
        buying,
      }) => html`<div key=${resource} class="card price ${resource}">
        <div class="row">
          <${Icon} name=${resource} />
          <h3 class="grow">${capitalised(resource)}</h3>
          <strong class="large"><${Figure} why=${!closed && `${resource} price`}>${money(price)}<//></strong>
        </div>
        <${Bar} percent=${level} />
        ${closed && html`<p class="quiet">The last turn closed at <${Figure} why="${resource} price">${money(closed)}<//>.</p>`}
        ${buying && html`<p class="quiet">Buying starts at ${money(buying)}.</p>`}
        <div class="row"><p class="quiet grow">${money(lowest)} to ${money(highest)}</p>${extra(resource)}</div>
      </div>`,
    )}
    <${Table} title="Stockpiles" headings=${["Power", ...Object.values(stockpiles)]} rows=${rows}
      align=${"l".padEnd(items.length + 1, "r")} />
  </div>`;
}

/** Holdings, a valuation or intelligence. @param {{ sections: Section[] }} props */
export function Sections({ sections }) {
  /** @param {Section["rows"][number]} row */
  const cells = ({ label, value, why, note, area }) => [
    html`<${AreaLink} area=${area}><${Figure} why=${!value && why}>${capitalised(label)}<//><//>
      ${note && html`<small>${note}</small>`}`,
    value && html`<strong><${Figure} why=${why}>${value}<//></strong>`,
  ];
  return sections.map(
    ({ title, unit, rows }) =>
      rows.length > 0 &&
      html`<${Table} key=${title} title=${title} headings=${["", unit]} rows=${rows.map(cells)} align="lr" />`,
  );
}

/**
 * With `career`, an officer's name opens what that draws.
 * @param {{ title: Children, roster: Roster, career?: (surname: string) => Children }} props
 */
export function RosterView({ title, roster: { officers, spied }, career }) {
  if (!officers.length) return null;
  return html`<table class="roster">
      <caption>${title}</caption>
      <thead><tr>${["Officer", "Off.", "Def.", "Post"].map((text) => html`<th scope="col">${text}</th>`)}</tr></thead>
      <tbody>${officers.map((each) => html`<${OfficerRow} key=${each.surname} officer=${each} career=${career} />`)}</tbody>
    </table>
    ${spied && html`<p class="quiet">${spied}</p>`}`;
}

/** @param {{ officer: RosterRow, career?: (surname: string) => Children }} props */
function OfficerRow({ officer: { surname, title, offense, defense, post }, career }) {
  const [isOpen, setOpen] = useState(false);
  const name = career
    ? html`<button type="button" class="link" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>${title}</button>`
    : html`<${Figure} why=${surname}>${title}<//>`;
  return html`<tr>
      <th scope="row">${name}</th><td>${offense}</td><td>${defense}</td>
      <td><${AreaLink} area=${post}>${post}<//></td>
    </tr>
    ${isOpen && html`<tr><td colspan="4" class="career">${career?.(surname)}</td></tr>`}`;
}

/**
 * What is in an area, and what lies next to it. `children` come between the two.
 * @param {{ area: string, facts: string[][], officers: RosterRow[], children?: Children }} props
 */
export function AreaView({ area, facts, officers, children }) {
  const { atlas, pick } = usePage();
  const { companies, links } = atlas.areas[area];
  const posted = officers
    .filter(({ post }) => post === area)
    .map(({ title, offense, defense }) => `${title} (${offense}/${defense})`);
  const lists = Object.entries({ Officers: posted, Companies: companies });
  return html`<dl class="facts">
      ${facts.map(([label, fact]) => html`<dt>${label}</dt><dd><${Figure} why=${area}>${fact}<//></dd>`)}
      ${lists.map(([label, names]) => names.length > 0 && html`<dt>${label}</dt><dd>${names.join(", ")}</dd>`)}
    </dl>
    ${children}
    <h3>Next to</h3>
    <div class="chips">
      ${links.map((link) => html`<button type="button" class="button small" onClick=${() => pick(link)}>${link}</button>`)}
    </div>`;
}

/** After an appeal, the winner need not be the richest. @param {Standing[]} powers */
export const richestOf = (powers) =>
  powers.reduce((best, each) => ((each.worth ?? 0) > (best.worth ?? 0) ? each : best));
