// Explaining a figure or an event from the ledger, and disputing an event.

import { headline } from "../components/event.js";
import { Dialog } from "../components/parts.js";
import { withOwnTimes } from "../components/times.js";
import { html, useState, withValue } from "../components/view.js";
import { useCommand, useData } from "../lib/hooks.js";
import { ErrorMessage, Loading } from "../widgets/basics.js";
import { disputeLink } from "./dispute/address.js";
import { useSession } from "./session.js";

/** @import { Explanation } from "#server" */

/**
 * @param {string} subject
 * @returns {{ data?: Explanation, error?: string }}
 */
function useWhy(subject) {
  const { api } = useSession();
  return useData(() => api.get("why", { subject }), [subject]);
}

/** @param {{ why: Explanation, onEvent?: (seq: number) => void }} props */
function WhyLines({ why, onEvent }) {
  return html`<ol class="why">
    ${why.lines.map(
      ({ text, seq, depth }) => html`<li style=${{ "--depth": depth }}>
        <span class="grow">${withOwnTimes(text)}</span>
        ${seq > 0 && onEvent && html`<button type="button" class="link" onClick=${() => onEvent(seq)}>e${seq}</button>`}
      </li>`,
    )}
  </ol>`;
}

/** @param {{ subject: string, onClose: () => void }} props */
export function WhyDialog({ subject: first, onClose }) {
  const { nav, canDispute, seat } = useSession();
  const [trail, setTrail] = useState([first]);
  const subject = trail[trail.length - 1];
  const { data, error } = useWhy(subject);
  const event = Number(/^e(\d+)$/.exec(subject)?.[1]);
  const dispute = () => nav.showModal({ kind: "dispute", event });
  /** @param {number} seq */
  const follow = (seq) => seq !== event && setTrail([...trail, `e${seq}`]);
  return html`<${Dialog} title=${(!error && data?.title) || `Why: ${subject}`} onClose=${onClose}>
    ${data && !error ? html`<${WhyLines} why=${data} onEvent=${follow} />` : html`<${Loading} error=${error} />`}
    <div class="row">
      ${trail.length > 1 && html`<button type="button" class="button" onClick=${() => setTrail(trail.slice(0, -1))}>Back</button>`}
      ${event > 0 && canDispute && html`<button type="button" class="button" onClick=${dispute}>Dispute this event</button>`}
      ${event > 0 && seat.may_replay && html`<button type="button" class="button" onClick=${() => nav.showModal({ kind: "whatif", event })}>What if?</button>`}
    </div>
  <//>`;
}

/** @param {{ event: number, onClose: () => void }} props */
export function DisputeDialog({ event, onClose }) {
  const session = useSession();
  const { data, error } = useWhy(`e${event}`);
  const [text, setText] = useState("");
  const sending = useCommand();
  const send = sending.submits(async () => {
    const { seq } = await session.api.command("disputes", { event, text });
    onClose();
    location.assign(disputeLink(session.api, seq));
  });
  return html`<${Dialog} title="Dispute event ${event}" onClose=${onClose}>
    <p>${withOwnTimes(headline(data?.lines.find(({ seq }) => seq === event)?.text ?? ""))}</p>
    <form class="stack" onSubmit=${send}>
      <div class="field">
        <label for="dispute">What do you think is wrong?</label>
        <textarea id="dispute" rows="3" required value=${text} onInput=${withValue(setText)} />
        <p class="quiet">The game master is told, and every player can read it.</p>
      </div>
      <${ErrorMessage} message=${sending.error} />
      <p><button class="button primary" aria-busy=${sending.busy}>Send the dispute</button></p>
    </form>
    <h3>How it came about</h3>
    ${data ? html`<${WhyLines} why=${data} />` : html`<${Loading} error=${error} />`}
  <//>`;
}
