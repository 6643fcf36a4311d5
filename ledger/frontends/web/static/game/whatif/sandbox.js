// The sandbox: the draft, played many times against guesses at the rivals' orders.

import { Dialog } from "../../components/parts.js";
import { html, useState, withValue } from "../../components/view.js";
import { useCommand } from "../../lib/hooks.js";
import { load, store } from "../../lib/storage.js";
import { ErrorMessage } from "../../widgets/basics.js";
import { Blocks } from "../reference.js";
import { useSession } from "../session.js";

/** @import { Answer } from "#server" */
/** @typedef {Record<string, string>} Packets */

/** A fold for each power's orders. @param {{ packets: Packets, onChange: (packets: Packets) => void }} props */
export function PacketFields({ packets, onChange }) {
  const session = useSession();
  return Object.entries(packets).map(([power, text]) => {
    const label = `${session.nameOf(power)}'s orders`;
    return html`<details key=${power} class="more">
      <summary>${label}</summary>
      <textarea class="packet" rows="5" aria-label=${label} spellcheck=${false} autocapitalize="none"
        placeholder="One order a line, such as: sell 2 oil" value=${text}
        onInput=${withValue((typed) => onChange({ ...packets, [power]: typed }))} />
    </details>`;
  });
}

/** @param {{ onClose: () => void }} props */
export function SandboxDialog({ onClose }) {
  const { api, seat, draft } = useSession();
  const key = api.storageKey("guesses");
  /** @type {{ turn: number, orders: Packets }} */
  const kept = load(key, { turn: 0, orders: {} });
  const rivals = seat.powers.filter(({ power, playing }) => playing && power !== seat.me?.power);
  const earlier = kept.turn === seat.status.turn ? kept.orders : {};
  const [orders, setOrders] = useState(
    Object.fromEntries(rivals.map(({ power }) => [power, earlier[power] ?? ""])),
  );
  const [answer, setAnswer] = useState(/** @type {Answer | null} */ (null));
  const trying = useCommand();
  /** @param {Packets} changed */
  function guess(changed) {
    setOrders(changed);
    store(key, { turn: seat.status.turn, orders: changed });
  }
  const play = trying.submits(async () => {
    setAnswer(null);
    setAnswer(await api.post("sandbox", { text: draft?.text ?? "", orders }));
  });
  return html`<${Dialog} title="Sandbox" onClose=${onClose}>
    <form class="stack" onSubmit=${play}>
      <p>Guess what your rivals will order, and see how your draft would fare. Nobody is told.</p>
      <${PacketFields} packets=${orders} onChange=${guess} />
      <${ErrorMessage} message=${trying.error} />
      <p><button class="button primary" aria-busy=${trying.busy}>Try my draft</button></p>
    </form>
    <div class="stack" role="status">${answer && html`<${Blocks} answer=${answer} />`}</div>
  <//>`;
}
