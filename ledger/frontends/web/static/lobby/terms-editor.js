// The form of a game's terms, for a new lobby or for one that is open.

import { html, useState } from "../components/view.js";
import { useCommand } from "../lib/hooks.js";
import { ErrorMessage } from "../widgets/basics.js";
import { Fields } from "../widgets/fields.js";

/** @import { TermsForm } from "#server" */

/** @param {{ form: TermsForm, label: string, onSubmit: (values: unknown) => Promise<void> }} props */
export function TermsEditor({ form, label, onSubmit }) {
  const [values, setValues] = useState(form.values);
  const sending = useCommand();
  /** @type {(name: string, value: unknown) => void} */
  const change = (name, value) => setValues((old) => ({ ...old, [name]: value }));
  return html`<form class="stack" onSubmit=${sending.submits(() => onSubmit(values))}>
    <${Fields} fields=${form.fields} values=${values} onChange=${change} />
    <${ErrorMessage} message=${sending.error} />
    <button class="button primary" aria-busy=${sending.busy}>${label}</button>
  </form>`;
}
