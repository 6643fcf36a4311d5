// The invitation to one seat of a running game. Opening the page does not use it up.

import { html, useState, withValue } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { reachable, request } from "../lib/http.js";
import { CopyableLink, ErrorMessage } from "../widgets/basics.js";
import { SignedInAs } from "./signed-in.js";
import { Splash } from "./splash.js";

/** @import { InvitationData } from "#server" */

/** @param {string} game */
export async function openInvitation(game) {
  const [url, token] = [`/api/games/${encodeURIComponent(game)}`, location.hash.slice(1)];
  const invitation = await request("POST", `${url}/invitation`, { token });
  /** @param {string} name */
  const accept = async (name) => (await request("POST", `${url}/acceptance`, { token, name })).link;
  document.title = `${game} · Supremacy`;
  return html`<${Splash} title=${game}><${Acceptance} invitation=${invitation} accept=${accept} /><//>`;
}

/** @param {{ invitation: InvitationData, accept: (name: string) => Promise<string> }} props */
function Acceptance({ invitation: { power, player, visitor }, accept }) {
  const [name, setName] = useState(visitor);
  const [link, setLink] = useState("");
  const sending = useCommand();
  const send = sending.submits(async () => {
    const own = reachable(await accept(name));
    setLink(own);
    history.replaceState(null, "", new URL(own).pathname); // A reload then opens the seat.
  });
  if (link) {
    return html`<div role="alert"><h2>You play ${power}</h2></div>
      <${CopyableLink} label="Your private link: keep it to come back from any device" link=${link} />
      <a class="button primary" href=${link}>Take command</a>`;
  }
  return html`<form class="stack" onSubmit=${send}>
    <h2>${player ? `A new link for ${player}, who plays ${power}` : `You are invited to play ${power}`}</h2>
    <p>This invitation works once. You get a private link that nobody else has, and every player is told.</p>
    ${!player && visitor && html`<${SignedInAs} name=${visitor} />`}
    ${
      !player &&
      !visitor &&
      html`<div class="field">
        <label for="name">Your name</label>
        <input id="name" type="text" required autocomplete="nickname" value=${name} onInput=${withValue(setName)} />
      </div>`
    }
    <${ErrorMessage} message=${sending.error} />
    <button class="button primary" aria-busy=${sending.busy}>Take the seat</button>
  </form>`;
}
