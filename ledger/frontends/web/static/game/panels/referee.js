// The game master's tab: who is late, the disputes, and a form for each way of stepping in.

import { capitalised, counted } from "../../components/format.js";
import { Badge } from "../../components/parts.js";
import { html, useState } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import {
  ConfirmButton,
  CopyableLink,
  ErrorMessage,
  Loading,
  WithCode,
} from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { waitSummary } from "../header.js";
import { useSession } from "../session.js";
import { DisputeCard, Invitations, Proposals } from "./hosting.js";
import { waitDetails } from "./powers.js";

/** @import { ActionForm, DisputeData, MasterData, Values } from "#server" */
/** @typedef {{ message: string, link?: string }} Outcome */

export function RefereePanel() {
  const session = useSession();
  const { api, seat } = session;
  const [outcome, setOutcome] = useState(/** @type {Outcome | null} */ (null));
  /** @type {{ data?: MasterData, error?: string }} */
  const { data, error } = useData(
    () => api.get("master"),
    [seat.event, outcome, session.connection],
  );
  if (!data) return html`<${Loading} error=${error} />`;
  const links = data.seats.filter(({ link }) => link);
  const settle = data.actions.find(({ action }) => action === "settle");
  const answered = data.disputes.filter(({ answer }) => answer);
  /** @param {DisputeData} dispute */
  const disputeCard = (dispute) => html`<${DisputeCard} key=${dispute.seq} dispute=${dispute} />`;
  /** @param {Outcome} done */
  function finish(done) {
    setOutcome(done);
    session.expectChange();
    document.getElementById("panel")?.scrollTo(0, 0);
  }
  return html`<div class="stack">
    <h2>${waitSummary(session)}</h2>
    <p>${waitDetails(seat)}</p>
    <div role="status" class="stack">
      ${outcome && html`<p class="message success"><span><${WithCode} text=${outcome.message} /></span></p>`}
      ${outcome?.link && html`<${CopyableLink} label="The new private link" link=${outcome.link} isForOthers />`}
    </div>
    ${
      data.plays &&
      !seat.status.unsealed &&
      html`<p class="quiet">
        You play ${session.nameOf(data.plays)}, so you see only its view, and the other players must agree to a ruling, a rewind or a forced round.
      </p>`
    }
    ${data.mail_problems.map((problem) => html`<p class="message warning">Mail is not getting through. ${problem}</p>`)}
    <${Proposals} />
    <${Invitations} />
    ${data.disputes.filter(({ answer }) => !answer).map(disputeCard)}
    ${settle && html`<div><${ActionForm} action=${settle} onDone=${finish} /></div>`}
    <table>
      <caption>Seats</caption>
      <tbody>
        ${data.seats.map(
          ({ power, player, address, bot, state, misses }) => html`<tr>
            <th scope="row"><${Badge} power=${power} /><small>${bot ? "Bot" : [player, address].filter(Boolean).join(" · ")}</small></th>
            <td class="right"><span class="state ${state}">${capitalised(state)}</span>${misses > 0 && html`<small>${counted(misses, "deadline")} missed</small>`}</td>
          </tr>`,
        )}
      </tbody>
    </table>
    <h3>Step in</h3>
    <div>
      ${data.actions.map((action) => action !== settle && html`<${ActionForm} key=${action.action} action=${action} onDone=${finish} />`)}
      ${
        links.length > 0 &&
        html`<details class="action" name="action">
          <summary>The players' private links</summary>
          <div class="stack">${links.map(({ name, link }) => html`<${CopyableLink} label="Link for ${name}" link=${link} />`)}</div>
        </details>`
      }
      ${
        answered.length > 0 &&
        html`<details class="action" name="action">
          <summary>Disputes that were answered</summary>
          <div class="stack">${answered.map(disputeCard)}</div>
        </details>`
      }
    </div>
  </div>`;
}

/** @param {{ action: ActionForm, onDone: (outcome: Outcome) => void }} props */
function ActionForm({ action, onDone }) {
  const { api } = useSession();
  const [changes, setChanges] = useState({});
  const sending = useCommand();
  // While the form is open, a change in the game must not change the seat under the host's hand.
  const [opened, setOpened] = useState(/** @type {Values | null} */ (null));
  const values = { ...action.values, ...(opened?.power && { power: opened.power }), ...changes };
  const send = () =>
    sending.run(async () => {
      onDone(await api.command(`master/${action.action}`, { values }));
      setChanges({});
      setOpened(null);
    });
  /** The Enter key must not skip the question. @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (!action.consequence) send();
  }
  const whose = action.fields.find(({ name }) => name === "power")?.options;
  const chosen = whose?.find(({ value }) => value === values.power);
  const question = `${chosen ? `${chosen.label}${chosen.note ? ` (${chosen.note})` : ""}: ` : ""}${action.consequence}`;
  /** @type {(name: string, value: unknown) => void} */
  const change = (name, value) => setChanges((old) => ({ ...old, [name]: value }));
  /** @param {{ currentTarget: HTMLDetailsElement }} event */
  const toggle = (event) => setOpened(event.currentTarget.open ? action.values : null);
  return html`<details class="action" name="action" open=${Boolean(opened)} onToggle=${toggle}>
    <summary>${action.title}</summary>
    <form class="stack" onSubmit=${submit}>
      <p class="quiet">${action.hint}</p>
      <${Fields} fields=${action.fields} values=${values} onChange=${change} />
      <${ErrorMessage} message=${sending.error} />
      ${
        action.consequence
          ? html`<${ConfirmButton} label=${action.title} question=${question} onConfirm=${send} primary />`
          : html`<p><button class="button primary" aria-busy=${sending.busy}>${action.title}</button></p>`
      }
    </form>
  </details>`;
}
