// The disputed event: its order, dice and arithmetic, and the rules that were applied.

import { Dice } from "../../components/event.js";
import { Table } from "../../components/parts.js";
import { html } from "../../components/view.js";
import { WithCode } from "../../widgets/basics.js";
import { useSession } from "../session.js";

/** @import { Citation, Evidence } from "#server" */
/** @import { Children } from "../../components/view.js" */

/** @param {{ title: string, children: Children }} props */
export function Part({ title, children }) {
  return html`<section class="card stack" aria-label=${title}><h2>${title}</h2>${children}</section>`;
}

/** @param {{ steps: { seq: number, text: string }[], marked?: number }} props */
export function Steps({ steps, marked }) {
  const { nav } = useSession();
  return html`<ol class="steps">
    ${steps.map(
      ({ seq, text }) => html`<li key=${seq} aria-current=${seq === marked ? "true" : undefined}>
        <span class="grow"><${WithCode} text=${text} /></span>
        <button type="button" class="link" onClick=${() => nav.explain(`e${seq}`)}>e${seq}</button>
      </li>`,
    )}
  </ol>`;
}

/** @param {{ event: number, evidence: Evidence }} props */
export function OrderAndDice({ event, evidence: { order, dice, notes } }) {
  return html`
    <${Part} title="The order">
      ${order.length ? html`<${Steps} steps=${order} marked=${event} />` : html`<p class="quiet">No order that you may see led to it.</p>`}
      ${notes.map((note) => html`<p class="quiet">${note}</p>`)}
    <//>
    <${Part} title="The dice">
      ${dice.length ? html`<${Dice} rolls=${dice} /><${Steps} steps=${dice} marked=${event} />` : html`<p class="quiet">None that you may see were rolled for it.</p>`}
    <//>`;
}

/** @param {{ event: number, evidence: Evidence }} props */
export function Arithmetic({ event, evidence: { arithmetic } }) {
  if (!arithmetic.length) return null;
  return html`<${Part} title="The arithmetic"><${Steps} steps=${arithmetic} marked=${event} /><//>`;
}

/** @param {{ evidence: Evidence }} props */
export function Rules({ evidence: { rules, settings } }) {
  if (!rules.length) return null;
  const rows = Object.entries(settings).map(([key, value]) => [html`<code>${key}</code>`, value]);
  return html`<${Part} title=${rules.length > 1 ? "The rules" : "The rule"}>
    <div>
      ${rules.map((rule, place) => html`<${Rule} key=${rule.name} rule=${rule} isOpen=${!place} />`)}
      ${
        rows.length > 0 &&
        html`<details class="action">
          <summary>Where this game differs from the manual</summary>
          <${Table} title="In force in this game" rows=${rows} align="lr" />
        </details>`
      }
    </div>
  <//>`;
}

/** @param {{ rule: Citation, isOpen: boolean }} props */
function Rule({ rule: { name, text, place, source }, isOpen }) {
  return html`<details class="action" open=${isOpen}>
    <summary><code>${name}</code></summary>
    <div class="stack">
      ${text.map((line) => html`<p><${WithCode} text=${line} /></p>`)}
      <p class="quiet">${place ? `Source: the manual, under “${place}”. ${source}` : "The manual has no passage on it."}</p>
    </div>
  </details>`;
}
