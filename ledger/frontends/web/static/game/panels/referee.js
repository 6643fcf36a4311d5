// The game master's tab: who is late, the disputes, and a form for each way of stepping in.

import { capitalised, counted } from "../../components/format.js";
import { Badge } from "../../components/parts.js";
import { html, useState } from "../../components/view.js";
import { useData } from "../../lib/hooks.js";
import { CopyableLink, Loading } from "../../widgets/basics.js";
import { AllDisputes, DisputeCard } from "../dispute/cards.js";
import { waitSummary } from "../header.js";
import { useSession } from "../session.js";
import { Absences } from "./absences.js";
import { ActionForm, OutcomeNote } from "./action-form.js";
import { Invitations, Proposals } from "./hosting.js";
import { waitDetails } from "./powers.js";

/** @import { MasterData } from "#server" */
/** @import { Outcome } from "./action-form.js" */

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
  const open = data.disputes.filter(({ answer }) => !answer);
  /** @param {boolean} areRulings */
  const forms = (areRulings) =>
    data.actions
      .filter(({ is_ruling }) => is_ruling === areRulings)
      .map(
        (action) => html`<${ActionForm} key=${action.action} action=${action} onDone=${finish} />`,
      );
  const cover = data.actions.find(({ action }) => action === "away");
  /** @param {string} power */
  const silenceCard = (power) => html`<div key=${power} class="card urgent stack">
    <h3>${session.nameOf(power)} keeps missing deadlines</h3>
    <p>You can have the game wait, or let a bot or a friend play the seat for a time.</p>
    <${ActionForm} action=${{ ...cover, title: `Choose for ${session.nameOf(power)}` }} fixed=${{ power }} onDone=${finish} />
  </div>`;
  /** @param {Outcome} done */
  function finish(done) {
    setOutcome(done);
    session.expectChange();
    document.getElementById("panel")?.scrollTo(0, 0);
  }
  return html`<div class="stack">
    <h2>${waitSummary(session)}</h2>
    <p>${waitDetails(seat)}</p>
    <${OutcomeNote} outcome=${outcome} />
    ${
      data.plays &&
      !seat.status.unsealed &&
      html`<p class="quiet">
        You play ${session.nameOf(data.plays)}, so ${!seat.status.ending && "you see only its view, and "}the other players must agree to a ruling, a rewind or a forced round.
      </p>`
    }
    ${data.mail_problems.map((problem) => html`<p class="message warning">Mail is not getting through. ${problem}</p>`)}
    <${Absences} />
    ${cover && seat.status.silent.map(silenceCard)}
    <${Proposals} />
    <${Invitations} />
    ${open.map((dispute) => html`<${DisputeCard} key=${dispute.seq} dispute=${dispute} />`)}
    <table>
      <caption>Seats</caption>
      <tbody>
        ${data.seats.map(
          ({ power, player, address, bot, state, misses }) => html`<tr>
            <th scope="row"><${Badge} power=${power} /><small>${bot ? "Bot" : [player, address].filter(Boolean).join(" · ")}</small></th>
            <td class="right">${(!seat.table || state === "out") && html`<span class="state ${state}">${capitalised(state)}</span>`}${misses > 0 && html`<small>${counted(misses, "deadline")} missed</small>`}</td>
          </tr>`,
        )}
      </tbody>
    </table>
    <h3>Step in</h3>
    <div>
      ${forms(false)}
      ${
        links.length > 0 &&
        html`<details class="action" name="action">
          <summary>The players' private links</summary>
          <div class="stack">${links.map(({ name, link }) => html`<${CopyableLink} label="Link for ${name}" link=${link} />`)}</div>
        </details>`
      }
    </div>
    <h3>Make a ruling</h3>
    <div>${forms(true)}</div>
    <${AllDisputes} />
  </div>`;
}
