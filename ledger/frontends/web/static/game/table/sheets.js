// The recorder's sheets: what a power can do, an order's form, a typed line, and undo.

import { GROUP_ICONS, Icon, STAGE_ICONS } from "../../components/icons.js";
import { AreaView } from "../../components/panels.js";
import { html, useLayoutEffect, useState, withValue } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { useFilledForm } from "../orders/filled-form.js";
import { Cost, Problem } from "../parts.js";
import { useSession } from "../session.js";
import { SheetFrame } from "../sheet-frame.js";
import { Outcome } from "./outcome.js";

/** @import { Choice, ToldLine, Values } from "#server" */

/** @type {(power: string, area?: string) => { data?: Choice[], error?: string }} */
export function useTableChoices(power, area = "") {
  const session = useSession();
  const ask = () => session.api.post("table/choices", { power, area });
  return useData(ask, [power, area, session.choicesInputs]);
}

/** @param {{ icon: string, title: string, note?: string, stage?: number }} props */
export function Tile({ icon, title, note, stage = 0, ...rest }) {
  return html`<li>
    <button type="button" class="choice" ...${rest}>
      <span class="medal stage-${stage}"><${Icon} name=${icon} /></span>
      <span class="grow"><strong>${title}</strong> ${note && html`<small>${note}</small>`}</span>
    </button>
  </li>`;
}

/** @param {{ choice: Choice, power: string }} props */
export function TableChoice({ choice, power }) {
  const { nav } = useSession();
  const { form, values, title, stage, group, blocked } = choice;
  const icon = (group === "Trades" || !stage ? GROUP_ICONS[group] : "") || STAGE_ICONS[stage];
  return html`<${Tile} ...${{ icon, title, stage }} note=${blocked} data-form=${form} disabled=${Boolean(blocked)}
    onClick=${() => nav.push({ kind: "table-form", power, form, values })} />`;
}

/** @param {{ choices: Choice[], power: string }} props */
function Tiles({ choices, power }) {
  return html`<ul class="choices tiles">
    ${choices.map((choice) => html`<${TableChoice} key=${choice.form} choice=${choice} power=${power} />`)}
  </ul>`;
}

/** @param {{ area: string }} props */
export function TableArea({ area }) {
  const session = useSession();
  const { atlas, seat, nav, recorder } = session;
  const power = recorder?.power ?? "";
  const { data, error } = useTableChoices(power, area);
  const name = session.nameOf(power);
  useLayoutEffect(() => nav.mark({ selected: [area] }), []);
  return html`<${SheetFrame} title=${area} subtitle="${atlas.areas[area].kind} · for ${name}">
    <div class="sheet-body stack" tabindex="0">
      ${data ? html`<${Tiles} choices=${data} power=${power} />` : html`<${Loading} error=${error} />`}
      ${data?.length === 0 && html`<p class="quiet">${name} can do nothing here in this stage.</p>`}
      <${AreaView} area=${area} facts=${seat.map.facts[area] ?? []} officers=${[]} />
    </div>
  <//>`;
}

/** What needs no particular stage. @param {{ power: string }} props */
export function TableMenu({ power }) {
  const session = useSession();
  const { nav, recorder, seat } = session;
  const { data = [], error } = useTableChoices(power);
  const choices = data.filter(({ stage, blocked }) => !stage && !blocked);
  const barred = data.filter(({ blocked }) => blocked);
  const end = seat.table?.end_of_turn;
  /** @param {string} text */
  function enter(text) {
    nav.close();
    recorder?.enter(text);
  }
  return html`<${SheetFrame} title="More" subtitle="For ${session.nameOf(power)}">
    <div class="sheet-body stack" tabindex="0">
      <${TypedLine} label="Type a line" onEnter=${enter} />
      <${ErrorMessage} message=${error} />
      ${[...new Set(choices.map(({ group }) => group))].map(
        (name) => html`<h3>${name}</h3>
          <${Tiles} choices=${choices.filter(({ group }) => group === name)} power=${power} />`,
      )}
      ${barred.length > 0 && html`<h3>Not possible now</h3><${Tiles} choices=${barred} power=${power} />`}
      ${end && html`<h3>Skip the stages that are left</h3><button type="button" class="button" onClick=${() => enter(end.line)}>${end.label}</button>`}
    </div>
  <//>`;
}

/** @param {{ label: string, text?: string, onEnter: (text: string) => void }} props */
export function TypedLine({ label, text: given = "", onEnter }) {
  const [text, setText] = useState(given);
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (text.trim()) onEnter(text);
  }
  return html`<form class="row" onSubmit=${submit}>
    <input type="text" class="grow" aria-label=${label} placeholder="Type a line: usa: sell 2 oil" value=${text}
      autocomplete="off" autocapitalize="off" spellcheck=${false} onInput=${withValue(setText)} />
    <button class="button">Record</button>
  </form>`;
}

/** @param {{ power: string, form: string, values: Values }} props */
export function TableForm({ power, form: id, values: preset }) {
  const session = useSession();
  const { api, nav, recorder, seat } = session;
  /** @param {Values} values */
  const fill = (values) => api.post("table/form", { power, form: id, values });
  const { form, values, isCurrent, change, latest, error } = useFilledForm(fill, preset);
  const sending = useCommand();
  if (!form) {
    return html`<${SheetFrame} title="Order"><div class="sheet-body"><${Loading} error=${error} /></div><//>`;
  }
  // A form that is up to date needs no connection, since its line can wait on this device.
  const record = sending.submits(async () => {
    const { line, problem } = isCurrent ? form : await latest();
    if (!line) throw new Error(problem || "Fill in the form first.");
    nav.close();
    recorder?.enter(line, { turn: seat.table?.turn });
  });
  return html`<${SheetFrame} title=${form.title} subtitle=${session.nameOf(values.owner ?? power)}>
    <form class="sheet-form" novalidate aria-busy=${!isCurrent} onSubmit=${record}>
      <div class="sheet-body stack" tabindex="0">
        <${Fields} fields=${form.fields} values=${values} onChange=${change} />
      </div>
      <div class="sheet-foot">
        <div class="outcome" aria-live="polite">
          ${form.problem && html`<${Problem} kind="warning" message=${form.problem} />`}
          <${ErrorMessage} message=${sending.error || (!isCurrent && error)} />
        </div>
        <div class="row">
          <div class="grow" aria-live="polite">
            ${form.line && html`<p class="order-text">${form.line}</p>`}
            <p class="amounts"><${Cost} cost=${form.cost} /></p>
          </div>
          <button class="button primary" disabled=${isCurrent && !form.line}>Record</button>
        </div>
      </div>
    </form>
  <//>`;
}

/** It keeps the line that it opened with, whatever another device records. @param {{ told: ToldLine }} props */
export function UndoSheet({ told }) {
  const { nav, recorder } = useSession();
  function undo() {
    nav.close();
    recorder?.enter("undo", { line: told.line });
  }
  return html`<${SheetFrame} title="Take this line back?">
    <div class="sheet-body" tabindex="0"><${Outcome} ...${told} /></div>
    <div class="sheet-foot chips fill">
      <button type="button" class="button" onClick=${() => nav.close()}>Keep it</button>
      <button type="button" class="button primary" onClick=${undo}>Take it back</button>
    </div>
  <//>`;
}

/** @param {{ outcome: string[] }} props */
export function OutcomeSheet({ outcome }) {
  const { nav } = useSession();
  return html`<${SheetFrame} title="Recorded">
    <div class="sheet-body" tabindex="0"><${Outcome} outcome=${outcome} most=${20} /></div>
    <div class="sheet-foot chips fill answers">
      <button type="button" class="button primary" onClick=${() => nav.close()}>Go on</button>
    </div>
  <//>`;
}
