// What a line did, as a referee would say it.

import { html } from "../../components/view.js";

/** @param {string[]} sentences */
const said = (sentences) => sentences.map((sentence) => html`<p>${sentence}</p>`);

/** A long one is folded, but for its end. @param {{ outcome: string[], text?: string, most?: number }} props */
export function Outcome({ outcome, text, most = 12 }) {
  const folded = outcome.length > most + 2 ? outcome.slice(0, -most) : [];
  return html`<div class="told">
    ${folded.length > 0 && html`<details class="more"><summary>${folded.length} earlier</summary>${said(folded)}</details>`}
    ${said(outcome.slice(folded.length))}
    ${text && html`<code class="quiet">${text}</code>`}
  </div>`;
}
