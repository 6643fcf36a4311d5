// The lessons of a first game, and how far the player has come. They follow the real draft.

import { verbOf } from "../../components/format.js";
import { load, store } from "../../lib/storage.js";
import { useChoices, useSession } from "../session.js";

/** @import { Choice, Lesson } from "#server" */
/** @import { Session } from "../session.js" */

/** @typedef {Lesson & { form: string }} Step A lesson, with the form and verb that it teaches. */

/** @type {(session: Session) => Step[]} */
export const lessonsOf = ({ seat }) =>
  Object.entries(seat.lessons)
    .map(([form, lesson]) => ({ ...lesson, form }))
    .sort((one, other) => one.step - other.step);

/**
 * The steps done so far, or null if the guide is off.
 * @param {Session} session
 * @returns {string[] | null}
 */
export function progressOf({ api, seat, isPlaying }) {
  if (!isPlaying) return null;
  const isNewcomer = !load("guide-seen", false) && (seat.first_game || seat.status.turn === 1);
  return load(api.storageKey("guide"), isNewcomer ? [] : null);
}

/**
 * @param {Session} session
 * @param {string[] | null} done Null ends the guide, in later games too.
 */
export function setProgress(session, done) {
  if (!done) store("guide-seen", true);
  store(session.api.storageKey("guide"), done);
  session.onChange();
}

/** The lessons whose orders are in the draft. @param {Session} session */
export const lessonsInDraft = ({ seat, preview }) =>
  Object.keys(seat.lessons).filter((form) =>
    preview?.lines.some((line) => verbOf(line.text) === form),
  );

/** @param {Session} session */
export function lessonsLeft(session) {
  const done = progressOf(session);
  const finished = [...(done ?? []), ...lessonsInDraft(session)];
  return done ? lessonsOf(session).filter(({ form }) => !finished.includes(form)) : [];
}

/**
 * The first lesson left that the rules allow now: null if none, and undefined until that is known.
 * @returns {(Step & { choice: Choice }) | null | undefined}
 */
export function useLesson() {
  const left = lessonsLeft(useSession());
  const choices = useChoices("", left.length > 0).data?.choices;
  if (!left.length) return null;
  if (!choices) return undefined;
  for (const lesson of left) {
    const choice = choices.find(({ form, blocked }) => form === lesson.form && !blocked);
    if (choice) return { ...lesson, choice };
  }
  return null;
}
