// The games that this browser has opened. Its cookies still work when a link has been lost.

import { load, store } from "./storage.js";

/** @typedef {{ game: string, role: string, label: string }} KnownSeat */

/** @returns {KnownSeat[]} The last opened first. */
export const knownSeats = () => load("seats", []);

/** @type {(game: string, role: string) => KnownSeat[]} */
const otherSeats = (game, role) =>
  knownSeats().filter((seat) => seat.game !== game || seat.role !== role);

/** @type {(game: string, role: string, power?: string) => void} `power` is a player's, by name. */
export function rememberSeat(game, role, power) {
  const label = power ? `Play as ${power}` : role === "master" ? "Game master's page" : "Watch";
  store("seats", [{ game, role, label }, ...otherSeats(game, role)]);
}

/** @type {(game: string, role: string) => void} */
export function forgetSeat(game, role) {
  store("seats", otherSeats(game, role));
}

/** @param {{ game: string, role: string }} seat */
export const pageOf = ({ game, role }) =>
  `/games/${encodeURIComponent(game)}${role === "public" ? "" : `/${encodeURIComponent(role)}`}`;
