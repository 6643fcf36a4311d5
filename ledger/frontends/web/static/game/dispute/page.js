// A dispute's own page. Each viewer is shown what their view of the game allows.

import { headline } from "../../components/event.js";
import { capitalised } from "../../components/format.js";
import { Icon } from "../../components/icons.js";
import { Badge } from "../../components/parts.js";
import { html, useEffect, useState } from "../../components/view.js";
import { useData } from "../../lib/hooks.js";
import { HttpError } from "../../lib/http.js";
import { knownSeats, pageOf } from "../../lib/seats.js";
import { CopyableLink, Loading, WithCode } from "../../widgets/basics.js";
import { Modals } from "../modals.js";
import { openGame, Toast } from "../page.js";
import { ActionForm, OutcomeNote } from "../panels/action-form.js";
import { ProposalCard } from "../panels/hosting.js";
import { useSession } from "../session.js";
import { WhatIf } from "../whatif/panel.js";
import { disputeLink, disputePath, findRole } from "./address.js";
import { Arithmetic, OrderAndDice, Part, Rules, Steps } from "./evidence.js";

/** @import { Ballot, DisputeRecord, MasterData } from "#server" */
/** @import { Outcome } from "../panels/action-form.js" */

const SIGNED_OUT =
  "Only the game's players and spectators may read this dispute, and this browser does not know you yet. Open your private link to the game in this browser, then come back and press “Try again”. If you have no link, ask the game master for one.";
const OUTCOMES = {
  open: "It is open",
  carried: "It was carried",
  rejected: "It was rejected",
  failed: "It was agreed, but could not be carried out",
  lapsed: "It lapsed",
};

/** @type {(game: string, dispute: number) => ReturnType<typeof openGame>} */
export async function openDispute(game, dispute) {
  const View = () => html`<${DisputePage} dispute=${dispute} />`;
  return openGame(game, await findRole(game), View).catch((error) => {
    throw error instanceof HttpError && error.status === 404 ? new Error(SIGNED_OUT) : error;
  });
}

/** @param {{ dispute: number }} props */
function DisputePage({ dispute }) {
  const { api, seat, connection } = useSession();
  /** @type {{ data?: DisputeRecord, error?: string }} */
  const { data, error } = useData(() => api.get(`disputes/${dispute}`), [seat.event, connection]);
  useEffect(() => {
    document.title = `Dispute e${dispute} · ${api.game} · Supremacy`;
  }, []);
  const viewer = api.role === "master" ? "Game master" : "Spectator";
  return html`<div class="dispute-page">
    <header class="top-bar dark">
      <a class="row grow" href=${pageOf(api)}><${Icon} name="back" /><span class="one-line">${api.game}</span></a>
      ${seat.me && api.role !== "master" ? html`<${Badge} power=${seat.me.power} />` : html`<span>${viewer}</span>`}
    </header>
    <main class="stack">
      ${data ? html`<${Record} record=${data} />` : html`<h1>Dispute e${dispute}</h1><${Loading} error=${error} />`}
    </main>
    <${Toast} />
    <${Modals} />
  </div>`;
}

/** @param {{ record: DisputeRecord }} props */
function Record({ record }) {
  const { api } = useSession();
  const { seq, event, evidence, votes } = record;
  return html`
    <h1>${record.title} <span class="state ${record.answer ? "filed" : "waiting"}">${record.answer ? "Answered" : "Open"}</span></h1>
    <div class="columns">
      <div class="stack">
        <${Part} title="The complaint">
          <blockquote>${record.complaint}</blockquote>
          ${
            evidence
              ? html`<p class="quiet">It is about ${evidence.title}:</p>
                <p><${WithCode} text=${headline(evidence.text)} /></p>
                <p><a href="${api.url("replay")}#e${event}">See it in the replay</a></p>`
              : html`<p class="quiet">e${event} is a secret that your view does not include.</p>`
          }
          ${record.notes.map((note) => html`<p class="quiet"><${WithCode} text=${note} /></p>`)}
        <//>
        <${Answer} record=${record} />
        ${votes.length > 0 && html`<${Part} title="The votes">${votes.map((each) => html`<${Votes} key=${each.seq} ballot=${each} />`)}<//>`}
        ${evidence && html`<${OrderAndDice} event=${event} evidence=${evidence} />`}
      </div>
      <div class="stack">${evidence && html`<${Arithmetic} event=${event} evidence=${evidence} /><${Rules} evidence=${evidence} />`}</div>
    </div>
    <${Part} title="What would have happened"><${WhatIf} event=${event} dispute=${seq} /><//>
    ${api.role === "master" && html`<${Rulings} record=${record} />`}
    <${Sharing} dispute=${seq} />`;
}

/** @param {{ record: DisputeRecord }} props */
function Answer({ record: { answer, rulings } }) {
  const { api } = useSession();
  const showForms = () => document.getElementById("rulings")?.scrollIntoView();
  const steps = rulings.map(({ seq, text, effects, is_void }) => ({
    seq,
    text: [...(is_void ? ["A rewind has voided this."] : []), text, ...effects].join("\n"),
  }));
  return html`<${Part} title="The answer">
    ${steps.length > 0 && html`<${Steps} steps=${steps} />`}
    ${!answer && html`<p>It has no answer yet. ${api.role === "master" && html`<button type="button" class="link" onClick=${showForms}>Make a ruling</button>`}</p>`}
  <//>`;
}

/** @param {{ ballot: Ballot }} props */
function Votes({ ballot: { seq, action, reason, votes, outcome } }) {
  const session = useSession();
  const open = session.seat.proposals.find((proposal) => proposal.seq === seq);
  if (open) return html`<${ProposalCard} proposal=${open} />`;
  const cast = Object.entries(votes).map(
    ([power, vote]) =>
      `${session.nameOf(power)} ${vote === null ? "did not vote" : vote ? "agreed" : "refused"}`,
  );
  const text = `The host proposed to ${action}. Reason: ${reason}\n${OUTCOMES[outcome]}. ${capitalised(cast.join(", ") || "nobody had a vote")}.`;
  return html`<${Steps} steps=${[{ seq, text }]} />`;
}

/** The game master's forms, each of which answers this dispute. @param {{ record: DisputeRecord }} props */
function Rulings({ record: { seq, power, evidence, answer } }) {
  const session = useSession();
  const [outcome, setOutcome] = useState(/** @type {Outcome | null} */ (null));
  /** @type {{ data?: MasterData, error?: string }} */
  const { data, error } = useData(() => session.api.get("master"), [session.seat.event]);
  const fixed = { dispute: `${seq}`, answers: [`${seq}`] };
  const likely = { owner: power, area: evidence?.areas[0], to: `${evidence?.turn}` };
  const forms = data?.actions.filter(
    ({ action, is_ruling }) => is_ruling && action !== "invite" && !(answer && action === "settle"),
  );
  /** @param {Outcome} done */
  function finish(done) {
    setOutcome(done);
    session.expectChange();
  }
  return html`<div id="rulings">
    <${Part} title=${answer ? "Rule again" : "Make a ruling"}>
      <${OutcomeNote} outcome=${outcome} />
      ${
        forms
          ? html`<div>${forms.map((form) => html`<${ActionForm} key=${form.action} action=${form} fixed=${fixed} likely=${likely} onDone=${finish} />`)}</div>`
          : html`<${Loading} error=${error} />`
      }
    <//>
  </div>`;
}

/** @param {{ dispute: number }} props */
function Sharing({ dispute }) {
  const { game, role } = useSession().api;
  const others = knownSeats().filter((seat) => seat.game === game && seat.role !== role);
  return html`<div class="card stack">
    <${CopyableLink} label="This page, for anyone who may see the game" link=${location.origin + disputePath(game, dispute)} isForOthers />
    <div class="chips">${others.map((seat) => html`<a class="button small" href=${disputeLink(seat, dispute)}>${seat.label}</a>`)}</div>
  </div>`;
}
