// Draws the fields that the server describes. What may be chosen is the server's to say.

import { capitalised } from "../components/format.js";
import { IconButton } from "../components/icons.js";
import { html, useId, withValue } from "../components/view.js";

/** @import { Field, Option, Values } from "#server" */
/** @typedef {{ field: Field, value: any, onChange: (value: any) => void }} FieldProps */

const MOST_RADIO_BUTTONS = 4;
const MOST_AREA_BUTTONS = 12;
const MOST_LETTERS_IN_LIST = 34;

/** @param {{ fields: Field[], values: Values, onChange: (name: string, value: any) => void }} props */
export function Fields({ fields, values, onChange }) {
  /** @param {Field} field */
  function draw(field) {
    const change = (/** @type {unknown} */ value) => onChange(field.name, value);
    const Control = CONTROLS[field.type];
    return html`<${Control} key=${field.name} field=${field} value=${values[field.name]} onChange=${change} />`;
  }
  const advanced = fields.filter((field) => field.advanced);
  return html`<div class="stack">
    ${fields.filter((field) => !field.advanced).map(draw)}
    ${
      advanced.length > 0 &&
      html`<details key="advanced" class="more">
        <summary>More options</summary>
        <div class="stack">${advanced.map(draw)}</div>
      </details>`
    }
  </div>`;
}

/** @param {Field} field */
const help = (field) => field.help && html`<p class="quiet">${field.help}</p>`;

/** @param {Option} option */
const caption = (option) =>
  html`<span>${option.label} ${option.note && html`<small>${option.note}</small>`}</span>`;

/** @param {Event} event */
const inputOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @param {FieldProps} props */
function Select({ field, value, onChange }) {
  const id = useId();
  const options = field.options ?? [];
  const hasBlank = options.some((option) => option.value === "");
  const needsBlank = !hasBlank && (!field.required || !value);
  const chosen = options.find((option) => option.value === value);
  // A closed list cuts its text short, so the rest is written out under it.
  const rest = [chosen && chosen.label.length > MOST_LETTERS_IN_LIST && chosen.label, chosen?.note];
  const prompt = field.type === "area" ? "Tap the map, or choose here" : "Choose…";
  return html`<div class="field">
    <label for=${id}>${field.label}</label>
    <select id=${id} value=${value ?? ""} onChange=${withValue(onChange)}>
      ${needsBlank && html`<option key="" value="">${field.required ? prompt : "Not set"}</option>`}
      ${options.map(
        ({ value, label, note }) =>
          html`<option key=${value} value=${value}>${note && value !== chosen?.value ? `${label} (${note})` : label}</option>`,
      )}
    </select>
    ${rest.map((words) => words && html`<p class="quiet">${capitalised(words)}</p>`)}
    ${help(field)}
  </div>`;
}

/** Until an area is picked, the likeliest are also listed with their odds or cost. @param {FieldProps} props */
function AreaField(props) {
  const { field, value, onChange } = props;
  const options = field.required && !value ? (field.options ?? []) : [];
  const best = [...options].sort((one, other) => (other.chance ?? 0) - (one.chance ?? 0));
  /** @type {(event: Event, option: Option) => void} */
  function pick(event, option) {
    // The list is about to go, and would take the keyboard's focus with it.
    inputOf(event).closest(".area-field")?.querySelector("select")?.focus({ preventScroll: true });
    onChange(option.value);
  }
  return html`<div class="area-field">
    <${Select} ...${props} />
    <div class="chips">
      ${best.slice(0, MOST_AREA_BUTTONS).map(
        (option) =>
          html`<button key=${option.value} type="button" class="chip" onClick=${(/** @type {Event} */ event) => pick(event, option)}>
            ${caption(option)}
          </button>`,
      )}
    </div>
  </div>`;
}

/** A few required options are all shown at once. @param {FieldProps} props */
function Choice(props) {
  const { field, value, onChange } = props;
  const name = useId();
  const options = field.options ?? [];
  if (!field.required || options.length > MOST_RADIO_BUTTONS)
    return html`<${Select} ...${props} />`;
  return html`<fieldset class="field">
    <legend>${field.label}</legend>
    <div class="chips">
      ${options.map(
        (option) => html`<label key=${option.value} class="chip">
          <input type="radio" name=${name} checked=${option.value === value} onChange=${() => onChange(option.value)} />
          ${caption(option)}
        </label>`,
      )}
    </div>
    ${help(field)}
  </fieldset>`;
}

/** Several options, in the sequence in which they are picked. @param {FieldProps} props */
function Choices({ field, value, onChange }) {
  /** @type {string[]} */
  const picked = value ?? [];
  /** @param {string} item */
  const toggle = (item) =>
    onChange(picked.includes(item) ? picked.filter((each) => each !== item) : [...picked, item]);
  return html`<fieldset class="field">
    <legend>${field.label}</legend>
    <div class="chips many">
      ${field.options?.map(
        (option) => html`<label key=${option.value} class="chip">
          <input type="checkbox" checked=${picked.includes(option.value)} onChange=${() => toggle(option.value)} />
          ${caption(option)}
        </label>`,
      )}
    </div>
    ${help(field)}
  </fieldset>`;
}

/**
 * @param {{ id: string, label: string, value: number | null, min?: number | null,
 *   max?: number | null, step?: number | null, onChange: (value: number | null) => void }} props
 */
function Stepper({ id, label, value, min, max, step, onChange }) {
  const [least, most, stride] = [min ?? 0, max ?? Infinity, step || 1];
  /** @param {number} change */
  const nudge = (change) =>
    onChange(value === null ? least : Math.max(least, Math.min(most, value + change)));
  /** @param {Event} event */
  const type = (event) => {
    const typed = inputOf(event).valueAsNumber;
    onChange(Number.isNaN(typed) ? null : Math.round(typed));
  };
  // The value is set only when it changes, so that drawing again never undoes half-typed digits.
  /** @param {HTMLInputElement | null} input */
  const showValue = (input) => {
    const isTyping = input === document.activeElement && input?.dataset.shown === `${value}`;
    if (!input || isTyping) return;
    input.dataset.shown = `${value}`;
    input.value = `${value ?? ""}`;
  };
  return html`<div class="stepper">
    <${IconButton} icon="subtract" label="Less: ${label}" tabindex="-1"
      disabled=${value === null || value <= least} onClick=${() => nudge(-stride)} />
    <input id=${id} ref=${showValue} type="number" inputmode="numeric" min=${least} max=${max} step=${stride} onChange=${type} />
    <${IconButton} icon="add" label="More: ${label}" tabindex="-1"
      disabled=${value !== null && value >= most} onClick=${() => nudge(stride)} />
  </div>`;
}

/** @param {FieldProps} props */
function NumberField({ field, value, onChange }) {
  const id = useId();
  const { label, min, max, step } = field;
  return html`<div class="count">
    <label for=${id}>${label} ${field.help && html`<small>${field.help}</small>`}</label>
    <${Stepper} ...${{ id, label, min, max, step, onChange }} value=${value ?? null} />
  </div>`;
}

/** @param {FieldProps} props */
function Counts({ field, value, onChange }) {
  const id = useId();
  return html`<fieldset class="field">
    <legend>${field.label}</legend>
    ${field.options?.map((option, index) => {
      const change = (/** @type {number | null} */ n) =>
        onChange({ ...value, [option.value]: n ?? 0 });
      return html`<div key=${option.value} class="count">
        <label for="${id}-${index}">${caption(option)}</label>
        <${Stepper} id="${id}-${index}" label=${option.label} max=${option.max}
          value=${value?.[option.value] ?? 0} onChange=${change} />
      </div>`;
    })}
    ${help(field)}
  </fieldset>`;
}

/** @param {FieldProps} props */
function Flag({ field, value, onChange }) {
  return html`<div class="field">
    <label class="flag">
      <input type="checkbox" checked=${Boolean(value)} onChange=${() => onChange(!value)} />
      ${field.label}
    </label>
    ${help(field)}
  </div>`;
}

/** @param {FieldProps} props */
function TextField({ field, value, onChange }) {
  const id = useId();
  return html`<div class="field">
    <label for=${id}>${field.label}</label>
    <input id=${id} type="text" autocomplete="off" required=${field.required} value=${value ?? ""}
      onInput=${withValue(onChange)} />
    ${help(field)}
  </div>`;
}

/** @type {Record<Field["type"], (props: FieldProps) => unknown>} */
const CONTROLS = {
  area: AreaField,
  choice: Choice,
  choices: Choices,
  counts: Counts,
  flag: Flag,
  number: NumberField,
  text: TextField,
};
