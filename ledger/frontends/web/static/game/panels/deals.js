// The Deals tab: what is offered, open, kept and broken, and what falls due.

import { capitalised } from "../../components/format.js";
import { Badge, Figure, Table } from "../../components/parts.js";
import { html } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { useChoices, useSession } from "../session.js";

/** @import { DealRow, DealsData } from "#server" */

const ENDED = { broken: "Broken", kept: "Kept", lapsed: "Lapsed" };

export function DealsPanel() {
  const session = useSession();
  const { nav, seat } = session;
  /** @type {{ data?: DealsData, error?: string }} */
  const { data, error } = useData(() => session.api.get("deals"), [seat.event]);
  const forms = useChoices().data?.choices.filter((choice) => choice.makes_offer) ?? [];
  if (!data) return html`<${Loading} error=${error} />`;
  /** @param {string} wanted */
  const cards = (wanted) =>
    data.deals
      .filter(({ status }) => status === wanted)
      .map((deal) => html`<${DealCard} key=${deal.seq} deal=${deal} />`);
  const [offered, open] = [cards("offered"), cards("open")];
  const name = (/** @type {string} */ power) => session.nameOf(power);
  return html`<div class="stack">
    <h2>Deals</h2>
    <div class="chips">
      ${forms.map(
        ({ form, title, values, blocked }) =>
          html`<button key=${form} type="button" class="button small" disabled=${Boolean(blocked)} title=${blocked}
            onClick=${() => nav.open({ kind: "form", form, values })}>${title}</button>`,
      )}
    </div>
    ${!data.deals.length && html`<p class="quiet">There are no deals that you can see.</p>`}
    ${offered.length > 0 && html`<h3>Offered</h3>${offered}`}
    ${
      data.due.length > 0 &&
      html`<${Table} title="Falling due" headings=${["Turn", "From", "To", "What"]} align="llll"
        rows=${data.due.map(({ turn, giver, taker, what }) => [String(turn), name(giver), name(taker), what])} />`
    }
    ${open.length > 0 && html`<h3>Open</h3>${open}`}
    ${
      data.record.length > 0 &&
      html`<${Table} title="Who kept their word" headings=${["Power", "Kept", "Pacts broken", "Defaults"]} align="lrrr"
        rows=${data.record.map(({ power, kept, breaches, defaults }) => [name(power), ...[kept, breaches, defaults].map(String)])} />`
    }
    ${Object.entries(ENDED).map(([status, title]) => {
      const ended = cards(status);
      return (
        ended.length > 0 &&
        html`<details key=${status} class="action" open=${status === "broken"}>
          <summary>${title} (${ended.length})</summary>
          <div class="stack">${ended}</div>
        </details>`
      );
    })}
    ${data.left_out > 0 && html`<p class="quiet">${data.left_out} earlier ones are left out.</p>`}
  </div>`;
}

/** @param {{ deal: DealRow }} props */
export function DealCard({ deal }) {
  const session = useSession();
  const { seq, parties, terms, note, secret, kind } = deal;
  const isForMe = deal.waits_for && deal.waits_for === session.seat.me?.power;
  // A deal that came with a starting position has no event to explain.
  const event = deal.events?.[0];
  const label = `${secret ? "Secret pact" : capitalised(kind)} e${seq}`;
  return html`<section class="card stack ${isForMe ? "urgent" : ""}" aria-label=${label}>
    <div class="chips">
      <strong class="grow">${event ? html`<${Figure} why="e${event}">${label}<//>` : label}</strong>
      ${parties.map((power) => html`<${Badge} key=${power} power=${power} />`)}
    </div>
    ${terms && html`<p>${terms}</p>`}
    ${note && html`<p class="quiet">${note}</p>`}
    ${session.takesOrders && html`<${DealButtons} deal=${deal} />`}
  </section>`;
}

/** An answer goes at once. A default, or a matching line, is an order like any other. @param {{ deal: DealRow }} props */
function DealButtons({ deal: { seq, line = "", orders = [] } }) {
  const session = useSession();
  const { nav, draft } = session;
  const sending = useCommand();
  const offer = session.seat.offers.find(({ deal }) => deal.seq === seq);
  const lines = (draft?.text.split("\n") ?? []).filter(
    (each) => !["", draft?.parent.empty_packet].includes(each.trim()),
  );
  /** @type {(order: string, label: string) => unknown} */
  const drafted = (order, label) =>
    lines.includes(order)
      ? html`<p class="quiet">Among your orders: <code>${order}</code></p>`
      : html`<button type="button" class="button"
          onClick=${() => session.changeDraft([order, ...lines].join("\n"), `Added to your orders: ${order}`)}>${label}</button>`;
  /** @param {string} order */
  async function answer(order) {
    const { warnings } = await session.api.command("deals", { order });
    // Left in the draft, the line would offer it again when the orders are next sent.
    if (order.startsWith("withdraw ") && lines.includes(line))
      draft?.edit(lines.filter((each) => each !== line).join("\n"));
    await session.expectChange();
    nav.toast([`Sent: ${order}.`, ...warnings].join(" ").replaceAll("`", ""));
  }
  const buttons = orders.map((order) => {
    const label = capitalised(order.split(" ")[0]);
    if (label === "Default") return drafted(order, label);
    return html`<button type="button" class="button ${label === "Accept" ? "primary" : ""}" aria-busy=${sending.busy}
      onClick=${() => sending.run(() => answer(order))}>${label}</button>`;
  });
  if (offer && !orders.length) buttons.push(drafted(line, "Accept in my orders"));
  if (offer && orders.length) {
    const counter = () => nav.open({ kind: "form", form: offer.form, values: offer.values });
    buttons.push(html`<button type="button" class="button" onClick=${counter}>Counter</button>`);
  }
  if (!buttons.length) return null;
  return html`<div class="chips">${buttons}</div><${ErrorMessage} message=${sending.error} />`;
}
