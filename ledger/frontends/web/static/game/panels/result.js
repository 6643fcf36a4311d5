// The Result tab, at the end of the game: who won, why, and the whole record.

import { capitalised } from "../../components/format.js";
import { Icon } from "../../components/icons.js";
import { richestOf, Worth } from "../../components/panels.js";
import { html } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { reachable, request } from "../../lib/http.js";
import { rememberSeat } from "../../lib/seats.js";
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
  /** @param {boolean} rotate */
  const opens = (rotate) => () =>
    opening.run(async () => enter(await api.post("rematch", { rotate })));
  if (!data) return null;
  if (data.link) {
    return html`<button type="button" class="button primary" onClick=${() => opening.run(() => enter(data))}>Go to the next game</button>
      <${ErrorMessage} message=${opening.error} />`;
  }
  if (data.can_open) {
    return html`<div class="chips fill">
        <button type="button" class="button primary" aria-busy=${opening.busy} onClick=${opens(false)}>Play again</button>
        <button type="button" class="button" aria-busy=${opening.busy} onClick=${opens(true)}>Play again, rotated</button>
      </div>
      <p class="quiet">The same people and terms. The powers are drawn again, or each player moves on to the next.</p>
      <${ErrorMessage} message=${opening.error} />`;
  }
  if (data.game) return html`<p>The next game, ${data.game}, goes on without you.</p>`;
  return html`<p>
    Another game? ${api.role === "public" ? "Ask the host for an invitation." : "When the host starts one, you can join it from here."}
  </p>`;
}

/** A host who plays gets both of the next game's pages. @param {RematchData} rematch */
async function enter({ game, link, master_link }) {
  const token = master_link && new URL(master_link).hash.slice(1);
  if (token) {
    await request("POST", `/api/games/${encodeURIComponent(game)}/session`, { token });
    rememberSeat(game, "master");
  }
  location.assign(reachable(link));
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
