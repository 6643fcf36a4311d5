// The address of a dispute's page. It is the same for everyone, so the browser says who is looking.

import { request, signIn } from "../../lib/http.js";
import { knownSeats, pageOf } from "../../lib/seats.js";
import { GameApi } from "../game-api.js";

/** @type {(game: string, dispute: number) => string} */
export const disputePath = (game, dispute) =>
  `${pageOf({ game, role: "public" })}/disputes/${dispute}`;

/** A link that keeps the present role. @type {(seat: { game: string, role: string }, dispute: number) => string} */
export const disputeLink = ({ game, role }, dispute) =>
  `${disputePath(game, dispute)}?${new URLSearchParams({ as: role })}`;

/**
 * The role of the link's token or query, or else the last that this browser can still open.
 * @param {string} game
 */
export async function findRole(game) {
  const signedIn = await signIn(new GameApi(game, "public").url("session"));
  const known = knownSeats().filter((seat) => isIn(seat, game));
  const wanted = [signedIn, new URLSearchParams(location.search).get("as"), history.state?.role];
  const roles = [...wanted, ...known.map(({ role }) => role).filter((role) => role !== "public")];
  const role = (await firstToOpen(game, roles)) ?? (await firstToOpen(game, await ownSeats(game)));
  // What is left in the address bar can be passed on.
  if (role) history.replaceState({ role }, "", location.pathname);
  return role ?? "public";
}

/** @param {string} game @param {string[]} roles */
async function firstToOpen(game, roles) {
  for (const role of new Set(roles.filter(Boolean))) {
    if (await new GameApi(game, role).get("pulse").catch(() => null)) return role;
  }
}

/** Those of the person whose own page this browser has opened. @param {string} game */
async function ownSeats(game) {
  /** @type {import("#server").OwnGames | null} */
  const own = await request("GET", "/api/me/games").catch(() => null);
  return (own?.games ?? []).filter((each) => isIn(each, game)).map(({ power }) => power);
}

/** @type {(seat: { game: string }, game: string) => boolean} */
const isIn = (seat, game) => seat.game.toLowerCase() === game.toLowerCase();
