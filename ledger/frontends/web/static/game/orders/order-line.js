// One line of the plan, with the buttons that change, move and remove it.

import { capitalised, percent } from "../../components/format.js";
import { Icon, IconButton } from "../../components/icons.js";
import { html } from "../../components/view.js";
import { Cost, OrderWarning, Range } from "../parts.js";
import { useSession } from "../session.js";
import { rememberedForms } from "./form.js";

/** @import { LinePreview } from "#server" */
/** @import { Session, TextPreview } from "../session.js" */

/**
 * Rearrange the draft's lines, unless it has changed since the plan was drawn.
 * @param {Session} session
 * @param {string} message
 * @param {(numbers: number[]) => unknown} change Given the lines' numbers.
 */
async function editLines(session, message, change) {
  const { preview, api, nav } = session;
  const text = preview?.text ?? "";
  const written = text.split("\n");
  const lines = written.map((_, index) => index + 1);
  change(lines);
  let changed = lines.map((line) => written[line - 1]).join("\n");
  // Conditions name orders by number, and only the server can read a line.
  if (preview?.lines.some(({ tests }) => tests.length) || preview?.errors.length) {
    try {
      changed = (await api.post("rearrange", { text, lines })).text;
    } catch (error) {
      return nav.toast(/** @type {Error} */ (error).message);
    }
  }
  if (!preview || text !== session.draft?.text) {
    return nav.toast("The plan is not up to date yet. Try again, or edit the text.");
  }
  session.changeDraft(changed, message);
  document.getElementById("panel")?.focus({ preventScroll: true });
}

/** @param {{ line: number, text: string }} props */
export function RemoveButton({ line, text }) {
  const session = useSession();
  const remove = () => editLines(session, `Removed: ${text}`, (lines) => lines.splice(line - 1, 1));
  return html`<${IconButton} icon="close" label="Remove: ${text}" onClick=${remove} />`;
}

/** @param {{ order: LinePreview, previous?: LinePreview, preview: TextPreview }} props */
export function Order({ order, previous, preview }) {
  const session = useSession();
  const { nav, seat } = session;
  const { line, text, turn, odds, cost, estimate } = order;
  const written = preview.text.split("\n")[line - 1] ?? "";
  const comment = !text.includes("#") && /#\s*(.+)/.exec(written)?.[1];
  const canRise =
    previous?.turn === turn &&
    order.stage > 0 &&
    order.tests.every((tested) => tested < previous.line);
  const rise = () =>
    editLines(session, `Moved up: ${text}`, (lines) =>
      lines.splice((previous?.line ?? line) - 1, 0, ...lines.splice(line - 1, 1)),
    );
  /** An order is changed where it was written: in its form, or else in the text. */
  function edit() {
    const filled = rememberedForms(session)[text];
    if (filled) nav.open({ kind: "form", ...filled, replaced: { line, written } });
    else nav.showLine(line);
  }
  return html`<li class="order">
    <div class="grow">
      <button type="button" class="order-text" title="Change this order" aria-label="Change: ${text}" onClick=${edit}>
        ${turn !== seat.status.turn && `Turn ${turn}: `}${text}
        <${Icon} name="edit" />
      </button>
      ${comment && html`<p class="reason">${capitalised(comment)}</p>`}
      <p class="amounts">
        ${order.tested_as > 0 && html`<span class="amount">Order ${order.tested_as}</span>`}
        ${odds && html`<span class="amount chance">${percent(odds.win)} to win</span>`}
        <${Cost} cost=${cost} estimate=${estimate} />
        ${estimate && html`<${Range} low=${estimate.low} high=${estimate.high} of=${estimate.kind === "search" ? "Search" : "Range"} />`}
      </p>
      ${preview.warnings.map(
        (warning) =>
          warning.line === line &&
          html`<${OrderWarning} message=${warning.message} order=${text} />`,
      )}
    </div>
    ${canRise && html`<${IconButton} icon="up" label="Do earlier: ${text}" onClick=${rise} />`}
    <${RemoveButton} line=${line} text=${text} />
  </li>`;
}
