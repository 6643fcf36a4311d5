// The Orders tab: decisions that are due, then the draft as a plan of the turn.

import { Icon } from "../../components/icons.js";
import { html } from "../../components/view.js";
import { useCommand } from "../../lib/hooks.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { PowersPanel } from "../panels/powers.js";
import { useSession } from "../session.js";
import { Decisions } from "./decisions.js";
import { Plan } from "./plan.js";
import { ReceiptLink } from "./receipt.js";
import { TextEditor } from "./text-editor.js";

/** @param {{ isWide: boolean }} props */
export function OrdersPanel({ isWide }) {
  const { takesOrders } = useSession();
  return html`<div class="stack">
    <h2 class="unseen">Orders</h2>
    <${Decisions} />
    <${takesOrders ? DraftView : PowersPanel} isWide=${isWide} />
    <${ReceiptLink} />
  </div>`;
}

/** @param {{ isWide: boolean }} props */
function DraftView({ isWide }) {
  const session = useSession();
  const { nav, preview, previewFailure } = session;
  const suggesting = useCommand();
  async function suggest() {
    const { text } = await session.api.post("suggest", {});
    session.changeDraft(text, "A suggested turn is in your orders. Change what you like.");
  }
  return html`
    <div class="row toolbar">
      <button type="button" class="button" aria-busy=${suggesting.busy} onClick=${() => suggesting.run(suggest)}>
        <${Icon} name="idea" />Suggest a turn
      </button>
      <button type="button" class="button" aria-pressed=${nav.showsText} onClick=${() => nav.toggleText()}>
        <${Icon} name="text" />Edit as text
      </button>
    </div>
    <${ErrorMessage} message=${suggesting.error} />
    ${nav.showsText && !isWide && html`<${TextEditor} />`}
    ${preview && previewFailure && html`<${ErrorMessage} message="This plan may be out of date. ${previewFailure}" />`}
    ${preview ? html`<${Plan} preview=${preview} />` : html`<${Loading} error=${previewFailure} />`}
    <p><button type="button" class="button" onClick=${() => nav.showModal({ kind: "sandbox" })}>Try it in the sandbox</button></p>
  `;
}
