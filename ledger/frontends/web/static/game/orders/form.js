// One order's form. After each change the server says what the fields, the line and its cost are.

import { Icon } from "../../components/icons.js";
import { html } from "../../components/view.js";
import { useCommand } from "../../lib/hooks.js";
import { load, store } from "../../lib/storage.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { useLesson } from "../guide/lessons.js";
import { Cost, OddsBar, OrderWarning } from "../parts.js";
import { useSession } from "../session.js";
import { SheetFrame } from "../sheet-frame.js";
import { useFilledForm } from "./filled-form.js";

/** @import { FormOnMap, ReceiptAndDraft, Values } from "#server" */
/** @import { Session } from "../session.js" */

/**
 * The line that a form replaces: its number, and its text as it stands in the draft.
 * @typedef {{ line: number, written: string }} Replaced
 */

const MOST_REMEMBERED_FORMS = 100;

/**
 * The forms that this browser has filled in lately, by the order that each wrote.
 * @param {Session} session
 * @returns {Record<string, { form: string, values: Values }>}
 */
export const rememberedForms = ({ api }) => load(api.storageKey("forms"), {});

/** @type {(session: Session, form: FormOnMap) => void} */
function remember(session, { form, values, line }) {
  const earlier = Object.entries(rememberedForms(session)).slice(-MOST_REMEMBERED_FORMS);
  const forms = Object.fromEntries([...earlier, [line, { form, values }]]);
  store(session.api.storageKey("forms"), forms);
}

/**
 * The draft, with these lines in place of the replaced one.
 * @type {(session: Session, replaced: Replaced, ...lines: string[]) => string}
 */
function spliced({ draft }, { line, written }, ...lines) {
  const all = draft?.text.split("\n") ?? [];
  if (all[line - 1] !== written) {
    throw new Error("This order has been changed elsewhere. Close this, and pick it again.");
  }
  return [...all.slice(0, line - 1), ...lines, ...all.slice(line)].join("\n");
}

/**
 * The draft that a replaced line meets: without itself, or the orders that follow it in its stage.
 * @type {(session: Session, replaced: Replaced) => string}
 */
function ordersBefore(session, replaced) {
  const orders = session.preview?.lines ?? [];
  const own = orders.find(({ line }) => line === replaced.line);
  /** @param {number} number */
  const follows = (number) =>
    number > replaced.line &&
    orders.some(
      ({ line, stage, turn }) =>
        line === number && stage && stage === own?.stage && turn === own.turn,
    );
  const lines = spliced(session, replaced, "").split("\n");
  return lines.filter((_, index) => !follows(index + 1)).join("\n");
}

/**
 * Put the form's line in the draft. An answer to a question is sent at once instead.
 * @param {Session} session
 * @param {FormOnMap} form
 * @param {Replaced} [replaced]
 */
async function submit(session, form, replaced) {
  if (!form.line) throw new Error(form.problem || "Fill in the form first.");
  if (form.direct) {
    /** @type {ReceiptAndDraft} */
    const receipt = await session.api.command("orders", { text: form.line });
    if (!receipt.accepted) throw new Error(receipt.errors.map(({ message }) => message).join(" "));
    session.nav.toast("Your answer is sent.");
    session.expectChange();
  } else {
    remember(session, form);
    const text = replaced ? spliced(session, replaced, form.line) : form.text;
    // The news would hide the new order, and its arrow.
    if (session.nav.tab === "news") session.nav.tab = "map";
    session.changeDraft(text, `${replaced ? "Changed to" : "Added"}: ${form.line}`);
  }
  session.nav.close();
}

/** @param {{ form: string, values: Values, replaced?: Replaced }} props */
export function FormSheet({ form: id, values: preset, replaced }) {
  const session = useSession();
  const { api, draft, nav, atlas } = session;
  const sending = useCommand();
  const lesson = useLesson();
  const otherOrders = () => (replaced ? ordersBefore(session, replaced) : draft?.text);
  /** @type {(values: Values) => Promise<FormOnMap>} */
  const fill = (values) =>
    api.post("form", {
      text: otherOrders(),
      form: id,
      values: { ...values, replaces: replaced?.line },
    });
  const { form, values, isCurrent, change, latest, error } = useFilledForm(fill, preset);

  if (!form) {
    return html`<${SheetFrame} title="Order"><div class="sheet-body"><${Loading} error=${error} /></div><//>`;
  }
  const stage = form.stage ? `Stage ${form.stage}: ${atlas.stages[form.stage]}` : "";
  const add = sending.submits(async () => submit(session, await latest(), replaced));
  const hasOdds = form.line && (form.odds || id === "launch");
  const showOdds = () => nav.showModal({ kind: "odds", line: form.line, text: otherOrders() });
  const label = form.direct ? "Send answer" : replaced ? "Change order" : "Add order";
  return html`<${SheetFrame} title=${form.title} subtitle=${stage}>
    <form class="sheet-form" novalidate aria-busy=${!isCurrent} onSubmit=${add}>
      <div class="sheet-body stack" tabindex="0">
        ${lesson?.form === id && html`<p class="message tip"><${Icon} name="idea" />${lesson.tip}</p>`}
        <p class="hint">${form.direct ? session.seat.status.question?.prompt : form.hint}</p>
        <${Fields} fields=${form.fields} values=${values} onChange=${change} />
      </div>
      <div class="sheet-foot">
        <div class="outcome" aria-live="polite">
          ${form.odds && html`<${OddsBar} odds=${form.odds} />`}
          ${form.estimate && html`<p class="quiet estimate">${form.estimate.text}</p>`}
          ${form.problem && html`<${OrderWarning} message=${form.problem} order=${form.line} />`}
          <${ErrorMessage} message=${sending.error || error} />
        </div>
        <div class="row">
          <div class="grow" aria-live="polite">
            ${form.line && html`<p class="order-text">${form.line}</p>`}
            <p class="amounts">
              <${Cost} cost=${form.cost} estimate=${form.estimate} />
              ${hasOdds && html`<button type="button" class="link" onClick=${showOdds}>Full odds</button>`}
            </p>
          </div>
          <button class="button primary" disabled=${isCurrent && !form.line}>${label}</button>
        </div>
      </div>
    </form>
  <//>`;
}
