// Tapping in the dice that were rolled.

import { capitalised } from "../../components/format.js";
import { ownerColours } from "../../components/parts.js";
import { classes, html } from "../../components/view.js";
import { useSession } from "../session.js";
import { Outcome } from "./outcome.js";

/** @import { Asked } from "./held-line.js" */

/** The places of each face's pips, on a grid of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {{ face: number }} props */
function Die({ face }) {
  return html`<svg viewBox="-1 -1 4 4" role="img" aria-label=${face}>
    ${PIPS[face - 1].map((pip) => html`<circle cx=${pip % 3} cy=${Math.floor(pip / 3)} r="0.36" />`)}
  </svg>`;
}

/** A lone die is sent at once. Several can be looked over first. @param {Asked} props */
export function DicePad({ line, recorder, question: { need } }) {
  const { atlas } = useSession();
  const { faces } = line;
  /** @param {number} throws */
  const diceIn = (throws) =>
    need.throws.slice(0, throws).reduce((sum, { count }) => sum + count, 0);
  const total = diceIn(need.throws.length);
  /** @param {number[]} all */
  const send = (all) => recorder.answer(line, `${need.clause} ${all.join(" ")}`);
  /** @param {number} face */
  function tap(face) {
    if (line.isDue || line.faces.length === total) return;
    recorder.change(line, { faces: [...line.faces, face] });
    if (total === 1) send([face]);
  }
  /** @param {number} place */
  const slot = (place) =>
    html`<span class=${classes("die-face", !faces[place] && "empty", place === faces.length && "next")}>
      ${faces[place] && html`<${Die} face=${faces[place]} />`}
    </span>`;
  return html`<div class="sheet-body stack" tabindex="0">
      ${need.throws.map(
        (
          { roller, count, purpose },
          n,
        ) => html`<div class="throw row" style=${ownerColours(atlas, roller)}>
          <p class="grow"><strong>${atlas.sides[roller]?.name ?? capitalised(roller)}</strong> <small>${purpose}</small></p>
          <div class="chips">${Array.from({ length: count }, (_, die) => slot(diceIn(n) + die))}</div>
        </div>`,
      )}
      <${Outcome} outcome=${line.reply?.outcome ?? []} text=${line.text} most=${3} />
    </div>
    <div class="sheet-foot stack">
      <div class="dice-pad" role="group" aria-label="The die that was rolled">
        ${PIPS.map(
          (_, n) =>
            html`<button key=${n} type="button" class="die-face" onClick=${() => tap(n + 1)}><${Die} face=${n + 1} /></button>`,
        )}
      </div>
      <div class="chips fill">
        ${
          faces.length && total > 1
            ? html`<button type="button" class="button" onClick=${() => recorder.change(line, { faces: faces.slice(0, -1) })}>Erase a die</button>`
            : html`<button type="button" class="button" onClick=${() => recorder.answer(line, "roll")}>Let the program roll</button>`
        }
        ${total > 1 && html`<button type="button" class="button primary" disabled=${faces.length < total} onClick=${() => send(faces)}>Enter the dice</button>`}
      </div>
    </div>`;
}
