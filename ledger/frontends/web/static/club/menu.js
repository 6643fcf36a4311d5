// What a game's menu offers beyond that game: My games, and declining a rematch.

import { html } from "../components/view.js";
import { useData } from "../lib/hooks.js";
import { request } from "../lib/http.js";
import { DeclineButton } from "./decline.js";

/** @import { GameApi } from "../game/game-api.js" */

/** @param {{ api: GameApi }} props */
export function ClubMenu({ api }) {
  const { data: me } = useData(() => request("GET", "/api/me"), []);
  const { data: rematch } = useData(() => api.get("rematch"), []);
  return html`
    ${me && html`<a class="button" href="/me">My games</a>`}
    ${rematch?.can_decline && html`<${DeclineButton} game=${api.game} power=${api.role} onDone=${() => location.assign("/")} />`}
  `;
}
