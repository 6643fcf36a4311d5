// What would have happened: the verdicts that the game master has published, and the form that asks.

import { Dialog } from "../../components/parts.js";
import { html, useEffect, useId, useRef, useState, withValue } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { ErrorMessage, Loading } from "../../widgets/basics.js";
import { useSession } from "../session.js";
import { ComparisonView } from "./comparison.js";
import { PacketFields } from "./sandbox.js";

/** @import { Comparison, RollToChange, WhatIfData, WhatIfForm } from "#server" */

const RUNS = 200;

/** @param {{ event: number, onClose: () => void }} props */
export function WhatIfDialog({ event, onClose }) {
  return html`<${Dialog} title="What if?" onClose=${onClose}><${WhatIf} event=${event} /><//>`;
}

/** @param {{ event: number, dispute?: number }} props */
export function WhatIf({ event, dispute = 0 }) {
  const { api, seat } = useSession();
  const query = { event: `${event}`, dispute: `${dispute}` };
  /** @type {{ data?: WhatIfData, error?: string }} */
  const { data, error } = useData(() => api.get("whatif", query), [event, dispute, seat.event]);
  if (!data) return html`<${Loading} error=${error} />`;
  return html`<div class="stack">
    ${data.attached.map((each) => html`<${ComparisonView} comparison=${each} />`)}
    ${data.form && html`<${Question} form=${data.form} event=${event} dispute=${dispute} />`}
    ${!data.form && !data.attached.length && html`<p class="quiet">${data.refusal}</p>`}
  </div>`;
}

/** @param {{ form: WhatIfForm, event: number, dispute: number }} props */
function Question({ form, event, dispute }) {
  const session = useSession();
  const id = useId();
  const [dice, setDice] = useState(/** @type {Record<string, string>} */ ({}));
  const [packets, setPackets] = useState(form.packets);
  const [first, setFirst] = useState("");
  const [setting, setSetting] = useState("");
  const [answer, setAnswer] = useState(
    /** @type {{ asked: object, comparison: Comparison } | null} */ (null),
  );
  const asking = useCommand();
  const ask = asking.submits(async () => {
    const changed = Object.entries(packets).filter(([power, text]) => text !== form.packets[power]);
    const asked = {
      at: `e${event}`,
      orders: Object.fromEntries(changed),
      first: first ? [form.stage ? `${first}:${form.stage}` : first] : [],
      dice: Object.entries(dice).flatMap(([seq, faces]) =>
        faces.trim() ? `e${seq}=${faces}` : [],
      ),
      settings: setting.trim() ? [setting] : [],
      runs: RUNS,
    };
    setAnswer(null);
    setAnswer({ asked, comparison: await session.api.post("whatif", asked) });
  });
  /** @param {RollToChange} roll */
  const field = ({ seq, text, dice: real }) => html`<div key=${seq} class="roll">
    <label for="${id}-${seq}">${text}</label>
    <input id="${id}-${seq}" type="text" autocapitalize="none" autocomplete="off" placeholder=${real.join(" ")}
      value=${dice[seq] ?? ""} onInput=${withValue((faces) => setDice({ ...dice, [seq]: faces }))} />
  </div>`;
  const result = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => result.current?.scrollIntoView(), [answer]);
  const others = form.rolls.filter((roll) => !roll.is_near);
  return html`<form class="stack" onSubmit=${ask}>
      <p class="quiet">Change anything below, and the round is played again with all else as it was. For a roll, type its new dice, or “fresh” to throw it ${RUNS} times.</p>
      ${form.rolls.filter((roll) => roll.is_near).map(field)}
      ${others.length > 0 && html`<details class="more"><summary>Other dice of the round</summary><div class="stack">${others.map(field)}</div></details>`}
      <${PacketFields} packets=${packets} onChange=${setPackets} />
      <div class="field">
        <label for="${id}-first">Who goes first${form.stage ? ` in Stage ${form.stage}` : ""}</label>
        <select id="${id}-first" value=${first} onChange=${withValue(setFirst)}>
          <option value="">As it was rolled</option>
          ${Object.keys(packets).map((power) => html`<option value=${power}>${session.nameOf(power)}</option>`)}
        </select>
      </div>
      <div class="field">
        <label for="${id}-rule">Another rule</label>
        <input id="${id}-rule" type="text" autocapitalize="none" placeholder="units.tank.firepower=3"
          value=${setting} onInput=${withValue(setSetting)} />
      </div>
      <${ErrorMessage} message=${asking.error} />
      <p><button class="button primary" aria-busy=${asking.busy}>Play it again</button></p>
    </form>
    ${answer && html`<div ref=${result}><${ComparisonView} comparison=${answer.comparison} /></div>`}
    ${answer && dispute > 0 && form.may_attach && html`<${Publish} to=${dispute} asked=${answer.asked} onDone=${() => setAnswer(null)} />`}`;
}

/**
 * The game master reads what everyone would, before they can.
 * @param {{ to: number, asked: object, onDone: () => void }} props
 */
function Publish({ to, asked, onDone }) {
  const session = useSession();
  const [verdict, setVerdict] = useState("");
  const { run, busy, error } = useCommand();
  async function step() {
    const answer = await session.api.post("whatif/attach", { to, asked, check: !verdict });
    setVerdict(answer.verdict);
    if (!verdict) return;
    onDone();
    session.poll();
  }
  return html`<div class="stack">
    ${verdict && html`<p role="alert">Everyone will see both maps, and read: “${verdict}” Even a public outcome may hint at a secret.</p>`}
    <${ErrorMessage} message=${error} />
    <p><button type="button" class="button" aria-busy=${busy} onClick=${() => run(step)}>${verdict ? "Publish it" : "Attach to the dispute"}</button></p>
  </div>`;
}
