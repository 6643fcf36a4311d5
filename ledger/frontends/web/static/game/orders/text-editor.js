// The draft as text, in the order language that mail uses, with each problem at its line.

import { IconButton } from "../../components/icons.js";
import { classes, html, useLayoutEffect, useRef } from "../../components/view.js";
import { WithCode } from "../../widgets/basics.js";
import { useSession } from "../session.js";

export function TextEditor() {
  const { draft, preview, nav } = useSession();
  const input = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const lines = draft?.text.split("\n") ?? [];
  useLayoutEffect(() => {
    if (nav.wantedLine) select(nav.wantedLine.line);
    nav.wantedLine = null;
  });
  if (!draft) return null;
  const checked = preview?.text.split("\n") ?? [];
  // A remark stays only while its line is as it was when checked.
  const remarks = [
    ...(preview?.errors ?? []).map((remark) => ({ ...remark, kind: "error" })),
    ...(preview?.warnings ?? []).map((remark) => ({ ...remark, kind: "warning" })),
  ].filter(({ line }) => lines[line - 1] === checked[line - 1]);

  /** @param {number} line */
  function select(line) {
    const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    input.current?.focus();
    input.current?.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  }

  // A copy of the text lies under the text box. It wraps alike, and carries the numbers and marks.
  return html`<section class="text-editor dark" aria-label="Text editor">
    <div class="row">
      <label class="grow overline" for="packet">Your orders as text</label>
      <${IconButton} icon="close" label="Close the text" onClick=${() => nav.toggleText()} />
    </div>
    <div class="text-scroll">
      <div class="text-layers">
        <ol aria-hidden="true">
          ${lines.map((text, index) => {
            const kind = remarks.find(({ line }) => line === index + 1)?.kind;
            return html`<li class=${classes(kind)} data-text=${text || " "} />`;
          })}
        </ol>
        <textarea id="packet" ref=${input} value=${draft.text} onInput=${() => draft.edit(input.current?.value ?? "")}
          spellcheck=${false} autocapitalize="none" autocomplete="off" placeholder="One order a line, such as: sell 2 oil"
          aria-invalid=${remarks.some(({ kind }) => kind === "error")} aria-describedby="packet-remarks" />
      </div>
    </div>
    <ul id="packet-remarks" aria-live="polite">
      ${remarks.map(
        ({ line, message, kind }) => html`<li class=${kind}>
          ${line > 0 && html`<button type="button" class="link" onClick=${() => select(line)}>Line ${line}</button>: `}
          <${WithCode} text=${message} />
        </li>`,
      )}
    </ul>
  </section>`;
}
