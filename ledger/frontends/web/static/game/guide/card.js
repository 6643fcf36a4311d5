// The guide's card under the map: a welcome, then one lesson at a time.

import { verbOf } from "../../components/format.js";
import { html, useEffect } from "../../components/view.js";
import { useCommand } from "../../lib/hooks.js";
import { ErrorMessage } from "../../widgets/basics.js";
import { ownTerritories } from "../map-view.js";
import { useSession } from "../session.js";
import {
  lessonsInDraft,
  lessonsLeft,
  lessonsOf,
  progressOf,
  setProgress,
  useLesson,
} from "./lessons.js";

/** @import { Choice, FormOnMap } from "#server" */
/** @import { Children } from "../../components/view.js" */
/** @import { Session } from "../session.js" */
/** @import { Step } from "./lessons.js" */

/** @param {{ isWide: boolean }} props */
export function Guide({ isWide }) {
  const session = useSession();
  const { nav, seat, preview, draft } = session;
  const [done, lesson] = [progressOf(session), useLesson()];
  const showing = useCommand();
  const finish = (/** @type {string[]} */ ...steps) =>
    setProgress(session, [...new Set(["welcome", ...(done ?? []), ...steps])]);
  const ordered = lessonsInDraft(session);
  useEffect(() => {
    if (done && ordered.length) finish(...ordered);
  }, [ordered.join()]);

  const isCovered = !isWide && (nav.sheet || nav.tab !== "map");
  if (!done || !draft || isCovered || draft.isFiled || draft.conflict || !session.takesOrders)
    return null;
  const end = () => setProgress(session, null);
  const skip = link("Skip the guide", end);

  if (!done.includes("welcome")) {
    const goal = `Be worth the most when turn ${seat.status.turn_limit} ends, or be the last power standing. Everyone plans in secret, and then all the orders are played together.`;
    return html`<${Card} step="Welcome" title="You lead ${session.nameOf(seat.me?.power ?? "")}" text=${goal}>
      ${primary("Show me how", () => finish())}${skip}
    <//>`;
  }
  if (!preview || lesson === undefined) return null;
  if (lesson) {
    const step = `Step ${lesson.step} of ${lessonsOf(session).length}`;
    return html`<${Card} step=${step} title=${lesson.title} text=${lesson.text} error=${showing.error}>
      ${primary(lesson.action, () => showing.run(() => showLesson(session, lesson)))}
      ${link("Next", () => finish(lesson.form))}${skip}
    <//>`;
  }
  if (lessonsLeft(session).length) {
    const text = `A turn has room for ${preview.bids.limit} of the stages from Sell to Buy. Check your orders and send them; the guide goes on next turn.`;
    return html`<${Card} step="Ready" title="Send your orders" text=${text}>${skip}<//>`;
  }
  const text =
    "Add more orders, or send these. “Suggest a turn” shows what a bot would do and why, and a tap on any figure explains it.";
  return html`<${Card} step="Done" title="You know the basics" text=${text}>${primary("Close the guide", end)}<//>`;
}

/** @param {{ step: string, title: string, text: string, error?: string, children: Children }} props */
function Card({ step, title, text, error, children }) {
  const { nav } = useSession();
  return html`<section class="guide" aria-label="Guide">
    <div aria-live="polite">
      <h2><small class="overline">${step}</small> ${title}</h2>
      <p class="lesson">${text}</p>
      <${ErrorMessage} message=${error} />
    </div>
    <div class="row" hidden=${Boolean(nav.sheet)}>${children}</div>
  </section>`;
}

/** @type {(label: string, onClick: () => void) => unknown} */
const primary = (label, onClick) =>
  html`<button type="button" class="button primary" onClick=${onClick}>${label}</button>`;

/** @type {(label: string, onClick: () => void) => unknown} */
const link = (label, onClick) =>
  html`<button type="button" class="link" onClick=${onClick}>${label}</button>`;

/**
 * Open an area for the order, the previous lesson's if that will do, or else its form.
 * @param {Session} session
 * @param {Step & { choice: Choice }} lesson
 */
async function showLesson(session, { step, form, advice, seeks_best_odds, choice }) {
  const previous = lessonsOf(session).find((each) => each.step === step - 1)?.form;
  const used = session.preview?.lines.find(({ text }) => verbOf(text) === previous)?.areas ?? [];
  const area = [...used, ...ownTerritories(session)].find((each) => choice.lit.includes(each));
  if (seeks_best_odds) {
    session.nav.open({ kind: "form", form, values: await bestAttack(session, choice) });
  } else if (area) {
    session.nav.open({ kind: "area", area });
  } else {
    session.nav.open({ kind: "form", form, values: { ...advice } });
  }
}

/**
 * The origin and target to which the server gives the best chance.
 * @param {Session} session
 * @param {Choice} choice
 */
async function bestAttack(session, { form, lit }) {
  const fromEach = lit.map(async (origin) => {
    /** @type {FormOnMap} */
    const { fields } = await session.api.post("form", {
      text: session.draft?.text,
      form,
      values: { origin },
    });
    const targets = fields.find(({ name }) => name === "target")?.options ?? [];
    return targets.map(({ value, chance }) => ({ origin, target: value, chance: chance ?? 0 }));
  });
  const [best] = (await Promise.all(fromEach)).flat().sort((a, b) => b.chance - a.chance);
  return best ? { origin: best.origin, target: best.target } : {};
}
