// A line that is not recorded yet: it lacks an answer, was refused, or would end the game.

import { IconButton } from "../../components/icons.js";
import { html, useLayoutEffect, useState } from "../../components/view.js";
import { useCommand, useInitialFocus } from "../../lib/hooks.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { useFilledForm } from "../orders/filled-form.js";
import { useSession } from "../session.js";
import { DicePad } from "./dice.js";
import { Outcome } from "./outcome.js";
import { TypedLine } from "./sheets.js";

/** @import { LineQuestion, Values } from "#server" */
/** @import { Pending, Recorder } from "./recorder.js" */
/** @typedef {{ line: Pending, recorder: Recorder }} Props */
/** @typedef {Props & { question: LineQuestion }} Asked */

const NO_VALUES = {};

/** @param {Props} props */
export function HeldLine({ line, recorder }) {
  const { nav } = useSession();
  const { question, error } = line.reply ?? {};
  const areas = question?.answers.filter(({ area }) => area) ?? [];
  useLayoutEffect(() => {
    /** @param {string} area */
    function onPick(area) {
      const picked = areas.find((each) => each.area === area);
      if (picked) recorder.answer(line, picked.clause);
    }
    const selected = question?.area ? [question.area] : [];
    nav.mark({ selected, lit: areas.map(({ area }) => area), onPick });
    return () => nav.mark({});
  }, [line.reply]);
  const back = () => recorder.resend(line, { answers: line.answers.slice(0, -1) });
  const title = question?.title ?? (error ? "Not recorded" : "End the game?");
  const Body = question
    ? question.need.throws.length
      ? DicePad
      : Choice
    : error
      ? Refusal
      : Ending;
  return html`<section class="sheet held" aria-labelledby="held-title" aria-busy=${line.isDue}>
    <div class="sheet-head">
      ${line.answers.length > 0 && html`<${IconButton} icon="back" label="Change the last answer" disabled=${line.isDue} onClick=${back} />`}
      <h2 id="held-title" class="grow" ref=${useInitialFocus()} tabindex="-1" aria-live="polite">${title}</h2>
      <button type="button" class="button small" disabled=${line.isDue} onClick=${() => recorder.drop(line)}>Discard</button>
    </div>
    <${Body} key=${JSON.stringify(line.reply)} ...${{ line, recorder, question }} />
  </section>`;
}

/** @param {Props} props */
function Refusal({ line, recorder }) {
  const text = [line.text, ...line.answers.map(({ clause }) => clause)].join("; ");
  const behind = recorder.lines.slice(1);
  /** @param {string} text */
  const again = (text) =>
    recorder.resend(line, { text, answers: [], seen: { ...line.seen, turn: null } });
  return html`<div class="sheet-body stack" tabindex="0">
    <${ErrorMessage} message=${line.reply?.error} />
    <p class="quiet">Discard the line, or change it and record it again.</p>
    <${TypedLine} label="The line" text=${text} onEnter=${again} />
    ${behind.length > 0 && html`<h3>Waiting behind it</h3>`}
    ${behind.map((each) => html`<code key=${each.id}>${each.text}</code>`)}
  </div>`;
}

/** @param {Props} props */
function Ending({ line, recorder }) {
  return html`<div class="sheet-body stack" tabindex="0">
    <code>${line.text}</code>
    <p>This line ends the game, and cannot be undone.</p>
    <button type="button" class="button primary" onClick=${() => recorder.resend(line, { mayEndGame: true })}>Yes, end the game</button>
  </div>`;
}

/** @param {Asked} props */
function Choice({ line, recorder, question }) {
  const { need, answers, usual } = question;
  const [showsForm, setShowsForm] = useState(!answers.length);
  /** @type {(label: string, clause: string, asks?: boolean, look?: string) => unknown} */
  const button = (label, clause, asks = true, look = "button") =>
    html`<button key=${label} type="button" class=${look} onClick=${() => recorder.answer(line, clause, asks)}>${label}</button>`;
  return html`<div class="sheet-body stack" tabindex="0">
      ${usual && html`<p>${need.prompt}</p>`}
      <div class="chips fill answers">
        ${answers.map(({ label, clause }) => button(label, clause))}
        ${need.forms.length > 0 && answers.length > 0 && html`<button type="button" class="button" aria-pressed=${showsForm} onClick=${() => setShowsForm(!showsForm)}>Something else…</button>`}
      </div>
      ${showsForm && html`<${AnswerForm} ...${{ line, recorder, question }} />`}
      <${Outcome} outcome=${line.reply?.outcome ?? []} text=${line.text} />
    </div>
    ${
      usual &&
      !(showsForm && answers.length) &&
      html`<div class="sheet-foot chips fill">
        ${button("Skip the choices", usual, false)} ${button("The usual", usual, true, "button primary")}
      </div>`
    }`;
}

/** @param {Asked} props */
function AnswerForm({ line, recorder, question: { need } }) {
  const { api, seat } = useSession();
  const power = seat.powers.some((each) => each.power === need.power) ? need.power : recorder.power;
  /** @param {Values} values */
  const fill = (values) => api.post("table/form", { power, need, values });
  const { form, values, isCurrent, change, latest, error } = useFilledForm(fill, NO_VALUES);
  const sending = useCommand();
  if (!form) return html`<${Loading} error=${error} />`;
  const answer = sending.submits(async () => {
    const { line: clause } = isCurrent ? form : await latest();
    if (!clause) throw new Error("Fill in the form first.");
    recorder.answer(line, clause);
  });
  return html`<form class="stack" novalidate onSubmit=${answer}>
    <${Fields} fields=${form.fields} values=${values} onChange=${change} />
    <${ErrorMessage} message=${sending.error} />
    <button class="button primary" disabled=${isCurrent && !form.line}>Answer</button>
  </form>`;
}
