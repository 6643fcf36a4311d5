// The receipt for a filed packet, with the signed checkpoint that the player should keep.

import { spellTime } from "../../components/times.js";
import { html } from "../../components/view.js";
import { WithCode } from "../../widgets/basics.js";
import { waitSummary } from "../header.js";
import { Problem } from "../parts.js";
import { useSession } from "../session.js";
import { SheetFrame } from "../sheet-frame.js";

/** @import { ReceiptAndDraft } from "#server" */

/** Opens the last receipt that this browser was given, if there is one. */
export function ReceiptLink() {
  const { receipt, nav } = useSession();
  if (!receipt) return null;
  return html`<p><button type="button" class="link" onClick=${() => nav.open({ kind: "receipt", receipt })}>
    Your receipt for turn ${receipt.turn}
  </button></p>`;
}

/** @param {{ receipt: ReceiptAndDraft }} props */
export function ReceiptSheet({ receipt }) {
  const session = useSession();
  const { status } = session.seat;
  const isPending = receipt.turn === status.turn && !status.ending;
  const until = session.seat.plays_at || status.deadline;
  const isCounted = status.filed.includes(session.seat.me?.power ?? "");
  const file = `data:text/plain;charset=utf-8,${encodeURIComponent(receipt.checkpoint)}`;
  /** @param {string[]} lines */
  const list = (lines) => html`<ul class="receipt-lines">
    ${lines.map((line) => html`<li class="order-text">${line}</li>`)}
  </ul>`;
  return html`<${SheetFrame} title="Orders sent" subtitle="Receipt for turn ${receipt.turn}">
    <div class="sheet-body stack" tabindex="0">
      ${
        isPending &&
        html`<p class="message success" role="status">
          <span>
            ${isCounted && `${waitSummary(session)}. `}You may change your orders until the turn is played${until ? `, by ${spellTime(until, session.seat.status.zone)}` : ""}.
          </span>
        </p>`
      }
      ${list(receipt.orders)}
      ${receipt.estimates?.map(({ line, text }) => html`<p class="quiet">Line ${line}: ${text}</p>`)}
      ${receipt.warnings.map(
        ({ line, message }) =>
          html`<${Problem} kind="warning" message=${message}>${line > 0 && `Line ${line}: `}<//>`,
      )}
      ${receipt.offers.map(({ line, note = "" }) => html`<p class="paragraph">Line ${line}: <${WithCode} text=${note} /></p>`)}
      ${[...(receipt.replies ?? []), ...(receipt.due ?? [])].map((text) => html`<p>${text}</p>`)}
      ${receipt.dropped.length > 0 && html`<h3>No longer ordered</h3>${list(receipt.dropped)}`}
      <h3>Proof</h3>
      <p class="quiet">
        Keep the referee's signed checkpoint. With it, an audit of the game's export shows whether its history was rewritten.
      </p>
      <p><a class="button" href=${file} download="checkpoint-${session.api.game}-turn-${receipt.turn}.txt">Save the checkpoint</a></p>
      <details class="more">
        <summary>Commitment and signature</summary>
        <pre>${`commitment ${receipt.commitment}\nsalt ${receipt.salt}\n\n${receipt.checkpoint}`}</pre>
      </details>
    </div>
  <//>`;
}
