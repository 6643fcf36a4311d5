// Small parts of the game page: a stage's medal, a cost, odds, a problem.

import { money, percent, quantity } from "../components/format.js";
import { GROUP_ICONS, hasIcon, Icon, STAGE_ICONS } from "../components/icons.js";
import { Bar } from "../components/parts.js";
import { classes, html } from "../components/view.js";
import { WithCode } from "../widgets/basics.js";

/** @import { Amounts, Chances, Estimate } from "#server" */
/** @import { Children } from "../components/view.js" */

/** The round icon of a stage, or of a group of orders that take up none. @param {{ stage: number, group?: string }} props */
export function Medal({ stage, group = "" }) {
  const icon = (!stage && GROUP_ICONS[group]) || STAGE_ICONS[stage];
  return html`<span class="medal stage-${stage}"><${Icon} name=${icon} /></span>`;
}

/** What an order costs. A negative amount is a gain. @param {{ cost?: Amounts, estimate?: Estimate | null }} props */
export function Cost({ cost, estimate }) {
  const about = estimate && estimate.low !== estimate.high && "about ";
  return Object.entries(cost ?? {}).map(
    ([item, amount]) =>
      amount !== 0 &&
      html`<span key=${item} class="amount ${amount < 0 ? "gain" : "loss"}" title=${item}>
        ${item === "cash" ? about : html`<${Icon} name=${item} />`}
        ${amount < 0 ? "+" : "−"}${quantity(item, Math.abs(amount))}${item !== "cash" && html`<span class=${classes(hasIcon(item) && "unseen")}> ${item}</span>`}
      </span>`,
  );
}

/** The range of an estimate, if it has one. @param {{ low: number, high: number, of: string }} props */
export function Range({ low, high, of }) {
  return (
    low !== high && html`<span class="quiet range">${of}: ${money(low)} to ${money(high)}</span>`
  );
}

/** @param {{ odds: Chances }} props */
export function OddsBar({ odds }) {
  return html`<div class="odds">
    <strong>${percent(odds.win)}</strong>
    <div class="grow">
      <${Bar} percent=${odds.win * 100} />
      <p>${odds.text}</p>
    </div>
  </div>`;
}

/** A warning shown beside its order need not quote it. @param {{ message: string, order: string }} props */
export function OrderWarning({ message, order }) {
  return html`<${Problem} kind="warning" message=${message.replace(`\`${order}\` `, "This ")} />`;
}

/** @param {{ kind: "error" | "warning", message: string, children?: Children }} props */
export function Problem({ kind, message, children }) {
  return html`<p class="message ${kind}"><${Icon} name="warning" /><span>${children}<${WithCode} text=${message} /></span></p>`;
}
