// A game's lobby: friends join and rank the powers, and the host starts the game.

import { counted } from "../components/format.js";
import { withOwnTimes } from "../components/times.js";
import { html, useEffect, useRef, useState } from "../components/view.js";
import { useCommand, useData } from "../lib/hooks.js";
import { reachable, request, signIn } from "../lib/http.js";
import { rememberSeat } from "../lib/seats.js";
import { ConfirmButton, CopyableLink, ErrorMessage, Loading } from "../widgets/basics.js";
import { JoinForm } from "./join-form.js";
import { Failure, Splash } from "./splash.js";
import { TermsEditor } from "./terms-editor.js";

/** @import { LobbyData, TermsForm } from "#server" */
/** @typedef {{ lobby: LobbyData, post: (route: string, body: unknown) => Promise<void> }} LobbyProps */

const POLL_MS = 3000;
const LEAVING = "You will lose your seat. To come back, you must join again.";

/** @param {string} game */
export async function openLobby(game) {
  const url = `/api/lobbies/${encodeURIComponent(game)}`;
  await signIn(`${url}/session`);
  document.title = `${game} · Supremacy`;
  /** @type {LobbyData} */
  const lobby = await request("GET", url);
  return html`<${LobbyPage} url=${url} first=${lobby} />`;
}

/** @param {{ url: string, first: LobbyData }} props */
function LobbyPage({ url, first }) {
  const [lobby, setLobby] = useState(first);
  const [refusal, setRefusal] = useState("");
  useEffect(() => {
    if (lobby.started) return;
    let isCurrent = true;
    // A poll that fails is made up for by the next, unless the link has stopped working.
    const poll = () =>
      request("GET", url).then(
        (fresh) => isCurrent && setLobby(fresh),
        (error) => isCurrent && error.status === 401 && setRefusal(error.message),
      );
    const timer = setInterval(() => document.hidden || poll(), POLL_MS);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [lobby]);
  /** @type {LobbyProps["post"]} */
  const post = async (route, body) => setLobby(await request("POST", `${url}/${route}`, body));
  const terms = JSON.stringify(lobby.terms.filter(({ label }) => !label.startsWith("Next")));
  const firstTerms = useRef(terms).current;
  if (refusal) return html`<${Failure} message=${refusal} />`;
  return html`<${Splash} title=${lobby.game}>
    <dl class="terms">${lobby.terms.map(({ label, value }) => html`<div><dt>${label}</dt><dd>${withOwnTimes(value)}</dd></div>`)}</dl>
    ${terms !== firstTerms && html`<p class="message warning" role="status">The terms have been changed, and are now as above.</p>`}
    ${lobby.form && html`<${HostsChanges} key=${terms} form=${lobby.form} url=${url} post=${post} />`}
    <${lobby.started ? Draw : Gathering} lobby=${lobby} post=${post} />
    ${lobby.me && lobby.person && html`<a class="button" href="/me">My games</a>`}
  <//>`;
}

/** @param {{ form: TermsForm, url: string, post: LobbyProps["post"] }} props */
function HostsChanges({ form, url, post }) {
  const { run, error } = useCommand();
  const cancel = () =>
    run(async () => {
      await request("POST", `${url}/cancel`, {});
      location.assign("/organise");
    });
  return html`<details class="more"><summary>Change the terms</summary><div class="stack">
    <${TermsEditor} form=${form} label="Save the terms" onSubmit=${(/** @type {unknown} */ values) => post("terms", { values })} />
    <${ConfirmButton} label="Call the game off" onConfirm=${cancel} question="This lobby and its links will be gone." />
    <${ErrorMessage} message=${error} />
  </div></details>`;
}

/** @param {LobbyProps} props */
function Gathering({ lobby, post }) {
  const { me, members, seats, host } = lobby;
  const { run, error, busy } = useCommand();
  const empty = seats - members.length;
  const form = html`<${JoinForm} lobby=${lobby} onSubmit=${(/** @type {unknown} */ entry) => post("members", entry)} />`;
  return html`
    ${lobby.invitation && html`<${CopyableLink} label="Invitation: send this link to your friends" link=${lobby.invitation} isForOthers />`}
    ${
      lobby.invitation &&
      html`<${ConfirmButton} label="Replace the invitation" onConfirm=${() => run(() => post("invitation", {}))}
        question="The old link will stop working. Those who have joined stay, until you remove them." />`
    }
    ${!me && lobby.can_join && html`<h2>Take a seat</h2>${form}`}
    ${!me && !host && !lobby.can_join && html`<p class="message warning">Every seat is taken.</p>`}
    ${me && !host && html`<p class="message success" role="status">You are in. The game begins when the host starts it.</p>`}
    <h2>Players: ${members.length} of ${seats}</h2>
    <ul class="members" aria-live="polite">
      ${members.map(
        (member) => html`<li key=${member.name}>
          <span class="grow">${member.name} <small>${[member.me && "you", member.host && "host"].filter(Boolean).join(", ")}</small></span>
          ${
            (host || member.me) &&
            html`<${ConfirmButton} label=${member.me ? "Leave the game" : `Remove ${member.name}`}
              question=${member.me ? LEAVING : `${member.name} will lose the seat, and their private link will stop working. They can join again unless you replace the invitation.`}
              onConfirm=${() => run(() => post("remove", { name: member.name }))} />`
          }
        </li>`,
      )}
      ${empty > 0 && html`<li class="quiet">${counted(empty, "empty seat")}, for friends or bots</li>`}
    </ul>
    ${
      me &&
      html`<details class="more"><summary>Change my name, address or ranking</summary>${form}</details>
        <${OwnLink} lobby=${lobby} link=${me.link} />`
    }
    <${ErrorMessage} message=${error} />
    ${host && html`<${StartButton} lobby=${lobby} busy=${busy} onStart=${() => run(() => post("start", {}))} />`}
  `;
}

/** The one link to keep: the person's, if that leads here. @param {{ lobby: LobbyData, link: string }} props */
function OwnLink({ lobby, link }) {
  const leadsTo = lobby.person?.link ? "all your games" : "this game";
  return html`<${CopyableLink} label="Your private link: it opens ${leadsTo}, on any device" link=${lobby.person?.link || link} />`;
}

/** @param {{ lobby: LobbyData, busy: boolean, onStart: () => void }} props */
function StartButton({ lobby, busy, onStart }) {
  const empty = lobby.seats - lobby.members.length;
  if (!lobby.can_start) {
    return html`<p class="quiet">You can start the game once ${lobby.host_plays ? "you have taken your seat" : "a player has joined"}.</p>`;
  }
  if (empty > 0) {
    const question = `${counted(empty, "seat")} will go to bots, and nobody else can join.`;
    return html`<${ConfirmButton} label="Start the game" question=${question} onConfirm=${onStart} primary />`;
  }
  return html`<button type="button" class="button primary" aria-busy=${busy} onClick=${onStart}>Start the game</button>`;
}

/** A host who plays goes between two pages, so each one's menu must lead to the other. @param {LobbyData} lobby */
async function openBothPages({ game, powers, seat_link, master_link }) {
  for (const link of [seat_link, master_link].filter(Boolean)) {
    const token = new URL(link).hash.slice(1);
    const session = `/api/games/${encodeURIComponent(game)}/session`;
    const { role } = await request("POST", session, { token });
    rememberSeat(game, role, powers.find(({ power }) => power === role)?.name);
  }
}

/** @param {LobbyProps} props */
function Draw({ lobby }) {
  // If this fails, the links below still work.
  const { data: isReady } = useData(() => Promise.allSettled([openBothPages(lobby)]), []);
  if (!isReady) return html`<${Loading} />`;
  if (!lobby.draw.length) {
    return html`<div role="alert"><h2>The game has begun</h2></div>
      <p>If you joined it, open your private link, or ask the host for a new one. The host can also hand you a seat that a bot plays. To watch, ask a player for the spectators' link.</p>`;
  }
  return html`
    <div role="alert"><h2>The game has begun</h2></div>
    <ul class="members">
      ${lobby.powers.map(
        ({ power, name, colour }) => html`<li>
          <i class="swatch" style=${{ "--side": colour }} /><strong class="grow">${name}</strong>
          ${lobby.draw.find((seat) => seat.power === power)?.name ?? "Bot"}
        </li>`,
      )}
    </ul>
    ${lobby.seat_link && html`<a class="button primary" href=${reachable(lobby.seat_link)}>Take command</a>`}
    ${lobby.master_link && html`<a class="button" href=${reachable(lobby.master_link)}>Game master's page</a>`}
    ${lobby.seat_link && html`<${OwnLink} lobby=${lobby} link=${lobby.seat_link} />`}
    ${lobby.master_link && !lobby.person?.link && html`<${CopyableLink} label="The game master's link: keep this one too" link=${lobby.master_link} />`}
  `;
}
