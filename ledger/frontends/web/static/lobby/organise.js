// The organiser's page: every game and lobby, and the form that starts another.

import { ClubLinks, deadlineOf, Lobbies, turnOf, usePagedList } from "../club/parts.js";
import { People } from "../club/people.js";
import { capitalised } from "../components/format.js";
import { html, useState } from "../components/view.js";
import { useData } from "../lib/hooks.js";
import { reachable, request, signIn } from "../lib/http.js";
import { knownSeats, pageOf } from "../lib/seats.js";
import { ErrorMessage } from "../widgets/basics.js";
import { Splash } from "./splash.js";
import { TermsEditor } from "./terms-editor.js";

/** @import { AllGames, ListedGame, TermsForm } from "#server" */

export const ORGANISER_LINKS = [
  ["/organise", "Games"],
  ["/organise/people", "People"],
  ["/records", "Records"],
];

/** @param {string} [part] */
export async function openOrganiser(part) {
  await signIn("/api/organiser/session");
  const form = await request("GET", "/api/organiser");
  const title = part === "people" ? "People" : "Games";
  document.title = `${title} · Supremacy`;
  const first = part !== "people" && (await request("GET", "/api/organiser/games"));
  return html`<${Splash} title=${title}>
    <${ClubLinks} links=${ORGANISER_LINKS} />
    ${first ? html`<${Overview} form=${form} first=${first} />` : html`<${People} />`}
  <//>`;
}

/** @param {{ form: TermsForm, first: AllGames }} props */
function Overview({ form, first }) {
  const { data, error, pager } = usePagedList("/api/organiser/games");
  /** @type {AllGames} */
  const { games, lobbies } = data ?? first;
  /** @param {unknown} values */
  const create = async (values) =>
    location.assign(reachable((await request("POST", "/api/lobbies", { values })).link));
  /** @type {(title: string, shown: ListedGame[]) => unknown} */
  const section = (title, shown) =>
    shown.length > 0 &&
    html`<section><h2>${title}</h2><ul class="game-list">
      ${shown.map((each) => html`<${Game} key=${each.game} listed=${each} />`)}
    </ul></section>`;
  const running = games.filter((each) => !each.winners);
  const finished = games.filter((each) => each.winners);
  // The other form may start open, and is several screens long on a phone.
  return html`<${StartAtTable} />
    <details class="more" open=${!first.games.length && !first.lobbies.length}>
      <summary>Start a game</summary>
      <div class="stack">
        <p>Set the terms, and you get one invitation link for all your friends. Bots take the seats that are left.</p>
        <${TermsEditor} form=${form} label="Create the game" onSubmit=${create} />
      </div>
    </details>
    <${ErrorMessage} message=${error} />
    <${Lobbies} lobbies=${lobbies} />
    ${section("In play", running)}
    ${section("Finished", finished)}
    ${pager}`;
}

function StartAtTable() {
  const [isOpen, setOpen] = useState(false);
  const url = "/api/organiser/table";
  const { data, error } = useData(async () => isOpen && request("GET", url), [isOpen]);
  /** @param {unknown} values */
  const start = async (values) =>
    location.assign(reachable((await request("POST", url, { values })).link));
  return html`<details class="more" onToggle=${() => setOpen(true)}>
    <summary>Record a game at a table</summary>
    <div class="stack">
      <p>You play on a board, and tap each action into a phone or tablet.</p>
      <${ErrorMessage} message=${error} />
      ${data && html`<${TermsEditor} form=${data} label="Start recording" onSubmit=${start} />`}
    </div>
  </details>`;
}

/** @param {{ listed: ListedGame }} props */
function Game({ listed }) {
  const { game, late, awaited, winners } = listed;
  // The organiser's link does not open the page of a host who plays.
  const isHost = knownSeats().some((seat) => seat.game === game && seat.role === "master");
  const role = listed.host_plays && !isHost ? "public" : "master";
  return html`<li class=${late.length ? "pressing" : ""}>
    <div class="headline">
      <a href=${pageOf({ game, role })}>${game}</a><span class="game-state">${capitalised(turnOf(listed))}</span>
    </div>
    ${late.length > 0 && html`<p><strong>Late: ${late.join(", ")}</strong></p>`}
    ${awaited.length > 0 && html`<p>Waiting for ${awaited.join(", ")}</p>`}
    <p>${winners ? `Won by ${winners.join(" and ") || "nobody"}` : deadlineOf(listed)}</p>
  </li>`;
}
