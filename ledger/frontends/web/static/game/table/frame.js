// Around the table's panel: the stages and the prices above the map, and undo and next below.

import { capitalised, money } from "../../components/format.js";
import { Icon, STAGE_ICONS } from "../../components/icons.js";
import { html } from "../../components/view.js";
import { useSession } from "../session.js";

/** @import { AtTable } from "#server" */

/** @param {{ table: AtTable }} props */
export function TableStrip({ table }) {
  const { atlas, recorder } = useSession();
  /** @param {number} stage */
  function step(stage) {
    const line = recorder && !recorder.held && table.later_stages[stage];
    const isOpen = stage === table.stage && table.stage_is_open && !table.result;
    const face = html`<${Icon} name=${STAGE_ICONS[stage]} />${atlas.stages[stage].split(" ")[0]}`;
    return html`<li key=${stage} aria-current=${isOpen ? "step" : undefined}>
      ${
        line
          ? html`<button type="button" aria-label="Go on to Stage ${stage}: ${atlas.stages[stage]}"
              disabled=${recorder.isSending} onClick=${() => recorder.enter(line)}>${face}</button>`
          : html`<span>${face}</span>`
      }
    </li>`;
  }
  return html`<div class="table-strip">
    <ol class="stage-rail" aria-label="Stages">${[...STAGE_ICONS.keys()].slice(1).map(step)}</ol>
    <ul class="table-prices" aria-label="Prices">
      ${table.prices.map(
        ({ resource, price }) =>
          html`<li key=${resource}><${Icon} name=${resource} />${capitalised(resource)} <strong>${money(price)}</strong></li>`,
      )}
    </ul>
  </div>`;
}

/** @param {{ table: AtTable }} props */
export function TableBar({ table }) {
  const { recorder, nav } = useSession();
  const { onward, lines } = table;
  if (!recorder || !onward) return null;
  const last = lines.at(-1);
  const isQueued = recorder.lines.some(({ text }) => text === onward.line);
  return html`<div class="table-bar row dark">
    <button type="button" class="button" disabled=${!last || recorder.lines.length > 0}
      onClick=${() => last && nav.open({ kind: "undo", told: last })}><${Icon} name="undo" />Undo</button>
    <button type="button" class="button primary grow" disabled=${isQueued} onClick=${() => recorder.enter(onward.line)}>
      ${onward.label}
    </button>
  </div>`;
}
