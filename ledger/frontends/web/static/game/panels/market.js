// The Market tab, with the forms that sell and buy.

import { capitalised } from "../../components/format.js";
import { MarketView } from "../../components/panels.js";
import { html } from "../../components/view.js";
import { useChoices, useSession } from "../session.js";

export function MarketPanel() {
  const { seat, nav } = useSession();
  const trades = useChoices().data?.choices.filter(({ on_market }) => on_market) ?? [];
  /** @param {string} resource */
  const buttons = (resource) =>
    trades.map(({ form, values, blocked }) => {
      const open = () => nav.open({ kind: "form", form, values: { ...values, resource } });
      return html`<button type="button" class="button small" disabled=${Boolean(blocked)} title=${blocked} onClick=${open}>
        ${capitalised(form)}<span class="unseen"> ${resource}</span>
      </button>`;
    });
  return html`<div class="stack">
    <h2>The market</h2>
    <p class="quiet">${seat.market.pricing}</p>
    <${MarketView} market=${seat.market} powers=${seat.powers} extra=${buttons} />
  </div>`;
}
