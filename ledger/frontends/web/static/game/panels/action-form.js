// One of the game master's forms. A ruling's shows its effect, and is confirmed after that.

import { Table } from "../../components/parts.js";
import { html, useState } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { ConfirmButton, CopyableLink, ErrorMessage, WithCode } from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { useSession } from "../session.js";
import { fieldsInUse } from "./absences.js";

/** @import { ActionForm, Effect, Values } from "#server" */
/** @typedef {{ message: string, link?: string }} Outcome */

/** @param {{ outcome: Outcome | null }} props */
export function OutcomeNote({ outcome }) {
  return html`<div role="status" class="stack">
    ${outcome && html`<p class="message success"><span><${WithCode} text=${outcome.message} /></span></p>`}
    ${outcome?.link && html`<${CopyableLink} label="The new private link" link=${outcome.link} isForOthers />`}
  </div>`;
}

/**
 * `fixed` values get no field. `likely` ones take the place of the defaults, where they are on offer.
 * @typedef {{ action: ActionForm, fixed?: Values, likely?: Values, onDone: (outcome: Outcome) => void }} Props
 * @param {Props} props
 */
export function ActionForm({ action, onDone, ...rest }) {
  const [isOpen, setOpen] = useState(false);
  /** @param {Outcome} outcome */
  function finish(outcome) {
    setOpen(false);
    onDone(outcome);
  }
  /** @param {{ currentTarget: HTMLDetailsElement }} event */
  const toggle = (event) => setOpen(event.currentTarget.open);
  return html`<details class="action" name="action" open=${isOpen} onToggle=${toggle}>
    <summary>${action.title}</summary>
    ${isOpen && html`<${OpenForm} action=${action} onDone=${finish} ...${rest} />`}
  </details>`;
}

/** @param {Props} props */
function OpenForm({ action, fixed = {}, likely = {}, onDone }) {
  const { api, seat } = useSession();
  const route = `master/${action.action}`;
  // While the form is open, a change in the game must not change the seat under the host's hand.
  const [given, setGiven] = useState({ power: action.values.power, ...likely, ...fixed });
  const [picks, setPicks] = useState(0);
  const [shown, setShown] = useState(
    /** @type {{ effect: Effect, values: Values } | null} */ (null),
  );
  const sending = useCommand();
  /** @type {() => Promise<ActionForm>} The fields of a ruling depend on what is picked in them. */
  const describe = async () =>
    action.is_ruling ? api.post(`${route}/form`, { values: given }) : action;
  const { data: form = action, error } = useData(describe, [picks, seat.event]);
  const values = withGiven(form, given);
  const fields = fieldsInUse(form.fields, values).filter(({ name }) => !(name in fixed));
  const effect = shown?.effect.at === seat.event ? shown.effect : null;

  /** @type {(name: string, value: unknown) => void} */
  function change(name, value) {
    setGiven((old) => ({ ...old, [name]: value }));
    setShown(null);
    if (fields.find((field) => field.name === name)?.options?.length) setPicks(picks + 1);
  }
  const send = () =>
    sending.run(async () => {
      const body = shown ? { values: shown.values, seen: shown.effect.at } : { values };
      onDone(await api.command(route, body));
    });
  const look = () =>
    sending.run(async () => {
      const values = withGiven(await describe(), given);
      setShown({ effect: await api.post(`${route}/effect`, { values }), values });
    });
  /** The Enter key must not skip the question. @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (action.is_ruling) look();
    else if (!action.consequence) send();
  }
  const whose = form.fields.find(({ name }) => name === "power")?.options;
  const chosen = whose?.find(({ value }) => value === values.power);
  const question = `${chosen ? `${chosen.label}${chosen.note ? ` (${chosen.note})` : ""}: ` : ""}${action.consequence}`;
  const asksFirst = action.consequence && !action.is_ruling;
  const label = action.is_ruling ? "See the effect" : action.title;
  return html`<form class="stack" onSubmit=${submit}>
    <p class="quiet">${action.hint}</p>
    <${Fields} fields=${fields} values=${values} onChange=${change} />
    ${effect && html`<${EffectView} effect=${effect} question=${action.consequence && question} onConfirm=${send} />`}
    <${ErrorMessage} message=${sending.error || error} />
    ${asksFirst && html`<${ConfirmButton} label=${label} question=${question} onConfirm=${send} primary />`}
    ${!asksFirst && !effect && html`<p><button class="button primary" aria-busy=${sending.busy}>${label}</button></p>`}
  </form>`;
}

/** The form's values, with each given one that it has on offer. @type {(form: ActionForm, given: Values) => Values} */
function withGiven({ fields, values }, given) {
  const kept = fields.filter(
    ({ name, type, options }) =>
      given[name] !== undefined &&
      (type !== "choice" || options?.some(({ value }) => value === given[name])),
  );
  return { ...values, ...Object.fromEntries(kept.map(({ name }) => [name, given[name]])) };
}

/** @param {{ effect: Effect, question: string, onConfirm: () => void }} props */
function EffectView({ effect: { summary, tables, notes, warnings }, question, onConfirm }) {
  /** The second half of a double tap must not confirm. @param {MouseEvent} event */
  const confirm = (event) => event.detail < 2 && onConfirm();
  return html`<div class="effect stack" role="group" aria-label="The effect">
    <p role="status"><strong><${WithCode} text=${summary} /></strong></p>
    ${tables.map((table) => html`<${Table} ...${table} align="lrrr" />`)}
    <p>${notes.join(" ")}</p>
    ${[...warnings, question].map((text) => text && html`<p class="message warning">${text}</p>`)}
    <p><button type="button" class="button primary" onClick=${confirm}>Confirm the ruling</button></p>
  </div>`;
}
