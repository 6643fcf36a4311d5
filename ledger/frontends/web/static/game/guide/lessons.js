// The lessons of a first game, and how far the player has come. They follow the real draft.

import { verbOf } from "../../components/format.js";
import { load, store } from "../../lib/storage.js";
import { useChoices, useSession } from "../session.js";

/** @import { Choice, Values } from "#server" */
/** @import { Session } from "../session.js" */

/**
 * @typedef {object} Lesson
 * @property {string} form Also the verb of its order.
 * @property {string} title
 * @property {string} text
 * @property {string} action The label of the button that starts it.
 * @property {string} tip Shown in the form.
 * @property {Values} [advice] What the form starts with, as far as the rules allow it.
 */

/** @type {Lesson[]} */
export const LESSONS = [
  {
    form: "sell",
    title: "Raise some cash",
    text: "Your companies make grain, oil and minerals every turn. Sell a little, and keep the rest to build, march and fight.",
    action: "Sell something",
    tip: "Pick what to sell, and add the order. Nothing is final until you send it.",
    advice: { count: 2 },
  },
  {
    form: "build",
    title: "Raise an army",
    text: "Tap one of your territories and choose Build. Troops on a border can attack next turn.",
    action: "Show me where",
    tip: "Three armies are a good start. The cost is beside the button.",
    advice: { units: { army: 3 } },
  },
  {
    form: "move",
    title: "March",
    text: "Tap a territory with your troops and choose Move. Take them from where you build, so that it is not left empty.",
    action: "Show me where",
    tip: "Tap one of the lit areas on the map.",
  },
  {
    form: "attack",
    title: "Take ground",
    text: "Land brings companies, and companies bring wealth. Each target shows your chance, so pick a fight that you can win.",
    action: "Show my best attack",
    tip: "If the chance is poor, close this and build up first.",
  },
];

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
export const lessonsInDraft = ({ preview }) =>
  LESSONS.map(({ form }) => form).filter((form) =>
    preview?.lines.some((line) => verbOf(line.text) === form),
  );

/** @param {Session} session */
export function lessonsLeft(session) {
  const done = progressOf(session);
  const finished = [...(done ?? []), ...lessonsInDraft(session)];
  return done ? LESSONS.filter(({ form }) => !finished.includes(form)) : [];
}

/**
 * The first lesson left that the rules allow now: null if none, and undefined until that is known.
 * @returns {(Lesson & { choice: Choice }) | null | undefined}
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
