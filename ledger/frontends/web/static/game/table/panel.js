// The Table tab: the powers, what the chosen one can do, and the lines so far.

import { money } from "../../components/format.js";
import { Icon } from "../../components/icons.js";
import { Badge } from "../../components/parts.js";
import { classes, html } from "../../components/view.js";
import { ConfirmButton, ErrorMessage } from "../../widgets/basics.js";
import { useSession } from "../session.js";
import { Outcome } from "./outcome.js";
import { TableChoice, Tile, useTableChoices } from "./sheets.js";

/** @import { AtTable, PowerAtTable } from "#server" */
/** @import { Recorder } from "./recorder.js" */

export function TablePanel() {
  const { seat, recorder } = useSession();
  const { table } = seat;
  if (!table) return null;
  return html`<div class="stack">
    <h2 class="unseen">The table</h2>
    <ul class="table-powers" aria-label="Powers">
      ${table.powers.map((each) => html`<${Power} key=${each.power} table=${table} own=${each} />`)}
    </ul>
    ${recorder && html`<${Unsent} recorder=${recorder} />`}
    ${!table.turn && html`<p>The game starts with the set-up: a die for each warlord and pirate. Then the powers get their cash and armies.</p>`}
    ${recorder && !table.result && html`<${Actions} table=${table} recorder=${recorder} />`}
    <ol class="table-lines" aria-label="The latest lines" aria-live="polite">
      ${table.lines
        .filter(({ text, outcome }) => text || outcome.length)
        .reverse()
        .map((told) => html`<li key=${told.line}><${Outcome} ...${told} /></li>`)}
    </ol>
  </div>`;
}

/** @type {(table: AtTable, own: PowerAtTable, stages: Record<number, string>) => string} */
function stateOf({ go, stage, stage_is_open, result, turn }, own, stages) {
  if (!own.playing) return "Out";
  if (result || !turn) return "";
  if (stage === 1) return own.dues ? `Owes ${money(own.dues.total)}` : "";
  if (own.power === go) return "To play";
  if (own.has_passed) return "Passed";
  if (stage_is_open && stage > 2 && !own.may_play) return "Sits out";
  return own.stages.map((played) => stages[played]).join(", ");
}

/** @param {{ table: AtTable, own: PowerAtTable }} props */
function Power({ table, own }) {
  const { atlas, recorder } = useSession();
  const face = html`<${Badge} power=${own.power} />
    ${table.turn > 0 && own.cash !== null && html`<strong>${money(own.cash)}</strong>`}
    <small>${stateOf(table, own, atlas.stages)}</small>`;
  return html`<li class=${classes(own.power === table.go && "has-go")}>
    ${
      recorder
        ? html`<button type="button" class="chip" data-power=${own.power} aria-pressed=${own.power === recorder.power}
            disabled=${!own.playing} onClick=${() => recorder.pick(own.power)}>${face}</button>`
        : html`<div class="chip">${face}</div>`
    }
  </li>`;
}

/** @param {{ table: AtTable, recorder: Recorder }} props */
function Actions({ table, recorder }) {
  const { nav } = useSession();
  const { power } = recorder;
  const { data, error } = useTableChoices(power);
  const own = data?.filter(({ stage }) => stage) ?? [];
  const open = own.filter(({ blocked }) => !blocked);
  const pass = table.passes[power];
  const dues =
    table.turn > 0 && table.stage === 1 && table.powers.find((each) => each.power === power)?.dues;
  return html`${
    dues &&
    html`<p class="quiet">
      Units ${money(dues.units)}, companies ${money(dues.companies)} and interest ${money(dues.interest)}, paid as Stage 1 closes.
    </p>`
  }
    ${own[0]?.blocked && html`<p class="quiet">${own[0].blocked}</p>`}
    <${ErrorMessage} message=${!data && error} />
    <ul class="choices tiles">
      ${open.map((choice) => html`<${TableChoice} key=${choice.form} choice=${choice} power=${power} />`)}
      ${pass && html`<${Tile} key="pass" icon="check" title="Pass" disabled=${recorder.isSending} onClick=${() => recorder.enter(pass, { turn: table.turn })} />`}
      <${Tile} key="more" icon="menu" title="More" onClick=${() => nav.open({ kind: "table-menu", power })} />
    </ul>`;
}

/** @param {{ recorder: Recorder }} props */
function Unsent({ recorder }) {
  const { connection } = useSession();
  if (!recorder.failure || !recorder.lines.length) return null;
  return html`<section class="card urgent stack unsent" aria-label="Lines that wait">
    <p class="row" role="status"><${Icon} name="clock" /><span>Kept on this device, and sent as soon as the server answers. ${connection === "online" && recorder.failure}</span></p>
    ${recorder.lines.map(
      (line) => html`<div key=${line.id} class="chips">
        <code class="grow">${[line.text, ...line.answers.map(({ clause }) => clause)].join("; ")}</code>
        <${ConfirmButton} label="Discard" question="If it has reached the server, it stays recorded." onConfirm=${() => recorder.drop(line)} />
      </div>`,
    )}
  </section>`;
}
