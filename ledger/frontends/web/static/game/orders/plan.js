// The draft as the server reads it: each stage of the turn, its orders, and what they leave.

import { quantity } from "../../components/format.js";
import { GROUP_ICONS, Icon } from "../../components/icons.js";
import { classes, html } from "../../components/view.js";
import { Medal, Problem, Range } from "../parts.js";
import { useChoices, useSession } from "../session.js";
import { Order, RemoveButton } from "./order-line.js";

/** @import { Choice, LinePreview, PreviewOnMap, StageHoldings } from "#server" */
/** @import { Session, TextPreview } from "../session.js" */

/** @param {{ preview: TextPreview }} props */
export function Plan({ preview }) {
  const { seat, atlas } = useSession();
  const choices = useChoices().data?.choices ?? [];
  const stages = [...atlas.stages.keys()].filter((stage) => stage >= (seat.status.stage || 1));
  /** The part of the plan that shows an order; 0 is that of the other orders. @param {LinePreview} order */
  const partOf = ({ turn, stage }) =>
    turn === seat.status.turn && stages.includes(stage) ? stage : 0;
  return html`
    <${Remarks} preview=${preview} />
    <${Bids} bids=${preview.bids} />
    <ol class="plan">
      ${[...stages, 0].map((stage) => {
        const orders = preview.lines.filter((order) => partOf(order) === stage);
        const offered = choices.filter((choice) => choice.stage === stage);
        return html`<${Stage} key=${stage} stage=${stage} preview=${preview} orders=${orders} choices=${offered} />`;
      })}
    </ol>
    ${preview.stages.length > 0 && html`<p class="quiet">${preview.assumes}</p>`}
  `;
}

/** The lines that cannot be read, and the warnings that belong to no line. @param {{ preview: TextPreview }} props */
function Remarks({ preview }) {
  const written = preview.text.split("\n");
  const numbers = new Set(preview.lines.map(({ line }) => line));
  return html`
    ${preview.errors.map(
      ({ line, message }) => html`<div class="unreadable">
        <${Problem} kind="error" message=${message}>
          ${line > 0 && html`Line ${line}: <code>${written[line - 1]}</code><br />`}
        <//>
        ${line > 0 && html`<${RemoveButton} line=${line} text=${written[line - 1]} />`}
      </div>`,
    )}
    ${preview.warnings.map(
      ({ line, message }) =>
        !numbers.has(line) && html`<${Problem} kind="warning" message=${message} />`,
    )}
  `;
}

/** @param {{ bids: PreviewOnMap["bids"] }} props */
function Bids({ bids: { used, limit } }) {
  const pips = Array.from({ length: Math.max(limit, used.length) }, (_, n) => n < used.length);
  return html`<p class=${classes("bids", used.length > limit && "over")}>
    <span class="pips" aria-hidden="true">${pips.map((isUsed) => html`<i class=${classes(isUsed && "used")} />`)}</span>
    <span><strong>${used.length} of ${limit} stages</strong> chosen, from Sell to Buy</span>
  </p>`;
}

/**
 * Open a list of these choices, or the form of the only one that is open.
 * @type {(session: Session, title: string, choices: Choice[]) => void}
 */
function offer({ nav }, title, choices) {
  const open = choices.filter(({ blocked }) => !blocked);
  if (open.length === 1) nav.open({ kind: "form", form: open[0].form, values: open[0].values });
  else nav.open({ kind: "choices", title, forms: choices.map(({ form }) => form) });
}

/** @param {{ stage: number, preview: TextPreview, orders: LinePreview[], choices: Choice[] }} props */
function Stage({ stage, preview, orders, choices }) {
  const session = useSession();
  const name = stage ? session.atlas.stages[stage] : "Other orders";
  const canAdd = stage > 0 && choices.some(({ blocked }) => !blocked);
  const refusal = stage > 0 && !canAdd && !orders.length && choices[0]?.blocked;
  const index = preview.stages.findIndex((row) => row.stage === stage);
  const [before, after] = [preview.stages[index - 1], preview.stages[index]];
  return html`<li class=${classes("stage", orders.length && "used", after?.dropped && "dropped")}>
    <div class="stage-head">
      <${Medal} stage=${stage} />
      <div class="grow">
        <h3>${name}</h3>
        ${after && html`<${Balance} before=${before} after=${after} always=${orders.length > 0} />`}
        ${refusal && html`<p class="quiet">${refusal}</p>`}
      </div>
      ${
        canAdd &&
        html`<button type="button" class="button small" aria-label="Add: ${name}" onClick=${() => offer(session, name, choices)}>
          <${Icon} name="add" />Add
        </button>`
      }
    </div>
    ${
      orders.length > 0 &&
      html`<ol class="orders">
        ${orders.map((order, n) => html`<${Order} order=${order} previous=${orders[n - 1]} preview=${preview} />`)}
      </ol>`
    }
    ${stage === 0 && html`<${Groups} choices=${choices} />`}
  </li>`;
}

/** A button for each group of the orders that take up no stage. @param {{ choices: Choice[] }} props */
function Groups({ choices }) {
  const session = useSession();
  const groups = [...new Set(choices.map(({ group }) => group))];
  return html`<div class="chips groups">
    ${groups.map((name) => {
      const members = choices.filter(({ group }) => group === name);
      return html`<button key=${name} type="button" class="button small" onClick=${() => offer(session, name, members)}>
        <${Icon} name=${GROUP_ICONS[name]} />${name}
      </button>`;
    })}
  </div>`;
}

/**
 * Cash and supplies at the end of a stage, if it changes them.
 * @param {{ before?: StageHoldings, after: StageHoldings, always: boolean }} props
 */
function Balance({ before, after, always }) {
  const items = /** @type {const} */ (["cash", "grain", "oil", "minerals"]);
  if (!always && items.every((item) => before?.[item] === after[item])) return null;
  return html`<p class="balance" title="What you hold after this stage">
    <span class="unseen">After this stage: </span>
    ${items.map(
      (item) => html`<span class=${classes(before && before[item] !== after[item] && "changed")}>
        ${item !== "cash" && html`<${Icon} name=${item} />`}${quantity(item, after[item])}
        <span class="unseen"> ${item} </span>
      </span>`,
    )}
    <${Range} low=${after.cash_low} high=${after.cash_high} of="Cash" />
  </p>`;
}
