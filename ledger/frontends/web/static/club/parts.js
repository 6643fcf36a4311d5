// What the pages that span games share: their links to one another, and a list that comes in pages.

import { counted } from "../components/format.js";
import { spellTime } from "../components/times.js";
import { html, useEffect, useState } from "../components/view.js";
import { useData } from "../lib/hooks.js";
import { request } from "../lib/http.js";

/** @import { ListedLobby } from "#server" */

const POLL_MS = 30_000;

/** @param {{ links: string[][] }} props Each is an address and a label. */
export function ClubLinks({ links }) {
  return html`<nav class="club-links" aria-label="Pages">
    ${links.map(
      ([href, label]) =>
        html`<a class="button" href=${href} aria-current=${href === location.pathname ? "page" : undefined}>${label}</a>`,
    )}
  </nav>`;
}

/**
 * One page of a list. It is read again now and then, and whenever the reader comes back.
 * @param {string} url
 */
export function usePagedList(url) {
  const [page, setPage] = useState(0);
  const [version, setVersion] = useState(0);
  const reload = () => setVersion((old) => old + 1);
  useEffect(() => {
    const refresh = () => document.hidden || reload();
    const timer = setInterval(refresh, POLL_MS);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, []);
  const { data, error } = useData(() => request("GET", `${url}?page=${page}`), [page, version]);
  /** @param {number} step */
  const turn = (step) => () => {
    setPage(page + step);
    scrollTo(0, 0);
  };
  const pager =
    (page > 0 || data?.has_more) &&
    html`<div class="chips fill">
      ${page > 0 && html`<button type="button" class="button" onClick=${turn(-1)}>Previous</button>`}
      ${data?.has_more && html`<button type="button" class="button" onClick=${turn(1)}>More</button>`}
    </div>`;
  return { data, error, reload, pager };
}

/** @param {{ lobbies: ListedLobby[] }} props */
export function Lobbies({ lobbies }) {
  if (!lobbies.length) return null;
  return html`<section><h2>Not yet started</h2><ul class="game-list">
    ${lobbies.map(
      ({ game, members, seats }) => html`<li key=${game}><div class="headline">
        <a href="/join/${encodeURIComponent(game)}">${game}</a>
        <span class="game-state">${members} of ${counted(seats, "seat")} taken</span>
      </div></li>`,
    )}
  </ul></section>`;
}

/** @param {{ turn: number, turn_limit: number }} game */
export const turnOf = ({ turn, turn_limit }) => (turn ? `turn ${turn} of ${turn_limit}` : "set-up");

/** In the reader's own zone. @param {{ deadline: string, paused: boolean }} game */
export function deadlineOf({ deadline, paused }) {
  if (!deadline) return paused ? "Paused" : "No deadline";
  return `${Date.parse(deadline) < Date.now() ? "Was due" : "Due"} ${spellTime(deadline, "UTC")}`;
}
