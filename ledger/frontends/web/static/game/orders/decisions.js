// What waits for the player's decision: a conflict of drafts, a question, a vote or an offer.

import { html } from "../../components/view.js";
import { OwnAbsence } from "../panels/absences.js";
import { DealCard } from "../panels/deals.js";
import { Invitations, Proposals } from "../panels/hosting.js";
import { useSession } from "../session.js";

export function Decisions() {
  const { seat, nav, isPlaying } = useSession();
  const question = isPlaying && seat.status.question;
  const answer = () => nav.open({ kind: "form", form: "answer", values: {} });
  return html`
    <${OwnAbsence} />
    <${Conflict} />
    <${UnsentDraft} />
    ${
      question &&
      html`<div class="card urgent stack">
        <h3>The game waits for your answer</h3>
        <p>${question.prompt}</p>
        <p><button type="button" class="button primary" onClick=${answer}>Answer</button></p>
      </div>`
    }
    <${Proposals} />
    <${Invitations} />
    ${isPlaying && seat.offers.map(({ deal }) => html`<${DealCard} key=${deal.seq} deal=${deal} />`)}
  `;
}

function Conflict() {
  const { draft } = useSession();
  const conflict = draft?.conflict;
  if (!conflict) return null;
  const isOldTurn = conflict.turn !== draft.parent.turn;
  const wasFiled = conflict.stale || conflict.filed !== draft.parent.filed;
  const sender = conflict.filed_by === "mail" ? "by mail" : "from elsewhere";
  const [title, theirs] = isOldTurn
    ? [
        `These orders were written for turn ${draft.parent.turn}`,
        `Your orders for turn ${conflict.turn}`,
      ]
    : wasFiled
      ? [`Other orders were sent ${sender}`, `Sent ${sender}`]
      : ["Your orders were changed in another tab", "In the other tab"];
  /** @type {(heading: string, text: string, label: string) => unknown} */
  const version = (heading, text, label) => html`<div class="version">
    <h4>${heading}</h4>
    <pre>${text.trim() || "(no orders)"}</pre>
    <button type="button" class="button" onClick=${() => draft.resolve(text)}>${label}</button>
  </div>`;
  return html`<div class="card urgent stack" role="alert">
    <h3>${title}</h3>
    <p>Nothing has been overwritten. Choose which to carry on with.</p>
    ${version("On this page", draft.text, "Keep this page's")}
    ${version(theirs, draft.theirText, "Use the other")}
  </div>`;
}

function UnsentDraft() {
  const session = useSession();
  const { draft, takesOrders } = session;
  const text = draft?.parent.unsent;
  if (!text?.trim() || !takesOrders || draft?.text) return null;
  const reuse = () => session.changeDraft(text, "The old draft is in your orders.");
  return html`<div class="card urgent stack">
    <h3>Your last draft was never sent</h3>
    <pre>${text.trim()}</pre>
    <p><button type="button" class="button" onClick=${reuse}>Use it for this turn</button></p>
  </div>`;
}
