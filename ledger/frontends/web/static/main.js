// Picks the page from the first word of the address.

import { openMe } from "./club/me.js";
import { openRecords } from "./club/records.js";
import { html, render } from "./components/view.js";
import { openDispute } from "./game/dispute/page.js";
import { openGame } from "./game/page.js";
import { hasToken, messageOf } from "./lib/http.js";
import { openInvitation } from "./lobby/invitation.js";
import { openLobby } from "./lobby/join.js";
import { openOrganiser } from "./lobby/organise.js";
import { Failure, Home } from "./lobby/splash.js";

async function openPage() {
  const [section, game, role, dispute] = location.pathname
    .split("/")
    .slice(1)
    .map(decodeURIComponent);
  if (section === "games" && dispute) return openDispute(game, Number(dispute));
  if (section === "games") return openGame(game, role || "public");
  if (section === "join") return openLobby(game);
  if (section === "invitation") return openInvitation(game);
  if (section === "organise") return openOrganiser(game);
  if (section === "records") return openRecords();
  if (section === "me") return openMe();
  return openMe().catch(() => html`<${Home} />`);
}

// A link that differs only in its token does not load the page again by itself.
addEventListener("hashchange", () => hasToken() && location.reload());

openPage()
  .catch((error) => html`<${Failure} message=${messageOf(error)} />`)
  .then((page) => {
    const root = /** @type {HTMLElement} */ (document.getElementById("app"));
    root.replaceChildren();
    render(page, root);
  });
