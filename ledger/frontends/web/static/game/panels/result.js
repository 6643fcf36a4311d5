// The Result tab, at the end of the game: who won, why, and the whole record.

import { capitalised } from "../../components/format.js";
import { Icon } from "../../components/icons.js";
import { richestOf, Worth } from "../../components/panels.js";
import { html } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { reachable } from "../../lib/http.js";
import { ErrorMessage } from "../../widgets/basics.js";
import { DisputeCard } from "../dispute/cards.js";
import { useSession } from "../session.js";
import { Proposals } from "./hosting.js";

/** @import { RematchData, Story } from "#server" */

const REMATCH_POLL_MS = 4000;

export function RecordLinks() {
  const { api } = useSession();
  return html`<div class="chips fill">
    <a class="button" href=${api.url("replay")}>Replay</a>
    <a class="button" href="${api.url("replay")}#statistics">Statistics</a>
    <a class="button" href=${api.url("export")} download>Export</a>
  </div>`;
}

/** The game has no more events, so its pulse does not tell when the host opens the next one. */
function Rematch() {
  const { api, now } = useSession();
  const opening = useCommand();
  /** @type {{ data?: RematchData }} */
  const { data } = useData(() => api.get("rematch"), [Math.floor(now / REMATCH_POLL_MS)]);
  const open = () =>
    opening.run(async () => location.assign(reachable((await api.post("rematch", {})).link)));
  if (!data) return null;
  if (data.link)
    return html`<a class="button primary" href=${reachable(data.link)}>Go to the next game</a>`;
  if (data.can_open) {
    return html`<button type="button" class="button primary" aria-busy=${opening.busy} onClick=${open}>Play again</button>
      <${ErrorMessage} message=${opening.error} />`;
  }
  return html`<p>
    Another game? ${api.role === "public" ? "Ask the host for an invitation." : "When the host opens one, you can join it from here."}
  </p>`;
}

export function ResultPanel() {
  const session = useSession();
  const { status, powers, ranking, result, me, disputes } = session.seat;
  /** @type {{ data?: Story }} */
  const { data: story } = useData(() => session.api.get("story"), [result?.amendment]);
  if (!result) return null;
  const winners = status.ending?.winners ?? [];
  const ranked = ranking.flatMap((id) => powers.filter(({ power }) => power === id));
  return html`<div class="stack">
    <div class="victory">
      <${Icon} name=${winners.length ? "result" : "warning"} />
      <h2>${winners.length === 1 && winners[0] === me?.power ? "You win" : capitalised(result.verdict)}</h2>
      <p>${result.how}, on turn ${status.turn}.</p>
    </div>
    ${result.amendment && html`<p class="message warning">${result.amendment}</p>`}
    <${Proposals} />
    ${disputes.map((dispute) => html`<${DisputeCard} key=${dispute.seq} dispute=${dispute} />`)}
    <ul class="standings stack">
      ${ranked.map((each) => html`<li><${Worth} standing=${each} richest=${richestOf(ranked)}><small>${each.player}</small><//></li>`)}
    </ul>
    <${Rematch} />
    <p class="quiet">Every secret of play is now open. Private press stays private.${session.canDispute && " To appeal, dispute an event in News or in the replay."}</p>
    <${RecordLinks} />
    ${story?.recap?.length ? html`<h3>The story</h3><p>${story.recap.join(" ")}</p>` : null}
    ${
      story?.turning_points.length
        ? html`<h3>Turning points</h3>
          <ul class="card headlines">
            ${story.turning_points.map(({ seq, text }) => html`<li>${text} <a href="${session.api.url("replay")}#e${seq}">e${seq}</a></li>`)}
          </ul>`
        : null
    }
  </div>`;
}
