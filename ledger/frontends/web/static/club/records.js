// Records and ratings. The address's fragment names a player, and perhaps one of their figures.

import { capitalised, counted } from "../components/format.js";
import { html, useEffect, useState } from "../components/view.js";
import { request } from "../lib/http.js";
import { ORGANISER_LINKS } from "../lobby/organise.js";
import { Splash } from "../lobby/splash.js";
import { PERSON_LINKS } from "./me.js";
import { ClubLinks } from "./parts.js";

/** @import { PlayerRecord, RecordedGame, Records } from "#server" */
/** @typedef {{ player: PlayerRecord, records: Records }} PlayerProps */

export async function openRecords() {
  document.title = "Records · Supremacy";
  return html`<${RecordsPage} records=${await request("GET", "/api/records")} />`;
}

/** @type {(player: string, figure?: string) => string} */
const addressOf = (player, figure) =>
  `#${new URLSearchParams(figure ? { player, figure } : { player })}`;

/** The games behind each of a player's figures, by its title. @param {PlayerRecord} player */
function figuresOf({ played, wins, shared, rated, powers, rivals }) {
  /** @type {Map<string, string[]>} */
  const figures = new Map(Object.entries({ played, won: wins, "played in part": shared, rated }));
  for (const each of powers) {
    figures.set(`played as ${each.power}`, each.played).set(`won as ${each.power}`, each.wins);
  }
  for (const { rival, ahead, level, behind } of rivals) {
    figures.set(`ahead of ${rival}`, ahead).set(`level with ${rival}`, level);
    figures.set(`behind ${rival}`, behind);
  }
  return figures;
}

/** @param {{ records: Records }} props */
function RecordsPage({ records }) {
  const [fragment, setFragment] = useState(location.hash);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setFragment(location.hash);
      scrollTo(0, 0);
    });
  }, []);
  const asked = new URLSearchParams(fragment.slice(1));
  const player = records.players.find(({ name }) => name === asked.get("player"));
  const figure = asked.get("figure") ?? "";
  const games = player && figuresOf(player).get(figure);
  return html`<${Splash} title=${player?.name ?? "Records"}>
    <${ClubLinks} links=${records.is_organiser ? ORGANISER_LINKS : PERSON_LINKS} />
    ${!player && html`<${Everyone} records=${records} />`}
    ${player && !games && html`<${Player} player=${player} records=${records} />`}
    ${
      player &&
      games &&
      html`<h2>${capitalised(figure)}: ${counted(games.length, "game")}</h2>
        <ul class="game-list">${games.map((game) => html`<${Game} key=${game} name=${game} game=${records.games[game]} />`)}</ul>
        <a class="button" href=${addressOf(player.name)}>The whole record</a>`
    }
  <//>`;
}

/** @param {{ player: PlayerRecord, title: string, games: string[], text?: string }} props */
function Figure({ player: { name }, title, games, text = String(games.length) }) {
  if (!games.length) return html`<td>${text}</td>`;
  return html`<td><a href=${addressOf(name, title)} aria-label="${name} ${title}: ${text}">${text}</a></td>`;
}

/** @param {{ headings: string[], children: unknown }} props */
function Table({ headings, children }) {
  return html`<table class="records">
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${children}</tbody>
  </table>`;
}

/** @param {{ players: PlayerRecord[] }} props */
function Summary({ players }) {
  return html`<${Table} headings=${["Player", "Played", "Wins", "Rating"]}>
    ${players.map(
      (player) => html`<tr key=${player.name}>
        <th scope="row"><a href=${addressOf(player.name)}>${player.name}</a> ${player.is_me && html`<small>you</small>`}</th>
        <${Figure} player=${player} title="played" games=${player.played} />
        <${Figure} player=${player} title="won" games=${player.wins} />
        <${Figure} player=${player} title="rated" games=${player.rated} text=${player.rating ? `${player.rating}\u00a0±\u00a0${player.give_or_take}` : "–"} />
      </tr>`,
    )}
  <//>`;
}

/** @param {{ records: Records }} props */
function Everyone({ records: { players, shares } }) {
  if (!players.length) return html`<p>No game has finished yet.</p>`;
  return html`<${Summary} players=${players} />
    <p class="quiet">Everyone starts at 25. A player’s true strength very likely (95%) lies in the range shown, and the order is by its lower end. ${shares}</p>`;
}

/** @param {PlayerProps} props */
function Player({ player, records }) {
  const { shared, powers, rivals } = player;
  return html`<${Summary} players=${[player]} />
    ${
      shared.length > 0 &&
      html`<p>Played only part of <a href=${addressOf(player.name, "played in part")}>${counted(shared.length, "game")}</a>. ${records.shares}</p>`
    }
    <h2>By power</h2>
    <${Table} headings=${["Power", "Played", "Wins"]}>
      ${powers.map(
        ({ power, played, wins }) => html`<tr key=${power}><th scope="row">${power}</th>
          <${Figure} player=${player} title="played as ${power}" games=${played} />
          <${Figure} player=${player} title="won as ${power}" games=${wins} />
        </tr>`,
      )}
    <//>
    <h2>Head to head</h2>
    <${Table} headings=${["Against", "Ahead", "Level", "Behind"]}>
      ${rivals.map(
        ({ rival, ahead, level, behind }) => html`<tr key=${rival}>
          <th scope="row"><a href=${addressOf(rival)}>${rival}</a></th>
          <${Figure} player=${player} title="ahead of ${rival}" games=${ahead} />
          <${Figure} player=${player} title="level with ${rival}" games=${level} />
          <${Figure} player=${player} title="behind ${rival}" games=${behind} />
        </tr>`,
      )}
    <//>`;
}

/** @param {{ name: string, game: RecordedGame }} props */
function Game({ name, game: { ended, page, placings } }) {
  return html`<li>
    <div class="headline">
      ${page ? html`<a href=${page}>${name}</a>` : html`<strong>${name}</strong>`}
      ${ended && html`<span class="game-state">${new Date(ended).toLocaleDateString(undefined, { dateStyle: "medium" })}</span>`}
    </div>
    ${placings.map(({ player, power, result }) => html`<p><strong>${player}</strong>, ${power}: ${result}</p>`)}
  </li>`;
}
