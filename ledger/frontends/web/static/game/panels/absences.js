// Going away and coming back, and who else is away.

import { capitalised } from "../../components/format.js";
import { Dialog } from "../../components/parts.js";
import { html, useState } from "../../components/view.js";
import { useCommand, useData } from "../../lib/hooks.js";
import { CopyableLink, ErrorMessage, Loading, WithCode } from "../../widgets/basics.js";
import { Fields } from "../../widgets/fields.js";
import { useSession } from "../session.js";

/** @import { AbsenceForm, AwayData, Field, Values } from "#server" */

const FRIENDS_FIELDS = ["friend", "address"];

/** A friend's name is asked for only once a friend is chosen. @type {(fields: Field[], values: Values) => Field[]} */
export const fieldsInUse = (fields, { cover }) =>
  !cover || cover === "friend"
    ? fields
    : fields.filter(({ name }) => !FRIENDS_FIELDS.includes(name));

/** @param {{ onClose: () => void }} props */
export function AwayDialog({ onClose }) {
  const session = useSession();
  /** @type {{ data?: AbsenceForm, error?: string }} */
  const { data, error } = useData(() => session.api.get("absence"), []);
  const [changes, setChanges] = useState({});
  const sending = useCommand();
  const values = { ...data?.values, ...changes };
  async function send() {
    const { message } = await session.api.command("absence", { values });
    await session.expectChange();
    onClose();
    session.nav.showTab("orders");
    session.nav.toast(message);
  }
  /** @type {(name: string, value: unknown) => void} */
  const change = (name, value) => setChanges((old) => ({ ...old, [name]: value }));
  return html`<${Dialog} title="Go away for a time" onClose=${onClose}>
    ${
      data
        ? html`<form class="stack" onSubmit=${sending.submits(send)}>
          <${Fields} fields=${fieldsInUse(data.fields, values)} values=${values} onChange=${change} />
          <p class="quiet">Every player is told. The seat comes back to you on that day, or sooner if you ask.</p>
          <${ErrorMessage} message=${sending.error} />
          <p><button class="button primary" aria-busy=${sending.busy}>Tell the others</button></p>
        </form>`
        : html`<${Loading} error=${error} />`
    }
  <//>`;
}

/** @param {{ away: AwayData }} props */
function FriendsLink({ away }) {
  if (!away.link) return null;
  return html`<${CopyableLink} label="Pass this link on to ${away.friend}" link=${away.link} isForOthers />`;
}

/** For the player who is away, or the friend who plays for them. */
export function OwnAbsence() {
  const session = useSession();
  const { seat, api, nav } = session;
  const returning = useCommand();
  const away = seat.away.find(({ power }) => power === seat.me?.power);
  if (!away) return null;
  if (seat.is_friend) {
    return html`<p class="message tip"><span><${WithCode} text=${`${session.nameOf(away.power)} is away ${away.text}: you. Your link ends when they are back.`} /></span></p>`;
  }
  async function comeBack() {
    nav.toast((await api.delete("absence")).message);
    await session.expectChange();
  }
  return html`<div class="card urgent stack">
    <h3>You are away</h3>
    <p><${WithCode} text=${`${capitalised(away.text)}.`} /></p>
    <${FriendsLink} away=${away} />
    <${ErrorMessage} message=${returning.error} />
    <div class="chips">
      <button type="button" class="button primary" onClick=${() => returning.run(comeBack)}>I am back</button>
      <button type="button" class="button" onClick=${() => nav.showModal({ kind: "away" })}>Change</button>
    </div>
  </div>`;
}

export function Absences() {
  const session = useSession();
  const others = session.seat.away.filter(({ power }) => power !== session.api.role);
  return others.map(
    (away) => html`<div key=${away.power} class="stack">
      <p><${WithCode} text=${`${session.nameOf(away.power)} is away ${away.text}`} />${away.friend && `: ${away.friend}`}.</p>
      <${FriendsLink} away=${away} />
    </div>`,
  );
}
