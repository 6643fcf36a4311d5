// The address of a dispute's page. It is the same for everyone, so the browser says who is looking.

import { signIn } from "../../lib/http.js";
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
  const known = knownSeats().filter((seat) => seat.game.toLowerCase() === game.toLowerCase());
  const wanted = [signedIn, new URLSearchParams(location.search).get("as"), history.state?.role];
  const roles = [...wanted, ...known.map(({ role }) => role).filter((role) => role !== "public")];
  for (const role of new Set(roles.filter(Boolean))) {
    if (!(await new GameApi(game, role).get("pulse").catch(() => null))) continue;
    // What is left in the address bar can be passed on.
    history.replaceState({ role }, "", location.pathname);
    return role;
  }
  return "public";
}
