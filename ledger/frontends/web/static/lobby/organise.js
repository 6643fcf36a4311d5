// The organiser's page: set a game's terms, and get its invitation.

import { html, useState } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { reachable, request, signIn } from "../lib/http.js";
import { load, store } from "../lib/storage.js";
import { ErrorMessage } from "../widgets/basics.js";
import { Fields } from "../widgets/fields.js";
import { Splash } from "./splash.js";

/** @import { NewGameForm } from "#server" */

export async function openOrganiser() {
  await signIn("/api/organiser/session");
  document.title = "Start a game · Supremacy";
  return html`<${OrganiserPage} organiser=${await request("GET", "/api/organiser")} />`;
}

/** @param {{ organiser: NewGameForm }} props */
function OrganiserPage({ organiser }) {
  const [values, setValues] = useState(organiser.values);
  const games = load("organised", /** @type {string[]} */ ([]));
  const creating = useCommand();
  const create = creating.submits(async () => {
    const { game, link } = await request("POST", "/api/lobbies", { values });
    store("organised", [game, ...games]);
    location.assign(reachable(link));
  });
  /** @type {(name: string, value: unknown) => void} */
  const change = (name, value) => setValues((old) => ({ ...old, [name]: value }));
  return html`<${Splash} title="Start a game">
    <p>Set the terms, and you get one invitation link for all your friends. Bots take the seats that are left.</p>
    <form class="stack" onSubmit=${create}>
      <${Fields} fields=${organiser.fields} values=${values} onChange=${change} />
      <${ErrorMessage} message=${creating.error} />
      <button class="button primary" aria-busy=${creating.busy}>Create the game</button>
    </form>
    ${
      games.length > 0 &&
      html`<h2>Games created in this browser</h2>
        <ul class="members">
          ${games.map((game) => html`<li><a href="/join/${encodeURIComponent(game)}">${game}</a></li>`)}
        </ul>`
    }
  <//>`;
}
