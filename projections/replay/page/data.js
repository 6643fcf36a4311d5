// The game's data, and looking things up in it.

import { byId } from "./dom.js";
import { gunzipSync } from "./vendor/fflate.js";

/** @import { Market, Replay, Roster, Section, Standing } from "#server" */

/**
 * What each kind of track holds.
 * @typedef {Record<"ground" | "arrows" | "pieces" | "result" | "fate", string> & {
 *   area: [string, string][], market: Market, ranking: string[], standing: Standing,
 *   roster: Roster, valuation: Section, holdings: Section[], intelligence: Section }} TrackValues
 */

/** @param {string} text */
function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return JSON.parse(new TextDecoder().decode(gunzipSync(bytes)));
}

/** @type {Replay} */
export const game = unpack(byId("data").textContent ?? "");

/**
 * The index of the last item that is at or before an event, or -1.
 * @template T
 * @param {T[]} items
 * @param {number} seq
 * @param {(item: T) => number} seqOf
 */
export function lastIndexBy(items, seq, seqOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (seqOf(items[middle]) <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** @type {(items: {seq: number}[], seq: number) => number} */
export const indexAt = (items, seq) => lastIndexBy(items, seq, (item) => item.seq);

/**
 * What a track shows just after an event. Undefined if the viewer may not see it.
 * @template {keyof TrackValues} Kind
 * @param {Kind} kind
 * @param {string} subject A power or an area, or nothing.
 * @param {number} seq
 */
export function valueAt(kind, subject, seq) {
  const track = game.tracks[subject ? `${kind}/${subject}` : kind];
  const value = track?.values[lastIndexBy(track.seqs, seq, Number)];
  return /** @type {TrackValues[Kind] | undefined} */ (value);
}

/** @param {number} seq */
export const lineAt = (seq) => game.lines[indexAt(game.lines, seq)];

/** @type {(power: string, seq: number) => Standing} */
export const standingOf = (power, seq) => /** @type {Standing} */ (valueAt("standing", power, seq));
