// An event, as the seat page's News and the replay's log show it.

import { ownerColours, usePage } from "./parts.js";
import { withOwnTimes } from "./times.js";
import { classes, html } from "./view.js";

/** @import { Atlas, Line } from "#server" */
/** @import { Children } from "./view.js" */

const NOBODYS = { "--side": "var(--steel)", "--on-side": "#fff" };

/** An event's first line, without its arithmetic. @param {string} text */
export const headline = (text) => text.split("\n")[0];

/** @param {Line} line */
export const turnTitle = ({ turn }) => (turn ? `Turn ${turn}` : "Set-up");

/** @type {(atlas: Atlas, line: Line) => string} */
export const stageTitle = ({ stages }, { stage }) =>
  stage ? `Stage ${stage}: ${stages[stage]}` : "";

/** What a run of events is headed with. @type {(atlas: Atlas, line: Line) => string} */
export const eventHeading = (atlas, line) =>
  [turnTitle(line), stageTitle(atlas, line)].filter(Boolean).join(" · ");

/**
 * With `onToggle`, its first line is a button. `prose` may add links and marks to the text.
 * @param {{ line: Line, isOpen?: boolean, onToggle?: (event: MouseEvent) => void,
 *   prose?: (text: string) => Children, children?: Children }} props
 */
export function EventView({ line, isOpen, onToggle, prose = (text) => text, children }) {
  const { atlas } = usePage();
  const [first, ...details] = withOwnTimes(line.text).split("\n");
  const told = html`${prose(first)} ${line.audience && html`<small class="audience">${line.audience} only</small>`}`;
  return html`<div class=${classes("event", isOpen && "open", details.length && "major")} style=${ownerColours(atlas, line.owner)}>
    ${
      onToggle
        ? html`<button type="button" class="told" aria-expanded=${isOpen} onClick=${onToggle}>${told}</button>`
        : html`<p class="told">${told}</p>`
    }
    ${line.rolls && html`<${Dice} rolls=${line.rolls} />`}
    ${details.map((text) => html`<p class="detail">${prose(text)}</p>`)}
    ${children}
  </div>`;
}

/** @param {{ rolls: { owner: string, dice: number[] }[] }} props */
export function Dice({ rolls }) {
  const { atlas } = usePage();
  /** @param {{ owner: string, dice: number[] }} roll */
  const roll = ({ owner, dice }) =>
    html`<span role="img" aria-label="${atlas.sides[owner]?.name ?? owner} rolls ${dice.join(", ")}" style=${ownerColours(atlas, owner) ?? NOBODYS}>
      ${dice.map((face) => html`<span class="die" data-face=${face} />`)}
    </span>`;
  return html`<p class="dice">${rolls.map(roll)}</p>`;
}
