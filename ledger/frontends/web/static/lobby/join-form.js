// A player's entry in a lobby: a name, an optional address, and the powers in order of liking.

import { html, useState, withValue } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { ErrorMessage } from "../widgets/basics.js";
import { SignedInAs } from "./signed-in.js";

/** @import { LobbyData } from "#server" */

/** @param {{ lobby: LobbyData, onSubmit: (entry: unknown) => Promise<void> }} props */
export function JoinForm({ lobby, onSubmit }) {
  const [name, setName] = useState((lobby.me ?? lobby.person)?.name ?? "");
  const [address, setAddress] = useState((lobby.me ?? lobby.person)?.address ?? "");
  const [ranking, setRanking] = useState(lobby.me?.ranking ?? []);
  const [saved, setSaved] = useState("");
  const sending = useCommand();
  const known = (lobby.me ?? lobby.person)?.name;
  // The host may have taken a power out of the game since it was ranked.
  const offered = ranking.filter((each) => lobby.powers.some(({ power }) => power === each));
  const entry = { name, address, ranking: offered };
  const send = sending.submits(async () => {
    await onSubmit(entry);
    setSaved(JSON.stringify(entry));
  });
  /** @param {string} power */
  const toggle = (power) =>
    setRanking(
      ranking.includes(power) ? ranking.filter((each) => each !== power) : [...ranking, power],
    );

  return html`<form class="stack" onSubmit=${send}>
    ${!lobby.me && known && html`<${SignedInAs} name=${known} />`}
    <div class="field">
      <label for="name">Your name</label>
      <input id="name" type="text" required autocomplete="nickname" value=${name} onInput=${withValue(setName)} />
      ${known && name.trim() !== known && html`<p class="quiet">This renames ${known}, in every game and in the records.</p>`}
    </div>
    <div class="field">
      <label for="address">Mail address (optional)</label>
      <input id="address" type="email" autocomplete="email" value=${address} onInput=${withValue(setAddress)} />
      <p class="quiet">If this server sends mail, you are then told when a turn is played, and can play by mail too.</p>
    </div>
    <fieldset class="field">
      <legend>Rank the powers, your favourite first (optional)</legend>
      <div class="ranking">
        ${lobby.powers.map(({ power, name, colour }) => {
          const place = offered.indexOf(power) + 1;
          return html`<button type="button" class="chip" aria-pressed=${place > 0} style=${{ "--side": colour }} onClick=${() => toggle(power)}>
            <i class="swatch" /><span class="grow">${name}</span>
            ${place > 0 && html`<b><span class="unseen">, choice </span>${place}</b>`}
          </button>`;
        })}
      </div>
    </fieldset>
    <${ErrorMessage} message=${sending.error} />
    <button class="button primary" aria-busy=${sending.busy}>${lobby.me ? "Save" : "Join the game"}</button>
    <p class="quiet" role="status">${saved === JSON.stringify(entry) && "Saved."}</p>
  </form>`;
}
