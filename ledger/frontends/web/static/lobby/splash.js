// The frame of the pages outside a game, the front page, and the page for a link that fails.

import { html } from "../components/view.js";
import { knownSeats, pageOf } from "../lib/seats.js";
import { ErrorMessage } from "../widgets/basics.js";

/** @import { Children } from "../components/view.js" */

/** @param {{ title: string, children: Children }} props */
export function Splash({ title, children }) {
  return html`<main class="splash">
    <p class="wordmark">Supremacy</p>
    <p class="tagline">Superpowers, markets and missiles. One turn at a time.</p>
    <div class="splash-card stack"><h1>${title}</h1>${children}</div>
  </main>`;
}

export function KnownSeats() {
  return knownSeats().map(
    (seat) => html`<a class="button" href=${pageOf(seat)}>${seat.game}: ${seat.label}</a>`,
  );
}

export function Home() {
  return html`<${Splash} title=${knownSeats().length ? "Your games" : "You need a link"}>
    <${KnownSeats} />
    <p>To play, open the invitation that your organiser sent you, or the private link in any mail from the game. Your own link, which the organiser can give you, lists all your games.</p>
    <p>To start a game here, ask whoever runs this server for its organiser link.</p>
  <//>`;
}

/** @param {{ message: string }} props */
export function Failure({ message }) {
  return html`<${Splash} title="This page cannot be opened">
    <${ErrorMessage} message=${message} />
    <p><button type="button" class="button" onClick=${() => location.reload()}>Try again</button></p>
    ${knownSeats().length > 0 && html`<p><a href="/">Your games in this browser</a></p>`}
  <//>`;
}
