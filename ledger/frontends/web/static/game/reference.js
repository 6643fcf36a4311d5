// The dialogs that answer from the game's rules, as `help`, `rules`, `costs` and `odds` do by mail.

import { capitalised } from "../components/format.js";
import { Dialog, Table } from "../components/parts.js";
import { html, useState, withValue } from "../components/view.js";
import { useData } from "../lib/hooks.js";
import { Loading, WithCode } from "../widgets/basics.js";
import { useSession } from "./session.js";

/** @import { Answer, Help } from "#server" */

/** @param {{ onClose: () => void }} props */
export function RulesDialog({ onClose }) {
  const { api } = useSession();
  const [topic, setTopic] = useState("costs");
  /** @type {{ data?: Help, error?: string }} */
  const { data, error } = useData(() => api.get("help", { topic }), [topic]);
  return html`<${Dialog} title="Rules and costs" onClose=${onClose}>
    ${data && html`<p class="quiet">This game has ${data.rules}.</p>`}
    <select aria-label="Topic" value=${topic} onChange=${withValue(setTopic)}>
      ${data?.topics.map((name) => html`<option key=${name} value=${name}>${capitalised(name)}</option>`)}
      <option value="">Writing orders as text</option>
    </select>
    <${Blocks} answer=${data} error=${error} />
  <//>`;
}

/** @param {{ line: string, text?: string, onClose: () => void }} props */
export function OddsDialog({ line, text, onClose }) {
  const { api } = useSession();
  const { data, error } = useData(() => api.post("plan-odds", { text, line }), [line, text]);
  return html`<${Dialog} title="Full odds" onClose=${onClose}>
    <${Blocks} answer=${data} error=${error} />
  <//>`;
}

/** @param {{ answer?: Answer, error?: string }} props */
export function Blocks({ answer, error }) {
  if (!answer || error) return html`<${Loading} error=${error} />`;
  return answer.blocks.map((block) =>
    typeof block === "string"
      ? html`<p class="paragraph"><${WithCode} text=${unwrapped(block)} /></p>`
      : block.rows.length > 0 &&
        html`<${Table} ...${block} />${block.note && html`<p class="quiet"><${WithCode} text=${block.note} /></p>`}`,
  );
}

/** Join the lines that were broken to fit a mail. Lists and examples keep theirs. @param {string} text */
const unwrapped = (text) => text.replace(/^(\S.*)\n(?![\s*-]|\d+\. )/gm, "$1 ");
