// The URLs to which someone's notices go, and the form that adds one.

import { classes, html, useEffect, useId, useState, withValue } from "../components/view.js";
import { useCommand, useData } from "../lib/hooks.js";
import { request } from "../lib/http.js";
import { ErrorMessage, Loading, WithCode } from "./basics.js";

/** @import { TargetData } from "#server" */

const POLL_MS = 1500;
const EXAMPLES =
  "Paste a Discord or Slack webhook's address, or write `ntfy://TOPIC`, `tgram://TOKEN/CHAT`, `matrixs://TOKEN@SERVER/#ROOM` or `jsons://HOST/PATH`.";

/** @param {{ label: string, address: (rest: string) => string }} props `address` gives a route. */
export function NoticeUrls({ label, address }) {
  const id = useId();
  const [url, setUrl] = useState("");
  const [version, setVersion] = useState(0);
  const command = useCommand();
  /** @type {{ data?: TargetData[], error?: string }} */
  const { data, error } = useData(() => request("GET", address("")), [version]);
  useEffect(() => {
    if (!data?.some((each) => each.is_waiting && !each.is_failing)) return;
    const timer = setTimeout(() => setVersion(version + 1), POLL_MS);
    return () => clearTimeout(timer);
  }, [data]);
  /** @type {(method: string, rest: string, body?: unknown) => Promise<void>} */
  async function change(method, rest, body) {
    await request(method, address(rest), body);
    setVersion((old) => old + 1);
  }
  async function add() {
    await change("POST", "", { url });
    setUrl("");
  }
  /** @param {TargetData} target */
  const card = (target) => html`<div key=${target.id} class="card stack">
    <strong>${target.label}</strong>
    <p role="status" class=${classes(target.is_failing ? "message warning" : "quiet")}><span><${WithCode} text=${target.health} /></span></p>
    <div class="chips">
      <button type="button" class="button small" onClick=${() => command.run(() => change("POST", `/${target.id}/test`, {}))}>Send a test</button>
      <button type="button" class="button small" onClick=${() => command.run(() => change("DELETE", `/${target.id}`))}>Remove</button>
    </div>
  </div>`;
  return html`<div class="stack">
    ${data ? data.map(card) : html`<${Loading} error=${error} />`}
    <form class="field" onSubmit=${command.submits(add)}>
      <label for=${id}>${label}</label>
      <div class="row">
        <input id=${id} class="grow" type="text" inputmode="url" required autocomplete="off" autocapitalize="none"
          spellcheck=${false} value=${url} onInput=${withValue(setUrl)} />
        <button class="button" aria-busy=${command.busy}>Add</button>
      </div>
      <p class="quiet"><${WithCode} text=${EXAMPLES} /></p>
    </form>
    <${ErrorMessage} message=${command.error} />
  </div>`;
}
