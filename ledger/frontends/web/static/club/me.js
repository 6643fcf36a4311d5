// A person's own page: their games, and their link.

import { counted } from "../components/format.js";
import { html, useState } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { request, signIn } from "../lib/http.js";
import { knownSeats, pageOf } from "../lib/seats.js";
import { KnownSeats, Splash } from "../lobby/splash.js";
import { ConfirmButton, CopyableLink, ErrorMessage, Loading } from "../widgets/basics.js";
import { NoticeUrls } from "../widgets/notices.js";
import { DeclineButton } from "./decline.js";
import { ClubLinks, deadlineOf, Lobbies, turnOf, usePagedList } from "./parts.js";

/** @import { Me, OwnGame, OwnGames } from "#server" */

export const PERSON_LINKS = [
  ["/me", "My games"],
  ["/records", "Records"],
];

const TAGS = {
  orders: "Your move",
  vote: "Your vote",
  waiting: "Waiting for others",
  away: "You are away",
  out: "You are out",
  won: "You won",
  over: "Over",
};
const UNCLAIMED =
  "The host plays here, so this seat opens only in a browser that has opened its own link.";
const BARRED =
  "This seat has a new link. To open it from here on any device, replace your link below too.";

export async function openMe() {
  await signIn("/api/me/session");
  const me = await request("GET", "/api/me");
  document.title = "My games · Supremacy";
  history.replaceState(null, "", "/me");
  return html`<${MePage} me=${me} />`;
}

/** @param {{ me: Me }} props */
function MePage({ me }) {
  const { data, error, reload, pager } = usePagedList("/api/me/games");
  return html`<${Splash} title="${me.name}’s games">
    <${ClubLinks} links=${PERSON_LINKS} />
    ${data ? html`<${ErrorMessage} message=${error} /><${Games} list=${data} reload=${reload} />` : html`<${Loading} error=${error} />`}
    ${pager}
    ${knownSeats().length > 0 && html`<details class="more"><summary>Pages opened in this browser</summary><div class="stack"><${KnownSeats} /></div></details>`}
    <${Account} me=${me} />
  <//>`;
}

/** @param {OwnGame} game */
const isPressing = ({ standing }) => standing === "orders" || standing === "vote";
/** @param {OwnGame} game */
const isOver = ({ standing }) => standing === "won" || standing === "over";

/** @param {{ list: OwnGames, reload: () => void }} props */
function Games({ list: { games, lobbies }, reload }) {
  /** @type {(title: string, shown: OwnGame[]) => unknown} */
  const section = (title, shown) =>
    shown.length > 0 &&
    html`<section><h2>${title}</h2><ul class="game-list">
      ${shown.map((each) => html`<${Game} key="${each.game} ${each.power}" own=${each} reload=${reload} />`)}
    </ul></section>`;
  const running = games.filter((each) => !isPressing(each) && !isOver(each));
  return html`
    ${!games.length && !lobbies.length && html`<p>You are in no game yet. Open an invitation in this browser, and its game appears here.</p>`}
    ${section("Waiting for you", games.filter(isPressing))}
    <${Lobbies} lobbies=${lobbies} />
    ${section("In play", running)}
    ${section("Finished", games.filter(isOver))}
  `;
}

/** @param {{ own: OwnGame, reload: () => void }} props */
function Game({ own, reload }) {
  const { game, power, unread } = own;
  return html`<li class=${isPressing(own) ? "pressing" : ""}>
    <div class="headline">
      <a href=${pageOf({ game, role: power })}>${game}</a><span class="game-state">${TAGS[own.standing]}</span>
    </div>
    <p>${own.power_name}, ${turnOf(own)}</p>
    ${!isOver(own) && html`<p>${deadlineOf(own)}</p>`}
    ${unread > 0 && html`<p><strong>${counted(unread, "unread message")}</strong></p>`}
    ${!own.opens && html`<p class="quiet">${own.barred ? BARRED : UNCLAIMED}</p>`}
    ${own.is_host && html`<p><a href=${pageOf({ game, role: "master" })}>Game master's page</a></p>`}
    ${own.can_decline && html`<${DeclineButton} game=${game} power=${power} onDone=${reload} />`}
  </li>`;
}

/** @param {{ me: Me }} props */
function Account({ me }) {
  const [link, setLink] = useState(me.link);
  const { run, error } = useCommand();
  const replace = () => run(async () => setLink((await request("POST", "/api/me/link", {})).link));
  /** @type {(method: string, route: string) => () => void} */
  const leaves = (method, route) => () =>
    run(async () => {
      await request(method, `/api/me/${route}`, {});
      location.assign("/");
    });
  return html`<h2>Notices</h2>
    <p>Be told, for all your games, when it is your go or something waits for you.</p>
    <${NoticeUrls} key="notices ${link}" label="Send my notices to" address=${(/** @type {string} */ rest) => `/api/me/notices${rest}`} />
    <h2>Your link</h2>
    <${CopyableLink} key=${link} link=${link}
      label=${link === me.link ? "Your private link: it opens all your games, on any device" : "Your new link: keep it safe"} />
    <${ConfirmButton} label="Replace my link" onConfirm=${replace}
      question="The old link will stop working, and so will the links of your seats and your notices. Other devices will be signed out, and you must enter your URLs for notices again." />
    <${ConfirmButton} label="Sign out" onConfirm=${leaves("DELETE", "session")}
      question="You will need your link to come back to this page." />
    <${ConfirmButton} label="Forget me" onConfirm=${leaves("POST", "forget")}
      question="Your name, your address and this page will be erased for good. Your games stay, under a number." />
    <${ErrorMessage} message=${error} />`;
}
