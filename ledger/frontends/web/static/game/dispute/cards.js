// Disputes on the game's page: a card for each, and the list of them all.

import { headline } from "../../components/event.js";
import { classes, html } from "../../components/view.js";
import { useData } from "../../lib/hooks.js";
import { WithCode } from "../../widgets/basics.js";
import { useSession } from "../session.js";
import { disputeLink } from "./address.js";

/** @import { DisputeData } from "#server" */

/** @param {{ dispute: DisputeData }} props */
export function DisputeCard({ dispute }) {
  const session = useSession();
  const { seq, power, event, text, event_text, answer } = dispute;
  const isOwn = session.api.role === power;
  const isDue = !answer && session.api.role === "master";
  const title = isOwn ? `Your dispute of e${event}` : `${session.nameOf(power)} disputes e${event}`;
  return html`<div class=${classes("card stack dispute", isDue && "urgent")}>
    <h3>${title}${answer && ": answered"}</h3>
    <p class="quiet"><${WithCode} text=${headline(event_text)} /></p>
    <blockquote>${text}</blockquote>
    <p>${answer ? html`<strong>${answer}</strong>` : `It has no answer yet. Its number is e${seq}.`}</p>
    <p><a class=${classes("button small", isDue && "primary")} href=${disputeLink(session.api, seq)}>Open the dispute</a></p>
  </div>`;
}

export function AllDisputes() {
  const session = useSession();
  const { api, seat } = session;
  /** @type {{ data?: { disputes: DisputeData[] } }} */
  const { data } = useData(() => api.get("disputes"), [seat.event]);
  if (!data?.disputes.length) return null;
  return html`<details class="action">
    <summary>All disputes (${data.disputes.length})</summary>
    <ul class="stack">
      ${data.disputes.map(
        ({ seq, power, event, answer }) => html`<li key=${seq}>
          <a href=${disputeLink(api, seq)}>${session.nameOf(power)} disputes e${event}</a> <small>${answer ? "answered" : "open"}</small>
        </li>`,
      )}
    </ul>
  </details>`;
}
